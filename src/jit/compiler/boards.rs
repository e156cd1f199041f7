//! Boards, each as the bits of a [`Grid`](crate::jit::Grid).

use cranelift_codegen::ir::{Opcode, condcodes::IntCC};

use super::{Body, Compiler, unsupported};
use crate::builtins::BuiltinId;
use crate::decline::Attempt;
use crate::jit::callout::{Callout, Kernel};
use crate::jit::grid::Canonicaliser;
use crate::jit::memory::OUTSIDE;
use crate::jit::operand::Operand;
use crate::jit::stop::Stop;
use crate::jit::word::{Bounds, Word};
use crate::program::{Expr, ExprKind};
use crate::value::{Board, Collective, Type, Value};

/// A constant board with more squares than this in its rectangle gets no table of bits.
const MOST_SQUARES: u64 = 1 << 26;

/// What becomes of a cell that lies past the grid.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Beyond {
    Stop,
    /// The board only serves to take cells away or to keep them, so such a cell changes nothing.
    Ignore,
    /// As `Ignore`, and a cell that no board can hold is no error either.
    Clip,
}

impl Compiler<'_> {
    /// The bits of a board.
    pub fn board(&mut self, board: &Operand) -> Attempt<Word> {
        match board {
            Operand::Board(bits) => Ok(*bits),
            _ => self.board_of(Beyond::Stop, |c, add| c.each_entry(board, add)),
        }
    }

    /// `board(cells)`.
    pub(super) fn board_of_cells(&mut self, cells: &Expr) -> Attempt<Operand> {
        self.board_of(Beyond::Stop, |c, add| c.each_member(cells, add)).map(Operand::Board)
    }

    fn board_of(&mut self, beyond: Beyond, cells: impl FnOnce(&mut Self, &mut Body<'_>) -> Attempt) -> Attempt<Word> {
        let bits = self.variable(Word::ZERO);
        cells(self, &mut |c, cell| {
            let sides = Bounds::new(0, crate::limits::BOARD_SIDE as i64 - 1);
            let [row, column] = coordinates(&cell)?
                .map(|at| if beyond == Beyond::Clip { at } else { c.confine(at, sides, Stop::Failed) });
            let (inside, place) = c.place_of([row, column], c.assumptions.grid.rows(), c.assumptions.grid.columns);
            if beyond == Beyond::Stop {
                c.rarely_unless(inside, |c| {
                    c.store(OUTSIDE.into(), row);
                    c.store((OUTSIDE + 1).into(), column);
                    c.guard(Word::ZERO, Stop::OffGrid);
                });
            }
            let (bit, before) = (c.wrapping_shift_left(inside, place), c.get(bits, Bounds::NATURAL));
            let after = c.or(before, bit);
            c.set(bits, after);
            Ok(())
        })?;
        Ok(self.get(bits, Bounds::NATURAL))
    }

    /// Whether a cell lies in a rectangle, and its place there, row by row; that is 0 if it does not.
    fn place_of(&mut self, [row, column]: [Word; 2], rows: u32, columns: u32) -> (Word, Word) {
        let [rows, columns] = [rows, columns].map(|side| Word::constant(side.into()));
        let (in_rows, in_columns) =
            (self.compare(IntCC::UnsignedLessThan, row, rows), self.compare(IntCC::UnsignedLessThan, column, columns));
        let (inside, start) = (self.and(in_rows, in_columns), self.wrapping_multiply(row, columns));
        let place = self.wrapping_add(start, column);
        let last = (rows.bounds.high * columns.bounds.high - 1).max(0);
        (inside, self.select(inside, place, Word::ZERO).within(Bounds::new(0, last)))
    }

    pub(super) fn combine_boards(&mut self, operator: Collective, a: &Expr, b: &Expr) -> Attempt<Operand> {
        let is_clipped = matches!(a.kind, ExprKind::Builtin(builtin, _) if builtin.clips());
        let (a, b) = if is_clipped && operator == Collective::Intersection { (b, a) } else { (a, b) };
        let a = self.value(a)?;
        let (a, beyond) = (self.board(&a)?, if operator == Collective::Union { Beyond::Stop } else { Beyond::Ignore });
        let b = match &b.kind {
            ExprKind::Builtin(builtin, from) if builtin.id == BuiltinId::Board && from[0].ty != Type::Str => self
                .board_of(if builtin.clips() { Beyond::Clip } else { beyond }, |c, add| c.each_member(&from[0], add))?,
            _ => match self.value(b)? {
                Operand::Board(bits) => bits,
                other => self.board_of(beyond, |c, add| c.each_entry(&other, add))?,
            },
        };
        Ok(Operand::Board(self.combine_masks(operator, a, b)))
    }

    /// `cell in board`.
    pub(super) fn has_cell(&mut self, board: &Operand, cell: &Operand) -> Attempt<Word> {
        let (cell, grid) = (coordinates(cell)?, self.assumptions.grid);
        let (inside, word, place) = match board {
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
                let (index, place) = self.divide(place, Word::constant(64));
                (inside, self.load_from(table, index, Bounds::ANY), place)
            }
            _ => {
                let (inside, place) = self.place_of(cell, grid.rows(), grid.columns);
                (inside, self.board(board)?, place)
            }
        };
        let shifted = self.shift_right(word, place);
        Ok(self.and(shifted, inside))
    }

    pub(super) fn each_cell(&mut self, bits: Word, body: &mut Body<'_>) -> Attempt {
        self.each_bit(bits, &mut |c, place| {
            let (row, column) = c.divide(place, Word::constant(c.assumptions.grid.columns.into()));
            body(c, Operand::from_iter([row.into(), column.into()]))
        })
    }

    /// Each shifted copy of a shape that is not empty.
    pub(super) fn each_placement(&mut self, bits: Word, shape: &Board, body: &mut Body<'_>) -> Attempt {
        let (grid, shape) = (self.assumptions.grid, shape.cornered());
        let Some(copy) = grid.word(&shape) else { return Ok(()) };
        let mut anchors = Word::constant(grid.left(grid.columns - shape.extent().1 + 1));
        for offset in (0..63).filter(|offset| copy >> offset & 1 == 1) {
            let shifted = self.shift_right(bits, Word::constant(offset));
            anchors = self.and(anchors, shifted);
        }
        self.each_bit(anchors, &mut |c, anchor| {
            let placed = c.wrapping_shift_left(Word::constant(copy), anchor);
            body(c, Operand::Board(placed.within(Bounds::NATURAL)))
        })
    }

    pub(super) fn each_region(&mut self, bits: Word, body: &mut Body<'_>) -> Attempt {
        let (columns, joined) = (Word::constant(self.assumptions.grid.columns.into()), self.joined_leftwards(bits));
        let grow = |c: &mut Self, region: Word| {
            // The carry of an addition runs along a whole row at once.
            let next = c.wrapping_add(region, region);
            let starts = c.and(next, joined);
            let carried = c.wrapping_add(joined, starts);
            let run = c.xor(carried, joined);
            let (rightwards, held) = (c.and(run, joined), c.and(region, joined));
            let leftwards = c.shift_right(held, Word::ONE);
            let row = [starts, rightwards, leftwards].into_iter().fold(region, |all, more| c.or(all, more));
            let (down, up) = (c.wrapping_shift_left(row, columns), c.shift_right(row, columns));
            let near = c.or(down, up);
            let near = c.and(near, bits);
            Ok(c.or(row, near))
        };
        self.each_piece(bits, grow, |c, region| body(c, Operand::Board(region)))
    }

    /// The cells that have a neighbour on their left.
    fn joined_leftwards(&mut self, bits: Word) -> Word {
        let moved = self.wrapping_add(bits, bits);
        let joined = self.and(bits, moved);
        self.and(joined, Word::constant(!self.assumptions.grid.left(1)))
    }

    /// How many pairs of cells share an edge.
    pub fn neighbouring_pairs(&mut self, bits: Word) -> Word {
        let above = self.shift_right(bits, Word::constant(self.assumptions.grid.columns.into()));
        let pairs = [self.joined_leftwards(bits), self.and(bits, above)];
        let [across, down] = pairs.map(|pairs| self.count_bits(Opcode::Popcnt, pairs));
        self.add(across, down)
    }

    pub(super) fn canonical(&mut self, bits: Word) -> Operand {
        let at = self.allot(1);
        self.store(at.into(), bits);
        self.run_callout(Callout::Kernel(Kernel::Canonical {
            at,
            canonicaliser: Box::new(Canonicaliser::new(self.assumptions.grid)),
        }));
        Operand::Board(self.load(at.into(), Bounds::NATURAL))
    }
}

fn coordinates(cell: &Operand) -> Attempt<[Word; 2]> {
    match cell {
        Operand::Fields(fields) if let [Operand::Word(row), Operand::Word(column)] = fields[..] => Ok([row, column]),
        _ => unsupported("such a cell"),
    }
}
