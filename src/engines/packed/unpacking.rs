//! The instructions that take a key apart.

use std::rc::Rc;

use cranelift_codegen::ir::Opcode;
use cranelift_frontend::Variable;

use super::form::{Coding, FieldId, Form, List, Signal, Unary};
use super::layout::Layout;
use crate::decline::Attempt;
use crate::jit::{self, Bits, Bounds, Compiler, Operand, Planes, Word, field_type};
use crate::value::Type;

/// Entries that are read from a place which only the code knows.
struct Stream {
    limbs: Bits,
    /// Where they lie in memory with a zero after them, if they are several.
    copy: Option<usize>,
    place: Variable,
}

pub struct Unpacker<'a> {
    pub layout: &'a Layout,
    pub key: &'a [Word],
    cursor: usize,
    stream: Option<Stream>,
    /// Each number taken out, with its place, so that a move that keeps it need not put it back.
    pub numbers: Vec<(usize, FieldId, Word)>,
}

impl Layout {
    /// For a list in planes of these symbols.
    pub(super) fn planes_coding(&self, list: &List, symbols: FieldId) -> Rc<jit::Coding> {
        let [foreign, overlong] = [symbols, list.length].map(|field| Signal::Outside(field).stop());
        Rc::new(jit::Coding { alphabet: self.alphabet(symbols), foreign, overlong })
    }
}

impl<'a> Unpacker<'a> {
    pub fn new(layout: &'a Layout, key: &'a [Word]) -> Self {
        Self { layout, key, cursor: layout.start(), stream: None, numbers: Vec::new() }
    }

    /// The next so many bits, at most 64.
    fn take(&mut self, c: &mut Compiler<'_>, bits: usize) -> Word {
        let word = match &self.stream {
            _ if bits == 0 => return Word::ZERO,
            None => {
                let (first, last) = (self.cursor / 64, (self.cursor + bits - 1) / 64);
                let word = c.window(&self.key[first..=last], (self.cursor % 64).into(), 1)[0];
                self.cursor += bits;
                word
            }
            Some(Stream { limbs, copy: None, place }) => {
                let place = c.advance(*place, bits.into());
                c.shift_down(limbs.first().copied().unwrap_or(Word::ZERO), place)
            }
            Some(Stream { limbs, copy: Some(copy), place }) => {
                let place = c.advance(*place, bits.into());
                let (index, offset) = c.divide(place, Word::constant(64));
                let index = c.minimum(index, (limbs.len() - 1).into());
                let [low, high] = [0, 1].map(|next| c.load_from(copy + next, index, Bounds::ANY));
                c.funnel(low, high, offset)
            }
        };
        if bits == 64 { word } else { c.and(word, Word::constant(Bounds::of_limb(bits, 0).high)) }
    }

    fn run(&mut self, c: &mut Compiler<'_>, size: usize) -> Bits {
        (0..size).step_by(64).map(|from| self.take(c, (size - from).min(64))).collect()
    }

    fn number(&mut self, c: &mut Compiler<'_>, id: FieldId) -> Word {
        if self.layout.fields[id].is_fixed() {
            return Word::constant(self.layout.fields[id].bounds.high);
        }
        let (alphabet, place) = (self.layout.alphabet(id), self.cursor);
        let code = self.take(c, alphabet.bits());
        let number = c.symbol_of(&alphabet, code);
        if self.stream.is_none() {
            self.numbers.push((place, id, number));
        }
        number
    }

    pub fn value(&mut self, c: &mut Compiler<'_>, form: &Form, ty: &Type) -> Attempt<Operand> {
        match form {
            Form::Unchanging(value) => c.embed(value, ty),
            Form::Number(field) => Ok(self.number(c, *field).into()),
            Form::Board(field) => Ok(Operand::Board(self.run(c, self.layout.board_bits(*field)))),
            Form::Tuple(forms) => {
                forms.iter().enumerate().map(|(index, form)| self.value(c, form, &field_type(ty, index))).collect()
            }
            Form::List(list) => self.list(c, list, ty),
        }
    }

    fn list(&mut self, c: &mut Compiler<'_>, list: &List, ty: &Type) -> Attempt<Operand> {
        let layout = self.layout;
        let (length, size) = (&layout.fields[list.length], layout.list_bits(list, list.coding));
        match list.coding {
            Coding::Mask(_) => Ok(Operand::Mask(self.run(c, size))),
            Coding::Pairs(_) => Ok(Operand::Board(self.run(c, size))),
            Coding::Unary(unary, _) => {
                let ones = self.run(c, size);
                from_unary(c, (unary, &ones, size), length.is_fixed().then(|| length.capacity()))
            }
            Coding::Planes(symbols) => {
                let (coding, own) = (layout.planes_coding(list, symbols), self.number(c, list.length));
                let planes = (0..coding.alphabet.bits()).map(|_| self.take(c, length.capacity())).collect();
                Ok(Planes { length: own, planes, coding }.into())
            }
            Coding::Entries if length.is_fixed() => {
                (0..length.capacity()).map(|_| self.value(c, &list.entry, &field_type(ty, 0))).collect()
            }
            Coding::Entries => {
                let (count, opens) = (self.number(c, list.length), self.stream.is_none());
                if opens {
                    let limbs = self.run(c, layout.entries_bits(list));
                    let copy = (limbs.len() > 1).then(|| c.allot(limbs.len() + 1));
                    copy.into_iter()
                        .for_each(|copy| (copy..).zip(&limbs).for_each(|(at, &limb)| c.store(at.into(), limb)));
                    self.stream = Some(Stream { limbs, copy, place: c.variable(Word::ZERO) });
                }
                let (mut entries, last) = (c.collector(field_type(ty, 0)), c.subtract(count, Word::ONE));
                c.count_few(Word::ZERO, last, |c, _| {
                    let item = self.value(c, &list.entry, &field_type(ty, 0))?;
                    c.push(&mut entries, item)
                })?;
                self.stream.take_if(|_| opens);
                c.finish(entries)
            }
        }
    }
}

/// The list that a run of bits stands for. If its `length` is given, the run has one limb.
fn from_unary(
    c: &mut Compiler<'_>,
    (unary, ones, size): (Unary, &[Word], usize),
    length: Option<usize>,
) -> Attempt<Operand> {
    let (mut entries, passed) = (c.collector(Type::Int), c.variable(Word::ZERO));
    let mut take = |c: &mut Compiler<'_>, place: Word| {
        let before = c.get(passed, Bounds::new(0, size as i64));
        let (entry, after) =
            (c.subtract(place, before), c.add(if unary == Unary::Plain { place } else { before }, Word::ONE));
        c.set(passed, after);
        c.push(&mut entries, entry.within(Bounds::new(0, size.saturating_sub(length.unwrap_or(1)) as i64)).into())
    };
    match length {
        None => c.each_bit(ones, &mut take)?,
        Some(length) => {
            let mut left = ones[0];
            for _ in 0..length {
                let (place, below) = (c.count_bits(Opcode::Ctz, left), c.wrapping_subtract(left, Word::ONE));
                take(c, place)?;
                left = c.and(left, below);
            }
        }
    }
    let entries = c.finish(entries)?;
    if unary == Unary::Falling { c.reverse(&entries, &Type::list(Type::Int)) } else { Ok(entries) }
}
