//! Evaluating an expression for every heap at once. What does not depend on the heap is left to the real evaluator.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::declines::{may_fail, nonlinear, other_kind, too_intricate};
use super::operators;
use super::subject::Subject;
use super::symbol::{MOST_PARTS, Outcomes, Path, Symbol, then};
use crate::decline::Attempt;
use crate::linear::Form;
use crate::program::{Expr, ExprKind, FunctionId, Game, LocalId};
use crate::value::{GameId, Value};

/// Expressions and clauses inside one another.
const MOST_DEPTH: usize = 48;

/// What one expression costs here, in steps.
const STEPS: u64 = 10;

/// The evaluator for the body of the game, in normal form.
#[derive(Clone, Copy)]
pub struct Evaluator<'a> {
    pub subject: &'a Subject<'a>,
    /// The least heap that is a position.
    pub least_heap: i128,
    /// The values of the game's locals that no heap changes, as far as they have been needed.
    pub steady: &'a RefCell<Vec<Option<Value>>>,
    pub depth: &'a Cell<usize>,
}

impl<'a> Evaluator<'a> {
    pub fn game(&self) -> &'a Game {
        self.subject.machine.program.game(self.subject.game)
    }

    /// Runs `work` one level deeper.
    pub fn nested<T>(&self, work: impl FnOnce() -> Attempt<T>) -> Attempt<T> {
        self.subject.oracle.budget().spend(STEPS)?;
        let depth = self.depth.replace(self.depth.get() + 1);
        let result =
            if depth < MOST_DEPTH { stacker::maybe_grow(1 << 17, 1 << 20, work) } else { Err(too_intricate()) };
        self.depth.set(depth);
        result
    }

    pub fn evaluate(&self, expression: &Expr, path: Path) -> Attempt<Outcomes> {
        self.nested(|| self.evaluate_here(expression, path))
    }

    pub fn truth(&self, condition: &Expr, path: Path) -> Attempt<Outcomes<bool>> {
        let outcomes = self.evaluate(condition, path)?.into_iter();
        Ok(outcomes.map(|(path, symbol)| (path, matches!(symbol, Symbol::Known(Value::Bool(true))))).collect())
    }

    pub fn evaluate_all<'e>(
        &self,
        all: impl IntoIterator<Item = &'e Expr>,
        path: Path,
    ) -> Attempt<Outcomes<Vec<Symbol>>> {
        all.into_iter().try_fold(vec![(path, Vec::new())], |outcomes, expression| {
            then(outcomes, |path, earlier| {
                self.subject.oracle.budget().spend(earlier.len() as u64)?;
                let with_earlier = |(path, symbol)| (path, earlier.iter().cloned().chain([symbol]).collect());
                Ok(self.evaluate(expression, path)?.into_iter().map(with_earlier).collect())
            })
        })
    }

    fn evaluate_here(&self, expression: &Expr, path: Path) -> Attempt<Outcomes> {
        use ExprKind::*;
        let (Subject { machine, oracle, .. }, span) = (self.subject, &expression.span);
        let known = |path, value: Value| Ok(vec![(path, Symbol::Known(value))]);
        match &expression.kind {
            Literal(value) => known(path, value.clone()),
            Local(local) => self.local(*local, path),
            Constant(constant) => known(path, machine.constant(*constant, *oracle)?),
            Not(a) => then(self.truth(a, path)?, |path, truth| known(path, (!truth).into())),
            And(a, b) | Or(a, b) => then(self.truth(a, path)?, |path, truth| {
                if truth == matches!(expression.kind, Or(..)) {
                    known(path, truth.into())
                } else {
                    self.evaluate(b, path)
                }
            }),
            If(condition, yes, no) => {
                then(self.truth(condition, path)?, |path, truth| self.evaluate(if truth { yes } else { no }, path))
            }
            Let { pattern, value, body } => then(self.evaluate(value, path)?, |mut path, symbol| {
                path.bind(pattern, symbol, span)?;
                self.evaluate(body, path)
            }),
            Compare(first, rest) => {
                // The last operand so far, while the chain holds.
                let mut outcomes: Outcomes<_> =
                    then(self.evaluate(first, path)?, |path, left| Ok(vec![(path, Some(left))]))?;
                for (comparison, side) in rest {
                    outcomes = then(outcomes, |path, left| {
                        let Some(left) = left else { return Ok(vec![(path, None)]) };
                        then(self.evaluate(side, path)?, |path, right| {
                            let truths = operators::compare(*comparison, &left, &right, path, span, oracle.budget())?;
                            then(truths, |path, truth| Ok(vec![(path, truth.then(|| right.clone()))]))
                        })
                    })?;
                }
                then(outcomes, |path, last| known(path, last.is_some().into()))
            }
            Negate(_) | Arithmetic(..) | Range { .. } | Part(..) | Sum(_) | Copies(..) | Call(..) | Builtin(..) => {
                self.strictly(expression, path)
            }
            _ => self.with_real_evaluator(expression, path),
        }
    }

    /// Hands the expression to the real evaluator if all that it reads is known.
    fn with_real_evaluator(&self, expression: &Expr, path: Path) -> Attempt<Outcomes> {
        let Subject { machine, oracle, .. } = self.subject;
        if let Some(bindings) = self.known_inputs(expression, &path)? {
            oracle.budget().spend(20 * STEPS)?;
            return Ok(vec![(
                path,
                Symbol::Known(machine.evaluate(expression, &self.game().locals, &bindings, *oracle)?),
            )]);
        }
        match &expression.kind {
            ExprKind::Comprehension { clauses, entry } => {
                then(self.entries(clauses, entry, path)?, |path, items| Ok(vec![(path, Symbol::Items(items.into()))]))
            }
            _ => self.strictly(expression, path),
        }
    }

    /// The locals that the expression reads, if they are all known.
    fn known_inputs(&self, expression: &Expr, path: &Path) -> Attempt<Option<Vec<(LocalId, Value)>>> {
        let mut bindings = Vec::new();
        for local in expression.free_locals() {
            let value = match &path.locals[local.index()] {
                Some(symbol) => symbol.known().cloned(),
                None => self.steady_value(local)?,
            };
            let Some(value) = value else { return Ok(None) };
            bindings.push((local, value));
        }
        Ok(Some(bindings))
    }

    /// The value of one of the game's locals, if it is an unchanging argument or a `let` of nothing else.
    fn steady_value(&self, local: LocalId) -> Attempt<Option<Value>> {
        let cached = self.steady.borrow()[local.index()].clone();
        let Some(line) = self.game().let_of(local).filter(|_| cached.is_none()) else { return Ok(cached) };
        let (line, mut bindings) = (&self.game().lets[line], Vec::new());
        for read in line.value.free_locals() {
            let Some(value) = self.nested(|| self.steady_value(read))? else { return Ok(None) };
            bindings.push((read, value));
        }
        let value = self.subject.machine.evaluate(&line.value, &self.game().locals, &bindings, self.subject.oracle)?;
        self.steady.borrow_mut()[local.index()] = Some(value.clone());
        Ok(Some(value))
    }

    fn local(&self, local: LocalId, path: Path) -> Attempt<Outcomes> {
        if let Some(symbol) = path.locals[local.index()].clone() {
            return Ok(vec![(path, symbol)]);
        }
        if let Some(value) = self.steady_value(local)? {
            return Ok(vec![(path, Symbol::Known(value))]);
        }
        let line = &self.game().lets[self.game().let_of(local).expect("only a `let` is read before it is bound")];
        then(self.evaluate(&line.value, path)?, |mut path, symbol| {
            path.bind(&line.pattern, symbol, &line.value.span)?;
            self.local(local, path)
        })
    }

    /// Evaluates all the operands, and then the operation.
    fn strictly(&self, expression: &Expr, path: Path) -> Attempt<Outcomes> {
        use ExprKind::*;
        let (oracle, span) = (self.subject.oracle, &expression.span);
        then(self.evaluate_all(expression.children(), path)?, |mut path, operands| {
            let symbol = match (&expression.kind, &operands[..]) {
                (Call(function, _), _) => self.call(*function, &operands, expression)?,
                (Builtin(builtin, _), _) => return operators::builtin(builtin, &operands, path, span, oracle),
                (Negate(_), [a]) => Symbol::integer(a.form(span)?.negated()),
                (Arithmetic(operator, ..), [a, b]) => {
                    operators::arithmetic(*operator, a, b, &mut path, span, oracle.budget())?
                }
                (Range { inclusive, .. }, [from, to, step @ ..]) => {
                    operators::range(from, to, *inclusive, step.first(), span)?
                }
                (List(_) | Tuple(_), _) => Symbol::Items(Rc::from(operands)),
                (Field(_, field), [tuple]) => entry(tuple, Some(*field), expression)?,
                (Index(..), [list @ Symbol::Items(_), Symbol::Known(index)]) => {
                    entry(list, index.as_usize(), expression)?
                }
                (Part(game, _), _) => Symbol::Heaps(vec![self.heap(*game, &operands, &path, expression)?]),
                (Sum(_), _) => self.sum(operands.iter().cloned(), &path, expression)?,
                (SumOf(_), [list]) => self.sum(list.entries(span)?, &path, expression)?,
                (
                    Copies(..),
                    [Symbol::Known(Value::Int(copies @ 0..)), heaps] | [heaps, Symbol::Known(Value::Int(copies @ 0..))],
                ) => self.sum((0..*copies).map(|_| heaps.clone()), &path, expression)?,
                _ => return Err(nonlinear(span)),
            };
            Ok(vec![(path, symbol)])
        })
    }

    /// A call that the normal form has kept is recursive or very long, so it is only run on known arguments.
    fn call(&self, function: FunctionId, arguments: &[Symbol], call: &Expr) -> Attempt<Symbol> {
        let values: Option<Vec<_>> = arguments.iter().map(|symbol| symbol.known().cloned()).collect();
        let values = values.ok_or_else(|| nonlinear(&call.span))?;
        Ok(Symbol::Known(self.subject.machine.call(function, &values, self.subject.oracle)?))
    }

    /// The size of a part, which must be a position of the same game with the same unchanging arguments.
    fn heap(&self, game: GameId, arguments: &[Symbol], path: &Path, part: &Expr) -> Attempt<Form> {
        let Subject { heap, arguments: own, .. } = self.subject;
        let is_same = |(index, argument): (usize, &Symbol)| index == *heap || argument.known() == Some(&own[index]);
        if game != self.subject.game || !arguments.iter().enumerate().all(is_same) {
            return Err(other_kind("a move leads to another game, or changes another argument", &part.span));
        }
        let size = arguments[*heap].form(&part.span)?;
        path.insist(size.offset(-self.least_heap)?, "a move may leave a heap that is too small", &part.span)?;
        Ok(size)
    }

    /// The heaps of a position.
    pub fn heaps(&self, position: Symbol, path: &Path, at: &Expr) -> Attempt<Vec<Form>> {
        let position = match position {
            Symbol::Heaps(heaps) => return Ok(heaps),
            Symbol::Known(Value::Position(position)) => position,
            _ => return Err(nonlinear(&at.span)),
        };
        let mut heaps = Vec::new();
        for term in position.terms() {
            let arguments: Vec<_> = term.part.arguments.iter().cloned().map(Symbol::Known).collect();
            let copies = term.copies.as_usize().unwrap_or(usize::MAX).min(MOST_PARTS + 1);
            heaps.extend(std::iter::repeat_n(self.heap(term.part.game.id, &arguments, path, at)?, copies));
        }
        Ok(heaps)
    }

    fn sum(&self, positions: impl Iterator<Item = Symbol>, path: &Path, at: &Expr) -> Attempt<Symbol> {
        let mut heaps = Vec::new();
        for position in positions {
            self.subject.oracle.budget().spend(STEPS)?;
            heaps.extend(self.heaps(position, path, at)?);
            if heaps.len() > MOST_PARTS {
                return Err(other_kind(format!("a move leaves more than {MOST_PARTS} heaps"), &at.span));
            }
        }
        Ok(Symbol::Heaps(heaps))
    }
}

fn entry(whole: &Symbol, index: Option<usize>, at: &Expr) -> Attempt<Symbol> {
    let mut entries = whole.entries(&at.span)?;
    index.and_then(|index| entries.nth(index)).ok_or_else(|| may_fail("an index may be out of range", &at.span))
}
