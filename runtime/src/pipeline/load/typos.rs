//! Finds misspelt fields and kinds in Cluster API's own objects, whose schema keeps unknown fields.

use keelgen_boot::{Origin, Problems};
use keelgen_support::UnknownFields;
use keelgen_support::document::{Document, Severity};
use keelgen_support::shape::Shape;
use keelgen_support::structure::{JsonType, Structure};
use keelgen_support::suggest::closest;
use serde_json::Value;

pub(super) const GROUP: &str = "cluster.x-k8s.io";
pub(super) const KINDS: [&str; 6] =
    ["Cluster", "ClusterClass", "Machine", "MachineSet", "MachineDeployment", "MachinePool"];

/// Reports the fields of `value` that `root` lacks. One that may have been meant as a field that is read is an error.
pub(super) fn check_fields(
    root: &Shape,
    value: &Value,
    origin: &Origin,
    unknown: UnknownFields,
    problems: &mut Problems,
) {
    let severity = if unknown == UnknownFields::Warn { Severity::Warning } else { Severity::Error };
    Walk { root, severity, problems }.value(root, value, origin);
}

/// Reports a document that is not read, but is one slip away from a kind that is.
pub(super) fn check_kind(document: &Document, origin: &Origin, problems: &mut Problems) {
    let (api_version, kind) = (document.api_version(), document.kind());
    let group = api_version.split('/').next().unwrap_or_default();
    let is_slip_of_group = group.is_empty() || (closest(group, [GROUP]).is_some() && group.starts_with("clu"));
    if group == GROUP && !KINDS.contains(&kind) {
        if let Some(meant) = closest(kind, KINDS) {
            problems.error(&origin.field("kind"), format!("`{kind}` is not known in {GROUP}; did you mean `{meant}`?"));
        } else if !kind.chars().all(|letter| letter.is_ascii_alphanumeric()) {
            problems.error(&origin.field("kind"), format!("a kind has only ASCII letters and digits, unlike `{kind}`"));
        }
    } else if KINDS.contains(&kind) && is_slip_of_group {
        let message = format!("a {kind} of Cluster API has one such as `{GROUP}/v1beta2`, not `{api_version}`");
        problems.error(&origin.field("apiVersion"), message);
    }
}

struct Walk<'a> {
    root: &'a Shape,
    severity: Severity,
    problems: &'a mut Problems,
}

impl Walk<'_> {
    fn value(&mut self, shape: &Shape, value: &Value, origin: &Origin) {
        if let (Some(items), Value::Array(list)) = (shape.items(), value) {
            for (index, item) in list.iter().enumerate() {
                self.value(items, item, &origin.index(index));
            }
        } else if let Some(members) = value.as_object().filter(|_| shape.properties().next().is_some()) {
            for (key, member) in members {
                let origin = origin.entry(key);
                match shape.property(key) {
                    Some(field) => self.value(field, member, &origin),
                    None => self.unknown(shape, key, &origin),
                }
            }
        }
    }

    fn unknown(&mut self, parent: &Shape, key: &str, origin: &Origin) {
        let (affects_output, hint) = match closest(key, parent.properties().map(|(name, _)| name)) {
            Some(meant) => (parent.property(meant).is_some_and(is_read), format!("did you mean `{meant}`?")),
            None if reads_below(self.root, key) => (true, "it belongs at another level".to_owned()),
            None => (false, "it has no effect on boot data".to_owned()),
        };
        let severity = if affects_output { self.severity } else { Severity::Warning };
        self.problems.add(severity, origin, format!("unknown field; {hint}"));
    }
}

/// Only the fields that rendering reads have a type.
fn is_read(field: &Shape) -> bool {
    field.json_type() != JsonType::Any
}

fn reads_below(shape: &Shape, key: &str) -> bool {
    let shape = shape.items().unwrap_or(shape);
    shape.properties().any(|(name, field)| (name == key && is_read(field)) || reads_below(field, key))
}
