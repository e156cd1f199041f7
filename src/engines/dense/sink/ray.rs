//! The instructions that name the ray on which a loop's turns lie.

use crate::engines::dense::rays::{FARTHEST, NAME};
use crate::jit::{Bounds, Compiler, Stop, Stretch, Term, Word};

pub const TURNS: Bounds = Bounds::new(-FARTHEST, FARTHEST);

/// What tells one ray from the others of its loop, at the position in hand.
pub struct Name {
    pub words: Vec<Word>,
    /// What to add to the counter to get the turn on the ray.
    shift: Word,
}

impl Name {
    /// That of a loop with one ray, whose turns are its counter.
    pub const ONLY: Self = Self { words: Vec::new(), shift: Word::ZERO };

    /// The shift, and the first and the last turn.
    pub fn turns(&self, c: &mut Compiler<'_>, stretch: &Stretch<'_>) -> (Word, [Word; 2]) {
        let shift = c.confine(self.shift, TURNS, Stop::Failed);
        let turn = |end| {
            let turn = c.add(end, shift);
            c.confine(turn, TURNS, Stop::Failed)
        };
        (shift, [stretch.first, stretch.last].map(turn))
    }

    /// Writes the name and two turns for a service to read.
    pub fn store(&self, c: &mut Compiler<'_>, name_at: usize, (turns_at, turns): (usize, [Word; 2])) {
        for index in 0..NAME {
            c.store((name_at + index).into(), self.words.get(index).copied().unwrap_or(Word::ZERO));
        }
        (turns_at..).zip(turns).for_each(|(address, turn)| c.store(address.into(), turn));
    }
}

pub fn name_of(c: &mut Compiler<'_>, terms: &[Term]) -> Option<Name> {
    let pivot = *terms.iter().filter(|term| term.slope != 0).min_by_key(|term| term.slope.unsigned_abs())?;
    let shift = match pivot.slope {
        -1 => c.subtract(Word::ZERO, pivot.base),
        slope => c.divide(pivot.base, Word::constant(slope)).0,
    };
    let mut distinct: Vec<Term> = Vec::new();
    for &term in terms {
        if !(distinct.contains(&term) || term == pivot && pivot.slope.unsigned_abs() == 1) {
            distinct.push(term);
        }
    }
    let standard = distinct.into_iter().map(|term| {
        let moved = c.multiply(shift, Word::constant(term.slope));
        c.subtract(term.base, moved)
    });
    let words: Vec<_> = standard.filter(|word| word.known().is_none()).collect();
    (words.len() <= NAME).then_some(Name { words, shift })
}
