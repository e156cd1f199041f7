import { button, type Child, h, withArrowKeys } from "../dom";
import { every, type Format, last, type Row } from "../engine/protocol";
import { words } from "../words";
import type { Context, View } from "./context";
import { tableBasis } from "./grounds";
import { bindingsText, card, clip, datumText, downloadBar, fileOf, positionLink, valueText } from "./pieces";

/** Cells of a grid, the empty ones too. A sparser family is shown as a list. */
const GRID_CELLS = 20_000;

const FILES: [label: string, format: Format, ending: string][] = [
  ["CSV", "csv", "csv"],
  ["Markdown", "markdown", "md"],
  ["JSON", "json", "jsonl"],
  ["OEIS", "bfile", "b.txt"],
  ["TXT", "text", "txt"],
];

export const table: View = (context) => {
  const variables = last(context.events, "columns")?.variables;
  const rows = every(context.events, "row").map(({ row }) => row);
  if (!variables || (rows.length === 0 && (context.isWorking || last(context.events, "failed")))) return null;
  if (rows.length === 0) return card("", h("p", {}, words.noRows));
  const verdicts = rows.filter((row) => row.position !== undefined);
  const outcomes = (["P", "N", "D"] as const).filter((outcome) => verdicts.some((row) => row.outcome === outcome));
  const legend = outcomes.map((outcome) => h("span", `chip outcome-${outcome}`, words.legend[outcome]));
  const files = FILES.map(([name, format, ending]) =>
    button("small", () => context.downloadTable(format, fileOf(context, ending)), name),
  );
  const cells = withArrowKeys(h("div", "scroll", layout(context, variables, rows)));
  return card("", cells, h("div", "bar", legend), tableBasis(context), !context.isWorking && downloadBar(files));
};

function inRadix({ inquiry }: Context, text: string): string {
  return inquiry.command === "table" && inquiry.binary && /^-?\d+$/.test(text) ? BigInt(text).toString(2) : text;
}

function layout(context: Context, variables: string[], rows: Row[]): Child {
  if (context.inquiry.command === "table" && context.inquiry.show === "losing") {
    const binary = ({ bindings }: Row) => Object.values(bindings).map((one) => inRadix(context, datumText(one)));
    const link = (row: Row) => [
      row.position && positionLink(context, row.position, "explain"),
      context.inquiry.binary && h("code", "quiet", clip(binary(row).join(" "))),
    ];
    const links = rows.map((row) => h("div", "bar", link(row)));
    return h("div", "positions", links);
  }
  const [first = "", second = ""] = variables;
  return (variables.length === 2 && grid(context, first, second, rows)) || strip(context, rows);
}

function cell(context: Context, row: Row, caption: Child = null): HTMLElement {
  if (row.position === undefined)
    return h("span", "cell", caption, h("b", {}, clip(inRadix(context, datumText(row.value)), 80)));
  const { position } = row;
  const shown = clip(inRadix(context, valueText(row) ?? row.outcome), 80);
  const open = () => context.ask({ command: "explain", position });
  const element = button(`cell outcome-${row.outcome}`, open, caption, h("b", {}, shown));
  element.title = clip(position);
  element.ariaLabel = `${element.title}: ${shown}`;
  return element;
}

function strip(context: Context, rows: Row[]): HTMLElement {
  const caption = ({ bindings }: Row) => {
    const [only, ...others] = Object.values(bindings);
    return clip(
      only !== undefined && others.length === 0 ? inRadix(context, datumText(only)) : bindingsText(bindings),
      80,
    );
  };
  const cells = rows.map((row) => cell(context, row, h("small", {}, caption(row))));
  const length = (part: Element) => part.textContent?.length ?? 0;
  const widest = cells.reduce((most, one) => Math.max(most, ...[...one.children].map(length)), 3);
  const element = h("div", "strip", cells);
  const columns =
    Math.min(context.inquiry.command === "table" ? Number(context.inquiry.wrap) : 0, rows.length) || "auto-fill";
  element.style.gridTemplateColumns = `repeat(${columns}, minmax(${Math.min(widest, 30) + 2}ch, 1fr))`;
  return element;
}

function grid(context: Context, down: string, across: string, rows: Row[]): HTMLElement | undefined {
  const key = (row: Row, variable: string) => datumText(row.bindings[variable] ?? "");
  const axis = (variable: string) => {
    const keys = [...new Set(rows.map((row) => key(row, variable)))];
    return keys.every((one) => /^-?\d+$/.test(one)) ? keys.toSorted((a, b) => Number(BigInt(a) - BigInt(b))) : keys;
  };
  const [lines, columns] = [axis(down), axis(across)];
  if (lines.length * columns.length > GRID_CELLS) return undefined;
  const byPlace = new Map(rows.map((row) => [JSON.stringify([key(row, down), key(row, across)]), row]));
  const entry = (place: string[]) => {
    const row = byPlace.get(JSON.stringify(place));
    return h("td", {}, row && cell(context, row));
  };
  const heading = (scope: string, text: string) => h("th", { scope }, clip(inRadix(context, text), 40));
  const top = [heading("col", `${down} \\ ${across}`), columns.map((column) => heading("col", column))];
  const line = (name: string) => [heading("row", name), columns.map((column) => entry([name, column]))];
  const body = lines.map((name) => h("tr", {}, line(name)));
  return h("table", "grid", h("tr", {}, top), body);
}
