//! Runs the searches of a sweep on all cores, and reports them in order as they end.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, PoisonError};
use std::thread;

use super::Interpreter;
use super::checkpoint::KeptSearch;
use super::topic::{Reporter, Topic};
use crate::budget::Budget;
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::engines::heap::{Survey, Table};

/// Searches that may be waiting, for each thread, behind one that is slow.
const BACKLOG: usize = 1024;

struct Job {
    table: Table,
    count: usize,
    /// Its place in the checkpoint, and why it can prove nothing.
    kept: Option<(KeptSearch, Option<String>)>,
}

impl Job {
    fn run(mut self, budget: &Budget) -> Survey {
        let (table, count) = (&mut self.table, self.count);
        let Some((kept, unprovable)) = self.kept.filter(|_| cfg!(feature = "files")) else {
            return Survey::run(table, count, budget);
        };
        let searched = kept.load(table, count, budget).and_then(|()| kept.grow(table, count, budget));
        kept.keep_values(table, budget);
        let survey = Survey::of_table(table, searched, budget);
        kept.conclude(&survey, true, unprovable.as_deref(), budget);
        survey
    }
}

pub struct Sweep<'a, 'r> {
    interpreter: &'a Interpreter,
    report: &'a mut Reporter<'r>,
    /// `None` if the calling thread does the searches itself.
    jobs: Option<Sender<(Job, Sender<Survey>)>>,
    unreported: VecDeque<(Topic, Receiver<Survey>)>,
    reported: usize,
    /// The first budget that a search has reached, and how many have reached one.
    stopped: Option<(Error, usize)>,
}

/// Runs `feed`, and then waits for all that it has started. A lone search has the threads to itself.
pub fn with_sweep(
    interpreter: &Interpreter,
    has_many: bool,
    report: &mut Reporter,
    feed: impl FnOnce(&mut Sweep) -> Result<()>,
) -> Result<()> {
    let (settings, monitor) = (interpreter.settings(), interpreter.monitor());
    let threads = interpreter.solver().budget().threads();
    let (jobs, queue) = mpsc::channel::<(Job, Sender<Survey>)>();
    let queue = Mutex::new(queue);
    let next_job = || queue.lock().unwrap_or_else(PoisonError::into_inner).recv();
    let work = || {
        while let Ok((job, result)) = next_job() {
            let budget = Budget::new(monitor.clone(), settings.timeout, settings.memory, Some(1));
            // After an interrupt, a search that has not begun has nothing to report.
            if !budget.poll().is_err_and(|error| error.kind() == ErrorKind::Interrupted) {
                let _ = result.send(job.run(&budget));
            }
        }
    };
    let (result, is_abandoned) = thread::scope(|scope| {
        let wanted = if has_many && threads > 1 { threads } else { 0 };
        let workers = (0..wanted).map_while(|_| thread::Builder::new().spawn_scoped(scope, work).ok()).count();
        let jobs = Some(jobs).filter(|_| workers > 0);
        let mut sweep = Sweep { interpreter, report, jobs, unreported: VecDeque::new(), reported: 0, stopped: None };
        let fed = feed(&mut sweep);
        let drained = sweep.report_until(0);
        let is_abandoned = sweep.jobs.is_none() && workers > 0;
        (drained.and(fed).and_then(|()| sweep.conclude()), is_abandoned)
    });
    if is_abandoned {
        monitor.resume();
    }
    result
}

impl Sweep<'_, '_> {
    /// Has the first `count` values of a table searched.
    pub fn start(&mut self, topic: Topic, table: Table, count: usize, kept: Option<KeptSearch>) -> Result<()> {
        let job = Job { table, count, kept: kept.map(|kept| (kept, topic.unprovable.clone())) };
        let Some(jobs) = &self.jobs else {
            return self.add(topic, job.run(self.interpreter.solver().budget()));
        };
        let (result, survey) = mpsc::channel();
        jobs.send((job, result)).expect("the queue outlives the sweep");
        self.queue(topic, survey)
    }

    /// Adds a search that has ended.
    pub fn add(&mut self, topic: Topic, survey: Survey) -> Result<()> {
        let (result, ended) = mpsc::channel();
        result.send(survey).expect("the receiver is here");
        self.queue(topic, ended)
    }

    fn queue(&mut self, topic: Topic, survey: Receiver<Survey>) -> Result<()> {
        self.unreported.push_back((topic, survey));
        self.report_until(BACKLOG * self.interpreter.solver().budget().threads())?;
        self.stopped
            .as_ref()
            .filter(|(error, _)| error.kind() == ErrorKind::Interrupted)
            .map_or(Ok(()), |(error, _)| Err(error.clone()))
    }

    /// Reports all that are next in order and have ended, and waits for more until at most `backlog` are left.
    fn report_until(&mut self, backlog: usize) -> Result<()> {
        while let Some((_, survey)) = self.unreported.front() {
            let must_wait = self.unreported.len() > backlog;
            let survey = if must_wait { survey.recv().ok() } else { survey.try_recv().ok() };
            if survey.is_none() && !must_wait {
                break;
            }
            let (topic, _) = self.unreported.pop_front().expect("it has a front");
            let Some(survey) = survey else {
                self.note_stop(&Error::new(ErrorKind::Interrupted, "interrupted"));
                continue;
            };
            survey.stopped.iter().for_each(|error| self.note_stop(error));
            self.reported += 1;
            self.interpreter.solver().count_surveyed(survey.computed);
            if let Err(error) = (self.report)(&topic, &survey) {
                // Nobody is left to read the rest.
                self.unreported.clear();
                self.jobs.take().inspect(|_| self.interpreter.monitor().interrupt());
                return Err(error);
            }
        }
        Ok(())
    }

    fn note_stop(&mut self, error: &Error) {
        let (first, count) = self.stopped.get_or_insert_with(|| (error.clone(), 0));
        *count += 1;
        if error.kind() == ErrorKind::Interrupted {
            *first = error.clone();
        }
    }

    fn conclude(&mut self) -> Result<()> {
        match self.stopped.take() {
            Some((error, count)) if self.reported > 1 && error.kind() != ErrorKind::Interrupted => Err(error.note(
                format!("{count} of the {} searches stopped early; each is reported as far as it got", self.reported),
            )),
            stopped => stopped.map_or(Ok(()), |(error, _)| Err(error)),
        }
    }
}
