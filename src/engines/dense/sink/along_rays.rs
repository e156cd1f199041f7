//! The instructions for a loop whose turns lie on a ray.

use cranelift_codegen::ir::{Block, condcodes::IntCC};

use super::ray::{Name, TURNS};
use super::{INDICES, Lookups, Mode, Request};
use crate::decline::Attempt;
use crate::engines::dense::cells::KNOWN;
use crate::engines::dense::measure::Measure;
use crate::engines::dense::rays::{self, RayLayout};
use crate::jit::{Bounds, Compiler, Stretch, Word};

/// A ray is charged to the budget once in so many turns. How many a cell runs depends on the cells that its thread had
/// before, which must not decide what is printed, but a very long ray must poll.
const UNCHARGED_TURNS: i64 = 1 << 16;

/// The ray of one loop at the position in hand.
struct Ray<'a> {
    stretch: &'a Stretch<'a>,
    shift: Word,
    ends: [Word; 2],
    address: Word,
    /// Where the fields of its loop lie.
    owner: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    Grow,
    Shrink,
}

impl Lookups<'_> {
    pub(super) fn ray(
        &mut self,
        c: &mut Compiler<'_>,
        stretch: &Stretch<'_>,
        owner: usize,
        name: &Name,
        turns: Word,
    ) -> Attempt {
        let frame = *self.used.rays.get_or_insert_with(|| RayLayout::allot(c));
        let ((shift, ends), fields) = (name.turns(c, stretch), self.used.loops[owner].address);
        increase(c, fields + rays::WANTED, turns);
        let latest = c.load((fields + rays::LATEST).into(), INDICES);
        let expected = c.load_from(rays::SUCCESSOR, latest, INDICES);
        let is_ready = self.is_ready(c, (frame, expected), name, ends, turns);
        c.branch(is_ready, |c, is_ready| {
            if !is_ready {
                name.store(c, frame.name, (frame.turns, ends));
                c.ask_engine(Request::Open(owner).code());
                return Ok(());
            }
            c.store((fields + rays::LATEST).into(), expected);
            if !self.folds_in_a_word() {
                c.store_in(rays::STAMP, expected, self.stamp);
                let used = increase(c, frame.used, Word::ONE).within(INDICES);
                c.store_in(frame.used, used, expected);
            }
            Ok(())
        })?;
        let ray = Ray { stretch, shift, ends, address: c.load((fields + rays::LATEST).into(), INDICES), owner: fields };
        // Turns are added before any are taken away, so the ray always holds one interval.
        c.escapable(|c, stuck| {
            self.move_ends(c, &ray, Change::Grow, stuck)?;
            if self.purpose.measure == Measure::Value { self.move_ends(c, &ray, Change::Shrink, stuck) } else { Ok(()) }
        })?;
        if self.folds_in_a_word() {
            let held = c.load_from(rays::BITS, ray.address, Bounds::ANY);
            self.fold_in(c, held);
        } else {
            c.set(self.served, Word::ONE);
        }
        Ok(())
    }

    /// Whether the ray at `address` is the one, and its ends can move to `first` and `last`.
    fn is_ready(
        &self,
        c: &mut Compiler<'_>,
        (frame, address): (RayLayout, Word),
        name: &Name,
        [first, last]: [Word; 2],
        turns: Word,
    ) -> Word {
        let [held_first, held_last] = [rays::FIRST, rays::LAST].map(|field| c.load_from(field, address, TURNS));
        let (below, above) = (c.subtract(held_first, first), c.subtract(last, held_last));
        // Each of these is negative if something is amiss.
        let shrinks = c.or(below, above);
        let (below, above) = (c.absolute(below), c.absolute(above));
        let (distance, tally) = (c.add(below, above), c.load_from(rays::TALLY, address, INDICES));
        let (overlap, tally) = (c.subtract(turns, distance), c.subtract(tally, Word::ONE));
        let overlap = c.subtract(overlap, Word::ONE);
        let cannot_shrink = c.or(overlap, tally);
        let mut signs = c.and(shrinks, cannot_shrink);
        if !self.folds_in_a_word() {
            let (stamp, used) =
                (c.load_from(rays::STAMP, address, Bounds::NATURAL), c.load(frame.used.into(), INDICES));
            let older = c.subtract(self.stamp, Word::ONE);
            for sign in [c.wrapping_subtract(older, stamp), c.subtract(Word::from(rays::MOST_USED - 1), used)] {
                signs = c.or(signs, sign);
            }
        }
        let mut faults = c.shift_right(signs, Word::constant(63));
        for (index, &word) in name.words.iter().enumerate() {
            let held = c.load_from(index, address, Bounds::ANY);
            let difference = c.xor(held, word);
            faults = c.or(faults, difference);
        }
        c.compare(IntCC::Equal, faults, Word::ZERO)
    }

    /// Runs the turns that the ray lacks, or that it holds and should not. At an unknown option it leaves for `stuck`.
    fn move_ends(&mut self, c: &mut Compiler<'_>, ray: &Ray<'_>, change: Change, stuck: Block) -> Attempt {
        let next = |c: &mut Compiler<'_>| {
            let [first, last] = [rays::FIRST, rays::LAST].map(|field| c.load_from(field, ray.address, TURNS));
            let relation = if change == Change::Grow { IntCC::SignedLessThan } else { IntCC::SignedGreaterThan };
            let (at_first, at_last) = (c.compare(relation, ray.ends[0], first), c.compare(relation, last, ray.ends[1]));
            (c.or(at_first, at_last), at_last, first, last)
        };
        let is_due = next(c).0;
        c.when(is_due, |c| {
            c.repeat_while(|c| {
                let (_, at_last, first, last) = next(c);
                let outwards = c.select(at_last, Word::ONE, Word::constant(-1));
                let end = c.select(at_last, last, first);
                let moved = if change == Change::Grow { c.add(end, outwards) } else { c.subtract(end, outwards) };
                let turn = if change == Change::Grow { moved } else { end };
                self.apply_turn(c, ray, turn, change, stuck)?;
                let field = c.add(ray.address, at_last);
                c.store_in(rays::FIRST, field, moved);
                increase(c, ray.owner + rays::RUN, Word::ONE);
                let place = c.and(turn, Word::constant(UNCHARGED_TURNS - 1));
                let is_free = c.compare(IntCC::NotEqual, place, Word::constant(UNCHARGED_TURNS / 2));
                c.rarely_unless(is_free, |c| c.charge(Word::constant(UNCHARGED_TURNS / 2)));
                Ok(next(c).0)
            })
        })
    }

    /// Puts the value of one turn into the ray's set, or takes it out.
    fn apply_turn(&mut self, c: &mut Compiler<'_>, ray: &Ray<'_>, turn: Word, change: Change, stuck: Block) -> Attempt {
        let (kept, mut counter) = (c.variable(Word::constant(-1)), c.subtract(turn, ray.shift));
        if change == Change::Grow {
            counter = counter.within(Bounds::new(ray.stretch.first.bounds.low, ray.stretch.last.bounds.high));
        }
        self.with_mode(Mode::Keep(kept, stuck), |sink| ray.stretch.turn(c, counter, sink))?;
        let kept = c.get(kept, Bounds::new(-1, i64::from(KNOWN) - 1));
        let is_move = c.is_at_most(Word::ZERO, kept);
        c.when(is_move, |c| {
            let value = kept.within(Bounds::NATURAL);
            if self.purpose.measure == Measure::Remoteness {
                let before = c.load_from(rays::BITS, ray.address, Bounds::NATURAL);
                let after = c.maximum(before, value);
                c.store_in(rays::BITS, ray.address, after);
                return Ok(());
            }
            let word = if self.folds_in_a_word() { Word::ZERO } else { c.shift_right(value, Word::constant(6)) };
            let (place, bit) = (c.add(ray.address, word), c.single_bit(value));
            let (before, tally) =
                (c.load_from(rays::BITS, place, Bounds::ANY), c.load_from(rays::TALLY, ray.address, INDICES));
            let recount = |c: &mut Compiler<'_>, by: i64| {
                let halves = c.add(tally, tally);
                let half = c.add(halves, value);
                let count = c.load_half(0, half);
                let count = c.add(count, Word::constant(by));
                c.store_half(0, half, count);
                count
            };
            let after = if change == Change::Grow {
                c.when(tally, |c| Ok(_ = recount(c, 1)))?;
                c.or(before, bit)
            } else {
                let (left, full) = (recount(c, -1), c.load_from(rays::FULL, ray.address, INDICES));
                let (full, gone) = (c.minimum(full, word), c.select(left, Word::ZERO, bit));
                c.store_in(rays::FULL, ray.address, full);
                c.xor(before, gone)
            };
            c.store_in(rays::BITS, place, after);
            Ok(())
        })
    }
}

/// Adds to a count in memory, and gives the sum.
fn increase(c: &mut Compiler<'_>, at: usize, by: Word) -> Word {
    let before = c.load(at.into(), Bounds::ANY);
    let after = c.wrapping_add(before, by);
    c.store(at.into(), after);
    after
}
