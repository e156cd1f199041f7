// Answers that are text, and what ends an answer early.

import { button, type Child, h } from "../dom";
import { type Event, last, textOf } from "../engine/protocol";
import { words } from "../words";
import type { Context, View } from "./context";
import { card, downloads, fullReport, preformatted, prose, SHOWN_CHARACTERS } from "./pieces";

function file(context: Context, text: string, ending: string): HTMLElement {
  const bar = downloads(context, [`.${ending}`, ending, text]);
  bar.append(button("small", () => context.copy(text), words.copy));
  const remark = text.length > SHOWN_CHARACTERS && h("p", "quiet", words.longText);
  return card("", preformatted(text, "output"), remark, !context.isWorking && bar);
}

export const printed: View = (context) => {
  const text = textOf(context.events);
  if (text) return file(context, text, "txt");
  return context.events.length === 0 && !context.isWorking && card("", h("p", {}, words.nothingPrinted));
};

export const exported: View = (context) => {
  const code = last(context.events, "export")?.text;
  return code && file(context, code, context.inquiry.target === "cpp" ? "cpp" : "py");
};

export const checkup: View = ({ events }) => {
  const found = last(events, "checkup");
  return found?.records.map(({ assertions, checks }) =>
    card("", h("p", "basis proved", words.passed(assertions, checks)), fullReport(found.text, true)),
  );
};

export const remarks: View = (context) => context.events.map((event) => remark(context, event));

function remark(context: Context, event: Event): Child {
  switch (event.type) {
    case "warning":
      return h("p", "remark", event.text);
    case "cut":
      return h("p", "remark", words.cut(event.shown));
    case "shallow":
      return h("p", "remark", words.shallow(event.depth));
    case "stopped":
      return h("p", "remark stopped", words.stopped);
    case "crashed":
      return alert(h("p", {}, words.crashed), prose(event.message));
    case "failed": {
      const places = event.problems.flatMap(({ place }) => (place?.file === context.file ? place : []));
      const jumps = places
        .slice(0, 10)
        .map(({ start, end }) => button("small", () => context.select(start, end), words.goToLine(start[0])));
      return alert(h("h2", {}, words.failures[event.kind]), prose(event.text), h("div", "bar", jumps));
    }
    default:
      return null;
  }
}

function alert(...children: Child[]): HTMLElement {
  return Object.assign(card("failure", children), { role: "alert" });
}
