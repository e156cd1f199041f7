//! The fast engines, and when each is asked.

use crate::engines::choice::EngineChoice;
use crate::engines::engine::{Context, Instance, Offer};
#[cfg(feature = "jit")]
use crate::engines::{dense, packed, retrograde};
use crate::engines::{heap, prune};

/// What a question is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    /// The value or the winner.
    Value,
    Remoteness,
}

/// When an engine is worth its start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    AtOnce,
    /// Only once the plain search has had its turn on the game, so that a small query stays quick.
    AfterWarmUp,
    /// Likewise, but it takes only questions about the winner, and is not heard of until it gets one.
    ForWinners,
}

/// What an engine finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "jit"), expect(dead_code))]
pub enum Role {
    Values,
    Remoteness,
    /// Both, also among cycles. It keeps every move, so values come from it only where there is a cycle.
    Retrograde,
}

pub struct Candidate {
    pub choice: EngineChoice,
    pub role: Role,
    pub start: Start,
    pub offer: fn(&Instance<'_>, &Context<'_>) -> Offer,
}

impl Candidate {
    const fn new(
        choice: EngineChoice,
        role: Role,
        start: Start,
        offer: fn(&Instance<'_>, &Context<'_>) -> Offer,
    ) -> Self {
        Self { choice, role, start, offer }
    }

    #[inline]
    pub fn is_asked(&self, topic: Topic, has_cycle: bool) -> bool {
        match self.role {
            Role::Values => topic == Topic::Value && !has_cycle,
            Role::Remoteness => topic == Topic::Remoteness && !has_cycle,
            Role::Retrograde => topic == Topic::Remoteness || has_cycle,
        }
    }
}

/// Most specialised first.
pub const CANDIDATES: &[Candidate] = &[
    Candidate::new(EngineChoice::Heap, Role::Values, Start::AtOnce, heap::offer),
    Candidate::new(EngineChoice::Prune, Role::Values, Start::ForWinners, prune::rationed::offer),
    #[cfg(feature = "jit")]
    Candidate::new(EngineChoice::Dense, Role::Values, Start::AfterWarmUp, dense::offer),
    Candidate::new(EngineChoice::Prune, Role::Values, Start::AfterWarmUp, prune::offer),
    #[cfg(feature = "jit")]
    Candidate::new(EngineChoice::Packed, Role::Values, Start::AfterWarmUp, packed::offer),
    #[cfg(feature = "jit")]
    Candidate::new(EngineChoice::Dense, Role::Remoteness, Start::AfterWarmUp, dense::offer_lengths),
    #[cfg(feature = "jit")]
    Candidate::new(EngineChoice::Packed, Role::Retrograde, Start::AfterWarmUp, retrograde::offer),
];
