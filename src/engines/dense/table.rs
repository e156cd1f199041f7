//! The array of values, which grows along each axis as queries and moves need.

use std::sync::atomic::Ordering::Relaxed;

use super::cells::{Cells, KNOWN};
use super::measure::Measure;
use super::mirrors::{MOST_MIRRORS, Mirror, Reads};
use crate::budget::Budget;
use crate::checkpoint::{Reader, Writer};
use crate::diagnostic::Result;

pub const MOST_AXES: usize = 4;
pub const MOST_CELLS: usize = 1 << 30;

/// What values are taken to lie below, until one does not.
const FIRST_BOUND: usize = 32;

/// The cells in a page of memory.
const PAGE: usize = 1024;

/// An array is sparse once it has taken this many pages, with fewer than [`SPARSE_CELLS`] values in each.
const SPARSE_PAGES: usize = 20_000;
const SPARSE_CELLS: usize = 8;

/// An array with this many values in each page that it has taken is worth huge pages.
const DENSE_CELLS: usize = 128;

/// Axes that are not in use hold zero.
pub type Point = [usize; MOST_AXES];

/// Cells that follow one another along an axis.
#[derive(Clone, Copy)]
pub struct Line {
    pub start: Point,
    /// Of the first.
    pub index: usize,
    pub axis: usize,
    /// What the index changes by from each to the next.
    pub step: isize,
    pub count: usize,
}

impl Line {
    /// The index of the cell after so many.
    #[inline]
    pub fn at(&self, cells: usize) -> usize {
        self.index.wrapping_add_signed(cells as isize * self.step)
    }

    /// That cell's coordinate on the axis.
    #[inline]
    pub fn coordinate(&self, cells: usize) -> usize {
        self.start[self.axis].wrapping_add_signed(cells as isize * self.step.signum())
    }

    /// Leaves out its first cells.
    #[inline]
    pub fn skip(&mut self, cells: usize) {
        (self.start[self.axis], self.index, self.count) = (self.coordinate(cells), self.at(cells), self.count - cells);
    }
}

pub struct Table {
    /// In order of the first axis, then the second, and so on.
    pub cells: Cells,
    pub mirrors: Vec<Mirror>,
    pub axes: usize,
    pub extents: Point,
    pub strides: Point,
    /// A power of two above every value, and so above every XOR of values.
    pub value_bound: usize,
    pub filled: usize,
    /// For each page, whether it holds a value.
    taken: Vec<bool>,
    pages: usize,
    huge: bool,
}

impl Table {
    /// The first array, which holds `point`.
    pub fn around(point: &[usize], budget: &Budget) -> Option<Self> {
        let least = [0, 4096, 64, 16, 8][point.len()];
        Self::new(&point.iter().map(|&coordinate| least.max(coordinate + 1)).collect::<Vec<_>>(), budget)
    }

    fn new(wanted: &[usize], budget: &Budget) -> Option<Self> {
        let (mut extents, mut strides, mut cells) = ([1; MOST_AXES], [0; MOST_AXES], 1_usize);
        for (axis, &extent) in wanted.iter().enumerate().rev() {
            // With odd strides, a column does not crowd into a few lines of the cache.
            (extents[axis], strides[axis]) = (extent | 1, cells);
            cells = cells.checked_mul(extents[axis]).filter(|&cells| cells <= MOST_CELLS)?;
        }
        if cells > 1 << 16 && cells * size_of::<u32>() > budget.room() / 4 * 3 {
            return None;
        }
        let (taken, cells) = (vec![false; cells.div_ceil(PAGE)], Cells::zeroed(cells)?);
        Some(Self {
            cells,
            mirrors: Vec::new(),
            axes: wanted.len(),
            extents,
            strides,
            value_bound: FIRST_BOUND,
            filled: 0,
            taken,
            pages: 0,
            huge: false,
        })
    }

    /// A copy that also holds `point`, if there is room for one.
    pub fn grown(&self, point: &Point, budget: &Budget) -> Result<Option<Self>> {
        let in_eighths = |eighths: usize| {
            let extent = |axis: usize| match self.extents[axis] {
                extent if point[axis] < extent => extent,
                extent => (extent * eighths / 8).max(point[axis] + 1),
            };
            Self::new(&(0..self.axes).map(extent).collect::<Vec<_>>(), budget)
        };
        // What lies past the last value costs nothing until it is written.
        let boldest = if point[0] >= self.extents[0] { [0, 128, 32, 16, 16][self.axes] } else { 13 };
        let Some(mut grown) = [boldest, 12, 9].into_iter().find_map(in_eighths) else { return Ok(None) };
        (grown.value_bound, grown.filled) = (self.value_bound, self.filled);
        if self.huge {
            grown.use_huge_pages();
        }
        let row = self.extents[self.axes - 1];
        for page in self.taken_pages() {
            budget.spend(PAGE as u64 / 16)?;
            let mut from = page.start;
            while from < page.end {
                let stretch = &self.cells[from..page.end.min((from / row + 1) * row)];
                if stretch.iter().any(|cell| cell.load(Relaxed) != 0)
                    && let Some(to) = grown.index(&self.point(from))
                {
                    stretch.iter().zip(&grown.cells[to..]).for_each(|(old, new)| new.store(old.load(Relaxed), Relaxed));
                    grown.take_page(to);
                    grown.take_page(to + stretch.len() - 1);
                }
                from += stretch.len();
            }
        }
        Ok(Some(grown))
    }

