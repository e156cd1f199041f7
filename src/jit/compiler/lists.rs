//! Lists, strings and ranges.

use cranelift_codegen::ir::condcodes::IntCC;

use super::expression::as_word;
use super::storage::ADDRESSES;
use super::{Compiler, unsupported};
use crate::decline::Attempt;
use crate::jit::operand::{Operand, Stored, field_type};
use crate::jit::stop::Stop;
use crate::jit::word::{Bounds, Word};
use crate::limits;
use crate::program::Expr;
use crate::value::{Arithmetic, Type, Value};

/// What the language sees for an entry that a collection keeps: a character is a string.
pub fn present(entry: Operand, whole: &Type) -> Operand {
    if *whole == Type::Str { Operand::from_iter([entry]) } else { entry }
}

impl Compiler<'_> {
    pub(super) fn range(&mut self, from: &Expr, to: &Expr, inclusive: bool, step: Option<&Expr>) -> Attempt<Operand> {
        let (first, to) = (self.word(from)?, self.word(to)?);
        let step = step.map_or(Ok(Word::ONE), |step| self.word(step))?;
        self.guard(step, Stop::Failed);
        let rising = self.compare(IntCC::SignedGreaterThan, step, Word::ZERO);
        let margin = if inclusive { Word::ZERO } else { self.select(rising, Word::ONE, Word::constant(-1)) };
        Ok(Operand::Range { first, last: self.subtract(to, margin), step })
    }

    pub fn length(&mut self, list: &Operand) -> Attempt<Word> {
        match list {
            Operand::Fields(fields) => Ok(fields.len().into()),
            Operand::Stored(list) => Ok(list.length),
            Operand::Mask(bits) | Operand::Board(bits) => Ok(self.bit_count(bits)),
            Operand::Planes(list) => Ok(list.length),
            Operand::Opaque(Value::Board(board)) => Ok(board.len().into()),
            Operand::Range { first, last, step } => {
                let span = self.subtract(*last, *first);
                let steps = self.divide(span, *step).0;
                let length = self.add(steps, Word::ONE);
                Ok(self.maximum(length, Word::ZERO))
            }
            _ => unsupported("such a collection"),
        }
    }

    /// `list` in a form whose entries are cheap to reach by an index that is not known.
    pub fn indexable(&mut self, list: &Operand, ty: &Type) -> Attempt<Operand> {
        Ok(if matches!(list, Operand::Range { .. } | Operand::Planes(_)) {
            list.clone()
        } else {
            self.stored(list, ty)?.into()
        })
    }

    /// What `list` keeps at an index that the caller has checked.
    pub fn entry(&mut self, list: &Operand, index: Word, ty: &Type) -> Attempt<Operand> {
        let entry_type = field_type(ty, 0);
        match list {
            Operand::Stored(list) => {
                let at = self.entry_address(list.start, index, &list.entry);
                Ok(self.read(at, &list.entry, list.bounds))
            }
            Operand::Planes(list) => Ok(self.symbol_at(list, index).into()),
            Operand::Range { first, last, step } => {
                let offset = self.wrapping_multiply(index, *step);
                Ok(self.wrapping_add(*first, offset).within(first.bounds.hull(last.bounds)).into())
            }
            Operand::Fields(fields) if index.known().is_some() || fields.is_empty() => {
                let field = usize::try_from(index.bounds.low).ok().and_then(|index| fields.get(index));
                Ok(field.cloned().unwrap_or_else(|| Operand::placeholder(&entry_type)))
            }
            // Selecting keeps the inner lists of a grid in registers.
            Operand::Fields(fields)
                if fields.len() <= 2
                    || !matches!(fields[0], Operand::Word(_) | Operand::Stored(_))
                        && self.known(list, ty).is_none() =>
            {
                fields.iter().enumerate().skip(1).try_fold(fields[0].clone(), |chosen, (place, field)| {
                    let here = self.compare(IntCC::Equal, index, place.into());
                    self.pick(here, field, &chosen, &entry_type)
                })
            }
            _ => {
                let stored = self.stored(list, ty)?.into();
                self.entry(&stored, index, ty)
            }
        }
    }

    pub(super) fn index(&mut self, list: &Operand, index: Word, ty: &Type) -> Attempt<Operand> {
        let length = self.length(list)?;
        let inside = self.compare(IntCC::UnsignedLessThan, index, length);
        self.guard(inside, Stop::Failed);
        let index = index.within(Bounds::new(0, (length.bounds.high - 1).max(0)));
        if let (Operand::Stored(stored), Some(place)) = (list, index.known())
            && let Some(known) = &stored.known
            && let Some(entry) = crate::jit::entries(known).and_then(|mut all| all.nth(place as usize))
        {
            return Ok(present(self.embed(&entry, &stored.entry)?, ty));
        }
        if let Some((universe, masks)) = self.constant_masks(list, ty).filter(|_| index.known().is_none()) {
            return Ok(universe.operand(self.mask_among(&masks, index)));
        }
        Ok(present(self.entry(list, index, ty)?, ty))
    }

    pub(super) fn slice(&mut self, whole: &Expr, from: &Expr, to: Option<&Expr>, inclusive: bool) -> Attempt<Operand> {
        let (list, from) = (self.value(whole)?, self.word(from)?);
        let end = match to {
            Some(to) => {
                let to = self.word(to)?;
                self.add(to, usize::from(inclusive).into())
            }
            None => self.length(&list)?,
        };
        self.portion(&list, from, end, &whole.ty)
    }

    /// The entries from `from` to before `end`.
    pub(super) fn portion(&mut self, list: &Operand, from: Word, end: Word, ty: &Type) -> Attempt<Operand> {
        let length = self.length(list)?;
        // A slice of no entries may lie anywhere.
        let empty = self.is_at_most(end, from);
        let (from, end) = (self.select(empty, Word::ZERO, from), self.select(empty, Word::ZERO, end));
        for (a, b) in [(Word::ZERO, from), (end, length)] {
            let ordered = self.is_at_most(a, b);
            self.guard(ordered, Stop::Failed);
        }
        if let (Operand::Fields(fields), Some(from), Some(end)) = (list, from.known(), end.known()) {
            return Ok(fields.get(from as usize..end as usize).unwrap_or_default().iter().cloned().collect());
        }
        if let Operand::Planes(list) = list {
            let indices = Bounds::new(0, list.length.bounds.high);
            let length = self.wrapping_subtract(end, from).within(indices);
            return Ok(self.planes_from(list, from.within(indices), length).into());
        }
        let list = self.stored(list, ty)?;
        let start = self.entry_address(list.start, from.within(ADDRESSES), &list.entry);
        let length = self.wrapping_subtract(end, from).within(Bounds::new(0, list.length.bounds.high));
        Ok(Stored { start, length, known: None, ..list }.into())
    }

    pub(super) fn join(&mut self, a: &Operand, b: &Operand, ty: &Type) -> Attempt<Operand> {
        if let Some(coding) = self.likely_coding(a, b) {
            let (a, b) = (self.spelt(a, &coding)?, self.spelt(b, &coding)?);
            return Ok(self.concatenated(&a, &b).into());
        }
        let mut joined = self.copy(a, field_type(ty, 0))?;
        self.each_entry(b, &mut |c, entry| c.push(&mut joined, entry))?;
        self.finish(joined)
    }

    pub(super) fn repeat(&mut self, a: &Operand, b: &Operand, ty: &Type) -> Attempt<Operand> {
        let (list, times) = if let Operand::Word(times) = a { (b, *times) } else { (a, as_word(b)?) };
        let last = self.confine(times, Bounds::new(0, limits::COLLECTION as i64), Stop::Failed);
        let mut repeated = self.collector(field_type(ty, 0));
        self.each_entry(&Operand::Range { first: Word::ONE, last, step: Word::ONE }, &mut |c, _| {
            c.each_entry(list, &mut |c, entry| c.push(&mut repeated, entry))
        })?;
        self.finish(repeated)
    }

    pub(super) fn with(
        &mut self,
        whole: &Operand,
        path: &[Word],
        update: Option<Arithmetic>,
        value: &Operand,
        ty: &Type,
    ) -> Attempt<Operand> {
        let [index, path @ ..] = path else {
            let Some(operator) = update else { return Ok(value.clone()) };
            return Ok(self.arithmetic(operator, as_word(whole)?, as_word(value)?)?.into());
        };
        let old = self.index(whole, *index, ty)?;
        let mut new = self.with(&old, path, update, value, &ty.entry().unwrap_or(Type::Never))?;
        if *ty == Type::Str {
            let length = self.length(&new)?;
            self.confine(length, Bounds::only(1), Stop::Failed);
            new = self.entry(&new, Word::ZERO, ty)?;
        }
        if let (Operand::Planes(list), Operand::Word(symbol)) = (whole, &new) {
            let index = index.within(Bounds::new(0, (list.length.bounds.high - 1).max(0)));
            return Ok(self.planes_with(list, index, *symbol).into());
        }
        let entry_type = field_type(ty, 0);
        let mut changed = self.collector(entry_type.clone());
        self.each_indexed(whole, &mut |c, place, entry| {
            let here = c.compare(IntCC::Equal, place, *index);
            let entry = c.pick(here, &new, &entry, &entry_type)?;
            c.push(&mut changed, entry)
        })?;
        self.finish(changed)
    }

    /// The first or the last entry of any collection.
    pub(super) fn end_of(&mut self, list: &Operand, is_last: bool, ty: &Type) -> Attempt<Operand> {
        let (Operand::Mask(bits) | Operand::Board(bits)) = list else {
            let length = self.length(list)?;
            let index = if is_last { self.subtract(length, Word::ONE) } else { Word::ZERO };
            return self.index(list, index, ty);
        };
        let any = self.any_bit(bits);
        self.guard(any, Stop::Failed);
        let place = if is_last { self.highest_place(bits).within(Bounds::NATURAL) } else { self.lowest_place(bits) };
        Ok(if matches!(list, Operand::Mask(_)) { place.into() } else { self.cell_at(place) })
    }

    /// The first entry that no other stands in this relation to.
    pub(super) fn best_of(&mut self, list: &Operand, better: IntCC, ty: &Type) -> Attempt<Operand> {
        if matches!(ty, Type::Set(_) | Type::Board) {
            return self.end_of(list, better == IntCC::SignedGreaterThan, ty);
        }
        let (list, best) = (self.indexable(list, ty)?, self.variable(Word::ZERO));
        self.each_indexed(&list, &mut |c, index, entry| {
            let before = c.get(best, ADDRESSES);
            let held = c.entry(&list, before, ty)?;
            let replaces = c.relate(better, &entry, &held, &field_type(ty, 0))?;
            let after = c.select(replaces, index, before);
            c.set(best, after);
            Ok(())
        })?;
        let best = self.get(best, ADDRESSES);
        self.index(&list, best, ty)
    }

    pub(super) fn remove(&mut self, list: &Operand, index: Word, ty: &Type) -> Attempt<Operand> {
        self.index(list, index, ty)?;
        let (next, length) = (self.add(index, Word::ONE), self.length(list)?);
        let (before, after) = (self.portion(list, Word::ZERO, index, ty)?, self.portion(list, next, length, ty)?);
        self.join(&before, &after, ty)
    }

    pub fn reverse(&mut self, list: &Operand, ty: &Type) -> Attempt<Operand> {
        if let Operand::Fields(fields) = list {
            return Ok(fields.iter().rev().cloned().collect());
        }
        if let Operand::Planes(list) = list {
            return Ok(self.planes_reversed(list).into());
        }
        let list = self.indexable(list, ty)?;
        let length = self.length(&list)?;
        let last = self.subtract(length, Word::ONE);
        let mut reversed = self.collector(field_type(ty, 0));
        self.count(Word::ZERO, last, |c, index| {
            let mirrored = c.subtract(last, index);
            let entry = c.entry(&list, mirrored, ty)?;
            c.push(&mut reversed, entry)
        })?;
        self.finish(reversed)
    }
}
