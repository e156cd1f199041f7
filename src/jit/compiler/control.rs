//! Variables, branches, loops, and the ways out of the code.

use cranelift_codegen::ir::{self, BlockArg, InstBuilder, condcodes::IntCC, types::I64};
use cranelift_frontend::Variable;

use super::Compiler;
use crate::decline::Attempt;
use crate::jit::memory::{DETAIL, TURNS};
use crate::jit::routine::Request;
use crate::jit::stop::Stop;
use crate::jit::word::{Bounds, Word};
use crate::limits;

/// Loop turns between two polls of the budget.
const TURNS_PER_POLL: i64 = 1 << 15;

/// A loop this short is not worth counting, unless it lies deep inside others.
const UNCOUNTED_TURNS: i64 = 12;
pub const UNCOUNTED_LOOPS: usize = 3;

/// A longer loop is counted in pieces, so that it polls on its way.
const LONG_LOOP: i64 = 1 << 20;

impl Compiler<'_> {
    pub(super) fn raw(&mut self, word: Word) -> ir::Value {
        word.register.unwrap_or_else(|| self.builder.ins().iconst(I64, word.bounds.low))
    }

    pub fn variable(&mut self, initial: Word) -> Variable {
        let variable = self.builder.declare_var(I64);
        self.set(variable, initial);
        variable
    }

    pub fn set(&mut self, variable: Variable, word: Word) {
        let raw = self.raw(word);
        self.builder.def_var(variable, raw);
    }

    /// The caller vouches for `bounds`.
    pub fn get(&mut self, variable: Variable, bounds: Bounds) -> Word {
        Word::new(self.builder.use_var(variable), bounds)
    }

    /// Adds to a count that cannot overflow, and gives what it was before.
    pub fn advance(&mut self, counter: Variable, by: Word) -> Word {
        let before = self.get(counter, Bounds::new(0, 1 << 60));
        let after = self.wrapping_add(before, by);
        self.set(counter, after);
        before
    }

    pub(super) fn jump(&mut self, to: ir::Block) {
        self.builder.ins().jump(to, &[]);
    }

    pub(super) fn fork(&mut self, condition: Word, yes: ir::Block, no: ir::Block) {
        let raw = self.raw(condition);
        self.builder.ins().brif(raw, yes, &[], no, &[]);
    }

    /// Goes on here only if `condition` holds, and otherwise at `exit`.
    pub fn leave_unless(&mut self, condition: Word, exit: ir::Block) {
        if condition.bounds.contains(0) {
            let next = self.builder.create_block();
            self.fork(condition, next, exit);
            self.builder.switch_to_block(next);
        }
    }

    pub fn guard(&mut self, condition: Word, stop: Stop) {
        if !condition.bounds.contains(0) {
            return;
        }
        let exit = self.exits.iter().find(|exit| exit.0 == stop).map(|exit| exit.1).unwrap_or_else(|| {
            let block = self.builder.create_block();
            self.builder.set_cold_block(block);
            self.exits.push((stop, block));
            block
        });
        self.leave_unless(condition, exit);
    }

    /// Stops unless `word` lies within `bounds`, leaving it in [`DETAIL`] if the engine is to know.
    pub fn confine(&mut self, word: Word, bounds: Bounds, stop: Stop) -> Word {
        let inside = self.lies_within(word, bounds);
        self.guard_with(inside, stop, word);
        word.within(bounds)
    }

    pub fn guard_with(&mut self, condition: Word, stop: Stop, detail: Word) {
        if !matches!(stop, Stop::Engine(_) | Stop::Unmasked) {
            return self.guard(condition, stop);
        }
        self.rarely_unless(condition, |c| {
            c.store(DETAIL.into(), detail);
            c.guard(Word::ZERO, stop);
        });
    }

    /// Emits `mend` out of the way, for when `condition` fails.
    pub fn rarely_unless(&mut self, condition: Word, mend: impl FnOnce(&mut Self)) {
        if !condition.bounds.contains(0) {
            return;
        }
        let (rare, next) = (self.builder.create_block(), self.builder.create_block());
        self.fork(condition, next, rare);
        self.builder.switch_to_block(rare);
        let before = self.builder.func.dfg.num_blocks();
        self.scope(mend);
        let inside = (before..self.builder.func.dfg.num_blocks()).map(|index| ir::Block::from_u32(index as u32));
        inside.chain([rare]).for_each(|block| self.builder.set_cold_block(block));
        self.jump(next);
        self.builder.switch_to_block(next);
    }

    /// Emits code that may not run, or not to its end: what it binds is forgotten afterwards.
    pub(super) fn scope<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let bound = self.bindings.bound.clone();
        self.depth += 1;
        let result = emit(self);
        self.depth -= 1;
        self.bindings.bound = bound;
        result
    }

    /// Emits `body`, which may leave early for the block that it is given.
    pub fn escapable(&mut self, body: impl FnOnce(&mut Self, ir::Block) -> Attempt) -> Attempt {
        let exit = self.builder.create_block();
        self.scope(|c| body(c, exit))?;
        self.jump(exit);
        self.builder.switch_to_block(exit);
        Ok(())
    }

    pub fn when(&mut self, condition: Word, body: impl FnOnce(&mut Self) -> Attempt) -> Attempt {
        match condition.known() {
            Some(0) => Ok(()),
            Some(_) => body(self),
            None => self.escapable(|c, exit| {
                c.leave_unless(condition, exit);
                body(c)
            }),
        }
    }

    /// Emits `arm` for each truth value that `condition` may have.
    pub fn branch(&mut self, condition: Word, mut arm: impl FnMut(&mut Self, bool) -> Attempt) -> Attempt {
        if let Some(known) = condition.known() {
            return arm(self, known != 0);
        }
        let [yes, no, after] = std::array::from_fn(|_| self.builder.create_block());
        self.fork(condition, yes, no);
        for (block, truth) in [(yes, true), (no, false)] {
            self.builder.switch_to_block(block);
            self.scope(|c| arm(c, truth))?;
            self.jump(after);
        }
        self.builder.switch_to_block(after);
        Ok(())
    }

    /// Repeats `body` for as long as it gives true. The caller sees to it that this is not long.
    pub fn repeat_while(&mut self, body: impl FnOnce(&mut Self) -> Attempt<Word>) -> Attempt {
        let (head, after) = (self.builder.create_block(), self.builder.create_block());
        self.jump(head);
        self.builder.switch_to_block(head);
        self.loops += 1;
        let again = self.scope(body)?;
        self.loops -= 1;
        self.fork(again, head, after);
        self.builder.switch_to_block(after);
        Ok(())
    }

    /// Repeats `body`, which takes one position, for as long as it gives true. `serial` differs each time.
    pub fn each_position(&mut self, serial: Variable, body: impl FnOnce(&mut Self) -> Attempt<Word>) -> Attempt {
        self.repeat_while(|c| {
            (c.serial, c.loops) = (c.get(serial, Bounds::new(1, u32::MAX.into())), 0);
            body(c).inspect(|_| c.loops = 1)
        })
    }

    /// Loops over the integers from `first` to `last`.
    pub fn count(&mut self, first: Word, last: Word, body: impl FnOnce(&mut Self, Word) -> Attempt) -> Attempt {
        let (bounds, some) = (Bounds::new(first.bounds.low, last.bounds.high), self.is_at_most(first, last));
        self.when(some, |c| {
            let span = c.subtract(last, first).within(Bounds::NATURAL);
            let (end, next) = (c.wrapping_add(last, Word::ONE), c.variable(first));
            if span.bounds.high < LONG_LOOP {
                if span.bounds.high >= UNCOUNTED_TURNS || c.loops >= UNCOUNTED_LOOPS {
                    c.charge(span);
                }
                return c.turns(next, end, bounds, body);
            }
            c.confine(span, Bounds::new(0, limits::MOVE_LOOP as i64 - 1), Stop::Failed);
            c.repeat_while(|c| {
                let from = c.get(next, Bounds::ANY);
                let left = c.wrapping_subtract(end, from);
                let piece = c.minimum(left, Word::constant(LONG_LOOP));
                c.charge(piece);
                let pause = c.wrapping_add(from, piece);
                c.turns(next, pause, bounds, body)?;
                Ok(c.compare(IntCC::NotEqual, pause, end))
            })
        })
    }

    /// [`Self::count`] for turns that the caller knows to be few, or charges for itself.
    pub fn count_few(&mut self, first: Word, last: Word, body: impl FnOnce(&mut Self, Word) -> Attempt) -> Attempt {
        let (bounds, some) = (Bounds::new(first.bounds.low, last.bounds.high), self.is_at_most(first, last));
        self.when(some, |c| {
            let (end, next) = (c.wrapping_add(last, Word::ONE), c.variable(first));
            c.turns(next, end, bounds, body)
        })
    }

    /// Runs `body` and steps `next` on, at least once and until it is `end`.
    fn turns(
        &mut self,
        next: Variable,
        end: Word,
        bounds: Bounds,
        body: impl FnOnce(&mut Self, Word) -> Attempt,
    ) -> Attempt {
        self.repeat_while(|c| {
            let current = c.get(next, bounds);
            body(c, current)?;
            let following = c.wrapping_add(current, Word::ONE);
            c.set(next, following);
            Ok(c.compare(IntCC::NotEqual, following, end))
        })
    }

    pub fn is_at_most(&mut self, a: Word, b: Word) -> Word {
        self.compare(IntCC::SignedLessThanOrEqual, a, b)
    }

    /// Loops over the integers from 0 to below `length`.
    pub fn count_below(&mut self, length: Word, body: impl FnOnce(&mut Self, Word) -> Attempt) -> Attempt {
        let last = self.subtract(length, Word::ONE);
        self.count(Word::ZERO, last, body)
    }

    /// Counts loop turns, and polls the budget once they are many.
    pub fn charge(&mut self, turns: Word) {
        let before = self.load(TURNS.into(), Bounds::ANY);
        let turns = self.wrapping_add(turns, Word::ONE);
        let after = self.wrapping_add(before, turns);
        self.store(TURNS.into(), after);
        let few = self.compare(IntCC::SignedLessThan, after, Word::constant(TURNS_PER_POLL));
        self.rarely_unless(few, |c| c.request(Request::Poll));
    }

    /// Calls Rust, and stops if it says so.
    pub(super) fn request(&mut self, request: Request) {
        let code = self.raw(Word::constant(request.code()));
        let call = self.builder.ins().call_indirect(self.serve.0, self.serve.1, &[self.host, code]);
        let stop = self.builder.inst_results(call)[0];
        let (exit, next) = (self.builder.create_block(), self.builder.create_block());
        self.builder.ins().brif(stop, exit, &[], next, &[]);
        self.builder.set_cold_block(exit);
        self.builder.switch_to_block(exit);
        self.builder.ins().return_(&[stop]);
        self.builder.switch_to_block(next);
    }

    /// Calls the engine's [`crate::jit::Service`].
    pub fn ask_engine(&mut self, request: usize) {
        self.request(Request::Service(request));
    }

    pub(super) fn jump_with(&mut self, to: ir::Block, words: &[Word]) {
        let arguments: Vec<_> = words.iter().map(|&word| BlockArg::Value(self.raw(word))).collect();
        self.builder.ins().jump(to, &arguments);
    }
}
