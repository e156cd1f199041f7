//! One layout of keys with its code and its table, which are made anew whenever a position does not fit.

use super::code::Code;
use super::form::Signal;
use super::key::Key;
use super::layout::Layout;
use super::method::{Method, Search};
use super::worth::require_gain;
use crate::decline::{Attempt, Reason, decline};
use crate::engines::engine::Context;
use crate::jit::{Assumptions, Stop};
use crate::value::Value;

/// Parts that the moves of one position reach.
const MOST_PARTS: usize = 1 << 24;

/// The code and the table for parts whose lists have certain lengths.
pub struct Variant {
    /// What has been seen to be needed.
    pub needs: Layout,
    pub method: Method,
    pub assumptions: Assumptions,
    pub reducing: bool,
    pub parts: usize,
    /// The search outlives its code for as long as the keys stay as they are.
    pub search: Option<(Layout, Box<dyn Search>)>,
    pub code: Option<Code>,
}

/// A part's key, with all that it takes to search from there.
pub struct Prepared<'a> {
    pub layout: &'a Layout,
    pub key: &'a Key,
    pub code: &'a mut Code,
    pub search: &'a mut dyn Search,
}

impl Variant {
    pub fn new(blank: &Layout, method: Method, reducing: bool) -> Self {
        Self {
            needs: blank.clone(),
            method,
            assumptions: Assumptions::default(),
            reducing,
            parts: 1 << 12,
            search: None,
            code: None,
        }
    }

    /// Whether its keys hold these arguments, or can be widened to.
    pub fn suits(&self, arguments: &[Value]) -> bool {
        let fits = self.search.as_ref().is_some_and(|(layout, _)| layout.key(arguments).is_some());
        self.needs.has_lengths_of(arguments) && (fits || self.needs.clone().learn(arguments).is_some())
    }

    pub fn known(&self, arguments: &[Value]) -> Option<u64> {
        let (layout, search) = self.search.as_ref()?;
        search.known(&layout.key(arguments)?)
    }

    /// Sees to it that there are a search whose keys can hold `arguments`, and its code.
    fn prepare(&mut self, arguments: &[Value], context: &Context<'_>) -> Attempt {
        if self.search.as_ref().is_none_or(|(layout, _)| layout.key(arguments).is_none()) {
            let mut needs = self.needs.clone();
            let Some(layout) = needs.learn(arguments).and_then(|()| needs.with_spare_bits()) else {
                return decline(Reason::TooLarge, "its positions are too large to pack");
            };
            let Some(search) = self.method.search(&layout) else {
                return decline(Reason::OutOfMemory, "there is no memory for a table");
            };
            (self.needs, self.search, self.code) = (needs, Some((layout, search)), None);
        }
        if let (None, Some((layout, _))) = (&self.code, &self.search) {
            let mut code =
                Code::compile(layout, &mut self.assumptions, (self.reducing, self.method.size), self.parts, context)?;
            if let Some(key) =
                layout.key(arguments).filter(|_| !code.can_be_copied() && !self.reducing && !context.forced)
            {
                let part = (layout.games[0].0.tag.id, arguments);
                context.budget.uncounted(|| require_gain(&mut code, &key[..layout.words()], part, context))?;
            }
            self.code = Some(code);
        }
        Ok(())
    }

    /// Does `work`, and again with wider keys or other code for as long as that is what it lacks.
    pub fn attempt<T>(
        &mut self,
        arguments: &[Value],
        context: &Context<'_>,
        mut work: impl FnMut(Prepared<'_>) -> Attempt<T>,
    ) -> Attempt<T> {
        loop {
            self.prepare(arguments, context)?;
            let (Some((layout, search)), Some(code)) = (&mut self.search, &mut self.code) else { continue };
            let Some(key) = layout.key(arguments) else {
                return decline(Reason::TooLarge, "its positions are too large to pack");
            };
            let why = match work(Prepared { layout, key: &key, code, search: search.as_mut() }) {
                Ok(value) => return Ok(value),
                Err(unanswered) => unanswered.declined()?,
            };
            let mut needs = self.needs.clone();
            let widened = match code.take_stop() {
                None => search.oversized_value().and_then(|value| needs.admit_value(value)),
                Some(Stop::Unmasked) => needs.admit_member(code.detail()),
                Some(Stop::OffGrid) if needs.admit_cell(code.outside()).is_none() => {
                    return decline(Reason::TooLarge, "its boards are too large to pack");
                }
                Some(Stop::OffGrid) => Some(()),
                Some(Stop::Engine(signal)) => match Signal::from_code(signal) {
                    Signal::Outside(field) => needs.admit(field, code.detail()),
                    Signal::Full if self.parts < MOST_PARTS => {
                        (self.parts, self.code) = (self.parts * 16, None);
                        continue;
                    }
                    Signal::Full => return decline(Reason::TooLarge, "a position has too many moves"),
                },
                Some(stop) if self.assumptions.overcome(stop) => {
                    self.code = None;
                    continue;
                }
                Some(_) => None,
            };
            match widened.map(|()| needs.with_spare_bits()) {
                None => return Err(why.into()),
                Some(None) => return decline(Reason::TooLarge, "its positions are too large to pack"),
                // Fields widen by whole bits and mostly at the start, so the values so far are not worth repacking.
                Some(Some(_)) => (self.needs, self.search) = (needs, None),
            }
        }
    }
}
