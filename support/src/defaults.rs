//! The trait that fills in the defaults of a typed value.

use std::borrow::Cow;

use crate::nullable::Nullable;

/// A value whose schema may declare defaults.
pub trait ApplyDefaults {
    /// Fills in every absent field that has a default, at any depth. Doing it twice changes nothing.
    fn apply_defaults(&mut self) {}

    /// Whether `apply_defaults` may change the value in a way that matters to validation.
    #[doc(hidden)]
    fn lacks_defaults(&self) -> bool {
        false
    }
}

impl<T: ApplyDefaults> ApplyDefaults for Box<T> {
    fn apply_defaults(&mut self) {
        T::apply_defaults(self);
    }

    fn lacks_defaults(&self) -> bool {
        T::lacks_defaults(self)
    }
}

impl<T: ApplyDefaults> ApplyDefaults for Option<T> {
    fn apply_defaults(&mut self) {
        if let Some(value) = self {
            value.apply_defaults();
        }
    }

    fn lacks_defaults(&self) -> bool {
        self.as_ref().is_some_and(T::lacks_defaults)
    }
}

impl<T: ApplyDefaults> ApplyDefaults for Nullable<T> {
    fn apply_defaults(&mut self) {
        if let Some(value) = self.as_mut() {
            value.apply_defaults();
        }
    }

    fn lacks_defaults(&self) -> bool {
        self.as_ref().is_some_and(T::lacks_defaults)
    }
}

impl<T: ApplyDefaults> ApplyDefaults for Vec<T> {
    fn apply_defaults(&mut self) {
        for item in self {
            item.apply_defaults();
        }
    }

    fn lacks_defaults(&self) -> bool {
        self.iter().any(T::lacks_defaults)
    }
}

impl<K, T: ApplyDefaults> ApplyDefaults for std::collections::BTreeMap<K, T> {
    fn apply_defaults(&mut self) {
        for value in self.values_mut() {
            value.apply_defaults();
        }
    }

    fn lacks_defaults(&self) -> bool {
        self.values().any(T::lacks_defaults)
    }
}

/// The value with its defaults. It is copied only if it lacks one.
pub(crate) fn defaulted<T: ApplyDefaults + Clone>(value: &T) -> Cow<'_, T> {
    let mut value = Cow::Borrowed(value);
    if value.lacks_defaults() {
        value.to_mut().apply_defaults();
    }
    value
}
