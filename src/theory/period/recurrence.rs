//! The longest ending of a sequence that also occurs earlier in it, found in constant space.

use super::Period;
use crate::budget::Budget;
use crate::diagnostic::Result;

/// The odd multiplier of the rolling hash. A collision costs only time, since every hit is compared term by term.
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;

/// Terms read between two looks at the budget, and how many of them make a step.
const STRETCH: usize = 1 << 16;
const TERMS_PER_STEP: usize = 16;

/// Shifts that are sifted at once, the terms that they are sifted by, and the terms that the hash would read in the
/// time that one shift takes to be tried alone.
const LANES: usize = 64;
const PROBES: usize = 6;
const TRIAL_COST: usize = 16;

/// The period that predicts the most of the last of the terms `0..length`, which makes preperiod plus period least.
/// Among equals it is the shortest. There is none if the last term is new.
pub fn longest(length: usize, term: impl Fn(usize) -> i128, budget: &Budget) -> Result<Option<Period>> {
    let back = |distance: usize| term(length - 1 - distance);
    let mut best = None;
    // The hashes are of the last `wanted` terms, and of as many that end `shift` terms earlier.
    let (mut wanted, mut shift) = (1, 1);
    'longer: while shift + wanted <= length {
        let (mut ending, mut earlier, mut power) = (0u64, 0u64, 1u64);
        for distance in 0..wanted {
            ending = ending.wrapping_mul(BASE).wrapping_add(back(distance) as u64);
            earlier = earlier.wrapping_mul(BASE).wrapping_add(back(shift + distance) as u64);
            power = power.wrapping_mul(BASE);
            pay(distance, budget)?;
        }
        loop {
            if earlier == ending {
                let mut matched = 0;
                while shift + matched < length && back(matched) == back(shift + matched) {
                    matched += 1;
                    pay(matched, budget)?;
                }
                if matched >= wanted {
                    best = Some(Period { preperiod: length - matched - shift, period: shift, saltus: 0 });
                    // By Fine and Wilf's theorem, a shift that matches more terms is longer than this match.
                    (wanted, shift) = (matched + 1, shift.max(matched) + 1);
                    continue 'longer;
                }
            }
            if shift + wanted == length {
                break 'longer;
            }
            let change = (back(shift + wanted) as u64).wrapping_sub((back(shift) as u64).wrapping_mul(power));
            earlier = earlier.wrapping_mul(BASE).wrapping_add(change);
            shift += 1;
            pay(shift, budget)?;
        }
    }
    Ok(best)
}

/// [`longest`] for terms in memory. Most shifts fail on one of a few terms, which are compared for many shifts at once.
/// Where that leaves too many to be tried one by one, the hash takes over.
pub fn longest_in<N: Copy + Eq + Into<u32>>(terms: &[N], budget: &Budget) -> Result<Option<Period>> {
    let (length, mut best, mut credit) = (terms.len(), None, terms.len() / 2);
    // The distances from the end of the terms that are compared first: those that have lately told shifts apart.
    let (mut probes, mut failures) = ([0; PROBES], 0);
    let (mut wanted, mut shift) = (1, 1);
    while shift + wanted <= length {
        if shift + LANES + wanted <= length {
            let mut fits = [true; LANES];
            for distance in probes {
                let (last, end) = (terms[length - 1 - distance], length - shift - distance);
                fits.iter_mut().zip(&terms[end - LANES..end]).for_each(|(fits, &term)| *fits &= term == last);
            }
            let skipped =
                if fits == [false; LANES] { LANES } else { fits.iter().rev().take_while(|&&fits| !fits).count() };
            shift += skipped;
            if skipped == LANES {
                budget.spend(1)?;
                continue;
            }
        }
        let matched = common_ending(terms, &terms[..length - shift]);
        budget.spend(1 + (matched / LANES) as u64)?;
        let Some(rest) = credit.checked_sub(TRIAL_COST + matched / 8) else {
            return longest(length, |at| terms[at].into().into(), budget);
        };
        credit = rest;
        if matched >= wanted {
            best = Some(Period { preperiod: length - matched - shift, period: shift, saltus: 0 });
            (wanted, shift) = (matched + 1, shift.max(matched));
        }
        (probes[failures % PROBES], failures, shift) = (matched, failures + 1, shift + 1);
    }
    Ok(best)
}

/// How many terms two sequences have in common at their ends.
fn common_ending<N: Eq>(a: &[N], b: &[N]) -> usize {
    let whole = LANES * a.rchunks_exact(LANES).zip(b.rchunks_exact(LANES)).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[..a.len() - whole], &b[..b.len() - whole]);
    whole + a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count()
}

#[inline(always)]
fn pay(counter: usize, budget: &Budget) -> Result<()> {
    if counter % STRETCH == STRETCH - 1 { budget.spend((STRETCH / TERMS_PER_STEP) as u64) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sifting_agrees_with_the_hash_on_sequences_that_nearly_repeat() {
        let (budget, mut random) = (Budget::default(), fastrand::Rng::with_seed(3));
        for _ in 0..400 {
            let (letters, rarity) = (random.u8(2..20), 1 << random.u32(..13));
            let (period, mut terms) = (random.usize(1..700), Vec::new());
            for at in 0..random.usize(..9000) {
                let is_new = at < period || random.u32(..rarity) == 0;
                terms.push(if is_new { random.u8(..letters) } else { terms[at - period] });
            }
            assert_eq!(
                longest_in(&terms, &budget).unwrap(),
                longest(terms.len(), |at| terms[at].into(), &budget).unwrap()
            );
        }
    }

    #[test]
    fn agrees_with_trying_every_shift_on_all_short_binary_sequences() {
        let budget = Budget::default();
        for length in 0..=13 {
            for bits in 0..1 << length {
                let term = |n: usize| bits >> n & 1;
                let matched = |shift: usize| (shift..length).rev().take_while(|&n| term(n) == term(n - shift)).count();
                let shift = (1..length).rev().max_by_key(|&shift| matched(shift)).filter(|&shift| matched(shift) > 0);
                let expected = shift.map(|shift| (length - matched(shift) - shift, shift));
                let found = longest(length, term, &budget).unwrap();
                assert_eq!(found.map(|found| (found.preperiod, found.period)), expected, "{bits:b} in {length}");
            }
        }
    }
}
