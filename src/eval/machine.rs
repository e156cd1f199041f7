//! The machine: the program with its compiled code, its constants and its memoised calls.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use hashbrown::HashMap;

use super::code::Code;
use super::compile::{self, Routine};
use super::event::{Event, Flow, Narrowing, Oracle, Receiver};
use super::fault;
use crate::budget::Budget;
use crate::diagnostic::{Error, Result};
use crate::limits;
use crate::program::{Claim, ConstantId, Expr, FunctionId, Local, LocalId, Program, Query, Script};
use crate::value::{GameId, GameTag, Part, Position, Type, Value};

/// Rules may ask the solver, which runs rules, so everything here is shared and nothing stays borrowed during a run.
#[derive(Default)]
pub struct Machine {
    pub program: Program,
    routines: RefCell<Vec<Vec<Option<Rc<Code>>>>>,
    functions: RefCell<Vec<Option<Rc<Code>>>>,
    constants: Rc<RefCell<Vec<Constant>>>,
    memos: Rc<RefCell<Vec<Memo>>>,
    /// Calls and runs that have begun and not ended.
    pub(super) depth: Cell<usize>,
}

type Memo = HashMap<Box<[Value]>, Value>;

#[derive(Clone, Default)]
enum Constant {
    #[default]
    Unset,
    Evaluating,
    Set(Value),
}

/// The entry of a table that grows with the program.
#[inline]
fn slot<T: Default>(table: &mut Vec<T>, index: usize) -> &mut T {
    if index >= table.len() {
        table.resize_with(index + 1, T::default);
    }
    &mut table[index]
}

fn ignore(_: Event<'_>) -> Result<Flow> {
    Ok(Flow::Continue)
}

impl Machine {
    /// A machine for a program whose definitions mean the same as this one's. The two share what they have worked out.
    pub fn with_program(&self, program: Program) -> Self {
        Self { program, constants: Rc::clone(&self.constants), memos: Rc::clone(&self.memos), ..Self::default() }
    }

    /// The value of a constant that has been worked out.
    pub fn known_constant(&self, id: ConstantId) -> Option<Value> {
        if let Constant::Set(value) = self.constants.borrow().get(id.0 as usize)? { Some(value.clone()) } else { None }
    }

    /// Reports each move of a part: its terms, then its label.
    pub fn moves(&self, game: GameId, arguments: &[Value], oracle: &dyn Oracle, receiver: &mut Receiver) -> Result<()> {
        self.run(self.routine(game, Routine::Moves), arguments, &[], oracle, receiver).map(drop)
    }

    /// Reports some of the moves of a part that has too many.
    pub fn narrowed_moves(
        &self,
        part: &Part,
        narrowing: &Narrowing,
        oracle: &dyn Oracle,
        receiver: &mut Receiver,
    ) -> Result<()> {
        let inputs = [Value::from(narrowing.ends), Value::list(narrowing.hints.clone())];
        self.run(self.routine(part.game.id, Routine::NarrowedMoves), &part.arguments, &inputs, oracle, receiver)
            .map(drop)
    }

    /// Reports the moves of one line whose label has these arguments, which must have the label's types.
    pub fn labelled_moves(
        &self,
        part: &Part,
        (line, label): (usize, &[Value]),
        oracle: &dyn Oracle,
        receiver: &mut Receiver,
    ) -> Result<()> {
        self.run(self.routine(part.game.id, Routine::Labelled(line)), &part.arguments, label, oracle, receiver)
            .map(drop)
    }

    /// Reports the labels that the `strategy` lines propose.
    pub fn strategy(&self, part: &Part, target: Value, oracle: &dyn Oracle, receiver: &mut Receiver) -> Result<()> {
        self.run(self.routine(part.game.id, Routine::Strategy), &part.arguments, &[target], oracle, receiver).map(drop)
    }

