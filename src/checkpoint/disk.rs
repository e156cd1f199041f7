//! A locked file of entries. It only grows, until most of it is stale and a fresh copy takes its place.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File, OpenOptions, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::blocks::{Action, BLOCK_BYTES, Block, Blocks, Flaw, HEADER_BYTES, Place};

/// Fewer stale bytes than this are not worth a copy.
const LEAST_STALE_BYTES: u64 = 1 << 16;

/// A process that has been killed keeps its lock until the system has taken back its memory.
const LOCK_ATTEMPTS: u32 = 100;
const LOCK_INTERVAL: Duration = Duration::from_millis(20);

pub struct Disk {
    /// With its links followed, so that a link stays a link.
    path: PathBuf,
    pub blocks: Blocks,
    /// The blocks of each entry, in order.
    pub entries: BTreeMap<String, Vec<Place>>,
    end: u64,
    committed: u64,
    /// The thread that waits for the disk, so that the search need not. It is sent each length to commit.
    committer: Option<(Sender<u64>, JoinHandle<io::Result<()>>)>,
    buffer: Vec<u8>,
}

impl Disk {
    /// Opens and locks a file, and verifies all of it without changing it. A new or empty one gets the block `first`.
    pub fn open(path: &Path, first: &Block<'_>) -> Result<Self, Flaw> {
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return Err(Flaw::NoCheckpoint);
        }
        let blocks = Blocks::new(lock(path)?);
        if blocks.file().metadata()?.len() == 0 {
            blocks.create(first).inspect_err(|_| drop(blocks.file().set_len(0)))?;
        }
        let (committed, mut buffer) = (blocks.committed()?, Vec::new());
        let (path, entries) = (path.canonicalize()?, BTreeMap::new());
        let mut disk =
            Self { path, blocks, entries, end: HEADER_BYTES, committed, committer: None, buffer: Vec::new() };
        while disk.end < committed {
            let Block { action, name, .. } = disk.blocks.read(disk.end, committed, &mut buffer)?;
            let name = name.to_owned();
            disk.index(name, action, vec![Place { start: disk.end, bytes: buffer.len() as u64 }]);
            disk.end += buffer.len() as u64;
        }
        Ok(disk)
    }

    /// Clears away what a run that was killed in a save has left.
    pub fn tidy(&self) {
        // The next save overwrites both anyway.
        let _ = fs::remove_file(self.draft());
        let file = self.blocks.file();
        if file.metadata().is_ok_and(|metadata| metadata.len() > self.end) {
            let _ = file.set_len(self.end);
        }
    }

    fn index(&mut self, name: String, action: Action, places: Vec<Place>) {
        match action {
            Action::Replace => drop(self.entries.insert(name, places)),
            Action::Append => self.entries.entry(name).or_default().extend(places),
            Action::Remove => drop(self.entries.remove(&name)),
        }
    }

    /// Changes an entry by all the bytes that `produce` hands over, or else not at all.
    pub fn change(
        &mut self,
        name: &str,
        action: Action,
        produce: impl FnOnce(&mut dyn FnMut(&[u8])),
    ) -> io::Result<()> {
        let (mut places, mut end, mut result) = (Vec::new(), self.end, Ok(()));
        let mut write = |contents: &[u8]| {
            if result.is_ok() {
                let action = if places.is_empty() { action } else { Action::Append };
                result = self.blocks.write(end, &Block { action, name, contents }, &mut self.buffer).map(|place| {
                    end += place.bytes;
                    places.push(place);
                });
            }
        };
        let mut is_empty = true;
        produce(&mut |bytes| {
            is_empty &= bytes.is_empty();
            bytes.chunks(BLOCK_BYTES).for_each(&mut write);
        });
        if is_empty {
            write(&[]);
        }
        result.inspect_err(|_| self.tidy())?;
        self.end = end;
        self.index(name.to_owned(), action, places);
        Ok(())
    }

    /// Starts to make the changes so far count. An error may be that of an earlier commit.
    pub fn commit(&mut self) -> io::Result<()> {
        if std::mem::replace(&mut self.committed, self.end) == self.end {
            return Ok(());
        }
        if self.committer.is_none() {
            let ((lengths, queue), blocks) = (mpsc::channel(), self.blocks.clone());
            let work = move || queue.iter().try_for_each(|first| blocks.commit(queue.try_iter().fold(first, u64::max)));
            self.committer = thread::Builder::new().spawn(work).ok().map(|thread| (lengths, thread));
        }
        match &self.committer {
            Some((lengths, _)) => lengths.send(self.end).or_else(|_| self.wait()),
            None => self.blocks.commit(self.end),
        }
    }

    /// Waits until all commits are on the disk.
    pub fn wait(&mut self) -> io::Result<()> {
        let Some((lengths, thread)) = self.committer.take() else { return Ok(()) };
        drop(lengths);
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    pub fn is_mostly_stale(&self) -> bool {
        let live: u64 = self.entries.values().flatten().map(|place| place.bytes).sum();
        self.end - live > live.max(LEAST_STALE_BYTES)
    }

    /// Replaces the file by a copy without its stale blocks. No commit may be under way.
    pub fn compact(&mut self) -> Result<(), Flaw> {
        let draft = self.draft();
        self.copy_to(&draft).inspect_err(|_| drop(fs::remove_file(&draft)))
    }

    fn copy_to(&mut self, draft: &Path) -> Result<(), Flaw> {
        let copy = Blocks::new(OpenOptions::new().read(true).write(true).create_new(true).open(draft)?);
        is_mine(&copy.file());
        copy.file().set_permissions(self.blocks.file().metadata()?.permissions())?;
        let (mut entries, mut end, mut read) = (self.entries.clone(), HEADER_BYTES, Vec::new());
        for place in entries.values_mut().flatten() {
            let block = self.blocks.read(place.start, place.start + place.bytes, &mut read)?;
            *place = copy.write(end, &block, &mut self.buffer)?;
            end += place.bytes;
        }
        copy.commit(end)?;
        fs::rename(draft, &self.path)?;
        (self.blocks, self.entries, self.end, self.committed) = (copy, entries, end, end);
        Ok(())
    }

    /// The name is fixed, so that kills leave no litter. Only the holder of the lock uses it.
    fn draft(&self) -> PathBuf {
        let parts = [".".as_ref(), self.path.file_name().unwrap_or_default(), ".grundy-draft".as_ref()];
        self.path.with_file_name(parts.into_iter().collect::<OsString>())
    }
}

fn lock(path: &Path) -> io::Result<File> {
    for _ in 0..LOCK_ATTEMPTS {
        let file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path)?;
        if is_mine(&file) && !is_replaced(&file, path)? {
            return Ok(file);
        }
        thread::sleep(LOCK_INTERVAL);
    }
    Err(io::Error::other("another run is using it"))
}

/// Takes the lock. Some file systems of clusters have none, and there the checksums must do.
fn is_mine(file: &File) -> bool {
    !matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}

/// Whether the last holder of the lock has put a fresh copy at `path` since `file` was opened.
fn is_replaced(file: &File, path: &Path) -> io::Result<bool> {
    let (opened, present) = (file.metadata()?, fs::metadata(path)?);
    Ok(cfg_select! {
        unix => { std::os::unix::fs::MetadataExt::ino(&opened) != std::os::unix::fs::MetadataExt::ino(&present) }
        _ => { opened.len() != present.len() }
    })
}
