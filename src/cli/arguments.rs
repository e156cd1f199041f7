//! The words of the command line, as data.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use super::commands::Command;
use super::flags::Flags;
use super::repl;
use super::subject::names_rule_file;

const EXAMPLES: &str = "\
Examples:
  grundy solve 'nim(3) + nim(4) + nim(5)'
  grundy table 'kayles(n) for n in 0..100'
  grundy mine.game          the same as `grundy run mine.game`
  grundy                    the same as `grundy repl`

Exit codes: 0 done; 1 an error in a file, query or input; 2 wrong usage; 3 a budget or limit reached;
4 a line that `prove` left open; 130 interrupted; 143 ended by SIGTERM.";

/// Solves impartial games from their rules: the winner, the Grundy value, the winning moves and the pattern.
#[derive(Parser)]
#[command(name = "grundy", bin_name = "grundy", version, after_help = EXAMPLES, args_override_self = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub invocation: Invocation,
    #[command(flatten)]
    pub flags: Flags,
}

#[derive(Subcommand)]
pub enum Invocation {
    /// Define, solve and play games at a prompt
    #[command(after_help = "Examples:\n  grundy\n  grundy repl mine.game")]
    Repl(repl::Arguments),
    #[command(flatten)]
    Command(Command),
    /// Print a script that completes commands and flags in your shell
    #[command(after_help = "Example:\n  grundy completions bash > ~/.local/share/bash-completion/completions/grundy")]
    Completions {
        /// The shell to write it for
        shell: Shell,
    },
}

// The flags that every command takes.
impl Arguments {
    /// Parses the words of a command line, the program's name first.
    pub fn from_words(words: impl IntoIterator<Item = OsString>) -> Result<Self, clap::Error> {
        let mut words: Vec<_> = words.into_iter().skip(1).collect();
        // What follows `--` is no flag anyway, and may be for another program.
        words.iter_mut().take_while(|word| *word != "--").for_each(|word| *word = shield_minus(std::mem::take(word)));
        lead_with_command(&mut words)?;
        Self::try_parse_from([OsString::from("grundy")].into_iter().chain(words))
    }
}

/// Keeps a word of a query, such as the `-5..5` of `for n in -5..5`, from being taken for a flag.
pub fn shield_minus(word: OsString) -> OsString {
    let is_phrase = |second: u8, rest: &[u8]| !b"-o".contains(&second) && rest.contains(&b' ');
    match word.as_encoded_bytes() {
        [b'-', second, rest @ ..] if second.is_ascii_digit() || *second == b'(' || is_phrase(*second, rest) => {
            [OsString::from(" "), word].into_iter().collect()
        }
        _ => word,
    }
}

/// Moves the command to the front, so that its flags may stand before it; or supplies the one that is implied.
fn lead_with_command(words: &mut Vec<OsString>) -> Result<(), clap::Error> {
    let is_flag = |word: &OsStr| word.as_encoded_bytes().starts_with(b"-");
    let mut grammar = Arguments::command();
    let mut at = 0;
    while let Some(flag) = words.get(at).filter(|word| is_flag(word)) {
        at += if takes_value(&grammar, flag) { 2 } else { 1 };
    }
    let command = match words.get(at) {
        None if words.iter().any(|word| ["-h", "--help", "-V", "--version"].iter().any(|flag| word == flag)) => {
            return Ok(());
        }
        None => "repl".into(),
        Some(word) if word == "help" || grammar.find_subcommand(word).is_some() => words.remove(at),
        Some(word) if names_rule_file(word) || Path::new(word).exists() => "run".into(),
        Some(word) if word.as_encoded_bytes().contains(&b'(') => {
            let message = "a position needs a command before it, as in: grundy solve 'nim(3) + nim(4)'";
            return Err(grammar.error(clap::error::ErrorKind::MissingSubcommand, message));
        }
        Some(_) => words.remove(at),
    };
    words.insert(0, command);
    Ok(())
}

/// Whether some command reads the word after this flag as its value.
fn takes_value(grammar: &clap::Command, flag: &OsStr) -> bool {
    let commands = grammar.get_subcommands().chain([grammar]);
    commands.flat_map(clap::Command::get_arguments).filter(|argument| argument.get_action().takes_values()).any(
        |argument| {
            argument.get_long().is_some_and(|long| *flag == *format!("--{long}"))
                || argument.get_short().is_some_and(|short| *flag == *format!("-{short}"))
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grammar_is_consistent_and_every_command_has_an_example() {
        Arguments::command().debug_assert();
        for command in Arguments::command().get_subcommands() {
            let example = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(example.contains(&format!("grundy {}", command.get_name())), "{}", command.get_name());
        }
    }
}
