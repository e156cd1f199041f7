//! What the packed engine needs of a way to search. Its own visits every position; the pruning search is another.

use std::any::Any;

use super::code::{Code, Size};
use super::key::Key;
use super::layout::Layout;
use crate::budget::Budget;
use crate::checkpoint::{Reader, Writer};
use crate::decline::Attempt;
use crate::diagnostic::Result;
use crate::engines::engine::Work;
use crate::engines::engine::{Context, Question};

/// Takes the bits for a value; gives `None` if there is no memory for a table.
type NewSearch = fn(u32) -> Option<Box<dyn Search>>;

#[derive(Clone, Copy)]
pub struct Method {
    /// The bits that a key leaves for a value at first.
    pub value_bits: u32,
    /// If given, each listed key carries the size of its changing arguments in those bits, above its tag.
    pub size: Option<Size>,
    /// Whether the rule text proves that play ends.
    pub play_ends: bool,
    /// For keys of 1, 2, 4 and 8 words.
    pub searches: [NewSearch; 4],
}

impl Method {
    pub fn search(&self, layout: &Layout) -> Option<Box<dyn Search>> {
        self.searches[layout.words().ilog2() as usize](layout.value_bits)
    }
}

#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub key: &'a Key,
    pub question: Question,
    /// Whether the rule text proves that play ends.
    pub play_ends: bool,
}

/// What searches have done.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub work: Work,
    /// Whether one has been long enough for threads to share it, however many there were.
    pub is_left_to_chance: bool,
}

/// A search with its table.
pub trait Search: Any {
    fn known(&self, key: &Key) -> Option<u64>;

    /// The value; or `None`, if it is not the one in question.
    fn solve(
        &mut self,
        query: Query<'_>,
        code: &mut Code,
        tally: &mut Tally,
        context: &Context<'_>,
    ) -> Attempt<Option<u64>>;

    /// A value for which the keys leave too few bits, if that has made it decline.
    fn oversized_value(&self) -> Option<u64>;

    fn is_evicting(&self) -> bool;

    fn save(&self, out: &mut Writer<'_>);

    /// Fills one that is new.
    fn load(&mut self, from: &mut Reader, budget: &Budget) -> Result<()>;
}
