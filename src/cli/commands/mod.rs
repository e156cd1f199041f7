//! The commands that the command line and the REPL share. Each is a function of an interpreter, its arguments and
//! a console.

mod check;
mod explain;
mod export;
mod format;
mod games;
mod graph;
mod guess;
mod period;
pub mod play;
mod prove;
mod quotient;
mod run;
mod solve;
mod stress;
mod table;

use clap::Subcommand;

use super::console::Console;
use crate::{Interpreter, Result};

#[derive(Subcommand)]
pub enum Command {
    /// Run a file's statements
    #[command(after_help = "Examples:\n  grundy run mine.game\n  grundy judge.game < input.txt")]
    Run(run::Arguments),
    /// Check files: their types, their shortcuts against their rules, and their `check` and `assert` lines
    #[command(after_help = "Example:\n  grundy check examples/*.game")]
    Check(check::Arguments),
    /// Say who wins a position, its Grundy value, the winning moves, and what the answer rests on
    #[command(
        override_usage = "grundy solve [OPTIONS] [FILES]... <POSITION>",
        after_help = "Examples:\n  grundy solve 'nim(3) + nim(4) + nim(5)'\n  grundy solve mine.game 'heap(1e18)' --json"
    )]
    Solve(solve::Arguments),
    /// Show why: the options and their mex, or the XOR of a sum and the part to move in
    #[command(
        override_usage = "grundy explain [OPTIONS] [FILES]... <POSITION>",
        after_help = "Examples:\n  grundy explain 'kayles(5)'\n  grundy explain 'nim(3) + nim(4) + nim(5)'"
    )]
    Explain(explain::Arguments),
    /// Play a position against the computer, which plays perfectly
    #[command(
        override_usage = "grundy play [OPTIONS] [FILES]... <POSITION>",
        after_help = "Examples:\n  grundy play 'nim(3) + nim(4) + nim(5)'\n  grundy play 'misere(kayles(9))' --second"
    )]
    Play(play::Arguments),
    /// Tabulate or plot the values of a family of positions
    #[command(
        override_usage = "grundy table [OPTIONS] [FILES]... <FAMILY>",
        after_help = "Examples:\n  grundy table 'kayles(n) for n in 0..95' --wrap 12\n  \
            grundy table 'wythoff(a, b) for a in 0..20, b in a..20' --show losing\n  \
            grundy table 'wythoff(a, b) for a in 0..100, b in 0..100' -o wythoff.svg"
    )]
    Table(table::Arguments),
    /// Draw the state graph of a position
    #[command(
        override_usage = "grundy graph [OPTIONS] [FILES]... <POSITION>",
        after_help = "Examples:\n  grundy graph 'kayles(4)' -o kayles.svg\n  \
            grundy graph 'wythoff(3, 5)' --depth 1 --format mermaid"
    )]
    Graph(graph::Arguments),
    /// Look for a period in a family's last variable, and prove it where a theorem applies
    #[command(
        override_usage = "grundy period [OPTIONS] [FILES]... <FAMILY>",
        after_help = "Examples:\n  grundy period 'kayles(n) for n in 0..1e6'\n  \
            grundy period 'octal(n, code) for code in [\"0.16\", \"0.6\"], n in 0..1e6' --json"
    )]
    Period(period::Arguments),
    /// Work out the misère quotient of a family of positions, and prove it for all heaps where a theorem applies
    #[command(
        override_usage = "grundy quotient [OPTIONS] [FILES]... <FAMILY>",
        after_help = "Examples:\n  grundy quotient 'kayles(n) for n in 0..200'\n  \
            grundy quotient 'octal(n, \"0.07\") for n in 0..33' --json"
    )]
    Quotient(quotient::Arguments),
    /// Guess `formula` lines from a family of positions, or from small positions of a game that is only named
    #[command(
        override_usage = "grundy guess [OPTIONS] [FILES]... <FAMILY|GAME>",
        after_help = "Examples:\n  grundy guess mine.game 'heap(n, m) for n in 0..60, m in 1..8'\n  \
            grundy guess mine.game heap\n  grundy guess 'misere(bash(n, m)) for n in 0..60, m in 1..8'"
    )]
    Guess(guess::Arguments),
    /// Prove `formula` and `reduce` lines for every size, or find where they fail
    #[command(
        override_usage = "grundy prove [OPTIONS] [FILES]... [GAMES]...",
        after_help = "Examples:\n  grundy prove wythoff\n  grundy prove mine.game\n  \
            grundy prove mine.game heap --solver z3"
    )]
    Prove(prove::Arguments),
    /// List the bundled games, or print the source of one
    #[command(after_help = "Examples:\n  grundy games\n  grundy games wythoff")]
    Games(games::Arguments),
    /// Write a function, a game's formulas or its proved period as C++ or Python
    #[command(
        override_usage = "grundy export [OPTIONS] [FILES]... <FUNCTION|GAME|FAMILY>",
        after_help = "Examples:\n  grundy export wythoff\n  grundy export mine.game heap --to python\n  \
            grundy export 'subtraction(n, [1, 3, 4]) for n in 0..1000' -o heap.cpp"
    )]
    Export(export::Arguments),
    /// Run your solution against a reference script on generated inputs, the smallest first
    #[command(
        override_usage = "grundy stress [OPTIONS] <REFERENCE> --cases <FILE> -- <SOLUTION>...",
        after_help = "Examples:\n  grundy stress reference.game --cases cases.game -- ./solution\n  \
            grundy stress reference.game --cases cases.game --runs 1000 -- python3 solution.py"
    )]
    Stress(stress::Arguments),
}

impl Command {
    /// Whether `--timeout` bounds the whole command, and not each of several questions.
    pub fn has_one_clock(&self) -> bool {
        matches!(self, Self::Run(_) | Self::Check(_) | Self::Solve(_) | Self::Table(_) | Self::Graph(_))
    }

    pub fn has_checkpoint(&self) -> bool {
        match self {
            Self::Solve(solve::Arguments { saving, .. })
            | Self::Table(table::Arguments { saving, .. })
            | Self::Period(period::Arguments { saving, .. }) => saving.is_asked_for(),
            _ => false,
        }
    }

    pub fn execute(&self, interpreter: &mut Interpreter, console: &Console) -> Result<()> {
        match self {
            Self::Run(arguments) => run::execute(interpreter, arguments, console),
            Self::Check(arguments) => check::execute(interpreter, arguments, console),
            Self::Solve(arguments) => solve::execute(interpreter, arguments, console),
            Self::Explain(arguments) => explain::execute(interpreter, arguments, console),
            Self::Play(arguments) => play::execute(interpreter, arguments, console),
            Self::Table(arguments) => table::execute(interpreter, arguments, console),
            Self::Graph(arguments) => graph::execute(interpreter, arguments, console),
            Self::Period(arguments) => period::execute(interpreter, arguments, console),
            Self::Quotient(arguments) => quotient::execute(interpreter, arguments, console),
            Self::Guess(arguments) => guess::execute(interpreter, arguments, console),
            Self::Prove(arguments) => prove::execute(interpreter, arguments, console),
            Self::Games(arguments) => games::execute(interpreter, arguments, console),
            Self::Export(arguments) => export::execute(interpreter, arguments, console),
            Self::Stress(arguments) => stress::execute(interpreter, arguments, console),
        }
    }
}
