//! The instructions that fill cells: they look up each option in the array, mark its value, and take the mex.

mod along_rays;
mod along_runs;
mod messages;
mod ray;

use std::rc::Rc;

use cranelift_codegen::ir::{Block, Opcode, condcodes::IntCC};
use cranelift_frontend::Variable;
pub use messages::{Request, Signal, Technique};
use ray::{Name, name_of};

use super::cells::KNOWN;
use super::lanes::BLOCK;
use super::marks::FrameLayout;
use super::measure::{GREATEST_MERIT, Measure, merit};
use super::picks::{self, PickLayout};
use super::rays::{self, RayLayout};
use super::runs::{self, RunLayout};
use super::table::{MOST_AXES, MOST_CELLS};
use crate::decline::Attempt;
use crate::engines::engine::Play;
use crate::jit::{Bounds, Compiler, Operand, Sink, Stop, Stretch, Term, Word};
use crate::program::Game;
use crate::value::GameId;

/// Up to this many turns, a loop is faster move by move than by a ray or as a run.
const SHORT_FOR_A_RAY: i64 = 8;
const SHORT_FOR_A_RUN: i64 = 3 * BLOCK as i64;

const STAMPS: Bounds = Bounds::new(1, u32::MAX as i64);
const INDICES: Bounds = Bounds::new(0, MOST_CELLS as i64 - 1);

/// What the code is for.
#[derive(Clone, Copy)]
pub struct Purpose<'a> {
    pub play: Play,
    pub measure: Measure,
    pub frame: FrameLayout,
    pub run_frame: RunLayout,
    /// The loops that are to run without a technique.
    pub without: &'a [(usize, Technique)],
}

/// A loop that could have rays or picks.
pub struct Loop {
    /// Where its fields lie.
    pub address: usize,
    /// The constant list that it runs over.
    pub list: Option<Rc<[i64]>>,
}

/// The services that the code calls, and where they lie.
#[derive(Default)]
pub struct Used {
    pub rays: Option<RayLayout>,
    pub picks: Option<PickLayout>,
    pub runs: bool,
    pub loops: Vec<Loop>,
}

/// What becomes of a move.
#[derive(Clone, Copy)]
enum Mode {
    /// Its value is marked.
    Mark,
    /// Its value is kept for a ray; if it has none yet, the code leaves for the block.
    Keep(Variable, Block),
    /// It is an end of a run, and the index of its next part goes to this address.
    End(usize),
}

pub struct Lookups<'a> {
    purpose: Purpose<'a>,
    /// For each axis, its extent and its stride.
    shape: Vec<(Word, Word)>,
    /// The coordinates of the position in hand.
    own: Vec<Word>,
    stamp: Word,
    /// The XOR of the move's cells so far.
    sum: Variable,
    /// A bit for each value so far, or the greatest merit: see [`Self::folds_in_a_word`].
    seen: Variable,
    moves: Variable,
    /// Whether a ray or a run holds values that the code has not seen.
    served: Variable,
    mode: Mode,
    used: &'a mut Used,
}

