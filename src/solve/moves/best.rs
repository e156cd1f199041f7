//! The move that perfect play makes.

use std::cmp::Reverse;

use hashbrown::HashMap;

use super::effort::Effort;
use super::goal::Goal;
use crate::diagnostic::{Error, Result};
use crate::engines::space::Node;
use crate::solve::answer::Move;
use crate::solve::size::exact_size;
use crate::solve::solver::Solver;
use crate::solve::tables::Reference;
use crate::theory::Outcome;
use crate::value::{GameId, Position};

/// Steps for working out exactly how long each choice makes the game.
const REMOTENESS_STEPS: u64 = 400_000;

/// The winning moves that are weighed against one another.
const CANDIDATES: usize = 100_000;

impl Solver<'_> {
    /// A move that wins, or holds a draw, or else delays the loss. `None` if there is no move.
    pub fn best_move(&self, position: &Position) -> Result<Option<Move>> {
        self.tables.is_playing.set(true);
        match self.outcome(position)? {
            Outcome::Win => self.hurrying_move(position).map(Some),
            Outcome::Draw => self.first_leaving(position, Outcome::Draw).map(Some),
            Outcome::Loss => self.delaying_move(position),
        }
    }

    fn first_leaving(&self, position: &Position, outcome: Outcome) -> Result<Move> {
        for option in self.some_options(position)?.moves {
            if self.outcome(&option.to)? == outcome {
                return Ok(option);
            }
        }
        Err(Error::limit("the best move is among too many to try")
            .help("give the game a `strategy` line that proposes the winning moves"))
    }

    /// The length of the game after each move, if that is quickly known.
    fn lengths(&self, moves: &[Move]) -> Result<Option<Vec<Option<u32>>>> {
        self.attempt(REMOTENESS_STEPS, || moves.iter().map(|option| self.length_of_play(&option.to)).collect())
    }

    fn hurrying_move(&self, position: &Position) -> Result<Move> {
        let found = self.attempt(u64::MAX, || {
            self.winning(position, Outcome::Win, Goal::Loss, CANDIDATES, &mut Effort::unbounded())
        })?;
        let mut moves = found.map_or(Vec::new(), |list| list.moves);
        let index = match moves.len() {
            0 => return self.first_leaving(position, Outcome::Loss),
            1 => 0,
            _ => match self.lengths(&moves)? {
                Some(lengths) => least(lengths),
                None => self.attempt(u64::MAX, || self.labelling_orders(&moves))?.map_or(0, least),
            },
        };
        Ok(moves.swap_remove(index))
    }

    /// For each move, when the parts that it leaves were labelled, latest first.
    ///
    /// Among cycles, moving to just any 0 can go on for ever. Always taking the least of these lists cannot, since
    /// whatever the opponent does can be answered with a lesser list than the one before.
    fn labelling_orders(&self, moves: &[Move]) -> Result<Vec<Vec<usize>>> {
        let rules = self.reference(Reference::Play);
        let (space, context) = (&rules.tables.space, rules.context());
        let mut nodes: Vec<Vec<(Node, u64)>> = Vec::new();
        for option in moves {
            let mut cyclic = Vec::new();
            for term in option.to.terms().filter(|term| self.may_repeat(term.part.game.id)) {
                rules.part_smith(term.part.game.id, &term.part.arguments)?;
                cyclic.push((space.node(term.part.game.id, &term.part.arguments, &context)?, term.copies.magnitude()));
            }
            nodes.push(cyclic);
        }
        let order: HashMap<Node, usize> =
            space.journal.iter().flat_map(|journal| journal.borrow().clone()).zip(0..).collect();
        let descending = |parts: Vec<(Node, u64)>| {
            let copies =
                |(node, copies): (Node, u64)| std::iter::repeat_n(order[&node], copies.min(CANDIDATES as u64) as usize);
            let mut ranks: Vec<usize> = parts.into_iter().flat_map(copies).collect();
            ranks.sort_unstable_by_key(|&rank| Reverse(rank));
            ranks
        };
        Ok(nodes.into_iter().map(descending).collect())
    }

    /// Whether a game shares positions with one from which a cycle has been met.
    fn may_repeat(&self, game: GameId) -> bool {
        let reach = |game| self.plan(game);
        let overlap = |cyclic: GameId| match cyclic.defined().and(game.defined()).is_none() {
            true => cyclic == game,
            false => reach(cyclic).reach.games.iter().any(|shared| reach(game).reach.games.contains(shared)),
        };
        self.tables.cyclic.borrow().iter().copied().any(overlap)
    }

    fn delaying_move(&self, position: &Position) -> Result<Option<Move>> {
        let mut moves = self.some_options(position)?.moves;
        if moves.is_empty() {
            return Ok(None);
        }
        let index = match self.lengths(&moves)? {
            Some(lengths) => least(lengths.into_iter().map(Reverse).collect()),
            None => least(moves.iter().map(|option| Reverse(exact_size(option.to.clone().into()))).collect()),
        };
        Ok(Some(moves.swap_remove(index)))
    }
}

/// The index of the first least key.
fn least<K: Ord>(keys: Vec<K>) -> usize {
    keys.into_iter().zip(0..).min().map_or(0, |(_, index)| index)
}
