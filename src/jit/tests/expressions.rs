//! Random well-typed expressions.

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Int,
    Bool,
    List,
    Set,
    Text,
    Pair,
    Grid,
}

/// What the expressions may use beside their variables.
pub const PRELUDE: &str = "
let squares = [i * i for i in 0..40]
let table = [[(i * j + i) % 5 for j in 0..i] for i in 0..<40]
let marks = {(i % 13 - 2, i * i % 11) for i in 0..70}
let far = [(i * i % 17 * 1000003, i % 5) for i in 0..60]
let huge = {3 ** i - 1 for i in 0..70}
let words = [str(i * 7 % 50) for i in 0..40] + [\"ab\", \"\", \"cab\"]
fn twice(x) = x + x
fn natural(x: nat) -> nat = x - 1
fn steps(x) = if x <= 1 then 0 else 1 + steps(x / 2)
fn paths(a: nat, b) = if a == 0 or b <= 0 then 1 else (paths(a - 1, b) + paths(a, b - 1)) % 1009
fn deep(x, xs: [int], odd: bool) -> bool = if x <= 0 then odd else deep(x - xs[x % 2], if x == 9 then [2, 3] else xs, not odd)
fn ping(x) = if x <= 0 then x else sum(pong(y) for y in 0..<x) + ping(x / 2) + steps(x)
fn pong(x) = ping(x - 1) % 5
fn evens(xs: [int]) = [x for x in xs if x % 2 == 0]
fn weigh(xs: [int]) = 7 * len(xs) + sum((i + 1) * (x % 101) for (i, x) in enumerate(xs))
";

/// In a form, `I`, `B`, `L`, `S`, `T`, `P` and `G` stand for an operand of each sort, and `X` and `Y` for new integer
/// variables, which are in scope in the operands that are marked with `'`.
fn forms(sort: Sort) -> &'static str {
    match sort {
        Sort::Int => {
            "I + I; I - I; I * I; -I; I / 3; I % 4; I / -2; I % -3; I / 7; I % 10; I / (abs(I) + 1); I % (abs(I) + 1);
             I / (2 * I + 1); I % (2 * I + 1); I / I; I & I; I | I; I xor I; I << (I % 5); I >> (I % 70); I << 61; I ** 2;
             (I % 4) ** (I % 6); 2 ** (I % 9); I * 4611686018427387904 / 1024; I + 9223372036854775800; abs(I); min(I, I);
             max(I, I, I); gcd(I, I); isqrt(abs(I)); isqrt(I * I * 100000000000000); popcount(abs(I)); ctz(abs(I) + 1);
             bit_length(abs(I)); nim_mul(I % 16, I % 16); if B then I else I; len(L); len(S); len(T); sum(L); sum(S); xor(L);
             product(x % 3 for x in L); max(L + [I]); min(S | {I % 9}); min(L); (L + [I])[I % 1]; L[I % 2]; last([I] + L); mex(L);
             first(L + [I]); first(I' for X in L + [0] if B' or X == 0); count(B' for X in L); sum(I' for X in 0..I % 5 if B');
             max(I' for X in [I, I] where Y = I); sum(I' for (X, Y) in zip(L, L)); sum(I' for (X, Y) in enumerate(S));
             sum(I' for (X, Y) in [P, P]); squares[I % 41]; len(table[I % 40]); twice(I); natural(abs(I) + 1); natural(I);
             paths(I % 9, I % 12); paths(I % 3 - 1, 2); ping(I % 11); int(str(I)); int(\"0\" + str(abs(I))); int(T + \"1\");
             min(digits(abs(I), 10)); sum(I' for X in digits(abs(I), 4) if B'); max(X for X in digits(I, 7) if X > 2);
             sum(3 * X + Y for (X, Y) in {P, P, P} - {P, P}); len({P, P} | {P} & {P, P}); list({P, P, P})[0][1];
             steps(I); ord((T + \"q\")[0]); sum(sum(row) for row in G); (G + [[I]])[0][0]; len(I % 9..I % 7 by 2)"
        }
        Sort::Bool => {
            "I < I; I == I; I != I; I >= I; I <= I < I; not B; B and B; B or B; B == B; I in L; I not in S; I in squares;
             I in [1, 3, 64]; I in I..I by 3; I in 9..I by -2; L == L; L < L; L >= L; S == S; S < S; T == T; T > T; T in T;
             P < P; P != P; P in [P, P]; L in G; G == G; G <= G; is_prime(abs(I)); all(B' for X in L); any(B' for X in S);
             deep(I % 7000, [1, 2], B); P in {P, P}; I in {I, I}; P in marks; (I % 13, I % 11) not in marks;
             (I % 17 * 1000003, I % 5) in far; I in huge; T in words; str(I) in words; L in table; P in {(X, I' % 3) for X in L}; if B then B else B"
        }
        Sort::List => {
            "[I]; [I, I, I]; L + L; L * (I % 3); [I] * 40; list(I % 5..I % 8); I % 3..<I % 6; I % 9..0 by -2; [I' for X in L];
             [I' for X in L if B']; [I' for X in S]; [I' for X in 0..2, Y in 0..<I % 3]; L[I % 3..]; (L + [I, I])[0..I % 2];
             L[I % 4..<I % 4]; (L + [I]) with [0] = I; ([I, I] + L) with [I % 2] += I; [I, I, I] with [I % 3] -= I with [1] = I;
             L with [I % 3] = I; sort(L); sort([I, I, I, I, I, I, I]); reverse(L); remove(L + [I, I], I % 2); list(S);
             digits(abs(I), 3); digits(abs(I), I % 9 + 2); divisors(I % 30 + 1); factors(I % 200); table[I % 40]; evens(L); if B then L else L;
             min(L, L); (G + [L])[0]; [ord(c) for c in T]; [x for row in G, x in row]"
        }
        Sort::Set => {
            "{I % 9}; {I % 60, I % 7, 3}; {I, I}; S | S; S & S; S - S; {I' % 20 for X in L}; {X for X in S if B'}; set(L);
             set(0..I % 6); if B then S else S"
        }
        Sort::Text => {
            "\"ab\"; T + T; T * (I % 3); T[I % 3..]; T[0..<len(T) / 2]; (T + \"c\")[0]; reverse(T); sort(T); str(I);
             (T + \"bb\") with [I % 2] = \"a\"; remove(T + \"a\", 0); if B then T else T; join([c for c in T if c != \"a\"], \"\")"
        }
        Sort::Pair => "(I, I); if B then P else P; max(P, P); [P, P, P][I % 3]; first(enumerate(L + [I])); last(sort([P, P]))",
        Sort::Grid => {
            "[L, L]; [[I, I], [I, I]] with [I % 2][I % 2] = I; [L' for X in L]; G + G; reverse(G); sort(G); [L] + G with [0] = L;
             subsets([I, I, I], 2); if B then G else G"
        }
    }
}

pub struct Writer<'a> {
    pub rng: &'a mut Rng,
    pub variables: Vec<(Sort, String)>,
    pub made: usize,
}

impl Writer<'_> {
    pub fn expression(&mut self, sort: Sort, depth: u32) -> String {
        if depth == 0 {
            return self.leaf(sort);
        }
        let forms: Vec<_> = forms(sort).split(';').map(str::trim).collect();
        let form = forms[self.rng.usize(..forms.len())];
        self.made += 1;
        let made = self.made;
        let fresh = |letter: char| format!("{}{made}", letter.to_ascii_lowercase());
        let (mut text, mut letters) = (String::from("("), form.chars().peekable());
        while let Some(letter) = letters.next() {
            let sorts = [Sort::Int, Sort::Bool, Sort::List, Sort::Set, Sort::Text, Sort::Pair, Sort::Grid];
            match "IBLSTPG".find(letter) {
                Some(index) => {
                    let outer = self.variables.len();
                    if letters.next_if_eq(&'\'').is_some() {
                        let bound = "XY".chars().filter(|&name| form.contains(name));
                        self.variables.extend(bound.map(|name| (Sort::Int, fresh(name))));
                    }
                    let depth = self.rng.u32(..depth);
                    text += &self.expression(sorts[index], depth);
                    self.variables.truncate(outer);
                }
                None if "XY".contains(letter) => text += &fresh(letter),
                None => text.push(letter),
            }
        }
        text + ")"
    }

    fn leaf(&mut self, sort: Sort) -> String {
        let variables: Vec<_> = self.variables.iter().filter(|variable| variable.0 == sort).collect();
        match sort {
            Sort::Int if self.rng.u8(..5) == 0 => self.rng.u8(..12).to_string(),
            // The latest variables are the most likely.
            _ if !variables.is_empty() => {
                variables[self.rng.usize(..variables.len()).max(self.rng.usize(..variables.len()))].1.clone()
            }
            Sort::Bool => format!("({} % 2 == 0)", self.leaf(Sort::Int)),
            Sort::Pair => format!("({}, {})", self.leaf(Sort::Int), self.leaf(Sort::Int)),
            Sort::Grid => format!("[{}]", self.leaf(Sort::List)),
            Sort::Text => format!("\"abcab\"[{} % 4..]", self.leaf(Sort::Int)),
            Sort::Set => format!("{{{} % 7, 2}}", self.leaf(Sort::Int)),
            _ => format!("[{}, {}]", self.leaf(Sort::Int), self.leaf(Sort::Int)),
        }
    }

    /// A number that depends on all of a random value.
    pub fn fingerprint(&mut self) -> String {
        let (sort, wrap): (_, fn(String) -> String) = match self.rng.u8(..12) {
            0..4 => (Sort::Int, |number| number),
            4..6 => (Sort::Bool, |truth| format!("(if {truth} then 1 else 2)")),
            6..9 => (Sort::List, |list| format!("weigh({list})")),
            9 => (Sort::Set, |set| format!("weigh(list({set}))")),
            10 => (Sort::Text, |text| format!("weigh([ord(letter) for letter in {text}])")),
            _ => (Sort::Grid, |grid| format!("weigh([weigh(line) for line in {grid}])")),
        };
        wrap(self.expression(sort, 3))
    }
}
