//! Reading a condition as a [`Test`], if it is one that can be put to all the entries of a loop at once.

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};

use super::Compiler;
use super::bits;
use super::clauses::Step;
use super::comparison::relation;
use super::domain::{ALONG, Domain, Entries, Meaning, Symbol, Test};
use crate::builtins::BuiltinId;
use crate::jit::memory;
use crate::jit::operand::Operand;
use crate::program::{Comparison, Expr, ExprKind};
use crate::value::{Arithmetic, Value};

/// A longer condition is tested entry by entry. This also bounds the recursion here.
const MOST_OPERATIONS: usize = 200;

fn literal(expression: &Expr) -> Option<&Value> {
    if let ExprKind::Literal(value) = &expression.kind { Some(value) } else { None }
}

fn operands(expression: &Expr, operator: Arithmetic) -> Option<(&Expr, &Expr)> {
    match &expression.kind {
        ExprKind::Arithmetic(own, a, b) if *own == operator => Some((a, b)),
        _ => None,
    }
}

impl Compiler<'_> {
    /// Whether some binding passes all these steps and then `last`.
    pub(super) fn plan_steps<'e>(
        &self,
        domain: &mut Domain,
        steps: &[Step<'e>],
        last: Option<(&'e Expr, bool)>,
    ) -> Option<Test<'e>> {
        let all = steps.iter().map(|step| step.expression()).chain(last.map(|last| last.0));
        if all.flat_map(Expr::descendants).nth(MOST_OPERATIONS).is_some() {
            return None;
        }
        let [step, rest @ ..] = steps else {
            let Some((condition, truth)) = last else { return Some(Test::All(Vec::new())) };
            return Some(self.plan(domain, condition)?.negated_if(!truth));
        };
        Some(match *step {
            Step::If(condition) => Test::All(vec![self.plan(domain, condition)?, self.plan_steps(domain, rest, last)?]),
            Step::Where(pattern, value) if self.is_harmless(value) => {
                domain.define(pattern, value);
                Test::Let(pattern, value, Box::new(self.plan_steps(domain, rest, last)?))
            }
            Step::For(pattern, list) if !domain.varies(list) => {
                domain.inner.extend(pattern.locals());
                Test::Exists(pattern, list, Box::new(self.plan_steps(domain, rest, last)?))
            }
            Step::For(counter, Expr { kind: ExprKind::Range { from, to, inclusive, step: None }, .. }) => {
                let (top, divisor) = operands(to, Arithmetic::Divide).map_or((&**to, None), |(a, b)| (a, Some(b)));
                let is_fixed = |number| self.is_fixed(domain, number);
                (is_fixed(from) && divisor.is_none_or(is_fixed) && self.is_place(domain, top)).then_some(())?;
                let body = Box::new(self.plan_steps(domain, rest, last)?);
                Test::ExistsUpTo { counter, from, top, divisor, margin: i64::from(!inclusive), body }
            }
            _ => return None,
        })
    }

    fn is_fixed(&self, domain: &Domain, expression: &Expr) -> bool {
        self.is_harmless(expression) && !domain.varies(expression)
    }

    pub(super) fn is_place(&self, domain: &Domain, expression: &Expr) -> bool {
        self.is_harmless(expression) && domain.is_moved_place(expression)
    }

    pub(super) fn is_cell(&self, domain: &Domain, expression: &Expr) -> bool {
        self.is_harmless(expression) && domain.is_moved_cell(expression)
    }

    /// The operand that a name is bound to, if it is the same for all entries.
    pub(super) fn held(&self, domain: &Domain, expression: &Expr) -> Option<&Operand> {
        let ExprKind::Local(local) = expression.kind else { return None };
        self.bindings.bound[local.index()]
            .as_ref()
            .filter(|_| !domain.varies(expression) && !domain.inner.contains(&local))
    }

    fn plan<'e>(&self, domain: &mut Domain, condition: &'e Expr) -> Option<Test<'e>> {
        Some(match &condition.kind {
            _ if !domain.varies(condition) => Test::Fixed(condition),
            ExprKind::Not(a) => self.plan(domain, a)?.negated_if(true),
            ExprKind::And(a, b) => Test::All(vec![self.plan(domain, a)?, self.plan(domain, b)?]),
            ExprKind::Or(a, b) => {
                let neither = [self.plan(domain, a)?, self.plan(domain, b)?].map(|test| test.negated_if(true));
                Test::All(neither.into()).negated_if(true)
            }
            ExprKind::Let { pattern, value, body } => {
                self.plan_steps(domain, &[Step::Where(pattern, value)], Some((body, true)))?
            }
            ExprKind::Builtin(builtin, lists) if matches!(builtin.id, BuiltinId::Any | BuiltinId::All) => {
                let ExprKind::Comprehension { clauses, entry } = &lists[0].kind else { return None };
                let is_any = builtin.id == BuiltinId::Any;
                self.plan_steps(domain, &Step::all(clauses), Some((entry, is_any)))?.negated_if(!is_any)
            }
            ExprKind::Compare(first, links) => {
                let lefts = [&**first].into_iter().chain(links.iter().map(|link| &link.1));
                let link =
                    |(left, (comparison, right)): (_, &'e (_, _))| self.plan_link(domain, left, *comparison, right);
                Test::All(lefts.zip(links).map(link).collect::<Option<_>>()?)
            }
            _ => among(self.symbol(domain, condition)?, |truth| truth != 0),
        })
    }

    fn plan_link<'e>(&self, domain: &Domain, a: &'e Expr, comparison: Comparison, b: &'e Expr) -> Option<Test<'e>> {
        let Some(relation) = relation(comparison) else {
            return Some(self.plan_member(domain, a, b)?.negated_if(comparison == Comparison::NotIn));
        };
        let sides = [(a, relation, b), (b, relation.swap_args(), a)];
        sides.into_iter().find_map(|(a, relation, b)| self.plan_relation(domain, a, relation, b))
    }

    fn plan_member<'e>(&self, domain: &Domain, item: &'e Expr, whole: &'e Expr) -> Option<Test<'e>> {
        if let Some(symbol) = self.symbol(domain, item) {
            let members: Vec<_> = match (literal(whole), &whole.kind) {
                (Some(Value::Str(text)), _) => text.chars().map(Value::from).collect(),
                (Some(whole), _) => whole.as_items()?.to_vec(),
                (_, ExprKind::List(all) | ExprKind::Set(all)) => {
                    all.iter().map(|member| literal(member).cloned()).collect::<Option<_>>()?
                }
                _ => return None,
            };
            return Some(among(symbol, |symbol| members.iter().any(|member| symbol_of(member) == Some(symbol))));
        }
        let set = match (self.held(domain, whole), literal(whole)) {
            (Some(Operand::Mask(set)), _) if self.is_place(domain, item) => set.clone(),
            (Some(Operand::Board(set)), _) if self.is_cell(domain, item) => set.clone(),
            (_, Some(Value::Board(board))) if self.is_cell(domain, item) => {
                bits::constant(&self.assumptions.grid.bits(board)?)
            }
            _ => return None,
        };
        Some(Test::Member { item, set })
    }

    fn plan_relation<'e>(&self, domain: &Domain, left: &'e Expr, relation: IntCC, right: &'e Expr) -> Option<Test<'e>> {
        if self.is_harmless(left)
            && self.is_harmless(right)
            && let Some((a, b)) = domain.linear(left).zip(domain.linear(right))
        {
            let gain = [0, 1].map(|axis| a.slopes[axis] - b.slopes[axis]);
            let axis = ALONG.iter().position(|&along| along == gain);
            return (axis.is_some() || gain == [0; 2]).then_some(Test::Threshold { axis, left, relation, right });
        }
        if let Some(constant) = literal(right).and_then(symbol_of)
            && let Some(symbol) = self.symbol(domain, left)
        {
            return Some(among(symbol, |symbol| match relation {
                IntCC::Equal => symbol == constant,
                IntCC::NotEqual => symbol != constant,
                IntCC::SignedLessThan => symbol < constant,
                IntCC::SignedLessThanOrEqual => symbol <= constant,
                IntCC::SignedGreaterThan => symbol > constant,
                _ => symbol >= constant,
            }));
        }
        matches!(relation, IntCC::Equal | IntCC::NotEqual).then_some(())?;
        Some(self.plan_equality(domain, left, right)?.negated_if(relation == IntCC::NotEqual))
    }

    fn plan_equality<'e>(&self, domain: &Domain, left: &'e Expr, right: &'e Expr) -> Option<Test<'e>> {
        if let Some(symbol) = self.symbol(domain, left) {
            return match self.symbol(domain, right) {
                Some(other) => (symbol.planes.coding.alphabet == other.planes.coding.alphabet)
                    .then_some(Test::Alike(symbol, other)),
                None => self.is_fixed(domain, right).then_some(Test::Is(symbol, right)),
            };
        }
        if let ExprKind::Slice { whole, from, to: Some(to), inclusive } = &left.kind {
            let Operand::Planes(planes) = self.held(domain, whole)? else { return None };
            (self.is_place(domain, from) && self.is_place(domain, to)).then_some(())?;
            let [start, end] = [from, to].map(|end| domain.linear(end)?.constant);
            let length = end?.checked_sub(start?)?.checked_add((*inclusive).into())?;
            let word =
                literal(right).filter(|word| (1..64).contains(&length) && word.entry_count() == length as usize)?;
            let symbols = memory::entries(word)?.map(|symbol| memory::word(&symbol)).collect::<Option<_>>()?;
            return Some(Test::Spells(Symbol { planes: planes.clone(), index: Some(from) }, symbols));
        }
        let pattern = literal(right)?.as_int()?;
        let digits = |(number, from): (&'e Expr, &'e Expr), mask: i64, pattern: i64| {
            let is_narrow =
                matches!(domain.entries, Entries::Numbers(_)) && (1..256).contains(&mask) && pattern & !mask == 0;
            (is_narrow && self.is_fixed(domain, number) && self.is_place(domain, from)).then_some(Test::Digits {
                number,
                from,
                mask,
                pattern,
            })
        };
        if let Some((shifted, modulus)) = operands(left, Arithmetic::Remainder) {
            let modulus = literal(modulus)?.as_int().filter(|modulus| *modulus > 0 && modulus.count_ones() == 1)?;
            return digits(operands(shifted, Arithmetic::ShiftRight)?, modulus - 1, pattern);
        }
        let (a, b) = operands(left, Arithmetic::And)?;
        [(a, b), (b, a)].into_iter().find_map(|(a, b)| match operands(b, Arithmetic::ShiftLeft) {
            Some((mask, from)) => digits((a, from), literal(mask)?.as_int().filter(|_| pattern == 0)?, 0),
            None => digits(operands(a, Arithmetic::ShiftRight)?, literal(b)?.as_int()?, pattern),
        })
    }

    pub(super) fn symbol<'e>(&self, domain: &Domain, expression: &'e Expr) -> Option<Symbol<'e>> {
        match (&expression.kind, &domain.entries) {
            (ExprKind::Index(whole, index), _) if self.is_place(domain, index) => match self.held(domain, whole)? {
                Operand::Planes(planes) => Some(Symbol { planes: planes.clone(), index: Some(index) }),
                _ => None,
            },
            (_, Entries::Of { planes, .. }) if domain.meaning(expression) == Some(Meaning::Symbol) => {
                Some(Symbol { planes: planes.clone(), index: None })
            }
            _ => None,
        }
    }
}

/// A number, a truth value, or the one character of a string.
fn symbol_of(value: &Value) -> Option<i64> {
    memory::word(value).or_else(|| value.as_str()?.parse::<char>().ok().map(|letter| letter as i64))
}

fn among(symbol: Symbol<'_>, passes: impl Fn(i64) -> bool) -> Test<'_> {
    let alphabet = &symbol.planes.coding.alphabet;
    let codes = (0..=alphabet.last_code()).filter(|&code| passes(alphabet.symbol(code))).collect();
    Test::Among(symbol, codes)
}
