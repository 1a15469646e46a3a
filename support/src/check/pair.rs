//! Walks a typed value together with its old version, to run CEL rules.

use std::collections::BTreeMap;

use serde::Serialize;

use super::list::match_keys;
use super::{At, Rule, Validate};
use crate::cel::{self, Budget};
use crate::json::{self, Value};
use crate::nullable::Nullable;

/// A value and, on an update, the old value that it replaces. Rules don't run on a value that is absent or null.
pub struct Pair<'a, T> {
    pub(crate) at: At<'a>,
    pub(crate) new: Option<&'a T>,
    pub(crate) old: Option<&'a T>,
}

/// What a compiled rule can read.
pub struct Scope<'a, T> {
    /// CEL's `self`.
    pub this: &'a T,
    /// CEL's `oldSelf`.
    pub old: Option<&'a T>,
    /// The remaining cost budget.
    pub budget: &'a Budget,
}

impl<T> Clone for Pair<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Pair<'_, T> {}

/// A compiled CEL expression.
type Compiled<T, R> = fn(Scope<'_, T>) -> cel::Result<R>;

impl<'a, T> Pair<'a, T> {
    pub(crate) fn new(at: At<'a>, new: &'a T, old: Option<&'a T>) -> Self {
        Self { at, new: Some(new), old }
    }

    /// Runs a rule.
    #[inline]
    pub fn rule(self, rule: &Rule<'_>, holds: Compiled<T, bool>) -> Self {
        self.run(rule, holds, None)
    }

    /// Runs a rule that has a `messageExpression`.
    pub fn explained_rule(self, rule: &Rule<'_>, holds: Compiled<T, bool>, message: Compiled<T, String>) -> Self {
        self.run(rule, holds, Some(message))
    }

    #[inline]
    fn run(self, rule: &Rule<'_>, holds: Compiled<T, bool>, message: Option<Compiled<T, String>>) -> Self {
        if let (Some(this), old) = (self.new, self.old.filter(|_| rule.may_read_old() && !self.at.is_added())) {
            let holds = |budget: &Budget| holds(Scope { this, old, budget });
            let message = |budget: &Budget| message.map(|message| message(Scope { this, old, budget }));
            self.at.rule(rule, old.is_some(), &holds, &message);
        }
        self
    }

    /// Runs the rules of the value's own type.
    pub fn nested(self) -> Self
    where
        T: Validate,
    {
        self.within(T::check_rules)
    }

    /// Runs `rules` on the value, if there is one.
    pub fn within(self, rules: impl FnOnce(Pair<'_, T>)) -> Self {
        if self.new.is_some() {
            rules(self);
        }
        self
    }

    /// Runs `check` on the new value, if there is one.
    pub fn with_value(self, check: impl FnOnce(&T, At<'_>)) {
        if let Some(value) = self.new {
            check(value, self.at);
        }
    }

    /// Descends into a required field.
    pub fn field<'b, U>(&'b self, name: &'b str, get: fn(&T) -> &U) -> Pair<'b, U> {
        Pair { at: self.at.property(name), new: self.new.map(get), old: self.old.map(get) }
    }

    /// Descends into an optional field.
    pub fn optional<'b, U>(&'b self, name: &'b str, get: fn(&T) -> &Option<U>) -> Pair<'b, U> {
        self.field(name, get).or_null()
    }

    /// Descends into an optional, nullable field.
    pub fn nullable<'b, U>(&'b self, name: &'b str, get: fn(&T) -> &Nullable<U>) -> Pair<'b, U> {
        self.field(name, get).narrow(Nullable::as_ref)
    }

    /// Descends into the map that holds an object's additional properties.
    pub fn others<U>(self, get: fn(&T) -> &U) -> Pair<'a, U> {
        Pair { at: self.at, new: self.new.map(get), old: self.old.map(get) }
    }

    /// Runs `rules` on the value's JSON form, for a part that has no Rust type of its own.
    pub fn as_json<U>(self, rules: impl for<'b> FnOnce(Pair<'b, Value>) -> Pair<'b, U>) -> Self
    where
        T: Serialize,
    {
        let (new, old) = (self.new.map(json::of), self.old.map(json::of));
        rules(Pair { at: self.at, new: new.as_ref(), old: old.as_ref() });
        self
    }

    pub(crate) fn narrow<U>(self, get: impl Fn(&'a T) -> Option<&'a U>) -> Pair<'a, U> {
        Pair { at: self.at, new: self.new.and_then(&get), old: self.old.and_then(&get) }
    }
}

impl<'a, T> Pair<'a, Option<T>> {
    /// Looks inside a value that may be null.
    pub fn or_null(self) -> Pair<'a, T> {
        self.narrow(Option::as_ref)
    }
}

impl<'a, T> Pair<'a, Box<T>> {
    /// Looks inside a box.
    pub fn unboxed(self) -> Pair<'a, T> {
        self.narrow(|boxed| Some(boxed.as_ref()))
    }
}

