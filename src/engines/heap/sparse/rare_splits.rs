//! The least common value that no option has. Splits reach a common value when exactly one part is rare.
//!
//! The ranks of consecutive heaps lie side by side, so one run of loads and shifts pairs a rare heap with the other
//! parts of a whole strip of totals. That gives one word of their sets of ranks. A higher word is worked out only if
//! some heap's mex gets that far.

use std::ops::Range;

use super::moves::Moves;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::engines::heap::histogram::SparseSpace;
use crate::engines::heap::values::Nimber;
use crate::engines::vectors::Vectors;

/// Totals in a strip: as many words as stay in vector registers. Strips start at multiples of this.
pub const STRIP: usize = 32;

pub type Strip = [u32; STRIP];

/// Heaps whose sets of 64 ranks fill one vector.
const GROUP: usize = 4;

/// The ranks in a word.
const RANKS: usize = u32::BITS as usize;

/// What stands for the rank of a heap that is rare, empty or still to come. No XOR brings it into a word.
const NO_RANK: u32 = 1 << 20;

/// Heaps that are no longer needed are dropped once there are this many.
const STALE_HEAPS: usize = 1 << 11;

/// For so many heaps after one that has needed the second word, that is worked out in advance.
const WIDE_HEAPS: usize = 2 * STRIP;

/// One word of the ranks that the splits of the latest totals reach.
struct Word {
    /// A ring, and then its first strip once more.
    totals: Vec<u32>,
    /// The end of the last strip in the ring. Only that strip may lack splits: those with a part within it.
    end: usize,
}

pub struct RareSplits {
    space: SparseSpace,
    pub vectors: Vectors,
    /// The most that a move removes.
    reach: usize,
    split_amounts: Vec<usize>,
    /// The amounts that leave one heap whose value is of the same kind for both heaps, and those where it is not.
    takes: Vec<usize>,
    crossing_takes: Vec<usize>,
    /// Each rare heap and its rank, ascending, and how many of them are below [`STRIP`].
    rare: Vec<(u32, u32)>,
    small: usize,
    /// For the heaps that are kept.
    ranks: Vec<u32>,
    /// Added to a heap, with wrapping, this gives its place in `ranks`, which may start before heap 0.
    origin: usize,
    words: Vec<Word>,
    /// For each rank and each distance, the lowest 64 ranks that a common heap does not give to the heap so far
    /// above it.
    /// Those are the options that a strip is too early to know about.
    ripples: Vec<[u64; STRIP]>,
    wide_until: usize,
    /// The higher words for the heaps of one guess.
    higher: Vec<Strip>,
}

impl RareSplits {
    /// For values below `bound`, and for more heaps than a strip has.
    pub fn new<N: Nimber>(space: SparseSpace, bound: usize, moves: &Moves, values: &[N], vectors: Vectors) -> Self {
        let rare = space.rare_heaps(values).map(|heap| (heap as u32, space.rank(values[heap].index()) as u32));
        let rare: Vec<_> = rare.collect();
        let small = rare.partition_point(|&(heap, _)| (heap as usize) < STRIP);
        let split_amounts: Vec<_> = moves.splits.iter().map(|&(amount, _)| amount).collect();
        let (crossing_takes, takes): (Vec<_>, Vec<_>) =
            moves.takes.iter().partition(|&&amount| space.alternates && amount % 2 == 1);
        // A rank may be just past the words, when a value outgrows them.
        let mut ripples = vec![[u64::MAX; STRIP]; bound.max(128)];
        let splits = split_amounts
            .iter()
            .flat_map(|amount| rare[..small].iter().map(move |&(part, rank)| (amount + part as usize, rank as usize)));
        for (distance, rank) in splits.chain(takes.iter().map(|&amount| (amount, 0))).filter(|near| near.0 < STRIP) {
            (0..64).for_each(|reached| ripples[rank ^ reached][distance] &= !(1 << reached));
        }
        let ring = (moves.reach + 2 * STRIP).next_power_of_two();
        let words = (0..bound.div_ceil(2 * RANKS)).map(|_| Word { totals: vec![0; ring + STRIP], end: 0 }).collect();
        let (ranks, origin, wide_until, higher) = Default::default();
        Self {
            space,
            vectors,
            reach: moves.reach,
            split_amounts,
            takes,
            crossing_takes,
            rare,
            small,
            ranks,
            origin,
            words,
            ripples,
            wide_until,
            higher,
        }
    }

    /// Records that the last of `values` is rare.
    pub fn add_rare<N: Nimber>(&mut self, values: &[N]) {
        let heap = values.len() - 1;
        self.rare.push((heap as u32, self.space.rank(values[heap].index()) as u32));
    }

