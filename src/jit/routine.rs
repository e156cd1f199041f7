//! Finished machine code, and calling it.
//!
//! The `unsafe` blocks are few, but they trust much: Cranelift, all of `jit/compiler/`, and the instructions that an
//! engine adds (`dense/sink/`, `packed/code.rs` and `packed/packing.rs`). A wrong bound there is a wild access here.
//! That code must divide only by a checked divisor, and address only words that it allotted, behind a check of every
//! index, and cells within the extents that the engine gave it. The evaluator is its safe twin, and the tests hold
//! the two against each other.

use std::ffi::c_void;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use cranelift_codegen::ir;
use cranelift_codegen::isa::OwnedTargetIsa;

use super::callout::{Call, Callout, Failure, Kernel};
use super::machine_code::MachineCode;
use super::memory::{Memory, TURNS};
use super::pages::Pages;
use super::runtime::Runtime;
use super::stop::Stop;
use super::templates;
use crate::budget::Budget;
use crate::diagnostic::{Error, Result};
use crate::theory::FactorTable;

/// Turns of a compiled loop that take as long as one step of the budget.
const TURNS_PER_STEP: u64 = 8;

/// What the code may ask of Rust.
#[derive(Clone, Copy)]
pub(super) enum Request {
    Poll,
    Callout(usize),
    Service(usize),
}

impl Request {
    pub(super) fn code(self) -> i64 {
        match self {
            Self::Poll => 0,
            Self::Callout(index) => -1 - index as i64,
            Self::Service(index) => 1 + index as i64,
        }
    }
}

/// The engine's part in running its code.
pub trait Service {
    fn serve(&mut self, request: usize, memory: &mut Memory) -> Option<Stop>;
}

/// For code that asks for no service.
impl Service for () {
    fn serve(&mut self, _: usize, _: &mut Memory) -> Option<Stop> {
        Some(Stop::Failed)
    }
}

/// Where a request for a callout goes.
#[derive(Clone)]
enum Target {
    Kernel(Kernel),
    /// The index among the [`Calls`].
    Call(usize),
}

/// Machine code with the memory that one thread runs it in.
pub struct Worker {
    code: Arc<MachineCode>,
    targets: Vec<Target>,
    memory: Pages<i64>,
}

/// The code's calls to the evaluator, whose values cannot leave their thread.
#[derive(Default)]
pub struct Calls {
    calls: Vec<Call>,
    factor_table: FactorTable,
}

pub struct Routine {
    pub worker: Worker,
    pub calls: Calls,
}

/// Who runs the code.
pub enum Caller<'a> {
    Evaluator(&'a mut Calls, &'a Runtime<'a>),
    /// A thread without an evaluator. A call to one stops the code with [`Stop::Failed`].
    Thread(&'a Budget),
}

impl<'a> Caller<'a> {
    #[inline]
    pub fn budget(&self) -> &'a Budget {
        match *self {
            Self::Evaluator(_, runtime) => runtime.budget,
            Self::Thread(budget) => budget,
        }
    }
}

impl Routine {
    /// `None` if Cranelift or the system refuses.
    pub(super) fn link(
        isa: OwnedTargetIsa,
        function: ir::Function,
        callouts: Vec<Callout>,
        memory: Pages<i64>,
    ) -> Option<Self> {
        let (code, memory) = templates::code_for(isa, function, memory)?;
        let mut calls = Calls::default();
        let targets = callouts.into_iter().map(|callout| match callout {
            Callout::Kernel(kernel) => Target::Kernel(kernel),
            Callout::Call(call) => {
                calls.calls.push(call);
                Target::Call(calls.calls.len() - 1)
            }
        });
        let targets = targets.collect();
        Some(Self { worker: Worker { code, targets, memory }, calls })
    }

    #[inline]
    pub fn memory(&mut self) -> &mut Memory {
        self.worker.memory()
    }

    /// A copy for another thread: see [`Worker::copy`].
    pub fn worker(&self) -> Option<Worker> {
        self.worker.copy()
    }
}

impl Worker {
    #[inline]
    pub fn memory(&mut self) -> &mut Memory {
        &mut self.memory
    }

    /// Adds zeros to the end of the memory, up to so many words. False if the system refuses.
    pub fn grow_memory(&mut self, words: usize) -> bool {
        self.memory.grown(words).map(|grown| self.memory = grown).is_some()
    }

    /// The same code with a copy of the memory. `None` if the code calls the evaluator, or the system refuses.
    pub fn copy(&self) -> Option<Self> {
        let memory = self.is_self_contained().then(|| self.memory.grown(0))??;
        Some(Self { code: Arc::clone(&self.code), targets: self.targets.clone(), memory })
    }

    /// Whether the code never calls the evaluator.
    pub fn is_self_contained(&self) -> bool {
        self.targets.iter().all(|target| matches!(target, Target::Kernel(_)))
    }

    /// Runs the code once.
    ///
    /// # Safety
    ///
    /// The code takes on trust the words that the engine's instructions load with bounds. So whatever the engine or
    /// `service` has written to the memory must be within those bounds, and every cell that it makes the code address
    /// must lie in `table`.
    #[allow(unsafe_code)]
    #[inline(always)]
    pub unsafe fn run(
        &mut self,
        table: &[AtomicU32],
        service: &mut dyn Service,
        caller: &mut Caller<'_>,
    ) -> Result<Option<Stop>> {
        let memory = std::ptr::from_mut(&mut *self.memory);
        let mut host = Host { memory, targets: &self.targets, service, caller, error: None };
        // SAFETY: see the top of the file, and the caller's promise. The module is alive, and all three pointers
        // outlive the call.
        let code = unsafe { (self.code.entry)(memory.cast(), table.as_ptr(), (&raw mut host).cast(), serve) };
        if let Some(error) = host.error {
            return Err(error);
        }
        charge(&mut self.memory, caller.budget())?;
        Ok(Stop::from_code(code))
    }
}

#[inline]
fn charge(memory: &mut Memory, budget: &Budget) -> Result<()> {
    budget.spend(1 + std::mem::take(&mut memory[TURNS]) as u64 / TURNS_PER_STEP)
}

struct Host<'a, 'c> {
    memory: *mut Memory,
    targets: &'a [Target],
    service: &'a mut dyn Service,
    caller: &'a mut Caller<'c>,
    error: Option<Error>,
}

#[allow(unsafe_code)]
unsafe extern "C" fn serve(host: *mut c_void, request: i64) -> i64 {
    // SAFETY: the code hands back the pointer that `Worker::run` gave it, and waits for this call to return, so
    // nothing else touches the host or the memory.
    let (host, memory) = unsafe {
        let host = &mut *host.cast::<Host<'_, '_>>();
        let memory = &mut *host.memory;
        (host, memory)
    };
    let outcome = match request {
        1.. => return host.service.serve(request as usize - 1, memory).map_or(0, Stop::code),
        0 => charge(memory, host.caller.budget()).map_err(Failure::Budget),
        _ => match (&host.targets[(-1 - request) as usize], &mut *host.caller) {
            (Target::Kernel(kernel), caller) => kernel.run(memory, caller.budget()),
            (&Target::Call(index), Caller::Evaluator(Calls { calls, factor_table }, runtime)) => {
                calls[index].run(memory, factor_table, runtime)
            }
            (Target::Call(_), Caller::Thread(_)) => Err(Failure::Stop(Stop::Failed)),
        },
    };
    match outcome {
        Ok(()) => 0,
        Err(Failure::Stop(stop)) => stop.code(),
        Err(Failure::Budget(error)) => {
            host.error = Some(error);
            Stop::Failed.code()
        }
    }
}
