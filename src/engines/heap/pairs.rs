//! The plain loop: the values of all the splits of one total into two heaps.

use std::ops::Range;

use super::values::Nimber;
use crate::engines::vectors::Vectors;

/// Splits whose values are computed at once.
const LANES: usize = 16;

/// A byte for each value, all zero between uses. Storing a byte is several times faster than setting a bit.
#[derive(Default)]
pub struct Marks(Vec<u8>);

impl Marks {
    /// Adds to `set` the values of the splits of `total` whose first heap is in `parts`.
    pub fn add_pairs<N: Nimber>(
        &mut self,
        set: &mut [u64],
        values: &[N],
        total: usize,
        parts: Range<usize>,
        vectors: Vectors,
    ) {
        if parts.is_empty() {
            return;
        }
        let length = if N::END <= 1 << 16 { N::END as usize } else { 64 * set.len() };
        if self.0.len() < length {
            self.0 = vec![0; length];
        }
        let (larger, smaller) = (&values[total + 1 - parts.end..=total - parts.start], &values[parts]);
        vectors.run(
            #[inline(always)]
            || {
                mark_all(&mut self.0, smaller, larger);
                collect(&mut self.0, set);
            },
        );
    }
}

/// With a mark for every narrow integer, there is no bound to check.
#[inline(always)]
fn unchecked<N: Nimber>(marks: &mut [u8]) -> &mut [u8] {
    if N::END <= 1 << 16 { &mut marks[..N::END as usize] } else { marks }
}

/// Marks the XOR of each of `smaller` with the value as far from the end of `larger`.
#[inline(always)]
fn mark_all<N: Nimber>(marks: &mut [u8], smaller: &[N], larger: &[N]) {
    let marks = unchecked::<N>(marks);
    let ((smaller, smaller_rest), (larger_rest, larger)) = (smaller.as_chunks::<LANES>(), larger.as_rchunks::<LANES>());
    for (a, b) in smaller.iter().zip(larger.iter().rev()) {
        let xors: [N; LANES] = std::array::from_fn(|lane| a[lane] ^ b[LANES - 1 - lane]);
        // Reading the lanes back from memory is faster than the extractions that the compiler would choose.
        for xor in std::hint::black_box(&xors) {
            marks[xor.index()] = 1;
        }
    }
    for (&a, &b) in smaller_rest.iter().zip(larger_rest.iter().rev()) {
        marks[(a ^ b).index()] = 1;
    }
}

/// Moves the marks into `set`.
#[inline(always)]
fn collect(marks: &mut [u8], set: &mut [u64]) {
    for (word, marks) in set.iter_mut().zip(marks.as_chunks_mut::<64>().0) {
        for (at, eight) in marks.as_chunks::<8>().0.iter().enumerate() {
            // The product gathers the low bits of eight bytes in its top byte.
            *word |= (u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) << (8 * at);
        }
        *marks = [0; 64];
    }
}
