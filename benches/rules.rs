//! Times plain rule files against what their authors could have used instead, as whole processes.
//!
//! `cargo bench --bench rules` races each `NAME.game` in the folders here with the `NAME.cpp` beside it, and the
//! bundled Chomp and Cram with `igsolve` 0.1.2, if that is on the `PATH`. The answers must be equal.

mod timing;

use std::fs;
use std::path::Path;
use std::process::Command;

use timing::{GRUNDY, ROUNDS, geometric_mean, is_installed, run_text, timed};

/// A bundled game, its argument, and the arguments with which `igsolve` is fastest on that.
const PEER_RACES: [(&str, &str, &str); 4] = [
    ("chomp", "[12] * 12", "-m def chomp -r 12 -c 12"),
    ("cram", "rect(5, 7)", "--tt hash-map cram -r 5 -c 7"),
    ("cram", "rect(5, 8)", "--tt hash-map cram -r 5 -c 8"),
    ("cram", "rect(3, 17)", "--tt hash-map cram -r 3 -c 17"),
];

fn main() {
    if is_installed("g++") {
        ["classic", "contest", "wide"].into_iter().for_each(race_cpp);
    }
    if is_installed("igsolve") {
        println!("| Position | grundy (s) | igsolve (s) | Ratio |\n|---|--:|--:|--:|");
        PEER_RACES.into_iter().for_each(race_peer);
    }
}

/// Prints a row, and gives our time over theirs.
fn race(name: &str, ours: impl Fn() -> (String, f64), theirs: impl Fn() -> (String, f64)) -> f64 {
    let mut best = [f64::INFINITY; 2];
    for _ in 0..ROUNDS {
        let (ours, theirs) = (ours(), theirs());
        assert_eq!(ours.0.trim(), theirs.0.trim(), "the answers to {name} differ");
        best = [best[0].min(ours.1), best[1].min(theirs.1)];
    }
    println!("| {name} | {:.3} | {:.3} | {:.2} |", best[0], best[1], best[0] / best[1]);
    best[0] / best[1]
}

fn race_cpp(folder: &str) {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("benches").join(folder));
    let mut games: Vec<_> = entries.expect("the folder is there").flatten().map(|entry| entry.path()).collect();
    games.retain(|path| path.extension().is_some_and(|ending| ending == "game"));
    games.sort();
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("baseline");
    println!("| Task in `{folder}/` | grundy (s) | C++ (s) | Ratio |\n|---|--:|--:|--:|");
    let ratio = |game: &Path| {
        timed(Command::new("g++").args(["-std=c++17", "-O2", "-o"]).arg(&program).arg(game.with_extension("cpp")));
        let name = game.file_stem().unwrap_or_default().to_string_lossy();
        race(&name, || timed(Command::new(GRUNDY).arg("run").arg(game)), || timed(&mut Command::new(&program)))
    };
    let ratios: Vec<_> = games.iter().map(|game| ratio(game)).collect();
    println!("| Geometric mean | | | {:.2} |\n", geometric_mean(&ratios));
}

fn race_peer((game, argument, flags): (&str, &str, &str)) {
    let theirs = || {
        let (report, seconds) = timed(Command::new("igsolve").args(flags.split(' ')));
        let value = report.lines().find_map(|line| line.strip_prefix("Nimber of initial position:"));
        (value.expect("it reports the value").to_owned(), seconds)
    };
    let position = format!("{game}({argument})");
    race(&format!("`{position}`"), || run_text(&format!("use {game}\nprint value({position})")), theirs);
}
