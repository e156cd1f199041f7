//! Numbers each game together with its unchanging arguments.

use std::rc::Rc;

use hashbrown::HashMap;

use super::engine::{Instance, Play};
use crate::program::Program;
use crate::shape;
use crate::value::{GameId, Value};

/// Instances are numbered from 0 in the order met.
pub type InstanceId = u32;

#[derive(Default)]
pub struct Instances {
    entries: Vec<Entry>,
    ids: HashMap<(GameId, Vec<Value>), InstanceId>,
    /// For each game, the instance last met, which is nearly always the next one too.
    latest: Vec<Option<InstanceId>>,
}

struct Entry {
    game: GameId,
    arguments: Box<[Value]>,
    unchanging: Rc<[bool]>,
    /// The indices of the unchanging arguments.
    fixed: Box<[usize]>,
}

impl Instances {
    #[inline]
    pub fn find(&mut self, program: &Program, game: GameId, arguments: &[Value]) -> InstanceId {
        if let Some(&Some(id)) = self.latest.get(game.index()) {
            let entry = &self.entries[id as usize];
            if entry.fixed.iter().all(|&index| entry.arguments[index] == arguments[index]) {
                return id;
            }
        }
        self.switch(program, game, arguments)
    }

    fn switch(&mut self, program: &Program, game: GameId, arguments: &[Value]) -> InstanceId {
        self.latest.resize(program.games.len(), None);
        let unchanging = match self.latest[game.index()] {
            Some(id) => Rc::clone(&self.entries[id as usize].unchanging),
            None => shape::unchanging(program, game).into(),
        };
        let fixed = (0..arguments.len()).filter(|&index| unchanging[index]);
        let key = (game, fixed.clone().map(|index| arguments[index].clone()).collect());
        let id = *self.ids.entry(key).or_insert(self.entries.len() as InstanceId);
        if id as usize == self.entries.len() {
            let fixed = fixed.collect();
            self.entries.push(Entry { game, arguments: arguments.into(), unchanging, fixed });
        }
        self.latest[game.index()] = Some(id);
        id
    }

    pub fn all(&self) -> impl ExactSizeIterator<Item = Instance<'_>> {
        (0..self.entries.len() as InstanceId).map(|id| self.get(id))
    }

    #[inline]
    pub fn get(&self, id: InstanceId) -> Instance<'_> {
        let entry = &self.entries[id as usize];
        Instance { game: entry.game, arguments: &entry.arguments, unchanging: &entry.unchanging, play: Play::Normal }
    }
}
