//! What the enumeration builds terms from, and what each piece costs.

use foldhash::HashSet;

use super::lists;
use super::priced::Priced;
use crate::guess::problem::Problem;
use crate::guess::sample::Kind;
use crate::guess::term::{Arrange, Binary, Expand, Fold, Names, Term, Unary};

/// The least argument whose result a [`Step`] keeps in its table, and how many it keeps.
const TABULATED: (i64, i64) = (-128, 2048);

/// Rules with more numbers than this hold a table, and a law is not made of those.
const MOST_CONSTANTS: usize = 6;

/// A function of one integer, given as a term in parameter 0.
pub struct Step {
    pub template: Priced,
    results: Vec<Option<i64>>,
}

impl Step {
    fn new(template: Priced) -> Self {
        let results = (0..TABULATED.1).map(|index| template.term.of(TABULATED.0 + index)).collect();
        Self { template, results }
    }

    #[inline]
    pub fn apply(&self, x: i64) -> Option<i64> {
        let place = usize::try_from(x - TABULATED.0).ok();
        place.and_then(|place| self.results.get(place)).copied().unwrap_or_else(|| self.template.term.of(x))
    }
}

/// The operations that the user's names leave visible.
pub struct Grammar {
    pub steps: Vec<Step>,
    pub operators: Vec<Binary>,
    /// The small numbers in the rules.
    pub constants: Vec<i64>,
}

impl Grammar {
    pub fn new(names: &Names, constants: &[i64]) -> Self {
        use Binary::{Add, BitAnd, BitOr, Divide, Max, Min, Multiply, Remainder, ShiftRight, Subtract, Xor};
        let x = Term::parameter(0);
        let steps = [
            (&x + 1, 1),
            (&x - 1, 1),
            (&x % 2, 1),
            (&x / 2, 1),
            (&x * 2, 1),
            (x.unary(Unary::Abs), 1),
            (x.unary(Unary::Ctz), 1),
            (x.unary(Unary::BitLength), 1),
            (x.unary(Unary::Popcount), 1),
            (x.unary(Unary::Isqrt), 1),
            (x.binary(Binary::Power, 2), 1),
            (Term::from(2).binary(Binary::Power, &x), 1),
            // The lowest binary 0 and the lowest 1, and the inverse of the triangular numbers.
            ((&x + 1).binary(BitAnd, (&x + 1).unary(Unary::Negate)), 2),
            (x.binary(BitAnd, x.unary(Unary::Negate)), 2),
            (((&x * 8 + 1).unary(Unary::Isqrt) - 1) / 2, 3),
        ];
        let operators = [Add, Subtract, Multiply, Divide, Remainder, Xor, Min, Max, BitAnd, BitOr, ShiftRight];
        let steps = steps.into_iter().filter(|(term, _)| !names.hide(term));
        Self {
            constants: constants.iter().copied().take(MOST_CONSTANTS).collect(),
            steps: steps.map(|(term, cost)| Step::new(Priced::new(term, cost))).collect(),
            operators: operators.into_iter().filter(|&operator| !names.hide(&x.binary(operator, &x))).collect(),
        }
    }
}

/// The terms that the enumeration starts from.
pub fn atoms(problem: &Problem, constants: &[i64]) -> Vec<Priced> {
    let integers = problem.integers();
    let mut atoms: Vec<Priced> = (0..=3).map(|constant| Priced::new(constant.into(), 1)).collect();
    atoms.extend(integers.iter().map(|integer| Priced::new(integer.clone(), 1)));
    atoms.extend(problem.flags().iter().map(|flag| Priced::new(flag.choose(1, 0), 1)));
    atoms.extend(constants.iter().flat_map(|&number| [number, number + 1]).map(|number| Priced::new(number.into(), 2)));
    atoms.extend((4..=10).map(|constant| Priced::new(constant.into(), 2 + usize::from(constant > 6))));
    atoms.extend(integers.iter().flat_map(|n| arithmetic_functions(n, &integers)));
    match &integers[..] {
        [a, b] => {
            let (low, high) = (a.binary(Binary::Min, b).named("low"), a.binary(Binary::Max, b).named("high"));
            atoms.extend([low, high, (a - b).unary(Unary::Abs), a + b, a * b].map(|term| Priced::new(term, 2)));
            atoms.extend([Binary::Gcd, Binary::NimMul].map(|operator| Priced::new(a.binary(operator, b), 3)));
        }
        [_, _, _, ..] => {
            atoms.extend(integers.iter().cloned().reduce(|a, b| a ^ b).map(|term| Priced::new(term, 3)));
            atoms.extend(integers.iter().cloned().reduce(|a, b| a + b).map(|term| Priced::new(term, 3)));
            atoms.extend(lists::order_statistics(&Term::list(&integers), integers.len()));
        }
        _ => {}
    }
    for index in [Kind::List, Kind::Set].into_iter().flat_map(|kind| problem.parameters(kind)) {
        atoms.extend(lists::atoms(problem, index));
    }
    let mut seen = HashSet::default();
    atoms.retain(|atom| seen.insert(atom.term.clone()));
    atoms
}

/// Functions of the prime factors and of the digits in a usual base or in one of the other `integers`.
fn arithmetic_functions(n: &Term, integers: &[Term]) -> Vec<Priced> {
    let factors = n.expand(Expand::Factors);
    let mut functions = vec![
        Priced::new(factors.fold(Fold::Len), 2),
        Priced::new(factors.arrange(Arrange::Set).fold(Fold::Len), 3),
        Priced::new(factors.fold(Fold::First), 3),
        Priced::new(factors.fold(Fold::Last), 4),
        Priced::new(factors.fold(Fold::First).expand(Expand::Primes).fold(Fold::Len), 4),
        Priced::new(n.expand(Expand::Divisors).fold(Fold::Len), 3),
        Priced::new(n.binary(Binary::ShiftRight, n.unary(Unary::Ctz)), 3),
    ];
    for base in [3, 4, 10].map(Term::from).iter().chain(integers.iter().filter(|base| *base != n)) {
        let digits = n.digits(base);
        functions.extend([Fold::Len, Fold::Sum, Fold::First].map(|fold| Priced::new(digits.fold(fold), 4)));
    }
    functions
}
