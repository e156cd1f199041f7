//! Seeded random games over boards and sets of several words, strings and nested lists.

use fastrand::Rng;

use super::games::{Case, one_of};

/// Each capital stands for one of its forms. The first is a leaf. A condition reads the variable of its loop.
const FORMS: &[(char, &str)] = &[
    ('I', r#"a; a % 5; 1; 2; 3; 63; 64; a - 9; a % 3 - 1; 130 - a; -1; len(s); a * 7"#),
    ('K', r#"a % 4; 0; 1; 2; a % 7; a % 11"#),
    (
        'M',
        r#"m; M | M; M & M; M - M; {x for x in M if C}; {x for x in m if C if C}; {x + K for x in M if C}; {K, abs(I)};
        M - {I, I}; m & {x - I for x in m if C}; {abs(I) + k for k in 0..K}; M - set(I..I); m - {y * K for y in 1..90};
        if a % 2 == 0 then M else M; {x for x in K..I + 70 if C}; near[a % 3]; [M, M, M][a % 3]; min(M, M);
        {y for x in m where y = x + 1 if y not in m}; first([r for r in components(m & set(0..<150), ring)] + [{}])"#,
    ),
    (
        'C',
        r#"x % 3 == 0; x + I in m; I + x not in m; x < I; x >= I; x - I != 64; I <= x <= I + 70; x == I; I - x > 2;
        C and C; C or C; not C; a > 9; is_prime(x); x * K % 5 < 2; any(x + d in m for d in [1, -2, 65] if C);
        all(x - j * (K + 1) in m or j > 2 for j in 1..x / (K + 1)); any(j in m and C for j in K..<x - I);
        (a - 9) >> x & 1 == 1; a * 1000003 >> (x + 1) & 5 != 4; a & (1 << x % 9) == 0; (a >> x) % 2 == 0;
        x < len(s) and s[x] == "a"; x + 1 in near[0]; any(x in line for line in near); 7 / (x - 64) > 0"#,
    ),
    (
        'B',
        r###"b; B | B; B & B; B - B; board((r, c) for (r, c) in B if D); board(p for p in b if p[0] != K and (p[0], p[1] + 1) in b);
        board((r + K, c + 1) for (r, c) in b if D); B - {(I, I), (K, K)}; b & {(r - K, c - 1) for (r, c) in b if D};
        rect(K, K); b & rect(I + 9, K); canonical(B); first(regions(B) + [b]); last([b] + regions(B));
        last([b] + placements(B, board("##/.#"))); last([b] + placements(b, rect(K, 2))); last([b] + placements(b, B));
        b - board((K, y) for y in 0..I); if a % 2 == 0 then B else B; max(B, B); first(sort([B, B, B])); [B, B, B][a % 3]"###,
    ),
    (
        'D',
        r#"(r + c) % 2 == 0; (r + I, c) in b; (r - K, c + K) not in b; (r, c - 1) in b; r < K; c >= K; c != K; r == K; r - c == K;
        abs(r - K) != abs(c - K); D and D; D or D; not D; any((r + u, c + v) in b for (u, v) in [(0, 1), (-1, 0), (1, -1)]);
        all((r, c + k) in b for k in 1..K); (r, c) in rect(3, 4); (c, r) in b"#,
    ),
    (
        'P',
        r#"e; P | P; P & P; P - P; {(r, c) for (r, c) in P if r != K and c != K}; {(c, r) for (r, c) in P}; P - {(I, I)};
        {(K, K)}; {(r + 1, c) for (r, c) in e if (r, c + 1) not in e}; if a % 2 == 0 then P else P; {(I, K)} & e"#,
    ),
    (
        'T',
        r#"s; "ab"; ""; T + T; T + "."; "z" + T; T[K..]; s[0..<K % (len(s) + 1)]; reverse(T); sort(T); min(T, T); T * (K % 3);
        (s + "a") with [K % (len(s) + 1)] = "ab."[a % 3]; remove("b" + T, 0); replace(T, "a", T); replace(T, "ab", ".");
        replace(s, T + "a", ""); join([s[i] for i in 0..<len(s) if E], ""); join([y for y in s if y != "a"], "");
        join([y + y for (i, y) in enumerate(s) if E], ""); join(W, "."); join(W, T); if a % 2 == 0 then T else T; max(W + [""]);
        chr(97 + K); last([s] + W); join([if y == "a" then "b" else y for y in T], "")"#,
    ),
    (
        'E',
        r#"s[i] == "a"; s[i] != "."; i > 0 and s[i - 1] == s[i]; i + K < len(s) and s[i + K] != "b"; s[i] in "a."; s[i] < "b";
        i + 1 < len(s) and s[i..i + 1] == "ab"; s[i] == "ab."[a % 3]; E and E; E or E; not E; i in m; i % 2 == 0; s[i] == "q";
        any(s[i] == y for y in "b."); s[i + 1] == "a"; i < len(h) and h[i] > 0"#,
    ),
    (
        'W',
        r#"w; split(T, "."); split(T, "ab"); sort(W); W + W; [T, T]; [y for y in W if y != T]; list(set(W)); reverse(W); list(T);
        [join(y, "") for y in subsets(W, 2)]; (W + [T]) with [0] = T"#,
    ),
    (
        'H',
        r#"h; H + H; H + [K]; H[K..]; reverse(H); sort(H); (h + [0]) with [K % (len(h) + 1)] = I; min(H, H); list(set(H));
        [i for i in 0..<len(h) if h[i] == 1]; [i for (i, y) in enumerate(h) if y != K and i > K]; [sum(y) for y in sort([H, H, [K]])];
        [y[0] * 3 + y[2] for y in subsets(H[0..<min(K, 0)] + [I, K, I, K], 3)]; if a % 2 == 0 then H else H"#,
    ),
    (
        'N',
        r#"weigh(list(M)); weigh(list(M)); count(C for x in M); len([x for x in K..I + 70 if C]); max(M | {0}) + first(M | {99});
        weigh([r * 31 + c for (r, c) in B]); weigh([r * 31 + c for (r, c) in B]); count(D for (r, c) in B); last(B | rect(1, 1))[1];
        weigh([r * 31 + c for (r, c) in P]); spell(T); spell(T); weigh([spell(y) for y in W]); weigh(H); count(E for i in 0..<len(s));
        sum(i for i in 0..<len(s) if E); weigh([len(p) for p in regions(B)]); if Q then 1 else 2; if Q then 3 else 5"#,
    ),
    (
        'Q',
        r#"I in M; M == M; M < M; all(C for x in M); any(C for x in M); (I, I) in B; (K, K) in P; B == B; B <= B; P == P; P > P;
        any(D for (r, c) in B); T == T; T < T; T in T; "ab" in T; T in W; T in set(W); W < W; H == H; H >= H; all(E for i in 0..<len(s))"#,
    ),
];

const PRELUDE: &str = r#"let near = [{1, 70}, {0, 2, 129}, {64}]
let ring = [{(v + 1) % 150, v * 7 % 150} for v in 0..<150]
fn weigh(xs: [int]) = 7 * len(xs) + sum((i + 1) * (x % 101) for (i, x) in enumerate(xs))
fn spell(text: str) = weigh([ord(letter) for letter in text])
"#;

fn expand(rng: &mut Rng, sort: char, depth: u32) -> String {
    let Some((_, forms)) = FORMS.iter().find(|(own, _)| *own == sort) else { return sort.into() };
    let form = one_of(rng, if depth == 0 && !"IK".contains(sort) { forms.split(';').next().unwrap() } else { forms });
    let operand = |letter| {
        let depth =
            depth.saturating_sub(rng.u32(1..3)).max(u32::from(depth > 0 && "CDE".contains(letter) && letter != sort));
        expand(rng, letter, depth)
    };
    format!("({})", form.chars().map(operand).collect::<String>())
}

fn several(rng: &mut Rng, most: usize, mut one: impl FnMut(&mut Rng) -> String) -> Vec<String> {
    (0..rng.usize(most / 2..=most)).map(|_| one(rng)).collect()
}

fn text(rng: &mut Rng, most: usize) -> String {
    format!("\"{}\"", several(rng, most, |rng| one_of(rng, "a; a; b; .").into()).concat())
}

/// The value of `g(1, ...)` is a random expression of its arguments, modulo 23: it moves to each smaller Nim heap.
pub fn formula(rng: &mut Rng) -> Case {
    let (first, second) = (expand(rng, 'N', 3), expand(rng, 'N', 3));
    let has_board =
        [&first, &second].iter().any(|text| ["(b", " b", "[b"].iter().any(|use_of_it| text.contains(use_of_it)))
            || rng.bool();
    let (board, no_board) = if has_board { ("b: board, ", "{}, ") } else { ("", "") };
    let text_of_game = format!(
        "{PRELUDE}game g(stage, a, {board}m: {{int}}, e: {{(int, int)}}, s: str, h: [int], w: [str]) {{
           move g(0, k, {no_board}{{}}, {{}}, \"\", [], []) for k in 0..<(if stage == 0 then a else ({first} + {second}) % 23)
         }}"
    );
    let (members, (rows, columns)) =
        ([12, 64, 130][rng.usize(..3)], [(5, 5), (8, 8), (9, 10), (3, 40)][rng.usize(..4)]);
    let letters = [6, 14][rng.usize(..2)];
    let position = |_| {
        let cells = several(rng, rows * columns, |rng| format!("({}, {})", rng.usize(..rows), rng.usize(..columns)));
        let board = if has_board { format!("board([{}]), ", cells.join(", ")) } else { String::new() };
        let set = several(rng, members, |rng| rng.usize(..members).to_string()).join(", ");
        let pairs = several(rng, 4, |rng| format!("({}, {})", rng.u8(..4), rng.u8(..4))).join(", ");
        let (list, words) =
            (several(rng, 12, |rng| rng.u8(..3).to_string()).join(", "), several(rng, 3, |rng| text(rng, 3)));
        format!(
            "g(1, {}, {board}{{{set}}}, {{{pairs}}}, {}, [{list}], [{}])",
            rng.u8(..30),
            text(rng, letters),
            words.join(", ")
        )
    };
    Case { text: text_of_game, positions: (0..6).map(position).collect() }
}

/// The parameters, lines to choose from, and positions, of whole games.
const FAMILIES: &[[&str; 3]] = &[
    [
        "b: board",
        r###"move g(board((y, x) for (y, x) in b if y != r and x != c and abs(y - r) != abs(x - c))) for (r, c) in b;
        move g(b - d) for s in orientations(rect(1, 2)), d in placements(b, s); move g(b - r) for r in regions(b);
        move g(b - {(r, c), (r + 1, c)}) for (r, c) in b if (r + 1, c) in b; move g(canonical(b - {last(b)})) if b != {};
        move sum(g(canonical(p)) for p in regions(b - {(r, c)})) for (r, c) in b if (r, c - 1) not in b;
        move g(b - board((r + k, c + k) for k in 0..20)) for (r, c) in b if r > 1;
        move g(board((r + 1, c) for (r, c) in b if r < 11 and r > 6)) if b != {}"###,
        r###"g(board((r, c) for r in 6..7, c in 5..7)); g(board((r, c) for r in [0, 8, 9], c in [0, 8, 9]));
        g(board((r, 15 - r / 2) for r in [0, 1, 2, 13, 14, 15])); g(board((r, c) for r in 0..1, c in [0, 63, 64, 99])); g(rect(2, 3))"###,
    ],
    [
        "m: {nat}",
        r#"move g(m - {k, k + 1, k - 64}) for k in m; move g({x for x in m if x % k != 0}) for k in m if k > 0;
        move g({x for x in m if all(x - j * k in m for j in 1..x / k)}) for k in m if k > 0;
        move g({x - 60 for x in m if x >= 60}) if m != {}; move g({x for x in m if x < k}) + g({x for x in m if x > k}) for k in m;
        move g(m - {k} | {k / 2}) for k in m if k > 100; move g(m - {max(m)} | {2 * min(m) + 300}) if len(m) == 2 and max(m) < 70"#,
        r#"g({1, 2, 63, 64, 65, 127}); g({3, 66, 128, 129, 130, 250}); g({}); g({0, 62}); g({5, 900})"#,
    ],
    [
        "s: str",
        r#"move g(join([t[j] for j in 0..<len(t) if j == 0 or t[j] == "." or t[j] != t[j - 1]], "")) for i in 0..<len(s) if s[i] == "." for c in "xo" where t = s with [i] = c;
        move g(s[0..<i] + "子" + s[i + 2..]) for i in 0..len(s) - 2 if s[i..i + 1] == ".."; move g(replace(s, "..", "x")) if ".." in s;
        move sum(g(p) for p in split(s, "x")) if "x" in s and len(s) < 9; move g(min(t, reverse(t))) if "." in s where t = s[1..];
        move g(s[0..<i] + "o" * 30 + s[i + 1..]) for (i, c) in enumerate(s) if c == "." and i < 2"#,
        r#"g("....."); g(".x..o."); g(""); g("o" * 59 + "...")"#,
    ],
    [
        "h: [nat]",
        r#"move g(sort(remove(h, i) + [k, h[i] - k])) for i in 0..<len(h), k in 1..h[i] / 2 if h[i] > 6;
        move g(reverse(sort([x for x in h with [i] -= 5 if x > 0]))) for i in 0..<len(h) if h[i] >= 5 and i < 3;
        move g([x - 1 for x in h if x > 1]) if h != []; move g(h[1..]) if len(h) > 28;
        move g(h with [i] = 0 with [i + 1] = 0) for i in 0..<min(len(h) - 1, 5) if h[i] == 1 and h[i + 1] == 1;
        move g([min(x, k) for x in h]) for k in 0..<max(h + [0]) if k % 3 == 0"#,
        r#"g([9]); g([1] * 30 + [2, 8]); g([7, 7] + [2] * 28); g([1, 1, 0, 1] * 10); g([k / 5 for k in 0..<20]); g([k % 3 for k in 0..<45] + [6])"#,
    ],
    [
        "rows: [[nat]]",
        r#"move g(sort(remove(rows, i) + [r[0..<j], r[j + 1..]])) for (i, r) in enumerate(rows), j in 0..<len(r) if r[j] % 2 == 1;
        move g([r for r in rows if r != []]) if [] in rows; move g(rows with [i] = rows[i][1..]) for i in 0..<len(rows) if rows[i] != [];
        move g(list(set(rows))) if len(set(rows)) < len(rows); move g([[x / 9 for x in r] for r in rows]) if any(sum(r) > 0 for r in rows)"#,
        r#"g([[1, 2, 3], [5]]); g([[70, 1, 1, 900], [], [2, 2]]); g([]); g([[1], [1], [1, 0]])"#,
    ],
    [
        "words: [str]",
        r#"move g(sort(remove(words, i) + split(w, c))) for (i, w) in enumerate(words), c in set(w) if c != "a";
        move g(words with [i] = w[1..]) for (i, w) in enumerate(words) if len(w) > 1; move g([w for w in words if w != v]) for v in words;
        move g([join(p, "")]) if len(words) > 2 for p in subsets(words, 2)"#,
        r#"g(["abc", "ba"]); g(["a.a", "", "zb"]); g(["ab", "ab"]); g([])"#,
    ],
    [
        "edges: {(int, int)}",
        r#"move g({(u, v) for (u, v) in edges if u != w and v != w}) for w in {u for (u, _) in edges}; move g(edges - {p}) for p in edges;
        move g(edges - {(u, v), (v, u), (u - 1, v)}) for (u, v) in edges; move g(edges - {(u, v)} | {(u - 3, v)}) for (u, v) in edges if u > 1;
        move g({(v, u) for (u, v) in edges if u > v}) if edges != {}"#,
        r#"g({(0, 1), (1, 2), (2, 0), (9, 10), (10, 9)}); g({(3, 3), (0, 7)}); g({}); g({(2, 40), (5, 1)})"#,
    ],
    [
        "lines: {{nat}}",
        r#"move g({l for l in lines if v not in l}) for v in {v for l in lines, v in l}; move g(lines - {l}) for l in lines;
        move g({l - {v} for l in lines}) for v in {v for l in lines, v in l} if v % 2 == 0"#,
        r#"g({{0, 1}, {1, 2}, {2, 70}, {4}}); g({{}, {3}}); g({{0, 2, 4}, {0, 2}, {100}})"#,
    ],
];

pub fn game(rng: &mut Rng) -> Case {
    let [parameters, lines, positions] = FAMILIES[rng.usize(..FAMILIES.len())];
    let text = format!("game g({parameters}) {{\n{}\n{}\n}}", one_of(rng, lines), one_of(rng, lines));
    let mut positions: Vec<_> = positions.split(';').map(str::to_owned).collect();
    rng.shuffle(&mut positions);
    Case { text, positions }
}
