//! The search itself: does this part have that value?
//!
//! A part has value n if no move reaches n and some move reaches each value below. Each of those is a search for a
//! witness, which stops at the first that it finds and asks the same kind of question of the options.
//!
//! Each finding is a strategy that wins in a finite number of moves, on the part beside a Nim heap. So it holds in a
//! game with cycles too: "yes" is Smith's finite value, and "no" is a win and never a draw. Two short cuts do not, and
//! are taken only where play is proved to end: that equal parts cancel, and that a value is at most the number of moves.

use std::ops::Range;

use super::difficulty;
use super::record::{REFUTABLE, Record};
use crate::budget::Budget;
use crate::decline::{Attempt, Reason, decline};
use crate::diagnostic::Error;
use crate::engines::engine::{Question, Work};
use crate::eval::Flow;
use crate::theory::mex;

/// Parts that a thread enters between two looks at what the others have found.
const PARTS_PER_LOOK: usize = 64;

/// Where the search gets its moves and keeps its records. A record may be forgotten whenever another is kept.
pub trait Backend {
    /// A part.
    type Node: Copy + Ord;

    fn budget(&self) -> &Budget;

    fn record(&self, node: Self::Node) -> Record;

    /// Adds to the node's record, and gives all that is then known.
    fn keep(&mut self, node: Self::Node, record: Record) -> Attempt<Record>;

    /// The values below this are those that a kept record can rule out.
    fn refutable(&self) -> u32 {
        REFUTABLE
    }

    /// See [`difficulty::grade`].
    fn grade(&mut self, node: Self::Node) -> u8;

    /// For each move, appends its unsolved reduced parts to `held`, the nodes that the search still needs, and calls
    /// `take` with the XOR of the values of its other parts.
    fn moves(
        &mut self,
        node: Self::Node,
        held: &mut Vec<Held<Self::Node>>,
        take: impl FnMut(u32, &mut Vec<Held<Self::Node>>) -> Flow,
    ) -> Attempt;

    /// Whether a search with a stack of so many bytes may take another step, in which it may keep one record.
    fn may_go_on(&mut self, _stack_bytes: usize) -> bool {
        true
    }

    /// Whether other threads are at work on the same records.
    fn is_shared(&self) -> bool {
        false
    }

    /// Whether some thread has said that it is searching this node. It is only a hint.
    fn is_claimed(&self, _: Self::Node) -> bool {
        false
    }

    fn set_claimed(&self, _: Self::Node, _is_claimed: bool) {}
}

/// An unsolved part of an option, with its record when the option was listed.
#[derive(Clone, Copy)]
pub struct Held<Node> {
    pub node: Node,
    pub record: Record,
}

/// A move whose value is not known yet.
#[derive(Clone)]
struct Choice {
    /// Its unsolved parts in [`Search::parts`], easiest first.
    parts: Range<u32>,
    /// The XOR of its other parts' values.
    known: u32,
    cost: f32,
}

/// A part on the current line of play. Its choices and their parts run to where the next frame's begin.
struct OpenPart<Node> {
    node: Node,
    record: Record,
    question: Question,
    first_choice: usize,
    first_part: usize,
    /// The value that a witness is sought for, or `None` if every option is to be solved.
    sought: Option<u32>,
    /// The choices before this one are no witness, unless they were left to another thread.
    next: usize,
    pass: Pass,
    /// Whether it has been claimed.
    is_claimed: bool,
    /// Whether another thread may well be here too. Only then are the claims on its options worth their cost.
    is_contested: bool,
}

/// A frame first leaves out the choices that other threads are at, and then joins them.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pass {
    First { has_skipped: bool },
    Second,
}

/// What is known of a choice.
enum Finding<Node> {
    Value(u32),
    /// Its value is not the one sought.
    Other,
    /// Nothing yet: this must be answered first.
    Ask(Node, Question),
}

/// One thread's search for the answer to one question.
pub struct Search<Node> {
    /// The parts of the sum in question.
    start: Vec<Node>,
    question: Question,
    play_ends: bool,
    /// That sum, once the search has begun.
    whole: Option<Choice>,
    frames: Vec<OpenPart<Node>>,
    choices: Vec<Choice>,
    parts: Vec<Held<Node>>,
    entered_since_look: usize,
    pub work: Work,
}

impl<Node> OpenPart<Node> {
    fn seek(&mut self, sought: Option<u32>) {
        (self.sought, self.next, self.pass) = (sought, self.first_choice, Pass::First { has_skipped: false });
    }

    /// Whether the record has overtaken the search for a witness.
    fn is_overtaken(&self) -> bool {
        self.sought.is_some_and(|sought| self.record.has(sought).is_some())
    }
}

impl<Node: Copy + Ord> Search<Node> {
    pub fn new(start: Vec<Node>, question: Question, play_ends: bool) -> Self {
        let (whole, frames, choices, parts, entered_since_look, work) = Default::default();
        Self { start, question, play_ends, whole, frames, choices, parts, entered_since_look, work }
    }

