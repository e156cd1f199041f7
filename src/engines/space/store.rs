//! Interned keys, each with a word of state.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::budget::Budget;
use crate::checkpoint::{Reader, Writer};
use crate::diagnostic::{Error, Result};

/// An interned position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(pub u32);

impl Node {
    /// `end`, whose key is empty.
    pub const END: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What is known of a node's value, in one word: the value itself, or one of the constants.
pub type State = u32;
pub const UNKNOWN: State = u32::MAX;
/// A search has entered the node and not left it.
pub const OPEN: State = u32::MAX - 1;
/// From here on, every fourth state stands for a value that is huge or infinite, and is kept elsewhere.
pub const RARE: State = 1 << 31;
pub const RARE_STEP: State = 4;

#[inline]
pub fn is_rare(state: State) -> bool {
    state >= RARE && state.is_multiple_of(RARE_STEP)
}

const INLINE: usize = 15;
const SPILLED: u8 = u8::MAX;

/// A key of at most [`INLINE`] bytes, with its length in the last byte, so that it is hashed and compared as a word.
#[derive(Clone, Copy, Default)]
pub struct ShortKey {
    bytes: u128,
    length: usize,
}

impl ShortKey {
    /// This key followed by the low `count` bytes of `bytes`, if they fit.
    #[inline]
    pub fn then(self, (bytes, count): (u128, usize)) -> Option<Self> {
        let length = self.length + count;
        (length <= INLINE).then(|| Self { bytes: self.bytes | bytes << (8 * self.length), length })
    }

    #[inline]
    fn of(key: &[u8]) -> Option<Self> {
        let mut bytes = [0; 16];
        bytes[..INLINE].get_mut(..key.len())?.copy_from_slice(key);
        Some(Self { bytes: u128::from_le_bytes(bytes), length: key.len() })
    }

    #[inline]
    fn word(self) -> u128 {
        self.bytes | (self.length as u128) << (8 * INLINE)
    }
}

/// A short key lies beside its state, so that finding a position and reading its value touch one cache line.
#[derive(Clone, Copy)]
struct Record {
    /// A [`ShortKey`]; or the start and the length of a key in [`Store::spill`], then [`SPILLED`].
    bytes: [u8; INLINE + 1],
    state: State,
    /// The work that the value takes, on a logarithmic scale.
    effort: u8,
}

impl Record {
    fn spilled_at(start: usize, length: usize) -> [u8; INLINE + 1] {
        (start as u128 | (length as u128) << 64 | u128::from(SPILLED) << (8 * INLINE)).to_le_bytes()
    }

    #[inline]
    fn spilled(&self) -> Option<std::ops::Range<usize>> {
        let word = u128::from_le_bytes(self.bytes);
        let (start, length) = (word as u64 as usize, (word << 8 >> 72) as usize);
        (self.bytes[INLINE] == SPILLED).then(|| start..start + length)
    }

    #[inline]
    fn key<'a>(&'a self, spill: &'a [u8]) -> &'a [u8] {
        self.spilled().map_or_else(|| &self.bytes[..usize::from(self.bytes[INLINE])], |key| &spill[key])
    }
}

/// A slot keeps its hash, so that the table grows without visiting the records.
#[derive(Clone, Copy)]
struct Slot {
    node: Node,
    hash: u32,
}

fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// The array of numbered nodes stays below this length, and below so many times the count of nodes.
const MOST_NUMBERED: usize = 1 << 22;
const NUMBERS_PER_NODE: usize = 16;

pub struct Store {
    table: HashTable<Slot>,
    records: Vec<Record>,
    spill: Vec<u8>,
    /// For the kind of key that came first with just one number, the node of each small number, or else `end`. Looking
    /// here first saves two of three cache misses.
    numbered: (Option<u32>, Vec<Node>),
    /// Evicted nodes, whose numbers are given out again.
    free: Vec<Node>,
}

impl Default for Store {
    fn default() -> Self {
        let end = Record { bytes: [0; INLINE + 1], state: 0, effort: 0 };
        Self {
            table: HashTable::new(),
            records: vec![end],
            spill: Vec::new(),
            numbered: Default::default(),
            free: Vec::new(),
        }
    }
}

impl Store {
    #[inline]
    pub fn intern_short(&mut self, key: ShortKey, budget: &Budget) -> Result<Node> {
        let word = key.word();
        let hash = FixedState::default().hash_one(word) as u32;
        let same =
            |slot: &Slot| slot.hash == hash && u128::from_le_bytes(self.records[slot.node.index()].bytes) == word;
        match self.table.find(spread(hash), same) {
            Some(slot) => Ok(slot.node),
            None => self.insert(word.to_le_bytes(), hash, budget),
        }
    }

    /// [`Self::intern_short`] for a key that is `kind` and then `number`.
    #[inline]
    pub fn intern_numbered(&mut self, (kind, number): (u32, usize), key: ShortKey, budget: &Budget) -> Result<Node> {
        if *self.numbered.0.get_or_insert(kind) != kind || number >= MOST_NUMBERED.min(NUMBERS_PER_NODE * self.len()) {
            return self.intern_short(key, budget);
        }
        if number >= self.numbered.1.len() {
            self.numbered.1.resize(number + 1, Node::END);
        }
        if self.numbered.1[number] == Node::END {
            self.numbered.1[number] = self.intern_short(key, budget)?;
        }
        Ok(self.numbered.1[number])
    }

