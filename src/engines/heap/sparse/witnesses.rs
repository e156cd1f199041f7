//! Shows, for a whole block of heaps at once, that they have options of the small rare values.
//!
//! A rare value is nearly always reached, by two common parts. With the smaller part fixed, the heaps that reach it
//! are a stretch of one bit column, and a few dozen such stretches cover the block.

use std::ops::Range;

use super::moves::Moves;
use super::rare_splits::STRIP;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::engines::heap::bits;
use crate::engines::heap::columns::{self, Columns};
use crate::engines::heap::histogram::SparseSpace;
use crate::engines::heap::values::Nimber;
use crate::theory::take_break::Leaves;

/// Heaps examined at once.
pub const BLOCK: usize = 64 * (WORDS - 1);

/// Words that are loaded at once. The last only feeds the shift that lines the others up.
const WORDS: usize = 16;

/// The smaller parts that are tried are below this, so that the columns stay in the cache.
const REACH: usize = 1 << 15;

/// Splits that share one shift.
const BATCH: usize = 16;

/// Batches that are considered for one value.
const CANDIDATES: usize = 192;

/// The last blocks, on which batches are tried out.
const TRIAL_BLOCKS: usize = 4;

/// A bit for each heap of a block.
type Heaps = [u64; WORDS];

/// Splits that reach a value if their larger part has `larger_value`. That part is a distance below the heap.
#[derive(Clone)]
struct Batch {
    larger_value: usize,
    /// A stretch of `Witnesses::distances`, all with the same remainder modulo 8.
    distances: Range<usize>,
}

pub struct Witnesses {
    space: SparseSpace,
    bound: usize,
    columns: Columns,
    distances: Vec<u32>,
    /// For each value that is examined, the splits to try, likeliest first.
    plans: Vec<Vec<Batch>>,
    /// For each of those values, the heaps of the block for which it is common or has a witness.
    settled: Vec<Heaps>,
    /// For each heap of the block, a value below which every rare value has a witness. There is room
    /// to read a strip from any of them.
    pub first_doubt: [u16; BLOCK + STRIP],
}

impl Witnesses {
    /// For values below `bound`.
    pub fn new(space: SparseSpace, bound: usize) -> Self {
        let (distances, plans, settled) = (Vec::new(), Vec::new(), Vec::new());
        Self { space, bound, columns: Columns::default(), distances, plans, settled, first_doubt: [0; _] }
    }

    /// How many values are examined: about as many as occur.
    pub fn values(&self) -> usize {
        self.plans.len()
    }

    fn catch_up<N: Nimber>(&mut self, values: &[N], budget: &Budget) -> Result<()> {
        let end = values.len() + values.len().min(4 * REACH);
        self.columns.catch_up(values, self.bound, REACH + TRIAL_BLOCKS * BLOCK, end, budget)
    }

    /// Chooses the splits to try: those that would have saved more searches than they cost in the last few blocks.
    #[inline(always)]
    pub fn plan<N: Nimber>(&mut self, moves: &Moves, values: &[N], budget: &Budget) -> Result<()> {
        self.catch_up(values, budget)?;
        let first = values.len() - BLOCK * TRIAL_BLOCKS.min(values.len() / BLOCK / 2);
        let mut counts = vec![0u64; self.bound];
        values[first..].iter().for_each(|value| counts[value.index()] += 1);
        let supplies = self.list_distances(moves, values);
        // A value may be frequent only in some residue classes, so each further batch of it is worth a little less.
        let seen = (0..self.bound).filter(|&value| counts[value] > 0);
        let mut order: Vec<_> = seen.flat_map(|value| (0..CANDIDATES / 8).map(move |batch| (value, batch))).collect();
        order.sort_by_cached_key(|&(value, batch)| ((batch as u64 + 1) << 40) / counts[value]);
        // A heap needs no witness for a value that is not below its own.
        let mut needless: Vec<Heaps> = vec![[0; WORDS]; (values.len() - first) / BLOCK];
        needless.iter_mut().for_each(|heaps| heaps[WORDS - 1] = u64::MAX);
        self.plans.clear();
        for wanted in 0..counts.iter().rposition(|&count| count > 0).unwrap_or(0) {
            let mut trials = Vec::new();
            for (start, needless) in (first..).step_by(BLOCK).zip(&mut needless) {
                self.add_heaps_of(needless, start, wanted, &[0]);
                let common = self.common_heaps(start, wanted);
                trials.push((start, needless.map(|word| word | common)));
            }
            let candidates = order.iter().filter_map(|&(larger_value, batch)| {
                Some(Batch { larger_value, distances: supplies[wanted ^ larger_value].get(batch)?.clone() })
            });
            let plan = self.try_out(candidates.take(CANDIDATES), &mut trials, budget)?;
            self.plans.push(plan);
        }
        self.settled.resize(self.plans.len(), [0; WORDS]);
        Ok(())
    }

