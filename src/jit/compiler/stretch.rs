//! How what follows a `for` depends on its counter. This lets an engine do without the loop.

use std::rc::Rc;

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};

use super::Compiler;
use super::clauses::Step;
use super::comparison::relation;
use crate::decline::Attempt;
use crate::jit::memory;
use crate::jit::operand::{Operand, is_word};
use crate::jit::word::{Bounds, Word};
use crate::program::{Expr, ExprKind, LocalId, Pattern};
use crate::shape::{Degree, degree};
use crate::value::{Arithmetic, Type, Value};

/// Those of a constant list, ascending.
type Entries = Rc<[i64]>;

/// The last loop of a `move` line, over the integers from `first` to `last`.
pub struct Stretch<'e> {
    pub first: Word,
    pub last: Word,
    /// If the loop is over an ascending constant list: its entries. Only those between the two ends have a turn.
    pub among: Option<Rc<[i64]>>,
    pub(super) counter: LocalId,
    pub(super) rest: &'e [Step<'e>],
    pub(super) to: &'e Expr,
}

/// `base + slope * counter`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Term {
    pub base: Word,
    pub slope: i64,
}

/// A condition that holds where `base + slope * counter` is not negative. The slope is not zero.
type Limit = Term;

impl Stretch<'_> {
    pub fn has_conditions(&self) -> bool {
        self.rest.iter().any(|step| matches!(step, Step::If(_)))
    }

    /// Whether the loop makes a move at `counter`. Conditions that cannot fail are joined without a branch.
    pub fn passes(&self, c: &mut Compiler<'_>, counter: Word) -> Attempt<Word> {
        c.bind(&Pattern::Bind(self.counter), counter.into())?;
        let last = self.rest.iter().rposition(|step| matches!(step, Step::If(_)));
        c.all_hold(Word::ONE, &self.rest[..last.map_or(0, |last| last + 1)])
    }

    /// The number of parts, if every move is to so many, with arguments that are linear in the counter.
    pub fn linear_parts(&self) -> Option<usize> {
        let mut linear = vec![self.counter];
        for step in self.rest {
            match *step {
                Step::Where(pattern, value) => match degree(value, &linear) {
                    Degree::Constant => {}
                    Degree::Linear => linear.extend(pattern.locals()),
                    Degree::Higher => return None,
                },
                Step::If(_) => {}
                Step::For(..) => return None,
            }
        }
        let is_linear_part = |part: &Expr| match &part.kind {
            ExprKind::Part(_, arguments) => {
                arguments.iter().all(|argument| degree(argument, &linear) != Degree::Higher)
            }
            _ => false,
        };
        let parts = if let ExprKind::Sum(parts) = &self.to.kind { parts } else { std::slice::from_ref(self.to) };
        parts.iter().all(is_linear_part).then_some(parts.len())
    }

    /// Terms that together fix the move that a turn makes, whatever the position. `None` if there are none such, or
    /// if they would fix the position too, so that no two positions share a turn.
    pub fn terms(&self, c: &mut Compiler<'_>) -> Attempt<Option<Vec<Term>>> {
        self.terms_of(c, Some(self.to))
    }

    /// Likewise, terms that fix whether a turn makes a move at all.
    pub fn terms_of_conditions(&self, c: &mut Compiler<'_>) -> Attempt<Option<Vec<Term>>> {
        self.terms_of(c, None)
    }

    fn terms_of(&self, c: &mut Compiler<'_>, to: Option<&Expr>) -> Attempt<Option<Vec<Term>>> {
        let expressions: Vec<_> = self.rest.iter().map(|step| step.expression()).chain(to).collect();
        let mut outer: Vec<_> = expressions.iter().flat_map(|expression| expression.free_locals()).collect();
        for step in self.rest {
            if let Step::Where(pattern, _) = step {
                outer.retain(|local| !pattern.locals().contains(local));
            }
        }
        let (mut terms, mut pending) = (Vec::new(), expressions);
        pending.reverse();
        c.bind(&Pattern::Bind(self.counter), Word::ZERO.into())?;
        while let Some(expression) = pending.pop() {
            let free = expression.free_locals();
            if free.iter().all(|local| outer.contains(local)) {
                if is_word(&expression.ty)
                    && let Some(term) = c.term(expression, self.counter)?
                {
                    terms.push(term);
                    continue;
                }
                if let ExprKind::Local(local) = expression.kind {
                    for source in c.sources(local) {
                        let operand = c.local(source)?;
                        if !operand.is_in_registers() {
                            return Ok(None);
                        }
                        terms.extend(operand.words().into_iter().map(|base| Term { base, slope: 0 }));
                    }
                }
            }
            pending.extend(expression.children().into_iter().rev());
        }
        let is_fixed = |base: Word| base.known().is_some() || terms.contains(&Term { base, slope: 0 });
        let pinned = terms.iter().any(|term| term.slope != 0 && is_fixed(term.base));
        let read: Vec<_> = outer.iter().flat_map(|&local| c.rests_on(local)).collect();
        let arity = c.bindings.game().map_or(0, |game| game.arity);
        let is_read = |index: usize| {
            let constant = |operand: &Operand| operand.words().iter().all(|word| word.known().is_some());
            read.contains(&LocalId(index as u32)) || c.bindings.bound[index].as_ref().is_some_and(constant)
        };
        // Fewer unknowns than the position has numbers cannot fix it, as in `g(x, b - a + x)`.
        let is_new = |(place, term): &(usize, &Term)| terms[..*place].iter().all(|earlier| earlier.base != term.base);
        let unknowns = terms.iter().enumerate().filter(|(_, term)| term.base.known().is_none()).filter(is_new).count();
        Ok((!pinned || unknowns < arity || !(0..arity).all(is_read)).then_some(terms))
    }
}

