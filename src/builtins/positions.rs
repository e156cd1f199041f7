//! Questions about positions.

use super::signature::takes;
use super::{Builtin, BuiltinId, Group, Host};
use crate::diagnostic::{Error, Result};
use crate::limits::NESTING;
use crate::theory::Outcome;
use crate::value::{Part, Position, Type, Value};

pub const BUILTINS: &[Builtin] = &[
    Builtin {
        id: BuiltinId::Value,
        name: "value",
        group: Group::Positions,
        forms: &["value(p: position) -> int"],
        help: "The Grundy value of `p`.",
        result: |types| takes(types, &[Type::Position], Type::Int),
        body: |arguments, host| host.value(position(arguments)),
    },
    Builtin {
        id: BuiltinId::Outcome,
        name: "outcome",
        group: Group::Positions,
        forms: &["outcome(p: position) -> str"],
        help: "\"N\" if the player to move wins, \"P\" if they lose, \"D\" for a draw.",
        result: |types| takes(types, &[Type::Position], Type::Str),
        body: |arguments, host| host.outcome(position(arguments)).map(Value::from),
    },
    Builtin {
        id: BuiltinId::Winning,
        name: "winning",
        group: Group::Positions,
        forms: &["winning(p: position) -> bool"],
        help: "Whether the player to move wins.",
        result: |types| takes(types, &[Type::Position], Type::Bool),
        body: |arguments, host| Ok((host.outcome(position(arguments))? == Outcome::Win).into()),
    },
    Builtin {
        id: BuiltinId::Losing,
        name: "losing",
        group: Group::Positions,
        forms: &["losing(p: position) -> bool"],
        help: "Whether the player to move loses.",
        result: |types| takes(types, &[Type::Position], Type::Bool),
        body: |arguments, host| Ok((host.outcome(position(arguments))? == Outcome::Loss).into()),
    },
    Builtin {
        id: BuiltinId::Moves,
        name: "moves",
        group: Group::Positions,
        forms: &["moves(p: position) -> [position]"],
        help: "The position that each move reaches.",
        result: |types| takes(types, &[Type::Position], Type::list(Type::Position)),
        body: |arguments, host| host.moves(position(arguments)).map(list),
    },
    Builtin {
        id: BuiltinId::WinningMoves,
        name: "winning_moves",
        group: Group::Positions,
        forms: &["winning_moves(p: position) -> [position]"],
        help: "The position that each winning move reaches.",
        result: |types| takes(types, &[Type::Position], Type::list(Type::Position)),
        body: |arguments, host| host.winning_moves(position(arguments)).map(list),
    },
    Builtin {
        id: BuiltinId::WinningLabels,
        name: "winning_labels",
        group: Group::Positions,
        forms: &["winning_labels(p: position) -> [str]"],
        help: "The label of each winning move, such as \"take(2)\".",
        result: |types| takes(types, &[Type::Position], Type::list(Type::Str)),
        body: |arguments, host| {
            let labels = host.winning_labels(position(arguments))?;
            Ok(Value::List(labels.into_iter().map(|(label, _)| label.into()).collect()))
        },
    },
    Builtin {
        id: BuiltinId::WinningArguments,
        name: "winning_arguments",
        group: Group::Positions,
        forms: &["winning_arguments(p: position) -> [[int]]"],
        help: "The integers in the label of each winning move, such as `[2]` for `take(2)`.",
        result: |types| takes(types, &[Type::Position], Type::list(Type::list(Type::Int))),
        body: winning_arguments,
    },
    Builtin {
        id: BuiltinId::Remoteness,
        name: "remoteness",
        group: Group::Positions,
        forms: &["remoteness(p: position) -> int"],
        help: "How many moves the game lasts when the winner hurries and the loser delays.",
        result: |types| takes(types, &[Type::Position], Type::Int),
        body: |arguments, host| host.remoteness(position(arguments)).map(Value::from),
    },
    Builtin {
        id: BuiltinId::Misere,
        name: "misere",
        group: Group::Positions,
        forms: &["misere(p: position) -> position"],
        help: "`p`, played so that whoever cannot move wins.",
        result: |types| takes(types, &[Type::Position], Type::Position),
        body: |arguments, _| misere(arguments),
    },
    Builtin {
        id: BuiltinId::Genus,
        name: "genus",
        group: Group::Positions,
        forms: &["genus(p: position) -> str"],
        help: "Conway's genus, such as \"4^146\": the value, then the misère values beside 0, 1, 2... Nim heaps of 2.",
        result: |types| takes(types, &[Type::Position], Type::Str),
        body: |arguments, host| host.genus(position(arguments)).map(Value::from),
    },
];

fn position(arguments: &[Value]) -> &Position {
    arguments[0].as_position().unwrap_or_else(|| arguments[0].mistyped())
}

fn list(positions: Vec<Position>) -> Value {
    Value::List(positions.into_iter().map(Value::from).collect())
}

fn misere(arguments: &[Value]) -> Result<Value> {
    if arguments[0].position_depth() >= NESTING {
        return Err(Error::limit(format!("`misere` nests positions too deeply: the limit is {NESTING} levels")));
    }
    Ok(Position::from(Part::misere(position(arguments).clone())).into())
}

fn winning_arguments(arguments: &[Value], host: &dyn Host) -> Result<Value> {
    let integers = |(label, arguments): (String, Vec<Value>)| {
        if arguments.iter().all(|argument| matches!(argument, Value::Int(_) | Value::Big(_))) {
            return Ok(Value::list(arguments));
        }
        let label = Value::from(label).abridged();
        Err(Error::invalid(format!("the label {label} holds more than integers"))
            .help("`winning_labels` takes any label"))
    };
    host.winning_labels(position(arguments))?.into_iter().map(integers).collect::<Result<_>>().map(Value::List)
}
