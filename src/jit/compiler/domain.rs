//! A loop whose entries are the bits of a set, and the conditions that can be put to all of them at once.
//!
//! Such a condition is made of expressions that grow by one with a coordinate of the entry. They are worked out for
//! the entry at place 0, and that gives the distance by which a set is to be shifted.

use std::rc::Rc;

use cranelift_codegen::ir::condcodes::IntCC;

use crate::jit::operand::{Bits, Operand, Planes};
use crate::jit::word::Word;
use crate::program::{Expr, ExprKind, LocalId, Pattern};
use crate::value::{Arithmetic, Type, Value};

/// What the bits of a set stand for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Universe {
    Numbers,
    /// Of a set, which lie in the grid as cells do.
    Pairs,
    Cells,
}

impl Universe {
    pub fn operand(self, bits: Bits) -> Operand {
        if self == Self::Numbers { Operand::Mask(bits) } else { Operand::Board(bits) }
    }
}

/// What becomes of a member that has no bit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Beyond {
    Stop,
    /// The set only serves to take members away or to keep them, so such a one changes nothing.
    Ignore,
    /// As `Ignore`, and a cell that no board can hold is no error either.
    Clip,
}

/// The entry that a place stands for.
#[derive(Clone)]
pub enum Entries {
    /// The place itself, added to this number.
    Numbers(Word),
    Cells,
    /// What a list or string of this type has there, in a pair with the place if it is `enumerated`.
    Of {
        planes: Rc<Planes>,
        ty: Type,
        enumerated: bool,
    },
}

/// `slopes` times the coordinates of an entry, plus a number that is the same for all entries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Linear {
    pub slopes: [i64; 2],
    /// That number, if the text gives it.
    pub constant: Option<i64>,
}

/// What a name that differs from entry to entry holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Number(Linear),
    /// The entry's cell, moved by some step.
    Cell,
    /// The entry of [`Entries::Of`].
    Symbol,
    Other,
}

#[derive(Clone)]
pub struct Domain {
    pub pattern: Pattern,
    pub entries: Entries,
    pub names: Vec<(LocalId, Meaning)>,
    /// Those that a condition binds, to the same for all entries. They have no value yet when it is planned.
    pub inner: Vec<LocalId>,
    /// The `where` clauses to be bound along with the pattern.
    pub definitions: Vec<(Pattern, Expr)>,
}

pub const ALONG: [[i64; 2]; 2] = [[1, 0], [0, 1]];

impl Domain {
    pub fn new(pattern: &Pattern, entries: Entries) -> Self {
        let axis = |axis: usize| Meaning::Number(Linear { slopes: ALONG[axis], constant: Some(0) });
        let (whole, fields) = match entries {
            Entries::Numbers(_) => (axis(0), [Meaning::Other; 2]),
            Entries::Cells => (Meaning::Cell, [axis(0), axis(1)]),
            Entries::Of { enumerated: false, .. } => (Meaning::Symbol, [Meaning::Other; 2]),
            Entries::Of { .. } => (Meaning::Other, [axis(0), Meaning::Symbol]),
        };
        let mut domain =
            Self { pattern: pattern.clone(), entries, names: Vec::new(), inner: Vec::new(), definitions: Vec::new() };
        domain.name(pattern, whole, fields);
        domain
    }

    fn name(&mut self, pattern: &Pattern, whole: Meaning, fields: [Meaning; 2]) {
        match pattern {
            Pattern::Tuple(patterns) => {
                for (pattern, meaning) in
                    patterns.iter().zip(fields.into_iter().chain(std::iter::repeat(Meaning::Other)))
                {
                    self.name(pattern, meaning, [Meaning::Other; 2]);
                }
            }
            _ => self.names.extend(pattern.locals().into_iter().map(|local| (local, whole))),
        }
    }

    /// Takes note of `where pattern = value`.
    pub fn define(&mut self, pattern: &Pattern, value: &Expr) {
        self.inner.extend(pattern.locals());
        if self.varies(value) {
            let fields = ALONG.map(|slopes| Meaning::Number(Linear { slopes, constant: None }));
            match self.is_moved_cell(value) {
                true => self.name(pattern, Meaning::Cell, fields),
                false => {
                    self.name(pattern, self.linear(value).map_or(Meaning::Other, Meaning::Number), [Meaning::Other; 2])
                }
            }
        }
    }

    pub fn has_cells(&self) -> bool {
        matches!(self.entries, Entries::Cells)
    }

    pub fn meaning(&self, expression: &Expr) -> Option<Meaning> {
        let ExprKind::Local(local) = expression.kind else { return None };
        self.names.iter().find(|name| name.0 == local).map(|name| name.1)
    }

