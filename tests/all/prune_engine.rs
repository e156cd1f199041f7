//! The pruning search: where the rule text proves that play ends, when it is chosen, and that its answers are the state graph's.

use grundy::{EngineChoice, EngineReport};

use crate::chooser::{answered, run_on};
use crate::support::Scratch;

/// A game `g`: its parameters, its lines, and the arguments of a start.
struct Case {
    parameters: &'static str,
    lines: String,
    start: String,
}

fn case(parameters: &'static str, lines: impl Into<String>, start: impl Into<String>) -> Case {
    Case { parameters, lines: lines.into(), start: start.into() }
}

/// Asks about each case in one file: outcomes first, so that values meet half-filled tables.
fn run_all(cases: &[Case], engine: EngineChoice, values: bool) -> (String, Vec<EngineReport>) {
    let mut text =
        "fn cell(r, c) = board([(r, c)])\nlet RING = undirected(6, [(v, (v + 1) % 6) for v in 0..5])\n".to_owned();
    for (index, Case { parameters, lines, start }) in cases.iter().enumerate() {
        let rules = format!("game g({parameters}) {{\n{lines}\n}}\nprint outcome(p), [outcome(q) for q in moves(p)]");
        let more = if values { ", winning_moves(p + p + p), value(p), [value(q) for q in moves(p)]" } else { "" };
        text += &format!("{rules}{more} where p = g({start})\n").replace("g(", &format!("g{index}("));
    }
    run_on(engine, &text)
}

fn is_proved(report: &EngineReport) -> bool {
    report.description().contains("every line of play ends")
}

/// Holds the engine against the graph, and says of each case whether the engine searched it to the end with a proof
/// that play ends.
fn taken(cases: &[Case], values: bool) -> Vec<bool> {
    let (answers, reports) = run_all(cases, EngineChoice::Prune, values);
    let took = |index| {
        let is_its = |report: &&EngineReport| report.game().starts_with(&format!("g{index}("));
        let report = reports.iter().filter(is_its).find(|report| report.engine() == Some(EngineChoice::Prune));
        let report = report.unwrap_or_else(|| panic!("no report on g{index}:\n{reports:?}"));
        report.answered() > 0 && report.obstacle().is_none() && is_proved(report)
    };
    let taken = (0..cases.len()).map(took).collect();
    let (expected, _) = run_all(cases, EngineChoice::Graph, values);
    assert_eq!(answers.lines().count(), cases.len());
    for ((answers, expected), case) in answers.lines().zip(expected.lines()).zip(cases) {
        assert_eq!(answers, expected, "{}\nfrom {}", case.lines, case.start);
    }
    taken
}

fn untaken(cases: &[Case]) -> Vec<&str> {
    cases.iter().zip(taken(cases, true)).filter(|(_, taken)| !taken).map(|(case, _)| &case.lines[..]).collect()
}

