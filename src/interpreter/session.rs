//! Loading rules, running statements and evaluating queries.

use std::io::BufRead;
use std::mem::take;
use std::path::Path;
use std::sync::Arc;

use super::guess::Proposal;
use super::settings::Settings;
use crate::budget::{Budget, Monitor};
use crate::checkpoint::Options;
use crate::diagnostic::{Error, Result, Source};
use crate::eval::{Event, Flow, Machine};
use crate::program::{Program, Query, Script};
use crate::solve::{Console, EngineReport, Solver, Tables};
use crate::typing::{Definition, Loaded, Loader};
use crate::value::{Position, Type, Value};

/// What messages call a query.
const QUERY: &str = "<query>";

/// Typing, compiling and dropping walk expressions, whose depth has a limit that needs this much stack.
const STACK_BYTES: usize = 64 << 20;

/// Runs `work` on a stack that is large enough, whatever the caller's.
pub fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_BYTES / 2, STACK_BYTES, work)
}

/// The rules loaded so far, and all that has been worked out from them.
pub struct Interpreter {
    settings: Settings,
    monitor: Monitor,
    pub(super) budget: Budget,
    pub(super) loader: Loader,
    pub(super) machine: Machine,
    pub(super) tables: Tables,
    /// The checkpoint for the next question.
    pub(super) checkpoint: Option<Options>,
    pub(crate) console: Console,
    pub(crate) latest_guess: Option<Proposal>,
}

/// What a run has verified.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// `assert` statements that held.
    pub assertions: u64,
    /// Positions named by `check` statements that passed.
    pub checks: u64,
}

impl Drop for Interpreter {
    fn drop(&mut self) {
        with_stack(|| drop((take(&mut self.tables), take(&mut self.machine), take(&mut self.loader))));
    }
}

impl Interpreter {
    /// A thread with this much stack answers questions in place. On a smaller one, each question maps a stack of its own.
    pub const STACK_BYTES: usize = STACK_BYTES;

    /// An interpreter that knows only the bundled games.
    pub fn new(settings: Settings) -> Self {
        Self::with_monitor(settings, Monitor::default())
    }

    /// An interpreter that a monitor which exists already can interrupt, and that has its [`Environment`](crate::Environment).
    pub fn with_monitor(settings: Settings, monitor: Monitor) -> Self {
        let budget = Budget::new(monitor.clone(), settings.timeout, settings.memory, settings.threads);
        Self {
            tables: Tables::new(settings.engine, settings.rules_only),
            loader: Loader::new(&budget),
            budget,
            machine: Machine::default(),
            console: Console::default(),
            checkpoint: None,
            latest_guess: None,
            settings,
            monitor,
        }
    }

    /// A handle with which another thread can interrupt a question.
    pub fn monitor(&self) -> Monitor {
        self.monitor.clone()
    }

    /// How it answers.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Sets what `read()` reads. Until then the input is empty.
    pub fn set_input(&mut self, input: Box<dyn BufRead>) {
        self.console.set_input(input);
    }

    /// Gives what follows the whole of the timeout. Each question does this as it starts.
    pub fn restart_clock(&self) {
        self.budget.restart();
    }

