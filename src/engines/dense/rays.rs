//! Rays: loops whose turns many positions share.
//!
//! If a turn's move is fixed by terms that are linear in the counter, then shifting the counter brings those terms into
//! a standard form, and that form names a ray. From `pair(a, b)`, the moves to `pair(a - k, b - k)` lie on the ray
//! named by `b - a`. Each ray keeps the values of one interval of its turns, and a position runs only the turns by
//! which its own interval differs: one, for a line like Nim's, a sliding window or a growing prefix.
//!
//! The rays lie in the code's memory, and the code itself moves their ends. It asks [`Rays`] only when the ray that it
//! expects is not the one, or must start afresh.

use hashbrown::HashMap;

use super::lanes::SMALL_SUMS;
use super::marks::{FrameLayout, Values};
use super::measure::Measure;
use crate::budget::Budget;
use crate::jit::{Compiler, Memory, Worker};

/// The words that name a ray.
pub const NAME: usize = 4;

/// Where the fields of a ray lie, after its name. First the two ends of the interval that it holds.
pub const FIRST: usize = NAME;
pub const LAST: usize = NAME + 1;
/// The ray that its loop opened next, the last time. Tables are swept in order, so that is the one to expect.
pub const SUCCESSOR: usize = NAME + 2;
/// The stamp of the last cell that used it.
pub const STAMP: usize = NAME + 3;
/// How many words at the start of its set are known to be full.
pub const FULL: usize = NAME + 4;
/// Zero, or the address of half a word for each value: how often the ray holds it. Only such a ray can shrink.
pub const TALLY: usize = NAME + 5;
/// The set of its values; for remoteness, their greatest merit.
pub const BITS: usize = NAME + 6;

/// No turn lies further from zero, so nothing that is done with turns can overflow.
pub const FARTHEST: i64 = 1 << 40;

/// Where the fields of a loop lie: the ray that it opened last, the turns that positions have had, and those run.
pub const LATEST: usize = 0;
pub const WANTED: usize = 1;
pub const RUN: usize = 2;
pub const LOOP_WORDS: usize = 3;

/// The rays that one position can hold open.
pub const MOST_USED: usize = 256;

/// The words for all rays, at first and at most.
const FIRST_POOL_WORDS: usize = 1 << 12;
const MOST_POOL_WORDS: usize = 1 << 25;

/// The words of a set that are read as one vector.
const CHUNK: usize = SMALL_SUMS / 64;

/// Turns after which a loop must have shown that it saves half of them.
const TRIAL_TURNS: i64 = 1 << 21;

/// Turns that one loop may waste on intervals that shrink, before its rays count each value so that they can shrink.
const WASTED_TURNS: u64 = 1 << 12;

/// Addresses in the code's memory.
#[derive(Clone, Copy)]
pub struct RayLayout {
    pub name: usize,
    /// The first and the last turn of the position that opens a ray.
    pub turns: usize,
    /// The count of the rays that hold options of the position in hand, then their addresses.
    pub used: usize,
}

impl RayLayout {
    pub fn allot(c: &mut Compiler<'_>) -> Self {
        let [name, turns, used] = [NAME, 2, 1 + MOST_USED].map(|words| c.allot(words));
        Self { name, turns, used }
    }
}

/// Both ends are included.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Turns {
    first: i64,
    last: i64,
}

impl Turns {
    fn read(memory: &Memory, at: usize) -> Self {
        Self { first: memory[at], last: memory[at + 1] }
    }

    fn write(self, memory: &mut Memory, at: usize) {
        memory[at..at + 2].copy_from_slice(&[self.first, self.last]);
    }

    fn count(self) -> u64 {
        (self.last - self.first + 1) as u64
    }
}

/// One loop in the code.
#[derive(Clone, Default)]
struct Loop {
    address: usize,
    rays: HashMap<[i64; NAME], usize>,
    /// The turns that were run again in vain.
    wasted: u64,
}

