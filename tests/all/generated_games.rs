//! Every engine against the graph engine, on generated games. `fuzz/README.md` says how to run it for long.

use std::ops::Range;
use std::panic::catch_unwind;
use std::time::Duration;

use grundy::{Answer, EngineChoice, ErrorKind, Interpreter, Settings};

use crate::generator::{Generated, generate};

const SEEDS: Range<u64> = 0..120;

/// Far more than any of these games needs, so that a hang is reported with its seed.
const TIMEOUT: Duration = Duration::from_secs(60);

type Reply = Result<Answer, ErrorKind>;

/// In how many games something happened, under normal and under misère play.
type Counts = [u64; 2];

#[derive(Default)]
struct Tally {
    asked: Counts,
    faulty: Counts,
    cyclic: Counts,
    /// For each of [`EngineChoice::ALL`], the games in which that engine itself gave an answer.
    answered: Vec<Counts>,
}

fn load(rules: &str, engine: EngineChoice) -> Interpreter {
    let mut settings = Settings::default();
    (settings.engine, settings.timeout, settings.threads) = (engine, Some(TIMEOUT), Some(1));
    let mut interpreter = Interpreter::new(settings);
    interpreter.load("generated.game", rules).unwrap_or_else(|error| panic!("{error}"));
    interpreter
}

fn ask(interpreter: &mut Interpreter, position: &str) -> Reply {
    interpreter.solve(position).map_err(|error| error.kind())
}

/// The questions that the engine has answered so far, and not passed on.
pub fn answers(interpreter: &Interpreter, engine: EngineChoice) -> u64 {
    let reports = interpreter.engine_reports();
    reports.iter().filter(|report| report.engine() == Some(engine)).map(|report| report.answered()).sum()
}

fn compare(Generated { rules, positions, suits_misere }: &Generated, tally: &mut Tally) {
    let misere = positions.iter().map(|position| format!("misere({position})")).filter(|_| *suits_misere).collect();
    let mut graph = load(rules, EngineChoice::Graph);
    let plays = [positions.clone(), misere].map(|positions| {
        let mut cases: Vec<_> = positions.into_iter().map(|position| (ask(&mut graph, &position), position)).collect();
        // After a failure an engine declines some questions unseen, so those that must fail come last.
        cases.sort_by_key(|(reply, _)| !reply.as_ref().is_ok_and(|answer| answer.value.is_some()));
        cases
    });
    for (play, cases) in plays.iter().enumerate() {
        let replies = || cases.iter().map(|(reply, _)| reply);
        assert!(
            replies().all(|reply| matches!(reply, Ok(_) | Err(ErrorKind::Invalid | ErrorKind::Limit))),
            "{cases:?}"
        );
        tally.asked[play] += u64::from(!cases.is_empty());
        tally.faulty[play] += u64::from(replies().any(Result::is_err));
        tally.cyclic[play] += u64::from(replies().flatten().any(|answer| answer.value.is_none()));
    }
    for (&engine, answered) in EngineChoice::ALL.iter().zip(&mut tally.answered) {
        if engine == EngineChoice::Graph {
            continue;
        }
        // The others may never need the faulty position.
        let meets_every_fault = matches!(engine, EngineChoice::Search | EngineChoice::Dense | EngineChoice::Packed);
        let mut interpreter = load(rules, engine);
        for (play, cases) in plays.iter().enumerate() {
            let before = answers(&interpreter, engine);
            for (expected, position) in cases {
                match (ask(&mut interpreter, position), expected) {
                    (Ok(found), Ok(expected)) => assert_eq!(
                        (found.outcome, &found.value, &found.winning_moves),
                        (expected.outcome, &expected.value, &expected.winning_moves),
                        "{engine:?} on {position}"
                    ),
                    (Err(ErrorKind::Invalid | ErrorKind::Limit), Err(_)) => {}
                    (Ok(_), Err(_)) if !meets_every_fault => {}
                    (found, _) => panic!("{engine:?} on {position}: {found:?}, and the graph engine: {expected:?}"),
                }
            }
            answered[play] += u64::from(answers(&interpreter, engine) > before);
        }
    }
}

/// `GRUNDY_SEEDS` is `FIRST..END`, or a count that starts at 0.
pub fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("GRUNDY_SEEDS") else { return SEEDS };
    let (first, end) = text.split_once("..").unwrap_or(("0", &text));
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn every_engine_agrees_with_the_graph() {
    let mut tally = Tally { answered: vec![Counts::default(); EngineChoice::ALL.len()], ..Tally::default() };
    let mut failed = Vec::new();
    for seed in seeds() {
        let game = generate(seed);
        if catch_unwind(std::panic::AssertUnwindSafe(|| compare(&game, &mut tally))).is_err() {
            eprintln!("seed {seed} fails on {:?} of\n{}", game.positions, game.rules);
            failed.push(seed);
        }
    }
    let engines = EngineChoice::ALL.iter().zip(tally.answered);
    let fast: Vec<_> = engines
        .filter(|(engine, _)| !matches!(engine, EngineChoice::Auto | EngineChoice::Graph | EngineChoice::Search))
        .map(|(engine, counts)| (engine.name(), counts))
        .collect();
    println!("{:<12}{:>10}{:>10}", format!("{:?}", seeds()), "normal", "misere");
    let kinds = [("games", tally.asked), ("with errors", tally.faulty), ("with cycles", tally.cyclic)];
    for (name, [normal, misere]) in kinds.iter().chain(&fast) {
        println!("{name:<12}{normal:>10}{misere:>10}");
    }
    assert!(failed.is_empty(), "these seeds fail: {failed:?}");
    let games = tally.asked[0];
    if games >= SEEDS.end {
        assert!(4 * tally.faulty[0] < games, "too many games are errors");
        for (name, [normal, _]) in fast {
            assert!(20 * normal >= games, "{name} answered too few games");
        }
    }
}
