//! Where the code keeps the results of calls, the calls that wait for one, and the tables of constants.

use cranelift_codegen::ir::Block;
use cranelift_frontend::Variable;

use crate::jit::operand::Operand;
use crate::jit::word::Bounds;
use crate::program::FunctionId;
use crate::value::Value;

/// One place for each key, which holds a result and then the key.
#[derive(Clone, Copy)]
pub struct Cache {
    pub address: usize,
    pub result: Bounds,
}

/// A recursive function whose body is being emitted.
#[derive(Clone)]
pub struct Recursion {
    pub function: FunctionId,
    /// For each argument that is no number, its constant value.
    pub constants: Vec<Option<Value>>,
    pub cache: Cache,
    /// The keys of the calls that have begun, and the index of the latest.
    pub stack: usize,
    pub top: Variable,
    pub restart: Block,
}

/// How to tell whether a constant collection has an entry.
#[derive(Clone)]
pub enum Lookup {
    /// A bit for each point of a box.
    Bits {
        sides: Vec<Bounds>,
        table: usize,
    },
    Ascending(Operand),
    Scan,
}

/// Which constant sets the rows of a table hold.
#[derive(PartialEq, Eq)]
pub enum Table {
    /// The first places of so many.
    Below(usize),
    /// The first columns of the grid.
    Left,
    Masks(Vec<Vec<i64>>),
}
