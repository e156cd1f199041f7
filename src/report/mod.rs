//! Answers to text, JSON, CSV, DOT, Mermaid and SVG. Nothing here reads or writes a file or the terminal.
//!
//! Each record is a [`Report`]. A table is written row by row with [`write_table`], and a state graph also by [`dot`]
//! and [`mermaid`]. The JSON is that of the command line, and keeps its keys; the wording of text may change.

mod axis;
pub(crate) mod board;
pub(crate) mod catalogue;
pub(crate) mod check;
mod drawing;
pub mod error;
pub(crate) mod evidence;
pub(crate) mod explanation;
mod export;
pub(crate) mod graph;
mod grounds;
pub(crate) mod guess;
pub(crate) mod json;
mod medium;
mod palette;
pub(crate) mod period;
pub(crate) mod play;
pub(crate) mod plot;
pub(crate) mod position;
pub(crate) mod proof;
mod quotient;
mod records;
pub(crate) mod solution;
pub(crate) mod statistics;
pub(crate) mod table;
mod tabulation;
pub mod text;
mod warning;

pub use drawing::mermaid_warning;
pub use graph::{dot, mermaid};
pub use medium::{Medium, Report};
pub use palette::{Palette, Tone};
pub use records::statistics;
pub use tabulation::{Output, TableFormat, TableLayout, write_table};
