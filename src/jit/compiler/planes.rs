//! Short strings, and lists of a few different numbers, as [`Planes`]: each operation takes a few instructions.

use std::rc::Rc;

use cranelift_codegen::ir::{InstBuilder, Opcode, condcodes::IntCC};
use cranelift_frontend::Variable;

use super::Compiler;
use super::clauses::{Demand, Goal, Step};
use super::domain::Domain;
use super::expression::as_word;
use crate::decline::Attempt;
use crate::jit::alphabet::Alphabet;
use crate::jit::memory;
use crate::jit::operand::{Coding, Operand, Planes};
use crate::jit::stop::Stop;
use crate::jit::word::{Bounds, Word};
use crate::program::{Clause, Expr};
use crate::value::Type;

const LENGTHS: Bounds = Bounds::new(0, Planes::MOST as i64);

/// Planes on their way.
pub struct Spelling {
    coding: Rc<Coding>,
    length: Variable,
    planes: Vec<Variable>,
}

/// The goal of the clauses whose strings are joined.
struct Spell<'a> {
    text: &'a Spelling,
    piece: &'a Expr,
}

impl Goal for Spell<'_> {
    fn reach(&mut self, c: &mut Compiler<'_>) -> Attempt {
        let piece = c.value(self.piece)?;
        let piece = c.spelt(&piece, &self.text.coding)?;
        c.append(self.text, &piece);
        Ok(())
    }

    fn demand(&self) -> Option<Demand> {
        Some(Demand::Symbol(self.text.coding.clone(), self.piece.clone()))
    }

    fn reach_all(&mut self, c: &mut Compiler<'_>, domain: &Domain, members: &[Word]) -> Attempt {
        let Some(symbol) = c.symbol(domain, self.piece) else {
            return c.each_of(domain, members, &mut |c| self.reach(c));
        };
        let planes = c.aligned(&symbol, members, 1)?;
        let piece = c.squeezed(&planes, super::bits::limb(members, 0), &self.text.coding)?;
        c.append(self.text, &piece);
        Ok(())
    }
}

