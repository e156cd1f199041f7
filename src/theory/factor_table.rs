//! `factors` and `divisors` from a table of least prime factors, for code that asks about many small numbers.

use super::primes::{BLOCK, sieve_block};
use crate::budget::Budget;
use crate::diagnostic::Result;

/// The longest table.
const MOST_NUMBERS: usize = 1 << 25;

/// Factoring one number by trial takes as long as sieving this many.
const NUMBERS_PER_CALL: usize = 64;

#[derive(Default)]
pub struct FactorTable {
    /// For each number, its least prime factor; 0 for a prime.
    least: Vec<u16>,
    /// Those that sieving further needs.
    primes: Vec<u32>,
    calls: usize,
    /// The latest results.
    factors: Vec<i64>,
    divisors: Vec<i64>,
}

impl FactorTable {
    /// The prime factors, ascending and with repeats, if the table has `number` or is worth growing to it.
    pub fn factors(&mut self, number: i64, budget: &Budget) -> Result<Option<&[i64]>> {
        let Some(mut rest) = usize::try_from(number).ok().filter(|&number| number > 0) else { return Ok(None) };
        self.calls += 1;
        if rest >= self.least.len() {
            if rest >= MOST_NUMBERS.min(self.calls * NUMBERS_PER_CALL) {
                return Ok(None);
            }
            self.grow(MOST_NUMBERS.min(2 * rest), budget)?;
        }
        self.factors.clear();
        while rest > 1 {
            let prime = if self.least[rest] == 0 { rest } else { self.least[rest].into() };
            self.factors.push(prime as i64);
            rest = (rest as u32 / prime as u32) as usize;
        }
        Ok(Some(&self.factors))
    }

    /// Likewise the divisors, ascending.
    pub fn divisors(&mut self, number: i64, budget: &Budget) -> Result<Option<&[i64]>> {
        if self.factors(number, budget)?.is_none() {
            return Ok(None);
        }
        let Self { factors, divisors, .. } = self;
        divisors.clear();
        divisors.push(1);
        for powers in factors.chunk_by(i64::eq) {
            for smaller in 0..divisors.len() * powers.len() {
                divisors.push(divisors[smaller] * powers[0]);
            }
        }
        divisors.sort_unstable();
        Ok(Some(divisors))
    }

    fn grow(&mut self, count: usize, budget: &Budget) -> Result<()> {
        budget.reserve(count * size_of::<u16>())?;
        self.least.reserve_exact(count - self.least.len());
        self.least.resize(self.least.len().max(2), 0);
        while self.least.len() < count {
            let start = self.least.len() as u64;
            let block = start..(start + BLOCK).min(count as u64);
            budget.spend((block.end - start) / 8)?;
            self.least.extend(sieve_block(block, &mut self.primes));
            self.primes.truncate(self.primes.partition_point(|&prime| prime as usize <= MOST_NUMBERS.isqrt()));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_trial_division() {
        let mut table = FactorTable::default();
        for number in 1..3000 {
            let factors = table.factors(number, &Budget::default()).unwrap().unwrap();
            assert!(factors.is_sorted() && factors.iter().all(|&prime| (2..prime).all(|by| prime % by != 0)));
            let divisors = table.divisors(number, &Budget::default()).unwrap().unwrap();
            assert!(divisors.iter().copied().eq((1..=number).filter(|by| number % by == 0)), "{number}");
        }
        assert!([0, -4, 1 << 40].iter().all(|&number| table.factors(number, &Budget::default()).unwrap().is_none()));
    }
}
