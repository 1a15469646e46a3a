//! Finds duplicates and matches old items with new ones in lists of type `set` and `map`.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::Value;

use super::{At, Field};
use crate::json;
use crate::path::Keys;
use crate::report::Reason;

/// Up to this length, comparing every pair is quicker than hashing, and allocates nothing.
const SHORT_LIST: usize = 16;

impl<'a, T: Serialize> Field<'a, Vec<T>> {
    /// `x-kubernetes-list-type: set`.
    pub fn unique(self) -> Self
    where
        T: PartialEq,
    {
        self.unique_by(&[], |item| item)
    }

    /// `x-kubernetes-list-type: map`, where `key` gives the fields that `names` lists.
    #[inline]
    pub fn unique_by<K: PartialEq>(self, names: &[&str], key: impl Fn(&'a T) -> K) -> Self {
        let Some(items) = self.value else { return self };
        let repeats = |(index, item): (usize, &'a T)| items[..index].iter().any(|earlier| key(earlier) == key(item));
        if items.len() > SHORT_LIST || items.iter().enumerate().any(repeats) {
            self.at.report_typed_duplicates(items, names);
        }
        self
    }
}

impl Field<'_, Value> {
    /// `x-kubernetes-list-type`: a keyed list with these keys, or a set if there are none.
    pub fn unique_items(self, names: &[&str]) -> Self {
        self.within(|list, at| at.report_duplicates(list, names))
    }
}

impl At<'_> {
    #[inline(never)]
    fn report_typed_duplicates(self, items: &impl Serialize, names: &[&str]) {
        match self.written() {
            Some(written) => self.report_duplicates(written, names),
            None => self.report_duplicates(&json::of(items), names),
        }
    }

    fn report_duplicates(&self, list: &Value, names: &[&str]) {
        let Some(items) = list.as_array() else { return };
        if !names.is_empty()
            && let Some(index) = items.iter().position(|item| !item.is_object() && !item.is_null())
        {
            let at = self.index(index);
            return at.push(at.problem(Keys::Bracketed, Reason::Invalid, "must be an object, as the list has keys"));
        }
        let mut seen = HashMap::with_capacity(items.len());
        for (index, item) in items.iter().enumerate() {
            let (first, count) = seen.entry(identity(item, names)).or_insert((index, 0));
            *count += 1;
            if *count == 2 {
                let message = match names {
                    [] => format!("repeats item {first}, {}", json::brief(item)),
                    _ => format!("has the same `{}` as item {first}", names.join("` and `")),
                };
                let at = self.index(index);
                at.sink.saw_duplicate.set(true);
                at.push(at.problem(Keys::Bracketed, Reason::Duplicate, message));
            }
        }
    }
}

/// Returns a key that is equal for two items if the API server considers them the same item.
fn identity(item: &Value, names: &[&str]) -> String {
    // A single scalar is compared as it is, so 1 differs from 1.0. Anything else goes through Go's encoder, which makes
    // them equal.
    let mut key = match names {
        [] => item.clone(),
        [name] => match item.get(name) {
            Some(key) => key.clone(),
            None => return String::new(),
        },
        _ => names.iter().filter_map(|&name| Some((name, item.get(name)?.clone()))).collect(),
    };
    match key.as_f64() {
        // Adding zero turns -0.0 into 0.0.
        Some(float) if key.is_f64() => key = (float + 0.0).into(),
        Some(_) => {}
        None => json::normalize_numbers(&mut key),
    }
    key.to_string()
}

/// For each item of a list of type `map`, returns the index of the old item with the same keys. An item that lacks a
/// key has no match.
pub fn correlate(new: &[Value], old: &[Value], names: &[&str]) -> Vec<Option<usize>> {
    let key = |item: &Value| names.iter().all(|name| !item[name].is_null()).then(|| identity(item, names));
    match_keys(new.iter().map(key), old.iter().map(key))
}

pub(super) fn match_keys(
    new: impl Iterator<Item = Option<String>>,
    old: impl Iterator<Item = Option<String>>,
) -> Vec<Option<usize>> {
    let mut positions = HashMap::new();
    for (index, key) in old.enumerate() {
        if let Some(key) = key {
            positions.entry(key).or_insert(index);
        }
    }
    new.map(|key| positions.get(&key?).copied()).collect()
}
