//! The trait that fills in the defaults of a typed value.

use crate::nullable::Nullable;

/// A value whose schema may give defaults.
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
        self.iter_mut().for_each(T::apply_defaults);
    }
}

impl<T: ApplyDefaults> ApplyDefaults for Nullable<T> {
    fn apply_defaults(&mut self) {
        self.as_mut().into_iter().for_each(T::apply_defaults);
    }
}

impl<T: ApplyDefaults> ApplyDefaults for Vec<T> {
    fn apply_defaults(&mut self) {
        self.iter_mut().for_each(T::apply_defaults);
    }
}

impl<K, T: ApplyDefaults> ApplyDefaults for std::collections::BTreeMap<K, T> {
    fn apply_defaults(&mut self) {
        self.values_mut().for_each(T::apply_defaults);
    }
}
