//! A finding: one schema change and its consequences.

use keelgen_support::document::Location;
use serde_json::Value;

use crate::class::{Class, Harm};
use crate::effect::Effect;

/// One class of change at one path.
#[derive(Clone, Debug)]
pub struct Finding {
    /// What kind of change it is.
    pub class: Class,
    /// Whether a request that used to work is now rejected, loses a value or has a different meaning.
    pub breaking: bool,
    /// Whether run-time behaviour changes in an observable way, breaking or not.
    pub behaviour: bool,
    /// The name of the CRD, of the bare schema, or of the protobuf definition.
    pub schema: String,
    /// The path within the schema, such as `v1:$.spec.files[*].path`.
    pub path: String,
    /// A description of the change.
    pub change: String,
    /// The old value, or null.
    pub old: Value,
    /// The new value, or null. An allow file entry must match it.
    pub new: Value,
    /// The location on the new side, or on the old side if the whole schema was removed.
    pub location: Option<Location>,
    /// The effects on code that uses the generated types.
    pub rust: Vec<RustChange>,
    /// An example document that demonstrates a breaking change, if one was found.
    pub witness: Option<Witness>,
    /// Why the change is harmless, although its class is breaking.
    pub proof: Option<String>,
    /// Identifies the field within its shape, so that a change to a shape that is used in many places is shown once.
    pub(crate) shape: Option<u64>,
    /// The update of a source that brought the change.
    pub(crate) bump: Option<Bump>,
    /// The rules of `buf breaking` that a protobuf change fails at the chosen level.
    pub buf_rules: Vec<&'static str>,
    /// The reason that an allow file gives for it.
    pub allowed: Option<String>,
}

impl Finding {
    pub(crate) fn new(class: Class, schema: &str, path: &str, change: impl Into<String>) -> Self {
        let harm = class.about().harm;
        Self {
            class,
            breaking: class.is_breaking(),
            behaviour: harm != Harm::None,
            schema: schema.to_owned(),
            path: path.to_owned(),
            change: change.into(),
            old: Value::Null,
            new: Value::Null,
            location: None,
            rust: Vec::new(),
            witness: None,
            proof: None,
            shape: None,
            bump: None,
            buf_rules: Vec::new(),
            allowed: None,
        }
    }

    pub(crate) fn values(self, old: impl Into<Value>, new: impl Into<Value>) -> Self {
        Self { old: old.into(), new: new.into(), ..self }
    }

    pub(crate) fn at(self, location: Option<Location>) -> Self {
        Self { location, ..self }
    }

    /// Describes the change and its consequence.
    pub fn message(&self) -> String {
        format!("{}. {}", self.change, self.consequence())
    }

    pub(crate) fn consequence(&self) -> &str {
        self.proof.as_deref().unwrap_or(self.class.about().consequence)
    }

    /// The most severe impact on Rust code.
    pub fn rust_impact(&self) -> RustImpact {
        self.rust.iter().map(|change| change.impact).max().unwrap_or(RustImpact::None)
    }
}

/// A source, and the revision that it has moved to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bump {
    pub source: String,
    /// The tag or version, if it names this revision for good.
    pub reference: Option<String>,
    /// The commit or the checksum.
    pub revision: String,
}

/// A difference between the types that are generated from each side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RustChange {
    /// Which code stops compiling.
    pub impact: RustImpact,
    /// A description of the difference, using Rust names.
    pub message: String,
}

/// Which code that uses the generated types stops compiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
#[display(rename_all = "lowercase")]
pub enum RustImpact {
    /// No code.
    None,
    /// Only struct literals and exhaustive matches.
    Literals,
    /// Any code that uses the item.
    Breaks,
}

/// An input that the old side accepts intact and the new side does not. It has been verified against both.
#[derive(Clone, Debug)]
pub struct Witness {
    /// A whole document, or a protobuf message in its JSON form.
    pub document: Value,
    /// The old object, if the break only occurs on an update.
    pub stored: Option<Value>,
    /// Whether the document's `status` has to be written through that subresource.
    pub through_status: bool,
    /// A protobuf message in its binary form.
    pub binary: Option<Vec<u8>>,
    /// What the new side does with it.
    pub effect: Effect,
}

impl Witness {
    pub(crate) fn new(document: Value, effect: Effect) -> Self {
        Self { document, stored: None, through_status: false, binary: None, effect }
    }
}

/// Formats a value for a message: as JSON, truncated if it is long, or `none` for null.
pub(crate) fn brief(value: &Value) -> String {
    if value.is_null() { "none".to_owned() } else { shortened(&value.to_string(), 80) }
}

/// Truncates text to `limit` characters, adding an ellipsis if it was longer.
pub(crate) fn shortened(text: &str, limit: usize) -> String {
    text.char_indices().nth(limit).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// Describes a change of `what` from `old` to `new`. Null means unset.
pub(crate) fn transition(what: &str, old: &Value, new: &Value) -> String {
    match (old, new) {
        (Value::Null, _) => format!("{what} is now {}", brief(new)),
        (_, Value::Null) => format!("{what} {} was removed", brief(old)),
        _ => format!("{what} changed from {} to {}", brief(old), brief(new)),
    }
}