    #[inline]
    pub fn intern(&mut self, key: &[u8], budget: &Budget) -> Result<Node> {
        if let Some(short) = ShortKey::of(key) {
            return self.intern_short(short, budget);
        }
        let hash = FixedState::default().hash_one(key) as u32;
        let same = |slot: &Slot| slot.hash == hash && self.records[slot.node.index()].key(&self.spill) == key;
        if let Some(slot) = self.table.find(spread(hash), same) {
            return Ok(slot.node);
        }
        budget.reserve(key.len())?;
        let node = self.insert(Record::spilled_at(self.spill.len(), key.len()), hash, budget)?;
        self.spill.extend_from_slice(key);
        Ok(node)
    }

    fn insert(&mut self, bytes: [u8; INLINE + 1], hash: u32, budget: &Budget) -> Result<Node> {
        if self.records.len() >= i32::MAX as usize {
            return Err(Error::limit(format!("the search has met {} positions, which is the limit", i32::MAX)));
        }
        // Growth serves all later questions, so it must not use up the allowance of the one that happens to cause it.
        budget.uncounted(|| budget.reserve(self.growth(1)))?;
        let record = Record { bytes, state: UNKNOWN, effort: 0 };
        let node = self.free.pop().unwrap_or(Node(self.records.len() as u32));
        match self.records.get_mut(node.index()) {
            Some(vacant) => *vacant = record,
            None => self.records.push(record),
        }
        self.table.insert_unique(spread(hash), Slot { node, hash }, |slot| spread(slot.hash));
        Ok(node)
    }

    /// The bytes that the table would allocate at once to take `more` nodes.
    pub fn growth(&self, more: usize) -> usize {
        if self.table.len() + more > self.table.capacity() { 2 * self.table.allocation_size() } else { 0 }
    }

    pub fn len(&self) -> usize {
        self.table.len()
    }

    pub fn key(&self, node: Node) -> &[u8] {
        self.records[node.index()].key(&self.spill)
    }

    #[inline]
    pub fn state(&self, node: Node) -> State {
        self.records[node.index()].state
    }

    #[inline]
    pub fn set_state(&mut self, node: Node, state: State) {
        self.records[node.index()].state = state;
    }

    pub fn set_effort(&mut self, node: Node, effort: u8) {
        self.records[node.index()].effort = effort;
    }

    #[inline]
    pub fn effort(&self, node: Node) -> u8 {
        self.records[node.index()].effort
    }

    /// Forgets half of the nodes, those quickest to work out again, but none that is open, rare or `pinned`.
    pub fn evict(&mut self, pinned: impl Fn(Node) -> bool) {
        self.numbered.1.clear();
        let records = &self.records;
        let effort = |node: Node| {
            let record = &records[node.index()];
            let effort = if record.state == UNKNOWN { 0 } else { usize::from(record.effort) };
            (record.state != OPEN && !is_rare(record.state) && !pinned(node)).then_some(effort)
        };
        let mut quota = [0; 1 << u8::BITS];
        self.table.iter().filter_map(|slot| effort(slot.node)).for_each(|effort| quota[effort] += 1);
        let mut wanted = self.table.len() / 2;
        for share in &mut quota {
            *share = wanted.min(*share);
            wanted -= *share;
        }
        // The table is filled afresh, since removals would leave tombstones that make it grow.
        let mut kept = Vec::new();
        for slot in self.table.drain() {
            match effort(slot.node).map(|effort| &mut quota[effort]) {
                Some(share @ 1..) => {
                    *share -= 1;
                    self.free.push(slot.node);
                }
                _ => kept.push(slot),
            }
        }
        for &slot in &kept {
            self.table.insert_unique(spread(slot.hash), slot, |slot| spread(slot.hash));
        }
        self.compact_spill(kept);
    }

    /// Each node after `end`: its key, which is empty if it is evicted, its state and its effort.
    pub fn save(&self, out: &mut Writer<'_>) {
        let mut is_free = vec![false; self.records.len()];
        self.free.iter().for_each(|node| is_free[node.index()] = true);
        out.size(self.len());
        out.list(self.records.iter().zip(is_free).skip(1), |out, (record, is_free)| {
            out.bytes(if is_free { &[] } else { record.key(&self.spill) });
            out.number(if record.state == OPEN { 0 } else { record.state.wrapping_sub(UNKNOWN).into() });
            out.number(record.effort.into());
        });
    }

    pub fn load(from: &mut Reader, budget: &Budget) -> Result<Self> {
        let (mut store, mut free, nodes) = (Self::default(), Vec::new(), from.size()?);
        budget.require_room(nodes.saturating_mul(size_of::<Record>() + size_of::<Slot>()))?;
        store.table.reserve(nodes, |slot| spread(slot.hash));
        from.list::<_, ()>(|from| {
            budget.spend(1)?;
            let node = Node(store.records.len() as u32);
            match from.bytes()? {
                [] => {
                    store.records.push(store.records[0]);
                    free.push(node);
                }
                key if store.intern(key, budget)? == node => {}
                _ => return Err(from.malformed()),
            }
            store.set_state(node, from.narrow::<State>()?.wrapping_add(UNKNOWN));
            from.narrow().map(|effort| store.set_effort(node, effort))
        })?;
        Ok(Self { free, ..store })
    }

    fn compact_spill(&mut self, mut kept: Vec<Slot>) {
        kept.retain(|slot| self.records[slot.node.index()].spilled().is_some());
        kept.sort_unstable_by_key(|slot| self.records[slot.node.index()].spilled().map(|key| key.start));
        let mut end = 0;
        for slot in kept {
            let record = &mut self.records[slot.node.index()];
            let key = record.spilled().unwrap_or_default();
            record.bytes = Record::spilled_at(end, key.len());
            self.spill.copy_within(key.clone(), end);
            end += key.len();
        }
        self.spill.truncate(end);
    }
}
