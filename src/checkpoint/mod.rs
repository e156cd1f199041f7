//! The checkpoint file: named entries of bytes that outlive the process. `docs/checkpoints.md` gives the format.

mod archive;
mod blocks;
mod checksum;
mod coding;
mod disk;
mod identity;

pub use archive::{Archive, Entry, Log, Notice, Options};
pub use checksum::digest;
pub use coding::{Reader, Writer};
pub use identity::Identity;
