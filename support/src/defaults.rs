//! The trait that fills in the defaults of a typed value.

use crate::nullable::Nullable;

/// A value whose schema may declare defaults.
pub trait ApplyDefaults {
    /// Fills in every absent field that has a default, at any depth. Doing it twice changes nothing.
    fn apply_defaults(&mut self) {}
}

impl<T: ApplyDefaults> ApplyDefaults for Box<T> {
    fn apply_defaults(&mut self) {
        T::apply_defaults(self);
    }
}

impl<T: ApplyDefaults> ApplyDefaults for Option<T> {
    fn apply_defaults(&mut self) {
        if let Some(value) = self {
            value.apply_defaults();
        }
    }
}

impl<T: ApplyDefaults> ApplyDefaults for Nullable<T> {
    fn apply_defaults(&mut self) {
        if let Some(value) = self.as_mut() {
            value.apply_defaults();
        }
    }
}

impl<T: ApplyDefaults> ApplyDefaults for Vec<T> {
    fn apply_defaults(&mut self) {
        for item in self {
            item.apply_defaults();
        }
    }
}

impl<K, T: ApplyDefaults> ApplyDefaults for std::collections::BTreeMap<K, T> {
    fn apply_defaults(&mut self) {
        for value in self.values_mut() {
            value.apply_defaults();
        }
    }
}
