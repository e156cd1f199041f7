//! What a run reads, cells that lie at even steps, and where it leaves their sums.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Turns that are combined as one vector. A run has at least this many.
pub const BLOCK: usize = 8;

pub type Block = [u32; BLOCK];

/// The sums below this are kept as bits, outside the heap.
pub const SMALL_SUMS: usize = 256;

pub type Bits = [u64; SMALL_SUMS / 64];

/// One part's cells over the turns of a run: `step` apart from `first` on.
#[derive(Clone, Copy, Default)]
pub struct Lane<'t> {
    pub cells: &'t [AtomicU32],
    pub first: usize,
    pub step: isize,
}

impl Lane<'_> {
    #[inline(always)]
    pub fn at(&self, turn: usize) -> usize {
        self.first.wrapping_add_signed(self.step * turn as isize)
    }

    #[inline(always)]
    pub fn cell(&self, turn: usize) -> u32 {
        self.cells[self.at(turn)].load(Relaxed)
    }
}

/// The turns of a run that make a move.
#[derive(Clone, Copy)]
pub enum Turns<'p> {
    /// So many from 0 on: at least a block.
    All(usize),
    /// Those in `picks`, counted from the first of them. `ranks`, unless it is empty, has an entry for each turn from
    /// that to one past the last, and changes after each that is picked.
    Picked { picks: &'p [i32], ranks: &'p [i32] },
}

impl Turns<'_> {
    /// From the first to the last.
    #[inline]
    pub fn span(self) -> usize {
        match self {
            Self::All(count) => count,
            Self::Picked { picks, .. } => (picks[picks.len() - 1] - picks[0]) as usize + 1,
        }
    }

    #[inline]
    pub fn count(self) -> usize {
        match self {
            Self::All(count) => count,
            Self::Picked { picks, .. } => picks.len(),
        }
    }

    /// Whether it is quicker to read every turn than to gather those that count.
    #[cfg(target_arch = "x86_64")]
    #[inline]
    pub fn are_dense(self) -> bool {
        !matches!(self, Self::Picked { ranks: [], .. }) && 4 * self.count() >= self.span()
    }

    #[inline(always)]
    pub fn each(self, mut visit: impl FnMut(usize)) {
        self.all(|turn| {
            visit(turn);
            true
        });
    }

    #[inline(always)]
    pub fn all(self, mut test: impl FnMut(usize) -> bool) -> bool {
        match self {
            Self::All(count) => (0..count).all(test),
            Self::Picked { picks, .. } => {
                let first = picks[0];
                picks.iter().all(|pick| test((pick - first) as usize))
            }
        }
    }
}

/// Small sums as bits: for each 32 of them, a word in each place of a block.
#[derive(Clone, Default)]
pub struct SmallSums {
    words: [Block; 4],
    /// How many may hold anything.
    used: usize,
}

impl SmallSums {
    /// The first so many, to add to.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn blocks(&mut self, count: usize) -> &mut [Block] {
        self.used = self.used.max(count);
        &mut self.words[..count]
    }

    /// Empties it.
    #[inline]
    pub fn take(&mut self) -> Bits {
        let mut bits = Bits::default();
        for (word, block) in self.words[..std::mem::take(&mut self.used)].iter_mut().enumerate() {
            let union = std::mem::take(block).into_iter().fold(0, |all, bits| all | bits);
            bits[word / 2] |= u64::from(union) << (32 * (word % 2));
        }
        bits
    }
}

/// Where sums go, to one place or the other.
pub struct Marks<'m> {
    pub small: &'m mut SmallSums,
    pub stamps: &'m mut [u32],
    pub stamp: u32,
}
