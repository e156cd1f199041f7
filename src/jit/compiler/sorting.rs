//! Sorting lists of any entries.

use cranelift_codegen::ir::condcodes::IntCC;

use super::Compiler;
use super::expression::as_word;
use super::storage::{ADDRESSES, MOST_FIELDS};
use crate::decline::Attempt;
use crate::jit::operand::{Operand, Stored};
use crate::jit::word::{Bounds, Word};
use crate::value::Type;

/// A list of fewer entries is sorted by plain insertion, which is quickest for one that a move has hardly disturbed.
const LONG: i64 = 48;

impl Compiler<'_> {
    /// Sorts a few numbers in registers by Batcher's network, and anything else in memory.
    pub(super) fn sort(&mut self, list: &Operand, entry: Type) -> Attempt<Operand> {
        let fields = match list {
            Operand::Fields(fields) if entry == Type::Int && fields.len() <= MOST_FIELDS / 2 => fields,
            _ => return self.sort_stored(list, entry, true),
        };
        let mut words = fields.iter().map(as_word).collect::<Attempt<Vec<_>>>()?;
        let powers = || (0..usize::BITS).map(|bit| 1_usize << bit);
        for merged in powers().take_while(|&merged| merged < fields.len()) {
            for gap in powers().rev().filter(|&gap| gap <= merged) {
                for low in (gap % merged..fields.len() - gap).filter(|low| (low - gap % merged) % (2 * gap) < gap) {
                    if low / (2 * merged) == (low + gap) / (2 * merged) {
                        let (a, b) = (words[low], words[low + gap]);
                        (words[low], words[low + gap]) = (self.minimum(a, b), self.maximum(a, b));
                    }
                }
            }
        }
        Ok(words.into_iter().map(Operand::from).collect())
    }

    /// A sorted copy, with or without the `repeats`.
    pub(super) fn sort_stored(&mut self, entries: &Operand, entry: Type, repeats: bool) -> Attempt<Operand> {
        let copy = self.copy(entries, entry)?;
        let copy = self.finish_stored(copy)?;
        self.sort_in_place(copy, repeats)
    }

    /// Shell's method, for a list in a buffer of its own.
    pub(super) fn sort_in_place(&mut self, list: Stored, repeats: bool) -> Attempt<Operand> {
        let (is_long, third) =
            (self.is_at_most(Word::constant(LONG), list.length), self.divide(list.length, 3.into()).0);
        let first_gap = self.select(is_long, third, Word::ONE);
        let gaps = self.variable(first_gap);
        self.repeat_while(|c| {
            let gap = c.get(gaps, Bounds::new(1, first_gap.bounds.high));
            let last = c.subtract(list.length, Word::ONE);
            c.count(gap, last, |c, index| c.insert(&list, index, gap))?;
            // Odd gaps, each a little under half of the one before.
            let scaled = c.multiply(gap, 7.into());
            let shrunk = c.shift_right(scaled, 4.into());
            let next = c.or(shrunk, Word::ONE);
            c.set(gaps, next);
            Ok(c.compare(IntCC::NotEqual, gap, Word::ONE))
        })?;
        if repeats {
            return Ok(list.into());
        }
        let (some, last) = (self.minimum(list.length, Word::ONE), self.subtract(list.length, Word::ONE));
        let kept = self.variable(some);
        self.count(Word::ONE, last, |c, index| {
            let end = c.get(kept, ADDRESSES);
            let before = c.subtract(end, Word::ONE);
            let ((words, own), (_, earlier)) = (c.held_at(&list, index), c.held_at(&list, before));
            let is_new = c.relate(IntCC::NotEqual, &own, &earlier, &list.entry)?;
            c.put_at(&list, end, &words);
            c.advance(kept, is_new);
            Ok(())
        })?;
        Ok(Stored { length: self.get(kept, Bounds::new(0, list.length.bounds.high)), ..list }.into())
    }

    /// Moves an entry back, `gap` places at a time, past those that are greater.
    fn insert(&mut self, list: &Stored, index: Word, gap: Word) -> Attempt {
        let ((words, own), hole) = (self.held_at(list, index), self.variable(index));
        self.escapable(|c, found| {
            c.repeat_while(|c| {
                let place = c.get(hole, ADDRESSES);
                let before = c.subtract(place, gap).within(ADDRESSES);
                let (moved, earlier) = c.held_at(list, before);
                let is_greater = c.relate(IntCC::SignedGreaterThan, &earlier, &own, &list.entry)?;
                c.leave_unless(is_greater, found);
                c.put_at(list, place, &moved);
                c.set(hole, before);
                Ok(c.is_at_most(gap, before))
            })
        })?;
        let place = self.get(hole, ADDRESSES);
        self.put_at(list, place, &words);
        Ok(())
    }

    /// An entry's words, and its value. The lists inside it stay where they are.
    fn held_at(&mut self, list: &Stored, index: Word) -> (Vec<Word>, Operand) {
        let at = self.entry_address(list.start, index, &list.entry);
        (self.load_bits(0, at, 64 * self.width(&list.entry)), self.read(at, &list.entry, list.bounds))
    }

    fn put_at(&mut self, list: &Stored, index: Word, words: &[Word]) {
        let at = self.entry_address(list.start, index, &list.entry);
        self.store_bits(0, at, words, 64 * words.len());
    }
}
