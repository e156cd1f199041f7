//! The [trial](super::trial) in machine code, where it costs a few milliseconds.

use super::trial::{Counts, within};
use crate::decline::{Attempt, Reason, decline};
use crate::diagnostic::Result;
use crate::engines::engine::{Context, Question};
use crate::engines::packed::{Code, END, EXHAUSTIVE, Key, Method, Packed, Prepared, Query, TAG, Tally};
use crate::value::Value;

/// The steps for the line of play.
const LINE_STEPS: u64 = 30_000;

/// The gain grows with the position, so a trial goes on while it is promising. For each stage, the steps that the
/// exhaustive search gets, and the least gain that earns another.
const STAGES: [(u64, f64); 3] = [(10_000, 0.5), (40_000, 0.7), (200_000, 0.8)];

/// So many moves before a position, the start of the line is far larger.
const FAR_FROM_THE_START: usize = 3;

/// A stage with fewer moves than this shows nothing.
const CLEAR_MOVES: u64 = 2_000;

/// `None` if the machine code declines. Inside that, `None` if a search runs out of steps.
pub fn trial(
    packed: &mut Packed,
    arguments: &[Value],
    question: Question,
    context: &Context<'_>,
) -> Result<Option<Option<Counts>>> {
    let method = packed.method();
    packed.attempt(arguments, context, |_| None, |prepared| compare(prepared, method, question, context))
}

/// Solves ever larger positions of a line of play, while the steps last, and then asks the pruning search about the
/// largest.
fn compare(start: Prepared<'_>, method: Method, question: Question, context: &Context<'_>) -> Attempt<Option<Counts>> {
    let Prepared { layout, key, code, .. } = start;
    let (Some(mut exhaustive), Some(mut pruning)) = (EXHAUSTIVE.search(layout), method.search(layout)) else {
        return decline(Reason::OutOfMemory, "there is no memory for a table");
    };
    let (mut line, play_ends) = (vec![*key], method.play_ends);
    within(LINE_STEPS, context, || play_out(&mut line, layout.words(), layout.value_bits, code, context))?;

    let (mut plain, mut pruned, mut counts, start) = (Tally::default(), Tally::default(), None, context.budget.spent());
    for (steps, least_gain) in STAGES {
        let mut solved = None;
        within(steps, context, || {
            while let Some(key) = line.last() {
                exhaustive.solve(Query { key, question: Question::Value, play_ends }, code, &mut plain, context)?;
                solved = line.pop().map(|key| (key, plain.work.moves));
            }
            Ok(())
        })?;
        let Some((key, moves)) = solved.filter(|&(_, moves)| moves >= CLEAR_MOVES || line.is_empty()) else {
            if line.is_empty() { break } else { continue }
        };
        // A move costs the pruning search at least one step, and at most one more than it has cost so far.
        let steps = (moves + (context.budget.spent() - start).min(2 * steps)) as f64 / least_gain;
        let query = Query { key: &key, question, play_ends };
        if within(steps as u64, context, || pruning.solve(query, code, &mut pruned, context))?.is_none() {
            return Ok(None);
        }
        let stage = Counts { plain: moves, pruning: pruned.work.moves, has_kept_up: false };
        counts = Some(stage);
        if stage.pay() || (moves as f64) < least_gain * stage.pruning as f64 {
            return Ok(counts);
        }
    }
    Ok(counts.map(|counts| Counts { has_kept_up: line.len() >= FAR_FROM_THE_START, ..counts }))
}

/// Continues a line of play to its end, in small steps, so that it has positions of every size.
fn play_out(line: &mut Vec<Key>, words: usize, value_bits: u32, code: &mut Code, context: &Context<'_>) -> Attempt {
    let (mut random, size_bits) = (fastrand::Rng::with_seed(0), (1 << value_bits) - 1);
    while let Some(key) = line.last() {
        let entries = code.moves(&key[..words], context)?.chunks(words);
        let parts: Vec<_> = entries.filter(|entry| entry[0] & TAG != END).collect();
        context.budget.spend(1 + parts.len() as u64 / 4)?;
        let Some(part) = (0..3).filter_map(|_| random.choice(&parts)).max_by_key(|entry| entry[0] & size_bits) else {
            break;
        };
        let mut next = Key::default();
        next[..words].copy_from_slice(part);
        next[0] &= !size_bits;
        line.push(next);
    }
    Ok(())
}
