//! The JSON report. Adding keys is compatible. Any other change needs a new `version`.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::Report;
use crate::{AffectedDocument, Documents, Effect, Finding};

const FORMAT_VERSION: u64 = 1;

pub(super) fn render(report: &Report) -> String {
    let mut object = json!({
        "version": FORMAT_VERSION,
        "findings": Value::from_iter(report.findings.iter().map(finding)),
        "warnings": Value::from_iter(report.warnings.iter().map(ToString::to_string)),
    });
    if let Some(Documents { compared, invalid, skipped, affected }) = &report.documents {
        let affected = Value::from_iter(affected.iter().map(document));
        object["documents"] = json!({"compared": compared, "invalid": invalid, "skipped": skipped, "hurt": affected});
    }
    format!("{object:#}\n")
}

fn finding(finding: &Finding) -> Value {
    let (location, witness) = (finding.location.as_ref(), finding.witness.as_ref());
    let changes = Vec::from_iter(finding.rust.iter().map(|change| &change.message));
    let mut object = json!({
        "class": finding.class.name(),
        "breaking": finding.breaking,
        "behaviour": finding.behaviour,
        "schema": finding.schema,
        "path": finding.path,
        "message": finding.message(),
        "old": finding.old,
        "new": finding.new,
        "file": location.map(|it| it.file()),
        "line": location.map(|it| it.line),
        "column": location.map(|it| it.column),
        "rust": {"impact": finding.rust_impact().to_string(), "changes": changes},
        "witness": witness.map(|it| &it.document),
    });
    let optional = [
        ("allowed", json!(finding.allowed)),
        ("proof", json!(finding.proof)),
        ("bufRules", json!(Some(&finding.buf_rules).filter(|rules| !rules.is_empty()))),
        ("witnessBinary", json!(witness.and_then(|it| it.binary.as_ref()).map(|bytes| BASE64_STANDARD.encode(bytes)))),
        ("witnessEffect", json!(witness.map(|it| effect(&it.effect)))),
        ("witnessOld", json!(witness.and_then(|it| it.stored.as_ref()))),
        ("witnessSubresource", json!(witness.filter(|it| it.through_status).map(|_| "status"))),
    ];
    for (key, value) in optional {
        if !value.is_null() {
            object[key] = value;
        }
    }
    object
}

fn effect(effect: &Effect) -> Value {
    json!({"fate": effect.kind.to_string(), "field": effect.path.to_string(), "message": effect.detail})
}

fn document(document: &AffectedDocument) -> Value {
    let located = |it: &Effect| {
        let (mut object, location) = (effect(it), document.origin.locate(&it.path));
        (object["line"], object["column"]) = (location.line.into(), location.column.into());
        object
    };
    let (origin, effects) = (&document.origin, Value::from_iter(document.effects.iter().map(located)));
    json!({"file": origin.file(), "index": origin.index(), "kind": document.kind, "name": document.name, "effects": effects})
}
