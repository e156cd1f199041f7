//! The fast backend: the packed engine's machine code, keys and threads.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::compiled_size::compiled_size;
use super::difficulty;
use super::record::{REFUTABLE, Record};
use super::search::{Backend, Held, Search};
use crate::budget::Budget;
use crate::checkpoint::{Reader, Writer};
use crate::decline::{Attempt, Reason, decline};
use crate::diagnostic::Result;
use crate::engines::engine::{Context, Instance, Work};
pub use crate::engines::packed::Packed;
use crate::engines::packed::{
    self, Code, END, Key, Method, PART, Progress, Query, Station, TAG, Table, Tally, View, Walk, hash, search_together,
};
use crate::eval::Flow;

pub use super::compiled_trial::trial;

/// A record takes the bits for a value, which are at least so many. In a listed key they hold its tag and its size.
const RECORD_BITS: u32 = 12;

const CLAIMS: usize = 1 << 12;

fn method(play_ends: bool) -> Method {
    let searches = [boxed::<1>, boxed::<2>, boxed::<4>, boxed::<8>];
    Method { value_bits: RECORD_BITS, size: Some(compiled_size), play_ends, searches }
}

/// The game in machine code, if it can be packed.
pub fn packed(instance: &Instance<'_>, play_ends: bool, context: &Context<'_>) -> Option<Packed> {
    Packed::new(instance, method(play_ends), context).ok()
}

fn boxed<const WORDS: usize>(value_bits: u32) -> Option<Box<dyn packed::Search>> {
    let claims = Arc::new([const { AtomicU32::new(0) }; CLAIMS]);
    Some(Box::new(Records::<WORDS> { table: Table::new(value_bits)?, claims, oversized: None }))
}

/// For some of the parts that threads are searching, a few bits of its hash at a place that others give.
type Claims = [AtomicU32; CLAIMS];

struct Records<const WORDS: usize> {
    table: Table<WORDS>,
    claims: Arc<Claims>,
    oversized: Option<u64>,
}

impl<const WORDS: usize> packed::Search for Records<WORDS> {
    fn known(&self, key: &Key) -> Option<u64> {
        record(self.table.view(), std::array::from_fn(|word| key[word])).value().map(u64::from)
    }

    fn solve(
        &mut self,
        query: Query<'_>,
        code: &mut Code,
        tally: &mut Tally,
        context: &Context<'_>,
    ) -> Attempt<Option<u64>> {
        let search = Search::new(vec![std::array::from_fn(|word| query.key[word])], query.question, query.play_ends);
        let mut walk = Walker { search, claims: Arc::clone(&self.claims), homes: Vec::new(), oversized: None };
        let answer = search_together(&mut walk, &mut self.table, code, tally, context);
        self.oversized = walk.oversized;
        answer
    }

    fn oversized_value(&self) -> Option<u64> {
        self.oversized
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

struct Walker<const WORDS: usize> {
    search: Search<[u64; WORDS]>,
    claims: Arc<Claims>,
    homes: Vec<usize>,
    oversized: Option<u64>,
}

impl<const WORDS: usize> Walk<WORDS> for Walker<WORDS> {
    const STEPS_ALONE: u64 = 500_000;

    fn helper(&self) -> Self {
        Self { search: self.search.afresh(), claims: Arc::clone(&self.claims), homes: Vec::new(), oversized: None }
    }

    fn run(&mut self, station: &mut Station<'_, WORDS>) -> Attempt<Progress> {
        let Self { search, claims, homes, oversized } = self;
        let refutable = REFUTABLE.min(station.table.value_limit().ilog2());
        let answer = search.run(&mut Compiled { station, refutable, claims, homes, oversized })?;
        Ok(answer.map_or(Progress::Paused, |value| Progress::Done(value.map(u64::from))))
    }

    fn take_work(&mut self) -> Work {
        std::mem::take(&mut self.search.work)
    }
}

struct Compiled<'a, 's, const WORDS: usize> {
    station: &'a mut Station<'s, WORDS>,
    refutable: u32,
    claims: &'a Claims,
    homes: &'a mut Vec<usize>,
    oversized: &'a mut Option<u64>,
}

#[inline]
fn record<const WORDS: usize>(table: View<'_, WORDS>, node: [u64; WORDS]) -> Record {
    Record::unpack(table.find(&table.key_of(node)).unwrap_or(0))
}

impl<const WORDS: usize> Compiled<'_, '_, WORDS> {
    /// The place of the claim on a node, and what it then holds.
    #[inline]
    fn claim(&self, node: [u64; WORDS]) -> (&AtomicU32, u32) {
        let hash = hash(&self.station.table.key_of(node));
        (&self.claims[(hash >> 48) as usize % CLAIMS], (hash >> 16) as u32)
    }
}

impl<const WORDS: usize> Backend for Compiled<'_, '_, WORDS> {
    type Node = [u64; WORDS];

    #[inline]
    fn budget(&self) -> &Budget {
        self.station.budget
    }

    #[inline]
    fn record(&self, node: Self::Node) -> Record {
        record(self.station.table, node)
    }

    #[inline]
    fn keep(&mut self, node: Self::Node, record: Record) -> Attempt<Record> {
        let (Station { table, writer, .. }, packed) = (&mut *self.station, record.pack(self.refutable));
        if packed >= table.value_limit() {
            *self.oversized = Some(packed);
            return decline(Reason::TooLarge, "a value is too large to pack");
        }
        let merge = |known| record.and(Record::unpack(known)).pack(self.refutable);
        Ok(writer.put(&table.key_of(node), packed, merge).map_or(record, |merged| record.and(Record::unpack(merged))))
    }

    #[inline]
    fn refutable(&self) -> u32 {
        self.refutable
    }

    #[inline]
    fn grade(&mut self, node: Self::Node) -> u8 {
        difficulty::grade((node[0] & self.station.table.value_limit()) / (TAG + 1))
    }

    #[inline]
    fn moves(
        &mut self,
        node: Self::Node,
        held: &mut Vec<Held<Self::Node>>,
        mut take: impl FnMut(u32, &mut Vec<Held<Self::Node>>) -> Flow,
    ) -> Attempt {
        let Station { table, ref mut lister, budget, .. } = *self.station;
        let entries = lister.moves(&table.key_of(node))?;
        budget.spend(1 + entries.len() as u64)?;
        self.homes.clear();
        self.homes.extend(entries.iter().map(|&entry| table.approach(&table.key_of(entry))));
        let mut known = 0;
        for (mut node, &home) in entries.iter().copied().zip(self.homes.iter()) {
            let tag = node[0] & TAG;
            if tag != END {
                node[0] ^= tag;
                let record = Record::unpack(table.find_from(home, &table.key_of(node)).unwrap_or(0));
                match record.value() {
                    Some(value) => known ^= value,
                    None => held.push(Held { node, record }),
                }
            }
            if tag != PART && take(std::mem::take(&mut known), held) == Flow::Stop {
                break;
            }
        }
        Ok(())
    }

    #[inline]
    fn may_go_on(&mut self, stack_bytes: usize) -> bool {
        self.station.may_go_on(stack_bytes)
    }

    #[inline]
    fn is_shared(&self) -> bool {
        self.station.rank.count > 1
    }

    fn is_claimed(&self, node: Self::Node) -> bool {
        let (place, mark) = self.claim(node);
        place.load(Relaxed) == mark
    }

    fn set_claimed(&self, node: Self::Node, is_claimed: bool) {
        let (place, mark) = self.claim(node);
        place.store(if is_claimed { mark } else { 0 }, Relaxed);
    }
}