#[test]
fn the_usual_ways_for_play_to_end_are_proved() {
    let (board, set, list, text) = ("b: board", "s: {nat}", "h: [nat]", "s: str");
    let cases = [
        case(board, "move g(b - d) for d in placements(b, rect(1, 2)) + placements(b, board(\"#/#\"))", "rect(3, 3)"),
        case(board, "move g(b - d) for t in [rect(1, 3), rect(2, 1)], d in placements(b, t)", "rect(3, 3)"),
        case(board, "move g(b - cell(r, c) - cell(r, c + 1)) for (r, c) in b if (r, c + 1) in b", "rect(2, 4)"),
        case(board, "move g(b - board([(r, c), (r + 1, c)])) for r in 0..2, c in 0..2 if (r, c) in b", "rect(3, 2)"),
        case(board, "move g(board(q for q in b if q != p)) for p in b\nreduce -> g(canonical(b))", "rect(2, 3)"),
        case(
            board,
            "move g(board((y, x) for (y, x) in b if y < r or x < c)) for (r, c) in b if r + c > 0",
            "rect(3, 3)",
        ),
        case(board, "move sum(g(r) for r in regions(b - d)) for d in placements(b, rect(1, 2))", "rect(2, 5)"),
        case(board, "move g(b - d) for d in [rect(1, 2), rect(2, 1), cell(1, 1)] if d & b == d", "rect(2, 2)"),
        case(board, "move g(b | cell(r, c)) for r in 0..1, c in 0..2 if (r, c) not in b", "rect(0, 0)"),
        case(
            set,
            "move g(s - RING[v] - {v}) for v in s\nreduce -> sum(g(c) for c in components(s, RING))",
            "set(0..5)",
        ),
        case(set, "move g({x for x in s if x != v and x % v != 0}) for v in s", "set(1..8)"),
        case(set, "move g(s - set(t)) for k in 1..2, t in subsets(s, k)", "set(1..5)"),
        case(set, "move g(s - {v} | {w}) for v in s, w in 0..<v if w not in s", "{1, 3, 6}"),
        case(set, "move g(s - {min(s)}) if s != {}\nmove g(s - {max(s)}) if len(s) > 2", "set(1..5)"),
        case("s: {nat}, n", "move g(s | {v}, n) for v in 0..<n if v not in s and v + 1 not in s", "{}, 6"),
        case("v, s: {nat}", "move g(w, s - {w}) for w in RING[v] & s", "0, set(1..5)"),
        case(list, "move g(h with [i] -= k) for i in 0..<len(h), k in 1..h[i]\nreduce -> g(sort(h))", "[1, 2, 4]"),
        case(list, "move g(h with [i] = x) for (i, y) in enumerate(h), x in 0..y / 2 if y > 0", "[3, 5, 2]"),
        case(list, "move g(h with [i] -= 2 with [j] += 1) for i in 0..2, j in 0..2 if h[i] > 1", "[3, 2, 2]"),
        case(list, "move g(remove(h, i) + [a, h[i] - 1 - a]) for i in 0..<len(h), a in 0..<h[i]", "[4]"),
        case(list, "move g(h[1..]) if len(h) > 0\nmove g(h with [0] -= 1) if h != [] and h[0] > 0", "[2, 3, 1]"),
        case(
            list,
            "move g([if i < r then w else min(w, c) for (i, w) in enumerate(h)]) for r in 0..<len(h), c in 0..<h[r]",
            "[3, 3]",
        ),
        case(list, "move g(h with [i] = 1) for i in 0..<len(h) if h[i] == 0", "[0, 2, 0, 0]"),
        case("c: [bool]", "move g(c with [i] = false with [i + 1] = false) for i in 0..3 if c[i]", "[true] * 5"),
        case(text, "move g(s[0..<i] + s[i + 2..]) for i in 0..len(s) - 2 if s[i] == s[i + 1]", "\"abbaabb\""),
        case(
            text,
            "move g(s[0..<i] + \"--\" + s[i + 2..]) for i in 0..len(s) - 2 if s[i..i + 1] == \"++\"",
            "\"++++++\"",
        ),
        case(text, "move g(s with [i] = m) for i in 0..<len(s), m in [\"x\", \"o\"] if s[i] == \".\"", "\"..x.\""),
        case("n", "move g(max(0, i - 2)) + g(max(0, n - i - 1)) for i in 1..n", "12"),
        case("n", "move g(n - k * k) for k in 1..n if k * k <= n\nmove 3 * g(n / d) for d in 2..n", "12"),
        case("n", "move g(m) for m in 0..<n\nmove g(a) + g(n - a) for a in 1..<n", "45"),
        case("a, b", "move g(a - 1, k) for k in 0..3 if a > 0\nmove g(a, b - 1) if b > 0", "3, 2"),
        case("a, b", "move g(b, a - k) for k in 1..a\nmove g(a - 2, b + 1) if a > 1", "4, 3"),
        case("n, fresh: bool", "move g(n - 1, true) if n > 0\nmove g(n / 2, false) if fresh and n > 0", "9, true"),
    ];
    assert_eq!(untaken(&cases), [""; 0]);
}

