//! What the pruning search knows of a node, in the one word of state that a space keeps for it.

use crate::engines::engine::Question;
use crate::engines::space::{State, UNKNOWN};

/// Only values below this can be ruled out one by one. A node that may have a larger one is solved in full.
pub const REFUTABLE: u32 = 29;

const UNSOLVED: State = 1 << 31;

/// The bit of value 0. Those below it stay set, so that no record looks like another of the space's own states.
const ZERO: State = 1 << 2;

/// A value, or else [`UNSOLVED`] with a bit for each small value that is still possible.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Record(pub State);

const _: () = assert!(UNKNOWN == State::MAX && ZERO << REFUTABLE == UNSOLVED);

impl Record {
    pub const UNKNOWN: Self = Self(UNKNOWN);

    #[inline]
    pub fn value(self) -> Option<u32> {
        (self.0 < UNSOLVED).then_some(self.0)
    }

    /// Whether the node has this value, if that is known.
    #[inline]
    pub fn has(self, value: u32) -> Option<bool> {
        match self.value() {
            Some(known) => Some(known == value),
            None => (value < REFUTABLE && self.0 & ZERO << value == 0).then_some(false),
        }
    }

    /// The record of an unsolved node, once it is known not to have this value.
    #[inline]
    pub fn without(self, value: u32) -> Self {
        if value < REFUTABLE { Self(self.0 & !(ZERO << value)) } else { self }
    }

    #[inline]
    pub fn answers(self, question: Question) -> bool {
        question.value().map_or(self.value().is_some(), |value| self.has(value).is_some())
    }

    /// The least value that an unsolved node may still have, if that is one of the small ones.
    #[inline]
    pub fn lowest_open(self) -> Option<u32> {
        Some((self.0 / ZERO).trailing_zeros()).filter(|&value| value < REFUTABLE)
    }

    /// How many values of an unsolved node have been ruled out.
    #[inline]
    pub fn refuted(self) -> u32 {
        self.0.count_zeros()
    }
}

#[cfg(feature = "jit")]
impl Record {
    /// All that two records of one node say.
    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self(if self.value().or(other.value()).is_some() { self.0.min(other.0) } else { self.0 & other.0 })
    }

    /// In few bits: twice the value plus one, or twice the mask of those below `refutable` that are ruled out.
    #[inline]
    pub fn pack(self, refutable: u32) -> u64 {
        match self.value() {
            Some(value) => 2 * u64::from(value) + 1,
            None => 2 * u64::from((!self.0 / ZERO) & ((1 << refutable) - 1)),
        }
    }

    #[inline]
    pub fn unpack(packed: u64) -> Self {
        let half = (packed / 2) as State;
        Self(if packed % 2 == 1 { half } else { !half.wrapping_mul(ZERO) })
    }
}
