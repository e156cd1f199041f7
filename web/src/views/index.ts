// Each command's question for the module, and its view of the answer.

import type { Question } from "../engine/protocol";
import type { Command, Inquiry } from "../storage/sheet";
import type { View } from "./context";
import { guesses, periods, proofs, quotients } from "./laws";
import { graph, plot } from "./pictures";
import { play } from "./play";
import { explanations, solutions } from "./solution";
import { table } from "./table";
import { checkup, exported, printed } from "./text";

export const PRESENTATIONS: Record<Command, { question: (inquiry: Inquiry) => Question; views: View[] }> = {
  solve: { question: ({ position }) => ({ solve: position }), views: [solutions, table, printed] },
  explain: { question: ({ position }) => ({ explain: position }), views: [explanations] },
  play: { question: ({ position, first }) => ({ play: { position, first } }), views: [play] },
  graph: {
    question: ({ position, depth }) => ({ graph: { position, depth: depth ? Number(depth) : null } }),
    views: [graph],
  },
  table: { question: ({ family, show }) => ({ table: { family, show } }), views: [table] },
  plot: {
    question: ({ family, show }) => ({ sheet: { family, show, layout: { format: "svg", wrap: null, binary: false } } }),
    views: [plot],
  },
  period: { question: ({ sequence }) => ({ period: sequence }), views: [periods] },
  guess: { question: ({ family }) => ({ guess: family }), views: [guesses] },
  prove: { question: ({ games }) => ({ prove: games.match(/[^\s,，、]+/gu) ?? [] }), views: [proofs] },
  quotient: { question: ({ heaps }) => ({ quotient: heaps }), views: [quotients] },
  export: { question: ({ subject, target }) => ({ export: { subject, target } }), views: [exported] },
  run: { question: () => "run", views: [printed] },
  check: { question: () => "check", views: [checkup] },
};
