//! Retrograde analysis on packed keys: winners, remoteness and Smith's values, also among cycles.
//!
//! Machine code lists the moves, and flat arrays hold the graph. Each question adds the positions that it reaches, and
//! works backwards from those that are solved. It takes games whose moves never split. A `reduce` line keeps winners
//! and finite values, but it can close a cycle that play does not have, so all else comes from the rules alone.

mod arena;
mod lengths;
mod numbering;

use std::any::Any;

use arena::Arena;

use super::engine::{Context, Engine, Instance, Length, Offer, Play, Saved, Shortcuts, Work};
use super::packed::{Packed, Prepared};
use crate::decline::{Attempt, Decline, Reason, decline};
use crate::diagnostic::Result;
use crate::shape::{self, Reach};
use crate::theory::{Outcome, Smith};
use crate::value::{GameId, Value};

pub fn offer(instance: &Instance<'_>, context: &Context<'_>) -> Offer {
    let program = context.program();
    if !Reach::of(program, instance.game).games.iter().all(|&game| shape::never_splits(program.game(game))) {
        return decline(Reason::OtherKind, "its moves split, and a position can repeat");
    }
    let (packed, has_reduce) =
        (Packed::new(instance, arena::METHOD, context)?, !program.game(instance.game).reduces.is_empty());
    Ok(Box::new(Retrograde { packed, has_reduce, work: Work::default(), passed: 0 }))
}

struct Retrograde {
    packed: Packed,
    has_reduce: bool,
    work: Work,
    /// The vertices that backward passes have covered.
    passed: u64,
}

struct RulesAlone;

impl Shortcuts for RulesAlone {
    fn may_reduce(&self, _: GameId, _: &[Value], _: Play) -> Result<bool> {
        Ok(false)
    }

    fn must_find_cycles(&self) -> bool {
        true
    }

    fn value_without_search(&self, _: GameId, _: &[Value]) -> Result<Option<Value>> {
        Ok(None)
    }
}

impl Retrograde {
    /// Solves all that a part reaches, and reads something of its vertex; or makes that of a known length.
    #[inline]
    fn read<T>(
        &mut self,
        arguments: &[Value],
        context: &Context<'_>,
        of_length: impl FnOnce(Length) -> Option<T>,
        read: impl Fn(&mut Arena, u32) -> Attempt<T>,
    ) -> Result<Option<T>> {
        let if_known = |code| of_length(lengths::decode(code as u32));
        self.packed.attempt(arguments, context, if_known, |Prepared { key, code, search, .. }| {
            let arena: &mut Arena = (search as &mut dyn Any).downcast_mut().expect("its method makes an arena");
            let before = arena.progress();
            let found = arena.add(key, code, &mut self.work, context).and_then(|vertex| read(arena, vertex));
            self.passed += arena.progress() - before;
            found
        })
    }

    /// What `find` gives with the `reduce` lines, if that `is_sure`; and otherwise what it gives without them.
    #[inline]
    fn reduced_or_not<T>(
        &mut self,
        context: &Context<'_>,
        is_sure: impl FnOnce(&T) -> bool,
        find: impl Fn(&mut Self, &Context<'_>) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        match if self.has_reduce { find(self, context)?.filter(is_sure) } else { None } {
            None => find(self, &Context { shortcuts: &RulesAlone, ..*context }),
            sure => Ok(sure),
        }
    }

    fn smith(&mut self, arguments: &[Value], context: &Context<'_>) -> Result<Option<Smith>> {
        let of_length = |length: Length| (length.outcome() == Outcome::Loss).then_some(Smith::ZERO);
        let value = |arena: &mut Arena, vertex| Ok(arena.value(vertex, context.budget)?.clone());
        let is_finite = |value: &Smith| value.finite().is_some();
        self.reduced_or_not(context, is_finite, |this, context| this.read(arguments, context, of_length, value))
    }

    #[inline]
    fn length_in(&mut self, arguments: &[Value], context: &Context<'_>) -> Result<Option<Length>> {
        self.read(arguments, context, Some, |arena, vertex| Ok(arena.length(vertex)))
    }
}

impl Engine for Retrograde {
    fn value(&mut self, arguments: &[Value], context: &Context<'_>) -> Result<Option<Value>> {
        Ok(self.smith(arguments, context)?.and_then(|value| value.finite().cloned()).map(Value::from))
    }

    fn infinite_value(&mut self, arguments: &[Value], context: &Context<'_>) -> Result<Option<Smith>> {
        self.smith(arguments, context)
    }

    fn has_value(&mut self, arguments: &[Value], value: u32, context: &Context<'_>) -> Result<Option<bool>> {
        Ok(match value {
            0 => self
                .outcome(arguments, context)?
                .filter(|&outcome| outcome != Outcome::Draw)
                .map(|own| own == Outcome::Loss),
            _ => self.value(arguments, context)?.map(|found| found == Value::Int(value.into())),
        })
    }

    fn outcome(&mut self, arguments: &[Value], context: &Context<'_>) -> Result<Option<Outcome>> {
        let is_decided = |length: &Length| length.moves().is_some();
        Ok(self
            .reduced_or_not(context, is_decided, |this, context| this.length_in(arguments, context))?
            .map(Length::outcome))
    }

    fn length(&mut self, arguments: &[Value], context: &Context<'_>) -> Result<Option<Length>> {
        self.length_in(arguments, &Context { shortcuts: &RulesAlone, ..*context })
    }

    fn reason(&self) -> String {
        format!("retrograde analysis of {}", self.packed.reason())
    }

    fn gave_up(&self) -> Option<&Decline> {
        self.packed.gave_up()
    }

    fn work(&self) -> Work {
        self.work
    }

    fn progress(&self) -> u64 {
        self.work.moves + self.passed
    }

    fn saved(&mut self) -> Option<&mut dyn Saved> {
        self.packed.saved()
    }
}
