//! The values of heaps in a checkpoint. Each save adds a stretch, and every release reads them.

use super::heaps::Heaps;
use super::histogram::SparseSpace;
use super::survey::{Finding, Survey};
use super::table::{RareHeaps, Table};
use super::values::{Nimber, Values, at_any_width, make_room};
use crate::budget::Budget;
use crate::checkpoint::{Entry, Reader, Writer};
use crate::diagnostic::Result;
use crate::engines::engine::{Context, Saved};
use crate::theory::period::{Attempt, ProvedPeriod};

/// Values that are read between two looks at the budget.
const BATCH: usize = 1 << 16;

impl Table {
    /// Adds the values that the entry lacks. Says whether it has them all now.
    pub fn save(&mut self, entry: &Entry) -> bool {
        let (first, count) = (self.saved, self.computed() - self.saved);
        // A proof is not stored but found again, at the same count of values.
        let next_attempt = match self.proof {
            Attempt::TryAgainAt(next) if self.theorem().is_some() => next,
            _ => 0,
        };
        let write = |out: &mut Writer<'_>| {
            [first, count, next_attempt].into_iter().for_each(|number| out.size(number));
            at_any_width!(&self.values, list => write_values(&list[first..], out));
        };
        let is_saved = count == 0 || entry.append(write);
        self.saved += if is_saved { count } else { 0 };
        is_saved
    }

    /// Takes the entry's values, up to `most` in all, and tries for proofs where the run that saved them would have.
    pub fn load(&mut self, entry: &Entry, most: usize, budget: &Budget) -> Result<()> {
        let Some(mut from) = entry.read().filter(|_| self.proved().is_none()) else { return Ok(()) };
        self.kernel = None;
        while from.has_more()? && self.saved < most {
            let (first, count, next_attempt, width) = (from.size()?, from.size()?, from.size()?, from.size()?);
            if first > self.computed() {
                break;
            }
            let end =
                first.checked_add(count).filter(|_| matches!(width, 1 | 2 | 4)).ok_or_else(|| from.malformed())?;
            for start in (first..end.min(most)).step_by(BATCH) {
                let count = BATCH.min(end.min(most) - start);
                budget.spend(count as u64 / 64)?;
                let known = (self.computed() - start).min(count);
                self.values.extend(&from.raw(count * width)?[known * width..], width, budget)?;
                self.saved = self.saved.max(start + count);
            }
            self.earliest_attempt = self.earliest_attempt.max(next_attempt);
        }
        self.proof = Attempt::TryAgainAt(self.earliest_attempt.max(2));
        Ok(())
    }
}

fn write_values<N: Nimber>(values: &[N], out: &mut Writer<'_>) {
    out.size(size_of::<N>());
    if cfg!(target_endian = "little") {
        return out.raw(bytemuck::cast_slice(values));
    }
    values.iter().for_each(|&value| out.raw(&value.into().to_le_bytes()[..size_of::<N>()]));
}

impl Values {
    /// Adds values of `width` bytes each, the lowest byte first.
    fn extend(&mut self, bytes: &[u8], width: usize, budget: &Budget) -> Result<()> {
        let length = self.len() + bytes.len() / width;
        at_any_width!(self, list => make_room(list, length, budget))?;
        if let (Self::Bytes(list), 1) = (&mut *self, width) {
            list.extend_from_slice(bytes);
            return Ok(());
        }
        let value = |bytes: &[u8]| bytes.iter().rev().fold(0, |value, &byte| value << 8 | usize::from(byte));
        bytes.chunks(width).try_for_each(|bytes| self.push(value(bytes), budget))
    }
}

impl Saved for Heaps {
    fn save(&mut self, entry: &Entry) -> bool {
        self.table.save(entry)
    }

    fn load(&mut self, entry: &Entry, context: &Context<'_>) -> Result<()> {
        self.table.load(entry, usize::MAX, context.budget)?;
        self.extend(self.table.computed().saturating_sub(1), context).map(drop)
    }
}

impl Survey {
    /// All but why it has stopped.
    pub fn write(&self, out: &mut Writer<'_>) {
        match self.finding {
            Finding::Nothing => out.number(0),
            Finding::Observed(period) => {
                out.number(1);
                out.period(period);
            }
            Finding::Proved(period, theorem) => {
                out.number(2);
                out.proved_period(ProvedPeriod { period, theorem });
            }
        }
        out.size(self.computed);
        out.option(self.largest, |out, (value, heap)| {
            out.signed(value);
            out.size(heap);
        });
        out.option(self.rare.as_ref(), |out, RareHeaps { space, heaps }| {
            [space.mask, space.alternates.into(), space.amount_parity].into_iter().for_each(|number| out.size(number));
            out.list(heaps.iter().copied(), Writer::size);
        });
    }

    pub fn read(from: &mut Reader) -> Result<Self> {
        let finding = match from.number()? {
            0 => Finding::Nothing,
            1 => Finding::Observed(from.period()?),
            _ => from.proved_period().map(|ProvedPeriod { period, theorem }| Finding::Proved(period, theorem))?,
        };
        let (computed, largest) = (from.size()?, from.option(|from| Ok((from.signed()?, from.size()?)))?);
        let rare = from.option(|from| {
            let space = SparseSpace { mask: from.size()?, alternates: from.flag()?, amount_parity: from.size()? };
            Ok(RareHeaps { space, heaps: from.list(Reader::size)? })
        })?;
        Ok(Self { finding, computed, largest, rare, stopped: None })
    }
}
