// Which cells and stones stand for a move. The shape of an argument decides; no game is known by its name.

import type { Argument, Cell, Part, Step } from "../engine/protocol";
import { splitOutsideBrackets } from "./terms";

/** A larger heap is shown as its number. */
export const MOST_STONES = 120;

/** A cell or a stone on the screen. */
export type Spot = `${number}/${number}/${number}/${number}`;

export interface Footprint {
  /** What a person clicks to mean the move. */
  handles: Spot[];
  /** All that it changes. */
  touched: Spot[];
}

export function spot(part: number, argument: number, [row, column]: Cell): Spot {
  return `${part}/${argument}/${row}/${column}`;
}

/** The number of stones, if the argument is drawn as a heap. */
export function stones({ shape, changes, numbers }: Argument): number | undefined {
  const count = Number(numbers[0]);
  return shape === "number" && changes && count >= 0 && count <= MOST_STONES ? count : undefined;
}

export function footprint(part: Part | undefined, step: Step): Footprint {
  const all = (part?.arguments ?? []).map((argument, index) => {
    const count = stones(argument);
    const [handles, touched] =
      part && count !== undefined ? inHeap(count, heirs(part, step, index)) : inGrid(argument, step);
    const place = (cell: Cell) => spot(step.part, index, cell);
    return { handles: handles.map(place), touched: touched.map(place) };
  });
  return { handles: all.flatMap(({ handles }) => handles), touched: all.flatMap(({ touched }) => touched) };
}

function inGrid({ grid, shape }: Argument, { named, changed }: Step): [handles: Cell[], touched: Cell[]] {
  if (!grid) return [[], []];
  if (shape === "board") return [named.length > 0 ? named : changed, changed];
  if (shape !== "numbers") return [changed, changed];
  // Rows of stones lose their ends, so the top left stone of what goes names it all.
  const gone = changed.filter(([row, column]) => grid[row]?.[column] === "#");
  const keys = new Set(gone.map(String));
  return [
    gone.filter(([row, column]) => !keys.has(`${row},${column - 1}`) && !keys.has(`${row - 1},${column}`)),
    changed,
  ];
}

/** A heap that shrinks loses its end, and one that falls in two loses the stones between its halves. */
function inHeap(count: number, sizes: number[]): [handles: Cell[], touched: Cell[]] {
  const [left = 0, right = 0] = sizes;
  if (sizes.length > 2 || !(left >= 0 && left < count && left + right <= count)) return [[], []];
  const gone = Array.from({ length: Math.max(1, count - left - right) }, (_, index): Cell => [0, left + index]);
  return [sizes.length === 2 ? gone : gone.slice(0, 1), gone];
}

/** One argument of each part that the move leaves in place of `part`. */
function heirs(part: Part, { result }: Step, argument: number): number[] {
  const terms = result === "end" ? [] : splitOutsideBrackets(result, "+");
  const own = `${part.game}(${part.arguments.map(({ text }) => text).join(", ")})`;
  return terms.flatMap((term) => {
    const [, copies = "1", call = "", list = ""] = /^(?:(\d+) \* )?([^(]*\((.*)\))$/su.exec(term) ?? [];
    // The other copies of the part stand among them, unchanged.
    if (call === own && part.copies !== "1") return [];
    const size = Number(splitOutsideBrackets(list, ",")[argument]);
    return Array.from({ length: Math.min(Number(copies), 3) }, () => size);
  });
}
