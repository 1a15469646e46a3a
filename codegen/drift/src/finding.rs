//! One change, and what follows from it.

use keelgen_support::document::Location;
use serde_json::Value;

use crate::class::{Class, Harm};
use crate::effect::Effect;

/// One class of change at one path.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// What kind of change it is.
    pub class: Class,
    /// Whether a request that worked is now rejected, loses a value or means something else.
    pub breaking: bool,
    /// Whether something can be seen to differ at run time, breaking or not.
    pub behaviour: bool,
    /// The name of the CRD, of the bare schema, or of the protobuf definition.
    pub schema: String,
    /// Where in that, as in `v1:$.spec.files[*].path`.
    pub path: String,
    /// What has changed, in words.
    pub change: String,
    /// What the old side says, or null.
    pub old: Value,
    /// What the new side says, or null. An allow file names this value.
    pub new: Value,
    /// The place on the new side, or on the old if the whole schema is gone.
    pub location: Option<Location>,
    /// What happens to code that uses the generated types.
    pub rust: Vec<RustChange>,
    /// The proof of a break, if one was found.
    pub witness: Option<Witness>,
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
            breaking: harm == Harm::Breaking,
            behaviour: harm != Harm::None,
            schema: schema.to_owned(),
            path: path.to_owned(),
            change: change.into(),
            old: Value::Null,
            new: Value::Null,
            location: None,
            rust: Vec::new(),
            witness: None,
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

    /// What has changed, and who is hurt.
    pub fn message(&self) -> String {
        format!("{}. {}", self.change, self.class.about().consequence)
    }

    /// The worst that happens to Rust code.
    pub fn rust_impact(&self) -> RustImpact {
        self.rust.iter().map(|change| change.impact).max().unwrap_or(RustImpact::None)
    }
}

/// A difference between the types that are generated from each side.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RustChange {
    /// Which code stops compiling.
    pub impact: RustImpact,
    /// What differs, by its Rust names.
    pub message: String,
}

/// Which code that uses the generated types stops compiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RustImpact {
    /// None.
    None,
    /// Only struct literals and exhaustive matches.
    Literals,
    /// Any that uses the item.
    Breaks,
}

/// An input that the old side takes whole and the new one does not. It has been run through both.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Witness {
    /// A whole document, or a protobuf message in its JSON form.
    pub document: Value,
    /// The stored object, if only an update shows the break.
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

/// A value for a message: as JSON, cut short if it is long, and `none` for null.
pub(crate) fn brief(value: &Value) -> String {
    if value.is_null() { "none".to_owned() } else { shortened(&value.to_string(), 80) }
}

/// The first `limit` characters of a text.
pub(crate) fn shortened(text: &str, limit: usize) -> String {
    text.char_indices().nth(limit).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// Says that `what` goes from one value to another.
pub(crate) fn transition(what: &str, old: &Value, new: &Value) -> String {
    match (old, new) {
        (Value::Null, _) => format!("{what} is now {}", brief(new)),
        (_, Value::Null) => format!("{what} {} is gone", brief(old)),
        _ => format!("{what} goes from {} to {}", brief(old), brief(new)),
    }
}
