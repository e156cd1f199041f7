//! The machine code that unpacks a key, and lists the keys of the parts that its moves reach.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_frontend::Variable;

use super::form::{Form, Signal};
use super::layout::Layout;
use super::packing::Packer;
use super::unpacking::Unpacker;
use crate::budget::Budget;
use crate::decline::{Attempt, Reason, decline};
use crate::engines::engine::{Context, Play};
use crate::jit::{
    self, Assumptions, Bounds, Caller, Compiler, DETAIL, OUTSIDE, Operand, Routine, Sink, Stop, Word, Worker,
    unsupported,
};
use crate::value::{Cell, GameId, Type};

/// What the two lowest bits of a listed key say: it is all that a move reaches, one part of a sum, or no key at all
/// but the end of a sum, with a value above the tag to be added in.
pub const WHOLE: u64 = 0;
pub const PART: u64 = 1;
pub const END: u64 = 2;
pub const TAG: u64 = 3;

/// Emits the size of one argument.
pub type Size = fn(&mut Compiler<'_>, &Operand, &Type) -> Attempt<Word>;

/// Addresses in the code's memory.
#[derive(Clone, Copy)]
struct FrameLayout {
    key: usize,
    /// How many words have been listed.
    length: usize,
    list: usize,
}

pub struct Code {
    routine: Routine,
    stop: Option<Stop>,
    frame: FrameLayout,
    /// Those that no thread is using.
    copies: Vec<CodeCopy>,
}

/// The code with memory of its own, for another thread.
pub struct CodeCopy {
    worker: Worker,
    frame: FrameLayout,
}

impl FrameLayout {
    #[inline(always)]
    fn moves<'w>(
        self,
        worker: &'w mut Worker,
        key: &[u64],
        caller: &mut Caller<'_>,
        stopped: &mut Option<Stop>,
    ) -> Attempt<&'w [u64]> {
        worker.memory()[self.key..self.length].copy_from_slice(bytemuck::cast_slice(key));
        #[allow(unsafe_code)]
        // SAFETY: only the key is ever written, which the code loads without bounds, and the code uses no table.
        let stop = unsafe { worker.run(&[], &mut (), caller)? };
        if stop.is_some() {
            *stopped = stop;
            return decline(Reason::Fault, "it met an error or an overflow");
        }
        let memory = worker.memory();
        Ok(bytemuck::cast_slice(&memory[self.list..][..memory[self.length] as usize]))
    }
}

impl CodeCopy {
    /// See [`Code::moves`].
    #[inline]
    pub fn moves(&mut self, key: &[u64], budget: &Budget) -> Attempt<&[u64]> {
        self.frame.moves(&mut self.worker, key, &mut Caller::Thread(budget), &mut None)
    }
}

impl Code {
    /// For positions whose moves reach at most `parts` parts.
    pub(super) fn compile(
        layout: &Layout,
        assumptions: &mut Assumptions,
        (reducing, size): (bool, Option<Size>),
        parts: usize,
        context: &Context<'_>,
    ) -> Attempt<Self> {
        layout.assume(assumptions);
        let (routine, frame) = jit::compile(&layout.games[0].0, assumptions, &context.runtime(), |c| {
            let (words, room) = (layout.words(), parts * layout.words());
            let frame = FrameLayout { key: c.allot(words), length: c.allot(1), list: c.allot(room) };
            let key: Vec<_> = (0..words).map(|word| c.load((frame.key + word).into(), Bounds::ANY)).collect();
            let length = c.variable(Word::ZERO);
            let tag = c.shift_right(key[0], Word::constant(layout.value_bits.into()));
            let tag = c.and(tag, Word::constant((1 << layout.game_bits()) - 1));
            for (index, (game, forms)) in layout.games.iter().enumerate() {
                let is_this_game = c.compare(IntCC::Equal, tag, index.into());
                c.when(is_this_game, |c| {
                    let mut unpacker = Unpacker::new(layout, &key);
                    let arguments = forms.iter().zip(game.parameters());
                    let arguments = arguments.map(|(form, parameter)| unpacker.value(c, form, &parameter.ty.erased()));
                    let arguments = arguments.collect::<Attempt<Vec<_>>>()?;
                    c.moves(
                        game.tag.id,
                        &arguments,
                        &mut Listing { parent: &unpacker, layout, frame, length, room, reducing, size },
                    )
                })?;
            }
            // The closing move of misère play leads to a loss.
            if layout.play == Play::Misere {
                let listed = c.get(length, Bounds::NATURAL);
                let is_over = c.compare(IntCC::Equal, listed, Word::ZERO);
                c.when(is_over, |c| {
                    list(c, (frame, length, room), words, &[Word::constant(END as i64)]);
                    Ok(())
                })?;
            }
            let length = c.get(length, Bounds::NATURAL);
            c.store(frame.length.into(), length);
            Ok(frame)
        })?;
        Ok(Self { routine, stop: None, frame, copies: Vec::new() })
    }

