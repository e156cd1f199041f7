//! Copies of the array in which the cells of a column or a diagonal are neighbours, and so can be read as vectors.

use super::cells::Cells;
use crate::budget::Budget;

pub const MOST_MIRRORS: usize = 3;

/// The strides whose use is counted.
const MOST_STRIDES: usize = 8;

/// Cells that lie `stride` apart in the array are neighbours here. It may lack a value that the array has.
pub struct Mirror {
    pub stride: u32,
    rows: usize,
    pub cells: Cells,
}

impl Mirror {
    /// An empty one for an array of `length` cells, if there is room.
    pub fn new(length: usize, stride: usize, budget: &Budget) -> Option<Self> {
        let rows = length.div_ceil(stride) | 1;
        if rows * stride * size_of::<u32>() > budget.room() / 4 {
            return None;
        }
        let cells = Cells::zeroed(rows * stride)?;
        if length < 1 << 24 {
            cells.prefer_huge_pages();
        }
        Some(Self { stride: stride as u32, rows, cells })
    }

    #[inline]
    pub fn place(&self, index: usize) -> usize {
        (index as u32 % self.stride) as usize * self.rows + (index as u32 / self.stride) as usize
    }

    #[inline]
    pub fn set(&self, index: usize, cell: u32) {
        self.cells.set(self.place(index), cell);
    }
}

/// For strides without a mirror, how many cells have been read.
#[derive(Clone, Default)]
pub struct Reads(Vec<(usize, usize)>);

impl Reads {
    #[inline]
    pub fn note(&mut self, stride: usize, cells: usize) {
        // Cells this near share a line of the cache, which is most of what a mirror gains.
        if stride < 8 {
            return;
        }
        match self.0.iter().position(|read| read.0 == stride) {
            Some(index) => self.0[index].1 = self.0[index].1.saturating_add(cells),
            None if self.0.len() < MOST_STRIDES => self.0.push((stride, cells)),
            None => {}
        }
    }

    /// A stride with at least so many. It is given only once.
    #[inline]
    pub fn take_frequent(&mut self, cells: usize) -> Option<usize> {
        let read = self.0.iter_mut().find(|read| (cells..usize::MAX).contains(&read.1))?;
        read.1 = usize::MAX;
        Some(read.0)
    }
}
