//! Finding and adding keys in a hash table that threads share: open addressing, with each value in the spare bits of
//! its key. No key moves or goes while there is a view.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::engines::vectors::prefetch;

/// The golden ratio's bits, and those of the square root of 3.
const MULTIPLIERS: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xbb67_ae85_84ca_a73b];

/// The first word of a slot whose other words are being written. It has no value, so it matches no key.
const CLAIMED: u64 = 1 << 63;

/// The lowest bits of its first word hold one more than the value. That word is zero if it is empty.
pub type Slot<const WORDS: usize> = [AtomicU64; WORDS];

#[inline]
fn scale(hash: u64, count: usize) -> usize {
    ((u128::from(hash) * count as u128) >> 64) as usize
}

#[inline]
pub fn hash<const WORDS: usize>(key: &[u64; WORDS]) -> u64 {
    let folded = key.iter().fold(0, |hash, word| {
        let product = u128::from(hash ^ word) * u128::from(MULTIPLIERS[0]);
        product as u64 ^ (product >> 64) as u64
    });
    folded.wrapping_mul(MULTIPLIERS[1])
}

#[derive(Clone, Copy)]
pub struct View<'t, const WORDS: usize> {
    slots: &'t [Slot<WORDS>],
    value_mask: u64,
}

impl<'t, const WORDS: usize> View<'t, WORDS> {
    /// A search for a key starts at a multiple of this, and reads so many slots without a branch.
    pub const BUCKET: usize = if WORDS <= 2 { 4 } else { 1 };

    /// Over whole buckets, which are never all full.
    #[inline]
    pub(super) fn new(words: &'t [AtomicU64], value_mask: u64) -> Self {
        Self { slots: words.as_chunks().0, value_mask }
    }

    /// Each value is below this.
    #[inline]
    pub fn value_limit(&self) -> u64 {
        self.value_mask
    }

    /// Clears the bits for the value, in which a listed key has its tag.
    #[inline]
    pub fn key_of(&self, mut entry: [u64; WORDS]) -> [u64; WORDS] {
        entry[0] &= !self.value_mask;
        entry
    }

    #[inline]
    fn home(&self, key: &[u64; WORDS]) -> usize {
        scale(hash(key), self.slots.len() / Self::BUCKET) * Self::BUCKET
    }

    /// Where to start looking for `key`. Asking this of many keys before any is needed lets their cache misses overlap.
    #[inline]
    pub fn approach(&self, key: &[u64; WORDS]) -> usize {
        let home = self.home(key);
        prefetch(self.slots.as_ptr().wrapping_add(home));
        home
    }

    /// The value in a slot whose first word is `first`, if it has this key; and otherwise too much for a value.
    #[inline(always)]
    fn read(slot: &Slot<WORDS>, first: u64, key: &[u64; WORDS]) -> u64 {
        let rest = (1..WORDS).fold(0, |differences, word| differences | slot[word].load(Relaxed) ^ key[word]);
        // The first words agree exactly if no bit but those of the value differs.
        (first ^ key[0]).wrapping_sub(1) | u64::from(rest != 0).wrapping_neg()
    }

    #[inline(always)]
    pub fn find_from(&self, mut place: usize, key: &[u64; WORDS]) -> Option<u64> {
        loop {
            let (mut value, mut first) = (u64::MAX, 0);
            for slot in &self.slots[place..place + Self::BUCKET] {
                first = slot[0].load(Acquire);
                value = value.min(Self::read(slot, first, key));
            }
            if value < self.value_mask {
                return Some(value);
            }
            if first == 0 {
                return None;
            }
            place = if place + Self::BUCKET == self.slots.len() { 0 } else { place + Self::BUCKET };
        }
    }

    #[inline]
    pub fn find(&self, key: &[u64; WORDS]) -> Option<u64> {
        self.find_from(self.home(key), key)
    }

    /// Adds `key` with this value, and gives `None`. If it is there, it gets and gives what `merge` makes of its value.
    #[inline]
    pub(super) fn put(&self, key: &[u64; WORDS], value: u64, merge: impl Fn(u64) -> u64) -> Option<u64> {
        let mut place = self.home(key);
        loop {
            let slot = &self.slots[place];
            let (first, filled) = (slot[0].load(Acquire), key[0] | (value + 1));
            let replace = |word| slot[0].compare_exchange(first, word, Relaxed, Relaxed).is_ok();
            let known = Self::read(slot, first, key);
            if known < self.value_mask {
                let merged = merge(known);
                if merged == known || replace(key[0] | (merged + 1)) {
                    return Some(merged);
                }
            } else if WORDS > 1 && first == CLAIMED {
                std::thread::yield_now();
            } else if first != 0 {
                place = if place + 1 == self.slots.len() { 0 } else { place + 1 };
            } else if replace(if WORDS > 1 { CLAIMED } else { filled }) {
                if WORDS > 1 {
                    (1..WORDS).for_each(|word| slot[word].store(key[word], Relaxed));
                    slot[0].store(filled, Release);
                }
                return None;
            }
        }
    }

    /// The key and the value in a slot, unless it is empty. No thread may be writing to it.
    #[inline]
    pub(super) fn entry(&self, slot: &Slot<WORDS>) -> Option<([u64; WORDS], u64)> {
        let words: [u64; WORDS] = std::array::from_fn(|word| slot[word].load(Relaxed));
        Some((self.key_of(words), (words[0] & self.value_mask).checked_sub(1)?))
    }
}
