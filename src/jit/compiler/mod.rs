//! Typed rules to Cranelift's instructions: a partial evaluator that works out now whatever no move changes.
//!
//! The files of this folder each add the methods for one part of the language to the one [`Compiler`].

mod arithmetic;
mod bits;
mod boards;
mod builtins;
mod cache;
mod calls;
mod canonical;
mod clauses;
mod comparison;
mod constants;
mod control;
mod domain;
mod expression;
mod lists;
mod lookup;
mod loops;
mod masks;
mod memo;
mod moves;
mod numerals;
mod planes;
mod planning;
mod recursion;
mod sets;
mod sieve;
mod sorting;
mod storage;
mod stretch;
mod text;

use std::collections::HashMap;
use std::rc::Rc;

use cranelift_codegen::ir::{self, InstBuilder, types::I64};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};

pub use moves::Sink;
pub use storage::MOST_FIELDS;
pub use stretch::{Stretch, Term};

use super::callout::Callout;
use super::grid::Grid;
use super::machine_code;
use super::memory::FIRST_FREE;
use super::operand::Operand;
use super::pages::Pages;
use super::routine::Routine;
use super::stop::Stop;
use super::word::Word;
use crate::decline::{Attempt, Reason, Unanswered, decline};
use crate::diagnostic::Span;
use crate::jit::runtime::Runtime;
use crate::program::{ConstantId, Function, Game, Local};
use crate::shape;
use crate::value::{Type, Value};

/// Cranelift takes some microseconds for each.
const MOST_INSTRUCTIONS: usize = 30_000;

/// In one game's rules.
const MOST_EXPRESSIONS: usize = 2_000;

/// Expressions and loops inside one another, counted through inlined functions.
const MOST_NESTING: usize = 200;

/// The types that make up one type.
const MOST_TYPE_NODES: usize = 100;

/// Words in one list that the code builds.
const MOST_CAPACITY: usize = 1 << 22;

/// What the compiler assumes, which an engine takes back when they fail.
#[derive(Clone, Copy)]
pub struct Assumptions {
    /// The words of each list's buffer.
    capacity: usize,
    /// Unless it is 0, sets of integers are masks of so many bits, at least 63.
    pub members: usize,
    /// Whether sets of pairs lie in the grid as boards do.
    pub pairs: bool,
    pub grid: Grid,
    /// How many copies of a loop's body unrolling may make.
    copies: usize,
}

impl Default for Assumptions {
    fn default() -> Self {
        Self { capacity: 1 << 10, members: 0, pairs: false, grid: Grid::default(), copies: 1 << 10 }
    }
}

impl Assumptions {
    /// Changes so that code compiled anew gets past `stop`, if there is a way.
    pub fn overcome(&mut self, stop: Stop) -> bool {
        match stop {
            Stop::BufferFull if self.capacity < MOST_CAPACITY => self.capacity *= 16,
            _ => return false,
        }
        true
    }
}

pub fn unsupported<T>(what: &str) -> Attempt<T> {
    decline(Reason::Unsupported, format!("there is no machine code for {what}"))
}

fn too_long<T>() -> Attempt<T> {
    decline(Reason::TooLarge, "the rules are too long to compile")
}

/// Declines a type that is too deep or too wide to follow by recursion.
fn require_simple(ty: &Type) -> Attempt {
    let mut pending = smallvec::SmallVec::<[_; 8]>::from_slice(&[ty]);
    for _ in 0..=MOST_TYPE_NODES {
        match pending.pop() {
            None => return Ok(()),
            Some(Type::List(entry) | Type::Set(entry)) => pending.push(entry),
            Some(Type::Tuple(fields)) => pending.extend(fields.iter()),
            Some(_) => {}
        }
    }
    unsupported("a value of so large a type")
}

/// Emits the code for one entry.
pub type Body<'b> = dyn FnMut(&mut Compiler<'_>, Operand) -> Attempt + 'b;

/// Whose locals an expression reads.
#[derive(Clone)]
enum Owner {
    Game(Rc<Game>),
    Function(Rc<Function>),
}

#[derive(Clone)]
struct Bindings {
    owner: Owner,
    /// `None` for a game's `let` that has not been evaluated on every path to here.
    bound: Vec<Option<Operand>>,
    /// Whether it is made once for each position.
    outermost: bool,
}

impl Bindings {
    fn new(owner: Owner, arguments: &[Operand]) -> Self {
        let mut bindings = Self { owner, bound: arguments.iter().cloned().map(Some).collect(), outermost: false };
        bindings.bound.resize(bindings.locals().len(), None);
        bindings
    }

    fn locals(&self) -> &[Local] {
        match &self.owner {
            Owner::Game(game) => &game.locals,
            Owner::Function(function) => &function.locals,
        }
    }

    fn game(&self) -> Option<Rc<Game>> {
        match &self.owner {
            Owner::Game(game) => Some(game.clone()),
            Owner::Function(_) => None,
        }
    }
}

