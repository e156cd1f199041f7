//! The proof that play ends: it is found for games as people write them, and never for one that can go on for ever.

use std::collections::HashMap;

use grundy::EngineChoice;

use crate::chooser::run_on;

/// A game's parameters, the arguments of one position, and its lines, in which `g` is the game.
type Game<'a> = (&'a str, &'a str, &'a str);

/// For each game, whether the pruning search says that it has a proof.
///
/// The position asked about has no moves, so a game without an end is safe to ask about.
fn proved(games: &[Game<'_>]) -> Vec<bool> {
    let mut text = String::new();
    for (index, (parameters, arguments, lines)) in games.iter().enumerate() {
        let lines = lines.replace("g(", &format!("g{index}(true, ")).replace('\n', " if live\n");
        text += &format!("game g{index}(live: bool, {parameters}) {{\n{lines} if live\n}}\n");
        text += &format!("print value(g{index}(false, {arguments}))\n");
    }
    let (_, mut reports) = run_on(EngineChoice::Prune, &text);
    reports.retain(|report| report.engine() == Some(EngineChoice::Prune));
    let report = |index| reports.iter().find(|report| report.game().starts_with(&format!("g{index}(")));
    let took = |index| {
        report(index)
            .unwrap_or_else(|| panic!("g{index}: {reports:?}"))
            .description()
            .contains("every line of play ends")
    };
    (0..games.len()).map(took).collect()
}

fn lines_where<'a>(games: &[Game<'a>], is_proved: bool) -> Vec<&'a str> {
    games.iter().zip(proved(games)).filter(|(_, proved)| *proved == is_proved).map(|(game, _)| game.2).collect()
}

#[test]
fn games_that_count_up_trade_or_fill_are_proved() {
    let games = [
        ("n", "0", "move g(n + k) for k in 1..10 if n + k <= 100"),
        ("n, top", "1, 50", "move g(n * k, top) for k in 2..9 if 0 < n < top"),
        ("r, c", "0, 0", "move g(r, x) for x in c + 1..500\nmove g(x, c) for x in r + 1..500"),
        ("a, b", "0, 9", "move g(a + 2, b + 1) if a < b\nmove g(a, b - 1) if a < b"),
        ("a, b", "3, 3", "move g(a - 1, b + 1) if a > 0\nmove g(a + 1, b - 3) if b > 2"),
        ("n: int", "0", "move g(n - 1) if n > -7"),
        ("n", "9", "move g(n >> k) for k in 1..2 if n > 0"),
        ("h: [nat]", "[1, 2]", "move g(h with [i] -= k with [i - 1] += k) for i in 1..<len(h), k in 1..h[i]"),
        (
            "h: [nat]",
            "[1, 2]",
            "move g(h with [i] -= 1 with [j] += 2) for i in 0..<len(h), j in i + 1..<len(h) if h[i] > 0",
        ),
        ("h: [nat], top", "[1, 2], 5", "move g(h with [i] += 1, top) for i in 0..<len(h) if h[i] < top"),
        ("h: [nat], top", "[], 5", "move g(h + [k], top) for k in 0..2 if len(h) < top"),
        (
            "c: [bool]",
            "[true]",
            "move g(c with [i] = false with [j] = (not c[j])) for i in 0..<len(c) if c[i] for j in 0..<i",
        ),
        ("s: str", "\"t.\"", "move g(s with [i] = \".\" with [i + 1] = \"t\") for i in 0..len(s) - 2 if s[i] == \"t\""),
        (
            "s: str",
            "\"..\"",
            "move g(join([t[j] for j in 0..<len(t) if j == 0 or t[j] != t[j - 1]], \"\")) \
                for i in 0..<len(s) if s[i] == \".\" for c in \"xo\" where t = s with [i] = c",
        ),
    ];
    assert_eq!(lines_where(&games, false), [""; 0]);
}

