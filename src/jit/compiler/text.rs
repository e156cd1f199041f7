//! Searching in strings, and joining, splitting and replacing.

use cranelift_codegen::ir::condcodes::IntCC;

use super::expression::as_word;
use super::storage::{ADDRESSES, Collector};
use super::{Body, Compiler};
use crate::decline::Attempt;
use crate::jit::operand::{Operand, Planes};
use crate::jit::stop::Stop;
use crate::jit::word::{Bounds, Word};
use crate::program::{Expr, ExprKind};
use crate::value::{Type, Value};

impl Compiler<'_> {
    /// The places at which `part` starts, if a few operations on words tell.
    fn places_of(&mut self, text: &Operand, part: &Operand) -> Option<Word> {
        let word = self.constant_symbols(part).filter(|word| (1..=Planes::MOST).contains(&word.len()))?;
        if let Operand::Planes(text) = text { Some(self.places_of_word(text, &word)) } else { None }
    }

    /// Whether `part` starts at a place from which on `text` is long enough for it.
    fn starts_at(&mut self, text: &Operand, part: &Operand, from: Word) -> Attempt<Word> {
        let differs = self.exists(|c, test| {
            c.each_indexed(part, &mut |c, index, letter| {
                let at = c.wrapping_add(from, index).within(ADDRESSES);
                let own = as_word(&c.entry(text, at, &Type::Str)?)?;
                let differs = c.compare(IntCC::NotEqual, own, as_word(&letter)?);
                test(c, differs.into())
            })
        })?;
        Ok(self.not(differs))
    }

    pub(super) fn contains_text(&mut self, text: &Operand, part: &Operand) -> Attempt<Word> {
        if let Some(places) = self.places_of(text, part) {
            return Ok(self.compare(IntCC::NotEqual, places, Word::ZERO));
        }
        let (text, length) = (self.indexable(text, &Type::Str)?, self.length(part)?);
        let room = self.length(&text)?;
        let last = self.subtract(room, length);
        self.exists(|c, test| {
            c.count(Word::ZERO, last, |c, from| c.starts_at(&text, part, from).and_then(|found| test(c, found.into())))
        })
    }

    /// Emits `body` for each piece of `text` between its separators, with whether it is the last.
    fn each_between(
        &mut self,
        text: &Operand,
        separator: &Operand,
        body: &mut dyn FnMut(&mut Compiler<'_>, Operand, Word) -> Attempt,
    ) -> Attempt {
        let (text, gap) = (self.indexable(text, &Type::Str)?, self.length(separator)?);
        self.guard(gap, Stop::Failed);
        let (length, places, next) = (self.length(&text)?, self.places_of(&text, separator), self.variable(Word::ZERO));
        let (indices, last) = (Bounds::new(0, length.bounds.high), self.subtract(length, gap));
        self.charge(length);
        self.repeat_while(|c| {
            let (from, end) = (c.get(next, indices), c.variable(length));
            if let Some(places) = places {
                let later = c.shift_down(places, from);
                let distance = c.lowest_place(&[later]);
                let place = c.add(from, distance);
                let place = c.select(later, place, length);
                c.set(end, place);
            } else {
                c.escapable(|c, found| {
                    c.count_few(from, last, |c, place| {
                        c.charge(gap);
                        let is_here = c.starts_at(&text, separator, place)?;
                        c.when(is_here, |c| {
                            c.set(end, place);
                            c.leave_unless(Word::ZERO, found);
                            Ok(())
                        })
                    })
                })?;
            }
            let end = c.get(end, indices);
            let (piece, is_last) = (c.portion(&text, from, end, &Type::Str)?, c.compare(IntCC::Equal, end, length));
            body(c, piece, is_last)?;
            let following = c.add(end, gap);
            c.set(next, following);
            Ok(c.not(is_last))
        })
    }

    pub(super) fn each_split(&mut self, text: &Operand, separator: &Operand, body: &mut Body<'_>) -> Attempt {
        self.each_between(text, separator, &mut |c, piece, _| body(c, piece))
    }

    fn extend(&mut self, letters: &mut Collector, piece: &Operand) -> Attempt {
        self.each_entry(piece, &mut |c, letter| c.push(letters, letter))
    }

    pub(super) fn replace(&mut self, text: &Operand, old: &Operand, new: &Operand) -> Attempt<Operand> {
        let mut letters = self.collector(Type::Int);
        self.each_between(text, old, &mut |c, piece, is_last| {
            c.extend(&mut letters, &piece)?;
            let is_followed = c.not(is_last);
            c.when(is_followed, |c| c.extend(&mut letters, new))
        })?;
        self.finish(letters)
    }

    /// `join` of strings.
    pub(super) fn join_texts(&mut self, pieces: &Expr, separator: &Expr) -> Attempt<Operand> {
        let is_empty = matches!(&separator.kind, ExprKind::Literal(Value::Str(text)) if text.is_empty());
        if let (ExprKind::Comprehension { clauses, entry }, true) = (&pieces.kind, is_empty)
            && let Some(coding) = self.coding_near(pieces)
        {
            return self.joined_planes(clauses, entry, &coding);
        }
        let (separator, mut letters, has_begun) =
            (self.value(separator)?, self.collector(Type::Int), self.variable(Word::ZERO));
        self.each(pieces, &mut |c, piece| {
            if !is_empty {
                let follows = c.get(has_begun, Bounds::TRUTH);
                c.when(follows, |c| c.extend(&mut letters, &separator))?;
                c.set(has_begun, Word::ONE);
            }
            c.extend(&mut letters, &piece)
        })?;
        self.finish(letters)
    }
}
