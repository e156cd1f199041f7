//! The kernels of a run: they XOR the cells of its lanes, and find which values come out.

use super::cells::KNOWN;
use super::lanes::{Lane, Marks, Turns};
use crate::engines::vectors::Vectors;

/// Marks the XOR of the lanes' cells, which are below `bound`, for each turn. False, with any marks, if a cell has no
/// value.
#[inline]
pub fn combine(vectors: Vectors, lanes: &[Lane<'_>], turns: Turns<'_>, bound: usize, marks: Marks<'_>) -> bool {
    // A lane that stands still only changes which sums the others make.
    let (mut moving, mut count, mut constant) = ([Lane::default(); 3], 0, 0);
    for lane in lanes {
        match (lane.step, lane.cell(0)) {
            (_, ..KNOWN) => return false,
            (0, cell) => constant ^= cell,
            _ if count == moving.len() => return one_by_one(lanes, 0, turns, marks),
            _ => (moving[count], count) = (*lane, count + 1),
        }
    }
    let ([a, b, c], run) = (moving, (constant, turns, bound));
    match count {
        0 => with_lanes(vectors, [], run, marks),
        1 => with_lanes(vectors, [a], run, marks),
        2 => with_lanes(vectors, [a, b], run, marks),
        _ => with_lanes(vectors, [a, b, c], run, marks),
    }
}

#[inline(always)]
fn with_lanes<const N: usize>(
    vectors: Vectors,
    lanes: [Lane<'_>; N],
    (constant, turns, bound): (u32, Turns<'_>, usize),
    marks: Marks<'_>,
) -> bool {
    #[cfg(target_arch = "x86_64")]
    if vectors.has_avx2() && turns.count() >= super::lanes::BLOCK {
        #[allow(unsafe_code)]
        // SAFETY: the processor has AVX2.
        return unsafe { super::avx2::combine(&lanes, constant, turns, bound, marks) };
    }
    let _ = (vectors, bound);
    one_by_one(lanes, constant, turns, marks)
}

#[inline(never)]
fn one_by_one<'t>(lanes: impl AsRef<[Lane<'t>]>, constant: u32, turns: Turns<'_>, marks: Marks<'_>) -> bool {
    let (mut known, Marks { stamps, stamp, .. }) = (KNOWN, marks);
    turns.each(|turn| {
        let sum = lanes.as_ref().iter().fold(constant, |sum, lane| {
            let cell = lane.cell(turn);
            known &= cell;
            sum ^ cell
        });
        stamps[(sum & !KNOWN) as usize] = stamp;
    });
    known != 0
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::sync::atomic::AtomicU32;

    use super::*;
    use crate::engines::dense::lanes::{BLOCK, SmallSums};

    #[test]
    fn each_kernel_finds_the_sums_of_a_plain_loop() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..4000 {
            let bound = 1 << rng.u32(3..10);
            let cells: Vec<_> =
                (0..400).map(|_| if rng.u32(..500) == 0 { 1 } else { KNOWN + rng.u32(..bound) }).collect();
            let shared: Vec<_> = cells.iter().copied().map(AtomicU32::new).collect();
            let (count, steepest) = (rng.usize(1..6), rng.isize(1..=2));
            let lane = |_| Lane { cells: &shared, first: rng.usize(190..210), step: rng.isize(-steepest..=steepest) };
            let lanes: Vec<_> = (0..count).map(lane).collect();
            let (span, rarity) = (rng.i32(BLOCK as i32..90), rng.u32(1..7));
            let picks: Vec<_> =
                (0..span).filter(|&turn| turn == 0 || turn == span - 1 || rng.u32(..rarity) == 0).collect();
            let ranks: Vec<_> = (0..=span).map(|turn| picks.partition_point(|&pick| pick < turn) as i32).collect();
            let shifted: Vec<_> = picks.iter().map(|pick| pick - 17).collect();
            let ranks = if rng.bool() { ranks } else { Vec::new() };
            let turns =
                if rarity == 1 { Turns::All(span as usize) } else { Turns::Picked { picks: &shifted, ranks: &ranks } };
            let sum = |&turn: &i32| {
                lanes.iter().try_fold(0, |sum, lane| Some(sum ^ cells[lane.at(turn as usize)].checked_sub(KNOWN)?))
            };
            let expected: Option<BTreeSet<u32>> = picks.iter().map(sum).collect();
            for vectors in [Vectors::PORTABLE, Vectors::detect()] {
                let (mut small, mut stamps) = (SmallSums::default(), [0; 512]);
                let marks = Marks { small: &mut small, stamps: &mut stamps, stamp: 7 };
                let is_complete = combine(vectors, &lanes, turns, bound as usize, marks);
                let bits = small.take();
                let is_small = |sum: usize| bits.get(sum / 64).is_some_and(|word| word >> (sum % 64) & 1 == 1);
                let found = (0..512).filter(|&sum| stamps[sum as usize] == 7 || is_small(sum as usize));
                assert_eq!(is_complete.then(|| found.collect()), expected);
            }
        }
    }
}
