//! Diagnostics in the forms that CI systems show beside the code.

use keelgen_support::document::{Diagnostic, Severity};
use keelgen_support::json::json;

/// A workflow command of GitHub Actions, in which no text can start another.
pub(super) fn github(diagnostic: &Diagnostic) -> String {
    let escaped = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let level = if diagnostic.severity == Severity::Note { "notice" } else { level(diagnostic) };
    let place = diagnostic.location.as_ref().map(|at| {
        format!(
            " file={},line={},col={}",
            escaped(at.file()).replace(':', "%3A").replace(',', "%2C"),
            at.line,
            at.column
        )
    });
    format!("::{level}{}::{}\n", place.unwrap_or_default(), escaped(&text(diagnostic)))
}

/// A SARIF 2.1.0 log.
pub(super) fn sarif(diagnostics: &[Diagnostic]) -> String {
    let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte);
    let uri = |file: &str| {
        file.replace('\\', "/")
            .bytes()
            .map(|it| if is_safe(it) { char::from(it).to_string() } else { format!("%{it:02X}") })
            .collect::<String>()
    };
    let results = diagnostics.iter().filter(|diagnostic| diagnostic.severity != Severity::Note).map(|diagnostic| {
        let locations = diagnostic.location.iter().map(|at| {
            json!({"physicalLocation": {"artifactLocation": {"uri": uri(at.file())}, "region": {"startLine": at.line, "startColumn": at.column}}})
        });
        json!({"ruleId": "admission", "level": level(diagnostic), "message": {"text": text(diagnostic)}, "locations": locations.collect::<Vec<_>>()})
    });
    let rule = json!({"id": "admission", "shortDescription": {"text": "The API server would object to this."}});
    let tool = json!({"driver": {"name": "keelgen", "version": env!("CARGO_PKG_VERSION"), "rules": [rule]}});
    let run = json!({"tool": tool, "columnKind": "unicodeCodePoints", "results": results.collect::<Vec<_>>()});
    format!(
        "{:#}\n",
        json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})
    )
}

fn level(diagnostic: &Diagnostic) -> &'static str {
    if diagnostic.is_error() { "error" } else { "warning" }
}

fn text(diagnostic: &Diagnostic) -> String {
    diagnostic.help.iter().fold(diagnostic.message.clone(), |message, help| format!("{message}\nhelp: {help}"))
}
