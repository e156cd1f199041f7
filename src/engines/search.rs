//! The memoised search: depth first, keeping the options only of the line of play that it is on.

use super::engine::Context;
use super::space::{Link, Node, OPEN, Space, UNKNOWN};
use crate::diagnostic::{Error, Result};

/// How a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    Solved,
    /// A position repeats, which is for the graph engine.
    Cycle,
}

/// A position on the current line of play. Its options run from `start` to where the next frame's begin.
struct OpenPosition {
    node: Node,
    start: u32,
    /// The options before this may be unsolved. The last is usually the smallest, so going backwards stays shallow.
    unseen: u32,
    /// The count of expansions when it was entered.
    entered: u32,
}

struct Search<'a> {
    space: &'a Space,
    context: &'a Context<'a>,
    /// Nodes that the caller holds.
    roots: &'a [Link],
    frames: Vec<OpenPosition>,
    links: Vec<Link>,
    expansions: u32,
}

/// Solves the nodes of `roots`. However it ends, what it has solved stays and nothing is left open.
pub fn search(space: &Space, roots: &[Link], context: &Context<'_>) -> Result<Finding> {
    let mut search = Search { space, context, roots, frames: Vec::new(), links: Vec::new(), expansions: 0 };
    space.walk(|| {
        let finding = search.run();
        for frame in search.frames.iter().filter(|frame| space.state(frame.node) == OPEN) {
            space.set_state(frame.node, UNKNOWN);
        }
        let deepest = search.frames.last().map(|frame| frame.node);
        finding.map_err(|error| deepest.into_iter().fold(error, |error, node| space.explain_stop(error, node, context)))
    })
}

impl Search<'_> {
    fn run(&mut self) -> Result<Finding> {
        for root in self.roots {
            let mut next = Some(root.node).filter(|&node| !self.space.is_solved(node));
            while let Some(node) = next {
                if self.space.state(node) == OPEN {
                    return Ok(Finding::Cycle);
                }
                self.enter(node)?;
                next = self.next_unsolved()?;
            }
        }
        Ok(Finding::Solved)
    }

    fn enter(&mut self, node: Node) -> Result<()> {
        if self.context.budget.is_save_due() {
            self.context.shortcuts.offer_to_save();
        }
        let held = || self.roots.iter().chain(&self.links).map(|link| link.node);
        self.space.make_room(held, self.context.budget);
        let start = self.links.len() as u32;
        if self.space.settle_or_expand(node, self.context, &mut self.links)? {
            return Ok(());
        }
        let Ok(unseen) = u32::try_from(self.links.len()) else {
            return Err(Error::limit(format!("a line of play has over {} options, which is the limit", u32::MAX)));
        };
        self.space.set_state(node, OPEN);
        self.frames.push(OpenPosition { node, start, unseen, entered: self.expansions });
        self.expansions = self.expansions.wrapping_add(1);
        Ok(())
    }

    /// Leaves every position whose options are all solved, and finds an option that is not.
    fn next_unsolved(&mut self) -> Result<Option<Node>> {
        while let Some(frame) = self.frames.last_mut() {
            while frame.unseen > frame.start {
                frame.unseen -= 1;
                let option = self.links[frame.unseen as usize].node;
                if !self.space.is_solved(option) {
                    return Ok(Some(option));
                }
            }
            self.context.budget.spend(1)?;
            self.space.settle_from(frame.node, &self.links[frame.start as usize..]);
            let expansions = self.expansions.wrapping_sub(frame.entered);
            self.space.set_effort(frame.node, (u32::BITS - expansions.leading_zeros()) as u8);
            self.links.truncate(frame.start as usize);
            self.frames.pop();
        }
        Ok(None)
    }
}
