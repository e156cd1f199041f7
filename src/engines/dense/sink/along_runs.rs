//! The instructions for a loop whose parts step evenly through the array.

use super::ray::{Name, TURNS};
use super::{Lookups, Mode, Request};
use crate::decline::Attempt;
use crate::engines::dense::picks::PickLayout;
use crate::jit::{Bounds, Compiler, Stretch, Word};

impl Lookups<'_> {
    /// Every turn makes a move.
    pub(super) fn run(&mut self, c: &mut Compiler<'_>, stretch: &Stretch<'_>, parts: usize, turns: Word) -> Attempt {
        c.store(self.purpose.run_frame.turns.into(), turns);
        c.advance(self.moves, turns);
        self.ask_run(c, stretch, parts, [stretch.first, stretch.last], Request::Run)
    }

    /// Tests the turns whose results the engine lacks, and has it run those that pass.
    pub(super) fn picked_run(
        &mut self,
        c: &mut Compiler<'_>,
        stretch: &Stretch<'_>,
        parts: usize,
        owner: usize,
        name: &Name,
    ) -> Attempt {
        let frame = *self.used.picks.get_or_insert_with(|| PickLayout::allot(c));
        let (shift, ends) = name.turns(c, stretch);
        let counters = Bounds::new(stretch.first.bounds.low, stretch.last.bounds.high);
        let interval = |c: &mut Compiler<'_>, at: usize| {
            let [first, last] = [at, at + 1].map(|end| c.load(end.into(), TURNS));
            (c.is_at_most(first, last), [first, last].map(|turn| c.subtract(turn, shift)))
        };
        name.store(c, frame.name, (frame.wanted, ends));
        c.store(frame.results.into(), Word::ZERO);
        c.escapable(|c, done| {
            c.repeat_while(|c| {
                c.ask_engine(Request::Pick(owner).code());
                if stretch.among.is_some() {
                    return Ok(Word::ZERO);
                }
                let (is_due, batch) = interval(c, frame.batch);
                c.leave_unless(is_due, done);
                let [first, last] = batch.map(|counter| counter.within(counters));
                c.count_few(first, last, |c, counter| {
                    let passes = c.variable(Word::ZERO);
                    self.with_mode(Mode::Test(passes), |sink| stretch.turn(c, counter, sink))?;
                    let (place, passes) = (c.subtract(counter, first), c.get(passes, Bounds::TRUTH));
                    c.store_in(frame.results + 1, place, passes);
                    Ok(())
                })?;
                c.store(frame.results.into(), Word::ONE);
                Ok(Word::ONE)
            })
        })?;
        let (has_picks, picked) = interval(c, frame.picked);
        c.when(has_picks, |c| {
            let picked = picked.map(|counter| counter.within(counters));
            self.ask_run(c, stretch, parts, picked, Request::RunPicked(owner))
        })
    }

    fn ask_run(
        &mut self,
        c: &mut Compiler<'_>,
        stretch: &Stretch<'_>,
        parts: usize,
        ends: [Word; 2],
        request: Request,
    ) -> Attempt {
        let frame = self.purpose.run_frame;
        self.used.runs = true;
        c.set(self.served, Word::ONE);
        // What is linear and lies in the array at both ends lies in it all the way.
        for (end, counter) in ends.into_iter().enumerate() {
            self.with_mode(Mode::End(frame.ends + end), |sink| stretch.turn_that_moves(c, counter, sink))?;
        }
        c.store(frame.parts.into(), parts.into());
        c.ask_engine(request.code());
        let span = c.subtract(ends[1], ends[0]);
        let effort = c.shift_right(span, Word::constant(2));
        c.charge(effort);
        Ok(())
    }
}
