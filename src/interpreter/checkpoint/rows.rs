//! The finished rows of a table, or terms of a sequence, which a later run reads instead of working them out.

use super::subject::{is_repeatable, without_ends};
use crate::budget::Budget;
use crate::checkpoint::{Entry, Log, Reader, Writer};
use crate::diagnostic::Result;
use crate::interpreter::session::Interpreter;
use crate::program::{Claim, Query};
use crate::solve::{Evidence, MisereProof, Shortcut, Verdict};
use crate::theory::Outcome;
use crate::value::Value;

/// In the order of their stored numbers.
const OUTCOMES: [Outcome; 3] = [Outcome::Loss, Outcome::Win, Outcome::Draw];
const SHORTCUTS: [Shortcut; 6] = [
    Shortcut::Formula(Claim::Value),
    Shortcut::Formula(Claim::Losing),
    Shortcut::Formula(Claim::MisereLosing),
    Shortcut::Reduce,
    Shortcut::Strategy,
    Shortcut::MisereReduce,
];

/// A record for each row, in order.
pub struct Rows {
    entry: Entry,
    earlier: Option<Reader>,
    log: Log,
}

impl Rows {
    pub fn new(entry: &Entry) -> Self {
        Self { entry: entry.clone(), earlier: entry.read(), log: entry.log() }
    }

    /// How many rows the earlier runs have finished. To be asked before any is added.
    pub fn count<T>(&self, read: impl Fn(&mut Reader) -> Result<T>, budget: &Budget) -> Result<u64> {
        let (Some(mut from), mut count) = (self.entry.read(), 0) else { return Ok(0) };
        while from.has_more()? {
            budget.spend(1)?;
            count += read(&mut from).map(|_| 1)?;
        }
        Ok(count)
    }

    /// The next row of the earlier runs, while there is one.
    pub fn earlier<T>(&mut self, read: impl FnOnce(&mut Reader) -> Result<T>) -> Result<Option<T>> {
        let Some(from) = &mut self.earlier else { return Ok(None) };
        from.has_more()?.then(|| read(from)).transpose()
    }

    pub fn add(&self, write: impl FnOnce(&mut Writer<'_>)) {
        self.log.add(write);
    }
}

impl Interpreter {
    /// Where the rows of a table are kept, if they can be. Moving the end of its first range keeps them in place.
    fn rows_entry(&self, kind: &str, query: &Query) -> Option<Entry> {
        Some(self.solver().archive().filter(|_| is_repeatable(query))?.entry(kind).child(&without_ends(query, 1)))
    }

    pub(in crate::interpreter) fn kept_verdicts(&self, query: &Query, has_values: bool) -> Option<Verdicts> {
        let entry = self.rows_entry(if has_values { "values" } else { "outcomes" }, query)?;
        Some(Verdicts { rows: Rows::new(&entry), read: Vec::new(), written: None })
    }

    /// [`Self::each`] for a query whose work lies in its expression. The members are kept.
    pub(in crate::interpreter) fn each_kept(
        &self,
        query: &Query,
        visit: &mut dyn FnMut(&[Value], &Value) -> Result<()>,
    ) -> Result<()> {
        // What the members rest on is known only from the solver's grounds, which are of this build.
        let Some(entry) = self.rows_entry("members", query).map(|entry| entry.of_this_build()) else {
            return self.each(query, visit);
        };
        let mut rows = Rows::new(&entry);
        let finished = rows.count(|from| from.bytes().map(drop), &self.budget)?;
        self.each_after(finished, query, &mut |bindings, member| match rows
            .earlier(|from| from.values(self.program()))?
        {
            Some(kept) => kept.iter().try_for_each(|member| visit(bindings, member)),
            None => {
                rows.add(|out| out.values(std::slice::from_ref(member)));
                self.solver().save_if_due();
                visit(bindings, member)
            }
        })
    }
}

/// The verdict on each row, and what it rests on. That is stored only where it differs from the row before.
pub struct Verdicts {
    rows: Rows,
    read: Vec<Evidence>,
    written: Option<Vec<u8>>,
}

impl Verdicts {
    /// That of the next row: from an earlier run, or else from `judge`.
    pub fn next(
        &mut self,
        judge: impl FnOnce() -> Result<(Verdict, Vec<Evidence>)>,
    ) -> Result<(Verdict, Vec<Evidence>)> {
        let earlier = self.rows.earlier(|from| {
            let verdict = Verdict { outcome: from.choice(&OUTCOMES)?, value: from.option(Reader::smith)? };
            Ok((verdict, from.option(|from| from.list(read_evidence))?))
        })?;
        if let Some((verdict, evidence)) = earlier {
            evidence.into_iter().for_each(|evidence| self.read = evidence);
            return Ok((verdict, self.read.clone()));
        }
        let ((verdict, evidence), mut grounds) = (judge()?, Writer::default());
        grounds.list(evidence.iter(), write_evidence);
        let grounds = Some(grounds.into_bytes());
        self.rows.add(|out| {
            out.choice(&OUTCOMES, verdict.outcome);
            out.option(verdict.value.as_ref(), Writer::smith);
            out.option(grounds.as_deref().filter(|_| grounds != self.written), Writer::raw);
        });
        self.written = grounds;
        Ok((verdict, evidence))
    }
}

fn write_evidence(out: &mut Writer<'_>, evidence: &Evidence) {
    let (kind, game) = match evidence {
        Evidence::Checked { game, .. } => (0, game),
        Evidence::Period { game, .. } => (1, game),
        Evidence::Misere { game, proof: MisereProof::Nim } => (2, game),
        Evidence::Misere { game, proof: MisereProof::Subtraction } => (3, game),
        Evidence::Misere { game, proof: MisereProof::Quotient { .. } } => (4, game),
    };
    out.number(kind);
    out.text(game);
    match *evidence {
        Evidence::Checked { shortcut, positions, barely_checked, proved, .. } => {
            out.choice(&SHORTCUTS, shortcut);
            [positions, barely_checked.into(), proved.into()].into_iter().for_each(|number| out.number(number));
        }
        Evidence::Period { proof, .. } => out.option(proof, Writer::proved_period),
        Evidence::Misere { proof: MisereProof::Quotient { order, period }, .. } => {
            out.size(order);
            out.period(period);
        }
        Evidence::Misere { .. } => {}
    }
}

fn read_evidence(from: &mut Reader) -> Result<Evidence> {
    let (kind, game) = (from.number()?, from.text()?);
    Ok(match kind {
        0 => {
            let (shortcut, positions) = (from.choice(&SHORTCUTS)?, from.number()?);
            Evidence::Checked { game, shortcut, positions, barely_checked: from.flag()?, proved: from.flag()? }
        }
        1 => Evidence::Period { game, proof: from.option(Reader::proved_period)? },
        2 => Evidence::Misere { game, proof: MisereProof::Nim },
        3 => Evidence::Misere { game, proof: MisereProof::Subtraction },
        4 => Evidence::Misere { game, proof: MisereProof::Quotient { order: from.size()?, period: from.period()? } },
        _ => return Err(from.malformed()),
    })
}
