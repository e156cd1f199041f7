//! What the solver keeps track of for a checkpoint.

use std::cell::{Cell, RefCell};

use super::answer::Shortcut;
use crate::checkpoint::Archive;
use crate::value::{GameId, Value};

/// A query for which a shortcut was first proved, or was checked.
pub struct Trusted {
    pub game: GameId,
    pub arguments: Box<[Value]>,
    pub shortcut: Shortcut,
    pub line: Option<usize>,
}

#[derive(Default)]
pub struct Saving {
    /// Set only once all has been loaded, so that a run that is stopped before then overwrites nothing.
    pub archive: RefCell<Option<Archive>>,
    pub trusted: RefCell<Vec<Trusted>>,
    /// The expansions and the answers of the plain search when it was last saved.
    pub searched: Cell<(u64, u64)>,
    /// The engines' positions at the last pause, and how many pauses in a row have found no more.
    pub progress: Cell<(u64, u32)>,
    /// The steps that `solve` has spent on winners: in earlier runs, in this one, and since when on the present one.
    pub earlier_steps: Cell<u64>,
    pub steps: Cell<u64>,
    pub began: Cell<Option<u64>>,
}

impl Saving {
    pub fn afresh(self) -> Self {
        Self { trusted: self.trusted, ..Self::default() }
    }
}