    /// Does the work of a public method, with the whole of the timeout and enough stack.
    pub(crate) fn question<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.restart_clock();
        with_stack(|| work(self))
    }

    pub(crate) fn budget(&self) -> &Budget {
        &self.budget
    }

    pub(crate) fn program(&self) -> &Program {
        &self.machine.program
    }

    pub(crate) fn loader(&self) -> &Loader {
        &self.loader
    }

    /// Takes these texts for the files of their names, whatever is on disk.
    pub(crate) fn remember(&mut self, sources: Vec<Arc<Source>>) {
        self.loader.remember(sources);
    }

    pub(crate) fn solver(&self) -> Solver<'_> {
        Solver::new(&self.machine, &self.budget, &self.tables, &self.console)
    }

    /// What each engine has done so far, or why it declined: the records behind `--stats`.
    pub fn engine_reports(&self) -> Vec<EngineReport> {
        self.tables.reports(self.program())
    }

    /// Types a main file without running it.
    pub(crate) fn load_file(&mut self, path: &Path) -> Result<Loaded> {
        self.loader.load_file(&mut self.machine.program, path)
    }

    /// Types a main file's text without running it. Messages call it `name`.
    pub(crate) fn load_text(&mut self, name: &str, text: &str) -> Result<Loaded> {
        self.loader.load_text(&mut self.machine.program, name, text)
    }

    /// Types statements from the prompt without running them.
    pub(crate) fn enter(&mut self, name: &str, text: &str) -> Result<Loaded> {
        self.loader.enter(&mut self.machine.program, name, text)
    }

    /// Makes a file's definitions visible to queries, as `use` would.
    pub fn use_file(&mut self, path: &Path) -> Result<()> {
        self.question(|this| {
            let script = this.loader.use_file(&mut this.machine.program, path)?;
            this.run_script(&script, &mut |_| Ok(())).map(drop)
        })
    }

    pub(crate) fn lookup(&mut self, name: &str) -> Result<Option<Definition>> {
        self.loader.lookup(&mut self.machine.program, name)
    }

    /// Runs the statements, and hands each printed line to `print` without its line end.
    pub(crate) fn run(&self, loaded: &Loaded, print: &mut dyn FnMut(&str) -> Result<()>) -> Result<Tally> {
        self.run_script(&loaded.script, print)
    }

    fn run_script(&self, script: &Script, print: &mut dyn FnMut(&str) -> Result<()>) -> Result<Tally> {
        let (solver, mut tally) = (self.solver(), Tally::default());
        self.machine.script(script, &solver, &mut |event| {
            match event {
                Event::Print(values) => {
                    let words: Result<Vec<String>> = values.iter().map(|value| value.printed(&self.budget)).collect();
                    print(&words?.join(" "))?;
                }
                Event::Check(position) if !self.settings.rules_only => {
                    solver.check(position)?;
                    tally.checks += 1;
                }
                Event::Asserted => tally.assertions += 1,
                _ => {}
            }
            Ok(Flow::Continue)
        })?;
        Ok(tally)
    }

    /// Types an expression with clauses.
    pub(crate) fn query(&mut self, text: &str) -> Result<Query> {
        self.loader.query(&mut self.machine.program, QUERY, text).map_err(|error| self.advise_on_bare_name(text, error))
    }

    /// Visits each binding of a query, with its variables and the value of its expression.
    pub(crate) fn each(&self, query: &Query, visit: &mut dyn FnMut(&[Value], &Value) -> Result<()>) -> Result<()> {
        self.each_after(0, query, visit)
    }

    /// The same, but the first `skipped` bindings come with a stand-in for the value.
    pub(super) fn each_after(
        &self,
        skipped: u64,
        query: &Query,
        visit: &mut dyn FnMut(&[Value], &Value) -> Result<()>,
    ) -> Result<()> {
        self.machine.query_after(skipped, query, &self.solver(), &mut |event| {
            if let Event::Row([variables @ .., value]) = event {
                visit(variables, value)?;
            }
            Ok(Flow::Continue)
        })
    }

    /// The value of an expression.
    pub(crate) fn evaluate(&mut self, text: &str) -> Result<Value> {
        let query = self.query(text)?;
        self.only_value(&query)
    }

    /// The position that an expression gives.
    pub(crate) fn position(&mut self, text: &str) -> Result<Position> {
        let query = self.query(text)?;
        require_positions(&query)?;
        Ok(self.only_value(&query)?.as_position().cloned().unwrap_or_else(Position::end))
    }

    pub(crate) fn only_value(&self, query: &Query) -> Result<Value> {
        let (span, mut only) = (&query.expression.span, None);
        self.each(query, &mut |_, value| match only.replace(value.clone()) {
            None => Ok(()),
            Some(_) => Err(Error::invalid("expected one value, but the clauses give several")
                .at(span)
                .help("`table` takes a family of positions; `sum(... for ...)` adds them up")),
        })?;
        only.ok_or_else(|| Error::invalid("expected one value, but the clauses give none").at(span))
    }
}

pub(super) fn require_positions(query: &Query) -> Result<()> {
    if query.expression.ty == Type::Position {
        return Ok(());
    }
    let error = Error::invalid(format!("expected a position, but this has type `{}`", query.expression.ty));
    Err(error.at(&query.expression.span).help("a position is a game with its arguments, such as `nim(3) + nim(4)`"))
}
