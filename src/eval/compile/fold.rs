//! Fuses a built-in with its argument, so that neither a comprehension's list nor a position is built.

use super::assembler::Compiler;
use super::clause::Nest;
use crate::builtins::Builtin;
use crate::builtins::BuiltinId;
use crate::diagnostic::Span;
use crate::eval::code::{Gathering, Op, PrefetchedFold, Register};
use crate::program::{Clause, Comparison, Expr, ExprKind};
use crate::theory::Outcome;
use crate::value::{Arithmetic, Value};

/// How a built-in consumes the entries of a comprehension.
#[derive(Clone, Copy)]
enum Fold {
    Accumulate(Arithmetic, i64),
    Count,
    Length,
    /// Stops at the first entry that has this value, which is then the result.
    Until(bool),
    /// Keeps an entry that compares so with the best so far; with no comparison, stops at the first.
    Pick(Option<Comparison>),
}

impl Fold {
    fn of(builtin: &Builtin) -> Option<Self> {
        Some(match builtin.id {
            BuiltinId::Sum => Self::Accumulate(Arithmetic::Add, 0),
            BuiltinId::Product => Self::Accumulate(Arithmetic::Multiply, 1),
            BuiltinId::Xor => Self::Accumulate(Arithmetic::Xor, 0),
            BuiltinId::Count => Self::Count,
            BuiltinId::Len => Self::Length,
            BuiltinId::Any => Self::Until(true),
            BuiltinId::All => Self::Until(false),
            BuiltinId::First => Self::Pick(None),
            BuiltinId::Min => Self::Pick(Some(Comparison::Less)),
            BuiltinId::Max => Self::Pick(Some(Comparison::Greater)),
            _ => return None,
        })
    }
}

