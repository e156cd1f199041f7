//! The evidence for pruning: both searches on positions near the end of a line of play, with their moves counted.

use super::evaluated::Table;
use crate::decline::{Attempt, Reason, decline};
use crate::diagnostic::Result;
use crate::engines::engine::Work;
use crate::engines::engine::{Context, Play, Question};
use crate::engines::search::{Finding, search};
use crate::engines::space::Space;
use crate::eval::{Event, Flow, Narrowing};
use crate::value::Part;

/// The steps of the plain search in a first trial, and the most for the pruning search; and the same for a second.
const FIRST_STEPS: u64 = 30_000;
const STEPS: u64 = 250_000;

/// A first trial on fewer moves than this shows nothing.
const CLEAR_MOVES: u64 = 1_000;

/// How many times fewer moves pruning must follow in a trial. The gain grows with the size of the position.
const GAIN: f64 = 2.0;

/// The moves that each search followed to answer the same questions.
#[derive(Clone, Copy, Debug)]
pub struct Counts {
    pub plain: u64,
    pub pruning: u64,
    /// Whether pruning has kept up in the longest trial there is, on a position far smaller than the question's. Its
    /// gain swings widely from one position to the next, and a wrong no would cost far more than a wrong yes.
    pub has_kept_up: bool,
}

impl Counts {
    pub fn pay(self) -> bool {
        self.has_kept_up || self.plain as f64 > GAIN * self.pruning as f64
    }
}

/// [`Budget::within`](crate::budget::Budget::within), for work that may decline.
pub fn within<T>(steps: u64, context: &Context<'_>, work: impl FnOnce() -> Attempt<T>) -> Attempt<Option<T>> {
    let outcome =
        context.budget.within(steps, || work().map_or_else(|why| why.declined().map(Err), |done| Ok(Ok(done))))?;
    Ok(outcome.transpose()?)
}

/// A short trial, and a longer one unless that is clear. `None` if pruning runs out of steps.
pub fn compare(start: Part, question: Question, play_ends: bool, context: &Context<'_>) -> Attempt<Option<Counts>> {
    let mut line = vec![start];
    context.budget.within(STEPS / 4, || play_out(&mut line, context))?;
    let counts =
        |(plain, pruning): (u64, Option<u64>)| pruning.map(|pruning| Counts { plain, pruning, has_kept_up: false });
    let first = compare_within(FIRST_STEPS, &line, question, play_ends, context)?;
    let is_clear = first.0 >= CLEAR_MOVES && counts(first).is_none_or(Counts::pay);
    Ok(counts(if is_clear { first } else { compare_within(STEPS, &line, question, play_ends, context)? }))
}

/// Solves ever larger positions of a line of play, while the steps last, and then asks the pruning search about
/// the largest. Gives the moves of each, unless pruning runs out of steps.
fn compare_within(
    steps: u64,
    line: &[Part],
    question: Question,
    play_ends: bool,
    context: &Context<'_>,
) -> Attempt<(u64, Option<u64>)> {
    let (space, mut solved) = (Space::default(), None);
    let solve_line = || {
        for part in line.iter().rev() {
            let mut roots = Vec::new();
            space.push_part((part.game.id, &part.arguments), 1, Play::Normal, context, &mut roots)?;
            if search(&space, &roots, context)? == Finding::Cycle {
                return decline(Reason::Cycle, "it met a cycle");
            }
            solved = Some((part, space.work().moves));
        }
        Ok(())
    };
    within(steps, context, solve_line)?;
    let Some((part, plain)) = solved else { return Ok((0, None)) };

    let (mut work, part) = (Work::default(), (part.game.id, &part.arguments[..]));
    let pruned = within(steps, context, || Table::new(play_ends).ask(part, question, &mut work, context))?;
    Ok((plain, pruned.map(|_| work.moves)))
}

/// Continues a line of play to its end, in small steps, so that it has positions of every size.
fn play_out(line: &mut Vec<Part>, context: &Context<'_>) -> Result<()> {
    let narrowing = Narrowing { ends: 8, hints: Vec::new() };
    let size = |part: &Part| part.arguments.iter().map(|argument| argument.magnitude()).fold(0, u64::saturating_add);
    let mut random = fastrand::Rng::with_seed(0);
    while let Some(part) = line.last() {
        let mut options = Vec::new();
        context.machine.narrowed_moves(part, &narrowing, context.oracle, &mut |event| {
            if let Event::Part { game, arguments, .. } = event {
                options.push(context.machine.part(game, arguments));
            }
            context.budget.spend(2).map(|()| Flow::Continue)
        })?;
        random.shuffle(&mut options);
        let Some(next) = options.into_iter().take(3).max_by_key(size) else { break };
        line.push(next);
    }
    Ok(())
}
