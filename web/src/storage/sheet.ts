// A file with the question that is asked of it: what a draft stores and a link carries.

import type { Show, Side, Target } from "../engine/protocol";

/** Each command, and the query that it reads. Commands that read the same one keep it when the tab changes. */
export const COMMANDS = {
  solve: "position",
  explain: "position",
  play: "position",
  graph: "position",
  table: "family",
  plot: "family",
  period: "sequence",
  guess: "family",
  prove: "games",
  quotient: "heaps",
  export: "subject",
  run: null,
  check: null,
} as const;

export type Command = keyof typeof COMMANDS;
export type QueryKind = NonNullable<(typeof COMMANDS)[Command]>;
export type Queries = Record<QueryKind, string>;

export interface Inquiry extends Queries {
  command: Command;
  show: Show;
  first: Side;
  target: Target;
  /** Digits, or nothing for no bound. */
  depth: string;
  wrap: string;
  binary: boolean;
  rulesOnly: boolean;
}

/** Whether the command can do without shortcuts. The others are about them, or never use them. */
export function mayIgnoreShortcuts(command: Command): boolean {
  return !["prove", "quotient", "export", "check"].includes(command);
}

export interface Sheet {
  name: string;
  text: string;
  input: string;
  inquiry: Inquiry;
}

export const BLANK_INQUIRY: Inquiry = {
  command: "solve",
  position: "",
  family: "",
  sequence: "",
  games: "",
  heaps: "",
  subject: "",
  show: "values",
  first: "person",
  target: "cpp",
  depth: "",
  wrap: "",
  binary: false,
  rulesOnly: false,
};

const VERSION = 1;

const ALLOWED: Partial<Record<keyof Inquiry, RegExp>> = {
  command: new RegExp(`^(${Object.keys(COMMANDS).join("|")})$`),
  show: /^(values|outcomes|losing)$/,
  first: /^(person|computer)$/,
  target: /^(cpp|python)$/,
  depth: /^\d{0,6}$/,
  wrap: /^\d{0,6}$/,
};

export class Unreadable extends Error {
  constructor(readonly reason: "damaged" | "newer") {
    super(reason);
  }
}

export function serialise({ name, text, input, inquiry }: Sheet, more: object = {}): string {
  return JSON.stringify({ version: VERSION, name, text, input, inquiry, ...more });
}

/** Takes nothing on trust. A setting that is absent has its default, so that adding one needs no new version. */
export function deserialise(stored: unknown): Sheet {
  const { version, name, text, input, inquiry } = Object(stored) as Record<string, unknown>;
  if (typeof version === "number" && version > VERSION) throw new Unreadable("newer");
  if (version !== VERSION || typeof name !== "string" || typeof text !== "string" || typeof input !== "string") {
    throw new Unreadable("damaged");
  }
  const settings = Object.entries(BLANK_INQUIRY).map(([key, usual]) => {
    const given = (Object(inquiry) as Record<string, unknown>)[key] ?? usual;
    const isAllowed = typeof given === typeof usual && (ALLOWED[key as keyof Inquiry]?.test(given as string) ?? true);
    if (!isAllowed) throw new Unreadable("damaged");
    return [key, given];
  });
  return { name: fileName(name), text, input, inquiry: Object.fromEntries(settings) as Inquiry };
}

/** A name that can be saved on any system and quoted in a `use` line. */
export function fileName(typed: string): string {
  const stem = typed.trim().replace(/\.game$/i, "");
  return `${[...stem.replace(/[\p{C}"*/:<>?\\|]/gu, "_")].slice(0, 80).join("") || "untitled"}.game`;
}

export function stemOf(name: string): string {
  return name.replace(/\.game$/, "");
}
