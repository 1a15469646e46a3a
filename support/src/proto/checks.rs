//! The methods that generated checks need for protobuf messages, and not for the structs of a CRD.

use std::collections::BTreeMap;
use std::fmt::Display;

use serde_json::Value;

use super::part::{Part, nonzero};
use super::registry::Registry;
use super::table::Kind;
use super::view::Form;
use crate::admission::mismatched_default;
use crate::cel::{self, Budget};
use crate::check::{At, Field, Pair};
use crate::path::Path;
use crate::report::Reason;
use crate::structure::Structure;

impl At<'_> {
    /// A field that counts as unset while it is zero or empty.
    pub fn nonzero<'b, T: Default + PartialEq>(&'b self, name: &'b str, value: &'b T) -> Field<'b, T> {
        self.variant(name, nonzero(value))
    }

    /// Reports an error if the default of this message's unset field `name` can't be computed.
    pub fn computed_default(
        &self,
        types: &Registry,
        message: &str,
        name: &str,
        compute: impl FnOnce(&Budget) -> cel::Result<cel::Value>,
    ) {
        let fits = |view: &Value| Form::of(types, message).property(name).is_some_and(|form| form.holds(view));
        let error = match compute(&Budget::new()).map(|value| value.to_json()) {
            Ok(view) if view.is_null() || fits(&view) => return,
            Ok(_) => mismatched_default(),
            Err(error) => error,
        };
        self.default_failed(&Path::default().field(name), &error);
    }

    /// A field of a oneof.
    pub fn variant<'b, T>(&'b self, name: &'b str, value: Option<&'b T>) -> Field<'b, T> {
        self.property(name).holding(value)
    }
}

impl<T> Field<'_, T> {
    /// Runs `check` on the value's JSON view, for a keyword that can't be checked on its Rust type.
    pub fn viewed<C>(
        self,
        types: &Registry,
        kind: Kind<'_>,
        check: impl for<'b> FnOnce(Field<'b, Value>) -> Field<'b, Value>,
    ) -> Self
    where
        T: Part<C>,
    {
        self.within(|value, at| match value.view(types, kind) {
            Ok(view) => _ = check(at.this(&view)),
            Err(report) => at.refuse(Reason::Invalid, report.to_string()),
        })
    }
}

impl<K: Display, T> Field<'_, BTreeMap<K, T>> {
    /// Checks every value of a map whose keys are not strings.
    pub fn entries<U>(self, check: impl for<'b> Fn(Field<'b, T>) -> Field<'b, U>) -> Self {
        self.within(|map, at| {
            for (key, value) in map {
                check(at.key(&key.to_string()).this(value));
            }
        })
    }
}

impl<T> Pair<'_, T> {
    /// A field that counts as unset while it is zero or empty.
    pub fn nonzero<'b, U: Default + PartialEq>(&'b self, name: &'b str, get: fn(&T) -> &U) -> Pair<'b, U> {
        self.field(name, get).narrow(nonzero)
    }

    /// A field of a oneof.
    pub fn variant<'b, U>(&'b self, name: &'b str, get: fn(&T) -> Option<&U>) -> Pair<'b, U> {
        self.field(name, |it| it).narrow(get)
    }

    /// Skips a `google.protobuf.Value` that is null.
    #[must_use]
    pub fn skip_null(self) -> Self
    where
        T: prost::Message,
    {
        const NULL: [u8; 2] = [1 << 3, 0];
        self.narrow(|it| Some(it).filter(|it| it.encoded_len() != NULL.len() || it.encode_to_vec() != NULL))
    }
}

impl<K: Display + Ord, T> Pair<'_, BTreeMap<K, T>> {
    /// Runs `rules` on every value of a map whose keys are not strings, paired with the old value for the same key.
    pub fn entries<U>(self, rules: impl for<'b> Fn(Pair<'b, T>) -> Pair<'b, U>) -> Self {
        for (key, value) in self.new.into_iter().flatten() {
            rules(Pair::new(self.at.key(&key.to_string()), value, self.old.and_then(|old| old.get(key))));
        }
        self
    }
}
