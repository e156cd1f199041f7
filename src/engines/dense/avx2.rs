//! A run, eight turns at a time. The compiler does not find these instructions by itself; they
//! are some four times as fast as their twin in [`super::kernels`].

use std::arch::asm;
use std::arch::x86_64::{
    __m256i, _mm256_add_epi32, _mm256_and_si256, _mm256_blendv_epi8, _mm256_castsi256_ps, _mm256_cmpeq_epi32,
    _mm256_min_epu32, _mm256_movemask_ps, _mm256_mullo_epi32, _mm256_or_si256, _mm256_permutevar8x32_epi32,
    _mm256_set1_epi32, _mm256_sllv_epi32, _mm256_xor_si256,
};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::cast;

use super::cells::KNOWN;
use super::lanes::{BLOCK, Block, Lane, Marks, Turns};

const PLACES: [i32; BLOCK] = [0, 1, 2, 3, 4, 5, 6, 7];

/// As [`super::kernels::combine`], for at least a block of turns, with `constant` in each sum.
#[target_feature(enable = "avx2")]
pub fn combine<const N: usize>(
    lanes: &[Lane<'_>; N],
    constant: u32,
    turns: Turns<'_>,
    bound: usize,
    marks: Marks<'_>,
) -> bool {
    match bound {
        ..=32 => with_words::<N, 1>(lanes, constant, turns, marks),
        33..=64 => with_words::<N, 2>(lanes, constant, turns, marks),
        65..=128 => with_words::<N, 4>(lanes, constant, turns, marks),
        _ => with_words::<N, 0>(lanes, constant, turns, marks),
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn load(cells: &[AtomicU32; BLOCK]) -> __m256i {
    let block;
    #[allow(unsafe_code)]
    // SAFETY: it reads just these cells, and each of them whole, as eight relaxed loads would. An intrinsic would be a
    // data race with a thread that fills one.
    unsafe {
        asm!("vmovdqu {}, [{}]", out(ymm_reg) block, in(reg) cells, options(readonly, nostack, preserves_flags));
    }
    block
}

#[inline]
#[target_feature(enable = "avx2")]
fn gather(cells: &[AtomicU32], indices: __m256i) -> __m256i {
    let last = i32::try_from(cells.len()).ok().filter(|&length| length > 0).expect("an array has some cells") - 1;
    let (indices, mut block) = (_mm256_min_epu32(indices, _mm256_set1_epi32(last)), _mm256_set1_epi32(0));
    #[allow(unsafe_code)]
    // SAFETY: each index has just been brought within the cells, and each cell is read whole, as in `load`.
    unsafe {
        asm!(
            "vpgatherdd {block}, [{cells} + 4 * {indices}], {mask}",
            block = inout(ymm_reg) block,
            cells = in(reg) cells.as_ptr(),
            indices = in(ymm_reg) indices,
            mask = inout(ymm_reg) _mm256_set1_epi32(-1) => _,
            options(readonly, nostack, preserves_flags),
        );
    }
    block
}

/// The sums so far: as bits, if they are below `32 * WORDS`. With no words, they are stamped.
struct Sums<'m, const WORDS: usize> {
    found: [__m256i; WORDS],
    /// The AND of all cells.
    known: __m256i,
    marks: Marks<'m>,
}

impl<const WORDS: usize> Sums<'_, WORDS> {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn add(&mut self, sums: __m256i, all: __m256i) {
        self.known = _mm256_and_si256(self.known, all);
        let sums = _mm256_and_si256(sums, _mm256_set1_epi32(!KNOWN as i32));
        // A shift by 32 or more gives zero.
        for (word, found) in self.found.iter_mut().enumerate() {
            let shifts = _mm256_xor_si256(sums, _mm256_set1_epi32(32 * word as i32));
            *found = _mm256_or_si256(*found, _mm256_sllv_epi32(_mm256_set1_epi32(1), shifts));
        }
        if WORDS == 0 {
            for sum in cast::<_, Block>(sums) {
                self.marks.stamps[sum as usize] = self.marks.stamp;
            }
        }
    }
}

