//! Rays: loops whose turns many positions share.
//!
//! If a turn's move is fixed by terms that are linear in the counter, then shifting the counter brings those terms into
//! a standard form, and that form names a ray. From `pair(a, b)`, the moves to `pair(a - k, b - k)` lie on the ray
//! named by `b - a`. Each ray keeps the values of one interval of its turns, and a position runs only the turns by
//! which its own interval differs: one, for a line like Nim's, a sliding window or a growing prefix.
//!
//! The rays lie in the code's memory, so that the code itself can add one turn to the ray that it expects. Anything
//! else it asks of [`Rays`].

use hashbrown::HashMap;

use super::lanes::SMALL_SUMS;
use super::marks::{FrameLayout, Values};
use crate::budget::Budget;
use crate::jit::{Compiler, Memory, Routine};

/// The words that name a ray.
pub const NAME: usize = 4;

/// Where the fields of a ray lie, after its name. First the two ends of the interval that it holds.
pub const FIRST: usize = NAME;
pub const LAST: usize = NAME + 1;
/// The ray that its loop opened next, the last time. Tables are swept in order, so that is the one to expect.
pub const SUCCESSOR: usize = NAME + 2;
/// The stamp of the last run of the code that used it, or [`COUNTING`].
pub const STAMP: usize = NAME + 3;
/// How many words at the start of its set are known to be full.
const FULL: usize = NAME + 4;
/// One more than its place in [`Rays::tallies`], if it counts its values.
const TALLY: usize = NAME + 5;
/// The set of its values.
pub const BITS: usize = NAME + 6;

/// Later than every stamp, which keeps the code away from a ray that counts its values.
const COUNTING: i64 = i64::MAX;

/// Where the fields of a loop lie: the ray that it opened last, and the turns that positions have had.
pub const LATEST: usize = 0;
pub const WANTED: usize = 1;
pub const LOOP_WORDS: usize = 2;

/// Turns that the code runs between two calls.
pub const BATCH: i64 = 1024;

/// The rays that one position can hold open.
pub const MOST_USED: usize = 256;

/// The words for all rays, at first and at most.
const FIRST_POOL_WORDS: usize = 1 << 12;
const MOST_POOL_WORDS: usize = 1 << 25;

/// The words of a set that are read as one vector.
const CHUNK: usize = SMALL_SUMS / 64;

/// Turns after which a loop must have shown that it saves half of them.
const TRIAL_TURNS: u64 = 1 << 21;

/// Turns that one loop may waste on intervals that shrink, before its rays count each value so that they can shrink.
const WASTED_TURNS: u64 = 1 << 12;

/// Addresses in the code's memory.
#[derive(Clone, Copy)]
pub struct RayLayout {
    pub name: usize,
    /// The first and the last turn: of the position when it opens a ray, and then of each batch to run.
    pub turns: usize,
    /// The count of a batch's values, then the values.
    pub values: usize,
    /// The count of the rays that hold options of the position in hand, then their addresses.
    pub used: usize,
}

