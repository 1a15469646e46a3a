//! Sprig's functions for lists and maps. Those that change a map in place are left out, as values here never change.

use std::collections::HashSet;

use super::{ANY, Args, Function, numbers};
use crate::error::{Error, Result, fail};
use crate::limits::MAX_ITEMS;
use crate::value::{Value, join};

pub(super) const ALL: &[Function] = &[
    ("list", ANY, |a| Ok(Value::list(a.values.iter().map(stored)))),
    ("tuple", ANY, |a| Ok(Value::list(a.values.iter().map(stored)))),
    ("first", 1, |a| Ok(a.list(0)?.first().cloned().unwrap_or_default())),
    ("last", 1, |a| Ok(a.list(0)?.last().cloned().unwrap_or_default())),
    ("rest", 1, |a| Ok(Value::list(a.list(0)?.iter().skip(1)))),
    ("initial", 1, |a| Ok(Value::list(a.list(0)?.iter().rev().skip(1).rev()))),
    ("append", 2, append),
    ("push", 2, append),
    ("prepend", 2, |a| Ok(Value::list([&stored(a.any(1)?)].into_iter().chain(a.list(0)?)))),
    ("concat", ANY, |a| {
        Ok(Value::list((0..a.values.len()).map(|it| a.list(it)).collect::<Result<Vec<_>>>()?.concat()))
    }),
    ("reverse", 1, |a| Ok(Value::list(a.list(0)?.iter().rev()))),
    ("compact", 1, |a| Ok(Value::list(a.list(0)?.iter().filter(|it| it.is_true())))),
    ("slice", ANY, slice),
    ("uniq", 1, |a| {
        let mut seen = HashSet::new();
        Ok(Value::list(a.list(0)?.iter().filter(|it| seen.insert(identity(it)))))
    }),
    ("without", ANY, |a| {
        let unwanted: HashSet<_> = a.from(1).iter().map(identity).collect();
        Ok(Value::list(a.list(0)?.iter().filter(|it| !unwanted.contains(&identity(it)))))
    }),
    ("has", 2, |a| {
        let wanted = identity(a.any(0)?);
        Ok((!a.any(1)?.is_nil() && a.list(1)?.iter().any(|it| identity(it) == wanted)).into())
    }),
    ("deepEqual", 2, |a| Ok((identity(a.any(0)?) == identity(a.any(1)?)).into())),
    ("until", 1, |a| Ok(steps(0, a.int(0)?, a.int(0)?.signum()))),
    ("untilStep", 3, |a| Ok(steps(a.int(0)?, a.int(1)?, a.int(2)?))),
    ("dict", ANY, |a| {
        let entry = |pair: &[Value]| (join(pair.iter().take(1), ""), pair.get(1).map_or("".into(), stored));
        Ok(Value::map(a.values.chunks(2).map(entry)))
    }),
    ("get", 2, |a| Ok(a.map(0)?.get(a.text(1)?).cloned().unwrap_or("".into()))),
    ("hasKey", 2, |a| Ok(a.map(0)?.contains_key(a.text(1)?).into())),
    ("keys", ANY, |a| Ok(Value::list(a.maps(0)?.into_iter().flatten().map(|(key, _)| &**key)))),
    ("values", 1, |a| Ok(Value::list(a.map(0)?.values()))),
    ("pick", ANY, |a| select(a, true)),
    ("omit", ANY, |a| select(a, false)),
    ("pluck", ANY, |a| a.text(0).and_then(|key| Ok(Value::list(a.maps(1)?.iter().filter_map(|map| map.get(key)))))),
    ("dig", ANY, dig),
];

fn stored(value: &Value) -> Value {
    if value.is_nil() { Value::Null } else { value.clone() }
}

/// Equal for values of the same type and content. Hashing it keeps `uniq` linear.
fn identity(value: &Value) -> String {
    format!("{:?}", stored(value))
}

fn append(a: &Args) -> Result<Value> {
    Ok(Value::list(a.list(0)?.iter().chain([&stored(a.any(1)?)])))
}

fn slice(a: &Args) -> Result<Value> {
    let items = a.list(0)?;
    let bound = |at| a.values.get(at).map(|it| usize::try_from(numbers::int(it)).unwrap_or(usize::MAX));
    match items.get(bound(1).unwrap_or(0)..bound(2).unwrap_or(items.len())) {
        _ if items.is_empty() => Ok(Value::Missing),
        part => part.map(Value::list).ok_or_else(|| Error::new("an index is out of range")),
    }
}

fn steps(start: i64, end: i64, step: i64) -> Value {
    let numbers = std::iter::successors(Some(start), |it| it.checked_add(step));
    Value::list(numbers.take_while(|it| step != 0 && end.cmp(it) == step.cmp(&0)).take(MAX_ITEMS + 1).map(Value::Int))
}

fn select(a: &Args, keep: bool) -> Result<Value> {
    let named: HashSet<_> = a.texts(1)?.into_iter().collect();
    let entries = a.map(0)?.iter().filter(|(key, _)| named.contains(&***key) == keep);
    Ok(Value::map(entries.map(|(key, item)| (key.clone(), item.clone()))))
}

fn dig(a: &Args) -> Result<Value> {
    let [keys @ .., fallback, start] = a.values else { return a.any(2).cloned() };
    a.any(2)?;
    let keys = (0..keys.len()).map(|index| a.text(index)).collect::<Result<Vec<_>>>()?;
    let mut value = start;
    for key in keys {
        let Value::Map(map) = value else { return fail(format!("cannot look for a key in {}", value.describe())) };
        let Some(found) = map.get(key) else { return Ok(fallback.clone()) };
        value = found;
    }
    Ok(value.clone())
}
