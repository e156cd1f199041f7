//! The dense engine: for a game whose changing arguments are a few small numbers, an array of values.
//!
//! A question fills the cells that it reaches, so no order has to be proved, and questions may come in any order. Once
//! they have shown that a whole box of cells is needed, that is [swept](sweep).

#[cfg(target_arch = "x86_64")]
mod avx2;
mod cells;
mod code;
mod filler;
mod forecast;
mod kernels;
mod lanes;
mod marks;
mod measure;
mod mirrors;
mod picks;
mod rays;
mod region;
mod runs;
mod sink;
mod sweep;
mod table;

use std::sync::atomic::Ordering::Relaxed;

use cells::KNOWN;
use code::Code;
use filler::{Filler, Need};
use forecast::Forecast;
use measure::{Measure, merit};
use sweep::Sweeps;
use table::{Line, Point, Table};

use super::compiled::Backoff;
use super::engine::{Context, Engine, Instance, Length, Offer, Saved, Work, if_checkpoints};
use super::integers::OverIntegers;
use crate::builtins::BuiltinId;
use crate::checkpoint::Entry;
use crate::decline::{Attempt, Decline, Reason, decline};
use crate::diagnostic::Result;
use crate::program::{Expr, ExprKind};
use crate::shape::Reach;
use crate::value::Value;

/// What an unknown cell holds while it waits on the stack for its options.
const WAITING: u32 = 1;

/// The most work that goes into cells that nobody has asked for. If it fills fewer than [`CHEAP_CELLS`], the time of
/// a query hardly counts beside that of a cell.
const UNASKED_STEPS: u64 = 100_000;
const CHEAP_CELLS: usize = 256;

/// The unknown options that a first attempt at a cell reports. Each further attempt reports twice as many.
const FIRST_PATIENCE: usize = 64;

pub fn offer(instance: &Instance<'_>, context: &Context<'_>) -> Offer {
    let games = Reach::of(context.program(), instance.game).games;
    let mut reduces = games.iter().flat_map(|&game| &context.program().game(game).reduces);
    if let Some(line) = reduces.find(|line| !is_symmetry(&line.to)) {
        return Err(Decline::new(Reason::NoGain, "a `reduce` line may save more than an array would")
            .at(&line.span)
            .into());
    }
    let offer = |instance: &Instance<'_>, context: &Context<'_>| offer_integers(instance, Measure::Value, context);
    OverIntegers { most: table::MOST_AXES, offer }.offer(instance, context)
}

/// For the remoteness of a game whose moves never split.
pub fn offer_lengths(instance: &Instance<'_>, context: &Context<'_>) -> Offer {
    let offer = |instance: &Instance<'_>, context: &Context<'_>| offer_integers(instance, Measure::Remoteness, context);
    OverIntegers { most: table::MOST_AXES, offer }.offer(instance, context)
}

fn offer_integers(instance: &Instance<'_>, measure: Measure, context: &Context<'_>) -> Offer {
    let game = context.program().games[instance.game.index()].clone();
    let table = locate(instance.arguments).and_then(|point| Table::around(&point[..game.arity], context.budget));
    let Some(table) = table else {
        return decline(Reason::TooLarge, "its arguments are too large for an array");
    };
    let code = Code::compile(game, instance.play, measure, context)?;
    let (stack, forecast, sweeps, backoff) = Default::default();
    Ok(Box::new(Dense { measure, code, table, stack, forecast, sweeps, backoff, cheap: true, obstacle: None }))
}

/// The integers of a part as a point of the array.
#[inline]
fn locate(integers: &[Value]) -> Option<Point> {
    let mut point = Point::default();
    for (coordinate, integer) in point.iter_mut().zip(integers) {
        *coordinate = usize::try_from(integer.as_int()?).ok().filter(|&number| number < table::MOST_CELLS)?;
    }
    Some(point)
}

/// Whether a `reduce` only rearranges the arguments. It saves a small factor, and hides the rays.
fn is_symmetry(to: &Expr) -> bool {
    let rearranges = |inner: &Expr| match &inner.kind {
        ExprKind::Builtin(builtin, _) => matches!(builtin.id, BuiltinId::Min | BuiltinId::Max),
        kind => matches!(kind, ExprKind::Local(_)),
    };
    matches!(to.kind, ExprKind::Part(..)) && to.descendants().skip(1).all(rearranges)
}

/// A cell that is wanted, and how often it has been found to lack an option's value.
#[derive(Clone, Copy)]
struct Wanted {
    index: u32,
    attempts: u32,
}

