//! How a board lies in the bits of a few words.

use super::operand::MOST_LIMBS;
use crate::value::{Board, Cell};

/// Cell `(row, column)` is bit `row * columns + column`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub rows: u32,
    pub columns: u32,
}

impl Default for Grid {
    fn default() -> Self {
        Self { rows: 9, columns: 7 }
    }
}

impl Grid {
    /// One that has at least so many rows and columns, if any has. It gets as many whole rows as its limbs hold, and
    /// leaves the sign bit of a lone limb alone if it can.
    pub fn around(rows: u32, columns: u32) -> Option<Self> {
        let columns = if columns == 0 { Self::default().columns } else { columns };
        let squares = rows.max(1).checked_mul(columns).filter(|&squares| squares as usize <= 64 * MOST_LIMBS)?;
        Some(Self { rows: if squares < 64 { 63 } else { squares.next_multiple_of(64) } / columns, columns })
    }

    pub fn squares(self) -> usize {
        (self.rows * self.columns) as usize
    }

    pub fn limbs(self) -> usize {
        self.squares().div_ceil(64)
    }

    pub fn place(self, (row, column): Cell) -> Option<usize> {
        (row < self.rows && column < self.columns).then(|| (row * self.columns + column) as usize)
    }

    fn bits_of(self, mut cells: impl Iterator<Item = Cell>) -> Option<Vec<i64>> {
        cells.try_fold(vec![0; self.limbs()], |mut limbs, cell| {
            let place = self.place(cell)?;
            limbs[place / 64] |= 1 << (place % 64);
            Some(limbs)
        })
    }

    /// The bits of the first so many columns.
    pub fn left(self, columns: u32) -> Vec<i64> {
        let cells = (0..self.rows).flat_map(|row| (0..columns.min(self.columns)).map(move |column| (row, column)));
        self.bits_of(cells).unwrap_or_default()
    }

    /// `None` if the board has a cell outside.
    #[inline]
    pub fn bits(self, board: &Board) -> Option<Vec<i64>> {
        match self.limbs() {
            1 => board.to_word(self.rows, self.columns).map(|word| vec![word as i64]),
            _ => self.bits_of(board.cells()),
        }
    }

    #[inline]
    pub fn board(self, limbs: &[i64]) -> Board {
        if let ([word], ..=64) = (limbs, self.columns) {
            return Board::from_bits((*word as u64).into(), self.columns);
        }
        let places = (0..64 * limbs.len() as u32).filter(|place| limbs[*place as usize / 64] >> (place % 64) & 1 == 1);
        Board::from_ascending(places.map(|place| (place / self.columns, place % self.columns)).collect())
    }
}
