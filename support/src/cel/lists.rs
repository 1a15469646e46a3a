//! CEL's list and set functions.

use std::cmp::Ordering;

use super::budget::text_cost;
use super::equality::{equal, every, is_ordered, order, some, surely_equal, unless_fatal};
use super::{Budget, Error, Result, Value, native, operators, strings};

/// `list.isSorted()`.
pub fn is_sorted(budget: &Budget, list: &Value) -> Result<bool> {
    let items = ordered(budget, list, "isSorted")?;
    every(items.iter().zip(items.iter().skip(1)), |(a, b)| Ok(!compares_as(budget, a, b, Ordering::Greater)?))
}

/// `list.min()`.
pub fn min(budget: &Budget, list: &Value) -> Result<Value> {
    extreme(budget, list, "min", Ordering::Greater)
}

/// `list.max()`.
pub fn max(budget: &Budget, list: &Value) -> Result<Value> {
    extreme(budget, list, "max", Ordering::Less)
}

fn extreme(budget: &Budget, list: &Value, function: &str, replace_when: Ordering) -> Result<Value> {
    let mut items = ordered(budget, list, function)?.iter();
    let first = items.next().ok_or_else(|| Error::new(format!("{function} called on empty list")))?;
    items
        .try_fold(first, |best, item| Ok(if compares_as(budget, best, item, replace_when)? { item } else { best }))
        .cloned()
}

/// Whether `a` compares to `b` as `wanted`. This is false for values that can't be compared.
fn compares_as(budget: &Budget, a: &Value, b: &Value, wanted: Ordering) -> Result<bool> {
    unless_fatal(order(budget, a, b).map(|found| found == wanted), false)
}

fn ordered<'a>(budget: &Budget, list: &'a Value, function: &str) -> Result<&'a [Value]> {
    let items = traverse(budget, list, function)?;
    match items.iter().position(|item| !is_ordered(item)) {
        None => Ok(items),
        Some(0) => Err(Error::no_function(function, &[list])),
        Some(position) => Err(items[position].read().err().unwrap_or_else(Error::no_overload)),
    }
}

/// Returns the items of a list, and charges for `function` reading all of them.
fn traverse<'a>(budget: &Budget, list: &'a Value, function: &str) -> Result<&'a [Value]> {
    let items = list.items_for(function)?;
    budget.step(items.len())?;
    let cost = |item: &Value| item.as_str().map_or(1, |text| text_cost(text).saturating_sub(1));
    budget.charge_call(items.iter().map(cost).sum())?;
    Ok(items)
}

/// `list.sum()`, which is the `int` zero for an empty list.
pub fn sum(budget: &Budget, list: &Value) -> Result<Value> {
    total(budget, list, Value::Int(0))
}

/// `list.sum()` of `uint`s.
pub fn sum_uints(budget: &Budget, list: &Value) -> Result<Value> {
    total(budget, list, Value::Uint(0))
}

/// `list.sum()` of `double`s.
pub fn sum_doubles(budget: &Budget, list: &Value) -> Result<Value> {
    total(budget, list, Value::Double(0.0))
}

/// `list.sum()` of durations.
pub fn sum_durations(budget: &Budget, list: &Value) -> Result<Value> {
    total(budget, list, Value::Duration(0))
}

fn total(budget: &Budget, list: &Value, zero: Value) -> Result<Value> {
    match traverse(budget, list, "sum")?.split_first() {
        None => Ok(zero),
        Some((first @ (Value::Int(_) | Value::Uint(_) | Value::Double(_) | Value::Duration(_)), rest)) => {
            rest.iter().try_fold(first.clone(), |sum, item| operators::add(budget, &sum, item.read()?))
        }
        Some(_) => Err(Error::no_function("sum", &[list])),
    }
}

/// `list.indexOf(item)`, or `text.indexOf(part)` for a string.
pub fn index_of(budget: &Budget, list: &Value, item: &Value) -> Result<i64> {
    match list {
        Value::List(_) => position(budget, traverse(budget, list, "indexOf")?.iter().enumerate(), item),
        _ => strings::index_of(budget, list, item),
    }
}

/// `list.lastIndexOf(item)`, or `text.lastIndexOf(part)` for a string.
pub fn last_index_of(budget: &Budget, list: &Value, item: &Value) -> Result<i64> {
    match list {
        Value::List(_) => position(budget, traverse(budget, list, "lastIndexOf")?.iter().enumerate().rev(), item),
        _ => strings::last_index_of(budget, list, item),
    }
}

fn position<'a>(budget: &Budget, items: impl Iterator<Item = (usize, &'a Value)>, wanted: &Value) -> Result<i64> {
    for (position, item) in items {
        if surely_equal(budget, item, wanted)? {
            return Ok(native::size(position));
        }
    }
    Ok(-1)
}

/// `value.includes(item)`: whether a list has the item, or whether any other value equals it.
pub fn includes(budget: &Budget, value: &Value, item: &Value) -> Result<bool> {
    match value {
        Value::List(_) => Ok(index_of(budget, value, item)? >= 0),
        _ => surely_equal(budget, value, item),
    }
}

/// `sets.contains(list, subset)`.
pub fn contains_all(budget: &Budget, list: &Value, subset: &Value) -> Result<bool> {
    let (list, subset) = two_sets(budget, "sets.contains", list, subset)?;
    every(subset, |item| holds(budget, list, item))
}

