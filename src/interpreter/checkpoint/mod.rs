//! Questions that save their work in a file, and go on from there.

mod rows;
mod searches;
mod subject;

use std::path::PathBuf;
use std::time::Duration;

pub use searches::{KeptSearch, Searches};

use super::session::Interpreter;
use crate::checkpoint::{Archive, Notice, Options};
use crate::diagnostic::Result;
use crate::program::Query;

/// A file in which a question saves its work: now and then, when it is stopped, and at its end.
///
/// ```
/// use grundy::{Checkpoint, Interpreter, Settings, Shard};
///
/// let folder = tempfile::tempdir().unwrap();
/// for family in ["octal(n, \"0.6\") for n in 0..5000", "octal(n, \"0.6\") for n in 0..9000"] {
///     let mut grundy = Interpreter::new(Settings::default());
///     grundy.set_checkpoint(Checkpoint::new(folder.path().join("officers.checkpoint")));
///     grundy.periods(family, Shard::WHOLE, |search| Ok(assert!(search.found().is_none())))?;
/// }
/// # Ok::<(), grundy::Error>(())
/// ```
pub struct Checkpoint(Options);

impl Checkpoint {
    /// The file need not exist yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(Options { path: path.into(), interval: None, notify: Box::new(|_| ()) })
    }

    /// Saves at this interval. By default it grows with the run, and saves take at most a twentieth of the time.
    pub fn every(mut self, interval: Duration) -> Self {
        self.0.interval = Some(interval);
        self
    }

    /// Has `notify` told, on any thread, that the work goes on from the file or that a save has failed.
    pub fn on_notice(mut self, notify: impl Fn(Notice<'_>) + Send + Sync + 'static) -> Self {
        self.0.notify = Box::new(notify);
        self
    }
}

impl Interpreter {
    /// Gives a checkpoint to the next call of [`Self::periods`], [`Self::solutions`] or [`Self::table`]. That call
    /// fails, and leaves the file alone, if the file is damaged or is of other rules or another question.
    #[cfg(feature = "files")]
    pub fn set_checkpoint(&mut self, checkpoint: Checkpoint) {
        self.checkpoint = Some(checkpoint.0);
    }

    /// Opens the checkpoint, if one has been set. `flags` are the command's own that decide what is worked out.
    pub(super) fn open_checkpoint(&mut self, command: &str, query: &Query, flags: &str) -> Result<()> {
        let Some(options) = self.checkpoint.take().filter(|_| cfg!(feature = "files")) else {
            return Ok(());
        };
        self.solver().close_checkpoint();
        let archive = Archive::open(options, &self.identity(command, query, flags)?, &self.budget)?;
        let name = archive.name().to_owned();
        self.tables = std::mem::take(&mut self.tables).afresh();
        let resumed = self.solver().saved_space(&archive).and_then(|space| {
            self.tables.space = space;
            self.solver().resume(archive)
        });
        resumed.map_err(|error| if error.is_stop() { error.note(format!("`{name}` was being read")) } else { error })
    }

    /// Saves for the last time, however the question has ended.
    pub(super) fn close_checkpoint(&self, result: Result<()>) -> Result<()> {
        let Some(archive) = self.solver().archive() else { return result };
        match (self.solver().close_checkpoint(), result) {
            (true, Err(error)) if error.is_stop() => {
                Err(error.note(format!("the work is saved in `{}`, and the same command goes on", archive.name())))
            }
            (_, result) => result,
        }
    }
}
