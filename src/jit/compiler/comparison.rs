//! Comparing values.

use cranelift_codegen::ir::condcodes::IntCC;

use super::domain::Beyond;
use super::expression::as_word;
use super::{Compiler, unsupported};
use crate::decline::Attempt;
use crate::jit::operand::{Bits, Operand, field_type};
use crate::jit::word::{Bounds, Word};
use crate::program::{Comparison, Expr};
use crate::value::Type;

/// `None` for `in` and `not in`.
pub fn relation(comparison: Comparison) -> Option<IntCC> {
    Some(match comparison {
        Comparison::Equal => IntCC::Equal,
        Comparison::NotEqual => IntCC::NotEqual,
        Comparison::Less => IntCC::SignedLessThan,
        Comparison::LessOrEqual => IntCC::SignedLessThanOrEqual,
        Comparison::Greater => IntCC::SignedGreaterThan,
        Comparison::GreaterOrEqual => IntCC::SignedGreaterThanOrEqual,
        Comparison::In | Comparison::NotIn => return None,
    })
}

impl Compiler<'_> {
    /// `left op a op b ...`
    pub(super) fn chain(&mut self, left: &Operand, left_type: &Type, rest: &[(Comparison, Expr)]) -> Attempt<Word> {
        let [(comparison, side), rest @ ..] = rest else { return Ok(Word::ONE) };
        let is_search = relation(*comparison).is_none() && rest.is_empty();
        let right = if is_search { self.haystack(side)? } else { self.value(side)? };
        let holds = match relation(*comparison) {
            Some(relation) => self.relate(relation, left, &right, &left_type.join(&side.ty).unwrap_or(Type::Never))?,
            None => {
                let found = self.contains(&right, left, &side.ty)?;
                if *comparison == Comparison::In { found } else { self.not(found) }
            }
        };
        if rest.is_empty() {
            return Ok(holds);
        }
        let arm = |c: &mut Self, truth| Ok(if truth { c.chain(&right, &side.ty, rest)? } else { Word::ZERO }.into());
        as_word(&self.nested(&side.span, |c| c.choose(holds, &Type::Bool, arm))?)
    }

    pub(super) fn relate(&mut self, relation: IntCC, a: &Operand, b: &Operand, ty: &Type) -> Attempt<Word> {
        let (a, b) = match (a, b, relation) {
            (Operand::Word(a), Operand::Word(b), _) => (*a, *b),
            (_, _, IntCC::Equal | IntCC::NotEqual) => (self.equal(a, b, ty)?, Word::ONE),
            _ => (self.order(a, b, ty)?, Word::ZERO),
        };
        Ok(self.compare(relation, a, b))
    }

    pub(super) fn equal(&mut self, a: &Operand, b: &Operand, ty: &Type) -> Attempt<Word> {
        let (a, b) = match (a, b) {
            (Operand::Word(a), Operand::Word(b)) => (*a, *b),
            _ if let Some((a, b)) = self.as_bits(a, b, ty)? => {
                let differing = self.differing_bits(&a, &b);
                (self.any_bit(&differing), Word::ZERO)
            }
            _ if let Some(coding) = self.shared_coding(a, b) => {
                let (a, b) = (Operand::from(self.spelt(a, &coding)?), Operand::from(self.spelt(b, &coding)?));
                let differing = self.differing_bits(&a.words(), &b.words());
                (self.any_bit(&differing), Word::ZERO)
            }
            (Operand::Fields(a), Operand::Fields(b)) if a.len() == b.len() => {
                let mut all = Word::ONE;
                for (index, (a, b)) in a.iter().zip(b.iter()).enumerate() {
                    let same = self.equal(a, b, &field_type(ty, index))?;
                    all = if index == 0 { same } else { self.and(all, same) };
                }
                return Ok(all);
            }
            _ => {
                let (left, right) = (self.length(a)?, self.length(b)?);
                let alike = self.compare(IntCC::Equal, left, right);
                let arm = |c: &mut Self, alike| Ok(if alike { c.order(a, b, ty)? } else { Word::ONE }.into());
                (as_word(&self.choose(alike, &Type::Int, arm)?)?, Word::ZERO)
            }
        };
        Ok(self.compare(IntCC::Equal, a, b))
    }

    /// The bits of two sets or boards, if they are best compared so.
    fn as_bits(&mut self, a: &Operand, b: &Operand, ty: &Type) -> Attempt<Option<(Bits, Bits)>> {
        let universe = self.shared_universe(a, b, ty).filter(|_| !a.is_opaque() && !b.is_opaque());
        let Some(universe) = universe else { return Ok(None) };
        Ok(Some((self.bits_of(a, universe, Beyond::Stop)?, self.bits_of(b, universe, Beyond::Stop)?)))
    }

    /// -1, 0 or 1.
    fn order(&mut self, a: &Operand, b: &Operand, ty: &Type) -> Attempt<Word> {
        match (a, b) {
            (Operand::Word(a), Operand::Word(b)) => {
                let more = self.compare(IntCC::SignedGreaterThan, *a, *b);
                let less = self.compare(IntCC::SignedLessThan, *a, *b);
                Ok(self.subtract(more, less))
            }
            (Operand::Fields(a), Operand::Fields(b)) => {
                let mut order = Word::constant(a.len().cmp(&b.len()) as i64);
                for (index, (a, b)) in a.iter().zip(b.iter()).enumerate().rev() {
                    let here = self.order(a, b, &field_type(ty, index))?;
                    order = self.select(here, here, order);
                }
                Ok(order)
            }
            _ if let Some((a, b)) = self.as_bits(a, b, ty)? => Ok(self.order_of_bits(&a, &b)),
            _ if let Some(coding) = self.shared_coding(a, b) => {
                let (a, b) = (self.spelt(a, &coding)?, self.spelt(b, &coding)?);
                let by_length = self.order(&a.length.into(), &b.length.into(), &Type::Int)?;
                Ok(self.order_of_planes(&a, &b, by_length))
            }
            _ if matches!(ty, Type::List(_) | Type::Set(_) | Type::Str | Type::Board) => {
                let (a, b) = (self.indexable(a, ty)?, self.indexable(b, ty)?);
                let (left, right) = (self.length(&a)?, self.length(&b)?);
                let (shared, by_length) =
                    (self.minimum(left, right), self.order(&left.into(), &right.into(), &Type::Int)?);
                let order = self.variable(Word::ZERO);
                self.escapable(|c, decided| {
                    c.count_below(shared, |c, index| {
                        let (a, b) = (c.entry(&a, index, ty)?, c.entry(&b, index, ty)?);
                        let here = c.order(&a, &b, &field_type(ty, 0))?;
                        c.set(order, here);
                        let tie = c.not(here);
                        c.leave_unless(tie, decided);
                        Ok(())
                    })?;
                    c.set(order, by_length);
                    Ok(())
                })?;
                Ok(self.get(order, Bounds::new(-1, 1)))
            }
            _ => unsupported("comparing such values"),
        }
    }
}
