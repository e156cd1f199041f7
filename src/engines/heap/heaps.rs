//! A game that has been recognised in its rules, with the values of its heaps.

use super::table::Table;
use crate::decline::{Attempt, Decline};
use crate::diagnostic::Result;
use crate::engines::engine::Context;
use crate::engines::space::Space;
use crate::shape::heap::{Subject, recognise};
use crate::theory::take_break::{TakeBreak, UNBOUNDED};
use crate::value::{GameId, Value};

/// Where the amounts can only be listed, they are first listed up to this heap.
const FIRST_HORIZON: usize = 64;

pub struct Heaps {
    pub game: GameId,
    arguments: Box<[Value]>,
    /// The index of the argument that is the heap.
    pub parameter: usize,
    pub table: Table,
    /// What it took to recognise the game.
    first_steps: u64,
    /// Whether the rules stop fitting somewhere past the table's horizon.
    is_stuck: bool,
    /// The positions of the short searches that are tried before a long table.
    pub(super) probed: Space,
    /// Why it last left a heap to the other engines.
    pub(super) obstacle: Option<Decline>,
}

impl Heaps {
    /// Recognises the game that has these arguments, but any heap in place of the one at `parameter`.
    pub fn new(game: GameId, arguments: &[Value], parameter: usize, context: &Context<'_>) -> Attempt<Self> {
        let before = context.budget.spent();
        let recognised = analyse((game, arguments, parameter), Some(FIRST_HORIZON), None, context)?;
        let first_steps = context.budget.spent() - before;
        let (arguments, table) = (arguments.into(), Table::new(recognised));
        Ok(Self {
            game,
            arguments,
            parameter,
            table,
            first_steps,
            is_stuck: false,
            probed: Space::default(),
            obstacle: None,
        })
    }

    /// The arguments that are not the heap.
    pub fn other_arguments(&self) -> impl Iterator<Item = &Value> {
        self.arguments[..self.parameter].iter().chain(&self.arguments[self.parameter + 1..])
    }

    /// Whether the moves from all heaps are known.
    pub fn is_complete(&self) -> bool {
        self.table.game().horizon() == UNBOUNDED
    }

    /// Reads the rules again if they have not been listed up to `heap`. Says whether they fit that far.
    pub fn extend(&mut self, heap: usize, context: &Context<'_>) -> Result<bool> {
        while self.table.game().horizon() < heap && !self.is_stuck {
            // Going in stages keeps the cost low for rules that soon stop fitting.
            let known = self.table.game().horizon();
            let horizon = heap.clamp(known.saturating_mul(2), known.saturating_mul(32));
            self.is_stuck = !self.read_again(Some(horizon), context)?;
        }
        Ok(self.table.game().horizon() >= heap)
    }

    /// Tries harder to describe the moves from all heaps, as a long list of amounts may need.
    pub fn complete(&mut self, context: &Context<'_>) -> Result<bool> {
        Ok(self.is_complete() || self.read_again(None, context)?)
    }

    fn read_again(&mut self, horizon: Option<usize>, context: &Context<'_>) -> Result<bool> {
        match analyse((self.game, &self.arguments, self.parameter), horizon, Some(self.first_steps), context) {
            Ok(game) => self.table.learn(game),
            Err(unanswered) => {
                self.obstacle = Some(unanswered.declined()?);
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn analyse(
    (game, arguments, heap): (GameId, &[Value], usize),
    horizon: Option<usize>,
    first_steps: Option<u64>,
    context: &Context<'_>,
) -> Attempt<TakeBreak> {
    recognise(&Subject {
        machine: context.machine,
        oracle: context.oracle,
        game,
        arguments,
        heap,
        horizon,
        first_steps,
    })
}
