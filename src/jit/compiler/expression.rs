//! Expressions, names, and the joining of two branches' values.

use cranelift_codegen::ir::{condcodes::IntCC, types::I64};

use super::domain::Beyond;
use super::{Compiler, require_simple, unsupported};
use crate::decline::Attempt;
use crate::jit::operand::{Operand, field_type, is_word};
use crate::jit::stop::Stop;
use crate::jit::word::{Bounds, Word};
use crate::program::{Expr, ExprKind, LocalId, Pattern};
use crate::shape::is_harmless;
use crate::value::{Collective, Type};

/// In one value. Lists that share their entries can double it with each line of the rules.
const MOST_PIECES: usize = 1 << 16;

impl Compiler<'_> {
    pub(super) fn value(&mut self, expression: &Expr) -> Attempt<Operand> {
        self.nested(&expression.span, |c| {
            use ExprKind::*;
            require_simple(&expression.ty)?;
            // The other kinds fold by themselves, and more cheaply.
            let foldable = matches!(
                expression.kind,
                Collective(..) | Set(_) | Comprehension { .. } | Slice { .. } | With { .. } | Call(..) | Builtin(..)
            );
            let operand = match if foldable { c.fold(expression)? } else { None } {
                Some(folded) => folded,
                None => c.compute(expression)?,
            };
            if operand.has_more_pieces_than(MOST_PIECES) { unsupported("so large a value") } else { Ok(operand) }
        })
    }

    pub(super) fn values<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expr>) -> Attempt<Vec<Operand>> {
        expressions.into_iter().map(|expression| self.value(expression)).collect()
    }

    pub(super) fn word(&mut self, expression: &Expr) -> Attempt<Word> {
        as_word(&self.value(expression)?)
    }

    fn compute(&mut self, expression: &Expr) -> Attempt<Operand> {
        let ty = &expression.ty;
        Ok(match &expression.kind {
            ExprKind::Literal(value) => self.embed(value, ty)?,
            ExprKind::Local(local) => self.local(*local)?,
            ExprKind::Constant(id) => self.constant(*id, ty)?,
            ExprKind::Negate(a) => {
                let a = self.word(a)?;
                self.subtract(Word::ZERO, a).into()
            }
            ExprKind::Arithmetic(operator, a, b) => {
                let (a, b) = (self.word(a)?, self.word(b)?);
                self.arithmetic(*operator, a, b)?.into()
            }
            ExprKind::Collective(operator, a, b) if let Some(universe) = self.universe_of(ty) => {
                universe.operand(self.combine_masks(*operator, (a, b), universe)?)
            }
            ExprKind::Set(_) if let Some(universe) = self.universe_of(ty) => {
                universe.operand(self.bits_of_members(expression, universe, Beyond::Stop)?)
            }
            ExprKind::Collective(operator, a, b) => {
                let is_filter = matches!(operator, Collective::Difference | Collective::Intersection);
                let (a, b) = (self.value(a)?, if is_filter { self.haystack(b)? } else { self.value(b)? });
                match operator {
                    Collective::Join => self.join(&a, &b, ty)?,
                    Collective::Repeat => self.repeat(&a, &b, ty)?,
                    _ => self.combine_sets(*operator, &a, &b, ty)?,
                }
            }
            ExprKind::Compare(first, rest) => {
                let left = self.value(first)?;
                self.chain(&left, &first.ty, rest)?.into()
            }
            ExprKind::Not(a) => {
                let a = self.word(a)?;
                self.not(a).into()
            }
            ExprKind::And(a, b) => self.conditional(a, [Some(b), None], ty)?,
            ExprKind::Or(a, b) => self.conditional(a, [None, Some(b)], ty)?,
            ExprKind::If(condition, yes, no) => self.conditional(condition, [Some(yes), Some(no)], ty)?,
            ExprKind::Let { pattern, value, body } => {
                self.define(pattern, value)?;
                self.value(body)?
            }
            ExprKind::Tuple(fields) => self.values(fields)?.into_iter().collect(),
            ExprKind::List(_) | ExprKind::Comprehension { .. } => self.collect(expression)?,
            ExprKind::Set(members) => {
                let members: Operand = self.values(members)?.into_iter().collect();
                self.set_of(ty, |c, add| c.each_entry(&members, add))?
            }
            ExprKind::Field(tuple, index) => match self.value(tuple)? {
                Operand::Fields(fields) if *index < fields.len() => fields[*index].clone(),
                _ => return unsupported("this tuple"),
            },
            ExprKind::Range { from, to, inclusive, step } => self.range(from, to, *inclusive, step.as_deref())?,
            ExprKind::Index(whole, index) => {
                let (list, index) = (self.value(whole)?, self.word(index)?);
                self.index(&list, index, &whole.ty)?
            }
            ExprKind::Slice { whole, from, to, inclusive } => self.slice(whole, from, to.as_deref(), *inclusive)?,
            ExprKind::With { whole, path, update, value } => {
                let list = self.value(whole)?;
                let path = path.iter().map(|index| self.word(index)).collect::<Attempt<Vec<_>>>()?;
                let value = self.value(value)?;
                self.with(&list, &path, *update, &value, ty)?
            }
            ExprKind::Part(..) | ExprKind::Sum(_) | ExprKind::SumOf(_) | ExprKind::Copies(..) => {
                self.position(expression)?
            }
            ExprKind::Call(function, arguments) => self.call(*function, arguments, ty)?,
            ExprKind::Builtin(builtin, arguments) => self.builtin(expression, builtin, arguments)?,
        })
    }

    /// `if`, and with a missing arm, which stands for the condition's own value, `and` and `or`.
    fn conditional(&mut self, condition: &Expr, arms: [Option<&Expr>; 2], ty: &Type) -> Attempt<Operand> {
        let condition = self.word(condition)?;
        let arm = |c: &mut Self, truth: bool| match arms[usize::from(!truth)] {
            Some(arm) => c.value(arm),
            None => Ok(Word::constant(truth.into()).into()),
        };
        if condition.known().is_none() && is_word(ty) && arms.iter().flatten().all(|arm| self.is_harmless(arm)) {
            let (yes, no) = (arm(self, true)?, arm(self, false)?);
            return self.pick(condition, &yes, &no, ty);
        }
        self.choose(condition, ty, arm)
    }

    /// Whether `expression` is cheap, and can be evaluated where the rules would not, with no fear but an overflow.
    pub(super) fn is_harmless(&self, expression: &Expr) -> bool {
        let game = self.bindings.game();
        is_harmless(expression, &|local| {
            let pending = game.as_ref().filter(|_| self.bindings.bound[local.index()].is_none());
            pending.and_then(|game| Some(&game.lets[game.let_of(local)?].value))
        })
    }

    /// The value of the arm that `condition` selects. Only that arm runs.
    pub(super) fn choose(
        &mut self,
        condition: Word,
        ty: &Type,
        mut arm: impl FnMut(&mut Self, bool) -> Attempt<Operand>,
    ) -> Attempt<Operand> {
        if let Some(known) = condition.known() {
            return arm(self, known != 0);
        }
        let [yes, no, yes_end, no_end, after] = std::array::from_fn(|_| self.builder.create_block());
        self.fork(condition, yes, no);
        let mut values = Vec::new();
        for (start, end, truth) in [(yes, yes_end, true), (no, no_end, false)] {
            self.builder.switch_to_block(start);
            values.push(self.scope(|c| arm(c, truth))?);
            self.jump(end);
        }
        // Only now is it known which form suits both.
        let mut conformed = Vec::new();
        for (end, own, other) in [(yes_end, &values[0], &values[1]), (no_end, &values[1], &values[0])] {
            self.builder.switch_to_block(end);
            let operand = self.conform(own, other, ty)?;
            self.jump_with(after, &operand.words());
            conformed.push(operand);
        }
        self.builder.switch_to_block(after);
        let mut words = (conformed[0].words().into_iter().zip(conformed[1].words()))
            .map(|(a, b)| Word::new(self.builder.append_block_param(after, I64), a.bounds.hull(b.bounds)));
        Ok(conformed[0].with_words(&conformed[1], &mut words))
    }

    /// One of two values that are both at hand.
    pub(super) fn pick(&mut self, condition: Word, yes: &Operand, no: &Operand, ty: &Type) -> Attempt<Operand> {
        if let Some(known) = condition.known() {
            return Ok(if known != 0 { yes } else { no }.clone());
        }
        let (yes, no) = (self.conform(yes, no, ty)?, self.conform(no, yes, ty)?);
        let mut words = yes.words().into_iter().zip(no.words()).map(|(a, b)| self.select(condition, a, b));
        Ok(yes.with_words(&no, &mut words))
    }

    /// `own` in a form that `other` can take too.
    fn conform(&mut self, own: &Operand, other: &Operand, ty: &Type) -> Attempt<Operand> {
        match (own, other) {
            (Operand::Word(_), Operand::Word(_)) | (Operand::Range { .. }, Operand::Range { .. }) => Ok(own.clone()),
            (Operand::Fields(a), Operand::Fields(b)) if a.len() == b.len() => {
                let pairs = a.iter().zip(b.iter()).enumerate();
                pairs.map(|(index, (a, b))| self.conform(a, b, &field_type(ty, index))).collect()
            }
            _ if let Some(universe) = self.shared_universe(own, other, ty) => {
                let mut bits = self.bits_of(own, universe, Beyond::Stop)?;
                bits.resize(self.size_of(universe).div_ceil(64), Word::ZERO);
                Ok(universe.operand(bits))
            }
            _ if let Some(coding) = self.shared_coding(own, other) => Ok(self.spelt(own, &coding)?.into()),
            _ if matches!(ty, Type::List(_) | Type::Set(_) | Type::Str) => Ok(self.stored(own, ty)?.into()),
            _ => unsupported("a choice between such values"),
        }
    }

    pub(super) fn define(&mut self, pattern: &Pattern, value: &Expr) -> Attempt {
        let value = self.value(value)?;
        self.bind(pattern, value)
    }

    pub(super) fn bind(&mut self, pattern: &Pattern, value: Operand) -> Attempt {
        match (pattern, value) {
            (Pattern::Ignore, _) => {}
            (Pattern::Bind(local), value) => self.bindings.bound[local.index()] = Some(value),
            (Pattern::Tuple(patterns), Operand::Fields(fields)) if patterns.len() == fields.len() => {
                for (pattern, field) in patterns.iter().zip(fields.iter()) {
                    self.bind(pattern, field.clone())?;
                }
            }
            _ => return unsupported("this pattern"),
        }
        Ok(())
    }

    /// A game's `let` is evaluated where it is first read.
    pub(super) fn local(&mut self, local: LocalId) -> Attempt<Operand> {
        if self.bindings.bound[local.index()].is_none()
            && let Some(game) = self.bindings.game()
            && let Some(line) = game.let_of(local).map(|index| &game.lets[index])
        {
            let once = self.loops > 0 && self.bindings.outermost && !self.is_harmless(&line.value);
            let value = if once { self.value_once(&line.value)? } else { self.value(&line.value)? };
            self.bind(&line.pattern, value)?;
        }
        self.bindings.bound[local.index()].clone().map_or_else(|| unsupported("this name"), Ok)
    }

    /// Inside a loop, the value of an expression that is the same for the whole position.
    fn value_once(&mut self, expression: &Expr) -> Attempt<Operand> {
        if let Some(folded) = self.fold(expression)? {
            return Ok(folded);
        }
        if expression.ty.mentions(&Type::Position) {
            return self.value(expression);
        }
        // A variable is zero until it is set.
        let done = self.builder.declare_var(I64);
        let evaluated_for = self.get(done, Bounds::NATURAL);
        let pending = self.compare(IntCC::NotEqual, evaluated_for, self.serial);
        let (mut form, mut kept) = (Operand::placeholder(&expression.ty), Vec::new());
        self.when(pending, |c| {
            form = c.value(expression)?;
            kept = form.words().into_iter().map(|word| (c.variable(word), word.bounds)).collect();
            c.set(done, c.serial);
            Ok(())
        })?;
        Ok(form.with_words(&form, &mut kept.into_iter().map(|(variable, bounds)| self.get(variable, bounds))))
    }

    /// Checks the `nat`s of a declared type.
    pub(super) fn admit(&mut self, operand: &Operand, declared: &Type) -> Attempt<Operand> {
        match operand {
            _ if !declared.mentions(&Type::Nat) => {}
            Operand::Word(word) => return Ok(self.confine(*word, Bounds::NATURAL, Stop::Failed).into()),
            Operand::Fields(fields) => {
                return fields
                    .iter()
                    .enumerate()
                    .map(|(index, field)| self.admit(field, &field_type(declared, index)))
                    .collect();
            }
            Operand::Mask(_) | Operand::Board(_) => {}
            Operand::Planes(list) if list.coding.alphabet.bounds().low >= 0 => {}
            Operand::Stored(list) if list.bounds.low >= 0 => {}
            _ => self.each_entry(operand, &mut |c, entry| c.admit(&entry, &field_type(declared, 0)).map(drop))?,
        }
        Ok(operand.clone())
    }
}

pub fn as_word(operand: &Operand) -> Attempt<Word> {
    match operand {
        Operand::Word(word) => Ok(*word),
        _ => unsupported("an integer of more than 64 bits"),
    }
}
