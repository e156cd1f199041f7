//! Picks: the turns of a loop that pass its conditions, where many positions share those.
//!
//! The conditions are named as a [ray](super::rays) is, by terms that are linear in the counter, but without the move.
//! In `row(left, i) + row(i + 1, right) for i in left..<right if cards[i] <= cards[left]`, they are tested once for
//! each `left` and `i`, whatever `right` is. A loop over a constant list has its entries for picks.

use hashbrown::HashMap;

use super::lanes::Turns;
use super::rays::NAME;
use super::runs::BATCH;
use crate::jit::{Compiler, Memory};

/// The turns that one loop keeps, under all its names.
pub const MOST_TURNS: usize = 1 << 22;

/// What a name takes, in turns.
const NAME_TURNS: usize = 16;

/// Tests after which a loop must have shown that it saves half of them.
const TRIAL_TESTS: u64 = 1 << 20;

/// Addresses in the code's memory.
#[derive(Clone, Copy)]
pub struct PickLayout {
    pub name: usize,
    /// The first and the last turn of the position in hand.
    pub wanted: usize,
    /// The first and the last turn that the code is to test; or, once there are none, that are picked.
    pub batch: usize,
    pub picked: usize,
    /// Whether the code has tested the batch, and then the result for each turn.
    pub results: usize,
}

impl PickLayout {
    pub fn allot(c: &mut Compiler<'_>) -> Self {
        let [name, wanted, batch, picked, results] = [NAME, 2, 2, 2, 1 + BATCH].map(|words| c.allot(words));
        Self { name, wanted, batch, picked, results }
    }
}

/// One interval of turns that have been tested.
#[derive(Clone)]
struct Tested {
    first: i64,
    /// The turns that passed, less `origin`.
    picks: Vec<i32>,
    origin: i64,
    /// For each turn, and one more: how many before it passed, plus the first entry.
    ranks: Vec<i32>,
}

impl Tested {
    fn empty(first: i64) -> Self {
        Self { first, picks: Vec::new(), origin: first, ranks: vec![0] }
    }

    fn end(&self) -> i64 {
        self.first + self.ranks.len() as i64 - 1
    }

    /// Adds the turns from `from` on, which lie next to those that it has.
    fn add(&mut self, from: i64, results: impl Iterator<Item = bool> + Clone) {
        let picks =
            (from..).zip(results.clone()).filter(|result| result.1).map(|(turn, _)| (turn - self.origin) as i32);
        if from == self.end() {
            let mut rank = self.ranks[self.ranks.len() - 1];
            self.picks.extend(picks);
            self.ranks.extend(results.map(|passed| {
                rank += i32::from(passed);
                rank
            }));
        } else {
            let mut rank = self.ranks[0] - picks.clone().count() as i32;
            self.picks.splice(..0, picks);
            self.ranks.splice(
                ..0,
                results.map(|passed| {
                    rank += i32::from(passed);
                    rank - i32::from(passed)
                }),
            );
            self.first = from;
        }
    }

    /// The picks among the tested turns from `first` to `last`.
    #[inline]
    fn between(&self, first: i64, last: i64) -> &[i32] {
        let place = |turn: i64| {
            (self.ranks[(turn.clamp(self.first, self.end()) - self.first) as usize] - self.ranks[0]) as usize
        };
        &self.picks[place(first)..place(last + 1)]
    }
}

/// One loop in the code.
#[derive(Clone, Default)]
struct Loop {
    /// Whether its one interval is a constant list, outside which no turn is picked.
    is_list: bool,
    intervals: Vec<Tested>,
    names: HashMap<[i64; NAME], usize>,
    latest: Option<([i64; NAME], usize)>,
    /// The turns that it keeps, that were tested, and that positions have had.
    kept: usize,
    tests: u64,
    wanted: u64,
}

