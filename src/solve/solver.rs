//! The solver: values and outcomes of positions, by whatever is quickest and still right.

use std::rc::Rc;

use num_bigint::BigInt;

use super::answer::{Shortcut, Verdict};
use super::chooser::Topic;
use super::console::Console;
use super::plan::Plan;
use super::tables::{Reference, Tables};
use crate::budget::Budget;
use crate::decline::Decline;
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::engines::choice::EngineChoice;
use crate::engines::engine::{Context, Engine, Play};
use crate::engines::graph;
use crate::engines::search::{self, Finding};
use crate::engines::space::{Contents, Link, Node};
use crate::eval::{Machine, Oracle};
use crate::program::{Claim, FunctionId, Program};
use crate::theory::{Outcome, Smith};
use crate::value::{GameId, Part, PartView, Position, Term, Value};

/// Steps spent on the value of a position whose outcome a formula has given already.
const OPTIONAL_VALUE_STEPS: u64 = 5_000_000;

/// The same, where the numbers in the position are so large that only a game that shrinks fast has a chance.
const HOPELESS_VALUE_STEPS: u64 = 100_000;

/// The value of a misère sum also gets so many times the steps that its outcome took. Where its numbers add up to so
/// little that a search is likely to end, its own steps are multiplied too.
const VALUE_TIMES_OUTCOME: u64 = 10;
const SMALL_MISERE_SUM: u64 = 110;

/// A view of the program and its tables, through which every question is asked.
#[derive(Clone, Copy)]
pub struct Solver<'a> {
    pub(super) machine: &'a Machine,
    pub(super) budget: &'a Budget,
    pub(super) tables: &'a Tables,
    pub(super) console: &'a Console,
    pub(super) caller: Caller,
}

/// On whose behalf a question is asked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Caller {
    User,
    /// A fast engine, in the middle of its work. The engines cannot be entered again.
    Engine,
}

/// An answer in an engine's terms, or the value from the plain search.
pub(super) enum Answer<T> {
    Quick(T),
    Searched(Smith),
}

impl<'a> Solver<'a> {
    pub fn new(machine: &'a Machine, budget: &'a Budget, tables: &'a Tables, console: &'a Console) -> Self {
        Self { machine, budget, tables, console, caller: Caller::User }
    }

