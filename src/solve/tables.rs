//! Everything that the solver remembers between questions.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use hashbrown::{HashMap, HashSet};

use super::answer::Shortcut;
use super::chooser::Chooser;
use super::genus::Genera;
use super::ledger::Ledger;
use super::lookahead::Lookahead;
use super::misere::Algebra;
use super::plan::{Plan, Plans};
use super::saving::Saving;
use super::statistics::{EngineReport, Method};
use crate::engines::choice::EngineChoice;
use crate::engines::engine::{Play, Work};
use crate::engines::graph::Remoteness;
use crate::engines::space::Space;
use crate::eval::Machine;
use crate::program::{Claim, Program};
use crate::rules::NormalForm;
use crate::theory::period::ProvedPeriod;
use crate::value::{GameId, Part, Value};

/// What a second set of tables, filled by the rules alone, is for. They are kept apart because each may hold only
/// certain positions.
#[derive(Clone, Copy)]
pub enum Reference {
    /// Positions made up from the parameter types, for formulas.
    Samples,
    /// Positions that a query can reach, for reductions.
    Reachable,
    /// Positions that a `check` names, and all that they reach.
    Checked,
    /// The length of games, and the order in which a winner must move among cycles.
    Play,
}

#[derive(Default)]
pub struct Tables {
    pub engine: EngineChoice,
    pub rules_only: bool,
    pub space: Space,
    pub fast: RefCell<FastEngines>,
    pub genera: RefCell<Genera>,
    pub misere: RefCell<Algebra>,
    pub remoteness: RefCell<Remoteness>,
    /// The game of the part that the plain search was last started on.
    pub searching: Cell<Option<GameId>>,
    /// The questions that the plain search or the state graph has answered.
    pub searches: Cell<u64>,
    /// The games from which a search has met a cycle.
    pub cyclic: RefCell<HashSet<GameId>>,
    /// Whether a move has been chosen for perfect play, which has to know of those.
    pub is_playing: Cell<bool>,

    /// The parts whose rules or formulas are waiting for an answer about another position.
    pub waiting: RefCell<HashSet<(Part, Option<Claim>)>>,
    /// The answers of formulas that ask about other positions.
    pub recurrences: RefCell<HashMap<(Part, Claim), Option<Value>>>,
    pub ledger: RefCell<Ledger>,
    /// The steps that the prover has taken. They say nothing of how hard a position is.
    pub proof_steps: Cell<u64>,
    /// The shortcuts that have served inside a search or a recurrence, so that other answers may rest on them.
    pub relied_on: RefCell<HashSet<(GameId, Shortcut)>>,
    /// Likewise the proved periods.
    pub periods_relied_on: RefCell<HashMap<GameId, ProvedPeriod>>,
    /// The latest part that got its value from the rules although a formula gives its outcome.
    pub valued: RefCell<Option<Part>>,

    pub saving: Saving,
    pub normal_form: NormalForm,
    pub plans: Plans,
    references: [OnceCell<Box<Tables>>; 4],
}

impl Tables {
    pub fn new(engine: EngineChoice, rules_only: bool) -> Self {
        Self { engine, rules_only: rules_only || engine == EngineChoice::Graph, ..Self::default() }
    }

    /// Empty tables for a run with a checkpoint. What earlier answers rest on is kept, as constants remember them.
    pub fn afresh(self) -> Self {
        let Self { engine, rules_only, ledger, relied_on, periods_relied_on, saving, .. } = self;
        Self { ledger, relied_on, periods_relied_on, saving: saving.afresh(), ..Self::new(engine, rules_only) }
    }

    pub fn reference(&self, purpose: Reference) -> &Self {
        self.references[purpose as usize].get_or_init(|| Box::new(self.scratch(purpose)))
    }

    /// Empty tables that go by the rules alone.
    pub fn scratch(&self, purpose: Reference) -> Self {
        // Work that is bounded by a count needs the search, which has solved small positions when it is cut off.
        let engine = match purpose {
            Reference::Samples | Reference::Reachable => EngineChoice::Search,
            Reference::Checked | Reference::Play => EngineChoice::Graph,
        };
        Self { space: Space::with_journal(), ..Self::new(engine, true) }
    }

