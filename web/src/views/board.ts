// The parts of a position, drawn as heaps and boards.

import { type Child, h, withArrowKeys } from "../dom";
import type { Argument, Cell, Part } from "../engine/protocol";
import { words } from "../words";
import { clip } from "./pieces";
import { type Spot, spot, stones } from "./spots";

export interface Drawing {
  element: HTMLElement;
  spots: Map<Spot, HTMLButtonElement>;
}

/** Only the spots that are `live` can be pressed. */
export function drawParts(parts: Part[], live: ReadonlySet<Spot>): Drawing {
  const spots = new Map<Spot, HTMLButtonElement>();

  function picture(argument: Argument, place: (cell: Cell) => Spot): Child {
    const piece = (cell: Cell, className: string, ariaLabel: string, text = "") => {
      const element = h("button", { type: "button", className, ariaLabel, disabled: !live.has(place(cell)) }, text);
      spots.set(place(cell), element);
      return element;
    };
    const count = stones(argument);
    if (count !== undefined) {
      const stone = (_: unknown, index: number) =>
        piece([0, index], "spot stone", words.stone(argument.name, index + 1));
      return h("div", "heap", Array.from({ length: count }, stone));
    }
    if (!argument.grid) return null;
    const filled = argument.shape === "board" ? "square" : "stone";
    const cells = argument.grid.map((marks, row) =>
      marks.map((mark, column) => {
        const look = mark === "#" ? filled : mark === "." ? "vacant" : "letter";
        return piece(
          [row, column],
          `spot ${look}`,
          words.cell(argument.name, row, column),
          look === "letter" ? mark : "",
        );
      }),
    );
    const board = h("div", "board", cells);
    board.style.gridTemplateColumns = `repeat(${cells[0]?.length ?? 1}, max-content)`;
    return h("div", "scroll", board);
  }

  const drawn = parts.map((part, index) => {
    const pictures = part.arguments.flatMap((argument, at) => {
      const drawing = picture(argument, (cell) => spot(index, at, cell));
      return drawing ? [{ name: argument.name, drawing }] : [];
    });
    const rows = pictures.map(({ name, drawing }) =>
      pictures.length > 1 ? h("div", "argument", h("code", "quiet", clip(name, 12)), drawing) : drawing,
    );
    const list = part.arguments.map(({ text, shape, grid }) => (shape === "board" && grid ? "…" : text)).join(", ");
    const title = `${part.copies === "1" ? "" : `${part.copies} × `}${part.game}(${clip(list, 80)})`;
    const caption = h(
      "figcaption",
      {},
      parts.length > 1 && h("span", "quiet", words.part(index + 1)),
      h("code", {}, title),
    );
    return withArrowKeys(h("figure", "part", caption, rows));
  });
  return { element: h("div", "parts", drawn), spots };
}
