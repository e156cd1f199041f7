//! Finding the moves that win.

use std::rc::Rc;

use hashbrown::HashMap;
use num_bigint::BigInt;

use super::effort::Effort;
use super::goal::Goal;
use super::listing::{Listing, Step, too_many_moves};
use crate::diagnostic::{ErrorKind, Result};
use crate::eval::{Event, Flow, Narrowing};
use crate::limits;
use crate::solve::answer::{MoveLabel, MoveList, Solution, Unlisted};
use crate::solve::solver::Solver;
use crate::theory::{Outcome, Smith};
use crate::value::{Part, PartView, Position, Value};

/// Once one question has tried this many moves, the remaining parts go by their strategies, where they have them.
const TRIED_MOVES: u64 = 4_000_000;

/// `solve` lists no more moves than would print this many parts in all.
const REPORTED_PARTS: usize = 2_000_000;

/// The steps of one part that reach its goal.
#[derive(Clone)]
struct Hits {
    steps: Vec<Step>,
    complete: bool,
}

impl Solver<'_> {
    /// Who wins, the value, the winning moves, and what all that rests on.
    ///
    /// Once the winner is known it is told, whatever becomes of the search for the moves.
    pub fn solve(&self, position: &Position) -> Result<Solution> {
        let spent = || self.budget.spent() - self.tables.proof_steps.get();
        let before = spent();
        let (verdict, earlier) = self.with_earlier_steps(|| self.verdict(position))?;
        // A search for the value that came to nothing says nothing of what the winner took.
        let steps = if verdict.value.is_some() { (spent() - before).saturating_add(earlier) } else { 0 };
        let (grounds, mut effort) = (self.evidence(position), Effort::after(steps));
        let most = (REPORTED_PARTS / position.term_count().max(1)).max(1);
        let goal = if verdict.value.is_some() { Goal::Value(BigInt::ZERO) } else { Goal::Loss };
        let (winning_moves, unlisted, evidence) = match self.winning(position, verdict.outcome, goal, most, &mut effort)
        {
            Ok(moves) => (moves, effort.has_skipped().then_some(Unlisted::TooHard), self.evidence(position)),
            Err(error) if matches!(error.kind(), ErrorKind::Limit | ErrorKind::Memory | ErrorKind::Timeout) => {
                (MoveList::default(), Some(Unlisted::Stopped(error)), grounds)
            }
            Err(error) => return Err(error),
        };
        Ok(Solution { position: position.clone(), verdict, winning_moves, unlisted, evidence })
    }

    pub fn winning_options(&self, position: &Position) -> Result<MoveList> {
        self.winning(
            position,
            self.outcome(position)?,
            Goal::Loss,
            limits::SEARCHED_MOVES as usize,
            &mut Effort::unbounded(),
        )
    }

    /// At most `most` winning moves. `lone_goal` is how the options of a lone part are judged.
    pub(super) fn winning(
        &self,
        position: &Position,
        outcome: Outcome,
        lone_goal: Goal,
        most: usize,
        effort: &mut Effort,
    ) -> Result<MoveList> {
        let mut list = MoveList { moves: Vec::new(), complete: true };
        if outcome != Outcome::Win {
            return Ok(list);
        }
        let goals = if position.lone().is_some() { vec![Some(lone_goal)] } else { self.goals(position)? };
        let mut refusal = None;
        // Equal parts with equal goals have the same steps.
        let mut known: HashMap<(&Part, Option<&BigInt>), Rc<Hits>> = HashMap::new();
        for (index, (term, goal)) in position.terms().zip(&goals).enumerate() {
            let Some(goal) = goal else { continue };
            let key = (&term.part, if let Goal::Value(target) = goal { Some(target) } else { None });
            let hits =
                match known.get(&key).cloned().map_or_else(|| self.hits(&term.part, goal, effort).map(Rc::new), Ok) {
                    Ok(hits) => hits,
                    Err(error) if error.kind() == ErrorKind::Limit => {
                        refusal = Some(error);
                        continue;
                    }
                    Err(error) => return Err(error),
                };
            let copies = term.copies.magnitude();
            let all_copies = copies.saturating_mul(hits.steps.len() as u64) <= limits::LISTED_MOVES;
            list.complete &= hits.complete && all_copies && !effort.has_skipped();
            for copy in 0..if all_copies && !hits.steps.is_empty() { copies } else { 1 } {
                for step in &hits.steps {
                    if list.moves.len() == most {
                        return Ok(MoveList { complete: false, ..list });
                    }
                    self.budget.spend(4)?;
                    list.moves.push(self.take(position, index, copy, step.clone())?);
                }
            }
            known.insert(key, hits);
        }
        match refusal {
            // `solve` and `play` can do with the moves in the other parts; a full list cannot.
            Some(error) if list.moves.is_empty() || most >= limits::SEARCHED_MOVES as usize => Err(error),
            refusal => Ok(MoveList { complete: list.complete && refusal.is_none(), ..list }),
        }
    }

    /// For each term of a winning sum, the value that one copy must move to, unless no move of it can win.
    fn goals(&self, position: &Position) -> Result<Vec<Option<Goal>>> {
        let values = position.terms().map(|term| self.part_smith(term.part.game.id, &term.part.arguments));
        let values: Vec<Smith> = values.collect::<Result<_>>()?;
        let terms = || position.terms().zip(&values);
        let odd = terms().filter(|(term, _)| term.copies.to_bigint().bit(0));
        let finite = odd.filter_map(|(_, value)| value.finite()).fold(BigInt::ZERO, |total, value| total ^ value);
        // A sum with an infinite part is never 0, so a win has just one, and the move must be in it.
        let has_infinite = values.iter().any(|value| value.finite().is_none());
        let goal = |value: &Smith| match value {
            Smith::Finite(value) => (!has_infinite).then(|| Goal::Value(&finite ^ value)),
            Smith::Infinite(_) => Some(Goal::Value(finite.clone())),
        };
        Ok(values.iter().map(goal).collect())
    }

    /// The first `most` of the listed steps that reach the goal.
    fn sift(
        &self,
        part: &Part,
        listing: &Listing<'_>,
        goal: &Goal,
        most: usize,
        effort: &mut Effort,
    ) -> Result<Vec<Step>> {
        let mut steps = Vec::new();
        let mut keep = |step| {
            if effort.judge(self.budget, || self.reaches(&step, goal))? {
                steps.push(step);
            }
            Ok(if steps.len() < most && !effort.is_spent() { Flow::Continue } else { Flow::Stop })
        };
        self.walk_part(part, listing, &mut keep)?;
        Ok(steps)
    }

    /// Tries every move if that can be done; else the strategy; else the proof; else where an engine, or luck, suggests.
    fn hits(&self, part: &Part, goal: &Goal, effort: &mut Effort) -> Result<Hits> {
        let has_strategy = self.strategist(part).is_some() && !self.tables.rules_only;
        if (effort.tried < TRIED_MOVES || !has_strategy)
            && let Some(count) = self.count_part_moves(part)?
        {
            effort.tried += count;
            let steps = self.sift(part, &Listing::All, goal, usize::MAX, effort)?;
            return Ok(Hits { steps, complete: true });
        }
        let proposed = if has_strategy { self.strategy_steps(part, goal, effort)? } else { Vec::new() };
        if proposed.is_empty()
            && let Some(steps) = self.proved_steps(part, goal, effort)?
        {
            return Ok(Hits { steps, complete: false });
        }
        if has_strategy {
            return Ok(Hits { steps: proposed, complete: false });
        }
        let to_value = |part: &Part, goal: &Goal, effort: &mut Effort| Ok(self.hits(part, goal, effort)?.steps);
        if let Some(sum) = part.misere_of().filter(|_| goal.target().is_zero())
            && let Some(steps) = self.misere_steps(sum, effort, to_value)?
        {
            return Ok(Hits { steps, complete: false });
        }
        if let Some(narrowing) = self.narrowing(part, goal)? {
            let steps = self.sift(part, &Listing::Narrowed(&narrowing), goal, 1, effort)?;
            return Ok(Hits { steps, complete: false });
        }
        Err(too_many_moves(&part.clone().into())
            .help("give the game a `strategy` line that proposes the winning moves"))
    }

    /// A part with too many moves to try, among which no `strategy`, proof or engine can point to good ones.
    pub fn unguided_part<'p>(&self, position: &'p Position) -> Result<Option<&'p Part>> {
        for part in position.terms().map(|term| &term.part) {
            if let Some(sum) = part.misere_of()
                && self.count_part_moves(part)?.is_none()
                && self.is_misere_guided(sum)?
            {
                continue;
            }
            let has_strategy = self.strategist(part).is_some() && !self.tables.rules_only;
            if !has_strategy
                && self.count_part_moves(part)?.is_none()
                && self.proved_claim(part, &Goal::Loss)?.is_none()
                && self.narrowing(part, &Goal::Loss)?.is_none()
            {
                return Ok(Some(part));
            }
        }
        Ok(None)
    }

    fn narrowing(&self, part: &Part, goal: &Goal) -> Result<Option<Narrowing>> {
        let PartView::Game(game, arguments) = part.view() else { return Ok(None) };
        let target = goal.target();
        self.ask_engines((game, arguments), |engine, context| engine.narrowing(arguments, &target, context))
    }

    /// The part whose `strategy` lines speak for this one.
    fn strategist<'p>(&self, part: &'p Part) -> Option<&'p Part> {
        let part = part.misere_of().map_or(Some(part), Position::lone)?;
        (part.misere_of().is_none() && !self.program().game(part.game.id).strategies.is_empty()).then_some(part)
    }

    /// The strategy's candidates that the `move` lines allow and that reach the goal.
    pub(in crate::solve) fn strategy_steps(&self, part: &Part, goal: &Goal, effort: &mut Effort) -> Result<Vec<Step>> {
        let Some(strategist) = self.strategist(part) else { return Ok(Vec::new()) };
        // Misère play mostly follows normal play, but for ending on 1 instead of 0.
        let targets = if part.misere_of().is_some() { vec![Value::Int(0), Value::Int(1)] } else { vec![goal.target()] };
        let game = self.program().game(strategist.game.id);
        let mut labels = Vec::new();
        for target in targets {
            self.machine.strategy(strategist, target, self, &mut |event| {
                if let Event::Move { line, label } = event {
                    labels.push((Rc::clone(&game.strategies[line].label.name), label.to_vec()));
                }
                Ok(Flow::Continue)
            })?;
        }
        // Moves come by line, and their loops mostly count up.
        let line_of = |name: &Rc<str>| {
            game.moves.iter().position(|line| line.label.as_ref().is_some_and(|label| label.name == *name))
        };
        labels.sort_by(|a, b| (line_of(&a.0), &a.1).cmp(&(line_of(&b.0), &b.1)));
        labels.dedup();
        let mut steps = Vec::new();
        for (name, arguments) in labels {
            let label = MoveLabel { name, arguments };
            steps.extend(self.sift(part, &Listing::Labelled(&label), goal, usize::MAX, effort)?);
        }
        Ok(steps)
    }
}
