//! The JSON form of a message, and the options for writing it.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::Value;

/// How to write a message. The default is canonical: `lowerCamelCase` names, and the names of enum values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub(super) proto_names: bool,
    pub(super) enum_numbers: bool,
    /// Writes the view that CEL rules see, in which 64-bit integers are numbers and an `Any` is not unpacked.
    pub(super) is_view: bool,
}

impl Style {
    pub(super) const VIEW: Self = Self { proto_names: true, enum_numbers: false, is_view: true };

    /// Sets whether to use the field names from the .proto file instead of `lowerCamelCase`.
    #[must_use]
    pub fn proto_names(self, proto_names: bool) -> Self {
        Self { proto_names, ..self }
    }

    /// Sets whether to write enum values as numbers instead of names.
    #[must_use]
    pub fn enum_numbers(self, enum_numbers: bool) -> Self {
        Self { enum_numbers, ..self }
    }
}

/// A message's JSON, with its fields in the order of the .proto file. `{}` prints it on one line, and `{:#}` indented.
#[derive(Clone, Serialize)]
#[serde(transparent)]
pub struct Json(pub(super) Tree);

/// A JSON value that, unlike `Value`, keeps the order of an object's fields.
#[derive(Clone)]
pub(super) enum Tree {
    Scalar(Value),
    List(Vec<Tree>),
    Object(Vec<(String, Tree)>),
}

impl Serialize for Tree {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Scalar(value) => value.serialize(serializer),
            Self::List(items) => items.serialize(serializer),
            Self::Object(members) => serializer.collect_map(members.iter().map(|(key, value)| (key, value))),
        }
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = if f.alternate() { serde_json::to_string_pretty(self) } else { serde_json::to_string(self) };
        f.write_str(&text.map_err(|_| fmt::Error)?)
    }
}

/// Leaves the values out, as some may be secret.
impl fmt::Debug for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Json").finish_non_exhaustive()
    }
}
