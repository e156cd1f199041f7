//! The public interface: load, run, ask. Each question has a file, with its method of [`Interpreter`] and its record.

mod bare_name;
pub mod catalogue;
pub mod check;
pub mod checkpoint;
mod datum;
pub mod explain;
pub mod export;
pub mod grounds;
pub mod guess;
mod moves;
mod normal_form;
pub mod period;
pub mod picture;
pub mod play;
pub mod prove;
pub mod quotient;
mod run;
mod session;
mod settings;
mod solution;
mod sweep;
pub mod table;
#[cfg(test)]
mod tests;
mod topic;
mod watch;

pub use datum::Datum;
pub use moves::Moves;
pub use session::{Interpreter, with_stack};
pub use settings::Settings;
pub use solution::Answer;
pub use watch::Watch;
