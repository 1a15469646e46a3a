//! The values that rules compute with.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::Arc;

use super::formats::NamedFormat;
use super::map::Key;
use super::net::Cidr;
use super::quantity::Quantity;
use super::semver::Version;
use super::url::Url;
use super::{Error, Map, Result, Timestamp};

/// Any CEL value. Cloning one is cheap.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Value {
    /// `null`.
    Null,
    /// A `bool`.
    Bool(bool),
    /// An `int`.
    Int(i64),
    /// A `uint`.
    Uint(u64),
    /// A `double`.
    Double(f64),
    /// A `string`.
    String(Arc<str>),
    /// `bytes`.
    Bytes(Arc<[u8]>),
    /// A duration, in nanoseconds.
    Duration(i64),
    /// An instant.
    Timestamp(Timestamp),
    /// A list.
    List(Arc<List>),
    /// A map, or an object of a document.
    Map(Arc<Map>),
    /// A value that may be absent.
    Optional(Option<Arc<Value>>),
    /// A type, by its name.
    Type(&'static str),
    /// The result of `url()`.
    Url(Arc<Url>),
    /// The result of `ip()`.
    Ip(IpAddr),
    /// The result of `cidr()`.
    Cidr(Cidr),
    /// The result of `quantity()`.
    Quantity(Arc<Quantity>),
    /// The result of `semver()`.
    Semver(Arc<Version>),
    /// The result of `format.named()`.
    Format(&'static NamedFormat),
    /// A part of a document that has no type. Rules can only compare it.
    Untyped(Arc<serde_json::Value>),
    /// A preserved field that is not in the schema. Rules can't read it, but it affects comparisons of its object.
    Undeclared(Arc<serde_json::Value>),
    /// A part of a document that does not match its schema. Reading it fails.
    Unreadable(Error),
}

/// The items of a list, and how the list compares and concatenates.
#[derive(Debug)]
pub struct List {
    pub(super) items: Vec<Value>,
    pub(super) kind: ListKind,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum ListKind {
    /// Made by a rule. All the others come from a document.
    Computed,
    Atomic,
    Set,
    Keyed(Arc<[String]>),
}

impl List {
    /// The items, in order.
    pub fn items(&self) -> &[Value] {
        &self.items
    }
}

impl Value {
    /// A list of these items.
    pub fn list<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::list_of_kind(items.into_iter().map(Into::into).collect(), ListKind::Computed)
    }

    pub(super) fn list_of_kind(items: Vec<Self>, kind: ListKind) -> Self {
        Self::List(Arc::new(List { items, kind }))
    }

    /// Creates a map from entries. If two have the same key, the later one wins.
    pub fn map(entries: impl IntoIterator<Item = (Self, Self)>) -> Self {
        Self::Map(Arc::new(Map::computed(entries)))
    }

    /// Creates a map from a literal with optional (`?`) entries. An entry with no value removes its key.
    pub fn map_of_present(entries: impl IntoIterator<Item = (Self, Option<Self>)>) -> Self {
        let latest: BTreeMap<_, _> = entries.into_iter().map(|(key, value)| (Key(key), value)).collect();
        Self::map(latest.into_iter().filter_map(|(key, value)| Some((key.0, value?))))
    }

    /// A `bytes` value.
    pub fn bytes(bytes: &[u8]) -> Self {
        Self::Bytes(bytes.into())
    }

    /// `optional.of(value)`, or `optional.none()`.
    pub fn optional(value: Option<Self>) -> Self {
        Self::Optional(value.map(Arc::new))
    }

    /// Looks up an object's property by its unescaped name, or a map's value by its key.
    pub fn member(&self, key: &str) -> Option<&Self> {
        match self {
            Self::Map(map) => map.member(key),
            _ => None,
        }
    }

    /// A list's item.
    pub fn item(&self, index: usize) -> Option<&Self> {
        self.as_list()?.get(index)
    }

    /// Returns the value, or an error if it is a part of a document that does not match its schema.
    #[inline]
    pub fn read(&self) -> Result<&Self> {
        match self {
            Self::Unreadable(error) => Err(error.clone()),
            readable => Ok(readable),
        }
    }

    /// Returns the value of a `bool`, and fails for any other type.
    #[inline]
    pub fn to_bool(&self) -> Result<bool> {
        match self.read()? {
            Self::Bool(value) => Ok(*value),
            _ => Err(Error::no_overload()),
        }
    }

    /// Returns the value of a `string`, and fails for any other type.
    pub fn to_text(&self) -> Result<String> {
        self.read()?.as_str().map(str::to_owned).ok_or_else(Error::no_overload)
    }

    /// The text, if the value is a `string`.
    #[inline]
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    pub(super) fn as_list(&self) -> Option<&[Self]> {
        match self {
            Self::List(list) => Some(&list.items),
            _ => None,
        }
    }

    /// The name that `type()` returns.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Null => "null_type",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Uint(_) => "uint",
            Self::Double(_) => "double",
            Self::String(_) => "string",
            Self::Bytes(_) => "bytes",
            Self::Duration(_) => "google.protobuf.Duration",
            Self::Timestamp(_) => "google.protobuf.Timestamp",
            Self::List(_) => "list",
            Self::Map(_) => "map",
            Self::Optional(_) => "optional_type",
            Self::Type(_) => "type",
            Self::Url(_) => "kubernetes.URL",
            Self::Ip(_) => "net.IP",
            Self::Cidr(_) => "net.CIDR",
            Self::Quantity(_) => "kubernetes.Quantity",
            Self::Semver(_) => "kubernetes.Semver",
            Self::Format(_) => "kubernetes.NamedFormat",
            Self::Untyped(_) | Self::Undeclared(_) => "unknown",
            Self::Unreadable(_) => "error",
        }
    }

    /// Returns the value as the string argument of `function`, or a "no such overload" error.
    pub(super) fn text_for(&self, function: &str) -> Result<&str> {
        self.as_str().ok_or_else(|| Error::no_function(function, &[self]))
    }

    /// Returns the value as the list argument of `function`, or a "no such overload" error.
    pub(super) fn items_for(&self, function: &str) -> Result<&[Self]> {
        self.as_list().ok_or_else(|| Error::no_function(function, &[self]))
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),* $(,)?) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

value_from!(bool => Bool, i64 => Int, u64 => Uint, f64 => Double, &str => String, String => String);
