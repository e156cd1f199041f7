//! Boards: sets of cells, in machine words while they are small.

mod bitboard;
mod cell;
mod scattered;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::rc::Rc;

use bitboard::{Bitboard, stride_for};
pub use cell::Cell;

use super::{require_entries, sort};
use crate::budget::Budget;
use crate::diagnostic::Result;

/// A set of cells. Each has just one form, so `Eq` and `Hash` need not look at the cells one by one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board(Form);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Form {
    /// A normalised [`Bitboard`], in halves so that it needs no more alignment than a pointer.
    Small { low: u64, high: u64, stride: u32 },
    /// The ascending cells of a board whose rectangle is too large for that.
    Large(Rc<Vec<Cell>>),
}

impl Board {
    /// The board of `cells`, which may come in any order and may repeat.
    pub fn from_cells(mut cells: Vec<Cell>, budget: &Budget) -> Result<Self> {
        if let Some(small) = Self::small_from(&cells) {
            return Ok(small);
        }
        sort(&mut cells, budget)?;
        cells.dedup();
        Ok(Self(Form::Large(Rc::new(cells))))
    }

    /// The board of `cells`, which are ascending and distinct.
    pub fn from_ascending(cells: Vec<Cell>) -> Self {
        Self::small_from(&cells).unwrap_or_else(|| Self(Form::Large(Rc::new(cells))))
    }

    /// Whether a board of this extent lies in machine words. That decides which image [`Self::canonical`] picks.
    pub fn is_small(rows: u32, columns: u32) -> bool {
        stride_for(rows, columns).is_some()
    }

    fn small_from(cells: &[Cell]) -> Option<Self> {
        let (rows, columns) = scattered::extent(cells);
        let stride = stride_for(rows, columns)?;
        let bits = cells.iter().fold(0, |bits, (row, column)| bits | 1 << (row * stride + column));
        Some(Bitboard { bits, stride }.into())
    }

    /// The board whose cell `(row, column)` is bit `row * columns + column`.
    #[inline]
    pub fn from_bits(bits: u128, columns: u32) -> Self {
        if bits == 0 { Bitboard::EMPTY } else { Bitboard { bits, stride: columns } }.into()
    }

    /// The bits of a small board with no gaps between its rows, then its rows and its columns.
    #[inline]
    pub(super) fn to_bits(&self) -> Option<(u128, u32, u32)> {
        let small = self.small()?;
        let (rows, columns) = small.extent();
        Some((small.in_stride(columns).bits, rows, columns))
    }

    /// The inverse of [`Self::from_bits`], if the board lies within a rectangle of at most 64 squares.
    #[inline]
    pub fn to_word(&self, rows: u32, columns: u32) -> Option<u64> {
        let small = self.small()?;
        let extent = small.extent();
        (extent.0 <= rows && extent.1 <= columns).then(|| small.in_stride(columns).bits as u64)
    }

    /// Shifted until it touches row 0 and column 0.
    pub fn cornered(&self) -> Self {
        let (top, left) =
            self.cells().fold((u32::MAX, u32::MAX), |least, cell| (least.0.min(cell.0), least.1.min(cell.1)));
        Self::from_ascending(self.cells().map(|(row, column)| (row - top, column - left)).collect())
    }

    #[inline]
    fn small(&self) -> Option<Bitboard> {
        match self.0 {
            Form::Small { low, high, stride } => {
                Some(Bitboard { bits: u128::from(high) << 64 | u128::from(low), stride })
            }
            Form::Large(_) => None,
        }
    }

    fn listed(&self) -> Cow<'_, [Cell]> {
        match &self.0 {
            Form::Small { .. } => self.cells().collect(),
            Form::Large(cells) => Cow::Borrowed(cells),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.small().map_or_else(|| self.listed().len(), |small| small.bits.count_ones() as usize)
    }

    /// The memory that it holds beside its own words.
    #[inline]
    pub(super) fn heap_bytes(&self) -> usize {
        if let Form::Large(cells) = &self.0 { size_of_val(&cells[..]) } else { 0 }
    }

    /// The number of rows and of columns, from 0 up to the last that hold a cell.
    pub fn extent(&self) -> (u32, u32) {
        self.small().map_or_else(|| scattered::extent(&self.listed()), Bitboard::extent)
    }

    #[inline]
    pub fn contains(&self, row: u32, column: u32) -> bool {
        let cell = (row, column);
        self.small().map_or_else(|| self.listed().binary_search(&cell).is_ok(), |small| small.contains(cell))
    }

    /// How many pairs of its cells share an edge.
    pub fn neighbouring_pairs(&self) -> usize {
        let onwards = |(row, column): Cell| [(row, column + 1), (row + 1, column)];
        let listed = || self.cells().flat_map(onwards).filter(|&(row, column)| self.contains(row, column)).count();
        self.small().map_or_else(listed, Bitboard::neighbouring_pairs)
    }

