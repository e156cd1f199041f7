//! The loop that runs compiled code. Calls keep their frames on a stack of their own.

use std::cmp::Ordering;
use std::rc::Rc;

use super::code::{Code, Op, Register};
use super::event::{Event, Flow, Oracle, Receiver};
use super::machine::Machine;
use super::{fault, steps};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::limits;
use crate::program::{Comparison, FunctionId};
use crate::theory::Outcome;
use crate::value::{Arithmetic, Value, operators};

struct CallFrame {
    code: Rc<Code>,
    registers: Vec<Value>,
    /// Of the next operation.
    address: usize,
}

/// A frame's address while it runs. Kept apart, it can stay in a register of the processor.
struct Counter<'a> {
    next: usize,
    home: &'a mut usize,
}

impl Drop for Counter<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        *self.home = self.next;
    }
}

/// Why a frame stopped running.
enum Exit {
    Halt,
    Return(Value),
    /// A call whose result is not remembered.
    Call(CallFrame, FunctionId, Register),
}

impl CallFrame {
    #[inline]
    fn new(code: Rc<Code>, arguments: &[Value]) -> Self {
        let mut registers = code.take_registers();
        for (register, argument) in registers.iter_mut().zip(arguments) {
            match *argument {
                Value::Int(word) => store_word(register, word),
                _ => *register = argument.clone(),
            }
        }
        Self { code, registers, address: 0 }
    }

    #[inline]
    fn retire(self) {
        self.code.give_back(self.registers);
    }
}

impl Machine {
    /// Runs code to its end, and gives what it returns.
    ///
    /// Rules that ask the solver about a position come back here through it. Only that nests on the native stack,
    /// which therefore grows on the heap as needed, up to the limit on calls.
    pub(super) fn run(
        &self,
        code: Rc<Code>,
        arguments: &[Value],
        inputs: &[Value],
        oracle: &dyn Oracle,
        receiver: &mut Receiver,
    ) -> Result<Option<Value>> {
        let mut frame = CallFrame::new(code, arguments);
        for (&register, input) in frame.code.inputs.iter().zip(inputs) {
            frame.registers[register as usize] = input.clone();
        }
        let depth = self.depth.get();
        let mut callers = Vec::new();
        let result = stacker::maybe_grow(1 << 20, 16 << 20, || self.drive(&mut frame, &mut callers, oracle, receiver));
        self.depth.set(depth);
        let result = result.map_err(|error| {
            // The innermost frame is the cause, and the outermost holds the position.
            let frames = [&frame].into_iter().chain(callers.first().map(|(caller, ..)| caller));
            let started = frames.filter(|frame| frame.address > 0);
            started.fold(error, |error, frame| fault::locate(error, &frame.code, frame.address - 1, &frame.registers))
        });
        frame.retire();
        result
    }

    fn drive(
        &self,
        frame: &mut CallFrame,
        callers: &mut Vec<(CallFrame, FunctionId, Register)>,
        oracle: &dyn Oracle,
        receiver: &mut Receiver,
    ) -> Result<Option<Value>> {
        let (budget, outside) = (oracle.budget(), self.depth.get());
        loop {
            self.depth.set(outside + callers.len() + 1);
            if self.depth.get() > limits::CALL_DEPTH {
                return Err(fault::too_deep());
            }
            budget.spend(1 + frame.registers.len() as u64 / 64)?;
            match self.execute(frame, oracle, budget, receiver)? {
                Exit::Halt => return Ok(None),
                Exit::Call(callee, function, to) => callers.push((std::mem::replace(frame, callee), function, to)),
                Exit::Return(result) => {
                    let Some((caller, function, to)) = callers.pop() else { return Ok(Some(result)) };
                    let callee = std::mem::replace(frame, caller);
                    let arguments = &callee.registers[..self.program.function(function).arity];
                    self.end_call(function, arguments, &result, budget)?;
                    frame.registers[to as usize] = result;
                    callee.retire();
                }
            }
        }
    }

