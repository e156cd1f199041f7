//! The depth-first search over keys, on a stack of its own.

use super::code::{Code, END, PART, TAG, WHOLE};
use super::crew::{Progress, Rank, Station, Walk, search_together};
use super::key::Key;
use super::method::{Method, Query, Search, Tally};
use super::table::Table;
use super::view::View;
use crate::budget::{Budget, resident_bytes};
use crate::checkpoint::{Reader, Writer};
use crate::decline::{Attempt, Reason, Unanswered, decline};
use crate::diagnostic::Result;
use crate::engines::engine::{Context, Work};

pub const METHOD: Method =
    Method { value_bits: 12, size: None, play_ends: false, searches: [boxed::<1>, boxed::<2>, boxed::<4>, boxed::<8>] };

fn boxed<const WORDS: usize>(value_bits: u32) -> Option<Box<dyn Search>> {
    Some(Box::new(DepthFirst::<WORDS> { table: Table::new(value_bits)?, stack: Stack::new([0; WORDS]) }))
}

/// A position whose options are being found.
struct OpenPosition<const WORDS: usize> {
    key: [u64; WORDS],
    /// Where its own part of [`Stack::unknown`] and of [`Stack::seen`] starts.
    unknown: usize,
    seen: usize,
    /// The XOR of the parts so far of the sum in hand.
    sum: u64,
    moves: u64,
}

/// One thread's search.
struct Stack<const WORDS: usize> {
    root: [u64; WORDS],
    frames: Vec<OpenPosition<WORDS>>,
    /// Tagged keys that were not in the table, to be taken from the end. Under the parts of a sum lies its [`END`],
    /// which holds the XOR of its known parts above the tag.
    unknown: Vec<[u64; WORDS]>,
    /// For each frame, a bit for each value that an option has, up to the number of options.
    seen: Vec<u64>,
    homes: Vec<usize>,
    /// The value of the frame that has just been left, which the table may have forgotten.
    found: Option<u64>,
    oversized: Option<u64>,
    /// Of the positions that this thread was the first to solve.
    work: Work,
}

struct DepthFirst<const WORDS: usize> {
    table: Table<WORDS>,
    stack: Stack<WORDS>,
}

#[inline]
fn mark(seen: &mut [u64], value: u64) {
    if let Some(word) = seen.get_mut((value / 64) as usize) {
        *word |= 1 << (value % 64);
    }
}

#[inline]
fn make_room<T>(list: &mut Vec<T>, more: usize, budget: &Budget) -> Result<()> {
    if list.capacity() - list.len() < more {
        budget.reserve((list.len() + more) * size_of::<T>())?;
        list.reserve(more);
    }
    Ok(())
}

impl<const WORDS: usize> Search for DepthFirst<WORDS> {
    fn known(&self, key: &Key) -> Option<u64> {
        self.table.view().find(&std::array::from_fn(|word| key[word]))
    }

    fn solve(
        &mut self,
        query: Query<'_>,
        code: &mut Code,
        tally: &mut Tally,
        context: &Context<'_>,
    ) -> Attempt<Option<u64>> {
        if let Some(value) = self.known(query.key) {
            return Ok(Some(value));
        }
        let stack = &mut self.stack;
        (stack.root, stack.found, stack.oversized) = (std::array::from_fn(|word| query.key[word]), None, None);
        let outcome = search_together(stack, &mut self.table, code, tally, context);
        let (depth, bytes) = (stack.frames.len(), stack.bytes());
        let outcome = outcome.map_err(|unanswered| match unanswered {
            Unanswered::Stopped(error) if error.is_stop() && bytes > resident_bytes() / 2 => error
                .grown(format!("a line of play had grown to {depth} moves, and had not ended"))
                .help("see that every line of play ends; if it does, ask about a smaller position or raise the budget")
                .into(),
            other => other,
        });
        if depth > 0 || stack.unknown.capacity() + stack.frames.capacity() > 1 << 16 {
            *stack = Stack { oversized: stack.oversized, ..Stack::new(stack.root) };
        }
        outcome
    }

    fn oversized_value(&self) -> Option<u64> {
        self.stack.oversized
    }

    fn is_evicting(&self) -> bool {
        self.table.is_evicting()
    }

    fn save(&self, out: &mut Writer<'_>) {
        self.table.save(out);
    }

    fn load(&mut self, from: &mut Reader, budget: &Budget) -> Result<()> {
        self.table.load(from, budget)
    }
}

impl<const WORDS: usize> Walk<WORDS> for Stack<WORDS> {
    const STEPS_ALONE: u64 = 30_000;

    fn helper(&self) -> Self {
        Self::new(self.root)
    }

