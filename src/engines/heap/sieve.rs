//! Picks out the splits whose values are not yet in a set, 32 at a time, by byte shuffles that no compiler finds.
//!
//! Once the frequent values are in the set, few splits add anything. [`Marks::add_pairs`] is the safe twin.

use std::arch::x86_64::{
    __m256i, _mm256_and_si256, _mm256_cmpeq_epi8, _mm256_movemask_epi8, _mm256_set1_epi8, _mm256_set1_epi64x,
    _mm256_setzero_si256, _mm256_shuffle_epi8, _mm256_sub_epi8, _mm256_xor_si256,
};
use std::ops::Range;

use super::bits;
use super::pairs::Marks;
use super::values::Nimber;
use crate::engines::vectors::Vectors;

const LANES: usize = 32;

/// The place of a value's byte in the set must fit in seven bits.
const MOST_VALUES: usize = 1 << 10;

/// Splits that are marked without looking, for each value that the set has room for.
const FIRST_SPLITS: usize = 1;

/// The most vectors that are looked up before the set takes in what they have found.
const LONGEST_STRETCH: usize = 64;

/// Values taken apart: the place of each one's byte in a set, and of its bit in that byte.
struct Places {
    bytes: Vec<u8>,
    bits: Vec<u8>,
}

impl Places {
    #[inline(always)]
    fn of<'v, N: Nimber>(values: impl Iterator<Item = &'v N> + Clone) -> Self {
        let (mut bytes, mut bits) = (vec![0; values.size_hint().0], vec![0; values.size_hint().0]);
        for ((byte, bit), value) in bytes.iter_mut().zip(&mut bits).zip(values) {
            (*byte, *bit) = ((value.index() as u16 / 8) as u8, value.index() as u8 % 8);
        }
        Self { bytes, bits }
    }

    #[inline(always)]
    fn vectors(&self, start: usize, count: usize) -> [&[[u8; LANES]]; 2] {
        [&self.bytes, &self.bits].map(|places| places[start..][..LANES * count].as_chunks().0)
    }
}

/// The values of all heaps so far: the smaller parts in descending order, so that both parts of a split are read forwards.
pub struct Sieve {
    smaller: Places,
    larger: Places,
    vectors: Vectors,
}

impl Sieve {
    /// For parts below `parts`, if the processor and the values below `bound` suit it.
    pub fn new<N: Nimber>(values: &[N], parts: usize, bound: usize, vectors: Vectors) -> Option<Self> {
        (vectors.has_avx2() && bound <= MOST_VALUES && parts >= 2 * FIRST_SPLITS * bound).then(|| {
            vectors.run(
                #[inline(always)]
                || Self {
                    smaller: Places::of(values[..parts].iter().rev()),
                    larger: Places::of(values.iter()),
                    vectors,
                },
            )
        })
    }

    /// Does what [`Marks::add_pairs`] does.
    pub fn add_pairs<N: Nimber>(
        &self,
        marks: &mut Marks,
        set: &mut [u64],
        values: &[N],
        total: usize,
        parts: Range<usize>,
    ) {
        let count = parts.len().saturating_sub(FIRST_SPLITS * 64 * set.len()) / LANES;
        marks.add_pairs(set, values, total, parts.start..parts.end - LANES * count, self.vectors);
        let smaller = self.smaller.vectors(self.smaller.bytes.len() - parts.end, count);
        let larger = self.larger.vectors(total + 1 - parts.end, count);
        #[allow(unsafe_code)]
        // SAFETY: a sieve is made only if `has_avx2`, which says that the processor has every feature that `sift` enables.
        unsafe {
            match set.len() {
                ..=2 => sift::<1>(set, smaller, larger),
                3..=4 => sift::<2>(set, smaller, larger),
                5..=8 => sift::<4>(set, smaller, larger),
                _ => sift::<8>(set, smaller, larger),
            }
        }
    }
}

/// A shuffle looks in 16 bytes, and gives 0 for a negative place. Each table undoes the one before it.
#[inline(always)]
fn tables<const TABLES: usize>(set: &[u64]) -> [__m256i; TABLES] {
    let word = |at: usize| set.get(at).unwrap_or(&0) ^ set.get(at.wrapping_sub(2)).unwrap_or(&0);
    std::array::from_fn(|at| bytemuck::cast([0, 1, 0, 1].map(|half| word(2 * at + half))))
}

/// No load here follows a store whose address is slow to come, as some processors would wait for it.
#[target_feature(enable = "avx2,bmi1,bmi2")]
fn sift<const TABLES: usize>(set: &mut [u64], smaller: [&[[u8; LANES]]; 2], larger: [&[[u8; LANES]]; 2]) {
    let singles = _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64);
    let (mut start, mut stretch) = (0, 2 * TABLES);
    let (mut news, mut found) = ([0_u32; LONGEST_STRETCH], [0_u16; LONGEST_STRETCH + 8]);
    let mut marks = [0_u8; MOST_VALUES];
    while start < smaller[0].len() {
        let (end, tables) = (smaller[0].len().min(start + stretch), tables::<TABLES>(set));
        let [a, b, c, d] =
            [&smaller[0][start..end], &larger[0][start..end], &smaller[1][start..end], &larger[1][start..end]];
        // A bit for each vector that has something new, and in `news` a bit for each such lane.
        let mut hits = 0_u64;
        for at in (0..a.len()).rev() {
            let mut places = _mm256_xor_si256(bytemuck::cast(a[at]), bytemuck::cast(b[at]));
            let mut bytes = _mm256_setzero_si256();
            for table in tables {
                bytes = _mm256_xor_si256(bytes, _mm256_shuffle_epi8(table, places));
                places = _mm256_sub_epi8(places, _mm256_set1_epi8(16));
            }
            let bit = _mm256_shuffle_epi8(singles, _mm256_xor_si256(bytemuck::cast(c[at]), bytemuck::cast(d[at])));
            let new = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_and_si256(bytes, bit), _mm256_setzero_si256()));
            news[at % LONGEST_STRETCH] = new as u32;
            hits = 2 * hits + u64::from(new != 0);
        }
        // Each round takes one lane of every hit, so that no branch depends on how many a hit has.
        while hits != 0 {
            let mut count = 0;
            for at in bits::ones(std::mem::take(&mut hits)) {
                let new = news[at];
                let (lane, rest) = (new.trailing_zeros() as usize % LANES, new & new.wrapping_sub(1));
                found[count % LONGEST_STRETCH] =
                    8 * u16::from(a[at][lane] ^ b[at][lane]) + u16::from(c[at][lane] ^ d[at][lane]);
                (news[at], count) = (rest, count + 1);
                hits |= u64::from(rest != 0) << at;
            }
            let first = found[0];
            found[count..][..8].fill(first);
            for &eight in found[..count.next_multiple_of(8)].as_chunks::<8>().0 {
                eight.into_iter().for_each(|value| marks[usize::from(value) % MOST_VALUES] = u8::MAX);
            }
        }
        for (word, marks) in set.iter_mut().zip(marks.as_chunks::<64>().0) {
            let [low, high]: [__m256i; 2] = bytemuck::cast(*marks);
            *word |= u64::from(_mm256_movemask_epi8(low) as u32) | u64::from(_mm256_movemask_epi8(high) as u32) << 32;
        }
        (start, stretch) = (end, LONGEST_STRETCH.min(2 * stretch));
    }
}
