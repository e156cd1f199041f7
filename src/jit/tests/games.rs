//! Seeded random games, each with the positions to ask about.

use fastrand::Rng;

use super::expressions::{PRELUDE, Sort, Writer};

pub struct Case {
    pub text: String,
    pub positions: Vec<String>,
}

pub fn one_of<'a>(rng: &mut Rng, choices: &'a str) -> &'a str {
    let choices: Vec<_> = choices.split(';').map(str::trim).collect();
    choices[rng.usize(..choices.len())]
}

fn numbers(rng: &mut Rng, count: usize, range: std::ops::Range<i32>) -> String {
    (0..count).map(|_| rng.i32(range.clone()).to_string()).collect::<Vec<_>>().join(", ")
}

/// The value of `g(1, ...)` is a random expression of its arguments, modulo 23: it moves to each smaller Nim heap.
pub fn formula_of_integers(rng: &mut Rng) -> Case {
    let variables = ["a", "b", "m", "d"].map(|name| (Sort::Int, name.to_owned())).into();
    let mut writer = Writer { rng, variables, made: 0 };
    let (first, second) = (writer.fingerprint(), writer.fingerprint());
    let text = format!(
        "{PRELUDE}game g(stage, a, b, m) {{
           let d = a - b
           let lazy = {second}
           move g(0, k, 0, m) for k in 0..<(if stage == 0 then a else ({first} + sum(lazy for _ in 0..<b % 3)) % 23)
         }}"
    );
    let m = rng.u8(..9);
    Case { text, positions: (0..12).map(|_| format!("g(1, {}, {m})", numbers(rng, 2, 0..40))).collect() }
}

/// The same, with arguments of every type that can be packed.
pub fn formula_of_collections(rng: &mut Rng) -> Case {
    let sorts = [Sort::Int, Sort::Int, Sort::List, Sort::List, Sort::Set, Sort::Text, Sort::Pair, Sort::Grid];
    let variables = sorts.into_iter().zip("a b xs ys members word pair grid".split(' ').map(str::to_owned)).collect();
    let mut writer = Writer { rng, variables, made: 0 };
    let (first, second) = (writer.fingerprint(), writer.fingerprint());
    let text = format!(
        "{PRELUDE}game g(stage, a: int, b: int, xs: [int], ys: [nat], members: {{nat}}, word: str, pair: (int, int), grid: [[nat]]) {{
           move g(0, k, 0, [0, 0, 0], [], {{}}, \"\", (0, 0), [[0, 0], [0, 0]])
             for k in 0..<(if stage == 0 then a else ({first} + {second}) % 23)
         }}"
    );
    let highest_member = [9, 9, 90][rng.usize(..3)];
    let position = |first: bool| {
        let [length, size, letters] = [4, 4, 5].map(|most| if first { most } else { rng.usize(..=most) });
        let word: String = (0..letters).map(|_| rng.char('a'..='c')).collect();
        let [integers, xs, pair] = [2, 3, 2].map(|count| numbers(rng, count, -9..20));
        let [ys, top, bottom] = [length, 2, 2].map(|count| numbers(rng, count, 0..8));
        let members = numbers(rng, size, 0..highest_member);
        format!("g(1, {integers}, [{xs}], [{ys}], {{{members}}}, \"{word}\", ({pair}), [[{top}], [{bottom}]])")
    };
    Case { text, positions: (0..10).map(|index| index == 0).map(position).collect() }
}