    #[inline]
    pub fn plan(&self, written: &Machine, game: GameId) -> Rc<Plan> {
        self.plans.get(game, || Plan::of(written, &self.normal_form, game, self.engine, self.rules_only))
    }

    /// The tables for this purpose, if there has been a need for them.
    pub fn used_reference(&self, purpose: Reference) -> Option<&Self> {
        self.references[purpose as usize].get().map(Box::as_ref)
    }
}

impl Tables {
    /// What each engine has done, for `--stats`.
    pub fn reports(&self, program: &Program) -> Vec<EngineReport> {
        let mut reports = self.fast.borrow().reports(program);
        let (engine, reason) = match self.engine {
            EngineChoice::Graph => (EngineChoice::Graph, "it was asked for"),
            _ if !self.cyclic.borrow().is_empty() => (EngineChoice::Graph, "a position repeats"),
            EngineChoice::Search => (EngineChoice::Search, "it was asked for"),
            _ => (EngineChoice::Search, "it takes small queries, and whatever the other engines decline"),
        };
        if let Some(root) = self.searching.get() {
            let game = root.defined().map_or("misere", |game| program.game(game).name()).to_owned();
            let report = EngineReport::taken(Method::Engine(engine), game, reason, self.space.work());
            reports.push(EngineReport { answered: self.searches.get(), ..report });
        }
        if let Some(algebra) = self.misere.try_borrow().ok().filter(|algebra| algebra.answered > 0) {
            let orders = algebra.attempts.iter().map(|attempt| attempt.family.quotient().monoid().order());
            let quotient = orders.max().map_or_else(String::new, |order| format!(", and a quotient of order {order}"));
            let work = Work { positions: (algebra.forms.count() + algebra.search.positions()) as u64, moves: 0 };
            let report =
                EngineReport::taken(Method::Misere, "misere".to_owned(), format!("simplified games{quotient}"), work);
            reports.push(EngineReport { answered: algebra.answered, ..report });
        }
        if let Some(play) = self.used_reference(Reference::Play) {
            let reason = "it finds how long play lasts in a sum or a small game, and whether a cycle is real";
            let graph = Method::Engine(EngineChoice::Graph);
            reports.push(EngineReport::taken(graph, "remoteness".to_owned(), reason, play.space.work()));
        }
        for (game, plan) in self.plans.made().into_iter().filter(|_| self.engine == EngineChoice::Auto) {
            if let Some(decline) = plan.obstacle.as_deref() {
                reports.push(EngineReport::declined(
                    Method::Fast,
                    program.game(game).name().to_owned(),
                    decline.clone(),
                ));
            }
        }
        for (game, claim, positions) in self.ledger.borrow().formulas() {
            let reason = format!("`formula {}` agreed with the rules on {positions} positions", claim.words());
            let game = program.game(game).name().to_owned();
            reports.push(EngineReport::taken(Method::Formula, game, reason, Work::default()));
        }
        reports
    }
}

/// All that the fast engines remember.
pub struct FastEngines {
    pub normal: Chooser,
    misere: Chooser,
    pub lookahead: Lookahead,
    /// What the heap engine has done for `period`, which has tables of its own.
    pub surveyed: Option<EngineReport>,
}

impl Default for FastEngines {
    fn default() -> Self {
        let (normal, misere) = (Chooser::new(Play::Normal), Chooser::new(Play::Misere));
        Self { normal, misere, lookahead: Lookahead::default(), surveyed: None }
    }
}

impl FastEngines {
    #[inline]
    pub fn chooser(&mut self, play: Play) -> (&mut Chooser, &mut Lookahead) {
        (if play == Play::Normal { &mut self.normal } else { &mut self.misere }, &mut self.lookahead)
    }

    pub fn reports(&self, program: &Program) -> Vec<EngineReport> {
        let chosen = [&self.normal, &self.misere].into_iter().flat_map(|chooser| chooser.reports(program));
        chosen.chain(self.surveyed.clone()).collect()
    }
}
