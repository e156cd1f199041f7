//! The chooser, the evidence, the checks of shortcuts, and the choice of moves.

mod answer;
mod check;
mod chooser;
mod console;
mod evidence;
mod fast;
mod formula;
mod genus;
mod host;
mod ledger;
mod lookahead;
mod mentions;
mod misere;
mod moves;
mod plan;
mod saves;
mod saving;
mod shortcuts;
mod size;
mod solver;
mod statistics;
mod surveys;
mod tables;
mod warning;
mod whole;

pub use answer::{Basis, Evidence, Move, MoveLabel, MoveList, Shortcut, Solution, Unlisted, Verdict};
pub use check::refutation;
pub use chooser::EngineChoice;
pub use console::Console;
pub use misere::{Account, Canonical, Factors, JointQuotient, MisereProof};
pub use moves::Refusal;
pub use solver::Solver;
pub use statistics::{EngineReport, Method};
pub use tables::Tables;
pub use warning::{Excuse, Warning};
