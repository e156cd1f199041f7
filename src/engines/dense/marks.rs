//! Where the code and its services leave what they find out about one cell's options.

use super::lanes::Bits;
use super::table::{Line, MOST_AXES, Table};
use crate::jit::{Compiler, Memory};

/// Unknown options that one run of the code reports.
const MOST_MISSING: usize = 1 << 12;

/// While all values are below this, the code marks them in a register.
pub const NARROW: usize = 64;

/// Addresses in the code's memory.
#[derive(Clone, Copy)]
pub struct FrameLayout {
    pub extents: usize,
    pub strides: usize,
    /// The coordinates and the index of the first cell, and what each further cell adds to them.
    pub start: usize,
    pub step: usize,
    /// The stamps of the first cell, of the one in hand, and of the last. No earlier cell had any of them.
    pub first_stamp: usize,
    pub stamp: usize,
    pub last_stamp: usize,
    /// The array's bound on values.
    pub bound: usize,
    /// Whether the array has mirrors.
    pub mirrored: usize,
    /// The index of the cell in hand, and its value, where a service finds that.
    pub index: usize,
    pub value: usize,
    /// How many moves the code has followed.
    pub moves: usize,
    /// How many unknown options to report before stopping.
    pub patience: usize,
    /// Their count, then their indices.
    pub missing: usize,
    /// A bit for each value that an option has, in code that is [`Self::is_narrow`].
    pub seen: usize,
    /// For each value, half a word: the cell's stamp, if an option has that value. One more is never stamped.
    pub stamps: usize,
    pub values: usize,
}

impl FrameLayout {
    /// For options whose values are below `values`.
    pub fn allot(c: &mut Compiler<'_>, values: usize) -> Self {
        let [extents, strides, start, step] = [MOST_AXES + 1; 4].map(|words| c.allot(words));
        let [first_stamp, stamp, last_stamp, bound, mirrored, index, value, moves, patience, seen] =
            [1; 10].map(|words| c.allot(words));
        let (missing, stamps) = (c.allot(1 + MOST_MISSING), c.allot(values / 2 + 1));
        Self {
            extents,
            strides,
            start,
            step,
            first_stamp,
            stamp,
            last_stamp,
            bound,
            mirrored,
            index,
            value,
            moves,
            patience,
            missing,
            seen,
            stamps,
            values,
        }
    }

    /// Whether a word has a bit for each value.
    #[inline]
    pub fn is_narrow(&self) -> bool {
        self.values == NARROW
    }

    /// Writes what a run of the code along `line` starts from.
    #[inline]
    pub fn prepare(&self, memory: &mut Memory, line: &Line, table: &Table, patience: usize) {
        for axis in 0..MOST_AXES {
            (memory[self.extents + axis], memory[self.strides + axis]) =
                (table.extents[axis] as i64, table.strides[axis] as i64);
            (memory[self.start + axis], memory[self.step + axis]) = (line.start[axis] as i64, 0);
        }
        let step = line.step as i64;
        memory[self.step + line.axis] = step.signum();
        (memory[self.start + MOST_AXES], memory[self.step + MOST_AXES]) = (line.index as i64, step);
        (memory[self.patience], memory[self.missing]) = (patience.min(MOST_MISSING) as i64, 0);
        (memory[self.bound], memory[self.mirrored]) = (table.value_bound as i64, (!table.mirrors.is_empty()).into());
    }

    #[inline]
    pub fn stamps<'m>(&self, memory: &'m mut Memory) -> &'m mut [u32] {
        bytemuck::cast_slice_mut(&mut memory[self.stamps..self.stamps + self.values / 2])
    }

    #[inline]
    pub fn missing<'m>(&self, memory: &'m mut Memory) -> &'m mut [i64] {
        let count = memory[self.missing] as usize;
        &mut memory[self.missing + 1..][..count]
    }

    /// Reports an unknown option, and says whether there is patience for another.
    pub fn report(&self, memory: &mut Memory, index: usize) -> bool {
        memory[self.missing] += 1;
        memory[self.missing + memory[self.missing] as usize] = index as i64;
        memory[self.missing] < memory[self.patience]
    }
}

/// A set of values, as bits.
#[derive(Clone, Default)]
pub struct Values {
    small: Bits,
    /// The words after those.
    large: Vec<u64>,
}

impl Values {
    #[inline]
    pub fn word(&self, index: usize) -> u64 {
        self.small.get(index).or_else(|| self.large.get(index - self.small.len())).copied().unwrap_or(0)
    }

    #[inline]
    pub fn insert_small(&mut self, bits: Bits) {
        self.small = std::array::from_fn(|word| self.small[word] | bits[word]);
    }

    pub fn insert_words(&mut self, words: &[u64]) {
        let (&small, large) = words.split_first_chunk().expect("a ray has room for the small values");
        self.insert_small(small);
        self.large.resize(self.large.len().max(large.len()), 0);
        self.large.iter_mut().zip(large).for_each(|(own, word)| *own |= word);
    }

    #[inline]
    pub fn clear(&mut self) {
        self.small = Bits::default();
        self.large.clear();
    }
}
