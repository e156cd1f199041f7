//! What the code and the engine say to each other.

use crate::jit::Stop;

/// A way to do without the turns of a loop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Technique {
    Rays,
    Picks,
}

/// What the code asks of its services. A number is that of a loop.
#[derive(Clone, Copy)]
pub enum Request {
    /// The value of the cell in hand.
    Finish,
    Run,
    RunPassed,
    RunPicked(usize),
    Pick(usize),
    Open(usize),
}

impl Request {
    pub fn code(self) -> usize {
        match self {
            Self::Finish => 0,
            Self::Run => 1,
            Self::RunPassed => 5,
            Self::RunPicked(owner) => 8 * owner + 2,
            Self::Pick(owner) => 8 * owner + 3,
            Self::Open(owner) => 8 * owner + 4,
        }
    }

    #[inline]
    pub fn from_code(code: usize) -> Self {
        match code % 8 {
            0 => Self::Finish,
            1 => Self::Run,
            2 => Self::RunPicked(code / 8),
            3 => Self::Pick(code / 8),
            4 => Self::Open(code / 8),
            _ => Self::RunPassed,
        }
    }
}

/// Why the code stops for the engine.
#[derive(Clone, Copy)]
pub enum Signal {
    Missing,
    /// A loop has no room for its technique, or gains too little by it.
    Idle(Technique),
    LargeValue,
    /// The next cell has a value already.
    Known,
    Outside(usize),
}

impl Signal {
    pub fn stop(self) -> Stop {
        Stop::Engine(match self {
            Self::Missing => 0,
            Self::Idle(Technique::Rays) => 1,
            Self::Idle(Technique::Picks) => 2,
            Self::LargeValue => 3,
            Self::Known => 4,
            Self::Outside(axis) => 5 + axis,
        })
    }

    pub fn from_code(code: usize) -> Self {
        let plain =
            [Self::Missing, Self::Idle(Technique::Rays), Self::Idle(Technique::Picks), Self::LargeValue, Self::Known];
        plain.get(code).copied().unwrap_or_else(|| Self::Outside(code - plain.len()))
    }
}
