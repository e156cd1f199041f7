//! Remoteness, worked out backwards from the end of play.

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::engines::engine::Length;
use crate::engines::vectors::prefetch;
use crate::theory::labelling::Lists;

/// A length is kept as its number of moves, or as this.
const DRAW: u32 = u32::MAX;

/// Until its length is known, a vertex has this plus the number of its options that are not yet known to win.
const UNDECIDED: u32 = 1 << 31;

/// Vertices whose cache misses overlap.
pub const BATCH: usize = 64;

#[inline]
pub fn decode(length: u32) -> Length {
    if length == DRAW { Length::Draw } else { Length::Moves(length) }
}

/// The lengths of the `count` vertices after the `known` ones. `options` gives those of each, by its place among them.
pub fn lengths<'g>(
    known: &[u32],
    count: usize,
    options: impl Fn(usize) -> &'g [u32] + Copy,
    budget: &Budget,
) -> Result<Vec<u32>> {
    let first = known.len() as u32;
    budget.reserve(12 * count)?;
    // The vertices of the length in hand; and the best known option of each that has one, with its length.
    let (mut states, mut level, mut exits) = (Vec::with_capacity(count), Vec::new(), Vec::new());
    for vertex in 0..count as u32 {
        let own = options(vertex as usize);
        budget.spend(1 + own.len() as u64 / 8)?;
        let inner = own.iter().filter(|&&option| option >= first).count();
        let outer = || own.iter().filter_map(|&option| known.get(option as usize).copied());
        // A draw counts as the longest of the odd lengths, and is never decided.
        let best = || outer().filter(|length| length % 2 == 0).min().or_else(|| outer().max());
        let best = if inner < own.len() { best() } else { None };
        exits.extend(best.filter(|&length| length != DRAW).map(|length| (length, vertex)));
        states.push(if own.is_empty() { 0 } else { UNDECIDED + (inner + usize::from(best.is_some())) as u32 });
        level.extend(own.is_empty().then_some(vertex));
    }
    exits.sort_unstable();
    let inner =
        |vertex: u32| options(vertex as usize).iter().filter_map(move |to| Some((to.checked_sub(first)?, vertex)));
    let predecessors = Lists::new(count, (0..count as u32).flat_map(inner), budget)?;

    // Shortest first, so a winner meets the quickest win first and a loser the slowest loss last.
    let (mut exits, mut length, mut next, mut before) = (&exits[..], 0, Vec::new(), Vec::new());
    while !level.is_empty() || !exits.is_empty() {
        length = if level.is_empty() { exits[0].0 } else { length };
        let due = exits.split_off(..exits.iter().take_while(|exit| exit.0 == length).count()).unwrap_or_default();
        before.extend(due.iter().map(|&(_, vertex)| vertex));
        step_back(&mut before, length, &mut states, &mut next);
        for batch in level.chunks(BATCH) {
            let mut lists = [&[][..]; BATCH];
            for (list, &vertex) in lists.iter_mut().zip(batch) {
                *list = predecessors.of(vertex);
                prefetch(list.as_ptr());
            }
            for &vertex in lists[..batch.len()].iter().copied().flatten() {
                prefetch(&states[vertex as usize]);
                before.push(vertex);
            }
            budget.spend((batch.len() + before.len() / 4) as u64)?;
            step_back(&mut before, length, &mut states, &mut next);
        }
        level.clear();
        (level, next, length) = (next, level, length + 1);
    }
    states.iter_mut().filter(|state| **state > UNDECIDED).for_each(|state| *state = DRAW);
    Ok(states)
}

/// Tells each of the vertices `before` that it has an option of this length, and adds those that this decides.
#[inline]
fn step_back(before: &mut Vec<u32>, length: u32, states: &mut [u32], decided: &mut Vec<u32>) {
    let mut count = 0;
    // Without a branch, which could not be foreseen.
    for place in 0..before.len() {
        let vertex = before[place];
        let state = states[vertex as usize];
        let is_open = state > UNDECIDED;
        let is_decided = is_open & (length.is_multiple_of(2) | (state == UNDECIDED + 1));
        states[vertex as usize] = std::hint::select_unpredictable(is_decided, length + 1, state - u32::from(is_open));
        (before[count], count) = (vertex, count + usize::from(is_decided));
    }
    decided.extend_from_slice(&before[..count]);
    before.clear();
}
