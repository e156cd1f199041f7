//! Choosing the coding of each list in a key, and sharing out the bits that are left.

use super::form::{Coding, FieldId, Form, List, Role};
use super::layout::{Layout, MOST_WORDS};
use crate::jit::{Assumptions, Planes};

/// Spare bits widen no number past this, as narrow numbers need fewer overflow checks.
const ROOMY_BITS: usize = 30;

/// A mask of so many bits is worth its speed, however few members it has.
const CHEAP_MASK: usize = 128;

/// A longer one may take so many times the room of the members' list.
const MASK_WASTE: usize = 3;

/// The most planes of a string, and of a list.
const MOST_PLANES: [usize; 2] = [7, 2];

/// A list of so few entries does as well in registers.
const SHORT_LIST: usize = 8;

/// The least upper bound of a length where entries differ in size. Each wider one costs a compilation.
const UNEVEN_LENGTH: i64 = 7;

/// What the choice of codings aims at.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Aim {
    Speed,
    /// The fewest bits for lists of numbers.
    ShortLists,
    /// The fewest bits for sets too.
    ShortKeys,
}

impl Layout {
    /// The quickest codings, unless others save words.
    pub(super) fn choose_codings(&mut self) {
        let [quick, short, shortest] = [Aim::Speed, Aim::ShortLists, Aim::ShortKeys].map(|aim| {
            let (mut layout, mut games) = (self.clone(), self.games.clone());
            games.iter_mut().flat_map(|(_, forms)| forms).for_each(|form| layout.choose_in(form, false, aim));
            Self { games, ..layout }
        });
        let best = if short.words() < quick.words() { short } else { quick };
        *self = if best.words() > MOST_WORDS { shortest } else { best };
    }

    fn choose_in(&mut self, form: &mut Form, in_stream: bool, aim: Aim) {
        match form {
            Form::Tuple(forms) => forms.iter_mut().for_each(|form| self.choose_in(form, in_stream, aim)),
            Form::List(list) => {
                list.coding = Coding::Entries;
                let is_fixed = self.fields[list.length].is_fixed();
                self.choose_in(&mut list.entry, in_stream || !is_fixed, aim);
                list.coding = self.coding_for(list, in_stream, aim);
                if self.is_stream(list) && (in_stream || self.is_uneven(&list.entry)) {
                    let length = &mut self.fields[list.length];
                    length.bounds.high = length.bounds.high.max(UNEVEN_LENGTH);
                    length.fill_bits(0);
                }
            }
            _ => {}
        }
    }

    fn coding_for(&self, list: &List, in_stream: bool, aim: Aim) -> Coding {
        let (length, bits) = (&self.fields[list.length], |coding| self.list_bits(list, coding));
        let is_worth = |places: usize| {
            let listed = bits(Coding::Entries).max(length.capacity() * places.ilog2() as usize);
            self.members.is_some()
                && places <= if aim == Aim::ShortKeys { listed } else { CHEAP_MASK.max(MASK_WASTE * listed) }
        };
        let suits = |&coding: &Coding| match coding {
            Coding::Mask(_) => is_worth(bits(coding)),
            Coding::Pairs(_) => self.pairs && is_worth(bits(coding)),
            _ if in_stream => false,
            Coding::Planes(symbols) => {
                self.field_bits(symbols) <= MOST_PLANES[usize::from(!list.is_text)]
                    && length.capacity() <= Planes::MOST
                    && (list.is_text || length.capacity() > SHORT_LIST)
            }
            _ => false,
        };
        let quick = list.codings.iter().copied().find(suits).unwrap_or(Coding::Entries);
        // A list of a fixed length is unpacked into registers, from one limb.
        let is_unary =
            |coding: &Coding| matches!(coding, Coding::Unary(..)) && (!length.is_fixed() || bits(*coding) < 64);
        let unary = list.codings.iter().copied().filter(|_| aim != Aim::Speed && !in_stream).filter(is_unary);
        [quick].into_iter().chain(unary).min_by_key(|&coding| bits(coding)).unwrap_or(quick)
    }

    /// The codings that are in use.
    fn codings(&self) -> Vec<Coding> {
        let mut codings = Vec::new();
        self.clone().each_list(|list| codings.push(list.coding));
        codings
    }

    /// The places of every mask in the code, or 0 if no key holds one.
    fn mask_size(&self) -> usize {
        let places = |coding| if let Coding::Mask(places) = coding { Some(self.field_bits(places)) } else { None };
        match self.codings().into_iter().filter_map(places).max().map(|places| places.max(self.members.unwrap_or(0))) {
            None => 0,
            Some(..64) => 63,
            Some(places) => places.next_multiple_of(64),
        }
    }

    /// Tells the compiler how sets and boards are kept.
    pub(super) fn assume(&self, assumptions: &mut Assumptions) {
        (assumptions.members, assumptions.grid) = (self.mask_size(), self.grid);
        assumptions.pairs = self.codings().iter().any(|coding| matches!(coding, Coding::Pairs(_)));
    }

    /// A copy that shares out what is left of its last word, so that it need not widen soon. `None` if it is too big.
    pub fn with_spare_bits(&self) -> Option<Self> {
        let mut roomy = self.clone();
        roomy.choose_codings();
        let (words, mut elastic) = (Some(roomy.words()).filter(|&words| words <= MOST_WORDS)?, Vec::new());
        roomy.games.iter().flat_map(|(_, forms)| forms).for_each(|form| roomy.elastic_fields(form, &mut elastic));
        for round in 0..ROOMY_BITS {
            for &(id, most) in &elastic {
                let (before, bits) = (roomy.fields[id].clone(), roomy.field_bits(id));
                let field = &mut roomy.fields[id];
                let raised = |by: usize| before.capacity().max((before.capacity() + by).min(most)) as i64;
                match field.role {
                    Role::Length { fixed: false, .. } if round < 8 => field.bounds.high = raised(1),
                    Role::Places { .. } => field.bounds.high = raised(words),
                    Role::Natural | Role::Integer if bits < ROOMY_BITS || round < 4 => _ = field.fill_bits(1),
                    _ => continue,
                }
                if roomy.words() > words {
                    roomy.fields[id] = before;
                }
            }
            roomy.value_bits += 1;
            roomy.value_bits -= u32::from(roomy.value_bits as usize > ROOMY_BITS || roomy.words() > words);
        }
        Some(roomy)
    }

    /// The fields that may take spare bits, each length or run with the highest upper bound that it may get.
    fn elastic_fields(&self, form: &Form, elastic: &mut Vec<(FieldId, usize)>) {
        match form {
            Form::Unchanging(_) => {}
            Form::Number(field) => elastic.push((*field, usize::MAX)),
            Form::Board(field) => elastic.push((*field, self.grid.squares() - 1)),
            Form::Tuple(forms) => forms.iter().for_each(|form| self.elastic_fields(form, elastic)),
            Form::List(list) => elastic.push(match list.coding {
                Coding::Mask(places) => (places, self.mask_size() - 1),
                Coding::Pairs(places) => (places, self.grid.squares() - 1),
                Coding::Planes(_) => (list.length, Planes::MOST),
                Coding::Unary(_, places) => (places, (self.field_bits(places) + 1).next_multiple_of(64) - 2),
                // Wider entries would no longer fit the room that was learnt for them.
                Coding::Entries if self.is_stream(list) && self.is_uneven(&list.entry) => (list.stream, usize::MAX),
                Coding::Entries => {
                    elastic.push((list.length, usize::MAX));
                    return self.elastic_fields(&list.entry, elastic);
                }
            }),
        }
    }
}
