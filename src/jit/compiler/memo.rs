//! Keeping sets that depend on a few small numbers only, such as the squares that a queen on one of them attacks.

use cranelift_codegen::ir::condcodes::IntCC;

use super::Compiler;
use super::clauses::Step;
use crate::decline::Attempt;
use crate::jit::operand::{Bits, Operand};
use crate::jit::word::{Bounds, Word};
use crate::program::{Expr, LocalId, Pattern};

/// In one table. A power of two.
const SLOTS: i64 = 1 << 12;

const MOST_KEY_WORDS: usize = 4;

/// Larger numbers are likely to be whole positions, and so to come only once.
const KEYS: Bounds = Bounds::new(-1 << 31, 1 << 31);

/// Whether it is constant, or made of a few numbers.
fn is_numbers(operand: &Operand) -> bool {
    match operand {
        Operand::Word(word) => KEYS.hull(word.bounds) == KEYS,
        Operand::Fields(fields) => fields.iter().all(is_numbers),
        _ => operand.is_in_registers() && operand.words().iter().all(|word| word.known().is_some()),
    }
}

impl Compiler<'_> {
    /// The numbers that fix the values of these locals, if a few do.
    fn key_of(&self, locals: impl IntoIterator<Item = LocalId>) -> Option<Vec<Word>> {
        let mut key = Vec::new();
        for source in locals.into_iter().flat_map(|local| self.sources(local)) {
            for word in self.bindings.bound[source.index()].as_ref().filter(|operand| is_numbers(operand))?.words() {
                if word.known().is_none() && !key.contains(&word) {
                    key.push(word);
                }
            }
        }
        (key.len() <= MOST_KEY_WORDS).then_some(key)
    }

    /// The same for what steps read, beside the entry that `pattern` is bound to.
    pub(super) fn key_of_steps(&self, pattern: &Pattern, steps: &[Step<'_>]) -> Option<Vec<Word>> {
        let patterns =
            steps.iter().filter_map(|step| if let Step::Where(pattern, _) = step { Some(*pattern) } else { None });
        let own: Vec<_> = patterns.chain([pattern]).flat_map(Pattern::locals).collect();
        self.key_of(steps.iter().flat_map(|step| step.expression().free_locals()).filter(|local| !own.contains(local)))
    }

    /// A new table, and the place in it of so many words that belong to `key`. They are zero until they are written,
    /// and again whenever another key has had the place.
    pub(super) fn slot(&mut self, key: &[Word], words: usize) -> Attempt<(usize, Word)> {
        let span = |word: &Word| word.bounds.high - word.bounds.low + 1;
        let keys = key.iter().map(span).fold(1, i64::saturating_mul);
        let index = key.iter().fold(Word::ZERO, |index, word| {
            let offset = self.subtract(*word, Word::constant(word.bounds.low));
            let start =
                self.wrapping_multiply(index, Word::constant(if keys <= SLOTS { span(word) } else { 0x9e37_79b1 }));
            self.wrapping_add(start, offset)
        });
        if keys <= SLOTS {
            return Ok((self.allot(keys as usize * words), self.wrapping_multiply(index, words.into())));
        }
        let (origin, index) =
            (self.allot(SLOTS as usize * (words + key.len())), self.and(index, Word::constant(SLOTS - 1)));
        let at = self.multiply(index, (words + key.len()).into());
        let owner = self.load_bits(origin + words, at, 64 * key.len());
        let differing = self.differing_bits(&owner, key);
        let differing = self.any_bit(&differing);
        self.when(differing, |c| {
            c.store_bits(origin, at, &[], 64 * words);
            c.store_bits(origin + words, at, key, 64 * key.len());
            Ok(())
        })?;
        Ok((origin, at))
    }

    /// The `size` bits that `compute` makes of `expression`, kept for the next time if a few numbers fix them.
    pub(super) fn remembered_bits(
        &mut self,
        expression: &Expr,
        size: usize,
        compute: impl FnOnce(&mut Self) -> Attempt<Bits>,
    ) -> Attempt<Bits> {
        let Some(key) = self.key_of(expression.free_locals()) else { return compute(self) };
        let (origin, at) = self.slot(&key, 1 + size.div_ceil(64))?;
        let is_kept = self.load_from(origin, at, Bounds::TRUTH);
        let is_new = self.compare(IntCC::Equal, is_kept, Word::ZERO);
        self.when(is_new, |c| {
            let bits = compute(c)?;
            c.store_bits(origin + 1, at, &bits, size);
            c.store_in(origin, at, Word::ONE);
            Ok(())
        })?;
        Ok(self.load_bits(origin + 1, at, size))
    }
}
