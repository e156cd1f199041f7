//! `grundy solve`.

use clap::Args;

use crate::cli::checkpoint::Saving;
use crate::cli::console::Console;
use crate::cli::subject::Subject;
use crate::{Interpreter, Result};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// Print the answer as a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pub saving: Saving,
}

/// A position with clauses is solved once for each binding.
pub fn execute(interpreter: &mut Interpreter, arguments: &Arguments, console: &Console) -> Result<()> {
    let (medium, mut gap) = (console.medium(interpreter), "");
    arguments.saving.apply(interpreter, console);
    arguments.subject.ask(interpreter, |interpreter, positions| {
        interpreter.solutions(positions, |answer| {
            console.print(std::mem::replace(&mut gap, if arguments.json { "" } else { "\n" }))?;
            console.show(&answer, &medium, arguments.json)
        })
    })
}
