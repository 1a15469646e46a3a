//! Diagnostics in the forms that CI systems show beside the code.

use std::collections::BTreeMap;

use keelgen_support::document::{Diagnostic, Severity};
use serde_json::json;

/// What a diagnostic is an instance of.
#[derive(Clone, Copy)]
pub struct Rule {
    /// A name that stays the same.
    pub id: &'static str,
    /// One sentence.
    pub description: &'static str,
}

/// A workflow command of GitHub Actions, in which no text can start another.
pub fn github(diagnostic: &Diagnostic) -> String {
    let escaped = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let level = if diagnostic.severity == Severity::Note { "notice" } else { level(diagnostic) };
    let place = diagnostic.location.as_ref().map(|at| {
        let file = escaped(at.file()).replace(':', "%3A").replace(',', "%2C");
        format!(" file={file},line={},col={}", at.line, at.column)
    });
    format!("::{level}{}::{}\n", place.unwrap_or_default(), escaped(&text(diagnostic)))
}

/// A SARIF 2.1.0 log.
pub fn sarif<'a>(diagnostics: impl IntoIterator<Item = (Rule, &'a Diagnostic)>) -> String {
    let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte);
    let uri = |file: &str| {
        let encoded = |byte| if is_safe(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") };
        file.replace('\\', "/").bytes().map(encoded).collect::<String>()
    };
    let (mut rules, mut results) = (BTreeMap::new(), Vec::new());
    for (Rule { id, description }, diagnostic) in diagnostics {
        rules.insert(id, json!({"id": id, "shortDescription": {"text": description}}));
        let locations = Vec::from_iter(diagnostic.location.iter().map(|at| {
            let region = json!({"startLine": at.line, "startColumn": at.column});
            json!({"physicalLocation": {"artifactLocation": {"uri": uri(at.file())}, "region": region}})
        }));
        let (level, message) = (level(diagnostic), json!({"text": text(diagnostic)}));
        results.push(json!({"ruleId": id, "level": level, "message": message, "locations": locations}));
    }
    let rules = Vec::from_iter(rules.into_values());
    let tool = json!({"driver": {"name": "keelgen", "version": env!("CARGO_PKG_VERSION"), "rules": rules}});
    let run = json!({"tool": tool, "columnKind": "unicodeCodePoints", "results": results});
    let log = json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]});
    format!("{log:#}\n")
}

fn level(diagnostic: &Diagnostic) -> &'static str {
    match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}

fn text(diagnostic: &Diagnostic) -> String {
    diagnostic.help.iter().fold(diagnostic.message.clone(), |message, help| format!("{message}\nhelp: {help}"))
}
