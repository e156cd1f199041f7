//! The shared entries of a list, set or tuple, with what has been learnt about them.

use std::cell::{Cell, OnceCell, RefCell};
use std::fmt;
use std::ops::Deref;
use std::rc::Rc;

use super::{Type, Value};

/// Fewer entries than this are quicker to read again than to remember facts about.
const WORTH_REMEMBERING: usize = 24;

/// The entries of a list, set or tuple.
#[derive(Clone, Default)]
pub struct Items(Rc<Shared>);

#[derive(Default)]
struct Shared {
    entries: Vec<Value>,
    facts: OnceCell<Box<Facts>>,
}

/// Answers that would otherwise cost a pass over a big argument at every move.
#[derive(Default)]
pub(super) struct Facts {
    pub digest: OnceCell<u64>,
    pub position_depth: OnceCell<usize>,
    /// The declared types that the entries were held against, and whether they had no negative `nat`.
    pub natural: RefCell<Vec<(Type, bool)>>,
    /// Entries that were found equal share a class.
    pub class: Cell<Option<u64>>,
    /// The entries that `in` has compared one by one.
    pub scanned: Cell<usize>,
    /// The indices in the order of their entries, once those comparisons have cost as much as sorting does.
    pub ascending: OnceCell<Box<[u32]>>,
}

impl Items {
    /// The entries, to be changed. They are copied first if they are shared.
    #[inline]
    pub fn make_mut(&mut self) -> &mut Vec<Value> {
        let shared = Rc::make_mut(&mut self.0);
        shared.facts.take();
        &mut shared.entries
    }

    /// The entries, to be changed, unless they are shared.
    #[inline]
    pub fn get_mut(&mut self) -> Option<&mut Vec<Value>> {
        let shared = Rc::get_mut(&mut self.0)?;
        shared.facts.take();
        Some(&mut shared.entries)
    }

    /// Whether both are the very same entries, which is quicker to tell than whether they are equal.
    #[inline]
    pub fn is_same(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    pub fn is_shared(&self) -> bool {
        Rc::strong_count(&self.0) > 1
    }

    /// Where facts are kept, if there are enough entries to keep any.
    #[inline]
    pub(super) fn facts(&self) -> Option<&Facts> {
        (self.len() >= WORTH_REMEMBERING).then(|| &**self.0.facts.get_or_init(Box::default))
    }
}

/// A copy is made only to be changed, so it starts without facts.
impl Clone for Shared {
    fn clone(&self) -> Self {
        Self { entries: self.entries.clone(), facts: OnceCell::new() }
    }
}

impl Deref for Items {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        &self.0.entries
    }
}

impl From<Vec<Value>> for Items {
    #[inline]
    fn from(entries: Vec<Value>) -> Self {
        Self(Rc::new(Shared { entries, facts: OnceCell::new() }))
    }
}

impl FromIterator<Value> for Items {
    fn from_iter<I: IntoIterator<Item = Value>>(entries: I) -> Self {
        Vec::from_iter(entries).into()
    }
}

impl fmt::Debug for Items {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.entries.fmt(f)
    }
}
