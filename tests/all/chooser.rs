//! Which engine answers, and what a user is told when no fast one can.

use grundy::{DeclineReason, EngineChoice, EngineReport, ErrorKind, Interpreter, Settings};

use crate::support::{Scratch, assert_contains};

/// What a file prints with this engine, and what the engines say of it.
pub fn run_on(engine: EngineChoice, text: &str) -> (String, Vec<EngineReport>) {
    let mut settings = Settings::default();
    settings.engine = engine;
    let mut interpreter = Interpreter::new(settings);
    let printed = interpreter.execute("test.game", text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    (printed, interpreter.engine_reports())
}

/// The questions that this engine answered.
pub fn answered(reports: &[EngineReport], engine: EngineChoice) -> u64 {
    reports.iter().filter(|report| report.engine() == Some(engine)).map(EngineReport::answered).sum()
}

#[test]
fn the_heap_engine_leaves_a_huge_heap_with_few_moves_to_the_search() {
    // The parts that a move leaves have no moves, so a heap with a move has value 1.
    for amount in ["3e9", "1e10", "1e17"] {
        let rules = format!("game g(n) {{ move g(a) + g(n - k - a) for k in [{amount}], a in 0..n - k }}");
        for engine in [EngineChoice::Auto, EngineChoice::Heap] {
            let (printed, reports) = run_on(engine, &format!("{rules}\nprint value(g({amount} + 5))"));
            assert_eq!(printed, "1\n");
            assert_eq!(answered(&reports, EngineChoice::Search), 1, "{reports:?}");
            assert!(reports.iter().all(|report| report.positions() < 10_000), "{reports:?}");
        }
    }
}

#[test]
fn a_huge_heap_that_no_search_can_reach_is_still_refused() {
    let text = "game g(n) { move g(a) + g(n - a) for a in 1..(n - 1) / 2 }\nprint value(g(1e18))";
    let error = Interpreter::new(Settings::default()).execute("test.game", text).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

const SHARES: &str = "game g(n) {\nmove g(d) for d in divisors(n) if 1 < d < n\nmove g(n - 1) if n > 1\n}\n";

#[test]
fn a_question_about_the_winner_stops_at_the_first_winning_move() {
    // g(2) has the one move to g(1), so g(3) is lost, and so its multiples are won. g(4) is won and has value 2.
    for (position, outcome) in [("g(999999999)", "N"), ("g(999999999) + nim(1)", "N"), ("g(1e9) + 2 * g(7)", "N")] {
        let (printed, reports) = run_on(EngineChoice::Auto, &format!("use nim\n{SHARES}print outcome({position})"));
        assert_eq!(printed.trim(), outcome, "{position}");
        assert_eq!(answered(&reports, EngineChoice::Prune), 1, "{reports:?}");
    }
    // Taking the whole of the first heap leaves no move.
    let pair = "game g(a, b) { move g(a - k, b - 1) for k in [1, a] if a > 0 and b > 0 }\nprint outcome(g(1e9, 1e9))";
    assert_eq!(run_on(EngineChoice::Auto, pair).0, "N\n");
}

#[test]
fn short_searches_for_the_winner_agree_with_the_graph() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut by_pruning = 0;
    for _ in 0..12 {
        let [a, b, c] = [(); 3].map(|()| random.u32(2..7));
        let moves = format!("move g(n - {a}) if n >= {a}\nmove g(n / d) for d in {b}..{} if n > 0", b + c);
        let asked = format!("print outcome(g(n)), outcome(g(n) + g({c})) for n in 20000..19990 by -1");
        let text = format!("game g(n) {{\n{moves}\nmove g(n % {c}) + g(n / 9) if n > 9\n}}\n{asked}");
        let (printed, reports) = run_on(EngineChoice::Auto, &text);
        assert_eq!(printed, run_on(EngineChoice::Graph, &text).0, "{text}");
        by_pruning += answered(&reports, EngineChoice::Prune);
    }
    assert!(by_pruning >= 20, "{by_pruning}");
}

#[test]
fn a_sum_with_a_drawn_part_is_not_decided_by_its_largest_part() {
    let text = "use nim\ngame wait(n) { move wait(n) }\nprint outcome(wait(1) + nim(9)), outcome(wait(9) + nim(1))";
    assert_eq!(run_on(EngineChoice::Auto, text).0, "D D\n");
}

#[test]
fn an_engine_that_gives_up_midway_says_why() {
    let text = "game g(a, b) {\nmove g(a - 1, b) if a > 0\nmove g(a, 1 - b) if a == 0\n}\nprint outcome(g(5, 0))";
    for engine in [EngineChoice::Dense, EngineChoice::Packed] {
        let (printed, reports) = run_on(engine, text);
        let report = reports.iter().find(|report| report.engine() == Some(engine)).unwrap();
        assert_eq!((report.took_game(), report.answered(), report.obstacle()), (true, 0, Some(DeclineReason::Cycle)));
        // The packed engine goes on by retrograde analysis.
        let heir = if engine == EngineChoice::Packed { engine } else { EngineChoice::Graph };
        assert_eq!((printed.as_str(), answered(&reports, heir)), ("D\n", 1));
    }
}

#[test]
fn machine_code_that_mostly_calls_the_evaluator_is_not_used() {
    // Each heap has the value of its size modulo 3, whatever their order.
    let rules = "game g(h: [nat]) { move g(min(permutations(h with [i] -= k))) for i in 0..3, k in 1..min(2, h[i]) }";
    let (printed, reports) = run_on(EngineChoice::Auto, &format!("{rules}\nprint value(g([9, 10, 11, 12]))"));
    assert_eq!((printed.as_str(), answered(&reports, EngineChoice::Packed)), ("3\n", 0));
    let packed = reports.iter().find(|report| report.engine() == Some(EngineChoice::Packed)).unwrap();
    assert_eq!(packed.obstacle(), Some(DeclineReason::NoGain));
}

#[test]
fn instances_that_lose_their_machine_code_get_it_back() {
    // Whoever may take 1 to m has the value n % (m + 1).
    let rules = "game g(n, m) { move g(n - k, m) for k in 1..min(n, m) }";
    let text = format!("{rules}\nprint all(value(g(n, m)) == n % (m + 1) for n in [40, 30], m in 1..260)");
    let (printed, reports) = run_on(EngineChoice::Dense, &text);
    assert_eq!((printed.as_str(), answered(&reports, EngineChoice::Dense)), ("true\n", 520));
}

const ASKING: &str = "use nim\ngame g(n) {\n  move g(n - 1) if n > 0 and value(nim(1)) == 1\n}\n";

#[test]
fn rules_that_keep_every_fast_engine_out_are_pointed_at() {
    let (_, reports) = run_on(EngineChoice::Auto, &format!("{ASKING}print value(g(3))"));
    let report = reports.iter().find(|report| !report.took_game() && report.game() == "g").unwrap();
    assert_eq!((report.obstacle(), report.obstacle_text()), (Some(DeclineReason::Unsupported), Some("value(nim(1))")));
}

#[test]
fn a_stop_at_the_budget_names_the_line_that_kept_the_fast_engines_out() {
    let big = "game g(n) {\n  move g(n - 1) if n > 0\n  move g(n / 2) if n == 10 ** 30\n}\n";
    for (rules, place) in [(ASKING, "at test.game:3:30"), (big, "at test.game:3:")] {
        let scratch = Scratch::new().with("test.game", rules);
        let complaint = scratch.grundy(&["solve", "test.game", "g(1e15)", "--memory", "80M"]).fails(3);
        assert_contains(&complaint, place);
    }
}

#[test]
fn many_small_instances_are_not_compiled_when_the_search_table_grows() {
    let text = "game g(a, b, m) { move g(a - 1, b, m) if a > 0; move g(a, b - 1, m) if b > 0 }\n\
                print count(winning(g(7, 8, m)) for m in 1..4000)";
    let (printed, reports) = run_on(EngineChoice::Auto, text);
    // Every game lasts 15 moves.
    assert_eq!(printed.trim(), "4000");
    assert_eq!(answered(&reports, EngineChoice::Search), 4000);
}
