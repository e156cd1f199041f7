//! The geometry of boards, each as the bits of a [`Grid`](crate::jit::Grid).

use cranelift_codegen::ir::condcodes::IntCC;

use super::bits::{self, limb, span};
use super::cache::Table;
use super::{Body, Compiler, unsupported};
use crate::decline::Attempt;
use crate::jit::callout::{Callout, Kernel};
use crate::jit::operand::{Bits, Operand};
use crate::jit::word::{Bounds, Word};
use crate::value::{Board, Collective, Value};

/// A constant board with more squares than this in its rectangle gets no table of bits.
const MOST_SQUARES: u64 = 1 << 26;

impl Compiler<'_> {
    pub(super) fn columns(&self) -> Word {
        Word::constant(self.assumptions.grid.columns.into())
    }

    /// Whether a cell lies in a rectangle, and its place there, row by row; that is 0 if it does not.
    pub(super) fn place_of(&mut self, [row, column]: [Word; 2], rows: u32, columns: u32) -> (Word, Word) {
        let [rows, columns] = [rows, columns].map(|side| Word::constant(side.into()));
        let (in_rows, in_columns) =
            (self.compare(IntCC::UnsignedLessThan, row, rows), self.compare(IntCC::UnsignedLessThan, column, columns));
        let (inside, start) = (self.and(in_rows, in_columns), self.wrapping_multiply(row, columns));
        let place = self.wrapping_add(start, column);
        let last = (rows.bounds.high * columns.bounds.high - 1).max(0);
        (inside, self.select(inside, place, Word::ZERO).within(Bounds::new(0, last)))
    }

    pub(super) fn cell_at(&mut self, place: Word) -> Operand {
        let (row, column) = self.divide(place, self.columns());
        Operand::from_iter([row.into(), column.into()])
    }

    /// `cell in board`.
    pub(super) fn has_cell(&mut self, board: &Operand, cell: &Operand) -> Attempt<Word> {
        let (cell, grid) = (coordinates(cell)?, self.assumptions.grid);
        let (inside, bit) = match board {
            Operand::Opaque(Value::Board(large)) => {
                let (rows, columns) = large.extent();
                let squares = u64::from(rows) * u64::from(columns);
                if squares > MOST_SQUARES {
                    return unsupported("so large a board");
                }
                let mut words = vec![0; squares as usize / 64 + 1];
                for place in large.cells().map(|(row, column)| (row * columns + column) as usize) {
                    words[place / 64] |= 1 << (place % 64);
                }
                let (table, (inside, place)) = (self.embed_words(words), self.place_of(cell, rows, columns));
                let index = self.shift_right(place, Word::constant(6));
                let word = self.load_from(table, index, Bounds::ANY);
                (inside, self.shift_down(word, place))
            }
            _ => {
                let ((inside, place), bits) = (self.place_of(cell, grid.rows, grid.columns), self.board(board)?);
                (inside, self.has_bit(&bits, place))
            }
        };
        Ok(self.and(bit, inside))
    }

    /// The squares of the grid whose row, for the axis 0, or column, for the axis 1, is below `end`.
    pub(super) fn squares_before(&mut self, axis: usize, end: Word) -> Bits {
        let grid = self.assumptions.grid;
        let end = self.clamp(end, 0, [grid.rows, grid.columns][axis].into());
        if axis == 0 {
            let end = self.multiply(end, self.columns());
            return self.bits_below(end, grid.squares());
        }
        let left = |columns| bits::constant(&grid.left(columns));
        match end.known() {
            Some(columns) => left(columns as u32),
            None => self.row_of(Table::Left, end, grid.squares(), || (0..=grid.columns).map(left).collect()),
        }
    }

    /// The squares of the grid from which the step of so many rows and columns leads to a cell of the board.
    pub(super) fn squares_reaching(&mut self, bits: &[Word], [down, right]: [Word; 2]) -> Bits {
        let grid = self.assumptions.grid;
        let [down, right] =
            [(down, grid.rows), (right, grid.columns)].map(|(by, side)| self.clamp(by, -i64::from(side), side.into()));
        let start = self.multiply(down, self.columns());
        let from = self.add(start, right);
        let moved = self.window(bits, from, grid.limbs());
        let [first, end] = [Word::ZERO, self.columns()].map(|column| {
            let column = self.subtract(column, right);
            self.squares_before(1, column)
        });
        let unwrapped = self.bits_without(&end, &first);
        self.common_bits(&unwrapped, &moved)
    }

    /// Each shifted copy of a shape that is known and not empty.
    pub(super) fn each_placement(&mut self, bits: &[Word], shape: &Board, body: &mut Body<'_>) -> Attempt {
        let (grid, shape) = (self.assumptions.grid, shape.cornered());
        let Some(copy) = grid.bits(&shape) else { return Ok(()) };
        let mut anchors = bits::constant(&grid.left(grid.columns - shape.extent().1 + 1));
        for (row, column) in shape.cells() {
            let shifted = self.window(bits, Word::constant((row * grid.columns + column).into()), grid.limbs());
            anchors = self.common_bits(&anchors, &shifted);
        }
        self.each_copy(&bits::constant(&copy), (&anchors, Word::ZERO), body)
    }

    /// The same for any shape.
    pub(super) fn each_placement_of(&mut self, bits: &[Word], shape: &[Word], body: &mut Body<'_>) -> Attempt {
        // An empty shape has one copy.
        let (any, first) = (self.any_bit(shape), self.lowest_place(shape));
        let first = self.select(any, first, Word::ZERO);
        let start = |index| self.select(any, limb(bits, index), usize::from(index == 0).into());
        let start: Bits = (0..bits.len().max(1)).map(start).collect();
        let (anchors, origin) = (self.bits_variable(&start, span(bits).max(1)), self.divide(first, self.columns()));
        self.each_bit(shape, &mut |c, place| {
            let (row, column) = c.divide(place, c.columns());
            let step = [c.subtract(row, origin.0), c.subtract(column, origin.1)];
            let (before, reaching) = (c.get_bits(&anchors), c.squares_reaching(bits, step));
            let after = c.common_bits(&before, &reaching);
            c.set_bits(&anchors, &after);
            Ok(())
        })?;
        let anchors = self.get_bits(&anchors);
        self.each_copy(shape, (&anchors, first), body)
    }

    /// The shape with its place `origin` moved to each of the anchors, from which it lies inside the grid.
    fn each_copy(&mut self, shape: &[Word], (anchors, origin): (&[Word], Word), body: &mut Body<'_>) -> Attempt {
        let grid = self.assumptions.grid;
        self.each_bit(anchors, &mut |c, anchor| {
            let from = c.subtract(origin, anchor);
            let copy = match grid.limbs() == 1 && origin == Word::ZERO {
                true => vec![c.shift_up(limb(shape, 0), anchor)],
                false => c.window(shape, from, grid.limbs()),
            };
            let inside = |(index, limb): (usize, Word)| limb.within(Bounds::of_limb(grid.squares(), index));
            body(c, Operand::Board(copy.into_iter().enumerate().map(inside).collect()))
        })
    }

    pub(super) fn each_region(&mut self, bits: &[Word], body: &mut Body<'_>) -> Attempt {
        let (columns, joined) = (self.columns().bounds.low, self.joined_leftwards(bits));
        let grow = |c: &mut Self, region: &[Word]| {
            let (next, held) = (c.window(region, Word::constant(-1), bits.len()), c.common_bits(region, &joined));
            let (starts, leftwards) = (c.common_bits(&joined, &next), c.window(&held, Word::ONE, bits.len()));
            // The carry of an addition runs along a whole row at once, or as far as the limb goes.
            let run = |(&start, &joined): (&Word, &Word)| {
                let carried = c.wrapping_add(joined, start);
                let run = c.xor(carried, joined);
                c.and(run, joined)
            };
            let rightwards: Bits = starts.iter().zip(&joined).map(run).collect();
            let row = [starts, rightwards, leftwards]
                .iter()
                .fold(region.to_vec(), |all, more| c.combine_bits(Collective::Union, &all, more));
            let [down, up] = [-columns, columns].map(|from| c.window(&row, Word::constant(from), bits.len()));
            let near = c.combine_bits(Collective::Union, &down, &up);
            let near = c.common_bits(bits, &near);
            Ok(c.combine_bits(Collective::Union, &row, &near))
        };
        self.each_piece(bits, grow, |c, region| body(c, Operand::Board(region)))
    }

    /// The cells that have a neighbour on their left.
    fn joined_leftwards(&mut self, bits: &[Word]) -> Bits {
        let moved = self.window(bits, Word::constant(-1), bits.len());
        let joined = self.common_bits(bits, &moved);
        self.bits_without(&joined, &bits::constant(&self.assumptions.grid.left(1)))
    }

    /// How many pairs of cells share an edge.
    pub fn neighbouring_pairs(&mut self, bits: Bits) -> Word {
        let above = self.window(&bits, self.columns(), bits.len());
        let pairs = [self.joined_leftwards(&bits), self.common_bits(&bits, &above)];
        let [across, down] = pairs.map(|pairs| self.bit_count(&pairs));
        self.add(across, down)
    }

    pub(super) fn canonical(&mut self, bits: &[Word]) -> Attempt<Operand> {
        let grid = self.assumptions.grid;
        if grid.squares() < 64 {
            return Ok(Operand::Board([self.canonical_word(bits[0], grid.columns)?].into_iter().collect()));
        }
        let at = self.allot(grid.limbs());
        self.store_bits(at, Word::ZERO, bits, grid.squares());
        self.run_callout(Callout::Kernel(Kernel::Canonical { at, grid }));
        Ok(Operand::Board(self.load_bits(at, Word::ZERO, grid.squares())))
    }
}

pub fn coordinates(cell: &Operand) -> Attempt<[Word; 2]> {
    match cell {
        Operand::Fields(fields) if let [Operand::Word(row), Operand::Word(column)] = fields[..] => Ok([row, column]),
        _ => unsupported("such a cell"),
    }
}
