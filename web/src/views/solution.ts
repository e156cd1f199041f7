// Solve and explain.

import { button, type Child, h } from "../dom";
import { every, type Explanation, type Move, type Solution, type Verdict } from "../engine/protocol";
import { words } from "../words";
import type { Context, View } from "./context";
import { basis } from "./grounds";
import { abridged, card, clip, fullReport, positionLink, valueText } from "./pieces";
import { outline } from "./terms";

const LISTED = 100;

export const solutions: View = (context) =>
  every(context.events, "solution").map(({ text, records, grounds }) =>
    records.map((solution) =>
      card(
        "",
        headline(solution),
        winningMoves(context, solution),
        basis(grounds),
        onward(context, solution),
        fullReport(text),
      ),
    ),
  );

export const explanations: View = (context) =>
  every(context.events, "explanation").map(({ text, records, grounds }) =>
    records.map((explanation) =>
      card(
        "",
        headline(explanation),
        algebra(explanation),
        options(context, explanation),
        parts(context, explanation),
        winningMoves(context, explanation),
        basis(grounds),
        fullReport(text, true),
      ),
    ),
  );

function headline(solution: Solution): HTMLElement {
  const value = valueText(solution);
  return h(
    "header",
    `verdict outcome-${solution.outcome}`,
    h("div", {}, h("code", {}, clip(solution.position)), h("h2", {}, words.outcomes[solution.outcome])),
    h(
      "div",
      "value",
      h("span", {}, outline(solution.position).isMisere ? words.misereValue : words.value),
      h("strong", value && value.length < 8 ? "" : "long", clip(value ?? words.unknown)),
    ),
  );
}

function chip(verdict: Verdict): HTMLElement {
  const [className, title] = [`chip outcome-${verdict.outcome}`, words.legend[verdict.outcome]];
  return h("span", { className, title }, clip(valueText(verdict) ?? verdict.outcome, 40));
}

function moveLine(context: Context, isSum: boolean, { part, move, to }: Move, ...more: Child[]): HTMLElement {
  const where = isSum && h("span", "quiet", words.part(Number(part) + 1));
  const name = move && h("code", {}, clip(move));
  return h("li", {}, more, where, name, h("span", "quiet", "→"), positionLink(context, to));
}

function winningMoves(context: Context, solution: Solution): Child {
  if (solution.winning_moves.length === 0) return h("p", {}, words.noWinningMove[solution.outcome]);
  const { isSum } = outline(solution.position);
  const lines = abridged(solution.winning_moves, LISTED, (move) => moveLine(context, isSum, move));
  return [
    h("h3", {}, solution.all_winning_moves ? words.winningMoves : words.someWinningMoves),
    h("ul", "moves", lines),
  ];
}

function onward(context: Context, { position }: Solution): HTMLElement {
  const commands = ["explain", "play", "graph"] as const;
  const go = commands.map((command) =>
    button("small", () => context.ask({ command, position }), words.commands[command]),
  );
  return h("div", "bar", go);
}

function algebra({ misere }: Explanation): Child {
  const { canonical_form: form, quotient } = misere ?? {};
  return [
    form && [h("h3", {}, words.canonicalForm), h("code", "equation", clip(form))],
    quotient && [
      h("h3", {}, words.inQuotient(quotient.order)),
      h("code", "equation", `${clip(quotient.elements.join(" · "))} = ${quotient.product}`),
      h("p", {}, quotient.in_p_portion ? words.inPortion : words.outsidePortion),
    ],
  ];
}

function options(context: Context, explanation: Explanation): Child {
  const { options: all = [], all_options: isComplete, mex, formula } = explanation;
  const values = [...new Set(all.flatMap(({ value }) => value ?? []))].toSorted((a, b) =>
    Number(BigInt(a) - BigInt(b)),
  );
  const { isSum } = outline(explanation.position);
  const lines = abridged(all, LISTED, (option) => moveLine(context, isSum, option, chip(option)));
  return [
    all.length > 0 && [h("h3", {}, isComplete ? words.options : words.someOptions), h("ul", "moves", lines)],
    mex && [h("h3", {}, words.mex), h("code", "equation", `mex{${clip(values.join(", "))}} = ${mex}`)],
    formula && [h("h3", {}, words.byFormula), h("code", "equation", formula)],
  ];
}

function parts(context: Context, { parts: all, value }: Explanation): Child {
  if (!all || all.length === 0) return null;
  const binary = (digits: string | null) => (digits === null ? "" : BigInt(digits).toString(2));
  const width = all.reduce((most, part) => Math.max(most, binary(part.value).length), 0);
  const bits = (digits: string | null) => h("td", "bits", digits && clip(binary(digits).padStart(width, "0")));
  const rows = all.slice(0, LISTED).map((part) => {
    const name = h("td", {}, part.copies !== "1" && `${part.copies} × `, positionLink(context, part.position));
    return h("tr", {}, name, h("td", {}, chip(part)), bits(part.value));
  });
  const heads = [words.parts, words.value, words.binary].map((head) => h("th", {}, head));
  const rest = all.length > LISTED && h("tr", {}, h("td", "quiet", words.more(all.length - LISTED)));
  const isXor = value !== null && all.every((part) => part.value !== null);
  const total = isXor && h("tr", "total", h("td", {}, words.xor), h("td", {}, clip(value)), bits(value));
  return h("div", "scroll", h("table", "sum", h("tr", {}, heads), rows, rest, total));
}
