// What several views show.

import { button, type Child, download, h } from "../dom";
import type { Datum, Verdict } from "../engine/protocol";
import { stemOf } from "../storage/sheet";
import { words } from "../words";
import type { Context } from "./context";

/** Characters of one text that the page lays out. */
export const SHOWN_CHARACTERS = 100_000;

export function clip(text: string, most = 300): string {
  return text.length > most ? `${text.slice(0, most)}…` : text;
}

export function datumText(datum: Datum): string {
  return Array.isArray(datum) ? `[${datum.map(datumText).join(", ")}]` : String(datum);
}

export function bindingsText(bindings: Record<string, Datum>): string {
  return Object.entries(bindings)
    .map(([name, datum]) => `${name} = ${datumText(datum)}`)
    .join(", ");
}

/** Nothing if only the outcome is known. */
export function valueText({ value, exits }: Verdict): string | undefined {
  return value ?? (exits ? `∞${exits.length > 0 ? `{${exits.join(", ")}}` : ""}` : undefined);
}

export function positionLink(context: Context, position: string, command = context.inquiry.command): HTMLElement {
  return button("position", () => context.ask({ command, position }), clip(position));
}

export function card(className: string, ...children: Child[]): HTMLElement {
  return h("article", `card ${className}`, children);
}

export function standing(status: keyof typeof words.standings): HTMLElement {
  return h("span", `badge ${status}`, words.standings[status]);
}

/** Those without a value are left out. */
export function figures(...entries: [name: string, value: string | null | undefined][]): HTMLElement {
  const figure = ([name, value]: (typeof entries)[number]) =>
    value && h("div", {}, h("dt", {}, name), h("dd", {}, clip(value)));
  return h("dl", "figures", entries.map(figure));
}

export function preformatted(text: string, className = ""): HTMLElement {
  return h("pre", { className, tabIndex: 0 }, clip(text.trimEnd(), SHOWN_CHARACTERS));
}

/** The command line's text, in which sentences wrap, and lines that are laid out in columns do not. */
export function prose(text: string): HTMLElement {
  const lines = clip(text.trimEnd(), SHOWN_CHARACTERS).split(/(?<=\n)/);
  const line = (one: string) => h("span", /^[\s\d]*\||\S {2,}\S|---/.test(one) ? "columns" : "", one);
  return h("pre", { className: "prose", tabIndex: 0 }, lines.map(line));
}

/** The command line's own words, which are English. */
export function fullReport(text: string, open = false): HTMLElement {
  return h("details", { className: "report", open }, h("summary", {}, words.fullReport), prose(text));
}

export function fileOf(context: Context, ending: string): string {
  return `${stemOf(context.file)}.${ending}`;
}

export function downloads(context: Context, ...files: [label: string, ending: string, text: string][]): HTMLElement {
  const buttons = files.map(([name, ending, text]) =>
    button("small", () => download(fileOf(context, ending), text), name),
  );
  return downloadBar(buttons);
}

export function downloadBar(buttons: Child): HTMLElement {
  return h(
    "div",
    { className: "bar", role: "group", ariaLabel: words.download },
    h("span", {}, words.download),
    buttons,
  );
}

/** The first entries of a list, and how many are left out. */
export function abridged<T>(entries: T[], most: number, draw: (entry: T) => Child): Child {
  return [
    entries.slice(0, most).map(draw),
    entries.length > most && h("li", "quiet", words.more(entries.length - most)),
  ];
}
