//! Clauses, and the goal that comes after them.

use std::rc::Rc;

use super::Compiler;
use super::domain::{Domain, Universe};
use super::lists::present;
use crate::builtins::BuiltinId;
use crate::decline::Attempt;
use crate::jit::operand::{Coding, Operand};
use crate::jit::word::Word;
use crate::program::{Clause, Expr, ExprKind, Pattern};

/// A clause, with `if a and b` taken apart.
#[derive(Clone, Copy)]
pub enum Step<'e> {
    For(&'e Pattern, &'e Expr),
    If(&'e Expr),
    Where(&'e Pattern, &'e Expr),
}

impl<'e> Step<'e> {
    pub fn all(clauses: &'e [Clause]) -> Vec<Self> {
        let mut steps = Vec::new();
        for clause in clauses {
            match clause {
                Clause::For(pattern, list) => steps.push(Self::For(pattern, list)),
                Clause::Where(pattern, value) => steps.push(Self::Where(pattern, value)),
                Clause::If(condition) => {
                    let mut pending = vec![condition];
                    while let Some(condition) = pending.pop() {
                        match &condition.kind {
                            ExprKind::And(a, b) => pending.extend([&**b, a]),
                            _ => steps.push(Self::If(condition)),
                        }
                    }
                }
            }
        }
        steps
    }

    pub fn expression(self) -> &'e Expr {
        let (Self::For(_, expression) | Self::If(expression) | Self::Where(_, expression)) = self;
        expression
    }
}

/// What a goal makes of each binding, if it may be able to take many at once.
pub enum Demand {
    /// It counts those for which a condition has this truth value.
    Truth(Expr, bool),
    /// It puts this in a set.
    Moved(Universe, Expr),
    /// It appends this to a string.
    Symbol(Rc<Coding>, Expr),
}

/// What comes after a list of clauses.
pub trait Goal {
    /// Emits the code for one binding.
    fn reach(&mut self, compiler: &mut Compiler<'_>) -> Attempt;

    /// May emit the last loop in a better way. Its counter `pattern` runs between two ends, or over those entries of an
    /// ascending list that lie between them.
    fn last_loop(
        &mut self,
        _: &mut Compiler<'_>,
        _: &Pattern,
        _ends: [Word; 2],
        _among: Option<Rc<[i64]>>,
        _: &[Step<'_>],
    ) -> Attempt<bool> {
        Ok(false)
    }

    fn demand(&self) -> Option<Demand> {
        None
    }

    /// Takes these entries of the last loop, whose pattern is bound to that at place 0. For a [`Demand::Truth`] they
    /// are those that count.
    fn reach_all(&mut self, compiler: &mut Compiler<'_>, domain: &Domain, members: &[Word]) -> Attempt {
        compiler.each_of(domain, members, &mut |c| self.reach(c))
    }

    /// Whether it matters in which order the bindings come.
    fn is_ordered(&self) -> bool {
        true
    }

    /// The most copies that unrolling its clauses should make of it.
    fn most_copies(&self) -> usize {
        usize::MAX
    }
}

impl<F: FnMut(&mut Compiler<'_>) -> Attempt> Goal for F {
    fn reach(&mut self, compiler: &mut Compiler<'_>) -> Attempt {
        self(compiler)
    }
}

impl Compiler<'_> {
    pub(super) fn clauses(
        &mut self,
        clauses: &[Clause],
        mut goal: impl FnMut(&mut Compiler<'_>) -> Attempt,
    ) -> Attempt {
        self.steps(&Step::all(clauses), &mut goal)
    }

    pub(super) fn steps(&mut self, steps: &[Step<'_>], goal: &mut dyn Goal) -> Attempt {
        let [step, rest @ ..] = steps else { return goal.reach(self) };
        self.nested(&step.expression().span, |c| match *step {
            Step::If(condition) => {
                let condition = c.word(condition)?;
                c.when(condition, |c| c.steps(rest, goal))
            }
            Step::Where(pattern, value) => {
                c.define(pattern, value)?;
                c.steps(rest, goal)
            }
            Step::For(pattern, list) => c.for_step(pattern, list, rest, goal),
        })
    }

    fn for_step(&mut self, pattern: &Pattern, list: &Expr, rest: &[Step<'_>], goal: &mut dyn Goal) -> Attempt {
        let turn = |c: &mut Compiler<'_>, entry, rest: &[Step<'_>], goal: &mut dyn Goal| {
            c.bind(pattern, entry)?;
            c.steps(rest, goal)
        };
        if !goal.is_ordered() && self.is_quicker_unordered(list) {
            return self.each_unordered(list, &mut |c, entry| turn(c, entry, rest, goal));
        }
        if let ExprKind::Builtin(builtin, lists) = &list.kind
            && let (BuiltinId::Enumerate, [Expr { kind: ExprKind::Local(local), ty, .. }]) = (builtin.id, &lists[..])
            && let Some(operand) = self.bindings.bound[local.index()].clone()
            && self.sieved_loop((pattern, true), (&operand, ty), rest, goal)?
        {
            return Ok(());
        }
        if is_fused(list) {
            return self.each(list, &mut |c, entry| turn(c, entry, rest, goal));
        }
        let operand = self.value(list)?;
        if self.sieved_loop((pattern, false), (&operand, &list.ty), rest, goal)? {
            return Ok(());
        }
        if let Some(entries) = self.unrolled(&operand, goal.most_copies()) {
            return self.each_unrolled(entries, &mut |c, entry| turn(c, present(entry, &list.ty), rest, goal));
        }
        if let Operand::Range { first, last, step: Word::ONE } = operand {
            let is_last = !rest.iter().any(|step| matches!(step, Step::For(..)));
            if is_last && goal.last_loop(self, pattern, [first, last], None, rest)? {
                return Ok(());
            }
            return self.count(first, last, |c, counter| turn(c, counter.into(), rest, goal));
        }
        if let Some((universe, masks)) = self.constant_masks(&operand, &list.ty) {
            return self.count_below(masks.len().into(), |c, index| {
                let mask = c.mask_among(&masks, index);
                turn(c, universe.operand(mask), rest, goal)
            });
        }
        let operand =
            if matches!(operand, Operand::Fields(_)) { self.stored(&operand, &list.ty)?.into() } else { operand };
        if !goal.is_ordered()
            && let Some((entries, ends)) = self.bounded_list(pattern, &operand, rest)?
            && goal.last_loop(self, pattern, ends, Some(entries), &[])?
        {
            return Ok(());
        }
        if let Some(length) = self.admitted_prefix(pattern, &operand, rest)? {
            return self.count_below(length, |c, index| {
                let entry = c.entry(&operand, index, &list.ty)?;
                turn(c, entry, rest, goal)
            });
        }
        self.each_looped(&operand, &mut |c, entry| turn(c, present(entry, &list.ty), rest, goal))
    }
}

/// Whether the entries of `list` can be made one by one.
pub fn is_fused(list: &Expr) -> bool {
    match &list.kind {
        ExprKind::Comprehension { .. } => true,
        ExprKind::Builtin(builtin, _) => {
            matches!(
                builtin.id,
                BuiltinId::Enumerate
                    | BuiltinId::Zip
                    | BuiltinId::List
                    | BuiltinId::Placements
                    | BuiltinId::Regions
                    | BuiltinId::Components
                    | BuiltinId::Split
                    | BuiltinId::Subsets
            )
        }
        _ => false,
    }
}
