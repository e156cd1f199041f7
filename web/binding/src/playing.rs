//! A game against the computer, as data to draw.

use grundy::play::{Argument, Choices, Grid, Match, Part, Shape, Side, Step};
use grundy::{BigInt, Error, Interpreter, Result};
use serde_json::{Value as Json, json};

use crate::events::{self, send};
use crate::request::Action;

/// The most moves, and the most parts, that are sent for one turn. Any other move can be typed.
const MOVES: usize = 2000;
const PARTS: usize = 200;

pub struct Game {
    game: Match,
    /// The moves that were sent last.
    offered: Vec<Step>,
    /// The moves made so far.
    played: Vec<(Side, Step)>,
}

impl Game {
    pub fn start(interpreter: Interpreter, position: &str, first: Side) -> Result<Self> {
        let mut game = Match::new(interpreter, position, first)?;
        if let Some(part) = game.unguided_part()? {
            events::warning(&format!(
                "`{part}` has too many moves to try and no `strategy` line, so the computer may have to give up"
            ));
        }
        let mut this = Self { game, offered: Vec::new(), played: Vec::new() };
        this.show_turn();
        Ok(this)
    }

    pub fn act(&mut self, action: Action) -> Result<()> {
        match action {
            Action::Pick(index) => {
                let step = self.offered.get(index).ok_or_else(|| Error::invalid("there is no such move"))?;
                self.make(step.clone())?;
            }
            Action::Type(text) => {
                let mut meant = self.game.read(&text)?;
                if meant.moves.len() != 1 {
                    self.offer(meant, true);
                    return Ok(());
                }
                self.make(meant.moves.remove(0))?;
            }
            Action::List => {}
            Action::Reply => {
                let side = self.game.to_move();
                self.played.push((side, self.game.reply()?));
            }
            Action::Hint => {
                let hint = self.game.hint()?;
                let event = json!({ "type": "hint", "outcome": hint.outcome.letter(), "best": step(&hint.best) });
                return events::with_grounds(event, hint.grounds()).map(send);
            }
            Action::Undo => {
                if self.game.undo()? {
                    self.played.truncate(self.played.iter().rposition(|(side, _)| *side == Side::Person).unwrap_or(0));
                }
            }
        }
        self.show_turn();
        Ok(())
    }

    fn make(&mut self, step: Step) -> Result<()> {
        let side = self.game.to_move();
        self.game.make(&step)?;
        self.played.push((side, step));
        Ok(())
    }

    fn show_turn(&mut self) {
        self.offer(self.game.moves(), false);
    }

    /// They are narrowed if they are only those that some typed words may mean.
    fn offer(&mut self, choices: Choices, is_narrowed: bool) {
        let is_complete = choices.complete && choices.moves.len() <= MOVES;
        self.offered = choices.moves.into_iter().take(MOVES).collect();
        let game = &self.game;
        game.interpreter().take_warnings().iter().for_each(|warning| events::warning(warning));
        let played =
            |(by, made): &(Side, Step)| json!({ "by": side(*by), "label": made.typed(), "result": made.result() });
        send(json!({
            "type": "turn",
            "position": game.position(),
            "misere": game.is_misere(),
            "toMove": side(game.to_move()),
            "winner": game.winner().map(side),
            "repeats": game.repeats(),
            "parts": game.parts().take(PARTS).map(part).collect::<Json>(),
            "moves": self.offered.iter().map(step).collect::<Json>(),
            "allMoves": is_complete,
            "narrowed": is_narrowed,
            "played": self.played.iter().map(played).collect::<Json>(),
        }));
    }
}

fn side(side: Side) -> &'static str {
    match side {
        Side::Person => "person",
        Side::Computer => "computer",
    }
}

fn step(step: &Step) -> Json {
    json!({
        "part": step.part(),
        "label": step.typed(),
        "result": step.result(),
        "named": step.named_cells(),
        "changed": step.changed_cells(),
    })
}

fn part(part: Part) -> Json {
    let arguments: Json = part.arguments.iter().map(argument).collect();
    json!({ "game": part.game, "copies": part.copies.to_string(), "arguments": arguments })
}

fn argument(argument: &Argument) -> Json {
    let digits = |numbers: &[BigInt]| numbers.iter().map(BigInt::to_string).collect::<Vec<_>>();
    let (shape, numbers) = match &argument.shape {
        Shape::Number(number) => ("number", vec![number.to_string()]),
        Shape::Numbers(numbers) => ("numbers", digits(numbers)),
        Shape::Set(numbers) => ("set", digits(numbers)),
        Shape::Board => ("board", Vec::new()),
        _ => ("other", Vec::new()),
    };
    json!({
        "name": argument.name,
        "text": argument.text,
        "changes": argument.changes,
        "shape": shape,
        "numbers": numbers,
        "grid": argument.grid.as_ref().map(marks),
    })
}

fn marks(grid: &Grid) -> Json {
    let (rows, columns) = grid.size();
    (0..rows).map(|row| (0..columns).map(|column| grid.mark((row, column))).collect::<Json>()).collect()
}