#[derive(Clone)]
pub struct Rays {
    frame: RayLayout,
    measure: Measure,
    /// Where the rays lie: at the end of the memory, so that there can be more. Nothing matches the first.
    pool: usize,
    pool_words: usize,
    loops: Vec<Loop>,
    /// The words in each ray's set.
    words: usize,
    /// The words of the pool that rays have taken, and as many as their names take outside it.
    taken: usize,
    outside: usize,
}

impl Rays {
    /// `loops` are the addresses of the loops. `None` if there is no memory.
    pub fn new(frame: RayLayout, loops: &[usize], measure: Measure, worker: &mut Worker) -> Option<Self> {
        let loops = loops.iter().map(|&address| Loop { address, ..Loop::default() }).collect();
        let (pool, pool_words) = (worker.memory().len(), FIRST_POOL_WORDS);
        let rays = Self { frame, measure, pool, pool_words, loops, words: 0, taken: 0, outside: 0 };
        worker.grow_memory(pool + BITS + pool_words).then_some(rays)
    }

    /// Makes room for more rays, if the limit and the budget allow.
    pub fn grow(&mut self, worker: &mut Worker, budget: &Budget) -> bool {
        let share = budget.room() / 4 / budget.threads() / size_of::<i64>();
        let words = (16 * self.pool_words).min(MOST_POOL_WORDS).min(share);
        let grew = words > self.pool_words + self.pool_words / 2 && worker.grow_memory(self.pool + BITS + words);
        if grew {
            self.pool_words = words;
        }
        grew
    }

    /// Sees to it that the sets can hold every value below `bound`. The code may run only after this.
    #[inline]
    pub fn admit(&mut self, bound: usize, memory: &mut Memory) {
        if bound > 64 * self.words {
            self.words = (bound / 64).max(CHUNK);
            self.forget(memory);
        }
    }

    #[cold]
    pub fn forget(&mut self, memory: &mut Memory) {
        let none = self.pool;
        (self.taken, self.outside) = (BITS, 0);
        memory[none + SUCCESSOR] = none as i64;
        Turns { first: -FARTHEST, last: FARTHEST }.write(memory, none + FIRST);
        for state in &mut self.loops {
            state.rays.clear();
            memory[state.address + LATEST] = none as i64;
        }
    }

    /// Whether there may be no room for a ray and its tally.
    pub fn is_full(&self) -> bool {
        let may_count = self.loops.iter().any(|state| self.wants_tallies(state));
        self.taken + self.outside + self.words * if may_count { 33 } else { 1 } > self.pool_words
    }

    fn wants_tallies(&self, state: &Loop) -> bool {
        state.wasted > WASTED_TURNS && self.measure == Measure::Value
    }

    /// Starts a position.
    #[inline]
    pub fn release(&self, memory: &mut Memory) {
        memory[self.frame.used] = 0;
    }

    /// Whether the rays of the position in hand have no option at all.
    pub fn hold_nothing(&self, memory: &Memory) -> bool {
        let used = &memory[self.frame.used + 1..][..memory[self.frame.used] as usize];
        used.iter().all(|&ray| memory[ray as usize + BITS..][..self.words].iter().all(|&bits| bits == 0))
    }

    /// The first word, from `start` on, in which the rays of the position in hand lack a value; and what they hold there.
    #[inline]
    pub fn first_gap(&self, memory: &mut Memory, mut start: usize) -> (usize, u64) {
        let used = self.frame.used + 1..self.frame.used + 1 + memory[self.frame.used] as usize;
        for place in used.clone() {
            let ray = memory[place] as usize;
            let mut full = memory[ray + FULL] as usize;
            while full < self.words && memory[ray + BITS + full] == -1 {
                full += 1;
                memory[ray + FULL] = full as i64;
            }
            start = start.max(full);
        }
        for chunk in (start - start % CHUNK..self.words).step_by(CHUNK) {
            let union = memory[used.clone()].iter().fold([0; CHUNK], |union: [i64; CHUNK], &ray| {
                let bits = &memory[ray as usize + BITS + chunk..][..CHUNK];
                std::array::from_fn(|word| union[word] | bits[word])
            });
            let is_gap = |word: usize| usize::from((union[word] != -1) & (chunk + word >= start)) << word;
            let gaps = (0..CHUNK).fold(0, |gaps, word| gaps | is_gap(word));
            if gaps != 0 {
                let word = gaps.trailing_zeros() as usize % CHUNK;
                return (chunk + word, union[word] as u64);
            }
        }
        (start.max(self.words), 0)
    }