/// In both loops the last block overlaps the one before it, as a repeated move does no harm. There are no closures:
/// with target features, they would not be inlined into `std`'s helpers.
#[target_feature(enable = "avx2")]
fn with_words<const N: usize, const WORDS: usize>(
    lanes: &[Lane<'_>; N],
    constant: u32,
    turns: Turns<'_>,
    marks: Marks<'_>,
) -> bool {
    let mut sums = Sums { found: [_mm256_set1_epi32(0); WORDS], known: _mm256_set1_epi32(-1), marks };
    let mut are_neighbours = turns.are_dense();
    for lane in lanes {
        are_neighbours &= lane.step.abs() == 1;
    }
    match are_neighbours {
        true => read_neighbours(lanes, constant, turns, &mut sums),
        false => read_apart(lanes, constant, turns, &mut sums),
    }
    for (block, found) in sums.marks.small.blocks(WORDS).iter_mut().zip(sums.found) {
        *block = cast(_mm256_or_si256(cast(*block), found));
    }
    _mm256_movemask_ps(_mm256_castsi256_ps(sums.known)) == 0xff
}

/// For lanes that step by 1 or -1. A turn that is not picked repeats the first.
#[inline]
#[target_feature(enable = "avx2")]
fn read_neighbours<const N: usize, const WORDS: usize>(
    lanes: &[Lane<'_>; N],
    constant: u32,
    turns: Turns<'_>,
    found: &mut Sums<'_, WORDS>,
) {
    let (span, mut first_sum) = (turns.span(), constant);
    let (mut cells, mut orders) = ([&[][..]; N], [cast(PLACES); N]);
    for (index, lane) in lanes.iter().enumerate() {
        // A lane that goes backwards is read from the far end, and each block is turned round.
        let (low, far) = if lane.step < 0 { (lane.at(span - 1), BLOCK as i32 - 1) } else { (lane.first, 0) };
        cells[index] = &lane.cells[low..low + span];
        orders[index] = _mm256_xor_si256(cast(PLACES), _mm256_set1_epi32(far));
        first_sum ^= lane.cells[lane.first].load(Relaxed);
    }
    let last = span.checked_sub(BLOCK).expect("a run has a block of turns");
    for block in 0..span.div_ceil(BLOCK) {
        let turn = (block * BLOCK).min(last);
        let (mut sums, mut all) = (_mm256_set1_epi32(constant as i32), _mm256_set1_epi32(-1));
        for index in 0..N {
            let at = if lanes[index].step < 0 { last - turn } else { turn };
            let own = load(cells[index][at..].first_chunk().expect("a block lies inside its run"));
            let own = _mm256_permutevar8x32_epi32(own, orders[index]);
            (sums, all) = (_mm256_xor_si256(sums, own), _mm256_and_si256(all, own));
        }
        if let Turns::Picked { ranks, .. } = turns {
            let ranks: &[i32; BLOCK + 1] = ranks[turn..].first_chunk().expect("each turn has a rank");
            let ([before @ .., _], [_, after @ ..]) = (ranks, ranks);
            let unpicked = _mm256_cmpeq_epi32(cast(*before), cast(*after));
            sums = _mm256_blendv_epi8(sums, _mm256_set1_epi32(first_sum as i32), unpicked);
            all = _mm256_or_si256(all, unpicked);
        }
        found.add(sums, all);
    }
}

/// For any lanes. Only the turns that are picked are read.
#[inline]
#[target_feature(enable = "avx2")]
fn read_apart<const N: usize, const WORDS: usize>(
    lanes: &[Lane<'_>; N],
    constant: u32,
    turns: Turns<'_>,
    found: &mut Sums<'_, WORDS>,
) {
    let last = turns.count().checked_sub(BLOCK).expect("a run has a block of turns");
    for block in 0..turns.count().div_ceil(BLOCK) {
        let at = (block * BLOCK).min(last);
        let (from, shift) = match turns {
            Turns::All(_) => (PLACES, at as i32),
            Turns::Picked { picks, .. } => {
                (*picks[at..].first_chunk().expect("a block lies inside its run"), -picks[0])
            }
        };
        let own_turns = _mm256_add_epi32(cast(from), _mm256_set1_epi32(shift));
        let (mut sums, mut all) = (_mm256_set1_epi32(constant as i32), _mm256_set1_epi32(-1));
        for lane in lanes {
            let offsets = _mm256_mullo_epi32(own_turns, _mm256_set1_epi32(lane.step as i32));
            let own = gather(lane.cells, _mm256_add_epi32(offsets, _mm256_set1_epi32(lane.first as i32)));
            (sums, all) = (_mm256_xor_si256(sums, own), _mm256_and_si256(all, own));
        }
        found.add(sums, all);
    }
}