/// Lines that are rays, windows, prefixes or runs, and lines that just miss being so. `M` is a small number.
const HEAP_LINES: &str = "
    g(a - k, b) for k in 1..a; g(a, k) for k in 0..<b; g(a - k, b - k) for k in 1..min(a, b); g(a - k, b) for k in M..a;
    g(a - k, b) for k in 1..a - M; g(a, b - k) for k in 1..M + 20 if k <= b; g(a - k, b) for k in 1..a / 2;
    g(a - k, b) for k in 1..min(a, b); g(a, k) for k in b / 3..<b; g(a - 2 * k, b - k) for k in 1..a if 2 * k <= a and k <= b;
    g(a - 3 * k, b) for k in 1..a / 3; g(a - k, min(2 * k, a - k, 25)) for k in 1..min(a, b + 1); g(a - k, b + k) for k in 1..a if b + k < 26;
    g(min(a - k, b), max(a - k, b)) if a <= b for k in 1..a; g(a - k, b) for k in 1..a if (a - k) % M != 0;
    g(a - k, b) for k in 1..a if k % M != 0; g(a - k, b) for k in 1..a if k != b; g(a - k, b) for k in 1..a if (k + b) % 3 == 0;
    g(r, b) for k in 1..a where r = a - k if r != M; g(a - k, (b + k) % M) for k in 1..a; g(a - k, b) for k in 1..a if M < 2 * k < a + b;
    g(a - k, b) for k in 0..40 if a - k >= 0 if k > M; g(a - k * k, b) for k in 1..isqrt(a); g(a - k, b) for k in 1..a by M;
    g(k, b) + g(a - k, b) for k in 1..a / 2; g(a, k) + g(a, b - 1 - k) for k in 0..<b; g(k, b) + g(a - 1 - k, b) for k in 0..<a if k != M;
    g(k, b) + g(a - 1 - k, b / 2) + g(k, 0) for k in 0..<a; g(k, k) + g(a - 1 - k, k) for k in 0..<min(a, b);
    g(k, b) + g(max(0, a - M - k), b) for k in 0..<a; g(x, y) for x in max(0, a - 2)..<a, y in 0..<b;
    g(a - 1, k) if a > 0 for j in 1..2, k in j * M..b - j; g(a, b - k * a) if a > 0 for k in 1..b / a;
    g(a - p, b) for p in [2, 3, 5, 7, 11, 13, 17, 19, 23] if p <= a; g(a, b - p) for p in primes(200) if 2 * p <= b + M;
    g(a, b - p) for p in reverse(primes(200)) if p <= b; g(a - k, b) for k in 1..a if is_prime(k); g(a - k, b) for k in 1..low;
    g(a, b - k) for k in 1..b if b - k != low; k * g(a - 1, b / 2) if a > 0 for k in 0..M; sum(g(k, b) for k in 0..<a if k % M == 0);
    end if a % M == 1; if a > b then g(a - 1, b) else end; p for p in [g(a / 2, b / 2), g(a / 3, 0) + g(0, b / 3)] if a + b > 0";

/// Lines that fail in some positions, or close a cycle.
const FAULTY_LINES: &str = "
    g(a - k, b) for k in 1..b; g(a - 1, 20 / (b - M) % 9) if a > 0; g(a, b + 1) if b == M + 9; g(a, b) if a == 2 * M;
    g(a - 1, (b << 62) % 7) if a > 0; g(k, b) + g(a - 2 - k, b) for k in 0..<a; 2 * g(a, b) if b == 17; (b - M) * g(0, 0) if a > 0;
    0 * g(a - M, b) if a > 0";

pub fn two_heaps(rng: &mut Rng) -> Case {
    let mut lines: Vec<_> = (0..rng.u8(1..4)).map(|_| format!("move {}", one_of(rng, HEAP_LINES))).collect();
    match rng.u8(..12) {
        0 | 1 => lines.push(format!("move {}", one_of(rng, FAULTY_LINES))),
        2 => lines.push("require a != 3 * M or b != M".to_owned()),
        _ => {}
    }
    let lines: Vec<_> = lines.iter().map(|line| line.replace('M', &rng.u8(2..7).to_string())).collect();
    // The last line keeps both arguments changing.
    let text =
        format!("game g(a, b) {{\nlet low = min(a, b)\n{}\nmove g(a - 1, b - 1) if a == b == 1\n}}", lines.join("\n"));
    let (rows, columns) = [(70, 4), (4, 70), (26, 26)][rng.usize(..3)];
    let mut positions: Vec<_> =
        (0..rows * columns).map(|cell| format!("g({}, {})", cell / columns, cell % columns)).collect();
    match rng.u8(..3) {
        0 => rng.shuffle(&mut positions),
        1 => positions.reverse(),
        _ => {}
    }
    positions.retain(|_| rng.u8(..5) == 0);
    Case { text, positions }
}