impl Lookups<'_> {
    pub fn emit(c: &mut Compiler<'_>, game: &Game, purpose: Purpose<'_>) -> Attempt<Used> {
        let frame = purpose.frame;
        let first = c.load(frame.first_stamp.into(), STAMPS);
        let (stamp, mut used) = (c.variable(first), Used::default());
        let places = (0..game.arity).chain([MOST_AXES]).map(|axis| {
            let start = c.load((frame.start + axis).into(), INDICES);
            (axis, c.variable(start))
        });
        let places: Vec<_> = places.collect();
        c.each_position(stamp, |c| {
            let mut own: Vec<_> = places.iter().map(|&(_, place)| c.get(place, INDICES)).collect();
            let index = own.remove(game.arity);
            let [sum, seen, moves, served] = [Word::ZERO; 4].map(|zero| c.variable(zero));
            let (now, shape) = (c.get(stamp, STAMPS), shape(c, game.arity, frame));
            let (mode, used) = (Mode::Mark, &mut used);
            let mut sink = Lookups { purpose, shape, own, stamp: now, sum, seen, moves, served, mode, used };
            sink.cell(c, game, index)?;
            for &(axis, place) in &places {
                let step = c.load((frame.step + axis).into(), Bounds::new(-INDICES.high, INDICES.high));
                c.advance(place, step);
            }
            c.advance(stamp, Word::ONE);
            let last = c.load(frame.last_stamp.into(), STAMPS);
            Ok(c.compare(IntCC::NotEqual, now, last))
        })?;
        Ok(used)
    }

    /// Gives the cell at `index` its value, or stops.
    fn cell(&mut self, c: &mut Compiler<'_>, game: &Game, index: Word) -> Attempt {
        let frame = self.purpose.frame;
        c.store(frame.stamp.into(), self.stamp);
        let before = c.load_cell(index);
        let unknown = c.is_at_most(Word::ZERO, before);
        c.guard(unknown, Signal::Known.stop());
        let arguments: Vec<Operand> = self.own.iter().map(|&coordinate| coordinate.into()).collect();
        c.moves(game.tag.id, &arguments, self)?;

        let missing = c.load(frame.missing.into(), INDICES);
        let complete = c.compare(IntCC::Equal, missing, Word::ZERO);
        c.guard(complete, Signal::Missing.stop());
        let (moves, earlier) = (c.get(self.moves, Bounds::NATURAL), c.load(frame.moves.into(), Bounds::NATURAL));
        let total = c.wrapping_add(moves, earlier);
        c.store(frame.moves.into(), total);
        let (seen, value) = (c.get(self.seen, Bounds::ANY), c.variable(Word::ZERO));
        let mut served = Word::ZERO;
        if self.used.runs || self.used.rays.is_some() && !self.folds_in_a_word() {
            // The service also keeps up the mirrors.
            let (own, mirrored) = (c.get(self.served, Bounds::TRUTH), c.load(frame.mirrored.into(), Bounds::TRUTH));
            served = c.or(own, mirrored);
        }
        c.branch(served, |c, served| {
            let own = match (served, self.purpose.measure) {
                (true, _) => {
                    c.store(frame.seen.into(), seen);
                    c.store(frame.index.into(), index);
                    c.ask_engine(Request::Finish.code());
                    c.load(frame.value.into(), INDICES)
                }
                (false, Measure::Value) => self.value(c, seen, moves)?,
                (false, Measure::Remoteness) => self.merit(c, seen),
            };
            c.set(value, own);
            Ok(())
        })?;
        let value = c.get(value, Bounds::NATURAL);
        let cell = c.or(value, Word::constant(KNOWN.into()));
        c.store_cell(index, cell);
        Ok(())
    }

    /// Whether [`Self::seen`] holds all that matters of the options, so that there are no stamps.
    fn folds_in_a_word(&self) -> bool {
        self.purpose.frame.is_narrow()
    }

    /// Adds to [`Self::seen`] a word of the same kind.
    fn fold_in(&self, c: &mut Compiler<'_>, word: Word) {
        let before = c.get(self.seen, Bounds::ANY);
        let after = if self.purpose.measure == Measure::Value { c.or(before, word) } else { c.maximum(before, word) };
        c.set(self.seen, after);
    }

    fn value(&self, c: &mut Compiler<'_>, seen: Word, moves: Word) -> Attempt<Word> {
        let (mex, has_options) = (self.mex(c, seen)?, if self.folds_in_a_word() { seen } else { moves });
        let value = if self.purpose.play == Play::Misere { c.select(has_options, mex, Word::ONE) } else { mex };
        let bound = c.load(self.purpose.frame.bound.into(), INDICES);
        let small = c.compare(IntCC::SignedLessThan, value, bound);
        c.guard(small, Signal::LargeValue.stop());
        Ok(value)
    }

    /// The merit of a position whose best option has the merit `best`, or which has none if that is zero.
    fn merit(&self, c: &mut Compiler<'_>, best: Word) -> Word {
        // One move more than an odd r has the merit GREATEST - (r + 1), and than an even r the merit r + 1.
        let is_odd = c.and(best, Word::ONE);
        let origin = Word::constant(i64::from(GREATEST_MERIT) + 1);
        let (one_more, twice) = (c.wrapping_subtract(origin, best), c.add(is_odd, is_odd));
        let one_more = c.wrapping_subtract(one_more, twice);
        c.select(best, one_more, self.ended())
    }

    /// What the cell of a position without moves holds.
    fn ended(&self) -> Word {
        let value = u32::from(self.purpose.play == Play::Misere);
        Word::constant(if self.purpose.measure == Measure::Value { value } else { merit(value) }.into())
    }

    fn mex(&self, c: &mut Compiler<'_>, seen: Word) -> Attempt<Word> {
        if self.folds_in_a_word() {
            let absent = c.xor(seen, Word::constant(-1));
            return Ok(c.count_bits(Opcode::Ctz, absent));
        }
        let next = c.variable(Word::ZERO);
        c.repeat_while(|c| {
            let value = c.advance(next, Word::ONE);
            let mark = c.load_half(self.purpose.frame.stamps, value);
            Ok(c.compare(IntCC::Equal, mark, self.stamp))
        })?;
        let next = c.get(next, INDICES);
        Ok(c.subtract(next, Word::ONE))
    }

    fn index(&self, c: &mut Compiler<'_>, arguments: &[Operand]) -> Attempt<Word> {
        let coordinates = arguments.iter().flat_map(Operand::words);
        let mut index = Word::ZERO;
        for (axis, (coordinate, &(extent, stride))) in coordinates.zip(&self.shape).enumerate() {
            if coordinate != self.own[axis] {
                let inside = c.compare(IntCC::UnsignedLessThan, coordinate, extent);
                c.guard_with(inside, Signal::Outside(axis).stop(), coordinate);
            }
            let offset = c.multiply(coordinate.within(INDICES), stride);
            index = c.add(index, offset).within(INDICES);
        }
        Ok(index)
    }

    fn with_mode(&mut self, mode: Mode, emit: impl FnOnce(&mut Self) -> Attempt) -> Attempt {
        self.mode = mode;
        let result = emit(self);
        self.mode = Mode::Mark;
        result
    }

    /// Emits the loop move by move for when it is `short`, and `long` for when it is not.
    fn by_length(
        &mut self,
        c: &mut Compiler<'_>,
        stretch: &Stretch<'_>,
        short: i64,
        mut long: impl FnMut(&mut Self, &mut Compiler<'_>, Word) -> Attempt,
    ) -> Attempt {
        let span = c.subtract(stretch.last, stretch.first);
        let is_long = c.compare(IntCC::SignedGreaterThanOrEqual, span, Word::constant(short));
        c.branch(is_long, |c, is_long| match is_long {
            true => {
                let span = c.confine(span, Bounds::new(0, INDICES.high - 1), Stop::Failed);
                let turns = c.add(span, Word::ONE);
                long(self, c, turns)
            }
            false => c.count_few(stretch.first, stretch.last, |c, counter| stretch.turn(c, counter, self)),
        })
    }

    /// The name that `terms` give the loop `owner`, unless it is to run without `technique`.
    fn name(
        &self,
        c: &mut Compiler<'_>,
        (owner, technique): (usize, Technique),
        terms: impl FnOnce(&mut Compiler<'_>) -> Attempt<Option<Vec<Term>>>,
    ) -> Attempt<Option<Name>> {
        let terms = if self.purpose.without.contains(&(owner, technique)) { None } else { terms(c)? };
        Ok(terms.and_then(|terms| name_of(c, &terms)))
    }
}

/// For each axis, its extent and its stride.
fn shape(c: &mut Compiler<'_>, axes: usize, frame: FrameLayout) -> Vec<(Word, Word)> {
    let sizes = Bounds::new(1, MOST_CELLS as i64);
    let of_axis = |axis: usize| {
        let stride = if axis + 1 == axes { Word::ONE } else { c.load((frame.strides + axis).into(), sizes) };
        (c.load((frame.extents + axis).into(), sizes), stride)
    };
    (0..axes).map(of_axis).collect()
}

impl Sink for Lookups<'_> {
    /// Under misère play, and for remoteness, the only sum is `end`.
    fn begin(&mut self, c: &mut Compiler<'_>) {
        c.set(self.sum, self.ended());
    }

    fn whole(&mut self, c: &mut Compiler<'_>, game: GameId, arguments: &[Operand]) -> Attempt {
        c.set(self.sum, Word::ZERO);
        self.part(c, game, arguments).map(|()| self.end(c))
    }

    fn part(&mut self, c: &mut Compiler<'_>, _: GameId, arguments: &[Operand]) -> Attempt {
        let (index, frame) = (self.index(c, arguments)?, self.purpose.frame);
        if let Mode::End(at) = self.mode {
            c.store(at.into(), index);
            self.mode = Mode::End(at + 2);
            return Ok(());
        }
        let cell = c.load_cell(index);
        let known = c.compare(IntCC::SignedLessThan, cell, Word::ZERO);
        c.rarely_unless(known, |c| {
            let before = c.load(frame.missing.into(), INDICES);
            let count = c.add(before, Word::ONE);
            c.store(frame.missing.into(), count);
            c.store_in(frame.missing, count, index);
            let patience = c.load(frame.patience.into(), INDICES);
            let patient = c.compare(IntCC::SignedLessThan, count, patience);
            c.guard(patient, Signal::Missing.stop());
            if let Mode::Keep(_, stuck) = self.mode {
                c.leave_unless(Word::ZERO, stuck);
            }
        });
        let before = c.get(self.sum, Bounds::ANY);
        let after = c.xor(before, cell);
        c.set(self.sum, after);
        Ok(())
    }

    fn end(&mut self, c: &mut Compiler<'_>) {
        let sum = c.get(self.sum, Bounds::ANY);
        let value = c.and(sum, Word::constant(i64::from(KNOWN) - 1));
        match self.mode {
            Mode::Mark if self.purpose.measure == Measure::Remoteness => self.fold_in(c, value),
            Mode::Mark if self.folds_in_a_word() => {
                let bit = c.single_bit(sum);
                self.fold_in(c, bit);
            }
            Mode::Mark => c.store_half(self.purpose.frame.stamps, value, self.stamp),
            Mode::Keep(kept, _) => c.set(kept, value),
            Mode::End(_) => return,
        }
        c.advance(self.moves, Word::ONE);
    }

    fn stretch(&mut self, c: &mut Compiler<'_>, stretch: &Stretch<'_>) -> Attempt<bool> {
        let owner = self.used.loops.len();
        self.used.loops.push(Loop { address: c.allot(rays::LOOP_WORDS), list: None });
        if stretch.last.bounds.high.saturating_sub(stretch.first.bounds.low) < SHORT_FOR_A_RUN {
            return stretch.unroll(c, self);
        }
        let has_runs = self.purpose.measure == Measure::Value;
        let parts = stretch.linear_parts().filter(|parts| has_runs && (1..=runs::MOST_PARTS).contains(parts));
        if let Some(list) = &stretch.among {
            let is_near = list[0].abs_diff(list[list.len() - 1]) < picks::MOST_TURNS as u64;
            let Some(parts) = parts.filter(|_| is_near && list.len() >= SHORT_FOR_A_RUN as usize) else {
                return Ok(false);
            };
            self.used.loops[owner].list = Some(Rc::clone(list));
            let some = c.is_at_most(stretch.first, stretch.last);
            c.when(some, |c| self.picked_run(c, stretch, parts, owner, &Name::ONLY))?;
        } else if let Some(name) = self.name(c, (owner, Technique::Rays), |c| stretch.terms(c))? {
            self.by_length(c, stretch, SHORT_FOR_A_RAY, |sink, c, turns| sink.ray(c, stretch, owner, &name, turns))?;
        } else if let (Some(parts), false) = (parts, stretch.has_conditions()) {
            self.by_length(c, stretch, SHORT_FOR_A_RUN, |sink, c, turns| sink.run(c, stretch, parts, turns))?;
        } else if let Some(parts) = parts
            && let Some(name) = self.name(c, (owner, Technique::Picks), |c| stretch.terms_of_conditions(c))?
        {
            self.by_length(c, stretch, SHORT_FOR_A_RUN, |sink, c, _| sink.picked_run(c, stretch, parts, owner, &name))?;
        } else if !stretch.unroll(c, self)? {
            if !stretch.has_conditions() {
                return Ok(false);
            }
            self.by_length(c, stretch, SHORT_FOR_A_RUN, |sink, c, _| sink.filtered(c, stretch, parts))?;
        }
        Ok(true)
    }
}
