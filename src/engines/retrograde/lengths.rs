//! Remoteness, worked out backwards from the end of play.

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::engines::engine::Length;
use crate::theory::labelling::Lists;

/// A length is kept as its number of moves, or as this.
const DRAW: u32 = u32::MAX;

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
    budget.reserve(20 * count)?;
    let (mut lengths, mut undecided) = (vec![DRAW; count], Vec::with_capacity(count));
    // The vertices in the order of their lengths; and the best known option of each that has one, with its length.
    let (mut decided, mut exits) = (Vec::new(), Vec::new());
    for vertex in 0..count as u32 {
        let own = options(vertex as usize);
        budget.spend(1 + own.len() as u64 / 8)?;
        let outer = || own.iter().filter_map(|&option| known.get(option as usize).copied());
        // A draw counts as the longest of the odd lengths, and is never decided.
        let best = outer().filter(|length| length % 2 == 0).min().or_else(|| outer().max());
        exits.extend(best.filter(|&length| length != DRAW).map(|length| (length, vertex)));
        undecided.push((own.iter().filter(|&&option| option >= first).count() + usize::from(best.is_some())) as u32);
        if own.is_empty() {
            lengths[vertex as usize] = 0;
            decided.push(vertex);
        }
    }
    exits.sort_unstable();
    let inner =
        |vertex: u32| options(vertex as usize).iter().filter_map(move |to| Some((to.checked_sub(first)?, vertex)));
    let predecessors = Lists::new(count, (0..count as u32).flat_map(inner), budget)?;
    // Shortest first, so a winner meets the quickest win first and a loser the slowest loss last.
    let (mut exits, mut next) = (exits.iter().peekable(), 0);
    loop {
        let inside = decided.get(next).map(|&vertex| (lengths[vertex as usize], vertex));
        let (length, before) = match (exits.next_if(|exit| inside.is_none_or(|inside| exit.0 < inside.0)), inside) {
            (Some((length, vertex)), _) => (*length, std::slice::from_ref(vertex)),
            (None, Some((length, vertex))) => {
                next += 1;
                (length, predecessors.of(vertex))
            }
            (None, None) => return Ok(lengths),
        };
        budget.spend(1 + before.len() as u64 / 4)?;
        for &vertex in before {
            let left = &mut undecided[vertex as usize];
            if *left > 0 {
                *left = if length % 2 == 0 { 0 } else { *left - 1 };
                if *left == 0 {
                    lengths[vertex as usize] = length + 1;
                    decided.push(vertex);
                }
            }
        }
    }
}
