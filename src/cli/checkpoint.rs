//! The flags of the commands that can save their work.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueHint};

use super::console::Console;
use super::quantity::seconds;
use crate::{Checkpoint, CheckpointNotice, Interpreter};

#[derive(Args)]
pub struct Saving {
    /// Save the work in this file now and then and when stopped, and go on from it if it is there
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    checkpoint: Option<PathBuf>,
    /// Save at this interval [default: a twentieth of the time so far, from 0.25 to 60, or longer if saves are slow]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, requires = "checkpoint")]
    checkpoint_every: Option<Duration>,
}

impl Saving {
    pub fn is_asked_for(&self) -> bool {
        self.checkpoint.is_some()
    }

    /// Gives the checkpoint, if there is one, to the interpreter's next question.
    pub fn apply(&self, interpreter: &mut Interpreter, console: &Console) {
        let (Some(file), console) = (&self.checkpoint, console.clone()) else { return };
        let checkpoint = Checkpoint::new(file).on_notice(move |notice| match notice {
            CheckpointNotice::Warning(warning) => console.warn(warning),
            CheckpointNotice::Note(note) => console.note(&format!("note: {note}")),
        });
        interpreter.set_checkpoint(self.checkpoint_every.into_iter().fold(checkpoint, Checkpoint::every));
    }
}
