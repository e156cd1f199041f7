//! The positions that questions have reached, with their moves and what is known of them.

use super::lengths;
use super::numbering::Numbering;
use crate::budget::Budget;
use crate::checkpoint::{Reader, Writer};
use crate::decline::{Attempt, Reason, Unanswered, decline};
use crate::diagnostic::Result;
use crate::engines::engine::{Context, Length, Work};
use crate::engines::packed::{Code, END, Key, Method, Query, Search, TAG, Tally};
use crate::engines::vectors::prefetch;
use crate::theory::Smith;
use crate::theory::labelling::Component;

/// Its keys need room for the tag alone.
pub const METHOD: Method =
    Method { value_bits: 4, size: None, play_ends: false, searches: [boxed::<1>, boxed::<2>, boxed::<4>, boxed::<8>] };

/// Of positions, and of moves.
const MOST_ENTRIES: usize = (1 << 31) - 4;

/// A batch of vertices ends once their options take so many words.
const BATCH_WORDS: usize = 1 << 10;

/// The first two vertices stand for the end of play, and for a position with one move to that, which is the end of
/// misère play. So each has its number for its value and its length.
const ENDS: usize = 2;

fn boxed<const WORDS: usize>(_value_bits: u32) -> Option<Box<dyn Search>> {
    let (numbering, values) = (Numbering::new(WORDS, ENDS)?, vec![Smith::ZERO, Smith::Finite(1.into())]);
    Some(Box::new(Arena { numbering, starts: vec![0, 0, 1], options: vec![0], lengths: vec![0, 1], values }))
}

/// Each list covers the first vertices, and no more of them than the one before it.
pub struct Arena {
    numbering: Numbering,
    /// Where the options of each vertex start, and where the last end.
    starts: Vec<u32>,
    options: Vec<u32>,
    lengths: Vec<u32>,
    values: Vec<Smith>,
}

impl Arena {
    /// Finds the lengths of all that `key` reaches, and gives its vertex.
    pub fn add(&mut self, key: &Key, code: &mut Code, work: &mut Work, context: &Context<'_>) -> Attempt<u32> {
        let (key, solved) = (&key[..self.numbering.words()], self.lengths.len());
        match self.numbering.find(key) {
            Some(vertex) if (vertex as usize) < solved => return Ok(vertex),
            // A question that was broken off goes on; another one may need far less.
            Some(vertex) if vertex as usize == solved => {}
            _ => self.forget_unsolved(),
        }
        self.numbering.make_room(1, context.budget)?;
        let vertex = self.numbering.number(key);
        self.explore(code, work, context).inspect_err(|unanswered| {
            if matches!(unanswered, Unanswered::Declined(_)) {
                self.forget_unsolved();
            }
        })?;
        let options = |place| self.options_of(solved + place);
        let pass = || lengths::lengths(&self.lengths, self.numbering.count() - solved, options, context.budget);
        // After a pause for a save, a backward pass would start afresh.
        let lengths = context.budget.pausable(false, pass)?;
        self.lengths.extend(lengths);
        Ok(vertex)
    }

    fn forget_unsolved(&mut self) {
        let solved = self.lengths.len();
        self.numbering.truncate(solved);
        self.starts.truncate(solved + 1);
        self.options.truncate(self.starts[solved] as usize);
    }

    /// Lists the moves of every vertex that lacks them, breadth first.
    fn explore(&mut self, code: &mut Code, work: &mut Work, context: &Context<'_>) -> Attempt {
        let (words, mut listed, mut ends) = (self.numbering.words(), Vec::new(), Vec::new());
        while self.starts.len() <= self.numbering.count() {
            let next = self.starts.len() - 1;
            for vertex in next..self.numbering.count().min(next + lengths::BATCH) {
                let own = code.moves(self.numbering.key(vertex), context)?;
                own.chunks_exact(words).for_each(|key| self.numbering.approach(key));
                listed.extend_from_slice(own);
                ends.push((self.options.len() + listed.len() / words) as u32);
                if listed.len() > BATCH_WORDS {
                    break;
                }
            }
            let count = listed.len() / words;
            if self.options.len() + count >= MOST_ENTRIES {
                return decline(Reason::TooLarge, "it has too many moves to keep");
            }
            context.budget.spend(count as u64 / 4)?;
            self.numbering.make_room(count, context.budget)?;
            let vertex = |key: &[u64]| match key[0] & TAG {
                END => (key[0] / (TAG + 1)) as u32,
                _ => self.numbering.number(key),
            };
            self.options.extend(listed.chunks_exact(words).map(vertex));
            *work = *work + Work { positions: ends.len() as u64, moves: count as u64 };
            self.starts.append(&mut ends);
            listed.clear();
        }
        Ok(())
    }

