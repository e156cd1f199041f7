//! Where the guesses come from: they are made as they are needed, or in advance on another thread.

use std::ops::Range;
use std::sync::mpsc::{self, Receiver};
use std::thread;

use super::rare_splits::{RareSplits, STRIP, Strip};

/// Batches that may be waiting to be checked.
const BACKLOG: usize = 8;

pub trait Guesses {
    /// As [`RareSplits::guess`].
    fn next(&mut self, first: usize) -> Strip;

    /// Hears how much of the last guess was right.
    fn confirm(&mut self, first: usize, ranks: &[u32]);
}

impl Guesses for RareSplits {
    #[inline(always)]
    fn next(&mut self, first: usize) -> Strip {
        self.guess(first)
    }

    #[inline(always)]
    fn confirm(&mut self, first: usize, ranks: &[u32]) {
        self.add_common(first, ranks);
    }
}

/// Guesses that each take all those before them to be right.
pub struct InAdvance {
    batches: Receiver<Vec<Strip>>,
    batch: std::vec::IntoIter<Strip>,
}

impl Guesses for InAdvance {
    #[inline(always)]
    fn next(&mut self, _: usize) -> Strip {
        if self.batch.len() == 0 {
            self.batch = self.batches.recv().unwrap_or_default().into_iter();
        }
        self.batch.next().expect("there is a guess for every heap")
    }

    #[inline(always)]
    fn confirm(&mut self, _: usize, _: &[u32]) {}
}

/// Runs `check` on the guesses for `heaps`, which come about `batch` at a time. `None` if there is no other thread.
pub fn in_advance<T>(
    splits: &mut RareSplits,
    heaps: Range<usize>,
    batch: usize,
    check: impl FnOnce(&mut InAdvance) -> T,
) -> Option<T> {
    let (sender, batches) = mpsc::sync_channel(BACKLOG);
    let guess = move || {
        let mut first = heaps.start;
        while first < heaps.end {
            let (end, mut strips) =
                (heaps.end.min((first + batch).next_multiple_of(STRIP)), Vec::with_capacity(batch / STRIP + 2));
            splits.make_room(first..end);
            splits.vectors.run(
                #[inline(always)]
                || {
                    while first < end {
                        let (ranks, next) = (splits.guess(first), end.min((first + 1).next_multiple_of(STRIP)));
                        splits.add_common(first, &ranks[..next - first]);
                        strips.push(ranks);
                        first = next;
                    }
                },
            );
            if sender.send(strips).is_err() {
                break;
            }
        }
    };
    cfg!(feature = "threads").then_some(())?;
    thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, guess).ok()?;
        Some(check(&mut InAdvance { batches, batch: Default::default() }))
    })
}
