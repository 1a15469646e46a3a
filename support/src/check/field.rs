//! A value and its position. Keyword checks are chained on it as methods.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::Value;

use super::{At, Subject, Validate, View};
use crate::nullable::Nullable;
use crate::report::Reason;

/// A value that is being checked. Each keyword does nothing if the value is absent or of another type.
pub struct Field<'a, T> {
    pub(super) at: At<'a>,
    pub(super) value: Option<&'a T>,
    pub(super) is_null: bool,
    /// The server reports only the first of `maxLength`, `minLength` and `pattern`.
    pub(super) text_failed: bool,
    /// Compare numbers as JSON Schema does, without the server's truncation.
    pub(super) exact: bool,
}

impl<T> Clone for Field<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Field<'_, T> {}

/// The score that the API server's validator adds for visiting a value. The real score varies by one with the type.
const VISIT_SCORE: usize = 5;

impl<'a> At<'a> {
    /// Starts checking the value at this position.
    #[inline]
    pub fn this<T>(self, value: &'a T) -> Field<'a, T> {
        self.holding(Some(value))
    }

    /// Starts checking a required field.
    #[inline]
    pub fn field<'b, T>(&'b self, name: &'b str, value: &'b T) -> Field<'b, T> {
        self.property(name).this(value)
    }

    /// Starts checking an optional field.
    #[inline]
    pub fn optional<'b, T>(&'b self, name: &'b str, value: &'b Option<T>) -> Field<'b, T> {
        self.property(name).holding(value.as_ref())
    }

    /// Starts checking an optional, nullable field.
    #[inline]
    pub fn nullable<'b, T>(&'b self, name: &'b str, value: &'b Nullable<T>) -> Field<'b, T> {
        Field { is_null: matches!(value, Nullable::Null), ..self.property(name).holding(value.as_ref()) }
    }

    /// `required`, for one name.
    #[inline]
    pub fn require(&self, name: &str, is_present: bool) {
        // This error belongs to the object, so ratcheting ignores it only if the whole object is unchanged.
        if !is_present && !self.is_ratcheted() {
            self.property(name).refuse(Reason::Required, "is required");
        }
    }

    #[inline]
    pub(crate) fn holding<T>(self, value: Option<&'a T>) -> Field<'a, T> {
        if value.is_some() {
            self.add_score(VISIT_SCORE);
        }
        Field { at: self, value, is_null: false, text_failed: false, exact: false }
    }
}

impl<'a, T> Field<'a, T> {
    /// Runs the checks of the value's own type.
    #[inline]
    pub fn nested(self) -> Self
    where
        T: Validate,
    {
        self.within(T::check)
    }

    /// Runs `check` on the value, if there is one.
    #[inline]
    pub fn within(self, check: impl FnOnce(&T, At<'_>)) -> Self {
        if let Some(value) = self.value {
            check(value, self.at);
        }
        self
    }

    /// Runs `check` on the value's JSON form, for a keyword that can't be checked on its Rust type.
    pub fn as_json(self, check: impl for<'b> FnOnce(Field<'b, Value>) -> Field<'b, Value>) -> Self
    where
        T: Serialize,
    {
        self.within(|value, at| {
            let json = at.written().map_or_else(|| Cow::Owned(crate::json::of(value)), Cow::Borrowed);
            check(at.this(&json));
        })
    }

    /// Runs checks that are defined in a separate function.
    pub fn then(self, checks: fn(Self) -> Self) -> Self {
        checks(self);
        self
    }

    /// Makes the following checks compare numbers as plain JSON Schema does, without the API server's truncation.
    #[must_use]
    pub fn exactly(self) -> Self {
        Self { exact: true, ..self }
    }

    #[inline]
    pub(super) fn view(&self) -> Option<View<'a>>
    where
        T: Subject,
    {
        self.value.map(T::view)
    }
}

impl<'a, T> Field<'a, Option<T>> {
    /// Looks inside a value that may be null.
    pub fn or_null(self) -> Field<'a, T> {
        let (value, is_null) = (self.value.and_then(Option::as_ref), matches!(self.value, Some(None)));
        Field { at: self.at, value, is_null, text_failed: false, exact: false }
    }
}

impl<'a, T> Field<'a, Box<T>> {
    /// Looks inside a box.
    pub fn unboxed(self) -> Field<'a, T> {
        let Self { at, value, is_null, text_failed, exact } = self;
        Field { at, value: value.map(Box::as_ref), is_null, text_failed, exact }
    }
}