    #[inline]
    fn options_of(&self, vertex: usize) -> &[u32] {
        &self.options[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }

    pub fn length(&self, vertex: u32) -> Length {
        lengths::decode(self.lengths[vertex as usize])
    }

    /// Smith's value of a solved vertex. It labels all that are solved, the first time that one of them is asked for.
    pub fn value(&mut self, vertex: u32, budget: &Budget) -> Result<&Smith> {
        if vertex as usize >= self.values.len() {
            budget.pausable(false, || self.label(budget))?;
        }
        Ok(&self.values[vertex as usize])
    }

    fn label(&mut self, budget: &Budget) -> Result<()> {
        let (first, end) = (self.values.len(), self.lengths.len());
        let mut component = Component { size: end - first, ..Component::default() };
        for (from, vertex) in (0..).zip(first..end) {
            budget.spend(1 + self.options_of(vertex).len() as u64 / 4)?;
            for &option in self.options_of(vertex) {
                match self.values.get(option as usize) {
                    Some(value) => component.exits.push((from, value.clone())),
                    None => component.moves.push((from, option - first as u32)),
                }
            }
        }
        let labels = component.label(budget)?;
        self.values.resize(end, Smith::ZERO);
        labels.into_iter().for_each(|(place, value)| self.values[first + place as usize] = value);
        Ok(())
    }

    /// A count that each pass raises.
    pub fn progress(&self) -> u64 {
        (self.lengths.len() + self.values.len()) as u64
    }
}

/// What the packed engine takes for a value is a length here.
impl Search for Arena {
    #[inline]
    fn known(&self, key: &Key) -> Option<u64> {
        let key = &key[..self.numbering.words()];
        let vertex = self.numbering.find(key)?;
        prefetch(self.lengths.as_ptr().wrapping_add(self.numbering.soon_after(key).unwrap_or(0) as usize));
        self.lengths.get(vertex as usize).map(|&length| length.into())
    }

    fn solve(
        &mut self,
        query: Query<'_>,
        code: &mut Code,
        tally: &mut Tally,
        context: &Context<'_>,
    ) -> Attempt<Option<u64>> {
        self.add(query.key, code, &mut tally.work, context).map(|_| self.known(query.key))
    }

    fn oversized_value(&self) -> Option<u64> {
        None
    }

    fn is_evicting(&self) -> bool {
        false
    }

    fn save(&self, out: &mut Writer<'_>) {
        let keys = (ENDS..self.numbering.count()).map(|vertex| self.numbering.key(vertex));
        out.list(keys, |out, key| key.iter().for_each(|&word| out.word(word)));
        for list in [&self.starts, &self.options, &self.lengths] {
            out.list(list.iter(), |out, &number| out.number(number.into()));
        }
        out.list(self.values.iter(), Writer::smith);
    }

    fn load(&mut self, from: &mut Reader, budget: &Budget) -> Result<()> {
        let mut key = vec![0; self.numbering.words()];
        from.list::<_, ()>(|from| {
            key.iter_mut().try_for_each(|word| from.word().map(|read| *word = read))?;
            self.numbering.make_room(1, budget).map(|()| _ = self.numbering.number(&key))
        })?;
        let lists = [&mut self.starts, &mut self.options, &mut self.lengths];
        lists.into_iter().try_for_each(|list| from.list(Reader::narrow).map(|read| *list = read))?;
        from.list(Reader::smith).map(|values| self.values = values)
    }
}
