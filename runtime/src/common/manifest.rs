//! The input of a provider.

use keelgen_boot::{Origin, Problems};
use keelgen_support::document::{Diagnostic, Document};
use keelgen_support::proto::{ProtoJson, Style};
use keelgen_support::{Admit, Options, Path, Problem, Step, Verdict, json};
use serde_json::Value;

use super::object::Id;

/// A config that has been admitted, and converted to its provider's hub version.
pub(crate) struct Manifest<S> {
    pub id: Id,
    pub spec: S,
    /// Where `spec` is.
    pub origin: Origin,
    /// The `version` of a control plane, which is outside its bootstrap config.
    pub version: Option<String>,
    /// Where the object's own `version` is, or would be.
    pub version_origin: Origin,
    pub written: Written,
}

impl<S> Manifest<S> {
    /// The place of a protobuf field, given the .proto names of its path joined by dots.
    pub fn protobuf_field(&self, names: &str) -> Origin {
        self.origin.at(&self.written.protobuf_path(&self.origin.member(names).path))
    }
}

/// Tells which fields the user wrote. A typed value cannot, because admission adds defaults and drops nulls.
#[derive(Clone)]
pub(crate) struct Written {
    document: Document,
    /// The problems that admission left to be reported with those of the completed object.
    deferred: Vec<Diagnostic>,
}

impl Written {
    pub fn new(document: Document, deferred: Vec<Diagnostic>) -> Self {
        Self { document, deferred }
    }

    fn at(&self, origin: &Origin) -> &Value {
        origin.written_path().find(&self.document.value).unwrap_or(&Value::Null)
    }

    /// Whether the field is there, and is not null.
    pub fn contains(&self, origin: &Origin) -> bool {
        !self.at(origin).is_null()
    }

    /// Whether the field is there, and is not empty.
    pub fn has_value(&self, origin: &Origin) -> bool {
        match self.at(origin) {
            Value::Null => false,
            Value::String(text) => !text.is_empty(),
            Value::Array(items) => !items.is_empty(),
            Value::Object(entries) => !entries.is_empty(),
            Value::Bool(_) | Value::Number(_) => true,
        }
    }

    /// The keys of an object.
    pub fn keys(&self, origin: &Origin) -> impl Iterator<Item = &String> + use<'_> {
        self.at(origin).as_object().into_iter().flat_map(|entries| entries.keys())
    }

    /// Replaces the .proto names in the path of a protobuf field with JSON names, where the user wrote those.
    fn protobuf_path(&self, path: &Path) -> Path {
        let (mut path, mut value) = (path.clone(), &self.document.value);
        for step in &mut path.0 {
            if let (Step::Field(name), Value::Object(fields)) = (&mut *step, value)
                && let Some(key) = fields.keys().find(|key| key.eq_ignore_ascii_case(&name.replace('_', "")))
            {
                name.clone_from(key);
            }
            value = Path(vec![step.clone()]).find(value).unwrap_or(&Value::Null);
        }
        path
    }

    /// Applies the defaults and rules of a protobuf message that a provider has completed. The warnings about the
    /// `required` fields count as errors.
    pub fn admit_completed<T: Admit + ProtoJson>(
        &self,
        message: &T,
        required: &[&str],
        problems: &mut Problems,
    ) -> Option<T> {
        let document = problems.accept(&Origin::default(), message.to_json_with(Style::default().proto_names(true)))?;
        let Verdict { value, mut report, .. } = T::admit_with(json::of(&document), &Options::default());
        let is_required = |problem: &mut Problem| required.contains(&problem.path.to_string().as_str());
        report.errors.extend(report.warnings.extract_if(.., is_required));
        for problem in report.errors.iter_mut().chain(&mut report.warnings) {
            problem.path = self.protobuf_path(&problem.path);
        }
        problems.extend(self.deferred.iter().cloned().chain(self.document.origin.diagnose(&report)));
        value.filter(|_| report.is_valid())
    }
}
