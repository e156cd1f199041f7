// Periods, guesses, proofs and quotients: claims, each with how far it can be trusted.

import { button, h } from "../dom";
import { every, last } from "../engine/protocol";
import { words } from "../words";
import type { View } from "./context";
import { bindingsText, card, clip, figures, fullReport, positionLink, standing } from "./pieces";

export const periods: View = ({ events }) =>
  every(events, "period").map(({ text, records }) =>
    records.map(({ bindings, status, period, preperiod, saltus, computed }) =>
      card(
        "",
        h("div", "bar", standing(status), h("code", {}, clip(bindingsText(bindings)))),
        figures(
          [words.period, period],
          [words.preperiod, preperiod],
          [words.saltus, saltus === "0" ? null : saltus],
          [words.computed, computed],
        ),
        fullReport(text, true),
      ),
    ),
  );

export const guesses: View = (context) => {
  const found = last(context.events, "guesses");
  if (!found) return null;
  const lines = found.records.map(({ line, status, fitted, confirmed, conditions }, index) => {
    const edit = found.edits[index];
    return card(
      "",
      h("code", "equation", line),
      h("div", "bar", standing(status), h("span", {}, words.evidence(fitted, confirmed))),
      conditions.length > 0 && h("div", "bar", h("span", {}, words.triedWith), h("code", {}, conditions.join(" and "))),
      h(
        "div",
        "bar",
        edit && button("small primary", () => context.apply(edit), words.accept),
        button("small", () => context.copy(line), words.copy),
      ),
    );
  });
  const refuted = found.refuted.map(({ line, position }) =>
    card(
      "",
      h("code", "equation", line),
      h("div", "bar", standing("false"), h("span", {}, words.refuted), positionLink(context, position, "explain")),
    ),
  );
  const isEmpty = lines.length === 0;
  return [lines, refuted, card("", isEmpty && h("p", {}, words.noFormula), fullReport(found.text, isEmpty))];
};

export const proofs: View = (context) => {
  const all = every(context.events, "proof");
  if (context.events.length === 0 && !context.isWorking) return card("", h("p", {}, words.nothingToProve));
  // The false line would be asked again, so the counterexample is worked out from the rules.
  const open = (position: string) => context.ask({ command: "explain", position, rulesOnly: true });
  return all.map(({ text, records }) =>
    records.map(({ game, line, status, counterexample }) =>
      card(
        "",
        h("div", "bar", standing(status), h("code", {}, game)),
        h("code", "equation", line),
        counterexample &&
          h(
            "div",
            "bar",
            h("span", {}, words.counterexample),
            button("position", () => open(counterexample), clip(counterexample)),
          ),
        fullReport(text, true),
      ),
    ),
  );
};

export const quotients: View = ({ events }) =>
  every(events, "quotient").map(({ text, records }) =>
    records.map((quotient) =>
      card(
        "",
        h("div", "bar", standing(quotient.status)),
        figures(
          [words.order, quotient.order],
          [words.losingElements, quotient.p_portion],
          [words.period, quotient.period],
          [words.preperiod, quotient.preperiod],
          [words.reached, quotient.reached],
        ),
        fullReport(text, true),
      ),
    ),
  );
