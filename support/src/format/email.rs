//! Email addresses, as Go's `mail.ParseAddress` reads them.
//!
//! Each parsing function takes the remaining text, consumes the element it is named after, and returns the rest.

use std::net::IpAddr;

use super::codes::is_base64;
use super::{is_hex, split_while};

/// One mailbox, alone or as the only member of a group (`team: a@b;`).
pub(super) fn is_address(text: &str) -> bool {
    mailbox(text).or_else(|| group_of_one(text)).and_then(comments) == Some("")
}

fn group_of_one(text: &str) -> Option<&str> {
    let member = display_name(text)?.strip_prefix(':')?;
    comments(mailbox(member)?)?.strip_prefix(';')
}

fn mailbox(text: &str) -> Option<&str> {
    let text = blanks(text);
    if let Some(rest) = bare_address(text).map(blanks) {
        // A comment here serves as the name, so Go decodes its words.
        let Some(inside) = rest.strip_prefix('(') else { return Some(rest) };
        let (name, rest) = comment_body(inside)?;
        return (!name.split([' ', '\t']).any(has_unknown_charset)).then_some(rest);
    }
    let bracketed = if text.starts_with('<') { text } else { display_name(text)? };
    bare_address(bracketed.strip_prefix('<')?)?.strip_prefix('>')
}

fn bare_address(text: &str) -> Option<&str> {
    let text = blanks(text);
    if text.starts_with("\"\"") {
        return None;
    }
    let domain = blanks(quoted(text).or_else(|| dotted_atom(text))?.strip_prefix('@')?);
    match domain.strip_prefix('[') {
        Some(literal) => literal.split_once(']').and_then(|(ip, rest)| ip.parse::<IpAddr>().is_ok().then_some(rest)),
        None => dotted_atom(domain),
    }
}

fn display_name(text: &str) -> Option<&str> {
    let mut rest = blanks(text);
    let mut has_word = false;
    loop {
        let (atom, after_atom) = split_while(rest, is_atom_character);
        if has_unknown_charset(atom) {
            // Go drops such a word and ends the name there.
            return has_word.then(|| blanks(after_atom));
        }
        match if atom.is_empty() { quoted(rest) } else { Some(after_atom) } {
            Some(after) => (rest, has_word) = (comments(after)?, true),
            None => return has_word.then_some(rest),
        }
    }
}

fn dotted_atom(text: &str) -> Option<&str> {
    let (atom, rest) = split_while(text, is_atom_character);
    (!atom.split('.').any(str::is_empty)).then_some(rest)
}

fn quoted(text: &str) -> Option<&str> {
    let mut chars = text.strip_prefix('"')?.chars();
    loop {
        let c = match chars.next()? {
            '"' => return Some(chars.as_str()),
            '\\' => chars.next()?,
            c => c,
        };
        if c.is_ascii_control() && c != '\t' {
            return None;
        }
    }
}

/// Skips any blanks and comments.
fn comments(text: &str) -> Option<&str> {
    let mut rest = blanks(text);
    while let Some(inside) = rest.strip_prefix('(') {
        rest = blanks(comment_body(inside)?.1);
    }
    Some(rest)
}

/// Reads a comment after its opening `(`, and returns its unescaped text and the rest. Comments can nest.
fn comment_body(text: &str) -> Option<(String, &str)> {
    let mut chars = text.chars();
    let mut body = String::new();
    let mut depth = 0usize;
    loop {
        let mut c = chars.next()?;
        match c {
            ')' if depth == 0 => return Some((body, chars.as_str())),
            ')' => depth -= 1,
            '(' => depth += 1,
            '\\' => c = chars.next()?,
            _ => {}
        }
        body.push(c);
    }
}

fn blanks(text: &str) -> &str {
    text.trim_start_matches([' ', '\t'])
}

fn is_atom_character(c: char) -> bool {
    !c.is_ascii() || (c.is_ascii_graphic() && !r#"()<>[]:;@\,""#.contains(c))
}

/// Whether `word` is a well-formed RFC 2047 word that Go cannot convert. A malformed one is just text.
fn has_unknown_charset(word: &str) -> bool {
    let Some(inside) = word.strip_prefix("=?").and_then(|rest| rest.strip_suffix("?=")) else { return false };
    let [charset, encoding, data] = inside.split('?').collect::<Vec<_>>()[..] else { return false };
    let well_formed = match encoding {
        "B" | "b" => {
            let data = data.replace(['\r', '\n'], "");
            data.is_empty() || is_base64(&data)
        }
        "Q" | "q" => {
            data.chars().all(|c| matches!(c, ' '..='~' | '\t' | '\r' | '\n'))
                && data.split('=').skip(1).all(|escaped| escaped.get(..2).is_some_and(is_hex))
        }
        _ => false,
    };
    // Go compares by Unicode case folding, in which the long s is an s.
    let charset = charset.to_ascii_lowercase().replace('ſ', "s");
    well_formed && !matches!(charset.as_str(), "" | "utf-8" | "iso-8859-1" | "us-ascii")
}
