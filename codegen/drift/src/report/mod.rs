//! The result of a comparison, and its output formats.

pub mod annotations;
mod ci;
mod json;
mod markdown;
mod outline;
mod text;

use keelgen_support::document::Diagnostic;
pub(crate) use keelgen_support::document::printable;
use serde_json::Value;

pub(crate) use self::text::finding_text;
use crate::{Documents, Finding, RustChange, RustImpact, Witness, allow};

/// Everything that a comparison found.
#[derive(Clone, Debug)]
pub struct Report {
    /// The findings, sorted by severity and then by schema, class and path.
    pub findings: Vec<Finding>,
    /// The results for the user's manifests, if any were given.
    pub documents: Option<Documents>,
    /// Stale entries of the allow file, and notes on how the sides were read.
    pub warnings: Vec<Diagnostic>,
}

/// Which findings make a comparison fail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum FailOn {
    /// A request that used to work is now rejected, loses a value or changes meaning
    #[default]
    Breaking,
    /// A breaking change, or any other change that is visible at run time
    #[value(alias = "behavior")]
    Behaviour,
    /// A breaking change, or a change that may stop Rust code from compiling
    Rust,
    /// Only a change after which Rust code that uses a generated item no longer compiles
    Compile,
    /// Any finding
    Any,
    /// Never fail because of a finding
    Never,
}

impl FailOn {
    /// Whether the finding fails at this level, and no allow file acknowledges it.
    pub fn fails(self, finding: &Finding) -> bool {
        let is_covered = match self {
            Self::Breaking => finding.breaking,
            Self::Behaviour => finding.behaviour || finding.breaking,
            Self::Rust => finding.breaking || finding.rust_impact() != RustImpact::None,
            Self::Compile => finding.rust_impact() == RustImpact::Breaks,
            Self::Any => true,
            Self::Never => false,
        };
        is_covered && finding.allowed.is_none()
    }
}

/// An output format for the report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Text for a terminal
    #[default]
    Text,
    /// One JSON object with every finding and its complete example document
    Json,
    /// Markdown for a pull request or a changelog
    Markdown,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0
    Sarif,
    /// JUnit XML
    Junit,
    /// An allow file that lists the failing findings, with the reasons left for you to fill in
    Allow,
}

/// How to show a report.
#[derive(Clone, Copy, Debug, Default)]
pub struct Style {
    /// The output format.
    pub format: Format,
    /// What is shown as an error.
    pub fail_on: FailOn,
    /// Whether text and Markdown list every finding instead of collapsing similar ones.
    pub show_all: bool,
    /// Whether text output uses terminal colours.
    pub coloured: bool,
}

impl Report {
    /// Whether any finding fails at this level, or any manifest is affected.
    pub fn fails(&self, level: FailOn) -> bool {
        self.findings.iter().any(|finding| level.fails(finding))
            || (level != FailOn::Never && !self.affected().is_empty())
    }

    /// Renders the report. The same input always gives the same bytes.
    pub fn render(&self, style: Style) -> String {
        // With no level to fail at, an allow file is still wanted for the default one.
        let allow_level = if style.fail_on == FailOn::Never { FailOn::default() } else { style.fail_on };
        match style.format {
            Format::Text => text::render(self, style),
            Format::Json => escape_json(json::render(self)),
            Format::Markdown => markdown::render(self, style),
            Format::Github => ci::github(self, style.fail_on),
            Format::Sarif => ci::sarif(self, style.fail_on),
            Format::Junit => ci::junit(self, style.fail_on),
            Format::Allow => escape_json(allow::draft(
                self.findings.iter().filter(|it| it.allowed.is_some() || allow_level.fails(it)),
            )),
        }
    }

    /// The counts, in one line.
    pub fn summary(&self) -> String {
        let count = |category| self.findings.iter().filter(|it| Category::of(it) == category).count();
        let mut summary = match self.findings.len() {
            0 => "no changes".to_owned(),
            total => format!("{}: {} breaking", counted(total, "change"), count(Category::Breaking)),
        };
        let in_rust = self.findings.iter().filter(|it| it.rust_impact() != RustImpact::None).count();
        let parts = [
            (count(Category::Allowed), "allowed"),
            (count(Category::Behaviour), "changing behaviour"),
            (in_rust, "affecting Rust"),
        ];
        summary.extend(parts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!(", {count} {what}")));
        if let Some(Documents { compared, invalid, skipped, affected }) = &self.documents {
            summary += &format!("; {} of {} affected", affected.len(), counted(*compared, "document"));
            let parts = [(invalid, "already invalid"), (skipped, "of other kinds")];
            summary
                .extend(parts.iter().filter(|(count, _)| **count > 0).map(|(count, what)| format!(", {count} {what}")));
        }
        summary
    }

    pub(crate) fn sort(&mut self) {
        self.findings.sort_by_cached_key(|it| (Category::of(it), it.schema.clone(), it.class, it.path.clone()));
    }

    fn affected(&self) -> &[crate::AffectedDocument] {
        self.documents.as_ref().map_or(&[], |documents| &documents.affected)
    }
}

