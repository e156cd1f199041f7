//! Loops that put their conditions to all entries at once, by operations on words, and visit only those that pass.
//!
//! A part of a condition counts only for the entries that have come so far, so the code stops wherever the rules as
//! written raise an error.

use cranelift_codegen::ir::condcodes::IntCC;

use super::Compiler;
use super::bits::{limb, span};
use super::boards::coordinates;
use super::clauses::{Demand, Goal, Step};
use super::domain::{Domain, Entries, Symbol, Test, Universe};
use super::expression::as_word;
use super::lists::present;
use crate::decline::Attempt;
use crate::jit::operand::{Bits, Operand};
use crate::jit::stop::Stop;
use crate::jit::word::{Bounds, Word};
use crate::limits;
use crate::program::{Expr, Pattern};
use crate::value::{Collective, Type};

/// The numbers of a range that are taken at once.
const PIECE: i64 = 63;

/// The most steps after a `for` that are looked at.
const MOST_STEPS: usize = 24;

impl Compiler<'_> {
    /// Emits the loop `for pattern in list` with the steps after it, if it gains by a sieve, and says whether it did.
    pub(super) fn sieved_loop(
        &mut self,
        (pattern, enumerated): (&Pattern, bool),
        (list, ty): (&Operand, &Type),
        rest: &[Step<'_>],
        goal: &mut dyn Goal,
    ) -> Attempt<bool> {
        let entries = match list {
            Operand::Planes(planes) => Entries::Of { planes: planes.clone(), ty: ty.clone(), enumerated },
            _ if enumerated => return Ok(false),
            Operand::Mask(_) | Operand::Range { step: Word::ONE, .. } => Entries::Numbers(Word::ZERO),
            Operand::Board(_) => Entries::Cells,
            _ => return Ok(false),
        };
        let (blank, demand) = (Domain::new(pattern, entries), goal.demand());
        let simple = rest.iter().take(MOST_STEPS).take_while(|step| !matches!(step, Step::For(..))).count();
        let ends = || (1..=simple).rev().filter(|&count| matches!(rest[count - 1], Step::If(_)));
        let plan = |count: usize, last| {
            let mut domain = blank.clone();
            self.plan_steps(&mut domain, &rest[..count], last).map(|test| (count, domain, test))
        };
        let condition =
            if let Some(Demand::Truth(condition, truth)) = &demand { Some((condition, *truth)) } else { None };
        let whole = demand
            .as_ref()
            .filter(|_| simple == rest.len())
            .and_then(|demand| plan(simple, condition).filter(|(_, domain, _)| self.can_meet(domain, demand)));
        let is_whole = whole.is_some();
        let planned = whole.or_else(|| ends().find_map(|count| plan(count, None)));
        let sifted = planned.as_ref().map_or(0, |planned| planned.0);

        if let (Operand::Mask(members) | Operand::Board(members), false) = (list, is_whole || goal.is_ordered())
            && let Some((count, key)) = ends()
                .filter(|&count| count > sifted)
                .find_map(|count| Some((count, self.key_of_steps(pattern, &rest[..count])?)))
        {
            let passed = self.remembered_sieve(&blank, members, &key, &rest[..count])?;
            let is_plain = count == rest.len() && rest.iter().all(|step| matches!(step, Step::If(_)));
            let is_whole =
                is_plain && condition.is_none() && demand.as_ref().is_some_and(|demand| self.can_meet(&blank, demand));
            return self.go_on(&blank, &passed, (rest, count), is_whole, goal).map(|()| true);
        }
        let Some((count, domain, test)) = planned else { return Ok(false) };
        let mut sift = |c: &mut Self, domain: &Domain, members: &[Word]| {
            c.bind_place(domain, Word::ZERO)?;
            let passed = c.sift(domain, &test, members)?;
            c.go_on(domain, &passed, (rest, count), is_whole, goal)
        };
        match *list {
            Operand::Mask(ref members) | Operand::Board(ref members) => sift(self, &domain, members)?,
            Operand::Planes(ref planes) => {
                let places = self.ones(planes.length);
                sift(self, &domain, &[places])?
            }
            Operand::Range { first, last, .. }
                if test.reads_bits() || matches!(demand, Some(Demand::Symbol(..))) && is_whole =>
            {
                self.each_piece_of_range(first, last, |c, start, members| {
                    sift(c, &Domain { entries: Entries::Numbers(start), ..domain }, &[members])
                })?
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn can_meet(&self, domain: &Domain, demand: &Demand) -> bool {
        match demand {
            Demand::Truth(..) => true,
            Demand::Moved(Universe::Numbers, member) => self.is_place(domain, member),
            Demand::Moved(_, member) => self.is_cell(domain, member),
            Demand::Symbol(coding, entry) => {
                let is_alike = |symbol: Symbol<'_>| symbol.planes.coding.alphabet == coding.alphabet;
                self.symbol(domain, entry).is_some_and(is_alike)
            }
        }
    }

    /// Takes the entries that have passed the first `count` steps through the others.
    fn go_on(
        &mut self,
        domain: &Domain,
        passed: &[Word],
        (steps, count): (&[Step<'_>], usize),
        is_whole: bool,
        goal: &mut dyn Goal,
    ) -> Attempt {
        let definition = |step: &Step<'_>| match *step {
            Step::Where(pattern, value) => Some((pattern.clone(), value.clone())),
            _ => None,
        };
        let domain = Domain { definitions: steps[..count].iter().filter_map(definition).collect(), ..domain.clone() };
        if is_whole {
            self.bind_place(&domain, Word::ZERO)?;
            return goal.reach_all(self, &domain, passed);
        }
        self.each_of(&domain, passed, &mut |c| c.steps(&steps[count..], goal))
    }

    /// Emits `body` with the first number and the bits of each piece of a range.
    fn each_piece_of_range(
        &mut self,
        first: Word,
        last: Word,
        body: impl FnOnce(&mut Self, Word, Word) -> Attempt,
    ) -> Attempt {
        let some = self.is_at_most(first, last);
        self.when(some, |c| {
            let span = c.subtract(last, first).within(Bounds::NATURAL);
            let span = c.confine(span, Bounds::new(0, limits::MOVE_LOOP as i64 - 1), Stop::Failed);
            let piece = |c: &mut Self, before: Word| {
                let (start, left) = (c.wrapping_add(first, before), c.subtract(span, before));
                let left = c.clamp(left, 0, PIECE - 1);
                let count = c.add(left, Word::ONE);
                let members = c.ones(count);
                body(c, start.within(first.bounds.hull(last.bounds)), members)
            };
            if span.bounds.high < PIECE {
                return piece(c, Word::ZERO);
            }
            let pieces = c.divide(span, Word::constant(PIECE)).0;
            c.count_few(Word::ZERO, pieces, |c, index| {
                c.charge(Word::ONE);
                let before = c.multiply(index, Word::constant(PIECE));
                piece(c, before)
            })
        })
    }

    /// Binds the loop's pattern to the entry at a place.
    fn bind_place(&mut self, domain: &Domain, place: Word) -> Attempt {
        let entry = match &domain.entries {
            Entries::Numbers(start) => self.wrapping_add(*start, place).into(),
            Entries::Cells => self.cell_at(place),
            Entries::Of { planes, ty, enumerated } => {
                let entry = present(self.symbol_at(planes, place).into(), ty);
                if *enumerated { Operand::from_iter([place.into(), entry]) } else { entry }
            }
        };
        self.bind(&domain.pattern, entry)?;
        domain.definitions.iter().try_for_each(|(pattern, value)| self.define(pattern, value))
    }

    /// Emits `body` with the pattern bound to each of these entries.
    pub(super) fn each_of(
        &mut self,
        domain: &Domain,
        members: &[Word],
        body: &mut dyn FnMut(&mut Compiler<'_>) -> Attempt,
    ) -> Attempt {
        self.each_bit(members, &mut |c, place| c.bind_place(domain, place).and_then(|()| body(c)))
    }

    /// The members that pass steps which read nothing that changes but `key`. Each is tested once for each key.
    fn remembered_sieve(
        &mut self,
        domain: &Domain,
        members: &[Word],
        key: &[Word],
        steps: &[Step<'_>],
    ) -> Attempt<Bits> {
        let size = span(members);
        let limbs = size.div_ceil(64);
        let (origin, at) = self.slot(key, 2 * limbs)?;
        let tested = self.load_bits(origin, at, size);
        let fresh = self.bits_without(members, &tested);
        let any = self.any_bit(&fresh);
        self.when(any, |c| {
            let before = c.load_bits(origin + limbs, at, size);
            let passed = c.bits_variable(&before, size);
            c.each_bit(&fresh, &mut |c, place| {
                c.bind_place(domain, place)?;
                c.steps(steps, &mut |c: &mut Compiler<'_>| {
                    let bit = c.one_bit(place, Word::ONE, size);
                    c.add_bits(&passed, &bit);
                    Ok(())
                })
            })?;
            let (tested, passed) = (c.combine_bits(Collective::Union, &tested, &fresh), c.get_bits(&passed));
            c.store_bits(origin, at, &tested, size);
            c.store_bits(origin + limbs, at, &passed, size);
            Ok(())
        })?;
        let passed = self.load_bits(origin + limbs, at, size);
        Ok(self.common_bits(members, &passed))
    }

    /// Those of the entries `live` that pass. The pattern is bound to the entry at place 0.
    fn sift(&mut self, domain: &Domain, test: &Test<'_>, live: &[Word]) -> Attempt<Bits> {
        let passing = self.deeper(|c| c.passing(domain, test, live))?;
        Ok(self.common_bits(live, &passing))
    }

    /// As [`Self::sift`], with any bits for the other entries.
    fn passing(&mut self, domain: &Domain, test: &Test<'_>, live: &[Word]) -> Attempt<Bits> {
        let limbs = span(live).div_ceil(64);
        Ok(match test {
            Test::Fixed(condition) => {
                let any = if self.is_harmless(condition) { Word::ONE } else { self.any_bit(live) };
                let holds = self
                    .choose(any, &Type::Bool, |c, any| if any { c.value(condition) } else { Ok(Word::ZERO.into()) })?;
                self.bits_if(as_word(&holds)?, live)
            }
            Test::Not(test) => {
                let passing = self.deeper(|c| c.passing(domain, test, live))?;
                self.bits_without(live, &passing)
            }
            Test::All(tests) => tests.iter().try_fold(live.to_vec(), |live, test| self.sift(domain, test, &live))?,
            Test::Let(pattern, value, body) => {
                self.define(pattern, value)?;
                self.sift(domain, body, live)?
            }
            &Test::Threshold { axis, left, relation, right } => {
                let (left, right) = (self.word(left)?, self.word(right)?);
                let Some(axis) = axis else {
                    let holds = self.compare(relation, left, right);
                    return Ok(self.bits_if(holds, live));
                };
                let limit = self.subtract(right, left);
                self.compared_with(domain, axis, (relation, limit), live)
            }
            Test::Member { item, set } => match self.value(item)? {
                Operand::Word(from) => self.window(set, from, limbs),
                cell => self.squares_reaching(set, coordinates(&cell)?),
            },
            Test::Among(symbol, codes) => {
                let (planes, last) = (self.aligned(symbol, live, 1)?, symbol.planes.coding.alphabet.last_code());
                let are_most = 2 * codes.len() as u64 > last + 1;
                let named = (0..=last).filter(|code| codes.contains(code) != are_most).fold(Word::ZERO, |all, code| {
                    let own = self.places_of_code(&planes, Word::constant(code as i64));
                    self.or(all, own)
                });
                if are_most { self.bits_without(live, &[named]) } else { vec![named] }
            }
            Test::Is(symbol, other) => {
                let planes = self.aligned(symbol, live, 1)?;
                let wanted = match self.value(other)? {
                    Operand::Word(number) => number,
                    text => {
                        let length = self.length(&text)?;
                        let is_letter = self.compare(IntCC::Equal, length, Word::ONE);
                        as_word(&self.choose(is_letter, &Type::Int, |c, is_letter| match is_letter {
                            true => c.entry(&text, Word::ZERO, &Type::Str),
                            false => Ok(Word::constant(-1).into()),
                        })?)?
                    }
                };
                let (is_known, code) = self.code_of(&symbol.planes.coding.alphabet, wanted);
                let places = self.places_of_code(&planes, code);
                self.bits_if(is_known, &[places])
            }
            Test::Alike(a, b) => {
                let (a, b) = (self.aligned(a, live, 1)?, self.aligned(b, live, 1)?);
                let differing = self.differing_bits(&a, &b);
                let differing = self.any_bit(&differing);
                self.bits_without(live, &[differing])
            }
            Test::Spells(symbol, word) => {
                self.aligned(symbol, live, word.len())?;
                let from = symbol.index.map_or(Ok(Word::ZERO), |index| self.word(index))?;
                let places = self.places_of_word(&symbol.planes, word);
                self.window(&[places], from, 1)
            }
            &Test::Digits { number, from, mask, pattern } => self.digits_as(number, from, (mask, pattern), live)?,
            Test::Exists(pattern, list, body) => {
                let (left, any) = (self.bits_variable(live, span(live)), self.any_bit(live));
                self.escapable(|c, done| {
                    c.leave_unless(any, done);
                    c.each(list, &mut |c, entry| {
                        c.bind(pattern, entry)?;
                        let before = c.get_bits(&left);
                        let found = c.sift(domain, body, &before)?;
                        let after = c.bits_without(&before, &found);
                        c.set_bits(&left, &after);
                        let any = c.any_bit(&after);
                        c.leave_unless(any, done);
                        Ok(())
                    })
                })?;
                let left = self.get_bits(&left);
                self.bits_without(live, &left)
            }
            &Test::ExistsUpTo { counter, from, top, divisor, margin, ref body } => {
                let (from, top) = (self.word(from)?, self.word(top)?);
                let divisor = divisor.map_or(Ok(Word::ONE), |divisor| self.word(divisor))?;
                self.exists_up_to(domain, (counter, from, margin), (top, divisor), body, live)?
            }
        })
    }

    /// The entries whose coordinate on an axis stands in this relation to a number.
    fn compared_with(&mut self, domain: &Domain, axis: usize, (relation, limit): (IntCC, Word), live: &[Word]) -> Bits {
        let limit = self.minimum(limit, Word::constant(i32::MAX.into()));
        let mut before = |margin: usize| {
            let end = self.add(limit, margin.into());
            if domain.has_cells() { self.squares_before(axis, end) } else { self.bits_below(end, span(live)) }
        };
        let (wanted, unwanted) = match relation {
            IntCC::SignedLessThan => return before(0),
            IntCC::SignedLessThanOrEqual => return before(1),
            IntCC::SignedGreaterThan => (live.to_vec(), before(1)),
            IntCC::SignedGreaterThanOrEqual => (live.to_vec(), before(0)),
            _ => (before(1), before(0)),
        };
        let passing = self.bits_without(&wanted, &unwanted);
        if relation == IntCC::NotEqual { self.bits_without(live, &passing) } else { passing }
    }

    fn require_none(&mut self, faulty: &[Word]) {
        let any = self.any_bit(faulty);
        let none = self.not(any);
        self.guard(none, Stop::Failed);
    }

    /// The planes of a symbol, shifted so that each entry finds its own at its place. The code stops unless there are
    /// `count` symbols from there on for each that is live. All those lie in the first limb.
    pub(super) fn aligned(&mut self, symbol: &Symbol<'_>, live: &[Word], count: usize) -> Attempt<Vec<Word>> {
        let Some(index) = symbol.index else { return Ok(symbol.planes.planes.clone()) };
        let (from, starts) = (self.word(index)?, self.subtract(symbol.planes.length, (count - 1).into()));
        let starts = self.bits_below(starts, 63);
        let inside = self.window(&starts, from, 1);
        let outside = self.bits_without(live, &inside);
        self.require_none(&outside);
        Ok(symbol.planes.planes.iter().map(|&plane| self.window(&[plane], from, 1)[0]).collect())
    }

    fn digits_as(&mut self, number: &Expr, from: &Expr, (mask, pattern): (i64, i64), live: &[Word]) -> Attempt<Bits> {
        let (number, from) = (self.word(number)?, self.word(from)?);
        let negated = self.subtract(Word::ZERO, from);
        let negative = self.bits_below(negated, span(live));
        let negative = self.common_bits(live, &negative);
        self.require_none(&negative);
        // The bits of a negative number go on as ones.
        let (sign, limbs) = (self.shift_right(number, Word::constant(63)), span(live).div_ceil(64));
        let magnitude = self.xor(number, sign).within(Bounds::NATURAL);
        let mut passing = live.to_vec();
        for digit in (0..8).filter(|digit| mask >> digit & 1 == 1) {
            let from = self.add(from, Word::constant(digit));
            let set = self.window(&[magnitude], from, limbs);
            let set: Bits = (0..limbs).map(|index| self.xor(limb(&set, index), sign)).collect();
            let operator = if pattern >> digit & 1 == 1 { Collective::Intersection } else { Collective::Difference };
            passing = self.combine_bits(operator, &passing, &set);
        }
        Ok(passing)
    }

    fn exists_up_to(
        &mut self,
        domain: &Domain,
        (counter, from, margin): (&Pattern, Word, i64),
        (top, divisor): (Word, Word),
        body: &Test<'_>,
        live: &[Word],
    ) -> Attempt<Bits> {
        let (size, any) = (span(live), self.any_bit(live));
        let (left, found, next) = (self.bits_variable(live, size), self.bits_variable(&[], size), self.variable(from));
        self.when(any, |c| {
            let divisor = c.confine(divisor, Bounds::new(1, i32::MAX.into()), Stop::Failed);
            c.escapable(|c, done| {
                c.repeat_while(|c| {
                    // The counter is at most `top / divisor` where `top` is at least the counter times the divisor.
                    let (turn, short) =
                        (c.get(next, Bounds::new(from.bounds.low, i64::MAX)), Bounds::new(-1 << 28, 1 << 28));
                    let turn = c.confine(turn, short, Stop::Failed);
                    let reach = c.add(turn, Word::constant(margin));
                    let least = c.multiply(reach, divisor);
                    let least = c.subtract(least, top);
                    let (before, ended) = (c.get_bits(&left), c.bits_below(least, size));
                    let running = c.bits_without(&before, &ended);
                    let any = c.any_bit(&running);
                    c.leave_unless(any, done);
                    c.charge(Word::ONE);
                    c.bind(counter, turn.into())?;
                    let passed = c.sift(domain, body, &running)?;
                    c.add_bits(&found, &passed);
                    let (after, following) = (c.bits_without(&running, &passed), c.add(turn, Word::ONE));
                    c.set_bits(&left, &after);
                    c.set(next, following);
                    Ok(Word::ONE)
                })
            })
        })?;
        Ok(self.get_bits(&found))
    }
}
