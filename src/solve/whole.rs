//! The questions for which a sum is searched as a whole: remoteness and genus.

use super::chooser::Topic;
use super::genus;
use super::solver::Solver;
use super::tables::Reference;
use crate::diagnostic::{Error, Result};
use crate::engines::engine::{Context, Engine, Length, Play};
use crate::engines::graph;
use crate::theory::{Genus, Superscripts};
use crate::value::{Part, PartView, Position, Value};

impl Solver<'_> {
    /// The number of moves under best play, or `None` for a draw.
    pub(super) fn length_of_play(&self, position: &Position) -> Result<Option<u32>> {
        let (play, part) = match position.lone().map(Part::view) {
            Some(PartView::Misere(sum)) => (Play::Misere, sum.lone().map(Part::view)),
            part => (Play::Normal, part),
        };
        let search = || self.length_by_graph(position);
        let Some(PartView::Game(game, arguments)) = part else { return search() };
        let question = |engine: &mut dyn Engine, arguments: &[Value], context: &Context<'_>| {
            Ok(engine.length(arguments, context)?.map(Length::moves))
        };
        self.by_engines((play, Topic::Remoteness), (game, arguments), question, search)
    }

    fn length_by_graph(&self, position: &Position) -> Result<Option<u32>> {
        let rules = self.reference(Reference::Play);
        let (space, context) = (&rules.tables.space, rules.context());
        let root = space.joint_of(position, Play::Normal, &context)?;
        rules.refuse_endless_sums(root)?;
        // Rules that ask for a remoteness themselves start from an empty table.
        let mut known = rules.tables.remoteness.take();
        let length = graph::remoteness(space, root, &mut known, &context);
        rules.tables.remoteness.replace(known);
        length
    }

    pub fn remoteness(&self, position: &Position) -> Result<u64> {
        self.length_of_play(position)?.map(u64::from).ok_or_else(|| {
            let position = Value::from(position.clone()).abridged();
            Error::invalid(format!("`{position}` is a draw, so it has no remoteness"))
                .help("ask for its `outcome` first")
        })
    }

    /// `None` if a position can repeat.
    pub(super) fn superscripts(&self, position: &Position) -> Result<Option<Superscripts>> {
        if let Some(superscripts) = self.misere_superscripts(position)? {
            return Ok(Some(superscripts));
        }
        let (space, context) = (&self.tables.space, self.context());
        let root = space.joint_of(position, Play::Misere, &context)?;
        self.refuse_endless_sums(root)?;
        let mut known = self.tables.genera.take();
        let superscripts = space.walk(|| genus::superscripts(space, root, &mut known, &context));
        space.keep_nodes();
        self.tables.genera.replace(known);
        match superscripts? {
            None if self.has_reduced() => self.reference(Reference::Play).superscripts(position),
            superscripts => Ok(superscripts),
        }
    }

    pub fn genus(&self, position: &Position) -> Result<Genus> {
        let Some(superscripts) = self.superscripts(position)? else {
            let position = Value::from(position.clone()).abridged();
            return Err(Error::invalid(format!("`{position}` has no genus, because a position can repeat"))
                .help("ask for its `outcome`, or for that of its `misere`"));
        };
        Ok(Genus { value: self.smith(position)?, superscripts })
    }
}