    /// Makes the ray that the code has named the latest of the loop `owner`, and empties it if its ends cannot move
    /// to where they are wanted. Says whether the loop is still worth its rays.
    pub fn open(&mut self, owner: usize, memory: &mut Memory, frame: &FrameLayout, loose: &mut Values) -> bool {
        let [run, asked] = [RUN, WANTED].map(|field| memory[self.loops[owner].address + field]);
        if self.is_full() || run >= TRIAL_TURNS && run > asked / 2 {
            return false;
        }
        let (ray, may_count) = (self.find(owner, memory), self.wants_tallies(&self.loops[owner]));
        if self.measure == Measure::Value && !frame.is_narrow() {
            self.hold(ray, memory, memory[frame.stamp], loose);
        }
        let (wanted, held) = (Turns::read(memory, self.frame.turns), Turns::read(memory, ray + FIRST));
        let difference = wanted.first.abs_diff(held.first) + wanted.last.abs_diff(held.last);
        let shrinks = held.first < wanted.first || held.last > wanted.last;
        if held.count() == 0 || shrinks && !(memory[ray + TALLY] != 0 && difference < wanted.count()) {
            self.loops[owner].wasted +=
                if held.count() == 0 { 0 } else { wanted.count().saturating_sub(4 * difference) };
            if may_count && memory[ray + TALLY] == 0 {
                memory[ray + TALLY] = (self.pool + self.taken) as i64;
                self.taken += 32 * self.words;
            }
            if let tally @ 1.. = memory[ray + TALLY] as usize {
                memory[tally..][..32 * self.words].fill(0);
            }
            Turns { first: wanted.first, last: wanted.first - 1 }.write(memory, ray + FIRST);
            memory[ray + FULL] = 0;
            memory[ray + BITS..][..self.words].fill(0);
        }
        true
    }

    /// The address of the ray that the code has named, which may be new.
    fn find(&mut self, owner: usize, memory: &mut Memory) -> usize {
        let (state, none) = (&mut self.loops[owner], self.pool);
        let name_at = |at: usize| std::array::from_fn::<_, NAME, _>(|word| memory[at + word]);
        let (name, latest) = (name_at(self.frame.name), memory[state.address + LATEST] as usize);
        let (expected, fresh) = (memory[latest + SUCCESSOR] as usize, self.pool + self.taken);
        let differences = name_at(expected).into_iter().zip(name).fold(0, |bits, (a, b)| bits | a ^ b);
        let ray =
            if expected != none && differences == 0 { expected } else { *state.rays.entry(name).or_insert(fresh) };
        if ray == fresh {
            (self.taken, self.outside) = (self.taken + BITS + self.words, self.outside + 2 * NAME);
            memory[ray..ray + NAME].copy_from_slice(&name);
            memory[ray + FIRST..ray + BITS].copy_from_slice(&[1, 0, ray as i64, 0, 0, 0]);
        }
        if latest != none {
            memory[latest + SUCCESSOR] = ray as i64;
        }
        memory[state.address + LATEST] = ray as i64;
        ray
    }

    /// Counts the ray among those of the position in hand. What it held for this position so far goes to `loose`.
    fn hold(&mut self, ray: usize, memory: &mut Memory, stamp: i64, loose: &mut Values) {
        let before = std::mem::replace(&mut memory[ray + STAMP], stamp);
        let mut spill =
            |ray: i64| loose.insert_words(bytemuck::cast_slice(&memory[ray as usize + BITS..][..self.words]));
        if before == stamp {
            spill(ray as i64);
        }
        let mut count = memory[self.frame.used] as usize;
        if count == MOST_USED {
            memory[self.frame.used + 1..][..count].iter().copied().for_each(spill);
            count = 0;
        }
        (memory[self.frame.used], memory[self.frame.used + 1 + count]) = (count as i64 + 1, ray as i64);
    }
}
