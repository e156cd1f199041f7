//! Numbers the keys in the order in which they are met.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::engines::vectors::prefetch;
use crate::jit::Pages;

/// An array may have so many entries for each key, or else so many in all.
const ENTRIES_PER_KEY: usize = 32;
const FREE_ENTRIES: usize = 1 << 16;

/// Keys of one word that use few of its bits, as those of a few numbers do, index an array. Others are hashed.
pub struct Numbering {
    words: usize,
    reserved: usize,
    keys: Vec<u64>,
    dense: Array,
    sparse: HashTable<u32>,
}

/// For each key with no bit outside `mask`, its number; or zero, if it has none.
struct Array {
    mask: u64,
    /// For each run of ones in the mask, its bits and how far they are rotated into an index. The runs change order, so
    /// that parts which differ in their last argument, as those of a table do, are neighbours.
    runs: Vec<(u64, u32)>,
    numbers: Pages<u32>,
}

impl Array {
    fn new(mask: u64) -> Option<Self> {
        let (mut runs, mut rest) = (Vec::new(), mask);
        while rest != 0 {
            let run = rest & !rest.wrapping_add(1 << rest.trailing_zeros());
            rest ^= run;
            runs.push((run, run.trailing_zeros().wrapping_sub(rest.count_ones())));
        }
        Some(Self { mask, runs, numbers: Pages::zeroed(1 << mask.count_ones())? })
    }

    #[inline]
    fn index(&self, key: &[u64]) -> Option<usize> {
        let &[word] = key else { return None };
        let index =
            || self.runs.iter().fold(0, |index, &(run, shift)| index | (word & run).rotate_right(shift)) as usize;
        (word & !self.mask == 0).then(index)
    }
}

#[inline]
fn hash(key: &[u64]) -> u64 {
    match key {
        [word] => FixedState::default().hash_one(word),
        _ => FixedState::default().hash_one(key),
    }
}

impl Numbering {
    /// The first numbers are `reserved`, of which there are some.
    pub fn new(words: usize, reserved: usize) -> Option<Self> {
        Some(Self { words, reserved, keys: vec![0; reserved * words], dense: Array::new(0)?, sparse: HashTable::new() })
    }

    pub fn words(&self) -> usize {
        self.words
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.keys.len() / self.words
    }

    #[inline]
    pub fn key(&self, number: usize) -> &[u64] {
        &self.keys[number * self.words..][..self.words]
    }

    #[inline]
    pub fn find(&self, key: &[u64]) -> Option<u32> {
        match self.dense.index(key) {
            Some(index) => Some(self.dense.numbers[index]).filter(|&number| number != 0),
            None => self.sparse.find(hash(key), |&number| self.key(number as usize).iter().eq(key)).copied(),
        }
    }

    /// Asks for the memory that [`Self::find`] will read.
    #[inline]
    pub fn approach(&self, key: &[u64]) {
        self.dense.index(key).into_iter().for_each(|index| prefetch(&self.dense.numbers[index]));
    }

    /// The number, if any, of a key that a table would come to soon after this one.
    #[inline]
    pub fn soon_after(&self, key: &[u64]) -> Option<u32> {
        self.dense.numbers.get(self.dense.index(key)? + 2).copied()
    }

    /// Sees to it that so many keys can be added.
    #[inline]
    pub fn make_room(&mut self, keys: usize, budget: &Budget) -> Result<()> {
        if self.sparse.capacity() - self.sparse.len() < keys { self.grow(keys, budget) } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self, keys: usize, budget: &Budget) -> Result<()> {
        let mask = self.keys.iter().fold(0, |mask, word| mask | word);
        let entries = 1_usize.checked_shl(mask.count_ones()).unwrap_or(usize::MAX);
        let is_worth_it = entries <= FREE_ENTRIES.max(ENTRIES_PER_KEY * self.count()) && entries < budget.room() / 16;
        let array = (self.words == 1 && mask != self.dense.mask && is_worth_it).then(|| Array::new(mask)).flatten();
        // With room for a share of all keys, the time that this takes is spread over them.
        let room = keys + self.count() / 8;
        budget.require_room_if_large(12 * (self.sparse.len() + room))?;
        if let Some(array) = array {
            (self.dense, self.sparse) = (array, HashTable::new());
            (self.reserved..self.count()).for_each(|number| self.enter(number));
        }
        let (all, words) = (&self.keys, self.words);
        self.sparse.reserve(room, |&number| hash(&all[number as usize * words..][..words]));
        Ok(())
    }

    /// The number of a key, which may be new.
    #[inline]
    pub fn number(&mut self, key: &[u64]) -> u32 {
        self.find(key).unwrap_or_else(|| {
            let number = self.count();
            self.keys.extend(key.iter().copied());
            self.enter(number);
            number as u32
        })
    }

    #[inline]
    fn enter(&mut self, number: usize) {
        let key = |number: usize| &self.keys[number * self.words..][..self.words];
        match self.dense.index(key(number)) {
            Some(index) => self.dense.numbers[index] = number as u32,
            None => _ = self.sparse.insert_unique(hash(key(number)), number as u32, |&at| hash(key(at as usize))),
        }
    }

    /// Forgets all but the first keys.
    pub fn truncate(&mut self, count: usize) {
        for number in count..self.count() {
            match self.dense.index(self.key(number)) {
                Some(index) => self.dense.numbers[index] = 0,
                None => {
                    let entry = self.sparse.find_entry(hash(self.key(number)), |&own| own as usize == number);
                    entry.into_iter().for_each(|entry| _ = entry.remove());
                }
            }
        }
        self.keys.truncate(count * self.words);
    }
}
