//! Saving the solver's tables in a checkpoint, and going on from them.
//!
//! The plain search saves between two positions. A fast engine is paused by the budget, saved, and asked again. No
//! shortcut is trusted on the file's word: the proofs and checks behind the saved values are made again.

use super::answer::Shortcut;
use super::saving::Trusted;
use super::solver::{Caller, Solver};
use super::tables::Tables;
use crate::checkpoint::{Archive, Entry, Reader, Writer};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::engines::engine::Play;
use crate::engines::space::Space;
use crate::value::{GameId, Value};

fn grounds(archive: &Archive) -> Entry {
    archive.entry("grounds").of_this_build()
}

fn space(archive: &Archive) -> Entry {
    archive.entry("search").of_this_build()
}

impl Solver<'_> {
    /// The open checkpoint.
    #[inline]
    pub fn archive(&self) -> Option<Archive> {
        self.tables.saving.archive.borrow().clone().filter(|_| cfg!(feature = "files"))
    }

    /// The positions that the plain search had in an earlier run.
    pub fn saved_space(&self, archive: &Archive) -> Result<Space> {
        space(archive).read().map_or_else(|| Ok(Space::default()), |mut from| Space::load(&mut from, &self.context()))
    }

    /// Takes up what the saved values rest on, and starts to save.
    pub fn resume(&self, archive: Archive) -> Result<()> {
        if let Some(mut from) = grounds(&archive).read() {
            self.read_grounds(&mut from)?;
        }
        for play in [Play::Normal, Play::Misere] {
            self.tables.fast.borrow_mut().chooser(play).0.archive = Some(archive.clone());
        }
        self.budget.save_after(Some(archive.interval(Default::default(), self.budget)));
        self.tables.saving.archive.replace(Some(archive));
        Ok(())
    }

    #[inline]
    pub fn save_if_due(&self) {
        if self.budget.is_save_due() {
            self.save();
        }
    }

    #[cold]
    fn save(&self) {
        if let Some(archive) = self.archive().filter(|_| self.caller == Caller::User) {
            archive.save(self.budget, || _ = self.write_tables(&archive));
        }
    }

    /// Saves for the last time. Says whether all is on the disk.
    pub fn close_checkpoint(&self) -> bool {
        let archive = self.tables.saving.archive.take().filter(|_| cfg!(feature = "files"));
        archive.is_some_and(|archive| archive.close(self.budget, || _ = self.write_tables(&archive)))
    }

    /// Whether a fast engine may be paused for a save.
    #[inline]
    pub(super) fn may_pause(&self) -> bool {
        self.budget.has_saves() && self.tables.saving.archive.borrow().is_some()
    }

    /// Saves if that is why a fast engine has stopped, which is then to be asked again. Passes any other error on.
    #[cold]
    pub(super) fn save_if_paused(&self, error: Error) -> Result<()> {
        let Some(archive) = self.archive().filter(|_| error.kind() == ErrorKind::Paused) else { return Err(error) };
        let mut positions = 0;
        let interval = archive.save(self.budget, || positions = self.write_tables(&archive));
        // An engine goes down its line of play again after a pause, and must get the time to come back up.
        let (before, stalls) = self.tables.saving.progress.get();
        let stalls = if positions == before { (stalls + 1).min(20) } else { stalls.saturating_sub(1) };
        self.tables.saving.progress.set((positions, stalls));
        self.budget.save_after(Some(interval.saturating_mul(1 << stalls)));
        Ok(())
    }

    /// Gives the positions that the fast engines have worked out.
    fn write_tables(&self, archive: &Archive) -> u64 {
        let Tables { saving, space: searched, fast, .. } = self.tables;
        // The grounds go first, since a save may fail midway and no value may be without them.
        grounds(archive).replace(|out| self.write_grounds(out));
        let progress = (searched.work().positions, self.tables.searches.get());
        if (progress != saving.searched.get() && progress.0 > 0 || searched.is_walked())
            && space(archive).replace(|out| searched.save(out))
        {
            saving.searched.set(progress);
        }
        [Play::Normal, Play::Misere].map(|play| fast.borrow_mut().chooser(play).0.save(self.program())).iter().sum()
    }

    fn write_grounds(&self, out: &mut Writer<'_>) {
        let Tables { saving, relied_on, periods_relied_on, cyclic, .. } = self.tables;
        let present = saving.began.get().map_or(0, |began| self.budget.spent() - began);
        out.number(saving.earlier_steps.get().saturating_add(saving.steps.get() + present));
        out.list(cyclic.borrow().iter(), |out, game| out.number(game.0.into()));
        out.list(relied_on.borrow().iter(), |out, &(game, shortcut)| {
            out.number(game.0.into());
            out.choice(&Shortcut::ALL, shortcut);
        });
        out.list(periods_relied_on.borrow().iter(), |out, (game, &proof)| {
            out.number(game.0.into());
            out.proved_period(proof);
        });
        out.list(saving.trusted.borrow().iter(), |out, trusted| {
            out.number(trusted.game.0.into());
            out.values(&trusted.arguments);
            out.choice(&Shortcut::ALL, trusted.shortcut);
            out.option(trusted.line, Writer::size);
        });
    }

    fn read_grounds(&self, from: &mut Reader) -> Result<()> {
        let Tables { saving, relied_on, periods_relied_on, cyclic, .. } = self.tables;
        let game = |from: &mut Reader| from.narrow().map(GameId);
        saving.earlier_steps.set(from.number()?);
        cyclic.replace(from.list(game)?);
        let shortcuts: Vec<_> = from.list(|from| Ok((game(from)?, from.choice(&Shortcut::ALL)?)))?;
        relied_on.borrow_mut().extend(shortcuts);
        let periods: Vec<_> = from.list(|from| Ok((game(from)?, from.proved_period()?)))?;
        periods_relied_on.borrow_mut().extend(periods);
        from.list(|from| {
            let (game, arguments) = (game(from)?, from.values(self.program())?);
            self.trust_line((game, &arguments), from.choice(&Shortcut::ALL)?, from.option(Reader::size)?)
        })
    }

    /// Notes a query whose proof or check a later run must repeat.
    #[cold]
    pub(super) fn note_trusted(&self, (game, arguments): (GameId, &[Value]), shortcut: Shortcut, line: Option<usize>) {
        if cfg!(feature = "files") {
            self.tables.saving.trusted.borrow_mut().push(Trusted { game, arguments: arguments.into(), shortcut, line });
        }
    }

    /// Finds a winner, and also gives the steps that earlier runs have spent on that: they earn work on the moves.
    pub(super) fn with_earlier_steps<T>(&self, find: impl FnOnce() -> Result<T>) -> Result<(T, u64)> {
        let (saving, began) = (&self.tables.saving, self.budget.spent());
        saving.began.set(Some(began));
        let found = find();
        saving.began.set(None);
        saving.steps.update(|steps| steps + (self.budget.spent() - began));
        Ok((found?, saving.earlier_steps.get()))
    }
}
