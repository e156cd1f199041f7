//! Guessed lines, each with the edit that puts it into its game.

use grundy::report::Medium;
use grundy::session::Session;
use grundy::{Interpreter, Result};
use serde_json::{Value as Json, json};

use crate::events::{self, send};
use crate::request::Project;

pub fn guess(project: &Project, session: &mut Session, family: &str) -> Result<()> {
    let guesses = session.interpreter_mut().guess(family)?;
    guesses.warning().iter().for_each(|warning| events::warning(warning));
    let interpreter = session.interpreter();
    interpreter.restart_clock();
    let game = guessed_game(project, interpreter).ok();
    let edit = |line| edit(project, game.as_deref()?, line);
    let mut event = events::report("guesses", &guesses, &Medium::within(interpreter))?;
    event["edits"] = guesses.lines().iter().map(|guess| edit(guess.line())).collect();
    let refuted = guesses.refuted().iter().map(|one| json!({ "line": one.line(), "position": one.position() }));
    event["refuted"] = refuted.collect();
    send(event);
    Ok(())
}

fn guessed_game(project: &Project, interpreter: &Interpreter) -> Result<String> {
    let mut copy = project.session(None)?;
    copy.take_guess(Some(interpreter));
    copy.accept().map(|(game, _)| game)
}

/// The game's text before and after, if it stands in the file and takes the line.
fn edit(project: &Project, game: &str, line: &str) -> Option<Json> {
    let mut copy = project.session(None).ok()?;
    let before = copy.definition(game).filter(|text| project.text.contains(text.trim_end()))?;
    copy.add_line(game, line).ok()?;
    Some(json!({ "before": before.trim_end(), "after": copy.definition(game)?.trim_end() }))
}
