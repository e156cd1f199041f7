//! The built-ins that have machine code. The others are called in the evaluator.

use cranelift_codegen::ir::{Opcode, condcodes::IntCC};

use super::Compiler;
use super::arithmetic::EXACT_ROOTS;
use super::clauses::is_fused;
use super::domain::{Beyond, Universe};
use super::expression::as_word;
use crate::builtins::Builtin;
use crate::builtins::BuiltinId;
use crate::decline::Attempt;
use crate::jit::callout::Callee;
use crate::jit::operand::{Operand, field_type};
use crate::jit::stop::Stop;
use crate::jit::word::{Bounds, Word};
use crate::program::{Expr, ExprKind};
use crate::value::{Type, Value};

/// An operation that folds numbers into one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fold {
    Sum,
    Product,
    Xor,
    Count,
    Minimum,
    Maximum,
}

impl Fold {
    fn of(id: BuiltinId) -> Option<Self> {
        Some(match id {
            BuiltinId::Sum => Self::Sum,
            BuiltinId::Product => Self::Product,
            BuiltinId::Xor => Self::Xor,
            BuiltinId::Count => Self::Count,
            BuiltinId::Min => Self::Minimum,
            BuiltinId::Max => Self::Maximum,
            _ => return None,
        })
    }

    fn identity(self) -> Word {
        Word::constant(match self {
            Self::Sum | Self::Xor | Self::Count => 0,
            Self::Product => 1,
            Self::Minimum => i64::MAX,
            Self::Maximum => i64::MIN,
        })
    }
}

