//! A family of positions, and its table row by row.

use super::datum::Datum;
use super::session::{Interpreter, require_positions, with_stack};
use crate::builtins::Group;
use crate::diagnostic::{Error, Result};
use crate::program::{Clause, Expr, ExprKind, Local, Query};
use crate::solve::{Basis, Evidence, Verdict};
use crate::theory::Outcome;
use crate::value::{Position, Type, Value};

/// Steps for the value of a row whose outcome a formula gives. It is values that were asked for, so they get seconds,
/// until one has needed more.
const VALUE_STEPS: u64 = 200_000_000;

/// What to ask of each position in a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Show {
    /// Its Grundy value and its outcome. The members may also be of any other type, and then stand for themselves.
    #[default]
    Values,
    /// Its outcome alone, which may take far less work.
    Outcomes,
    /// Only the losing positions get a row.
    Losing,
}

/// A family that has been read and typed. Its rows are worked out as they are asked for.
pub struct Table<'a> {
    pub(crate) interpreter: &'a Interpreter,
    pub(crate) family: Family,
    pub(crate) evidence: Vec<Evidence>,
}

/// What a table tells of each member of its family.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Values,
    Outcomes,
    /// The rows are those of the losing positions alone.
    Losing,
    /// The members are not positions, as in `remoteness(nim(n)) for n in 0..9`, and stand for themselves.
    Plain,
}

/// An expression with at least one variable, and what to ask of it.
pub struct Family {
    pub text: String,
    pub variables: Vec<Local>,
    pub question: Question,
    query: Query,
}

/// One member of a family, and the verdict on it.
pub struct Row<'a> {
    /// One for each variable.
    pub(crate) bindings: &'a [Value],
    pub(crate) member: &'a Value,
    /// `None` if the member is not a position.
    pub(crate) verdict: Option<Verdict>,
    pub(crate) basis: Basis,
    pub(crate) proved: bool,
}

impl Table<'_> {
    /// The names of the variables, in the order of their clauses.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.family.variables.iter().map(|variable| variable.name.as_str())
    }

    /// Works out each row in turn, within one timeout. The family may be endless; an error from `visit` ends it.
    pub fn rows(&mut self, mut visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        self.interpreter.restart_clock();
        with_stack(|| self.interpreter.tabulate(&self.family, &mut self.evidence, &mut visit))
    }

    /// The weakest thing that the rows so far rest on.
    pub fn basis(&self) -> Basis {
        Evidence::weakest(&self.evidence)
    }

    /// False if a row so far rests on a line that is only checked on small positions.
    pub fn is_proved(&self) -> bool {
        Evidence::all_proved(&self.evidence)
    }
}

impl Row<'_> {
    /// The value of each variable.
    pub fn bindings(&self) -> impl Iterator<Item = Datum> {
        self.bindings.iter().cloned().map(Datum)
    }

    /// The position, or whatever else the family's expression gives.
    pub fn member(&self) -> Datum {
        Datum(self.member.clone())
    }

    /// `None` if the member is not a position.
    pub fn verdict(&self) -> Option<&Verdict> {
        self.verdict.as_ref()
    }

    /// The weakest thing that the verdict rests on. Where the family itself asks, as `value(nim(n)) for ...` does,
    /// only [`Table::basis`] tells.
    pub fn basis(&self) -> Option<Basis> {
        self.verdict.as_ref().map(|_| self.basis)
    }

    /// False if it may rest on a line that is only checked on small positions.
    pub fn is_proved(&self) -> bool {
        self.proved
    }
}

impl Family {
    pub fn member_type(&self) -> &Type {
        &self.query.expression.ty
    }

    /// Whether the query may put questions of its own, as `value(nim(n)) for ...` and `... if losing(nim(n))` do.
    fn asks_for_itself(&self) -> bool {
        let roots = self.query.clauses.iter().map(Clause::expression).chain([&self.query.expression]);
        roots.flat_map(Expr::descendants).any(|expression| match expression.kind {
            ExprKind::Builtin(builtin, _) => builtin.group == Group::Positions && expression.ty != Type::Position,
            ExprKind::Call(..) => self.question == Question::Plain,
            _ => false,
        })
    }
}