    pub fn varies(&self, expression: &Expr) -> bool {
        expression.descendants().any(|inner| self.meaning(inner).is_some())
    }

    /// For a short expression.
    pub fn linear(&self, expression: &Expr) -> Option<Linear> {
        let sum = |a: Linear, b: Linear, sign: i64| Linear {
            slopes: [0, 1].map(|axis| a.slopes[axis].saturating_add(b.slopes[axis].saturating_mul(sign))),
            constant: a.constant.zip(b.constant).and_then(|(a, b)| a.checked_add(b.checked_mul(sign)?)),
        };
        let fixed = |constant| Linear { slopes: [0; 2], constant };
        let linear = match &expression.kind {
            _ if expression.ty != Type::Int => return None,
            ExprKind::Literal(Value::Int(number)) => fixed(Some(*number)),
            _ if !self.varies(expression) => fixed(None),
            ExprKind::Local(_) if let Some(Meaning::Number(linear)) = self.meaning(expression) => linear,
            ExprKind::Field(cell, axis) if self.is_moved_cell(cell) => Linear { slopes: ALONG[*axis], constant: None },
            ExprKind::Negate(a) => sum(fixed(Some(0)), self.linear(a)?, -1),
            ExprKind::Arithmetic(Arithmetic::Add, a, b) => sum(self.linear(a)?, self.linear(b)?, 1),
            ExprKind::Arithmetic(Arithmetic::Subtract, a, b) => sum(self.linear(a)?, self.linear(b)?, -1),
            _ => return None,
        };
        linear.slopes.iter().all(|slope| (-8..=8).contains(slope)).then_some(linear)
    }

    /// Whether it is the entry's place, moved by some distance.
    pub fn is_moved_place(&self, expression: &Expr) -> bool {
        !self.has_cells() && self.linear(expression).is_some_and(|linear| linear.slopes == ALONG[0])
    }

    pub fn is_moved_cell(&self, expression: &Expr) -> bool {
        match &expression.kind {
            ExprKind::Tuple(fields) if self.has_cells() && fields.len() == 2 => fields
                .iter()
                .zip(ALONG)
                .all(|(field, slopes)| self.linear(field).is_some_and(|own| own.slopes == slopes)),
            _ => self.meaning(expression) == Some(Meaning::Cell),
        }
    }
}

/// What a list or string has at the entry's place, or at a moved one.
pub struct Symbol<'e> {
    pub planes: Rc<Planes>,
    pub index: Option<&'e Expr>,
}

/// A condition that is put to many entries at once.
pub enum Test<'e> {
    /// One that is the same for them all.
    Fixed(&'e Expr),
    Not(Box<Self>),
    /// Each is put to the entries that have passed those before it.
    All(Vec<Self>),
    Let(&'e Pattern, &'e Expr, Box<Self>),
    /// `left` gains one on `right` with each step along the axis, if there is one.
    Threshold {
        axis: Option<usize>,
        left: &'e Expr,
        relation: IntCC,
        right: &'e Expr,
    },
    Member {
        item: &'e Expr,
        set: Bits,
    },
    /// The symbol's code is one of these.
    Among(Symbol<'e>, Vec<u64>),
    /// The symbol is this number or string, which is the same for all entries.
    Is(Symbol<'e>, &'e Expr),
    Alike(Symbol<'e>, Symbol<'e>),
    /// These symbols stand in a row from here on.
    Spells(Symbol<'e>, Vec<i64>),
    /// The bits of a number from the place `from` on are as in `pattern`, wherever `mask` has one.
    Digits {
        number: &'e Expr,
        from: &'e Expr,
        mask: i64,
        pattern: i64,
    },
    /// For some entry of a collection that is the same for all.
    Exists(&'e Pattern, &'e Expr, Box<Self>),
    /// For some counter from `from` to `top / divisor - margin`, where `top` is the entry's place, moved.
    ExistsUpTo {
        counter: &'e Pattern,
        from: &'e Expr,
        top: &'e Expr,
        divisor: Option<&'e Expr>,
        margin: i64,
        body: Box<Self>,
    },
}

impl Test<'_> {
    pub fn negated_if(self, negated: bool) -> Self {
        match self {
            Self::Not(test) if negated => *test,
            _ if negated => Self::Not(Box::new(self)),
            _ => self,
        }
    }

    /// Whether it looks into a set, a string or a number's bits. Other conditions do as well in a plain loop.
    pub fn reads_bits(&self) -> bool {
        match self {
            Self::Fixed(_) | Self::Threshold { .. } => false,
            Self::Not(body) | Self::Let(.., body) | Self::Exists(.., body) | Self::ExistsUpTo { body, .. } => {
                body.reads_bits()
            }
            Self::All(tests) => tests.iter().any(Self::reads_bits),
            _ => true,
        }
    }
}