struct Dense {
    measure: Measure,
    code: Code,
    table: Table,
    stack: Vec<Wanted>,
    forecast: Forecast,
    sweeps: Sweeps,
    backoff: Backoff,
    cheap: bool,
    /// What last made it decline a query.
    obstacle: Option<Decline>,
}

impl Engine for Dense {
    #[inline]
    fn value(&mut self, arguments: &[Value], context: &Context<'_>) -> Result<Option<Value>> {
        Ok(self.cell(arguments, Measure::Value, context)?.map(|value| Value::Int(value.into())))
    }

    fn length(&mut self, arguments: &[Value], context: &Context<'_>) -> Result<Option<Length>> {
        Ok(self.cell(arguments, Measure::Remoteness, context)?.map(|cell| Length::Moves(merit(cell))))
    }

    fn looks_ahead(&self) -> bool {
        self.cheap
    }

    fn values_after(
        &mut self,
        arguments: &[Value],
        axis: usize,
        count: usize,
        values: &mut Vec<u32>,
        context: &Context<'_>,
    ) -> Result<()> {
        let Some(start) = locate(arguments) else { return Ok(()) };
        let Some(index) = self.table.index(&start) else { return Ok(()) };
        let count = (count + 1).min(self.table.extents[axis] - start[axis]);
        let mut line = Line { start, index, axis, step: self.table.strides[axis] as isize, count };
        let mut last = start;
        last[axis] += count - 1;
        self.forecast.note_question(&last);
        line.skip(1);
        self.read(&mut line, values);
        self.cheap = true;
        if line.count > 0 {
            let (mut rest, before) = (line, context.budget.spent());
            let fill = || self.code.fill(&mut rest, 1, &mut self.table, context);
            let finished = context.budget.within(UNASKED_STEPS, fill)?.is_some();
            if let cells @ 1.. = line.count - rest.count {
                last[axis] = line.coordinate(cells - 1);
                self.forecast.note_cells([&line.start, &last], cells, context.budget.spent() - before, false);
            }
            if let Err(unanswered) = self.sweep_if_due(&start, context) {
                unanswered.declined()?;
            }
            self.read(&mut line, values);
            self.cheap = finished || values.len() >= CHEAP_CELLS;
        }
        Ok(())
    }

    fn reason(&self) -> String {
        let parameters = self.code.game().parameters();
        let names: Vec<_> = parameters.iter().map(|parameter| format!("`{}`", parameter.name)).collect();
        let of = if self.measure == Measure::Remoteness { " of remoteness" } else { "" };
        let mut reason = format!("an array{of} over {}, filled by machine code", names.join(", "));
        reason.extend(self.code.fillers[0].methods().map(|method| format!(", {method}")));
        reason
    }

    fn gave_up(&self) -> Option<&Decline> {
        self.obstacle.as_ref()
    }

    fn work(&self) -> Work {
        self.code.work()
    }

    fn saved(&mut self) -> Option<&mut dyn Saved> {
        if_checkpoints(self)
    }
}

impl Saved for Dense {
    fn save(&mut self, entry: &Entry) -> bool {
        entry.of_this_build().replace(|out| self.table.save(out))
    }

    fn load(&mut self, entry: &Entry, context: &Context<'_>) -> Result<()> {
        let Some(mut from) = entry.of_this_build().read() else { return Ok(()) };
        let Some(table) = Table::load(&mut from, self.measure, context.budget)? else { return Ok(()) };
        // The code must have marks for all of its values.
        while self.table.value_bound < table.value_bound {
            if let Err(unanswered) = self.code.overcome(Need::MoreValues, &mut self.table, context) {
                return unanswered.declined().map(drop);
            }
        }
        self.table = table;
        Ok(())
    }
}

impl Dense {
    /// What the cell of a part holds, if the array is of this measure.
    #[inline]
    fn cell(&mut self, arguments: &[Value], measure: Measure, context: &Context<'_>) -> Result<Option<u32>> {
        let Some(point) = locate(arguments).filter(|_| measure == self.measure) else { return Ok(None) };
        self.forecast.note_question(&point);
        let cell = self.table.index(&point).map_or(0, |index| self.table.cells.get(index));
        if cell >= KNOWN { Ok(Some(cell - KNOWN)) } else { self.work_out(&point, context) }
    }

    /// Appends the values along `line` up to the first cell without one, and leaves the rest of the line there.
    fn read(&self, line: &mut Line, values: &mut Vec<u32>) {
        let (cells, before) = (&self.table.cells[..], values.len());
        values.extend((0..line.count).map(|step| cells[line.at(step)].load(Relaxed) ^ KNOWN));
        if values[before..].iter().fold(0, |bits, value| bits | value) >= KNOWN {
            values.truncate(before + values[before..].iter().take_while(|&&value| value < KNOWN).count());
        }
        line.skip(values.len() - before);
    }

