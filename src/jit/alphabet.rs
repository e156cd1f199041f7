//! The numbers or characters that may stand in one place, and the short codes that they get there.

use super::word::Bounds;

/// Codes count from 0, in the order of the symbols.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Alphabet {
    /// Each number between two ends.
    Span(Bounds),
    /// A few, ascending.
    Listed(Vec<i64>),
}

impl Alphabet {
    /// The most symbols that are listed.
    pub const MOST_LISTED: usize = 8;

    pub fn last_code(&self) -> u64 {
        match self {
            Self::Span(bounds) => bounds.high.abs_diff(bounds.low),
            Self::Listed(symbols) => symbols.len() as u64 - 1,
        }
    }

    pub fn bits(&self) -> usize {
        self.last_code().max(1).ilog2() as usize + 1
    }

    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Span(bounds) => *bounds,
            Self::Listed(symbols) => Bounds::new(symbols[0], symbols[symbols.len() - 1]),
        }
    }

    pub fn code(&self, symbol: i64) -> Option<u64> {
        match self {
            Self::Span(bounds) => bounds.contains(symbol).then(|| symbol.abs_diff(bounds.low)),
            Self::Listed(symbols) => symbols.binary_search(&symbol).ok().map(|code| code as u64),
        }
    }

    pub fn symbol(&self, code: u64) -> i64 {
        match self {
            Self::Span(bounds) => bounds.low.wrapping_add_unsigned(code),
            Self::Listed(symbols) => symbols[code as usize],
        }
    }
}