    /// Reports the first `reduce` line that applies, if one does, as a move.
    pub fn reduce(
        &self,
        game: GameId,
        arguments: &[Value],
        oracle: &dyn Oracle,
        receiver: &mut Receiver,
    ) -> Result<()> {
        self.run(self.routine(game, Routine::Reduce), arguments, &[], oracle, receiver).map(drop)
    }

    /// The index and the answer of the first `formula` line with this claim that applies.
    pub fn formula(
        &self,
        game: GameId,
        arguments: &[Value],
        claim: Claim,
        oracle: &dyn Oracle,
    ) -> Result<Option<(usize, Value)>> {
        let mut answer = None;
        self.run(self.routine(game, Routine::Formula(claim)), arguments, &[], oracle, &mut |event| {
            if let Event::Answer { line, value } = event {
                answer = Some((line, value.clone()));
            }
            Ok(Flow::Continue)
        })?;
        Ok(answer)
    }

    /// Checks that the arguments make a position of the game.
    #[inline]
    pub fn admit(&self, game: GameId, arguments: &[Value], oracle: &dyn Oracle) -> Result<()> {
        let rules = self.program.game(game);
        for (parameter, argument) in rules.parameters().iter().zip(arguments) {
            if matches!(argument, Value::Int(0..) | Value::Board(_)) {
                continue;
            }
            if !argument.is_natural(&parameter.ty) {
                return Err(fault::negative_part(rules.name(), parameter, arguments));
            }
            if parameter.ty.mentions(&Type::Position) && argument.position_depth() >= limits::NESTING {
                let limit = limits::NESTING;
                return Err(Error::limit(format!("positions nest more than {limit} deep, which is the limit")));
            }
        }
        if rules.requires.is_empty() {
            return Ok(());
        }
        match self.run(self.routine(game, Routine::Require), arguments, &[], oracle, &mut ignore)? {
            Some(Value::Int(line)) => {
                Err(fault::broken_require(rules.name(), &rules.requires[line as usize].span, arguments))
            }
            _ => Ok(()),
        }
    }

    pub fn part(&self, game: GameId, arguments: &[Value]) -> Part {
        match arguments {
            [Value::Position(inner)] if game == GameId::MISERE => Part::misere(inner.clone()),
            _ => Part { game: self.tag(game), arguments: arguments.into() },
        }
    }

    pub fn position(&self, game: GameId, arguments: &[Value]) -> Position {
        self.part(game, arguments).into()
    }

    pub fn tag(&self, game: GameId) -> Rc<GameTag> {
        Rc::clone(&self.program.game(game).tag)
    }

    /// Evaluates an expression whose free locals are all among `bindings`. It is compiled each time.
    pub fn evaluate(
        &self,
        expression: &Expr,
        locals: &[Local],
        bindings: &[(LocalId, Value)],
        oracle: &dyn Oracle,
    ) -> Result<Value> {
        let (given, inputs): (Vec<LocalId>, Vec<Value>) = bindings.iter().cloned().unzip();
        let code = Rc::new(compile::expression(expression, locals, &given));
        Ok(self.run(code, &[], &inputs, oracle, &mut ignore)?.expect("an expression returns a value"))
    }

    pub fn call(&self, function: FunctionId, arguments: &[Value], oracle: &dyn Oracle) -> Result<Value> {
        if let Some(known) = self.begin_call(function, arguments)? {
            return Ok(known);
        }
        let result = self.run(self.function(function), arguments, &[], oracle, &mut ignore)?;
        let result = result.expect("a function returns a value");
        self.end_call(function, arguments, &result, oracle.budget())?;
        Ok(result)
    }

    pub fn script(&self, script: &Script, oracle: &dyn Oracle, receiver: &mut Receiver) -> Result<()> {
        self.run(Rc::new(compile::script(&self.program, script)), &[], &[], oracle, receiver).map(drop)
    }

