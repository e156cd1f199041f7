//! The one gate that a shortcut passes before it answers: a proof, or else a round of checking.

use super::journal::Origin;
use super::samples::{BELOW_LANDMARK, Liberty, Samples, scale};
use super::trials::{Setbacks, passing_over};
use super::warnings::nothing_solved;
use crate::diagnostic::{ErrorKind, Result};
use crate::solve::answer::Shortcut;
use crate::solve::ledger::{ENOUGH_POSITIONS, Round, is_proved};
use crate::solve::solver::Solver;
use crate::solve::tables::Reference;
use crate::solve::warning::Excuse;
use crate::value::{GameId, Part, Value};

/// One round of checking, on behalf of one query.
struct Check<'a> {
    solver: Solver<'a>,
    query: Part,
    shortcut: Shortcut,
    /// The line that answers the query, if that is known.
    line: Option<usize>,
    round: Round,
    setbacks: Setbacks,
}

impl Solver<'_> {
    /// Proves or checks a shortcut before it answers for this part, unless that has been done for one like it.
    #[inline]
    pub(in crate::solve) fn trust(&self, game: GameId, arguments: &[Value], shortcut: Shortcut) -> Result<()> {
        self.trust_line((game, arguments), shortcut, None)
    }

    /// The same, where it is known which line would answer. The others' agreement with the rules says nothing for it.
    #[inline]
    pub(in crate::solve) fn trust_line(
        &self,
        part: (GameId, &[Value]),
        shortcut: Shortcut,
        line: Option<usize>,
    ) -> Result<()> {
        let findings = self.findings(part.0, shortcut)?;
        if is_proved(&findings, line) {
            if !std::mem::replace(&mut self.tables.ledger.borrow_mut().standing(part.0, shortcut).asked_lately, true) {
                self.note_trusted(part, shortcut, line);
            }
            return Ok(());
        }
        let round = self.tables.ledger.borrow_mut().round_due(self.program(), part, shortcut, line);
        if let Some(round) = round {
            let query = self.machine.part(part.0, part.1);
            let check = Check { solver: *self, query, shortcut, line, round, setbacks: Setbacks::default() };
            self.budget.uncounted(|| check.run())?;
            self.note_trusted(part, shortcut, line);
        }
        self.heed_refutations(&findings, shortcut, line, Some(part.1))
    }
}

impl Check<'_> {
    fn run(mut self) -> Result<()> {
        let (solver, game, steps) = (self.solver, self.query.game.id, self.round.steps);
        let is_formula = matches!(self.shortcut, Shortcut::Formula(_));
        let rules = solver.reference(if is_formula { Reference::Samples } else { Reference::Reachable });
        rules.solve_reachable(&self.query, if is_formula { steps / 8 } else { steps })?;
        let is_solved = rules.attempt(steps / 8, || rules.part_smith(game, &self.query.arguments))?.is_some();
        let (arguments, unchanging) = (self.query.arguments.clone(), self.round.unchanging.clone());
        let samples = Samples::new(solver.program(), game, Some((&arguments, &unchanging)));
        self.solve_made_up(&rules, &samples, is_formula)?;
        let agreements = rules.compare_journal(game, self.shortcut, Origin::MadeUp { steps })?;
        solver.tables.ledger.borrow_mut().standing(game, self.shortcut).own = agreements;
        if !is_formula {
            let reduction = passing_over(solver.budget.within(steps, || rules.reduction(&self.query)))?;
            self.line = reduction.flatten().map(|(line, _)| line);
        }

        let largest_parameter = self.parameters().filter_map(scale).max();
        let is_wanting = !is_solved && self.positions() < ENOUGH_POSITIONS;
        // A reduction may lean on how its arguments fit together, so they are taken apart only when all else fails.
        let played_rescaled = (is_wanting || is_formula && largest_parameter.is_some())
            && self.compare_rescaled(&samples, is_wanting || largest_parameter > Some(BELOW_LANDMARK as u64))?;

        match self.setbacks.fault.take() {
            Some(fault) if !is_solved && !played_rescaled && !rules.has_played(game) => Err(nothing_solved(fault)),
            fault => {
                fault.into_iter().for_each(|fault| solver.warn_of_fault(game, fault));
                self.record(is_solved);
                Ok(())
            }
        }
    }

    fn parameters(&self) -> impl Iterator<Item = &Value> {
        self.query.arguments.iter().zip(&self.round.unchanging).filter(|(_, fixed)| **fixed).map(|(value, _)| value)
    }

    fn positions(&self) -> u64 {
        self.solver.tables.ledger.borrow_mut().standing(self.query.game.id, self.shortcut).positions(self.line)
    }

    /// Solves positions with the query's unchanging arguments: for a formula any small ones, and for a reduction only
    /// those that look like the query's own.
    fn solve_made_up(&mut self, rules: &Solver<'_>, samples: &Samples<'_>, is_formula: bool) -> Result<()> {
        let (game, steps) = (self.query.game.id, self.round.steps / 2);
        if is_formula {
            rules.solve_samples(game, samples.small(), steps, &mut self.setbacks)?;
        }
        // The small samples of a single number have its shape already.
        if !is_formula || samples.changing_numbers() != Some(1) {
            let liberty = if is_formula { Liberty::Free } else { Liberty::Near };
            rules.solve_samples(game, samples.shrunk(liberty), steps, &mut self.setbacks)?;
        }
        if is_formula || samples.changing_numbers().is_some() {
            rules.solve_landmarks(samples, steps, &mut self.setbacks)?;
        }
        Ok(())
    }

    /// Compares on positions whose unchanging arguments are shrunk too, and says whether any play was solved.
    ///
    /// A disagreement there is an error if it `decides`: if the query's own arguments are too large to have been tried
    /// in earnest. These positions get tables of their own, since a later query must not take them for compared.
    fn compare_rescaled(&mut self, samples: &Samples<'_>, decides: bool) -> Result<bool> {
        let (solver, game, steps) = (self.solver, self.query.game.id, self.round.steps / 4);
        let tables = solver.tables.scratch(Reference::Samples);
        let rules = Solver { tables: &tables, ..solver };
        rules.solve_samples(game, samples.shrunk(Liberty::Rescaled), steps, &mut self.setbacks)?;
        match rules.compare_journal(game, self.shortcut, Origin::MadeUp { steps }) {
            Err(mismatch) if mismatch.kind() == ErrorKind::Invalid && !decides => {
                solver.warn_of_mismatch(game, self.shortcut, mismatch, Excuse::OtherParameters);
            }
            agreed => solver.tables.ledger.borrow_mut().standing(game, self.shortcut).rescaled.raise_to(&agreed?),
        }
        Ok(rules.has_played(game))
    }

    fn record(&self, is_solved: bool) {
        let (game, positions) = (self.query.game.id, self.positions());
        let is_few = positions < ENOUGH_POSITIONS;
        if is_few && !is_solved {
            self.solver.warn_of_few(game, self.shortcut, self.line, positions);
        }
        let mut ledger = self.solver.tables.ledger.borrow_mut();
        let standing = ledger.standing(game, self.shortcut);
        standing.barely_checked |= is_few && !is_solved;
        if is_few && is_solved { standing.pass_only(&self.query.arguments) } else { standing.pass(&self.round) }
    }
}
