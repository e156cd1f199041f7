//! The pieces that a key is made of.

use crate::jit::{Bounds, Stop};
use crate::value::Value;

/// An index into the fields of a layout.
pub type FieldId = usize;

/// Why the code stops for the engine.
#[derive(Clone, Copy)]
pub enum Signal {
    /// The list of keys is full.
    Full,
    Outside(FieldId),
}

impl Signal {
    pub fn stop(self) -> Stop {
        Stop::Engine(if let Self::Outside(field) = self { 1 + field } else { 0 })
    }

    pub fn from_code(code: usize) -> Self {
        code.checked_sub(1).map_or(Self::Full, Self::Outside)
    }
}

/// What has been learnt of some numbers in a key. All the entries of a list share one field.
#[derive(Clone)]
pub struct Field {
    pub bounds: Bounds,
    pub role: Role,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Role {
    /// An integer that is never negative.
    Natural,
    Integer,
    Truth,
    /// Characters, or the entries of a list. They are listed, ascending, up to one more than an alphabet lists.
    Symbols(Vec<i64>),
    /// The length of a list. While it is `fixed` at its upper bound, it takes no bits.
    Length {
        fixed: bool,
        seen: bool,
    },
    /// The places in a run of bits. It is not `possible` once a value has turned up that no such run can stand for.
    Places {
        possible: bool,
    },
}

impl Field {
    pub fn is_fixed(&self) -> bool {
        matches!(self.role, Role::Length { fixed: true, .. })
    }

    /// The upper bound of a length.
    pub fn capacity(&self) -> usize {
        self.bounds.high as usize
    }

    /// Takes all that its bits can hold, and `more` bits.
    pub fn fill_bits(&mut self, more: u32) -> Option<()> {
        let bits =
            Some(self.bounds.high.abs_diff(self.bounds.low).max(1).ilog2() + 1 + more).filter(|&bits| bits < 64)?;
        self.bounds.high = self.bounds.low.checked_add(i64::MAX >> (63 - bits))?;
        Some(())
    }
}

/// How a value of one type lies in a key.
#[derive(Clone)]
pub enum Form {
    Number(FieldId),
    Board(FieldId),
    Tuple(Vec<Form>),
    List(Box<List>),
    /// An argument that no move changes.
    Unchanging(Value),
}

/// A list, set or string.
#[derive(Clone)]
pub struct List {
    pub length: FieldId,
    pub entry: Form,
    /// The places that its entries take together, if they differ in size.
    pub stream: FieldId,
    pub is_text: bool,
    /// Those that its type allows, beside [`Coding::Entries`].
    pub codings: Vec<Coding>,
    pub coding: Coding,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coding {
    /// The length, and then the entries with no gaps between them.
    Entries,
    /// A bit for each number that a set may have.
    Mask(FieldId),
    /// The same for pairs, which lie in the grid.
    Pairs(FieldId),
    /// The length, and then the planes of these symbols' codes.
    Planes(FieldId),
    /// A one for each entry, with zeros between them that tell its size. A partition of n takes n + 1 bits.
    Unary(Unary, FieldId),
}

/// What the zeros before an entry's one count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unary {
    /// By how much it exceeds the entry before it.
    Rising,
    /// By how much it exceeds the entry after it. The last entry comes first.
    Falling,
    /// The entry itself.
    Plain,
}

impl Unary {
    /// The places of the ones, ascending. `None` if a count is negative.
    pub fn places(self, mut entries: Vec<i64>) -> Option<Vec<i64>> {
        if self == Self::Falling {
            entries.reverse();
        }
        let (mut before, mut place) = (0, -1_i64);
        let next = |entry: i64| {
            let zeros = entry.checked_sub(before).filter(|&zeros| zeros >= 0)?;
            (before, place) = (if self == Self::Plain { 0 } else { entry }, place.checked_add(zeros)?.checked_add(1)?);
            Some(place)
        };
        entries.into_iter().map(next).collect()
    }
}

impl Form {
    /// Visits each list in it, outermost first.
    pub fn each_list(&mut self, visit: &mut impl FnMut(&mut List)) {
        match self {
            Self::Tuple(forms) => forms.iter_mut().for_each(|form| form.each_list(visit)),
            Self::List(list) => {
                visit(list);
                list.entry.each_list(visit);
            }
            _ => {}
        }
    }
}
