//! Compiled code: operations on numbered registers.

use std::cell::RefCell;
use std::ops::Range;

use crate::builtins::Builtin;
use crate::diagnostic::Span;
use crate::program::{Comparison, ConstantId, FunctionId};
use crate::theory::Outcome;
use crate::value::{Arithmetic, Collective, GameId, Value};

/// An index into the registers. Local `i` lives in register `i`.
pub type Register = u32;

/// An index into the operations.
pub type Address = u32;

/// Neighbouring registers, which can be lent out as a slice.
#[derive(Clone, Copy, Debug)]
pub struct Registers {
    pub first: Register,
    pub count: u32,
}

impl Registers {
    pub fn range(self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }
}

#[derive(Clone, Debug)]
pub enum Op {
    Copy {
        to: Register,
        from: Register,
    },
    Constant {
        to: Register,
        constant: ConstantId,
    },
    /// Evaluates a constant at its line.
    Define(ConstantId),
    Add {
        to: Register,
        a: Register,
        b: Register,
    },
    Subtract {
        to: Register,
        a: Register,
        b: Register,
    },
    Arithmetic {
        operator: Arithmetic,
        to: Register,
        a: Register,
        b: Register,
    },
    Least {
        to: Register,
        a: Register,
        b: Register,
    },
    Greatest {
        to: Register,
        a: Register,
        b: Register,
    },
    Collective {
        operator: Collective,
        to: Register,
        a: Register,
        b: Register,
    },
    Range {
        to: Register,
        from: Register,
        last: Register,
        step: Register,
        inclusive: bool,
    },
    Length {
        to: Register,
        whole: Register,
    },
    Index {
        to: Register,
        whole: Register,
        index: Register,
    },
    Slice {
        to: Register,
        whole: Register,
        from: Register,
        last: Option<Register>,
        inclusive: bool,
    },
    Field {
        to: Register,
        tuple: Register,
        index: u32,
    },
    Tuple {
        to: Register,
        fields: Registers,
    },
    /// Starts a list, in the buffer of the register's last one if nothing else holds that.
    NewList {
        to: Register,
    },
    Push {
        list: Register,
        entry: Register,
    },
    /// Turns a list into the set of its entries.
    IntoSet {
        list: Register,
    },
    /// Copies a value that is about to be updated, likewise into the old buffer.
    Duplicate {
        to: Register,
        from: Register,
    },
    Update {
        whole: Register,
        path: Registers,
        update: Option<Arithmetic>,
        value: Register,
    },
    Builtin {
        to: Register,
        builtin: &'static Builtin,
        arguments: Registers,
    },

    /// Checks `nat` and `require`.
    Admit {
        game: GameId,
        arguments: Registers,
    },
    Part {
        to: Register,
        game: GameId,
        arguments: Registers,
    },
    /// Adds up a list of positions.
    Sum {
        to: Register,
        list: Register,
    },
    Copies {
        to: Register,
        position: Register,
        copies: Register,
    },
    /// If the part's value is at hand, jumps with that, or with whether it has the `outcome`.
    Prefetched {
        to: Register,
        game: GameId,
        arguments: Registers,
        outcome: Option<Outcome>,
        target: Address,
    },
    /// Takes several turns of a counting loop at once, and jumps, if the values of their parts are at hand.
    FoldPrefetched(Box<PrefetchedFold>),
    PartValue {
        to: Register,
        game: GameId,
        arguments: Registers,
    },
    PartOutcome {
        to: Register,
        game: GameId,
        arguments: Registers,
    },
    /// Whether the part's outcome is the given one.
    PartIs {
        to: Register,
        game: GameId,
        arguments: Registers,
        outcome: Outcome,
    },

