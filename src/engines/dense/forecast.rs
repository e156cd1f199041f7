//! Tells from the cells that questions have needed which box of cells is worth a sweep.
//!
//! A sweep fills cells several times as fast as questions do, and on every core, but it may fill some that nobody needs.
//! So each must be earned: questions must have gone on to need a solid share of the cells just outside the last box.

use super::region::{Region, Shell};
use super::table::{MOST_AXES, Point, Table};

/// The steps that the engine takes before its first sweep, and the cells that questions fill between two.
const FIRST_STEPS: u64 = 20_000;
const LEAST_CELLS: usize = 64;

/// The latest cells, whose neighbours show whether questions skip any.
const SAMPLES: usize = 16;

/// The moves that are looked at to find in which direction each axis is filled.
const MOST_VOTES: u32 = 1 << 10;

/// While many questions are asked, a sweep goes so much of each length past them. For one, half of it.
const SHARE_AHEAD: usize = 16;

/// What questions have done since the last sweep.
#[derive(Default)]
struct Demand {
    cells: usize,
    /// Those among them that were needed as options.
    unasked: usize,
    steps: u64,
    samples: [Point; SAMPLES],
    lines: usize,
}

pub struct Forecast {
    swept: Region,
    /// It holds that, and every cell filled since.
    hull: Region,
    demand: Demand,
    /// The cells that questions have named or filled since.
    needed: Region,
    /// For each axis, how many moves first change it by lowering it, and by raising it.
    votes: [[u32; 2]; MOST_AXES],
    /// Those of all the work, and of that on the question in hand.
    steps: u64,
    own_steps: u64,
    /// The cells that questions must fill before the next sweep.
    wait: usize,
}

/// A sweep that is due.
pub struct Prospect {
    pub shell: Shell,
    /// What it would cost at the rate of the latest cells. This does not depend on how threads share the work.
    pub steps: u64,
    /// The most that one row may cost.
    pub row_steps: u64,
    outer: Region,
}

impl Default for Forecast {
    fn default() -> Self {
        let (demand, votes) = Default::default();
        Self {
            swept: Region::EMPTY,
            hull: Region::EMPTY,
            needed: Region::EMPTY,
            demand,
            votes,
            steps: 0,
            own_steps: 0,
            wait: LEAST_CELLS,
        }
    }
}

impl Forecast {
    #[inline]
    pub fn note_question(&mut self, point: &Point) {
        self.own_steps = 0;
        self.needed.include(point);
    }

    #[inline]
    pub fn note_steps(&mut self, steps: u64) {
        (self.steps, self.own_steps) = (self.steps + steps, self.own_steps + steps);
    }

    /// So many cells from `first` to `last` have been filled in so many steps.
    #[inline]
    pub fn note_cells(&mut self, [first, last]: [&Point; 2], cells: usize, steps: u64, is_option: bool) {
        self.note_steps(steps);
        if cells > 1 {
            self.hull.include(first);
        }
        self.hull.include(last);
        self.needed.include(last);
        let demand = &mut self.demand;
        demand.samples[demand.lines % SAMPLES] = *last;
        (demand.cells, demand.lines, demand.steps) = (demand.cells + cells, demand.lines + 1, demand.steps + steps);
        demand.unasked += usize::from(is_option);
    }

    #[inline]
    pub fn note_moves(&mut self, from: &Point, to: &[i64], table: &Table) {
        if self.votes.as_flattened().iter().sum::<u32>() < MOST_VOTES {
            for to in to.iter().map(|&index| table.point(index as usize)) {
                if let Some(axis) = (0..MOST_AXES).find(|&axis| from[axis] != to[axis]) {
                    self.votes[axis][usize::from(to[axis] > from[axis])] += 1;
                }
            }
        }
    }

    /// For each axis, whether moves mostly raise it, so that its highest coordinate is to be filled first.
    #[inline]
    pub fn falling(&self) -> [bool; MOST_AXES] {
        self.votes.map(|[lowering, raising]| raising > lowering)
    }

    /// The sweep that has been earned, if any. `goal` is the question in hand.
    #[inline]
    pub fn prospect(&mut self, goal: &Point, table: &Table) -> Option<Prospect> {
        let Demand { cells, unasked, .. } = self.demand;
        // Where questions come in a good order, a sweep gains less, and so may waste less.
        let waste = if 2 * unasked > cells { 6 } else { 3 };
        let is_due = cells >= self.wait
            && self.steps >= FIRST_STEPS
            && waste * cells >= 2 * (self.hull.volume() - self.swept.volume());
        if is_due { self.due_prospect(goal, table) } else { None }
    }

    #[cold]
    fn due_prospect(&mut self, goal: &Point, table: &Table) -> Option<Prospect> {
        let samples = &self.demand.samples[..self.demand.lines.min(SAMPLES)];
        if 4 * samples.iter().filter(|point| self.has_neighbours(point, table)).count() < 3 * samples.len() {
            self.wait = self.demand.cells + self.demand.cells / 4;
            return None;
        }
        let (mut outer, is_one_question) = (self.hull, 2 * self.own_steps > self.steps);
        for axis in (0..table.axes).filter(|_| self.swept != Region::EMPTY) {
            let (more, lowest, end) = match is_one_question {
                true => (self.hull.length(axis) / 2, goal[axis], goal[axis] + 1),
                false => (self.hull.length(axis).div_ceil(SHARE_AHEAD), 0, table.extents[axis]),
            };
            if self.hull.start[axis] < self.swept.start[axis] {
                outer.start[axis] = lowest.clamp(outer.start[axis].saturating_sub(more), outer.start[axis]);
            }
            if self.hull.end[axis] > self.swept.end[axis] {
                outer.end[axis] = end.clamp(outer.end[axis], outer.end[axis] + more);
            } else if !is_one_question {
                // An earlier sweep may have gone past the end of every row.
                outer.end[axis] = self.needed.end[axis].clamp(outer.start[axis] + 1, outer.end[axis]);
            }
        }
        let inner = Region { end: std::array::from_fn(|axis| self.swept.end[axis].min(outer.end[axis])), ..self.swept };
        let shell = Shell::new(outer, inner, self.falling(), table.axes);
        let cells = shell.volume().saturating_sub(self.demand.cells) as u64;
        let steps = cells.saturating_mul(self.demand.steps) / self.demand.cells as u64;
        Some(Prospect { shell, steps, row_steps: self.steps.saturating_add(steps).saturating_mul(8), outer })
    }

    /// Whether the cell has a neighbour with a value on each axis along which questions have moved.
    fn has_neighbours(&self, point: &Point, table: &Table) -> bool {
        (0..table.axes).filter(|&axis| self.hull.length(axis) > 1).all(|axis| {
            [point[axis].wrapping_sub(1), point[axis] + 1].into_iter().any(|coordinate| {
                let mut neighbour = *point;
                neighbour[axis] = coordinate;
                table.index(&neighbour).is_some_and(|index| table.cells.is_known(index))
            })
        })
    }

    /// Starts afresh after a sweep, and waits longer for the next if this one was not finished.
    pub fn note_sweep(&mut self, prospect: &Prospect, is_finished: bool) {
        if is_finished {
            self.note_steps(prospect.steps);
            (self.swept, self.hull, self.wait) = (prospect.outer, prospect.outer, LEAST_CELLS);
            (self.demand, self.needed) = (Demand::default(), Region::EMPTY);
        } else {
            self.wait = 4 * self.demand.cells.max(prospect.shell.volume() / 16);
        }
    }
}
