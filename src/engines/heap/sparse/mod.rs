//! The sparse-space kernel, for games in which few heaps have rare values.
//!
//! A heap's value is the least common value that no option has, unless a smaller rare value is missing too. The rare
//! heaps give all the common options, and so a guess (`rare_splits`). The `checker` holds it against the rare values.
//! Each needs just one split that reaches it, found for many heaps at once (`witnesses`) or, failing that, by reading
//! through the splits of one heap (`moves`).

mod checker;
mod guesses;
mod moves;
mod rare_splits;
mod witnesses;

use checker::{Checker, Ending};
use moves::Moves;
use rare_splits::RareSplits;
use witnesses::BLOCK;

use super::histogram::{Histogram, SparseSpace};
use super::values::{Nimber, Stop};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::engines::vectors::Vectors;
use crate::theory::take_break::TakeBreak;

/// The plain kernel is as fast on fewer heaps than this.
const FIRST_HEAP: usize = 2048;

/// With more values than this, the bit columns take longer to fill than they save.
const MOST_VALUES: usize = 1 << 13;

/// About how many splits with a rare part one thread follows before it hands its guesses to the other.
const BATCH_SPLITS: usize = 1 << 19;

/// What the kernel is built for. It must be built again when this changes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Layout {
    space: SparseSpace,
    /// Every value so far is below this power of two, and so is every XOR of them.
    bound: usize,
}

impl Layout {
    /// The best layout for the values so far, if the kernel can play `game` and would beat the plain one.
    pub fn choose(game: &TakeBreak, histogram: &Histogram, heaps: usize) -> Option<Self> {
        Moves::of(game).filter(|moves| heaps >= FIRST_HEAP.max(moves.reach.saturating_mul(4)))?;
        let (space, rare) = histogram.sparsest(game)?;
        let bound = (histogram.largest_value() + 1).next_power_of_two().max(32);
        // A word of 64 ranks costs about as much for each rare heap as a split costs the plain kernel.
        let words = histogram.largest_value() / 128 + 1;
        (bound <= MOST_VALUES && rare * words < heaps / 2).then_some(Self { space, bound })
    }
}

pub struct Sparse {
    pub layout: Layout,
    rare_splits: RareSplits,
    checker: Checker,
}

impl Sparse {
    pub fn new<N: Nimber>(game: &TakeBreak, layout: Layout, values: &[N], vectors: Vectors) -> Self {
        let moves = Moves::of(game).expect("the layout was chosen for this game");
        let rare_splits = RareSplits::new(layout.space, layout.bound, &moves, values, vectors);
        Self { layout, rare_splits, checker: Checker::new(layout.space, layout.bound, moves, vectors) }
    }

    /// Adds values until there are `end`. The steps that it counts do not depend on the number of threads.
    pub fn fill<N: Nimber>(&mut self, values: &mut Vec<N>, end: usize, budget: &Budget) -> Result<Stop> {
        while values.len() < end {
            self.rare_splits.look_back(values, budget)?;
            let ending = match self.fill_on_two_threads(values, end, budget) {
                Some(ending) => ending?,
                None => {
                    self.rare_splits.make_room(values.len()..end.min(values.len() + BLOCK));
                    let rare = self.rare_splits.rare_heaps().0;
                    self.checker.take_block(values, end, rare, &mut self.rare_splits, budget)?
                }
            };
            match ending {
                Ending::Common => {}
                Ending::Rare => self.rare_splits.add_rare(values),
                Ending::Outgrown => return Ok(Stop::Outgrown(self.layout.bound)),
            }
        }
        Ok(Stop::Reached)
    }

    /// While no heap is rare the guesses need no checking, so another thread makes them ahead of the checks. `None` if
    /// that does not pay, or a rare heap is likely to come soon.
    fn fill_on_two_threads<N: Nimber>(
        &mut self,
        values: &mut Vec<N>,
        end: usize,
        budget: &Budget,
    ) -> Option<Result<Ending>> {
        let (heaps, (rare, last_rare)) = (values.len()..end, self.rare_splits.rare_heaps());
        let batch = (BATCH_SPLITS / (rare + 32)).max(BLOCK);
        if heaps.len() < 4 * batch || heaps.start - last_rare < 2 * batch + last_rare / 64 || budget.threads() < 2 {
            return None;
        }
        let ending = guesses::in_advance(&mut self.rare_splits, heaps, batch, |guesses| {
            loop {
                match self.checker.take_block(values, end, rare, guesses, budget)? {
                    Ending::Common if values.len() < end => {}
                    ending => return Ok(ending),
                }
            }
        })?;
        if !matches!(ending, Ok(Ending::Common)) {
            self.rare_splits.forget_common();
        }
        Some(ending)
    }
}
