//! Calls: those that recur, and those that are left to the evaluator. The normal form has written out all others.

use super::expression::as_word;
use super::{Bindings, Compiler, Owner, unsupported};
use crate::decline::Attempt;
use crate::jit::callout::{Argument, Call, Callee, Callout};
use crate::jit::memory::is_storable;
use crate::jit::operand::{Operand, is_word};
use crate::jit::routine::Request;
use crate::jit::word::Bounds;
use crate::program::{Expr, FunctionId};
use crate::value::Type;

impl Compiler<'_> {
    pub(super) fn call(&mut self, id: FunctionId, arguments: &[Expr], ty: &Type) -> Attempt<Operand> {
        let arguments = self.typed_values(arguments)?;
        match self.runtime.program.function(id).recursive {
            true => self.recur(id, &arguments, ty),
            false => self.call_out(Callee::Function(id), &arguments, ty),
        }
    }

    pub(super) fn body_of(&mut self, id: FunctionId, mut operands: Vec<Operand>) -> Attempt<Operand> {
        let function = &self.runtime.program.functions[id.0 as usize];
        for (operand, parameter) in operands.iter_mut().zip(&function.locals) {
            *operand = self.admit(operand, &parameter.ty)?;
        }
        let bindings = Bindings::new(Owner::Function(function.clone()), &operands);
        let result = self.with_bindings(bindings, |c| c.value(&function.body))?;
        self.admit(&result, &function.result)
    }

    pub(super) fn typed_values(&mut self, arguments: &[Expr]) -> Attempt<Vec<(Operand, Type)>> {
        arguments.iter().map(|argument| Ok((self.value(argument)?, argument.ty.clone()))).collect()
    }

    pub(super) fn run_callout(&mut self, callout: Callout) {
        self.callouts.push(callout);
        self.request(Request::Callout(self.callouts.len() - 1));
    }

    pub(super) fn call_out(&mut self, callee: Callee, arguments: &[(Operand, Type)], ty: &Type) -> Attempt<Operand> {
        let varying = arguments.iter().filter(|(operand, ty)| self.known(operand, ty).is_none());
        match varying.map(|(operand, _)| as_word(operand)).collect::<Attempt<Vec<_>>>() {
            Ok(key) if is_word(ty) && !key.is_empty() => {
                Ok(self.remembered(&key, ty, |c| as_word(&c.call_evaluator(callee, arguments, ty)?))?.into())
            }
            _ => self.call_evaluator(callee, arguments, ty),
        }
    }

    pub(super) fn call_evaluator(
        &mut self,
        callee: Callee,
        operands: &[(Operand, Type)],
        ty: &Type,
    ) -> Attempt<Operand> {
        let mut writer = self.writer();
        let mut arguments = Vec::new();
        for (operand, ty) in operands {
            arguments.push(match self.known(operand, ty) {
                Some(value) => Argument::Known(value),
                None => {
                    let at = self.allot(self.width(ty));
                    self.write(&mut writer, at.into(), operand, ty)?;
                    Argument::At(at, ty.clone())
                }
            });
        }
        if !is_storable(ty) {
            return unsupported("a call that gives positions");
        }
        let capacity = self.width(ty) + if is_word(ty) { 0 } else { self.assumptions.capacity };
        let result = self.allot(capacity);
        self.run_callout(Callout::Call(Call {
            callee,
            arguments,
            ty: ty.clone(),
            result,
            capacity,
            grid: self.assumptions.grid,
        }));
        Ok(self.read(result.into(), ty, Bounds::ANY))
    }
}