impl Compiler<'_> {
    pub(super) fn builtin(&mut self, call: &Expr, builtin: &'static Builtin, arguments: &[Expr]) -> Attempt<Operand> {
        let ty = &call.ty;
        if let Some(fold) = Fold::of(builtin.id).filter(|_| *ty == Type::Int) {
            if let (Fold::Minimum | Fold::Maximum, [set @ Expr { kind: ExprKind::Local(_), ty: Type::Set(_), .. }]) =
                (fold, arguments)
            {
                let members = self.value(set)?;
                return self.end_of(&members, fold == Fold::Maximum, &set.ty);
            }
            return Ok(self.fold_numbers(fold, arguments)?.into());
        }
        // These take their entries one by one, so the list is never built.
        match (builtin.id, arguments) {
            (BuiltinId::Any, [list]) => return Ok(self.has_truth(list, true)?.into()),
            (BuiltinId::All, [list]) => {
                let exception = self.has_truth(list, false)?;
                return Ok(self.not(exception).into());
            }
            (BuiltinId::Len, [list @ Expr { kind: ExprKind::Comprehension { clauses, entry }, .. }])
                if self.is_harmless(entry) =>
            {
                let entry = Box::new(Expr {
                    kind: ExprKind::Literal(Value::Bool(true)),
                    ty: Type::Bool,
                    span: list.span.clone(),
                });
                let kind = ExprKind::Comprehension { clauses: clauses.clone(), entry };
                let truths = Expr { kind, ty: Type::list(Type::Bool), span: list.span.clone() };
                return Ok(self.fold_numbers(Fold::Count, &[truths])?.into());
            }
            (BuiltinId::Join, [pieces, separator]) if pieces.ty.entry() == Some(Type::Str) => {
                return self.join_texts(pieces, separator);
            }
            (BuiltinId::First, [list @ Expr { kind: ExprKind::Comprehension { .. }, .. }]) => {
                return self.first(list, ty);
            }
            (BuiltinId::Set, [list]) => {
                return match self.universe_of(ty) {
                    Some(universe) => Ok(universe.operand(self.bits_of_members(list, universe, Beyond::Stop)?)),
                    None => self.set_of(ty, |c, add| c.each(list, add)),
                };
            }
            (BuiltinId::Board | BuiltinId::Rect, [first, ..]) if first.ty != Type::Str => {
                return self.bits_of_members(call, Universe::Cells, Beyond::Stop).map(Operand::Board);
            }
            _ if is_fused(call) => return self.collect(call),
            _ => {}
        }
        let operands = self.typed_values(arguments)?;
        match self.inline_builtin(builtin, &operands, ty)? {
            Some(result) => Ok(result),
            None => self.call_out(Callee::Builtin(builtin), &operands, ty),
        }
    }

    fn inline_builtin(
        &mut self,
        builtin: &'static Builtin,
        operands: &[(Operand, Type)],
        ty: &Type,
    ) -> Attempt<Option<Operand>> {
        let natural = |c: &mut Self, word: &Word, least| c.confine(*word, Bounds::new(least, i64::MAX), Stop::Failed);
        Ok(Some(match (builtin.id, operands) {
            (BuiltinId::Abs, [(Operand::Word(a), _)]) => self.absolute(*a).into(),
            (BuiltinId::Gcd, [(Operand::Word(a), _), (Operand::Word(b), _)]) => {
                self.greatest_common_divisor(*a, *b)?.into()
            }
            (BuiltinId::Isqrt, [(Operand::Word(a), _)]) => {
                let small = self.lies_within(*a, EXACT_ROOTS);
                self.choose(small, ty, |c, small| match small {
                    true => Ok(c.square_root(a.within(EXACT_ROOTS)).into()),
                    false => c.call_out(Callee::Builtin(builtin), operands, ty),
                })?
            }
            (BuiltinId::Str, [(Operand::Word(a), Type::Int)]) => {
                let natural = self.is_at_most(Word::ZERO, *a);
                self.choose(natural, ty, |c, natural| match natural {
                    true => c.decimal(a.within(Bounds::NATURAL)),
                    false => c.call_out(Callee::Builtin(builtin), operands, ty),
                })?
            }
            (BuiltinId::Int, [(text, _)]) => {
                let (plain, number) = self.parse(text)?;
                self.choose(plain, ty, |c, plain| match plain {
                    true => Ok(number.into()),
                    false => c.call_out(Callee::Builtin(builtin), operands, ty),
                })?
            }
            (BuiltinId::Popcount, [(Operand::Word(a), _)]) => {
                let a = natural(self, a, 0);
                self.count_bits(Opcode::Popcnt, a).into()
            }
            (BuiltinId::Ctz, [(Operand::Word(a), _)]) => {
                let a = natural(self, a, 1);
                self.count_bits(Opcode::Ctz, a).into()
            }
            (BuiltinId::BitLength, [(Operand::Word(a), _)]) => {
                let a = natural(self, a, 0);
                let zeros = self.count_bits(Opcode::Clz, a);
                let most = 64 - i64::from(a.bounds.high.leading_zeros());
                self.subtract(Word::constant(64), zeros).within(Bounds::new(0, most)).into()
            }
            (BuiltinId::Digits, [(Operand::Word(number), _), (Operand::Word(base), _)]) => {
                self.digits(*number, *base)?
            }
            (BuiltinId::Min | BuiltinId::Max, [(first, first_type), rest @ ..]) => {
                let better =
                    if builtin.id == BuiltinId::Min { IntCC::SignedLessThan } else { IntCC::SignedGreaterThan };
                if rest.is_empty() {
                    return self.best_of(first, better, first_type).map(Some);
                }
                rest.iter().try_fold(first.clone(), |best, (other, _)| {
                    let replace = self.relate(better, other, &best, ty)?;
                    self.pick(replace, other, &best, ty)
                })?
            }
            (BuiltinId::Canonical, [(Operand::Board(bits), _)]) => self.canonical(bits)?,
            (BuiltinId::Len, [(list, _)]) => self.length(list)?.into(),
            (BuiltinId::First | BuiltinId::Last, [(list, list_type)]) => {
                self.end_of(list, builtin.id == BuiltinId::Last, list_type)?
            }
            (BuiltinId::Sort, [(list, Type::Str)]) => self.sort(list, Type::Int)?,
            (BuiltinId::Sort, [(list, _)]) => self.sort(list, field_type(ty, 0))?,
            (BuiltinId::Replace, [(text, _), (old, _), (new, _)]) => self.replace(text, old, new)?,
            (BuiltinId::Str, [(text, Type::Str)]) => text.clone(),
            (BuiltinId::Chr, [(Operand::Word(number), _)]) => {
                let number = self.confine(*number, Bounds::new(0, char::MAX as i64), Stop::Failed);
                let is_surrogate = self.lies_within(number, Bounds::new(0xd800, 0xdfff));
                let is_character = self.not(is_surrogate);
                self.guard(is_character, Stop::Failed);
                Operand::from_iter([number.into()])
            }
            (BuiltinId::Reverse, [(list, _)]) => self.reverse(list, ty)?,
            (BuiltinId::Remove, [(list, list_type), (Operand::Word(index), _)]) if list_type == ty => {
                self.remove(list, *index, ty)?
            }
            (BuiltinId::Ord, [(letter, _)]) => {
                let length = self.length(letter)?;
                self.confine(length, Bounds::only(1), Stop::Failed);
                self.entry(letter, Word::ZERO, &Type::Str)?
            }
            _ => return Ok(None),
        }))
    }

    /// Of several numbers, or of the entries of one collection.
    fn fold_numbers(&mut self, fold: Fold, arguments: &[Expr]) -> Attempt<Word> {
        let (total, depth) = (self.variable(fold.identity()), self.depth);
        let any = self.variable(Word::ZERO);
        // The total is followed exactly for as long as no branch or loop comes between.
        let (mut exact, mut entries) = (Some(fold.identity()), None::<Bounds>);
        let mut take = |c: &mut Compiler<'_>, entry: Operand| {
            let entry = as_word(&entry)?;
            entries = Some(entries.map_or(entry.bounds, |bounds| bounds.hull(entry.bounds)));
            exact = exact.filter(|_| c.depth == depth);
            let before = exact.unwrap_or_else(|| c.get(total, Bounds::ANY));
            let after = match fold {
                Fold::Sum => c.add(before, entry),
                Fold::Product => c.multiply(before, entry),
                Fold::Xor => c.xor(before, entry),
                Fold::Count => c.wrapping_add(before, entry),
                Fold::Minimum => c.minimum(before, entry),
                Fold::Maximum => c.maximum(before, entry),
            };
            exact = exact.and(Some(after));
            c.set(total, after);
            // Otherwise the total shows that there was an entry.
            if matches!(fold, Fold::Minimum | Fold::Maximum) && entry.bounds.contains(fold.identity().bounds.low) {
                c.set(any, Word::ONE);
            }
            Ok(())
        };
        match arguments {
            [Expr { kind: ExprKind::Comprehension { clauses, entry }, .. }] if fold == Fold::Count => {
                self.tally(clauses, entry, &mut take)?
            }
            [list] if list.ty != Type::Int => self.each_unordered(list, &mut take)?,
            _ => self.values(arguments)?.into_iter().try_for_each(|number| take(self, number))?,
        }
        let bounds = entries.unwrap_or(Bounds::only(0));
        let bounds = match fold {
            Fold::Minimum | Fold::Maximum => {
                let any = if exact.is_some() {
                    usize::from(entries.is_some()).into()
                } else {
                    let (total, any) = (self.get(total, Bounds::ANY), self.get(any, Bounds::TRUTH));
                    let has_changed = self.compare(IntCC::NotEqual, total, fold.identity());
                    self.or(any, has_changed)
                };
                self.guard(any, Stop::Failed);
                bounds
            }
            Fold::Xor => bounds.whole_bits(),
            _ if bounds.low >= 0 => Bounds::NATURAL,
            _ => Bounds::ANY,
        };
        Ok(exact.unwrap_or_else(|| self.get(total, bounds)))
    }

    fn first(&mut self, list: &Expr, ty: &Type) -> Attempt<Operand> {
        let mut found = self.collector(ty.clone());
        self.exists(|c, test| {
            c.each(list, &mut |c, entry| {
                c.push(&mut found, entry)?;
                test(c, Word::ONE.into())
            })
        })?;
        let found = self.finish(found)?;
        self.index(&found, Word::ZERO, &list.ty)
    }
}