    fn work_out(&mut self, point: &Point, context: &Context<'_>) -> Result<Option<u32>> {
        if self.table.is_sparse() || !self.backoff.allows_attempt() {
            return Ok(None);
        }
        match self.fill_and_adapt(point, context) {
            Ok(value) => Ok(Some(value)),
            Err(unanswered) => {
                self.obstacle = Some(unanswered.declined()?);
                self.backoff.note_failure();
                Ok(None)
            }
        }
    }

    fn fill_and_adapt(&mut self, point: &Point, context: &Context<'_>) -> Attempt<u32> {
        loop {
            let outside = match self.table.index(point) {
                None => *point,
                Some(index) => match self.fill(index, point, context)? {
                    None => return Ok(self.table.cells.get(index) - KNOWN),
                    Some(outside) => outside,
                },
            };
            let Some(table) = self.table.grown(&outside, context.budget)? else {
                return decline(Reason::TooLarge, "an argument is too large for an array");
            };
            self.table = table;
            self.code.fillers.iter_mut().filter_map(Filler::reads).for_each(|reads| *reads = Default::default());
        }
    }

    /// Fills the cell, or gives a point that the array must hold for that.
    fn fill(&mut self, index: usize, goal: &Point, context: &Context<'_>) -> Attempt<Option<Point>> {
        self.stack.push(Wanted { index: index as u32, attempts: 0 });
        let outside = self.descend(goal, context);
        for wanted in self.stack.drain(..).filter(|wanted| self.table.cells.get(wanted.index as usize) == WAITING) {
            self.table.cells.set(wanted.index as usize, 0);
        }
        self.stack.shrink_to(1 << 16);
        outside
    }

    /// Fills the cells on the stack, and first those that they need. In the usual order of questions all options are
    /// known, and one run of the code is enough.
    fn descend(&mut self, goal: &Point, context: &Context<'_>) -> Attempt<Option<Point>> {
        while let Some(&Wanted { index, attempts }) = self.stack.last() {
            let (index, top) = (index as usize, self.stack.len() - 1);
            if self.table.cells.is_known(index) {
                self.stack.pop();
                continue;
            }
            let (start, patience) = (self.table.point(index), FIRST_PATIENCE << attempts.min(20));
            let (mut cell, before) = (
                Line { start, index, axis: 0, step: self.table.strides[0] as isize, count: 1 },
                context.budget.spent(),
            );
            match self.code.fill(&mut cell, patience, &mut self.table, context)? {
                None if self.table.is_sparse() => return decline(Reason::NoGain, "its positions lie far apart"),
                None => {
                    self.forecast.note_cells([&start, &start], 1, context.budget.spent() - before, top > 0);
                    self.sweep_if_due(goal, context)?;
                }
                Some(Need::Options) => {
                    self.table.cells.set(index, WAITING);
                    self.stack[top].attempts += 1;
                    let missing = self.code.fillers[0].missing();
                    if missing.iter().any(|&option| self.table.cells.get(option as usize) == WAITING) {
                        return decline(Reason::Cycle, "it met a cycle");
                    }
                    if self.stack.capacity() - self.stack.len() < missing.len() {
                        context.budget.reserve(size_of_val(self.stack.as_slice()))?;
                    }
                    self.forecast.note_steps(context.budget.spent() - before);
                    self.forecast.note_moves(&start, missing, &self.table);
                    // The earliest cell goes first, as it mostly needs the fewest others.
                    match self.forecast.falling()[0] {
                        true => missing.sort_by_cached_key(|&index| (-index / self.table.strides[0] as i64, index)),
                        false => missing.sort_unstable(),
                    }
                    self.stack.extend(missing.iter().rev().map(|&index| Wanted { index: index as u32, attempts: 0 }));
                }
                Some(Need::Cell(outside)) => return Ok(Some(outside)),
                Some(need) => self.code.overcome(need, &mut self.table, context)?,
            }
        }
        Ok(None)
    }

    #[inline]
    fn sweep_if_due(&mut self, goal: &Point, context: &Context<'_>) -> Attempt {
        let Some(prospect) = self.forecast.prospect(goal, &self.table) else { return Ok(()) };
        let is_allowed = prospect.steps < context.budget.steps_left() / 2;
        let is_finished = is_allowed && self.sweeps.run(&prospect, &mut self.code, &mut self.table, context)?;
        self.forecast.note_sweep(&prospect, is_finished);
        Ok(())
    }
}
