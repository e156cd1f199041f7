//! The bytes of the file: a header that says how far the file counts, and blocks with checksums.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::checksum::checksum;

const MAGIC: &[u8; 16] = b"grundy checkpt\r\n";
pub const VERSION: u64 = 1;
pub const HEADER_BYTES: u64 = 40;

/// A block's checksum, the lengths of its contents and of its name, and its action.
const HEAD_BYTES: usize = 8 + 4 + 1 + 1;

/// The most contents that a block has.
pub const BLOCK_BYTES: usize = 1 << 18;

/// What a block does to the entry that it names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Replace,
    Append,
    Remove,
}

/// Where a block lies.
#[derive(Clone, Copy)]
pub struct Place {
    pub start: u64,
    pub bytes: u64,
}

pub struct Block<'a> {
    pub action: Action,
    pub name: &'a str,
    pub contents: &'a [u8],
}

/// Why a file cannot be read.
pub enum Flaw {
    NoCheckpoint,
    Version(u64),
    Shortened { expected: u64, found: u64 },
    Checksum { at: u64 },
    Io(io::Error),
}

impl From<io::Error> for Flaw {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// An open file that several threads read and write, each at places of its own.
#[derive(Clone)]
pub struct Blocks(Arc<Mutex<File>>);

impl Blocks {
    pub fn new(file: File) -> Self {
        Self(Arc::new(Mutex::new(file)))
    }

    pub fn file(&self) -> MutexGuard<'_, File> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read_at(&self, start: u64, bytes: &mut [u8]) -> io::Result<()> {
        let mut file = self.file();
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(bytes)
    }

    fn write_at(&self, start: u64, bytes: &[u8]) -> io::Result<()> {
        let mut file = self.file();
        file.seek(SeekFrom::Start(start))?;
        file.write_all(bytes)
    }

    /// The length that counts. What lies beyond it is a save that was cut short.
    pub fn committed(&self) -> Result<u64, Flaw> {
        let found = self.file().metadata()?.len();
        let mut header = [0; HEADER_BYTES as usize];
        self.read_at(0, &mut header[..found.min(HEADER_BYTES) as usize])?;
        let word = |index: usize| u64::from_le_bytes(header.as_chunks().0[index]);
        match (word(2), word(3)) {
            _ if !header.starts_with(MAGIC) => Err(Flaw::NoCheckpoint),
            _ if word(4) != checksum(&header[..32], 0) => Err(Flaw::Checksum { at: 0 }),
            (VERSION, expected) if expected > found => Err(Flaw::Shortened { expected, found }),
            (VERSION, length) => Ok(length),
            (version, _) => Err(Flaw::Version(version)),
        }
    }

    /// Makes the file count up to `length`. The blocks reach the disk before the header speaks of them.
    pub fn commit(&self, length: u64) -> io::Result<()> {
        let file = self.file().try_clone()?;
        file.sync_data()?;
        self.write_at(0, &header(length))?;
        file.sync_data()
    }

    /// Fills an empty file in one write, so that no kill leaves a part of it. Gives the place of its first block.
    pub fn create(&self, first: &Block<'_>) -> io::Result<Place> {
        let mut bytes = Vec::new();
        first.encode(HEADER_BYTES, &mut bytes);
        let place = Place { start: HEADER_BYTES, bytes: bytes.len() as u64 };
        bytes.splice(..0, header(HEADER_BYTES + place.bytes));
        self.write_at(0, &bytes).map(|()| place)
    }

    pub fn write(&self, start: u64, block: &Block<'_>, buffer: &mut Vec<u8>) -> io::Result<Place> {
        block.encode(start, buffer);
        self.write_at(start, buffer).map(|()| Place { start, bytes: buffer.len() as u64 })
    }

    /// The block at `start`, which must end by `end`. It fills `buffer` exactly.
    pub fn read<'b>(&self, start: u64, end: u64, buffer: &'b mut Vec<u8>) -> Result<Block<'b>, Flaw> {
        let damaged = || Flaw::Checksum { at: start };
        let mut head = [0; HEAD_BYTES];
        self.read_at(start, head.get_mut(..(end - start).min(HEAD_BYTES as u64) as usize).ok_or_else(damaged)?)?;
        let [sum @ .., a, b, c, d, name, action] = head;
        let (contents, name) = (u32::from_le_bytes([a, b, c, d]) as usize, usize::from(name));
        if contents > BLOCK_BYTES || (HEAD_BYTES + name + contents) as u64 > end - start {
            return Err(damaged());
        }
        buffer.resize(HEAD_BYTES + name + contents, 0);
        self.read_at(start, buffer)?;
        if u64::from_le_bytes(sum) != checksum(&buffer[8..], start) {
            return Err(damaged());
        }
        let (name, contents) = buffer[HEAD_BYTES..].split_at(name);
        let action = *[Action::Replace, Action::Append, Action::Remove].get(usize::from(action)).ok_or_else(damaged)?;
        Ok(Block { action, name: str::from_utf8(name).map_err(|_| damaged())?, contents })
    }
}

fn header(length: u64) -> Vec<u8> {
    let mut header = [&MAGIC[..], &VERSION.to_le_bytes(), &length.to_le_bytes()].concat();
    header.extend(checksum(&header, 0).to_le_bytes());
    header
}

impl Block<'_> {
    /// The place seeds the checksum, so a block that has moved is damaged too.
    fn encode(&self, start: u64, bytes: &mut Vec<u8>) {
        let name = u8::try_from(self.name.len()).expect("a name has digests in place of a user's text");
        bytes.clear();
        bytes.extend([0; 8].into_iter().chain((self.contents.len() as u32).to_le_bytes()));
        bytes.extend([name, self.action as u8].into_iter().chain(self.name.bytes()));
        bytes.extend_from_slice(self.contents);
        let sum = checksum(&bytes[8..], start);
        bytes[..8].copy_from_slice(&sum.to_le_bytes());
    }
}

impl Flaw {
    /// What is wrong, as a phrase that follows the file's name.
    pub fn words(&self) -> String {
        match self {
            Self::NoCheckpoint => "is not a checkpoint".to_owned(),
            Self::Version(version) => {
                format!("is a checkpoint of format {version}, and this release reads formats up to {VERSION}")
            }
            Self::Shortened { expected, found } => {
                format!("is a damaged checkpoint: it has {found} of its {expected} bytes")
            }
            Self::Checksum { at } => format!("is a damaged checkpoint: the checksum at byte {at} is wrong"),
            Self::Io(error) => format!("cannot be used as a checkpoint: {error}"),
        }
    }
}
