//! Works out which message a document is. Unlike a Kubernetes object, it does not have to name its type.

use std::borrow::Borrow;

use serde_json::Value;

use super::admission::{Contract, Message};
use super::json::Style;
use super::table::{self, Field};
use super::write::write;
use crate::admission::{Options, Verdict};
use crate::catalog::Validator;
use crate::json;
use crate::kind::KindInfo;
use crate::path::Path;

/// The key in which a document may name its message, as an `Any` does.
const TYPE_KEY: &str = "@type";

/// A validator for documents that are protobuf messages.
pub struct Messages<C> {
    contract: C,
    candidates: Vec<String>,
    requires_majority: bool,
}

impl<C: Contract> Messages<C> {
    /// Validates every document that is not a Kubernetes object, as the candidate that has the most of its fields.
    pub fn new(contract: C, candidates: &[impl Borrow<str>]) -> Self {
        let candidates = candidates.iter().map(|it| it.borrow().to_owned()).collect();
        Self { contract, candidates, requires_majority: false }
    }

    /// Skips a document unless some candidate has more than half of its fields.
    #[must_use]
    pub fn require_majority(self) -> Self {
        Self { requires_majority: true, ..self }
    }

    /// Admits a document as `message`. The result uses .proto field names if the document's top level does.
    pub fn admit_as(&self, message: &str, mut document: Value, options: &Options<'_>) -> Verdict<Value> {
        if document[TYPE_KEY].as_str().is_some_and(|url| url.rsplit('/').next() == Some(message))
            && let Some(members) = document.as_object_mut()
        {
            members.remove(TYPE_KEY);
        }
        let has_own_name = |field: &Field<'_>| field.name != field.json_name && document.get(field.name).is_some();
        let style = Style::default().proto_names(self.fields(message).iter().any(has_own_name));
        let Verdict { value, report } = self.contract.admit(message, &document, options);
        match value.map(|bytes| write(&self.contract, message, &bytes, style)).transpose() {
            Ok(object) => Verdict::new(object.map(|object| json::of(&object)), report),
            Err(report) => Verdict::new(None, report),
        }
    }

    /// The paths of the secret values in a document that is a `message`.
    pub fn secrets(&self, message: &str, document: &Value) -> Vec<Path> {
        let mut found = Vec::new();
        Message { contract: &self.contract, name: message }.find_secrets(document, &mut Path::default(), &mut found);
        found
    }

    fn fields(&self, message: &str) -> &[Field<'_>] {
        self.contract.fields(message).unwrap_or_default()
    }

    fn named_in<'d>(&self, document: &'d Value) -> Option<&'d str> {
        document[TYPE_KEY].as_str()?.rsplit('/').next().filter(|name| self.contract.fields(name).is_some())
    }
}

impl<C: Contract> Validator for Messages<C> {
    fn kind(&self) -> Option<KindInfo<'_>> {
        None
    }

    fn matched_type(&self, document: &Value) -> Option<String> {
        if let Some(name) = self.named_in(document) {
            return Some(name.to_owned());
        }
        let keys = || document.as_object().into_iter().flat_map(|members| members.keys());
        let has = |message: &str, key: &str| table::find(self.fields(message), key).is_some();
        let scored = self.candidates.iter().map(|name| (name, keys().filter(|key| has(name, key)).count()));
        let (best, known) = scored.rev().max_by_key(|&(_, known)| known)?;
        let is_object = ["apiVersion", "kind"].iter().all(|key| document[key].is_string());
        let needs_majority = self.requires_majority || is_object;
        let is_taken = (!needs_majority || known * 2 > keys().count()) && (!is_object || has(best, "apiVersion"));
        is_taken.then(|| best.clone())
    }

    fn admit(&self, document: Value, options: &Options<'_>) -> Verdict<Value> {
        let message = self.matched_type(&document).or_else(|| self.candidates.first().cloned()).unwrap_or_default();
        self.admit_as(&message, document, options)
    }

    /// This is only used to compare the versions of a Kubernetes kind, so it does not apply to messages.
    fn declares(&self, _: &Path) -> bool {
        false
    }
}
