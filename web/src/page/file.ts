// The open file: its name, its editor and its input, and the ways to bring one in or take it out.

import { button, download, h } from "../dom";
import { welcomeSheet } from "../examples";
import { readText } from "../storage/files";
import { toFragment } from "../storage/link";
import { BLANK_INQUIRY, fileName, type Sheet } from "../storage/sheet";
import { label, named, words } from "../words";
import { copyText, notify } from "./notice";

export interface Owner {
  sheet(): Sheet;
  change(changes: Partial<Sheet>): void;
  /** Opens it as a new draft. */
  add(sheet: Sheet): void;
}

export class FilePane {
  readonly #name = named(h("input", { className: "file-name", spellcheck: false }), () => words.fileName);
  readonly #input = named(h("textarea", { rows: 4, spellcheck: false }), () => words.input);
  readonly #inputBox = h(
    "details",
    "input",
    h(
      "summary",
      {},
      label(() => words.input),
    ),
    this.#input,
  );
  readonly element: HTMLElement;

  constructor(
    editor: HTMLElement,
    private readonly owner: Owner,
  ) {
    const picker = h("input", { type: "file", accept: ".game,.txt", multiple: true, hidden: true });
    picker.addEventListener("change", () => void this.#read([...(picker.files ?? [])]).then(() => (picker.value = "")));
    this.#name.addEventListener("change", () => owner.change({ name: fileName(this.#name.value) }));
    this.#input.addEventListener("input", () => owner.change({ input: this.#input.value }));
    // Left alone, the browser would leave the page for a dropped file, and the editor would paste it into this one.
    const hasFiles = ({ dataTransfer }: DragEvent) => dataTransfer?.types.includes("Files");
    addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
    const drop = (event: DragEvent) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      event.stopPropagation();
      void this.#read([...(event.dataTransfer?.files ?? [])]);
    };
    addEventListener("drop", drop, { capture: true });
    const tool = (name: () => string, act: () => void) => button("plain", act, label(name));
    const tools = [
      tool(
        () => words.newFile,
        () => owner.add({ ...welcomeSheet(), name: "untitled.game" }),
      ),
      tool(
        () => words.openFile,
        () => picker.click(),
      ),
      tool(
        () => words.saveFile,
        () => this.save(),
      ),
      tool(
        () => words.share,
        () => void this.#share(),
      ),
    ];
    const bar = h("div", "file-bar", this.#name, tools, picker);
    this.element = named(h("section", "file", bar, editor, this.#inputBox), () => words.rules);
  }

  show({ name, input }: Sheet): void {
    this.#name.value = name;
    if (this.#input.value === input) return;
    this.#input.value = input;
    this.#inputBox.open = input !== "";
  }

  save(): void {
    const { name, text } = this.owner.sheet();
    download(name, text);
  }

  async #read(files: File[]): Promise<void> {
    for (const file of files) {
      const content = await readText(file);
      if ("refusal" in content) notify(words[content.refusal](file.name));
      else
        this.owner.add({
          ...content,
          name: fileName(file.name),
          input: "",
          inquiry: { ...BLANK_INQUIRY, command: "run" },
        });
    }
  }

  async #share(): Promise<void> {
    const { href } = new URL(await toFragment(this.owner.sheet()), location.href);
    const field = h("input", { value: href, readOnly: true, ariaLabel: words.link });
    const usesFiles = /\buse\s*["“＂]/u.test(this.owner.sheet().text);
    notify(
      (await copyText(href)) ? words.linkCopied : words.linkToCopy,
      usesFiles && ` ${words.linkLacksFiles}`,
      field,
    );
    field.select();
  }
}
