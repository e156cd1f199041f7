//! The packed engine: a search by machine code, in which a position is a key of a few words in a hash table.

mod choice;
mod code;
mod crew;
mod form;
mod key;
mod layout;
mod method;
mod packing;
mod saved;
mod search;
mod slots;
mod table;
mod unpacking;
mod variant;
mod view;
mod worth;

pub use code::{Code, END, PART, TAG};
pub use crew::{Progress, Station, Walk, search_together};
pub use key::Key;
pub use layout::Layout;
pub use method::{Method, Query, Search, Tally};
pub use search::METHOD as EXHAUSTIVE;
pub use table::Table;
pub use variant::Prepared;
use variant::Variant;
pub use view::{View, hash};

use super::compiled::Backoff;
use super::engine::{Context, Engine, Instance, Offer, Question, Saved, Work, if_checkpoints};
use crate::checkpoint::Entry;
use crate::decline::{Attempt, Decline, Reason};
use crate::diagnostic::Result;
use crate::eval::{Event, Flow};
use crate::program::Claim;
use crate::shape::Reach;
use crate::value::{GameId, Type, Value};

/// Lists that keep their length get code and a table for each length, and boards for each grid, up to this many.
const MOST_VARIANTS: usize = 24;

pub fn offer(instance: &Instance<'_>, context: &Context<'_>) -> Offer {
    Ok(Box::new(Packed::new(instance, EXHAUSTIVE, context)?))
}

pub struct Packed {
    method: Method,
    game: GameId,
    blank: Layout,
    /// The one used last comes last.
    variants: Vec<Variant>,
    backoff: Backoff,
    tally: Tally,
    /// What last made it decline a query.
    obstacle: Option<Decline>,
    /// Whether the rules cannot be compiled, so that no query is worth another try.
    refused: bool,
}

impl Packed {
    pub fn new(instance: &Instance<'_>, method: Method, context: &Context<'_>) -> Result<Self, Decline> {
        let program = context.program();
        let games = Reach::of(program, instance.game).games;
        let has_own_way = |&other: &GameId| {
            let game = program.game(other);
            game.claims(Claim::Value)
                || !game.reduces.is_empty()
                || !Reach::of(program, other).games.contains(&instance.game)
        };
        if games[1..].iter().any(has_own_way) {
            return Err(Decline::new(Reason::OtherKind, "its moves lead to a game that is solved apart"));
        }
        let blank = Layout::blank(&games, instance, method.value_bits, program)?;
        let (variants, backoff, tally, obstacle, refused) = Default::default();
        Ok(Self { method, game: instance.game, blank, variants, backoff, tally, obstacle, refused })
    }

    /// `None` if it declines. Inside that, the value; or `None` if that is not the one in question.
    pub fn ask(
        &mut self,
        arguments: &[Value],
        question: Question,
        context: &Context<'_>,
    ) -> Result<Option<Option<u64>>> {
        let (play_ends, mut tally) = (self.method.play_ends, self.tally);
        let answer = self.attempt(
            arguments,
            context,
            |value| Some(Some(value)),
            |Prepared { key, code, search, .. }| {
                search.solve(Query { key, question, play_ends }, code, &mut tally, context)
            },
        );
        self.tally = tally;
        answer
    }

    /// One for the same instance that has done nothing yet.
    pub fn afresh(&self) -> Self {
        let (variants, backoff, tally, obstacle, refused) = Default::default();
        Self { blank: self.blank.clone(), variants, backoff, tally, obstacle, refused, ..*self }
    }

    pub fn method(&self) -> Method {
        self.method
    }

    /// Whether a search has been long enough for threads to share it.
    pub fn is_left_to_chance(&self) -> bool {
        self.tally.is_left_to_chance
    }