impl Compiler<'_> {
    /// Compiles `builtin(argument)` if the two fuse, and says whether they did.
    pub fn fuse(&mut self, to: Register, builtin: &'static Builtin, argument: &Expr, span: &Span) -> bool {
        match (&argument.kind, builtin.id, Fold::of(builtin)) {
            (ExprKind::Comprehension { clauses, entry }, _, Some(fold)) => {
                self.fold(to, (builtin, fold), clauses, entry, span);
            }
            (
                &ExprKind::Part(game, ref arguments),
                name @ (BuiltinId::Value | BuiltinId::Winning | BuiltinId::Losing),
                _,
            ) => {
                let (arguments, target) = (self.operands(arguments), self.label());
                let outcome = (name != BuiltinId::Value).then(|| Outcome::decided(name == BuiltinId::Losing));
                self.emit(Op::Prefetched { to, game, arguments, outcome, target }, span);
                self.emit(Op::Admit { game, arguments }, &argument.span);
                let op = match outcome {
                    None => Op::PartValue { to, game, arguments },
                    Some(outcome) => Op::PartIs { to, game, arguments, outcome },
                };
                self.emit(op, span);
                self.place(target);
            }
            (&ExprKind::Part(game, ref arguments), BuiltinId::Outcome, _) => {
                let arguments = self.operands(arguments);
                self.emit(Op::Admit { game, arguments }, &argument.span);
                self.emit(Op::PartOutcome { to, game, arguments }, span);
            }
            (_, BuiltinId::Len, _) => {
                let whole = self.operand(argument);
                self.emit(Op::Length { to, whole }, span);
            }
            _ => return false,
        }
        true
    }

    /// Lets a loop such as `sum(value(heap(n, 3)) for n in a..b)` take the values that an engine has ready in batches.
    fn fold_prefetched(&mut self, (total, fold): (Register, Fold), entry: &Expr, nest: &Nest) -> Option<()> {
        let (&Op::Count { variable, next, last, .. }, ExprKind::Builtin(question, part)) =
            (nest.innermost()?, &entry.kind)
        else {
            return None;
        };
        let gathering = match (fold, question.id) {
            (Fold::Accumulate(Arithmetic::Add, _), BuiltinId::Value) => Gathering::Sum,
            (Fold::Accumulate(Arithmetic::Xor, _), BuiltinId::Value) => Gathering::Xor,
            (Fold::Count, name @ (BuiltinId::Winning | BuiltinId::Losing)) => {
                Gathering::Count(Outcome::decided(name == BuiltinId::Losing))
            }
            _ => return None,
        };
        let &ExprKind::Part(game, ref arguments) = &part[0].kind else { return None };
        let counts = |argument: &Expr| matches!(argument.kind, ExprKind::Local(local) if local.0 == variable);
        let is_name = |argument: &Expr| {
            matches!(argument.kind, ExprKind::Local(_) | ExprKind::Literal(_) | ExprKind::Constant(_))
        };
        let counter = arguments.iter().position(counts).filter(|&at| arguments.iter().rposition(counts) == Some(at))?;
        let arguments = arguments.iter().all(is_name).then(|| self.operands(arguments))?;
        let fold = PrefetchedFold { total, gathering, game, arguments, counter, next, last, target: nest.skip };
        self.emit(Op::FoldPrefetched(Box::new(fold)), &entry.span);
        Some(())
    }

    fn fold(
        &mut self,
        to: Register,
        consumer: (&'static Builtin, Fold),
        clauses: &[Clause],
        entry: &Expr,
        span: &Span,
    ) {
        let (builtin, fold) = consumer;
        let (found, done) = (self.temporary(), self.label());
        match fold {
            Fold::Accumulate(_, identity) => self.load(to, Value::Int(identity), span),
            Fold::Count | Fold::Length => self.load(to, Value::Int(0), span),
            Fold::Until(stop) => self.load(to, Value::Bool(stop), span),
            Fold::Pick(_) => self.load(found, Value::Bool(false), span),
        }
        self.clauses_in_nest(clauses, |this, nest| {
            if let Some(Clause::For(..)) = clauses.last() {
                this.fold_prefetched((to, fold), entry, nest);
            }
            let (next, one) = (this.label(), this.literal(Value::Int(1)));
            match fold {
                Fold::Accumulate(Arithmetic::Add, _) => {
                    let b = this.operand(entry);
                    this.emit(Op::Add { to, a: to, b }, span);
                }
                Fold::Accumulate(operator, _) => {
                    let b = this.operand(entry);
                    this.emit(Op::Arithmetic { operator, to, a: to, b }, span);
                }
                Fold::Count => {
                    this.jump_if(entry, false, next);
                    this.emit(Op::Add { to, a: to, b: one }, span);
                }
                Fold::Length => {
                    this.operand(entry);
                    this.emit(Op::Add { to, a: to, b: one }, span);
                }
                Fold::Until(stop) => this.jump_if(entry, stop, done),
                Fold::Pick(None) => {
                    this.assign(to, entry);
                    this.emit(Op::Jump(done), span);
                }
                Fold::Pick(Some(comparison)) => {
                    let (a, keep) = (this.operand(entry), this.label());
                    this.emit(Op::JumpIf { flag: found, is: false, target: keep }, span);
                    this.emit(Op::JumpIfCompared { comparison, a, b: to, is: false, target: next }, span);
                    this.place(keep);
                    this.copy(to, a, span);
                    this.load(found, Value::Bool(true), span);
                }
            }
            this.place(next);
        });
        match fold {
            Fold::Until(stop) => self.load(to, Value::Bool(!stop), span),
            Fold::Pick(_) => {
                // The built-in words the error for an empty list.
                self.emit(Op::JumpIf { flag: found, is: true, target: done }, span);
                let arguments = self.temporaries(1);
                self.emit(Op::NewList { to: arguments.first }, span);
                self.emit(Op::Builtin { to, builtin, arguments }, span);
            }
            _ => {}
        }
        self.place(done);
    }
}
