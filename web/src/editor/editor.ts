import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { lintKeymap } from "@codemirror/lint";
import { Compartment, EditorState, type Extension, StateEffect } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, keymap, lineNumbers } from "@codemirror/view";

import type { Edit, Place } from "../engine/protocol";
import { inEachLanguage, words } from "../words";
import { offsetOf } from "./assistance";

function wording(): Extension {
  return [EditorState.phrases.of(words.editorPhrases), EditorView.contentAttributes.of({ "aria-label": words.rules })];
}

export class Editor {
  readonly #view = new EditorView();
  readonly #wording = new Compartment();
  readonly #extensions: Extension[];
  #isFetching = false;

  constructor(language: Extension, onChange: (text: string) => void) {
    this.#extensions = [
      language,
      lineNumbers(),
      highlightActiveLineGutter(),
      history(),
      indentOnInput(),
      bracketMatching(),
      EditorView.lineWrapping,
      keymap.of([
        // The page asks the question.
        { key: "Mod-Enter", run: () => true },
        ...defaultKeymap,
        ...historyKeymap,
        ...lintKeymap,
      ]),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString())),
    ];
    for (const type of ["focusin", "pointerenter"]) this.element.addEventListener(type, () => void this.#addExtras());
    inEachLanguage(() => this.#view.dispatch({ effects: this.#wording.reconfigure(wording()) }));
  }

  get element(): HTMLElement {
    return this.#view.dom;
  }

  /** Another file, with no history. */
  load(doc: string): void {
    this.#view.setState(EditorState.create({ doc, extensions: [this.#extensions, this.#wording.of(wording())] }));
  }

  /** False if the text to replace is no longer there. */
  apply({ before, after }: Edit): boolean {
    const from = this.#view.state.doc.toString().indexOf(before);
    if (from < 0) return false;
    const changes = { from, to: from + before.length, insert: after };
    this.#view.dispatch({ changes, selection: { anchor: from + after.length }, scrollIntoView: true });
    return true;
  }

  select(start: Place, end: Place): void {
    const { doc } = this.#view.state;
    this.#view.focus();
    this.#view.dispatch({
      selection: { anchor: offsetOf(doc, start), head: offsetOf(doc, end) },
      scrollIntoView: true,
    });
  }

  /** If they cannot be fetched, the editor does without them. */
  async #addExtras(): Promise<void> {
    if (this.#isFetching) return;
    this.#isFetching = true;
    const { extras } = await import("./extras").catch(() => ({ extras: [] }));
    this.#extensions.push(extras);
    this.#view.dispatch({ effects: StateEffect.appendConfig.of(extras) });
  }
}
