//! The theorems by which finitely many values of a take-and-break game prove its period.

use std::collections::BTreeSet;

use super::observation::arithmetic_candidate;
use super::{Period, recurrence};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::theory::take_break::{Leaves, TakeBreak, UNBOUNDED};

/// A period with its proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProvedPeriod {
    pub period: Period,
    pub theorem: Theorem,
}

/// Why a period goes on for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theorem {
    /// In a finite subtraction game, the last t values fix the next.
    Subtraction,
    /// Far enough out, every split has a part that can grow or shrink by one period.
    GuySmith,
    /// The same for unequal parts, which needs one period more to get round the split that would become equal.
    UnequalSplits,
    /// An all-but game has finitely many states, and one has come back.
    AllBut,
}

/// What came of trying to prove a period.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attempt {
    Proved(Period),
    /// There is no proof yet. It is worth trying again with this many values.
    TryAgainAt(usize),
}

impl Theorem {
    /// The theorem that covers `game`, if one does.
    pub fn covering(game: &TakeBreak) -> Option<Self> {
        match (game.is_unbounded(), game.most_parts()) {
            _ if game.horizon() != UNBOUNDED => None,
            (false, ..=1) => Some(Self::Subtraction),
            (false, _) if game.has_unequal_pairs() => Some(Self::UnequalSplits),
            (false, _) => Some(Self::GuySmith),
            (true, ..=1) if takes_any_amount(game) => Some(Self::AllBut),
            (true, _) => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Subtraction => "finite subtraction",
            Self::GuySmith => "Guy-Smith",
            Self::UnequalSplits => "unequal splits",
            Self::AllBut => "all-but",
        }
    }

    /// Tries to prove a period from the values of the heaps `0..values.len()` of a game that this theorem covers.
    pub fn attempt<N: Copy + Eq + Into<u32>>(self, game: &TakeBreak, values: &[N], budget: &Budget) -> Result<Attempt> {
        let known = values.len();
        if self == Self::AllBut {
            let proved = prove_all_but(game, values, budget)?;
            return Ok(proved.map_or(Attempt::TryAgainAt(known + known / 4 + 8), Attempt::Proved));
        }
        let found = recurrence::longest_in(values, budget)?;
        let (preperiod, period) = found.map_or((known, 1), |found| (found.preperiod, found.period));
        let needed = values_needed(game, preperiod, period);
        if let Some(found) = found.filter(|_| needed <= known) {
            return Ok(Attempt::Proved(found));
        }
        // No period can have a smaller sum of preperiod and period than this one, so none is proved any sooner.
        let soonest = values_needed(game, preperiod + period - 1, 1);
        // Subtraction values cost no more than a search does, so those searches are spaced more widely.
        let spacing = known / if self == Self::Subtraction { 2 } else { 16 };
        Ok(Attempt::TryAgainAt(if soonest > known { soonest } else { needed }.max(known + spacing)))
    }
}

/// How many values must follow the pattern. Parts are never empty, so the argument cannot start from heap 0.
fn values_needed(game: &TakeBreak, preperiod: usize, period: usize) -> usize {
    let span = preperiod.max(1) + period;
    let unequal = if game.has_unequal_pairs() { 2 * span + period } else { 0 };
    span.saturating_mul(game.most_parts().max(1)).max(unequal).saturating_add(game.last_change())
}

fn takes_any_amount(game: &TakeBreak) -> bool {
    game.removals().iter().any(|removal| removal.leaves == Leaves::Heaps(1) && removal.most == UNBOUNDED)
}

fn prove_all_but<N: Copy + Into<u32>>(game: &TakeBreak, values: &[N], budget: &Budget) -> Result<Option<Period>> {
    let known = values.len();
    let Some(found) = arithmetic_candidate(known, |heap| values[heap].into().into(), budget)? else { return Ok(None) };
    // Having seen it twice rules out a shorter period that divides this one.
    if found.preperiod + 2 * found.period > known || known - found.period <= game.last_change() {
        return Ok(None);
    }
    let (earlier_mex, earlier) = all_but_state(game, &values[..known - found.period], budget)?;
    let (later_mex, later) = all_but_state(game, values, budget)?;
    Ok((earlier == later && i64::from(later_mex) - i64::from(earlier_mex) == found.saltus).then_some(found))
}

/// All that the next values depend on, relative to the mex of the distant heaps, to which a move is always allowed.
#[derive(PartialEq, Eq)]
struct AllButState {
    distant: BTreeSet<u32>,
    /// A value below the mex is reached anyway, so it is `None`.
    recent: Vec<Option<u32>>,
}

fn all_but_state<N: Copy + Into<u32>>(game: &TakeBreak, values: &[N], budget: &Budget) -> Result<(u32, AllButState)> {
    budget.reserve(values.len() + 8 * game.last_change())?;
    let (distant, recent) = values.split_at(values.len() - game.last_change());
    let distant = &distant[usize::from(!game.empties(values.len()))..];
    // Without splits a value is at most its heap.
    let mut reached = vec![false; values.len() + 1];
    distant.iter().for_each(|&value| reached[value.into() as usize] = true);
    let mex = reached.iter().take_while(|&&reached| reached).count() as u32;
    let relative = |&value: &N| value.into().checked_sub(mex);
    let distant = distant.iter().filter_map(relative).collect();
    Ok((mex, AllButState { distant, recent: recent.iter().map(relative).collect() }))
}
