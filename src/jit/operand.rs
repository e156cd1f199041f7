//! What the compiler knows of an expression's value, and where the code keeps it.

use std::rc::Rc;

use super::alphabet::Alphabet;
use super::stop::Stop;
use super::word::{Bounds, Word};
use crate::value::{GameId, Type, Value};

/// A string is the list of its characters' numbers, and a set that is no mask is its ascending list.
#[derive(Clone, Debug)]
pub enum Operand {
    Word(Word),
    /// A tuple, or a short list whose length is known: it lives in registers.
    Fields(Rc<[Operand]>),
    Stored(Rc<Stored>),
    /// `last` is a limit, which the steps need not hit.
    Range {
        first: Word,
        last: Word,
        step: Word,
    },
    /// A set of small numbers.
    Mask(Bits),
    /// A board or a set of pairs, as the bits of the code's grid.
    Board(Bits),
    Planes(Rc<Planes>),
    /// A position: its parts, each with its arguments.
    Sum(Rc<[(GameId, Vec<Operand>)]>),
    /// A constant with no form in words, such as a large board.
    Opaque(Value),
}

/// The limbs of a set, the lowest first. One that is left out is zero.
pub type Bits = Vec<Word>;

/// Of a mask or a board.
pub const MOST_LIMBS: usize = 16;

/// A short string, or a short list of a few different numbers. Bit `i` of plane `k` is digit `k` of the code of entry
/// `i`. The bits from the length on are zero.
#[derive(Clone, Debug)]
pub struct Planes {
    pub length: Word,
    pub planes: Vec<Word>,
    pub coding: Rc<Coding>,
}

impl Planes {
    /// The greatest length.
    pub const MOST: usize = 63;
}

/// The alphabet of some [`Planes`], and how the code stops where they cannot hold a result.
#[derive(Debug)]
pub struct Coding {
    pub alphabet: Alphabet,
    /// Its detail is the symbol that the alphabet lacks.
    pub foreign: Stop,
    /// Its detail is the length.
    pub overlong: Stop,
}

/// A list in memory.
#[derive(Clone, Debug)]
pub struct Stored {
    pub start: Word,
    pub length: Word,
    pub entry: Type,
    /// Of every number inside it.
    pub bounds: Bounds,
    /// Its value, if it is a constant.
    pub known: Option<Value>,
}

impl From<Word> for Operand {
    fn from(word: Word) -> Self {
        Self::Word(word)
    }
}

impl From<Stored> for Operand {
    fn from(list: Stored) -> Self {
        Self::Stored(Rc::new(list))
    }
}

impl From<Planes> for Operand {
    fn from(list: Planes) -> Self {
        Self::Planes(Rc::new(list))
    }
}

impl FromIterator<Operand> for Operand {
    fn from_iter<I: IntoIterator<Item = Operand>>(fields: I) -> Self {
        Self::Fields(fields.into_iter().collect())
    }
}

impl Operand {
    /// Stands in for a value in code that is never reached.
    pub fn placeholder(ty: &Type) -> Self {
        match ty {
            Type::Tuple(fields) => fields.iter().map(Self::placeholder).collect(),
            Type::List(_) | Type::Set(_) | Type::Str => Self::from_iter([]),
            Type::Board => Self::Board(Vec::new()),
            Type::Position => Self::Sum(Rc::new([])),
            _ => Word::ZERO.into(),
        }
    }

    /// The words that the code holds for it, in order.
    pub fn words(&self) -> Vec<Word> {
        match self {
            Self::Word(word) => vec![*word],
            Self::Mask(bits) | Self::Board(bits) => bits.clone(),
            Self::Planes(list) => [&[list.length], &list.planes[..]].concat(),
            Self::Fields(fields) => fields.iter().flat_map(Self::words).collect(),
            Self::Stored(list) => vec![list.start, list.length],
            Self::Range { first, last, step } => vec![*first, *last, *step],
            Self::Sum(parts) => parts.iter().flat_map(|(_, arguments)| arguments).flat_map(Self::words).collect(),
            Self::Opaque(_) => Vec::new(),
        }
    }

    /// Counts the operands inside it, each as often as it occurs, and stops at the limit.
    pub fn has_more_pieces_than(&self, most: usize) -> bool {
        let (mut pending, mut pieces) = (vec![self], 0);
        while let Some(operand) = pending.pop().filter(|_| pieces <= most) {
            pieces += 1;
            match operand {
                Self::Fields(fields) => pending.extend(fields.iter()),
                Self::Sum(parts) => {
                    pieces += parts.len();
                    pending.extend(parts.iter().flat_map(|(_, arguments)| arguments));
                }
                _ => {}
            }
        }
        pieces > most
    }

    /// Whether some of it has no form in words.
    pub fn is_opaque(&self) -> bool {
        match self {
            Self::Fields(fields) => fields.iter().any(Self::is_opaque),
            _ => matches!(self, Self::Opaque(_)),
        }
    }

    /// Whether [`Self::words`] alone fix its value.
    pub fn is_in_registers(&self) -> bool {
        match self {
            Self::Fields(fields) => fields.iter().all(Self::is_in_registers),
            Self::Stored(list) => list.known.is_some(),
            Self::Sum(_) => false,
            _ => true,
        }
    }

    /// The same form around other words. A stored list takes in the bounds of its counterpart in `other`.
    pub fn with_words(&self, other: &Self, words: &mut impl Iterator<Item = Word>) -> Self {
        let mut next = || words.next().unwrap_or(Word::ZERO);
        match (self, other) {
            (Self::Word(_), _) => Self::Word(next()),
            (Self::Mask(bits), _) => Self::Mask(bits.iter().map(|_| next()).collect()),
            (Self::Board(bits), _) => Self::Board(bits.iter().map(|_| next()).collect()),
            (Self::Planes(list), _) => Planes {
                length: next(),
                planes: list.planes.iter().map(|_| next()).collect(),
                coding: list.coding.clone(),
            }
            .into(),
            (Self::Range { .. }, _) => Self::Range { first: next(), last: next(), step: next() },
            (Self::Stored(a), Self::Stored(b)) => {
                let entry = a.entry.join(&b.entry).unwrap_or_else(|| a.entry.clone());
                Stored { start: next(), length: next(), entry, bounds: a.bounds.hull(b.bounds), known: None }.into()
            }
            (Self::Fields(a), Self::Fields(b)) => a.iter().zip(b.iter()).map(|(a, b)| a.with_words(b, words)).collect(),
            _ => self.clone(),
        }
    }
}

/// The type of field `index` of a tuple, or of what a collection keeps for each entry.
pub fn field_type(ty: &Type, index: usize) -> Type {
    match ty {
        Type::Tuple(fields) => fields.get(index).cloned().unwrap_or(Type::Never),
        Type::List(entry) | Type::Set(entry) => Type::clone(entry),
        Type::Board => Type::cell(),
        _ => Type::Int,
    }
}

pub fn is_word(ty: &Type) -> bool {
    matches!(ty, Type::Int | Type::Nat | Type::Bool | Type::Never)
}
