//! An interpreter for impartial games. From rules in the `.game` language it finds the winner, the Sprague-Grundy
//! value and the winning moves.
//!
//! ```
//! use grundy::{Interpreter, Outcome, Settings};
//!
//! let rules = "
//! game heap(n) {
//!   move take(k) -> heap(n - k) for k in [1, 3, 4] if k <= n
//! }";
//! let mut grundy = Interpreter::new(Settings::default());
//! grundy.load("heap.game", rules)?;
//! assert_eq!(grundy.value("heap(5)")?, 3.into());
//!
//! // A query sees the bundled games too.
//! let answer = grundy.solve("heap(5) + nim(7)")?;
//! assert_eq!(answer.outcome, Outcome::Win);
//! assert_eq!(answer.winning_moves, ["heap(5) + nim(3)"]);
//! # Ok::<(), grundy::Error>(())
//! ```
//!
//! # Questions
//!
//! Each question is a method of [`Interpreter`] that takes text and gives a record. Where a query may have many
//! answers, they go to a callback one by one, and an error from the callback ends the question.
//!
//! | Command | Method | Record |
//! |---|---|---|
//! | `run` | [`run_text`](Interpreter::run_text), [`execute`](Interpreter::execute) | Printed lines |
//! | `check` | [`check`](Interpreter::check), [`diagnose`](Interpreter::diagnose) | [`Checkup`], [`Error`] with its [`Span`] |
//! | `solve` | [`solutions`](Interpreter::solutions), [`solve`](Interpreter::solve) | [`Solution`], [`Answer`], [`Grounds`] |
//! | `explain` | [`explanations`](Interpreter::explanations) | [`Explanation`] |
//! | `:moves` | [`moves`](Interpreter::moves) | [`Moves`] |
//! | `table` | [`table`](Interpreter::table) | [`Table`], [`Row`] |
//! | `graph` | [`graph`](Interpreter::graph) | [`Picture`] |
//! | `period` | [`periods`](Interpreter::periods) | [`PeriodSearch`] |
//! | `quotient` | [`quotient`](Interpreter::quotient) | [`Quotient`] |
//! | `guess` | [`guess`](Interpreter::guess) | [`Guesses`] |
//! | `prove` | [`prove`](Interpreter::prove), [`prove_with`](Interpreter::prove_with), [`obligations`](Interpreter::obligations) | [`Proof`], [`Obligation`] |
//! | `play` | [`play::Match::new`] | [`play::Match`] |
//! | `export` | [`export`](Interpreter::export) | [`Export`] |
//! | `repl` | [`session::Session::enter`] | [`session::Notice`] |
//! | `games` | [`catalogue::all`] | [`catalogue::Listing`] |
//!
//! The [`report`] module writes a record as the command line does, which uses nothing but this interface.
//!
//! ```
//! use grundy::report::{Medium, Report};
//! use grundy::{Interpreter, Settings, Shard};
//!
//! let mut grundy = Interpreter::new(Settings::default());
//! grundy.periods("kayles(n) for n in 0..1000", Shard::WHOLE, |search| {
//!     assert_eq!(search.found().map(|found| found.period), Some(12.into()));
//!     print!("{}", search.text(&Medium::default())?);
//!     Ok(())
//! })?;
//! # Ok::<(), grundy::Error>(())
//! ```
//!
//! # Features
//!
//! All are on by default. Without any, the library builds and runs on `wasm32-unknown-unknown`, and an [`Environment`]
//! can give it a clock and files.
//!
//! | Feature | What it adds |
//! |---|---|
//! | `cli` | The `grundy` command. It needs `files` and `system`. |
//! | `files` | Rule files are read from disk, and a question may have a [`Checkpoint`]. |
//! | `jit` | Rules are compiled to machine code. Without it, other engines answer for `Dense` and `Packed`. |
//! | `system` | The system's clock, and its measure of memory. |
//! | `threads` | Long computations use every core. |

// No public signature may mention a type that is not exported below.
#![warn(unnameable_types)]
// What only the compiler or the command line calls is left in a build without them, and the linker drops it. The full
// build finds code that is really unused.
#![cfg_attr(not(all(feature = "cli", feature = "jit")), allow(dead_code, unused_imports))]

// Each module imports only from those above it.
mod limits;

mod characters;

mod diagnostic;

mod decline;

mod environment;

mod budget;

mod automata;

mod linear;

mod theory;

mod value;

mod builtins;

mod program;

mod checkpoint;

mod syntax;

mod typing;

mod eval;

mod rules;

mod shape;

mod export;

mod prove;

#[cfg(feature = "jit")]
mod jit;

mod engines;

mod solve;

#[allow(unnameable_types, reason = "the lint takes its conversions from integers for an export of its terms")]
mod guess;

mod interpreter;

pub mod report;

pub mod session;

/// A game between a person and the computer, as data that any front end can draw. Start from [`play::Match`].
pub mod play {
    pub use crate::interpreter::play::{Argument, Cell, Choices, Grid, Hint, Match, Part, Shape, Side, Step};
    pub use crate::report::play::Event;
}

#[cfg(feature = "cli")]
mod cli;

pub use budget::{Monitor, resident_bytes};
pub use checkpoint::Notice as CheckpointNotice;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as command_line;
pub use decline::Reason as DeclineReason;
pub use diagnostic::{Error, ErrorKind, Result, Span};
pub use environment::Environment;
pub use interpreter::check::Checkup;
pub use interpreter::checkpoint::Checkpoint;
pub use interpreter::explain::Explanation;
pub use interpreter::export::{Export, Language};
pub use interpreter::grounds::Grounds;
pub use interpreter::guess::{Guess, Guesses, Refuted};
pub use interpreter::period::{PeriodSearch, Periodicity, Shard};
pub use interpreter::picture::{Edge, Node, Picture};
pub use interpreter::prove::{Obligation, Proof, ProofStatus};
pub use interpreter::quotient::Quotient;
pub use interpreter::table::{Row, Show, Table};
pub use interpreter::{Answer, Datum, Interpreter, Moves, Settings, Watch, catalogue};
pub use num_bigint::BigInt;
pub use solve::{Basis, EngineChoice, EngineReport, Move, Solution, Unlisted, Verdict};
pub use theory::Outcome;
