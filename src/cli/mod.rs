//! The command line: the only code that touches the terminal.

mod arguments;
mod checkpoint;
mod commands;
mod console;
mod flags;
mod graphviz;
mod input;
mod program;
mod progress;
mod prompt;
mod quantity;
mod repl;
mod replace;
mod signals;
mod smt;
mod subject;

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Instant;

use clap::CommandFactory;

use self::arguments::{Arguments, Invocation};
use self::console::Console;
use self::input::Input;
use self::signals::Grace;
use crate::{Error, ErrorKind, Interpreter, Monitor, Result, Watch, report};

/// What Rust itself exits with after a panic.
const PANICKED: u8 = 101;

/// Runs the `grundy` command on the arguments of the process.
pub fn main() -> ExitCode {
    let monitor = Monitor::default();
    let console = Console::new(monitor.clone());
    let arguments = match Arguments::from_words(std::env::args_os()) {
        Ok(arguments) => arguments,
        Err(message) => message.exit(),
    };

    let has_one_clock = matches!(&arguments.invocation, Invocation::Command(command) if command.has_one_clock());
    let timeout = arguments.flags.settings().timeout.filter(|_| has_one_clock);
    let watchdog = Watch::new(Monitor::default(), timeout);
    let saves = matches!(&arguments.invocation, Invocation::Command(command) if command.has_checkpoint());
    let mut grace = Grace::new(monitor.clone(), saves);
    if saves {
        grace.clone().end_on_termination();
    }

    let (finished, exit_code) = mpsc::channel();
    let workers_console = console.clone();
    let worker = move || finished.send(work(&arguments, &monitor, &workers_console));
    if let Err(error) = thread::Builder::new().stack_size(Interpreter::STACK_BYTES).spawn(worker) {
        let error = Error::new(ErrorKind::Memory, format!("cannot start the interpreter: {error}"));
        return ExitCode::from(conclude(Err(error), &console));
    }
    loop {
        match exit_code.recv_timeout(progress::TICK) {
            Ok(code) => return ExitCode::from(code),
            Err(RecvTimeoutError::Timeout) => console.tick(),
            Err(RecvTimeoutError::Disconnected) => return ExitCode::from(PANICKED),
        }
        if let Err(error) = watchdog.poll()
            && !grace.tick()
        {
            return ExitCode::from(conclude(Err(error), &console));
        }
    }
}

/// Does what the arguments ask, and gives the exit code.
fn work(arguments: &Arguments, monitor: &Monitor, console: &Console) -> u8 {
    let started = Instant::now();
    // Freeing the tables can take seconds, and the system is about to do it at once.
    let mut interpreter = ManuallyDrop::new(Interpreter::with_monitor(arguments.flags.settings(), monitor.clone()));
    // The kind of an error that has been reported already.
    let mut failure = None;
    let result = match &arguments.invocation {
        Invocation::Repl(files) => {
            if io::stdin().is_terminal() {
                let monitor = monitor.clone();
                let _ = ctrlc::set_handler(move || monitor.interrupt());
            } else {
                Grace::new(monitor.clone(), false).end_on_interrupt();
            }
            repl::run(&mut interpreter, files, console).map(|kind| failure = kind)
        }
        Invocation::Command(command) => {
            Grace::new(monitor.clone(), command.has_checkpoint()).end_on_interrupt();
            let watch = Watch::new(monitor.clone(), interpreter.settings().timeout);
            interpreter.set_input(Box::new(Input::new(console.clone(), watch)));
            command.execute(&mut interpreter, console)
        }
        Invocation::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "grundy", &mut script);
            console.print(&String::from_utf8_lossy(&script))
        }
    };
    interpreter.take_warnings().iter().for_each(|warning| console.warn(warning));
    let code = conclude(result, console).max(failure.map_or(0, exit_code));
    if arguments.flags.stats {
        console.note(&report::statistics(&interpreter, console.peak_bytes(), started.elapsed()));
    }
    code
}

/// Finishes the output, reports an error if there is one, and gives the exit code.
fn conclude(result: Result<()>, console: &Console) -> u8 {
    match result.and(console.flush()) {
        Ok(()) => 0,
        // A reader that has gone, as `head` does, has all that it wanted.
        Err(error) if error.kind() == ErrorKind::Output && console.is_closed() => 0,
        Err(error) => {
            console.report(&error);
            exit_code(error.kind())
        }
    }
}

fn exit_code(kind: ErrorKind) -> u8 {
    match kind {
        ErrorKind::Usage => 2,
        ErrorKind::Limit | ErrorKind::Timeout | ErrorKind::Memory | ErrorKind::Allowance => 3,
        ErrorKind::Open => 4,
        ErrorKind::Interrupted => signals::exit_code(),
        _ => 1,
    }
}
