//! Sets, as bit masks or as ascending lists, and the test for membership.

use cranelift_codegen::ir::Opcode;

use super::expression::as_word;
use super::{Body, Compiler};
use crate::builtins::BuiltinId;
use crate::decline::Attempt;
use crate::jit::callout::{Callee, Callout, Kernel};
use crate::jit::memory;
use crate::jit::operand::{MASK_BITS, Operand, Stored, field_type, is_word};
use crate::jit::stop::Stop;
use crate::jit::word::{Bounds, Word};
use crate::program::{Expr, ExprKind};
use crate::value::{Collective, Type};

impl Compiler<'_> {
    /// The set of whatever `members` hands to the body that it is given.
    pub(super) fn set_of(
        &mut self,
        ty: &Type,
        members: impl FnOnce(&mut Self, &mut Body<'_>) -> Attempt,
    ) -> Attempt<Operand> {
        let entry = field_type(ty, 0);
        if self.assumptions.masks && entry == Type::Int {
            return Ok(Operand::Mask(self.mask_of(members)?));
        }
        let mut list = self.collector(entry.clone());
        members(self, &mut |c, member| c.push(&mut list, member))?;
        match self.finish(list)? {
            Operand::Fields(fields) if fields.len() < 2 => Ok(Operand::Fields(fields)),
            list if is_flat(&entry) => self.sort_stored(&list, entry, false),
            list => self.call_out(Callee::Builtin(BuiltinId::Set.builtin()), &[(list, Type::list(entry))], ty),
        }
    }

    /// Emits `body` for each member of a collection, in any order and maybe more than once. So no set is built.
    pub(super) fn each_member(&mut self, collection: &Expr, body: &mut Body<'_>) -> Attempt {
        match &collection.kind {
            ExprKind::Set(members) => self.values(members)?.into_iter().try_for_each(|member| body(self, member)),
            ExprKind::Builtin(builtin, list) if builtin.id == BuiltinId::Set => self.each(&list[0], body),
            _ => self.each(collection, body),
        }
    }

    /// The value of a collection that only serves to look things up in. A set that is written out stays unsorted.
    pub(super) fn haystack(&mut self, collection: &Expr) -> Attempt<Operand> {
        let is_mask = self.assumptions.masks && field_type(&collection.ty, 0) == Type::Int;
        match &collection.kind {
            ExprKind::Set(members) if !is_mask => Ok(self.values(members)?.into_iter().collect()),
            _ => self.value(collection),
        }
    }

    fn mask_of(&mut self, members: impl FnOnce(&mut Self, &mut Body<'_>) -> Attempt) -> Attempt<Word> {
        let (mask, mut highest) = (self.variable(Word::ZERO), 0);
        members(self, &mut |c, member| {
            let member = c.confine(as_word(&member)?, Bounds::new(0, MASK_BITS - 1), Stop::Unmasked);
            let (bit, before) = (c.wrapping_shift_left(Word::ONE, member), c.get(mask, Bounds::NATURAL));
            highest = highest.max(bit.bounds.high);
            let after = c.or(before, bit);
            c.set(mask, after);
            Ok(())
        })?;
        Ok(self.get(mask, Bounds::new(0, highest).whole_bits()))
    }

    pub fn mask(&mut self, set: &Operand) -> Attempt<Word> {
        if let Operand::Mask(mask) = set { Ok(*mask) } else { self.mask_of(|c, add| c.each_entry(set, add)) }
    }

    /// The entries of a constant list of sets, if masks are in use and can hold them.
    pub(super) fn constant_masks(&self, list: &Operand, ty: &Type) -> Option<Vec<i64>> {
        let suits = self.assumptions.masks && ty.erased() == Type::list(Type::set(Type::Int));
        suits.then(|| self.known(list, ty))??.entries().map(|set| memory::mask(&set)).collect()
    }

    pub(super) fn combine_masks(&mut self, operator: Collective, a: Word, b: Word) -> Word {
        let common = self.and(a, b);
        match operator {
            Collective::Union => self.or(a, b),
            Collective::Intersection => common,
            _ => self.xor(a, common).within(Bounds::new(0, a.bounds.high)),
        }
    }

    /// Emits `body` for the place of each bit of a mask, ascending.
    pub(super) fn each_bit(&mut self, mask: Word, body: &mut dyn FnMut(&mut Compiler<'_>, Word) -> Attempt) -> Attempt {
        self.when(mask, |c| {
            let (left, members) = (c.variable(mask), c.count_bits(Opcode::Popcnt, mask));
            c.charge(members);
            c.repeat_while(|c| {
                let bits = c.get(left, Bounds::NATURAL);
                let highest = i64::from(mask.bounds.high.max(1).ilog2()).min(MASK_BITS - 1);
                let place = c.count_bits(Opcode::Ctz, bits).within(Bounds::new(0, highest));
                body(c, place)?;
                let below = c.subtract(bits, Word::ONE);
                let rest = c.and(bits, below);
                c.set(left, rest);
                Ok(rest)
            })
        })
    }

    /// Emits `body` for each piece of a mask: what `grow` makes in the end of the lowest bit that is left.
    pub(super) fn each_piece(
        &mut self,
        mask: Word,
        grow: impl FnOnce(&mut Self, Word) -> Attempt<Word>,
        body: impl FnOnce(&mut Self, Word) -> Attempt,
    ) -> Attempt {
        let bounds = Bounds::new(0, mask.bounds.high);
        self.when(mask, |c| {
            let left = c.variable(mask);
            c.charge(Word::constant(8));
            c.repeat_while(|c| {
                let bits = c.get(left, bounds);
                let negated = c.subtract(Word::ZERO, bits);
                let lowest = c.and(bits, negated);
                let piece = c.variable(lowest);
                c.repeat_while(|c| {
                    let before = c.get(piece, bounds);
                    let after = grow(c, before)?;
                    c.set(piece, after);
                    let (grown, partial) = (c.xor(after, before), c.xor(after, bits));
                    Ok(c.select(partial, grown, Word::ZERO))
                })?;
                let piece = c.get(piece, bounds);
                body(c, piece)?;
                let rest = c.xor(bits, piece);
                c.set(left, rest);
                Ok(rest)
            })
        })
    }

    /// `near` holds the neighbours of each vertex of an undirected graph.
    pub(super) fn each_component(&mut self, vertices: Word, near: Vec<i64>, body: &mut Body<'_>) -> Attempt {
        let vertices = self.confine(vertices, Bounds::new(0, i64::MAX >> (63 - near.len())), Stop::Failed);
        let (table, visited) = (self.embed_words(near), self.variable(Word::ZERO));
        let grow = |c: &mut Self, piece: Word| {
            let (before, grown) = (c.get(visited, Bounds::NATURAL), c.variable(piece));
            let (fresh, after) = (c.combine_masks(Collective::Difference, piece, before), c.or(before, piece));
            c.set(visited, after);
            c.each_bit(fresh, &mut |c, vertex| {
                let (so_far, near) = (c.get(grown, Bounds::NATURAL), c.load_from(table, vertex, Bounds::NATURAL));
                let more = c.or(so_far, near);
                c.set(grown, more);
                Ok(())
            })?;
            let grown = c.get(grown, Bounds::NATURAL);
            Ok(c.and(grown, vertices))
        };
        self.each_piece(vertices, grow, |c, piece| body(c, Operand::Mask(piece)))
    }

    /// For entries that are [`is_flat`].
    pub(super) fn sort_stored(&mut self, entries: &Operand, entry: Type, repeats: bool) -> Attempt<Operand> {
        let (width, copy) = (memory::width(&entry), self.copy(entries, entry)?);
        let (copy, list) = (self.finish_stored(copy)?, self.allot(2));
        self.store(list.into(), copy.start);
        self.store((list + 1).into(), copy.length);
        self.run_callout(Callout::Kernel(Kernel::Sort { list, width, repeats }));
        let length =
            if repeats { copy.length } else { self.load((list + 1).into(), copy.length.bounds.hull(Bounds::only(0))) };
        Ok(Stored { length, ..copy }.into())
    }

    pub(super) fn combine_sets(
        &mut self,
        operator: Collective,
        a: &Operand,
        b: &Operand,
        ty: &Type,
    ) -> Attempt<Operand> {
        if matches!(a, Operand::Mask(_)) || matches!(b, Operand::Mask(_)) {
            let (a, b) = (self.mask(a)?, self.mask(b)?);
            return Ok(Operand::Mask(self.combine_masks(operator, a, b)));
        }
        if operator == Collective::Union {
            return self.set_of(ty, |c, add| [a, b].into_iter().try_for_each(|side| c.each_entry(side, add)));
        }
        let mut kept = self.collector(field_type(ty, 0));
        self.each_entry(a, &mut |c, member| {
            let common = c.contains(b, &member, ty)?;
            let keep = if operator == Collective::Intersection { common } else { c.not(common) };
            c.when(keep, |c| c.push(&mut kept, member))
        })?;
        self.finish(kept)
    }

    /// Whether any of the truth values that `tests` hands over is true. It stops at the first.
    pub(super) fn exists(&mut self, tests: impl FnOnce(&mut Self, &mut Body<'_>) -> Attempt) -> Attempt<Word> {
        let found = self.variable(Word::ONE);
        self.escapable(|c, exit| {
            tests(c, &mut |c, truth| {
                let missed = c.not(as_word(&truth)?);
                c.leave_unless(missed, exit);
                Ok(())
            })?;
            c.set(found, Word::ZERO);
            Ok(())
        })?;
        Ok(self.get(found, Bounds::TRUTH))
    }
}

/// A graph's masks of neighbours with each edge running both ways, if every neighbour is a vertex that a mask can hold.
pub fn undirected(near: Vec<i64>) -> Option<Vec<i64>> {
    let fits = near.len() <= MASK_BITS as usize && near.iter().all(|mask| mask >> near.len() == 0);
    let with_reversed = |to: usize| (0..near.len()).fold(near[to], |mask, from| mask | (near[from] >> to & 1) << from);
    fits.then(|| (0..near.len()).map(with_reversed).collect())
}

/// Whether it is a number or a tuple of two or three, which are ordered as their words are.
pub fn is_flat(ty: &Type) -> bool {
    *ty == Type::Int
        || matches!(ty, Type::Tuple(fields) if (2..=3).contains(&fields.len()) && fields.iter().all(is_word))
}
