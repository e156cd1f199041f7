//! The test for membership. A constant is looked up in a table of bits where it can be, and a set by bisection.

use cranelift_codegen::ir::condcodes::IntCC;

use super::Compiler;
use super::cache::Lookup;
use super::storage::ADDRESSES;
use crate::decline::Attempt;
use crate::jit::memory::{self, Image};
use crate::jit::operand::{Operand, field_type};
use crate::jit::word::{Bounds, Word};
use crate::limits;
use crate::value::{Type, Value};

/// A constant collection whose numbers lie in a box of fewer points than this is looked up in a bit table.
const MOST_TABLE_BITS: u64 = 1 << 26;

/// So few entries are quicker to compare one by one than to bisect.
const MOST_COMPARED: usize = 8;

impl Compiler<'_> {
    /// `item in whole`, where `ty` is the type of `whole`.
    pub(super) fn contains(&mut self, whole: &Operand, item: &Operand, ty: &Type) -> Attempt<Word> {
        if *ty == Type::Str {
            return self.contains_text(whole, item);
        }
        if *ty == Type::Board || matches!(whole, Operand::Board(_)) {
            return self.has_cell(whole, item);
        }
        match (whole, item) {
            (Operand::Mask(mask), &Operand::Word(number)) => return Ok(self.has_bit(mask, number)),
            (&Operand::Range { first, step, .. }, &Operand::Word(number)) => {
                let (offset, length) = (self.subtract(number, first), self.length(whole)?);
                let (index, remainder) = self.divide(offset, step);
                let (inside, hit) = (self.compare(IntCC::UnsignedLessThan, index, length), self.not(remainder));
                return Ok(self.and(inside, hit));
            }
            _ => {}
        }
        let entry_type = field_type(ty, 0);
        if let Some(constant) = self.known(whole, ty).filter(|known| known.as_items().is_some()) {
            match (self.lookup(&constant, &entry_type)?, numbers_of(item)) {
                (Lookup::Bits { sides, table }, Some(numbers)) => {
                    return Ok(self.bit(&numbers, &sides, table));
                }
                (Lookup::Ascending(members), _) if !item.is_opaque() => return self.bisect(&members, item, ty),
                _ => {}
            }
        } else if matches!((whole, ty), (Operand::Stored(_), Type::Set(_))) {
            return self.bisect(whole, item, ty);
        }
        self.exists(|c, test| {
            c.each_entry(whole, &mut |c, entry| {
                let same = c.equal(&entry, item, &entry_type)?;
                test(c, same.into())
            })
        })
    }

    /// Made once for each constant, however often the code that reads it is copied.
    fn lookup(&mut self, constant: &Value, entry_type: &Type) -> Attempt<Lookup> {
        if let Some((_, lookup)) = self.lookups.iter().find(|(known, _)| known == constant) {
            return Ok(lookup.clone());
        }
        self.runtime.budget.reserve(constant.entry_count() * size_of::<Value>())?;
        self.runtime.budget.spend(constant.entry_count() as u64)?;
        // An entry with no form in words equals nothing that the code can hold.
        let grid = self.assumptions.grid;
        let has_words = |entry: &Value| Image::of(entry, entry_type, 0, limits::COLLECTION, grid).is_ok();
        let members: Vec<_> = constant.entries().filter(has_words).collect();
        let lookup = match bit_table(&members) {
            Some((sides, words)) => Lookup::Bits { sides, table: self.embed_words(words) },
            None if constant.entry_count() <= MOST_COMPARED && members.len() == constant.entry_count() => Lookup::Scan,
            None => match self.embed_list(&Value::set(members), &Type::set(entry_type.clone()))? {
                Some(members) => Lookup::Ascending(members.into()),
                None => Lookup::Scan,
            },
        };
        self.lookups.push((constant.clone(), lookup.clone()));
        Ok(lookup)
    }

    /// Whether an ascending list in memory has `item`.
    fn bisect(&mut self, members: &Operand, item: &Operand, ty: &Type) -> Attempt<Word> {
        let (length, entry_type) = (self.length(members)?, field_type(ty, 0));
        let [low, left, found] = [Word::ZERO, length, Word::ZERO].map(|word| self.variable(word));
        self.when(length, |c| {
            c.repeat_while(|c| {
                let (from, count) = (c.get(low, ADDRESSES), c.get(left, ADDRESSES));
                let half = c.shift_right(count, Word::ONE);
                let middle = c.add(from, half);
                let entry = c.entry(members, middle, ty)?;
                let is_past = c.relate(IntCC::SignedGreaterThan, &entry, item, &entry_type)?;
                let (from, count) = (c.select(is_past, from, middle), c.subtract(count, half));
                c.set(low, from);
                c.set(left, count);
                Ok(c.compare(IntCC::SignedGreaterThan, count, Word::ONE))
            })?;
            let place = c.get(low, ADDRESSES);
            let entry = c.entry(members, place, ty)?;
            let same = c.equal(&entry, item, &entry_type)?;
            c.set(found, same);
            Ok(())
        })?;
        Ok(self.get(found, Bounds::TRUTH))
    }

    /// The bit for a point in a table of the box with these sides.
    fn bit(&mut self, point: &[Word], sides: &[Bounds], table: usize) -> Word {
        let (mut inside, mut place, mut points) = (Word::ONE, Word::ZERO, 1);
        for (&number, &side) in point.iter().zip(sides) {
            let (within, span) = (self.lies_within(number, side), side.high - side.low + 1);
            let offset = self.wrapping_subtract(number, Word::constant(side.low));
            let start = self.wrapping_multiply(place, Word::constant(span));
            (inside, place, points) = (self.and(inside, within), self.wrapping_add(start, offset), points * span);
        }
        let place = self.select(inside, place, Word::ZERO).within(Bounds::new(0, points - 1));
        let (index, place) = self.divide(place, Word::constant(64));
        let word = self.load_from(table, index, Bounds::ANY);
        let shifted = self.shift_right(word, place);
        self.and(shifted, inside)
    }
}

