//! The report formats for CI systems.

use std::fmt::Write;

use keelgen_support::document::{Diagnostic, Severity};

use super::annotations::{self, Rule};
use super::outline::changes;
use super::{FailOn, Report, details, printable, subject};
use crate::Finding;

/// GitHub shows at most this many errors, warnings and notices each for one step, and drops the rest without a word.
const MAX_ANNOTATIONS: usize = 10;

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
    report.findings.iter().map(|finding| diagnostic(finding, level)).chain(effects(report, level)).collect()
}

fn effects(report: &Report, level: FailOn) -> Vec<(Rule, Diagnostic)> {
    let mut all = Vec::new();
    let severity = if level == FailOn::Never { Severity::Warning } else { Severity::Error };
    for document in report.affected() {
        for effect in &document.effects {
            let message = format!("with the new schema, {} {}: {effect}", document.kind, document.name);
            all.push((AFFECTED_DOCUMENT, Diagnostic::new(severity, message).at(document.origin.locate(&effect.path))));
        }
    }
    all
}

/// Writes an annotation for each change. Those beyond GitHub's limit become lines of the log, and the last one says so.
pub(super) fn github(report: &Report, level: FailOn) -> String {
    let mut all = Vec::new();
    for change in changes(&report.findings, level) {
        let (_, mut diagnostic) = diagnostic(change.first, level);
        for other in &change.others {
            _ = write!(diagnostic.message, "\nalso at: {}", subject(other));
        }
        all.push(diagnostic);
    }
    all.extend(effects(report, level).into_iter().map(|(_, it)| it).chain(report.warnings.iter().cloned()));

    let mut out = String::new();
    for severity in [Severity::Error, Severity::Warning, Severity::Note] {
        let all: Vec<_> = all.iter().filter(|diagnostic| diagnostic.severity == severity).collect();
        let (annotated, logged) =
            all.split_at(if all.len() > MAX_ANNOTATIONS { MAX_ANNOTATIONS - 1 } else { all.len() });
        out.extend(annotated.iter().copied().map(annotations::github));
        if !logged.is_empty() {
            let message =
                format!("{} more are in this step's log, as GitHub shows only {MAX_ANNOTATIONS}", logged.len());
            out += &annotations::github(&Diagnostic::new(severity, message));
        }
        for diagnostic in logged {
            let place = diagnostic.location.as_ref().map(|location| format!("{location}: ")).unwrap_or_default();
            let lines = Vec::from_iter(diagnostic.message.lines()).join("; ");
            _ = writeln!(out, "{}: {}", severity.name(), printable(&(place + &lines)));
        }
    }
    out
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
