//! The instructions that put a key together.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_frontend::Variable;

use super::form::{Coding, FieldId, Form, List, Signal, Unary};
use super::unpacking::Unpacker;
use crate::decline::Attempt;
use crate::jit::{Bits, Bounds, Compiler, Operand, Word, field_type, unsupported};
use crate::value::{Collective, Type};

/// Entries that are written at a place which only the code knows.
#[derive(Clone, Copy)]
struct Stream {
    limbs: usize,
    /// Where they lie, if they are several. The word after them takes what does not fit.
    buffer: Option<usize>,
    /// The limb in hand.
    current: Variable,
    place: Variable,
}

impl Stream {
    fn open(c: &mut Compiler<'_>, limbs: usize) -> Self {
        let buffer = (limbs > 1).then(|| c.allot(limbs + 1));
        buffer.into_iter().flat_map(|buffer| buffer..buffer + limbs).for_each(|at| c.store(at.into(), Word::ZERO));
        Self { limbs, buffer, current: c.variable(Word::ZERO), place: c.variable(Word::ZERO) }
    }

    fn flush(self, c: &mut Compiler<'_>, buffer: usize, place: Word, limb: Word) {
        let index = c.shift_right(place, Word::constant(6));
        let index = c.minimum(index, self.limbs.into());
        c.store_in(buffer, index, limb);
    }

    fn put(self, c: &mut Compiler<'_>, word: Word, bits: usize) {
        let (place, before) = (c.advance(self.place, bits.into()), c.get(self.current, Bounds::ANY));
        let offset = c.and(place, Word::constant(63));
        let shifted = c.shift_up(word, offset);
        let mut after = c.or(before, shifted);
        if let Some(buffer) = self.buffer {
            self.flush(c, buffer, place, after);
            let (halved, rest) = (c.shift_down(word, Word::ONE), c.xor(offset, Word::constant(63)));
            let (spilt, is_full) = (c.shift_down(halved, rest), c.is_at_most((64 - bits).into(), offset));
            after = c.select(is_full, spilt, after);
        }
        c.set(self.current, after);
    }

    /// Its limbs, and how many bits were put.
    fn close(self, c: &mut Compiler<'_>) -> (Bits, Word) {
        let (place, current) = (c.advance(self.place, Word::ZERO), c.get(self.current, Bounds::ANY));
        let Some(buffer) = self.buffer else { return (vec![current], place) };
        self.flush(c, buffer, place, current);
        ((buffer..buffer + self.limbs).map(|at| c.load(at.into(), Bounds::ANY)).collect(), place)
    }
}

pub struct Packer<'a> {
    parent: &'a Unpacker<'a>,
    cursor: usize,
    stream: Option<Stream>,
    words: Vec<Word>,
    /// For each word, the bits that are as in the parent's key.
    kept: Vec<i64>,
}

impl<'a> Packer<'a> {
    /// `start` is what the first word holds below the arguments.
    pub fn new(parent: &'a Unpacker<'a>, start: i64) -> Self {
        let words = (0..parent.key.len()).map(|word| Word::constant(if word == 0 { start } else { 0 })).collect();
        Self { parent, cursor: parent.layout.start(), stream: None, words, kept: vec![0; parent.key.len()] }
    }

    pub fn finish(self, c: &mut Compiler<'_>) -> Vec<Word> {
        let kept: Vec<_> = self.kept.into_iter().map(Word::constant).collect();
        let kept = c.combine_bits(Collective::Intersection, self.parent.key, &kept);
        c.combine_bits(Collective::Union, &self.words, &kept)
    }

    /// Appends a word that has only so many bits, at most 64.
    fn put(&mut self, c: &mut Compiler<'_>, word: Word, bits: usize) {
        match self.stream {
            _ if bits == 0 => {}
            Some(stream) => stream.put(c, word, bits),
            None => {
                let (index, offset) = (self.cursor / 64, self.cursor % 64);
                let low = c.shift_up(word, offset.into());
                self.words[index] = c.or(self.words[index], low);
                if offset + bits > 64 {
                    let high = c.shift_down(word, (64 - offset).into());
                    self.words[index + 1] = c.or(self.words[index + 1], high);
                }
                self.cursor += bits;
            }
        }
    }

    /// Appends limbs that have no bit at `size` or past it.
    fn put_run(&mut self, c: &mut Compiler<'_>, limbs: &[Word], size: usize) {
        for from in (0..size).step_by(64) {
            self.put(c, limbs.get(from / 64).copied().unwrap_or(Word::ZERO), (size - from).min(64));
        }
    }

    /// The same for any limbs. The code stops if the field has too few places for them.
    fn run(&mut self, c: &mut Compiler<'_>, (id, size): (FieldId, usize), limbs: &[Word]) {
        let excess = |(index, &limb): (usize, &Word)| match size.saturating_sub(64 * index) {
            64.. => Word::ZERO,
            bits => c.shift_down(limb, bits.into()),
        };
        let excess: Vec<_> = limbs.iter().enumerate().map(excess).collect();
        let excess = c.any_bit(&excess);
        let fits = c.compare(IntCC::Equal, excess, Word::ZERO);
        c.rarely_unless(fits, |c| {
            let highest = c.highest_place(limbs);
            c.guard_with(Word::ZERO, Signal::Outside(id).stop(), highest);
        });
        self.put_run(c, limbs, size);
    }

