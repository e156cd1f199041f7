//! Compiles statements and queries.

use super::assembler::{Compiler, Label};
use super::clause::Forecast;
use super::expression::with_stack;
use crate::eval::code::{Code, Op};
use crate::program::{Comparison, Expr, ExprKind, Pattern, Program, Query, Script, Statement};
use crate::value::Value;

pub fn script(program: &Program, script: &Script) -> Code {
    let mut compiler = Compiler::new(&script.locals);
    let end = compiler.label();
    compiler.block(program, &script.statements, end);
    compiler.place(end);
    compiler.finish(None)
}

/// The first `skipped` rows get 0 in place of the expression's value.
pub fn query(query: &Query, skipped: u64) -> Code {
    let mut compiler = Compiler::new(&query.locals);
    let span = &query.expression.span;
    let (left, zero, one) = (compiler.temporary(), compiler.literal(Value::Int(0)), compiler.literal(Value::Int(1)));
    compiler.load(left, skipped.into(), span);
    compiler.clauses(&query.clauses, |this| {
        let variables = query.variables();
        let row = this.temporaries(variables.len() + 1);
        for (to, variable) in (row.first..).zip(&variables) {
            this.copy(to, variable.0, span);
        }
        let (value, evaluate, emit) = (row.first + row.count - 1, this.label(), this.label());
        if skipped > 0 {
            let comparison = Comparison::Equal;
            this.emit(Op::JumpIfCompared { comparison, a: left, b: zero, is: true, target: evaluate }, span);
            this.emit(Op::Subtract { to: left, a: left, b: one }, span);
            this.copy(value, zero, span);
            this.emit(Op::Jump(emit), span);
        }
        this.place(evaluate);
        this.assign(value, &query.expression);
        this.place(emit);
        this.emit(Op::EmitRow(row), span);
    });
    compiler.finish(None)
}

impl Compiler<'_> {
    fn block(&mut self, program: &Program, statements: &[Statement], exit: Label) {
        let scope = self.scope;
        for statement in statements {
            self.statement(program, statement, exit);
        }
        self.scope = scope;
    }

    fn statement(&mut self, program: &Program, statement: &Statement, exit: Label) {
        match statement {
            Statement::Define(constant) => self.emit(Op::Define(*constant), &program.constant(*constant).span),
            Statement::Let(pattern, value) => self.define(pattern, value),
            Statement::Print { span, values, clauses } => self.clauses(clauses, |this| {
                let values = this.operands(values);
                this.emit(Op::Print(values), span);
            }),
            Statement::Assert { span, condition, clauses } => {
                self.clauses(clauses, |this| this.assert(condition));
                self.emit(Op::Asserted, span);
            }
            Statement::Check { span, position, clauses } => self.clauses(clauses, |this| {
                let position = this.operand(position);
                this.emit(Op::Check(position), span);
            }),
            Statement::Repeat { count, body } => {
                let (next, last, done) = (self.temporary(), self.temporary(), self.label());
                self.load(next, Value::Int(1), &count.span);
                self.assign(last, count);
                let mut nest = self.open();
                self.count(&mut nest, &Pattern::Ignore, (next, last), Forecast::Nothing, &count.span);
                self.block(program, body, done);
                self.close(nest);
                self.place(done);
            }
            Statement::While { condition, body } => {
                let (test, done) = (self.label(), self.label());
                self.place(test);
                self.jump_if(condition, false, done);
                self.block(program, body, done);
                self.emit(Op::Jump(test), &condition.span);
                self.place(done);
            }
            Statement::BreakIf(condition) => self.jump_if(condition, true, exit),
        }
    }

    /// Tests each side of an `and` and each link of a comparison apart, so that a failure can show its sides.
    fn assert(&mut self, condition: &Expr) {
        let span = &condition.span;
        with_stack(|| match &condition.kind {
            ExprKind::And(first, second) => {
                self.assert(first);
                self.assert(second);
            }
            ExprKind::Compare(first, links) => {
                let mut a = self.operand(first);
                for &(comparison, ref side) in links {
                    let (b, holds) = (self.operand(side), self.label());
                    self.emit(Op::JumpIfCompared { comparison, a, b, is: true, target: holds }, span);
                    self.emit(Op::Fail { sides: Some((a, b)) }, span);
                    self.place(holds);
                    a = b;
                }
            }
            _ => {
                let holds = self.label();
                self.jump_if(condition, true, holds);
                self.emit(Op::Fail { sides: None }, span);
                self.place(holds);
            }
        });
    }
}
