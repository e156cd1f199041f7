//! A box of cells, and the rows of it that lie outside a smaller one.

use super::table::{Line, MOST_AXES, Point, Table};

/// The cells of an array with one axis that count as a row.
const BLOCK: usize = 4096;

/// On each axis, the coordinates from `start` to below `end`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Region {
    pub start: Point,
    pub end: Point,
}

impl Region {
    pub const EMPTY: Self = Self { start: [usize::MAX; MOST_AXES], end: [0; MOST_AXES] };

    #[inline]
    pub fn include(&mut self, point: &Point) {
        for (axis, &coordinate) in point.iter().enumerate() {
            (self.start[axis], self.end[axis]) = (self.start[axis].min(coordinate), self.end[axis].max(coordinate + 1));
        }
    }

    #[inline]
    pub fn length(&self, axis: usize) -> usize {
        self.end[axis].saturating_sub(self.start[axis])
    }

    #[inline]
    pub fn volume(&self) -> usize {
        (0..MOST_AXES).map(|axis| self.length(axis)).product()
    }
}

/// The cells of `outer` that are not in `inner`, as rows along the last axis, in the order in which moves allow them
/// to be filled.
pub struct Shell {
    outer: Region,
    inner: Region,
    /// For each axis, whether its highest coordinate comes first.
    falling: [bool; MOST_AXES],
    axes: usize,
}

impl Shell {
    /// `inner` is empty, or lies within `outer`.
    pub fn new(mut outer: Region, mut inner: Region, falling: [bool; MOST_AXES], axes: usize) -> Self {
        // A slab on one side of the first axis is a box itself, and has no empty rows to pass over.
        if inner.start[1..] == outer.start[1..] && inner.end[1..] == outer.end[1..] {
            if inner.start[0] == outer.start[0] {
                (outer.start[0], inner) = (inner.end[0], Region::EMPTY);
            } else if inner.end[0] == outer.end[0] {
                (outer.end[0], inner) = (inner.start[0], Region::EMPTY);
            }
        }
        Self { outer, inner, falling, axes }
    }

    pub fn volume(&self) -> usize {
        self.outer.volume() - self.inner.volume()
    }

    pub fn rows(&self) -> usize {
        match self.axes {
            1 => self.outer.length(0).div_ceil(BLOCK),
            axes => (0..axes - 1).map(|axis| self.outer.length(axis)).product(),
        }
    }

    /// The rows that share their first coordinate. A thread takes them together, so most of its moves stay its own.
    pub fn rows_in_a_layer(&self) -> usize {
        (1..self.axes - 1).map(|axis| self.outer.length(axis)).product()
    }

    /// The stretches of a row before the inner box and after it, where they are not empty.
    pub fn lines(&self, row: usize, table: &Table) -> impl Iterator<Item = Line> + use<> {
        let (Self { outer, inner, falling, .. }, axis) = (self, self.axes - 1);
        let (mut point, mut rest) = (Point::default(), row);
        for earlier in (0..axis).rev() {
            let offset = rest % outer.length(earlier);
            rest /= outer.length(earlier);
            point[earlier] =
                if falling[earlier] { outer.end[earlier] - 1 - offset } else { outer.start[earlier] + offset };
        }
        let (low, high) = match (axis, falling[axis]) {
            (1.., _) => (outer.start[axis], outer.end[axis]),
            (0, false) => (outer.start[0] + row * BLOCK, outer.end[0].min(outer.start[0] + (row + 1) * BLOCK)),
            (0, true) => {
                (outer.start[0].max(outer.end[0].saturating_sub((row + 1) * BLOCK)), outer.end[0] - row * BLOCK)
            }
        };
        let crosses = inner.volume() > 0 && (0..axis).all(|at| (inner.start[at]..inner.end[at]).contains(&point[at]));
        let mut stretches = if crosses {
            [low..high.min(inner.start[axis]), low.max(inner.end[axis])..high]
        } else {
            [low..high, 0..0]
        };
        if falling[axis] {
            stretches.reverse();
        }
        let lines = stretches.map(|stretch| {
            point[axis] = if falling[axis] { stretch.clone().next_back() } else { stretch.clone().next() }?;
            let step = if falling[axis] { -1 } else { 1 };
            Some(Line { start: point, index: table.index(&point)?, axis, step, count: stretch.len() })
        });
        lines.into_iter().flatten()
    }
}
