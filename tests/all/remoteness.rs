//! Remoteness and draws on dense and packed keys, against the graph engine.

use grundy::{EngineChoice, ErrorKind, Interpreter, Settings};

use crate::chooser::run_on;
use crate::generated_games::seeds;
use crate::generator::generate;

const DENSE: &str = "an array of remoteness";
const PACKED: &str = "retrograde analysis";

/// What a file prints, and whether an engine that describes itself so has given an answer.
fn run(engine: EngineChoice, text: &str, description: &str) -> (Result<String, ErrorKind>, bool) {
    let mut settings = Settings::default();
    settings.engine = engine;
    let mut interpreter = Interpreter::new(settings);
    let printed = interpreter.execute("test.game", text).map_err(|error| error.kind());
    let reports = interpreter.engine_reports();
    (printed, reports.iter().any(|report| report.description().contains(description) && report.answered() > 0))
}

#[test]
fn generated_games_last_as_long_as_in_the_graph() {
    let (mut games, mut answered) = (0, [0; 2]);
    for game in seeds().map(generate).filter(|game| game.suits_misere) {
        let positions = game.positions.iter().flat_map(|position| [position.clone(), format!("misere({position})")]);
        let line = |position| format!("print if outcome(p) == \"D\" then -1 else remoteness(p) where p = {position}\n");
        let text = game.rules.clone() + &positions.map(line).collect::<String>();
        let (expected, _) = run(EngineChoice::Graph, &text, "");
        for (index, engine) in [EngineChoice::Dense, EngineChoice::Packed].into_iter().enumerate() {
            let (found, took_it) = run(engine, &text, [DENSE, PACKED][index]);
            assert_eq!(found, expected, "{engine:?} on\n{text}");
            answered[index] += usize::from(took_it);
        }
        games += 1;
    }
    println!("of {games} games, dense took {} and packed {}", answered[0], answered[1]);
    assert!(answered.iter().all(|&count| 5 * count >= games), "{answered:?} of {games}");
}

#[test]
fn long_lines_of_moves_last_as_long_as_in_the_graph() {
    let lines = [
        "move g(a - k, b) for k in 1..a",
        "move g(a, b - k) for k in 1..min(b, 20)",
        "move g(a - k, b - k) for k in 1..min(a, b)",
        "move g(a - 2 * k, b - k) for k in 1..min(a / 2, b)",
        "move g(a, k) for k in b / 2..<b if k % 3 != 1",
        "move g(b, a - 1) if a > 0",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..8 {
        let moves = random.choose_multiple(lines, 3).join("\n");
        let text = format!(
            "game g(a, b) {{\n{moves}\n}}
            print [remoteness(p) for a in 0..45, b in 0..45, p in [g(a, b), misere(g(a, b))]]"
        );
        let expected = run_on(EngineChoice::Graph, &text).0;
        assert_eq!(run(EngineChoice::Dense, &text, DENSE), (Ok(expected), true), "{text}");
    }
}

#[test]
fn a_reduction_serves_among_cycles_but_makes_no_draw() {
    let chopsticks = "game g(me: [nat], you: [nat]) {
        move g(you with [j] = (you[j] + me[i]) % 5, me) for i in 0..2, j in 0..2 if me[i] > 0 and you[j] > 0
        reduce -> g(sort(me), sort(you))
    }
    print [(outcome(p), outcome(misere(p)), if outcome(p) == \"D\" then 0 else remoteness(p)) for a in 0..4, b in 0..4
        where p = g([1, a, b], [b, 2, 0])]";
    // `g(1)` and `g(3)` are the same game, since the move from 3 to 2 can be reversed. No position repeats.
    let closing = "game g(n) { move g(n - 1) if n > 0; reduce -> g(3) if n == 1 }\nprint [value(g(n)) for n in 0..5]";
    for text in [chopsticks, closing] {
        assert_eq!(run(EngineChoice::Packed, text, PACKED), (Ok(run_on(EngineChoice::Graph, text).0), true), "{text}");
    }
    let positions = |text: &str| {
        let rules = text.split("print").next().unwrap();
        let reports = run_on(EngineChoice::Packed, &format!("{rules}\nprint outcome(g([1, 1, 1], [0, 1, 1]))")).1;
        reports.iter().find(|report| report.description().contains(PACKED)).map(|report| report.positions())
    };
    assert!(positions(chopsticks) < positions(&chopsticks.replace("reduce", "# reduce")));
}

#[test]
fn games_with_cycles_have_the_outcomes_and_values_of_the_graph() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut draws = 0;
    for round in 0..24 {
        let steps: Vec<_> = (0..random.u8(2..4)).map(|_| (random.u8(1..6), random.u8(..12))).collect();
        let (size, rest) = (random.u16(50..300), random.u8(3..15));
        // Keys of one word that index an array, of one that do not, and of several.
        let (parameters, arguments) =
            [("n", "@"), ("n, s: int", "@, -1e9 * (@)"), ("n, s: [int]", "@, [1e15 + @] * 3")][round % 3];
        let part = |number: &str| format!("g({})", arguments.replace('@', number));
        let (next, start) = (part(&format!("(n * a + b) % {size}")), part("n"));
        let text = format!(
            "game g({parameters}) {{ move {next} for (a, b) in {steps:?} if n % {rest} != 0 }}
            let all = [{start} for n in 0..<{size}]
            print [(outcome(p), outcome(misere(p)), outcome(p + all[1]), outcome(p + all[2] + all[3])) for p in all]
            print [remoteness(p) for p in all if outcome(p) != \"D\"], [value(p) for p in all if losing(p + p)]"
        );
        let expected = run_on(EngineChoice::Graph, &text).0;
        draws += usize::from(expected.contains('D'));
        assert_eq!(run(EngineChoice::Packed, &text, PACKED), (Ok(expected), true), "{text}");
    }
    assert!(draws >= 6, "{draws}");
}
