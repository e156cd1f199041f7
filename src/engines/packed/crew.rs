//! One question, searched by all threads.
//!
//! Each thread walks from the same start with a stack of its own, and they help one another through the table. They
//! work in rounds, between which the table grows. How many steps that takes is left to chance, so a search stays on one
//! thread inside an allowance, and outside one the caller's count is charged only for the first turn, which is alone.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use super::code::{Code, CodeCopy};
use super::method::Tally;
use super::table::{Table, Writer};
use super::view::View;
use crate::budget::Budget;
use crate::decline::{Attempt, Unanswered};
use crate::engines::engine::{Context, Work};

/// The steps of the first turn if the engine was asked for by name.
const FORCED_STEPS_ALONE: u64 = 1_000;

const MOST_THREADS: usize = 256;

/// A helper whose stack outgrows this leaves. It is on a long line of play, which cannot be shared.
const MOST_HELPER_BYTES: usize = 1 << 22;

/// One thread's search, which can pause between any two positions.
pub trait Walk<const WORDS: usize>: Send + Sized {
    /// The steps that a search takes before it is worth more threads.
    const STEPS_ALONE: u64;

    /// A search of the same question from its start.
    fn helper(&self) -> Self;

    fn run(&mut self, station: &mut Station<'_, WORDS>) -> Attempt<Progress>;

    /// The work since the last call.
    fn take_work(&mut self) -> Work;
}

pub enum Progress {
    Paused,
    /// The value; or `None`, if it is not the one in question.
    Done(Option<u64>),
}

/// Which of how many threads. The first is the caller's.
#[derive(Clone, Copy)]
pub struct Rank {
    pub index: usize,
    pub count: usize,
}

/// What one thread works with in one round.
pub struct Station<'a, const WORDS: usize> {
    pub table: View<'a, WORDS>,
    pub writer: Writer<'a, WORDS>,
    pub lister: Lister<'a, WORDS>,
    pub budget: &'a Budget,
    pub rank: Rank,
    round: &'a Round,
    /// The count of steps at which it pauses.
    last_step: u64,
}

/// The code that lists moves.
pub enum Lister<'a, const WORDS: usize> {
    Own(&'a mut Code, &'a Context<'a>),
    /// With the key at which it has stopped.
    Copy(&'a mut CodeCopy, &'a Budget, &'a mut Option<[u64; WORDS]>),
}

#[derive(Default)]
struct Round {
    is_over: AtomicBool,
    is_full: AtomicBool,
}

struct Helper<W, const WORDS: usize> {
    walk: W,
    code: CodeCopy,
    budget: Budget,
    /// A position at which the code has stopped.
    stopped_at: Option<[u64; WORDS]>,
    has_left: bool,
}

impl<const WORDS: usize> Lister<'_, WORDS> {
    /// See [`Code::moves`].
    #[inline]
    pub fn moves(&mut self, key: &[u64; WORDS]) -> Attempt<&[[u64; WORDS]]> {
        let words = match self {
            Self::Own(code, context) => code.moves(key, context),
            Self::Copy(code, budget, stopped_at) => code.moves(key, budget).inspect_err(|unanswered| {
                **stopped_at = matches!(unanswered, Unanswered::Declined(_)).then_some(*key);
            }),
        };
        Ok(words?.as_chunks().0)
    }
}

impl<'a, const WORDS: usize> Station<'a, WORDS> {
    fn new(table: &'a Table<WORDS>, lister: Lister<'a, WORDS>, rank: Rank, round: &'a Round) -> Self {
        let budget = match lister {
            Lister::Own(_, context) => context.budget,
            Lister::Copy(_, budget, _) => budget,
        };
        Self { table: table.view(), writer: table.writer(), lister, budget, rank, round, last_step: u64::MAX }
    }

    /// Whether a walk with a stack of so many bytes may take another step, in which it may add one key.
    #[inline]
    pub fn may_go_on(&mut self, stack_bytes: usize) -> bool {
        if !self.writer.has_room() {
            self.round.is_full.store(true, Relaxed);
            self.round.is_over.store(true, Relaxed);
        }
        !self.round.is_over.load(Relaxed)
            && self.budget.spent() < self.last_step
            && (self.rank.index == 0 || stack_bytes < MOST_HELPER_BYTES)
    }
}