/// The words of a number or of a tuple of numbers.
fn numbers_of(item: &Operand) -> Option<Vec<Word>> {
    (!item.is_opaque()).then(|| item.words())
}

/// Appends the numbers of a number or a tuple of them; `None` for any other value.
fn flatten(value: &Value, numbers: &mut Vec<i64>) -> Option<()> {
    match value {
        Value::Tuple(fields) => fields.iter().try_for_each(|field| flatten(field, numbers)),
        _ => memory::word(value).map(|number| numbers.push(number)),
    }
}

/// The sides of the box around points, and a bit for each point of it, if they are not too many.
fn bit_table(points: &[Value]) -> Option<(Vec<Bounds>, Vec<i64>)> {
    let mut numbers = Vec::new();
    points.iter().try_for_each(|point| flatten(point, &mut numbers))?;
    let dimensions = numbers.len().checked_div(points.len()).filter(|&dimensions| dimensions > 0)?;
    let side = |axis| numbers[axis..].iter().step_by(dimensions).map(|&at| Bounds::only(at)).reduce(Bounds::hull);
    let sides = (0..dimensions).map(side).collect::<Option<Vec<_>>>()?;
    let span = |side: &Bounds| side.high.abs_diff(side.low).saturating_add(1);
    let size = Some(sides.iter().map(span).fold(1, u64::saturating_mul)).filter(|&size| size < MOST_TABLE_BITS)?;
    let mut table = vec![0; size.div_ceil(64) as usize];
    for point in numbers.chunks(dimensions) {
        let place = point.iter().zip(&sides).fold(0, |place, (at, side)| place * span(side) + at.abs_diff(side.low));
        table[place as usize / 64] |= 1 << (place % 64);
    }
    Some((sides, table))
}
