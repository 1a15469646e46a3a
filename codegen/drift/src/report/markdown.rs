//! The report for a pull request or a changelog.

use super::{Category, Report, Style, counted, details, printable, subject};
use crate::Finding;
use crate::finding::shortened;

/// Pull request comments and condition messages are commonly limited to 32 or 64 KiB.
const MAX_BYTES: usize = 30_000;

pub(super) fn render(report: &Report, style: Style) -> String {
    // Each item has a heading, the number of findings or documents that it covers, and its text.
    let mut items = Vec::new();
    for (shown, collapsed) in report.groups(style.show_all) {
        items.extend(shown.iter().map(|finding| (Category::of(finding).to_string(), 1, item(finding))));
        if let Some(first) = collapsed.first() {
            let text = format!("- … and {} more **{}** in {}\n", collapsed.len(), first.class, code(&first.schema));
            items.push((Category::of(first).to_string(), collapsed.len(), text));
        }
    }
    let affected = report.affected().iter().map(|document| {
        let mut text = format!("- {}\n", code(&format!("{} {}", document.kind, document.name)));
        for effect in &document.effects {
            text += &format!("  - {}\n", code(&format!("{}: {effect}", document.origin.locate(&effect.path))));
        }
        ("Affected documents".to_owned(), 1, text)
    });
    let after_breaking = items.iter().take_while(|(heading, ..)| *heading == "Breaking").count();
    items.splice(after_breaking..after_breaking, affected);

    let mut out = format!("## Schema changes\n\n{}.\n", report.summary());
    let (mut current, mut left_out) = (String::new(), 0);
    for (heading, count, text) in items {
        if left_out > 0 || (!style.show_all && out.len() + text.len() > MAX_BYTES) {
            left_out += count;
            continue;
        } else if current != heading {
            out += &format!("\n### {heading}\n\n");
            current = heading;
        }
        out += &text;
    }
    if left_out > 0 {
        out += &format!("\n… and {}, which `--all` lists.\n", counted(left_out, "more item"));
    }
    out
}

fn item(finding: &Finding) -> String {
    let place =
        finding.location.as_ref().map(|location| format!(" ({})", code(&location.to_string()))).unwrap_or_default();
    let message = if Category::of(finding) == Category::Safe { finding.change.clone() } else { finding.message() };
    let mut text = format!("- **{}** {}{place}: {}\n", finding.class, code(&subject(finding)), prose(&message));
    for (label, detail) in details(finding) {
        let detail =
            if matches!(label, "stored" | "witness") { code(&shortened(&detail, 1500)) } else { prose(&detail) };
        text += &format!("  - {label}: {detail}\n");
    }
    text
}

/// Wraps text in a code span that backticks in the text can't close.
fn code(text: &str) -> String {
    let longest = text.split(|it| it != '`').map(str::len).max().unwrap_or_default();
    let (fence, pad) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{pad}{}{pad}{fence}", printable(text))
}

/// Escapes a message so that nothing in it becomes markup, a link or a mention, except its code spans.
fn prose(text: &str) -> String {
    let escaped = |text: &str| {
        let each = |it: char| match it {
            '@' => "@<!-- -->".to_owned(),
            _ if "\\*_[]<>&|~#$".contains(it) => format!("\\{it}"),
            _ => it.to_string(),
        };
        let escaped: String = printable(text).chars().map(each).collect();
        escaped.replace("://", ":<!-- -->//").replace("www.", "www<!-- -->.")
    };
    let parts = text.split('`').enumerate().filter(|(_, part)| !part.is_empty());
    parts.map(|(index, part)| if index % 2 == 1 { code(part) } else { escaped(part) }).collect()
}
