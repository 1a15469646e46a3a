//! The functions of Go's `text/template`.

use std::cmp::Ordering;

use super::{ANY, Args, Function, utf8};
use crate::error::{Error, Result, fail};
use crate::printf::printf;
use crate::value::{Value, join};

pub(super) const ALL: &[Function] = &[
    // The evaluator has already stopped at any earlier operand that decides these two.
    ("and", ANY, |a| a.any(a.values.len().saturating_sub(1)).cloned()),
    ("or", ANY, |a| a.any(a.values.len().saturating_sub(1)).cloned()),
    ("not", 1, |a| Ok((!a.any(0)?.is_true()).into())),
    ("eq", ANY, |a| equals_any(a).map(Value::Bool)),
    ("ne", 2, |a| Ok((!equals_any(a)?).into())),
    ("lt", 2, |a| Ok(order(a.any(0)?, a.any(1)?)?.is_some_and(Ordering::is_lt).into())),
    ("le", 2, |a| Ok(order(a.any(0)?, a.any(1)?)?.is_some_and(Ordering::is_le).into())),
    ("gt", 2, |a| Ok(order(a.any(0)?, a.any(1)?)?.is_none_or(Ordering::is_gt).into())),
    ("ge", 2, |a| Ok(order(a.any(0)?, a.any(1)?)?.is_none_or(Ordering::is_ge).into())),
    ("len", 1, |a| a.any(0)?.len().map_or_else(|| a.wrong(0, "a string, list or map"), |it| Ok(Value::Int(it as i64)))),
    ("index", ANY, index),
    ("slice", ANY, slice),
    ("call", ANY, |a| a.wrong(0, "a function")),
    ("print", ANY, |a| Ok(print(a.values).into())),
    ("println", ANY, |a| Ok((join(a.values.iter(), " ") + "\n").into())),
    ("printf", ANY, |a| printf(a.text(0)?, a.from(1), a.budget).map(Value::from)),
    ("html", ANY, |a| Ok(gotmpl::html_escape(&unescaped(a)).into())),
    ("js", ANY, |a| Ok(gotmpl::js_escape(&unescaped(a)).into())),
    ("urlquery", ANY, |a| Ok(gotmpl::url_encode(&unescaped(a)).into())),
];

fn equals_any(a: &Args) -> Result<bool> {
    let (left, _) = (a.any(0)?, a.any(1)?);
    let mut results = a.from(1).iter().map(|right| match (left, right) {
        _ if left.is_nil() || right.is_nil() => Ok(left.is_nil() && right.is_nil()),
        (Value::Bool(left), Value::Bool(right)) => Ok(left == right),
        _ => Ok(order(left, right)? == Some(Ordering::Equal)),
    });
    results.find(|result| *result != Ok(false)).unwrap_or(Ok(false))
}

fn order(left: &Value, right: &Value) -> Result<Option<Ordering>> {
    match (left, right) {
        (Value::Int(left) | Value::Int64(left), Value::Int(right) | Value::Int64(right)) => Ok(left.partial_cmp(right)),
        (Value::Float(left), Value::Float(right)) => Ok(left.partial_cmp(right)),
        (Value::String(left), Value::String(right)) => Ok(left.partial_cmp(right)),
        (Value::Float(_), Value::Int(_)) | (Value::Int(_), Value::Float(_)) => {
            fail("cannot compare a float64 with an int; every number in the data is a float64, so write 1 as 1.0")
        }
        _ => fail(format!("cannot compare {} with {}", left.describe(), right.describe())),
    }
}

fn position(a: &Args, index: usize) -> Result<usize> {
    match a.any(index)? {
        Value::Int(number) | Value::Int64(number) => Ok(usize::try_from(*number).unwrap_or(usize::MAX)),
        _ => a.wrong(index, "an int"),
    }
}

fn out_of_range() -> Error {
    Error::new("an index is out of range")
}

fn index(a: &Args) -> Result<Value> {
    if a.any(0)?.is_nil() {
        return a.wrong(0, "a string, list or map");
    }
    (1..a.values.len()).try_fold(a.any(0)?.clone(), |value, at| match &value {
        Value::Map(map) => Ok(map.get(a.text(at)?).cloned().unwrap_or_default()),
        Value::List(items) => items.get(position(a, at)?).cloned().ok_or_else(out_of_range),
        Value::String(text) => {
            text.bytes().nth(position(a, at)?).map(|it| Value::Int(it.into())).ok_or_else(out_of_range)
        }
        _ => fail(format!("cannot index {}", value.describe())),
    })
}

fn slice(a: &Args) -> Result<Value> {
    let (value, bounds) = (a.any(0)?, (1..a.values.len()).map(|at| position(a, at)).collect::<Result<Vec<_>>>()?);
    let length = value.len().unwrap_or_default();
    let range = match (&bounds[..], value) {
        ([], _) => 0..length,
        ([start], _) => *start..length,
        ([start, end], _) => *start..*end,
        ([start, end, capacity], Value::List(_)) if (*end..=length).contains(capacity) => *start..*end,
        _ => return Err(out_of_range()),
    };
    match value {
        Value::String(text) => utf8(text.as_bytes().get(range)),
        _ => a.list(0)?.get(range).map(Value::list).ok_or_else(out_of_range),
    }
}

/// A space separates neighbours when neither is a string.
fn print(values: &[Value]) -> String {
    let is_text = |value: &Value| matches!(value, Value::String(_));
    values.chunk_by(|left, right| !is_text(left) && !is_text(right)).map(|run| join(run.iter(), " ")).collect()
}

fn unescaped(a: &Args) -> String {
    print(&a.values.iter().map(|it| if it.is_nil() { it.printed().into() } else { it.clone() }).collect::<Vec<_>>())
}
