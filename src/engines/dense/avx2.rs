//! A run over neighbouring cells, eight turns at a time. The compiler does not find these instructions by itself; they
//! are some four times as fast as their twin in [`super::lanes`].

use std::arch::asm;
use std::arch::x86_64::{
    __m256i, _mm256_and_si256, _mm256_blendv_epi8, _mm256_castsi256_ps, _mm256_cmpeq_epi32, _mm256_movemask_ps,
    _mm256_or_si256, _mm256_permutevar8x32_epi32, _mm256_set1_epi32, _mm256_sllv_epi32, _mm256_xor_si256,
};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::cast;

use super::cells::KNOWN;
use super::lanes::{BLOCK, Block, Lane, Marks, Turns};

/// As [`super::lanes::combine`], for lanes that step by 1 or -1 through at least a block, with `constant` in each sum.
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

/// Finds the sums as bits if they are below `32 * WORDS`; with no words, stamps them. The last block overlaps the one
/// before it, and a turn that is not picked repeats the first, as a repeated move does no harm.
///
/// It has no closures: with target features, they would not be inlined into `std`'s helpers.
#[target_feature(enable = "avx2")]
fn with_words<const N: usize, const WORDS: usize>(
    lanes: &[Lane<'_>; N],
    constant: u32,
    turns: Turns<'_>,
    Marks { small, stamps, stamp }: Marks<'_>,
) -> bool {
    let (span, mut known, mut first_sum) = (turns.span(), _mm256_set1_epi32(-1), constant);
    let (mut cells, mut orders) = ([&[][..]; N], [known; N]);
    for (index, lane) in lanes.iter().enumerate() {
        // A lane that goes backwards is read from the far end, and each block is turned round.
        let (low, far) = if lane.step < 0 { (lane.at(span - 1), BLOCK as i32 - 1) } else { (lane.first, 0) };
        cells[index] = &lane.cells[low..low + span];
        orders[index] = _mm256_xor_si256(cast([0, 1, 2, 3, 4, 5, 6, 7]), _mm256_set1_epi32(far));
        first_sum ^= lane.cells[lane.first].load(Relaxed);
    }
    let mut found = [_mm256_set1_epi32(0); WORDS];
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
        known = _mm256_and_si256(known, all);
        let sums = _mm256_and_si256(sums, _mm256_set1_epi32(!KNOWN as i32));
        // A shift by 32 or more gives zero.
        for (word, found) in found.iter_mut().enumerate() {
            let shifts = _mm256_xor_si256(sums, _mm256_set1_epi32(32 * word as i32));
            *found = _mm256_or_si256(*found, _mm256_sllv_epi32(_mm256_set1_epi32(1), shifts));
        }
        if WORDS == 0 {
            for sum in cast::<_, Block>(sums) {
                stamps[sum as usize] = stamp;
            }
        }
    }
    for (block, found) in small.blocks(WORDS).iter_mut().zip(found) {
        *block = cast(_mm256_or_si256(cast(*block), found));
    }
    _mm256_movemask_ps(_mm256_castsi256_ps(known)) == 0xff
}
