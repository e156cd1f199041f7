//! The positions that a search has met: their keys, their options, and their values once known.
//!
//! Rules may ask the solver about other positions while they run, so a [`Space`] is shared, and nothing in it stays
//! borrowed while rules run.

mod eviction;
mod joint;
mod link;
mod parts;
mod saved;
mod store;
mod table;

pub use link::Link;
pub use parts::{Arguments, Contents};
pub use store::{Node, OPEN, State, UNKNOWN};
pub use table::Space;
