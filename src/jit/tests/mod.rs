//! The dense and the packed engine against the state graph.

mod expressions;
mod games;
mod wide;

use fastrand::Rng;
use games::Case;

use crate::interpreter::{Interpreter, Settings};
use crate::solve::EngineChoice;
use crate::theory::Smith;

fn load(text: &str, settings: Settings) -> Interpreter {
    let mut interpreter = Interpreter::new(settings);
    let loaded = interpreter.load_text("test.game", text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    interpreter.run(&loaded, &mut |_| Ok(())).unwrap();
    interpreter
}

fn forced(text: &str, engine: EngineChoice) -> Interpreter {
    load(text, Settings { engine, ..Settings::default() })
}

/// The value, or the kind of error: engines may come upon different errors first.
fn answer(interpreter: &mut Interpreter, position: &str) -> Result<Smith, crate::ErrorKind> {
    let position = interpreter.position(position).map_err(|error| error.kind())?;
    interpreter.solver().smith(&position).map_err(|error| error.kind())
}

/// What the forced engine says of itself, if it has worked and has declined nothing.
fn unbroken_report(interpreter: &Interpreter, engine: EngineChoice) -> Option<String> {
    let report = interpreter.engine_reports().into_iter().find(|report| report.engine() == Some(engine))?;
    (report.positions() > 0 && report.obstacle().is_none()).then_some(report.reason)
}

/// Compares the engine with the graph on each game, and gives its reports on those that it took in full.
fn compare(engine: EngineChoice, games: u64, make: fn(&mut Rng) -> Case) -> Vec<String> {
    // `GRUNDY_SEEDS=5000` makes a longer hunt.
    let games = std::env::var("GRUNDY_SEEDS").map_or(games, |seeds| seeds.parse().unwrap());
    let mut reports = Vec::new();
    for seed in 0..games {
        let Case { text, positions } = make(&mut Rng::with_seed(seed));
        let (mut graph, mut fast) = (forced(&text, EngineChoice::Graph), forced(&text, engine));
        let expected = positions.iter().map(|position| (position, answer(&mut graph, position)));
        // After a failure an engine declines some queries unseen, so those that must fail come last.
        let (finite, faulty): (Vec<_>, Vec<_>) = expected.partition(|(_, value)| matches!(value, Ok(Smith::Finite(_))));
        for (batch, counts) in [(finite, true), (faulty, false)] {
            for (position, expected) in batch {
                assert_eq!(answer(&mut fast, position), expected, "seed {seed}: {position} in\n{text}");
            }
            reports.extend(unbroken_report(&fast, engine).filter(|_| counts));
        }
    }
    assert!(4 * reports.len() as u64 >= 3 * games, "only {} of {games} games were taken", reports.len());
    reports
}

#[test]
fn dense_code_computes_what_the_evaluator_does() {
    compare(EngineChoice::Dense, 150, games::formula_of_integers);
}

#[test]
fn packed_code_computes_what_the_evaluator_does() {
    compare(EngineChoice::Packed, 80, games::formula_of_collections);
}

#[test]
fn dense_agrees_on_rays_runs_and_their_near_misses() {
    let reports = compare(EngineChoice::Dense, 80, games::two_heaps);
    for method in ["each ray", "vectors"] {
        assert!(reports.iter().filter(|report| report.contains(method)).count() >= 8, "{method}");
    }
}

#[test]
fn both_agree_on_misere_play_without_splits() {
    let lines = [
        "move g(a - k, b) for k in 1..a",
        "move g(a, b - k) for k in 2..b if (b - k) % 40 > 25",
        "move g(a - k, b - k) for k in 3..min(a, b, 30)",
        "move g(a, j) for j in 0..<b if j > 200",
        "move g(a / 2, k) if a > 1 for k in 0..b",
        "move (if k == 2 then end else g(a - 1, b)) if a % 3 == 1 for k in 1..b % 4",
        "move end if b % 9 == 4\nreduce -> g(a, b)",
    ];
    let mut rng = Rng::with_seed(1);
    for _ in 0..40 {
        let text = format!("game g(a, b) {{\n{}\n{}\n}}", lines[rng.usize(..7)], lines[rng.usize(..7)]);
        let query = [
            "[value(misere(g(a, b))) for a in 0..5, b in 0..90]",
            "[value(misere(g(a, b))) for a in 70..0 by -3, b in [40, 0]]",
        ][rng.usize(..2)];
        let expected = forced(&text, EngineChoice::Graph).evaluate(query).unwrap();
        for engine in [EngineChoice::Dense, EngineChoice::Packed] {
            let mut fast = forced(&text, engine);
            assert_eq!(fast.evaluate(query).unwrap(), expected, "{text}");
            assert!(unbroken_report(&fast, engine).is_some(), "{text}");
        }
    }
}

#[test]
fn packed_agrees_on_heaps() {
    compare(EngineChoice::Packed, 30, games::two_heaps);
}

#[test]
fn packed_agrees_on_collections() {
    compare(EngineChoice::Packed, 100, games::collections);
}

#[test]
fn packed_code_computes_on_several_words_what_the_evaluator_does() {
    compare(EngineChoice::Packed, 40, wide::formula);
}

#[test]
fn packed_agrees_on_wide_positions() {
    let reports = compare(EngineChoice::Packed, 40, wide::game);
    assert!(reports.iter().filter(|report| !report.contains("into 64 bits")).count() >= 10);
}

#[test]
fn a_partition_takes_a_bit_for_each_unit() {
    // Each move splits one off a heap, so the value is the parity of the units less the heaps.
    let text = "game g(h: [nat]) { move g(sort((h with [i] -= 1) + [1])) for i in 0..<len(h) if h[i] > 1 }";
    let solved = assert_solves(EngineChoice::Packed, text, [("g([20, 30])".into(), 0), ("g([50])".into(), 1)]);
    assert!(unbroken_report(&solved, EngineChoice::Packed).unwrap().contains("into 64 bits"));
}

fn assert_solves(engine: EngineChoice, text: &str, cases: impl IntoIterator<Item = (String, u64)>) -> Interpreter {
    let mut interpreter = forced(text, engine);
    for (position, value) in cases {
        assert_eq!(answer(&mut interpreter, &position), Ok(Smith::Finite(value.into())), "{position}");
    }
    assert!(unbroken_report(&interpreter, engine).is_some(), "{:?}", interpreter.engine_reports());
    interpreter
}

fn moves_followed(interpreter: &Interpreter) -> u64 {
    interpreter.engine_reports().iter().filter_map(|report| report.work).map(|work| work.moves).sum()
}

#[test]
fn a_ray_costs_a_move_for_each_position_and_holds_large_values() {
    let nim = "game g(n) { move g(n - k) for k in 1..n }";
    assert!(moves_followed(&assert_solves(EngineChoice::Dense, nim, [("g(20000)".into(), 20000)])) < 100_000);
}

#[test]
fn a_window_slides_both_ways() {
    let bash = "game g(n, m) { move g(n - k, m) for k in 1..m if k <= n }";
    let solved = assert_solves(EngineChoice::Dense, bash, [9000, 12_345].map(|n| (format!("g({n}, 1500)"), n % 1501)));
    assert!(moves_followed(&solved) < 60_000, "{:?}", solved.engine_reports());
    // `g(n, 0, 0)` is a Nim heap, and any other position moves to the heaps from `low / 2` to `n / 2`.
    let text = "game g(n, low, top) {
        move g(k, 0, 0) if top == 0 for k in 0..<n
        move g(k / 2, 0, 0) if top == 1 for k in low..n
    }";
    let mut rng = Rng::with_seed(1);
    let windows = (0..400).map(|_| (rng.u64(200..230), rng.u64(..4)));
    let cases = windows.map(|(n, low)| (format!("g({n}, {low}, 1)"), if low < 2 { n / 2 + 1 } else { 0 }));
    assert_solves(EngineChoice::Dense, text, cases);
}

