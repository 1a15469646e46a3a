//! Allow files, which acknowledge intentional breaking changes. See docs/drift.md for the format.

use std::fmt::Write;
use std::sync::Arc;

use keelgen_model::Place;
use keelgen_support::document::{Diagnostic, Source};
use keelgen_support::suggest::did_you_mean;
use serde::Deserialize;
use serde_json::Value;

use crate::finding::brief;
use crate::schema::canonical::{normal, tokens};
use crate::{Class, Finding};

/// The name of the allow file that is read automatically if it is next to keelgen.toml.
pub const ALLOW_FILE: &str = "keelgen-allow.yaml";

/// The only supported version of the format.
const FORMAT_VERSION: u64 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    schema: String,
    path: String,
    class: String,
    #[serde(default)]
    new: Value,
    reason: String,
}

pub(crate) struct Entry {
    written: Written,
    class: Class,
    place: Place,
}

pub(crate) fn parse(source: &Arc<Source>) -> Result<Vec<Entry>, Vec<Diagnostic>> {
    let (mut entries, mut errors) = (Vec::new(), Vec::new());
    for document in source.documents() {
        let document = document?;
        let (value, place) = (&document.value, Place::of(&document.origin));
        let has_own_keys =
            value.as_object().is_some_and(|keys| keys.keys().all(|key| key == "version" || key == "allow"));
        if !has_own_keys
            || value["version"] != FORMAT_VERSION
            || !(value["allow"].is_array() || value["allow"].is_null())
        {
            let message =
                format!("an allow file must have `version: {FORMAT_VERSION}`, a list named `allow`, and nothing else");
            return Err(vec![place.field("version").error(message).help("`keelgen diff --format allow` writes one")]);
        }
        for (index, written) in value["allow"].as_array().into_iter().flatten().enumerate() {
            match entry(written, place.field("allow").index(index)) {
                Ok(entry) => entries.push(entry),
                Err(error) => errors.push(error),
            }
        }
    }
    if errors.is_empty() { Ok(entries) } else { Err(errors) }
}

fn entry(written: &Value, place: Place) -> Result<Entry, Diagnostic> {
    let reason = &written["reason"];
    if written.is_object() && (reason.is_null() || reason.as_str().is_some_and(|text| text.trim().is_empty())) {
        return Err(place.field("reason").error("an entry needs a reason"));
    }
    let written = Written::deserialize(written).map_err(|error| place.error(format!("invalid entry: {error}")))?;
    let class = Class::named(&written.class).ok_or_else(|| {
        let hint = did_you_mean(&written.class, Class::ALL.iter().map(|class| class.name()));
        place.field("class").error(format!("there is no class `{}`{hint}", written.class))
    })?;
    Ok(Entry { written, class, place })
}

/// Marks the findings that the entries allow, and returns a warning for each entry that matches no finding.
pub(crate) fn apply(entries: &[Entry], findings: &mut [Finding]) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for Entry { written, class, place } in entries {
        let is_here = |it: &&mut Finding| it.class == *class && it.schema == written.schema && it.path == written.path;
        let (same, other): (Vec<_>, Vec<_>) = findings
            .iter_mut()
            .filter(is_here)
            .partition(|it| comparable(*class, &it.new) == comparable(*class, &written.new));
        if same.is_empty() {
            warnings.push(match other.first() {
                Some(finding) => {
                    let message = format!(
                        "this entry is stale: it allows {}, but the new value is {}",
                        brief(&written.new),
                        brief(&finding.new)
                    );
                    place.field("new").warning(message).help("if the new value is also intended, update this entry")
                }
                None => place.warning("this entry is stale: it matches no finding").help("remove it"),
            });
        }
        for finding in same {
            finding.allowed = Some(written.reason.clone());
        }
    }
    warnings
}

/// Normalizes a value, so that number formatting and whitespace in rules don't affect a comparison.
fn comparable(class: Class, value: &Value) -> Value {
    match value {
        Value::Array(rules) if matches!(class, Class::CelRuleAdded | Class::CelRuleChanged) => {
            rules.iter().map(|rule| rule.as_str().map(tokens)).collect()
        }
        _ => normal(value),
    }
}

/// Drafts an allow file for these findings. It is invalid until the user fills in every reason.
pub(crate) fn draft<'a>(findings: impl Iterator<Item = &'a Finding>) -> String {
    let mut text = format!("version: {FORMAT_VERSION}\nallow:\n");
    for finding in findings {
        let [schema, path, reason] =
            [&finding.schema, &finding.path, finding.allowed.as_deref().unwrap_or_default()].map(Value::from);
        let (class, new) = (finding.class, &finding.new);
        _ = writeln!(
            text,
            "  - schema: {schema}\n    path: {path}\n    class: {class}\n    new: {new}\n    reason: {reason}"
        );
    }
    text
}
