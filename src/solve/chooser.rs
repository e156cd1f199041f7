//! Picks the engine for a game. The fast ones are asked in order and may decline; the plain search always answers.

mod candidates;
mod saved;

use std::collections::VecDeque;
use std::sync::Arc;

pub use candidates::Topic;
use candidates::{CANDIDATES, Start};

use super::statistics::{EngineReport, Method};
use crate::checkpoint::Archive;
use crate::decline::{Decline, Reason};
use crate::diagnostic::{Error, ErrorKind, Result};
pub use crate::engines::choice::EngineChoice;
use crate::engines::engine::{Context, Engine, Instance, Play, Work};
use crate::engines::instances::{InstanceId, Instances};
use crate::program::Program;
use crate::value::{GameId, Value};

/// About what it costs to analyse and compile a game.
const WARM_UP: u64 = 60_000;
const SHORT_WARM_UP: u64 = WARM_UP / 16;

/// The most instances that keep engines of the kind that start late. Each may hold machine code and its mappings.
const MOST_WARM: usize = 256;

pub struct Chooser {
    play: Play,
    instances: Instances,
    entries: Vec<Entry>,
    /// The instances with engines that started late, oldest first.
    warm: VecDeque<InstanceId>,
    pub archive: Option<Archive>,
}

#[derive(Default)]
struct Entry {
    /// One for each candidate.
    seats: Vec<Seat>,
    searched: u64,
    /// How often it has lost its engines to other instances.
    retirements: u32,
    /// Whether it has been asked about since it was last spared that.
    recent: bool,
    cyclic: bool,
    obstacle: Option<Arc<Decline>>,
}

#[derive(Default)]
struct Seat {
    state: State,
    answered: u64,
    /// The work of its engines that are gone.
    earlier: Work,
    /// The progress of its engine when that was last saved or loaded.
    saved: u64,
    /// Whether its engine is to go once it has been saved.
    is_out_of_memory: bool,
}

#[derive(Default)]
enum State {
    #[default]
    Unasked,
    Declined(Box<Decline>),
    Working(Box<dyn Engine>),
    /// Dropped to make room for another instance, with what it had recognised. It is offered the game again.
    Retired(String),
}

impl Seat {
    fn engine(&self) -> Option<&dyn Engine> {
        if let State::Working(engine) = &self.state { Some(engine.as_ref()) } else { None }
    }

    fn decline(&self) -> Option<&Decline> {
        if let State::Declined(decline) = &self.state { Some(decline) } else { self.engine()?.gave_up() }
    }

    fn work(&self) -> Work {
        self.earlier + self.engine().map_or_else(Work::default, Engine::work)
    }

    fn run_out_of_memory(&mut self) {
        self.state = State::Declined(Box::new(Decline::new(Reason::OutOfMemory, "it ran out of memory")));
    }
}

impl Entry {
    /// Longer after each retirement, so that instances asked in turn are not compiled again and again.
    #[inline]
    fn warm_up(&self) -> u64 {
        WARM_UP << (2 * self.retirements).min(32)
    }

    /// That of the next instance of its game. They tend to be alike, so the search gets a short turn after one that
    /// outgrew it, and none after one that would have outgrown that too.
    fn next_warm_up(&self) -> u64 {
        let work = self.seats.iter().fold(Work::default(), |work, seat| work + seat.work());
        match self.searched {
            ..WARM_UP => WARM_UP,
            _ if work.positions + work.moves < SHORT_WARM_UP => SHORT_WARM_UP,
            _ => 0,
        }
    }

    fn retire(&mut self) {
        for (_, seat) in
            CANDIDATES.iter().zip(&mut self.seats).filter(|(candidate, _)| candidate.start != Start::AtOnce)
        {
            if let Some(reason) = seat.engine().map(Engine::reason) {
                (seat.earlier, seat.state) = (seat.work(), State::Retired(reason));
            }
        }
        (self.searched, self.retirements) = (0, self.retirements.saturating_add(1).min(16));
    }
}

impl Chooser {
    pub fn new(play: Play) -> Self {
        Self { play, instances: Instances::default(), entries: Vec::new(), warm: VecDeque::new(), archive: None }
    }

    #[inline]
    pub fn instance(&mut self, program: &Program, game: GameId, arguments: &[Value]) -> InstanceId {
        let id = self.instances.find(program, game, arguments);
        if id as usize == self.entries.len() {
            let last = self.entries.last().filter(|_| self.instances.get(id - 1).game == game);
            let searched = WARM_UP - last.map_or(WARM_UP, Entry::next_warm_up);
            let seats = CANDIDATES.iter().map(|_| Seat::default()).collect();
            self.entries.push(Entry { seats, searched, ..Entry::default() });
        }
        id
    }

    /// Puts a question to each engine whose time has come, until one answers.
    #[inline]
    pub fn ask<T>(
        &mut self,
        (id, topic): (InstanceId, Topic),
        choice: EngineChoice,
        context: &Context<'_>,
        mut question: impl FnMut(&mut dyn Engine) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let entry = &mut self.entries[id as usize];
        let (is_warm, is_cyclic) = (entry.searched >= entry.warm_up(), entry.cyclic);
        entry.recent = true;
        for (index, candidate) in CANDIDATES.iter().enumerate().filter(|(_, own)| own.is_asked(topic, is_cyclic)) {
            let is_due = || choice == EngineChoice::Auto && (is_warm || candidate.start == Start::AtOnce);
            if matches!(self.entries[id as usize].seats[index].state, State::Unasked | State::Retired(_))
                && (choice == candidate.choice || is_due())
            {
                context.budget.pausable(false, || self.offer(id, index, context))?;
            }
            let seat = &mut self.entries[id as usize].seats[index];
            let State::Working(engine) = &mut seat.state else { continue };
            match question(engine.as_mut()) {
                Ok(None) => {}
                Ok(answer) => {
                    seat.answered += 1;
                    return Ok(answer);
                }
                Err(error) => self.fail(id, index, error, context)?,
            }
        }
        Ok(None)
    }

