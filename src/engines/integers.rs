//! Lets an engine that knows only a few `nat`s take any game that has an integer form.

use super::engine::{Context, Engine, Instance, Length, Offer, Play, Saved, Work, if_checkpoints};
use crate::checkpoint::Entry;
use crate::decline::{Attempt, Decline};
use crate::diagnostic::Result;
use crate::eval::Narrowing;
use crate::rules::IntegerForm;
use crate::theory::period::ProvedPeriod;
use crate::value::{GameId, Value};

/// Parts that no earlier form holds, such as lists of another length, get a form of their own up to so many times.
const MOST_FORMS: usize = 8;

/// An engine that takes games over at most so many integers.
#[derive(Clone, Copy)]
pub struct OverIntegers {
    pub most: usize,
    pub offer: fn(&Instance<'_>, &Context<'_>) -> Offer,
}

struct Encoded {
    inner: OverIntegers,
    game: GameId,
    unchanging: Box<[bool]>,
    play: Play,
    forms: Vec<(IntegerForm, Box<dyn Engine>)>,
    /// The arguments that each form was made from.
    origins: Vec<Box<[Value]>>,
    attempts: usize,
    /// The index of the form that was asked last, and the integers of that part.
    latest: usize,
    integers: Vec<Value>,
}

impl OverIntegers {
    pub fn offer(self, instance: &Instance<'_>, context: &Context<'_>) -> Offer {
        let (game, unchanging, play) = (instance.game, instance.unchanging.into(), instance.play);
        let (forms, origins, attempts, latest, integers) = Default::default();
        let mut encoded = Encoded { inner: self, game, unchanging, play, forms, origins, attempts, latest, integers };
        encoded.add_form(instance.arguments, context)?;
        Ok(Box::new(encoded))
    }
}

impl Encoded {
    #[cold]
    fn add_form(&mut self, arguments: &[Value], context: &Context<'_>) -> Attempt {
        self.attempts += 1;
        let form = IntegerForm::new(context.machine, (self.game, arguments), &self.unchanging, self.inner.most)?;
        let arity = form.machine.program.game(form.game).arity;
        // Later parts may lie within the form although this one does not.
        form.encode(arguments, &mut self.integers).expect("a form holds the part that it was made from");
        self.integers.iter_mut().filter(|integer| integer.is_negative()).for_each(|integer| *integer = Value::Int(0));
        let instance =
            Instance { game: form.game, arguments: &self.integers, unchanging: &vec![false; arity], play: self.play };
        let engine = (self.inner.offer)(&instance, &Context { machine: &form.machine, ..*context })?;
        self.forms.push((form, engine));
        self.origins.push(arguments.into());
        Ok(())
    }

    /// Puts a question to the engine of the form that holds this part.
    #[inline]
    fn ask<T>(
        &mut self,
        arguments: &[Value],
        context: &Context<'_>,
        question: impl FnOnce(&mut dyn Engine, &[Value], &Context<'_>) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        self.latest = loop {
            let holds = |(form, _): &(IntegerForm, _)| form.encode(arguments, &mut self.integers).is_some();
            match self.forms.iter().position(holds) {
                Some(place) => break place,
                None if self.attempts >= MOST_FORMS => return Ok(None),
                None => {
                    if let Err(unanswered) = self.add_form(arguments, context) {
                        return unanswered.declined().map(|_| None);
                    }
                }
            }
        };
        let (form, engine) = &mut self.forms[self.latest];
        if self.integers.iter().any(Value::is_negative) {
            return Ok(None);
        }
        question(engine.as_mut(), &self.integers, &Context { machine: &form.machine, ..*context })
    }

    fn latest(&self) -> &dyn Engine {
        self.forms[self.latest].1.as_ref()
    }
}

impl Engine for Encoded {
    #[inline]
    fn value(&mut self, arguments: &[Value], context: &Context<'_>) -> Result<Option<Value>> {
        self.ask(arguments, context, |engine, integers, context| engine.value(integers, context))
    }

    fn length(&mut self, arguments: &[Value], context: &Context<'_>) -> Result<Option<Length>> {
        self.ask(arguments, context, |engine, integers, context| engine.length(integers, context))
    }

    fn looks_ahead(&self) -> bool {
        self.latest().looks_ahead()
    }

    fn values_after(
        &mut self,
        _: &[Value],
        counter: usize,
        count: usize,
        values: &mut Vec<u32>,
        context: &Context<'_>,
    ) -> Result<()> {
        let (form, engine) = &mut self.forms[self.latest];
        let Some(counter) = form.integer_of(counter) else { return Ok(()) };
        engine.values_after(&self.integers, counter, count, values, &Context { machine: &form.machine, ..*context })
    }

    fn period(&self, arguments: &[Value]) -> Option<ProvedPeriod> {
        let mut integers = Vec::new();
        let (_, engine) = self.forms.iter().find(|(form, _)| form.encode(arguments, &mut integers).is_some())?;
        engine.period(&integers)
    }

    fn narrowing(&mut self, arguments: &[Value], target: &Value, context: &Context<'_>) -> Result<Option<Narrowing>> {
        let narrowing =
            self.ask(arguments, context, |engine, integers, context| engine.narrowing(integers, target, context))?;
        Ok(narrowing.map(|mut narrowing| {
            // A loop as written may run over the arguments themselves.
            let arguments: Vec<_> =
                narrowing.hints.iter().map(|hint| self.forms[self.latest].0.first_argument(hint)).collect();
            narrowing.hints.extend(arguments);
            narrowing
        }))
    }

    fn reason(&self) -> String {
        self.latest().reason()
    }

    fn gave_up(&self) -> Option<&Decline> {
        self.latest().gave_up()
    }

    fn work(&self) -> Work {
        self.forms.iter().fold(Work::default(), |work, (_, engine)| work + engine.work())
    }

    fn saved(&mut self) -> Option<&mut dyn Saved> {
        if_checkpoints(self)
    }
}

/// The entry for the table of the form that was made from these arguments.
fn entry_of(origin: &[Value], entry: &Entry) -> Entry {
    entry.of_this_build().child(&Value::list(origin.to_vec()).to_string())
}

/// The numbering of a form depends on the part that it was made from, so the same forms are made again.
impl Saved for Encoded {
    fn save(&mut self, entry: &Entry) -> bool {
        let mut tables = self.forms.iter_mut().map(|(_, engine)| engine.saved()).zip(&self.origins);
        entry.of_this_build().replace(|out| out.list(self.origins.iter(), |out, origin| out.values(origin)))
            && tables.all(|(table, origin)| table.is_none_or(|table| table.save(&entry_of(origin, entry))))
    }

    fn load(&mut self, entry: &Entry, context: &Context<'_>) -> Result<()> {
        let Some(mut from) = entry.of_this_build().read() else { return Ok(()) };
        for origin in from.list::<_, Vec<_>>(|from| from.values(context.program()))? {
            if let Err(unanswered) = self.add_form(&origin, context) {
                unanswered.declined()?;
            } else if let Some((form, engine)) = self.forms.last_mut()
                && let Some(table) = engine.saved()
            {
                table.load(&entry_of(&origin, entry), &Context { machine: &form.machine, ..*context })?;
            }
        }
        if self.forms.len() > 1 {
            // The form of the offer would hide them.
            drop((self.forms.remove(0), self.origins.remove(0)));
            self.attempts -= 1;
        }
        Ok(())
    }
}
