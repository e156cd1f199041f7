//! The shortcuts that the solver offers to a search, and its note of those that have served.

use super::answer::Shortcut;
use super::solver::Solver;
use crate::diagnostic::Result;
use crate::engines::engine::{Play, Shortcuts};
use crate::program::Claim;
use crate::value::{GameId, Value};

impl Shortcuts for Solver<'_> {
    fn may_reduce(&self, game: GameId, arguments: &[Value], play: Play) -> Result<bool> {
        if !self.plan(game).has_reduce {
            return Ok(false);
        }
        let shortcuts = [Shortcut::Reduce, Shortcut::MisereReduce];
        for &shortcut in &shortcuts[..if play == Play::Misere { 2 } else { 1 }] {
            self.trust(game, arguments, shortcut)?;
            self.tables.relied_on.borrow_mut().insert((game, shortcut));
        }
        Ok(true)
    }

    fn must_find_cycles(&self) -> bool {
        self.tables.is_playing.get()
    }

    fn value_without_search(&self, game: GameId, arguments: &[Value]) -> Result<Option<Value>> {
        let plan = self.plan(game);
        if plan.has_formula {
            let value = self.formula(game, arguments, Claim::Value)?;
            self.tables
                .relied_on
                .borrow_mut()
                .extend(value.is_some().then_some((game, Shortcut::Formula(Claim::Value))));
            return Ok(value);
        }
        // Only a game that play cannot come back from is a matter of its own.
        let root = self.tables.searching.get().and_then(GameId::defined);
        if root.is_none_or(|root| plan.reach.games.contains(&root)) {
            return Ok(None);
        }
        self.ask_engines((game, arguments), |engine, context| {
            let value = engine.value(arguments, context)?;
            self.tables.periods_relied_on.borrow_mut().extend(engine.period(arguments).map(|proof| (game, proof)));
            Ok(value)
        })
    }

    fn offer_to_save(&self) {
        self.save_if_due();
    }
}