    fn number(&mut self, c: &mut Compiler<'_>, id: FieldId, number: Word) {
        let (layout, stop) = (self.parent.layout, Signal::Outside(id).stop());
        let bits = layout.field_bits(id);
        if layout.fields[id].is_fixed() {
            c.confine(number, Bounds::only(layout.fields[id].bounds.high), stop);
        } else if self.stream.is_none()
            && number.known().is_none()
            && self.parent.numbers.contains(&(self.cursor, id, number))
        {
            (self.cursor..self.cursor + bits).for_each(|place| self.kept[place / 64] |= 1 << (place % 64));
            self.cursor += bits;
        } else {
            let code = c.encode(&layout.alphabet(id), number, stop);
            self.put(c, code, bits);
        }
    }

    pub fn value(&mut self, c: &mut Compiler<'_>, form: &Form, operand: &Operand, ty: &Type) -> Attempt {
        match (form, operand) {
            (Form::Unchanging(_), _) => {}
            (Form::Number(field), Operand::Word(number)) => self.number(c, *field, *number),
            (Form::Board(field), _) => {
                let bits = c.board(operand)?;
                self.run(c, (*field, self.parent.layout.board_bits(*field)), &bits);
            }
            (Form::Tuple(forms), Operand::Fields(fields)) if forms.len() == fields.len() => {
                for (index, (form, field)) in forms.iter().zip(fields.iter()).enumerate() {
                    self.value(c, form, field, &field_type(ty, index))?;
                }
            }
            (Form::List(list), _) => self.list(c, list, operand, ty)?,
            _ => return unsupported("an integer of more than 64 bits"),
        }
        Ok(())
    }

    fn list(&mut self, c: &mut Compiler<'_>, list: &List, operand: &Operand, ty: &Type) -> Attempt {
        let layout = self.parent.layout;
        let (own, size) = (&layout.fields[list.length], layout.list_bits(list, list.coding));
        match list.coding {
            Coding::Mask(places) => c.mask(operand).map(|bits| self.run(c, (places, size), &bits))?,
            Coding::Pairs(places) => c.pairs(operand).map(|bits| self.run(c, (places, size), &bits))?,
            Coding::Unary(unary, places) => {
                if own.is_fixed() {
                    c.length(operand).map(|length| self.number(c, list.length, length))?;
                }
                let ones = to_unary(c, operand, unary, (places, size))?;
                self.put_run(c, &ones, size);
            }
            Coding::Planes(symbols) => {
                let spelt = c.spelt(operand, &layout.planes_coding(list, symbols))?;
                self.number(c, list.length, spelt.length);
                spelt.planes.into_iter().for_each(|plane| self.put(c, plane, own.capacity()));
            }
            Coding::Entries => {
                c.length(operand).map(|length| self.number(c, list.length, length))?;
                self.entries(c, list, operand, ty)?;
            }
        }
        Ok(())
    }

    /// For a list whose length has been checked.
    fn entries(&mut self, c: &mut Compiler<'_>, list: &List, operand: &Operand, ty: &Type) -> Attempt {
        let (layout, entry_type) = (self.parent.layout, field_type(ty, 0));
        if !layout.is_stream(list) {
            let whole = if matches!(operand, Operand::Fields(_)) { operand.clone() } else { c.indexable(operand, ty)? };
            return (0..layout.fields[list.length].capacity()).try_for_each(|index| {
                let item = c.entry(&whole, index.into(), ty)?;
                self.value(c, &list.entry, &item, &entry_type)
            });
        }
        let (size, opens) = (layout.entries_bits(list), self.stream.is_none());
        let stream = *self.stream.get_or_insert_with(|| Stream::open(c, size.div_ceil(64)));
        c.each_entry(operand, &mut |c, item| self.value(c, &list.entry, &item, &entry_type))?;
        if opens {
            self.stream = None;
            let (limbs, used) = stream.close(c);
            if layout.is_uneven(&list.entry) {
                let highest = c.subtract(used, Word::ONE);
                c.confine(highest, Bounds::new(-1, size as i64 - 1), Signal::Outside(list.stream).stop());
            }
            self.put_run(c, &limbs, size);
        }
        Ok(())
    }
}

/// The run of bits for a list of numbers. If it has none, the code stops with the place -1.
fn to_unary(c: &mut Compiler<'_>, list: &Operand, unary: Unary, (id, size): (FieldId, usize)) -> Attempt<Bits> {
    let (ones, length) = (c.bits_variable(&[], size), c.length(list)?);
    let places = Bounds::new(0, size as i64 - 1);
    // The entry before, or for plain entries the place after its one.
    let earlier = c.variable(if unary == Unary::Falling { size.into() } else { Word::ZERO });
    c.each_indexed(list, &mut |c, index, entry| {
        let Operand::Word(entry) = entry else { return unsupported("an integer of more than 64 bits") };
        let stop = Signal::Outside(id).stop();
        let (entry, before) = (c.confine(entry, places, stop), c.get(earlier, Bounds::new(0, size as i64)));
        let (in_order, passed) = match unary {
            Unary::Rising => (c.is_at_most(before, entry), index),
            Unary::Falling => {
                let next = c.add(index, Word::ONE);
                (c.is_at_most(entry, before), c.subtract(length, next))
            }
            Unary::Plain => (Word::ONE, before),
        };
        c.guard_with(in_order, stop, Word::constant(-1));
        let place = c.add(entry, passed);
        let place = c.confine(place, places, stop);
        let (bit, after) = (c.one_bit(place, Word::ONE, size), c.add(place, Word::ONE));
        c.add_bits(&ones, &bit);
        c.set(earlier, if unary == Unary::Plain { after } else { entry });
        Ok(())
    })?;
    Ok(c.get_bits(&ones))
}
