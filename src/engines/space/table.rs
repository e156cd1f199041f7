//! The space itself, and the values of its nodes.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use hashbrown::HashMap;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::link::Link;
use super::store::{Node, RARE, RARE_STEP, State, Store, is_rare};
use crate::engines::engine::Work;
use crate::engines::instances::Instances;
use crate::theory::Smith;

#[derive(Default)]
pub struct Space {
    pub(super) store: RefCell<Store>,
    pub(super) instances: RefCell<Instances>,
    /// For each instance and each way of play, whether its `reduce` lines apply, once that has been asked.
    pub(super) reducing: RefCell<Vec<[Option<bool>; 2]>>,
    /// Whether a node has a move, for each that has been put into a joint position.
    pub(super) alive: RefCell<Vec<Option<bool>>>,
    /// The options of such nodes, which are needed again and again.
    pub(super) member_options: RefCell<HashMap<Node, Rc<[Link]>>>,
    pub(super) key: RefCell<Vec<u8>>,
    /// The number of nodes at which to look at the memory again, and whether to evict there whatever it shows.
    pub(super) watermark: Cell<(usize, bool)>,
    /// How many walks hold nodes.
    pub(super) walks: Cell<usize>,
    pub(super) work: Cell<Work>,
    /// The distinct rare values, of which there are mostly few, and the state of each.
    pub(super) rare: RefCell<(Vec<Smith>, HashMap<Smith, State>)>,
    reached: RefCell<Vec<bool>>,
    /// The nodes in the order in which they got their values, if that is kept.
    pub journal: Option<RefCell<Vec<Node>>>,
    /// A map from nodes to the vertices of a state graph, kept between graphs for its allocation.
    pub vertices: Cell<Vec<u32>>,
}

impl Space {
    pub fn with_journal() -> Self {
        Self { journal: Some(RefCell::default()), ..Self::default() }
    }

    /// The positions expanded and the moves followed so far.
    pub fn work(&self) -> Work {
        self.work.get()
    }

    pub fn len(&self) -> usize {
        self.store.borrow().len()
    }

    /// Runs a walk that holds nodes, so that no walk inside it evicts them.
    pub fn walk<T>(&self, walk: impl FnOnce() -> T) -> T {
        self.walks.set(self.walks.get() + 1);
        let result = walk();
        self.walks.set(self.walks.get() - 1);
        result
    }

    pub fn is_walked(&self) -> bool {
        self.walks.get() > 0
    }

    #[inline]
    pub fn state(&self, node: Node) -> State {
        self.store.borrow().state(node)
    }

    pub fn set_state(&self, node: Node, state: State) {
        self.store.borrow_mut().set_state(node, state);
    }

    pub fn set_effort(&self, node: Node, effort: u8) {
        self.store.borrow_mut().set_effort(node, effort);
    }

    /// The work that a node's value takes, on a logarithmic scale; 0 until it is set. The least is evicted first.
    #[inline]
    pub fn effort(&self, node: Node) -> u8 {
        self.store.borrow().effort(node)
    }

    #[inline]
    pub fn is_solved(&self, node: Node) -> bool {
        let state = self.state(node);
        state < RARE || is_rare(state)
    }

    /// The value of a solved node.
    pub fn value(&self, node: Node) -> Smith {
        match self.state(node) {
            small @ ..RARE => Smith::Finite(small.into()),
            rare => self.rare.borrow().0[((rare - RARE) / RARE_STEP) as usize].clone(),
        }
    }

    /// The value of a sum of solved nodes.
    pub fn sum(&self, option: &[Link]) -> Smith {
        option.iter().fold(Smith::ZERO, |total, link| match link.copies() {
            1 => total.plus(&self.value(link.node)),
            copies => total.plus(&self.value(link.node).repeated(copies % 2 == 1)),
        })
    }

    pub fn settle(&self, node: Node, value: Smith) {
        let small = value.finite().and_then(BigInt::to_u32).filter(|&small| small < RARE);
        self.record(node, small.unwrap_or_else(|| self.rare_state(value)));
    }

    pub(super) fn rare_state(&self, value: Smith) -> State {
        let (values, states) = &mut *self.rare.borrow_mut();
        *states.entry(value).or_insert_with_key(|value| {
            values.push(value.clone());
            let offset = State::try_from((values.len() - 1) * RARE_STEP as usize).ok();
            offset.and_then(|offset| offset.checked_add(RARE)).expect("the memory budget ends a search long before")
        })
    }

    fn record(&self, node: Node, state: State) {
        self.set_state(node, state);
        if let Some(journal) = &self.journal {
            journal.borrow_mut().push(node);
        }
    }

    /// Gives a node the value that its options, all solved, give it.
    pub fn settle_from(&self, node: Node, options: &[Link]) {
        match self.small_mex(options) {
            Some(mex) => self.record(node, mex),
            None => self.settle(node, Smith::of_options(Link::options(options).map(|option| self.sum(option)))),
        }
    }

    /// The mex of the options' values, unless one of them is rare.
    fn small_mex(&self, options: &[Link]) -> Option<State> {
        let (store, mut reached) = (self.store.borrow(), self.reached.borrow_mut());
        reached.clear();
        reached.resize(options.len() + 1, false);
        let mut sum = 0;
        for link in options {
            let value = Some(store.state(link.node)).filter(|&state| state < RARE)?;
            sum ^= value * (link.copies() % 2);
            if link.is_last() {
                if let Some(reached) = reached.get_mut(sum as usize) {
                    *reached = true;
                }
                sum = 0;
            }
        }
        reached.iter().position(|&reached| !reached).map(|mex| mex as State)
    }
}
