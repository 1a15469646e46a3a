//! The report for a pull request or a changelog.

use super::outline::{COLUMNS, Change, groups, table};
use super::{Category, Report, Style, counted, description, details, in_brief, printable, subject};
use crate::Finding;
use crate::finding::shortened;

/// Pull request comments and condition messages are commonly limited to 32 or 64 KiB.
const MAX_BYTES: usize = 30_000;
/// The table is cut after this many rows, unless all findings are asked for.
const MAX_ROWS: usize = 50;

/// An entry of a list.
struct Item {
    heading: String,
    /// How many findings or documents it covers.
    count: usize,
    text: String,
    /// The least that must be shown. It is empty for an item that may be left out.
    least: String,
}

pub(super) fn render(report: &Report, style: Style) -> String {
    let mut items = items(report, style);
    let mut out = format!("## Schema changes\n\n{}{}.\n", overview(report, style), report.summary());
    // What must be shown is paid for first. The rest of the space goes to the items in their order.
    let mut room = MAX_BYTES.saturating_sub(out.len() + items.iter().map(|item| item.least.len()).sum::<usize>());
    for item in items.iter_mut().filter(|_| !style.show_all) {
        match room.checked_sub(item.text.len().saturating_sub(item.least.len())) {
            Some(left) => room = left,
            None => (item.text, room) = (item.least.clone(), 0),
        }
    }
    let (mut current, mut left_out) = (String::new(), 0);
    for Item { heading, count, text, .. } in items {
        if text.is_empty() {
            left_out += count;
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

/// The table of schemas, and a blank line.
fn overview(report: &Report, style: Style) -> String {
    let mut rows = table(&report.findings);
    if rows.is_empty() {
        return String::new();
    }
    let mut out = format!("| {} |\n|---|{}\n", COLUMNS.join(" | "), "--:|".repeat(COLUMNS.len() - 1));
    rows.sort_by_key(|(_, [_, breaking, ..])| *breaking == 0);
    let left_out = rows.split_off(if style.show_all { rows.len() } else { rows.len().min(MAX_ROWS) }).len();
    for (name, counts) in rows {
        out += &format!("| {} | {} |\n", code(name).replace('|', "\\|"), counts.map(|it| it.to_string()).join(" | "));
    }
    if left_out > 0 {
        out += &format!("| … and {left_out} more |\n");
    }
    out + "\n"
}

fn items(report: &Report, style: Style) -> Vec<Item> {
    let mut items = Vec::new();
    for group in groups(&report.findings, style) {
        let (in_full, brief) = (group.in_full.iter().map(|it| (it, true)), group.in_brief.iter().map(|it| (it, false)));
        for (change, is_full) in in_full.chain(brief) {
            let (first, places) = (change.first, places(change, style));
            let brief =
                format!("- **{}** {}: {}\n{places}", first.class, code(&subject(first)), prose(&in_brief(first)));
            let text = if is_full { item(first) + &places } else { brief.clone() };
            let least = if change.needs_attention { brief } else { String::new() };
            items.push(Item { heading: Category::of(first).to_string(), count: 1 + change.others.len(), text, least });
        }
        if let Some(first) = group.folded.first() {
            let count = group.folded.len();
            let text = format!("- … and {count} more **{}** in {}\n", first.class, code(&first.schema));
            items.push(Item { heading: Category::of(first).to_string(), count, text, least: String::new() });
        }
    }
    let affected = report.affected().iter().map(|document| {
        let least = format!("- {}\n", code(&format!("{} {}", document.kind, document.name)));
        let mut text = least.clone();
        for effect in &document.effects {
            text += &format!("  - {}\n", code(&format!("{}: {effect}", document.origin.locate(&effect.path))));
        }
        Item { heading: "Affected documents".to_owned(), count: 1, text, least }
    });
    let after_breaking = items.iter().take_while(|item| item.heading == "Breaking").count();
    items.splice(after_breaking..after_breaking, affected);
    items
}

/// A line with the further places of a change, if it has any.
fn places(change: &Change<'_>, style: Style) -> String {
    let (shown, left_out) = change.places(style.show_all);
    let place = |it: &&Finding| code(&if it.schema == change.first.schema { it.path.clone() } else { subject(it) });
    let places: Vec<_> = shown.iter().map(place).chain((left_out > 0).then(|| format!("{left_out} more"))).collect();
    if places.is_empty() { String::new() } else { format!("  - also at: {}\n", places.join(", ")) }
}

fn item(finding: &Finding) -> String {
    let place =
        finding.location.as_ref().map(|location| format!(" ({})", code(&location.to_string()))).unwrap_or_default();
    let message = prose(&description(finding));
    let mut text = format!("- **{}** {}{place}: {message}\n", finding.class, code(&subject(finding)));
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
