//! Suggests the likely cause of an error from the text of its line.

use granit_parser::ErrorKind;

use super::{Diagnostic, Location};
use crate::report::{Problem, Reason};

const UNFILLED: &str = "if `${NAME}` is a variable of clusterctl, fill it in with --var, --var-file or --var-env";
const NO_BREAK_SPACE: &str = "there is a no-break space here, perhaps copied from a web page; use a plain space";

/// Returns help for a YAML syntax error. A `kind` of `None` means that a key is not a string.
pub(super) fn for_syntax(kind: Option<&ErrorKind>, place: &Location) -> Option<&'static str> {
    use ErrorKind::*;
    let line = place.line_text();
    // A line without `key: value` is parsed as the start of a string, so the error appears on a later line.
    let above = || place.lines_above().take(2).chain([line]).map(str::trim_start);
    Some(match kind {
        _ if line.contains('\0') => "the file looks like UTF-16 without a byte order mark; save it as UTF-8",
        _ if line.chars().take_while(|it| it.is_whitespace()).any(|it| it == '\t') => {
            "indent with spaces: YAML allows no tabs there"
        }
        _ if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|it| line.starts_with(it)) => "resolve the merge conflict",
        _ if line.contains('\u{a0}') => NO_BREAK_SPACE,
        _ if line.contains("${") && place.is_filled => "the value of a variable on this line may need quotes",
        _ if line.contains("${") => UNFILLED,
        _ if line.contains("{{") => "render a Helm template first, and put other text that starts with `{{` in quotes",
        _ if above().any(|line| line.contains(":\u{a0}")) => NO_BREAK_SPACE,
        _ if above().any(|line| line.starts_with("//")) => "JSON has no comments, and YAML comments start with `#`",
        _ if line.starts_with("```") => "remove the Markdown code fence",
        Some(UnknownAnchor) => "put text that starts with `*` in quotes",
        Some(UnexpectedCharacter { character }) if character.is_control() => "remove that character",
        Some(UnexpectedCharacter { .. } | PlainScalarStartsWithDashFlowIndicator) => "put the text in quotes",
        Some(UnknownQuotedScalarEscape | InvalidQuotedScalarHexEscape) => {
            "between double quotes a backslash starts an escape; use single quotes"
        }
        Some(CommentNotSeparated) => "put a space before the `#`",
        Some(MappingValueNotAllowed) => "check the line's indentation, and put text that holds `: ` in quotes",
        Some(SimpleKeyExpected) => "write `key: value`, with a space after the colon, or indent the line further",
        Some(
            ExpectedBlockMappingKey | ExpectedBlockSequenceEntry | BlockSequenceEntryNotAllowed | InvalidIndentation,
        ) => "indent the line to match the other entries of its list or object",
        _ => return None,
    })
}

/// Returns help for a validation problem that may be caused by the way its field is written.
pub(super) fn for_problem(problem: &Problem, place: &Location) -> Option<String> {
    let (line, marked) = place.excerpt();
    let (written, rest) = (&line[marked.clone()], &line[marked.start..]);
    let key = problem.path.0.last().and_then(|step| step.name()).filter(|_| problem.reason == Reason::UnknownField);
    Some(match key {
        Some(key @ ("true" | "false")) if !written.contains(key) => {
            format!("kubectl reads the key `{written}` as `{key}`; put it in quotes")
        }
        Some(key) if key.contains('\u{a0}') => NO_BREAK_SPACE.to_owned(),
        _ if rest.contains("${") && !place.is_filled => UNFILLED.to_owned(),
        _ if ["{{ .", "{{.", "{{-", "{{ include "].iter().any(|it| rest.contains(it)) => {
            "if this is a Helm template, render it first".to_owned()
        }
        _ => return None,
    })
}

/// Hides the parts of a syntax error that may be secret. This has to guess, since no schema applies to unparsed text.
pub(super) fn redact(mut error: Diagnostic, document: &str) -> Diagnostic {
    let has_kind = |kind| document.lines().any(|line| line.contains("kind") && line.contains(kind));
    // The error may be in the `kind` line itself, or may have cut that line off.
    let has_data = ["stringData", "\ndata:", "\"data\""].iter().any(|key| document.contains(key));
    let may_be_secret =
        has_kind("Secret") || (has_data && !has_kind("ConfigMap") && !has_kind("CustomResourceDefinition"));
    let may_be_variable = error.location.as_ref().is_some_and(|at| at.is_filled && at.line_text().contains("${"));
    if may_be_secret || may_be_variable {
        error = error.without_quotation();
    }
    error.secret |= may_be_secret;
    error.hide_if_line_has(&["credential", "key", "pass", "secret", "token"]);
    error
}
