//! The report for a terminal.

use std::fmt::Write;

use super::{Category, Report, Style, details, printable, subject};
use crate::schema::canonical::one_line;
use crate::{Class, Finding};

pub(super) fn render(report: &Report, style: Style) -> String {
    let mut out = String::new();
    for (shown, collapsed) in report.groups(style.show_all) {
        for finding in shown {
            out += &finding_text(finding, style.coloured);
        }
        if let Some(first) = collapsed.first() {
            let (count, class, schema) = (collapsed.len(), first.class, printable(&first.schema));
            _ = writeln!(out, "… and {count} more {class} in {schema} (--all lists them)\n");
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

/// One finding, and a blank line.
pub(crate) fn finding_text(finding: &Finding, coloured: bool) -> String {
    let category = Category::of(finding);
    let title = painted(&format!("{}[{}]", category.to_string().to_lowercase(), finding.class), category, coloured);
    let mut lines = Vec::from_iter(finding.location.iter().map(|location| format!("--> {location}")));
    let mut labelled = Vec::new();
    if matches!(finding.class, Class::CelRuleAdded | Class::CelRuleChanged | Class::CelRuleRemoved) {
        lines.push(finding.class.about().consequence.to_owned());
        for (label, rules) in [("old rule", &finding.old), ("new rule", &finding.new)] {
            labelled.extend(
                rules.as_array().into_iter().flatten().filter_map(|rule| Some((label, one_line(rule.as_str()?)))),
            );
        }
    } else {
        lines.push(if category == Category::Safe { finding.change.clone() } else { finding.message() });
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
