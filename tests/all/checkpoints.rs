//! Runs that are stopped or killed, and go on from a file.

use std::fs;
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::support::{BINARY, Run, Scratch, assert_contains, repository};

const FILE: &str = "work.checkpoint";

const RULES: &str = r#"
game pair(a, b) { move pair(a - k, b) for k in 1..a; move pair(a, k) + pair(a, b - 1 - k) for k in 0..<b }
game line(a, b) { move line(a - k, b) for k in 1..a; move line(a, b - k) for k in 1..min(b, 5) }
game ring(n) { move ring((n * a + b) % 40000) for (a, b) in [(1, 1), (2, 3), (3, 5)] if n % 7 != 0 }
game flip(s: str) { move flip(s[0..<i] + "--" + s[i + 2..]) for i in 0..len(s) - 2 if s[i..i + 1] == "++" }
game piles(h: [nat]) { move piles(sort(h with [i] -= k)) for i in 0..<len(h), k in 1..min(h[i], 3) }
game asks(h: [nat], big) { move asks(sort(h with [i] -= 1), big + h[i]) for i in 0..<len(h) if h[i] > 0 }
"#;

/// For each kind of table, the words of a command that fills it.
const QUESTIONS: [&[&str]; 9] = [
    &["solve", "octal(9000, \"0.6\")"],
    &["solve", "pair(150, 150)"],
    &["solve", "ring(1)"],
    &["solve", "flip(\"+\" * 20)", "--engine", "packed"],
    &["solve", "misere(piles([9] * 7))", "--engine", "packed"],
    &["solve", "cram(rect(5, 6))", "--engine", "prune"],
    &["solve", "asks([7] * 7, 2 ** 70)", "--engine", "prune"],
    &["solve", "piles([7] * 7)", "--engine", "search"],
    &["table", "remoteness(line(200, n)) for n in [200]", "--engine", "dense"],
];

fn scratch() -> Scratch {
    Scratch::new().with("rules.game", RULES)
}

fn saving(scratch: &Scratch, words: &[&str], more: &[&str]) -> Run {
    scratch.grundy(&[words, &["--checkpoint", FILE], more].concat())
}

fn positions(run: &Run) -> u64 {
    let line = run.stderr.lines().find_map(|line| line.strip_prefix("positions: "));
    line.expect(&run.stderr).replace(',', "").parse().unwrap()
}

/// What is printed, up to the number of positions on which the run has checked a `reduce` line.
fn answer(printed: &str) -> &str {
    printed.split("checked against the rules on").next().unwrap()
}

#[test]
fn each_engine_goes_on_from_its_table() {
    for words in QUESTIONS {
        let (scratch, words) = (scratch(), [words, &["rules.game"]].concat());
        let alone = scratch.grundy(&words).ok();
        let first = saving(&scratch, &words, &["--stats", "--checkpoint-every", "0.002"]);
        let again = saving(&scratch, &words, &["--stats"]);
        assert_contains(&again.stderr, &format!("going on from `{FILE}`"));
        // The heap engine counts the values that it has read.
        let is_quicker = 2 * positions(&again) < positions(&first) || words[1].starts_with("octal");
        assert!(is_quicker, "{}{}", first.stderr, again.stderr);
        assert_eq!([answer(&first.ok()), answer(&again.ok())], [answer(&alone); 2], "{words:?}");
    }
}

#[test]
fn runs_that_each_stop_at_the_timeout_come_to_the_same_end() {
    for words in QUESTIONS {
        let (scratch, words) = (scratch(), [words, &["rules.game"]].concat());
        let alone = scratch.grundy(&words).ok();
        let runs = (0..).map(|run| saving(&scratch, &words, &["--timeout", &(0.01 * 1.5_f64.powi(run)).to_string()]));
        let mut runs = runs.inspect(|run| assert!(matches!(run.code, Some(0 | 3)), "{run:?}"));
        // A run that stops after it has found the winner succeeds too, with fewer moves.
        let last = runs.by_ref().take(25).find(|run| run.code == Some(0) && answer(&run.stdout) == answer(&alone));
        assert!(last.is_some(), "{words:?}");
    }
}

