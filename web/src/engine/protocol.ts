// What the module takes and gives. `binding/src/request.rs` and `binding/src/events.rs` are the other side.

export interface Project {
  name: string;
  text: string;
  input: string;
  others: Record<string, string>;
  rulesOnly: boolean;
}

export type Show = "values" | "outcomes" | "losing";
export type Format = "text" | "markdown" | "csv" | "bfile" | "json" | "svg";
export type Side = "person" | "computer";
export type Target = "cpp" | "python";

export interface Layout {
  format: Format;
  wrap: number | null;
  binary: boolean;
}

export type Question =
  | "run"
  | "check"
  | { solve: string }
  | { explain: string }
  | { table: { family: string; show: Show } }
  | { sheet: { family: string; show: Show; layout: Layout } }
  | { graph: { position: string; depth: number | null } }
  | { period: string }
  | { guess: string }
  | { prove: string[] }
  | { quotient: string }
  | { export: { subject: string; target: Target } }
  | { play: { position: string; first: Side } };

export type Action = { pick: number } | { type: string } | "list" | "reply" | "hint" | "undo";

export type Request =
  | "catalogue"
  | { tokens: string }
  | { diagnose: Project }
  | { complete: string }
  | { describe: string }
  | { ask: [Project, Question] }
  | { act: Action };

/** An integer of any size. */
export type Digits = string;
export type Datum = string | boolean | Datum[];
export type Outcome = "N" | "P" | "D";
export type Cell = [row: number, column: number];
/** Both are counted from 1, and a column is a code point. */
export type Place = [line: number, column: number];

export interface Problem {
  message: string;
  notes: string[];
  help: string | null;
  place: { file: string; start: Place; end: Place } | null;
}

export interface Verdict {
  outcome: Outcome;
  value: Digits | null;
  exits: Digits[] | null;
}

export type Ground = { game: string } & (
  | { kind: "line"; line: string; proved: boolean; positions: Digits; barely_checked: boolean }
  | { kind: "period"; period: Digits | null }
  | { kind: "quotient"; order: Digits }
  | { kind: "bouton" | "ferguson" }
);

/** There are none if the rules alone answered. */
export interface Grounds {
  grounds: Ground[];
}

export interface Move {
  part: Digits;
  move: string | null;
  to: string;
}

export interface Solution extends Verdict {
  position: string;
  winning_moves: Move[];
  all_winning_moves: boolean;
}

export interface Explanation extends Solution {
  options?: (Move & Verdict)[];
  all_options?: boolean;
  mex?: Digits | null;
  formula?: string | null;
  misere?: {
    canonical_form: string | null;
    quotient?: { order: Digits; elements: string[]; product: string; in_p_portion: boolean };
  };
  parts?: ({ position: string; copies: Digits } & Verdict)[];
}

export type Row = { bindings: Record<string, Datum> } & (
  ({ position: string; proved: boolean } & Verdict) | { position?: undefined; value: Datum }
);

export interface Picture {
  positions: { position: string }[];
}

export interface Period {
  bindings: Record<string, Datum>;
  status: "proved" | "observed" | "none";
  preperiod: Digits | null;
  period: Digits | null;
  saltus: Digits | null;
  computed: Digits;
}

export interface Guess {
  line: string;
  status: "proved" | "observed";
  fitted: Digits;
  confirmed: Digits;
  conditions: string[];
}

export interface Edit {
  before: string;
  after: string;
}

export interface Proof {
  game: string;
  line: string;
  status: "proved" | "false" | "open";
  method: string | null;
  counterexample: string | null;
  reason: string | null;
}

export interface Quotient {
  status: "proved" | "partial";
  order: Digits;
  p_portion: Digits;
  period: Digits | null;
  preperiod: Digits | null;
  reached: Digits | null;
}

export interface Listing {
  name: string;
  title: string;
  group: string;
  rule: string;
  try: string;
  text: string;
}

export interface Argument {
  name: string;
  text: string;
  changes: boolean;
  shape: "number" | "numbers" | "set" | "board" | "other";
  numbers: Digits[];
  grid: string[][] | null;
}

export interface Part {
  game: string;
  copies: Digits;
  arguments: Argument[];
}

export interface Step {
  part: number;
  label: string | null;
  /** What stands in the place of the part. */
  result: string;
  named: Cell[];
  changed: Cell[];
}

export interface Turn {
  position: string;
  misere: boolean;
  toMove: Side;
  winner: Side | null;
  repeats: boolean;
  parts: Part[];
  moves: Step[];
  allMoves: boolean;
  /** The moves are only those that some typed words may mean. */
  narrowed: boolean;
  played: { by: Side; label: string | null; result: string }[];
}

export type TokenKind =
  "keyword" | "name" | "number" | "string" | "comment" | "operator" | "open" | "close" | "unknown";

/** The command line's text and its lines of JSON, in which each number has become its digits. */
export interface Report<T> {
  text: string;
  records: T[];
}

interface Payloads {
  text: { text: string };
  warning: { text: string };
  cut: { shown: number };
  shallow: { depth: number };
  failed: { kind: "invalid" | "limit" | "memory"; text: string; problems: Problem[] };
  crashed: { message: string };
  catalogue: Report<Listing>;
  tokens: { tokens: { end: number; kind: TokenKind }[] };
  diagnosis: { problems: Problem[]; games: string[] };
  completion: { replaces: number; words: { word: string; forms: string[] | null }[] };
  checkup: Report<{ assertions: Digits; checks: Digits }>;
  solution: Report<Solution> & Grounds;
  explanation: Report<Explanation> & Grounds;
  columns: { variables: string[] };
  row: { row: Row };
  footing: Grounds;
  graph: Report<Picture> & { mermaid: string } & Grounds;
  period: Report<Period>;
  guesses: Report<Guess> & { edits: (Edit | null)[]; refuted: { line: string; position: string }[] };
  proof: Report<Proof>;
  quotient: Report<Quotient>;
  export: Report<unknown>;
  turn: Turn;
  hint: { outcome: Outcome; best: Step } & Grounds;
  // The last two come from the worker and its owner.
  layout: { svg: string };
  stopped: object;
}

export type EventOf<T extends keyof Payloads> = { type: T } & Payloads[T];
export type Event = { [T in keyof Payloads]: EventOf<T> }[keyof Payloads];

export function every<T extends keyof Payloads>(events: readonly Event[], type: T): EventOf<T>[] {
  return events.filter((event) => event.type === type) as unknown as EventOf<T>[];
}

export function last<T extends keyof Payloads>(events: readonly Event[], type: T): EventOf<T> | undefined {
  return every(events, type).at(-1);
}

/** All the text among the events. */
export function textOf(events: readonly Event[]): string {
  return every(events, "text")
    .map(({ text }) => text)
    .join("");
}
