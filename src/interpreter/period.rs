//! Searching a family for a period in its last variable, once for each binding of the others.

use std::num::NonZeroUsize;

use num_bigint::BigInt;

use super::Interpreter;
use super::checkpoint::{KeptSearch, Searches};
use super::datum::Datum;
use super::sweep::{Sweep, with_sweep};
use super::topic::{Reporter, Topic};
use crate::builtins::Host;
use crate::checkpoint::Reader;
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::engines::heap::{Finding, Heaps, Survey};
use crate::eval::{Event, Flow};
use crate::program::{Clause, Expr, ExprKind, LocalId, Pattern, Query};
use crate::theory::period::Period;
use crate::value::{Position, Type, Value};

/// Up to this many heaps, an endless set of amounts is listed before the search, so that any thread can do that.
const LISTED_AT_ONCE: usize = 1 << 22;

/// A family whose last `for` clause is taken apart from the rest.
pub struct Sequences {
    query: Query,
    /// The index of that clause, and its variable.
    last_loop: usize,
    variable: LocalId,
}

/// One in every so many bindings: the share of one machine in a search that several divide.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// The first binding that it takes, counted from 0.
    pub(crate) first: usize,
    pub(crate) of: NonZeroUsize,
}

impl Shard {
    /// Every binding.
    pub const WHOLE: Self = Self { first: 0, of: NonZeroUsize::MIN };

    /// Every `of`th binding from the `number`th, counted from 1. `None` unless `number` is from 1 to `of`.
    pub fn new(number: usize, of: usize) -> Option<Self> {
        Some(Self { first: number.checked_sub(1).filter(|&first| first < of)?, of: NonZeroUsize::new(of)? })
    }
}

/// What the search of one sequence came to.
pub struct PeriodSearch<'a> {
    pub(crate) family: &'a Sequences,
    pub(crate) topic: &'a Topic,
    pub(crate) survey: &'a Survey,
}

/// G(n + `period`) = G(n) + `saltus` for every n from `preperiod` on, where n is the family's last variable.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Periodicity {
    /// The first value of the variable from which it holds.
    pub preperiod: BigInt,
    /// What the variable grows by before the values repeat.
    pub period: BigInt,
    /// What the values grow by in each period.
    pub saltus: i64,
    /// The theorem that proves it. With none it is only observed, and may break with the next value.
    pub theorem: Option<&'static str>,
}

impl PeriodSearch<'_> {
    /// The variables before the last, with the values that they have in this sequence.
    pub fn bindings(&self) -> impl Iterator<Item = (&str, Datum)> {
        self.family.names().zip(self.topic.bindings.iter().cloned().map(Datum))
    }

    /// The period, if one was proved or observed.
    pub fn found(&self) -> Option<Periodicity> {
        let (Period { preperiod, period, saltus }, theorem) = match self.survey.finding {
            Finding::Proved(period, theorem) => (period, Some(theorem.name())),
            Finding::Observed(period) => (period, None),
            Finding::Nothing => return None,
        };
        let measures = [self.topic.variable_at(preperiod), self.topic.step.times(&period.into())];
        let [preperiod, period] = measures.map(|measure| measure.big().into_owned());
        Some(Periodicity { preperiod, period, saltus, theorem })
    }

    /// How many values were worked out.
    pub fn computed(&self) -> usize {
        self.survey.computed
    }

    /// Why the search ended before a proof or the end of its range, if it did.
    pub fn stopped(&self) -> Option<&Error> {
        self.survey.stopped.as_ref()
    }
}

