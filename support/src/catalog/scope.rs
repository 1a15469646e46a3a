//! Restricts a plain JSON Schema to the documents of one kind, so that it can be used in a catalog of schemas.

use serde_json::Value;

use super::Validator;
use crate::admission::{Options, Verdict};
use crate::kind::{KindInfo, split_api_version};
use crate::path::{Hop, Path};
use crate::report::{Problem, Reason};

/// The documents that a plain JSON Schema applies to. This comes from the file name, so some parts may be unknown.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scope {
    /// The group, or only its first label.
    pub group: Option<String>,
    /// The version, without its group.
    pub version: Option<String>,
    /// The kind, in lower case.
    pub kind: String,
}

impl Scope {
    /// Creates a scope. A `group` or `version` of `None` matches any group or version.
    pub fn new(group: Option<&str>, version: Option<&str>, kind: &str) -> Self {
        Self { group: group.map(str::to_owned), version: version.map(str::to_owned), kind: kind.to_ascii_lowercase() }
    }

    /// Whether the document is of this kind.
    pub fn has(&self, document: &Value) -> bool {
        let (group, version, kind) = type_of(document);
        kind.eq_ignore_ascii_case(&self.kind)
            && self.has_group(group)
            && self.version.as_ref().is_none_or(|own| own == version)
    }

    /// Wraps a validator so that it applies only to the documents in this scope.
    pub fn restrict<'a>(self, validator: Box<dyn Validator + 'a>) -> Box<dyn Validator + 'a> {
        Box::new(Restricted { scope: self, validator })
    }

    fn has_group(&self, group: &str) -> bool {
        self.group.as_deref().is_none_or(|own| own == group || group.split('.').next() == Some(own))
    }
}

/// The group, the version and the kind.
fn type_of(document: &Value) -> (&str, &str, &str) {
    let (group, version) = split_api_version(document["apiVersion"].as_str().unwrap_or_default());
    (group, version, document["kind"].as_str().unwrap_or_default())
}

struct Restricted<'a> {
    scope: Scope,
    validator: Box<dyn Validator + 'a>,
}

impl Validator for Restricted<'_> {
    fn kind(&self) -> Option<KindInfo<'_>> {
        None
    }

    fn matched_type(&self, document: &Value) -> Option<String> {
        self.scope.has(document).then(String::new)
    }

    fn likely_typo(&self, document: &Value) -> Option<Problem> {
        let (group, version, kind) = type_of(document);
        let problem = |field, message| Some(Problem::new(Path::default().field(field), Reason::NotSupported, message));
        let is_kind = kind.eq_ignore_ascii_case(&self.scope.kind);
        if is_kind && version.is_empty() {
            return problem("apiVersion", "is missing".to_owned());
        }
        let own_group = self.scope.group.as_deref();
        let is_group = self.scope.has_group(group);
        if is_kind && (is_group || own_group.is_some_and(|own| strsim::osa_distance(own, group) <= 2)) {
            let api_version = document["apiVersion"].as_str().unwrap_or_default();
            let message = format!("`{api_version}` is not known for {kind}: there is no schema for it");
            return problem("apiVersion", message);
        }
        if !is_group || own_group.is_none_or(str::is_empty) {
            return None;
        }
        if kind.is_empty() {
            return problem("kind", "is missing".to_owned());
        }
        if strsim::osa_distance(&kind.to_ascii_lowercase(), &self.scope.kind) > 1 {
            return None;
        }
        problem("kind", format!("`{kind}` is not known in {group}, which has a schema for `{}`", self.scope.kind))
    }

    fn admit(&self, document: Value, options: &Options<'_>) -> Verdict<Value> {
        self.validator.admit(document, options)
    }

    fn declares(&self, path: &Path) -> bool {
        self.validator.declares(path)
    }

    fn secret_fields(&self, each: &mut dyn FnMut(&[Hop<'_>])) {
        self.validator.secret_fields(each);
    }
}
