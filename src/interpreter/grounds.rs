//! What an answer rests on, beyond the `move` lines.

use super::picture::Picture;
use super::play::Hint;
use super::table::Table;
use crate::solve::{Evidence, Solution};

/// Each shortcut and theorem that an answer rests on, to be [reported](crate::report::Report).
#[derive(Clone, Copy, Debug)]
pub struct Grounds<'a>(pub(crate) &'a [Evidence]);

impl Solution {
    /// All that the answer rests on.
    pub fn grounds(&self) -> Grounds<'_> {
        Grounds(&self.evidence)
    }
}

impl Picture {
    /// All that its values rest on.
    pub fn grounds(&self) -> Grounds<'_> {
        Grounds(&self.evidence)
    }
}

impl Table<'_> {
    /// All that the rows so far rest on.
    pub fn grounds(&self) -> Grounds<'_> {
        Grounds(&self.evidence)
    }
}

impl Hint {
    /// All that the hint rests on.
    pub fn grounds(&self) -> Grounds<'_> {
        Grounds(&self.evidence)
    }
}
