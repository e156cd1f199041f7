//! The ways in which compiled code ends early.

/// Why the code returned before its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stop {
    /// An overflow, an error in the rules, or anything else that only the evaluator can deal with.
    Failed,
    /// A list outgrew its buffer.
    BufferFull,
    /// A set has a member that no mask can hold. It is left as the detail.
    Unmasked,
    /// A board has a cell that the grid lacks.
    OffGrid,
    /// A reason of the engine's own.
    Engine(usize),
}

impl Stop {
    /// Zero stands for no stop.
    pub(super) fn code(self) -> i64 {
        match self {
            Self::Failed => 1,
            Self::BufferFull => 2,
            Self::Unmasked => 3,
            Self::OffGrid => 4,
            Self::Engine(reason) => 5 + reason as i64,
        }
    }

    #[inline]
    pub(super) fn from_code(code: i64) -> Option<Self> {
        match code {
            0 => None,
            1 => Some(Self::Failed),
            2 => Some(Self::BufferFull),
            3 => Some(Self::Unmasked),
            4 => Some(Self::OffGrid),
            _ => Some(Self::Engine(code as usize - 5)),
        }
    }
}
