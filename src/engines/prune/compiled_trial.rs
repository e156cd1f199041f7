//! The [trial](super::trial) in machine code, where it costs a few milliseconds.

use super::trial::{Counts, within};
use crate::decline::{Attempt, Reason, decline};
use crate::diagnostic::Result;
use crate::engines::engine::{Context, Question};
use crate::engines::packed::{Code, END, EXHAUSTIVE, Key, Method, Packed, Prepared, Query, TAG, Tally};
use crate::value::Value;

/// The steps for the line of play and for the exhaustive search, and the most for the pruning search.
const STEPS: u64 = 60_000;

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
    within(STEPS, context, || play_out(&mut line, layout.words(), layout.value_bits, code, context))?;

    let (mut tally, mut solved) = (Tally::default(), None);
    within(STEPS, context, || {
        line.iter().rev().try_for_each(|key| {
            exhaustive.solve(Query { key, question: Question::Value, play_ends }, code, &mut tally, context)?;
            solved = Some((key, tally.work.moves));
            Ok(())
        })
    })?;
    let Some((key, plain)) = solved else { return Ok(None) };

    let mut tally = Tally::default();
    let pruned =
        within(STEPS, context, || pruning.solve(Query { key, question, play_ends }, code, &mut tally, context))?;
    Ok(pruned.map(|_| Counts { plain, pruning: tally.work.moves }))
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