impl Sequences {
    /// The names of the variables before the last.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let variables = self.query.variables().into_iter().filter(|&local| local != self.variable);
        variables.map(|local| self.query.locals[local.index()].name.as_str())
    }

    pub fn variable_name(&self) -> &str {
        &self.query.locals[self.variable.index()].name
    }

    /// All that the clauses before the last loop bind.
    fn outer_locals(&self) -> Vec<LocalId> {
        self.query.clauses[..self.last_loop].iter().filter_map(Clause::pattern).flat_map(Pattern::locals).collect()
    }

    fn expression(&self, kind: ExprKind, ty: Type) -> Expr {
        Expr { kind, ty, span: self.query.expression.span.clone() }
    }

    /// For each binding of the other variables: the last one's range, and then the outer locals.
    fn outer(&self) -> Query {
        let Query { locals, clauses, .. } = &self.query;
        let read = |local: LocalId| self.expression(ExprKind::Local(local), locals[local.index()].ty.clone());
        let range = clauses[self.last_loop].expression().clone();
        let fields: Vec<_> = [range].into_iter().chain(self.outer_locals().into_iter().map(read)).collect();
        let ty = Type::Tuple(fields.iter().map(|field| field.ty.clone()).collect());
        let expression = self.expression(ExprKind::Tuple(fields), ty);
        Query { locals: locals.clone(), expression, clauses: clauses[..self.last_loop].to_vec() }
    }

    /// The one sequence in which the outer locals have these values.
    fn inner(&self, values: &[Value]) -> Query {
        let Query { locals, expression, clauses } = &self.query;
        let fix = |(local, value): (LocalId, &Value)| {
            let value = self.expression(ExprKind::Literal(value.clone()), locals[local.index()].ty.clone());
            Clause::Where(Pattern::Bind(local), value)
        };
        let fixed = self.outer_locals().into_iter().zip(values).map(fix);
        Query {
            locals: locals.clone(),
            expression: expression.clone(),
            clauses: fixed.chain(clauses[self.last_loop..].to_vec()).collect(),
        }
    }

    /// The index of the argument that is the last variable, if the family is one part with no other use of it.
    fn heap_parameter(&self) -> Option<usize> {
        let ExprKind::Part(_, arguments) = &self.query.expression.kind else { return None };
        let mut varying =
            arguments.iter().enumerate().filter(|(_, argument)| argument.free_locals().contains(&self.variable));
        let (index, argument) = varying.next()?;
        let is_plain = matches!(argument.kind, ExprKind::Local(_)) && self.last_loop + 1 == self.query.clauses.len();
        (is_plain && varying.next().is_none()).then_some(index)
    }
}

impl Interpreter {
    /// Searches a family of positions or integers for a period in its last variable, once for each binding of the
    /// others that is in the shard.
    ///
    /// Each search has the whole of the timeout. One that reaches a budget is visited as far as it got, and the others
    /// go on; its error is then the result.
    pub fn periods(
        &mut self,
        family: &str,
        shard: Shard,
        mut visit: impl FnMut(&PeriodSearch) -> Result<()>,
    ) -> Result<()> {
        self.question(|this| {
            let family = &this.sequences(family)?;
            let flag =
                if shard.of.get() > 1 { format!(" --shard {}/{}", shard.first + 1, shard.of) } else { String::new() };
            this.open_checkpoint("period", &family.query, &flag)?;
            let mut report = |topic: &Topic, survey: &Survey| visit(&PeriodSearch { family, topic, survey });
            this.close_checkpoint(this.find_periods(family, shard, &mut report))
        })
    }

    fn sequences(&mut self, text: &str) -> Result<Sequences> {
        const EXAMPLE: &str = "end the family with a loop over a range, as in `kayles(n) for n in 0..1e6`";
        let query = self.query(text)?;
        let Expr { ty, span, .. } = &query.expression;
        if !matches!(ty, Type::Position | Type::Int) {
            return Err(Error::invalid(format!("expected a position or an integer, but this has type `{ty}`")).at(span));
        }
        let last_loop = query.clauses.iter().rposition(|clause| matches!(clause, Clause::For(..)));
        let Some((last_loop, Some(&Pattern::Bind(variable)))) = last_loop.map(|at| (at, query.clauses[at].pattern()))
        else {
            return Err(Error::invalid("a period needs a variable").at(span).help(EXAMPLE));
        };
        if let Some(Clause::If(condition)) =
            query.clauses[last_loop..].iter().find(|clause| matches!(clause, Clause::If(_)))
        {
            let error = Error::invalid("a condition after the last `for` would leave gaps in the sequence");
            return Err(error
                .at(&condition.span)
                .help("put it before that `for`, or give the range a step: `0..100 by 2`"));
        }
        Ok(Sequences { query, last_loop, variable })
    }

