//! Reads `x-kubernetes-validations`, and type-checks each rule against the value that it is on.

use keelgen_support::Reason;
use keelgen_support::document::Diagnostic;
use keelgen_support::selector::quoted_key;
use keelgen_support::structure::Structure;
use serde::Deserialize;
use serde_json::Value;

use super::node::Reader;
use crate::cel::{CompileError, Compiler, Expect, Variable};
use crate::{NodeId, NodeRef, Place, Rule};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Entry {
    rule: String,
    message: Option<String>,
    message_expression: Option<String>,
    reason: Option<String>,
    field_path: Option<String>,
    optional_old_self: Option<bool>,
    severity: Option<Severity>,
}

/// Whether a violation of a check from a rules file is an error or a warning.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(super) enum Severity {
    Error,
    Warning,
}

/// Compiles the rules that the reader has collected. `subject` returns the node that gives the type of `self`.
pub(super) fn compile_all(reader: &mut Reader<'_>, subject: impl Fn(NodeId) -> NodeId + Sync) {
    let lists = std::mem::take(&mut reader.validations);
    let Some(mut place) = lists.keys().next().map(|&id| reader.schema.get(id).place.clone()) else { return };
    let outcome = Compiler::run(|compiler| {
        for (&id, written) in lists.iter().flat_map(|(id, lists)| lists.iter().map(move |list| (id, list))) {
            place = reader.schema.get(id).place.field("x-kubernetes-validations");
            let Value::Array(entries) = written else {
                reader.diagnostics.push(place.error("`x-kubernetes-validations` must be a list"));
                continue;
            };
            for (index, entry) in entries.iter().enumerate() {
                match compile(compiler, entry, place.index(index), reader.schema.get(subject(id))) {
                    Ok(rule) => reader.schema.get_mut(id).rules.push(rule),
                    Err(error) => reader.diagnostics.push(error),
                }
            }
        }
    });
    if let Err(error) = outcome {
        reader.diagnostics.push(place.error(error.message));
    }
}

fn compile(compiler: &mut Compiler, entry: &Value, place: Place, node: NodeRef<'_>) -> Result<Rule, Diagnostic> {
    let entry = Entry::deserialize(entry).map_err(|error| place.error(format!("invalid rule: {error}")))?;
    let optional_old_self = entry.optional_old_self.unwrap_or_default();
    let variables = [
        Variable { name: "self", node, optional: false },
        Variable { name: "oldSelf", node, optional: optional_old_self },
    ];
    let mut expression = |text: &str, expect, key| {
        compiler.compile(text, &variables, expect).map_err(|error| invalid(text, &error, &place.field(key)))
    };
    let is_given = |text: &String| !text.is_empty();
    let message_expression = entry.message_expression.filter(is_given);
    let message_expression = message_expression.map(|text| expression(&text, Expect::String, "messageExpression"));
    let reasons = [Reason::Invalid, Reason::Forbidden, Reason::Required, Reason::Duplicate];
    let reason = entry.reason.map_or(Some(Reason::Invalid), |name| reasons.into_iter().find(|it| it.as_str() == name));
    let unknown_reason =
        || place.field("reason").error(format!("`reason` must be one of {}", reasons.map(Reason::as_str).join(", ")));
    let (field_path, field_path_text) =
        field_path(entry.field_path.as_deref().unwrap_or_default(), node).ok_or_else(|| {
            place.field("fieldPath").error("`fieldPath` must be the path of a nested field, such as `.a.b` or `['a']`")
        })?;
    Ok(Rule {
        expression: expression(&entry.rule, Expect::Bool, "rule")?,
        message: entry.message.filter(is_given),
        message_expression: message_expression.transpose()?,
        reason: reason.ok_or_else(unknown_reason)?,
        field_path,
        field_path_text,
        optional_old_self,
        warns: entry.severity == Some(Severity::Warning),
        subject: node.json_type,
        place,
    })
}

/// The diagnostic for an expression that failed to compile.
pub(super) fn invalid(text: &str, error: &CompileError, place: &Place) -> Diagnostic {
    const SHOWN: usize = 40;
    let rest = text[text.floor_char_boundary(error.offset)..].lines().next().unwrap_or_default();
    let near: String = rest.chars().take(SHOWN).collect();
    let near = if near.is_empty() { String::new() } else { format!(" (at `{near}`)") };
    place.error(format!("invalid CEL: {}{near}", error.message))
}

/// Returns the segments of a `fieldPath`, and the path as the API server prints it.
fn field_path(mut text: &str, mut node: NodeRef<'_>) -> Option<(Vec<String>, String)> {
    let (mut keys, mut spelling) = (Vec::new(), String::new());
    while !text.is_empty() {
        let key;
        (key, text) = match text.strip_prefix('.') {
            Some(rest) => {
                let (name, rest) = rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()));
                (name.to_owned(), rest)
            }
            None => quoted_key(text)?,
        };
        spelling = match node.property(&key) {
            Some(_) if spelling.is_empty() => key.clone(),
            Some(_) => format!("{spelling}.{key}"),
            None => format!("{spelling}[{key}]"),
        };
        node = node.child(&key)?;
        keys.push(key);
    }
    Some((keys, spelling))
}
