//! The keywords of lists and objects, and methods that descend into their items and fields.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{At, Field, Subject, View};
use crate::report::{Cause, Reason};

impl<T: Subject> Field<'_, T> {
    /// `minItems`.
    #[inline]
    pub fn min_items(self, limit: usize) -> Self {
        if let Some(View::List(length)) = self.view() {
            self.at.at_least(length, limit, "item");
        }
        self
    }

    /// `maxItems`.
    #[inline]
    pub fn max_items(self, limit: usize) -> Self {
        if let Some(View::List(length)) = self.view() {
            self.at.at_most(length, limit, "item");
        }
        self
    }

    /// `minProperties`.
    #[inline]
    pub fn min_properties(self, limit: usize) -> Self {
        if let Some(View::Object(length)) = self.view() {
            self.at.at_least(length, limit, "field");
        }
        self
    }

    /// `maxProperties`.
    #[inline]
    pub fn max_properties(self, limit: usize) -> Self {
        if let Some(View::Object(length)) = self.view() {
            self.at.at_most(length, limit, "field");
        }
        self
    }
}

impl At<'_> {
    /// `minProperties` for a struct that has `count` fields set.
    #[inline]
    pub fn min_properties(self, limit: usize, count: usize) {
        self.at_least(count, limit, "field");
    }

    /// `maxProperties` for a struct that has `count` fields set.
    #[inline]
    pub fn max_properties(self, limit: usize, count: usize) {
        self.at_most(count, limit, "field");
    }

    #[inline]
    fn at_least(self, length: usize, limit: usize, noun: &str) {
        if length < limit {
            self.wrong_count(Reason::Invalid, "least", limit, noun, length);
        }
    }

    #[inline]
    fn at_most(self, length: usize, limit: usize, noun: &str) {
        if length > limit {
            self.wrong_count(Reason::TooMany, "most", limit, noun, length);
        }
    }

    #[cold]
    fn wrong_count(self, reason: Reason, end: &str, limit: usize, noun: &str, length: usize) {
        let plural = if limit == 1 { "" } else { "s" };
        self.fail(reason, Cause::Limit, format!("must have at {end} {limit} {noun}{plural}, but has {length}"));
    }
}

/// How many of a struct's optional fields are set.
#[inline]
pub fn present(fields: &[bool]) -> usize {
    fields.iter().filter(|&&is_set| is_set).count()
}

impl<T> Field<'_, Vec<T>> {
    /// Checks every item.
    #[inline]
    pub fn each<U>(self, check: impl for<'b> Fn(Field<'b, T>) -> Field<'b, U>) -> Self {
        self.within(|items, at| {
            for (index, item) in items.iter().enumerate() {
                check(at.index(index).this(item));
            }
        })
    }
}

impl<T> Field<'_, BTreeMap<String, T>> {
    /// Checks every value.
    #[inline]
    pub fn each<U>(self, check: impl for<'b> Fn(Field<'b, T>) -> Field<'b, U>) -> Self {
        self.within(|values, at| {
            for (key, value) in values {
                check(at.key(key).this(value));
            }
        })
    }
}

/// Checks for a value that is held as JSON instead of in a generated type.
impl Field<'_, Value> {
    /// `required`.
    pub fn required(self, names: &[impl AsRef<str>]) -> Self {
        if let Some(Value::Object(members)) = self.value {
            for name in names {
                self.at.require(name.as_ref(), members.contains_key(name.as_ref()));
            }
        }
        self
    }

    /// Checks one entry of `properties`.
    pub fn property(self, name: &str, check: impl for<'b> FnOnce(Field<'b, Value>) -> Field<'b, Value>) -> Self {
        if let Some(value) = self.value.and_then(|object| object.get(name)) {
            check(self.at.property(name).this(value));
        }
        self
    }

    /// `items`.
    pub fn items(self, check: impl for<'b> Fn(Field<'b, Value>) -> Field<'b, Value>) -> Self {
        for (index, item) in self.value.and_then(Value::as_array).into_iter().flatten().enumerate() {
            check(self.at.index(index).this(item));
        }
        self
    }

    /// `additionalProperties`, for the keys that are not `declared`.
    pub fn others(self, declared: &[&str], check: impl for<'b> Fn(Field<'b, Value>) -> Field<'b, Value>) -> Self {
        let members = self.value.and_then(Value::as_object).into_iter().flatten();
        for (key, value) in members.filter(|(key, _)| !declared.contains(&key.as_str())) {
            check(self.at.key(key).this(value));
        }
        self
    }

    /// `additionalProperties: false`.
    pub fn no_others(self, declared: &[&str]) -> Self {
        let keys = self.value.and_then(Value::as_object).into_iter().flat_map(|members| members.keys());
        for key in keys.filter(|key| !declared.contains(&key.as_str())) {
            self.at.fail(Reason::Invalid, Cause::Other, format!("must not have the field `{key}`"));
        }
        self
    }

    /// Makes the following checks skip a null value.
    pub fn skip_null(self) -> Self {
        let is_null = self.value.is_some_and(Value::is_null);
        Self { value: self.value.filter(|_| !is_null), is_null, ..self }
    }
}
