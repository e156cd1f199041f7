//! Sharing one step of a kernel among threads.

use crate::budget::Budget;

/// Stretches for each thread. With several, one that is slow to wake holds up nobody.
#[cfg(feature = "threads")]
const SHARES: usize = 4;

/// Calls `work` on stretches that cover `items`, each with the number of items before it: on all the threads that the
/// budget allows if the step `is_large`, and otherwise on one stretch, without waking any thread.
pub fn for_each_share<T: Send>(
    items: &mut [T],
    is_large: bool,
    budget: &Budget,
    work: impl Fn(usize, &mut [T]) + Sync,
) {
    match if is_large { budget.threads() } else { 1 } {
        #[cfg(feature = "threads")]
        threads @ 2.. => {
            let share = items.len().div_ceil(SHARES * threads).max(1);
            let shares = std::sync::Mutex::new(items.chunks_mut(share).enumerate());
            let next = || shares.lock().ok()?.next();
            let take_shares = || std::iter::from_fn(next).for_each(|(at, items)| work(at * share, items));
            rayon::in_place_scope(|scope| {
                (1..threads).for_each(|_| scope.spawn(|_| take_shares()));
                take_shares();
            });
        }
        _ => work(0, items),
    }
}
