//! Sets of small numbers as the bits of several words, the *limbs*. The lowest comes first, and one that is left out
//! is zero.

use cranelift_codegen::ir::{InstBuilder, Opcode, condcodes::IntCC};
use cranelift_frontend::Variable;

use super::Compiler;
use super::cache::Table;
use crate::decline::Attempt;
use crate::jit::operand::Bits;
use crate::jit::word::{Bounds, Word};
use crate::value::Collective;

const ALL: Word = Word::constant(-1);

/// Bits that the code changes, none of them at `size` or past it.
pub struct BitsVariable {
    limbs: Vec<Variable>,
    size: usize,
}

pub fn limb(bits: &[Word], index: usize) -> Word {
    bits.get(index).copied().unwrap_or(Word::ZERO)
}

/// No bit is set at this place or past it.
pub fn span(bits: &[Word]) -> usize {
    let Some(last) = bits.iter().rposition(|&limb| limb != Word::ZERO) else { return 0 };
    let Bounds { low, high } = bits[last].bounds;
    64 * last + if low < 0 { 64 } else { high.max(1).ilog2() as usize + 1 }
}

pub fn constant(limbs: &[i64]) -> Bits {
    limbs.iter().map(|&limb| Word::constant(limb)).collect()
}

/// The first so many places.
pub fn full(size: usize) -> Bits {
    let ones = |index: usize| u64::MAX >> (64 - (size - 64 * index).min(64));
    (0..size.div_ceil(64)).map(|index| Word::constant(ones(index) as i64)).collect()
}

