//! Formats diagnostics as annotations that CI systems show next to the code.

use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use keelgen_model::paths::real;
use keelgen_support::document::{Diagnostic, Severity, printable};
use serde_json::{Value, json};

use super::escape_json;

/// The category of a diagnostic, which SARIF calls a rule.
#[derive(Clone, Copy)]
pub struct Rule {
    /// A stable identifier.
    pub id: &'static str,
    /// One sentence.
    pub description: &'static str,
}

/// Formats a GitHub Actions workflow command. The text is escaped so that it can't inject another command.
pub fn github(diagnostic: &Diagnostic) -> String {
    let escaped = |text: &str| printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"));
    let level = if diagnostic.severity == Severity::Note { "notice" } else { diagnostic.severity.name() };
    let place = diagnostic.location.as_ref().map(|at| {
        let file = escaped(&from_repository_root(at.file())).replace(':', "%3A").replace(',', "%2C");
        format!(" file={file},line={},col={}", at.line, at.column)
    });
    format!("::{level}{}::{}\n", place.unwrap_or_default(), escaped(&text(diagnostic)))
}

/// The start of a SARIF 2.1.0 log, up to the comma-separated results.
pub fn sarif_head(rules: &[Rule]) -> String {
    let rules = BTreeMap::from_iter(rules.iter().map(|rule| (rule.id, rule.description)));
    let rules = Value::from_iter(rules.iter().map(|(id, text)| json!({"id": id, "shortDescription": {"text": text}})));
    let tool = json!({"driver": {"name": "keelgen", "version": env!("CARGO_PKG_VERSION"), "rules": rules}});
    let log = r#""$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0""#;
    format!("{{{log}, \"runs\": [{{\n  \"tool\": {tool},\n  \"columnKind\": \"unicodeCodePoints\",\n  \"results\": [")
}

/// The end of a SARIF log: whether everything was checked, and the diagnostics that have no location.
pub fn sarif_tail(is_complete: bool, unplaced: &[Diagnostic]) -> String {
    let notifications =
        Value::from_iter(unplaced.iter().map(|it| json!({"level": it.severity.name(), "message": message(it)})));
    let invocation = json!({"executionSuccessful": is_complete, "toolExecutionNotifications": notifications});
    escape_json(format!("\n  ],\n  \"invocations\": [{invocation}]\n}}]}}\n"))
}

/// One SARIF result on its own line, or `None` without a location, because GitHub would then reject the whole log.
pub fn sarif_result(rule: Rule, diagnostic: &Diagnostic) -> Option<String> {
    let at = diagnostic.location.as_ref()?;
    let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte);
    let encoded = |byte| if is_safe(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") };
    let uri: String = from_repository_root(at.file()).bytes().map(encoded).collect();
    let region = json!({"startLine": at.line, "startColumn": at.column});
    let locations = json!([{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}]);
    let (level, message) = (diagnostic.severity.name(), message(diagnostic));
    let result = json!({"ruleId": rule.id, "level": level, "message": message, "locations": locations});
    Some(escape_json(format!("\n    {result}")))
}

/// In SARIF, `[text](target)` is a link even in plain text, unless its brackets are escaped.
fn message(diagnostic: &Diagnostic) -> Value {
    let mut text = text(diagnostic);
    if text.contains("](") {
        text = text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]");
    }
    json!({"text": text})
}

/// A file's path relative to the repository root, as GitHub expects, regardless of the working directory.
fn from_repository_root(file: &str) -> String {
    // GitHub annotates the target of a symbolic link.
    let path = if file == "<stdin>" { PathBuf::new() } else { real(Path::new(file)) };
    let root_above = |path: &Path| path.ancestors().find(|folder| folder.join(".git").exists()).map(Path::to_owned);
    let relative_to = |root: Option<PathBuf>| path.strip_prefix(root?).ok();
    let relative = relative_to(root_above(&real(Path::new("."))))
        .or_else(|| relative_to(root_above(path.parent()?)))
        .or_else(|| relative_to(Some(real(std::env::var_os("GITHUB_WORKSPACE")?.as_ref()))));
    relative.unwrap_or(Path::new(file)).to_string_lossy().replace(MAIN_SEPARATOR, "/")
}

fn text(diagnostic: &Diagnostic) -> String {
    diagnostic.help.iter().fold(diagnostic.message.clone(), |message, help| format!("{message}\nhelp: {help}"))
}
