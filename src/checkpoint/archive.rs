//! An open checkpoint, which all threads share: its entries, when a save is due, and what a failed save means.
//!
//! A save that fails never stops the work. The file stays as it was, and the user is told.

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::blocks::{Action, BLOCK_BYTES, Block, Flaw};
use super::checksum::digest;
use super::coding::{Reader, Writer};
use super::disk::Disk;
use super::identity::Identity;
use crate::budget::Budget;
use crate::diagnostic::{Error, Result};

/// The entry that says what the checkpoint is of.
const IDENTITY: &str = "identity";

/// What ends the name of an entry that only this build can read.
const THIS_BUILD: &str = concat!("@", env!("GRUNDY_BUILD"));

/// Saves come after a share of the time so far, within these bounds, unless they would take more than that share.
const SHORTEST_INTERVAL: Duration = Duration::from_millis(250);
const LONGEST_INTERVAL: Duration = Duration::from_secs(60);
const SHARE: u32 = 20;

/// What a checkpoint has to say while the work goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice<'a> {
    /// That the work goes on from an earlier run.
    Note(&'a str),
    /// That a save has failed. The file is as it was, and the work goes on.
    Warning(&'a str),
}

pub struct Options {
    pub path: PathBuf,
    pub interval: Option<Duration>,
    pub notify: Box<dyn Fn(Notice<'_>) + Send + Sync>,
}

#[derive(Clone)]
pub struct Archive(Arc<Shared>);

struct Shared {
    options: Options,
    name: Arc<str>,
    opened: Duration,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// `None` once it is closed.
    disk: Option<Disk>,
    logs: Vec<Log>,
    /// Why a change has failed. No later one is made in the same save, since it may rely on that one.
    failure: Option<io::Error>,
    last_save: Duration,
    has_failed_last: bool,
}

/// A name in a checkpoint, with or without bytes.
#[derive(Clone)]
pub struct Entry {
    archive: Archive,
    path: String,
    is_of_this_build: bool,
}

/// Small records on their way to the end of an entry, where the next save puts them.
#[derive(Clone)]
pub struct Log {
    name: Arc<str>,
    unsaved: Arc<Mutex<Vec<u8>>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn now(budget: &Budget) -> Duration {
    budget.environment().now().unwrap_or_default()
}

impl Archive {
    /// Opens or creates the file. One that is refused is not changed.
    pub fn open(options: Options, identity: &Identity, budget: &Budget) -> Result<Self> {
        let name: Arc<str> = options.path.display().to_string().into();
        let refusal = |words: String| {
            Error::invalid(format!("`{name}` {words}"))
                .help("it has been left as it is; to start afresh, give `--checkpoint` another file")
        };
        let mut contents = Writer::default();
        identity.write(&mut contents);
        if contents.bytes.len() > BLOCK_BYTES {
            return Err(Error::limit("the rules are in too many files for a checkpoint"));
        }
        let first = Block { action: Action::Replace, name: IDENTITY, contents: &contents.bytes };
        let mut disk = Disk::open(&options.path, &first).map_err(|flaw| match flaw {
            Flaw::Io(_) => Error::invalid(format!("`{name}` {}", flaw.words())),
            _ => refusal(flaw.words()),
        })?;
        let places = disk.entries.get(IDENTITY).cloned().unwrap_or_default();
        let stored = Identity::read(&mut Reader::new(name.clone(), disk.blocks.clone(), places))?;
        if let Some(difference) = identity.difference(&stored) {
            return Err(refusal(difference));
        }
        disk.tidy();
        let entries = disk.entries.len();
        let is_foreign = |entry: &&String| entry.contains('@') && !entry.ends_with(THIS_BUILD);
        let foreign: Vec<_> = disk.entries.keys().filter(is_foreign).cloned().collect();
        // If this fails, a later run removes them.
        let _ = foreign.iter().try_for_each(|entry| disk.change(entry, Action::Remove, |_| ()));
        if entries > 1 {
            let caveat = "; another release wrote it, so the tables of its searches are worked out again";
            let caveat = if foreign.is_empty() { "" } else { caveat };
            (options.notify)(Notice::Note(&format!("going on from `{name}`{caveat}")));
        }
        let opened = now(budget);
        let state = Mutex::new(State { disk: Some(disk), last_save: opened, ..State::default() });
        Ok(Self(Arc::new(Shared { options, name, opened, state })))
    }

    pub fn name(&self) -> &str {
        &self.0.name
    }

    pub fn entry(&self, name: &str) -> Entry {
        Entry { archive: self.clone(), path: name.to_owned(), is_of_this_build: false }
    }

    /// The time to the next save, after one that took `cost`.
    pub fn interval(&self, cost: Duration, budget: &Budget) -> Duration {
        let age = now(budget).saturating_sub(self.0.opened);
        let usual = (age / SHARE).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL).max(cost * SHARE);
        self.0.options.interval.map_or(usual, |asked| asked.max(cost))
    }

    /// Whether no thread has saved for an interval.
    pub fn is_due(&self, budget: &Budget) -> bool {
        now(budget).saturating_sub(lock(&self.0.state).last_save) >= self.interval(Duration::ZERO, budget)
    }

    /// Makes the changes of `change` count, with the logs, and tells the budget when to save again. Gives that interval.
    pub fn save(&self, budget: &Budget, change: impl FnOnce()) -> Duration {
        let started = now(budget);
        budget.saving(|| {
            change();
            self.commit(false, budget);
        });
        let interval = self.interval(now(budget).saturating_sub(started), budget);
        budget.save_after(Some(interval));
        interval
    }

    /// The last save. Says whether all is on the disk.
    pub fn close(&self, budget: &Budget, change: impl FnOnce()) -> bool {
        budget.save_after(None);
        budget.saving(|| {
            change();
            let is_saved = self.commit(true, budget);
            lock(&self.0.state).disk = None;
            is_saved
        })
    }

    fn commit(&self, is_last: bool, budget: &Budget) -> bool {
        let state = &mut *lock(&self.0.state);
        for log in state.logs.clone() {
            let mut unsaved = lock(&log.unsaved);
            if !unsaved.is_empty() && state.change(&log.name, Action::Append, |sink| sink(&unsaved)) {
                unsaved.clear();
            }
        }
        state.logs.retain(|log| Arc::strong_count(&log.unsaved) > 1 || !lock(&log.unsaved).is_empty());
        let Some(disk) = &mut state.disk else { return false };
        let is_stale = disk.is_mostly_stale();
        let committed = disk.commit().and_then(|()| if is_last || is_stale { disk.wait() } else { Ok(()) });
        match committed {
            // The file is whole either way.
            Ok(()) if is_stale => drop(disk.compact()),
            Ok(()) => {}
            // Blocks may have been lost on their way to the disk, so the header must never count them.
            Err(error) => (state.disk, state.failure) = (None, Some(error)),
        }
        let failure = state.failure.take();
        if let Some(error) = failure.as_ref().filter(|_| !state.has_failed_last) {
            let warning = format!("cannot save to `{}`, which keeps its last save: {error}", self.0.name);
            (self.0.options.notify)(Notice::Warning(&warning));
        }
        (state.last_save, state.has_failed_last) = (now(budget), failure.is_some());
        failure.is_none()
    }
}

impl State {
    fn change(&mut self, name: &str, action: Action, produce: impl FnOnce(&mut dyn FnMut(&[u8]))) -> bool {
        let (Some(disk), None) = (&mut self.disk, &self.failure) else { return false };
        self.failure = disk.change(name, action, produce).err();
        self.failure.is_none()
    }
}

impl Entry {
    pub fn archive(&self) -> &Archive {
        &self.archive
    }

    /// The entry below this one that any text stands for.
    pub fn child(&self, text: &str) -> Self {
        Self { path: format!("{}/{}", self.path, digest(text)), ..self.clone() }
    }

    /// For bytes that mirror a table in memory. No other build sees them, or those below them, so their layout is free.
    pub fn of_this_build(&self) -> Self {
        Self { is_of_this_build: true, ..self.clone() }
    }

    fn name(&self) -> String {
        format!("{}{}", self.path, if self.is_of_this_build { THIS_BUILD } else { "" })
    }

    /// `None` if nothing has been saved here.
    pub fn read(&self) -> Option<Reader> {
        let state = lock(&self.archive.0.state);
        let disk = state.disk.as_ref()?;
        Some(Reader::new(self.archive.0.name.clone(), disk.blocks.clone(), disk.entries.get(&self.name())?.clone()))
    }

    /// Says whether it was written. `write` must not use the archive.
    pub fn replace(&self, write: impl FnOnce(&mut Writer<'_>)) -> bool {
        self.change(Action::Replace, write)
    }

    pub fn append(&self, write: impl FnOnce(&mut Writer<'_>)) -> bool {
        self.change(Action::Append, write)
    }

    fn change(&self, action: Action, write: impl FnOnce(&mut Writer<'_>)) -> bool {
        lock(&self.archive.0.state).change(&self.name(), action, |sink| {
            let mut writer = Writer { bytes: Vec::new(), sink: Some(sink) };
            write(&mut writer);
            writer.flush();
        })
    }

    /// Removes it and all below it, with their logs.
    pub fn remove(&self) {
        let state = &mut *lock(&self.archive.0.state);
        state.logs.retain(|log| !log.name.starts_with(&self.path));
        let names = state.disk.iter().flat_map(|disk| disk.entries.range(self.path.clone()..)).map(|(name, _)| name);
        for name in names.take_while(|name| name.starts_with(&self.path)).cloned().collect::<Vec<_>>() {
            state.change(&name, Action::Remove, |_| ());
        }
    }

    pub fn log(&self) -> Log {
        let log = Log { name: self.name().into(), unsaved: Arc::default() };
        lock(&self.archive.0.state).logs.push(log.clone());
        log
    }
}

impl Log {
    pub fn add(&self, write: impl FnOnce(&mut Writer<'_>)) {
        let mut unsaved = lock(&self.unsaved);
        let mut writer = Writer { bytes: std::mem::take(&mut unsaved), sink: None };
        write(&mut writer);
        *unsaved = writer.bytes;
    }
}
