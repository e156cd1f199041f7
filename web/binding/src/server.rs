//! Hands each request to its place, and holds what lasts from one to the next.

use grundy::report::Medium;
use grundy::session::Session;
use grundy::{Error, Interpreter, Result, catalogue};

use crate::editing::{self, Assistant};
use crate::playing::Game;
use crate::request::{Project, Question, Request};
use crate::workspace::Workspace;
use crate::{events, guessing, questions};

#[derive(Default)]
pub struct Server {
    assistant: Assistant,
    workspace: Workspace,
    game: Option<Game>,
}

impl Server {
    pub fn serve(&mut self, request: &[u8]) {
        let request = serde_json::from_slice(request).map_err(|error| Error::invalid(format!("bad request: {error}")));
        if let Err(error) = request.and_then(|request| self.answer(request)) {
            events::failed(&error);
        }
    }

    fn answer(&mut self, request: Request) -> Result<()> {
        match request {
            Request::Catalogue => events::send(events::report("catalogue", &catalogue::all()[..], &Medium::default())?),
            Request::Tokens(line) => editing::colour(&line),
            Request::Diagnose(project) => self.assistant.diagnose(&project),
            Request::Complete(typed) => self.assistant.complete(&typed),
            Request::Describe(name) => self.assistant.describe(&name),
            Request::Ask(project, question) => self.ask(&project, question)?,
            Request::Act(action) => {
                self.game.as_mut().ok_or_else(|| Error::invalid("no game is going on"))?.act(action)?
            }
        }
        Ok(())
    }

    fn ask(&mut self, project: &Project, question: Question) -> Result<()> {
        self.game = None;
        match question {
            Question::Run => self.afresh(project, questions::run),
            Question::Check => self.afresh(project, questions::check),
            Question::Solve(expression) => self.in_session(project, |session| questions::solve(session, &expression)),
            Question::Explain(positions) => self.with_rules(project, |rules| questions::explain(rules, &positions)),
            Question::Table { family, show } => {
                self.with_rules(project, |rules| questions::table(rules, &family, show.into()))
            }
            Question::Sheet { family, show, layout } => {
                self.with_rules(project, |rules| questions::sheet(rules, &family, show.into(), layout.into()))
            }
            Question::Graph { position, depth } => {
                self.with_rules(project, |rules| questions::graph(rules, &position, depth))
            }
            Question::Period(family) => self.with_rules(project, |rules| questions::period(rules, &family)),
            Question::Guess(family) => self.in_session(project, |session| guessing::guess(project, session, &family)),
            Question::Prove(games) => self.with_rules(project, |rules| questions::prove(rules, &games)),
            Question::Quotient(family) => self.with_rules(project, |rules| questions::quotient(rules, &family)),
            Question::Export { subject, target } => {
                self.with_rules(project, |rules| questions::export(rules, &subject, target.into()))
            }
            Question::Play { position, first } => {
                let session = self.workspace.open(project)?;
                let opponent = session.fork(session.interpreter().settings().clone(), &[])?;
                self.workspace.close();
                self.game = Some(Game::start(opponent, &position, first.into())?);
                Ok(())
            }
        }
    }

    fn in_session(&mut self, project: &Project, work: impl FnOnce(&mut Session) -> Result<()>) -> Result<()> {
        with_warnings(self.workspace.open(project)?, work)
    }

    fn with_rules(&mut self, project: &Project, work: impl FnOnce(&mut Interpreter) -> Result<()>) -> Result<()> {
        self.in_session(project, |session| work(session.interpreter_mut()))
    }

    /// Has an interpreter without definitions take the whole file.
    fn afresh(&mut self, project: &Project, work: fn(&Project, &mut Interpreter) -> Result<()>) -> Result<()> {
        self.workspace.close();
        with_warnings(&mut project.empty_session(None), |session| work(project, session.interpreter_mut()))
    }
}

fn with_warnings(session: &mut Session, work: impl FnOnce(&mut Session) -> Result<()>) -> Result<()> {
    let result = work(session);
    session.interpreter().take_warnings().iter().for_each(|warning| events::warning(warning));
    result
}
