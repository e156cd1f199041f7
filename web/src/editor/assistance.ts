// Errors, completion and help, from a worker of their own, so that a long question does not hold them up.

import type { CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { type Diagnostic, linter } from "@codemirror/lint";
import { EditorState, type Extension, StateEffect, type Text } from "@codemirror/state";
import { EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";

import { h } from "../dom";
import type { Engine } from "../engine/engine";
import { type Event, last, type Place, type Problem, type Project, type Request, textOf } from "../engine/protocol";

/** After this long the worker is taken to be stuck. */
const PATIENCE_MILLISECONDS = 20_000;

/** An input method may end with the very letters that it showed, so that no change of the text calls for a check. */
const composed = StateEffect.define<null>();
/** The editor reads the end of a composition within this time. */
const SETTLING_MILLISECONDS = 100;

export function offsetOf(text: Text, [lineNumber, column]: Place): number {
  const line = text.line(Math.min(lineNumber, text.lines));
  return line.from + [...line.text].slice(0, column - 1).join("").length;
}

function diagnostic(text: Text, file: string, { message, notes, help, place }: Problem): Diagnostic {
  const isHere = place?.file === file;
  const [from, to] = isHere ? [offsetOf(text, place.start), offsetOf(text, place.end)] : [0, 0];
  const heading = place && !isHere ? `${place.file}:${place.start[0]}: ${message}` : message;
  return { from, to, severity: "error", message: [heading, ...notes, ...(help ? [help] : [])].join("\n") };
}

export function assistance(engine: Engine, project: () => Project, onGames: (heads: string[]) => void): Extension {
  async function ask(request: Request): Promise<Event[]> {
    const watchdog = setTimeout(() => engine.stop(), PATIENCE_MILLISECONDS);
    const events = await engine.collect({ request });
    clearTimeout(watchdog);
    return events;
  }

  async function diagnose(view: EditorView): Promise<Diagnostic[]> {
    const [text, asked] = [view.state.doc, project()];
    const diagnosis = last(await ask({ diagnose: asked }), "diagnosis");
    if (!diagnosis || view.state.doc !== text) return [];
    if (diagnosis.problems.length === 0) onGames(diagnosis.games);
    // The letters that an input method is still composing are no mistake.
    return view.composing ? [] : diagnosis.problems.map((problem) => diagnostic(text, asked.name, problem));
  }

  async function complete({ state, pos, explicit, view }: CompletionContext): Promise<CompletionResult | null> {
    if (view?.composing) return null;
    const found = last(await ask({ complete: state.sliceDoc(state.doc.lineAt(pos).from, pos) }), "completion");
    // One letter is nearly always a variable, which Enter must not turn into another word.
    if (!found || (found.replaces < 2 && !explicit)) return null;
    const options = found.words.map(({ word, forms }) => ({
      label: word,
      detail: forms?.[0]?.slice(word.length) ?? "",
      info: () => description(word),
    }));
    return { from: pos - found.replaces, options, filter: false };
  }

  async function description(name: string): Promise<HTMLElement | null> {
    const text = textOf(await ask({ describe: name }));
    return text ? h("pre", "description", text.trimEnd()) : null;
  }

  async function hover({ state }: EditorView, position: number): Promise<Tooltip | null> {
    const word = state.wordAt(position);
    const dom = word && (await description(state.sliceDoc(word.from, word.to)));
    return dom && { pos: word.from, end: word.to, create: () => ({ dom }) };
  }

  return [
    linter(diagnose, {
      delay: 300,
      needsRefresh: ({ transactions }) => transactions.some(({ effects }) => effects.some((one) => one.is(composed))),
    }),
    EditorView.domEventObservers({
      compositionend: (_, view) =>
        void setTimeout(() => view.dispatch({ effects: composed.of(null) }), SETTLING_MILLISECONDS),
    }),
    EditorState.languageData.of(() => [{ autocomplete: complete }]),
    hoverTooltip(hover, { hoverTime: 600, hideOnChange: true }),
  ];
}
