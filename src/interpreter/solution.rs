//! Who wins a position, and how.

use num_bigint::BigInt;

use super::session::Interpreter;
use crate::diagnostic::Result;
use crate::solve::{Basis, Evidence, Move, Solution, Unlisted, Verdict};
use crate::theory::{Outcome, Smith};
use crate::value::Value;

/// What [`Interpreter::solve`] finds out about a position. Unlike a [`Solution`], it can be sent to another thread.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// Who wins.
    pub outcome: Outcome,
    /// The Grundy value. `None` if it is infinite, or if a formula gave the outcome alone.
    pub value: Option<BigInt>,
    /// The position that each winning move reaches, as text that reads back.
    pub winning_moves: Vec<String>,
    /// False if there may be other winning moves.
    pub all_winning_moves: bool,
    /// The weakest thing that the answer rests on.
    pub basis: Basis,
    /// False if it rests on a line that is only checked on small positions.
    pub proved: bool,
    /// Whether it rests on a line that could be compared with the rules on few positions, or on none.
    pub barely_checked: bool,
}

impl Interpreter {
    /// The Grundy value of a position, such as `"nim(3) + kayles(7)"`. An infinite one is an error.
    pub fn value(&mut self, position: &str) -> Result<BigInt> {
        self.question(|this| {
            let position = this.position(position)?;
            this.solver().finite(&position)
        })
    }

    /// Who wins a position and how, in brief.
    pub fn solve(&mut self, position: &str) -> Result<Answer> {
        self.question(|this| {
            let position = this.position(position)?;
            let solution = this.solver().solve(&position)?;
            let reached = |step: &Move| Value::from(step.to.clone()).printed(&this.budget);
            Ok(Answer {
                outcome: solution.verdict.outcome,
                value: solution.verdict.value().cloned(),
                winning_moves: solution.winning_moves().iter().map(reached).collect::<Result<_>>()?,
                all_winning_moves: solution.has_all_winning_moves(),
                basis: solution.basis(),
                proved: solution.is_proved(),
                barely_checked: solution.is_barely_checked(),
            })
        })
    }

    /// Solves a position, as `grundy solve` does: once, or once for each binding if it has clauses.
    pub fn solutions(&mut self, positions: &str, mut visit: impl FnMut(Solution) -> Result<()>) -> Result<()> {
        self.question(|this| {
            let family = this.positions(positions)?;
            this.open_checkpoint("solve", &family, "")?;
            let solver = this.solver();
            this.close_checkpoint(this.each_position(&family, &mut |position| visit(solver.solve(position)?)))
        })
    }
}

impl Solution {
    /// The position that was solved, as text that reads back.
    pub fn position(&self) -> String {
        self.position.to_string()
    }

    /// Who wins it, and its value.
    pub fn verdict(&self) -> &Verdict {
        &self.verdict
    }

    /// The winning moves that were found.
    pub fn winning_moves(&self) -> &[Move] {
        &self.winning_moves.moves
    }

    /// False if there may be other winning moves.
    pub fn has_all_winning_moves(&self) -> bool {
        self.winning_moves.complete
    }

    /// The weakest thing that the answer rests on.
    pub fn basis(&self) -> Basis {
        Evidence::weakest(&self.evidence)
    }

    /// False if it rests on a line that is only checked on small positions.
    pub fn is_proved(&self) -> bool {
        Evidence::all_proved(&self.evidence)
    }

    /// Whether it rests on a line that could be compared with the rules on few positions, or on none.
    pub fn is_barely_checked(&self) -> bool {
        self.evidence.iter().any(Evidence::is_barely_checked)
    }

    /// Why the search for winning moves was given up, if it was. The verdict holds all the same.
    pub fn unlisted(&self) -> Option<&Unlisted> {
        self.unlisted.as_ref()
    }
}

impl Verdict {
    /// Who wins.
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The Grundy value. `None` if it is infinite, or if only the outcome was asked for or is known.
    pub fn value(&self) -> Option<&BigInt> {
        self.value.as_ref().and_then(Smith::finite)
    }

    /// If the value is infinite, the finite values that a move can reach, ascending.
    pub fn exits(&self) -> Option<&[BigInt]> {
        if let Some(Smith::Infinite(exits)) = &self.value { Some(exits.iter().as_slice()) } else { None }
    }
}
