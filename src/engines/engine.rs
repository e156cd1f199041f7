//! What a fast engine is: something that may know a part's value, and may decline.

use crate::budget::Budget;
use crate::checkpoint::Entry;
use crate::decline::{Attempt, Decline, Reason, decline};
use crate::diagnostic::Result;
use crate::eval::{Machine, Narrowing, Oracle};
use crate::program::Program;
use crate::theory::period::ProvedPeriod;
use crate::theory::{Outcome, Smith};
use crate::value::{GameId, Value};

/// What an engine may use while it works.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub machine: &'a Machine,
    /// For running rules on the machine.
    pub oracle: &'a dyn Oracle,
    pub shortcuts: &'a dyn Shortcuts,
    pub budget: &'a Budget,
    /// Whether the user has named the engine, which then takes whatever it can, even where another is quicker.
    pub forced: bool,
}

impl<'a> Context<'a> {
    pub fn program(&self) -> &'a Program {
        &self.machine.program
    }
}

/// Which way a sum is played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Play {
    #[default]
    Normal,
    Misere,
}

/// What a search is to find out about a part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Value,
    /// Only whether the value is this one.
    Has(u32),
}

impl Question {
    /// The value in question.
    #[inline]
    pub fn value(self) -> Option<u32> {
        if let Self::Has(value) = self { Some(value) } else { None }
    }
}

/// How long play lasts when the winner hurries and the loser delays: Steinhaus's remoteness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Length {
    /// An even number loses.
    Moves(u32),
    Draw,
}

impl Length {
    pub fn outcome(self) -> Outcome {
        self.moves().map_or(Outcome::Draw, |moves| Outcome::decided(moves % 2 == 0))
    }

    pub fn moves(self) -> Option<u32> {
        if let Self::Moves(moves) = self { Some(moves) } else { None }
    }
}

/// The ways round the `move` lines, each checked before it is offered.
pub trait Shortcuts {
    /// Whether the game's `reduce` lines may be applied to this part and to those like it. A yes is remembered as
    /// something that the answer rests on.
    fn may_reduce(&self, game: GameId, arguments: &[Value], play: Play) -> Result<bool>;

    /// The value of a part met during a search, if a formula or another game's engine has it.
    fn value_without_search(&self, game: GameId, arguments: &[Value]) -> Result<Option<Value>>;

    /// Lets the solver save its tables, if that is due. The caller must hold no borrow of them.
    fn offer_to_save(&self) {}

    /// Whether a value will not do without knowing if play can repeat a position, as when a move has to make progress.
    fn must_find_cycles(&self) -> bool;
}

/// A game with its unchanging arguments fixed. Each has its own engines.
pub struct Instance<'a> {
    pub game: GameId,
    /// Those of the first part asked about.
    pub arguments: &'a [Value],
    /// For each parameter, whether no move changes it, and so whether every part asked about has that argument.
    pub unchanging: &'a [bool],
    /// Misère play is offered only where no move splits. A position without moves then has the value 1, as `end` has.
    pub play: Play,
}

impl Instance<'_> {
    /// Declines misère play.
    pub fn require_normal_play(&self) -> Attempt {
        if self.play == Play::Misere { decline(Reason::OtherKind, "it knows only normal play") } else { Ok(()) }
    }

    /// `bash(n, 3)`: the unchanging arguments, and the names of the others.
    pub fn describe(&self, program: &Program) -> String {
        let game = program.game(self.game);
        let parameters = game.parameters().iter().zip(self.arguments).zip(self.unchanging);
        let shown = parameters.map(|((name, value), &fixed)| if fixed { value.abridged() } else { name.name.clone() });
        let call = format!("{}({})", game.name(), shown.collect::<Vec<_>>().join(", "));
        if self.play == Play::Misere { format!("misere({call})") } else { call }
    }
}

/// An engine's reply to a game.
pub type Offer = Attempt<Box<dyn Engine>>;

/// An engine for one [`Instance`]. It is given all of a part's arguments, already checked against `nat` and `require`.
///
/// It answers `None` for whatever it cannot do, a cycle or an error in the rules included, and the next engine is
/// asked: so the plain search words every error. Its own errors come from the budget or from a shortcut's check, and
/// leave its tables valid.
pub trait Engine {
    fn value(&mut self, arguments: &[Value], context: &Context<'_>) -> Result<Option<Value>>;

    /// Whether [`Self::values_after`] is worth asking.
    fn looks_ahead(&self) -> bool {
        false
    }

    /// Appends the values of up to `count` parts that follow one just answered, as the argument `counter` goes up by
    /// one. Nobody has asked for them yet, so it stops at the first that is any trouble.
    fn values_after(
        &mut self,
        _: &[Value],
        _counter: usize,
        _count: usize,
        _: &mut Vec<u32>,
        _: &Context<'_>,
    ) -> Result<()> {
        Ok(())
    }

    /// Whether the value is this one.
    fn has_value(&mut self, arguments: &[Value], value: u32, context: &Context<'_>) -> Result<Option<bool>> {
        Ok(self.value(arguments, context)?.map(|found| found == Value::Int(value.into())))
    }

    fn outcome(&mut self, arguments: &[Value], context: &Context<'_>) -> Result<Option<Outcome>> {
        Ok(self.has_value(arguments, 0, context)?.map(Outcome::decided))
    }

    /// Smith's value of a part that has no finite one.
    fn infinite_value(&mut self, _arguments: &[Value], _: &Context<'_>) -> Result<Option<Smith>> {
        Ok(None)
    }

    /// Only an engine that was offered a game without splits for this purpose knows it.
    fn length(&mut self, _arguments: &[Value], _: &Context<'_>) -> Result<Option<Length>> {
        Ok(None)
    }

    /// The proved period that this part's value was read from; `None` if it was worked out.
    fn period(&self, _arguments: &[Value]) -> Option<ProvedPeriod> {
        None
    }

    /// For a part with too many moves to list: where in the loops of its `move` lines one of value `target` lies.
    fn narrowing(&mut self, _arguments: &[Value], _target: &Value, _: &Context<'_>) -> Result<Option<Narrowing>> {
        Ok(None)
    }

    /// What it recognised in the rules, in a phrase.
    fn reason(&self) -> String;

    /// Why it last answered `None` after it had taken the game.
    fn gave_up(&self) -> Option<&Decline>;

    fn work(&self) -> Work;

    /// A count that grows whenever its table does.
    fn progress(&self) -> u64 {
        self.work().positions.saturating_add(self.work().moves)
    }

    /// Its table, if a checkpoint can hold that. Give it through [`if_checkpoints`].
    fn saved(&mut self) -> Option<&mut dyn Saved> {
        None
    }
}

/// An engine's table in a checkpoint. An engine is saved between questions: a long one is stopped with
/// [`ErrorKind::Paused`](crate::ErrorKind::Paused), as if by an interrupt, and then put again.
pub trait Saved {
    /// Says whether all was written.
    fn save(&mut self, entry: &Entry) -> bool;

    /// Takes up what an earlier run has saved there, if anything. The engine has had no question yet, and may have
    /// been offered the game with other changing arguments than then.
    fn load(&mut self, entry: &Entry, context: &Context<'_>) -> Result<()>;
}

/// Keeps the code for a table out of a build that has no files.
#[inline(always)]
pub fn if_checkpoints(table: &mut impl Saved) -> Option<&mut dyn Saved> {
    if cfg!(feature = "files") { Some(table) } else { None }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Work {
    pub positions: u64,
    pub moves: u64,
}

impl std::ops::Add for Work {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { positions: self.positions + other.positions, moves: self.moves + other.moves }
    }
}
