//! The ways of working out values, one folder each.

pub mod choice;
#[cfg(feature = "jit")]
mod compiled;
#[cfg(feature = "jit")]
pub mod dense;
pub mod engine;
pub mod graph;
pub mod heap;
pub mod instances;
pub mod integers;
#[cfg(feature = "jit")]
pub mod packed;
pub mod prune;
#[cfg(feature = "jit")]
pub mod retrograde;
pub mod search;
pub mod space;
mod vectors;
