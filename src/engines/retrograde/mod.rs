//! Retrograde analysis on packed keys: winners, remoteness and Smith's values, also among cycles.
//!
//! Machine code lists the moves, and flat arrays hold the graph. Each question adds the positions that it reaches, and
//! works backwards from those that are solved. It takes games whose moves never split, and uses no `reduce` line, which
//! keeps neither the length of play nor its cycles.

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
    Ok(Box::new(Retrograde { packed: Packed::new(instance, arena::METHOD, context)?, work: Work::default() }))
}

struct Retrograde {
    packed: Packed,
    work: Work,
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
        let context = Context { shortcuts: &RulesAlone, ..*context };
        let if_known = |code| of_length(lengths::decode(code as u32));
        self.packed.attempt(arguments, &context, if_known, |Prepared { key, code, search, .. }| {
            let arena: &mut Arena = (search as &mut dyn Any).downcast_mut().expect("its method makes an arena");
            let vertex = arena.add(key, code, &mut self.work, &context)?;
            read(arena, vertex)
        })
    }

    fn smith(&mut self, arguments: &[Value], context: &Context<'_>) -> Result<Option<Smith>> {
        let of_length = |length: Length| (length.outcome() == Outcome::Loss).then_some(Smith::ZERO);
        self.read(arguments, context, of_length, |arena, vertex| Ok(arena.value(vertex, context.budget)?.clone()))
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
        Ok(self.length(arguments, context)?.map(Length::outcome))
    }

    fn length(&mut self, arguments: &[Value], context: &Context<'_>) -> Result<Option<Length>> {
        self.read(arguments, context, Some, |arena, vertex| Ok(arena.length(vertex)))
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

    fn saved(&mut self) -> Option<&mut dyn Saved> {
        self.packed.saved()
    }
}
