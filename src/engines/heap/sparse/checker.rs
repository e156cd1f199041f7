//! Turns guesses into values: a guess is right unless a smaller rare value is missing.

use std::ops::Range;

use super::guesses::Guesses;
use super::moves::Moves;
use super::rare_splits::STRIP;
use super::witnesses::{BLOCK, Witnesses};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::engines::heap::bits;
use crate::engines::heap::histogram::SparseSpace;
use crate::engines::heap::values::Nimber;
use crate::engines::vectors::Vectors;

/// Splits read in searches for one heap that cost about as much as planning the witnesses again.
const READS_PER_PLAN: usize = 1 << 27;

/// How a run of values has ended.
#[derive(Clone, Copy)]
pub enum Ending {
    Common,
    /// The last value is rare, so the guesses after it are void.
    Rare,
    /// The next value is the bound.
    Outgrown,
}

pub struct Checker {
    space: SparseSpace,
    bound: usize,
    vectors: Vectors,
    moves: Moves,
    witnesses: Witnesses,
    /// The heaps that the witnesses have examined.
    block: Range<usize>,
    planned_at: usize,
    read_since_plan: usize,
}

impl Checker {
    /// For values below `bound`.
    pub fn new(space: SparseSpace, bound: usize, moves: Moves, vectors: Vectors) -> Self {
        let witnesses = Witnesses::new(space, bound);
        Self { space, bound, vectors, moves, witnesses, block: 0..0, planned_at: 0, read_since_plan: 0 }
    }

    /// Adds values to the end of a block, or up to and including the first rare one. It also counts the steps of the
    /// guesses, for so many `rare` heaps.
    pub fn take_block<N: Nimber>(
        &mut self,
        values: &mut Vec<N>,
        end: usize,
        rare: usize,
        guesses: &mut impl Guesses,
        budget: &Budget,
    ) -> Result<Ending> {
        if values.len() >= self.block.end {
            if values.len() >= 2 * self.planned_at || self.read_since_plan > READS_PER_PLAN {
                self.vectors.run(
                    #[inline(always)]
                    || self.witnesses.plan(&self.moves, values, budget),
                )?;
                (self.planned_at, self.read_since_plan) = (values.len(), 0);
            }
            self.vectors.run(
                #[inline(always)]
                || self.witnesses.examine(values, budget),
            )?;
            self.block = values.len()..end.min((values.len() + BLOCK) / STRIP * STRIP);
        }
        let steps = (STRIP + rare / 4 * self.witnesses.values().div_ceil(128)) as u64;
        self.vectors.run(
            #[inline(always)]
            || self.take_strips(values, steps, guesses, budget),
        )
    }

    #[inline(always)]
    fn take_strips<N: Nimber>(
        &mut self,
        values: &mut Vec<N>,
        steps: u64,
        guesses: &mut impl Guesses,
        budget: &Budget,
    ) -> Result<Ending> {
        let (space, bound) = (self.space, self.bound);
        while values.len() < self.block.end {
            budget.spend(steps)?;
            let first = values.len();
            let (count, place) = ((STRIP - first % STRIP).min(self.block.end - first), first - self.block.start);
            let ranks = guesses.next(first);
            let (mut commons, mut doubted) = ([N::default(); STRIP], 0_u32);
            let doubts = &self.witnesses.first_doubt[place..][..STRIP];
            for lane in 0..STRIP {
                let common = space.common_lane((first + lane) as u32, ranks[lane]);
                doubted |= u32::from(common > doubts[lane].into()) << lane;
                commons[lane] = N::narrow(common as usize);
            }
            if count == STRIP {
                values.extend_from_slice(&commons)
            } else {
                values.extend_from_slice(&commons[..count])
            }
            for lane in bits::ones(doubted.into()).take_while(|&lane| lane < count) {
                let common = space.common_value(first + lane, ranks[lane] as usize).min(bound);
                let value = self.least_missing_rare(&values[..first + lane], place + lane, common, budget);
                if !value.as_ref().is_ok_and(|&value| value == common && value < bound) {
                    values.truncate(first + lane);
                    guesses.confirm(first, &ranks[..lane]);
                    return value.map(|value| {
                        values.extend((value < bound).then(|| N::narrow(value)));
                        if value < bound { Ending::Rare } else { Ending::Outgrown }
                    });
                }
            }
            guesses.confirm(first, &ranks[..count]);
        }
        Ok(Ending::Common)
    }

    /// The least rare value below `common` that no option of the next heap has, or else `common`.
    #[inline(always)]
    fn least_missing_rare<N: Nimber>(
        &mut self,
        values: &[N],
        place: usize,
        common: usize,
        budget: &Budget,
    ) -> Result<usize> {
        let (space, heap) = (self.space, values.len());
        let first_rank = space.least_rank_from(self.witnesses.first_doubt[place].into());
        for value in (first_rank..).map(|rank| space.rare_value(heap, rank)).take_while(|&value| value < common) {
            if self.witnesses.doubts(place, value) {
                let mut read = 0;
                let is_reached = self.moves.reach_value(values, N::narrow(value), &mut read);
                budget.spend(read as u64 / 512 + 1)?;
                if !is_reached {
                    return Ok(value);
                }
                self.read_since_plan += read + 512;
            }
        }
        Ok(common)
    }
}