impl Compiler<'_> {
    /// Whether `earlier` holds, and then each condition among `steps`, which have no loop.
    fn all_hold(&mut self, earlier: Word, steps: &[Step<'_>]) -> Attempt<Word> {
        let [step, rest @ ..] = steps else { return Ok(earlier) };
        self.nested(&step.expression().span, |c| {
            if earlier != Word::ONE && !c.is_harmless(step.expression()) {
                let holds = c.variable(Word::ZERO);
                c.when(earlier, |c| c.all_hold(Word::ONE, steps).map(|all| c.set(holds, all)))?;
                return Ok(c.get(holds, Bounds::TRUTH));
            }
            let holds = match *step {
                Step::Where(pattern, value) => c.define(pattern, value).map(|()| earlier)?,
                _ => c.word(step.expression()).map(|own| c.and(earlier, own))?,
            };
            c.all_hold(holds, rest)
        })
    }

    /// `local`, and for a game's `let` all that it reads.
    fn rests_on(&mut self, local: LocalId) -> Vec<LocalId> {
        let unbound = vec![None; self.bindings.bound.len()];
        let bound = std::mem::replace(&mut self.bindings.bound, unbound);
        let sources = self.sources(local);
        self.bindings.bound = bound;
        sources
    }

    /// A number that is linear in `counter`, which is bound to zero, with a slope that is known.
    fn term(&mut self, expression: &Expr, counter: LocalId) -> Attempt<Option<Term>> {
        if degree(expression, &[counter]) == Degree::Higher || !self.is_harmless(expression) {
            return Ok(None);
        }
        let Some(slope) = self.slope(expression, counter)? else { return Ok(None) };
        Ok(Some(Term { base: self.word(expression)?, slope }))
    }

    fn slope(&mut self, expression: &Expr, counter: LocalId) -> Attempt<Option<i64>> {
        if degree(expression, &[counter]) == Degree::Constant {
            return Ok(Some(0));
        }
        Ok(match &expression.kind {
            ExprKind::Local(_) => Some(1),
            ExprKind::Negate(a) => self.slope(a, counter)?.and_then(i64::checked_neg),
            ExprKind::Arithmetic(operator, a, b) => {
                match (operator, self.slope(a, counter)?, self.slope(b, counter)?) {
                    (Arithmetic::Add, Some(a), Some(b)) => a.checked_add(b),
                    (Arithmetic::Subtract, Some(a), Some(b)) => a.checked_sub(b),
                    (Arithmetic::Multiply, Some(left), Some(right)) => {
                        let (factor, slope) =
                            if degree(a, &[counter]) == Degree::Constant { (a, right) } else { (b, left) };
                        self.word(factor)?.known().and_then(|factor| factor.checked_mul(slope))
                    }
                    _ => None,
                }
            }
            _ => None,
        })
    }

    /// Limits that together say just what `condition` says, if it compares linear terms.
    fn limits(&mut self, pattern: &Pattern, condition: &Expr) -> Attempt<Option<Vec<Limit>>> {
        let (&Pattern::Bind(counter), ExprKind::Compare(first, rest)) = (pattern, &condition.kind) else {
            return Ok(None);
        };
        self.bind(pattern, Word::ZERO.into())?;
        let (mut left, mut limits) = (&**first, Vec::new());
        for (comparison, right) in rest {
            let Some(relation) = relation(*comparison).filter(|_| left.ty == Type::Int) else { return Ok(None) };
            let (Some(a), Some(b)) = (self.term(left, counter)?, self.term(right, counter)?) else { return Ok(None) };
            let falling = matches!(relation, IntCC::SignedGreaterThan | IntCC::SignedGreaterThanOrEqual);
            let (relation, small, large) = if falling { (relation.swap_args(), b, a) } else { (relation, a, b) };
            let slope = large.slope.checked_sub(small.slope).filter(|&slope| slope != 0 && slope != i64::MIN);
            let (Some(slope), IntCC::SignedLessThan | IntCC::SignedLessThanOrEqual) = (slope, relation) else {
                return Ok(None);
            };
            let gap = self.subtract(large.base, small.base);
            limits
                .push(Term { base: self.subtract(gap, usize::from(relation == IntCC::SignedLessThan).into()), slope });
            left = right;
        }
        Ok(Some(limits))
    }

    /// For a loop over an ascending constant whose conditions all bound its counter: the entries, and those bounds.
    pub(super) fn bounded_list(
        &mut self,
        pattern: &Pattern,
        list: &Operand,
        steps: &[Step<'_>],
    ) -> Attempt<Option<(Entries, [Word; 2])>> {
        let Some(entries) = ascending(list).filter(|entries| !entries.is_empty()) else { return Ok(None) };
        let (mut first, mut last) = (Word::constant(entries[0]), Word::constant(entries[entries.len() - 1]));
        for step in steps {
            let Step::If(condition) = step else { return Ok(None) };
            let Some(limits) = self.limits(pattern, condition)? else { return Ok(None) };
            for Limit { base, slope } in limits {
                let quotient = self.divide(base, Word::constant(slope.abs())).0;
                if slope < 0 {
                    last = self.minimum(last, quotient);
                } else {
                    let least = self.subtract(Word::ZERO, quotient);
                    first = self.maximum(first, least);
                }
            }
        }
        Ok(Some((entries, [first, last])))
    }

    /// For `for k in amounts if k <= n` over an ascending constant: how many entries pass, found by bisection.
    pub(super) fn admitted_prefix(
        &mut self,
        pattern: &Pattern,
        list: &Operand,
        steps: &[Step<'_>],
    ) -> Attempt<Option<Word>> {
        let (Operand::Stored(stored), [Step::If(condition), ..], Some(_)) = (list, steps, ascending(list)) else {
            return Ok(None);
        };
        let limits = self.limits(pattern, condition)?.unwrap_or_default();
        let Some(limit) = limits.into_iter().find(|limit| limit.slope < 0) else { return Ok(None) };
        let most = self.divide(limit.base, Word::constant(-limit.slope)).0;
        let length = stored.length.bounds.high;
        let mut passed = Word::ZERO;
        for bit in (0..=length.max(1).ilog2()).rev().filter(|_| length > 0) {
            let tried = self.add(passed, Word::constant(1 << bit));
            let tried = self.minimum(tried, stored.length);
            let index = self.subtract(tried, Word::ONE);
            let entry = super::expression::as_word(&self.entry(list, index, &Type::Never)?)?;
            let passes = self.compare(IntCC::SignedLessThanOrEqual, entry, most);
            passed = self.select(passes, tried, passed);
        }
        Ok(Some(passed.within(Bounds::new(0, length))))
    }
}

/// The entries of a constant list of numbers, if they are in order.
fn ascending(list: &Operand) -> Option<Rc<[i64]>> {
    let Operand::Stored(stored) = list else { return None };
    let known = stored.known.as_ref().filter(|known| stored.entry == Type::Int && !matches!(known, Value::Str(_)))?;
    memory::entries(known)?.map(|entry| memory::word(&entry)).collect::<Option<Rc<_>>>().filter(|list| list.is_sorted())
}