pub struct Compiler<'a> {
    builder: FunctionBuilder<'a>,
    runtime: &'a Runtime<'a>,
    assumptions: Assumptions,
    /// The code's four parameters.
    memory: ir::Value,
    table: ir::Value,
    host: ir::Value,
    serve: (ir::SigRef, ir::Value),
    /// The block that returns each stop.
    exits: Vec<(Stop, ir::Block)>,
    allotted: usize,
    /// What lies in memory before the first run, and where.
    images: Vec<(usize, Vec<i64>)>,
    callouts: Vec<Callout>,
    constants: HashMap<ConstantId, Operand>,
    lookups: Vec<(Value, cache::Lookup)>,
    tables: Vec<(cache::Table, usize)>,
    bindings: Bindings,
    /// Those around the next instruction, the outermost first.
    recursions: Vec<cache::Recursion>,
    /// Tells the position in hand from those that the same run of the code had before. It is not zero.
    serial: Word,
    /// The branches and loops around the next instruction.
    depth: usize,
    /// The loops among them.
    loops: usize,
    /// The copies that unrolling makes of the next instruction.
    copies: usize,
    nesting: usize,
}

/// The routine that `body` emits for the rules of `game`, with whatever `body` gives.
pub fn compile<T>(
    game: &Rc<Game>,
    assumptions: &mut Assumptions,
    runtime: &Runtime<'_>,
    mut body: impl FnMut(&mut Compiler<'_>) -> Attempt<T>,
) -> Attempt<(Routine, T)> {
    if shape::Body::Game(game.tag.id).expressions(runtime.program).nth(MOST_EXPRESSIONS).is_some() {
        return too_long();
    }
    loop {
        match attempt(game, *assumptions, runtime, &mut body) {
            Err(Unanswered::Declined(why)) if why.reason == Reason::TooLarge && assumptions.copies > 1 => {
                assumptions.copies /= 32
            }
            result => return result,
        }
    }
}

fn attempt<T>(
    game: &Rc<Game>,
    assumptions: Assumptions,
    runtime: &Runtime<'_>,
    body: &mut impl FnMut(&mut Compiler<'_>) -> Attempt<T>,
) -> Attempt<(Routine, T)> {
    let Some(isa) = machine_code::host_machine() else { return unsupported("this processor") };
    let mut function =
        ir::Function::with_name_signature(ir::UserFuncName::default(), machine_code::signature(&*isa, 4));
    let mut scratch = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(&mut function, &mut scratch);
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let [memory, table, host, serve] = std::array::from_fn(|index| builder.block_params(entry)[index]);
    let serve = (builder.import_signature(machine_code::signature(&*isa, 2)), serve);
    let mut compiler = Compiler {
        builder,
        runtime,
        assumptions,
        memory,
        table,
        host,
        serve,
        exits: Vec::new(),
        allotted: FIRST_FREE,
        images: Vec::new(),
        callouts: Vec::new(),
        constants: HashMap::new(),
        lookups: Vec::new(),
        tables: Vec::new(),
        bindings: Bindings::new(Owner::Game(game.clone()), &[]),
        recursions: Vec::new(),
        serial: Word::ONE,
        depth: 0,
        loops: 0,
        copies: 1,
        nesting: 0,
    };
    let made = body(&mut compiler)?;
    let Compiler { mut builder, exits, allotted, images, callouts, .. } = compiler;
    let finished = builder.ins().iconst(I64, 0);
    builder.ins().return_(&[finished]);
    for (stop, block) in exits {
        builder.switch_to_block(block);
        let code = builder.ins().iconst(I64, stop.code());
        builder.ins().return_(&[code]);
    }
    builder.seal_all_blocks();
    builder.finalize(isa.frontend_config());

    runtime.budget.require_room(allotted * size_of::<i64>())?;
    let Some(mut memory) = Pages::zeroed(allotted) else {
        return decline(Reason::OutOfMemory, "there is no memory for its code");
    };
    for (at, words) in images {
        memory[at..][..words.len()].copy_from_slice(&words);
    }
    match Routine::link(isa, function, callouts, memory) {
        Some(routine) => Ok((routine, made)),
        None => unsupported("this system"),
    }
}

impl Compiler<'_> {
    /// Goes one level down, unless the code or the compiler's own stack has grown too far. Every recursion in the
    /// compiler either passes through here or follows a type, which [`require_simple`] bounds.
    fn deeper<T>(&mut self, emit: impl FnOnce(&mut Self) -> Attempt<T>) -> Attempt<T> {
        if self.nesting >= MOST_NESTING || self.builder.func.dfg.num_insts() > MOST_INSTRUCTIONS {
            return too_long();
        }
        self.runtime.budget.spend(16)?;
        self.nesting += 1;
        let result = stacker::maybe_grow(256 << 10, 4 << 20, || emit(self));
        self.nesting -= 1;
        result
    }

    /// Emits one more level of an expression, which is blamed if there is no code for it.
    fn nested<T>(&mut self, span: &Span, emit: impl FnOnce(&mut Self) -> Attempt<T>) -> Attempt<T> {
        self.deeper(emit).map_err(|unanswered| match unanswered {
            Unanswered::Declined(why) if why.reason == Reason::Unsupported => why.at(span).into(),
            other => other,
        })
    }

    fn with_bindings<T>(&mut self, bindings: Bindings, emit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.bindings, bindings);
        let result = emit(self);
        self.bindings = outer;
        result
    }
}
