// The visitor's files and the bundled games. On a narrow screen it is a drawer.

import { button, h, refill, withArrowKeys } from "../dom";
import type { Listing } from "../engine/protocol";
import { bundledSheet, titleOf, tourSheet, welcomeSheet } from "../examples";
import { allDrafts, type Draft, onDraftsChanged, type Opened, removeDraft } from "../storage/drafts";
import type { Sheet } from "../storage/sheet";
import { inEachLanguage, named, words } from "../words";

export class Library {
  readonly element = named(h("nav", { className: "library", id: "library" }), () => words.library);
  #current: { key: string | null; name: string } = { key: null, name: "" };

  constructor(
    private readonly listings: Listing[],
    private readonly open: (opened: Opened) => void,
  ) {
    inEachLanguage(() => this.#draw());
    onDraftsChanged(() => this.#draw());
  }

  show(key: string | null, name: string): void {
    if (key === this.#current.key && name === this.#current.name) return;
    this.#current = { key, name };
    this.#draw();
  }

  #draw(): void {
    const drafts = allDrafts().toSorted((a, b) => a.sheet.name.localeCompare(b.sheet.name));
    const groups = [...new Set(this.listings.map(({ group }) => group))].map((group) => {
      const members = this.listings.filter((listing) => listing.group === group);
      return [
        h("h2", {}, words.groups[group] ?? group),
        h(
          "ul",
          {},
          members.map((listing) => this.#game(listing)),
        ),
      ];
    });
    const own =
      drafts.length > 0
        ? h(
            "ul",
            {},
            drafts.map((draft) => this.#draft(draft)),
          )
        : h("p", "quiet", words.noFiles);
    const starters = [this.#example(welcomeSheet(), words.firstExample), this.#example(tourSheet(), words.tour)];
    const start = [h("h2", {}, words.startHere), h("ul", {}, starters)];
    refill(this.element, withArrowKeys(h("div", {}, start, h("h2", {}, words.yourFiles), own, groups)));
  }

  #draft({ key, sheet: { name } }: Draft): HTMLElement {
    // It is read again, since it has been edited after the list was drawn.
    const open = () =>
      allDrafts()
        .filter((draft) => draft.key === key)
        .forEach(this.open);
    const remove = () => {
      if (!confirm(words.confirmRemove(name))) return;
      removeDraft(key);
      this.#draw();
    };
    return h(
      "li",
      "draft",
      Object.assign(button("entry", open, name), { ariaCurrent: String(key === this.#current.key) }),
      Object.assign(button("plain", remove, "×"), { ariaLabel: words.remove(name) }),
    );
  }

  #game(listing: Listing): HTMLElement {
    const item = this.#example(bundledSheet(listing), titleOf(listing));
    return Object.assign(item, { className: "game", title: listing.rule });
  }

  #example(sheet: Sheet, title: string): HTMLElement {
    const entry = button("entry", () => this.open({ key: null, sheet }), title);
    entry.ariaCurrent = String(this.#current.key === null && this.#current.name === sheet.name);
    return h("li", {}, entry);
  }
}