    pub fn machine(&self) -> &'a Machine {
        self.machine
    }

    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    pub(super) fn program(&self) -> &'a Program {
        &self.machine.program
    }

    #[inline]
    pub(super) fn plan(&self, game: GameId) -> Rc<Plan> {
        self.tables.plan(self.machine, game)
    }

    /// The machine on which engines and proofs read this game and all that it leads to.
    #[inline]
    pub fn normal_form(&self, game: GameId) -> Result<Rc<Machine>, Decline> {
        self.tables.normal_form.of(self.machine, game)
    }

    pub fn normal_function(&self, function: FunctionId) -> Result<Rc<Machine>, Decline> {
        self.tables.normal_form.of_function(self.machine, function)
    }

    #[inline]
    pub fn context(&self) -> Context<'_> {
        let forced = self.tables.engine != EngineChoice::Auto;
        Context { machine: self.machine, oracle: self, shortcuts: self, budget: self.budget, forced }
    }

    /// A solver that goes by the rules alone.
    pub(super) fn reference(&self, purpose: Reference) -> Self {
        Self { tables: self.tables.reference(purpose), ..*self }
    }

    /// The value of a sum, from those of its parts.
    pub fn smith(&self, position: &Position) -> Result<Smith> {
        self.sum(position.terms())
    }

    pub(super) fn sum<'t>(&self, mut terms: impl Iterator<Item = &'t Term>) -> Result<Smith> {
        terms.try_fold(Smith::ZERO, |total, term| Ok(total.plus(&self.term_smith(term)?)))
    }

    pub(super) fn term_smith(&self, term: &Term) -> Result<Smith> {
        let value = self.part_smith(term.part.game.id, &term.part.arguments)?;
        Ok(match Link::count(&term.copies) {
            1 => value,
            copies => value.repeated(copies % 2 == 1),
        })
    }

    pub(super) fn part_smith(&self, game: GameId, arguments: &[Value]) -> Result<Smith> {
        Ok(match self.ask_value(game, arguments)? {
            Answer::Quick(value) => Smith::Finite(value.to_bigint()),
            Answer::Searched(value) => value,
        })
    }

    /// The value of a part; an error if it is infinite.
    pub(super) fn part_finite(&self, game: GameId, arguments: &[Value]) -> Result<Value> {
        match self.ask_value(game, arguments)? {
            Answer::Quick(value) => Ok(value),
            Answer::Searched(Smith::Finite(value)) => Ok(value.into()),
            Answer::Searched(value) => Err(infinite(&self.machine.position(game, arguments), &value)),
        }
    }

    #[inline]
    fn ask_value(&self, game: GameId, arguments: &[Value]) -> Result<Answer<Value>> {
        self.answer(game, arguments, |value| value, |engine, arguments, context| engine.value(arguments, context))
    }

    /// Asks only whether a part has the value `wanted`.
    fn ask_whether(&self, game: GameId, arguments: &[Value], wanted: u32) -> Result<Answer<bool>> {
        if let (PartView::Misere(sum), 0) = (PartView::of(game, arguments), wanted)
            && let Some(is_loss) = self.misere_is_loss(sum)?
        {
            return Ok(Answer::Quick(is_loss));
        }
        let is_wanted = |value| value == Value::Int(wanted.into());
        self.answer(game, arguments, is_wanted, |engine, arguments, context| {
            engine.has_value(arguments, wanted, context)
        })
    }

    /// Whether a sum has this value. Its largest part is asked only that, which can be far easier than its own value.
    pub(super) fn sum_has_value(&self, terms: &[Term], target: &BigInt) -> Result<bool> {
        let Some(largest) = largest_single(terms) else { return Ok(self.sum(terms.iter())?.finite() == Some(target)) };
        let others = self.sum(terms[..largest].iter().chain(&terms[largest + 1..]))?;
        let Some(wanted) = others.finite().map(|others| others ^ target) else { return Ok(false) };
        let (game, arguments) = (terms[largest].part.game.id, &terms[largest].part.arguments);
        let answer = match u32::try_from(&wanted) {
            Ok(small) => self.ask_whether(game, arguments, small)?,
            Err(_) => Answer::Searched(self.part_smith(game, arguments)?),
        };
        Ok(match answer {
            Answer::Quick(has) => has,
            Answer::Searched(value) => value.finite() == Some(&wanted),
        })
    }

    pub fn outcome(&self, position: &Position) -> Result<Outcome> {
        match position.lone() {
            Some(part) => self.lone_outcome(part.game.id, &part.arguments),
            None => self.sum_outcome(&position.terms().cloned().collect::<Vec<_>>()),
        }
    }

    /// The largest part is asked only whether it has the value of the others.
    fn sum_outcome(&self, terms: &[Term]) -> Result<Outcome> {
        let Some(largest) = largest_single(terms) else { return Ok(self.sum(terms.iter())?.outcome()) };
        let (others, part) = (self.sum(terms[..largest].iter().chain(&terms[largest + 1..]))?, &terms[largest].part);
        let answer = match others.finite().and_then(|others| u32::try_from(others).ok()) {
            Some(others) => self.ask_whether(part.game.id, &part.arguments, others)?,
            None => Answer::Searched(self.part_smith(part.game.id, &part.arguments)?),
        };
        Ok(match answer {
            Answer::Quick(cancels) => Outcome::decided(cancels),
            Answer::Searched(value) => value.plus(&others).outcome(),
        })
    }

    pub(super) fn lone_outcome(&self, game: GameId, arguments: &[Value]) -> Result<Outcome> {
        if let Some(outcome) = self.outcome_by_formula(game, arguments)? {
            return Ok(outcome);
        }
        if let PartView::Misere(sum) = PartView::of(game, arguments)
            && let Some(is_loss) = self.misere_is_loss(sum)?
        {
            return Ok(Outcome::decided(is_loss));
        }
        let of_value = |value| Outcome::decided(value == Value::Int(0));
        Ok(
            match self
                .answer(game, arguments, of_value, |engine, arguments, context| engine.outcome(arguments, context))?
            {
                Answer::Quick(outcome) => outcome,
                Answer::Searched(value) => value.outcome(),
            },
        )
    }

    /// The outcome, with the value unless only a formula for the outcome reaches this far.
    pub fn verdict(&self, position: &Position) -> Result<Verdict> {
        self.verdict_within(position, OPTIONAL_VALUE_STEPS)
    }

    /// The same, with so many steps for a value that the outcome does not need.
    pub fn verdict_within(&self, position: &Position, steps: u64) -> Result<Verdict> {
        let claimed = match position.lone() {
            Some(part) => self.outcome_by_formula(part.game.id, &part.arguments)?.map(|outcome| (part, outcome)),
            None => None,
        };
        let Some((part, outcome)) = claimed else {
            if let Some(verdict) = self.misere_verdict(position, steps)? {
                return Ok(verdict);
            }
            let value = self.smith(position)?;
            return Ok(Verdict { outcome: value.outcome(), value: Some(value) });
        };
        let is_huge = Value::from(position.clone()).magnitude() > steps;
        let value = self.attempt(if is_huge { HOPELESS_VALUE_STEPS } else { steps }, || self.smith(position))?;
        if let Some(value) = &value {
            self.confirm_outcome(part, value.outcome())?;
        }
        self.tables.valued.replace(value.is_some().then(|| part.clone()));
        Ok(Verdict { outcome, value })
    }

    /// The algebra of misère play can reach the outcome of a sum and not its value.
    fn misere_verdict(&self, position: &Position, steps: u64) -> Result<Option<Verdict>> {
        let (Some(sum), before) = (position.lone().and_then(Part::misere_of), self.budget.spent()) else {
            return Ok(None);
        };
        let Some(is_loss) = self.misere_is_loss(sum)? else { return Ok(None) };
        let is_small = Value::from(sum.clone()).magnitude() <= SMALL_MISERE_SUM;
        let steps = steps.saturating_mul(if is_small { VALUE_TIMES_OUTCOME } else { 1 });
        let steps = steps.saturating_add((self.budget.spent() - before).saturating_mul(VALUE_TIMES_OUTCOME));
        let value =
            if is_loss { Some(BigInt::ZERO) } else { self.attempt(steps, || self.misere_value(sum))?.flatten() };
        Ok(Some(Verdict { outcome: Outcome::decided(is_loss), value: value.map(Smith::Finite) }))
    }

    /// Does work that is welcome but not needed, unless it takes too many steps or passes a limit.
    pub(super) fn attempt<T>(&self, steps: u64, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        match self.budget.within(steps, work) {
            Err(error) if error.kind() == ErrorKind::Limit => Ok(None),
            result => result,
        }
    }

    /// Asks the formula, then the fast engines, then the plain search.
    #[inline]
    fn answer<T>(
        &self,
        game: GameId,
        arguments: &[Value],
        from_value: impl FnOnce(Value) -> T,
        question: impl Fn(&mut dyn Engine, &[Value], &Context<'_>) -> Result<Option<T>>,
    ) -> Result<Answer<T>> {
        let search = || self.searched(game, arguments).map(Answer::Searched);
        let question = |engine: &mut dyn Engine, arguments: &[Value], context: &Context<'_>| {
            Ok(match question(engine, arguments, context)? {
                Some(answer) => Some(Answer::Quick(answer)),
                None => engine.infinite_value(arguments, context)?.map(Answer::Searched),
            })
        };
        if let PartView::Misere(sum) = PartView::of(game, arguments) {
            if let Some(value) = self.misere_value(sum)? {
                return Ok(Answer::Quick(from_value(value.into())));
            }
            let suits = |game| self.plan(game).suits_engines(Play::Misere);
            return match sum.lone().map(Part::view) {
                Some(PartView::Game(game, arguments)) if suits(game) => {
                    self.by_engines((Play::Misere, Topic::Value), (game, arguments), question, search)
                }
                _ => search(),
            };
        }
        if let Some(value) = self.prefetched(game, arguments) {
            return Ok(Answer::Quick(from_value(Value::Int(value.into()))));
        }
        let plan = self.plan(game);
        if plan.has_formula
            && let Some(value) = self.formula(game, arguments, Claim::Value)?
        {
            return Ok(Answer::Quick(from_value(value)));
        }
        if plan.has_reduce {
            self.trust(game, arguments, Shortcut::Reduce)?;
        }
        if plan.reach.asks {
            let obstacle = plan.obstacle.clone().filter(|_| self.tables.engine == EngineChoice::Auto);
            return self.hindered(obstacle, || self.awaiting(game, arguments, None, search));
        }
        if !plan.suits_engines(Play::Normal) {
            return search();
        }
        self.by_engines((Play::Normal, Topic::Value), (game, arguments), question, search)
    }

    /// The value of a part by the plain search, or by the state graph.
    pub(super) fn searched(&self, game: GameId, arguments: &[Value]) -> Result<Smith> {
        match self.searched_as_reduced(game, arguments)? {
            Smith::Infinite(_) if self.has_reduced() => self.reference(Reference::Play).part_smith(game, arguments),
            value => Ok(value),
        }
    }

    /// A true reduction can still lead to a larger position, and so close a cycle that play does not have. Finite
    /// values are right even then, but whatever blames a cycle must be confirmed by the rules alone.
    pub(super) fn has_reduced(&self) -> bool {
        self.tables.relied_on.borrow().iter().any(|&(_, shortcut)| shortcut == Shortcut::Reduce)
    }

    fn searched_as_reduced(&self, game: GameId, arguments: &[Value]) -> Result<Smith> {
        let (space, context) = (&self.tables.space, self.context());
        let mut roots = Vec::new();
        space.push_part((game, arguments), 1, Play::Normal, &context, &mut roots)?;
        if !roots.iter().all(|root| space.is_solved(root.node)) {
            self.tables.searching.set(Some(game));
            if let PartView::Misere(_) = PartView::of(game, arguments) {
                self.refuse_endless_sums(roots[0].node)?;
            }
            let by_graph = self.tables.engine == EngineChoice::Graph || self.tables.cyclic.borrow().contains(&game);
            let finding = if by_graph { Finding::Cycle } else { search::search(space, &roots, &context)? };
            if finding == Finding::Cycle && graph::evaluate(space, &roots, &context)? {
                self.found_cycle(game, arguments);
            }
        }
        self.tables.searches.update(|count| count + 1);
        Ok(space.sum(&roots))
    }

    fn found_cycle(&self, game: GameId, arguments: &[Value]) {
        self.tables.cyclic.borrow_mut().insert(game);
        if let PartView::Game(game, arguments) = PartView::of(game, arguments) {
            self.bar_engines(game, arguments);
        }
    }

    /// A joint position with a cycle through a split would only fill the memory. Solving its parts finds that out.
    pub(super) fn refuse_endless_sums(&self, joint: Node) -> Result<()> {
        let (space, context) = (&self.tables.space, self.context());
        if let Contents::Joint(_, members) = space.contents(joint, &context)
            && search::search(space, &members, &context)? == Finding::Cycle
        {
            graph::evaluate(space, &members, &context)?;
        }
        Ok(())
    }

    pub fn finite(&self, position: &Position) -> Result<BigInt> {
        match self.smith(position)? {
            Smith::Finite(value) => Ok(value),
            value => Err(infinite(position, &value)),
        }
    }

    /// Runs `work` for a part whose rules, or whose formula with this claim, may ask about other positions.
    pub(super) fn awaiting<T>(
        &self,
        game: GameId,
        arguments: &[Value],
        claim: Option<Claim>,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let key = (self.machine.part(game, arguments), claim);
        if !self.tables.waiting.borrow_mut().insert(key.clone()) {
            return Err(circular(&key.0, claim));
        }
        let result = work();
        self.tables.waiting.borrow_mut().remove(&key);
        result
    }
}

/// The index of the largest part that occurs once.
fn largest_single(terms: &[Term]) -> Option<usize> {
    let mut single = (0..terms.len()).filter(|&index| terms[index].copies == Value::Int(1));
    let size = |&index: &usize| terms[index].part.arguments.iter().map(Value::magnitude).max();
    if terms.len() > 1 { single.max_by_key(size) } else { single.next() }
}

#[cold]
fn infinite(position: &Position, value: &Smith) -> Error {
    let position = Value::from(position.clone()).abridged();
    Error::invalid(format!("the value of `{position}` is infinite, {value}, because play can go on for ever"))
        .help("ask for its `outcome`, which is \"N\", \"P\" or \"D\"")
}

#[cold]
fn circular(part: &Part, claim: Option<Claim>) -> Error {
    let part = Value::from(Position::from(part.clone())).abridged();
    Error::invalid(match claim {
        Some(_) => format!("the formula for `{part}` depends on its own answer"),
        None => format!("the moves of `{part}` depend on its own value"),
    })
}