    pub fn save(&self, out: &mut Writer<'_>) {
        out.list(self.extents[..self.axes].iter().copied(), Writer::size);
        out.size(self.value_bound);
        for page in self.taken_pages() {
            out.size(page.start);
            page.for_each(|index| {
                out.number(self.cells.get(index).checked_sub(KNOWN).map_or(0, |value| value + 1).into())
            });
        }
    }

    /// `None` if there is no room for it.
    pub fn load(from: &mut Reader, measure: Measure, budget: &Budget) -> Result<Option<Self>> {
        let Some(mut table) = Self::new(&from.list::<_, Vec<_>>(Reader::size)?, budget) else { return Ok(None) };
        table.value_bound = from.size()?;
        // Compiled code relies on the bound for its safety.
        let bound = if measure == Measure::Value { table.value_bound } else { KNOWN as usize };
        while from.has_more()? {
            let start = from.size()?;
            for index in start..table.cells.len().min(start + PAGE) {
                match from.size()? {
                    0 => continue,
                    cell if cell <= bound => table.cells.set(index, KNOWN + (cell as u32 - 1)),
                    _ => return Err(from.malformed()),
                }
                table.filled += 1;
            }
            table.take_page(start);
        }
        Ok(Some(table))
    }

    /// The indices of each page that holds a value.
    pub fn taken_pages(&self) -> impl Iterator<Item = std::ops::Range<usize>> {
        let pages = (0..self.taken.len()).filter(|&page| self.taken[page]);
        pages.map(|page| page * PAGE..self.cells.len().min((page + 1) * PAGE))
    }

    #[inline]
    pub fn index(&self, point: &Point) -> Option<usize> {
        (0..self.axes).try_fold(0, |index, axis| {
            (point[axis] < self.extents[axis]).then(|| index + point[axis] * self.strides[axis])
        })
    }

    #[inline]
    pub fn point(&self, index: usize) -> Point {
        let (mut point, mut rest) = (Point::default(), index as u32);
        for (coordinate, &stride) in point.iter_mut().zip(&self.strides[..self.axes - 1]) {
            (*coordinate, rest) = ((rest / stride as u32) as usize, rest % stride as u32);
        }
        point[self.axes - 1] = rest as usize;
        point
    }

    /// Whether the cells of `line` lie in the array, where it says.
    #[inline]
    pub fn holds(&self, line: &Line) -> bool {
        self.index(&line.start) == Some(line.index)
            && line.step.unsigned_abs() == self.strides[line.axis]
            && line.count <= self.extents[line.axis]
            && line.coordinate(line.count.saturating_sub(1)) < self.extents[line.axis]
    }

    /// Takes note that the cells `stride` apart between these two may have got values.
    #[inline]
    pub fn record(&mut self, [first, last]: [usize; 2], stride: usize) {
        let (low, high) = (first.min(last), first.max(last));
        if high - low >= stride.max(PAGE) {
            (low..high).step_by(stride.max(PAGE)).for_each(|index| self.take_page(index));
        }
        self.take_page(low);
        self.take_page(high);
    }

    /// Makes a mirror once reading without it has cost more than making it will.
    #[inline]
    pub fn review(&mut self, reads: &mut Reads, budget: &Budget) {
        if self.mirrors.len() < MOST_MIRRORS
            && let Some(stride) = reads.take_frequent(4 * self.filled + self.cells.len() / 8)
            && let Some(mirror) = Mirror::new(self.cells.len(), stride, budget)
        {
            let known = self.taken_pages().flatten().filter(|&index| self.cells.is_known(index));
            known.for_each(|index| mirror.set(index, self.cells.get(index)));
            self.mirrors.push(mirror);
        }
    }

    #[inline]
    fn take_page(&mut self, index: usize) {
        if !std::mem::replace(&mut self.taken[index / PAGE], true) {
            self.pages += 1;
            if self.pages >= 64 && self.filled >= self.pages * DENSE_CELLS {
                self.use_huge_pages();
            }
        }
    }

    pub fn use_huge_pages(&mut self) {
        if !std::mem::replace(&mut self.huge, true) {
            self.cells.prefer_huge_pages();
        }
    }

    #[inline]
    pub fn is_sparse(&self) -> bool {
        self.pages >= SPARSE_PAGES && self.filled < self.pages * SPARSE_CELLS
    }
}