#[test]
fn runs_hold_values_of_every_size() {
    // Lasker's Nim swaps the values of 4k + 3 and 4k + 4 (Sprague).
    let lasker = "game g(n) {\nmove g(n - k) for k in 1..n\nmove g(k) + g(n - k) for k in 1..n / 2\n}";
    let value = |n: u64| [n - 1, n, n, n + 1][n as usize % 4];
    assert_solves(EngineChoice::Dense, lasker, [59, 60, 127, 128, 2299, 2300].map(|n| (format!("g({n})"), value(n))));
    // Turning Corners is the nim product (Conway); its columns are read through a mirror.
    let corners = "game g(x, y) { move g(a, y) + g(x, b) + g(a, b) for b in 0..<y, a in 0..<x }";
    let cells = (0..70).flat_map(|x| (0..6).map(move |y| (format!("g({x}, {y})"), crate::theory::nim_product(x, y))));
    assert_solves(EngineChoice::Dense, corners, cells);
}

#[test]
fn rays_that_save_nothing_are_dropped() {
    // Its last `if` makes a ray of its own for each position.
    let text = "game g(n) { move g(n - k) for k in 1..n if (2 * n + k) xor 1 != 0 }";
    let solved = assert_solves(EngineChoice::Dense, text, [("g(2200)".into(), 2200)]);
    assert!(!unbroken_report(&solved, EngineChoice::Dense).unwrap().contains("each ray"));
}

#[test]
fn buffers_and_fields_widen() {
    let text = "game g(n) { move g(k) for k in reverse([j for j in 0..<n]) }";
    assert_solves(EngineChoice::Dense, text, [("g(1100)".into(), 1100)]);
    let text = "game g(n: int, top: bool) { move g(-k * 1000003, false) if top for k in 0..<n }";
    assert_solves(EngineChoice::Packed, text, [("g(3, true)".into(), 1), ("g(9000, true)".into(), 1)]);
}

