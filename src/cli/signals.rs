//! Ctrl-C and SIGTERM: they stop the computation, and end the process if that does not.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use std::{process, thread};

use super::progress::TICK;
use crate::Monitor;

/// How long a command may take to notice a signal or the timeout. One takes longer only where it cannot poll its
/// budget: blocked on a full pipe, or inside the parser. With a checkpoint, more is at stake.
const GRACE: Duration = Duration::from_millis(900);
const GRACE_TO_SAVE: Duration = Duration::from_secs(10);

static IS_TERMINATED: AtomicBool = AtomicBool::new(false);

/// What is left of the time that a command has to end, once it should.
#[derive(Clone)]
pub struct Grace {
    monitor: Monitor,
    left: Duration,
}

impl Grace {
    pub fn new(monitor: Monitor, saves: bool) -> Self {
        Self { monitor, left: if saves { GRACE_TO_SAVE } else { GRACE } }
    }

    /// Counts one tick, unless a save is under way. Says whether any time is left.
    pub fn tick(&mut self) -> bool {
        if !self.monitor.is_saving() {
            self.left = self.left.saturating_sub(TICK);
        }
        !self.left.is_zero()
    }

    fn interrupt(mut self) -> ! {
        self.monitor.interrupt();
        while self.tick() {
            thread::sleep(TICK);
        }
        let _ = writeln!(io::stderr(), "error: interrupted");
        process::exit(exit_code().into());
    }

    pub fn end_on_interrupt(self) {
        // Without a handler Ctrl-C still ends the process, only without a word.
        let _ = ctrlc::set_handler(move || self.clone().interrupt());
    }

    /// Treats SIGTERM as Ctrl-C. No other thread may have been started yet, as each inherits the mask of signals.
    pub fn end_on_termination(self) {
        #[cfg(unix)]
        {
            let signals = nix::sys::signal::SigSet::from(nix::sys::signal::Signal::SIGTERM);
            let wait = move || {
                if signals.wait().is_ok() {
                    IS_TERMINATED.store(true, Relaxed);
                    self.interrupt();
                }
            };
            if signals.thread_block().is_ok() && thread::Builder::new().spawn(wait).is_err() {
                let _ = signals.thread_unblock();
            }
        }
    }
}

/// That of an interrupted command: 128 and the number of the signal.
pub fn exit_code() -> u8 {
    if IS_TERMINATED.load(Relaxed) { 143 } else { 130 }
}
