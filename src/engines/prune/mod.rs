//! The pruning search of Lemoine and Viennot, and of Beling and Rogalski: it proves a value without visiting every
//! position. It runs where a trial shows that it pays, and gives up if it meets a cycle.

#[cfg_attr(not(feature = "jit"), path = "uncompiled.rs")]
mod compiled;
#[cfg(feature = "jit")]
mod compiled_size;
#[cfg(feature = "jit")]
mod compiled_trial;
mod difficulty;
mod evaluated;
pub mod rationed;
mod record;
mod search;
mod steady;
mod trial;

use evaluated::Table;
use steady::Steady;
use trial::Counts;

use super::engine::{Context, Engine, Instance, Offer, Question, Saved, Work, if_checkpoints};
use super::space::Space;
use crate::checkpoint::Entry;
use crate::decline::{Attempt, Decline, Reason, Unanswered, decline};
use crate::diagnostic::Result;
use crate::shape;
use crate::value::{GameId, Value};

/// After this many questions, a search that hardly goes beyond them is filling a table, and has nothing to prune.
const MANY_QUESTIONS: u64 = 2_000;
const LEAST_POSITIONS_PER_QUESTION: u64 = 4;

pub fn offer(instance: &Instance<'_>, context: &Context<'_>) -> Offer {
    instance.require_normal_play()?;
    if !context.forced && is_tabular(instance, context) {
        return decline(Reason::NoGain, "positions of a few numbers are better put in a table");
    }
    let descent = shape::descent(context.program(), instance.game).ok();
    let play_ends = descent.is_some();
    Ok(Box::new(Pruning {
        game: instance.game,
        unchanging: instance.unchanging.to_vec(),
        falling: descent.map(|descent| descent.describe(context.program())),
        trials: [None; 2],
        questions: 0,
        withdrawn: None,
        compiled: compiled::packed(instance, play_ends, context).map(|packed| Steady::new(instance.game, packed)),
        table: Table::new(play_ends),
        work: Work::default(),
    }))
}

fn needs_cycles() -> Decline {
    Decline::new(
        Reason::Unproved,
        "perfect play must know of any cycle, and the rule text does not prove that play ends",
    )
}

/// Whether no argument that changes is a collection.
fn is_tabular(instance: &Instance<'_>, context: &Context<'_>) -> bool {
    let mut parameters = context.program().game(instance.game).parameters().iter().zip(instance.unchanging);
    parameters.all(|(parameter, &fixed)| fixed || parameter.ty.entry().is_none())
}

/// What a trial showed, and the size of the part that it was made for.
#[derive(Clone, Copy)]
struct Trial {
    size: u64,
    counts: Option<Counts>,
}

struct Pruning {
    game: GameId,
    unchanging: Vec<bool>,
    /// For values, and for outcomes.
    trials: [Option<Trial>; 2],
    questions: u64,
    /// The sizes whose fall proves that play ends, if any does.
    falling: Option<String>,
    /// Why it answers no more.
    withdrawn: Option<Decline>,
    /// Asked first, if the game can be packed.
    compiled: Option<Steady>,
    table: Table,
    /// All but what `compiled` counts.
    work: Work,
}

impl Pruning {
    fn pays(&self, trial: Trial) -> bool {
        trial.counts.is_some_and(Counts::pay)
    }

    /// Whether to take a question. A trial that went against pruning is repeated for a much larger part.
    fn takes(&mut self, arguments: &[Value], question: Question, context: &Context<'_>) -> Attempt<bool> {
        if self.falling.is_none() && context.shortcuts.must_find_cycles() {
            return Err(needs_cycles().into());
        }
        if context.forced {
            return Ok(true);
        }
        let size = difficulty::size(arguments, &self.unchanging);
        let verdict = |trial: Option<Trial>| {
            trial.map(|trial| (self.pays(trial), trial.size)).filter(|&(pays, tried)| pays || size / 3 * 2 <= tried)
        };
        // Once another engine has the values, it has the outcomes too.
        let kind = usize::from(question == Question::Has(0));
        if let Some((pays, _)) = verdict(self.trials[kind]).or(verdict(self.trials[0])) {
            return Ok(pays);
        }
        let question = [Question::Value, Question::Has(0)][kind];
        let trial = Trial { size, counts: context.budget.uncounted(|| self.compare(arguments, question, context))? };
        self.trials[kind] = Some(trial);
        Ok(self.pays(trial))
    }

    /// Makes a trial.
    fn compare(&mut self, arguments: &[Value], question: Question, context: &Context<'_>) -> Attempt<Option<Counts>> {
        if let Some(compiled) = &mut self.compiled
            && let Some(counts) = compiled::trial(&mut compiled.packed, arguments, question, context)?
        {
            return Ok(counts);
        }
        self.check_for_cycle()?;
        trial::compare(context.machine.part(self.game, arguments), question, self.falling.is_some(), context)
    }

