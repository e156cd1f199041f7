//! Runs: loops whose parts step evenly through the array, so that their values are read and combined as vectors.

use super::cells::KNOWN;
use super::kernels::combine;
use super::lanes::{Lane, Marks, SmallSums, Turns};
use super::marks::FrameLayout;
use super::mirrors::Reads;
use super::table::Table;
use crate::engines::vectors::Vectors;
use crate::jit::{Compiler, Memory};

/// The parts that one move of a run may have.
pub const MOST_PARTS: usize = 8;

/// The turns of a loop that are tested before the moves of those that pass are followed.
pub const BATCH: usize = 1024;

/// Addresses in the code's memory.
#[derive(Clone, Copy)]
pub struct RunLayout {
    pub turns: usize,
    pub parts: usize,
    /// For each part, its index at the first turn and at the last.
    pub ends: usize,
    /// Half a word for each turn of a batch that has passed its conditions.
    pub passed: usize,
}

impl RunLayout {
    pub fn allot(c: &mut Compiler<'_>) -> Self {
        Self { turns: c.allot(1), parts: c.allot(1), ends: c.allot(2 * MOST_PARTS), passed: c.allot(BATCH / 2) }
    }
}

/// The lane whose first and last cells are `ends`.
#[inline]
fn lane<'t>(ends: &[i64], span: usize, table: &'t Table) -> Lane<'t> {
    let (distance, steps) = ((ends[1] - ends[0]) as i32, span as i32 - 1);
    let step = if distance == 0 || distance.abs() == steps { distance.signum() } else { distance / steps };
    Lane { cells: &table.cells, first: ends[0] as usize, step: step as isize }
}

#[derive(Clone)]
pub struct Runs {
    pub frame: RunLayout,
    pub small: SmallSums,
    pub reads: Reads,
    vectors: Vectors,
    passed: Vec<i32>,
}

impl Runs {
    pub fn new(frame: RunLayout) -> Self {
        Self {
            frame,
            small: SmallSums::default(),
            reads: Reads::default(),
            vectors: Vectors::detect(),
            passed: Vec::new(),
        }
    }

    /// Marks the values of a run, or reports its unknown parts. Says whether the code is to go on.
    #[inline]
    pub fn run(&mut self, turns: Turns<'_>, memory: &mut Memory, frame: &FrameLayout, table: &Table) -> bool {
        match memory[self.frame.parts] {
            1 => self.with_room::<1>(turns, memory, frame, table),
            2 => self.with_room::<2>(turns, memory, frame, table),
            3 => self.with_room::<3>(turns, memory, frame, table),
            _ => self.with_room::<MOST_PARTS>(turns, memory, frame, table),
        }
    }

    /// [`Self::run`] for the turns that the code has just listed.
    pub fn run_passed(&mut self, memory: &mut Memory, frame: &FrameLayout, table: &Table) -> bool {
        let (mut picks, count) = (std::mem::take(&mut self.passed), memory[self.frame.turns] as usize);
        bytemuck::cast_slice(&memory[self.frame.passed..])[..count].clone_into(&mut picks);
        let goes_on = self.run(Turns::Picked { picks: &picks, ranks: &[] }, memory, frame, table);
        self.passed = picks;
        goes_on
    }

    fn with_room<const ROOM: usize>(
        &mut self,
        turns: Turns<'_>,
        memory: &mut Memory,
        frame: &FrameLayout,
        table: &Table,
    ) -> bool {
        let (span, parts) = (turns.span(), if ROOM < MOST_PARTS { ROOM } else { memory[self.frame.parts] as usize });
        let mut lanes = [Lane::default(); ROOM];
        for (own, ends) in lanes[..parts].iter_mut().zip(memory[self.frame.ends..].chunks_exact(2)) {
            *own = lane(ends, span, table);
            if let stride @ 2.. = own.step.unsigned_abs() {
                match table.mirrors.iter().find(|mirror| mirror.stride as usize == stride) {
                    Some(mirror) => {
                        *own = Lane { cells: &mirror.cells, first: mirror.place(own.first), step: own.step.signum() }
                    }
                    None => self.reads.note(stride, turns.count()),
                }
            }
        }
        let marks = Marks { small: &mut self.small, stamp: memory[frame.stamp] as u32, stamps: frame.stamps(memory) };
        combine(self.vectors, &lanes[..parts], turns, table.value_bound, marks)
            || self.report(&lanes[..parts], turns, memory, frame, table)
    }

    /// Reports the unknown parts of the run, and says whether there is patience for more. If there are none, another
    /// thread has just filled them or a mirror lacked them. The marks are wrong all the same, so the code must stop.
    #[cold]
    fn report(
        &self,
        read: &[Lane<'_>],
        turns: Turns<'_>,
        memory: &mut Memory,
        frame: &FrameLayout,
        table: &Table,
    ) -> bool {
        let ends = memory[self.frame.ends..].chunks_exact(2).take(memory[self.frame.parts] as usize);
        let lanes: smallvec::SmallVec<[_; MOST_PARTS]> = ends.map(|ends| lane(ends, turns.span(), table)).collect();
        let before = memory[frame.missing];
        let is_patient = turns.all(|turn| {
            // What has been read may be a mirror, which is quicker to go through.
            let lacking = lanes.iter().zip(read).filter(|(_, read)| read.cell(turn) < KNOWN);
            let mut indices = lacking.map(|(lane, _)| lane.at(turn));
            indices.all(|index| table.cells.get(index) >= KNOWN || frame.report(memory, index))
        });
        if memory[frame.missing] == before {
            turns.each(|turn| {
                let cells = lanes.iter().map(|lane| (lane.at(turn), table.cells.get(lane.at(turn))));
                cells.for_each(|(index, cell)| table.mirrors.iter().for_each(|mirror| mirror.set(index, cell)));
            });
        }
        is_patient && memory[frame.missing] > 0
    }
}
