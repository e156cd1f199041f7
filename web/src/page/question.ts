// The commands, the query and its settings.

import { button, type Child, fill, h, refill, select, withArrowKeys } from "../dom";
import { queriesFor } from "../examples";
import { BLANK_INQUIRY, type Command, COMMANDS, type Inquiry, mayIgnoreShortcuts } from "../storage/sheet";
import { inEachLanguage, label, named, words } from "../words";

export interface Owner {
  /** Records a change without asking. */
  change(changes: Partial<Inquiry>): void;
  ask(changes: Partial<Inquiry>): void;
  stop(): void;
  back(): void;
}

export class QuestionForm {
  readonly #tabs = new Map<Command, HTMLButtonElement>();
  readonly #about = h("p", "about");
  readonly #query = h("input", { className: "query", spellcheck: false, autocapitalize: "off", autocomplete: "off" });
  readonly #submit = h("button", "primary");
  readonly #stop: HTMLButtonElement;
  readonly #back: HTMLButtonElement;
  readonly #settings = h("div", "bar settings");
  readonly #suggestions = h("div", "bar suggestions");
  readonly element: HTMLElement;
  #inquiry = BLANK_INQUIRY;
  #games: string[] = [];

  constructor(private readonly owner: Owner) {
    for (const command of Object.keys(COMMANDS) as Command[]) {
      const name = label(() => words.commands[command]);
      const tab = button("tab", () => owner.ask({ command }), name);
      this.#tabs.set(command, Object.assign(tab, { role: "tab" }));
    }
    const tabs = h("div", { className: "tabs", role: "tablist" }, [...this.#tabs.values()]);
    const stopLabel = label(() => words.stop);
    this.#stop = button("stop", owner.stop, stopLabel);
    this.#back = named(button("", owner.back, "←"), () => words.back);
    const form = h("form", "ask", this.#back, this.#query, this.#submit, this.#stop);
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      owner.ask({});
    });
    this.#query.addEventListener("input", () => {
      const kind = COMMANDS[this.#inquiry.command];
      if (kind) owner.change({ [kind]: this.#query.value });
    });
    named(withArrowKeys(tabs), () => words.questions);
    this.element = h("div", "question", tabs, this.#about, form, this.#settings, this.#suggestions);
    inEachLanguage(() => this.#draw());
  }

  show(inquiry: Inquiry, mayGoBack: boolean): void {
    this.#inquiry = inquiry;
    this.#back.hidden = !mayGoBack;
    this.#draw();
  }

  /** The heads of the games in the file. */
  suggestFor(games: string[]): void {
    this.#games = games;
    this.#drawSuggestions();
  }

  showWorking(isWorking: boolean): void {
    if (!isWorking && document.activeElement === this.#stop) this.#submit.focus();
    this.#stop.disabled = !isWorking;
  }

  #draw(): void {
    const { command } = this.#inquiry;
    const kind = COMMANDS[command];
    for (const [own, tab] of this.#tabs) tab.ariaSelected = String(own === command);
    this.#about.textContent = words.about[command];
    this.#submit.textContent = words.commands[command];
    this.#query.hidden = kind === null;
    if (kind) {
      this.#query.ariaLabel = this.#query.placeholder = words.queries[kind];
      if (this.#query.value !== this.#inquiry[kind]) this.#query.value = this.#inquiry[kind];
    }
    refill(this.#settings, this.#controls());
    this.#drawSuggestions();
  }

  #controls(): Child {
    const { command, show, first, target } = this.#inquiry;
    const { ask } = this.owner;
    const field = (name: string, control: HTMLElement) => h("label", {}, name, control);
    const count = (key: "depth" | "wrap", placeholder: string) => {
      const input = h("input", { type: "number", min: "1", max: "999", placeholder, value: this.#inquiry[key] });
      input.addEventListener("change", () => {
        // The change may come from a loss of focus, during which the input cannot be replaced.
        if (input.reportValidity()) setTimeout(() => ask({ [key]: input.value && String(input.valueAsNumber) }));
      });
      return input;
    };
    const toggle = (key: "binary" | "rulesOnly") => {
      const checked = this.#inquiry[key];
      return h(
        "label",
        {},
        h("input", { type: "checkbox", checked, onchange: () => ask({ [key]: !checked }) }),
        words[key],
      );
    };
    return [
      (command === "table" || command === "plot") &&
        field(
          words.show,
          select(words.shows, show, (value) => ask({ show: value })),
        ),
      command === "table" && field(words.wrap, count("wrap", words.automatic)),
      command === "graph" && field(words.depth, count("depth", words.unbounded)),
      command === "play" &&
        field(
          words.first,
          select(words.sides, first, (value) => ask({ first: value })),
        ),
      command === "export" &&
        field(
          words.target,
          select({ cpp: "C++", python: "Python" }, target, (value) => ask({ target: value })),
        ),
      command === "table" && toggle("binary"),
      mayIgnoreShortcuts(command) && toggle("rulesOnly"),
    ];
  }

  /** Offered while the query names none of the file's games. */
  #drawSuggestions(): void {
    const kind = COMMANDS[this.#inquiry.command];
    const query = kind ? this.#inquiry[kind] : "";
    const names = new Set(query.match(/[\p{L}\p{N}_]+/gu));
    const isAboutFile = this.#games.some((head) => names.has(head.split(/[(（]/u)[0] ?? ""));
    const offered = isAboutFile ? [] : this.#games.flatMap((head) => queriesFor(head) ?? []).slice(0, 4);
    const buttons = offered.flatMap((queries) =>
      kind && queries[kind] ? button("position", () => this.owner.ask(queries), queries[kind]) : [],
    );
    fill(this.#suggestions, buttons.length > 0 && [h("span", {}, words.suggestions), buttons]);
  }
}
