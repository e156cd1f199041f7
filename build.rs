//! Names the build by a digest of its sources, which checkpoints use, and rebuilds the crate when a bundled game is
//! added or changed, which `include_dir!` cannot see by itself.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::{fs, io};

fn main() -> io::Result<()> {
    let mut pending = ["examples", "grammar", "src"].map(PathBuf::from).to_vec();
    pending.iter().for_each(|folder| println!("cargo::rerun-if-changed={}", folder.display()));
    let mut digest = DefaultHasher::new();
    std::env::var("TARGET").ok().hash(&mut digest);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?);
            pending.sort();
        } else if path.is_file() {
            fs::read(path)?.hash(&mut digest);
        }
    }
    println!("cargo::rustc-env=GRUNDY_BUILD={:016x}", digest.finish());
    Ok(())
}
