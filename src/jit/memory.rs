//! The one array of words that compiled code works in, and how values lie in it.
//!
//! A number takes a word, a board the limbs of its grid, a tuple its fields in order, and a list two words: where its
//! entries start, and how many.

use super::grid::Grid;
use super::operand::{field_type, is_word};
use super::word::Bounds;
use crate::value::{Type, Value};

pub type Memory = [i64];

/// Loop turns not yet charged to the budget.
pub const TURNS: usize = 0;
/// The number that made the code stop.
pub const DETAIL: usize = 1;
/// The row and then the column of the cell that did.
pub const OUTSIDE: usize = 2;
/// The first word that the compiler may allot.
pub const FIRST_FREE: usize = 4;

/// The words that one value of this type takes in a list.
pub fn width(ty: &Type, grid: Grid) -> usize {
    match ty {
        Type::Tuple(fields) => fields.iter().map(|field| width(field, grid)).sum(),
        Type::Board => grid.limbs(),
        _ if is_word(ty) => 1,
        _ => 2,
    }
}

/// Whether values of this type can lie in memory.
pub fn is_storable(ty: &Type) -> bool {
    !ty.mentions(&Type::Position)
}

/// The fields of a tuple, the entries of a list or set, or the numbers of a string's characters.
pub fn entries(value: &Value) -> Option<Box<dyn Iterator<Item = Value> + '_>> {
    match value {
        Value::List(items) | Value::Set(items) | Value::Tuple(items) => Some(Box::new(items.iter().cloned())),
        Value::Str(text) => Some(Box::new(text.chars().map(|letter| Value::Int(letter as i64)))),
        Value::Range(_) => Some(Box::new(value.entries())),
        _ => None,
    }
}

/// The inverse of [`entries`].
pub fn assemble(entries: Vec<Value>, ty: &Type) -> Option<Value> {
    let letter = |entry: &Value| char::from_u32(u32::try_from(word(entry)?).ok()?);
    Some(match ty {
        Type::Tuple(_) => Value::tuple(entries),
        Type::Set(_) => Value::set(entries),
        Type::Str => entries.iter().map(letter).collect::<Option<String>>()?.into(),
        _ => Value::list(entries),
    })
}

pub fn word(value: &Value) -> Option<i64> {
    match value {
        Value::Int(number) => Some(*number),
        Value::Bool(truth) => Some(i64::from(*truth)),
        _ => None,
    }
}

pub fn from_word(word: i64, ty: &Type) -> Value {
    if *ty == Type::Bool { Value::Bool(word != 0) } else { Value::Int(word) }
}

pub fn read(memory: &Memory, at: usize, ty: &Type, grid: Grid) -> Option<Value> {
    if is_word(ty) {
        return Some(from_word(memory[at], ty));
    }
    let (mut next, count) = match ty {
        Type::Board => return Some(grid.board(&memory[at..][..grid.limbs()]).into()),
        Type::Tuple(fields) => (at, fields.len()),
        _ => (memory[at] as usize, memory[at + 1] as usize),
    };
    let entries = (0..count).map(|index| {
        let field = field_type(ty, index);
        next += width(&field, grid);
        read(memory, next - width(&field, grid), &field, grid)
    });
    assemble(entries.collect::<Option<_>>()?, ty)
}

/// One value as the words that are to lie in memory from `origin` on.
#[derive(Default)]
pub struct Image {
    pub words: Vec<i64>,
    /// Of every number in it.
    pub bounds: Option<Bounds>,
    origin: usize,
    capacity: usize,
    grid: Grid,
}

/// Why a value has no [`Image`].
pub enum Unfit {
    NoWords,
    TooLong,
    /// A board has so many rows and columns.
    OffGrid((u32, u32)),
}

impl Image {
    pub fn of(value: &Value, ty: &Type, origin: usize, capacity: usize, grid: Grid) -> Result<Self, Unfit> {
        let mut image = Self { words: vec![0; width(ty, grid)], bounds: None, origin, capacity, grid };
        image.write(0, value, ty)?;
        Ok(image)
    }

    fn write(&mut self, mut at: usize, value: &Value, ty: &Type) -> Result<(), Unfit> {
        if let Some(number) = word(value) {
            self.words[at] = number;
            self.bounds = Some(self.bounds.map_or(Bounds::only(number), |bounds| bounds.hull(Bounds::only(number))));
            return Ok(());
        }
        if let Value::Board(board) = value {
            let limbs = self.grid.bits(board).ok_or_else(|| Unfit::OffGrid(board.extent()))?;
            self.words[at..][..limbs.len()].copy_from_slice(&limbs);
            return Ok(());
        }
        if !matches!(ty, Type::Tuple(_)) {
            let count = match value {
                Value::Big(_) | Value::Position(_) => return Err(Unfit::NoWords),
                _ => value.entry_count().min(self.capacity + 1),
            };
            let start = self.words.len();
            let end = start + count * width(&field_type(ty, 0), self.grid);
            if end > self.capacity {
                return Err(Unfit::TooLong);
            }
            self.words[at..at + 2].copy_from_slice(&[(self.origin + start) as i64, count as i64]);
            self.words.resize(end, 0);
            at = start;
        }
        let mut write = |(index, entry): (usize, &Value)| {
            let field = field_type(ty, index);
            at += width(&field, self.grid);
            self.write(at - width(&field, self.grid), entry, &field)
        };
        match value.as_items() {
            Some(items) => items.iter().enumerate().try_for_each(write),
            None => {
                entries(value).ok_or(Unfit::NoWords)?.enumerate().try_for_each(|(index, entry)| write((index, &entry)))
            }
        }
    }
}