    #[cold]
    fn offer(&mut self, id: InstanceId, index: usize, context: &Context<'_>) -> Result<()> {
        let (candidate, instance) = (&CANDIDATES[index], Instance { play: self.play, ..self.instances.get(id) });
        let state = match (candidate.offer)(&instance, context) {
            Ok(mut engine) => {
                self.load((id, index), engine.as_mut(), context)?;
                State::Working(engine)
            }
            Err(unanswered) => State::Declined(Box::new(unanswered.declined()?)),
        };
        if matches!(state, State::Working(_)) && candidate.start != Start::AtOnce && !self.warm.contains(&id) {
            self.make_room();
            self.warm.push_back(id);
        }
        self.entries[id as usize].seats[index].state = state;
        Ok(())
    }

    /// Retires an instance that has not been asked about of late, by the second-chance rule.
    fn make_room(&mut self) {
        while self.warm.len() >= MOST_WARM
            && let Some(oldest) = self.warm.pop_front()
        {
            let entry = &mut self.entries[oldest as usize];
            if std::mem::take(&mut entry.recent) { self.warm.push_back(oldest) } else { entry.retire() }
        }
    }

    /// Passes an engine's error on, unless a later engine may do with less memory.
    #[cold]
    fn fail(&mut self, id: InstanceId, index: usize, error: Error, context: &Context<'_>) -> Result<()> {
        if !error.is_stop() || error.diagnostic().names_growth {
            return Err(error);
        }
        let seat = &mut self.entries[id as usize].seats[index];
        if error.kind() == ErrorKind::Memory && CANDIDATES[index].start != Start::AtOnce {
            context.budget.pause().inspect_err(|_| seat.is_out_of_memory = true)?;
            seat.run_out_of_memory();
            return Ok(());
        }
        let game = Instance { play: self.play, ..self.instances.get(id) }.describe(context.program());
        Err(error.note(format!("{} positions of `{game}` had been solved", seat.work().positions)))
    }

    /// What a user could change to get a fast engine, once all have declined. The most general engine knows best.
    pub fn obstacle(&mut self, id: InstanceId) -> Option<Arc<Decline>> {
        let entry = &mut self.entries[id as usize];
        if entry.obstacle.is_none() && !entry.cyclic {
            let declines = || entry.seats.iter().rev().filter_map(Seat::decline);
            let general = declines().next();
            let located = || declines().find(|decline| decline.reason == Reason::Unsupported && decline.span.is_some());
            entry.obstacle = match general {
                Some(decline) if decline.reason == Reason::Cycle => None,
                Some(decline) if decline.span.is_none() && decline.reason == Reason::OtherKind => located().or(general),
                _ => general,
            }
            .map(|decline| Arc::new(decline.clone()));
        }
        entry.obstacle.clone().filter(|_| !entry.cyclic)
    }

    /// The steps that the plain search gets before more engines are asked, if any are still to come.
    pub fn warm_up_left(&self, id: InstanceId, choice: EngineChoice) -> Option<u64> {
        let entry = &self.entries[id as usize];
        entry.warm_up().checked_sub(entry.searched).filter(|&left| left > 0 && choice == EngineChoice::Auto)
    }

    pub fn count_search(&mut self, id: InstanceId, steps: u64) {
        let entry = &mut self.entries[id as usize];
        entry.searched = entry.searched.saturating_add(steps);
    }

    /// Whether an engine has given up at a cycle, and that is news.
    pub fn has_met_cycle(&self, id: InstanceId) -> bool {
        let entry = &self.entries[id as usize];
        !entry.cyclic && entry.seats.iter().filter_map(Seat::decline).any(|decline| decline.reason == Reason::Cycle)
    }

    /// From here on only an engine that can take cycles is asked about this instance.
    pub fn found_cycle(&mut self, id: InstanceId) {
        self.entries[id as usize].cyclic = true;
    }

    /// The engines that have taken this instance.
    pub fn engines(&self, id: InstanceId) -> impl Iterator<Item = &dyn Engine> {
        self.entries[id as usize].seats.iter().filter_map(Seat::engine)
    }

    pub fn reports(&self, program: &Program) -> Vec<EngineReport> {
        let mut reports = Vec::new();
        for (id, entry) in (0..).zip(&self.entries) {
            for (candidate, seat) in CANDIDATES.iter().zip(&entry.seats) {
                if candidate.start == Start::ForWinners && seat.work().positions == 0 {
                    continue;
                }
                let method = Method::Engine(candidate.choice);
                let game = || Instance { play: self.play, ..self.instances.get(id) }.describe(program);
                let report = match &seat.state {
                    State::Unasked => continue,
                    State::Declined(decline) => EngineReport::declined(method, game(), Decline::clone(decline)),
                    State::Working(engine) => EngineReport::taken(method, game(), engine.reason(), seat.work()),
                    State::Retired(reason) => EngineReport::taken(method, game(), reason, seat.work()),
                };
                reports.push(EngineReport { answered: seat.answered, decline: seat.decline().cloned(), ..report });
            }
        }
        reports
    }
}
