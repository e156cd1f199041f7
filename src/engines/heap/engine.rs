//! The heap engine as the solver sees it.

use num_integer::Integer;

use super::heaps::Heaps;
use super::options;
use crate::decline::{Decline, Reason, decline};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::engines::engine::Work;
use crate::engines::engine::{Context, Engine, Instance, Offer, Play, Saved, if_checkpoints};
use crate::engines::integers::OverIntegers;
use crate::engines::search::{Finding, search};
use crate::eval::Narrowing;
use crate::limits;
use crate::theory::period::ProvedPeriod;
use crate::theory::take_break::{TakeBreak, UNBOUNDED};
use crate::value::{Type, Value};

/// A position of the plain search costs about as much as this many heaps of a table.
const HEAPS_PER_POSITION: usize = 1000;

/// Before a table grows by more heaps than this, a short search is tried, as play may meet few of them.
const LONG_TABLE: usize = 1 << 20;

/// The steps of that search; and of the last one, before a question is refused.
const PROBE_STEPS: u64 = 20_000;
const LAST_PROBE_STEPS: u64 = 5_000_000;

/// Most games that have a period at all prove it within so many heaps.
const EARLY_PERIOD: usize = 4096;

pub fn offer(instance: &Instance<'_>, context: &Context<'_>) -> Offer {
    instance.require_normal_play()?;
    offer_as_it_stands(instance, context).or_else(|unanswered| {
        let first = unanswered.declined()?;
        // The heap may be counted from a goal, or be wrapped in a tuple or a list.
        OverIntegers { most: 1, offer: offer_as_it_stands }.offer(instance, context).or_else(|unanswered| {
            unanswered.declined()?;
            Err(first.into())
        })
    })
}

fn offer_as_it_stands(instance: &Instance<'_>, context: &Context<'_>) -> Offer {
    let parameters = context.program().game(instance.game).parameters();
    let changing: Vec<_> = (0..parameters.len()).filter(|&index| !instance.unchanging[index]).collect();
    match changing[..] {
        [heap] if matches!(parameters[heap].ty, Type::Int | Type::Nat) && !instance.arguments[heap].is_negative() => {
            Ok(Box::new(Heaps::new(instance.game, instance.arguments, heap, context)?))
        }
        _ => decline(Reason::OtherKind, "what its moves change is not one number"),
    }
}

impl Engine for Heaps {
    #[inline]
    fn value(&mut self, arguments: &[Value], context: &Context<'_>) -> Result<Option<Value>> {
        let heap = &arguments[self.parameter];
        match self.table.value(heap) {
            None if !heap.is_negative() && self.work_out(arguments, context)? => Ok(self.table.value(heap)),
            value => Ok(value),
        }
    }

    fn looks_ahead(&self) -> bool {
        true
    }

    fn values_after(
        &mut self,
        arguments: &[Value],
        counter: usize,
        count: usize,
        values: &mut Vec<u32>,
        _: &Context<'_>,
    ) -> Result<()> {
        // A proved period is not used here, since an answer that rests on one must say so.
        if let Some(heap) = arguments[counter].as_usize().filter(|_| counter == self.parameter) {
            values.extend((1..=count).map_while(|step| self.table.get(heap.checked_add(step)?)));
        }
        Ok(())
    }

    fn period(&self, arguments: &[Value]) -> Option<ProvedPeriod> {
        let heap = &arguments[self.parameter];
        let is_beyond = !heap.is_negative() && heap.as_usize().is_none_or(|heap| heap >= self.table.computed());
        let (period, theorem) = self.table.proved().zip(self.table.theorem()).filter(|_| is_beyond)?;
        Some(ProvedPeriod { period, theorem })
    }

    fn narrowing(&mut self, arguments: &[Value], target: &Value, context: &Context<'_>) -> Result<Option<Narrowing>> {
        if self.value(arguments, context)?.is_none() {
            return Ok(None);
        }
        options::narrowing(&self.table, &arguments[self.parameter], target, context.budget).map(Some)
    }

    fn reason(&self) -> String {
        self.table.describe()
    }

    fn gave_up(&self) -> Option<&Decline> {
        self.obstacle.as_ref()
    }

    fn work(&self) -> Work {
        Work { positions: self.table.computed() as u64, moves: 0 }
    }

    fn saved(&mut self) -> Option<&mut dyn Saved> {
        if_checkpoints(self)
    }
}

