//! Diagnostics in the forms that CI systems show beside the code.

use std::collections::BTreeMap;

use keelgen_support::document::{Diagnostic, Severity, printable};
use serde_json::{Value, json};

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
    let escaped = |text: &str| printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"));
    let level = if diagnostic.severity == Severity::Note { "notice" } else { level(diagnostic) };
    let place = diagnostic.location.as_ref().map(|at| {
        let file = escaped(at.file()).replace(':', "%3A").replace(',', "%2C");
        format!(" file={file},line={},col={}", at.line, at.column)
    });
    format!("::{level}{}::{}\n", place.unwrap_or_default(), escaped(&text(diagnostic)))
}

/// A SARIF 2.1.0 log.
pub fn sarif<'a>(diagnostics: impl IntoIterator<Item = (Rule, &'a Diagnostic)>) -> String {
    let (rules, results): (Vec<_>, Vec<_>) =
        diagnostics.into_iter().map(|(rule, diagnostic)| (rule, sarif_result(rule, diagnostic))).unzip();
    let (head, tail) = sarif_frame(&rules);
    head + &results.join(",") + &tail
}

/// What comes before and after the results of a SARIF log, which are parted by commas.
pub fn sarif_frame(rules: &[Rule]) -> (String, String) {
    let rules = BTreeMap::from_iter(rules.iter().map(|rule| (rule.id, rule.description)));
    let rules = Value::from_iter(rules.iter().map(|(id, text)| json!({"id": id, "shortDescription": {"text": text}})));
    let tool = json!({"driver": {"name": "keelgen", "version": env!("CARGO_PKG_VERSION"), "rules": rules}});
    let run = json!({"tool": tool, "columnKind": "unicodeCodePoints", "results": []});
    let log = json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]});
    let (mut head, opening) = (format!("{log:#}\n"), r#""results": ["#);
    let tail = head.split_off(head.find(opening).map_or(0, |at| at + opening.len()));
    (head, tail)
}

/// One result of a SARIF log, on a line of its own.
pub fn sarif_result(rule: Rule, diagnostic: &Diagnostic) -> String {
    let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte);
    let encoded = |byte| if is_safe(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") };
    let locations = Vec::from_iter(diagnostic.location.iter().map(|at| {
        let uri: String = at.file().replace('\\', "/").bytes().map(encoded).collect();
        let region = json!({"startLine": at.line, "startColumn": at.column});
        json!({"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}})
    }));
    let (level, message) = (level(diagnostic), json!({"text": text(diagnostic)}));
    format!("\n        {}", json!({"ruleId": rule.id, "level": level, "message": message, "locations": locations}))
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