#[test]
fn near_misses_that_have_cycles_are_not_proved() {
    let (board, set, list, text) = ("b: board", "s: {nat}", "h: [nat]", "s: str");
    let cases = [
        case(board, "move g(b - d) for k in 0..1, d in placements(b, rect(k, 2))", "rect(1, 1)"),
        case(board, "move g(b - d) for d in placements(b, board(\"..\"))", "rect(1, 2)"),
        case(board, "move g(b - d) for d in placements(rect(1, 3), rect(1, 2))", "rect(1, 1)"),
        case(
            board,
            "move g(b - d) for d in placements(b, rect(1, 2)) + placements(rect(1, 1), rect(1, 1))",
            "cell(1, 1)",
        ),
        case(board, "move g(b - cell(c, r)) for (r, c) in b", "cell(0, 1)"),
        case(board, "move g(b - cell(r, c) | cell(r, 1 - c)) for (r, c) in b", "cell(0, 1)"),
        case(board, "move g(board((x, y) for (y, x) in b if (x, y) != p)) for p in b", "cell(0, 1)"),
        case(board, "move g(board((y, x) for (y, x) in b if y != c or x != r)) for (r, c) in b", "cell(0, 1)"),
        case(board, "move g(canonical(r)) for r in regions(b)", "rect(1, 2)"),
        case(board, "move g(b | cell(r, 0)) for r in 0..1 if (0, r) not in b", "cell(0, 0)"),
        case(set, "move g(s - RING[v]) for v in s", "{0, 1}"),
        case(set, "move g(s - {w}) for v in s, w in RING[v]", "{0}"),
        case(set, "move g(s - {v}) for v in 0..0 if v in s or len(s) == 1", "{1}"),
        case(set, "move g(s - set(t)) for k in 0..1, t in subsets(s, k)", "{}"),
        case(set, "move g(s - {v} | {w}) for v in s, w in 0..v", "{0}"),
        case(set, "let L = [x for x in s]\nmove g({z for z in s if z != x or z != y}) for x in L, y in L", "{0, 1}"),
        case(set, "move g(s | {0}) if 0 not in s\nmove g(s - {0}) if 0 in s", "{}"),
        case(list, "move g(h with [0] -= k) for k in 0..h[0]", "[0]"),
        case(list, "move g(h with [i] -= 1 with [1 - i] += 1) for i in 0..1 if h[i] > 0", "[1, 0]"),
        case(list, "move g(h with [0] = 1 with [0] -= 1) if h[0] == 0", "[0]"),
        case(list, "move g(h with [0] = h[0] / 2)", "[0]"),
        case(list, "move g(h[1..] + [h[0]])", "[1, 2]"),
        case(list, "move g(h[0..<i] + h[i..]) for i in 0..len(h)", "[1]"),
        case(list, "move g([min(w, c) for w in h]) for c in 0..h[0]", "[0]"),
        case(
            list,
            "move g([if i == r then w - 1 else w + 1 for (i, w) in enumerate(h)]) for r in 0..1 if h[r] > 0",
            "[1, 0]",
        ),
        case(list, "move g(h with [i] = 1 - h[i]) for i in 0..0 if h[i] == 0 or h[i] == 1", "[0]"),
        case("h: [int]", "move g(h[1..]) if h == [-1]\nmove g([-1]) if h == []", "[]"),
        case("c: [bool]", "move g(c with [i] = false with [1 - i] = true) for i in 0..1 if c[i]", "[true, false]"),
        case(
            text,
            "move g(s[0..<i] + \"-+\" + s[i + 2..]) for i in 0..0 if s[i] == \"+\"\nmove g(reverse(s)) if s[0] == \"-\"",
            "\"+-\"",
        ),
        case(text, "move g(s[len(t)..]) for t in [\"\", \"ab\"] if t in s", "\"\""),
        case("n", "move g(max(0, n - 1))", "0"),
        case("n", "move g(n % 3) if n > 1", "2"),
        case("n", "move g(n / d) for d in divisors(n)", "1"),
        case("n", "move g(n - k * k) for k in 0..isqrt(n)", "0"),
        case("n", "move g(if n > 0 and 6 / n > 1 then n - 1 else n)", "0"),
        case("n", "move g(m) for m in n..0 by -1", "0"),
        case("a, b", "move g(a - 1, 1) if a > 0\nmove g(1, b - 1) if b > 0", "1, 1"),
        case("a, b", "move g(b, a) if a > 0", "1, 2"),
        case("a, b", "move g(b + 1, a - 1) if a > 0", "2, 1"),
    ];
    for (case, taken) in cases.iter().zip(taken(&cases, false)) {
        assert!(!taken, "{}", case.lines);
    }
    // Each really has a cycle.
    for (line, case) in run_all(&cases, EngineChoice::Graph, false).0.lines().zip(&cases) {
        assert!(line.contains('D'), "{}: {line}", case.lines);
    }
}

