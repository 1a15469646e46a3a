//! Allow files, which acknowledge intentional breaking changes. See docs/drift.md for the format.

use std::collections::HashSet;
use std::fmt::Write;
use std::sync::Arc;

use keelgen_model::Place;
use keelgen_support::document::{Diagnostic, Source};
use keelgen_support::suggest::did_you_mean;
use serde::Deserialize;
use serde_json::Value;

use crate::finding::{Bump, brief};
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

/// An entry for every finding that comes from moving a source to one revision.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenBump {
    source: String,
    #[serde(rename = "ref")]
    reference: String,
    reason: String,
}

enum Subject {
    Finding(Written, Class),
    Bump(WrittenBump),
}

pub(crate) struct Entry {
    subject: Subject,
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
    let invalid = |error| place.error(format!("invalid entry: {error}"));
    if written.get("source").is_some() {
        return Ok(Entry { subject: Subject::Bump(WrittenBump::deserialize(written).map_err(invalid)?), place });
    }
    let written = Written::deserialize(written).map_err(invalid)?;
    let class = Class::named(&written.class).ok_or_else(|| {
        let hint = did_you_mean(&written.class, Class::ALL.iter().map(|class| class.name()));
        place.field("class").error(format!("there is no class `{}`{hint}", written.class))
    })?;
    Ok(Entry { subject: Subject::Finding(written, class), place })
}

/// Marks the findings that the entries allow, and returns a warning for each entry that matches no finding.
pub(crate) fn apply(entries: &[Entry], findings: &mut [Finding]) -> Vec<Diagnostic> {
    let apply = |Entry { subject, place }: &Entry| match subject {
        Subject::Finding(written, class) => allow_finding(written, *class, place, findings),
        Subject::Bump(written) => allow_bump(written, place, findings),
    };
    entries.iter().filter_map(apply).collect()
}

fn allow_finding(written: &Written, class: Class, place: &Place, findings: &mut [Finding]) -> Option<Diagnostic> {
    let is_here = |it: &&mut Finding| it.class == class && it.schema == written.schema && it.path == written.path;
    let (mut is_used, mut other) = (false, None);
    for finding in findings.iter_mut().filter(is_here) {
        if comparable(class, &finding.new) == comparable(class, &written.new) {
            (finding.allowed, is_used) = (Some(written.reason.clone()), true);
        } else {
            other = other.or(Some(brief(&finding.new)));
        }
    }
    (!is_used).then(|| match other {
        Some(other) => {
            let message =
                format!("this entry is stale: it allows {}, but the new value is {other}", brief(&written.new));
            place.field("new").warning(message).help("if the new value is also intended, update this entry")
        }
        None => place.warning("this entry is stale: it matches no finding").help("remove it"),
    })
}

fn allow_bump(written: &WrittenBump, place: &Place, findings: &mut [Finding]) -> Option<Diagnostic> {
    let WrittenBump { source, reference, reason } = written;
    let is_meant = |bump: &Bump| {
        bump.source == *source && (bump.revision == *reference || bump.reference.as_ref() == Some(reference))
    };
    let mut is_used = false;
    for finding in findings.iter_mut().filter(|it| it.bump.as_ref().is_some_and(is_meant)) {
        (finding.allowed, is_used) = (Some(reason.clone()), true);
    }
    let message = format!("this entry is stale: no finding comes from an update of {source} to {reference}");
    (!is_used).then(|| place.warning(message).help("remove it"))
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
    let mut bumps = HashSet::new();
    for finding in findings {
        let quoted = |text: &str| Value::from(text);
        let reason = quoted(finding.allowed.as_deref().unwrap_or_default());
        _ = match &finding.bump {
            Some(bump) if !bumps.insert(bump) => continue,
            Some(Bump { source, reference, revision }) => {
                let (source, reference) = (quoted(source), quoted(reference.as_ref().unwrap_or(revision)));
                writeln!(text, "  - source: {source}\n    ref: {reference}\n    reason: {reason}")
            }
            None => {
                let (schema, path, class, new) =
                    (quoted(&finding.schema), quoted(&finding.path), finding.class, &finding.new);
                writeln!(
                    text,
                    "  - schema: {schema}\n    path: {path}\n    class: {class}\n    new: {new}\n    reason: {reason}"
                )
            }
        };
    }
    text
}
