//! Collects the faults of one CRD, and reads its JSON as the API server's Go types do.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::fmt::Display;

use keelgen_model::Place;
use serde_json::Value;

use super::Refusal;

#[derive(Default)]
pub(super) struct Faults {
    refusals: RefCell<Vec<Refusal>>,
    /// The path and message of each refusal. A path starts below the version, so it is the same in every version.
    seen: RefCell<HashSet<(String, String)>>,
    count: Cell<usize>,
}

impl Faults {
    pub fn at<'a>(&'a self, place: &'a Place) -> At<'a> {
        At { faults: self, link: Link::Start(place) }
    }

    /// How many faults have been found, including repeated ones.
    pub fn count(&self) -> usize {
        self.count.get()
    }

    pub fn into_refusals(self) -> Vec<Refusal> {
        self.refusals.into_inner()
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

    pub fn refuse(&self, message: impl Into<String>) {
        let ((place, path), message) = (self.resolve(), message.into());
        self.faults.count.set(self.faults.count() + 1);
        if self.faults.seen.borrow_mut().insert((path, message.clone())) {
            self.faults.refusals.borrow_mut().push(Refusal { place, message });
        }
    }

    /// Refuses the field `key` of the object here, with a message that starts with its name.
    pub fn refuse_field(&self, key: &str, why: impl Display) {
        self.field(key).refuse(format!("`{key}` {why}"));
    }

    /// Refuses the fields of `object` that are not in `known`, as kubectl's strict field validation does.
    pub fn refuse_unknown(&self, object: &Value, known: &[&str]) {
        for (key, _) in members(object).filter(|(key, _)| !known.contains(key)) {
            self.refuse_field(key, "is an unknown field");
        }
    }

    fn resolve(&self) -> (Place, String) {
        match self.link {
            Link::Start(place) => (place.clone(), String::new()),
            Link::Field(parent, name) => {
                let (place, path) = parent.resolve();
                (place.field(name), format!("{path}.{name}"))
            }
            Link::Index(parent, index) => {
                let (place, path) = parent.resolve();
                (place.index(index), format!("{path}[{index}]"))
            }
        }
    }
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
