//! `canonical` for a board of one word. A game that reduces by it spends much of its time here, so it has no loop.

use cranelift_codegen::ir::{Opcode, condcodes::IntCC};

use super::Compiler;
use crate::decline::Attempt;
use crate::jit::memory::OUTSIDE;
use crate::jit::stop::Stop;
use crate::jit::word::{Bounds, Word};

const PLACES: Bounds = Bounds::new(0, 63);

/// Fewer than 64 squares, row by row.
#[derive(Clone, Copy)]
struct Frame {
    rows: u32,
    columns: u32,
}

impl Frame {
    fn squares(self, is_wanted: impl Fn(u32, u32) -> bool) -> Word {
        let places =
            (0..self.rows * self.columns).filter(|place| is_wanted(place / self.columns, place % self.columns));
        Word::constant(places.map(|place| 1 << place).sum())
    }
}

/// The steps that reverse so many lines. In each, the lines of a mask change places with those so far on.
fn reversal(count: u32) -> Vec<(u64, u32)> {
    let (mut steps, mut starts, mut length) = (Vec::new(), 1_u64, count);
    while length > 1 {
        let (half, distance) = (length / 2, length.div_ceil(2));
        steps.push((starts * ((1 << half) - 1), distance));
        (starts, length) = (starts | starts << distance, half);
    }
    steps
}

fn number(number: u32) -> Word {
    Word::constant(number.into())
}

impl Compiler<'_> {
    /// The least of the images that are no taller than wide, in the corner. The grid has so many columns.
    pub(super) fn canonical_word(&mut self, bits: Word, columns: u32) -> Attempt<Word> {
        let (frame, result) = (Frame { rows: 63 / columns, columns }, self.variable(Word::ZERO));
        self.when(bits, |c| {
            let images = c.mirror_images(bits.within(Bounds::NATURAL), frame);
            let [above, below] = [images[0], images[1]].map(|image| c.empty_rows(image, frame));
            let [left, right] = c.empty_columns(images[0], frame);
            let (cornered, as_it_lies) = c.least_cornered(images, [above, below], [left, right], frame);
            c.set(result, as_it_lies);

            let (empty_rows, empty_columns) = (c.wrapping_add(above, below), c.wrapping_add(left, right));
            let height = c.wrapping_subtract(number(frame.rows), empty_rows);
            let width = c.wrapping_subtract(number(columns), empty_columns);
            let is_tall = c.compare(IntCC::SignedGreaterThanOrEqual, height, width);
            c.when(is_tall, |c| {
                let fits = c.compare(IntCC::SignedLessThanOrEqual, height, number(columns));
                c.rarely_unless(fits, |c| {
                    for (at, side) in [(OUTSIDE, width), (OUTSIDE + 1, height)] {
                        let last = c.wrapping_subtract(side, Word::ONE);
                        c.store(at.into(), last);
                    }
                    c.guard(Word::ZERO, Stop::OffGrid);
                });
                let transposed = c.transposed(cornered, frame);
                let images = c.mirror_images(transposed, frame);
                let below = c.wrapping_subtract(number(frame.rows), width);
                let right = c.wrapping_subtract(number(columns), height);
                let (_, turned) = c.least_cornered(images, [Word::ZERO, below], [Word::ZERO, right], frame);
                let (is_square, least) = (c.compare(IntCC::Equal, height, width), c.minimum(turned, as_it_lies));
                let chosen = c.select(is_square, least, turned);
                c.set(result, chosen);
                Ok(())
            })
        })?;
        Ok(self.get(result, Bounds::NATURAL))
    }

    /// Within the frame: as it is, upside down, from right to left, and both.
    fn mirror_images(&mut self, bits: Word, frame: Frame) -> [Word; 4] {
        // Methods and not closures: Rust 1.95 can miscompile two calls of closures with the same large arguments.
        let (flipped, mirrored) = (self.flipped(bits, frame), self.mirrored(bits, frame));
        let turned =
            if frame.rows < frame.columns { self.flipped(mirrored, frame) } else { self.mirrored(flipped, frame) };
        [bits, flipped, mirrored, turned]
    }

    fn flipped(&mut self, bits: Word, frame: Frame) -> Word {
        reversal(frame.rows).into_iter().fold(bits, |bits, (rows, distance)| {
            self.exchange(bits, frame.squares(|row, _| rows >> row & 1 == 1), distance * frame.columns)
        })
    }

    fn mirrored(&mut self, bits: Word, frame: Frame) -> Word {
        reversal(frame.columns).into_iter().fold(bits, |bits, (columns, distance)| {
            self.exchange(bits, frame.squares(|_, column| columns >> column & 1 == 1), distance)
        })
    }

    /// What must be flipped for the bits of `mask` to change places with those so much higher.
    fn exchanging(&mut self, bits: Word, mask: Word, distance: u32) -> Word {
        let higher = self.shift_right(bits, number(distance));
        let different = self.xor(bits, higher);
        let low = self.and(different, mask);
        let high = self.wrapping_shift_left(low, number(distance));
        self.or(low, high)
    }

    fn exchange(&mut self, bits: Word, mask: Word, distance: u32) -> Word {
        let flips = self.exchanging(bits, mask, distance);
        self.xor(bits, flips).within(Bounds::NATURAL)
    }

    /// For a board within the largest square in the frame's corner.
    fn transposed(&mut self, bits: Word, frame: Frame) -> Word {
        let side = frame.rows.min(frame.columns);
        let transposed = (1..side).fold(bits, |transposed, offset| {
            let diagonal = frame.squares(|row, column| column < side && column == row + offset);
            let flips = self.exchanging(bits, diagonal, offset * (frame.columns - 1));
            self.xor(transposed, flips)
        });
        transposed.within(Bounds::NATURAL)
    }

    /// Those above the first cell.
    fn empty_rows(&mut self, bits: Word, frame: Frame) -> Word {
        let first = self.count_bits(Opcode::Ctz, bits);
        // The reciprocal is exact enough for so small a place.
        let scaled = self.wrapping_multiply(first, number(u32::div_ceil(1 << 16, frame.columns)));
        self.shift_right(scaled, number(16))
    }

    /// Those on the left of all cells, and those on their right.
    fn empty_columns(&mut self, bits: Word, frame: Frame) -> [Word; 2] {
        let spans = (0..).map(|power| 1 << power).take_while(|&span| span < frame.rows);
        let folded = spans.fold(bits, |bits, span| {
            let lower = self.shift_right(bits, number(span * frame.columns));
            self.or(bits, lower)
        });
        let used = self.and(folded, frame.squares(|row, _| row == 0));
        let above = self.count_bits(Opcode::Clz, used);
        [self.count_bits(Opcode::Ctz, used), self.wrapping_subtract(above, number(64 - frame.columns))]
    }

    /// Moves the mirror images of a board with these margins into the corner. Gives the first, and the least.
    fn least_cornered(&mut self, images: [Word; 4], rows: [Word; 2], columns: [Word; 2], frame: Frame) -> (Word, Word) {
        let rows = rows.map(|rows| self.wrapping_multiply(rows, number(frame.columns)));
        let [a, b, c, d] = std::array::from_fn(|image| {
            let margin = self.wrapping_add(rows[image % 2], columns[image / 2]);
            self.shift_right(images[image], margin.within(PLACES))
        });
        let (upright, mirrored) = (self.minimum(a, b), self.minimum(c, d));
        (a, self.minimum(upright, mirrored))
    }
}
