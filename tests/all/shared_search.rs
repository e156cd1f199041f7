//! The packed and the pruning search on several threads.

use grundy::{EngineChoice, EngineReport, ErrorKind, Interpreter, Settings};

use crate::chooser::run_on;
use crate::support::{Scratch, assert_contains};

const ENGINES: [EngineChoice; 2] = [EngineChoice::Packed, EngineChoice::Prune];

fn interpreter(engine: EngineChoice, threads: usize) -> Interpreter {
    let mut settings = Settings::default();
    (settings.engine, settings.threads) = (engine, Some(threads));
    Interpreter::new(settings)
}

fn report(interpreter: &Interpreter, engine: EngineChoice) -> EngineReport {
    interpreter.engine_reports().into_iter().find(|report| report.engine() == Some(engine)).unwrap()
}

/// The rules and the start of a game of some thousands of positions.
fn random_game(random: &mut fastrand::Rng, kind: usize) -> (String, String) {
    let [a, b, c] = [(); 3].map(|()| random.u8(1..4));
    let (parameters, lines, start) = match kind % 5 {
        0 => (
            "b: board",
            "move g(b - d) for s in orientations(rect(1, 2)), d in placements(b, s)
            reduce -> sum(g(canonical(r)) for r in regions(b))"
                .to_owned(),
            format!("rect(4, 5) - {{({a}, 0), (0, {b})}}"),
        ),
        1 => {
            let edges: Vec<_> = (0..26).map(|_| (random.u8(..18), random.u8(..18))).collect();
            let lines = format!("move g(s - undirected(18, {edges:?})[v] - {{v}}) for v in s");
            ("s: {nat}", lines, "set(0..17)".to_owned())
        }
        // Keys widen as the search goes on, and values pass those that a record can rule out.
        2 => (
            "h: [nat]",
            format!("move g(h with [i] -= k with [0] += {a} * k * min(i, 1)) for i in 0..2, k in 1..h[i]"),
            format!("[{b}, {}, 9]", 8 + c),
        ),
        // Keys of several words.
        3 => (
            "x, y, z",
            format!(
                "move g(x - k * 1e15, y, z) for k in 1..{a} if x >= k * 1e15
                move g(x, y - k * 1e15, z - 1e15) for k in 0..{b} if y >= k * 1e15 and z > 0
                move g(x / 2e15 * 1e15, y, z) + g(0, y / 2e15 * 1e15, 0) if x > 0 and y > {c} * 1e15"
            ),
            "20e15, 15e15, 15e15".to_owned(),
        ),
        _ => (
            "s: str",
            format!(
                "move g(s[0..<i] + \"--\" + s[i + 2..]) for i in 0..len(s) - 2 if s[i..i + 1] == \"++\" and i != {a}"
            ),
            format!("\"+\" * {}", 14 + b),
        ),
    };
    (format!("game g({parameters}) {{\n{lines}\n}}\n"), format!("g({start})"))
}

#[test]
fn random_games_agree_with_the_graph_on_any_number_of_threads() {
    let mut random = fastrand::Rng::with_seed(1);
    for kind in 0..10 {
        let (rules, start) = random_game(&mut random, kind);
        let text = format!("{rules}print outcome(p), value(p), [value(q) for q in moves(p)] where p = {start}");
        let (expected, _) = run_on(EngineChoice::Graph, &text);
        for (engine, threads) in ENGINES.into_iter().flat_map(|engine| [1, 2, 4].map(|threads| (engine, threads))) {
            let mut interpreter = interpreter(engine, threads);
            assert_eq!(interpreter.execute("test.game", &text).unwrap(), expected, "{engine:?} on {threads}:\n{text}");
            let report = report(&interpreter, engine);
            assert!(report.description().contains("shared among threads"), "{report:?}\n{text}");
            assert_eq!(report.obstacle(), None, "{text}");
        }
    }
}

#[test]
fn each_position_is_counted_once() {
    // A position is a path of 16 steps, of which 8 go up; the empty bar is never reached.
    for threads in [1, 2, 4] {
        let mut interpreter = interpreter(EngineChoice::Packed, threads);
        let rules = "game g(h: [nat]) {
            move g([if i < r then w else min(w, c) for (i, w) in enumerate(h)]) for r in 0..7, c in 0..<h[r] if r + c > 0 }";
        assert_eq!(interpreter.execute("test.game", &format!("{rules}\nprint outcome(g([8] * 8))")).unwrap(), "N\n");
        assert_eq!(report(&interpreter, EngineChoice::Packed).positions(), 12_870 - 1);
    }
}

#[test]
fn a_solution_is_the_same_on_any_number_of_threads() {
    let scratch = Scratch::new();
    let solve = |threads| scratch.grundy(&["solve", "cram(rect(5, 6))", "--threads", threads]).ok();
    let alone = solve("1");
    assert!(alone.contains("place("), "{alone}");
    assert_eq!([solve("2"), solve("4")], [alone.clone(), alone]);
}

#[test]
fn an_error_or_a_cycle_that_a_helper_meets_is_dealt_with_as_on_one_thread() {
    let moves = "move g(a - k, b) for k in 1..min(a, 3)\nmove g(a, b - k) for k in 1..min(b, 3)";
    for threads in [1, 2, 4] {
        let faulty =
            format!("game g(a, b) {{\n{moves}\nmove g(0, 1 / (a + b - 199)) if a == 99\n}}\nprint value(g(200, 200))");
        let error = interpreter(EngineChoice::Packed, threads).execute("test.game", &faulty).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Invalid);
        let loopy =
            format!("game g(a, b) {{\n{moves}\nmove g(a, b) if a == 49 and b == 53\n}}\nprint outcome(g(101, 101))");
        let (expected, _) = run_on(EngineChoice::Graph, &loopy);
        for engine in ENGINES {
            assert_eq!(interpreter(engine, threads).execute("test.game", &loopy).unwrap(), expected);
        }
    }
}

#[test]
fn threads_stop_at_the_timeout_and_forget_at_the_memory_budget() {
    let scratch = Scratch::new();
    for (engine, position) in [("packed", "chomp([16] * 16)"), ("prune", "cram(rect(7, 7))")] {
        let mut settings = Settings::default();
        (settings.engine, settings.threads) = (ENGINES[usize::from(engine == "prune")], Some(4));
        settings.timeout = Some(std::time::Duration::from_millis(300));
        let text = format!("use chomp\nuse cram\nprint value({position})");
        assert_eq!(Interpreter::new(settings).execute("test.game", &text).unwrap_err().kind(), ErrorKind::Timeout);
    }
    // Each heap has the value of its size modulo 4.
    let rules = "game g(a, b) { move g(a - k, b) for k in 1..min(a, 3); move g(a, b - k) for k in 1..min(b, 3) }
        print value(g(2001, 2002))";
    let arguments = ["run", "g.game", "--engine", "packed", "--threads", "2", "--memory", "72M", "--stats"];
    let run = scratch.with("g.game", rules).grundy(&arguments);
    assert_contains(&run.stderr, "values are forgotten");
    assert_eq!(run.ok(), "3\n");
}
