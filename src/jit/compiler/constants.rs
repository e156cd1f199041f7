//! Working out at compile time what no move changes, and embedding it in the code.

use super::storage::MOST_FIELDS;
use super::{Compiler, unsupported};
use crate::decline::Attempt;
use crate::diagnostic::Result;
use crate::jit::callout::Failure;
use crate::jit::memory::{self, Image};
use crate::jit::operand::{Operand, Stored, field_type};
use crate::jit::stop::Stop;
use crate::jit::word::{Bounds, Word};
use crate::limits;
use crate::program::{ConstantId, Expr, LocalId};
use crate::value::{Type, Value};

/// A constant may lie in a branch that is never taken, so only this much work goes into it.
const MOST_STEPS: u64 = 20_000_000;

impl Compiler<'_> {
    pub fn embed(&mut self, value: &Value, ty: &Type) -> Attempt<Operand> {
        if let Some(number) = memory::word(value) {
            return Ok(Word::constant(number).into());
        }
        if let Value::Board(board) = value
            && let Some(bits) = self.assumptions.grid.bits(board)
        {
            return Ok(Operand::Board(super::bits::constant(&bits)));
        }
        if let Value::Range(range) = value
            && let Some((first, last)) = range.first().zip(range.last())
            && value.entry_count() > MOST_FIELDS
        {
            let word = |number: &Value| number.as_int().map(Word::constant);
            return Ok(match [word(&first), word(&last), word(range.step())] {
                [Some(first), Some(last), Some(step)] => Operand::Range { first, last, step },
                _ => Operand::Opaque(value.clone()),
            });
        }
        let Some(entries) = memory::entries(value) else { return Ok(Operand::Opaque(value.clone())) };
        let most = if matches!(value, Value::Tuple(_)) { usize::MAX } else { MOST_FIELDS + 1 };
        let entries: Vec<_> = entries.take(most).collect();
        if entries.len() < most {
            self.runtime.budget.spend(entries.len() as u64)?;
            return entries
                .iter()
                .enumerate()
                .map(|(index, entry)| self.embed(entry, &field_type(ty, index)))
                .collect();
        }
        Ok(self.embed_list(value, ty)?.map_or_else(|| Operand::Opaque(value.clone()), Operand::from))
    }

    /// `None` if it is not made of words.
    pub(super) fn embed_list(&mut self, list: &Value, ty: &Type) -> Attempt<Option<Stored>> {
        let Ok(image) = Image::of(list, ty, self.allotted, limits::COLLECTION, self.assumptions.grid) else {
            return Ok(None);
        };
        self.runtime.budget.reserve(image.words.len() * size_of::<i64>())?;
        let [start, length] = [image.words[0], image.words[1]].map(Word::constant);
        let bounds = image.bounds.unwrap_or(Bounds::only(0));
        self.embed_words(image.words);
        Ok(Some(Stored { start, length, entry: field_type(ty, 0), bounds, known: Some(list.clone()) }))
    }

    pub(super) fn embed_words(&mut self, words: Vec<i64>) -> usize {
        let at = self.allot(words.len());
        self.images.push((at, words));
        at
    }

    /// The value of an operand that is constant.
    pub(super) fn known(&self, operand: &Operand, ty: &Type) -> Option<Value> {
        match operand {
            Operand::Word(word) => Some(memory::from_word(word.known()?, ty)),
            Operand::Fields(fields) => {
                let values = fields.iter().enumerate().map(|(index, field)| self.known(field, &field_type(ty, index)));
                memory::assemble(values.collect::<Option<_>>()?, ty)
            }
            Operand::Stored(list) => list.known.clone(),
            Operand::Opaque(value) => Some(value.clone()),
            Operand::Range { first, last, step } => {
                let [first, last, step] = [first.known()?, last.known()?, step.known()?].map(Value::Int);
                Value::range(&first, &last, true, &step).ok()
            }
            Operand::Board(bits) if *ty == Type::Board => {
                let limbs = bits.iter().map(|limb| limb.known()).collect::<Option<Vec<_>>>()?;
                Some(self.assumptions.grid.board(&limbs).into())
            }
            Operand::Mask(_) | Operand::Board(_) | Operand::Planes(_) | Operand::Sum(_) => None,
        }
    }

    /// The value of `expression`, if all that it reads is constant.
    pub(super) fn fold(&mut self, expression: &Expr) -> Attempt<Option<Operand>> {
        let free = expression.free_locals();
        if expression.ty.mentions(&Type::Position) || !free.iter().all(|&local| self.is_constant(local)) {
            return Ok(None);
        }
        let mut bindings = Vec::new();
        for local in free {
            let operand = self.local(local)?;
            let Some(value) = self.known(&operand, &self.bindings.locals()[local.index()].ty) else { return Ok(None) };
            bindings.push((local, value));
        }
        let (runtime, locals) = (self.runtime, self.bindings.locals());
        let evaluate = || runtime.machine.evaluate(expression, locals, &bindings, runtime.oracle);
        match runtime.budget.within(MOST_STEPS, evaluate).transpose() {
            Some(result) => self.embed_result(result, &expression.ty).map(Some),
            None => unsupported("a constant that takes so long"),
        }
    }

    pub(super) fn is_constant(&self, local: LocalId) -> bool {
        self.sources(local).iter().all(|source| {
            let operand = self.bindings.bound[source.index()].as_ref();
            operand.is_some_and(|operand| {
                operand.is_in_registers() && operand.words().iter().all(|word| word.known().is_some())
            })
        })
    }

    /// `local` itself, or if it is a `let` that is still to be evaluated, the bound locals that it rests on.
    pub(super) fn sources(&self, local: LocalId) -> Vec<LocalId> {
        let (mut pending, mut seen, mut sources) = (vec![local], vec![local], Vec::new());
        while let Some(local) = pending.pop() {
            let game = self.bindings.game().filter(|_| self.bindings.bound[local.index()].is_none());
            let Some(read) = game.and_then(|game| Some(game.lets[game.let_of(local)?].value.free_locals())) else {
                sources.push(local);
                continue;
            };
            let fresh: Vec<_> = read.into_iter().filter(|local| !seen.contains(local)).collect();
            seen.extend(&fresh);
            pending.extend(fresh);
        }
        sources
    }

    pub(super) fn constant(&mut self, id: ConstantId, ty: &Type) -> Attempt<Operand> {
        if let Some(operand) = self.constants.get(&id) {
            return Ok(operand.clone());
        }
        let result = self.runtime.machine.constant(id, self.runtime.oracle);
        let evaluated = result.is_ok();
        let operand = self.embed_result(result, ty)?;
        if evaluated {
            self.constants.insert(id, operand.clone());
        }
        Ok(operand)
    }

    /// An error in the rules counts only if the code gets here.
    fn embed_result(&mut self, result: Result<Value>, ty: &Type) -> Attempt<Operand> {
        match result.map_err(Failure::from) {
            Ok(value) => self.embed(&value, ty),
            Err(Failure::Budget(error)) => Err(error.into()),
            Err(_) => Ok(self.fail(ty)),
        }
    }

    /// Stops the code here, and gives a value to go on compiling with.
    pub(super) fn fail(&mut self, ty: &Type) -> Operand {
        self.guard(Word::ZERO, Stop::Failed);
        Operand::placeholder(ty)
    }
}