    fn run(&mut self, station: &mut Station<'_, WORDS>) -> Attempt<Progress> {
        while station.may_go_on(self.bytes()) {
            if let Some(key) = self.next_unknown(station.table) {
                // Round a cycle the stack repeats itself, and so comes to the key at the last power of two (Brent).
                let depth = self.frames.len();
                if depth > 0 && self.frames[(1 << depth.ilog2()) - 1].key == key {
                    return decline(Reason::Cycle, "it met a cycle");
                }
                self.open(key, station.lister.moves(&key)?, station.table, station.budget)?;
                self.diversify(station.rank);
            } else if let Some(frame) = self.frames.last() {
                let seen = &self.seen[frame.seen..];
                let full = seen.iter().take_while(|&&word| word == u64::MAX).count();
                let value = 64 * full as u64 + u64::from(seen[full].trailing_ones());
                if value >= station.table.value_limit() {
                    self.oversized = Some(value);
                    return decline(Reason::TooLarge, "a value is too large to pack");
                }
                if station.writer.put(&frame.key, value, |known| known).is_none() {
                    self.work = self.work + Work { positions: 1, moves: frame.moves };
                }
                self.seen.truncate(frame.seen);
                self.frames.pop();
                if self.frames.is_empty() {
                    return Ok(Progress::Done(Some(value)));
                }
                self.found = Some(value);
            }
        }
        Ok(Progress::Paused)
    }

    fn take_work(&mut self) -> Work {
        std::mem::take(&mut self.work)
    }
}

impl<const WORDS: usize> Stack<WORDS> {
    fn new(root: [u64; WORDS]) -> Self {
        let (frames, unknown, seen, homes, found, oversized, work) = Default::default();
        Self { root, frames, unknown, seen, homes, found, oversized, work }
    }

    #[inline]
    fn bytes(&self) -> usize {
        size_of_val(&self.frames[..]) + size_of_val(&self.unknown[..]) + size_of_val(&self.seen[..])
    }

    /// Pushes a frame, with the values of all options that the table has.
    #[inline]
    fn open(
        &mut self,
        key: [u64; WORDS],
        entries: &[[u64; WORDS]],
        table: View<'_, WORDS>,
        budget: &Budget,
    ) -> Result<()> {
        let Self { frames, unknown, seen, homes, .. } = self;
        budget.spend(1 + entries.len() as u64 / 4)?;
        make_room(frames, 1, budget)?;
        make_room(unknown, entries.len(), budget)?;
        homes.clear();
        homes.extend(entries.iter().map(|&entry| table.approach(&table.key_of(entry))));
        let frame = OpenPosition { key, unknown: unknown.len(), seen: seen.len(), sum: 0, moves: entries.len() as u64 };
        seen.resize(frame.seen + entries.len() / 64 + 1, 0);
        let seen = &mut seen[frame.seen..];
        // Setting a bit waits for the last one that was set, and storing a byte does not.
        let (mut sum, mut end, mut parts, mut small) = (0, None, 0, [[0_u8; 8]; 16]);
        let mut note = |value: u64| match small.as_flattened_mut().get_mut(value as usize) {
            Some(flag) => *flag = 1,
            None => mark(seen, value),
        };
        for (&entry, &home) in entries.iter().zip(homes.iter()) {
            match entry[0] & TAG {
                WHOLE => match table.find_from(home, &table.key_of(entry)) {
                    Some(value) => note(value),
                    None => unknown.push(entry),
                },
                PART => {
                    parts += 1;
                    if let Some(value) = table.find_from(home, &table.key_of(entry)) {
                        sum ^= value;
                        continue;
                    }
                    if end.is_none() {
                        end = Some(unknown.len());
                        unknown.push([END; WORDS]);
                    }
                    unknown.push(entry);
                }
                _ => match (end.take(), std::mem::take(&mut sum) ^ entry[0] >> 2) {
                    (Some(end), sum) => unknown[end][0] |= sum << 2,
                    (None, sum) => note(sum),
                },
            }
        }
        for (index, flags) in small.iter().enumerate().take(entries.len() / 8 + 1) {
            let bits = u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
            seen[index / 8] |= bits << (index % 8 * 8);
        }
        frames.push(OpenPosition { moves: frame.moves - parts, ..frame });
        Ok(())
    }

    /// Has each thread start at another of the top frame's moves, so that they seldom work on one position at once.
    #[inline]
    fn diversify(&mut self, rank: Rank) {
        let Some(frame) = self.frames.last().filter(|_| rank.index > 0) else { return };
        let unknown = &mut self.unknown[frame.unknown..];
        if unknown.len() < 2 {
            return;
        }
        let start = unknown.len() * rank.index / rank.count;
        let start = (start..unknown.len()).find(|&place| unknown[place][0] & TAG != PART);
        unknown.rotate_left(start.unwrap_or(0));
    }

    /// The next key that the top frame needs and the table lacks; or the root, before there is a frame.
    #[inline]
    fn next_unknown(&mut self, table: View<'_, WORDS>) -> Option<[u64; WORDS]> {
        let Self { frames, unknown, seen, found, .. } = self;
        let Some(frame) = frames.last_mut() else { return Some(self.root) };
        let seen = &mut seen[frame.seen..];
        while let Some(&entry) = unknown[frame.unknown..].last() {
            let (tag, key) = (entry[0] & TAG, table.key_of(entry));
            let value = if tag == END { Some(entry[0] >> 2) } else { found.take().or_else(|| table.find(&key)) };
            let Some(value) = value else { return Some(key) };
            frame.sum ^= value;
            if tag != PART {
                mark(seen, std::mem::take(&mut frame.sum));
            }
            unknown.pop();
        }
        None
    }
}