impl<W: Walk<WORDS>, const WORDS: usize> Helper<W, WORDS> {
    /// Gives the answer if it finds it. It leaves on any trouble, which is for the first thread to meet and to tell.
    fn run(&mut self, table: &Table<WORDS>, rank: Rank, round: &Round) -> Option<Option<u64>> {
        let lister = Lister::Copy(&mut self.code, &self.budget, &mut self.stopped_at);
        let progress = self.walk.run(&mut Station::new(table, lister, rank, round));
        self.has_left = progress.is_err() || !round.is_over.load(Relaxed);
        let answer = if let Ok(Progress::Done(answer)) = progress { Some(answer) } else { None };
        if answer.is_some() || self.stopped_at.is_some() {
            round.is_over.store(true, Relaxed);
        }
        answer
    }
}

/// Runs a search to its end.
pub fn search_together<W: Walk<WORDS>, const WORDS: usize>(
    walk: &mut W,
    table: &mut Table<WORDS>,
    code: &mut Code,
    tally: &mut Tally,
    context: &Context<'_>,
) -> Attempt<Option<u64>> {
    let steps = if context.forced { FORCED_STEPS_ALONE } else { W::STEPS_ALONE };
    let may_share = !context.budget.has_allowance() && code.can_be_copied();
    let last_step = if may_share { context.budget.spent().saturating_add(steps) } else { u64::MAX };
    let mut crew = Crew { walk, table, code, work: &mut tally.work, helpers: Vec::new() };
    if let Progress::Done(answer) = crew.run(last_step, context)? {
        return Ok(answer);
    }
    // One thread goes the same way, so that the counts do not depend on how many there are.
    tally.is_left_to_chance = true;
    let budget = context.budget.clone();
    let copies = (1..budget.threads().min(MOST_THREADS)).map_while(|_| crew.code.lend_copy());
    let helper =
        |code| Helper { walk: crew.walk.helper(), code, budget: budget.clone(), stopped_at: None, has_left: false };
    crew.helpers = copies.map(helper).collect();
    let progress = crew.run(u64::MAX, &Context { budget: &budget, ..*context });
    crew.helpers.into_iter().for_each(|helper| crew.code.take_back(helper.code));
    Ok(if let Progress::Done(answer) = progress? { answer } else { unreachable!("there is no last step") })
}

struct Crew<'a, W, const WORDS: usize> {
    walk: &'a mut W,
    table: &'a mut Table<WORDS>,
    code: &'a mut Code,
    work: &'a mut Work,
    helpers: Vec<Helper<W, WORDS>>,
}

impl<W: Walk<WORDS>, const WORDS: usize> Crew<'_, W, WORDS> {
    fn run(&mut self, last_step: u64, context: &Context<'_>) -> Attempt<Progress> {
        while context.budget.spent() < last_step {
            let round = Round::default();
            let progress = self.run_round(&round, last_step, context);
            let walks = self.helpers.iter_mut().map(|helper| &mut helper.walk).chain([&mut *self.walk]);
            *self.work = walks.fold(*self.work, |work, walk| work + walk.take_work());
            if let done @ Progress::Done(_) = progress? {
                return Ok(done);
            }
            // The caller reads why from its own code, and may widen the keys.
            for key in self.helpers.iter().filter_map(|helper| helper.stopped_at) {
                self.code.moves(&key, context)?;
            }
            self.helpers.retain(|helper| !helper.has_left);
            if round.is_full.into_inner() {
                self.table.make_room(self.helpers.len() + 1, context.budget);
            }
        }
        Ok(Progress::Paused)
    }

    fn run_round(&mut self, round: &Round, last_step: u64, context: &Context<'_>) -> Attempt<Progress> {
        let (table, count) = (&*self.table, self.helpers.len() + 1);
        let mut lead = || {
            let station = Station::new(table, Lister::Own(self.code, context), Rank { index: 0, count }, round);
            let progress = self.walk.run(&mut Station { last_step, ..station });
            round.is_over.store(true, Relaxed);
            progress
        };
        if count == 1 {
            return lead();
        }
        thread::scope(|scope| {
            let start = |(helper, index): (_, usize)| {
                thread::Builder::new()
                    .spawn_scoped(scope, move || Helper::run(helper, table, Rank { index, count }, round))
                    .ok()
            };
            let threads: Vec<_> = self.helpers.iter_mut().zip(1..).map_while(start).collect();
            let progress = lead()?;
            let mut answers = threads
                .into_iter()
                .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            Ok(answers.find_map(|answer| answer).map_or(progress, Progress::Done))
        })
    }
}