/// `sets.equivalent(left, right)`.
pub fn equivalent(budget: &Budget, left: &Value, right: &Value) -> Result<bool> {
    let (left_items, right_items) = two_sets(budget, "sets.equivalent", left, right)?;
    Ok(contains_all(budget, left, right)? && every(left_items, |item| holds(budget, right_items, item))?)
}

/// `sets.intersects(left, right)`.
pub fn intersects(budget: &Budget, left: &Value, right: &Value) -> Result<bool> {
    let (left, right) = two_sets(budget, "sets.intersects", left, right)?;
    budget.step(left.len())?;
    some(left, |item| some(right, |member| surely_equal(budget, member, item)))
}

fn two_sets<'a>(budget: &Budget, function: &str, a: &'a Value, b: &'a Value) -> Result<(&'a [Value], &'a [Value])> {
    let (a, b) = a.as_list().zip(b.as_list()).ok_or_else(|| Error::no_function(function, &[a, b]))?;
    budget.charge(a.len().saturating_mul(b.len()))?;
    Ok((a, b))
}

fn holds(budget: &Budget, items: &[Value], item: &Value) -> Result<bool> {
    let item = item.read()?;
    budget.each(0).exists(items, |member| equal(budget, member, item))
}

/// `lists.range(count)`.
pub fn range(budget: &Budget, count: &Value) -> Result<Value> {
    let &Value::Int(count) = count else { return Err(Error::no_function("lists.range", &[count])) };
    budget.charge(usize::try_from(count).unwrap_or_default())?;
    Ok(Value::list(0..count))
}

/// `list.reverse()`.
pub fn reverse(budget: &Budget, list: &Value) -> Result<Value> {
    let items = list.items_for("reverse")?;
    budget.charge(items.len())?;
    Ok(Value::list(items.iter().rev().cloned()))
}

/// `list.slice(start, end)`.
pub fn slice(budget: &Budget, list: &Value, start: &Value, end: &Value) -> Result<Value> {
    let (Some(items), &Value::Int(start), &Value::Int(end)) = (list.as_list(), start, end) else {
        return Err(Error::no_function("slice", &[list, start, end]));
    };
    let refuse = |reason: &str| Error::new(format!("cannot slice({start}, {end}), {reason}"));
    let (Ok(first), Ok(last)) = (usize::try_from(start), usize::try_from(end)) else {
        return Err(refuse("negative indexes not supported"));
    };
    if first > last {
        return Err(refuse("start index must be less than or equal to end index"));
    }
    let part = items.get(first..last).ok_or_else(|| refuse(&format!("list is length {}", items.len())))?;
    budget.charge(part.len())?;
    Ok(Value::list(part.iter().cloned()))
}

/// `list.flatten()`.
pub fn flatten(budget: &Budget, list: &Value) -> Result<Value> {
    flatten_levels(budget, list, &Value::Int(1))
}

/// `list.flatten(levels)`.
pub fn flatten_levels(budget: &Budget, list: &Value, levels: &Value) -> Result<Value> {
    fn gather(budget: &Budget, items: &[Value], levels: u64, flat: &mut Vec<Value>) -> Result<()> {
        budget.allocate(items.len())?;
        for item in items {
            match item.as_list() {
                Some(inner) if levels > 0 => gather(budget, inner, levels - 1, flat)?,
                _ => flat.push(item.clone()),
            }
        }
        Ok(())
    }
    let (Some(items), &Value::Int(levels)) = (list.as_list(), levels) else {
        return Err(Error::no_function("flatten", &[list, levels]));
    };
    let levels = u64::try_from(levels).map_err(|_| Error::new("level must be non-negative"))?;
    let mut flat = Vec::new();
    gather(budget, items, levels, &mut flat)?;
    Ok(Value::list(flat))
}

/// `list.distinct()`.
pub fn distinct(budget: &Budget, list: &Value) -> Result<Value> {
    let items = list.items_for("distinct")?;
    budget.charge(items.len().saturating_mul(items.len()))?;
    let mut kept: Vec<Value> = Vec::new();
    for item in items {
        if !some(&kept, |seen| surely_equal(budget, item, seen))? {
            kept.push(item.clone());
        }
    }
    Ok(Value::list(kept))
}

/// `list.sort()`.
pub fn sort(budget: &Budget, list: &Value) -> Result<Value> {
    sort_by(budget, list.items_for("sort")?.iter().map(|item| (item.clone(), item.clone())).collect())
}

/// `list.sortBy(item, key)`, given each item with its key.
pub fn sort_by(budget: &Budget, keyed: Vec<(Value, Value)>) -> Result<Value> {
    // The server charges for comparing every pair, which keeps lists short enough for an insertion sort.
    budget.charge(keyed.len().saturating_mul(keyed.len()))?;
    let mut sorted: Vec<(Value, Value)> = Vec::with_capacity(keyed.len());
    for (item, key) in keyed {
        match sorted.first() {
            None if !is_ordered(&key) => return Err(Error::new("list elements must be comparable")),
            Some((first, _)) if first.type_name() != key.type_name() => {
                return Err(Error::new("list elements must have the same type"));
            }
            _ => {}
        }
        let mut position = sorted.len();
        while position > 0 && compares_as(budget, &sorted[position - 1].0, &key, Ordering::Greater)? {
            position -= 1;
        }
        sorted.insert(position, (key, item));
    }
    Ok(Value::list(sorted.into_iter().map(|(_, item)| item)))
}