impl Interpreter {
    /// Reads a family, such as `"kayles(n) for n in 0..100"`.
    pub fn table(&mut self, family: &str, show: Show) -> Result<Table<'_>> {
        let question = match show {
            Show::Values => Question::Values,
            Show::Outcomes => Question::Outcomes,
            Show::Losing => Question::Losing,
        };
        let family = self.question(|this| {
            let family = this.family(family, question)?;
            this.open_checkpoint("table", &family.query, "").map(|()| family)
        })?;
        Ok(Table { interpreter: self, family, evidence: Vec::new() })
    }

    /// Reads a position, which may have clauses.
    pub(crate) fn positions(&mut self, text: &str) -> Result<Query> {
        let query = self.query(text)?;
        require_positions(&query).map(|()| query)
    }

    /// Visits the position of each binding of a query that [`Self::positions`] has read.
    pub(crate) fn each_position(&self, query: &Query, visit: &mut dyn FnMut(&Position) -> Result<()>) -> Result<()> {
        self.each(query, &mut |_, member| member.as_position().map_or(Ok(()), &mut *visit))
    }

    pub(crate) fn family(&mut self, text: &str, question: Question) -> Result<Family> {
        let query = self.query(text)?;
        let variables: Vec<_> = query.variables().iter().map(|local| query.locals[local.index()].clone()).collect();
        if variables.is_empty() {
            let error = Error::invalid("a table needs a variable").at(&query.expression.span);
            return Err(error.help("add a `for` clause, as in `kayles(n) for n in 0..100`"));
        }
        let question = match (question, require_positions(&query)) {
            (Question::Values, Err(_)) => Question::Plain,
            (question, checked) => checked.map(|()| question)?,
        };
        Ok(Family { text: text.to_owned(), variables, question, query })
    }

    /// Visits each row, and gathers in `evidence` all that the rows so far rest on.
    pub(crate) fn tabulate(
        &self,
        family: &Family,
        evidence: &mut Vec<Evidence>,
        visit: &mut dyn FnMut(&Row) -> Result<()>,
    ) -> Result<()> {
        let (solver, mut is_patient) = (self.solver(), true);
        // With a checkpoint the question began in an earlier run.
        if solver.archive().is_none() {
            solver.begin_question();
        }
        let is_plain = family.question == Question::Plain;
        let has_values = family.question == Question::Values;
        let mut kept = if is_plain { None } else { self.kept_verdicts(&family.query, has_values) };
        let each = if is_plain { Self::each_kept } else { Self::each };
        let tabulated = each(self, &family.query, &mut |bindings, member| {
            let Some(position) = member.as_position() else {
                return visit(&Row {
                    bindings,
                    member,
                    verdict: None,
                    basis: Basis::Rules,
                    proved: !family.asks_for_itself(),
                });
            };
            let judge = || {
                let verdict = match family.question {
                    Question::Values if is_patient => solver.verdict_within(position, VALUE_STEPS)?,
                    Question::Values => solver.verdict(position)?,
                    _ => Verdict { outcome: solver.outcome(position)?, value: None },
                };
                Ok((verdict, solver.evidence(position)))
            };
            let (verdict, own) = match &mut kept {
                Some(kept) => kept.next(judge).inspect(|_| solver.save_if_due())?,
                None => judge()?,
            };
            is_patient &= verdict.value.is_some();
            let (basis, proved) = (Evidence::weakest(&own), Evidence::all_proved(&own));
            gather(evidence, own);
            if family.question == Question::Losing && verdict.outcome != Outcome::Loss {
                return Ok(());
            }
            visit(&Row { bindings, member, verdict: Some(verdict), basis, proved })
        });
        if family.asks_for_itself() {
            gather(evidence, solver.query_evidence(&family.query));
        }
        self.close_checkpoint(tabulated)
    }
}

/// Adds `more` to `all`, which holds one entry for each kind of shortcut of each game.
pub(super) fn gather(all: &mut Vec<Evidence>, more: Vec<Evidence>) {
    use Evidence::{Checked, Misere, Period};
    for new in more {
        let same_kind = |old: &&mut Evidence| match (&**old, &new) {
            (Checked { game, shortcut, .. }, Checked { game: other, shortcut: kind, .. }) => {
                game == other && shortcut == kind
            }
            (Period { game, .. }, Period { game: other, .. }) => game == other,
            (Misere { game, proof }, Misere { game: other, proof: same }) => game == other && proof == same,
            _ => false,
        };
        match (all.iter_mut().find(same_kind), new) {
            (None, new) => all.push(new),
            (Some(old @ Checked { .. }), latest) => *old = latest,
            (Some(Period { proof, .. }), Period { proof: other, .. }) if *proof != other => {
                *proof = None;
            }
            _ => {}
        }
    }
}
