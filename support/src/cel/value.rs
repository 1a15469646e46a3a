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
    /// What `url()` gives.
    Url(Arc<Url>),
    /// What `ip()` gives.
    Ip(IpAddr),
    /// What `cidr()` gives.
    Cidr(Cidr),
    /// What `quantity()` gives.
    Quantity(Arc<Quantity>),
    /// What `semver()` gives.
    Semver(Arc<Version>),
    /// What `format.named()` gives.
    Format(NamedFormat),
    /// A part of a document that has no type. Rules can only compare it.
    Untyped(Arc<serde_json::Value>),
    /// A field that is preserved though its schema does not know it. Only comparing its whole object shows it.
    Undeclared(Arc<serde_json::Value>),
    /// A part of a document that does not fit its schema. Reading it fails.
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

    /// A map of these entries. Of two with one key, the later counts.
    pub fn map(entries: impl IntoIterator<Item = (Self, Self)>) -> Self {
        Self::Map(Arc::new(Map::computed(entries)))
    }

    /// A map literal with entries marked `?`: one that has no value removes its key.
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

    /// An object's property, by its name in documents, or a map's value.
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

    /// The value, unless it is a part of a document that does not fit its schema.
    #[inline]
    pub fn read(&self) -> Result<&Self> {
        match self {
            Self::Unreadable(error) => Err(error.clone()),
            readable => Ok(readable),
        }
    }

    /// The value as a condition.
    #[inline]
    pub fn to_bool(&self) -> Result<bool> {
        match self.read()? {
            Self::Bool(value) => Ok(*value),
            _ => Err(Error::no_overload()),
        }
    }

    /// The value as a message.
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

    /// The name that `type()` gives.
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

    /// The text of the only argument of `function`.
    pub(super) fn text_for(&self, function: &str) -> Result<&str> {
        self.as_str().ok_or_else(|| Error::no_function(function, &[self]))
    }

    /// The items of the only argument of `function`.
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
