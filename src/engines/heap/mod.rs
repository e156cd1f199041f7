//! The engine for take-and-break games.

mod bits;
mod columns;
mod engine;
mod heaps;
mod histogram;
mod options;
mod pairs;
mod plain;
mod saved;
#[cfg(target_arch = "x86_64")]
mod sieve;
mod sparse;
mod splits;
mod subtraction;
mod survey;
mod table;
#[cfg(test)]
mod tests;
mod threads;
mod values;

pub use engine::offer;
pub use heaps::Heaps;
pub use survey::{Finding, Survey};
pub use table::{RareHeaps, Table};