#[test]
fn a_reduction_that_may_grow_and_play_without_end_are_not_proved() {
    let text = "game a(n) {\nmove a(n - 1) if n > 0\nreduce -> a(n + 2) if n == 9\n}\n\
        game b(n: int) {\nmove b(n - 1) if n != 0\n}\n\
        game c(n) {\nmove d(n)\nmove end\n}\ngame d(n) {\nmove c(n) if n > 5\n}\n\
        print value(a(3)), value(b(3)), value(c(3))";
    let (printed, reports) = run_on(EngineChoice::Prune, text);
    assert_eq!(reports.iter().filter(|report| report.description().contains("watches for cycles")).count(), 3);
    assert_eq!(printed, "1 1 1\n");
}

fn random_case(random: &mut fastrand::Rng) -> Case {
    let mut row = || (0..4).map(|_| if random.u8(..7) > 0 { '#' } else { '.' }).collect::<String>();
    let start = format!("board(\"{}\")", [row(), row(), row()].join("/"));
    let shape = format!("board(\"{}\")", ["##/#", "##/##", "##./.##", "###/.#", "#"][random.usize(..5)]);
    let [a, b, c] = [(); 3].map(|()| random.u8(1..5));
    let edges: Vec<_> = (0..11).map(|_| (random.u8(..9), random.u8(..9))).collect();
    let graph = format!("set(0..8), undirected(9, {edges:?})");
    match random.u8(..7) {
        0 | 1 => {
            let shapes = format!("orientations({shape}) + orientations(rect(1, {}))", 2 + a % 2);
            let moves = format!("move g(b - d) for s in {shapes} if len(s) > 1 for d in placements(b, s)");
            case("b: board", moves + "\nreduce -> sum(g(canonical(r)) for r in regions(b))", start)
        }
        2 => {
            let reduce = "reduce -> sum(g(c, near) for c in components(s, near))";
            case("s: {nat}, near: [{nat}]", format!("move g(s - near[v] - {{v}}, near) for v in s\n{reduce}"), graph)
        }
        3 => {
            let moves = "move g(w, s - {w}, near) for w in near[v] if w in s";
            case("v, s: {nat}, near: [{nat}]", moves, format!("{a}, {graph}"))
        }
        4 => {
            let take = format!("move g(h with [i] -= k) for i in 0..<len(h), k in [{a}, {b}] if k <= h[i]");
            let split = format!("move g(h[0..<i]) + g(h[i + 1..]) for i in 0..<len(h) if h[i] % {c} == 0");
            case("h: [nat]", format!("{take}\n{split}"), format!("[{c}, {a}, 3, {b}]"))
        }
        5 => {
            let split = format!("move {c} * g(k) + g(n - {a} - k) for k in 0..n - {a} if k % {b} == 0");
            case("n", format!("move g(n - k) for k in 1..min(n, {})\n{split}", b * c * 3), format!("{}", 30 + 5 * a))
        }
        _ => {
            let cut = format!("move g(k, y) + g(x - k, y) for k in {a}..x - {b}");
            case("x, y", format!("{cut}\nmove g(y - k, x) for k in 1..min(y, {c})"), format!("{}, {}", 5 + a, 5 + c))
        }
    }
}

#[test]
fn random_games_agree_with_the_graph() {
    let mut random = fastrand::Rng::with_seed(1);
    let cases: Vec<Case> = (0..70).map(|_| random_case(&mut random)).collect();
    assert_eq!(untaken(&cases), [""; 0]);
}

