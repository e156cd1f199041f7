//! The hash table's room: threads fill it together, and while they wait it grows or forgets.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::slots::{LEAF_BYTES, Slots};
use super::view::{Slot, View};
use crate::budget::Budget;

const FIRST_SLOTS: usize = 1 << 12;

/// A table of fewer bytes than this grows fourfold, and stays emptier.
const SMALL_BYTES: usize = 1 << 22;

/// One of so many bytes grows by half, and gets fuller.
const LARGE_BYTES: usize = 1 << 26;

/// The slots that a thread takes for its use at a time.
const QUOTA: usize = 64;

/// A table that cannot grow forgets one in so many of its keys at a time.
const EVICTED_ONE_IN: u64 = 8;

pub struct Table<const WORDS: usize> {
    slots: Slots,
    value_mask: u64,
    /// Counts the slots that writers have taken for their use, too.
    filled: AtomicUsize,
    most_filled: usize,
    /// Once there is no memory to grow, counts the evictions.
    evictions: Option<u64>,
}

impl<const WORDS: usize> Table<WORDS> {
    const SLOT_BYTES: usize = size_of::<Slot<WORDS>>();

    pub fn new(value_bits: u32) -> Option<Self> {
        let (slots, value_mask) = (Slots::zeroed(FIRST_SLOTS * WORDS)?, (1 << value_bits) - 1);
        Some(Self { slots, value_mask, filled: 0.into(), most_filled: Self::capacity(FIRST_SLOTS), evictions: None })
    }

    /// The keys that so many slots hold before they grow.
    fn capacity(slots: usize) -> usize {
        match slots * Self::SLOT_BYTES {
            ..SMALL_BYTES => slots / 8 * 3,
            SMALL_BYTES..LARGE_BYTES => slots / 2,
            LARGE_BYTES.. => slots / 3 * 2,
        }
    }

    fn next_size(slots: usize) -> usize {
        match slots * Self::SLOT_BYTES {
            ..SMALL_BYTES => slots * 4,
            SMALL_BYTES..LARGE_BYTES => slots * 2,
            LARGE_BYTES.. => slots / 2 * 3,
        }
    }

    #[inline]
    pub fn view(&self) -> View<'_, WORDS> {
        View::new(&self.slots, self.value_mask)
    }

    pub fn writer(&self) -> Writer<'_, WORDS> {
        Writer { table: self, quota: 0 }
    }

    pub fn is_evicting(&self) -> bool {
        self.evictions.is_some()
    }

    /// Makes room for more keys, on up to so many threads.
    pub fn make_room(&mut self, threads: usize, budget: &Budget) {
        let slots = self.slots.len() / WORDS;
        if self.evictions.is_none() && !self.grow(Self::next_size(slots), threads, budget) {
            (self.most_filled, self.evictions) = (slots / 5 * 4, Some(0));
        }
        while let Some(evictions) = self.evictions
            && *self.filled.get_mut() + QUOTA > self.most_filled
        {
            self.evictions = Some(evictions + 1);
            self.evict(evictions);
        }
    }

    /// Grows towards so many slots, unless there is memory for hardly any more.
    fn grow(&mut self, wanted: usize, threads: usize, budget: &Budget) -> bool {
        let (slots, bytes) = (self.slots.len() / WORDS, size_of_val(&*self.slots));
        // Keys keep their order, so the old slots are given back as fast as the new ones are written.
        let (leaves, threads) = (bytes.div_ceil(LEAF_BYTES), threads.min(bytes / LEAF_BYTES).max(1));
        let regained = if Slots::RELEASES { bytes.saturating_sub(3 * threads * LEAF_BYTES) } else { 0 };
        // The stacks need room too.
        let room = budget.room().saturating_add(regained).saturating_sub(SMALL_BYTES) / 8 * 7;
        let granted = wanted.min(room / Self::SLOT_BYTES) / View::<WORDS>::BUCKET * View::<WORDS>::BUCKET;
        let Some(grown) = (granted > slots + slots / 8).then(|| Slots::zeroed(granted * WORDS)).flatten() else {
            return false;
        };
        let (old, new, next_share) = (self.view(), View::<WORDS>::new(&grown, self.value_mask), AtomicUsize::new(0));
        let all = self.slots.as_chunks::<WORDS>().0;
        let copy = || {
            while let Some(share) = Some(next_share.fetch_add(1, Relaxed)).filter(|&share| share < threads) {
                let first = leaves * share / threads;
                for leaf in first..leaves * (share + 1) / threads {
                    let [start, end] =
                        [leaf, leaf + 1].map(|leaf| slots.min((leaf * LEAF_BYTES).div_ceil(Self::SLOT_BYTES)));
                    for (key, value) in all[start..end].iter().filter_map(|slot| old.entry(slot)) {
                        new.put(&key, value, |known| known);
                    }
                    // The last slot of another share may reach into the first leaf.
                    if leaf > first {
                        self.slots.release(leaf);
                    }
                }
            }
        };
        thread::scope(|scope| {
            // The share of a thread that cannot be started goes to another.
            (1..threads).for_each(|_| drop(thread::Builder::new().spawn_scoped(scope, copy)));
            copy();
        });
        (self.slots, self.most_filled) = (grown, Self::capacity(granted).max(*self.filled.get_mut() + QUOTA));
        true
    }

    /// Forgets keys at random, by `seed`. Emptying whole stretches would leave the others to run into long clusters.
    fn evict(&mut self, seed: u64) {
        let (view, slots, mut random) =
            (self.view(), self.slots.as_chunks::<WORDS>().0, fastrand::Rng::with_seed(seed));
        // No cluster runs past an empty slot, so each key that is put back finds those before it in their places.
        let (before, after) = slots.split_at(slots.iter().position(|slot| view.entry(slot).is_none()).unwrap_or(0));
        let mut kept = 0;
        for slot in after.iter().chain(before) {
            let Some((key, value)) = view.entry(slot) else { continue };
            slot[0].store(0, Relaxed);
            if random.u64(..EVICTED_ONE_IN) > 0 {
                view.put(&key, value, |known| known);
                kept += 1;
            }
        }
        *self.filled.get_mut() = kept;
    }

    /// Each key with its value.
    pub fn entries(&self) -> impl Iterator<Item = ([u64; WORDS], u64)> {
        self.slots.as_chunks().0.iter().filter_map(|slot| self.view().entry(slot))
    }

    /// Adds so many of the [`Self::entries`] of a table with the same keys, as far as there is memory for them.
    pub fn restore(&mut self, count: usize, entries: impl Iterator<Item = ([u64; WORDS], u64)>, budget: &Budget) {
        // They come in the order of their slots, so in too small a table they would all fall on one end.
        let (needed, mut wanted) = (count.saturating_add(*self.filled.get_mut()), self.slots.len() / WORDS);
        while Self::capacity(wanted) < needed && wanted * Self::SLOT_BYTES < budget.memory_limit() / 4 * 3 {
            wanted = Self::next_size(wanted);
        }
        self.grow(wanted, 1, budget);
        let (stride, mut writer) = (needed.div_ceil(self.most_filled).max(1), self.writer());
        for (key, value) in entries.step_by(stride) {
            if value < self.value_mask && writer.has_room() {
                writer.put(&self.view().key_of(key), value, |known| known);
            }
        }
    }
}