    fn execute(
        &self,
        frame: &mut CallFrame,
        oracle: &dyn Oracle,
        budget: &Budget,
        receiver: &mut Receiver,
    ) -> Result<Exit> {
        let (ops, registers) = (&frame.code.ops[..], &mut frame.registers[..]);
        let mut counter = Counter { next: frame.address, home: &mut frame.address };
        let address = &mut counter.next;
        macro_rules! at {
            ($register:expr) => {
                registers[$register as usize]
            };
        }
        macro_rules! set {
            ($register:expr, $value:expr) => {{
                let value = $value;
                store(&mut at!($register), value);
            }};
        }
        // An integer goes as a word: a whole value that was just written in pieces is slow to read back.
        macro_rules! copy {
            ($register:expr, $value:expr) => {
                match *$value {
                    Value::Int(word) => store_word(&mut at!($register), word),
                    ref value => set!($register, value.clone()),
                }
            };
        }
        macro_rules! report {
            ($event:expr) => {
                if receiver($event)? == Flow::Stop {
                    return Ok(Exit::Halt);
                }
            };
        }
        loop {
            let op = &ops[*address];
            *address += 1;
            match *op {
                Op::Copy { to, from } => copy!(to, &at!(from)),
                Op::Constant { to, constant } => set!(to, self.constant(constant, oracle)?),
                Op::Define(constant) => drop(self.define(constant, oracle)?),
                Op::Add { to, a, b } => arithmetic(Arithmetic::Add, registers, [to, a, b], budget)?,
                Op::Subtract { to, a, b } => arithmetic(Arithmetic::Subtract, registers, [to, a, b], budget)?,
                Op::Arithmetic { operator, to, a, b } => arithmetic(operator, registers, [to, a, b], budget)?,
                Op::Least { to, a, b } => {
                    copy!(to, &at!(if compare(Comparison::Less, &at!(b), &at!(a), budget)? { b } else { a }));
                }
                Op::Greatest { to, a, b } => {
                    copy!(to, &at!(if compare(Comparison::Less, &at!(a), &at!(b), budget)? { b } else { a }));
                }
                Op::Collective { operator, to, a, b } => set!(to, operator.apply(&at!(a), &at!(b), budget)?),
                Op::Range { to, from, last, step, inclusive } => {
                    set!(to, Value::range(&at!(from), &at!(last), inclusive, &at!(step))?);
                }
                Op::Length { to, whole } => set!(to, at!(whole).length()),
                Op::Index { to, whole, index } => match (&at!(whole), &at!(index)) {
                    (Value::List(entries), &Value::Int(index))
                        if let Some(entry) = usize::try_from(index).ok().and_then(|at| entries.get(at)) =>
                    {
                        copy!(to, entry);
                    }
                    (whole, index) => set!(to, operators::index(whole, index)?),
                },
                Op::Slice { to, whole, from, last, inclusive } => {
                    set!(
                        to,
                        operators::slice(&at!(whole), &at!(from), last.map(|last| &at!(last)), inclusive, budget)?
                    );
                }
                Op::Field { to, tuple, index } => copy!(to, steps::field(&at!(tuple), index as usize)),
                Op::Tuple { to, fields } => set!(to, Value::tuple(registers[fields.range()].to_vec())),
                Op::NewList { to } => steps::refill(&mut at!(to), &[]),
                Op::Push { list, entry } => match at!(entry) {
                    Value::Int(word) => steps::buffer_with_room(&mut at!(list), budget)?.push(Value::Int(word)),
                    ref entry => {
                        let entry = entry.clone();
                        steps::buffer_with_room(&mut at!(list), budget)?.push(entry);
                    }
                },
                Op::IntoSet { list } => steps::into_set(&mut at!(list), budget)?,
                Op::Duplicate { to, from } => match at!(from).clone() {
                    Value::List(entries) => {
                        budget.reserve(size_of_val(&entries[..]))?;
                        steps::refill(&mut at!(to), &entries);
                    }
                    other => set!(to, other),
                },
                Op::Update { whole, path, update, value } => {
                    let mut updated = std::mem::replace(&mut at!(whole), Value::Bool(false));
                    operators::update(&mut updated, &registers[path.range()], update, &at!(value), budget)?;
                    set!(whole, updated);
                }
                Op::Builtin { to, builtin, arguments } => {
                    set!(to, (builtin.body)(&registers[arguments.range()], oracle)?)
                }

                Op::Admit { game, arguments } => self.admit(game, &registers[arguments.range()], oracle)?,
                Op::Part { to, game, arguments } => set!(to, self.position(game, &registers[arguments.range()]).into()),
                Op::Sum { to, list } => set!(to, steps::sum(&at!(list), budget)?.into()),
                Op::Copies { to, position, copies } => {
                    set!(to, steps::position(&at!(position)).times(&at!(copies), budget)?.into());
                }
                Op::Prefetched { to, game, arguments, outcome, target } => {
                    let Some(value) = oracle.prefetched(game, &registers[arguments.range()]) else { continue };
                    match outcome {
                        None => store_word(&mut at!(to), value.into()),
                        Some(outcome) => set!(to, Value::Bool(Outcome::decided(value == 0) == outcome)),
                    }
                    *address = target as usize;
                }
                Op::FoldPrefetched(ref fold) => {
                    if steps::fold_prefetched(fold, registers, oracle)? {
                        *address = fold.target as usize;
                    }
                }
                Op::PartValue { to, game, arguments } => {
                    set!(to, oracle.part_value(game, &registers[arguments.range()])?)
                }
                Op::PartOutcome { to, game, arguments } => {
                    set!(to, oracle.part_outcome(game, &registers[arguments.range()])?.into());
                }
                Op::PartIs { to, game, arguments, outcome } => {
                    set!(to, Value::Bool(oracle.part_outcome(game, &registers[arguments.range()])? == outcome));
                }

                Op::Jump(target) => {
                    // Only `while` jumps back this way.
                    if (target as usize) < *address {
                        budget.spend(1)?;
                    }
                    *address = target as usize;
                }
                Op::JumpIf { flag, is, target } => {
                    if matches!(at!(flag), Value::Bool(flag) if flag == is) {
                        *address = target as usize;
                    }
                }
                Op::JumpIfCompared { comparison, a, b, is, target } => {
                    if compare(comparison, &at!(a), &at!(b), budget)? == is {
                        *address = target as usize;
                    }
                }
                Op::Count { variable, next, last, body } => {
                    match (&at!(next), &at!(last)) {
                        (&Value::Int(word), &Value::Int(last)) if word > last => continue,
                        (&Value::Int(word), Value::Int(_)) if word < i64::MAX => {
                            store_word(&mut at!(variable), word);
                            store_word(&mut at!(next), word + 1);
                        }
                        (entry, last) if entry > last => continue,
                        (entry, _) => {
                            let (entry, after) = (entry.clone(), Arithmetic::Add.apply(entry, &Value::Int(1), budget)?);
                            set!(variable, entry);
                            set!(next, after);
                        }
                    }
                    budget.spend(1)?;
                    *address = body as usize;
                }
                Op::Each { variable, sequence, cursor, body } => {
                    let mut place = word(&at!(cursor)) as u64;
                    if let Value::List(entries) | Value::Set(entries) = &at!(sequence) {
                        let Some(entry) = entries.get(place as usize) else { continue };
                        copy!(variable, entry);
                        place += 1;
                    } else {
                        let Some(entry) = at!(sequence).next_entry(&mut place) else { continue };
                        set!(variable, entry);
                    }
                    store_word(&mut at!(cursor), place as i64);
                    budget.spend(1)?;
                    *address = body as usize;
                }
                Op::Force { done, back, target } => {
                    if matches!(at!(done), Value::Bool(false)) {
                        set!(done, Value::Bool(true));
                        store_word(&mut at!(back), *address as i64);
                        *address = target as usize;
                    }
                }
                Op::Resume { back } => *address = word(&at!(back)) as usize,
                Op::Call { to, function, arguments } => {
                    let arguments = &registers[arguments.range()];
                    match self.begin_call(function, arguments)? {
                        Some(known) => set!(to, known),
                        None => {
                            return Ok(Exit::Call(CallFrame::new(self.function(function), arguments), function, to));
                        }
                    }
                }
                Op::Return(result) => return Ok(Exit::Return(at!(result).clone())),
                Op::Halt => return Ok(Exit::Halt),

                Op::Expect { turns, exact } => {
                    let count = steps::saturated(&at!(turns));
                    if exact {
                        report!(Event::Expect(count));
                    }
                    if count > limits::MOVE_LOOP {
                        return Err(fault::endless_loop(&at!(turns)));
                    }
                }
                Op::Narrow { to, sequence, ends, hints } => {
                    set!(to, steps::narrow(&at!(sequence), word(&at!(ends)), &at!(hints), budget)?);
                }
                Op::IsChoice { to, entry, collections } => {
                    set!(to, Value::Bool(steps::is_choice(&at!(entry), &at!(collections), budget)?));
                }
                Op::EmitPart { game, arguments, copies } => {
                    let (arguments, copies) = (&registers[arguments.range()], &at!(copies));
                    if steps::saturated(copies) > 0 {
                        report!(Event::Part { game, arguments, copies });
                    } else if !matches!(copies, Value::Int(0)) {
                        self.position(game, arguments).times(copies, budget)?;
                    }
                }
                Op::EmitPosition(position) => {
                    for term in steps::position(&at!(position)).terms() {
                        report!(Event::Part {
                            game: term.part.game.id,
                            arguments: &term.part.arguments,
                            copies: &term.copies
                        });
                    }
                }
                Op::EmitMove { line, label } => {
                    report!(Event::Move { line: line as usize, label: &registers[label.range()] })
                }
                Op::EmitAnswer { line, value } => report!(Event::Answer { line: line as usize, value: &at!(value) }),
                Op::EmitClause { index, value } => report!(Event::Clause { index: index as usize, value: &at!(value) }),
                Op::EmitRow(row) => report!(Event::Row(&registers[row.range()])),
                Op::Print(values) => report!(Event::Print(&registers[values.range()])),
                Op::Check(position) => report!(Event::Check(steps::position(&at!(position)))),
                Op::Asserted => report!(Event::Asserted),
                Op::Fail { sides } => return Err(fault::failed_assertion(sides.map(|(a, b)| (&at!(a), &at!(b))))),
            }
        }
    }
}

