//! Turns any description into rustdoc that builds without warnings and contains no doctests.

use std::borrow::Cow;

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use super::attributes::attribute;
use crate::ir::ident;

const WIDTH: usize = 96;
pub(crate) const UNDESCRIBED: &str = "The schema does not describe this type.";

/// The `///` lines of an item.
#[derive(Default)]
pub(crate) struct Docs(Vec<String>);

impl Docs {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds `text` after an empty line.
    pub fn push(&mut self, text: &str) {
        let lines = markdown(text);
        if !self.is_empty() && !lines.is_empty() {
            self.0.push(String::new());
        }
        self.0.extend(lines);
    }

    /// The lines as `syn` attributes. Most of a generated crate is docs, so this avoids a lot of parsing.
    pub fn attributes(&self) -> impl Iterator<Item = syn::Attribute> {
        self.literals().map(|line| {
            let value = syn::Expr::Lit(syn::ExprLit { attrs: Vec::new(), lit: syn::Lit::new(line) });
            attribute(syn::MetaNameValue { path: ident("doc").into(), eq_token: Default::default(), value })
        })
    }

    /// Uses raw strings where possible, which avoids escaping each character only for prettyplease to unescape it.
    fn literals(&self) -> impl Iterator<Item = Literal> {
        let raw = |line: &str| if line.contains('"') { None } else { ["r\"", line, "\""].concat().parse().ok() };
        self.0.iter().map(move |line| raw(line).unwrap_or_else(|| Literal::string(line)))
    }
}

