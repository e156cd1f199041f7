//! Looking into a collection, and changing one entry of it: `in`, `xs[i]`, `xs[a..b]` and `with`.

use super::Arithmetic;
use crate::budget::Budget;
use crate::diagnostic::{Error, Result};
use crate::value::{Items, Value, reserve_entries, sort};

/// `item in collection`. In a string, it looks for a substring.
pub fn contains(collection: &Value, item: &Value, budget: &Budget) -> Result<bool> {
    Ok(match (collection, item) {
        (Value::Set(items), _) => items.binary_search(item).is_ok(),
        (Value::Range(range), _) => {
            budget.spend((item.bit_length() / 256).pow(2))?;
            range.contains(item)
        }
        (Value::Board(board), _) => item.as_cell().is_some_and(|(row, column)| board.contains(row, column)),
        (Value::List(items), _) => list_contains(items, item, budget)?,
        (Value::Str(text), Value::Str(part)) => {
            budget.spend(text.len() as u64 / 16)?;
            text.contains(&**part)
        }
        _ => collection.mistyped(),
    })
}

/// A long list that is searched again and again gets an index.
fn list_contains(items: &Items, item: &Value, budget: &Budget) -> Result<bool> {
    let facts = items.facts();
    if let Some(ascending) = facts.and_then(|facts| facts.ascending.get()) {
        return Ok(ascending.binary_search_by(|&at| items[at as usize].cmp(item)).is_ok());
    }
    let found = items.iter().position(|entry| entry == item);
    let compared = found.unwrap_or(items.len());
    budget.spend(compared as u64 / 8)?;
    if let Some(facts) = facts {
        facts.scanned.update(|scanned| scanned.saturating_add(compared));
        if facts.scanned.get() / items.len() > 4 * items.len().ilog2() as usize {
            budget.reserve(items.len() * size_of::<(&Value, u32)>())?;
            let mut places: Vec<_> = items.iter().zip(0..).collect();
            sort(&mut places, budget)?;
            facts.ascending.get_or_init(|| places.into_iter().map(|(_, at)| at).collect());
        }
    }
    Ok(found.is_some())
}

/// `whole[index]`.
#[inline]
pub fn index(whole: &Value, index: &Value) -> Result<Value> {
    let entry = match whole {
        Value::List(items) | Value::Set(items) | Value::Tuple(items) => {
            index.as_usize().and_then(|at| items.get(at)).cloned()
        }
        Value::Range(range) => range.get(index),
        Value::Str(text) => index.as_usize().and_then(|at| text.character(at)).map(Value::from),
        other => other.mistyped(),
    };
    entry.ok_or_else(|| outside(whole, index))
}

/// `index`, if `whole` has an entry there.
#[inline]
pub fn require_index(whole: &Value, index: &Value) -> Result<usize> {
    index.as_usize().filter(|&at| at < whole.entry_count()).ok_or_else(|| outside(whole, index))
}

#[cold]
fn outside(whole: &Value, index: &Value) -> Error {
    let (length, at, shown) = (whole.length(), index.abridged(), whole.abridged());
    if index.is_negative() {
        return Error::invalid(format!("index {at} is negative, so it is outside `{shown}`")).help(
            "indices count from 0; the last entry is `last(xs)`, and the k-th from the end is `xs[len(xs) - k]`",
        );
    }
    let error = Error::invalid(format!("index {at} is outside `{shown}`, whose length is {}", length.abridged()));
    if length.is_zero() {
        return error;
    }
    let last = length.minus(&Value::Int(1)).abridged();
    error.help(format!("indices count from 0, so the last is {last}; `0..<len(xs)` loops over all of them"))
}

/// `whole[from..to]`, `whole[from..<to]` or `whole[from..]`. A slice of no entries may lie anywhere.
pub fn slice(whole: &Value, from: &Value, to: Option<&Value>, inclusive: bool, budget: &Budget) -> Result<Value> {
    let end = to.map_or_else(|| whole.length(), |to| to.plus(&Value::Int(inclusive.into())));
    if end <= *from {
        return Ok(if let Value::Str(_) = whole { "".into() } else { Value::list(Vec::new()) });
    }
    if from.is_negative() {
        return Err(outside(whole, from));
    }
    if end > whole.length() {
        return Err(outside(whole, &end.minus(&Value::Int(1)))
            .note("`a..b` includes `b`; `a..<b` leaves it out, and `xs[a..]` runs to the end"));
    }
    let indices = from.magnitude() as usize..end.magnitude() as usize;
    match whole {
        Value::Range(range) => Ok(range.slice(from, &end).into()),
        Value::Str(text) => {
            let part = &text[text.bytes_of(indices)];
            budget.reserve(part.len())?;
            Ok(part.into())
        }
        Value::List(items) | Value::Set(items) => {
            reserve_entries(indices.len(), "..", budget)?;
            Ok(Value::list(items[indices].to_vec()))
        }
        other => other.mistyped(),
    }
}

/// `whole with [i][j] = value`, or `+=` or `-=` if there is an `update`. What is not shared is changed in place.
pub fn update(
    whole: &mut Value,
    path: &[Value],
    update: Option<Arithmetic>,
    value: &Value,
    budget: &Budget,
) -> Result<()> {
    let mut entry = whole;
    for (depth, index) in path.iter().enumerate() {
        if let Value::Str(_) = entry {
            *entry = with_character(entry, &path[depth..], value, budget)?;
            return Ok(());
        }
        if let Value::Range(_) = entry {
            *entry = Value::List(entry.built("with", budget)?);
        }
        let at = require_index(entry, index)?;
        let Value::List(items) = entry else { entry.mistyped() };
        if items.is_shared() {
            budget.reserve(size_of_val(&items[..]))?;
        }
        entry = &mut items.make_mut()[at];
    }
    *entry = match update {
        Some(operator) => operator.apply(entry, value, budget)?,
        None => value.clone(),
    };
    Ok(())
}

fn with_character(whole: &Value, path: &[Value], character: &Value, budget: &Budget) -> Result<Value> {
    let (Value::Str(text), Value::Str(new)) = (whole, character) else { character.mistyped() };
    let at = require_index(whole, &path[0])?;
    // A character is a string of length 1, so the path may go on into it.
    path.iter().try_fold(whole.clone(), |outer, at| index(&outer, at))?;
    if new.character_count() != 1 {
        return Err(Error::invalid(format!("`with` puts one character into a string, not {}", character.abridged()))
            .help("to put in more or fewer, join slices: `s[0..<i] + t + s[i + 1..]`"));
    }
    budget.reserve(text.len())?;
    let old = text.bytes_of(at..at + 1);
    Ok([&text[..old.start], new, &text[old.end..]].concat().into())
}
