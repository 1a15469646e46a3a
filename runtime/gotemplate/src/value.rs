//! Go's values, and how `%v` prints them.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::functions::semver::Version;

pub(crate) type Map = BTreeMap<Arc<str>, Value>;

#[derive(Clone, Debug, Default)]
pub(crate) enum Value {
    /// What an absent key gives. Unlike null, it has fields, which are missing too.
    #[default]
    Missing,
    Null,
    Bool(bool),
    Int(i64),
    /// What Sprig's arithmetic gives. Go does not accept it for an `int` parameter.
    Int64(i64),
    Float(f64),
    String(Arc<str>),
    List(Arc<[Value]>),
    Map(Arc<Map>),
    Version(Arc<Version>),
}

impl Value {
    pub(crate) fn is_nil(&self) -> bool {
        matches!(self, Self::Missing | Self::Null)
    }

    pub(crate) fn is_true(&self) -> bool {
        match self {
            Self::Missing | Self::Null => false,
            Self::Bool(value) => *value,
            Self::Int(number) | Self::Int64(number) => *number != 0,
            Self::Float(number) => *number != 0.0,
            _ => self.len() != Some(0),
        }
    }

    pub(crate) fn len(&self) -> Option<usize> {
        match self {
            Self::String(text) => Some(text.len()),
            Self::List(items) => Some(items.len()),
            Self::Map(map) => Some(map.len()),
            _ => None,
        }
    }

    /// The name of its kind in Go.
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Missing | Self::Null => "invalid",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Int64(_) => "int64",
            Self::Float(_) => "float64",
            Self::String(_) => "string",
            Self::List(_) => "slice",
            Self::Map(_) => "map",
            Self::Version(_) => "ptr",
        }
    }

    /// What a message calls it.
    pub(crate) fn describe(&self) -> String {
        match self {
            Self::Missing => "a missing value".into(),
            Self::Null => "null".into(),
            Self::List(_) => "a list".into(),
            Self::Version(_) => "a version".into(),
            Self::Int(_) | Self::Int64(_) => format!("an {}", self.kind()),
            _ => format!("a {}", self.kind()),
        }
    }

    pub(crate) fn list<T: Into<Self>>(items: impl IntoIterator<Item = T>) -> Self {
        Self::List(items.into_iter().map(T::into).collect())
    }

    pub(crate) fn map<K: Into<Arc<str>>>(entries: impl IntoIterator<Item = (K, Self)>) -> Self {
        Self::Map(Arc::new(entries.into_iter().map(|(key, value)| (key.into(), value)).collect()))
    }

    /// The text that an action prints.
    pub(crate) fn printed(&self) -> String {
        if self.is_nil() { "<no value>".into() } else { self.to_string() }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing | Self::Null => out.write_str("<nil>"),
            Self::Bool(value) => write!(out, "{value}"),
            Self::Int(number) | Self::Int64(number) => write!(out, "{number}"),
            Self::Float(number) if number.is_infinite() => write!(out, "{}Inf", if *number > 0.0 { '+' } else { '-' }),
            Self::Float(number) => out.write_str(&float(*number, -4..6, 2)),
            Self::String(text) => out.write_str(text),
            Self::List(items) => write!(out, "[{}]", join(items.iter(), " ")),
            Self::Map(map) => write!(out, "map[{}]", join(map.iter().map(|(key, item)| format!("{key}:{item}")), " ")),
            Self::Version(version) => write!(out, "{version}"),
        }
    }
}

/// The shortest form of a number, with an exponent of at least `digits` digits unless that lies in `plain`.
pub(crate) fn float(number: f64, plain: std::ops::Range<i32>, digits: usize) -> String {
    let (scientific, width) = (format!("{number:e}"), digits + 1);
    match scientific.split_once('e').and_then(|(mantissa, exponent)| Some((mantissa, exponent.parse().ok()?))) {
        Some((mantissa, exponent)) if !plain.contains(&exponent) => format!("{mantissa}e{exponent:+0width$}"),
        _ => number.to_string(),
    }
}

pub(crate) fn join<T: ToString>(items: impl Iterator<Item = T>, separator: &str) -> String {
    items.map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

impl From<&serde_json::Value> for Value {
    fn from(json: &serde_json::Value) -> Self {
        match json {
            serde_json::Value::Null => Self::Null,
            serde_json::Value::Bool(value) => Self::Bool(*value),
            serde_json::Value::Number(number) => Self::Float(number.as_f64().unwrap_or(f64::NAN)),
            serde_json::Value::String(text) => text.as_str().into(),
            serde_json::Value::Array(items) => Self::list(items),
            serde_json::Value::Object(map) => Self::map(map.iter().map(|(key, item)| (key.as_str(), item.into()))),
        }
    }
}

impl From<&Value> for Value {
    fn from(value: &Value) -> Self {
        value.clone()
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::String(text.into())
    }
}