impl ToTokens for Docs {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let lines = self.literals();
        tokens.extend(quote!(#(#[doc = #lines])*));
    }
}

/// `///` lines for `text`.
pub(crate) fn outer(text: &str) -> Docs {
    Docs(markdown(text))
}

/// `//!` lines for `text`.
pub(crate) fn inner(text: &str) -> TokenStream {
    let lines = markdown(text);
    quote!(#(#![doc = #lines])*)
}

/// `///` lines that show `code` as it is.
pub(crate) fn code(code: &str) -> TokenStream {
    let lines = match code.trim() {
        line if !line.contains(['\n', '`']) && line.len() < WIDTH => vec![format!("`{}`", printable(line))],
        block => fenced(&printable(block).lines().collect::<Vec<_>>()),
    };
    let lines = lines.into_iter().map(spaced);
    quote!(#(#[doc = #lines])*)
}

/// `text` as a code span where it can be one.
pub(crate) fn quoted(text: &str) -> String {
    if text.trim().is_empty() || text.contains(['`', '\n']) { format!("{text:?}") } else { format!("`{text}`") }
}

pub(crate) fn described(description: Option<&str>, fallback: impl FnOnce() -> String) -> Docs {
    description.map(outer).filter(|docs| !docs.0.is_empty()).unwrap_or_else(|| outer(&fallback()))
}

/// Removes the characters that rustc or clippy rejects in a comment.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n')) {
        return text.into();
    }
    let is_invisible =
        |it: char| matches!(it, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace('\t', "    ").chars().filter(|&it| it == '\n' || !(it.is_control() || is_invisible(it))).collect()
}

fn spaced(mut line: String) -> String {
    if !line.is_empty() {
        line.insert(0, ' ');
    }
    line
}

enum Block<'a> {
    /// A paragraph, or a list item if the marker is not empty.
    Prose(&'a str, Vec<&'a str>),
    Code(Vec<&'a str>),
}

fn markdown(text: &str) -> Vec<String> {
    let text = printable(text);
    let (mut lines, mut was_item) = (Vec::new(), false);
    for block in blocks(&text) {
        let is_item = matches!(block, Block::Prose(marker, _) if !marker.is_empty());
        if !(lines.is_empty() || is_item && was_item) {
            lines.push(String::new());
        }
        was_item = is_item;
        lines.extend(match block {
            Block::Prose(marker, words) => wrapped(marker, &escaped(&words.join(" "))),
            Block::Code(code) => fenced(&code),
        });
    }
    lines.into_iter().map(spaced).collect()
}

fn blocks(text: &str) -> Vec<Block<'_>> {
    let is_fence = |line: &str| {
        let line = line.trim_start();
        ["```", "~~~"].iter().any(|fence| line.starts_with(fence) && line.matches(fence).count() == 1)
    };
    let (mut blocks, mut lines, mut follows_blank) = (Vec::new(), text.lines().peekable(), true);
    while let Some(line) = lines.next() {
        let mut words: Vec<_> =
            if line.is_ascii() { line.split_ascii_whitespace().collect() } else { line.split_whitespace().collect() };
        match (words.first().copied(), blocks.last_mut()) {
            (None, _) => {}
            _ if is_fence(line) => {
                blocks.push(Block::Code(lines.by_ref().take_while(|line| !is_fence(line)).collect()))
            }
            (Some(marker), _) if is_list_marker(marker) && words.len() > 1 => {
                blocks.push(Block::Prose(marker, words.split_off(1)))
            }
            (_, Some(_)) if follows_blank && line.starts_with("    ") => {
                let rest = std::iter::from_fn(|| lines.next_if(|line| line.starts_with("    ")));
                blocks.push(Block::Code([line].into_iter().chain(rest).map(|line| &line[4..]).collect()));
            }
            (_, Some(Block::Prose(_, paragraph))) if !follows_blank => paragraph.append(&mut words),
            _ => blocks.push(Block::Prose("", words)),
        }
        follows_blank = line.trim().is_empty();
    }
    blocks
}

fn is_list_marker(word: &str) -> bool {
    let is_number = |digits: &str| (1..10).contains(&digits.len()) && digits.bytes().all(|it| it.is_ascii_digit());
    matches!(word, "-" | "*" | "+") || word.strip_suffix(['.', ')']).is_some_and(is_number)
}

fn fenced(code: &[&str]) -> Vec<String> {
    let longest = code.iter().flat_map(|line| line.split(|it| it != '`')).map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    [format!("{fence}text")]
        .into_iter()
        .chain(code.iter().map(|line| line.trim_end().to_owned()))
        .chain([fence])
        .collect()
}

/// Escapes text outside code spans that rustdoc would parse as a link or as HTML, and turns URLs into links.
fn escaped(paragraph: &str) -> String {
    let (mut out, mut rest) = (String::with_capacity(paragraph.len() + 8), paragraph);
    // These characters only open a Markdown block at the start of a paragraph.
    if rest.starts_with(['#', '>', '~', '|', '-', '*', '+', '=', '_']) {
        out.push('\\');
    }
    while let Some(start) = rest.bytes().position(|byte| matches!(byte, b'`' | b'[' | b']' | b'<' | b'\\' | b'h')) {
        out += &rest[..start];
        rest = &rest[start..];
        let (kept, before, after) = match rest.as_bytes()[0] {
            b'h' => address(rest).map_or((Some("h"), "", ""), |address| (Some(address), "<", ">")),
            b'`' => (code_span(rest), "", ""),
            b'[' => (web_link(rest), "", ""),
            _ => (None, "", ""),
        };
        let (taken, before) = kept.map_or((&rest[..1], "\\"), |kept| (kept, before));
        out.extend([before, taken, after]);
        rest = &rest[taken.len()..];
    }
    out += rest;
    match out.split(' ').next().filter(|word| is_list_marker(word)) {
        Some(number) => format!("{}\\{}", &out[..number.len() - 1], &out[number.len() - 1..]),
        None => out,
    }
}

fn code_span(text: &str) -> Option<&str> {
    let length = text[1..].find('`').filter(|&length| length > 0)?;
    (!text[length + 2..].starts_with('`')).then(|| &text[..length + 2])
}

fn web_link(text: &str) -> Option<&str> {
    let label = text[1..]
        .split(['[', ']', '<', '`', '\\'])
        .next()
        .filter(|label| !label.is_empty() && !label.contains("://"))?;
    let target = address(text[label.len() + 1..].strip_prefix("](")?)?;
    let end = label.len() + 3 + target.len();
    text[end..].starts_with(')').then(|| &text[..=end])
}

fn address(text: &str) -> Option<&str> {
    let after_scheme = text.strip_prefix("https://").or_else(|| text.strip_prefix("http://"))?;
    let length = after_scheme
        .find(|it: char| !it.is_ascii_graphic() || "<>()[]\"`\\".contains(it))
        .unwrap_or(after_scheme.len());
    let scheme = text.len() - after_scheme.len();
    Some(&text[..scheme + after_scheme[..length].trim_end_matches(['.', ',', ';', ':', '\'']).len()])
}

/// Breaks a paragraph into lines, but never before a word that would start a block or inside a code span.
fn wrapped(marker: &str, paragraph: &str) -> Vec<String> {
    let line_of = |parts: [&str; 2]| parts.into_iter().fold(String::with_capacity(WIDTH + 8), |line, it| line + it);
    let (mut lines, indent) = (vec![line_of([marker, ""])], " ".repeat(marker.len() + usize::from(!marker.is_empty())));
    let (has_code, mut is_in_code) = (paragraph.contains('`'), false);
    for word in paragraph.split_ascii_whitespace() {
        let may_start_line = || {
            !is_in_code
                && !is_list_marker(word)
                && word.starts_with(|it: char| it.is_alphanumeric() || "`(\"<".contains(it))
        };
        match lines.last_mut() {
            Some(line) if line.is_empty() => *line += word,
            Some(line) if line.len() + word.len() < WIDTH || !may_start_line() || line == marker => {
                line.push(' ');
                line.push_str(word);
            }
            _ => lines.push(line_of([&indent, word])),
        }
        is_in_code ^= has_code && (word.matches('`').count() - word.matches("\\`").count()) % 2 == 1;
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::markdown;

    #[test]
    fn descriptions_become_inert_markdown() {
        let cases = [
            ("a <b> [c] `<d>[e]`", "a \\<b> \\[c\\] `<d>[e]`"),
            (
                "See https://k8s.io/x#y. Or [this](https://k8s.io).",
                "See <https://k8s.io/x#y>. Or [this](https://k8s.io).",
            ),
            ("Say:\n\n    let x = 1;\nend", "Say:\n\n```text\nlet x = 1;\n```\n\nend"),
            ("```rust\npanic!()", "```text\npanic!()\n```"),
            ("One of:\n - a\nwrapped\n - b", "One of:\n\n- a wrapped\n- b"),
            ("> quoted\nlazily, with a ` alone", "\\> quoted lazily, with a \\` alone"),
            ("a\r\nb\u{202e}", "a b"),
        ];
        for (text, expected) in cases {
            let lines: Vec<_> =
                markdown(text).iter().map(|line| line.strip_prefix(' ').unwrap_or(line).to_owned()).collect();
            assert_eq!(lines.join("\n"), expected);
        }
    }
}
