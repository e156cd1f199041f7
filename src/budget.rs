//! Interrupt, time and memory: the one budget that every engine and built-in polls.

use std::cell::Cell;
use std::fmt;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use crate::decline::Decline;
use crate::diagnostic::{Error, ErrorKind, Result};
pub use crate::environment::resident_bytes;
use crate::environment::{Environment, Standard};

/// Steps between two looks at the clock. A step is about one move of the evaluator: some tens of nanoseconds.
const STEPS_PER_POLL: u64 = 4096;

/// Asking the system for the size of the process costs microseconds, so it is asked no more often than this.
const MEMORY_INTERVAL: Duration = Duration::from_millis(2);

/// A reservation below this size is only counted as work, and the next poll sees it.
const SMALL_RESERVATION: usize = 1 << 20;

/// What the steps between two polls may allocate in copies of the largest integer.
const BYTES_PER_POLL: usize = 4 << 20;

/// Lets another thread interrupt a computation and watch it advance.
#[derive(Clone)]
pub struct Monitor(Arc<Signals>);

struct Signals {
    environment: Box<dyn Environment>,
    interrupted: AtomicBool,
    steps: AtomicU64,
    /// The threads that are writing a checkpoint.
    savers: AtomicUsize,
    /// What keeps the fast engines out of the search that is running.
    obstacle: Mutex<Option<Arc<Decline>>>,
}

impl Default for Monitor {
    fn default() -> Self {
        Self::with_environment(Standard)
    }
}

impl fmt::Debug for Monitor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Signals { interrupted, steps, .. } = &*self.0;
        f.debug_struct("Monitor").field("interrupted", interrupted).field("steps", steps).finish_non_exhaustive()
    }
}

impl Monitor {
    /// A monitor whose interpreter takes the time, the size of memory and its files from `environment`.
    pub fn with_environment(environment: impl Environment + 'static) -> Self {
        Self(Arc::new(Signals {
            environment: Box::new(environment),
            interrupted: false.into(),
            steps: 0.into(),
            savers: 0.into(),
            obstacle: None.into(),
        }))
    }

    /// Stops the computation at its next poll, and every later one until [`Self::resume`].
    pub fn interrupt(&self) {
        self.0.interrupted.store(true, Relaxed);
    }

    /// Forgets an interrupt.
    pub fn resume(&self) {
        self.0.interrupted.store(false, Relaxed);
    }

    /// What keeps the fast engines out of the search that is running now, and what to write instead.
    pub fn obstacle(&self) -> Option<String> {
        self.obstacle_slot().clone().map(|decline| decline.explanation())
    }

    fn obstacle_slot(&self) -> MutexGuard<'_, Option<Arc<Decline>>> {
        self.0.obstacle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether a checkpoint is being written. An interrupt then waits, and is worth waiting for.
    pub fn is_saving(&self) -> bool {
        self.0.savers.load(Relaxed) > 0
    }

    /// The work done so far, on all threads.
    pub fn steps(&self) -> u64 {
        self.0.steps.load(Relaxed)
    }
}

/// What a question may use. Each thread takes a clone.
#[derive(Clone, Debug)]
pub struct Budget {
    monitor: Monitor,
    timeout: Option<Duration>,
    memory: Option<usize>,
    threads: Option<usize>,
    started: Cell<Option<Duration>>,
    measured: Cell<Option<Duration>>,
    steps_per_poll: Cell<u64>,
    spent: Cell<u64>,
    reported: Cell<u64>,
    next_poll: Cell<u64>,
    allowance_end: Cell<u64>,
    /// When the next save to a checkpoint is due, and whether a poll has found that it is.
    save_at: Cell<Option<Duration>>,
    is_save_due: Cell<bool>,
    may_pause: Cell<bool>,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(Monitor::default(), None, None, None)
    }
}

