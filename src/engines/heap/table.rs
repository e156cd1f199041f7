//! The values of one take-and-break game, grown on demand by whichever kernel suits them, until a period is proved.

use super::histogram::{Histogram, SparseSpace};
use super::plain::Plain;
use super::sparse::{Layout, Sparse};
use super::subtraction::Subtraction;
use super::values::{Nimber, Stop, Values, at_any_width, make_room};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::engines::vectors::Vectors;
use crate::theory::period::{self, Attempt, Period, Theorem};
use crate::theory::take_break::{TakeBreak, UNBOUNDED};
use crate::value::Value;

/// The kernel is first chosen again at this many heaps, and then whenever they have doubled.
const FIRST_REVIEW: usize = 1024;

/// The values added between two reservations of memory, and between two chances to pause: as many as take about so
/// many steps, within these bounds.
const STRETCH_STEPS: u64 = 1 << 21;
const SHORTEST_STRETCH: usize = 16;
const LONGEST_STRETCH: usize = 1 << 20;

/// The most values that are worked out before they are asked for.
const FARTHEST_AHEAD: usize = 1 << 13;

pub(super) enum Kernel {
    Plain(Box<Plain>),
    Sparse(Box<Sparse>),
    Subtraction(Box<Subtraction>),
}

/// The heaps whose values are rare in the sparsest space.
pub struct RareHeaps {
    pub space: SparseSpace,
    pub heaps: Vec<usize>,
}

pub struct Table {
    game: TakeBreak,
    pub(super) values: Values,
    histogram: Histogram,
    vectors: Vectors,
    /// A kernel that is interrupted is dropped, and the next is built from the values.
    pub(super) kernel: Option<Kernel>,
    stretch: usize,
    next_review: usize,
    theorem: Option<Theorem>,
    pub(super) proof: Attempt,
    /// How many values a checkpoint has, and the count before which the run that saved them had ruled out a proof.
    pub(super) saved: usize,
    pub(super) earliest_attempt: usize,
}

impl Table {
    pub fn new(game: TakeBreak) -> Self {
        Self::with_vectors(game, Vectors::detect())
    }

    pub(super) fn with_vectors(game: TakeBreak, vectors: Vectors) -> Self {
        let (values, histogram, theorem) = (Values::Bytes(Vec::new()), Histogram::default(), Theorem::covering(&game));
        Self {
            game,
            values,
            histogram,
            vectors,
            kernel: None,
            stretch: FIRST_REVIEW,
            next_review: 0,
            theorem,
            proof: Attempt::TryAgainAt(2),
            saved: 0,
            earliest_attempt: 0,
        }
    }

    pub fn game(&self) -> &TakeBreak {
        &self.game
    }

    /// Takes a description of the same game with a farther horizon.
    pub fn learn(&mut self, game: TakeBreak) {
        (self.theorem, self.proof) =
            (Theorem::covering(&game), Attempt::TryAgainAt(self.computed().max(self.earliest_attempt)));
        (self.game, self.next_review) = (game, 0);
        self.kernel.take_if(|kernel| !matches!(kernel, Kernel::Subtraction(_)));
    }

    /// How many values have been worked out, from heap 0 up.
    pub fn computed(&self) -> usize {
        self.values.len()
    }

    /// The value of `heap`, if it has been worked out.
    #[inline]
    pub fn get(&self, heap: usize) -> Option<u32> {
        self.values.get(heap)
    }

    /// The value of `heap`, if it has been worked out or a proved period gives it.
    #[inline]
    pub fn value(&self, heap: &Value) -> Option<Value> {
        if let Some(value) = heap.as_usize().and_then(|heap| self.get(heap)) {
            return Some(Value::Int(value.into()));
        }
        let Period { preperiod, period, saltus } = self.proved().filter(|_| !heap.is_negative())?;
        let periods = heap.minus(&preperiod.into()).over(&period.into());
        let twin = heap.minus(&periods.times(&period.into())).as_usize()?;
        Some(periods.times(&saltus.into()).plus(&Value::Int(self.get(twin)?.into())))
    }

    /// The theorem that could prove a period of this game.
    pub fn theorem(&self) -> Option<Theorem> {
        self.theorem
    }

    pub fn proved(&self) -> Option<Period> {
        match self.proof {
            Attempt::Proved(period) => Some(period),
            Attempt::TryAgainAt(_) => None,
        }
    }

    /// Like [`Self::grow`] to just past `heap`, but runs a little ahead, so that asking heap by heap costs no more.
    pub fn reach(&mut self, heap: usize, budget: &Budget) -> Result<()> {
        let ahead = self.computed() + (self.computed() / 16).min(FARTHEST_AHEAD);
        self.grow(heap.saturating_add(1).max(ahead), budget)
    }

    /// Works out the first `count` values, but stops at the game's horizon, or as soon as a period is proved.
    pub fn grow(&mut self, count: usize, budget: &Budget) -> Result<()> {
        let count = count.min(self.game.horizon().saturating_add(1));
        while let Attempt::TryAgainAt(next_attempt) = self.proof {
            if self.computed() >= next_attempt {
                budget.pausable(false, || self.attempt_proof(budget))?;
            } else if self.computed() < count {
                self.fill(count.min(next_attempt), budget)?;
            } else {
                break;
            }
        }
        Ok(())
    }

