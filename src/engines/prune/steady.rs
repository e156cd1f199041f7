//! Keeps what is printed the same for any number of threads.
//!
//! Which records threads leave behind is a matter of chance, and so are the steps that they save a later question. An
//! allowance must not see that. So once a search has been long enough to share, its table answers only questions that
//! have no allowance, and their steps are not counted. The others get a table of their own, with one exception: the
//! options of a part whose value has been found are judged whatever it takes, since a listing of moves needs them, and
//! finding that value has searched each of them already.

use hashbrown::HashSet;

use super::compiled::Packed;
use crate::diagnostic::Result;
use crate::engines::engine::{Context, Engine, Question, Work};
use crate::eval::{Event, Flow};
use crate::value::{GameId, Value};

/// A part with more options than this gets no exception for them.
const MOST_OPTIONS: usize = 10_000;

/// The latest parts that do.
const MOST_VALUED: usize = 64;

type Arguments = Vec<Value>;

pub struct Steady {
    game: GameId,
    pub packed: Packed,
    /// For questions with an allowance, once `packed` is left to chance.
    apart: Option<Packed>,
    /// The arguments of parts whose values `packed` has found since then, each with those of its options.
    valued: Vec<(Arguments, Option<HashSet<Arguments>>)>,
}

impl Steady {
    pub fn new(game: GameId, packed: Packed) -> Self {
        Self { game, packed, apart: None, valued: Vec::new() }
    }

    /// See [`Packed::ask`].
    pub fn ask(
        &mut self,
        arguments: &[Value],
        question: Question,
        context: &Context<'_>,
    ) -> Result<Option<Option<u64>>> {
        let has_allowance = context.budget.has_allowance();
        let answer = if !self.packed.is_left_to_chance() {
            self.packed.ask(arguments, question, context)?
        } else if !has_allowance || self.is_option(arguments, context)? {
            let budget = context.budget.clone();
            let mut ask = || self.packed.ask(arguments, question, &Context { budget: &budget, ..*context });
            if has_allowance { budget.uncounted(ask)? } else { ask()? }
        } else {
            self.apart.get_or_insert_with(|| self.packed.afresh()).ask(arguments, question, context)?
        };
        if self.packed.is_left_to_chance() && !has_allowance && question == Question::Value && answer.is_some() {
            self.valued.drain(..self.valued.len().saturating_sub(MOST_VALUED - 1));
            self.valued.push((arguments.to_vec(), None));
        }
        Ok(answer)
    }

    /// Whether a part is one of the `valued`, or is in an option of one.
    fn is_option(&mut self, arguments: &[Value], context: &Context<'_>) -> Result<bool> {
        for (part, options) in self.valued.iter_mut().rev() {
            if options.is_none() {
                *options = Some(context.budget.uncounted(|| parts_of_options(self.game, part, context))?);
            }
            if part == arguments || options.as_ref().is_some_and(|options| options.contains(arguments)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn work(&self) -> Work {
        self.packed.work() + self.apart.as_ref().map_or(Work::default(), Packed::work)
    }
}

fn parts_of_options(own: GameId, arguments: &[Value], context: &Context<'_>) -> Result<HashSet<Arguments>> {
    let mut parts = HashSet::new();
    context.machine.moves(own, arguments, context.oracle, &mut |event| {
        if let Event::Part { game, arguments, .. } = event
            && game == own
        {
            parts.insert(arguments.to_vec());
        }
        Ok(if parts.len() > MOST_OPTIONS { Flow::Stop } else { Flow::Continue })
    })?;
    Ok(if parts.len() > MOST_OPTIONS { HashSet::new() } else { parts })
}