/// One thread's right to add keys.
pub struct Writer<'t, const WORDS: usize> {
    table: &'t Table<WORDS>,
    quota: usize,
}

impl<const WORDS: usize> Writer<'_, WORDS> {
    /// Whether a key can be added.
    #[inline]
    pub fn has_room(&mut self) -> bool {
        if self.quota == 0 {
            let Table { filled, most_filled, .. } = self.table;
            let taken =
                filled.fetch_update(Relaxed, Relaxed, |filled| (filled < *most_filled).then_some(filled + QUOTA));
            self.quota = taken.map_or(0, |_| QUOTA);
        }
        self.quota > 0
    }

    /// [`View::put`], where [`Self::has_room`] has just said yes.
    #[inline]
    pub fn put(&mut self, key: &[u64; WORDS], value: u64, merge: impl Fn(u64) -> u64) -> Option<u64> {
        assert!(self.quota > 0);
        let merged = self.table.view().put(key, value, merge);
        self.quota -= usize::from(merged.is_none());
        merged
    }
}

impl<const WORDS: usize> Drop for Writer<'_, WORDS> {
    fn drop(&mut self) {
        self.table.filled.fetch_sub(self.quota, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key<const WORDS: usize>(number: u64) -> [u64; WORDS] {
        std::array::from_fn(|word| if word == 0 { number / WORDS as u64 } else { number + word as u64 } << 12)
    }

    /// Four threads each set their own bit in the value of every key.
    fn fill<const WORDS: usize>(count: u64) {
        let (mut table, budget, mut next) = (Table::<WORDS>::new(12).unwrap(), Budget::default(), [0; 4]);
        while next != [count; 4] {
            thread::scope(|scope| {
                for (bit, next) in next.iter_mut().enumerate() {
                    let mut writer = table.writer();
                    scope.spawn(move || {
                        while *next < count && writer.has_room() {
                            writer.put(&key(*next), 1 << bit, |known| known | 1 << bit);
                            *next += 1;
                        }
                    });
                }
            });
            table.make_room(4, &budget);
        }
        assert_eq!([table.entries().count(), *table.filled.get_mut()], [count as usize; 2]);
        let mut copy = Table::new(12).unwrap();
        copy.restore(count as usize, table.entries(), &budget);
        for view in [table.view(), copy.view()] {
            assert!((0..count + 100).all(|number| view.find(&key(number)) == (number < count).then_some(15)));
        }
    }

    #[test]
    fn a_full_table_forgets_some_keys_and_still_finds_the_others() {
        let (mut table, count) = (Table::<2>::new(12).unwrap(), FIRST_SLOTS as u64 / 5 * 4);
        (0..count).for_each(|number| _ = table.view().put(&key(number), number, |known| known));
        table.evict(1);
        let found: Vec<_> = (0..count).filter_map(|number| Some((number, table.view().find(&key(number))?))).collect();
        assert!(found.iter().all(|(number, value)| number == value));
        assert_eq!([found.len(), table.entries().count()], [*table.filled.get_mut(); 2]);
        assert!((count * 3 / 4..count).contains(&(found.len() as u64)));
    }

    #[test]
    fn threads_lose_no_key_and_add_none_twice() {
        fill::<1>(50_000);
        fill::<2>(50_000);
        fill::<3>(100_000);
        fill::<8>(50_000);
    }
}