    /// Declines if the machine code has met a cycle, which the evaluator would only meet again.
    fn check_for_cycle(&self) -> Attempt {
        let obstacle = self.compiled.as_ref().and_then(|compiled| compiled.packed.gave_up());
        obstacle.filter(|obstacle| obstacle.reason == Reason::Cycle).map_or(Ok(()), |cycle| Err(cycle.clone().into()))
    }

    /// The value, or inside that `None` if it is not the one in question.
    fn ask(&mut self, arguments: &[Value], question: Question, context: &Context<'_>) -> Result<Option<Option<u32>>> {
        if self.withdrawn.is_some() {
            return Ok(None);
        }
        let answer = self
            .takes(arguments, question, context)
            .and_then(|takes| takes.then(|| self.search(arguments, question, context)).transpose());
        match answer {
            Err(unanswered) => {
                self.withdraw(unanswered.declined().or_else(|error| Unanswered::from_rules(error).declined())?);
                Ok(None)
            }
            Ok(answer) => {
                let was_large = self.compiled.as_ref().is_some_and(|compiled| compiled.packed.is_left_to_chance());
                let most = MANY_QUESTIONS.max(self.work().positions / LEAST_POSITIONS_PER_QUESTION);
                if self.questions > most && !was_large && !context.forced {
                    self.withdraw(Decline::new(Reason::NoGain, "nearly every position is asked about"));
                }
                Ok(answer)
            }
        }
    }

    fn search(&mut self, arguments: &[Value], question: Question, context: &Context<'_>) -> Attempt<Option<u32>> {
        self.questions += 1;
        match self.compiled.as_mut().map(|compiled| compiled.ask(arguments, question, context)).transpose()?.flatten() {
            Some(value) => Ok(value.map(|value| value as u32)),
            None => self
                .check_for_cycle()
                .and_then(|()| self.table.ask((self.game, arguments), question, &mut self.work, context)),
        }
    }

    fn withdraw(&mut self, reason: Decline) {
        self.work = self.work();
        (self.withdrawn, self.compiled, self.table) = (Some(reason), None, Table::new(false));
    }
}

impl Engine for Pruning {
    fn value(&mut self, arguments: &[Value], context: &Context<'_>) -> Result<Option<Value>> {
        Ok(self.ask(arguments, Question::Value, context)?.flatten().map(|value| Value::Int(value.into())))
    }

    fn has_value(&mut self, arguments: &[Value], value: u32, context: &Context<'_>) -> Result<Option<bool>> {
        Ok(self.ask(arguments, Question::Has(value), context)?.map(|found| found == Some(value)))
    }

    fn reason(&self) -> String {
        let mut phrases = vec![match &self.falling {
            Some(falling) => format!("every line of play ends (what falls: {falling})"),
            None => "the rule text does not prove that play ends, so it watches for cycles".to_owned(),
        }];
        for (trial, kind) in self.trials.iter().zip(["a value", "an outcome"]) {
            phrases.extend(trial.map(|trial| match trial.counts {
                Some(Counts { plain, pruning, .. }) => {
                    let verdict = if self.pays(trial) { "" } else { ", which is too little gain" };
                    format!("in a trial, {kind} took {pruning} moves instead of {plain}{verdict}")
                }
                None => format!("a trial for {kind} showed no gain"),
            }));
        }
        let packed = self.compiled.as_ref().map(|compiled| &compiled.packed);
        phrases.extend(packed.filter(|_| self.questions > 0).map(Engine::reason));
        phrases.extend(packed.and_then(Engine::gave_up).map(|why| format!("the evaluator ran where {why}")));
        phrases.join("; ")
    }

    fn gave_up(&self) -> Option<&Decline> {
        self.withdrawn.as_ref()
    }

    fn work(&self) -> Work {
        self.work + self.compiled.as_ref().map_or(Work::default(), Steady::work)
    }

    fn saved(&mut self) -> Option<&mut dyn Saved> {
        if_checkpoints(self)
    }
}

impl Saved for Pruning {
    fn save(&mut self, entry: &Entry) -> bool {
        let packed = self.compiled.as_mut().and_then(|compiled| compiled.packed.saved());
        packed.is_none_or(|packed| packed.save(&entry.child("compiled")))
            && entry.of_this_build().replace(|out| self.table.space.save(out))
    }

    fn load(&mut self, entry: &Entry, context: &Context<'_>) -> Result<()> {
        if let Some(mut from) = entry.of_this_build().read() {
            self.table.space = Space::load(&mut from, context)?;
        }
        let packed = self.compiled.as_mut().and_then(|compiled| compiled.packed.saved());
        packed.map_or(Ok(()), |packed| packed.load(&entry.child("compiled"), context))
    }
}