/// The severity of a finding, most severe first. Reports show the names of the variants.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, derive_more::Display)]
enum Category {
    Breaking,
    Allowed,
    Behaviour,
    Safe,
}

impl Category {
    fn of(finding: &Finding) -> Self {
        match finding {
            Finding { allowed: Some(_), .. } => Self::Allowed,
            Finding { breaking: true, .. } => Self::Breaking,
            Finding { behaviour: true, .. } => Self::Behaviour,
            _ => Self::Safe,
        }
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The schema and the path. A protobuf path has the schema's name in it already.
fn subject(finding: &Finding) -> String {
    if finding.path.starts_with(&finding.schema) {
        finding.path.clone()
    } else {
        format!("{} {}", finding.schema, finding.path)
    }
}

/// What changed and what follows from it, unless nothing follows and there is no proof to show.
fn description(finding: &Finding) -> String {
    let is_plain = Category::of(finding) == Category::Safe && finding.proof.is_none();
    if is_plain { finding.change.clone() } else { finding.message() }
}

/// What changed, and the worst effect on Rust code, which may be why the finding fails.
fn in_brief(finding: &Finding) -> String {
    let rust = finding.rust.iter().max_by_key(|it| it.impact).map(|it| format!("; {}", it.message));
    format!("{}{}", finding.change, rust.unwrap_or_default())
}

/// The labelled lines that are shown below a finding's message.
fn details(finding: &Finding) -> Vec<(&'static str, String)> {
    let mut lines = Vec::from_iter(finding.allowed.iter().map(|reason| ("reason", reason.clone())));
    for RustChange { impact, message } in &finding.rust {
        let note =
            if *impact == RustImpact::Literals { " (only struct literals and exhaustive matches break)" } else { "" };
        lines.push(("rust", format!("{message}{note}")));
    }
    if let Some(Witness { document, stored, through_status, effect, .. }) = &finding.witness {
        lines.extend(stored.iter().map(|stored| ("stored", abridged(stored))));
        lines.push(("witness", abridged(document)));
        lines.push(("result", format!("{effect}{}", if *through_status { " (written through /status)" } else { "" })));
    }
    lines
}

/// Formats a document on one line, abbreviating long strings and lists. The JSON report has the full document.
fn abridged(value: &Value) -> String {
    const LONG: usize = 80;
    const MANY: usize = 12;
    match value {
        Value::String(text) if text.chars().count() > LONG => {
            format!("{}…({} characters)", Value::from(text.chars().take(8).collect::<String>()), text.chars().count())
        }
        Value::Array(items) if items.len() > MANY => format!("[{}, …({} items)]", abridged(&items[0]), items.len()),
        Value::Array(items) => format!("[{}]", items.iter().map(abridged).collect::<Vec<_>>().join(", ")),
        Value::Object(members) => {
            let shown = members
                .iter()
                .take(MANY * 2)
                .map(|(key, it)| format!("{}: {}", Value::from(key.as_str()), abridged(it)));
            let rest = (members.len() > MANY * 2).then(|| format!("…({} keys)", members.len()));
            format!("{{{}}}", shown.chain(rest).collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}

/// Escapes the characters that a terminal or CI runner could interpret, as `printable` does, but with JSON escapes. The
/// values stay the same, provided that all schema text is inside JSON strings.
fn escape_json(text: String) -> String {
    let is_raw = |it: char| it.is_ascii() && it != '\x7f' || !(it.is_control() || "\u{2028}\u{2029}".contains(it));
    let escaped = text.chars().map(|it| if is_raw(it) { it.to_string() } else { format!("\\u{:04x}", u32::from(it)) });
    escaped.collect::<String>().replace("##[", "##\\u005b")
}