    /// Row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let mut cursor = 0;
        std::iter::from_fn(move || self.next_cell(&mut cursor))
    }

    /// The cell at `cursor`, which starts at 0 and is moved on to the next.
    #[inline]
    pub fn next_cell(&self, cursor: &mut u64) -> Option<Cell> {
        let Some(small) = self.small() else {
            let cell = *self.listed().get(*cursor as usize)?;
            *cursor += 1;
            return Some(cell);
        };
        let rest = small.bits.unbounded_shr(*cursor as u32);
        (rest != 0).then(|| {
            let bit = *cursor as u32 + rest.trailing_zeros();
            *cursor = u64::from(bit) + 1;
            small.cell_at(bit)
        })
    }

    #[inline]
    pub fn difference(&self, other: &Self) -> Self {
        match (self.small(), other.small()) {
            (Some(a), Some(b)) => a.with(a.bits & !b.in_stride(a.stride).bits).into(),
            _ => self.filtered(|(row, column)| !other.contains(row, column)),
        }
    }

    #[inline]
    pub fn intersection(&self, other: &Self) -> Self {
        match (self.small(), other.small()) {
            (Some(a), Some(b)) => a.with(a.bits & b.in_stride(a.stride).bits).into(),
            _ if self.len() <= other.len() => self.filtered(|(row, column)| other.contains(row, column)),
            _ => other.filtered(|(row, column)| self.contains(row, column)),
        }
    }

    pub fn union(&self, other: &Self) -> Self {
        if let (Some(a), Some(b)) = (self.small(), other.small()) {
            let ((a_rows, a_columns), (b_rows, b_columns)) = (a.extent(), b.extent());
            if let Some(stride) = stride_for(a_rows.max(b_rows), a_columns.max(b_columns)) {
                return Bitboard { bits: a.in_stride(stride).bits | b.in_stride(stride).bits, stride }.into();
            }
        }
        let mut cells = [self.listed(), other.listed()].concat();
        // The stable sort merges two ascending runs in one pass.
        cells.sort();
        cells.dedup();
        Self::from_ascending(cells)
    }

    fn filtered(&self, keep: impl Fn(Cell) -> bool) -> Self {
        Self::from_ascending(self.listed().iter().copied().filter(|&cell| keep(cell)).collect())
    }

    /// Gives `each` every shifted copy of `shape` that lies inside this board, ascending.
    #[inline]
    pub fn placements(&self, shape: &Self, budget: &Budget, mut each: impl FnMut(Self)) -> Result<()> {
        match (self.small(), shape.small()) {
            (_, Some(Bitboard { bits: 0, .. })) => each(shape.clone()),
            (Some(board), Some(shape)) => board.placements(shape).for_each(|copy| each(copy.into())),
            _ => {
                let (cells, shape) = (self.listed(), shape.listed());
                let mut built = 0;
                for &anchor in cells.iter() {
                    if let Some(copy) = scattered::placement(&cells, &shape, anchor, budget)? {
                        built += copy.len();
                        require_entries(built, "placements")?;
                        each(Self::from_ascending(copy));
                    }
                }
            }
        }
        Ok(())
    }

    /// Gives `each` every edge-connected piece, ascending.
    #[inline]
    pub fn regions(&self, budget: &Budget, mut each: impl FnMut(Self)) -> Result<()> {
        match self.small() {
            Some(small) => small.regions().for_each(|region| each(region.into())),
            None => scattered::regions(&self.listed(), budget)?.into_iter().map(Self::from_ascending).for_each(each),
        }
        Ok(())
    }

    /// The distinct turns and mirror images, each moved into the corner, ascending.
    pub fn orientations(&self, budget: &Budget) -> Result<Vec<Self>> {
        let mut images = scattered::images(&self.listed(), budget)?;
        images.sort_unstable();
        images.dedup();
        Ok(images.into_iter().map(Self::from_ascending).collect())
    }

    /// One of the orientations, the same for all of them.
    #[inline]
    pub fn canonical(&self, budget: &Budget) -> Result<Self> {
        if let Some(small) = self.small() {
            return Ok(small.canonical().into());
        }
        // In the corner, it may turn out to be small after all.
        let least = self.orientations(budget)?.swap_remove(0);
        Ok(least.small().map_or(least, |small| small.canonical().into()))
    }
}

impl From<Bitboard> for Board {
    #[inline]
    fn from(small: Bitboard) -> Self {
        let Bitboard { bits, stride } = small.normalised();
        Self(Form::Small { low: bits as u64, high: (bits >> 64) as u64, stride })
    }
}

impl PartialOrd for Board {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Board {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.small(), other.small()) {
            (Some(a), Some(b)) if a.stride == b.stride => a.compare(b),
            (None, None) if self == other => Ordering::Equal,
            _ => self.cells().cmp(other.cells()),
        }
    }
}

#[cfg(test)]
mod tests;