impl Pair<'_, Value> {
    /// Runs `rules` on one property of a value that is held as JSON.
    pub fn property(self, name: &str, rules: impl for<'b> FnOnce(Pair<'b, Value>) -> Pair<'b, Value>) -> Self {
        self.member(self.at.property(name), name, rules);
        self
    }

    /// Runs `rules` on the value of each key that is not in `declared`.
    pub fn values(self, declared: &[&str], rules: impl for<'b> Fn(Pair<'b, Value>) -> Pair<'b, Value>) -> Self {
        let keys = self.new.and_then(Value::as_object).into_iter().flat_map(|members| members.keys());
        for key in keys.filter(|key| !declared.contains(&key.as_str())) {
            self.member(self.at.key(key), key, &rules);
        }
        self
    }

    /// Runs `rules` on every item. Items are paired with old items only if the list has `keys`.
    pub fn items(self, keys: &[&str], rules: impl for<'b> Fn(Pair<'b, Value>) -> Pair<'b, Value>) -> Self {
        let list = self.narrow(Value::as_array);
        let sides = list.new.zip(list.old).filter(|_| !keys.is_empty());
        let positions = sides.map(|(new, old)| super::correlate(new, old, keys)).unwrap_or_default();
        list.each_with(&positions, |item| rules(item.narrow(|it| Some(it).filter(|it| !it.is_null()))));
        self
    }

    fn member(&self, at: At<'_>, key: &str, rules: impl for<'b> FnOnce(Pair<'b, Value>) -> Pair<'b, Value>) {
        rules(Pair { at, ..self.narrow(|it| it.get(key).filter(|it| !it.is_null())) });
    }
}

impl<'a, T> Pair<'a, Vec<T>> {
    /// Runs `rules` on every item of a list whose items can't be paired with old ones.
    pub fn each<U>(self, rules: impl for<'b> Fn(Pair<'b, T>) -> Pair<'b, U>) -> Self {
        self.each_with(&[], rules)
    }

    /// Runs `rules` on every item of a list of type `map`, paired with the old item that has the same `key`.
    pub fn each_by<K: Serialize, U>(
        self,
        key: impl Fn(&'a T) -> K,
        rules: impl for<'b> Fn(Pair<'b, T>) -> Pair<'b, U>,
    ) -> Self {
        let (Some(new), Some(old)) = (self.new, self.old) else { return self.each(rules) };
        let text = |item| Some(json::of(&key(item)).to_string());
        self.each_with(&match_keys(new.iter().map(text), old.iter().map(text)), rules)
    }

    fn each_with<U>(self, old_positions: &[Option<usize>], rules: impl for<'b> Fn(Pair<'b, T>) -> Pair<'b, U>) -> Self {
        for (index, item) in self.new.into_iter().flatten().enumerate() {
            let old = old_positions.get(index).and_then(|&position| self.old?.get(position?));
            rules(Pair::new(self.at.index(index), item, old));
        }
        self
    }
}

impl<T> Pair<'_, BTreeMap<String, T>> {
    /// Runs `rules` on every value, paired with the old value for the same key.
    pub fn each<U>(self, rules: impl for<'b> Fn(Pair<'b, T>) -> Pair<'b, U>) -> Self {
        for (key, value) in self.new.into_iter().flatten() {
            rules(Pair::new(self.at.key(key), value, self.old.and_then(|old| old.get(key))));
        }
        self
    }
}