/// Mostly downhill, with a few moves back. Some moves leave two equal parts of a small game that has draws.
fn random_loopy_game(random: &mut fastrand::Rng, index: usize) -> String {
    let mut graph = |size: usize, back: u8| -> Vec<Vec<usize>> {
        let mut options = |from: usize| {
            let option = |_| {
                if random.u8(..100) < back { random.usize(..size) } else { from.saturating_sub(random.usize(1..9)) }
            };
            (0..from.min(from * 7 % 4 + 1)).map(option).collect()
        };
        (0..size).map(&mut options).collect()
    };
    let (large, small) = (graph(30, [2, 6, 20][index % 3]), graph(6, 30));
    // The evaluator has the games whose numbers do not fit a word.
    let far = if index.is_multiple_of(2) { "0" } else { "2 ** 70" };
    let twins = if index % 4 < 2 { "2 * g(far + 30 + v % 6)" } else { "g(far + 30 + v % 6) + g(far + 30 + v % 6)" };
    format!(
        "let far = {far}\nlet LARGE = {large:?}\nlet SMALL = {small:?}
game g(n) {{
  let v = n - far
  move g(far + w) if v < 30 for w in LARGE[v]
  move g(far + 30 + w) if v >= 30 for w in SMALL[v - 30]
  move {twins} if v < 30 and v % 5 == 4
}}
use nim\n"
    )
}

#[test]
fn random_games_with_cycles_agree_with_the_graph() {
    let (mut random, mut among_cycles, mut draws) = (fastrand::Rng::with_seed(2), 0, 0);
    for index in 0..120 {
        let (start, heap) = (random.u8(8..30), [0, 0, 1, 2, 7][index % 5]);
        let text = random_loopy_game(&mut random, index) + &format!("print outcome(g(far + {start}) + nim({heap}))");
        let [(expected, _), (printed, reports)] =
            [EngineChoice::Graph, EngineChoice::Prune].map(|engine| run_on(engine, &text));
        assert_eq!(printed, expected, "{text}");
        let (_, plain) = run_on(EngineChoice::Search, &text);
        let has_cycle = answered(&plain, EngineChoice::Graph) > 0;
        among_cycles += usize::from(has_cycle && answered(&reports, EngineChoice::Prune) > 0);
        draws += usize::from(expected == "D\n");
    }
    assert!(among_cycles >= 5 && draws >= 5, "{among_cycles} answers among cycles, and {draws} draws");
}

#[test]
fn it_runs_on_machine_code_where_a_board_fits_a_key_and_on_the_evaluator_elsewhere() {
    let moves = "move g(b - d) for s in orientations(rect(1, 2)), d in placements(b, s)";
    for (corner, fits) in [("cell(9, 9) | cell(9, 10)", true), ("cell(29, 29) | cell(29, 30)", false)] {
        let cases = [case("b: board", moves, format!("rect(3, 3) | {corner}"))];
        assert_eq!(untaken(&cases), [""; 0]);
        let (_, reports) = run_all(&cases, EngineChoice::Prune, true);
        assert_eq!(reports.iter().any(|report| report.description().contains("too large to pack")), !fits);
    }
}

#[test]
fn an_error_in_the_rules_is_worded_by_the_search() {
    let text = "game g(n) {\nmove g(n - 2) if n > 0\n}\nprint value(g(5))";
    let run =
        |engine| Scratch::new().with("test.game", text).grundy(&["run", "test.game", "--engine", engine]).fails(1);
    assert_eq!(run("prune"), run("graph"));
}

#[test]
fn it_is_chosen_for_cram_and_not_for_chomp() {
    // Schneider, 2009.
    let (printed, reports) = run_on(EngineChoice::Auto, "use cram\nprint value(cram(rect(5, 6)))");
    assert_eq!(printed, "2\n");
    assert_eq!(answered(&reports, EngineChoice::Prune), 1, "{reports:?}");
    let (_, reports) = run_on(EngineChoice::Auto, "use chomp\nprint value(chomp([7] * 6))");
    assert_eq!([EngineChoice::Prune, EngineChoice::Packed].map(|engine| answered(&reports, engine)), [0, 1]);
}
