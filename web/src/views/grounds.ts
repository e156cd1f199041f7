// What an answer rests on.

import { type Child, h } from "../dom";
import { every, type Ground, last } from "../engine/protocol";
import { words } from "../words";
import type { Context } from "./context";
import { clip } from "./pieces";

function sentence(ground: Ground): string {
  const game = clip(ground.game, 60);
  switch (ground.kind) {
    case "line":
      if (ground.proved) return words.byProved(ground.line, game);
      return words.byChecked(ground.line, game, ground.positions) + (ground.barely_checked ? words.barelyChecked : "");
    case "period":
      return words.byPeriod(game, ground.period);
    case "quotient":
      return words.byQuotient(game, ground.order);
    case "bouton":
      return words.byBouton(game);
    case "ferguson":
      return words.byFerguson(game);
  }
}

function line(text: string, isSure: boolean): HTMLElement {
  return h("p", `basis ${isSure ? "proved" : "observed"}`, text);
}

export function basis(grounds: Ground[]): Child {
  if (grounds.length === 0) return line(words.byRules, true);
  return grounds.map((ground) => line(sentence(ground), ground.kind !== "line" || ground.proved));
}

/** A table's grounds come after its last row, so one that is unfinished or stopped has only its rows' word. */
export function tableBasis({ events }: Context): Child {
  const footing = last(events, "footing");
  if (footing) return basis(footing.grounds);
  const mayBeUnproved = every(events, "row").some(({ row }) => row.position === undefined || !row.proved);
  return mayBeUnproved && line(words.byUnknown, false);
}
