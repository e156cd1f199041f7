//! The packed engine's tables in a checkpoint. Keys are saved as they are, with all that their layout has learnt.

use super::form::{Coding, Field, List, Role};
use super::layout::Layout;
use super::table::Table;
use super::variant::Variant;
use crate::budget::Budget;
use crate::checkpoint::{Reader, Writer};
use crate::diagnostic::Result;
use crate::jit::{Bounds, Grid};

impl Variant {
    /// `None` if it has no table.
    pub(super) fn saver(&self) -> Option<impl Fn(&mut Writer<'_>)> {
        let (layout, search) = self.search.as_ref()?;
        Some(move |out: &mut Writer<'_>| {
            out.flag(self.reducing);
            out.size(self.parts);
            self.needs.clone().save(out);
            layout.clone().save(out);
            search.save(out);
        })
    }

    /// Fills one that has learnt nothing yet.
    pub(super) fn load(mut self, from: &mut Reader, budget: &Budget) -> Result<Self> {
        (self.reducing, self.parts) = (from.flag()?, from.size()?);
        let layout;
        (self.needs, layout) = (self.needs.clone().load(from)?, self.needs.clone().load(from)?);
        let mut search = self.method.search(&layout).ok_or_else(|| budget.out_of_memory())?;
        search.load(from, budget)?;
        Ok(Self { search: Some((layout, search)), ..self })
    }
}

impl Layout {
    fn save(mut self, out: &mut Writer<'_>) {
        let Self { value_bits, grid, extent, .. } = self;
        for number in [value_bits, grid.rows, grid.columns, extent.0, extent.1] {
            out.number(number.into());
        }
        out.option(self.members, Writer::size);
        out.flag(self.pairs);
        self.fields.iter().for_each(|field| field.save(out));
        self.each_list(|list| out.choice(&codings(list), list.coding));
    }

    /// Teaches a blank one what a saved one had learnt.
    fn load(mut self, from: &mut Reader) -> Result<Self> {
        self.value_bits = from.narrow()?;
        self.grid = Grid { rows: from.narrow()?, columns: from.narrow()? };
        self.extent = (from.narrow()?, from.narrow()?);
        (self.members, self.pairs) = (from.option(Reader::size)?, from.flag()?);
        self.fields.iter_mut().try_for_each(|field| field.load(from))?;
        let mut result = Ok(());
        self.each_list(|list| match from.choice(&codings(list)) {
            Ok(coding) => list.coding = coding,
            Err(error) => result = Err(error),
        });
        result.map(|()| self)
    }
}

fn codings(list: &List) -> Vec<Coding> {
    [&[Coding::Entries], &list.codings[..]].concat()
}

impl Field {
    fn save(&self, out: &mut Writer<'_>) {
        out.signed(self.bounds.low);
        out.signed(self.bounds.high);
        match self.role {
            Role::Natural | Role::Integer | Role::Truth => {}
            Role::Symbols(ref symbols) => out.list(symbols.iter().copied(), Writer::signed),
            Role::Length { fixed, seen } => [fixed, seen].into_iter().for_each(|flag| out.flag(flag)),
            Role::Places { possible } => out.flag(possible),
        }
    }

    fn load(&mut self, from: &mut Reader) -> Result<()> {
        self.bounds = Bounds::new(from.signed()?, from.signed()?);
        match &mut self.role {
            Role::Natural | Role::Integer | Role::Truth => {}
            Role::Symbols(symbols) => *symbols = from.list(Reader::signed)?,
            Role::Length { fixed, seen } => (*fixed, *seen) = (from.flag()?, from.flag()?),
            Role::Places { possible } => *possible = from.flag()?,
        }
        Ok(())
    }
}

impl<const WORDS: usize> Table<WORDS> {
    pub fn save(&self, out: &mut Writer<'_>) {
        out.size(self.entries().count());
        for (mut key, value) in self.entries() {
            key[0] |= value;
            key.into_iter().for_each(|word| out.word(word));
        }
    }

    pub fn load(&mut self, from: &mut Reader, budget: &Budget) -> Result<()> {
        let (count, mask, mut result) = (from.size()?, self.view().value_limit(), Ok(()));
        let mut entry = || {
            let mut key = [0; WORDS];
            key.iter_mut().try_for_each(|word| from.word().map(|read| *word = read))?;
            Ok((key, key[0] & mask))
        };
        self.restore(count, (0..count).map_while(|_| entry().map_err(|error| result = Err(error)).ok()), budget);
        result
    }
}