#[test]
fn near_misses_with_endless_play_are_not() {
    let games = [
        ("n", "0", "move g(n + 1)"),
        ("n", "0", "move g(n + 1) if n != 100"),
        ("n, top", "0, 1", "move g(n + 1, top + 1) if n < top"),
        ("n, top", "0, 1", "move g(n + 1, top) if n > top"),
        ("n, top", "0, 9", "move g(n * k, top) for k in 2..9 if n < top"),
        ("n", "0", "move g(n + 1) for k in 0..n + 1 if n < k"),
        ("n: int", "0", "move g(n - 1)"),
        ("n: int", "0", "move g(n >> 1) if n != 0"),
        ("a, b", "3, 3", "move g(a - 1, b + 2) if a > 0\nmove g(a + 1, b - 2) if b > 1"),
        ("h: [nat]", "[1, 2]", "move g(h with [i] -= 1 with [j] += 1) for i in 0..<len(h), j in 0..i if h[i] > 0"),
        ("h: [int]", "[1, 2]", "move g(h with [1] -= 1 with [0] += 1)"),
        ("h: [nat]", "[1, 2]", "move g(h with [0] += 1) if h[0] <= h[1]\nmove g(h with [1] += 1) if h[1] <= h[0]"),
        ("h: [nat]", "[1]", "move g((h + [2]) with [i] -= 1) for i in 0..<len(h) if h[i] > 0"),
        ("s: str", "\".\"", "move g(s with [i] = c) for i in 0..<len(s) if s[i] == \".\" for c in \"x.\""),
        ("s: str", "\".\"", "move g(join([s with [i] = \"x\", \"\"], \".\")) for i in 0..<len(s) if s[i] == \".\""),
    ];
    assert_eq!(lines_where(&games, true), [""; 0]);
}

/// A move that adds to two numbers if `least <= weights . position <= most`.
struct Shift {
    by: [i64; 2],
    weights: [i64; 2],
    least: Option<i64>,
    most: Option<i64>,
}

impl Shift {
    fn random(random: &mut fastrand::Rng) -> Self {
        let (by, weights) = ([(); 2].map(|()| random.i64(-2..=2)), [(); 2].map(|()| random.i64(-1..=1)));
        let least = (random.u8(..4) > 0).then(|| random.i64(-3..=1));
        Self { by, weights, least, most: random.bool().then(|| random.i64(1..=5)) }
    }

    fn apply(&self, [a, b]: [i64; 2]) -> Option<[i64; 2]> {
        let tested = self.weights[0] * a + self.weights[1] * b;
        let allowed = self.least.unwrap_or(i64::MIN)..=self.most.unwrap_or(i64::MAX);
        allowed.contains(&tested).then_some([a + self.by[0], b + self.by[1]])
    }

    fn line(&self, in_list: bool) -> String {
        let ([a, b], [x, y]) = (if in_list { ["h[0]", "h[1]"] } else { ["a", "b"] }, self.by);
        let to = if in_list { format!("h with [0] += {x} with [1] += {y}") } else { format!("a + {x}, b + {y}") };
        let tested = format!("{} * {a} + {} * {b}", self.weights[0], self.weights[1]);
        let least = self.least.map_or(String::new(), |least| format!(" if {tested} >= {least}"));
        let most = self.most.map_or(String::new(), |most| format!(" if {tested} <= {most}"));
        format!("move g({to}){least}{most}")
    }
}

/// Whether play repeats a position, or goes further out than any that ends can from near the origin.
fn is_endless(shifts: &[Shift], position: [i64; 2], finished: &mut HashMap<[i64; 2], bool>) -> bool {
    if let Some(&is_finished) = finished.get(&position) {
        return !is_finished;
    }
    finished.insert(position, false);
    let endless = position.iter().any(|number| number.abs() > 300)
        || shifts.iter().filter_map(|shift| shift.apply(position)).any(|next| is_endless(shifts, next, finished));
    finished.insert(position, !endless);
    endless
}

#[test]
fn no_random_game_with_endless_play_is_proved() {
    let mut random = fastrand::Rng::with_seed(1);
    let rules: Vec<Vec<Shift>> =
        (0..200).map(|_| (0..random.u8(1..=3)).map(|_| Shift::random(&mut random)).collect()).collect();
    for (in_list, parameters, arguments) in [(false, "a: int, b: int", "0, 0"), (true, "h: [int]", "[0, 0]")] {
        let lines = |shifts: &Vec<Shift>| shifts.iter().map(|shift| shift.line(in_list)).collect::<Vec<_>>().join("\n");
        let lines: Vec<String> = rules.iter().map(lines).collect();
        let games: Vec<Game<'_>> = lines.iter().map(|lines| (parameters, arguments, &lines[..])).collect();
        let proved: Vec<_> = rules.iter().zip(&lines).zip(proved(&games)).filter(|(_, proved)| *proved).collect();
        assert!((10..150).contains(&proved.len()), "{}", proved.len());
        for ((shifts, lines), _) in proved {
            let mut finished = HashMap::new();
            assert!(!(0..81).any(|at| is_endless(shifts, [at / 9 - 4, at % 9 - 4], &mut finished)), "{lines}");
        }
    }
}