impl RayLayout {
    pub fn allot(c: &mut Compiler<'_>) -> Self {
        let [name, turns, values, used] = [NAME, 2, 1 + BATCH as usize, 1 + MOST_USED].map(|words| c.allot(words));
        Self { name, turns, values, used }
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
#[derive(Default)]
struct Loop {
    address: usize,
    rays: HashMap<[i64; NAME], usize>,
    /// The turns that were run in batches, and those run again in vain.
    run: u64,
    wasted: u64,
}

/// How often a ray holds each value, and the stamp of the last run of the code that used it.
#[derive(Default)]
struct Tally {
    counts: Vec<u32>,
    stamp: i64,
}

/// The ray that the code is working on.
#[derive(Clone, Copy, Default)]
struct Open {
    owner: usize,
    ray: usize,
    wanted: Turns,
    /// What the ray will hold after the batch.
    next: Turns,
}

pub struct Rays {
    frame: RayLayout,
    /// Where the rays lie: at the end of the memory, so that there can be more. Nothing matches the first.
    pool: usize,
    pool_words: usize,
    loops: Vec<Loop>,
    tallies: Vec<Tally>,
    open: Open,
    /// The words in each ray's set.
    words: usize,
    /// The words of the pool that rays have taken, and as many as their names and tallies take outside it.
    taken: usize,
    outside: usize,
}

impl Rays {
    /// `loops` are the addresses of the loops. `None` if there is no memory.
    pub fn new(frame: RayLayout, loops: &[usize], routine: &mut Routine) -> Option<Self> {
        let loops = loops.iter().map(|&address| Loop { address, ..Loop::default() }).collect();
        let (pool, pool_words, (tallies, open)) = (routine.memory().len(), FIRST_POOL_WORDS, Default::default());
        let rays = Self { frame, pool, pool_words, loops, tallies, open, words: 0, taken: 0, outside: 0 };
        routine.worker.grow_memory(pool + BITS + pool_words).then_some(rays)
    }

    /// Makes room for more rays, if the limit and the budget allow.
    pub fn grow(&mut self, routine: &mut Routine, budget: &Budget) -> bool {
        let words = (16 * self.pool_words).min(MOST_POOL_WORDS).min(budget.room() / 4 / size_of::<i64>());
        let grew =
            words > self.pool_words + self.pool_words / 2 && routine.worker.grow_memory(self.pool + BITS + words);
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
        (memory[none + SUCCESSOR], memory[none + STAMP]) = (none as i64, COUNTING);
        self.tallies.clear();
        for state in &mut self.loops {
            state.rays.clear();
            memory[state.address + LATEST] = none as i64;
        }
    }

    pub fn is_full(&self) -> bool {
        self.taken + self.outside + self.words > self.pool_words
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

    /// Finds the ray and asks for its first batch. Says whether the loop `owner` is still worth its rays.
    pub fn open(&mut self, owner: usize, memory: &mut Memory, frame: &FrameLayout, loose: &mut Values) -> bool {
        let state = &self.loops[owner];
        if self.is_full() || state.run >= TRIAL_TURNS && 2 * state.run > memory[state.address + WANTED] as u64 {
            return false;
        }
        let ray = self.find(owner, memory);
        self.hold(ray, memory, memory[frame.stamp], loose);
        let (wanted, held) = (Turns::read(memory, self.frame.turns), Turns::read(memory, ray + FIRST));
        let difference = wanted.first.abs_diff(held.first) + wanted.last.abs_diff(held.last);
        let shrinks = held.first < wanted.first || held.last > wanted.last;
        if held.count() == 0 || shrinks && !(memory[ray + TALLY] != 0 && difference < wanted.count()) {
            let state = &mut self.loops[owner];
            state.wasted += if held.count() == 0 { 0 } else { wanted.count().saturating_sub(4 * difference) };
            if state.wasted > WASTED_TURNS && memory[ray + TALLY] == 0 {
                self.tallies.push(Tally { counts: vec![0; 64 * self.words], stamp: memory[ray + STAMP] });
                self.outside += 32 * self.words;
                (memory[ray + TALLY], memory[ray + STAMP]) = (self.tallies.len() as i64, COUNTING);
            }
            self.tally(ray, memory).into_iter().for_each(|tally| tally.counts.fill(0));
            Turns { first: wanted.first, last: wanted.first - 1 }.write(memory, ray + FIRST);
            memory[ray + FULL] = 0;
            memory[ray + BITS..][..self.words].fill(0);
        }
        self.open = Open { owner, ray, wanted, next: wanted };
        self.ask(memory);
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

    fn tally(&mut self, ray: usize, memory: &Memory) -> Option<&mut Tally> {
        self.tallies.get_mut((memory[ray + TALLY] as usize).checked_sub(1)?)
    }

    /// Counts the ray among those of the position in hand. What it held for this position so far goes to `loose`.
    fn hold(&mut self, ray: usize, memory: &mut Memory, stamp: i64, loose: &mut Values) {
        let before = match self.tally(ray, memory) {
            Some(tally) => std::mem::replace(&mut tally.stamp, stamp),
            None => std::mem::replace(&mut memory[ray + STAMP], stamp),
        };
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

    /// Takes in a batch's values and asks for the next. A batch with an unknown option is dropped.
    pub fn absorb(&mut self, memory: &mut Memory, frame: &FrameLayout) {
        if !frame.missing(memory).is_empty() {
            return self.finish(memory);
        }
        let (Open { owner, ray, wanted, next }, values) = (self.open, self.frame.values);
        let held = Turns::read(memory, ray + FIRST);
        let (mut tally, adding) = (self.tally(ray, memory), next.count() > held.count());
        for place in values + 1..=values + memory[values] as usize {
            let value = memory[place] as usize;
            let is_held = tally.as_mut().is_none_or(|tally| {
                tally.counts[value] = if adding { tally.counts[value] + 1 } else { tally.counts[value] - 1 };
                tally.counts[value] > 0
            });
            let word = &mut memory[ray + BITS + value / 64];
            *word = *word & !(1 << (value % 64)) | i64::from(is_held) << (value % 64);
            if !adding {
                memory[ray + FULL] = memory[ray + FULL].min(value as i64 / 64);
            }
        }
        self.loops[owner].run += next.count().abs_diff(held.count());
        next.write(memory, ray + FIRST);
        if next == wanted { self.finish(memory) } else { self.ask(memory) }
    }

    /// Turns are added before any are taken away, so the ray always holds one interval.
    #[inline(always)]
    fn ask(&mut self, memory: &mut Memory) {
        let (held, wanted) = (Turns::read(memory, self.open.ray + FIRST), self.open.wanted);
        let toward = |from: i64, to: i64| to.max(from - BATCH).min(from + BATCH);
        let (first, last) = (toward(held.first, wanted.first), toward(held.last, wanted.last));
        let ((from, to), next) = if last > held.last {
            ((held.last + 1, last), Turns { last, ..held })
        } else if first < held.first {
            ((first, held.first - 1), Turns { first, ..held })
        } else if last < held.last {
            ((last + 1, held.last), Turns { last, ..held })
        } else if first > held.first {
            ((held.first, first - 1), Turns { first, ..held })
        } else {
            return self.finish(memory);
        };
        self.open.next = next;
        Turns { first: from, last: to }.write(memory, self.frame.turns);
    }

    fn finish(&self, memory: &mut Memory) {
        Turns { first: 1, last: 0 }.write(memory, self.frame.turns);
    }
}
