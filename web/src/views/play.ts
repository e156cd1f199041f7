// A game against the computer.

import { button, type Child, fill, h, withArrowKeys } from "../dom";
import { last, type Step, type Turn } from "../engine/protocol";
import { words } from "../words";
import { drawParts } from "./board";
import type { Context, View } from "./context";
import { basis } from "./grounds";
import { abridged, card, clip } from "./pieces";
import { type Footprint, footprint, type Spot } from "./spots";

const LISTED = 60;

interface Choice extends Footprint {
  index: number;
  step: Step;
}

export const play: View = (context) => {
  const turn = last(context.events, "turn");
  if (!turn) return null;
  const isLost = context.events.some(
    (event) =>
      event.type === "stopped" || event.type === "crashed" || (event.type === "failed" && event.kind === "memory"),
  );
  const mayAct = !context.isWorking && !isLost;
  const mayMove = mayAct && turn.toMove === "person" && turn.winner === null;
  const control = (text: string, isEnabled: boolean, act: () => void) =>
    Object.assign(button("small", act, text), { disabled: !isEnabled });
  const controls = [
    control(words.hint, mayMove, () => context.act("hint")),
    control(words.undo, mayAct && turn.played.some(({ by }) => by === "person"), () => context.act("undo")),
    control(words.newGame, true, () => context.ask({})),
  ];
  return card("play", status(turn), table(context, turn, mayMove), h("div", "bar", controls), history(turn));
};

function status({ winner, toMove, misere, repeats, played }: Turn): HTMLElement {
  const heading = winner ? words.winners[winner] : toMove === "person" ? words.yourTurn : words.thinking;
  const latest = played.at(-1);
  return h(
    "header",
    `verdict outcome-${winner === "computer" ? "P" : "N"}`,
    h(
      "div",
      {},
      h("h2", {}, heading),
      h("span", {}, misere ? words.lastMoveLoses : words.lastMoveWins, repeats && ` ${words.repeats}`),
    ),
    latest &&
      h("div", "value", h("span", {}, words.sides[latest.by]), h("code", {}, clip(latest.label ?? latest.result, 60))),
  );
}

/** The picture and the list of moves. Each click narrows the list, and the move is made once one is left. */
function table(context: Context, turn: Turn, mayMove: boolean): Child {
  const steps = mayMove ? turn.moves : [];
  const choices = steps.map((step, index): Choice => ({ index, step, ...footprint(turn.parts[step.part], step) }));
  const { element, spots } = drawParts(turn.parts, new Set(choices.flatMap(({ handles }) => handles)));
  if (!mayMove) return element;

  const list = h("div", "choices");
  let chosen: Spot[] = [];
  const make = ({ index }: Choice) => context.act({ pick: index });
  const fitting = (clicked: Spot[]) => choices.filter(({ handles }) => clicked.every((one) => handles.includes(one)));
  const exact = (clicked: Spot[]) => fitting(clicked).filter(({ handles }) => handles.length === clicked.length);
  const mark = (className: string, marked: Spot[]) => {
    const set = new Set(marked);
    for (const [place, piece] of spots) piece.classList.toggle(className, set.has(place));
  };
  const previewing = (control: HTMLElement, touched: () => Spot[]) => {
    for (const type of ["pointerenter", "focus"]) control.addEventListener(type, () => mark("touched", touched()));
    for (const type of ["pointerleave", "blur"]) control.addEventListener(type, () => mark("touched", []));
    return control;
  };

  function choose(clicked: Spot[]): void {
    chosen = clicked;
    const isNarrowed = chosen.length > 0;
    const left = isNarrowed ? fitting(chosen).toSorted((a, b) => a.handles.length - b.handles.length) : choices;
    mark("chosen", chosen);
    mark("possible", isNarrowed ? left.flatMap(({ handles }) => handles) : []);
    const entry = (choice: Choice) => {
      const control = button("move", () => make(choice), moveText(turn, choice.step));
      return h(
        "li",
        {},
        previewing(control, () => choice.touched),
      );
    };
    const hasPicture = choices.some(({ handles }) => handles.length > 0);
    fill(
      list,
      h(
        "div",
        "bar",
        h("h3", {}, turn.narrowed ? words.whichMove : turn.allMoves ? words.moves : words.someMoves),
        hasPicture && h("span", {}, isNarrowed ? words.chooseMore : words.howToClick),
        isNarrowed && button("small", () => choose([]), words.clearChoice),
        !isNarrowed && turn.narrowed && button("small", () => context.act("list"), words.clearChoice),
      ),
      withArrowKeys(h("ul", {}, abridged(left, LISTED, entry))),
    );
  }

  for (const [place, piece] of spots) {
    const extended = () => (fitting([...chosen, place]).length > 0 ? [...new Set([...chosen, place])] : [place]);
    previewing(piece, () => exact(extended())[0]?.touched ?? []).addEventListener("click", () => {
      // A second click on a spot says that the choice is complete.
      const isRepeated = chosen.includes(place);
      const [only, ...others] = isRepeated ? exact(chosen) : fitting(extended());
      if (only && others.length === 0) make(only);
      else choose(isRepeated ? chosen.filter((one) => one !== place) : extended());
    });
  }
  choose([]);

  const hint = last(context.events, "hint");
  if (hint) mark("hinted", footprint(turn.parts[hint.best.part], hint.best).touched);
  const advice = hint && h("p", "remark hint", words.hints[hint.outcome], " ", moveText(turn, hint.best));
  return [element, advice, hint && basis(hint.grounds), list, typedMove(context)];
}

function moveText({ parts }: Turn, { part, label, result }: Step): Child {
  return [
    parts.length > 1 && h("span", "quiet", `${part + 1}: `),
    h(
      "code",
      {},
      label && `${clip(label, 60)} `,
      h("span", label ? "quiet" : "", `→ ${clip(result, label ? 28 : 80)}`),
    ),
  ];
}

function typedMove(context: Context): HTMLElement {
  const { typeMove } = words;
  const field = h("input", { placeholder: typeMove, ariaLabel: typeMove, required: true, autocapitalize: "off" });
  const form = h("form", "bar", field, h("button", "small", words.makeMove));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    context.act({ type: field.value });
  });
  return form;
}

function history({ played }: Turn): Child {
  const lines = played.map(({ by, label, result }) =>
    h("li", {}, h("span", "quiet", words.sides[by]), " ", h("code", {}, clip(`${label ?? ""} → ${result}`, 120))),
  );
  return lines.length > 0 && [h("h3", {}, words.history), h("ol", "history", lines)];
}
