//! Numbers the keys in the order in which they are met.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::engines::vectors::prefetch;
use crate::jit::Pages;

/// An array may have so many entries for each key, or else so many in all.
const ENTRIES_PER_KEY: usize = 32;
const FREE_ENTRIES: usize = 1 << 16;

/// Keys of one word that use few of its bits, as those of a few numbers do, index an array. Others are hashed. In both,
/// zero stands for no number.
pub struct Numbering {
    words: usize,
    reserved: usize,
    keys: Vec<u64>,
    array: Array,
    /// Open addressing, with the keys always entered in the order of their numbers.
    slots: Vec<Slot>,
    hashed: usize,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// A key of one word, or the hash of a longer one.
    digest: u64,
    number: u32,
}

/// For the keys with no bit outside `mask`.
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
        let index = || self.runs.iter().fold(0, |index, &(run, shift)| index | (word & run).rotate_right(shift));
        (word & !self.mask == 0).then(|| index() as usize)
    }
}

#[inline]
fn digest(key: &[u64]) -> u64 {
    if let &[word] = key { word } else { FixedState::default().hash_one(key) }
}

impl Numbering {
    /// The first numbers are `reserved`, of which there are some.
    pub fn new(words: usize, reserved: usize) -> Option<Self> {
        let (keys, slots) = (vec![0; reserved * words], vec![Slot::default()]);
        Some(Self { words, reserved, keys, array: Array::new(0)?, slots, hashed: 0 })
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
    fn home(&self, digest: u64) -> usize {
        foldhash::quality::FixedState::default().hash_one(digest) as usize & (self.slots.len() - 1)
    }

    /// The slot that has this key, or else the empty one that it would get.
    #[inline]
    fn place(&self, key: &[u64]) -> usize {
        let digest = digest(key);
        let has_key = |slot: Slot| slot.digest == digest && (self.words == 1 || self.key(slot.number as usize) == key);
        let mut place = self.home(digest);
        while self.slots[place].number != 0 && !has_key(self.slots[place]) {
            place = (place + 1) & (self.slots.len() - 1);
        }
        place
    }

    #[inline]
    pub fn find(&self, key: &[u64]) -> Option<u32> {
        let number =
            self.array.index(key).map_or_else(|| self.slots[self.place(key)].number, |index| self.array.numbers[index]);
        Some(number).filter(|&number| number != 0)
    }

    /// Asks for the memory that [`Self::find`] will read.
    #[inline]
    pub fn approach(&self, key: &[u64]) {
        match self.array.index(key) {
            Some(index) => prefetch(&self.array.numbers[index]),
            None => prefetch(&self.slots[self.home(digest(key))]),
        }
    }

    /// The number, if any, of a key that a table would come to soon after this one.
    #[inline]
    pub fn soon_after(&self, key: &[u64]) -> Option<u32> {
        self.array.numbers.get(self.array.index(key)? + 2).copied()
    }

    /// Sees to it that so many keys can be added.
    #[inline]
    pub fn make_room(&mut self, keys: usize, budget: &Budget) -> Result<()> {
        if 3 * (self.hashed + keys) >= 2 * self.slots.len() { self.grow(keys, budget) } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self, keys: usize, budget: &Budget) -> Result<()> {
        let mask = self.keys.iter().fold(0, |mask, word| mask | word);
        let entries = 1_usize.checked_shl(mask.count_ones()).unwrap_or(usize::MAX);
        let is_worth_it = entries <= FREE_ENTRIES.max(ENTRIES_PER_KEY * self.count()) && entries < budget.room() / 16;
        let array = (self.words == 1 && is_worth_it).then(|| Array::new(mask)).flatten();
        // With room for a share of all keys, the time that this takes is spread over them.
        let room = keys + self.count() / 8 + if array.is_some() { 0 } else { self.hashed };
        let slots = (room + room / 2 + 1).next_power_of_two();
        budget.require_room_if_large(slots * size_of::<Slot>())?;
        array.into_iter().for_each(|array| self.array = array);
        self.slots = Vec::new();
        (self.slots, self.hashed) = (vec![Slot::default(); slots], 0);
        for number in self.reserved..self.count() {
            self.approach(self.key((number + 16).min(self.count() - 1)));
            self.set(number, number as u32);
        }
        Ok(())
    }

    /// The number of a key, which may be new.
    #[inline]
    pub fn number(&mut self, key: &[u64]) -> u32 {
        self.find(key).unwrap_or_else(|| {
            let number = self.count();
            self.keys.extend(key.iter().copied());
            self.set(number, number as u32);
            number as u32
        })
    }

    /// Enters the key at `index` with this number, or removes it with zero.
    #[inline]
    fn set(&mut self, index: usize, number: u32) {
        let key = self.key(index);
        match self.array.index(key) {
            Some(index) => self.array.numbers[index] = number,
            None => {
                let (place, digest) = (self.place(key), digest(key));
                self.slots[place] = Slot { digest, number };
                self.hashed = if number == 0 { self.hashed - 1 } else { self.hashed + 1 };
            }
        }
    }

    /// Forgets all but the first keys. The last goes first, as no other is found by way of its slot.
    pub fn truncate(&mut self, count: usize) {
        (count..self.count()).rev().for_each(|index| self.set(index, 0));
        self.keys.truncate(count * self.words);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_places_in_a_plain_list() {
        let (mut rng, budget) = (fastrand::Rng::with_seed(1), Budget::default());
        for (words, mask) in [(1, 0xf0_0f30), (1, 0xff00_00f0_0000_00f0), (1, u64::MAX), (2, 0x0730)] {
            let (mut numbering, mut list) = (Numbering::new(words, 2).unwrap(), Vec::<Vec<u64>>::new());
            for turn in 0..3000 {
                let fresh = (0..words).map(|_| rng.u64(..) & mask >> rng.u32(..2) << rng.u32(..2) & mask).collect();
                let key = rng.choice(&list).filter(|_| turn % 3 == 0).cloned().unwrap_or(fresh);
                let place = list.iter().position(|known| *known == key);
                assert_eq!(numbering.find(&key), place.map(|place| place as u32 + 2));
                numbering.make_room(1, &budget).unwrap();
                assert_eq!(numbering.number(&key) as usize, 2 + place.unwrap_or(list.len()));
                list.extend(place.is_none().then_some(key));
                if turn % 400 == 399 {
                    list.truncate(list.len() * 2 / 3);
                    numbering.truncate(2 + list.len());
                }
            }
        }
    }
}
