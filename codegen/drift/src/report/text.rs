//! The report for a terminal.

use std::fmt::Write;

use super::outline::{COLUMNS, Change, Group, groups, table};
use super::{Category, Report, Style, description, details, in_brief, printable, subject};
use crate::schema::canonical::one_line;
use crate::{Class, Finding};

pub(super) fn render(report: &Report, style: Style) -> String {
    let mut out = overview(report);
    for Group { in_full, in_brief: brief, folded } in groups(&report.findings, style) {
        for change in &in_full {
            _ = writeln!(out, "{}\n{}", finding_text(change.first, style.coloured).trim_end(), places(change, style));
        }
        for change in &brief {
            let (title, place) = (title(change.first, style.coloured), place(change.first));
            _ = write!(out, "{title}: {place}: {}\n{}", printable(&in_brief(change.first)), places(change, style));
        }
        if let Some(first) = folded.first() {
            let (count, class, schema) = (folded.len(), first.class, printable(&first.schema));
            _ = writeln!(out, "… and {count} more {class} in {schema} (--all lists them)");
        }
        if !(brief.is_empty() && folded.is_empty()) {
            out.push('\n');
        }
    }
    for document in report.affected() {
        let name = printable(format!("{} {}", document.kind, document.name).trim());
        _ = writeln!(out, "{}: {name}", painted("affected document", Category::Breaking, style.coloured));
        for effect in &document.effects {
            _ = writeln!(out, "  {}", printable(&format!("{}: {effect}", document.origin.locate(&effect.path))));
        }
        out.push('\n');
    }
    out + &report.summary() + "\n"
}

/// The table of schemas, and a blank line.
fn overview(report: &Report) -> String {
    let rows: Vec<_> = table(&report.findings).into_iter().map(|(name, counts)| (printable(name), counts)).collect();
    let Some(width) = rows.iter().map(|(name, _)| name.chars().count()).max() else { return String::new() };
    let ([first, others @ ..], width) = (COLUMNS, width.clamp(COLUMNS[0].len(), 100));
    // The bar keeps a schema's name from starting a line, where a CI runner could read it as a command.
    let mut out = format!("| {first:width$}  {}\n", others.join("  "));
    for (name, counts) in rows {
        let cells = others.iter().zip(counts).map(|(column, count)| format!("{count:>0$}", column.len()));
        _ = writeln!(out, "| {name:width$}  {}", Vec::from_iter(cells).join("  "));
    }
    out + "\n"
}

/// A line for each further place of a change.
fn places(change: &Change<'_>, style: Style) -> String {
    let (shown, left_out) = change.places(style.show_all);
    let lines = shown.iter().map(|finding| place(finding));
    let rest = (left_out > 0).then(|| format!("{left_out} more (--all lists them)"));
    lines.chain(rest).map(|line| ["  also at:  ", &line, "\n"].concat()).collect()
}

fn place(finding: &Finding) -> String {
    let location = finding.location.as_ref().map(|location| format!(" ({location})"));
    printable(&(subject(finding) + &location.unwrap_or_default()))
}

fn title(finding: &Finding, coloured: bool) -> String {
    let category = Category::of(finding);
    painted(&format!("{}[{}]", category.to_string().to_lowercase(), finding.class), category, coloured)
}

/// One finding, and a blank line.
pub(crate) fn finding_text(finding: &Finding, coloured: bool) -> String {
    let title = title(finding, coloured);
    let mut lines = Vec::from_iter(finding.location.iter().map(|location| format!("--> {location}")));
    let mut labelled = Vec::new();
    if matches!(finding.class, Class::CelRuleAdded | Class::CelRuleChanged | Class::CelRuleRemoved) {
        lines.push(finding.consequence().to_owned());
        for (label, rules) in [("old rule", &finding.old), ("new rule", &finding.new)] {
            labelled.extend(
                rules.as_array().into_iter().flatten().filter_map(|rule| Some((label, one_line(rule.as_str()?)))),
            );
        }
    } else {
        lines.push(description(finding));
    }
    labelled.extend(details(finding));
    lines.extend(labelled.into_iter().map(|(label, text)| format!("{:9} {text}", format!("{label}:"))));
    let body: String = lines.iter().map(|line| ["  ", &printable(line), "\n"].concat()).collect();
    format!("{title}: {}\n{body}\n", printable(&subject(finding)))
}

fn painted(text: &str, category: Category, coloured: bool) -> String {
    let colour = match category {
        _ if !coloured => return text.to_owned(),
        Category::Breaking => 31,
        Category::Allowed | Category::Behaviour => 33,
        Category::Safe => 32,
    };
    format!("\x1b[1;{colour}m{text}\x1b[0m")
}
