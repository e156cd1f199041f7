//! A game's `move` lines, whose positions go to an engine's [`Sink`].

use std::rc::Rc;

use super::clauses::{Goal, Step};
use super::stretch::Stretch;
use super::{Bindings, Compiler, Owner, unsupported};
use crate::decline::Attempt;
use crate::jit::operand::Operand;
use crate::jit::stop::Stop;
use crate::jit::word::{Bounds, Word};
use crate::program::{Expr, ExprKind, Pattern, Reduce};
use crate::value::{GameId, Type};

/// The most copies that unrolling the clauses of a `move` line makes. The position reached has loops of its own.
const MOST_COPIES: usize = 16;

/// The operations in all the turns of an unrolled loop.
const MOST_UNROLLED: usize = 800;

/// An engine's code for the positions that moves reach. It checks their `nat`s.
pub trait Sink {
    /// Starts a move to a sum.
    fn begin(&mut self, compiler: &mut Compiler<'_>);

    fn part(&mut self, compiler: &mut Compiler<'_>, game: GameId, arguments: &[Operand]) -> Attempt;

    fn end(&mut self, compiler: &mut Compiler<'_>);

    /// A move to a lone part.
    fn whole(&mut self, compiler: &mut Compiler<'_>, game: GameId, arguments: &[Operand]) -> Attempt;

    /// Whether this game's parts are to be reduced before they come here.
    fn wants_reduced(&self, _: GameId) -> bool {
        false
    }

    /// May emit the last loop of a line in a better way than move by move, and says whether it did.
    fn stretch(&mut self, _: &mut Compiler<'_>, _: &Stretch<'_>) -> Attempt<bool> {
        Ok(false)
    }
}

/// Where a position stands in a move.
#[derive(Clone, Copy)]
struct Place {
    /// It is all that the move reaches.
    whole: bool,
    /// It comes from a `reduce` line.
    reduced: bool,
}

/// The goal of a `move` line's clauses.
struct Destination<'a> {
    to: &'a Expr,
    sink: &'a mut dyn Sink,
}

impl Goal for Destination<'_> {
    fn reach(&mut self, compiler: &mut Compiler<'_>) -> Attempt {
        compiler.send(self.to, Place { whole: true, reduced: false }, self.sink)
    }

    fn last_loop(
        &mut self,
        c: &mut Compiler<'_>,
        pattern: &Pattern,
        [first, last]: [Word; 2],
        among: Option<Rc<[i64]>>,
        rest: &[Step<'_>],
    ) -> Attempt<bool> {
        let Pattern::Bind(counter) = *pattern else { return Ok(false) };
        self.sink.stretch(c, &Stretch { first, last, among, counter, rest, to: self.to })
    }

    fn is_ordered(&self) -> bool {
        false
    }

    fn most_copies(&self) -> usize {
        MOST_COPIES
    }
}

impl Stretch<'_> {
    /// Emits each turn on its own, if they are few, known and short, and says whether it did. A test of one bit of
    /// the position then folds to one instruction, with a branch that is easier to predict.
    pub fn unroll(&self, c: &mut Compiler<'_>, sink: &mut dyn Sink) -> Attempt<bool> {
        let (Some(first), Some(last), None) = (self.first.known(), self.last.known(), &self.among) else {
            return Ok(false);
        };
        let expressions = self.rest.iter().map(|step| step.expression()).chain([self.to]);
        let is_plain = |expression: &Expr| matches!(expression.ty, Type::Int | Type::Bool | Type::Position);
        let size =
            expressions.flat_map(Expr::descendants).try_fold(0, |size, inner| is_plain(inner).then_some(size + 1));
        let copies = c.copies.saturating_mul(first.abs_diff(last).saturating_add(1) as usize);
        if copies > c.assumptions.copies || size.is_none_or(|size| copies.saturating_mul(size) > MOST_UNROLLED) {
            return Ok(false);
        }
        let outer = std::mem::replace(&mut c.copies, copies);
        (first..=last).try_for_each(|counter| self.turn(c, Word::constant(counter), sink))?;
        c.copies = outer;
        c.charge(Word::constant((last - first).max(0)));
        Ok(true)
    }

    /// Sends the move, if any, that the loop makes at `counter`.
    pub fn turn(&self, c: &mut Compiler<'_>, counter: Word, sink: &mut dyn Sink) -> Attempt {
        c.bind(&Pattern::Bind(self.counter), counter.into())?;
        c.steps(self.rest, &mut Destination { to: self.to, sink })
    }

    /// [`Self::turn`], where the conditions are known to hold.
    pub fn turn_that_moves(&self, c: &mut Compiler<'_>, counter: Word, sink: &mut dyn Sink) -> Attempt {
        let rest: Vec<_> = self.rest.iter().copied().filter(|step| !matches!(step, Step::If(_))).collect();
        c.bind(&Pattern::Bind(self.counter), counter.into())?;
        c.steps(&rest, &mut Destination { to: self.to, sink })
    }
}

impl Compiler<'_> {
    /// Checks the `require` lines of a part, and sends all its moves to `sink`.
    pub fn moves(&mut self, game: GameId, arguments: &[Operand], sink: &mut dyn Sink) -> Attempt {
        self.bindings = Bindings { outermost: true, ..self.bindings_of(game, arguments) };
        self.require(game)?;
        let lines = &self.runtime.program.game(game).moves;
        lines.iter().try_for_each(|line| self.steps(&Step::all(&line.clauses), &mut Destination { to: &line.to, sink }))
    }

    fn bindings_of(&self, game: GameId, arguments: &[Operand]) -> Bindings {
        Bindings::new(Owner::Game(self.runtime.program.games[game.index()].clone()), arguments)
    }

    fn require(&mut self, game: GameId) -> Attempt {
        for condition in &self.runtime.program.game(game).requires {
            let holds = self.word(condition)?;
            self.guard(holds, Stop::Failed);
        }
        Ok(())
    }

    /// Checks a part that may never be expanded, and gives its bindings.
    fn admit_part(&mut self, game: GameId, arguments: &[Operand]) -> Attempt<Bindings> {
        let parameters = self.runtime.program.game(game).parameters();
        let admitted =
            arguments.iter().zip(parameters).map(|(argument, parameter)| self.admit(argument, &parameter.ty));
        let admitted = admitted.collect::<Attempt<Vec<_>>>()?;
        let bindings = self.bindings_of(game, &admitted);
        self.with_bindings(bindings, |c| c.require(game).map(|()| c.bindings.clone()))
    }

    /// A position that is given a name or put in a list.
    pub(super) fn position(&mut self, expression: &Expr) -> Attempt<Operand> {
        let terms = match &expression.kind {
            ExprKind::Part(game, arguments) if *game != GameId::MISERE => {
                let arguments = self.values(arguments)?;
                self.admit_part(*game, &arguments)?;
                return Ok(Operand::Sum(Rc::new([(*game, arguments)])));
            }
            ExprKind::Sum(terms) => self.values(terms)?,
            _ => return unsupported("this position as a value"),
        };
        let parts = terms.iter().map(parts_of).collect::<Attempt<Vec<_>>>()?;
        Ok(Operand::Sum(parts.concat().into()))
    }

    fn send(&mut self, position: &Expr, place: Place, sink: &mut dyn Sink) -> Attempt {
        self.nested(&position.span, |c| match &position.kind {
            ExprKind::Part(game, arguments) if *game != GameId::MISERE => {
                let arguments = c.values(arguments)?;
                c.send_part(*game, &arguments, place, sink)
            }
            ExprKind::If(condition, yes, no) => {
                let condition = c.word(condition)?;
                c.branch(condition, |c, truth| c.send(if truth { yes } else { no }, place, sink))
            }
            ExprKind::Let { pattern, value, body } => {
                c.define(pattern, value)?;
                c.send(body, place, sink)
            }
            _ if place.whole => {
                sink.begin(c);
                c.send(position, Place { whole: false, ..place }, sink)?;
                sink.end(c);
                Ok(())
            }
            ExprKind::Sum(terms) => terms.iter().try_for_each(|term| c.send(term, place, sink)),
            ExprKind::SumOf(list) => match &list.kind {
                ExprKind::Comprehension { clauses, entry } => c.clauses(clauses, |c| c.send(entry, place, sink)),
                _ => c.each(list, &mut |c, term| c.send_parts(&term, place, sink)),
            },
            ExprKind::Copies(a, b) => {
                let (times, term) = if a.ty == position.ty { (b, a) } else { (a, b) };
                let times = c.word(times)?;
                let times = c.confine(times, Bounds::NATURAL, Stop::Failed);
                // Two copies cancel, but only if they have a value: so they are searched too.
                let odd = c.and(times, Word::ONE);
                let even = c.not(odd);
                c.branch(times, |c, some| match some {
                    true => c.send(term, place, sink).and_then(|()| c.when(even, |c| c.send(term, place, sink))),
                    false => c.send(term, Place { reduced: true, ..place }, &mut Discard),
                })
            }
            _ => {
                let value = c.value(position)?;
                c.send_parts(&value, place, sink)
            }
        })
    }

    fn send_parts(&mut self, position: &Operand, place: Place, sink: &mut dyn Sink) -> Attempt {
        parts_of(position)?.iter().try_for_each(|(game, arguments)| self.send_part(*game, arguments, place, sink))
    }

    fn send_part(&mut self, game: GameId, arguments: &[Operand], place: Place, sink: &mut dyn Sink) -> Attempt {
        let as_it_stands = |c: &mut Compiler<'_>, sink: &mut dyn Sink| match place.whole {
            true => sink.whole(c, game, arguments),
            false => sink.part(c, game, arguments),
        };
        if place.reduced || !sink.wants_reduced(game) {
            return as_it_stands(self, sink);
        }
        let bindings = self.admit_part(game, arguments)?;
        self.with_bindings(bindings, |c| {
            c.escapable(|c, done| {
                for Reduce { clauses, to, .. } in &c.runtime.program.game(game).reduces {
                    c.clauses(clauses, |c| {
                        c.send(to, Place { reduced: true, ..place }, sink)?;
                        c.leave_unless(Word::ZERO, done);
                        Ok(())
                    })?;
                    if clauses.is_empty() {
                        return Ok(());
                    }
                }
                as_it_stands(c, sink)
            })
        })
    }
}

fn parts_of(position: &Operand) -> Attempt<&[(GameId, Vec<Operand>)]> {
    match position {
        Operand::Sum(parts) => Ok(parts),
        _ => unsupported("a position that is a constant"),
    }
}

/// For the `p` of `0 * p`, which is checked and never played.
struct Discard;

impl Sink for Discard {
    fn begin(&mut self, _: &mut Compiler<'_>) {}

    fn part(&mut self, compiler: &mut Compiler<'_>, game: GameId, arguments: &[Operand]) -> Attempt {
        compiler.admit_part(game, arguments).map(drop)
    }

    fn end(&mut self, _: &mut Compiler<'_>) {}

    fn whole(&mut self, compiler: &mut Compiler<'_>, game: GameId, arguments: &[Operand]) -> Attempt {
        self.part(compiler, game, arguments)
    }
}
