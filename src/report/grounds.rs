//! What an answer rests on, as a report of its own, so that a front end can word it in another language.

use serde_json::{Value as Json, json};

use super::evidence;
use super::medium::{Medium, Report};
use crate::diagnostic::Result;
use crate::interpreter::grounds::Grounds;
use crate::solve::{Evidence, MisereProof};

/// Both forms have a line for each ground, and none if the rules alone answered. An object has the `game` and a `kind`:
///
/// | `kind` | Other keys |
/// |---|---|
/// | `line` | `line`, such as `formula value`; `proved`; the `positions` compared; `barely_checked` |
/// | `period` | `period` and `preperiod`, which are `null` if they differ with the game's other arguments |
/// | `quotient` | `order` |
/// | `bouton`, `ferguson` | None: they are the theorems of misère Nim and of misère subtraction games. |
impl Report for Grounds<'_> {
    fn text(&self, _: &Medium) -> Result<String> {
        Ok(self.0.iter().map(|ground| evidence::ground(ground) + "\n").collect())
    }

    fn json(&self, _: &Medium) -> Result<String> {
        Ok(self.0.iter().map(|ground| format!("{}\n", json(ground))).collect())
    }
}

fn json(ground: &Evidence) -> Json {
    match ground {
        Evidence::Checked { game, shortcut, positions, barely_checked, proved } => json!({
            "kind": "line",
            "game": game,
            "line": shortcut.words(),
            "proved": proved,
            "positions": positions,
            "barely_checked": barely_checked,
        }),
        Evidence::Period { game, proof } => {
            let (period, preperiod) = proof.as_ref().map(|proof| (proof.period.period, proof.period.preperiod)).unzip();
            json!({ "kind": "period", "game": game, "period": period, "preperiod": preperiod })
        }
        Evidence::Misere { game, proof } => match proof {
            MisereProof::Nim => json!({ "kind": "bouton", "game": game }),
            MisereProof::Subtraction => json!({ "kind": "ferguson", "game": game }),
            MisereProof::Quotient { order, .. } => json!({ "kind": "quotient", "game": game, "order": order }),
        },
    }
}
