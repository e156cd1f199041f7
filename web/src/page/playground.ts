// Ties the panes to the open file.

import { button, h } from "../dom";
import { assistance } from "../editor/assistance";
import { Editor } from "../editor/editor";
import { gameLanguage } from "../editor/language";
import { Engine } from "../engine/engine";
import { collect, type Serve } from "../engine/instance";
import { last, type Project } from "../engine/protocol";
import { welcomeSheet } from "../examples";
import { takeUnfinished } from "../storage/crashes";
import { allDrafts, lastOpened, type Opened, OpenFile } from "../storage/drafts";
import { fromFragment } from "../storage/link";
import { type Inquiry, mayIgnoreShortcuts, type Sheet, Unreadable } from "../storage/sheet";
import { label, named, words } from "../words";
import { AnswerPane } from "./answer";
import { FilePane } from "./file";
import { Library } from "./library";
import { copyText, mention, notify } from "./notice";
import { QuestionForm } from "./question";

export class Playground {
  readonly element: HTMLElement;
  /** Opens the library where it is a drawer. */
  readonly drawerButton = button(
    "drawer",
    () => this.#showDrawer(this.drawerButton.ariaExpanded !== "true"),
    label(() => words.library),
  );
  readonly #editor: Editor;
  readonly #filePane: FilePane;
  readonly #form: QuestionForm;
  readonly #answer: AnswerPane;
  readonly #library: Library;
  #file = new OpenFile(lastOpened() ?? { key: null, sheet: welcomeSheet() });
  /** The questions that Back returns to. */
  #trail: Inquiry[] = [];

  /** `serve` answers on this thread, and is only for what takes no time. */
  constructor(module: WebAssembly.Module, serve: Serve) {
    const engine = new Engine(module);
    const help = assistance(
      new Engine(module),
      () => this.#project(),
      (games) => this.#form.suggestFor(games),
    );
    this.#editor = new Editor([gameLanguage(serve), help], (text) => this.#change({ text }));
    this.#filePane = new FilePane(this.#editor.element, {
      sheet: () => this.#file.sheet,
      change: (changes) => this.#change(changes),
      add: (sheet) => this.#open({ key: null, sheet }, { isDraft: true }),
    });
    this.#form = new QuestionForm({
      change: (changes) => this.#changeInquiry(changes),
      ask: (changes) => this.#ask(changes),
      stop: () => engine.stop(),
      back: () => this.#ask(this.#trail.pop() ?? {}),
    });
    this.#answer = new AnswerPane(engine, {
      ask: (changes) => {
        if (Object.keys(changes).length > 0) this.#trail.push(this.#file.sheet.inquiry);
        this.#ask(changes);
        this.#form.element.scrollIntoView({ block: "nearest" });
      },
      apply: (edit) => mention(this.#editor.apply(edit) ? words.accepted : words.notAccepted),
      select: (start, end) => this.#editor.select(start, end),
      copy: (text) => void copyText(text).then((isCopied) => mention(isCopied ? words.textCopied : words.notCopied)),
      onWorking: (isWorking) => this.#form.showWorking(isWorking),
    });
    const listings = last(collect(serve, "catalogue"), "catalogue")?.records ?? [];
    this.#library = new Library(listings, (opened) => this.#open(opened));
    const inquiry = named(h("section", "inquiry", this.#form.element, this.#answer.element), () => words.questions);
    this.element = h("main", {}, this.#library.element, this.#filePane.element, inquiry);

    addEventListener("hashchange", () => void this.start(false));
    addEventListener("keydown", (event) => {
      const isCommand = event.ctrlKey || event.metaKey;
      if (event.isComposing) return;
      if (isCommand && event.key === "Enter") this.#ask({});
      else if (isCommand && event.key === "s") this.#filePane.save();
      else if (event.key !== "Escape" || event.defaultPrevented) return;
      else if (this.drawerButton.ariaExpanded === "true") this.#showDrawer(false);
      else engine.stop();
      event.preventDefault();
    });
  }

  /** Opens the link in the address, if there is one, beside the visitor's drafts. */
  async start(isUnfinished = takeUnfinished()): Promise<void> {
    const { hash } = location;
    const own: Opened = { key: this.#file.key, sheet: this.#file.sheet };
    let opened = own;
    try {
      if (hash) opened = { key: null, sheet: await fromFragment(hash) };
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      notify(words[error.reason]);
    }
    // A reload must bring back the edits, and not the link.
    if (hash) history.replaceState(null, "", location.pathname + location.search);
    this.#open(opened, { isHeld: isUnfinished && opened === own });
  }

  #open(opened: Opened, { isDraft = false, isHeld = false } = {}): void {
    this.#file = new OpenFile(opened);
    this.#trail = [];
    this.#editor.load(opened.sheet.text);
    this.#form.suggestFor([]);
    this.#showDrawer(false);
    this.#change({}, isDraft);
    this.#changeInquiry({});
    if (isHeld) this.#answer.hold();
    else this.#ask({});
  }

  #showDrawer(isShown: boolean): void {
    const wasShown = this.drawerButton.ariaExpanded === "true";
    this.drawerButton.ariaExpanded = String(isShown);
    this.#library.element.classList.toggle("shown", isShown);
    if (isShown) this.#library.element.querySelector<HTMLElement>('[tabindex="0"]')?.focus();
    else if (wasShown) this.drawerButton.focus();
  }

  #change(changes: Partial<Sheet>, keep = false): void {
    const outcome = this.#file.update(changes, keep);
    const { key, sheet } = this.#file;
    if (outcome === "copied") notify(words.copied(sheet.name));
    if (outcome === "failed" && !changes.inquiry) notify(words.notStored);
    this.#filePane.show(sheet);
    this.#library.show(key, sheet.name);
    this.#answer.compareWith(sheet);
  }

  #changeInquiry(changes: Partial<Inquiry>): void {
    this.#change({ inquiry: { ...this.#file.sheet.inquiry, ...changes } });
    this.#form.show(this.#file.sheet.inquiry, this.#trail.length > 0);
  }

  #ask(changes: Partial<Inquiry>): void {
    this.#changeInquiry(changes);
    void this.#answer.ask(this.#project(), this.#file.sheet.inquiry);
  }

  #project(): Project {
    const { name, text, input, inquiry } = this.#file.sheet;
    const others = allDrafts().flatMap(({ sheet }) => (sheet.name === name ? [] : [[sheet.name, sheet.text] as const]));
    const rulesOnly = inquiry.rulesOnly && mayIgnoreShortcuts(inquiry.command);
    return { name, text, input, others: Object.fromEntries(others), rulesOnly };
  }
}
