//! Numbers the keys in the order in which they are met.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::jit::Pages;

/// Keys below this, such as those of a game of one number, index an array.
const DENSE_KEYS: usize = 1 << 22;

pub struct Numbering {
    words: usize,
    /// The bits below a key's own, which are zero.
    spare_bits: u32,
    keys: Vec<u64>,
    /// Zero stands for a key that has no number.
    dense: Pages<u32>,
    sparse: HashTable<u32>,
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
    pub fn new(words: usize, spare_bits: u32, reserved: usize) -> Option<Self> {
        let (keys, dense) = (vec![0; reserved * words], Pages::zeroed(DENSE_KEYS)?);
        Some(Self { words, spare_bits, keys, dense, sparse: HashTable::new() })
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
    fn dense_index(&self, key: &[u64]) -> Option<usize> {
        let [word] = key else { return None };
        Some((word >> self.spare_bits) as usize).filter(|&index| index < DENSE_KEYS)
    }

    #[inline]
    pub fn find(&self, key: &[u64]) -> Option<u32> {
        match self.dense_index(key) {
            Some(index) => Some(self.dense[index]).filter(|&number| number != 0),
            None => self.sparse.find(hash(key), |&number| self.key(number as usize).iter().eq(key)).copied(),
        }
    }

    /// Sees to it that so many keys can be added.
    #[inline]
    pub fn make_room(&mut self, keys: usize, budget: &Budget) -> Result<()> {
        if self.sparse.capacity() - self.sparse.len() < keys {
            budget.require_room_if_large(12 * (self.sparse.len() + keys))?;
            let (all, words) = (&self.keys, self.words);
            self.sparse.reserve(keys, |&number| hash(&all[number as usize * words..][..words]));
        }
        Ok(())
    }

    /// The number of a key, which may be new.
    #[inline]
    pub fn number(&mut self, key: &[u64]) -> u32 {
        self.find(key).unwrap_or_else(|| {
            let number = self.count() as u32;
            self.keys.extend(key.iter().copied());
            let (index, all, words) = (self.dense_index(key), &self.keys, self.words);
            match index {
                Some(index) => self.dense[index] = number,
                None => {
                    _ = self.sparse.insert_unique(hash(key), number, |&at| hash(&all[at as usize * words..][..words]))
                }
            }
            number
        })
    }

    /// Forgets all but the first keys.
    pub fn truncate(&mut self, count: usize) {
        for number in count..self.count() {
            match self.dense_index(self.key(number)) {
                Some(index) => self.dense[index] = 0,
                None => {
                    let entry = self.sparse.find_entry(hash(self.key(number)), |&own| own as usize == number);
                    entry.into_iter().for_each(|entry| _ = entry.remove());
                }
            }
        }
        self.keys.truncate(count * self.words);
    }
}