    /// Does `work` on a part, unless its value is known and `if_known` makes a result of that. `None` if it declines.
    pub fn attempt<T>(
        &mut self,
        arguments: &[Value],
        context: &Context<'_>,
        if_known: impl FnOnce(u64) -> Option<T>,
        work: impl FnMut(Prepared<'_>) -> Attempt<T>,
    ) -> Result<Option<T>> {
        let has_lines = !context.program().game(self.game).reduces.is_empty();
        let reducing = has_lines && context.shortcuts.may_reduce(self.game, arguments, self.blank.play)?;
        let turned = if reducing { self.turned(arguments, context)? } else { None };
        let arguments = turned.as_deref().unwrap_or(arguments);
        let mut alike = self.variants.iter().rev().filter(|variant| variant.reducing == reducing);
        if let Some(result) = alike.find_map(|variant| variant.known(arguments)).and_then(if_known) {
            return Ok(Some(result));
        }
        if self.refused || !self.backoff.allows_attempt() {
            return Ok(None);
        }
        match self.variants.iter().rposition(|variant| variant.reducing == reducing && variant.suits(arguments)) {
            Some(place) => self.variants[place..].rotate_left(1),
            None => {
                self.variants.drain(..self.variants.len().saturating_sub(MOST_VARIANTS - 1));
                self.variants.push(Variant::new(&self.blank, self.method, reducing));
            }
        }
        let last = self.variants.len() - 1;
        match self.variants[last].attempt(arguments, context, work) {
            Ok(answer) => Ok(Some(answer)),
            Err(unanswered) => {
                self.give_up(unanswered.declined()?);
                Ok(None)
            }
        }
    }

    /// The arguments of a board game's part as it is reduced, if that gives one part. A tall board may then be wide,
    /// as those that it leads to will be.
    fn turned(&self, arguments: &[Value], context: &Context<'_>) -> Result<Option<Vec<Value>>> {
        let mut parts = Vec::new();
        if context.program().game(self.game).parameters().iter().any(|parameter| parameter.ty == Type::Board) {
            context.machine.reduce(self.game, arguments, context.oracle, &mut |event| {
                if let Event::Part { game, arguments, copies } = event {
                    parts.push((game == self.game && *copies == Value::Int(1)).then(|| arguments.to_vec()));
                }
                Ok(Flow::Continue)
            })?;
        }
        Ok(parts.pop().flatten().filter(|_| parts.is_empty()))
    }

    fn give_up(&mut self, decline: Decline) {
        self.refused = decline.reason == Reason::Unsupported && decline.span.is_some();
        self.obstacle = Some(decline);
        self.variants.pop_if(|variant| variant.code.is_none());
        self.backoff.note_failure();
    }
}

impl Engine for Packed {
    fn value(&mut self, arguments: &[Value], context: &Context<'_>) -> Result<Option<Value>> {
        Ok(self.ask(arguments, Question::Value, context)?.flatten().map(Value::from))
    }

    fn reason(&self) -> String {
        let searches = || self.variants.iter().filter_map(|variant| variant.search.as_ref());
        let mut reason = match searches().map(|(layout, _)| 64 * layout.words()).max() {
            Some(bits) => format!("positions packed into {bits} bits, searched by machine code"),
            None => "no machine code".to_owned(),
        };
        if self.tally.is_left_to_chance {
            reason += ", and long enough to be shared among threads";
        }
        if searches().any(|(_, search)| search.is_evicting()) {
            reason += "; the table is full, so values are forgotten and found again";
        }
        reason
    }

    fn gave_up(&self) -> Option<&Decline> {
        self.obstacle.as_ref()
    }

    fn work(&self) -> Work {
        self.tally.work
    }

    fn saved(&mut self) -> Option<&mut dyn Saved> {
        if_checkpoints(self)
    }
}

impl Saved for Packed {
    fn save(&mut self, entry: &Entry) -> bool {
        let savers: Vec<_> = self.variants.iter().filter_map(Variant::saver).collect();
        entry.of_this_build().replace(|out| {
            out.flag(self.tally.is_left_to_chance);
            out.list(savers.iter(), |out, save| save(out));
        })
    }

    fn load(&mut self, entry: &Entry, context: &Context<'_>) -> Result<()> {
        let Some(mut from) = entry.of_this_build().read() else { return Ok(()) };
        self.tally.is_left_to_chance = from.flag()?;
        self.variants = from.list(|from| Variant::new(&self.blank, self.method, false).load(from, context.budget))?;
        Ok(())
    }
}
