//! The engines' tables in a checkpoint. Each is loaded when its engine takes the game, and saved whenever it has grown.

use super::candidates::CANDIDATES;
use super::{Chooser, State};
use crate::checkpoint::Entry;
use crate::diagnostic::Result;
use crate::engines::engine::{Context, Engine};
use crate::engines::instances::InstanceId;
use crate::program::Program;

/// A table that took less work than this is quicker to work out again.
const LEAST_WORK: u64 = 2048;

impl Chooser {
    /// Where the table of one candidate for one instance is kept, if there is a checkpoint.
    fn entry(&self, id: InstanceId, index: usize, program: &Program) -> Option<Entry> {
        let archive = self.archive.as_ref().filter(|_| cfg!(feature = "files"))?;
        let (instance, candidate) = (self.instances.get(id), &CANDIDATES[index]);
        let fixed = instance.arguments.iter().zip(instance.unchanging);
        let fixed: Vec<_> = fixed.map(|(value, &fixed)| if fixed { value.to_string() } else { "_".into() }).collect();
        let (name, number) = (program.game(instance.game).name(), instance.game.0);
        let text = format!("{:?} {:?} {number} {name}({})", candidate.role, self.play, fixed.join(", "));
        Some(archive.entry(candidate.choice.name()).child(&text))
    }

    /// Gives an engine that has just taken the game what an earlier run has worked out.
    pub(super) fn load(
        &mut self,
        (id, index): (InstanceId, usize),
        engine: &mut dyn Engine,
        context: &Context<'_>,
    ) -> Result<()> {
        if let Some((entry, table)) = self.entry(id, index, context.program()).zip(engine.saved()) {
            table.load(&entry, context)?;
            self.entries[id as usize].seats[index].saved = engine.progress();
        }
        Ok(())
    }

    /// Saves the tables that have grown. Gives the positions that all engines have worked out.
    pub fn save(&mut self, program: &Program) -> u64 {
        let mut positions = 0;
        for id in 0..self.entries.len() as InstanceId {
            for index in 0..CANDIDATES.len() {
                let seat = &self.entries[id as usize].seats[index];
                let work = seat.engine().map_or(0, Engine::progress);
                positions += seat.work().positions;
                let is_due = work != seat.saved && (work >= LEAST_WORK || matches!(seat.state, State::Retired(_)));
                let entry = is_due.then(|| self.entry(id, index, program)).flatten();
                let seat = &mut self.entries[id as usize].seats[index];
                match (&mut seat.state, entry) {
                    (_, None) => {}
                    (State::Working(engine), Some(entry)) => {
                        if engine.saved().is_none_or(|table| table.save(&entry)) {
                            seat.saved = work;
                        }
                    }
                    (_, Some(entry)) => {
                        entry.remove();
                        seat.saved = 0;
                    }
                }
                if std::mem::take(&mut seat.is_out_of_memory) {
                    seat.run_out_of_memory();
                }
            }
        }
        positions
    }
}
