//! Converts one field's value to and from its JSON view, for keywords, rules and defaults that can't use its Rust type.
// An `i32` may be an enum, and prost's well-known types are not linked here, so a `Kind` gives each value's type. prost
// encodes a standalone scalar as its wrapper message.

use std::collections::BTreeMap;
use std::str::FromStr;

use prost::Message;
use serde_json::Value;

use super::read::Reader;
use super::registry::Registry;
use super::table::{Count, Kind};
use super::view::Form;
use super::write::view_of_one;
use crate::cel::{self, Budget};
use crate::report::Report;

/// The Rust type of a field. `C` is inferred, and exists only to keep the impls from overlapping.
pub trait Part<C>: Sized {
    /// Whether it is one value, a list or a map.
    const COUNT: Count<'static>;

    /// Converts the value to its JSON view. `kind` is the type of its elements.
    fn view(&self, types: &Registry, kind: Kind<'_>) -> Result<Value, Report>;

    /// Converts a JSON view back, or returns `None` if it does not match the type.
    fn of_view(types: &Registry, kind: Kind<'_>, view: &Value) -> Option<Self>;
}

impl<T: Message + Default> Part<()> for T {
    const COUNT: Count<'static> = Count::Plain;

    fn view(&self, types: &Registry, kind: Kind<'_>) -> Result<Value, Report> {
        view_of_one(types, kind.wrapped(), &self.encode_to_vec())
    }

    fn of_view(types: &Registry, kind: Kind<'_>, view: &Value) -> Option<Self> {
        Self::decode(Reader::of_views(types).one(kind.wrapped(), view)?.as_slice()).ok()
    }
}

impl<T: Part<()>> Part<Vec<()>> for Vec<T> {
    const COUNT: Count<'static> = Count::Repeated;

    fn view(&self, types: &Registry, kind: Kind<'_>) -> Result<Value, Report> {
        self.iter().map(|item| item.view(types, kind)).collect()
    }

    fn of_view(types: &Registry, kind: Kind<'_>, view: &Value) -> Option<Self> {
        view.as_array()?.iter().map(|item| T::of_view(types, kind, item)).collect()
    }
}

impl<K: Ord + ToString + FromStr, T: Part<()>> Part<BTreeMap<(), ()>> for BTreeMap<K, T> {
    const COUNT: Count<'static> = Count::Map(Kind::String);

    fn view(&self, types: &Registry, kind: Kind<'_>) -> Result<Value, Report> {
        self.iter().map(|(key, value)| Ok((key.to_string(), value.view(types, kind)?))).collect()
    }

    fn of_view(types: &Registry, kind: Kind<'_>, view: &Value) -> Option<Self> {
        let entries = view.as_object()?.iter();
        entries.map(|(key, value)| Some((key.parse().ok()?, T::of_view(types, kind, value)?))).collect()
    }
}

/// Returns `None` if the value is zero or empty, which for a field without presence means unset.
pub fn nonzero<T: Default + PartialEq>(value: &T) -> Option<&T> {
    (*value != T::default()).then_some(value)
}

impl Registry {
    /// Converts a field's value to a CEL value.
    pub fn read<C, T: Part<C>>(&self, budget: &Budget, value: &T, kind: Kind<'_>) -> cel::Result<cel::Value> {
        let view = value.view(self, kind).map_err(|report| cel::Error::new(format!("invalid data, {report}")))?;
        cel::view(budget, &view, Form::new(self, kind, T::COUNT))
    }

    /// Like [`Registry::read`], for a field that may be unset. CEL also treats a null as unset.
    pub fn find<C, T: Part<C>>(
        &self,
        budget: &Budget,
        value: Option<&T>,
        kind: Kind<'_>,
    ) -> cel::Result<Option<cel::Value>> {
        let found = value.map(|value| self.read(budget, value, kind)).transpose()?;
        Ok(found.filter(|value| !matches!(value, cel::Value::Null)))
    }

    /// Builds a default that can't be written as a Rust literal.
    pub fn constant<C, T: Part<C>>(&self, kind: Kind<'_>, view: Value) -> Option<T> {
        T::of_view(self, kind, &view)
    }

    /// Computes a default with CEL. Returns `None` if that fails or the field can't hold the result, which validation
    /// reports.
    pub fn computed<C, T: Part<C>>(
        &self,
        kind: Kind<'_>,
        compute: impl FnOnce(&Budget) -> cel::Result<cel::Value>,
    ) -> Option<T> {
        self.constant(kind, Some(compute(&Budget::new()).ok()?.to_json()).filter(|view| !view.is_null())?)
    }
}