    /// Looks for a proof in the values so far, even if the next attempt is not yet due.
    pub fn attempt_proof(&mut self, budget: &Budget) -> Result<()> {
        self.proof = match (self.proof, self.theorem) {
            (Attempt::Proved(_), _) => return Ok(()),
            (_, Some(theorem)) => at_any_width!(&self.values, list => theorem.attempt(&self.game, list, budget))?,
            (_, None) => Attempt::TryAgainAt(usize::MAX),
        };
        self.kernel.take_if(|_| matches!(self.proof, Attempt::Proved(_)));
        Ok(())
    }

    /// Works out the first `count` values, whether or not a period is proved.
    pub(super) fn fill(&mut self, count: usize, budget: &Budget) -> Result<()> {
        while self.computed() < count {
            // A kernel that is broken off must be built again, so a pause waits for the end of the stretch.
            let (first, before) = (self.computed(), budget.spent());
            budget.pausable(false, || self.fill_stretch(count, budget))?;
            let fitting = (self.computed() - first) as u64 * STRETCH_STEPS / (budget.spent() - before).max(1);
            self.stretch = (fitting.min(LONGEST_STRETCH as u64) as usize).clamp(SHORTEST_STRETCH, 4 * self.stretch);
            if budget.is_save_due() {
                budget.pause()?;
            }
        }
        Ok(())
    }

    fn fill_stretch(&mut self, count: usize, budget: &Budget) -> Result<()> {
        let mut kernel = match self.kernel.take() {
            Some(kernel) if self.computed() < self.next_review => kernel,
            current => self.choose_kernel(current, budget)?,
        };
        let end = count.min(self.next_review).min(self.computed() + self.stretch);
        let stop = at_any_width!(&mut self.values, list => {
            make_room(list, end, budget)?;
            match &mut kernel {
                Kernel::Plain(plain) => plain.fill(&self.game, list, end, self.vectors, budget)?,
                Kernel::Sparse(sparse) => sparse.fill(list, end, budget)?,
                Kernel::Subtraction(subtraction) => subtraction.fill(&self.game, list, end, self.vectors, budget)?,
            }
        });
        if let Stop::Outgrown(value) = stop {
            self.values.push(value, budget)?;
        }
        self.kernel = Some(kernel).filter(|kernel| stop == Stop::Reached || matches!(kernel, Kernel::Plain(_)));
        Ok(())
    }

    fn choose_kernel(&mut self, current: Option<Kernel>, budget: &Budget) -> Result<Kernel> {
        at_any_width!(&self.values, list => self.histogram.catch_up(list, budget))?;
        let (game, heaps, largest) = (&self.game, self.computed(), self.histogram.largest_value());
        self.next_review = (2 * heaps).max(FIRST_REVIEW);
        if let Some(mut subtraction) = Subtraction::new(game, heaps, self.next_review, largest) {
            if let Some(Kernel::Subtraction(earlier)) = current {
                subtraction.succeed(*earlier);
            }
            return Ok(Kernel::Subtraction(Box::new(subtraction)));
        }
        Ok(match (Layout::choose(game, &self.histogram, heaps), current) {
            (Some(layout), Some(Kernel::Sparse(sparse))) if sparse.layout == layout => Kernel::Sparse(sparse),
            (Some(layout), _) => Kernel::Sparse(Box::new(
                at_any_width!(&self.values, list => Sparse::new(game, layout, list, self.vectors)),
            )),
            (None, Some(Kernel::Plain(plain))) => Kernel::Plain(plain),
            (None, _) => Kernel::Plain(Box::new(Plain::new(game, heaps, largest))),
        })
    }

    /// The game, and how its values are found.
    pub fn describe(&self) -> String {
        let mut words = format!("a take-and-break game, {}", self.game);
        words.extend((self.game.horizon() != UNBOUNDED).then(|| format!(", read up to heap {}", self.game.horizon())));
        words.extend(self.kernel_name().map(|kernel| format!("; {kernel} kernel")));
        words.extend(self.proved().map(|period| format!("; {period}, proved")));
        words
    }

    pub(super) fn kernel_name(&self) -> Option<&'static str> {
        self.kernel.as_ref().map(|kernel| match kernel {
            Kernel::Plain(_) => "plain",
            Kernel::Sparse(_) => "sparse-space",
            Kernel::Subtraction(_) => "bit-column",
        })
    }

    /// The period that the values end in, proved or not.
    pub fn observe(&self, budget: &Budget) -> Result<Option<Period>> {
        at_any_width!(&self.values, list => period::observe(list.len(), |heap| list[heap].index() as i64, budget))
    }

    /// The largest value so far, and the first heap that has it.
    pub fn largest(&self) -> Option<(u32, usize)> {
        at_any_width!(&self.values, list => {
            let largest = list.iter().copied().max()?;
            Some((largest.index() as u32, list.iter().position(|&value| value == largest)?))
        })
    }

    /// The rare heaps so far, if the game splits heaps and they are a small minority.
    pub fn rare_heaps(&mut self, budget: &Budget) -> Result<Option<RareHeaps>> {
        if self.game.most_parts() != 2 || self.game.is_unbounded() {
            return Ok(None);
        }
        at_any_width!(&self.values, list => self.histogram.catch_up(list, budget))?;
        let sparsest = self.histogram.sparsest(&self.game).filter(|&(_, rare)| 4 * rare < self.computed());
        Ok(sparsest.map(|(space, rare)| {
            let mut heaps = Vec::from_iter((!space.is_common(0, 0)).then_some(0));
            at_any_width!(&self.values, list => heaps.extend(space.rare_heaps(list).take(rare)));
            RareHeaps { space, heaps }
        }))
    }
}
