//! The questions that have one answer, or a list of them.

use grundy::report::{self, Medium, Output, TableFormat, TableLayout};
use grundy::session::{Expression, Session};
use grundy::{ErrorKind, Interpreter, Language, Result, Shard, Show, Solution};
use serde_json::json;

use crate::events::{self, TextStream, at_most, send, with_grounds};
use crate::request::Project;

/// What fits a page: rows of a table, and answers to a query with clauses.
const ROWS: usize = 10_000;
const ANSWERS: usize = 200;

/// A graph that is too large is drawn as deep as it fits, and less deep than this.
const DEEPEST_GRAPH: usize = 12;

pub fn run(project: &Project, interpreter: &mut Interpreter) -> Result<()> {
    let mut output = TextStream::default();
    interpreter.run_text(&project.name, &project.text, |line| output.write(&format!("{line}\n")))
}

pub fn check(project: &Project, interpreter: &mut Interpreter) -> Result<()> {
    let checkup = interpreter.check(&project.name, &project.text);
    match checkup.error() {
        Some(error) => Err(error.clone()),
        None => events::report("checkup", &checkup, &Medium::within(interpreter)).map(send),
    }
}

/// As at the prompt, a position is solved, a family is tabulated and anything else is printed.
pub fn solve(session: &mut Session, expression: &str) -> Result<()> {
    match session.classify(expression)? {
        Expression::Position => {
            let medium = Medium::within(session.interpreter());
            let show = |solution: Solution| {
                with_grounds(events::report("solution", &solution, &medium)?, solution.grounds()).map(send)
            };
            session.interpreter_mut().solutions(expression, show)
        }
        Expression::Family => table(session.interpreter_mut(), expression, Show::Values),
        _ => TextStream::default().write(&(session.evaluate(expression)?.join("\n") + "\n")),
    }
}

pub fn explain(interpreter: &mut Interpreter, positions: &str) -> Result<()> {
    let medium = Medium::within(interpreter);
    at_most(ANSWERS, |give| {
        interpreter.explanations(positions, |explanation| {
            give(with_grounds(events::report("explanation", &explanation, &medium)?, explanation.solution().grounds())?)
        })
    })
}

pub fn table(interpreter: &mut Interpreter, family: &str, show: Show) -> Result<()> {
    let medium = Medium::within(interpreter);
    let mut table = interpreter.table(family, show)?;
    send(json!({ "type": "columns", "variables": table.variables().collect::<Vec<_>>() }));
    let result = at_most(ROWS, |give| {
        report::write_table(&mut table, TableFormat::Json.into(), &medium, |output| {
            let Output::Text(lines) = output else { return Ok(()) };
            let rows = events::records(lines)?;
            rows.into_iter().try_for_each(|row| give(json!({ "type": "row", "row": row })))
        })
    });
    send(with_grounds(json!({ "type": "footing" }), table.grounds())?);
    result
}

pub fn sheet(interpreter: &mut Interpreter, family: &str, show: Show, layout: TableLayout) -> Result<()> {
    let (medium, mut file) = (Medium::within(interpreter), TextStream::default());
    let mut table = interpreter.table(family, show)?;
    report::write_table(&mut table, layout, &medium, |output| {
        match output {
            Output::Text(text) => file.write(text)?,
            Output::Warning(warning) => events::warning(warning),
            // The grounds say the same.
            Output::Note(_) => {}
        }
        Ok(())
    })?;
    with_grounds(json!({ "type": "footing" }), table.grounds()).map(send)
}

pub fn graph(interpreter: &mut Interpreter, position: &str, depth: Option<usize>) -> Result<()> {
    let picture = match interpreter.graph(position, depth) {
        Err(error) if error.kind() == ErrorKind::Limit => {
            let depths = 1..depth.unwrap_or(usize::MAX).min(DEEPEST_GRAPH);
            let fitting = depths.map_while(|depth| Some((depth, interpreter.graph(position, Some(depth)).ok()?)));
            let (depth, picture) = fitting.last().ok_or(error)?;
            send(json!({ "type": "shallow", "depth": depth }));
            picture
        }
        whole => whole?,
    };
    let mut event = events::report("graph", &picture, &Medium::within(interpreter))?;
    event["mermaid"] = report::mermaid(&picture).into();
    with_grounds(event, picture.grounds()).map(send)
}

pub fn period(interpreter: &mut Interpreter, family: &str) -> Result<()> {
    let medium = Medium::within(interpreter);
    at_most(ANSWERS, |give| {
        interpreter.periods(family, Shard::WHOLE, |search| give(events::report("period", search, &medium)?))
    })
}

pub fn prove(interpreter: &mut Interpreter, games: &[String]) -> Result<()> {
    let (medium, games) = (Medium::within(interpreter), games.iter().map(String::as_str).collect::<Vec<_>>());
    interpreter.prove(&games, |proof| events::report("proof", &proof, &medium).map(send))
}

/// One that a budget has ended is shown as far as it got.
pub fn quotient(interpreter: &mut Interpreter, family: &str) -> Result<()> {
    let quotient = interpreter.quotient(family)?;
    send(events::report("quotient", &quotient, &Medium::within(interpreter))?);
    quotient.stopped().cloned().map_or(Ok(()), Err)
}

pub fn export(interpreter: &mut Interpreter, subject: &str, language: Language) -> Result<()> {
    let code = interpreter.export(subject, language)?;
    events::report("export", &code, &Medium::within(interpreter)).map(send)
}
