//! Operators and functions on native Rust types. The versions that take any [`Value`](super::Value) call these.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::budget::{count_characters, text_cost};
use super::{Budget, Error, Result, regex};
use crate::pattern::Pattern;

/// Reads an optional property, and fails with "no such key" if it is absent.
#[inline]
pub fn field<T>(value: Option<T>, name: &'static str) -> Result<T> {
    value.ok_or_else(|| Error::missing_field(name))
}

/// `items[index]`.
pub fn at<T>(items: &[T], index: i64) -> Result<&T> {
    usize::try_from(index).ok().and_then(|index| items.get(index)).ok_or_else(|| Error::out_of_bounds(index))
}

/// `map[key]`.
pub fn lookup<'a, T>(budget: &Budget, map: &'a BTreeMap<String, T>, key: &str) -> Result<&'a T> {
    get(budget, map, key)?.ok_or_else(|| Error::missing_key(key))
}

/// `map[?key]`.
pub fn get<'a, T>(budget: &Budget, map: &'a BTreeMap<String, T>, key: &str) -> Result<Option<&'a T>> {
    budget.scan(key.len())?;
    Ok(map.get(key))
}

/// `text in list`, for a list that comes from a document.
pub fn is_among(
    budget: &Budget,
    text: &str,
    list: impl IntoIterator<Item: AsRef<str>, IntoIter: ExactSizeIterator>,
) -> Result<bool> {
    let list = list.into_iter();
    budget.charge_call(list.len())?;
    super::equality::some(list, |member| compare_texts(budget, member.as_ref(), text).map(Ordering::is_eq))
}

/// A number of items as an `int`.
#[inline]
pub fn size(length: usize) -> i64 {
    i64::try_from(length).unwrap_or(i64::MAX)
}

/// `size(text)`, which counts characters.
#[inline]
pub fn length(budget: &Budget, text: &str) -> Result<i64> {
    budget.scan(text.len())?;
    Ok(size(count_characters(text)))
}

/// `a + b`.
pub fn add(a: i64, b: i64) -> Result<i64> {
    a.checked_add(b).ok_or_else(Error::overflow)
}

/// `a - b`.
pub fn subtract(a: i64, b: i64) -> Result<i64> {
    a.checked_sub(b).ok_or_else(Error::overflow)
}

/// `a * b`.
pub fn multiply(a: i64, b: i64) -> Result<i64> {
    a.checked_mul(b).ok_or_else(Error::overflow)
}

/// `a / b`.
pub fn divide(a: i64, b: i64) -> Result<i64> {
    a.checked_div(b).ok_or_else(|| if b == 0 { Error::new("division by zero") } else { Error::overflow() })
}

/// `a % b`.
pub fn modulo(a: i64, b: i64) -> Result<i64> {
    a.checked_rem(b).ok_or_else(|| if b == 0 { Error::new("modulus by zero") } else { Error::overflow() })
}

/// `-a`.
pub fn negate(a: i64) -> Result<i64> {
    a.checked_neg().ok_or_else(Error::overflow)
}

/// Compares two doubles. Fails if either is NaN.
#[inline]
pub fn compare_doubles(a: f64, b: f64) -> Result<Ordering> {
    a.partial_cmp(&b).ok_or_else(|| Error::new("NaN values cannot be ordered"))
}

/// Compares two strings, and charges for their length.
#[inline]
pub fn compare_texts(budget: &Budget, a: &str, b: &str) -> Result<Ordering> {
    budget.scan(a.len().min(b.len()))?;
    Ok(a.cmp(b))
}

/// `a + b`.
pub fn concat(budget: &Budget, a: &str, b: &str) -> Result<String> {
    let joined = [a, b].concat();
    budget.charge_text(&joined)?;
    Ok(joined)
}

/// `text.contains(part)`.
#[inline]
pub fn contains(budget: &Budget, text: &str, part: &str) -> Result<bool> {
    budget.scan(text.len().max(part.len()))?;
    budget.charge_call(text_cost(text).saturating_mul(text_cost(part)))?;
    Ok(text.contains(part))
}

/// `text.startsWith(prefix)`.
#[inline]
pub fn starts_with(budget: &Budget, text: &str, prefix: &str) -> Result<bool> {
    budget.scan(prefix.len())?;
    Ok(text.starts_with(prefix))
}

/// `text.endsWith(suffix)`.
#[inline]
pub fn ends_with(budget: &Budget, text: &str, suffix: &str) -> Result<bool> {
    budget.scan(suffix.len())?;
    Ok(text.ends_with(suffix))
}

/// `text.matches(pattern)`.
pub fn matches(budget: &Budget, text: &str, pattern: &Pattern) -> Result<bool> {
    regex::charge(budget, text, pattern)?;
    Ok(pattern.is_match(text))
}
