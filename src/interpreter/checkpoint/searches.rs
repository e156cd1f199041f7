//! Searches for periods in a checkpoint: the reports of those that have ended, and the values of the others.

use hashbrown::HashMap;

use super::rows::Rows;
use super::subject::is_repeatable;
use crate::budget::Budget;
use crate::checkpoint::{Archive, Entry, Log, Reader, Writer, digest};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::engines::heap::{Finding, Survey, Table};
use crate::interpreter::session::Interpreter;
use crate::program::Query;
use crate::value::Value;

/// What a search came to.
pub struct Report {
    /// The end of its range.
    last: String,
    /// Whether it counts from heap 0, and not from the start of its range.
    pub is_of_heaps: bool,
    pub unprovable: Option<String>,
    pub survey: Survey,
}

/// The searches of one `period` question.
pub struct Searches {
    archive: Archive,
    is_sweep: bool,
    reports: HashMap<String, Report>,
    /// Of the searches that are finished, and of those that ran out of time. `None` if the family reads input.
    logs: Option<[Log; 2]>,
}

/// One search, which any thread may carry out.
pub struct KeptSearch {
    key: String,
    last: String,
    is_in_sweep: bool,
    logs: Option<[Log; 2]>,
    /// Where its values are.
    entry: Entry,
}

impl Searches {
    /// `None` if there is no checkpoint.
    pub fn open(interpreter: &Interpreter, query: &Query, is_sweep: bool) -> Result<Option<Self>> {
        let Some(archive) = interpreter.solver().archive() else { return Ok(None) };
        let timeout = interpreter.settings().timeout.unwrap_or_default().as_micros();
        let entries = [archive.entry("reports"), archive.entry("timeouts").child(&timeout.to_string())];
        let mut reports = HashMap::new();
        for mut from in entries.iter().rev().filter_map(Entry::read) {
            while from.has_more()? {
                interpreter.budget().spend(4)?;
                reports.insert(from.text()?, read_report(&mut from)?);
            }
        }
        let logs = is_repeatable(query).then(|| entries.each_ref().map(Entry::log));
        Ok(Some(Self { archive, is_sweep, reports, logs }))
    }

    /// The search up to `last` that these values set apart from the others.
    pub fn search<'v>(&self, values: impl Iterator<Item = &'v Value>, last: &Value) -> KeptSearch {
        let text = lines(values);
        let (entry, logs) = (self.archive.entry("terms").child(&text), self.logs.clone());
        KeptSearch { key: digest(&text), last: last.to_string(), is_in_sweep: self.is_sweep, logs, entry }
    }

    /// What an earlier run has found, if that is what this search would find.
    pub fn take_report(&mut self, search: &KeptSearch) -> Option<Report> {
        self.reports.remove(&search.key).filter(|Report { last, survey, .. }| {
            let is_within =
                search.last.parse().ok().is_none_or(|last: usize| survey.computed <= last.saturating_add(1));
            *last == search.last
                || matches!(survey.finding, Finding::Proved(..)) && is_within && !search.last.starts_with('-')
        })
    }

    /// Notes that every search has had its turn. Only then do those that ran out of time get another, or a sweep
    /// that is stopped again and again would never get past them.
    pub fn end_round(&self) {
        self.archive.entry("timeouts").remove();
    }
}

fn lines<'v>(values: impl Iterator<Item = &'v Value>) -> String {
    values.map(|value| format!("{value}\n")).collect()
}

impl KeptSearch {
    /// Makes it a search of the heaps of the game that has these other arguments.
    pub fn of_heaps<'v>(&self, arguments: impl Iterator<Item = &'v Value>) -> Self {
        let entry = self.entry.archive().entry("heaps").child(&lines(arguments));
        Self { key: self.key.clone(), last: self.last.clone(), logs: self.logs.clone(), entry, ..*self }
    }

    /// Its terms, if it is no search of heaps.
    pub fn terms(&self) -> Option<Rows> {
        self.logs.is_some().then(|| Rows::new(&self.entry))
    }

    pub fn load(&self, table: &mut Table, count: usize, budget: &Budget) -> Result<()> {
        table.load(&self.entry, count, budget)
    }

    /// [`Table::grow`], with a save at each pause and at a stop.
    pub fn grow(&self, table: &mut Table, count: usize, budget: &Budget) -> Result<()> {
        let archive = self.entry.archive();
        if !budget.has_saves() {
            budget.save_after(Some(archive.interval(Default::default(), budget)));
        }
        loop {
            let Err(error) = budget.pausable(true, || table.grow(count, budget)) else { return Ok(()) };
            archive.save(budget, || _ = table.save(&self.entry));
            if error.kind() != ErrorKind::Paused {
                return Err(error);
            }
        }
    }

    /// Saves the values at the end of a lone search's range, which a later run may extend.
    pub fn keep_values(&self, table: &mut Table, budget: &Budget) {
        if table.proved().is_none() && !self.is_in_sweep || self.logs.is_none() {
            budget.saving(|| table.save(&self.entry));
        }
    }

    /// Keeps the report in place of the values, if the search is finished.
    pub fn conclude(&self, survey: &Survey, is_of_heaps: bool, unprovable: Option<&str>, budget: &Budget) {
        let Some([finished, timeouts]) = &self.logs else { return };
        let log = match &survey.stopped {
            None => finished,
            Some(error) if error.kind() == ErrorKind::Timeout && self.is_in_sweep => timeouts,
            Some(_) => return,
        };
        log.add(|out| {
            out.text(&self.key);
            out.text(&self.last);
            out.flag(is_of_heaps);
            out.option(unprovable, Writer::text);
            survey.write(out);
            out.option(survey.stopped.as_ref().map(Error::message), Writer::text);
        });
        if survey.stopped.is_none() && (self.is_in_sweep || matches!(survey.finding, Finding::Proved(..))) {
            self.entry.remove();
        }
        if self.entry.archive().is_due(budget) && is_of_heaps {
            self.entry.archive().save(budget, || ());
        }
    }
}

fn read_report(from: &mut Reader) -> Result<Report> {
    let (last, is_of_heaps, unprovable) = (from.text()?, from.flag()?, from.option(Reader::text)?);
    let mut survey = Survey::read(from)?;
    survey.stopped = from.option(Reader::text)?.map(|message| Error::new(ErrorKind::Timeout, message));
    Ok(Report { last, is_of_heaps, unprovable, survey })
}
