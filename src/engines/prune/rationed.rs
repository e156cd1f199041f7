//! Pruning for positions of a few numbers, when only the winner is asked.
//!
//! A table suits such games best, but a search that stops at the first winning move may need only a handful of its
//! cells. So the search goes first, with a small share of the work that the table would take.

use super::evaluated::Table;
use super::trial::within;
use crate::decline::{Attempt, Decline, Reason, Unanswered, decline};
use crate::diagnostic::{ErrorKind, Result};
use crate::engines::engine::{Context, Engine, Instance, Offer, Question, Work};
use crate::shape;
use crate::value::{GameId, Value};

/// The search gets a step for each so many cells of the table, within these bounds.
const CELLS_PER_STEP: u64 = 128;
const LEAST_STEPS: u64 = 30_000;
const MOST_STEPS: u64 = 10_000_000;

/// A new ration is granted for a part that earns this many times the last one.
const RENEWAL: u64 = 4;

pub fn offer(instance: &Instance<'_>, context: &Context<'_>) -> Offer {
    instance.require_normal_play()?;
    if context.forced || !super::is_tabular(instance, context) {
        return decline(Reason::OtherKind, "the pruning search needs no ration");
    }
    let (table, work, granted, left, obstacle) = Default::default();
    let (game, unchanging) = (instance.game, instance.unchanging.to_vec());
    Ok(Box::new(Rationed { game, unchanging, table, work, granted, left, obstacle }))
}

struct Rationed {
    game: GameId,
    unchanging: Vec<bool>,
    /// Made for the first question, since it takes the proof that play ends.
    table: Option<Table>,
    work: Work,
    /// The steps of the latest ration, and those that are left of it.
    granted: u64,
    left: u64,
    obstacle: Option<Decline>,
}

impl Rationed {
    fn renew(&mut self, arguments: &[Value]) {
        let changing = arguments.iter().zip(&self.unchanging).filter(|(_, fixed)| !**fixed);
        let cells = changing.map(|(argument, _)| argument.magnitude().saturating_add(1)).fold(1, u64::saturating_mul);
        let earned = (cells / CELLS_PER_STEP).clamp(LEAST_STEPS, MOST_STEPS);
        if earned / RENEWAL >= self.granted {
            (self.granted, self.left) = (earned, earned);
        }
    }

    fn search(&mut self, arguments: &[Value], value: u32, context: &Context<'_>) -> Attempt<bool> {
        let table = self.table.get_or_insert_with(|| Table::new(shape::descent(context.program(), self.game).is_ok()));
        if !table.play_ends && context.shortcuts.must_find_cycles() {
            return Err(super::needs_cycles().into());
        }
        let before = context.budget.spent();
        let search = || table.ask((self.game, arguments), Question::Has(value), &mut self.work, context);
        match within(self.left, context, search) {
            Ok(Some(found)) => {
                self.left = self.left.saturating_sub(context.budget.spent() - before);
                Ok(found == Some(value))
            }
            Ok(None) => decline(Reason::NoGain, "the winner did not show in a short search"),
            Err(Unanswered::Stopped(error)) if error.kind() == ErrorKind::Memory => {
                decline(Reason::OutOfMemory, "it ran out of memory")
            }
            Err(Unanswered::Stopped(error)) => Err(Unanswered::from_rules(error)),
            Err(declined) => Err(declined),
        }
    }
}

impl Engine for Rationed {
    fn value(&mut self, _: &[Value], _: &Context<'_>) -> Result<Option<Value>> {
        Ok(None)
    }

    fn has_value(&mut self, arguments: &[Value], value: u32, context: &Context<'_>) -> Result<Option<bool>> {
        self.renew(arguments);
        if self.left == 0 {
            return Ok(None);
        }
        match self.search(arguments, value, context) {
            Ok(has) => Ok(Some(has)),
            Err(unanswered) => {
                (self.obstacle, self.left, self.table) = (Some(unanswered.declined()?), 0, None);
                Ok(None)
            }
        }
    }

    fn reason(&self) -> String {
        "only the winner is asked, so a short search stops at the first winning move".to_owned()
    }

    fn gave_up(&self) -> Option<&Decline> {
        self.obstacle.as_ref()
    }

    fn work(&self) -> Work {
        self.work
    }
}
