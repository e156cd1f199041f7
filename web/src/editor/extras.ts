// Completion, closing brackets and search, which are fetched when the editor is first used.

import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  moveCompletionSelection,
} from "@codemirror/autocomplete";
import { searchKeymap } from "@codemirror/search";
import { type Extension, Prec } from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";

/** Tab takes a completion if there is one, and otherwise leaves the editor, as a keyboard's user needs. */
function completeWord(view: EditorView): boolean {
  return acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view));
}

export const extras: Extension = [
  autocompletion({ icons: false, selectOnOpen: false }),
  closeBrackets(),
  Prec.high(keymap.of([{ key: "Tab", run: completeWord }, ...closeBracketsKeymap, ...searchKeymap])),
];
