//! One thread's means of filling cells: the machine code, its memory, and the services that it calls.

use super::cells::KNOWN;
use super::lanes::Turns;
use super::marks::{FrameLayout, Values};
use super::mirrors::Reads;
use super::picks::Picks;
use super::rays::Rays;
use super::runs::Runs;
use super::sink::{Request, Signal, Technique};
use super::table::{Line, MOST_CELLS, Point, Table};
use crate::diagnostic::Result;
use crate::engines::engine::{Play, Work};
use crate::jit::{Caller, DETAIL, Memory, Service, Stop, Worker};

/// The most cells that one run of the code fills.
const MOST_CELLS_AT_ONCE: usize = 1024;

/// What the code lacks to give a cell its value. The engine provides it if it can, and tries again.
#[derive(Clone, Copy)]
pub enum Need {
    /// The values of some options. With none reported, only another try.
    Options,
    /// An array that holds this point.
    Cell(Point),
    /// This loop without a technique that saves too little.
    Without(usize, Technique),
    /// A higher bound on values.
    MoreValues,
    /// Code that gets past this stop.
    OtherCode(Stop),
}

pub struct Filler {
    worker: Worker,
    services: Services,
    stamp: u32,
    pub work: Work,
}

#[derive(Clone)]
pub struct Services {
    pub play: Play,
    pub frame: FrameLayout,
    pub rays: Option<Rays>,
    pub picks: Option<Picks>,
    pub runs: Option<Runs>,
    /// Values of options that have neither a mark nor a ray.
    pub loose: Values,
}

impl Filler {
    pub fn new(worker: Worker, services: Services) -> Self {
        Self { worker, services, stamp: 0, work: Work::default() }
    }

    /// One for another thread, unless the code calls the evaluator.
    pub fn copy(&self) -> Option<Self> {
        Some(Self { worker: self.worker.copy()?, services: self.services.clone(), work: Work::default(), ..*self })
    }

    pub fn is_self_contained(&self) -> bool {
        self.worker.is_self_contained()
    }

    pub fn methods(&self) -> impl Iterator<Item = &'static str> {
        let Services { rays, picks, runs, .. } = &self.services;
        let methods = [
            (rays.is_some(), "with a set of values for each ray"),
            (runs.is_some(), "with even steps read as vectors"),
            (picks.is_some(), "with a list of the turns that make a move"),
        ];
        methods.into_iter().filter_map(|(is_used, method)| is_used.then_some(method))
    }

    pub fn reads(&mut self) -> Option<&mut Reads> {
        self.services.runs.as_mut().map(|runs| &mut runs.reads)
    }

    /// The indices of the unknown options, after [`Need::Options`].
    pub fn missing(&mut self) -> &mut [i64] {
        self.services.frame.missing(self.worker.memory())
    }

    /// Gives values to the cells of `line` that lack one, up to the first that it cannot, and leaves the rest of the
    /// line there. It reports at most `patience` unknown options of that cell.
    pub fn fill(
        &mut self,
        line: &mut Line,
        patience: usize,
        table: &Table,
        caller: &mut Caller<'_>,
    ) -> Result<Option<Need>> {
        assert!((line.count == 0 || table.holds(line)) && table.value_bound <= self.services.frame.values);
        loop {
            if let known @ 1.. = (0..line.count).take_while(|&cells| table.cells.is_known(line.at(cells))).count() {
                line.skip(known);
            }
            if line.count == 0 {
                return Ok(None);
            }
            let (filled, stop) = self.run(line, patience, table, caller);
            line.skip(filled);
            self.work.positions += filled as u64;
            let stop = stop?;
            caller.budget().spend(filled as u64)?;
            if let Some(need) = stop.and_then(|stop| self.need(stop, caller)) {
                return Ok(Some(need));
            }
        }
    }

    /// Runs the code once, from the first cell of `line`, and says how many cells it has filled.
    #[inline]
    fn run(
        &mut self,
        line: &Line,
        patience: usize,
        table: &Table,
        caller: &mut Caller<'_>,
    ) -> (usize, Result<Option<Stop>>) {
        let (memory, frame, count) = (self.worker.memory(), &self.services.frame, line.count.min(MOST_CELLS_AT_ONCE));
        if self.stamp.checked_add(count as u32 + 1).is_none() {
            frame.stamps(memory).fill(0);
            self.services.rays.iter_mut().for_each(|rays| rays.forget(memory));
            self.stamp = 0;
        }
        let first = self.stamp + 1;
        frame.prepare(memory, line, table, patience);
        (memory[frame.first_stamp], memory[frame.last_stamp]) = (first.into(), (self.stamp + count as u32).into());
        self.services.rays.iter_mut().for_each(|rays| rays.admit(table.value_bound, memory));
        self.services.forget_cell(memory);
        #[allow(unsafe_code)]
        // SAFETY: the extents in the memory are this table's, and `fill` has checked that the line lies inside. The marks
        // and the rays have room for every value below the table's bound, and `Rays` writes only addresses in its
        // pool, which never shrinks.
        let stop = unsafe { self.worker.run(&table.cells, &mut Serving(&mut self.services, table), caller) };
        let (memory, frame) = (self.worker.memory(), &self.services.frame);
        self.stamp = memory[frame.stamp] as u32;
        self.work.moves += std::mem::take(&mut memory[frame.moves]) as u64;
        // The cell in hand may have its value too: the budget is polled after the last one.
        let before = (self.stamp - first) as usize;
        let is_filled = !matches!(stop, Ok(Some(_))) && table.cells.is_known(line.at(before));
        (before + usize::from(is_filled), stop)
    }

    /// `None` if another try is all that it takes.
    fn need(&mut self, stop: Stop, caller: &Caller<'_>) -> Option<Need> {
        let Stop::Engine(reason) = stop else { return Some(Need::OtherCode(stop)) };
        Some(match (Signal::from_code(reason), usize::try_from(self.worker.memory()[DETAIL])) {
            (Signal::Known, _) => return None,
            (Signal::Missing, _) => Need::Options,
            (Signal::LargeValue, _) => Need::MoreValues,
            (Signal::Idle(technique), Ok(owner)) => {
                let rays = self.services.rays.as_mut().filter(|rays| technique == Technique::Rays && rays.is_full());
                if rays.is_some_and(|rays| rays.grow(&mut self.worker, caller.budget())) {
                    return None;
                }
                Need::Without(owner, technique)
            }
            (Signal::Outside(axis), Ok(coordinate)) => {
                let mut point = Point::default();
                point[axis] = coordinate.min(MOST_CELLS);
                Need::Cell(point)
            }
            _ => Need::OtherCode(Stop::Failed),
        })
    }
}

