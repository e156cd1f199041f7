//! Rules compiled to machine code, for the dense, the packed and the pruning engine.
//!
//! The code knows only machine words. On an overflow, an error in the rules or anything else that it cannot do, it
//! stops, the engine declines, and the plain search gives the big integer or words the error.

mod alphabet;
mod callout;
mod compiler;
mod grid;
mod machine_code;
mod memory;
mod operand;
mod pages;
mod routine;
mod runtime;
mod stop;
mod templates;
#[cfg(test)]
mod tests;
mod turning;
mod word;

pub use alphabet::Alphabet;
pub use compiler::{Assumptions, Compiler, MOST_FIELDS, Sink, Stretch, Term, compile, unsupported};
pub use grid::Grid;
pub use memory::{DETAIL, Memory, OUTSIDE, entries, word};
pub use operand::{Bits, Coding, MOST_LIMBS, Operand, Planes, field_type};
pub use pages::Pages;
pub use routine::{Caller, Calls, Routine, Service, Worker};
pub use runtime::Runtime;
pub use stop::Stop;
pub use word::{Bounds, Word};