/// Starts a run, and waits until it has saved or ended.
fn start_and_wait(scratch: &Scratch, words: &[&str]) -> Child {
    let saved = || fs::read(scratch.path(FILE)).ok().and_then(|bytes| bytes.first_chunk::<40>().copied());
    let (mut command, mut header) = (scratch.command(BINARY), saved());
    command.args(words).args(["--checkpoint", FILE, "--checkpoint-every", "0.005"]);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() && (header.is_none() || saved() == header) {
        header = header.or_else(saved);
        std::thread::sleep(Duration::from_millis(1));
    }
    child
}

#[test]
fn a_proof_is_the_same_after_five_kills() {
    let (scratch, words) = (Scratch::new(), ["period", "octal(n, \"0.376\") for n in 0..1e7"]);
    for _ in 0..5 {
        let mut child = start_and_wait(&scratch, &words);
        child.kill().unwrap();
        assert!(!child.wait().unwrap().success());
    }
    // Flammenkamp's table has the period and the preperiod.
    let proof = saving(&scratch, &words, &[]);
    assert_contains(&proof.stderr, "going on from");
    assert_contains(&proof.ok(), "period 4 from n = 2268248, proved by the Guy-Smith theorem");
}

#[cfg(unix)]
#[test]
fn a_signal_saves_the_work() {
    for (signal, code) in [("INT", 130), ("TERM", 143)] {
        let scratch = Scratch::new();
        let child = start_and_wait(&scratch, &["solve", "cram(rect(7, 7))"]);
        scratch.shell(&format!("kill -s {signal} {}", child.id())).ok();
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(code));
        assert_contains(&String::from_utf8_lossy(&output.stderr), &format!("the work is saved in `{FILE}`"));
    }
}

#[test]
fn a_file_that_does_not_fit_is_refused_and_left_alone() {
    let (scratch, words) = (scratch(), ["table", "rules.game", "pair(a, 3) for a in 0..9"]);
    let expected = saving(&scratch, &words, &[]).ok();
    let sound = fs::read(scratch.path(FILE)).unwrap();
    let refusal = |contents: &[u8], words: &[&str], why: &str| {
        scratch.write(FILE, contents);
        assert_contains(&saving(&scratch, words, &[]).fails(1), &format!("`{FILE}` {why}"));
        assert_eq!(fs::read(scratch.path(FILE)).unwrap(), contents);
    };
    refusal(b"my notes", &words, "is not a checkpoint");
    refusal(&sound[..sound.len() - 1], &words, "is a damaged checkpoint");
    for place in (16..sound.len()).step_by(sound.len() / 20) {
        let mut damaged = sound.clone();
        damaged[place] ^= 4;
        refusal(&damaged, &words, "is a damaged checkpoint");
    }
    refusal(&sound, &["table", "rules.game", "pair(a, 4) for a in 0..9"], "is a checkpoint of another question");
    scratch.write("rules.game", RULES.replace("k in 1..a;", "k in 2..a;"));
    refusal(&sound, &words, "is a checkpoint of other rules: `rules.game` has changed");

    // Neither a comment nor the start of a save that was cut short does any harm.
    scratch.write("rules.game", format!("# The same games.\n{RULES}"));
    scratch.write(FILE, [&sound[..], b"half a block"].concat());
    assert_eq!(saving(&scratch, &words, &[]).ok(), expected);
}

#[test]
fn files_of_version_1_are_read() {
    let fixtures: [(&str, &[&str], &str); 4] = [
        (
            "sweep-1",
            &["period", "octal(n, code) for code in [\"0.07\", \"0.6\"], n in 0..300"],
            "period 34 from n = 53",
        ),
        ("heaps-1", &["period", "octal(n, \"0.16\") for n in 0..1e6"], "period 149459 from n = 105351"),
        ("terms-1", &["period", "rules.game", "pair(1, n) for n in 0..40"], "period 2 with saltus 2"),
        ("table-1", &["table", "rules.game", "pair(a, b) for a in 0..5, b in 0..5"], "5 | 5 4 7 6 1 0"),
    ];
    let fixture = |name: &str| fs::read(repository("tests/checkpoints").join(name)).unwrap();
    for (name, words, wanted) in fixtures {
        let scratch = Scratch::new().with("rules.game", fixture("rules.game"));
        scratch.write(FILE, fixture(&format!("{name}.checkpoint")));
        let run = saving(&scratch, words, &["--stats"]);
        assert_contains(&run.stderr, "going on from");
        // All but one hold the whole answer.
        assert!(name == "heaps-1" || positions(&run) == 0, "{}", run.stderr);
        assert_contains(&run.ok(), wanted);
    }
}