    /// The batches that settle enough further heaps of the trial blocks, each of which is given with its start.
    #[inline(always)]
    fn try_out(
        &self,
        candidates: impl Iterator<Item = Batch>,
        trials: &mut [(usize, Heaps)],
        budget: &Budget,
    ) -> Result<Vec<Batch>> {
        let unsettled = |trials: &[(usize, Heaps)]| {
            trials.iter().flat_map(|(_, heaps)| heaps).map(|word| word.count_zeros()).sum::<u32>()
        };
        let (mut plan, mut left, mut tried) = (Vec::new(), unsettled(trials), trials.to_vec());
        let mut candidates: Vec<_> = candidates.take(if left > 0 { CANDIDATES } else { 0 }).collect();
        // The first pass takes only batches that settle a good share of what is left.
        for share in [16, u32::MAX] {
            for batch in std::mem::take(&mut candidates) {
                if left < 2 {
                    break;
                }
                budget.spend(8)?;
                tried.copy_from_slice(trials);
                for (start, heaps) in &mut tried {
                    self.add_heaps_of(heaps, *start, batch.larger_value, &self.distances[batch.distances.clone()]);
                }
                match left - unsettled(&tried) {
                    ..2 => {}
                    gain if gain < left / share => candidates.push(batch),
                    gain => {
                        trials.copy_from_slice(&tried);
                        plan.push(batch);
                        left -= gain;
                    }
                }
            }
        }
        Ok(plan)
    }

    /// Adds the heaps of the block from `start` that are one of the `distances` above a heap with `value`.
    #[inline(always)]
    fn add_heaps_of(&self, heaps: &mut Heaps, start: usize, value: usize, distances: &[u32]) {
        let (mut union, here) = ([0; WORDS + 1], self.columns.place(value, start));
        self.columns.unite::<WORDS>(union.first_chunk_mut().expect("it is longer"), here, distances);
        columns::unite_shifted(heaps, &union, (here - distances[0] as usize) % 8);
    }

    /// The heaps of any word of the block from `start` for which `value` is common.
    #[inline(always)]
    fn common_heaps(&self, start: usize, value: usize) -> u64 {
        let two = u64::from(self.space.is_common(start, value)) + 2 * u64::from(self.space.is_common(start + 1, value));
        two * 0x5555_5555_5555_5555
    }

    /// Fills `distances`. Gives, for each value of the smaller part, its batches, fullest and nearest first.
    fn list_distances<N: Nimber>(&mut self, moves: &Moves, values: &[N]) -> Vec<Vec<Range<usize>>> {
        let mut classes = vec![Vec::new(); 8 * self.bound];
        for (part, value) in values.iter().enumerate().take(REACH).skip(1) {
            for &(amount, leaves) in &moves.splits {
                let (distance, total) = (part + amount, values.len() - amount);
                let is_legal = if leaves == Leaves::UnequalPair { 2 * part < total } else { part < total };
                let class = &mut classes[8 * value.index() + distance % 8];
                if is_legal && (BLOCK..REACH).contains(&distance) && class.len() < BATCH * 8 {
                    class.push(distance as u32);
                }
            }
        }
        self.distances.clear();
        let supplies = classes.chunks(8).map(|classes| {
            let mut batches: Vec<_> = classes.iter().flat_map(|class| class.chunks(BATCH)).collect();
            batches.sort_unstable_by_key(|batch| (BATCH - batch.len(), batch[0]));
            let store = |batch: &[u32]| {
                self.distances.extend(batch);
                self.distances.len() - batch.len()..self.distances.len()
            };
            batches.into_iter().map(store).collect()
        });
        supplies.collect()
    }

    /// Examines the block of heaps that follows `values`.
    #[inline(always)]
    pub fn examine<N: Nimber>(&mut self, values: &[N], budget: &Budget) -> Result<()> {
        let start = values.len();
        self.catch_up(values, budget)?;
        self.first_doubt.fill(self.plans.len() as u16);
        let mut undoubted = [u64::MAX; WORDS - 1];
        for (wanted, plan) in self.plans.iter().enumerate() {
            budget.spend(2 * plan.len() as u64)?;
            let mut settled = [self.common_heaps(start, wanted); WORDS];
            if settled[0] == u64::MAX {
                continue;
            }
            for batch in plan {
                self.add_heaps_of(&mut settled, start, batch.larger_value, &self.distances[batch.distances.clone()]);
            }
            for (word, undoubted) in undoubted.iter_mut().enumerate() {
                for place in bits::ones(*undoubted & !settled[word]) {
                    self.first_doubt[64 * word + place] = wanted as u16;
                }
                *undoubted &= settled[word];
            }
            self.settled[wanted] = settled;
        }
        Ok(())
    }

    /// Whether the heap at `place` in the block may lack an option of `value`, which is rare for it.
    #[inline(always)]
    pub fn doubts(&self, place: usize, value: usize) -> bool {
        self.settled.get(value).is_none_or(|heaps| !bits::contains(heaps, place))
    }
}