impl Loop {
    #[inline]
    fn interval(&mut self, name: [i64; NAME], first: i64) -> &mut Tested {
        if self.kept > MOST_TURNS {
            (self.intervals, self.names, self.latest, self.kept) = Default::default();
        }
        let place = match self.latest {
            Some((latest, place)) if latest == name => place,
            _ => *self.names.entry(name).or_insert_with(|| {
                self.kept += NAME_TURNS;
                self.intervals.push(Tested::empty(first));
                self.intervals.len() - 1
            }),
        };
        self.latest = Some((name, place));
        &mut self.intervals[place]
    }
}

#[derive(Clone)]
pub struct Picks {
    frame: PickLayout,
    loops: Vec<Loop>,
}

impl Picks {
    /// For each loop, the ascending list that it runs over, if any. Such a list spans at most [`MOST_TURNS`].
    pub fn new<'l>(frame: PickLayout, lists: impl Iterator<Item = Option<&'l [i64]>>) -> Self {
        let of_list = |list: &[i64]| {
            let mut tested = Tested::empty(list[0]);
            let mut results = vec![false; (list[list.len() - 1] - list[0]) as usize + 1];
            list.iter().for_each(|entry| results[(entry - list[0]) as usize] = true);
            tested.add(list[0], results.into_iter());
            Loop { is_list: true, intervals: vec![tested], latest: Some(([0; NAME], 0)), ..Loop::default() }
        };
        Self { frame, loops: lists.map(|list| list.map(of_list).unwrap_or_default()).collect() }
    }

    /// Takes in the results of a batch, if there are any, and asks for the next or says what is picked. Says whether
    /// the loop `owner` is still worth its picks.
    #[inline]
    pub fn pick(&mut self, owner: usize, memory: &mut Memory) -> bool {
        let (frame, state) = (self.frame, &mut self.loops[owner]);
        let (first, last) = (memory[frame.wanted], memory[frame.wanted + 1]);
        let tested = if state.is_list {
            &state.intervals[0]
        } else {
            if memory[frame.results] == 0 {
                state.wanted += (last - first) as u64;
                if last - first >= MOST_TURNS as i64 / 2 || state.tests >= TRIAL_TESTS.max(state.wanted / 2) {
                    return false;
                }
                let tested = state.interval(std::array::from_fn(|word| memory[frame.name + word]), first);
                if first > tested.end() || last + 1 < tested.first {
                    *tested = Tested::empty(first);
                }
            }
            let tested = &mut state.intervals[state.latest.map_or(0, |latest| latest.1)];
            if memory[frame.results] != 0 {
                let count = (memory[frame.batch + 1] - memory[frame.batch]) as usize + 1;
                tested.add(memory[frame.batch], memory[frame.results + 1..][..count].iter().map(|&result| result != 0));
                (state.kept, state.tests) = (state.kept + count, state.tests + count as u64);
            }
            let (below, above) = (tested.first - 1, tested.end());
            if last >= above || first <= below {
                let reach = BATCH as i64 - 1;
                let batch =
                    if last >= above { [above, last.min(above + reach)] } else { [first.max(below - reach), below] };
                memory[frame.batch..][..2].copy_from_slice(&batch);
                return true;
            }
            &*tested
        };
        let picked = match tested.between(first, last) {
            [] => [1, 0],
            picks => [picks[0], picks[picks.len() - 1]].map(|pick| tested.origin + i64::from(pick)),
        };
        memory[frame.picked..][..2].copy_from_slice(&picked);
        memory[frame.batch..][..2].copy_from_slice(&[1, 0]);
        true
    }

    /// The turns that [`Self::pick`] has just found for this loop, of which there are some.
    #[inline]
    pub fn turns(&self, owner: usize, memory: &Memory) -> Turns<'_> {
        let state = &self.loops[owner];
        let tested = &state.intervals[state.latest.map_or(0, |latest| latest.1)];
        let (first, last) = (memory[self.frame.picked], memory[self.frame.picked + 1]);
        let ranks = &tested.ranks[(first - tested.first) as usize..=(last + 1 - tested.first) as usize];
        Turns::Picked { picks: tested.between(first, last), ranks }
    }
}