impl Budget {
    pub fn new(monitor: Monitor, timeout: Option<Duration>, memory: Option<usize>, threads: Option<usize>) -> Self {
        let now = monitor.0.environment.now();
        Self {
            monitor,
            timeout,
            memory,
            threads,
            started: Cell::new(now),
            measured: Cell::new(now),
            steps_per_poll: Cell::new(STEPS_PER_POLL),
            spent: Cell::new(0),
            reported: Cell::new(0),
            next_poll: Cell::new(STEPS_PER_POLL),
            allowance_end: Cell::new(u64::MAX),
            save_at: Cell::new(None),
            is_save_due: Cell::new(false),
            may_pause: Cell::new(false),
        }
    }

    pub fn environment(&self) -> &dyn Environment {
        &*self.monitor.0.environment
    }

    /// Gives the next question the whole of the timeout.
    pub fn restart(&self) {
        self.started.set(self.environment().now());
    }

    /// How many threads an engine may use.
    pub fn threads(&self) -> usize {
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores = || *CORES.get_or_init(|| std::thread::available_parallelism().map_or(1, usize::from));
        if cfg!(feature = "threads") { self.threads.unwrap_or_else(cores).max(1) } else { 1 }
    }

    /// Counts work, and polls once enough has been done.
    #[inline]
    pub fn spend(&self, steps: u64) -> Result<()> {
        let spent = self.spent.get().saturating_add(steps);
        self.spent.set(spent);
        if spent < self.next_poll.get() { Ok(()) } else { self.poll() }
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// What the allowance in force still grants.
    pub fn steps_left(&self) -> u64 {
        self.allowance_end.get().saturating_sub(self.spent())
    }

    /// Fails if the question has been interrupted, or has used up its allowance, time or memory.
    #[cold]
    pub fn poll(&self) -> Result<()> {
        let spent = self.spent.get();
        let fresh = spent - self.reported.replace(spent);
        let steps = self.monitor.0.steps.fetch_add(fresh, Relaxed).saturating_add(fresh);
        self.next_poll.set(spent.saturating_add(self.steps_per_poll.get()).min(self.allowance_end.get()));
        if self.monitor.0.interrupted.load(Relaxed) || self.environment().progress(steps).is_break() {
            return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
        }
        let now = self.environment().now();
        let since = |then: &Cell<Option<Duration>>| Some(now?.saturating_sub(then.get()?));
        if let Some(timeout) = self.timeout.filter(|&timeout| since(&self.started) >= Some(timeout)) {
            let message = format!("no answer within the timeout of {} s", timeout.as_secs_f64());
            return Err(Error::new(ErrorKind::Timeout, message));
        }
        if spent >= self.allowance_end.get() {
            return Err(Error::new(ErrorKind::Allowance, "the allowance of work is used up"));
        }
        if since(&self.measured).is_none_or(|time| time >= MEMORY_INTERVAL) {
            self.measured.set(now);
            self.require_room(0)?;
        }
        self.is_save_due.set(self.save_at.get().is_some_and(|due| now >= Some(due)));
        if self.is_save_due() { self.pause() } else { Ok(()) }
    }

    /// Sets the time to the next save, or that there is none.
    pub fn save_after(&self, interval: Option<Duration>) {
        self.save_at
            .set(interval.map(|interval| self.environment().now().unwrap_or_default().saturating_add(interval)));
        self.is_save_due.set(false);
    }

    #[inline]
    pub fn has_saves(&self) -> bool {
        cfg!(feature = "files") && self.save_at.get().is_some()
    }

    #[inline]
    pub fn is_save_due(&self) -> bool {
        cfg!(feature = "files") && self.is_save_due.get()
    }

    /// Runs `work`, and says whether it may fail with [`ErrorKind::Paused`] when a save is due. Work that is counted
    /// on its own, [`Self::within`] an allowance or [`Self::uncounted`], is never paused: it would start afresh.
    #[inline]
    pub fn pausable<T>(&self, may_pause: bool, work: impl FnOnce() -> T) -> T {
        let outer = self.may_pause.replace(may_pause);
        let result = work();
        self.may_pause.set(outer);
        result
    }

    /// Breaks off for a save, if the work may be paused.
    pub fn pause(&self) -> Result<()> {
        if self.may_pause.get() { Err(Error::new(ErrorKind::Paused, "paused for a save")) } else { Ok(()) }
    }

    /// Runs a save, which the monitor shows meanwhile.
    pub fn saving<T>(&self, save: impl FnOnce() -> T) -> T {
        self.monitor.0.savers.fetch_add(1, Relaxed);
        let result = save();
        self.monitor.0.savers.fetch_sub(1, Relaxed);
        result
    }

    /// Asks for room before an allocation whose size a user decides.
    #[inline]
    pub fn reserve(&self, bytes: usize) -> Result<()> {
        self.require_room_if_large(bytes)?;
        self.spend(bytes as u64 / 64)
    }

    /// [`Self::require_room`], unless the bytes are too few to be worth a measurement.
    #[inline]
    pub fn require_room_if_large(&self, bytes: usize) -> Result<()> {
        if bytes < SMALL_RESERVATION { Ok(()) } else { self.require_room(bytes) }
    }

    /// Notes that there are integers of this many bits. Any single step may then make another, as a loop over a range
    /// or a negation does, so the polls come closer together. The count of steps is not changed.
    pub fn expect_integers_of(&self, bits: u64) {
        let steps = (8 * BYTES_PER_POLL as u64 / bits.max(1)).max(1);
        if steps < self.steps_per_poll.get() {
            self.steps_per_poll.set(steps);
            self.next_poll.set(self.next_poll.get().min(self.spent().saturating_add(steps)));
        }
    }

    /// The bytes that the process may still take.
    pub fn room(&self) -> usize {
        self.memory_limit().saturating_sub(self.environment().resident_bytes())
    }

    /// Asks for room without counting any work: for memory that is zero and is touched only as it is used.
    pub fn require_room(&self, bytes: usize) -> Result<()> {
        if bytes < self.room() { Ok(()) } else { Err(self.out_of_memory()) }
    }

    #[cold]
    pub fn out_of_memory(&self) -> Error {
        Error::new(ErrorKind::Memory, format!("the memory budget of {} MiB is used up", self.memory_limit() >> 20))
    }

    pub fn memory_limit(&self) -> usize {
        self.memory.unwrap_or_else(|| self.environment().usable_bytes() / 2)
    }

    /// Runs `work` for at most `steps`, and gives `None` if they were too few. A count, unlike the clock, gives the
    /// same answer on every machine.
    pub fn within<T>(&self, steps: u64, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let outer = self.allowance_end.get();
        self.end_allowance_at(self.spent().saturating_add(steps).min(outer));
        let result = self.pausable(false, work);
        self.end_allowance_at(outer);
        match result {
            Err(error) if error.kind() == ErrorKind::Allowance && self.spent() < outer => Ok(None),
            result => result.map(Some),
        }
    }

    /// Whether the work in hand is bounded by [`Self::within`], so that its count of steps may decide what is printed.
    pub fn has_allowance(&self) -> bool {
        self.allowance_end.get() < u64::MAX
    }

    /// Runs `work` without charging it to the allowance in force: for work that is done once and kept.
    pub fn uncounted<T>(&self, work: impl FnOnce() -> T) -> T {
        let (before, end) = (self.spent(), self.allowance_end.replace(u64::MAX));
        let result = self.pausable(false, work);
        self.end_allowance_at(end.saturating_add(self.spent() - before));
        result
    }

    /// Runs a search that `obstacle` keeps from the fast engines. The monitor shows the obstacle meanwhile, and a stop
    /// names it. Of searches inside one another, the outermost speaks.
    pub fn hindered_by<T>(&self, obstacle: &Arc<Decline>, search: impl FnOnce() -> Result<T>) -> Result<T> {
        let mut slot = self.monitor.obstacle_slot();
        if slot.is_some() {
            drop(slot);
            return search();
        }
        *slot = Some(Arc::clone(obstacle));
        drop(slot);
        let result = search();
        *self.monitor.obstacle_slot() = None;
        result.map_err(|error| match error.kind() {
            ErrorKind::Timeout | ErrorKind::Memory => error.note(obstacle.explanation()),
            _ => error,
        })
    }

    fn end_allowance_at(&self, end: u64) {
        self.allowance_end.set(end);
        self.next_poll.set(self.next_poll.get().min(end));
    }
}