impl Compiler<'_> {
    /// Shifts zeros in at the top. Only the lowest six bits of `by` count.
    pub fn shift_down(&mut self, word: Word, by: Word) -> Word {
        if let Some(by) = by.known() {
            match (by & 63, word.known()) {
                (0, _) => return word,
                (by, Some(word)) => return Word::constant((word as u64 >> by) as i64),
                _ => {}
            }
        }
        let least = if by.bounds.low >= 0 && by.bounds.high < 64 { by.bounds.low } else { 0 };
        let highest = if word.bounds.low < 0 { u64::MAX } else { word.bounds.high as u64 } >> least;
        let bounds = i64::try_from(highest).map_or(Bounds::ANY, |high| Bounds::new(0, high));
        let (word, by) = (self.raw(word), self.raw(by));
        Word::new(self.builder.ins().ushr(word, by), bounds)
    }

    /// Bits fall off at the top. Only the lowest six bits of `by` count.
    pub fn shift_up(&mut self, word: Word, by: Word) -> Word {
        if word == Word::ZERO || by == Word::ZERO {
            return word;
        }
        let by = if by.bounds.low >= 0 && by.bounds.high < 64 { by } else { self.and(by, Word::constant(63)) };
        self.wrapping_shift_left(word, by)
    }

    /// The 64 bits from the place `by` of `low` on, with `high` above them.
    pub fn funnel(&mut self, low: Word, high: Word, by: Word) -> Word {
        let (doubled, rest) = (self.shift_up(high, Word::ONE), self.xor(by, Word::constant(63)));
        let (low, high) = (self.shift_down(low, by), self.shift_up(doubled, rest));
        self.or(low, high)
    }

    /// A word of so many ones, from 0 to 63.
    pub(super) fn ones(&mut self, count: Word) -> Word {
        let (power, most) = (self.shift_up(Word::ONE, count), count.bounds.high.clamp(0, 63));
        self.wrapping_subtract(power, Word::ONE).within(Bounds::new(0, i64::MAX >> (63 - most)))
    }

    pub(super) fn clamp(&mut self, word: Word, low: i64, high: i64) -> Word {
        let word = self.maximum(word, Word::constant(low));
        self.minimum(word, Word::constant(high))
    }

    /// Not zero if any bit is set.
    pub fn any_bit(&mut self, bits: &[Word]) -> Word {
        bits.iter().fold(Word::ZERO, |any, &limb| self.or(any, limb))
    }

    pub(super) fn bit_count(&mut self, bits: &[Word]) -> Word {
        let count = bits.iter().filter(|&&limb| limb != Word::ZERO).fold(Word::ZERO, |count, &limb| {
            let own = self.count_bits(Opcode::Popcnt, limb);
            self.add(count, own)
        });
        count.within(Bounds::new(0, span(bits) as i64))
    }

    pub fn combine_bits(&mut self, operator: Collective, a: &[Word], b: &[Word]) -> Bits {
        let combined = |index| match (operator, limb(a, index), limb(b, index)) {
            (Collective::Union, a, b) => self.or(a, b),
            (Collective::Intersection, a, ALL) | (Collective::Difference, a, Word::ZERO) => a,
            (Collective::Intersection, a, b) => self.and(a, b),
            (_, a, b) => {
                let others = self.xor(b, ALL);
                self.and(a, others)
            }
        };
        (0..if operator == Collective::Union { a.len().max(b.len()) } else { a.len() }).map(combined).collect()
    }

    pub(super) fn common_bits(&mut self, a: &[Word], b: &[Word]) -> Bits {
        self.combine_bits(Collective::Intersection, a, b)
    }

    pub(super) fn bits_without(&mut self, a: &[Word], b: &[Word]) -> Bits {
        self.combine_bits(Collective::Difference, a, b)
    }

    pub(super) fn differing_bits(&mut self, a: &[Word], b: &[Word]) -> Bits {
        (0..a.len().max(b.len())).map(|index| self.xor(limb(a, index), limb(b, index))).collect()
    }

    /// `bits` if `condition` is not zero, and otherwise none.
    pub(super) fn bits_if(&mut self, condition: Word, bits: &[Word]) -> Bits {
        bits.iter().map(|&limb| self.select(condition, limb, Word::ZERO)).collect()
    }

    /// The set of `place` alone, or the empty one if `present` is 0 and not 1. `place` is below `size`.
    pub fn one_bit(&mut self, place: Word, present: Word, size: usize) -> Bits {
        let (index, offset) = self.divide(place, Word::constant(64));
        let bit = self.shift_up(present, if size <= 64 { place } else { offset });
        let own = |own: usize| {
            let here = self.compare(IntCC::Equal, index, own.into());
            self.select(here, bit, Word::ZERO)
        };
        if size <= 64 { vec![bit] } else { (0..size.div_ceil(64)).map(own).collect() }
    }

    /// Whether the bit at `place`, which may be any number, is set.
    pub(super) fn has_bit(&mut self, bits: &[Word], place: Word) -> Word {
        let index = self.shift_right(place, Word::constant(6));
        let word = bits.iter().enumerate().fold(Word::ZERO, |word, (own, &limb)| {
            let here = self.compare(IntCC::Equal, index, own.into());
            self.select(here, limb, word)
        });
        let shifted = self.shift_down(word, place);
        self.and(shifted, Word::ONE)
    }

    /// The places below both `end`, which may be any number, and `size`.
    pub(super) fn bits_below(&mut self, end: Word, size: usize) -> Bits {
        let end = self.clamp(end, 0, size as i64);
        match end.known() {
            Some(end) => full(end as usize),
            None if size < 64 => vec![self.ones(end)],
            None => self.row_of(Table::Below(size), end, size, || (0..=size).map(full).collect()),
        }
    }

    /// One of the constant sets that `rows` makes, of `size` places each. The caller has checked the index.
    pub(super) fn row_of(&mut self, table: Table, index: Word, size: usize, rows: impl FnOnce() -> Vec<Bits>) -> Bits {
        let limbs = size.div_ceil(64);
        let at = self.tables.iter().find(|known| known.0 == table).map(|known| known.1).unwrap_or_else(|| {
            let words = |row: Bits| (0..limbs).map(move |index| limb(&row, index).bounds.low);
            let at = self.embed_words(rows().into_iter().flat_map(words).collect());
            self.tables.push((table, at));
            at
        });
        let start = self.wrapping_multiply(index, limbs.into());
        self.load_bits(at, start, size)
    }

    /// The caller vouches for `size`.
    pub(super) fn load_bits(&mut self, origin: usize, at: Word, size: usize) -> Bits {
        (0..size.div_ceil(64)).map(|index| self.load_from(origin + index, at, Bounds::of_limb(size, index))).collect()
    }

    pub(super) fn store_bits(&mut self, origin: usize, at: Word, bits: &[Word], size: usize) {
        (0..size.div_ceil(64)).for_each(|index| self.store_in(origin + index, at, limb(bits, index)));
    }

    /// So many limbs of the bits from the place `from` on, which may be any number.
    pub fn window(&mut self, bits: &[Word], from: Word, limbs: usize) -> Bits {
        let bits = &bits[..span(bits).div_ceil(64)];
        let from = self.clamp(from, -64 * limbs as i64, 64 * bits.len() as i64);
        let (first, offset) = self.divide(from, Word::constant(64));
        let words: Vec<_> = if let Some(first) = first.known() {
            (first..).take(limbs + 1).map(|at| usize::try_from(at).map_or(Word::ZERO, |at| limb(bits, at))).collect()
        } else if limbs == 1 && bits.len() == 1 {
            let [own, next] = [0, -1].map(|at| self.compare(IntCC::Equal, first, Word::constant(at)));
            [own, next].map(|here| self.select(here, bits[0], Word::ZERO)).into()
        } else {
            // The words on both sides of the copy stay zero.
            let origin = self.allot(2 * limbs + bits.len() + 1);
            self.store_bits(origin + limbs, Word::ZERO, bits, 64 * bits.len());
            self.load_bits(origin + limbs, first, 64 * (limbs + 1))
        };
        let moved = |pair: &[Word]| if offset == Word::ZERO { pair[0] } else { self.funnel(pair[0], pair[1], offset) };
        words.windows(2).map(moved).collect()
    }

    /// The place of the lowest bit, which is there.
    pub(super) fn lowest_place(&mut self, bits: &[Word]) -> Word {
        let place = bits.iter().enumerate().rev().fold(None, |later, (index, &limb)| {
            let zeros = self.count_bits(Opcode::Ctz, limb);
            let own = self.add(zeros, (64 * index).into());
            Some(later.map_or(own, |later| self.select(limb, own, later)))
        });
        place.unwrap_or(Word::ZERO).within(Bounds::new(0, span(bits).max(1) as i64 - 1))
    }

    /// The place of the highest bit, or -1.
    pub fn highest_place(&mut self, bits: &[Word]) -> Word {
        let place = bits.iter().enumerate().fold(ALL, |earlier, (index, &limb)| {
            let zeros = self.count_bits(Opcode::Clz, limb);
            let own = self.subtract((64 * index + 63).into(), zeros);
            self.select(limb, own, earlier)
        });
        place.within(Bounds::new(-1, span(bits) as i64 - 1))
    }

    /// -1, 0 or 1, as the ascending lists of their places compare.
    pub(super) fn order_of_bits(&mut self, a: &[Word], b: &[Word]) -> Word {
        let differing = self.differing_bits(a, b);
        let (differ, place) = (self.any_bit(&differing), self.lowest_place(&differing));
        // The one that has this place is the less, unless the other ends before it.
        let (in_a, last_of_a, last_of_b) = (self.has_bit(a, place), self.highest_place(a), self.highest_place(b));
        let last_of_other = self.select(in_a, last_of_b, last_of_a);
        let has_ended = self.compare(IntCC::SignedLessThan, last_of_other, place);
        let is_less = self.xor(in_a, has_ended);
        let order = self.select(is_less, ALL, Word::ONE);
        self.select(differ, order, Word::ZERO)
    }

    pub fn bits_variable(&mut self, initial: &[Word], size: usize) -> BitsVariable {
        BitsVariable { limbs: (0..size.div_ceil(64)).map(|index| self.variable(limb(initial, index))).collect(), size }
    }

    pub fn get_bits(&mut self, variable: &BitsVariable) -> Bits {
        let limbs = variable.limbs.iter().enumerate();
        limbs.map(|(index, &limb)| self.get(limb, Bounds::of_limb(variable.size, index))).collect()
    }

    pub(super) fn set_bits(&mut self, variable: &BitsVariable, bits: &[Word]) {
        variable.limbs.iter().enumerate().for_each(|(index, &own)| self.set(own, limb(bits, index)));
    }

    pub fn add_bits(&mut self, variable: &BitsVariable, more: &[Word]) {
        let before = self.get_bits(variable);
        let after = self.combine_bits(Collective::Union, &before, more);
        self.set_bits(variable, &after);
    }

    /// Emits `body` for the place of each bit, ascending.
    pub fn each_bit(&mut self, bits: &[Word], body: &mut dyn FnMut(&mut Compiler<'_>, Word) -> Attempt) -> Attempt {
        let size = span(bits);
        let places = Bounds::new(0, size as i64 - 1);
        let mut each_in = |c: &mut Self, word: Word, start: Word| {
            c.when(word, |c| {
                let left = c.variable(word);
                c.repeat_while(|c| {
                    let bits = c.get(left, Bounds::ANY);
                    let zeros = c.count_bits(Opcode::Ctz, bits);
                    let place = c.add(start, zeros).within(places);
                    body(c, place)?;
                    let below = c.wrapping_subtract(bits, Word::ONE);
                    let rest = c.and(bits, below);
                    c.set(left, rest);
                    Ok(rest)
                })
            })
        };
        if size == 0 {
            return Ok(());
        }
        let members = self.bit_count(bits);
        self.charge(members);
        if size <= 64 {
            return each_in(self, bits[0], Word::ZERO);
        }
        let copy = self.allot(size.div_ceil(64));
        self.store_bits(copy, Word::ZERO, bits, size);
        self.count_few(Word::ZERO, ((size - 1) / 64).into(), |c, index| {
            let (word, start) = (c.load_from(copy, index, Bounds::ANY), c.multiply(index, Word::constant(64)));
            each_in(c, word, start)
        })
    }

    /// Emits `body` for each piece of a set: what `grow` makes in the end of the lowest bit that is left.
    pub(super) fn each_piece(
        &mut self,
        bits: &[Word],
        grow: impl FnOnce(&mut Self, &[Word]) -> Attempt<Bits>,
        body: impl FnOnce(&mut Self, Bits) -> Attempt,
    ) -> Attempt {
        let (size, any) = (span(bits), self.any_bit(bits));
        self.when(any, |c| {
            let left = c.bits_variable(bits, size);
            c.charge((8 * size.div_ceil(64)).into());
            c.repeat_while(|c| {
                let (bits, mut earlier) = (c.get_bits(&left), Word::ZERO);
                let lowest = |&limb: &Word| {
                    let negated = c.wrapping_subtract(Word::ZERO, limb);
                    let (lowest, is_late) = (c.and(limb, negated), earlier);
                    earlier = c.or(earlier, limb);
                    c.select(is_late, Word::ZERO, lowest)
                };
                let lowest: Bits = bits.iter().map(lowest).collect();
                let piece = c.bits_variable(&lowest, size);
                c.repeat_while(|c| {
                    let before = c.get_bits(&piece);
                    let after = grow(c, &before)?;
                    c.set_bits(&piece, &after);
                    let [grown, partial] = [&before, &bits].map(|other| {
                        let differing = c.differing_bits(&after, other);
                        c.any_bit(&differing)
                    });
                    Ok(c.select(partial, grown, Word::ZERO))
                })?;
                let piece = c.get_bits(&piece);
                let rest = c.differing_bits(&bits, &piece);
                c.set_bits(&left, &rest);
                body(c, piece)?;
                Ok(c.any_bit(&rest))
            })
        })
    }
}
