//! A machine word in compiled code, and the bounds that are proved of it. The bounds remove most overflow checks.

use cranelift_codegen::ir;

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub low: i64,
    pub high: i64,
}

impl Bounds {
    pub const ANY: Self = Self::new(i64::MIN, i64::MAX);
    pub const NATURAL: Self = Self::new(0, i64::MAX);
    pub const TRUTH: Self = Self::new(0, 1);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub const fn only(number: i64) -> Self {
        Self::new(number, number)
    }

    /// Of one limb of a set whose bits lie below `size`.
    pub fn of_limb(size: usize, index: usize) -> Self {
        match size.saturating_sub(64 * index) {
            bits @ ..64 => Self::new(0, i64::MAX >> (63 - bits)),
            _ => Self::ANY,
        }
    }

    pub fn contains(self, number: i64) -> bool {
        (self.low..=self.high).contains(&number)
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// The bounds of an operation that is monotonic in each operand, or `None` if it may overflow.
    pub fn combine(self, other: Self, operation: fn(i64, i64) -> Option<i64>) -> Option<Self> {
        let ends = |a| Some(Self::only(operation(a, other.low)?).hull(Self::only(operation(a, other.high)?)));
        Some(ends(self.low)?.hull(ends(self.high)?))
    }

    /// Bounds that also hold whatever bitwise operations make of these numbers.
    pub fn whole_bits(self) -> Self {
        let magnitude = self.high.max(!self.low).max(0);
        let high = u64::MAX.checked_shr(magnitude.leading_zeros()).unwrap_or(0) as i64;
        Self::new(if self.low < 0 { !high } else { 0 }, high)
    }
}

/// An integer, a character, or a truth value as 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    /// `None` for a constant.
    pub(super) register: Option<ir::Value>,
    pub bounds: Bounds,
}

impl Word {
    pub const ZERO: Self = Self::constant(0);
    pub const ONE: Self = Self::constant(1);

    pub const fn constant(number: i64) -> Self {
        Self { register: None, bounds: Bounds::only(number) }
    }

    pub(super) fn new(register: ir::Value, bounds: Bounds) -> Self {
        // Empty bounds arise only in code that is never reached.
        if bounds.low >= bounds.high { Self::constant(bounds.low) } else { Self { register: Some(register), bounds } }
    }

    pub fn known(self) -> Option<i64> {
        self.register.is_none().then_some(self.bounds.low)
    }

    /// The same word, where the caller has proved that it lies within `bounds`.
    pub fn within(self, bounds: Bounds) -> Self {
        let low = self.bounds.low.max(bounds.low).min(bounds.high);
        let narrowed = Bounds::new(low, self.bounds.high.min(bounds.high));
        self.register.map_or(Self::constant(low), |register| Self::new(register, narrowed))
    }
}

impl From<usize> for Word {
    fn from(number: usize) -> Self {
        Self::constant(number as i64)
    }
}