    /// The rare heaps so far, and the last of them.
    pub fn rare_heaps(&self) -> (usize, usize) {
        (self.rare.len(), self.rare.last().map_or(0, |&(heap, _)| heap as usize))
    }

    /// Records the ranks of common heaps from `first` on.
    #[inline(always)]
    pub fn add_common(&mut self, first: usize, ranks: &[u32]) {
        self.ranks[first.wrapping_add(self.origin)..][..ranks.len()].copy_from_slice(ranks);
    }

    /// Forgets all common heaps, as some were guessed wrongly.
    pub fn forget_common(&mut self) {
        self.ranks.clear();
        self.words.iter_mut().for_each(|word| word.end = 0);
    }

    /// How far back from a heap its guess reads.
    fn span(&self) -> usize {
        self.rare_heaps().1 + self.reach + STRIP
    }

    /// The place that the earliest heap which the guess for `heap` reads has now.
    fn earliest_place(&self, heap: usize) -> isize {
        heap.wrapping_sub(self.span()).wrapping_add(self.origin) as isize
    }

    /// Makes sure that `ranks` has the heaps before the next one.
    pub fn look_back<N: Nimber>(&mut self, values: &[N], budget: &Budget) -> Result<()> {
        if self.earliest_place(values.len()) >= 0 && !self.ranks.is_empty() {
            return Ok(());
        }
        // Any rare heap that is still to come needs the heaps back to the start, so room is left for that.
        let margin = if self.span() > values.len() / 2 { values.len() + self.reach + STRIP } else { self.span() };
        budget.require_room_if_large((2 * margin).saturating_sub(self.ranks.len()) * size_of::<u32>())?;
        self.origin = margin.wrapping_sub(values.len());
        let first = values.len().saturating_sub(margin).max(1);
        let rank = |(heap, value): (usize, &N)| match self.space.is_common(heap, value.index()) {
            true => self.space.rank(value.index()) as u32,
            false => NO_RANK,
        };
        self.ranks.clear();
        self.ranks.resize(first.wrapping_add(self.origin), NO_RANK);
        self.ranks.extend((first..).zip(&values[first..]).map(rank));
        Ok(())
    }

    /// Makes room for the heaps from the next one to `end`.
    pub fn make_room(&mut self, Range { start, end }: Range<usize>) {
        let stale = self.earliest_place(start) as usize;
        if stale > (self.span() + self.reach + STRIP).max(STALE_HEAPS) {
            self.origin = self.origin.wrapping_sub(stale);
            self.ranks.drain(..stale);
        }
        self.ranks.resize(self.ranks.len().max(end.wrapping_add(self.origin) + STRIP), NO_RANK);
    }

    /// For the next heap, `first`, and those after it to the end of its strip, the rank of the least common value that
    /// no option has. Each is right if the heaps before it do have those values.
    #[inline(always)]
    pub fn guess(&mut self, first: usize) -> Strip {
        let count = STRIP - first % STRIP;
        let ready = if first < self.wide_until && self.words.len() > 1 { 2 } else { 1 };
        let mut missing = [u64::MAX; STRIP];
        for word in 0..ready {
            let reached = self.reached(word, first);
            for (missing, &reached) in std::hint::black_box(&mut missing[..]).iter_mut().zip(&reached) {
                *missing ^= u64::from(reached) << (RANKS * word);
            }
        }
        self.higher.clear();
        let (all, mut ranks) = (std::mem::take(&mut self.ripples), [0; STRIP]);
        // The ripples of the last two groups reach a heap as scalars, which are the quicker to follow one another.
        let mut ripples = [&[u64::MAX; STRIP]; 2 * GROUP];
        for start in (0..STRIP).step_by(GROUP).take_while(|&start| start < count) {
            for lane in 0..GROUP {
                let mut set = missing[start + lane];
                for (earlier, ripple) in ripples[..GROUP + lane].iter().enumerate() {
                    set &= ripple[GROUP + lane - earlier];
                }
                let mut rank = set.trailing_zeros() as usize;
                if rank >= RANKS * ready && start + lane < count {
                    rank = self.least_missing_from(ready, first, &ranks[..start + lane], &all);
                }
                (ranks[start + lane], ripples[GROUP + lane]) = (rank as u32, &all[rank]);
            }
            let [.., a, b, c, d] = ripples;
            for (group, distance) in
                missing[start..].as_chunks_mut::<GROUP>().0.iter_mut().zip((0..STRIP).step_by(GROUP)).skip(2)
            {
                let part = |ripple: &[u64; STRIP], lane| {
                    *ripple[distance - lane..].first_chunk::<GROUP>().expect("it is within a strip")
                };
                let parts = [part(a, 0), part(b, 1), part(c, 2), part(d, 3)];
                *group = std::array::from_fn(|lane| {
                    group[lane] & parts[0][lane] & parts[1][lane] & parts[2][lane] & parts[3][lane]
                });
            }
            ripples[..GROUP].copy_from_slice(&[a, b, c, d]);
        }
        self.ripples = all;
        ranks
    }