impl Services {
    #[inline]
    fn forget_cell(&mut self, memory: &mut Memory) {
        self.loose.clear();
        self.rays.iter().for_each(|rays| rays.release(memory));
        self.runs.iter_mut().for_each(|runs| _ = runs.small.take());
    }

    /// Finds the value of the cell in hand from all that holds those of its options.
    #[inline]
    fn finish(&mut self, memory: &mut Memory, table: &Table) -> Option<Stop> {
        if let Some(runs) = &mut self.runs {
            self.loose.insert_small(runs.small.take());
        }
        let value = match self.mex(memory) {
            Some(0) if self.play == Play::Misere => self.has_no_option(memory, table.value_bound).into(),
            Some(mex) if (mex as usize) < table.value_bound => mex,
            _ => return Some(Signal::LargeValue.stop()),
        };
        memory[self.frame.value] = value.into();
        table.mirrors.iter().for_each(|mirror| mirror.set(memory[self.frame.index] as usize, KNOWN + value));
        self.forget_cell(memory);
        None
    }

    #[inline]
    fn mex(&self, memory: &mut Memory) -> Option<u32> {
        let (mut start, seen, stamp) = (0, memory[self.frame.seen] as u64, memory[self.frame.stamp] as u32);
        loop {
            let (index, on_rays) = self.rays.as_ref().map_or((start, 0), |rays| rays.first_gap(memory, start));
            let stamps = self.frame.stamps(memory).get(64 * index..)?.first_chunk::<64>()?;
            // Only narrow code sets `seen`, and that has no word but the first.
            let mut absent = !(on_rays | self.loose.word(index) | seen);
            while absent != 0 {
                let bit = absent.trailing_zeros();
                if stamps[bit as usize % 64] != stamp {
                    return Some(64 * index as u32 + bit);
                }
                absent &= absent - 1;
            }
            start = index + 1;
        }
    }

    fn has_no_option(&self, memory: &mut Memory, bound: usize) -> bool {
        let stamp = memory[self.frame.stamp] as u32;
        memory[self.frame.seen] == 0
            && (0..bound.div_ceil(64)).all(|word| self.loose.word(word) == 0)
            && self.rays.as_ref().is_none_or(|rays| rays.hold_nothing(memory))
            && !self.frame.stamps(memory)[..bound].contains(&stamp)
    }
}

struct Serving<'a>(&'a mut Services, &'a Table);

impl Service for Serving<'_> {
    fn serve(&mut self, request: usize, memory: &mut Memory) -> Option<Stop> {
        let (request, Self(services, table)) = (Request::from_code(request), self);
        let idle = |memory: &mut Memory, owner: usize, technique| {
            memory[DETAIL] = owner as i64;
            Signal::Idle(technique).stop()
        };
        match (request, &mut **services) {
            (Request::Finish, services) => services.finish(memory, table),
            (Request::Run, Services { runs: Some(runs), frame, .. }) => {
                let turns = Turns::All(memory[runs.frame.turns] as usize);
                (!runs.run(turns, memory, frame, table)).then(|| Signal::Missing.stop())
            }
            (Request::RunPassed, Services { runs: Some(runs), frame, .. }) => {
                (!runs.run_passed(memory, frame, table)).then(|| Signal::Missing.stop())
            }
            (Request::RunPicked(owner), Services { runs: Some(runs), picks: Some(picks), frame, .. }) => {
                let turns = picks.turns(owner, memory);
                memory[frame.moves] += turns.count() as i64;
                (!runs.run(turns, memory, frame, table)).then(|| Signal::Missing.stop())
            }
            (Request::Pick(owner), Services { picks: Some(picks), .. }) => {
                (!picks.pick(owner, memory)).then(|| idle(memory, owner, Technique::Picks))
            }
            (Request::Open(owner), Services { rays: Some(rays), frame, loose, .. }) => {
                (!rays.open(owner, memory, frame, loose)).then(|| idle(memory, owner, Technique::Rays))
            }
            _ => Some(Stop::Failed),
        }
    }
}
