//! The values of the heaps, in the narrowest integers that hold them.

use std::ops::BitXor;

use crate::budget::Budget;
use crate::diagnostic::{Error, Result};

/// An unsigned integer that stores values.
pub trait Nimber: bytemuck::Pod + Default + Ord + BitXor<Output = Self> + Into<u32> + Send + Sync {
    /// The first value that does not fit.
    const END: u64;

    /// The low bits of `value`.
    fn narrow(value: usize) -> Self;

    #[inline(always)]
    fn index(self) -> usize {
        self.into() as usize
    }
}

macro_rules! nimber {
    ($($type:ty)*) => {$(
        impl Nimber for $type {
            const END: u64 = 1 << Self::BITS;

            #[inline(always)]
            fn narrow(value: usize) -> Self {
                value as Self
            }
        }
    )*};
}
nimber!(u8 u16 u32);

/// The values of the heaps from 0 up.
pub enum Values {
    Bytes(Vec<u8>),
    Shorts(Vec<u16>),
    Words(Vec<u32>),
}

/// Evaluates `$body` with `$list` bound to the vector inside `$values`, whatever its width.
macro_rules! at_any_width {
    ($values:expr, $list:ident => $body:expr) => {
        match $values {
            Values::Bytes($list) => $body,
            Values::Shorts($list) => $body,
            Values::Words($list) => $body,
        }
    };
}
pub(super) use at_any_width;

/// Why a kernel has stopped adding values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Reached,
    /// The next heap has this value, which is too wide for the kernel or for the integers.
    Outgrown(usize),
}

impl Values {
    #[inline]
    pub fn len(&self) -> usize {
        at_any_width!(self, list => list.len())
    }

    #[inline]
    pub fn get(&self, heap: usize) -> Option<u32> {
        at_any_width!(self, list => list.get(heap).map(|value| value.index() as u32))
    }

    /// Adds the next heap's value, and widens all of them if it does not fit.
    pub fn push(&mut self, value: usize, budget: &Budget) -> Result<()> {
        match self {
            Self::Bytes(list) if value as u64 >= u8::END => *self = Self::Shorts(widen(list, budget)?),
            Self::Shorts(list) if value as u64 >= u16::END => *self = Self::Words(widen(list, budget)?),
            Self::Words(_) if value as u64 >= u32::END => {
                return Err(Error::limit("the value of a heap is past the limit of 32 bits"));
            }
            _ => {}
        }
        at_any_width!(self, list => list.push(Nimber::narrow(value)));
        Ok(())
    }
}

fn widen<N: Copy, Wide: From<N>>(list: &[N], budget: &Budget) -> Result<Vec<Wide>> {
    budget.reserve(list.len() * size_of::<Wide>())?;
    Ok(list.iter().map(|&value| value.into()).collect())
}

/// Makes room for `length` entries, within the budget. Doubling would ask for memory that a long run never uses.
pub fn make_room<T>(list: &mut Vec<T>, length: usize, budget: &Budget) -> Result<()> {
    if length > list.capacity() {
        let more = length + length / 4 - list.len();
        budget.reserve(more * size_of::<T>())?;
        list.reserve_exact(more);
    }
    Ok(())
}

/// Lengthens `list` with zeros to at least `length` entries, within the budget.
#[inline]
pub fn pad<T: Copy + Default>(list: &mut Vec<T>, length: usize, budget: &Budget) -> Result<()> {
    if length > list.len() {
        make_room(list, length, budget)?;
        list.resize(length, T::default());
    }
    Ok(())
}
