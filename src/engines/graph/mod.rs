//! The graph engine, which is the definition: it builds the whole state graph, then evaluates it.

mod components;
mod remoteness;
mod state_graph;
mod values;

pub use remoteness::{Remoteness, remoteness};
pub use values::evaluate;
