//! `grundy period`.

use clap::Args;

use crate::cli::checkpoint::Saving;
use crate::cli::console::Console;
use crate::cli::quantity::positive;
use crate::cli::subject::Subject;
use crate::{Interpreter, Result, Shard};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// Print a JSON object for each binding
    #[arg(long)]
    json: bool,
    /// Take every Nth binding, starting with the Ith, counted from 1
    #[arg(long, value_name = "I/N", value_parser = shard, default_value = "1/1")]
    shard: Shard,
    #[command(flatten)]
    pub saving: Saving,
}

pub fn execute(interpreter: &mut Interpreter, arguments: &Arguments, console: &Console) -> Result<()> {
    let medium = console.medium(interpreter);
    arguments.saving.apply(interpreter, console);
    arguments.subject.ask(interpreter, |interpreter, family| {
        interpreter.periods(family, arguments.shard, |search| console.show(search, &medium, arguments.json))
    })
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    let numbers = text.split_once('/').and_then(|(index, of)| positive(index).ok().zip(positive(of).ok()));
    numbers.and_then(|(index, of)| Shard::new(index.get(), of.get())).ok_or("give I/N with I from 1 to N, such as 2/8")
}