#[test]
fn far_positions_are_packed_and_not_laid_out() {
    let text = "game g(n) { move g(n / 2) if n > 0 }";
    // Each move takes one of the 60 bits away.
    assert_solves(EngineChoice::Packed, text, [("g(1e18)".into(), 0), ("g(2e18)".into(), 1)]);
    let mut dense = forced(text, EngineChoice::Dense);
    assert_eq!(answer(&mut dense, "g(2e18)"), Ok(Smith::Finite(1.into())));
    assert!(unbroken_report(&dense, EngineChoice::Dense).is_none());
}

#[test]
fn an_interrupt_at_any_step_leaves_the_tables_right() {
    let text = "game g(a, b) {
        move g(a - k, b) for k in 1..a
        move g(a, k) + g(a, b - 1 - k) for k in 0..<b
        move g(a - d, b) if a > 0 for d in divisors(a)
    }";
    let positions = ["g(12, 23)", "g(3, 70)", "g(11, 22)"];
    let mut graph = forced(text, EngineChoice::Graph);
    let expected = positions.map(|position| answer(&mut graph, position).unwrap());
    for engine in [EngineChoice::Dense, EngineChoice::Packed] {
        let mut interpreter = forced(text, engine);
        let (mut steps, mut interrupts) = (1, 0);
        for (position, expected) in positions.into_iter().zip(&expected) {
            let position = interpreter.position(position).unwrap();
            let solver = interpreter.solver();
            let value = loop {
                match solver.budget().within(steps, || solver.smith(&position)).unwrap() {
                    Some(value) => break value,
                    None => (steps, interrupts) = (steps + 1 + steps / 8, interrupts + 1),
                }
            };
            assert_eq!(value, *expected);
            steps = 1;
        }
        assert!(interrupts > 50 && unbroken_report(&interpreter, engine).is_some());
    }
}

#[test]
fn tables_that_are_asked_for_in_order_are_gathered_as_they_are_one_by_one() {
    let text = "let step = 3
    game g(a, b) {
        let near = [d for d in divisors(b + 1) if d < 5]
        move g(a, b - d) for k in 1..min(a, 2), d in near if d <= b
        move g(a - 1, k) if a > 0 and b % 50 == 7 for k in 0..b
        move g(a, k) + g(a, b - 1 - k) if b % 90 == 3 for k in 0..<b
    }
    game h(n) { move h(n - k) for k in [1, 4, 1000] if k <= n }";
    let queries = "[sum(value(g(a, b)) for a in 0..3, b in a..<700), xor(value(g(step, b)) for b in 5..1500),
        count(losing(g(a, 2)) for a in 0..900), count(winning(g(b, b)) for b in 0..60), sum(value(h(n)) for n in 0..2500),
        sum(value(g(2, b)) for b in 0..1200 if b % 400 > 0), sum(b * value(g(1, b)) for b in 0..1300)]";
    let expected = forced(text, EngineChoice::Graph).evaluate(queries).unwrap();
    for engine in [EngineChoice::Auto, EngineChoice::Dense] {
        assert_eq!(forced(text, engine).evaluate(queries).unwrap(), expected);
    }
}

#[test]
fn splits_that_leave_some_turns_out_still_run_as_vectors() {
    let conditions = [
        "k != n - k",
        "3 * k != n + 1",
        "7 != k",
        "abs(n - 2 * k) > 2",
        "abs(3 * k - n) >= n % 9 - 2",
        "abs(k - 90) > n / 2",
    ];
    for condition in conditions {
        let text = format!("game g(n) {{ move g(k) + g(n - k) for k in 1..<n if {condition} }}");
        let expected = forced(&text, EngineChoice::Graph).evaluate("[value(g(n)) for n in 0..250]").unwrap();
        for engine in [EngineChoice::Dense, EngineChoice::Packed] {
            let mut fast = forced(&text, engine);
            assert_eq!(fast.evaluate("[value(g(n)) for n in 0..250]").unwrap(), expected, "{condition}");
            assert_eq!(unbroken_report(&fast, engine).unwrap().contains("vectors"), engine == EngineChoice::Dense);
        }
    }
}

#[test]
fn a_long_loop_polls_the_budget() {
    let text = "game g(n) { move g(0) for i in 1..n, j in 1..n * 1000000 if (i xor j) == -n }";
    for engine in [EngineChoice::Dense, EngineChoice::Packed] {
        let mut interpreter = forced(text, engine);
        let position = interpreter.position("g(900)").unwrap();
        let solver = interpreter.solver();
        assert!(solver.budget().within(1_000_000, || solver.smith(&position)).unwrap().is_none());
    }
}
