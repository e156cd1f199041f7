//! The machine code that finds the values of cells, and what it is compiled for.

use std::rc::Rc;

use super::filler::{Filler, Need, Services};
use super::marks::{FrameLayout, NARROW, Values};
use super::measure::Measure;
use super::picks::Picks;
use super::rays::Rays;
use super::runs::{RunLayout, Runs};
use super::sink::{Lookups, Purpose, Technique};
use super::table::{Line, Table};
use crate::decline::{Attempt, Decline, Reason, decline};
use crate::diagnostic::Result;
use crate::engines::engine::{Context, Play, Work};
use crate::jit::{self, Assumptions, Caller, Calls, Routine};
use crate::program::Game;

/// The most values that the code has marks for.
const MOST_VALUES: usize = 1 << 28;

struct Settings {
    game: Rc<Game>,
    play: Play,
    measure: Measure,
    assumptions: Assumptions,
    /// A power of two above all values.
    values: usize,
    /// The loops that are to run without a technique.
    without: Vec<(usize, Technique)>,
}

impl Settings {
    fn compile(&mut self, context: &Context<'_>) -> Attempt<(Filler, Calls)> {
        let Self { game, play, measure, assumptions, values, without } = self;
        let (routine, (frame, run_frame, used)) = jit::compile(game, assumptions, &context.runtime(), |c| {
            let (frame, run_frame) = (FrameLayout::allot(c, *values), RunLayout::allot(c));
            let purpose = Purpose { play: *play, measure: *measure, frame, run_frame, without };
            Ok((frame, run_frame, Lookups::emit(c, game, purpose)?))
        })?;
        let Routine { mut worker, calls } = routine;
        let addresses: Vec<_> = used.loops.iter().map(|own| own.address).collect();
        let rays = used.rays.map(|frame| Rays::new(frame, &addresses, *measure, &mut worker));
        let no_memory = || Decline::new(Reason::OutOfMemory, "there is no memory for its code");
        let rays = rays.map(|rays| rays.ok_or_else(no_memory)).transpose()?;
        let picks = used.picks.map(|frame| Picks::new(frame, used.loops.iter().map(|own| own.list.as_deref())));
        let runs = used.runs.then(|| Runs::new(run_frame));
        Ok((Filler::new(worker, Services { play: *play, frame, rays, picks, runs, loose: Values::default() }), calls))
    }
}

pub struct Code {
    settings: Settings,
    /// That of the thread that asks, then those of other threads.
    pub fillers: Vec<Filler>,
    pub calls: Calls,
    /// The work of fillers that are gone.
    earlier: Work,
}

impl Code {
    pub fn compile(game: Rc<Game>, play: Play, measure: Measure, context: &Context<'_>) -> Attempt<Self> {
        let (assumptions, without) = Default::default();
        let mut settings = Settings { game, play, measure, assumptions, values: NARROW, without };
        let (filler, calls) = settings.compile(context)?;
        Ok(Self { settings, fillers: vec![filler], calls, earlier: Work::default() })
    }

    pub fn game(&self) -> &Game {
        &self.settings.game
    }

    pub fn work(&self) -> Work {
        self.fillers.iter().fold(self.earlier, |work, filler| work + filler.work)
    }

    /// [`Filler::fill`] on this thread, with the array's records kept.
    #[inline]
    pub fn fill(
        &mut self,
        line: &mut Line,
        patience: usize,
        table: &mut Table,
        context: &Context<'_>,
    ) -> Result<Option<Need>> {
        let (first, filler, runtime) = (line.index, &mut self.fillers[0], context.runtime());
        let before = filler.work.positions;
        let need = filler.fill(line, patience, table, &mut Caller::Evaluator(&mut self.calls, &runtime));
        if filler.work.positions > before {
            table.filled += (filler.work.positions - before) as usize;
            table.record([first, line.index.wrapping_add_signed(-line.step)], line.step.unsigned_abs());
            filler.reads().into_iter().for_each(|reads| table.review(reads, context.budget));
        }
        need
    }

    /// Prepares to try again, or says why there is no use in it. The array keeps its shape.
    #[cold]
    pub fn overcome(&mut self, need: Need, table: &mut Table, context: &Context<'_>) -> Attempt {
        let settings = &mut self.settings;
        match need {
            Need::Without(owner, technique) => settings.without.push((owner, technique)),
            Need::MoreValues if table.value_bound < settings.values => {
                table.value_bound *= 2;
                return Ok(());
            }
            Need::MoreValues if settings.values < MOST_VALUES => settings.values = (settings.values * 32).max(1 << 16),
            Need::OtherCode(stop) if settings.assumptions.overcome(stop) => {}
            _ => return decline(Reason::Fault, "it met an error, an overflow or a negative argument"),
        }
        let (filler, calls) = settings.compile(context)?;
        (self.earlier, self.fillers, self.calls) = (self.work(), vec![filler], calls);
        Ok(())
    }
}
