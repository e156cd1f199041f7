//! How often each value occurs, and the sparse space that the counts reveal.

use super::values::{Nimber, pad};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::theory::take_break::TakeBreak;

/// Beyond this many values, masks are not worth looking for.
const MOST_VALUES: usize = 1 << 16;

/// A division of values into common and rare, such that a split has a common value only if exactly one part is rare.
///
/// A value is common when it has an odd number of bits under the mask. Some games are sparse only when the parity of
/// the heap counts as one more such bit, which works if all their splits remove amounts of the same parity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SparseSpace {
    pub mask: usize,
    /// Whether the parity of the heap counts.
    pub alternates: bool,
    /// The parity of the amounts that splits remove.
    pub(super) amount_parity: usize,
}

impl SparseSpace {
    #[inline(always)]
    pub fn is_common(self, heap: usize, value: usize) -> bool {
        ((value & self.mask).count_ones() as usize ^ (heap ^ self.amount_parity) & usize::from(self.alternates)) & 1
            == 1
    }

    /// The place of `value` among the values of its kind: it without the mask's lowest bit, which the kind determines.
    /// The place of an XOR is the XOR of the places.
    #[inline(always)]
    pub fn rank(self, value: usize) -> usize {
        let below = self.lowest_bit() - 1;
        value >> 1 & !below | value & below
    }

    /// The value of this rank that is common for `heap`.
    #[inline(always)]
    pub fn common_value(self, heap: usize, rank: usize) -> usize {
        self.common_lane(heap as u32, rank as u32) as usize
    }

    /// [`Self::common_value`] in integers that suit vectors. Only the parity of `heap` matters.
    #[inline(always)]
    pub fn common_lane(self, heap: u32, rank: u32) -> u32 {
        let lowest = self.lowest_bit() as u32;
        let value = rank + (rank & lowest.wrapping_neg());
        let bits = (value & self.mask as u32).count_ones();
        let is_rare = !(bits ^ (heap ^ self.amount_parity as u32) & u32::from(self.alternates)) & 1;
        value | is_rare.wrapping_neg() & lowest
    }

    #[inline(always)]
    pub fn rare_value(self, heap: usize, rank: usize) -> usize {
        self.common_value(heap, rank) ^ self.lowest_bit()
    }

    /// No value from `value` up, of either kind, has a lower rank than this.
    #[inline(always)]
    pub fn least_rank_from(self, value: usize) -> usize {
        self.rank(value) & !(self.lowest_bit() - 1)
    }

    #[inline(always)]
    fn lowest_bit(self) -> usize {
        self.mask & self.mask.wrapping_neg()
    }

    /// The heaps, other than the empty one, whose values are rare.
    pub fn rare_heaps<N: Nimber>(self, values: &[N]) -> impl Iterator<Item = usize> {
        (1..values.len()).filter(move |&heap| !self.is_common(heap, values[heap].index()))
    }
}

/// For each value, how many even and how many odd heaps have it, the empty heap aside.
#[derive(Default)]
pub struct Histogram {
    counts: Vec<[u64; 2]>,
    counted: usize,
}

impl Histogram {
    pub fn catch_up<N: Nimber>(&mut self, values: &[N], budget: &Budget) -> Result<()> {
        for chunk in values[self.counted..].chunks(1 << 16) {
            budget.spend(chunk.len() as u64 / 16)?;
            let largest = chunk.iter().copied().max().unwrap_or_default().index();
            pad(&mut self.counts, largest + 1, budget)?;
            let (pairs, rest) = chunk.as_chunks();
            let (counts, parity) = (&mut self.counts[..], self.counted % 2);
            for [first, second] in pairs {
                counts[first.index()][parity] += 1;
                counts[second.index()][1 - parity] += 1;
            }
            rest.iter().for_each(|last| counts[last.index()][parity] += 1);
            counts[chunk[0].index()][0] -= u64::from(self.counted == 0);
            self.counted += chunk.len();
        }
        Ok(())
    }

    pub fn largest_value(&self) -> usize {
        self.counts.len().saturating_sub(1)
    }

    /// The space with the fewest rare heaps, and their number: the least Walsh-Hadamard coefficient of the counts.
    pub fn sparsest(&self, game: &TakeBreak) -> Option<(SparseSpace, usize)> {
        let mut splits = game.removals().iter().filter(|removal| removal.leaves.count() == 2);
        let amount_parity = splits.clone().next().filter(|_| self.counts.len() <= MOST_VALUES)?.least % 2;
        let may_alternate = splits.all(|removal| removal.least == removal.most && removal.least % 2 == amount_parity);
        // A heap's label is its value with one more bit below it, for its parity.
        let mut spectrum = vec![0i64; 2 * self.counts.len().next_power_of_two().max(2)];
        for (value, counts) in self.counts.iter().enumerate() {
            spectrum[2 * value + amount_parity] = counts[0] as i64;
            spectrum[2 * value + 1 - amount_parity] = counts[1] as i64;
        }
        for bit in 0..spectrum.len().ilog2() {
            for pair in spectrum.chunks_exact_mut(2 << bit) {
                let (clear, set) = pair.split_at_mut(1 << bit);
                clear.iter_mut().zip(set).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
            }
        }
        let masks = (2..spectrum.len()).filter(|mask| may_alternate || mask % 2 == 0);
        let best = masks.min_by_key(|&mask| spectrum[mask])?;
        let rare = (spectrum[0] + spectrum[best]) / 2;
        Some((SparseSpace { mask: best / 2, alternates: best % 2 == 1, amount_parity }, rare as usize))
    }
}
