//! The report formats for CI systems.

use std::fmt::Write;

use keelgen_support::document::{Diagnostic, Severity};

use super::annotations::{self, Rule};
use super::{FailOn, Report, details, printable, subject};
use crate::Finding;

const AFFECTED_DOCUMENT: Rule =
    Rule { id: "hurt-document", description: "The new schema rejects, prunes or alters this document." };

fn diagnostic(finding: &Finding, level: FailOn) -> (Rule, Diagnostic) {
    let severity = match finding {
        _ if level.fails(finding) => Severity::Error,
        Finding { breaking: true, allowed: None, .. } => Severity::Warning,
        _ => Severity::Note,
    };
    let mut message = format!("{} at {}: {}", finding.class, subject(finding), finding.message());
    for (label, text) in details(finding) {
        _ = write!(message, "\n{label}: {text}");
    }
    let rule = Rule { id: finding.class.name(), description: finding.class.about().meaning };
    (rule, finding.location.iter().cloned().fold(Diagnostic::new(severity, message), Diagnostic::at))
}

/// A diagnostic for each finding, and then for each effect on a document.
fn all(report: &Report, level: FailOn) -> Vec<(Rule, Diagnostic)> {
    let mut all: Vec<_> = report.findings.iter().map(|finding| diagnostic(finding, level)).collect();
    let severity = if level == FailOn::Never { Severity::Warning } else { Severity::Error };
    for document in report.affected() {
        for effect in &document.effects {
            let message = format!("with the new schema, {} {}: {effect}", document.kind, document.name);
            all.push((AFFECTED_DOCUMENT, Diagnostic::new(severity, message).at(document.origin.locate(&effect.path))));
        }
    }
    all
}

pub(super) fn github(report: &Report, level: FailOn) -> String {
    let all = all(report, level);
    all.iter().map(|(_, diagnostic)| diagnostic).chain(&report.warnings).map(annotations::github).collect()
}

pub(super) fn sarif(report: &Report, level: FailOn) -> String {
    let (mut rules, mut results, mut unplaced) = (Vec::new(), Vec::new(), Vec::new());
    for (rule, diagnostic) in all(report, level) {
        rules.push(rule);
        match annotations::sarif_result(rule, &diagnostic) {
            Some(result) => results.push(result),
            None => unplaced.push(diagnostic),
        }
    }
    annotations::sarif_head(&rules) + &results.join(",") + &annotations::sarif_tail(true, &unplaced)
}

/// Writes a test case for each finding, plus one for the comparison itself so that the suite is never empty.
pub(super) fn junit(report: &Report, level: FailOn) -> String {
    let escaped = |text: &str| {
        let lines: Vec<_> = text.lines().map(printable).collect();
        let text = lines.join("\n").replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        // Escape newlines, because a CI runner could interpret schema text at the start of a line as a command.
        text.replace('"', "&quot;").replace('\n', "&#10;")
    };
    let cases = all(report, level);
    let (tests, failures) = (cases.len() + 1, cases.iter().filter(|(_, diagnostic)| diagnostic.is_error()).count());
    let mut out = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n".to_owned();
    _ = writeln!(out, r#"<testsuite name="keelgen diff" tests="{tests}" failures="{failures}">"#);
    _ = writeln!(out, r#"<testcase classname="keelgen" name="both sides were compared"/>"#);
    for (rule, diagnostic) in &cases {
        let name = escaped(diagnostic.message.lines().next().unwrap_or_default());
        let (tag, body) =
            (if diagnostic.is_error() { "failure" } else { "system-out" }, escaped(&diagnostic.to_string()));
        _ = writeln!(out, r#"<testcase classname="{}" name="{name}"><{tag}>{body}</{tag}></testcase>"#, rule.id);
    }
    out + "</testsuite>\n</testsuites>\n"
}
