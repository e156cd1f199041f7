//! What the cells of an array hold.

use super::cells::KNOWN;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    /// The Sprague-Grundy value: the mex of those of the options.
    Value,
    /// The remoteness, as its [`merit`]: one move more than the option of greatest merit.
    Remoteness,
}

/// The merit of a position without moves, which is the greatest.
pub const GREATEST_MERIT: u32 = KNOWN - 2;

/// How much a player wants to move to a position of this remoteness: an even one is lost, and the sooner the better;
/// an odd one is won, and the later the better. It is positive, and is its own inverse, as no array has 2^30 moves in
/// a line.
pub fn merit(remoteness: u32) -> u32 {
    if remoteness % 2 == 1 { remoteness } else { GREATEST_MERIT - remoteness }
}
