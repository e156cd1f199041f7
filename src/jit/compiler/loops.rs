//! Loops over collections. A list that is only looped over is never built.

use super::clauses::{Goal, Step, is_fused};
use super::lists::present;
use super::storage::MOST_FIELDS;
use super::{Body, Compiler, require_simple, unsupported};
use crate::builtins::{Builtin, BuiltinId};
use crate::decline::Attempt;
use crate::jit::callout::Callee;
use crate::jit::operand::{Operand, field_type};
use crate::jit::word::{Bounds, Word};
use crate::program::{Clause, Expr, ExprKind, Pattern};
use crate::value::{Type, Value};

/// The longest range that is unrolled.
const UNROLLED_RANGE: i64 = 16;

/// The largest size of `subsets` that gets a loop for each entry.
const MOST_PICKED: i64 = 6;

/// A goal that takes its bindings in any order.
struct Unordered<F>(F);

impl<F: FnMut(&mut Compiler<'_>) -> Attempt> Goal for Unordered<F> {
    fn reach(&mut self, compiler: &mut Compiler<'_>) -> Attempt {
        self.0(compiler)
    }

    fn is_ordered(&self) -> bool {
        false
    }
}

impl Compiler<'_> {
    /// Emits `body` for each entry of `list`.
    pub(super) fn each(&mut self, list: &Expr, body: &mut Body<'_>) -> Attempt {
        require_simple(&list.ty)?;
        let folded = if is_fused(list) { self.fold(list)? } else { Some(self.value(list)?) };
        match folded {
            Some(operand) => self.each_entry(&operand, &mut |c, entry| body(c, present(entry, &list.ty))),
            None => self.nested(&list.span, |c| c.each_fused(list, body)),
        }
    }

    /// [`Self::each`] in any order. Digits then come lowest first, and need no buffer.
    pub(super) fn each_unordered(&mut self, list: &Expr, body: &mut Body<'_>) -> Attempt {
        if !self.is_quicker_unordered(list) {
            return self.each(list, body);
        }
        let game = self.bindings.game();
        self.nested(&list.span, |c| match (&list.kind, &game) {
            (ExprKind::Builtin(_, arguments), _) => {
                let (number, base) = (c.word(&arguments[0])?, c.word(&arguments[1])?);
                c.each_digit_from_lowest(number, base, body)
            }
            (ExprKind::Comprehension { clauses, entry }, _) => {
                let goal = |c: &mut Compiler<'_>| c.value(entry).and_then(|entry| body(c, entry));
                c.steps(&Step::all(clauses), &mut Unordered(goal))
            }
            (&ExprKind::Local(local), Some(game)) if let Some(line) = game.let_of(local) => {
                c.each_unordered(&game.lets[line].value, body)
            }
            _ => c.each(list, body),
        })
    }

    /// Whether `list` is digits, or is made from them in one loop. A game's `let` of that kind is worked out again for
    /// each use outside loops, which is quicker than keeping it.
    pub(super) fn is_quicker_unordered(&self, list: &Expr) -> bool {
        let is_digits =
            |list: &Expr| matches!(list.kind, ExprKind::Builtin(builtin, _) if builtin.id == BuiltinId::Digits);
        let is_from_digits = |list: &Expr| match &list.kind {
            ExprKind::Comprehension { clauses, entry } if let [Clause::For(_, source), rest @ ..] = &clauses[..] => {
                let is_cheap = |clause: &Clause| matches!(clause, Clause::If(test) if self.is_harmless(test));
                is_digits(source) && rest.iter().all(is_cheap) && self.is_harmless(entry)
            }
            _ => is_digits(list),
        };
        match (&list.kind, self.bindings.game()) {
            (&ExprKind::Local(local), Some(game))
                if self.loops == 0 && self.bindings.bound[local.index()].is_none() =>
            {
                let line = game.let_of(local).map(|line| &game.lets[line]);
                line.is_some_and(|line| matches!(line.pattern, Pattern::Bind(_)) && is_from_digits(&line.value))
            }
            _ => is_from_digits(list),
        }
    }

    fn each_fused(&mut self, list: &Expr, body: &mut Body<'_>) -> Attempt {
        match &list.kind {
            ExprKind::List(entries) => self.values(entries)?.into_iter().try_for_each(|entry| body(self, entry)),
            ExprKind::Comprehension { clauses, entry } => self.clauses(clauses, |c| {
                let entry = c.value(entry)?;
                body(c, entry)
            }),
            ExprKind::Builtin(builtin, lists) if builtin.id == BuiltinId::Zip => self.each_zipped(lists, body),
            ExprKind::Builtin(builtin, lists) if builtin.id == BuiltinId::List => self.each(&lists[0], body),
            ExprKind::Builtin(builtin, arguments) if builtin.id != BuiltinId::Enumerate => {
                let operands = self.typed_values(arguments)?;
                self.each_piece_of(builtin, &operands, &list.ty, body)
            }
            ExprKind::Builtin(_, lists) => {
                let operand = self.value(&lists[0])?;
                self.each_indexed(&operand, &mut |c, index, entry| {
                    body(c, Operand::from_iter([index.into(), present(entry, &lists[0].ty)]))
                })
            }
            _ => unsupported("this loop"),
        }
    }

    /// The entries of the built-ins that make pieces of a whole.
    fn each_piece_of(
        &mut self,
        builtin: &'static Builtin,
        operands: &[(Operand, Type)],
        ty: &Type,
        body: &mut Body<'_>,
    ) -> Attempt {
        match (builtin.id, operands) {
            (BuiltinId::Regions, [(Operand::Board(bits), _)]) => self.each_region(bits, body),
            (BuiltinId::Placements, [(Operand::Board(bits), _), (shape, _)]) => match self.known(shape, &Type::Board) {
                Some(Value::Board(shape)) if shape.len() > 0 => self.each_placement(bits, &shape, body),
                _ => self.board(shape).and_then(|shape| self.each_placement_of(bits, &shape, body)),
            },
            (BuiltinId::Components, [(Operand::Mask(vertices), _), (near, near_type)])
                if let Some(near) = self.undirected(near, near_type) =>
            {
                self.each_component(vertices, &near, body)
            }
            (BuiltinId::Split, [(text, _), (separator, _)]) => self.each_split(text, separator, body),
            (BuiltinId::Subsets, [(list, list_type), (Operand::Word(size), _)])
                if let Some(size @ 0..=MOST_PICKED) = size.known() =>
            {
                let list = self.indexable(list, list_type)?;
                self.each_subset((&list, list_type), Word::ZERO, (&[], size as usize), body)
            }
            _ => {
                let pieces = self.call_out(Callee::Builtin(builtin), operands, ty)?;
                self.each_entry(&pieces, body)
            }
        }
    }

    /// Each way to fill `picked` up to `size` with entries from the index `from` on.
    fn each_subset(
        &mut self,
        (list, ty): (&Operand, &Type),
        from: Word,
        (picked, size): (&[Operand], usize),
        body: &mut Body<'_>,
    ) -> Attempt {
        if picked.len() == size {
            return body(self, picked.iter().cloned().collect());
        }
        let length = self.length(list)?;
        let last = self.subtract(length, (size - picked.len()).into());
        self.count(from, last, |c, index| {
            let (entry, next) = (present(c.entry(list, index, ty)?, ty), c.add(index, Word::ONE));
            c.each_subset((list, ty), next, (&[picked, &[entry]].concat(), size), body)
        })
    }

    fn each_zipped(&mut self, lists: &[Expr], body: &mut Body<'_>) -> Attempt {
        let mut operands = self.typed_values(lists)?;
        let mut length = Word::constant(i64::MAX);
        for (operand, _) in &operands {
            let own = self.length(operand)?;
            length = self.minimum(length, own);
        }
        let indices = Operand::Range { first: Word::ZERO, last: self.subtract(length, Word::ONE), step: Word::ONE };
        if self.unrolled(&indices, usize::MAX).is_none() {
            for (operand, ty) in &mut operands {
                *operand = self.indexable(operand, ty)?;
            }
        }
        self.each_indexed(&indices, &mut |c, index, _| {
            let fields = operands.iter().map(|(operand, ty)| Ok(present(c.entry(operand, index, ty)?, ty)));
            let tuple = fields.collect::<Attempt<Operand>>()?;
            body(c, tuple)
        })
    }

    /// Builds a list that could also have been looped over.
    pub(super) fn collect(&mut self, list: &Expr) -> Attempt<Operand> {
        let mut entries = self.collector(field_type(&list.ty, 0));
        self.each_fused(list, &mut |c, entry| c.push(&mut entries, entry))?;
        self.finish(entries)
    }

    /// Emits `body` for each entry as the collection keeps it.
    pub fn each_entry(&mut self, list: &Operand, body: &mut Body<'_>) -> Attempt {
        self.deeper(|c| match (c.unrolled(list, usize::MAX), list) {
            (Some(entries), _) => c.each_unrolled(entries, body),
            (None, Operand::Fields(fields)) if fields.iter().all(|field| matches!(field, Operand::Word(_))) => {
                let stored = c.stored(list, &Type::list(Type::Int))?;
                c.each_looped(&stored.into(), body)
            }
            (None, Operand::Fields(fields)) => c.each_unrolled(fields.to_vec(), body),
            (None, _) => c.each_looped(list, body),
        })
    }

    pub fn each_indexed(
        &mut self,
        list: &Operand,
        body: &mut dyn FnMut(&mut Compiler<'_>, Word, Operand) -> Attempt,
    ) -> Attempt {
        let (counter, depth) = (self.variable(Word::ZERO), self.depth);
        let (bounds, mut place) = (Bounds::new(0, self.length(list)?.bounds.high.max(1) - 1), 0);
        self.each_entry(list, &mut |c, entry| {
            let index =
                if c.depth == depth { Word::constant(place) } else { c.advance(counter, Word::ONE).within(bounds) };
            place += 1;
            body(c, index, entry)
        })
    }

    /// The entries, if they are known in number and few enough to copy the code for each.
    pub(super) fn unrolled(&mut self, list: &Operand, most_copies: usize) -> Option<Vec<Operand>> {
        let entries: Vec<_> = match list {
            Operand::Fields(fields) => fields.to_vec(),
            Operand::Planes(list) => {
                let length = list.length.known().filter(|&length| length <= MOST_FIELDS as i64)?;
                (0..length).map(|index| self.symbol_at(list, Word::constant(index)).into()).collect()
            }
            Operand::Range { first, last, step } => {
                let (first, last, step) = (first.known()?, last.known()?, step.known().filter(|&step| step != 0)?);
                let numbers = std::iter::successors(Some(first), |number| number.checked_add(step));
                let numbers = numbers.take_while(|&number| if step > 0 { number <= last } else { number >= last });
                let numbers: Vec<_> =
                    numbers.take(UNROLLED_RANGE as usize + 1).map(|n| Word::constant(n).into()).collect();
                Some(numbers).filter(|numbers| numbers.len() <= UNROLLED_RANGE as usize)?
            }
            _ => return None,
        };
        (entries.len() < 2 || self.copies * entries.len() <= self.assumptions.copies.min(most_copies))
            .then_some(entries)
    }

    pub(super) fn each_unrolled(&mut self, entries: Vec<Operand>, body: &mut Body<'_>) -> Attempt {
        let outer = self.copies;
        self.copies = outer.saturating_mul(entries.len()).min(usize::MAX >> 16);
        entries.into_iter().try_for_each(|entry| body(self, entry))?;
        self.copies = outer;
        Ok(())
    }

    pub(super) fn each_looped(&mut self, list: &Operand, body: &mut Body<'_>) -> Attempt {
        match *list {
            Operand::Range { first, last, step: Word::ONE } => {
                self.count(first, last, |c, entry| body(c, entry.into()))
            }
            Operand::Mask(ref mask) => self.each_bit(mask, &mut |c, member| body(c, member.into())),
            Operand::Board(ref bits) => self.each_bit(bits, &mut |c, place| {
                let cell = c.cell_at(place);
                body(c, cell)
            }),
            Operand::Opaque(ref large @ Value::Board(_)) => {
                let cells = self.embed(&Value::list(large.entries().collect()), &Type::list(Type::cell()))?;
                self.each_entry(&cells, body)
            }
            _ => {
                let length = self.length(list)?;
                self.count_below(length, |c, index| {
                    let entry = c.entry(list, index, &Type::Never)?;
                    body(c, entry)
                })
            }
        }
    }
}
