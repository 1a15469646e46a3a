//! Sprig's functions for regular expressions.

use regex::{Captures, RegexBuilder};

use super::{Args, Function};
use crate::error::{Error, Result, fail};
use crate::limits::check_bytes;
use crate::value::Value;

pub(super) const ALL: &[Function] = &[
    ("regexMatch", 2, |a| match search(a, 1) {
        Err(error) if error == invalid() => Ok(false.into()),
        found => Ok((!found?.is_empty()).into()),
    }),
    ("mustRegexMatch", 2, |a| Ok((!search(a, 1)?.is_empty()).into())),
    ("regexFind", 2, |a| Ok(search(a, 1)?.first().map_or("", |it| it.get_match().as_str()).into())),
    ("regexFindAll", 3, |a| Ok(Value::list(search(a, a.int(2)?)?.iter().map(|it| it.get_match().as_str())))),
    ("regexReplaceAll", 3, |a| replace(a, true)),
    ("regexReplaceAllLiteral", 3, |a| replace(a, false)),
    ("regexSplit", 3, split),
    ("regexQuoteMeta", 1, |a| {
        let escape = |it| r"\.+*?()|[]{}^$".contains(it).then_some('\\').into_iter().chain([it]);
        Ok(a.text(0)?.chars().flat_map(escape).collect::<String>().into())
    }),
];

fn invalid() -> Error {
    Error::new("the regular expression is invalid")
}

/// The first `limit` matches of argument 1 in argument 2. A negative limit is none.
fn search<'a>(a: &Args<'a>, limit: i64) -> Result<Vec<Captures<'a>>> {
    let (pattern, text) = (a.text(0)?, a.text(1)?);
    let counts = pattern.split(['{', ',', '}']).skip(1).filter_map(|it| it.parse::<usize>().ok());
    let size = pattern.len().saturating_mul(counts.max().unwrap_or(1).clamp(1, 1_000));
    a.budget.charge(size.saturating_mul(10).saturating_add(2_000))?;
    let regex = match RegexBuilder::new(&translate(pattern)).size_limit(1 << 20).build() {
        Ok(regex) => regex,
        Err(regex::Error::CompiledTooBig(_)) => return fail("the regular expression exceeds keelgen's limit on size"),
        Err(_) => return Err(invalid()),
    };
    // Each search may read the whole text once for each part of the pattern.
    let cost = size.saturating_mul(text.len()) / 32 + 10 * regex.captures_len();
    a.budget.charge(cost)?;
    let matches = regex.captures_iter(text).take(usize::try_from(limit).unwrap_or(usize::MAX));
    matches.map(|found| a.budget.charge(cost).map(|()| found)).collect()
}

fn replace(a: &Args, expands: bool) -> Result<Value> {
    let (text, replacement, mut out, mut done) = (a.text(1)?, a.text(2)?, String::new(), 0);
    let references = if expands { replacement.matches('$').count() } else { 0 };
    for found in search(a, -1)? {
        let whole = found.get_match();
        a.budget.charge(references)?;
        // Any reference may expand to the whole match. The margin is for those that expand to less.
        check_bytes(out.len().max(references.saturating_mul(whole.len()) / 8))?;
        out.push_str(text.get(done..whole.start()).unwrap_or_default());
        if expands {
            found.expand(replacement, &mut out)
        } else {
            out.push_str(replacement)
        }
        done = whole.end();
    }
    Ok((out + text.get(done..).unwrap_or_default()).into())
}

fn split(a: &Args) -> Result<Value> {
    let (text, limit) = (a.text(1)?, usize::try_from(a.int(2)?).unwrap_or(usize::MAX));
    let (mut parts, mut done, mut last_start) = (Vec::new(), 0, 0);
    // An empty match at either end of the text separates nothing.
    for found in
        search(a, a.int(2)?)?.iter().map(Captures::get_match).filter(|it| it.end() > 0).take(limit.saturating_sub(1))
    {
        parts.extend(text.get(done..found.start()));
        (last_start, done) = (found.start(), found.end());
    }
    if limit > 0 && (last_start < text.len() || text.is_empty() && !a.text(0)?.is_empty()) {
        parts.extend(text.get(done..));
    }
    Ok(Value::list(parts))
}

/// Rewrites what Go and the `regex` crate read differently, and keeps the groups.
fn translate(pattern: &str) -> String {
    let (mut out, mut rest, mut in_class) = (String::new(), pattern, false);
    while let Some(first) = rest.chars().next() {
        let token = token(rest, in_class);
        rest = rest.get(token.len()..).unwrap_or_default();
        match token {
            r"\d" => out.push_str("[0-9]"),
            r"\D" => out.push_str("[^0-9]"),
            r"\w" => out.push_str("[[:word:]]"),
            r"\W" => out.push_str("[^[:word:]]"),
            r"\s" => out.push_str(r"[\t\n\f\r ]"),
            r"\S" => out.push_str(r"[^\t\n\f\r ]"),
            r"\b" | r"\B" if !in_class => out.push_str(&format!("(?-u:{token})")),
            r"\<" | r"\>" => out.push_str(token.trim_start_matches('\\')),
            r"\Q" if !in_class => {
                let (literal, after) = rest.split_once(r"\E").unwrap_or((rest, ""));
                out.push_str(&regex::escape(literal));
                rest = after;
            }
            "[" | "&" | "~" if in_class => out.extend(['\\', first]),
            "{" => out.push_str(r"\{"),
            _ => {
                in_class = if in_class { token != "]" } else { first == '[' };
                out.push_str(token);
            }
        }
    }
    out
}

/// The piece at the start of `rest` that must be read as a whole.
fn token(rest: &str, in_class: bool) -> &str {
    // No name or count is longer, and a bound keeps the search linear.
    let through = |closing| rest.bytes().take(40).position(|it| it == closing).map_or(1, |at| at + 1);
    let letters = |count| rest.chars().take(count).map(char::len_utf8).sum();
    let length = match rest.as_bytes() {
        [b'\\', b'p' | b'P' | b'x', b'{', ..] => through(b'}'),
        [b'\\', ..] => letters(2),
        [b'[', b':', ..] if in_class => through(b']'),
        [b'[', b'^', b']', ..] if !in_class => 3,
        [b'[', b']', ..] if !in_class => 2,
        [b'{', b'0'..=b'9', ..] if !in_class => {
            let is_count = rest.bytes().take(through(b'}')).all(|it| b"{0123456789,}".contains(&it));
            if is_count { through(b'}') } else { 1 }
        }
        _ => letters(1),
    };
    rest.get(..length).unwrap_or(rest)
}
