//! Whether machine code that calls the evaluator is any quicker than the evaluator alone.
//!
//! Each call turns words into values and back. Where the calls are most of the work and their values are large, that
//! costs more than the rest of the code saves.

use super::code::Code;
use crate::decline::{Attempt, Reason, Unanswered, decline};
use crate::engines::engine::Context;
use crate::eval::{Event, Flow};
use crate::value::{GameId, Value};

/// An evaluator that needs more steps for one position has work enough to be saved.
const MOST_STEPS: u64 = 100_000;

/// The steps that the plain search takes to look a part up, beside those of the evaluator.
const STEPS_PER_PART: u64 = 8;

/// Declines unless the code is worth having. Both list the moves of one part, which has this key.
pub fn require_gain(
    code: &mut Code,
    key: &[u64],
    (game, arguments): (GameId, &[Value]),
    context: &Context<'_>,
) -> Attempt {
    let (budget, mut parts) = (context.budget, 0);
    let mut count = |event: Event<'_>| {
        parts += u64::from(matches!(event, Event::Part { .. }));
        Ok(Flow::Continue)
    };
    let start = budget.spent();
    let listed = budget.within(MOST_STEPS, || context.machine.moves(game, arguments, context.oracle, &mut count));
    let is_listed = listed.map_err(Unanswered::from_rules)?.is_some();
    let (evaluated, mut compiled) = (budget.spent() - start + STEPS_PER_PART * parts, 0);
    // The first run fills the code's caches.
    for _ in 0..2 {
        let start = budget.spent();
        if let Err(unanswered) = code.moves(key, context) {
            // The search meets the same stop, and the next code is tried afresh.
            return Ok(unanswered.declined().map(|_| _ = code.take_stop())?);
        }
        compiled = budget.spent() - start;
    }
    if is_listed && parts > 0 && compiled > evaluated {
        return decline(Reason::NoGain, "its machine code would mostly call the evaluator");
    }
    Ok(())
}
