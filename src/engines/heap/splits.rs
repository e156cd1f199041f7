//! For each total, the set of values of all its splits into a given number of heaps.

use std::collections::VecDeque;

use super::bits;
use super::pairs::Marks;
use super::threads::for_each_share;
use super::values::Nimber;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::engines::vectors::Vectors;
use crate::theory::take_break::{Leaves, TakeBreak};

/// Totals whose splits into two known heaps are marked in one go, on all threads.
const BLOCK: usize = 128;

/// From this total on, a block is worth waking other threads for.
const FIRST_SHARED_TOTAL: usize = 6000;

/// The sets of one total.
struct Sets {
    unequal_pairs: Vec<u64>,
    /// For two heaps, three heaps, and so on.
    heaps: Vec<Vec<u64>>,
}

pub struct Splits {
    most_parts: usize,
    /// How many totals back a set may be asked for.
    memory: usize,
    sets: VecDeque<Sets>,
    next_total: usize,
    /// For the totals from `next_total` on, the values of the unequal pairs whose smaller part is at least `BLOCK`.
    ahead: VecDeque<Vec<u64>>,
    marks: Marks,
}

impl Splits {
    pub fn new(game: &TakeBreak, first_total: usize) -> Self {
        let most_parts = game.most_parts();
        let memory = if most_parts > 2 { usize::MAX } else { game.last_change().saturating_add(2) };
        let (sets, ahead) = (VecDeque::new(), VecDeque::new());
        Self { most_parts, memory, sets, next_total: first_total, ahead, marks: Marks::default() }
    }

    /// The values of the splits of a recent `total`.
    pub fn of(&self, total: usize, leaves: Leaves) -> &[u64] {
        let sets = &self.sets[total + self.sets.len() - self.next_total];
        match leaves {
            Leaves::UnequalPair => &sets.unequal_pairs,
            Leaves::Heaps(count) => &sets.heaps[count - 2],
        }
    }

    /// Adds the sets of the next total. `values` has all smaller heaps, each below `bound`, a power of two from 64 up.
    pub fn advance<N: Nimber>(&mut self, values: &[N], bound: usize, vectors: Vectors, budget: &Budget) -> Result<()> {
        let total = self.next_total;
        if self.ahead.is_empty() && total > 2 * BLOCK {
            self.look_ahead(values, bound, vectors, budget)?;
        }
        budget.reserve(bound / 8 * self.most_parts)?;
        budget.spend(8)?;
        let mut unequal_pairs = self.ahead.pop_front().unwrap_or_default();
        unequal_pairs.resize(bound / 64, 0);
        let near = if total > 2 * BLOCK { BLOCK } else { total.div_ceil(2) };
        self.marks.add_pairs(&mut unequal_pairs, values, total, 1..near, vectors);
        let mut pairs = unequal_pairs.clone();
        pairs[0] |= u64::from(total > 0 && total.is_multiple_of(2));
        let mut heaps = vec![pairs];
        for count in 3..=self.most_parts {
            budget.spend((total / count * (bound / 1024 + 1)) as u64)?;
            heaps.push(vectors.run(
                #[inline(always)]
                || self.with_one_more_part(values, total, count, bound / 64),
            ));
        }
        if self.sets.len() == self.memory {
            self.sets.pop_front();
        }
        self.sets.push_back(Sets { unequal_pairs, heaps });
        self.next_total += 1;
        Ok(())
    }

    fn look_ahead<N: Nimber>(&mut self, values: &[N], bound: usize, vectors: Vectors, budget: &Budget) -> Result<()> {
        let first = self.next_total;
        budget.reserve(BLOCK * bound / 8)?;
        budget.spend((BLOCK * first / 128) as u64)?;
        let mut sets = vec![vec![0; bound / 64]; BLOCK];
        #[cfg(target_arch = "x86_64")]
        let sieve = super::sieve::Sieve::new(values, (first + BLOCK).div_ceil(2), bound, vectors);
        for_each_share(&mut sets, first >= FIRST_SHARED_TOTAL, budget, |skipped, share| {
            let marks = &mut Marks::default();
            for (total, set) in (first + skipped..).zip(share) {
                #[cfg(target_arch = "x86_64")]
                if let Some(sieve) = &sieve {
                    sieve.add_pairs(marks, set, values, total, BLOCK..total.div_ceil(2));
                    continue;
                }
                marks.add_pairs(set, values, total, BLOCK..total.div_ceil(2), vectors);
            }
        });
        self.ahead = sets.into();
        Ok(())
    }

    /// The values of the splits into `count` heaps: the smallest heap, beside any split of the rest into one fewer.
    #[inline(always)]
    fn with_one_more_part<N: Nimber>(&self, values: &[N], total: usize, count: usize, words: usize) -> Vec<u64> {
        // Moving bits within words is the dear part of an XOR, so parts that move them alike share it.
        let mut parts: Vec<_> = (1..=total / count).collect();
        parts.sort_unstable_by_key(|&part| values[part].index() % 64);
        let (mut set, mut applied) = (vec![0; words], 0);
        for part in parts {
            let value = values[part].index();
            bits::xor_within_words(&mut set, applied ^ (value % 64));
            applied = value % 64;
            for (at, word) in self.of(total - part, Leaves::Heaps(count - 1)).iter().enumerate() {
                set[at ^ (value / 64)] |= word;
            }
        }
        bits::xor_within_words(&mut set, applied);
        set
    }
}