    /// The least missing rank of the heap that follows the `earlier` ones from `first`, if its first words are full.
    #[cold]
    #[inline(never)]
    fn least_missing_from(&mut self, full: usize, first: usize, earlier: &[u32], ripples: &[[u64; STRIP]]) -> usize {
        self.wide_until = first + WIDE_HEAPS;
        for word in full..self.words.len() {
            if self.higher.len() == word - full {
                let reached = self.vectors.run(
                    #[inline(always)]
                    || self.reached(word, first),
                );
                self.higher.push(reached);
            }
            let mut spared = u64::MAX;
            for (distance, &rank) in (1..STRIP).zip(earlier.iter().rev()) {
                spared &= ripples[rank as usize ^ (word / 2 * 64)][distance];
            }
            let missing = !self.higher[word - full][earlier.len()] & (spared >> (word % 2 * RANKS)) as u32;
            if missing != 0 {
                return RANKS * word + missing.trailing_zeros() as usize;
            }
        }
        RANKS * self.words.len()
    }

    /// One word of the ranks of the options of the heaps from `first` on, as far as the heaps before `first` decide.
    #[inline(always)]
    fn reached(&mut self, word: usize, first: usize) -> Strip {
        let (needed, end) = ((first - self.reach) / STRIP * STRIP, self.words[word].end);
        let (base, ring) = ((RANKS * word) as u32, self.words[word].totals.len() - STRIP);
        let mut total = if end > needed { end - STRIP } else { needed };
        while total <= first {
            let (place, mut strip) = (total & (ring - 1), [0; STRIP]);
            let others = &self.ranks[..total.wrapping_add(self.origin) + STRIP];
            if total < end {
                strip.copy_from_slice(&self.words[word].totals[place..][..STRIP]);
                let within = self.rare.iter().rev().take_while(|&&(heap, _)| heap as usize >= total).count();
                add_splits(&mut strip, others, &self.rare[..self.small], base);
                add_splits(&mut strip, others, &self.rare[self.rare.len() - within..], base);
            } else {
                add_splits(&mut strip, others, &self.rare, base);
            }
            let Word { totals, end } = &mut self.words[word];
            totals[place..][..STRIP].copy_from_slice(&strip);
            if place == 0 {
                totals[ring..][..STRIP].copy_from_slice(&strip);
            }
            total += STRIP;
            *end = total;
        }
        let mut reached = [0; STRIP];
        for amount in &self.split_amounts {
            let totals = &self.words[word].totals[(first - amount) & (ring - 1)..][..STRIP];
            // With the length hidden the compiler makes a vector loop. Knowing it, it unrolls the loop into scalar code.
            std::hint::black_box(&mut reached[..])
                .iter_mut()
                .zip(totals)
                .for_each(|(reached, total)| *reached |= total);
        }
        for &amount in &self.takes {
            add_splits(
                &mut reached,
                &self.ranks[..first.wrapping_add(self.origin) + STRIP],
                &[(amount as u32, 0)],
                base,
            );
        }
        for &(heap, rank) in self.rare.iter().rev().take_while(|&&(heap, _)| heap as usize + self.reach >= first) {
            for amount in &self.crossing_takes {
                if let Some(reached) = reached.get_mut((heap as usize + amount).wrapping_sub(first)) {
                    *reached |= 1u32.unbounded_shl(rank ^ base);
                }
            }
        }
        reached
    }
}

/// Adds to a strip the ranks from `base` on that each of `parts` gives. `others` ends with the strip's own heaps.
#[inline(always)]
fn add_splits(strip: &mut Strip, others: &[u32], parts: &[(u32, u32)], base: u32) {
    let mut union = *strip;
    for &(part, rank) in parts {
        let others: &Strip = others[..others.len() - part as usize].last_chunk().expect("`look_back` has kept these");
        // The mask changes nothing, but keeps the compiler from spreading both XORs over the lanes.
        let rank = (rank ^ base) & (NO_RANK - 1);
        for lane in 0..STRIP {
            union[lane] |= 1u32.unbounded_shl(others[lane] ^ rank);
        }
    }
    *strip = union;
}