    /// A search of the same question from its start.
    #[cfg(feature = "jit")]
    pub fn afresh(&self) -> Self {
        Self::new(self.start.clone(), self.question, self.play_ends)
    }

    /// `None` if it has to pause. Inside that, the value of the sum; or `None`, if it is not the one in question. Only
    /// what is proved is ever recorded.
    pub fn run(&mut self, backend: &mut impl Backend<Node = Node>) -> Attempt<Option<Option<u32>>> {
        while backend.may_go_on(size_of_val(&self.frames[..]) + size_of_val(&self.parts[..])) {
            if backend.is_shared() && self.entered_since_look > PARTS_PER_LOOK + self.frames.len() {
                self.look_round(backend)?;
                continue;
            }
            let Some(mut frame) = self.frames.pop() else {
                match self.examine_whole(backend) {
                    Finding::Value(value) => return Ok(Some(Some(value))),
                    Finding::Other => return Ok(Some(None)),
                    Finding::Ask(node, question) => self.enter(node, question, backend)?,
                }
                continue;
            };
            let before = frame.next;
            let asked = self.advance(&mut frame, backend);
            backend.budget().spend(1 + frame.next.abs_diff(before) as u64 / 4)?;
            if let Some((node, question)) = asked {
                self.frames.push(frame);
                self.enter(node, question, backend)?;
            } else {
                backend.keep(frame.node, frame.record)?;
                self.leave(&frame, backend);
            }
        }
        Ok(None)
    }

    fn examine_whole(&mut self, backend: &mut impl Backend<Node = Node>) -> Finding<Node> {
        let mut whole = self.whole.take().unwrap_or_else(|| {
            self.parts.extend(self.start.iter().map(|&node| Held { node, record: Record::UNKNOWN }));
            let mut whole = gather(&mut self.parts, 0, 0, self.play_ends);
            weigh(&mut whole, &mut self.parts, backend);
            whole
        });
        let finding = examine(&mut whole, self.question.value(), &self.parts, backend);
        self.whole = Some(whole);
        finding
    }

    /// Opens a frame. Moves whose values are known rule those out, and the others become its choices.
    fn enter(&mut self, node: Node, question: Question, backend: &mut impl Backend<Node = Node>) -> Attempt {
        // Round a cycle the stack repeats itself, and so comes to the node at the last power of two (Brent).
        let depth = self.frames.len();
        if depth > 0 && self.frames[(1 << depth.ilog2()) - 1].node == node {
            return decline(Reason::Cycle, "it met a cycle");
        }
        let (first_choice, first_part) = (self.choices.len(), self.parts.len());
        let (mut record, mut moves, mut start) = (backend.record(node), 0, first_part);
        if record.answers(question) {
            return Ok(());
        }
        backend.moves(node, &mut self.parts, |known, parts| {
            let choice = gather(parts, start, known, self.play_ends);
            (moves, start) = (moves + 1, parts.len());
            if !choice.parts.is_empty() || known >= REFUTABLE {
                self.choices.push(choice);
                return Flow::Continue;
            }
            record = record.without(known);
            if question == Question::Has(known) { Flow::Stop } else { Flow::Continue }
        })?;
        if self.parts.len() > i32::MAX as usize {
            return Err(Error::limit("too many moves for the pruning search").into());
        }
        (self.work, self.entered_since_look) = (self.work + Work { positions: 1, moves }, self.entered_since_look + 1);
        if let Some(value) = question.value().filter(|&value| self.play_ends && u64::from(value) > moves) {
            record = record.without(value);
        }
        if record.answers(question) {
            self.choices.truncate(first_choice);
            self.parts.truncate(first_part);
            return backend.keep(node, record).map(drop);
        }
        self.choices[first_choice..].iter_mut().for_each(|choice| weigh(choice, &mut self.parts, backend));
        self.choices[first_choice..].sort_by_key(|choice| choice.cost.to_bits());
        let is_claimed = backend.is_shared() && self.frames.last().is_none_or(|parent| parent.is_contested);
        let is_contested = is_claimed && (depth == 0 || backend.is_claimed(node));
        if is_claimed {
            backend.set_claimed(node, true);
        }
        // Most questions are answered no, and one witness of the value in question shows that.
        let (sought, pass) = (question.value().or(record.lowest_open()), Pass::First { has_skipped: false });
        let next = first_choice;
        self.frames.push(OpenPart {
            node,
            record,
            question,
            first_choice,
            first_part,
            sought,
            next,
            pass,
            is_claimed,
            is_contested,
        });
        Ok(())
    }

    fn leave(&mut self, frame: &OpenPart<Node>, backend: &impl Backend<Node = Node>) {
        self.choices.truncate(frame.first_choice);
        self.parts.truncate(frame.first_part);
        if frame.is_claimed {
            backend.set_claimed(frame.node, false);
        }
    }

