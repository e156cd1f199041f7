//! The instructions for a loop whose parts step evenly through the array, or whose turns have conditions.

use cranelift_codegen::ir::condcodes::IntCC;

use super::ray::{Name, TURNS};
use super::{Lookups, Mode, Request, SHORT_FOR_A_RUN};
use crate::decline::Attempt;
use crate::engines::dense::picks::PickLayout;
use crate::engines::dense::runs::BATCH;
use crate::jit::{Bounds, Compiler, Stretch, Word};

impl Lookups<'_> {
    /// Every turn makes a move.
    pub(super) fn run(&mut self, c: &mut Compiler<'_>, stretch: &Stretch<'_>, parts: usize, turns: Word) -> Attempt {
        c.store(self.purpose.run_frame.turns.into(), turns);
        c.advance(self.moves, turns);
        self.ask_run(c, stretch, parts, [stretch.first, stretch.last], Request::Run)
    }

    /// Lists the turns that pass their conditions, a batch at a time, with no branch to foresee. Then it follows their
    /// moves: as a run, if each has so many `parts` that step evenly.
    pub(super) fn filtered(&mut self, c: &mut Compiler<'_>, stretch: &Stretch<'_>, parts: Option<usize>) -> Attempt {
        const PLACES: Bounds = Bounds::new(0, BATCH as i64 - 1);
        let (frame, next) = (self.purpose.run_frame, c.variable(stretch.first));
        let counters = Bounds::new(stretch.first.bounds.low, stretch.last.bounds.high);
        c.repeat_while(|c| {
            let (start, count) = (c.get(next, counters), c.variable(Word::ZERO));
            let left = c.wrapping_subtract(stretch.last, start);
            let span = c.minimum(left, Word::constant(PLACES.high)).within(PLACES);
            c.charge(span);
            c.count_few(Word::ZERO, span, |c, place| {
                let counter = c.wrapping_add(start, place).within(counters);
                let (passes, at) = (stretch.passes(c, counter)?, c.get(count, PLACES));
                c.store_half(frame.passed, at, place);
                let after = c.add(at, passes);
                c.set(count, after);
                Ok(())
            })?;
            let count = c.get(count, Bounds::new(0, BATCH as i64));
            let last = c.subtract(count, Word::ONE);
            let counter = |c: &mut Compiler<'_>, at: Word| {
                let place = c.load_half(frame.passed, at);
                c.wrapping_add(start, place).within(counters)
            };
            let are_many = parts.map_or(Word::ZERO, |_| c.is_at_most(Word::constant(SHORT_FOR_A_RUN), count));
            c.branch(are_many, |c, are_many| match parts.filter(|_| are_many) {
                Some(parts) => {
                    c.store(frame.turns.into(), count);
                    c.advance(self.moves, count);
                    let ends = [Word::ZERO, last].map(|at| counter(c, at));
                    self.ask_run(c, stretch, parts, ends, Request::RunPassed)
                }
                None => c.count_few(Word::ZERO, last, |c, at| {
                    let counter = counter(c, at);
                    stretch.turn_that_moves(c, counter, self)
                }),
            })?;
            let following = c.wrapping_add(start, BATCH.into());
            c.set(next, following);
            Ok(c.compare(IntCC::NotEqual, left, span))
        })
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
                    let (place, passes) = (c.subtract(counter, first), stretch.passes(c, counter)?);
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
