//! The values of the language, and the operations on them.
//!
//! The type checker has run before any value exists, so an operand of the wrong type is a bug here, not an error.

mod board;
mod compare;
mod integer;
mod items;
mod measure;
pub mod operators;
pub mod pack;
mod position;
mod print;
mod range;
mod sequence;
#[cfg(test)]
mod tests;
mod text;
mod types;

use std::rc::Rc;

use num_bigint::BigInt;

use crate::theory::Outcome;

pub use board::{Board, Cell};
pub use integer::require_bits;
pub use items::Items;
pub use operators::{Arithmetic, Collective};
pub use position::{GameId, GameTag, Part, PartView, Position, Term};
pub use range::Range;
pub use sequence::{require_entries, reserve_entries, sort};
pub use text::Text;
pub use types::Type;

/// An immutable value. `Eq`, `Ord` and `Hash` are the language's: a range equals the list of its entries.
#[derive(Clone, Debug)]
pub enum Value {
    Int(i64),
    Bool(bool),
    /// Only ever an integer that does not fit [`Self::Int`].
    Big(Rc<BigInt>),
    Str(Text),
    List(Items),
    /// A list of integers that is never built.
    Range(Rc<Range>),
    /// Ascending, without repeats.
    Set(Items),
    Tuple(Items),
    Board(Board),
    Position(Position),
}

const _: () = assert!(size_of::<Value>() <= 24);

impl Value {
    pub fn list(entries: Vec<Self>) -> Self {
        Self::List(entries.into())
    }

    /// The set of `entries`, which may come in any order and may repeat.
    pub fn set(mut entries: Vec<Self>) -> Self {
        entries.sort_unstable();
        entries.dedup();
        Self::Set(entries.into())
    }

    pub fn tuple(fields: Vec<Self>) -> Self {
        Self::Tuple(fields.into())
    }

    /// The integer, if it is one that fits a machine word.
    #[inline]
    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(word) = self { Some(*word) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Str(text) = self { Some(text) } else { None }
    }

    pub fn as_position(&self) -> Option<&Position> {
        if let Self::Position(position) = self { Some(position) } else { None }
    }

    /// The entries of a list that is built, of a set or of a tuple.
    #[inline]
    pub fn as_items(&self) -> Option<&Items> {
        if let Self::List(items) | Self::Set(items) | Self::Tuple(items) = self { Some(items) } else { None }
    }

    /// Stops the program: this value stands where the type checker allows none of its type.
    #[cold]
    #[track_caller]
    pub fn mistyped(&self) -> ! {
        unreachable!("the type checker does not allow {} here", self.abridged())
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Bool(truth)
    }
}

/// Its letter. The strings are shared, as a table may hold millions of them.
impl From<Outcome> for Value {
    fn from(outcome: Outcome) -> Self {
        thread_local! {
            static LETTERS: [Value; 3] = [Outcome::Win, Outcome::Loss, Outcome::Draw].map(|own| own.letter().into());
        }
        LETTERS.with(|[win, loss, draw]| match outcome {
            Outcome::Win => win.clone(),
            Outcome::Loss => loss.clone(),
            Outcome::Draw => draw.clone(),
        })
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Str(text.into())
    }
}

impl From<char> for Value {
    fn from(character: char) -> Self {
        Self::Str(character.into())
    }
}

impl From<Board> for Value {
    #[inline]
    fn from(board: Board) -> Self {
        Self::Board(board)
    }
}

impl From<Position> for Value {
    fn from(position: Position) -> Self {
        Self::Position(position)
    }
}
