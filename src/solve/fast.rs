//! The one way in to the fast engines.
//!
//! An engine may have to evaluate a constant that asks about a position. It does so through a solver that knows its
//! [`Caller`], and that leaves the engines alone.

use std::cell::RefMut;
use std::rc::Rc;
use std::sync::Arc;

use super::chooser::Topic;
use super::solver::{Caller, Solver};
use super::tables::FastEngines;
use crate::decline::Decline;
use crate::diagnostic::Result;
use crate::engines::choice::EngineChoice;
use crate::engines::engine::{Context, Engine, Play};
use crate::eval::Machine;
use crate::value::{GameId, Value};

impl<'a> Solver<'a> {
    /// The fast engines, unless one of them is waiting for this answer.
    #[inline]
    pub(super) fn fast_engines(&self) -> Option<RefMut<'a, FastEngines>> {
        (self.caller == Caller::User).then(|| self.tables.fast.borrow_mut())
    }

    /// The engines and the normal form that they read, if they are free and may be offered this game.
    #[inline]
    fn engines_for(&self, game: GameId, play: Play) -> Option<(RefMut<'a, FastEngines>, Rc<Machine>)> {
        let normal = self.plan(game).suits_engines(play).then(|| self.normal_form(game).ok())??;
        Some((self.fast_engines()?, normal))
    }

    /// Puts a question about a part in normal play to the engines whose time has come, and to no search.
    pub(super) fn ask_engines<T>(
        &self,
        (game, arguments): (GameId, &[Value]),
        question: impl Fn(&mut dyn Engine, &Context<'_>) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        loop {
            let Some((mut engines, normal)) = self.engines_for(game, Play::Normal) else { return Ok(None) };
            let inner = Self { caller: Caller::Engine, ..*self };
            let context = Context { machine: &normal, ..inner.context() };
            let instance = engines.normal.instance(&normal.program, game, arguments);
            let ask = || {
                engines
                    .normal
                    .ask((instance, Topic::Value), self.tables.engine, &context, |engine| question(engine, &context))
            };
            let answer = self.budget.pausable(self.may_pause(), ask);
            let Err(error) = answer else { return answer };
            drop(engines);
            self.save_if_paused(error)?;
        }
    }

    /// What the engines that have taken this part's game say of it, without any work.
    pub(super) fn read_engines<T>(
        &self,
        (game, arguments): (GameId, &[Value]),
        read: impl Fn(&dyn Engine) -> Option<T>,
    ) -> Vec<T> {
        let Some((mut engines, normal)) = self.engines_for(game, Play::Normal) else { return Vec::new() };
        let instance = engines.normal.instance(&normal.program, game, arguments);
        engines.normal.engines(instance).filter_map(read).collect()
    }

    /// Asks the engines whose time has come, and lets `search` go first for as long as others are still to come.
    #[inline]
    pub(super) fn by_engines<T>(
        &self,
        (play, topic): (Play, Topic),
        (game, arguments): (GameId, &[Value]),
        question: impl Fn(&mut dyn Engine, &[Value], &Context<'_>) -> Result<Option<T>>,
        search: impl Fn() -> Result<T>,
    ) -> Result<T> {
        let inner = Self { caller: Caller::Engine, ..*self };
        let choice = self.tables.engine;
        // Remoteness, like misère play, needs moves that never split, and has no use for a formula of the value.
        let needs = if topic == Topic::Value { play } else { Play::Misere };
        let obstacle = loop {
            let Some((mut engines, normal)) = self.engines_for(game, needs) else { break None };
            let context = Context { machine: &normal, ..inner.context() };
            let (chooser, lookahead) = engines.chooser(play);
            let instance = chooser.instance(&normal.program, game, arguments);
            let ask = |engine: &mut dyn Engine| {
                let Some(answer) = question(engine, arguments, &context)? else { return Ok(None) };
                if (play, topic) == (Play::Normal, Topic::Value) {
                    lookahead.follow(game, arguments, engine, &context)?;
                }
                Ok(Some(answer))
            };
            match self.budget.pausable(self.may_pause(), || chooser.ask((instance, topic), choice, &context, ask)) {
                Ok(Some(answer)) => return Ok(answer),
                Ok(None) if chooser.has_met_cycle(instance) => {
                    chooser.found_cycle(instance);
                    self.tables.cyclic.borrow_mut().insert(if play == Play::Normal { game } else { GameId::MISERE });
                    continue;
                }
                Ok(None) => {}
                Err(error) => {
                    drop(engines);
                    self.save_if_paused(error)?;
                    continue;
                }
            }
            let Some(steps) = chooser.warm_up_left(instance, choice) else {
                break (choice == EngineChoice::Auto).then(|| chooser.obstacle(instance)).flatten();
            };
            drop((engines, normal));
            let before = self.budget.spent();
            let value = self.attempt(steps, &search)?;
            let spent = if value.is_some() { self.budget.spent() - before } else { steps };
            self.tables.fast.borrow_mut().chooser(play).0.count_search(instance, spent);
            if let Some(value) = value {
                return Ok(value);
            }
        };
        self.hindered(obstacle, search)
    }

    /// Runs a search that `obstacle` has kept from the fast engines, so that a user who waits for it can be told.
    pub(super) fn hindered<T>(&self, obstacle: Option<Arc<Decline>>, search: impl FnOnce() -> Result<T>) -> Result<T> {
        match obstacle {
            Some(obstacle) => self.budget.hindered_by(&obstacle, search),
            None => search(),
        }
    }

    /// From here on only an engine that can take cycles is asked about this part, or about those like it.
    pub(super) fn bar_engines(&self, game: GameId, arguments: &[Value]) {
        if let Some((mut engines, normal)) = self.engines_for(game, Play::Normal) {
            let instance = engines.normal.instance(&normal.program, game, arguments);
            engines.normal.found_cycle(instance);
        }
    }
}