/// The parameters, lines to choose from, and positions, of games over collections.
const FAMILIES: &[[&str; 3]] = &[
    [
        "h: [nat]",
        "move g(h with [i] -= k) for i in 0..<len(h), k in 1..h[i];
         move g(h with [i] -= k with [i - 1] += k) for i in 1..<len(h), k in 1..min(2, h[i]);
         move g([x for x in h with [i] = 0 if x > 0]) for i in 0..<len(h) if h[i] > 0;
         move g(h[0..<i]) + g(h[i + 1..]) for i in 0..<len(h) if h[i] % 2 == 1; move g(remove(h, i)) for i in 0..<len(h);
         move g([max(0, x - 1) for x in h]) if sum(h) > 0; move g(h[1..] + [h[0] / 2, h[0] / 3]) if h != [] and h[0] > 2;
         move g(h with [0] -= 2) if h != [] and h[0] > 0; move sum(g([x - 1]) for x in h if x > 0) if h != []",
        "g([2, 1, 3]); g([1, 2]); g([0, 1, 1, 0, 2]); g([]); g([5, 1]); g([3, 2, 0])",
    ],
    [
        "h: [nat]",
        "move g(h with [i] -= k) for i in 0..<len(h), k in 1..min(3, h[i])\nreduce -> g(sort(h));
         move g(h with [i] = h[i] / 2) for i in 0..<len(h) if h[i] > 0\nreduce -> sum(g([x]) for x in h) if len(h) > 3;
         move g(h with [i] -= 2) for i in 0..<len(h) if h[i] > 1\nreduce -> g(kept) where kept = [x for x in h if x > 0] if kept != h",
        "g([4, 1, 3]); g([2, 3, 1, 2]); g([9, 5])",
    ],
    [
        "n, used: {nat}",
        "move g(n - k, used | {k}) for k in 1..n if k not in used; move g(n, used - {k, k + 1}) for k in used;
         move g(n - 1, {2 * k for k in used}) if n > 0; move g(n / 2, {k for k in used if k < m}) + g(0, used - {m}) for m in used",
        "g(5, {}); g(3, {1, 2, 5}); g(2, {0, 40}); g(4, {7, 70})",
    ],
    [
        "s: str",
        "move g(s[0..<i]) + g(s[i + 1..]) for i in 1..len(s) - 2 if s[i - 1] == s[i + 1];
         move g(s with [i] = \".\") for i in 0..<len(s) if s[i] == \"a\"; move g(reverse(s[1..])) if s != \"\";
         move g(s[0..<i] + \"子\" + s[i + 2..]) for i in 0..len(s) - 2 if s[i..i + 1] == \"ab\"",
        "g(\"abab\"); g(\"aabacab\"); g(\"\"); g(\"bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbba\")",
    ],
    [
        "b: board",
        "move g(b - d) for s in orientations(board(\"##/#\")), d in placements(b, s); move g(b - d) for d in placements(b, rect(2, 1));
         move g(b - {(r, c), (r, c + 1)}) for (r, c) in b if (r, c + 1) in b or (r - 1, c - 1) in b;
         move g(board((y, x) for (y, x) in b if y != r and x != c)) for (r, c) in b;
         move g(b - r) + g(r - board([first(r)])) for r in regions(b) if r <= canonical(r) or len(r) == 2;
         move g(b & rect(k, 70) - {last(b)}) if b != {} for k in 1..2; move g(canonical(b - {p})) for p in b if len(b) < 7;
         move g(b - d) for k in 2..min(3, len(b)), d in placements(b, rect(1, k)); move g(o) if len(b) == 4 for o in orientations(b - {max(b)});
         move g(b - {(r, c), (r, c + 1)} | {(r + 1, c + 2)}) for (r, c) in b if (r, c + 1) in b and r < 2 and len(b) < 6;
         move g(b - {p, q}) for (p, q) in zip(b, list(b)[1..]) if len(b) > 0\nreduce -> sum(g(r) for r in [b] if r != {})",
        "g(rect(2, 3)); g(board(\"##.#/.###/#..#\")); g(rect(5, 2)); g({}); g(board(\"#..........##/.#...........#\")); g(rect(1, 9))",
    ],
    [
        "b: board",
        "move g(b - d) for s in orientations(rect(1, 2)), d in placements(b, s)\nreduce -> sum(g(canonical(r)) for r in regions(b));
         move g(b - d) for d in placements(b, board(\"##/##\")); move g(b - r) for r in regions(b) if len(r) < 3",
        "g(rect(3, 4)); g(rect(11, 1)); g(board(\"###./#.##/####\")); g(rect(6, 2)); g(board((r, 8 - r / 2) for r in 0..6))",
    ],
    [
        "live: {nat}, near: [{nat}]",
        "move g(live - near[v] - {v}, near) for v in live; move g(live - c, near) for c in components(live, near) if len(c) < 3;
         move sum(g(c, near) for c in components(live - {v}, near)) for v in live if near[v] & live != {}",
        "g(set(0..5), [{1}, {2}, {}, {2, 3}, {5}, {0}]); g({0, 2, 3}, [{2}, {0}, {}, {9}]); g({1, 4}, [{}, {0}]); g({0, 1}, [{70}, {0}])",
    ],
    [
        "n: int, edges: [(nat, nat)], turn: bool",
        "move g(n, [(u, v) for (u, v) in edges if u != w and v != w], not turn) for w in {u for (u, _) in edges};
         move g(n - k, edges, k == 2) if n > -6 for k in 1..(if turn then 2 else 3); move other(n - 1, turn) if n > -3;
         move g(n, remove(edges, i), turn) for i in 0..<len(edges)",
        "g(3, [(0, 1), (1, 2), (2, 0), (2, 9)], true); g(-1, [], false); g(5, [(4, 4)], false)",
    ],
];

pub fn collections(rng: &mut Rng) -> Case {
    let [parameters, lines, positions] = FAMILIES[rng.usize(..FAMILIES.len())];
    let lines: Vec<_> = (0..3).map(|_| one_of(rng, lines)).collect();
    let other = "game other(n: int, turn: bool) {\nmove g(n, [(1, 2)], turn)\nmove other(n - 2, not turn) if n > 0\n}";
    let other = if parameters.contains("edges") { other } else { "" };
    let text = format!("game g({parameters}) {{\n{}\n}}\n{other}", lines.join("\n"));
    Case { text, positions: positions.split(';').map(str::to_owned).collect() }
}
