//! Carrying out commands, and answering bare expressions.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Parser;
use clap::error::ErrorKind as Misuse;

use super::grammar::{Line, Order, Own, for_prompt, takes_query};
use super::help;
use super::words::{self, Words};
use crate::cli::commands::{Command, play};
use crate::cli::console::Console;
use crate::cli::flags::Flags;
use crate::cli::prompt::Lines;
use crate::cli::replace::replace_file;
use crate::report::{self, Tone};
use crate::session::{Expression, Session, brief, plain};
use crate::{Error, ErrorKind, Interpreter, Result, Settings, resident_bytes};

/// What `:moves` lists without `--all`.
const MOVES_SHOWN: usize = 100;

/// What the commands work on.
pub struct Dispatcher<'a> {
    pub session: Session,
    pub console: &'a Console,
    pub lines: Lines,
    pub grammar: clap::Command,
    /// The files of a `:load` that failed, for `:reload` to try again.
    pub unloaded: Vec<PathBuf>,
}

impl Dispatcher<'_> {
    /// `text` is what follows the colon.
    pub fn command(&mut self, text: &str) -> Result<ControlFlow<()>> {
        let (command, rest) = words::command(&self.grammar, text)?;
        let mut words = Words::of(command, rest);
        if takes_query(command) {
            words.unquote_query();
        }
        self.carry_out(&command.clone(), &words)
    }

    /// A position is solved, a family tabulated, and anything else printed.
    pub fn query(&mut self, text: &str) -> Result<ControlFlow<()>> {
        let (table, _) = words::command(&self.grammar, "table")?;
        let words = Words::of(table, text);
        let expression = if words.flags.is_empty() { text } else { words.arguments.first().map_or("", String::as_str) };
        let kind = match self.session.classify(expression) {
            Ok(kind) => kind,
            Err(_) if ["help", "quit", "exit", "quit()", "exit()", "?"].contains(&text.trim()) => {
                return self.command(text.trim().trim_end_matches("()"));
            }
            Err(error) => return Err(self.suggest_command(error, text)),
        };
        let name = match kind {
            Expression::Family => "table",
            Expression::Position => "solve",
            _ if !words.flags.is_empty() => {
                let error = Error::new(ErrorKind::Usage, "flags are for positions, families and commands");
                return Err(error.help("to have one for every expression, start with it: `grundy --rules-only`"));
            }
            _ => {
                let lines = self.session.evaluate(expression)?;
                return lines.iter().try_for_each(|line| self.console.print_line(line)).map(ControlFlow::Continue);
            }
        };
        let words = Words { arguments: vec![expression.to_owned()], files: Vec::new(), ..words };
        self.carry_out(&words::command(&self.grammar, name)?.0.clone(), &words)
    }

    fn suggest_command(&self, error: Error, text: &str) -> Error {
        let words: Vec<_> = text.split_whitespace().collect();
        let words = words.strip_prefix(&["$"]).unwrap_or(&words);
        let words = words.strip_prefix(&["grundy"]).unwrap_or(words);
        match words.first().filter(|name| self.grammar.get_subcommands().any(|command| command.get_name() == **name)) {
            Some(name) => error.note(format!("a command starts with a colon: `:{name}`")),
            None if words.len() == 1 && words[0].ends_with(".game") => {
                error.note(format!("to load a file, type `:load {}`", words[0]))
            }
            None => error,
        }
    }

    fn carry_out(&mut self, command: &clap::Command, words: &Words) -> Result<ControlFlow<()>> {
        let Line { order, flags } = match Line::try_parse_from(words.line(command)) {
            Ok(line) => line,
            Err(misuse) if misuse.kind() == Misuse::DisplayHelp => {
                return self.console.print(&help::command_help(command)).map(ControlFlow::Continue);
            }
            Err(misuse) => return Err(usage(&misuse, command)),
        };
        let names_engine = words.flags.iter().any(|flag| flag.starts_with("--engine"));
        let settings = self.settings(&flags, names_engine);
        let order = match order {
            Order::Own(_) if flags.stats || flags.settings() != Settings::default() => {
                let message = format!("`:{}` solves nothing, so it takes no flags for solving", command.get_name());
                return Err(Error::new(ErrorKind::Usage, message)
                    .help("give them to `:solve` or `:table`, or to `grundy` itself"));
            }
            Order::Own(own) => return self.own(own),
            order => order,
        };
        // Files and flags hold for one command, so it gets an interpreter of its own.
        let mut apart = match order {
            Order::Shared(Command::Run(_) | Command::Check(_)) => Some(self.session.fresh(settings)),
            // It is about the games of those files, and not about the session's too.
            Order::Shared(Command::Prove(_)) if !words.files.is_empty() && words.arguments.is_empty() => {
                Some(self.session.fresh(settings))
            }
            Order::Shared(ref command) if command.has_checkpoint() => Some(self.session.fork(settings, &words.files)?),
            _ if words.files.is_empty() && settings == *self.session.interpreter().settings() => None,
            _ => Some(self.session.fork(settings, &words.files)?),
        };
        let (interpreter, console, started) =
            (apart.as_mut().unwrap_or(self.session.interpreter_mut()), self.console, Instant::now());
        let result = match &order {
            Order::Shared(Command::Play(arguments)) => play::with_lines(interpreter, arguments, console, &self.lines),
            Order::Shared(command) => command.execute(interpreter, console),
            Order::Moves { subject, all } => {
                subject.ask(interpreter, Interpreter::moves).and_then(|moves| {
                    match moves.numbered(if *all { usize::MAX } else { MOVES_SHOWN }, &console.medium(interpreter))? {
                        lines if lines.is_empty() => console.print_line("no move is left"),
                        lines => lines.iter().try_for_each(|line| console.print_line(line)),
                    }
                })
            }
            Order::Own(_) => Ok(()),
        };
        interpreter.take_warnings().iter().for_each(|warning| console.warn(warning));
        if flags.stats {
            console.note(&report::statistics(interpreter, resident_bytes(), started.elapsed()));
        }
        result?;
        // A guess about a file that was named for one command is no guess about the session's games.
        if let (Order::Shared(Command::Guess(_)), Some(apart)) = (&order, &apart) {
            self.session.take_guess(words.files.is_empty().then_some(apart));
        }
        let games = self.session.games();
        if command.get_name() == "games" && words.line(command).len() == 2 && !games.is_empty() {
            console.print_line(format_args!(
                "\n{}\n  {}",
                console.palette().paint(Tone::Heading, "yours:"),
                games.join("\n  ")
            ))?;
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Those of the session, but for what the flags of one command set.
    fn settings(&self, flags: &Flags, names_engine: bool) -> Settings {
        let (own, session) = (flags.settings(), self.session.interpreter().settings());
        let mut settings = session.clone();
        settings.rules_only |= own.rules_only;
        settings.engine = if names_engine { own.engine } else { session.engine };
        settings.memory = own.memory.or(session.memory);
        settings.timeout = own.timeout.or(session.timeout);
        settings.threads = own.threads.or(session.threads);
        settings
    }

    fn own(&mut self, own: Own) -> Result<ControlFlow<()>> {
        let console = self.console;
        match own {
            Own::Load { files } => self.load(&files.into_iter().map(rule_file).collect::<Vec<_>>())?,
            Own::Reload => {
                let loaded = self.session.files().into_iter().filter(|path| !self.unloaded.contains(path));
                let files: Vec<_> = loaded.chain(self.unloaded.iter().cloned()).collect();
                if files.is_empty() {
                    return Err(Error::invalid("no file has been loaded").help("load one with `:load FILE`"));
                }
                self.load(&files)?;
            }
            Own::Save { file, force } => self.save(
                &if file.extension().is_none() && !file.exists() { file.with_extension("game") } else { file },
                force,
            )?,
            Own::Show { name: Some(name) } => {
                let unknown = || help::vocabulary(&self.grammar, &self.session).unknown(&name);
                console.print(&self.session.definition(&name).ok_or_else(unknown)?)?;
            }
            Own::Show { name: None } => match self.session.text()? {
                text if text.is_empty() => console.note("nothing has been defined yet"),
                text => console.print(&text)?,
            },
            Own::Add { game, line } => {
                self.session.add_line(&game, &line)?;
                console.note(&format!("replaced `{game}`"));
            }
            Own::Accept => {
                let (game, line) = self.session.accept()?;
                console.note(&format!("added to `{game}`: {line}"));
            }
            Own::Help { name: Some(name) } => console.print(&help::topic(&self.grammar, &self.session, &name)?)?,
            Own::Help { name: None } => console.print(&help::overview(&self.grammar))?,
            Own::Quit => return Ok(ControlFlow::Break(())),
        }
        Ok(ControlFlow::Continue(()))
    }

    pub fn load(&mut self, files: &[PathBuf]) -> Result<()> {
        self.unloaded = files.iter().filter(|file| file.is_file()).cloned().collect();
        let loading = self.session.load_files(files)?;
        self.unloaded.clear();
        for (file, names) in loading.files {
            let names = report::text::clip(&names.join(", "), 80);
            self.console.note(&format!("loaded `{file}`{}{names}", if names.is_empty() { "" } else { ": " }));
        }
        for name in loading.replaced {
            self.console.note(&format!("replaced the `{}` that you typed", brief(&name)));
        }
        Ok(())
    }

    fn save(&self, file: &Path, force: bool) -> Result<()> {
        let text = self.session.saved_text(file)?;
        let name = file.display();
        if file.is_file() && !force {
            let question = format!("`{name}` exists. Replace it? [y/N] ");
            let answer = if self.lines.is_terminal() { self.lines.ask(&question)? } else { None };
            let answer = plain(answer.unwrap_or_default().trim()).to_lowercase();
            if !["y", "yes"].contains(&answer.as_str()) {
                let error = Error::invalid(format!("`{name}` exists, and is left as it is"));
                return Err(error.help("choose another name, or add `--force` to replace it"));
            }
        }
        replace_file(file, |write| write(&text))?;
        self.console.note(&format!("saved `{name}`"));
        Ok(())
    }
}

/// `mine` is `mine.game`, unless there is a file `mine`.
fn rule_file(path: PathBuf) -> PathBuf {
    Some(path.with_added_extension("game")).filter(|longer| longer.is_file() && !path.is_file()).unwrap_or(path)
}

/// What clap says, as one of our errors.
fn usage(misuse: &clap::Error, command: &clap::Command) -> Error {
    let text = for_prompt(&misuse.to_string());
    let message = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
    let error = Error::new(ErrorKind::Usage, message.split_whitespace().collect::<Vec<_>>().join(" "));
    let similar =
        text.lines().filter_map(|line| line.trim().strip_prefix("tip: ")).filter(|tip| tip.contains("similar"));
    similar.fold(error, Error::note).help(format!("`:help {}` shows how to use it", command.get_name()))
}
