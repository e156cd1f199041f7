//! `canonical` for a board of several words. It picks the image that [`Board::canonical`] picks.

use std::cmp::Ordering;

use num_traits::{AsPrimitive, PrimInt};
use smallvec::SmallVec;

use super::grid::Grid;
use crate::budget::Budget;
use crate::value::Board;

/// Row by row, with column 0 as the lowest bit.
type Rows<Row> = SmallVec<[Row; 24]>;

/// Turns the board in place. If the result lies past the grid, gives its rows and columns.
pub fn canonical(limbs: &mut [i64], grid: Grid) -> Result<(), (u32, u32)> {
    match grid.rows.max(grid.columns) {
        ..=64 => turn::<u64>(limbs, grid),
        65..=128 => turn::<u128>(limbs, grid),
        _ => {
            let board = grid.board(limbs);
            // So few cells pass no limit of a budget that has none of its own.
            let turned = board.canonical(&Budget::default()).unwrap_or(board);
            limbs.copy_from_slice(&grid.bits(&turned).ok_or_else(|| turned.extent())?);
            Ok(())
        }
    }
}

fn turn<Row: PrimInt + AsPrimitive<u64>>(limbs: &mut [i64], grid: Grid) -> Result<(), (u32, u32)>
where
    u64: AsPrimitive<Row>,
{
    let Some(last) = limbs.iter().rposition(|&limb| limb != 0) else { return Ok(()) };
    let (stride, row_bits) = (grid.columns as usize, 8 * size_of::<Row>());
    let first = limbs.iter().position(|&limb| limb != 0).unwrap_or(0);
    let top = (64 * first + limbs[first].trailing_zeros() as usize) / stride;
    let bottom = (64 * last + (limbs[last] as u64).ilog2() as usize) / stride;
    let word_at = |place: usize| {
        let [low, high] = [0, 1].map(|next| limbs.get(place / 64 + next).map_or(0, |&limb| u128::from(limb as u64)));
        ((low | high << 64) >> (place % 64)) as u64
    };
    let row = |row: usize| {
        let pieces = (0..row_bits).step_by(64).map(|from| word_at(row * stride + from).as_() << from);
        pieces.fold(Row::zero(), |row, piece| row | piece) & Row::max_value() >> (row_bits - stride)
    };
    let mut rows: Rows<Row> = (top..=bottom).map(row).collect();
    let used = rows.iter().fold(Row::zero(), |used, &row| used | row);
    rows.iter_mut().for_each(|row| *row = *row >> used.trailing_zeros() as usize);
    let (height, width) = (rows.len(), row_bits - (used.leading_zeros() + used.trailing_zeros()) as usize);

    let is_small = Board::is_small(height as u32, width as u32);
    let order = if is_small { as_numbers } else { as_lists };
    let lying = (!is_small || height <= width).then(|| (least_mirror_image(&rows, width, order), width));
    let turned =
        (!is_small || height >= width).then(|| (least_mirror_image(&transposed(&rows, width), height, order), height));
    let Some((rows, width)) = lying.into_iter().chain(turned).min_by(|a, b| order(&a.0, &b.0)) else { return Ok(()) };
    if rows.len() > grid.rows as usize || width > stride {
        return Err((rows.len() as u32, width as u32));
    }
    limbs.fill(0);
    for (start, &row) in (0..).step_by(stride).zip(&rows) {
        for from in (0..width).step_by(64) {
            let (place, piece) = (start + from, u128::from((row >> from).as_()) << ((start + from) % 64));
            limbs[place / 64] |= piece as i64;
            if piece >> 64 != 0 {
                limbs[place / 64 + 1] |= (piece >> 64) as i64;
            }
        }
    }
    Ok(())
}

/// As the bits of a small board compare.
fn as_numbers<Row: PrimInt>(a: &[Row], b: &[Row]) -> Ordering {
    a.iter().rev().cmp(b.iter().rev())
}

/// As the ascending lists of equally many cells compare.
fn as_lists<Row: PrimInt>(a: &[Row], b: &[Row]) -> Ordering {
    let difference = a.iter().zip(b).find(|(a, b)| a != b);
    difference.map_or(Ordering::Equal, |(a, b)| b.reverse_bits().cmp(&a.reverse_bits()))
}

#[inline]
fn least_mirror_image<Row: PrimInt>(rows: &[Row], width: usize, order: fn(&[Row], &[Row]) -> Ordering) -> Rows<Row> {
    let mirrored: Rows<Row> = rows.iter().map(|row| row.reverse_bits() >> (8 * size_of::<Row>() - width)).collect();
    let [flipped, turned] = [rows, &mirrored].map(|rows| rows.iter().rev().copied().collect::<Rows<Row>>());
    Rows::from_slice([rows, &mirrored, &flipped, &turned].into_iter().min_by(|a, b| order(a, b)).unwrap_or(rows))
}

fn transposed<Row: PrimInt>(rows: &[Row], width: usize) -> Rows<Row> {
    let column =
        |column: usize| rows.iter().rev().fold(Row::zero(), |bits, &row| bits << 1 | row >> column & Row::one());
    (0..width).map(column).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limbs_are_turned_as_their_board_is() {
        let (mut rng, budget) = (fastrand::Rng::with_seed(1), Budget::default());
        for (rows, columns) in [(8, 8), (9, 10), (12, 12), (19, 19), (3, 64), (64, 3), (2, 100), (70, 2), (1, 200)] {
            let grid = Grid::around(rows, columns).unwrap();
            for _ in 0..200 {
                let [rows, columns] = [rows, columns].map(|side| rng.u32(..side) / 3..rng.u32(side / 3..side) + 1);
                let density = rng.u8(1..9);
                let cells = rows.flat_map(|row| columns.clone().map(move |column| (row, column)));
                let board = Board::from_ascending(cells.filter(|_| rng.u8(..8) < density).collect());
                let (expected, mut limbs) = (board.canonical(&budget).unwrap(), grid.bits(&board).unwrap());
                let turned = canonical(&mut limbs, grid).map(|()| limbs);
                assert_eq!(turned, grid.bits(&expected).ok_or(expected.extent()), "{board:?} in {grid:?}");
            }
        }
    }
}
