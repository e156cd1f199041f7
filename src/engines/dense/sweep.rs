//! Fills a box of cells row by row, on every core.
//!
//! Each thread takes the next layer of rows. A cell that lacks an option waits for the rows before it, so the threads follow one
//! another at the distance that the moves require, and no order has to be proved. A cell that still lacks one, or that
//! has any other trouble, is left for a question that needs it.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::{Duration, Instant};

use super::code::Code;
use super::filler::{Filler, Need};
use super::forecast::Prospect;
use super::table::{Line, Table};
use crate::budget::Budget;
use crate::decline::Attempt;
use crate::diagnostic::Result;
use crate::engines::engine::Context;
use crate::jit::Caller;

/// A sweep of fewer steps is over before another thread has woken.
const SHARED_STEPS: u64 = 4_000;

/// The steps that must have been swept before each further thread gets its copy of the code's memory.
const STEPS_PER_THREAD: u64 = 20_000;

/// A thread gives up once a quarter of its cells lack options, and this many more.
const TOLERATED_MISSES: u64 = 64;

/// The most cells, and rows of its layer, by which a thread that has had to wait lets the one before it get ahead.
const MOST_LEAD: usize = 256;
const MOST_ROWS_OF_LEAD: usize = 8;

/// A thread that has waited this long may find that it is of no use.
const LEAST_STALL: Duration = Duration::from_micros(400);

/// The row of a thread that has none.
const NO_ROW: usize = usize::MAX;

/// Why a thread has left a sweep unfinished.
#[derive(Clone, Copy)]
enum Halt {
    /// Moves lead out of the box or against its order, or a cell takes very long.
    Futile,
    /// It is time to save a checkpoint.
    Save,
    Need(Need),
}

/// What threads know of one another.
struct Progress {
    next: AtomicUsize,
    /// For each thread, its row or an earlier one.
    rows: Vec<AtomicUsize>,
    is_halted: AtomicBool,
    heeds_saves: bool,
}

/// One thread's part in a sweep.
struct Sweeper<'a> {
    progress: &'a Progress,
    own_row: &'a AtomicUsize,
    prospect: &'a Prospect,
    table: &'a Table,
    filler: &'a mut Filler,
    misses: u64,
    cells: u64,
    waited: Duration,
}

/// However a thread ends, no other goes on waiting for it.
impl Drop for Sweeper<'_> {
    fn drop(&mut self) {
        self.own_row.store(NO_ROW, SeqCst);
    }
}

impl Sweeper<'_> {
    /// Also says whether it has left the rest to others, because it mostly waited for them.
    fn sweep(mut self, caller: &mut Caller<'_>) -> (Result<Option<Halt>>, bool) {
        let (progress, shell, budget) = (self.progress, &self.prospect.shell, caller.budget());
        let (start, is_helper) = (Instant::now(), !std::ptr::eq(self.own_row, &progress.rows[0]));
        self.own_row.store(0, SeqCst);
        let mut layer = 0..0;
        while !progress.is_halted.load(SeqCst) {
            if progress.heeds_saves && budget.is_save_due() {
                progress.is_halted.store(true, SeqCst);
                return (Ok(Some(Halt::Save)), false);
            }
            // Where each cell needs the one before it, a second thread only gets in the way.
            if layer.is_empty() {
                if is_helper && self.waited > LEAST_STALL && self.waited * 5 > start.elapsed() * 2 {
                    return (Ok(None), true);
                }
                let first = progress.next.fetch_add(shell.rows_in_a_layer(), SeqCst);
                layer = first..shell.rows().min(first + shell.rows_in_a_layer());
            }
            let Some(row) = layer.next() else { break };
            self.own_row.store(row, SeqCst);
            for line in shell.lines(row, self.table) {
                let halt = budget.within(self.prospect.row_steps, || self.fill(row, line, caller));
                if !matches!(halt, Ok(Some(None))) {
                    progress.is_halted.store(true, SeqCst);
                    return (halt.map(|halt| halt.unwrap_or(Some(Halt::Futile))), false);
                }
            }
        }
        (Ok(None), false)
    }

    fn fill(&mut self, row: usize, mut line: Line, caller: &mut Caller<'_>) -> Result<Option<Halt>> {
        let (mut is_first, lead) = (!self.has_rows_before(row), (line.count / 8).min(MOST_LEAD) as isize);
        self.cells += line.count as u64;
        while let Some(need) = self.filler.fill(&mut line, 1, self.table, caller)? {
            match (need, self.filler.missing().first().map(|&index| index as usize)) {
                (Need::Options, None) => continue,
                (Need::Options, Some(option)) if !is_first => {
                    let ahead = option.saturating_add_signed(lead * line.step);
                    is_first = self.wait_for([option, ahead.min(self.table.cells.len() - 1)], row);
                    if self.progress.is_halted.load(SeqCst) {
                        break;
                    }
                    continue;
                }
                (Need::Options | Need::Cell(_), _) => self.misses += 1,
                (Need::OtherCode(_), _) => {}
                (Need::MoreValues | Need::Without(..), _) => return Ok(Some(Halt::Need(need))),
            }
            if self.misses > TOLERATED_MISSES + self.cells / 4 {
                return Ok(Some(Halt::Futile));
            }
            line.skip(1);
        }
        Ok(None)
    }

    fn has_rows_before(&self, row: usize) -> bool {
        self.progress.rows.iter().any(|other| other.load(SeqCst) < row)
    }

    /// Waits until `cells` have values or all earlier rows are done, and says whether those are.
    fn wait_for(&mut self, cells: [usize; 2], row: usize) -> bool {
        let start = Instant::now();
        let mut spins = 0_u32;
        // Threads that work on neighbouring cells would take the lines of the cache from one another.
        let layer = self.prospect.shell.rows_in_a_layer();
        let (own_start, lead) = (row - row % layer, (layer / 8).min(MOST_ROWS_OF_LEAD));
        let close = own_start.saturating_sub(layer)..own_start.min((row + lead).saturating_sub(layer));
        let is_close = || self.progress.rows.iter().any(|other| close.contains(&other.load(SeqCst)));
        while is_close() || self.has_rows_before(row) && !cells.iter().all(|&index| self.table.cells.is_known(index)) {
            spins = spins.saturating_add(1);
            // The other thread may have lost its core.
            if spins < 256 { std::hint::spin_loop() } else { std::thread::yield_now() }
        }
        self.waited += start.elapsed();
        !self.has_rows_before(row)
    }
}

