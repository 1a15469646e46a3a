//! Collects the faults of one CRD, and reads its JSON as the API server's Go types do.

use std::cell::RefCell;
use std::fmt::Display;

use keelgen_model::Place;
use keelgen_support::{Path, Reason, Step};
use serde_json::Value;

/// One reason why the API server would refuse a CRD.
#[derive(Clone, Debug)]
pub struct Refusal {
    /// Where the cause is written, or where it is missing.
    pub place: Place,
    /// The API server's name for this type of fault.
    pub reason: Reason,
    /// What is wrong. It names the keyword or the field.
    pub message: String,
    /// The name of the version that has the fault, unless it concerns the whole CRD.
    pub version: Option<String>,
    /// Whether the CRD is written in apiextensions v1beta1, and was checked as if it were in v1.
    pub is_beta: bool,
    /// Whether reordering the branches of a combinator would remove the fault.
    pub is_about_order: bool,
}

#[derive(Default)]
pub(super) struct Faults(RefCell<Vec<Refusal>>);

impl Faults {
    pub fn at<'a>(&'a self, place: &'a Place) -> At<'a> {
        At { faults: self, link: Link::Start(place) }
    }

    pub fn into_refusals(self) -> Vec<Refusal> {
        self.0.into_inner()
    }
}

/// A position in a CRD. It lives on the stack, so a valid CRD costs no allocation.
#[derive(Clone, Copy)]
pub(super) struct At<'a> {
    faults: &'a Faults,
    link: Link<'a>,
}

#[derive(Clone, Copy)]
enum Link<'a> {
    Start(&'a Place),
    Field(&'a At<'a>, &'a str),
    Index(&'a At<'a>, usize),
}

impl At<'_> {
    pub fn field<'b>(&'b self, name: &'b str) -> At<'b> {
        At { faults: self.faults, link: Link::Field(self, name) }
    }

    pub fn index(&self, index: usize) -> At<'_> {
        At { faults: self.faults, link: Link::Index(self, index) }
    }

    pub fn refuse(&self, reason: Reason, message: impl Into<String>) {
        self.refuse_below(&Path::default(), reason, message);
    }

    /// Refuses the field `key` of the object here, with a message that starts with its name.
    pub fn refuse_field(&self, key: &str, reason: Reason, why: impl Display) {
        self.field(key).refuse(reason, format!("`{key}` {why}"));
    }

    pub fn refuse_below(&self, path: &Path, reason: Reason, message: impl Into<String>) {
        let place = path.0.iter().fold(self.place(), |place, step| match step {
            Step::Field(name) | Step::Key(name) => place.field(name),
            Step::Index(index) => place.index(*index),
        });
        let (version, is_beta, is_about_order) = Default::default();
        let refusal = Refusal { place, reason, message: message.into(), version, is_beta, is_about_order };
        self.faults.0.borrow_mut().push(refusal);
    }

    /// Refuses a keyword that would be allowed in another branch.
    pub fn refuse_order(&self, message: &str) {
        self.refuse(Reason::Forbidden, message);
        if let Some(refusal) = self.faults.0.borrow_mut().last_mut() {
            refusal.is_about_order = true;
        }
    }

    fn place(&self) -> Place {
        match self.link {
            Link::Start(place) => place.clone(),
            Link::Field(parent, name) => parent.place().field(name),
            Link::Index(parent, index) => parent.place().index(index),
        }
    }
}

/// The reason for refusing a value: `Required` if it is missing, or else `otherwise`.
pub(super) fn required_or(value: &Value, otherwise: Reason) -> Reason {
    if is_set(value) { otherwise } else { Reason::Required }
}

/// Whether a value differs from Go's zero value, which the server can't tell from an absent one.
pub(super) fn is_set(value: &Value) -> bool {
    match value {
        Value::Null => false,
        Value::Bool(flag) => *flag,
        Value::Number(_) => true,
        Value::String(text) => !text.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(members) => !members.is_empty(),
    }
}

pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(super) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn members(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    value.as_object().into_iter().flatten().map(|(key, member)| (key.as_str(), member))
}