    Jump(Address),
    JumpIf {
        flag: Register,
        is: bool,
        target: Address,
    },
    JumpIfCompared {
        comparison: Comparison,
        a: Register,
        b: Register,
        is: bool,
        target: Address,
    },
    /// Enters `body` with the next integer up to `last`, if there is one.
    Count {
        variable: Register,
        next: Register,
        last: Register,
        body: Address,
    },
    /// Enters `body` with the next entry of a sequence, if there is one.
    Each {
        variable: Register,
        sequence: Register,
        cursor: Register,
        body: Address,
    },
    /// Runs a game's `let` unless `done`, and leaves in `back` where to resume.
    Force {
        done: Register,
        back: Register,
        target: Address,
    },
    Resume {
        back: Register,
    },
    Call {
        to: Register,
        function: FunctionId,
        arguments: Registers,
    },
    Return(Register),
    Halt,

    /// Refuses a loop of a `move` line that could never finish. If `exact`, each of its turns is one move.
    Expect {
        turns: Register,
        exact: bool,
    },
    /// Cuts a long range down to the hints and the ends.
    Narrow {
        to: Register,
        sequence: Register,
        ends: Register,
        hints: Register,
    },
    /// Whether a list picks one entry from each of some collections.
    IsChoice {
        to: Register,
        entry: Register,
        collections: Register,
    },
    EmitPart {
        game: GameId,
        arguments: Registers,
        copies: Register,
    },
    EmitPosition(Register),
    EmitMove {
        line: u32,
        label: Registers,
    },
    EmitAnswer {
        line: u32,
        value: Register,
    },
    EmitClause {
        index: u32,
        value: Register,
    },
    EmitRow(Registers),
    Print(Registers),
    Check(Register),
    Asserted,
    /// An `assert` has failed, on a comparison of these sides if it has them.
    Fail {
        sides: Option<(Register, Register)>,
    },
}

impl Op {
    pub fn target_mut(&mut self) -> Option<&mut Address> {
        match self {
            Self::Jump(target)
            | Self::JumpIf { target, .. }
            | Self::JumpIfCompared { target, .. }
            | Self::Force { target, .. }
            | Self::Prefetched { target, .. }
            | Self::Count { body: target, .. }
            | Self::Each { body: target, .. } => Some(target),
            Self::FoldPrefetched(fold) => Some(&mut fold.target),
            _ => None,
        }
    }
}

/// A loop that only gathers the values of parts, one of whose arguments is its counter.
#[derive(Clone, Debug)]
pub struct PrefetchedFold {
    pub total: Register,
    pub gathering: Gathering,
    pub game: GameId,
    pub arguments: Registers,
    /// The index of the argument that counts.
    pub counter: usize,
    /// As in the loop's [`Op::Count`].
    pub next: Register,
    pub last: Register,
    pub target: Address,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gathering {
    Sum,
    Xor,
    Count(Outcome),
}

/// Where an operation comes from, for error messages.
#[derive(Debug)]
pub struct Site {
    pub span: Span,
    /// The innermost of [`Code::bindings`] that is in scope.
    pub scope: Option<u32>,
}

/// A name that a clause has bound.
#[derive(Debug)]
pub struct Binding {
    pub name: String,
    pub register: Register,
    pub outer: Option<u32>,
}

/// The game or function that some code belongs to.
#[derive(Debug)]
pub struct Owner {
    pub name: String,
    pub arity: usize,
}

#[derive(Debug)]
pub struct Code {
    pub ops: Vec<Op>,
    /// One for each operation.
    pub sites: Vec<Site>,
    pub bindings: Vec<Binding>,
    pub owner: Option<Owner>,
    /// Where the inputs that follow the parameters go.
    pub inputs: Vec<Register>,
    /// The registers before the first run, with the literals in place.
    pub initial: Vec<Value>,
    /// Registers of finished runs. Using them again saves loading literals, and keeps buffers and hoisted values.
    pub spare: RefCell<Vec<Vec<Value>>>,
}

impl Code {
    const SPARE_FRAMES: usize = 8;

    #[inline]
    pub fn take_registers(&self) -> Vec<Value> {
        self.spare.borrow_mut().pop().unwrap_or_else(|| self.initial.clone())
    }

    #[inline]
    pub fn give_back(&self, registers: Vec<Value>) {
        let mut spare = self.spare.borrow_mut();
        if spare.len() < Self::SPARE_FRAMES {
            spare.push(registers);
        }
    }
}