/// What the sweeps so far say about sharing the next. It decides nothing but speed, so it may go by the clock.
#[derive(Default)]
pub struct Sweeps {
    steps: u64,
    /// How often in a row threads have mostly waited for one another, and the sweeps to make alone because of that.
    stalls: u32,
    alone: u32,
}

impl Sweeps {
    /// Says whether it has finished the sweep.
    pub fn run(
        &mut self,
        prospect: &Prospect,
        code: &mut Code,
        table: &mut Table,
        context: &Context<'_>,
    ) -> Attempt<bool> {
        self.steps = self.steps.saturating_add(prospect.steps);
        if prospect.shell.volume() >= table.cells.len() / 64 {
            table.use_huge_pages();
        }
        let mut heeds_saves = true;
        loop {
            let (threads, before) = (self.threads(prospect, code, context), code.work().positions);
            let rows = (0..threads).map(|_| NO_ROW.into()).collect();
            let progress = Progress { next: 0.into(), rows, is_halted: false.into(), heeds_saves };
            let halt = self.share(prospect, &progress, code, table, context);
            table.filled += (code.work().positions - before) as usize;
            for row in 0..prospect.shell.rows().min(progress.next.into_inner()) {
                prospect
                    .shell
                    .lines(row, table)
                    .for_each(|line| table.record([line.index, line.at(line.count - 1)], 1));
            }
            code.fillers[0].reads().into_iter().for_each(|reads| table.review(reads, context.budget));
            match halt? {
                Some(Halt::Need(need)) => code.overcome(need, table, context)?,
                // If the poll lets it go on, this work is not to be paused.
                Some(Halt::Save) => heeds_saves = context.budget.poll().map(|()| false)?,
                Some(Halt::Futile) => return Ok(false),
                None => return Ok(true),
            }
        }
    }

    /// How many threads are to share this sweep. Each then has a filler.
    fn threads(&mut self, prospect: &Prospect, code: &mut Code, context: &Context<'_>) -> usize {
        if prospect.steps < SHARED_STEPS || self.alone > 0 {
            self.alone = self.alone.saturating_sub(1);
            return 1;
        }
        let wanted = context
            .budget
            .threads()
            .min(prospect.shell.rows() / prospect.shell.rows_in_a_layer().max(1))
            .min(1 + (self.steps / STEPS_PER_THREAD) as usize);
        while code.fillers.len() < wanted
            && let Some(filler) = code.fillers[0].copy()
        {
            code.fillers.push(filler);
        }
        wanted.clamp(1, code.fillers.len())
    }

    fn share(
        &mut self,
        prospect: &Prospect,
        progress: &Progress,
        code: &mut Code,
        table: &Table,
        context: &Context<'_>,
    ) -> Result<Option<Halt>> {
        let is_self_contained = code.fillers[0].is_self_contained();
        let sweeper = |(filler, own_row)| Sweeper {
            progress,
            own_row,
            prospect,
            table,
            filler,
            misses: 0,
            cells: 0,
            waited: Duration::ZERO,
        };
        let mut sweepers: Vec<_> = code.fillers.iter_mut().zip(&progress.rows).map(sweeper).collect();
        if !is_self_contained {
            return sweepers.remove(0).sweep(&mut Caller::Evaluator(&mut code.calls, &context.runtime())).0;
        }
        let threads = sweepers.len();
        let tasks = sweepers.into_iter().map(|sweeper| (sweeper, context.budget.clone())).collect();
        let ends = side_by_side(tasks, |(sweeper, budget): (Sweeper<'_>, Budget)| {
            budget.uncounted(|| sweeper.sweep(&mut Caller::Thread(&budget)))
        });
        if threads > 1 {
            self.stalls = if ends[1..].iter().all(|end| end.1) { self.stalls + 1 } else { 0 };
            self.alone = (1 << self.stalls.min(8)) / 4;
        }
        let halts = ends.into_iter().map(|end| end.0).collect::<Result<Vec<_>>>()?;
        let halt = halts.into_iter().flatten().max_by_key(|halt| matches!(halt, Halt::Need(_)));
        if halt.is_none() {
            context.budget.spend(prospect.steps)?;
        }
        Ok(halt)
    }
}

/// Does the first task on this thread, and the others on any that are free.
fn side_by_side<T: Send, R: Send>(tasks: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    let mut results: Vec<Option<R>> = tasks.iter().map(|_| None).collect();
    let mut pairs = tasks.into_iter().zip(&mut results);
    let own = pairs.next();
    let finish = |(task, result): (T, &mut Option<R>)| *result = Some(work(task));
    match pairs.len() {
        #[cfg(feature = "threads")]
        1.. => rayon::in_place_scope(|scope| {
            pairs.for_each(|pair| scope.spawn(|_| finish(pair)));
            own.into_iter().for_each(&finish);
        }),
        _ => own.into_iter().chain(pairs).for_each(finish),
    }
    results.into_iter().flatten().collect()
}
