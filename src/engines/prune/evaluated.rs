//! The backend that takes any game: the evaluator's moves, and the nodes of a space.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::difficulty;
use super::record::Record;
use super::search::{Backend, Held, Search};
use crate::budget::Budget;
use crate::decline::Attempt;
use crate::diagnostic::{Error, Result};
use crate::engines::engine::Work;
use crate::engines::engine::{Context, Play, Question};
use crate::engines::space::{Arguments, Contents, Link, Node, Space};
use crate::eval::{Event, Flow};
use crate::value::{GameId, Value};
use crate::{limits, shape};

/// What has been found out about the parts of one game.
pub struct Table {
    /// Whether the rule text proves that play ends.
    pub play_ends: bool,
    pub space: Space,
    unchanging: HashMap<GameId, Vec<bool>>,
    links: Vec<Link>,
}

impl Table {
    pub fn new(play_ends: bool) -> Self {
        Self { play_ends, space: Space::default(), unchanging: HashMap::new(), links: Vec::new() }
    }

    /// The part's value; or `None`, if it is not the one in question.
    pub fn ask(
        &mut self,
        part: (GameId, &[Value]),
        question: Question,
        work: &mut Work,
        context: &Context<'_>,
    ) -> Attempt<Option<u32>> {
        let (play_ends, mut backend) = (self.play_ends, Evaluated { table: self, context });
        let mut search = Search::new(backend.parts(part, 1)?.collect(), question, play_ends);
        let answer = search.run(&mut backend);
        *work = *work + search.work;
        Ok(answer?.unwrap_or_else(|| unreachable!("the evaluator never pauses")))
    }
}

struct Evaluated<'a> {
    table: &'a mut Table,
    context: &'a Context<'a>,
}

impl Evaluated<'_> {
    /// What copies of a part reduce to. An even number stand as none, or as two if they may be a draw.
    fn parts(&mut self, part: (GameId, &[Value]), copies: u64) -> Result<impl Iterator<Item = Node>> {
        let Table { space, links, play_ends, .. } = self.table;
        links.clear();
        space.push_part(part, copies, Play::Normal, self.context, links)?;
        let even = if *play_ends { 0 } else { 2 };
        Ok(links
            .iter()
            .flat_map(move |link| std::iter::repeat_n(link.node, if link.copies() % 2 == 1 { 1 } else { even })))
    }

    fn part(&self, node: Node) -> (GameId, Arguments) {
        match self.table.space.contents(node, self.context) {
            Contents::Part(game, arguments) => (game, arguments),
            Contents::Joint(..) => unreachable!("rules that mention `misere` are offered to no fast engine"),
        }
    }
}

impl Backend for Evaluated<'_> {
    type Node = Node;

    fn budget(&self) -> &Budget {
        self.context.budget
    }

    #[inline]
    fn record(&self, node: Node) -> Record {
        Record(self.table.space.state(node))
    }

    fn keep(&mut self, node: Node, record: Record) -> Attempt<Record> {
        self.table.space.set_state(node, record.0);
        Ok(record)
    }

    fn grade(&mut self, node: Node) -> u8 {
        if self.table.space.effort(node) == 0 {
            let ((game, arguments), program) = (self.part(node), self.context.program());
            let unchanging = self.table.unchanging.entry(game).or_insert_with(|| shape::unchanging(program, game));
            self.table.space.set_effort(node, difficulty::grade(difficulty::size(&arguments, unchanging)));
        }
        self.table.space.effort(node)
    }

    fn moves(
        &mut self,
        node: Node,
        held: &mut Vec<Held<Node>>,
        mut take: impl FnMut(u32, &mut Vec<Held<Node>>) -> Flow,
    ) -> Attempt {
        let (context, mut moves, mut parts) = (self.context, 0_u64, SmallVec::<[Node; 8]>::new());
        self.table.space.make_room(|| held.iter().map(|part| part.node), context.budget);
        let (game, arguments) = self.part(node);
        Ok(context.machine.moves(game, &arguments, context.oracle, &mut |event| {
            let (coming, flow) = match event {
                Event::Part { game, arguments, copies } => {
                    parts.extend(self.parts((game, arguments), Link::count(copies))?);
                    return Ok(Flow::Continue);
                }
                Event::Expect(coming) => (coming, Flow::Continue),
                _ => {
                    let mut known = 0;
                    for part in parts.drain(..).map(|node| Held { node, record: self.record(node) }) {
                        match part.record.value() {
                            Some(value) => known ^= value,
                            None => held.push(part),
                        }
                    }
                    moves += 1;
                    (0, take(known, held))
                }
            };
            match moves.saturating_add(coming) > limits::SEARCHED_MOVES {
                true => Err(Error::limit("too many moves for the pruning search")),
                false => Ok(flow),
            }
        })?)
    }
}
