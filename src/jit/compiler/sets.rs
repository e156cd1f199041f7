//! Sets as ascending lists, and asking whether some entry passes a test.

use super::clauses::{Demand, Goal, Step};
use super::domain::Domain;
use super::expression::as_word;
use super::{Body, Compiler};
use crate::decline::Attempt;
use crate::jit::operand::{Operand, field_type};
use crate::jit::word::{Bounds, Word};
use crate::program::{Clause, Expr, ExprKind};
use crate::value::{Collective, Type};

/// The goal of clauses whose bindings are counted if `condition` has the value `truth`.
struct Tally<'a, 'b> {
    condition: &'a Expr,
    truth: bool,
    is_ordered: bool,
    add: &'a mut Body<'b>,
}

impl Goal for Tally<'_, '_> {
    fn reach(&mut self, c: &mut Compiler<'_>) -> Attempt {
        let holds = c.word(self.condition)?;
        let counts = if self.truth { holds } else { c.not(holds) };
        (self.add)(c, counts.into())
    }

    fn demand(&self) -> Option<Demand> {
        Some(Demand::Truth(self.condition.clone(), self.truth))
    }

    fn reach_all(&mut self, c: &mut Compiler<'_>, _: &Domain, members: &[Word]) -> Attempt {
        let count = c.bit_count(members);
        (self.add)(c, count.into())
    }

    fn is_ordered(&self) -> bool {
        self.is_ordered
    }
}

impl Compiler<'_> {
    /// The set of whatever `members` hands to the body that it is given.
    pub(super) fn set_of(
        &mut self,
        ty: &Type,
        members: impl FnOnce(&mut Self, &mut Body<'_>) -> Attempt,
    ) -> Attempt<Operand> {
        let entry = field_type(ty, 0);
        let mut list = self.collector(entry.clone());
        members(self, &mut |c, member| c.push(&mut list, member))?;
        match self.finish(list)? {
            Operand::Stored(list) => self.sort_in_place(std::rc::Rc::unwrap_or_clone(list), false),
            Operand::Fields(fields) if fields.len() < 2 => Ok(Operand::Fields(fields)),
            list => self.sort_stored(&list, entry, false),
        }
    }

    /// The value of a collection that only serves to look things up in. A set that is written out stays unsorted.
    pub(super) fn haystack(&mut self, collection: &Expr) -> Attempt<Operand> {
        match &collection.kind {
            ExprKind::Set(members) => Ok(self.values(members)?.into_iter().collect()),
            _ => self.value(collection),
        }
    }

    pub(super) fn combine_sets(
        &mut self,
        operator: Collective,
        a: &Operand,
        b: &Operand,
        ty: &Type,
    ) -> Attempt<Operand> {
        if operator == Collective::Union {
            return self.set_of(ty, |c, add| [a, b].into_iter().try_for_each(|side| c.each_entry(side, add)));
        }
        let mut kept = self.collector(field_type(ty, 0));
        self.each_entry(a, &mut |c, member| {
            let common = c.contains(b, &member, ty)?;
            let keep = if operator == Collective::Intersection { common } else { c.not(common) };
            c.when(keep, |c| c.push(&mut kept, member))
        })?;
        self.finish(kept)
    }

    /// Whether any of the words that `tests` hands over is not zero. It stops at the first.
    pub(super) fn exists(&mut self, tests: impl FnOnce(&mut Self, &mut Body<'_>) -> Attempt) -> Attempt<Word> {
        let found = self.variable(Word::ONE);
        self.escapable(|c, exit| {
            tests(c, &mut |c, truth| {
                let missed = c.not(as_word(&truth)?);
                c.leave_unless(missed, exit);
                Ok(())
            })?;
            c.set(found, Word::ZERO);
            Ok(())
        })?;
        Ok(self.get(found, Bounds::TRUTH))
    }

    /// Whether some entry of a list of truth values is `truth`.
    pub(super) fn has_truth(&mut self, list: &Expr, truth: bool) -> Attempt<Word> {
        self.exists(|c, add| match &list.kind {
            ExprKind::Comprehension { clauses, entry } => {
                c.steps(&Step::all(clauses), &mut Tally { condition: entry, truth, is_ordered: true, add })
            }
            _ => c.each(list, &mut |c, holds| {
                let counts = if truth { holds } else { c.not(as_word(&holds)?).into() };
                add(c, counts)
            }),
        })
    }

    /// Hands `add` numbers whose sum is that of the bindings for which `condition` holds.
    pub(super) fn tally(&mut self, clauses: &[Clause], condition: &Expr, add: &mut Body<'_>) -> Attempt {
        self.steps(&Step::all(clauses), &mut Tally { condition, truth: true, is_ordered: false, add })
    }
}