    /// The words of the tagged keys that the moves of `key` reach. If the code stops, it declines, and
    /// [`Self::take_stop`] tells why.
    #[inline]
    pub fn moves(&mut self, key: &[u64], context: &Context<'_>) -> Attempt<&[u64]> {
        let (Routine { worker, calls }, runtime) = (&mut self.routine, context.runtime());
        self.frame.moves(worker, key, &mut Caller::Evaluator(calls, &runtime), &mut self.stop)
    }

    pub fn can_be_copied(&self) -> bool {
        self.routine.worker.is_self_contained()
    }

    pub fn lend_copy(&mut self) -> Option<CodeCopy> {
        self.copies.pop().or_else(|| Some(CodeCopy { worker: self.routine.worker()?, frame: self.frame }))
    }

    pub fn take_back(&mut self, copy: CodeCopy) {
        self.copies.push(copy);
    }

    /// Why the code has stopped, if it has since the last call.
    pub fn take_stop(&mut self) -> Option<Stop> {
        self.stop.take()
    }

    /// The cell that did not fit.
    pub fn outside(&mut self) -> Cell {
        (self.routine.memory()[OUTSIDE] as u32, self.routine.memory()[OUTSIDE + 1] as u32)
    }

    /// The number that did not fit.
    pub fn detail(&mut self) -> i64 {
        self.routine.memory()[DETAIL]
    }
}

struct Listing<'a> {
    parent: &'a Unpacker<'a>,
    layout: &'a Layout,
    frame: FrameLayout,
    length: Variable,
    room: usize,
    reducing: bool,
    size: Option<Size>,
}

/// Appends a key of `words` words, which starts with `key`, to a list that has `room`.
fn list(c: &mut Compiler<'_>, (frame, length, room): (FrameLayout, Variable, usize), words: usize, key: &[Word]) {
    let at = c.advance(length, words.into());
    let fits = c.compare(IntCC::SignedLessThan, at, room.into());
    c.guard(fits, Signal::Full.stop());
    for index in 0..words {
        c.store_in(frame.list + index, at, key.get(index).copied().unwrap_or(Word::ZERO));
    }
}

impl Listing<'_> {
    fn list(&self, c: &mut Compiler<'_>, key: &[Word]) {
        list(c, (self.frame, self.length, self.room), self.layout.words(), key);
    }

    fn list_part(&self, c: &mut Compiler<'_>, game: GameId, arguments: &[Operand], tag: u64) -> Attempt {
        let index = self.layout.games.iter().position(|(own, _)| own.tag.id == game);
        let Some(index) = index else { return unsupported("a move to this game") };
        let (game, forms) = &self.layout.games[index];
        let mut packer = Packer::new(self.parent, ((index as u64) << self.layout.value_bits | tag) as i64);
        for ((form, argument), parameter) in forms.iter().zip(arguments).zip(game.parameters()) {
            packer.value(c, form, argument, &parameter.ty.erased())?;
        }
        let mut key = packer.finish(c);
        if let Some(size_of) = self.size {
            let mut size = Word::ZERO;
            for ((form, argument), parameter) in forms.iter().zip(arguments).zip(game.parameters()) {
                if !matches!(form, Form::Unchanging(_)) {
                    let own = size_of(c, argument, &parameter.ty.erased())?;
                    size = c.add(size, own);
                }
            }
            let size = c.minimum(size, Word::constant((1 << (self.layout.value_bits - 2)) - 1));
            let above_tag = c.multiply(size, Word::constant(TAG as i64 + 1));
            key[0] = c.or(key[0], above_tag);
        }
        self.list(c, &key);
        Ok(())
    }
}

impl Sink for Listing<'_> {
    fn begin(&mut self, _: &mut Compiler<'_>) {}

    fn part(&mut self, c: &mut Compiler<'_>, game: GameId, arguments: &[Operand]) -> Attempt {
        self.list_part(c, game, arguments, PART)
    }

    fn end(&mut self, c: &mut Compiler<'_>) {
        // Under misère play the only sum is `end`, whose value is 1.
        let value = u64::from(self.layout.play == Play::Misere);
        self.list(c, &[Word::constant((value * (TAG + 1) + END) as i64)]);
    }

    fn whole(&mut self, c: &mut Compiler<'_>, game: GameId, arguments: &[Operand]) -> Attempt {
        self.list_part(c, game, arguments, WHOLE)
    }

    fn wants_reduced(&self, game: GameId) -> bool {
        self.reducing && game == self.layout.games[0].0.tag.id
    }
}