impl Compiler<'_> {
    /// Whether the alphabet has a symbol, and if so its code.
    pub(super) fn code_of(&mut self, alphabet: &Alphabet, symbol: Word) -> (Word, Word) {
        match alphabet {
            Alphabet::Span(bounds) => {
                (self.lies_within(symbol, *bounds), self.wrapping_subtract(symbol, Word::constant(bounds.low)))
            }
            Alphabet::Listed(symbols) => {
                let code = symbols[1..].iter().fold(Word::ZERO, |code, &next| {
                    let is_reached = self.is_at_most(Word::constant(next), symbol);
                    self.add(code, is_reached)
                });
                let found = self.symbol_of(alphabet, code);
                (self.compare(IntCC::Equal, found, symbol), code)
            }
        }
    }

    /// The code of a symbol. It stops if there is none.
    pub fn encode(&mut self, alphabet: &Alphabet, symbol: Word, stop: Stop) -> Word {
        let (is_known, code) = self.code_of(alphabet, symbol);
        self.guard_with(is_known, stop, symbol);
        code.within(Bounds::new(0, alphabet.last_code() as i64))
    }

    pub fn symbol_of(&mut self, alphabet: &Alphabet, code: Word) -> Word {
        let symbol = match alphabet {
            Alphabet::Span(bounds) => self.wrapping_add(code, Word::constant(bounds.low)),
            Alphabet::Listed(symbols) if symbols.iter().all(|symbol| (0..256).contains(symbol)) => {
                let bytes = symbols.iter().rev().fold(0, |bytes, symbol| bytes << 8 | symbol);
                let place = self.wrapping_multiply(code, Word::constant(8));
                let shifted = self.shift_down(Word::constant(bytes), place);
                self.and(shifted, Word::constant(255))
            }
            Alphabet::Listed(symbols) => {
                symbols.iter().enumerate().fold(Word::constant(symbols[0]), |so_far, (own, &symbol)| {
                    let here = self.compare(IntCC::Equal, code, own.into());
                    self.select(here, Word::constant(symbol), so_far)
                })
            }
        };
        symbol.within(alphabet.bounds())
    }

    fn code_at(&mut self, planes: &[Word], index: Word) -> Word {
        planes.iter().enumerate().fold(Word::ZERO, |code, (digit, &plane)| {
            let shifted = self.shift_down(plane, index);
            let bit = self.and(shifted, Word::ONE);
            let bit = self.shift_up(bit, digit.into());
            self.or(code, bit)
        })
    }

    /// The entry at an index that the caller has checked.
    pub(super) fn symbol_at(&mut self, list: &Planes, index: Word) -> Word {
        let code = self.code_at(&list.planes, index);
        self.symbol_of(&list.coding.alphabet, code)
    }

    fn digit_of(&mut self, code: Word, digit: usize) -> Word {
        let shifted = self.shift_down(code, digit.into());
        self.and(shifted, Word::ONE)
    }

    /// The places at which planes hold a code, with any bits past their length.
    pub(super) fn places_of_code(&mut self, planes: &[Word], code: Word) -> Word {
        planes.iter().enumerate().fold(Word::constant(-1), |places, (digit, &plane)| {
            let bit = self.digit_of(code, digit);
            let flip = self.wrapping_subtract(bit, Word::ONE);
            let same = self.xor(plane, flip);
            self.and(places, same)
        })
    }

    /// The places from which on these symbols stand in a row.
    pub(super) fn places_of_word(&mut self, text: &Planes, word: &[i64]) -> Word {
        let starts = self.subtract(text.length, (word.len() - 1).into());
        let starts = self.clamp(starts, 0, LENGTHS.high);
        let starts = self.ones(starts);
        word.iter().enumerate().fold(starts, |starts, (index, &symbol)| {
            let Some(code) = text.coding.alphabet.code(symbol) else { return Word::ZERO };
            let places = self.places_of_code(&text.planes, Word::constant(code as i64));
            let places = self.shift_down(places, index.into());
            self.and(starts, places)
        })
    }

    /// The entries of a constant list or string.
    pub(super) fn constant_symbols(&self, list: &Operand) -> Option<Vec<i64>> {
        match list {
            Operand::Fields(fields) => fields.iter().map(|field| as_word(field).ok()?.known()).collect(),
            Operand::Stored(list) => memory::entries(list.known.as_ref()?)?.map(|entry| memory::word(&entry)).collect(),
            _ => None,
        }
    }

    /// Whether `list` is sure to have planes in this coding, and quick to bring into them.
    fn is_spelt(&self, list: &Operand, coding: &Coding) -> bool {
        match (list, self.constant_symbols(list)) {
            (Operand::Planes(own), _) => own.coding.alphabet == coding.alphabet,
            (_, Some(symbols)) => {
                symbols.len() <= Planes::MOST && symbols.iter().all(|&symbol| coding.alphabet.code(symbol).is_some())
            }
            _ => false,
        }
    }

    /// The coding of one of two lists, if the other is sure to have planes in it too.
    pub(super) fn shared_coding(&self, a: &Operand, b: &Operand) -> Option<Rc<Coding>> {
        self.likely_coding(a, b).filter(|coding| self.is_spelt(a, coding) && self.is_spelt(b, coding))
    }

    /// The same, unless the other is a constant that has none.
    pub(super) fn likely_coding(&self, a: &Operand, b: &Operand) -> Option<Rc<Coding>> {
        let ((Operand::Planes(own), other) | (other, Operand::Planes(own))) = (a, b) else { return None };
        let is_open =
            self.constant_symbols(other).is_none() && !other.is_opaque() && !matches!(other, Operand::Range { .. });
        (is_open || self.is_spelt(other, &own.coding)).then(|| own.coding.clone())
    }

    /// The planes of any list or string. The code stops if it has none in this coding.
    pub fn spelt(&mut self, list: &Operand, coding: &Rc<Coding>) -> Attempt<Planes> {
        let single = |c: &mut Compiler<'_>, symbol: &Operand| -> Attempt<Planes> {
            let code = c.encode(&coding.alphabet, as_word(symbol)?, coding.foreign);
            let planes = (0..coding.alphabet.bits()).map(|digit| c.digit_of(code, digit)).collect();
            Ok(Planes { length: Word::ONE, planes, coding: coding.clone() })
        };
        let empty =
            Planes { length: Word::ZERO, planes: vec![Word::ZERO; coding.alphabet.bits()], coding: coding.clone() };
        let constant = self.constant_symbols(list).filter(|symbols| symbols.len() <= Planes::MOST);
        let symbols: Vec<Operand> = match (list, constant) {
            (Operand::Planes(own), _) if own.coding.alphabet == coding.alphabet => {
                return Ok(Planes { coding: coding.clone(), ..Planes::clone(own) });
            }
            (_, Some(symbols)) => symbols.into_iter().map(|symbol| Word::constant(symbol).into()).collect(),
            (Operand::Fields(fields), _) => fields.to_vec(),
            _ => {
                let length = self.length(list)?;
                let length = self.confine(length, LENGTHS, coding.overlong);
                let planes = self.spelling(coding).planes;
                self.each_indexed(list, &mut |c, index, symbol| {
                    for (&plane, bit) in planes.iter().zip(single(c, &symbol)?.planes) {
                        let (before, bit) = (c.get(plane, Bounds::NATURAL), c.shift_up(bit, index));
                        let after = c.or(before, bit);
                        c.set(plane, after);
                    }
                    Ok(())
                })?;
                let planes = planes.into_iter().map(|plane| self.get(plane, Bounds::NATURAL)).collect();
                return Ok(Planes { length, planes, ..empty });
            }
        };
        symbols
            .iter()
            .try_fold(empty, |before, symbol| single(self, symbol).map(|own| self.concatenated(&before, &own)))
    }

    /// For planes of one alphabet.
    pub(super) fn concatenated(&mut self, a: &Planes, b: &Planes) -> Planes {
        let length = self.add(a.length, b.length);
        let length = self.confine(length, LENGTHS, a.coding.overlong);
        let joined = |(&low, &high): (&Word, &Word)| {
            let high = self.shift_up(high, a.length);
            self.or(low, high).within(Bounds::NATURAL)
        };
        Planes { length, planes: a.planes.iter().zip(&b.planes).map(joined).collect(), coding: a.coding.clone() }
    }

    /// So many entries from an index on, which the caller has checked.
    pub(super) fn planes_from(&mut self, list: &Planes, from: Word, length: Word) -> Planes {
        let kept = self.ones(length);
        let cut = |&plane: &Word| {
            let shifted = self.shift_down(plane, from);
            self.and(shifted, kept)
        };
        Planes { length, planes: list.planes.iter().map(cut).collect(), coding: list.coding.clone() }
    }

    /// With another entry at an index that the caller has checked.
    pub(super) fn planes_with(&mut self, list: &Planes, index: Word, symbol: Word) -> Planes {
        let code = self.encode(&list.coding.alphabet, symbol, list.coding.foreign);
        let place = self.shift_up(Word::ONE, index);
        let changed = |(digit, &plane): (usize, &Word)| {
            let (others, bit) = (self.bits_without(&[plane], &[place])[0], self.digit_of(code, digit));
            let bit = self.shift_up(bit, index);
            self.or(others, bit).within(Bounds::NATURAL)
        };
        Planes { planes: list.planes.iter().enumerate().map(changed).collect(), ..list.clone() }
    }

    pub(super) fn planes_reversed(&mut self, list: &Planes) -> Planes {
        let unused = self.wrapping_subtract(Word::constant(64), list.length);
        let reversed = |&plane: &Word| {
            let plane = self.raw(plane);
            let reversed = Word::new(self.builder.ins().bitrev(plane), Bounds::ANY);
            self.shift_down(reversed, unused).within(Bounds::NATURAL)
        };
        Planes { planes: list.planes.iter().map(reversed).collect(), ..list.clone() }
    }

    /// -1, 0 or 1, for planes of one alphabet. `otherwise` counts if the shorter is a start of the longer.
    pub(super) fn order_of_planes(&mut self, a: &Planes, b: &Planes, otherwise: Word) -> Word {
        let (shared, differing) = (self.minimum(a.length, b.length), self.differing_bits(&a.planes, &b.planes));
        let (shared, differing) = (self.ones(shared), self.any_bit(&differing));
        let differing = self.and(differing, shared);
        let first = self.count_bits(Opcode::Ctz, differing);
        let (own, other) = (self.code_at(&a.planes, first), self.code_at(&b.planes, first));
        let is_less = self.compare(IntCC::SignedLessThan, own, other);
        let order = self.select(is_less, Word::constant(-1), Word::ONE);
        self.select(differing, order, otherwise)
    }

    /// The entries at the places of `kept`, moved together. It takes a turn for each gap between them.
    fn squeezed(&mut self, planes: &[Word], kept: Word, coding: &Rc<Coding>) -> Attempt<Planes> {
        let (length, left) = (self.bit_count(&[kept]).within(LENGTHS), self.variable(kept));
        let variables = planes.iter().map(|&plane| self.and(plane, kept)).collect::<Vec<_>>();
        let variables: Vec<_> = variables.into_iter().map(|plane| self.variable(plane)).collect();
        self.escapable(|c, done| {
            c.repeat_while(|c| {
                let places = c.get(left, Bounds::ANY);
                let next = c.wrapping_add(places, Word::ONE);
                let later = c.and(places, next);
                c.leave_unless(later, done);
                let (settled, [start, end]) =
                    (c.xor(places, later), [next, later].map(|word| c.count_bits(Opcode::Ctz, word)));
                let gap = c.subtract(end, start);
                for &variable in variables.iter().chain([&left]) {
                    let before = c.get(variable, Bounds::ANY);
                    let low = c.and(before, settled);
                    let high = c.xor(before, low);
                    let high = c.shift_down(high, gap);
                    let after = c.or(low, high);
                    c.set(variable, after);
                }
                Ok(Word::ONE)
            })
        })?;
        let planes = variables.into_iter().map(|plane| self.get(plane, Bounds::NATURAL)).collect();
        Ok(Planes { length, planes, coding: coding.clone() })
    }

    fn spelling(&mut self, coding: &Rc<Coding>) -> Spelling {
        let planes = (0..coding.alphabet.bits()).map(|_| self.variable(Word::ZERO)).collect();
        Spelling { coding: coding.clone(), length: self.variable(Word::ZERO), planes }
    }

    fn spelt_so_far(&mut self, text: &Spelling) -> Planes {
        let planes = text.planes.iter().map(|&plane| self.get(plane, Bounds::NATURAL)).collect();
        Planes { length: self.get(text.length, LENGTHS), planes, coding: text.coding.clone() }
    }

    fn append(&mut self, text: &Spelling, piece: &Planes) {
        let before = self.spelt_so_far(text);
        let after = self.concatenated(&before, piece);
        self.set(text.length, after.length);
        text.planes.iter().zip(after.planes).for_each(|(&variable, plane)| self.set(variable, plane));
    }

    /// The coding of a string among the names that an expression reads.
    pub(super) fn coding_near(&self, expression: &Expr) -> Option<Rc<Coding>> {
        expression.free_locals().into_iter().find_map(|local| match &self.bindings.bound[local.index()] {
            Some(Operand::Planes(planes)) if self.bindings.locals()[local.index()].ty == Type::Str => {
                Some(planes.coding.clone())
            }
            _ => None,
        })
    }

    /// `join([piece clauses], "")`.
    pub(super) fn joined_planes(&mut self, clauses: &[Clause], piece: &Expr, coding: &Rc<Coding>) -> Attempt<Operand> {
        let text = self.spelling(coding);
        self.steps(&Step::all(clauses), &mut Spell { text: &text, piece })?;
        Ok(self.spelt_so_far(&text).into())
    }
}
