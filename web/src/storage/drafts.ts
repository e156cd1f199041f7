// The visitor's files, each under a key of its own in local storage, and the one that this tab has open.

import { deserialise, serialise, type Sheet, stemOf } from "./sheet";

const DRAFT = "grundy.draft.";
const TAB = "grundy.tab";

export interface Draft {
  key: string;
  sheet: Sheet;
  edited: number;
}

/** What is open in a tab. An example or a link has no key until it is edited. */
export interface Opened {
  key: string | null;
  sheet: Sheet;
}

/** Nothing if it cannot be read: the browser forbids storage, or a later version wrote it. It is then left alone. */
function read(storage: () => Storage, key: string): { sheet: Sheet; fields: Record<string, unknown> } | undefined {
  try {
    const fields = JSON.parse(storage().getItem(key) ?? "") as Record<string, unknown>;
    return { sheet: deserialise(fields), fields };
  } catch {
    return undefined;
  }
}

function draft(key: string): Draft | undefined {
  const found = read(() => localStorage, key);
  return found && { key, sheet: found.sheet, edited: Number(found.fields.edited) || 0 };
}

/** The latest first. */
export function allDrafts(): Draft[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(DRAFT));
    return keys.flatMap((key) => draft(key) ?? []).toSorted((a, b) => b.edited - a.edited);
  } catch {
    return [];
  }
}

/** By another tab. */
export function onDraftsChanged(listen: () => void): void {
  addEventListener("storage", ({ key }) => (key === null || key.startsWith(DRAFT)) && listen());
}

export function removeDraft(key: string): void {
  localStorage.removeItem(key);
}

/** What this tab showed before a reload or, in a new tab, the latest draft. */
export function lastOpened(): Opened | undefined {
  const own = read(() => sessionStorage, TAB);
  if (!own) return allDrafts()[0];
  return { key: typeof own.fields.key === "string" ? own.fields.key : null, sheet: own.sheet };
}

function isSameFile(one: Sheet, other: Sheet): boolean {
  return one.name === other.name && one.text === other.text && one.input === other.input;
}

export function unusedName(wanted: string, owner: string | null): string {
  const taken = new Set(allDrafts().flatMap(({ key, sheet }) => (key === owner ? [] : sheet.name)));
  let name = wanted;
  for (let copy = 2; taken.has(name); copy++) name = `${stemOf(wanted).replace(/-\d+$/, "")}-${copy}.game`;
  return name;
}

/** The file that is being edited. Each change is stored at once. */
export class OpenFile {
  #key: string | null;
  #sheet: Sheet;
  /** The draft as this tab last read or wrote it. If the stored one differs, another tab has been at it. */
  #base: Sheet;

  constructor({ key, sheet }: Opened) {
    this.#key = key;
    this.#sheet = this.#base = sheet;
  }

  get key(): string | null {
    return this.#key;
  }

  get sheet(): Sheet {
    return this.#sheet;
  }

  /** `keep` makes it a draft though nothing has changed. Gives `copied` if another tab's edit made it a new draft. */
  update(changes: Partial<Sheet>, keep = false): "stored" | "copied" | "failed" {
    this.#sheet = { ...this.#sheet, ...changes };
    const stored = this.#key === null ? undefined : draft(this.#key);
    const isOurs = stored !== undefined && isSameFile(stored.sheet, this.#base);
    const isEdited = keep || !isSameFile(this.#sheet, this.#base);
    try {
      if (isEdited || isOurs) {
        const key = isOurs ? stored.key : DRAFT + crypto.getRandomValues(new Uint32Array(2)).join("-");
        const isNamed = isOurs && stored.sheet.name === this.#sheet.name;
        const sheet = isNamed ? this.#sheet : { ...this.#sheet, name: unusedName(this.#sheet.name, key) };
        localStorage.setItem(key, serialise(sheet, { edited: isEdited ? Date.now() : stored?.edited }));
        this.#key = key;
        this.#sheet = this.#base = sheet;
      }
      sessionStorage.setItem(TAB, serialise(this.#sheet, { key: this.#key }));
    } catch {
      return "failed";
    }
    return isEdited && stored && !isOurs ? "copied" : "stored";
  }
}