    /// Reports a row for each binding of the query's clauses.
    pub fn query(&self, query: &Query, oracle: &dyn Oracle, receiver: &mut Receiver) -> Result<()> {
        self.query_after(0, query, oracle, receiver)
    }

    /// The same, but the expression is not evaluated for the first `skipped` rows.
    pub fn query_after(&self, skipped: u64, query: &Query, oracle: &dyn Oracle, receiver: &mut Receiver) -> Result<()> {
        self.run(Rc::new(compile::query(query, skipped)), &[], &[], oracle, receiver).map(drop)
    }

    pub fn constant(&self, id: ConstantId, oracle: &dyn Oracle) -> Result<Value> {
        let state = slot(&mut self.constants.borrow_mut(), id.0 as usize).clone();
        let definition = self.program.constant(id);
        let name = &definition.name;
        match state {
            Constant::Set(value) => Ok(value),
            Constant::Unset if definition.lazy => self.define(id, oracle),
            Constant::Unset => Err(Error::invalid(format!("`{name}` is needed before its `let` has run"))
                .help(format!("move that `let`, at {}, further up", definition.span))),
            Constant::Evaluating => Err(Error::invalid(format!("`{name}` depends on its own value"))),
        }
    }

    /// Evaluates a constant, unless that has been done.
    pub(super) fn define(&self, id: ConstantId, oracle: &dyn Oracle) -> Result<Value> {
        let set = |state| std::mem::replace(slot(&mut self.constants.borrow_mut(), id.0 as usize), state);
        let definition = self.program.constant(id);
        let result = match set(Constant::Evaluating) {
            Constant::Set(value) => Ok(value),
            _ => oracle.budget().uncounted(|| self.evaluate(&definition.value, &definition.locals, &[], oracle)),
        };
        set(result.as_ref().map_or(Constant::Unset, |value| Constant::Set(value.clone())));
        result
    }

    /// Checks a call's arguments, and gives its result if that is remembered.
    pub(super) fn begin_call(&self, id: FunctionId, arguments: &[Value]) -> Result<Option<Value>> {
        let function = self.program.function(id);
        let mut parameters = function.locals.iter().zip(arguments);
        if let Some((parameter, _)) = parameters.find(|(parameter, argument)| !argument.is_natural(&parameter.ty)) {
            return Err(fault::negative_argument(&function.name, parameter, arguments));
        }
        if !function.recursive {
            return Ok(None);
        }
        Ok(slot(&mut self.memos.borrow_mut(), id.0 as usize).get(arguments).cloned())
    }

    /// Checks a call's result, and remembers it if the function is recursive.
    pub(super) fn end_call(&self, id: FunctionId, arguments: &[Value], result: &Value, budget: &Budget) -> Result<()> {
        let function = self.program.function(id);
        if !result.is_natural(&function.result) {
            let (name, declared, result) = (&function.name, &function.result, result.abridged());
            return Err(Error::invalid(format!("`{name}` gives {result}, but a `{declared}` may not be negative")));
        }
        if function.recursive {
            let mut memos = self.memos.borrow_mut();
            let memo = slot(&mut memos, id.0 as usize);
            if memo.len() == memo.capacity() {
                budget.reserve(2 * memo.allocation_size())?;
            }
            memo.insert(arguments.into(), result.clone());
        }
        Ok(())
    }

    pub(super) fn function(&self, id: FunctionId) -> Rc<Code> {
        let compiled = || Rc::new(compile::function(self.program.function(id)));
        Rc::clone(slot(&mut self.functions.borrow_mut(), id.0 as usize).get_or_insert_with(compiled))
    }

    #[inline]
    fn routine(&self, game: GameId, routine: Routine) -> Rc<Code> {
        let mut routines = self.routines.borrow_mut();
        let compiled = || Rc::new(compile::routine(self.program.game(game), routine));
        Rc::clone(slot(slot(&mut routines, game.index()), routine.index()).get_or_insert_with(compiled))
    }
}
