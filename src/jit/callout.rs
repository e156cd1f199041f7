//! What compiled code leaves to Rust: turning boards, and the functions and built-ins that have no code of their own.

use smallvec::SmallVec;

use super::grid::Grid;
use super::memory::{self, Image, Memory, OUTSIDE, Unfit};
use super::runtime::Runtime;
use super::stop::Stop;
use super::turning;
use crate::budget::Budget;
use crate::builtins::Builtin;
use crate::builtins::BuiltinId;
use crate::diagnostic::{Error, ErrorKind};
use crate::program::FunctionId;
use crate::theory::FactorTable;
use crate::value::{Type, Value};

pub enum Callout {
    Kernel(Kernel),
    Call(Call),
}

/// Work on words alone, which any thread can do.
#[derive(Clone)]
pub enum Kernel {
    /// Turns the board that lies at `at`, in a grid of 64 squares or more.
    Canonical { at: usize, grid: Grid },
}

/// A call to the evaluator. It leaves its result at `result`, in at most `capacity` words.
pub struct Call {
    pub callee: Callee,
    pub arguments: Vec<Argument>,
    pub ty: Type,
    pub result: usize,
    pub capacity: usize,
    pub grid: Grid,
}

#[derive(Clone, Copy)]
pub enum Callee {
    Builtin(&'static Builtin),
    Function(FunctionId),
}

pub enum Argument {
    Known(Value),
    At(usize, Type),
}

pub enum Failure {
    Stop(Stop),
    Budget(Error),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        if matches!(error.kind(), ErrorKind::Invalid | ErrorKind::Limit) {
            Self::Stop(Stop::Failed)
        } else {
            Self::Budget(error)
        }
    }
}

impl Kernel {
    #[inline]
    pub fn run(&self, memory: &mut Memory, budget: &Budget) -> Result<(), Failure> {
        match self {
            Self::Canonical { at, grid } => {
                let turned = turning::canonical(&mut memory[*at..][..grid.limbs()], *grid);
                turned.map_err(|extent| stop_for(Unfit::OffGrid(extent), memory))?;
                Ok(budget.spend(grid.limbs() as u64)?)
            }
        }
    }
}

impl Call {
    pub fn run(
        &self,
        memory: &mut Memory,
        factor_table: &mut FactorTable,
        runtime: &Runtime<'_>,
    ) -> Result<(), Failure> {
        if let (Callee::Builtin(builtin), &[Argument::At(at, _)]) = (self.callee, &self.arguments[..])
            && let Some(list) = match builtin.id {
                BuiltinId::Factors => factor_table.factors(memory[at], runtime.budget)?,
                BuiltinId::Divisors => factor_table.divisors(memory[at], runtime.budget)?,
                _ => None,
            }
        {
            let room = memory[self.result..][..self.capacity].get_mut(..2 + list.len());
            let (head, entries) = room.ok_or(Failure::Stop(Stop::BufferFull))?.split_at_mut(2);
            head.copy_from_slice(&[self.result as i64 + 2, list.len() as i64]);
            entries.copy_from_slice(list);
            return Ok(runtime.budget.spend(1 + list.len() as u64 / 4)?);
        }
        let values = self.arguments.iter().map(|argument| match argument {
            Argument::Known(value) => Some(value.clone()),
            Argument::At(at, ty) => memory::read(memory, *at, ty, self.grid),
        });
        let values = values.collect::<Option<SmallVec<[_; 4]>>>().ok_or(Failure::Stop(Stop::Failed))?;
        let value = match self.callee {
            Callee::Builtin(builtin) => (builtin.body)(&values, runtime.oracle)?,
            Callee::Function(function) => runtime.machine.call(function, &values, runtime.oracle)?,
        };
        let image = Image::of(&value, &self.ty, self.result, self.capacity, self.grid);
        let image = image.map_err(|unfit| stop_for(unfit, memory))?;
        memory[self.result..][..image.words.len()].copy_from_slice(&image.words);
        Ok(runtime.budget.spend(4 + image.words.len() as u64)?)
    }
}

#[cold]
fn stop_for(unfit: Unfit, memory: &mut Memory) -> Failure {
    Failure::Stop(match unfit {
        Unfit::NoWords => Stop::Failed,
        Unfit::TooLong => Stop::BufferFull,
        Unfit::OffGrid((rows, columns)) => {
            memory[OUTSIDE..][..2].copy_from_slice(&[rows, columns].map(|side| i64::from(side) - 1));
            Stop::OffGrid
        }
    })
}
