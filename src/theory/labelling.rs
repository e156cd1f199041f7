//! Smith's labelling of positions that can all reach one another, one value at a time.

use num_bigint::BigInt;

use super::smith::Smith;
use crate::budget::Budget;
use crate::diagnostic::Result;

/// Positions numbered from 0, with the moves among them and the values of the options that leave them.
#[derive(Default)]
pub struct Component {
    pub size: usize,
    pub moves: Vec<(u32, u32)>,
    pub exits: Vec<(u32, Smith)>,
}

/// For each position, a list of others, laid out flat.
pub struct Lists {
    starts: Vec<u32>,
    entries: Vec<u32>,
}

impl Lists {
    pub fn new(size: usize, pairs: impl Iterator<Item = (u32, u32)> + Clone, budget: &Budget) -> Result<Self> {
        let mut starts = vec![0; size + 1];
        in_batches(pairs.clone(), budget, |(owner, _)| starts[owner as usize] += 1)?;
        for index in 1..=size {
            starts[index] += starts[index - 1];
        }
        budget.reserve(4 * starts[size] as usize)?;
        let mut entries = vec![0; starts[size] as usize];
        in_batches(pairs, budget, |(owner, entry)| {
            starts[owner as usize] -= 1;
            entries[starts[owner as usize] as usize] = entry;
        })?;
        Ok(Self { starts, entries })
    }

    #[inline]
    pub fn of(&self, owner: u32) -> &[u32] {
        &self.entries[self.starts[owner as usize] as usize..self.starts[owner as usize + 1] as usize]
    }
}

/// Visits the pairs in loops without a branch, so that their cache misses overlap.
fn in_batches(
    mut pairs: impl Iterator<Item = (u32, u32)>,
    budget: &Budget,
    mut visit: impl FnMut((u32, u32)),
) -> Result<()> {
    const BATCH: usize = 1024;
    let mut batch = Vec::new();
    loop {
        pairs.by_ref().take(BATCH).for_each(|pair| batch.push(pair));
        let count = batch.len();
        budget.spend(count as u64 / 2)?;
        batch.drain(..).for_each(&mut visit);
        if count < BATCH {
            return Ok(());
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Mark {
    /// The options that are unlabelled and not yet known to have a move to the value being given out.
    unanswered: u32,
    /// Whether it may still get that value or a higher one: it has an option of each lower value.
    candidate: bool,
    labelled: bool,
    /// Whether it has an option of that value.
    reaches: bool,
}

impl Component {
    /// Each position with its value: the finite ones first, in the order of labelling, which a winner must follow.
    pub fn label(&self, budget: &Budget) -> Result<Vec<(u32, Smith)>> {
        let predecessors = Lists::new(self.size, self.moves.iter().map(|&(from, to)| (to, from)), budget)?;
        let mut marks = vec![Mark { candidate: true, ..Mark::default() }; self.size];
        let mut open_options = vec![0; self.size];
        self.moves.iter().for_each(|&(from, _)| open_options[from as usize] += 1);
        let mut labels = Vec::new();
        for value in 0_u32.. {
            budget.spend((self.size + self.exits.len()) as u64)?;
            for (mark, &open) in marks.iter_mut().zip(&open_options) {
                (mark.unanswered, mark.reaches) = (open, false);
            }
            let first = labels.len();
            self.give_out(value, &predecessors, &mut marks, &mut labels, budget)?;
            for &(position, _) in &labels[first..] {
                predecessors.of(position).iter().for_each(|&from| open_options[from as usize] -= 1);
            }
            marks.iter_mut().for_each(|mark| mark.candidate &= mark.reaches);
            if !marks.iter().any(|mark| mark.candidate) {
                break;
            }
        }
        self.with_infinite(labels, &predecessors, &marks, budget)
    }

    /// Labels each position that has no option of this value, and whose unlabelled options all have one.
    fn give_out(
        &self,
        value: u32,
        predecessors: &Lists,
        marks: &mut [Mark],
        labels: &mut Vec<(u32, u32)>,
        budget: &Budget,
    ) -> Result<()> {
        let wanted = BigInt::from(value);
        let mut answered = Vec::new();
        let reach = |position: u32, marks: &mut [Mark], answered: &mut Vec<u32>| {
            let mark = &mut marks[position as usize];
            if !mark.labelled && !std::mem::replace(&mut mark.reaches, true) {
                answered.push(position);
            }
        };
        for (from, exit) in &self.exits {
            match exit {
                Smith::Finite(exit) if *exit == wanted => reach(*from, marks, &mut answered),
                Smith::Infinite(exits) if !exits.contains(&wanted) => marks[*from as usize].unanswered += 1,
                _ => {}
            }
        }
        let mut ready: Vec<u32> = (0..self.size as u32).filter(|&at| marks[at as usize].unanswered == 0).collect();
        loop {
            if let Some(position) = ready.pop() {
                let mark = &mut marks[position as usize];
                if mark.candidate && !mark.reaches {
                    (mark.labelled, mark.candidate) = (true, false);
                    labels.push((position, value));
                    budget.spend(1 + predecessors.of(position).len() as u64)?;
                    predecessors.of(position).iter().for_each(|&from| reach(from, marks, &mut answered));
                }
            } else if let Some(position) = answered.pop() {
                budget.spend(1 + predecessors.of(position).len() as u64)?;
                for &from in predecessors.of(position) {
                    marks[from as usize].unanswered -= 1;
                    if marks[from as usize].unanswered == 0 {
                        ready.push(from);
                    }
                }
            } else {
                return Ok(());
            }
        }
    }

    fn with_infinite(
        &self,
        labels: Vec<(u32, u32)>,
        predecessors: &Lists,
        marks: &[Mark],
        budget: &Budget,
    ) -> Result<Vec<(u32, Smith)>> {
        budget.reserve(self.size * size_of::<(u32, Smith)>())?;
        // For each unlabelled position, the labels of its options, and the indices of its options that leave.
        let inner = labels.iter().flat_map(|&(to, value)| predecessors.of(to).iter().map(move |&from| (from, value)));
        let outer = self.exits.iter().zip(0..).map(|(&(from, _), index)| (from, index));
        let is_infinite = |&(from, _): &(u32, u32)| !marks[from as usize].labelled;
        let inner = Lists::new(self.size, inner.filter(is_infinite), budget)?;
        let outer = Lists::new(self.size, outer.filter(is_infinite), budget)?;
        let mut values: Vec<_> =
            labels.iter().map(|&(position, value)| (position, Smith::Finite(value.into()))).collect();
        for position in (0..self.size as u32).filter(|&position| !marks[position as usize].labelled) {
            budget.spend(4)?;
            let leaving = outer.of(position).iter().filter_map(|&index| self.exits[index as usize].1.finite().cloned());
            values.push((
                position,
                Smith::Infinite(inner.of(position).iter().map(|&value| value.into()).chain(leaving).collect()),
            ));
        }
        Ok(values)
    }
}