/// Assigns without a call to the destructor where the old value needs none.
#[inline(always)]
fn store(register: &mut Value, value: Value) {
    if matches!(register, Value::Int(_) | Value::Bool(_)) {
        std::mem::forget(std::mem::replace(register, value));
    } else {
        *register = value;
    }
}

#[inline(always)]
fn store_word(register: &mut Value, word: i64) {
    match register {
        Value::Int(old) => *old = word,
        _ => *register = Value::Int(word),
    }
}

/// The contents of a register that only the compiler's own bookkeeping writes.
#[inline(always)]
fn word(register: &Value) -> i64 {
    register.as_int().unwrap_or_default()
}

#[inline(always)]
fn arithmetic(operator: Arithmetic, registers: &mut [Value], places: [Register; 3], budget: &Budget) -> Result<()> {
    let [to, a, b] = places.map(|register| register as usize);
    match (&registers[a], &registers[b]) {
        (&Value::Int(a), &Value::Int(b)) if let Some(word) = operator.on_words(a, b) => {
            store_word(&mut registers[to], word)
        }
        (a, b) => registers[to] = operator.apply(a, b, budget)?,
    }
    Ok(())
}

#[inline(always)]
fn compare(comparison: Comparison, a: &Value, b: &Value, budget: &Budget) -> Result<bool> {
    let order = || match (a, b) {
        (Value::Int(a), Value::Int(b)) => a.cmp(b),
        _ => a.cmp(b),
    };
    let equal = || match (a, b) {
        (Value::Int(a), Value::Int(b)) => a == b,
        _ => a == b,
    };
    Ok(match comparison {
        Comparison::Equal => equal(),
        Comparison::NotEqual => !equal(),
        Comparison::Less => order() == Ordering::Less,
        Comparison::LessOrEqual => order() != Ordering::Greater,
        Comparison::Greater => order() == Ordering::Greater,
        Comparison::GreaterOrEqual => order() != Ordering::Less,
        Comparison::In => operators::contains(b, a, budget)?,
        Comparison::NotIn => !operators::contains(b, a, budget)?,
    })
}