    /// Tells the other threads what the open frames have found, and drops those that theirs have made needless.
    #[cold]
    fn look_round(&mut self, backend: &mut impl Backend<Node = Node>) -> Attempt {
        self.entered_since_look = 0;
        let mut needed = self.frames.len();
        for (depth, frame) in self.frames.iter_mut().enumerate() {
            if !backend.may_go_on(0) {
                break;
            }
            frame.record = backend.keep(frame.node, frame.record)?;
            if depth < needed && (frame.record.answers(frame.question) || frame.is_overtaken()) {
                needed = depth + 1;
            }
            if !frame.is_claimed {
                backend.set_claimed(frame.node, true);
            }
            (frame.is_claimed, frame.is_contested) = (true, true);
        }
        while self.frames.len() > needed
            && let Some(frame) = self.frames.pop()
        {
            self.leave(&frame, backend);
        }
        Ok(())
    }

    /// Goes on with the top frame until its question is answered, or until it has one of its own.
    fn advance(&mut self, frame: &mut OpenPart<Node>, backend: &impl Backend<Node = Node>) -> Option<(Node, Question)> {
        while !frame.record.answers(frame.question) {
            if frame.is_overtaken() {
                frame.seek(frame.record.lowest_open());
            }
            let Some(choice) = self.choices.get_mut(frame.next) else {
                self.conclude(frame);
                continue;
            };
            match examine(choice, frame.sought, &self.parts, backend) {
                Finding::Ask(node, _)
                    if frame.is_contested && frame.pass != Pass::Second && backend.is_claimed(node) =>
                {
                    frame.pass = Pass::First { has_skipped: true };
                }
                Finding::Ask(node, question) => return Some((node, question)),
                Finding::Value(value) => frame.record = frame.record.without(value),
                Finding::Other => {}
            }
            frame.next += 1;
        }
        None
    }

    /// No choice that has been examined is a witness.
    fn conclude(&self, frame: &mut OpenPart<Node>) {
        let lowest = frame.record.lowest_open();
        match frame.sought {
            _ if frame.pass == (Pass::First { has_skipped: true }) => {
                (frame.next, frame.pass) = (frame.first_choice, Pass::Second);
            }
            None => {
                let large = self.choices[frame.first_choice..].iter().map(|choice| choice.known);
                frame.record = Record(mex((0..REFUTABLE).chain(large).map(u64::from)) as u32);
            }
            Some(sought) if lowest == Some(sought) => frame.record = Record(sought),
            // The value is at most the one in question. Should it come to that again, the records answer at once.
            Some(_) => frame.seek(lowest),
        }
    }
}

#[inline]
fn weigh<B: Backend>(choice: &mut Choice, parts: &mut [Held<B::Node>], backend: &mut B) {
    let parts = &mut parts[choice.parts.start as usize..choice.parts.end as usize];
    for part in &*parts {
        choice.cost += difficulty::cost(backend.grade(part.node), part.record.refuted());
    }
    if parts.len() > 1 {
        parts.sort_by_key(|part| backend.grade(part.node));
    }
}

/// Whether a choice has the value sought. All its parts but the hardest are solved, and that one is asked the rest.
#[inline]
fn examine<B: Backend>(
    choice: &mut Choice,
    sought: Option<u32>,
    parts: &[Held<B::Node>],
    backend: &B,
) -> Finding<B::Node> {
    while !choice.parts.is_empty() {
        let node = parts[choice.parts.start as usize].node;
        let record = backend.record(node);
        if let Some(value) = record.value() {
            (choice.known, choice.parts.start) = (choice.known ^ value, choice.parts.start + 1);
            continue;
        }
        let rest = sought.map(|sought| sought ^ choice.known);
        return match rest.filter(|&rest| rest < backend.refutable() && choice.parts.len() == 1) {
            None => Finding::Ask(node, Question::Value),
            Some(rest) if record.has(rest).is_none() => Finding::Ask(node, Question::Has(rest)),
            Some(_) => Finding::Other,
        };
    }
    Finding::Value(choice.known)
}

/// Turns the parts from `start` on into a choice. Where play ends, two equal parts cancel, whatever their value.
#[inline]
fn gather<Node: Copy + Ord>(parts: &mut Vec<Held<Node>>, start: usize, known: u32, play_ends: bool) -> Choice {
    if parts.len() > start + 1 && play_ends {
        parts[start..].sort_unstable_by_key(|part| part.node);
        let mut end = start;
        for index in start..parts.len() {
            match end > start && parts[end - 1].node == parts[index].node {
                true => end -= 1,
                false => (parts[end], end) = (parts[index], end + 1),
            }
        }
        parts.truncate(end);
    }
    Choice { parts: start as u32..parts.len() as u32, known, cost: 0.0 }
}
