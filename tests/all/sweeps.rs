//! The dense engine on arrays that are large enough for its sweeps, threads and mirrors, against plain loops.

use std::collections::BTreeSet;

use grundy::{EngineChoice, EngineReport, Interpreter, Settings};

type Values = Vec<Vec<usize>>;

/// A `move` line of `g(a, b)`, and the values of the options that it gives.
type Line = (&'static str, fn(&Values, usize, usize) -> Vec<usize>);

const SIDE: usize = 130;

fn card(index: usize) -> usize {
    (index * index * 7 + 3 * index) % 11
}

fn is_prime(number: &usize) -> bool {
    *number > 1 && (2..*number).all(|divisor| !number.is_multiple_of(divisor))
}

const LINES: [Line; 13] = [
    ("g(a - k, b) for k in 1..a", |g, a, b| (0..a).map(|x| g[x][b]).collect()),
    ("g(a, b - k) for k in 1..min(b, 30)", |g, a, b| (b.saturating_sub(30)..b).map(|y| g[a][y]).collect()),
    ("g(a - k, b - k) for k in 1..min(a, b)", |g, a, b| (1..=a.min(b)).map(|k| g[a - k][b - k]).collect()),
    ("g(a, k) + g(a, b - 1 - k) for k in 0..<b", |g, a, b| (0..b).map(|k| g[a][k] ^ g[a][b - 1 - k]).collect()),
    ("g(k, b) + g(a - 1 - k, b) for k in 0..<a", |g, a, b| (0..a).map(|k| g[k][b] ^ g[a - 1 - k][b]).collect()),
    ("g(a - p, b) for p in amounts if p <= a", |g, a, b| (1..=a).filter(is_prime).map(|p| g[a - p][b]).collect()),
    ("g(a, b - p) for p in amounts if p <= b", |g, a, b| (1..=b).filter(is_prime).map(|p| g[a][b - p]).collect()),
    ("g(a, k) + g(a / 2, b - 1 - k) for k in 0..<b if cards[k] <= cards[a]", |g, a, b| {
        (0..b).filter(|&k| card(k) <= card(a)).map(|k| g[a][k] ^ g[a / 2][b - 1 - k]).collect()
    }),
    ("g(k, b) + g(a - 1 - k, b / 3) for k in 0..<a if cards[k] == 0", |g, a, b| {
        (0..a).filter(|&k| card(k) == 0).map(|k| g[k][b] ^ g[a - 1 - k][b / 3]).collect()
    }),
    ("g(a, k) + g(a / 2, b - 1 - k) for k in 0..<b if (k & (a + b)) % 3 != 1", |g, a, b| {
        (0..b).filter(|k| (k & (a + b)) % 3 != 1).map(|k| g[a][k] ^ g[a / 2][b - 1 - k]).collect()
    }),
    ("g(k * k % a, b) for k in 0..<a if k != b if (a + b) / (k - b) % 2 == 0", |g, a, b| {
        let is_even = |k: usize| ((a + b) as f64 / (k as f64 - b as f64)).floor() % 2.0 == 0.0;
        (0..a).filter(|&k| k != b && is_even(k)).map(|k| g[k * k % a][b]).collect()
    }),
    ("g(a, k % b) if b > 0 for k in 0..9 * (a + b) where r = k * a + b if r % 97 == 5", |g, a, b| {
        (0..=9 * (a + b)).filter(|k| b > 0 && (k * a + b) % 97 == 5).map(|k| g[a][k % b]).collect()
    }),
    ("g(a, b - k * a) if a > 0 for k in 1..b / a", |g, a, b| {
        (1..=b.checked_div(a).unwrap_or(0)).map(|k| g[a][b - k * a]).collect()
    }),
];

fn by_plain_loops(lines: &[Line]) -> Values {
    let mut values = vec![vec![0; SIDE]; SIDE];
    for (a, b) in (0..SIDE).flat_map(|a| (0..SIDE).map(move |b| (a, b))) {
        let options: BTreeSet<_> = lines.iter().flat_map(|(_, options)| options(&values, a, b)).collect();
        values[a][b] = (0..).find(|value| !options.contains(value)).unwrap();
    }
    values
}

fn run(text: &str, threads: usize) -> (String, Vec<EngineReport>) {
    let mut settings = Settings::default();
    (settings.engine, settings.threads) = (EngineChoice::Dense, Some(threads));
    let mut interpreter = Interpreter::new(settings);
    (interpreter.execute("test.game", text).unwrap(), interpreter.engine_reports())
}

#[test]
fn any_number_of_threads_finds_the_values_of_plain_loops() {
    let (mut random, mut descriptions) = (fastrand::Rng::with_seed(1), String::new());
    for (round, &first) in LINES.iter().enumerate() {
        let lines = [vec![first], random.choose_multiple(LINES, 1 + round % 2)].concat();
        let (values, last) = (by_plain_loops(&lines), SIDE - 1);
        let moves: String = lines.iter().map(|(line, _)| format!("move {line}\n")).collect();
        let rules = format!(
            "let amounts = primes(200)\nlet cards = {:?}\ngame g(a, b) {{\n{moves}}}\n",
            (0..SIDE).map(card).collect::<Vec<_>>()
        );
        let table = format!("print [[value(g(a, b)) for b in 0..{last}] for a in 0..{last}]\n");
        // One large question first, or the table in its order.
        let corner = (format!("print value(g({last}, {last}))\n"), format!("{}\n", values[last][last]));
        for (threads, (question, answer)) in [(1, corner.clone()), (2, Default::default()), (4, corner)] {
            let (printed, reports) = run(&format!("{rules}{question}{table}"), threads);
            assert!(printed == format!("{answer}{values:?}\n"), "on {threads} threads:\n{rules}");
            assert!(reports.iter().all(|report| report.engine() == Some(EngineChoice::Dense)), "{reports:?}");
            descriptions.extend(reports.iter().map(EngineReport::description));
        }
    }
    for method in ["for each ray", "as vectors", "the turns that make a move"] {
        assert!(descriptions.contains(method), "{method}");
    }
}

#[test]
fn a_sweep_keeps_quiet_about_errors_that_no_question_reaches() {
    // Two heaps of Nim.
    let rules = "game g(a, b) {
        move g(a - k, b) for k in 1..a
        move g(a, b - k) for k in 1..b
        move g(0, 1 / (a - a)) if a + b > 300
    }";
    let sum: usize = (0..=300_usize).flat_map(|a| (0..=300 - a).map(move |b| a ^ b)).sum();
    for threads in [1, 4] {
        let text = format!("{rules}\nprint sum(value(g(a, b)) for a in 0..300, b in 0..300 - a)");
        assert_eq!(run(&text, threads).0, format!("{sum}\n"));
    }
}

#[test]
fn instances_that_share_machine_code_keep_their_own_constants() {
    // Two heaps, from each of which up to `m` are taken.
    let text =
        "game g(a, b, m) { move g(a - k, b, m) for k in 1..min(a, m); move g(a, b - k, m) for k in 1..min(b, m) }
        print [value(g(200, 177, m)) for m in 30..90]";
    let values: Vec<_> = (30..=90).map(|m| (200 % (m + 1)) ^ (177 % (m + 1))).collect();
    assert_eq!(run(text, 1).0, format!("{values:?}\n"));
}
