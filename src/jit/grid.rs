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

/// `canonical` for a grid of fewer than 64 squares. A game that reduces by it spends most of its time here.
#[derive(Clone)]
pub struct Canonicaliser {
    columns: u32,
    /// For each place, its row.
    rows: [u8; 64],
    /// For each row of up to 7 cells, those cells as the first column. No wider board is also as tall.
    upright: [u64; 128],
}

impl Canonicaliser {
    pub fn new(Grid { columns, .. }: Grid) -> Self {
        let upright = |row: usize| (0..7).fold(0, |bits, at| bits | (row as u64 >> at & 1).unbounded_shl(at * columns));
        let rows = std::array::from_fn(|place| (place as u32 / columns) as u8);
        Self { columns, rows, upright: std::array::from_fn(upright) }
    }

    /// If the result lies past the grid, gives its rows and columns.
    #[inline]
    pub fn canonical(&self, word: i64) -> Result<i64, (u32, u32)> {
        let Some(last) = word.checked_ilog2() else { return Ok(0) };
        let [top, bottom] = [word.trailing_zeros(), last].map(|place| u32::from(self.rows[place as usize % 64]));
        let (bits, rows) = (word as u64 >> (top * self.columns), bottom - top + 1);
        // The rows in turn, and so the board upside down, and the columns that are in use.
        let (flipped, used) =
            self.each_row(bits, rows).fold((0, 0), |(flipped, used), row| (flipped << self.columns | row, used | row));
        let left = used.trailing_zeros();
        let (bits, flipped, columns) = (bits >> left, flipped >> left, used.ilog2() - left + 1);
        let as_it_lies = self.least_image([bits, flipped], rows, columns);
        if rows < columns {
            return Ok(as_it_lies);
        }
        if rows > self.columns {
            return Err((columns, rows));
        }
        let turned = self.each_row(bits, rows).zip(0..).fold([0, 0], |[forwards, backwards], (row, at)| {
            let column = self.upright[row as usize % 128];
            [forwards | column << at, backwards << 1 | column]
        });
        let turned = self.least_image(turned, columns, rows);
        Ok(if rows == columns { turned.min(as_it_lies) } else { turned })
    }

    #[inline]
    fn each_row(&self, bits: u64, rows: u32) -> impl Iterator<Item = u64> {
        (0..rows).map(move |row| bits >> (row * self.columns) & ((1 << self.columns) - 1))
    }

    /// The least of a board, one mirror image of it, and the half turns of both.
    #[inline]
    fn least_image(&self, images: [u64; 2], rows: u32, columns: u32) -> i64 {
        let unused = 64 - (rows - 1) * self.columns - columns;
        let [a, b] = images.map(|image| image.min(image.reverse_bits() >> unused));
        a.min(b) as i64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;

    #[test]
    fn a_word_is_turned_as_its_board_is() {
        let mut rng = fastrand::Rng::with_seed(1);
        for grid in (1..=63).filter_map(|columns| Grid::around(1, columns)) {
            let canonicaliser = Canonicaliser::new(grid);
            for _ in 0..500 {
                let window = grid.left(rng.u32(1..=grid.columns))[0] & !grid.left(rng.u32(..grid.columns) / 2)[0];
                let word = (rng.i64(0..) >> rng.u32(..63)) << rng.u32(..20) & window;
                let expected = grid.board(&[word]).canonical(&Budget::default()).unwrap();
                assert_eq!(
                    canonicaliser.canonical(word),
                    grid.bits(&expected).map(|limbs| limbs[0]).ok_or(expected.extent()),
                    "{word} in {grid:?}"
                );
            }
        }
    }
}