    fn find_periods(&self, family: &Sequences, shard: Shard, report: &mut Reporter) -> Result<()> {
        let is_sweep = family.names().next().is_some();
        let mut searches = Searches::open(self, &family.query, is_sweep)?;
        let result = with_sweep(self, is_sweep, report, |sweep| {
            let mut bindings = 0..;
            self.each(&family.outer(), &mut |variables, fields| {
                if bindings.next().is_none_or(|index: usize| index % shard.of != shard.first) {
                    return Ok(());
                }
                let fields = fields.as_items().expect("the outer query gives a tuple");
                self.restart_clock();
                self.search(family, variables, (&fields[0], &fields[1..]), searches.as_mut(), sweep)?;
                self.restart_clock();
                Ok(())
            })
        });
        let has_ended = |error: &Error| !matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::Output);
        searches.filter(|_| result.as_ref().err().is_none_or(has_ended)).inspect(Searches::end_round);
        result
    }

    fn search(
        &self,
        family: &Sequences,
        bindings: &[Value],
        (range, outer): (&Value, &[Value]),
        searches: Option<&mut Searches>,
        sweep: &mut Sweep,
    ) -> Result<()> {
        let rising = if let Value::Range(range) = range { Some(range) } else { None }
            .filter(|range| !range.step().is_negative());
        let Some(((first, last), step)) = rising.and_then(|range| Some((range.bounds()?, range.step().clone()))) else {
            let error =
                Error::invalid(format!("the last variable must run up a range, not through `{}`", range.abridged()));
            return Err(error.at(&family.query.clauses[family.last_loop].expression().span).help("such as `0..1e6`"));
        };
        let topic = |origin, unprovable| Topic { bindings: bindings.to_vec(), origin, step: step.clone(), unprovable };
        let mut kept = None;
        if let Some(searches) = searches.filter(|_| cfg!(feature = "files")) {
            let search = kept.insert(searches.search(outer.iter().chain([&first, &step]), &last));
            if let Some(report) = searches.take_report(search) {
                let origin = if report.is_of_heaps { Value::Int(0) } else { first };
                return sweep.add(topic(origin, report.unprovable), report.survey);
            }
        }
        let (sequence, mut terms, mut unprovable) = (&family.inner(outer), Vec::new(), None);
        let mut attempt = || {
            let parameter = family.heap_parameter().filter(|_| step == Value::Int(1) && !first.is_negative());
            match self.recognise(sequence, parameter)? {
                Ok(heaps) => {
                    let kept = kept.as_ref().map(|kept| kept.of_heaps(heaps.other_arguments()));
                    match self.search_listed(heaps, &last, kept.as_ref()) {
                        Some(found) => return Ok(Some((found, kept))),
                        None => unprovable = Some("its rules change past the first heaps".to_owned()),
                    }
                }
                Err(why) => unprovable = Some(why),
            }
            self.collect_terms(sequence, &mut terms, kept.as_ref()).map(|()| None)
        };
        let mut add = |topic: Topic, survey, is_of_heaps, kept: Option<KeptSearch>| {
            kept.inspect(|kept| kept.conclude(&survey, is_of_heaps, topic.unprovable.as_deref(), self.budget()));
            sweep.add(topic, survey)
        };
        match attempt() {
            Ok(Some(((Heaps { table, .. }, survey), kept))) => {
                let why = || format!("the moves are to {}", table.game());
                let topic = topic(Value::Int(0), table.theorem().is_none().then(why));
                match survey {
                    Some(survey) => add(topic, survey, true, kept),
                    None => sweep.start(topic, table, count_up_to(&last), kept),
                }
            }
            Err(error) if !is_budget(&error) => Err(error),
            result => add(topic(first, unprovable), Survey::of_terms(&terms, result.err(), self.budget()), false, kept),
        }
    }

    /// The take-and-break game whose heaps are the sequence, or why there is none.
    fn recognise(&self, sequence: &Query, parameter: Option<usize>) -> Result<Result<Heaps, String>> {
        let Some(parameter) = parameter else {
            return Ok(Err("the family is not one game with each heap in turn".to_owned()));
        };
        let member = self.first_member(sequence)?;
        let part = member.as_position().and_then(Position::lone).expect("the expression is a part");
        self.solver().heaps(part, parameter)
    }

    /// Searches a game whose amounts are listed as the heaps grow, since only this thread can read the rules. Gives no
    /// survey if the game is known as far as it is needed, and nothing at all if the rules stop fitting before the heap `last`.
    fn search_listed(
        &self,
        mut heaps: Heaps,
        last: &Value,
        kept: Option<&KeptSearch>,
    ) -> Option<(Heaps, Option<Survey>)> {
        let (solver, count) = (self.solver(), count_up_to(last));
        let mut search = || {
            if count <= LISTED_AT_ONCE {
                return solver.extend_heaps(&mut heaps, count - 1);
            }
            if let Some(kept) = kept.filter(|_| !heaps.is_complete()) {
                kept.load(&mut heaps.table, count, solver.budget())?;
                let loaded = heaps.table.computed().saturating_sub(1);
                solver.extend_heaps(&mut heaps, loaded)?;
            }
            while !heaps.is_complete() && heaps.table.computed() < count {
                let heap = (count - 1).min(heaps.table.computed().saturating_mul(2));
                if !solver.extend_heaps(&mut heaps, heap)? {
                    return Ok(false);
                }
                match kept {
                    Some(kept) => kept.grow(&mut heaps.table, heap + 1, solver.budget())?,
                    None => heaps.table.grow(heap + 1, solver.budget())?,
                }
            }
            Ok(true)
        };
        let survey = match search() {
            Ok(false) => return None,
            Ok(true) if heaps.is_complete() || count <= LISTED_AT_ONCE => None,
            searched => {
                kept.inspect(|kept| kept.keep_values(&mut heaps.table, solver.budget()));
                Some(Survey::of_table(&mut heaps.table, searched.map(drop), solver.budget()))
            }
        };
        Some((heaps, survey))
    }

    fn first_member(&self, sequence: &Query) -> Result<Value> {
        let (solver, mut first) = (self.solver(), None);
        solver.machine().query(sequence, &solver, &mut |event| {
            if let Event::Row([.., member]) = event {
                first = Some(member.clone());
            }
            Ok(Flow::Stop)
        })?;
        Ok(first.expect("the range is not empty"))
    }

    fn collect_terms(&self, sequence: &Query, terms: &mut Vec<i64>, kept: Option<&KeptSearch>) -> Result<()> {
        let (solver, mut rows) = (self.solver(), kept.and_then(KeptSearch::terms).filter(|_| cfg!(feature = "files")));
        let finished = rows.as_ref().map_or(Ok(0), |rows| rows.count(Reader::signed, self.budget()))?;
        self.each_after(finished, sequence, &mut |_, member| {
            if terms.len() == terms.capacity() {
                solver.budget().reserve(size_of_val(&terms[..]))?;
            }
            if let Some(term) = rows.as_mut().map_or(Ok(None), |rows| rows.earlier(Reader::signed))? {
                terms.push(term);
                return Ok(());
            }
            let term = member.as_position().map_or_else(|| Ok(member.clone()), |position| solver.value(position));
            let term = term.map_err(|error| error.at(&sequence.expression.span))?;
            let too_large =
                || Error::limit(format!("a period is sought only among 64-bit values, and one is {}", term.abridged()));
            let term = term.as_int().ok_or_else(too_large)?;
            terms.push(term);
            rows.iter().for_each(|rows| rows.add(|out| out.signed(term)));
            solver.save_if_due();
            Ok(())
        })
    }
}

/// How many heaps there are from 0 to `last`, or more than any search reaches.
fn count_up_to(last: &Value) -> usize {
    last.as_usize().unwrap_or(usize::MAX).saturating_add(1)
}

/// Whether the error ends one search, and says nothing against the next.
fn is_budget(error: &Error) -> bool {
    error.is_stop() || error.kind() == ErrorKind::Limit
}