impl Heaps {
    /// Grows the table until it or its period has the heap, unless another engine must answer.
    #[cold]
    fn work_out(&mut self, arguments: &[Value], context: &Context<'_>) -> Result<bool> {
        let heap = &arguments[self.parameter];
        if heap.as_usize().is_none_or(|size| size - self.table.computed() > LONG_TABLE) {
            self.table.grow(EARLY_PERIOD, context.budget)?;
            if self.table.proved().is_some() {
                return Ok(true);
            }
            if self.leaves_to_search(arguments, PROBE_STEPS, context)? {
                return Ok(false);
            }
        }
        match self.grow_to(heap, context) {
            Err(error) if matches!(error.kind(), ErrorKind::Limit | ErrorKind::Memory) => {
                match self.leaves_to_search(arguments, LAST_PROBE_STEPS, context) {
                    Ok(true) => Ok(false),
                    Err(stop) if stop.kind() != ErrorKind::Memory => Err(stop),
                    _ => Err(error),
                }
            }
            result => result,
        }
    }

    /// Whether the plain search settles this heap in so many steps, with a value or with an error in the rules.
    fn leaves_to_search(&mut self, arguments: &[Value], steps: u64, context: &Context<'_>) -> Result<bool> {
        let probe = || {
            let mut roots = Vec::new();
            self.probed.push_part((self.game, arguments), 1, Play::Normal, context, &mut roots)?;
            search(&self.probed, &roots, context)
        };
        let is_settled = match context.budget.within(steps, probe) {
            Ok(finding) => finding == Some(Finding::Solved),
            Err(error) if error.kind() == ErrorKind::Limit => false,
            Err(error) if error.kind() == ErrorKind::Invalid => true,
            Err(error) => return Err(error),
        };
        if is_settled {
            self.note_few_heaps();
        }
        Ok(is_settled)
    }

    fn note_few_heaps(&mut self) {
        self.obstacle = Some(Decline::new(Reason::NoGain, "play meets far fewer heaps than a table would hold"));
    }

    /// Whether a count of the heaps that play can meet says to search them instead of working out `missing` values.
    fn is_sparse(&mut self, missing: usize, heap: usize) -> bool {
        let is_sparse = reaches_few_heaps(self.table.game(), missing, heap);
        if is_sparse {
            self.note_few_heaps();
        }
        is_sparse
    }

    fn grow_to(&mut self, heap: &Value, context: &Context<'_>) -> Result<bool> {
        let size = heap.as_usize().unwrap_or(usize::MAX);
        if size < limits::HEAPS {
            let fits = self.extend(size, context)? && !self.is_sparse(size - self.table.computed(), size);
            return if fits { self.table.reach(size, context.budget).map(|()| true) } else { Ok(false) };
        }
        let refusal = |why: String| {
            let (heap, limit) = (heap.abridged(), limits::HEAPS);
            Error::limit(format!("a heap of {heap} is past the limit of {limit} for a game without a proved period"))
                .note(why)
        };
        // Rules that have only been read up to a horizon may be anything beyond it.
        if !self.complete(context)? || size < usize::MAX && self.is_sparse(size, size) {
            return Ok(false);
        }
        if self.table.theorem().is_none() || self.table.game().last_change() >= limits::HEAPS {
            let error = refusal(format!("no theorem can prove a period of this game: {}", self.table.game()));
            return Err(error.help("`grundy guess` proposes a `formula`, which answers at any size"));
        }
        context.budget.within(limits::PERIOD_STEPS, || self.table.grow(limits::HEAPS, context.budget))?;
        if self.table.proved().is_some() {
            return Ok(true);
        }
        let error = refusal(format!("the first {} values prove none", self.table.computed()));
        Err(error.help("`grundy period` can search further"))
    }
}

/// Whether play from `heap` meets so few heaps that searching them beats working out `missing` more values.
fn reaches_few_heaps(game: &TakeBreak, missing: usize, heap: usize) -> bool {
    if game.most_parts() > 1 || missing < HEAPS_PER_POSITION * HEAPS_PER_POSITION {
        return false;
    }
    let takes = game.removals().iter().filter(|removal| removal.leaves.count() == 1 && removal.least <= heap);
    let (mut divisor, mut sums) = (0, 1usize);
    for removal in takes {
        let amounts = removal.most.min(heap) - removal.least + 1;
        divisor = if amounts == 1 { removal.least.gcd(&divisor) } else { 1 };
        sums = sums.saturating_mul((heap / removal.least + 1).saturating_pow(amounts.min(64) as u32));
    }
    // A period is proved within some multiple of the largest amount, if at all.
    let table = missing.min(game.last_change().saturating_mul(HEAPS_PER_POSITION));
    let table = if game.is_unbounded() || game.horizon() != UNBOUNDED { missing } else { table };
    sums.min(heap / divisor.max(1)) < (table / HEAPS_PER_POSITION).min(limits::SEARCHED_MOVES as usize)
}
