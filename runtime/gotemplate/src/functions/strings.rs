//! Sprig's functions for strings and paths.

use super::{ANY, Args, Function, utf8};
use crate::error::Result;
use crate::limits::{MAX_ITEMS, check_bytes};
use crate::printf::quote;
use crate::value::{Value, join};

pub(super) const ALL: &[Function] = &[
    ("trim", 1, |a| Ok(a.text(0)?.trim().into())),
    ("trimAll", 2, trim_all),
    ("trimall", 2, trim_all),
    ("trimPrefix", 2, |a| Ok(a.text(1)?.strip_prefix(a.text(0)?).unwrap_or(a.text(1)?).into())),
    ("trimSuffix", 2, |a| Ok(a.text(1)?.strip_suffix(a.text(0)?).unwrap_or(a.text(1)?).into())),
    ("upper", 1, |a| Ok(a.text(0)?.chars().map(upper).collect::<String>().into())),
    ("lower", 1, |a| Ok(a.text(0)?.chars().filter_map(|it| it.to_lowercase().next()).collect::<String>().into())),
    ("title", 1, |a| Ok(title(a.text(0)?).into())),
    ("repeat", 2, |a| repeat(a.text(1)?, a.count(0)?).map(Value::from)),
    ("substr", 3, substring),
    ("trunc", 2, truncate),
    ("nospace", 1, |a| Ok(a.text(0)?.replace(char::is_whitespace, "").into())),
    ("contains", 2, |a| Ok(a.text(1)?.contains(a.text(0)?).into())),
    ("hasPrefix", 2, |a| Ok(a.text(1)?.starts_with(a.text(0)?).into())),
    ("hasSuffix", 2, |a| Ok(a.text(1)?.ends_with(a.text(0)?).into())),
    ("quote", ANY, |a| Ok(join(present(a.values).map(|it| quote(&it)), " ").into())),
    ("squote", ANY, |a| Ok(join(present(a.values).map(|it| format!("'{it}'")), " ").into())),
    ("cat", ANY, |a| Ok(join(present(a.values), " ").into())),
    ("indent", 2, |a| indent(a).map(Value::from)),
    ("nindent", 2, |a| Ok(format!("\n{}", indent(a)?).into())),
    ("replace", 3, |a| replace(a.text(2)?, a.text(0)?, a.text(1)?).map(Value::from)),
    ("splitList", 2, |a| Ok(Value::list(split(a.text(1)?, a.text(0)?, -1)))),
    ("split", 2, |a| Ok(numbered(split(a.text(1)?, a.text(0)?, -1)))),
    ("splitn", 3, |a| Ok(numbered(split(a.text(2)?, a.text(0)?, a.int(1)?)))),
    ("join", 2, |a| {
        let parts = strings(a.any(1)?);
        check_bytes(parts.len().saturating_sub(1).saturating_mul(a.text(0)?.len()))?;
        Ok(parts.join(a.text(0)?).into())
    }),
    ("sortAlpha", 1, |a| {
        let mut parts = a.list(0).map_or(vec![a.any(0)?.to_string()], |items| present(items).collect());
        parts.sort();
        Ok(Value::list(parts))
    }),
    ("toString", 1, |a| Ok(a.any(0)?.to_string().into())),
    ("toStrings", 1, |a| Ok(Value::list(strings(a.any(0)?)))),
    ("base", 1, |a| Ok(base(a.text(0)?).into())),
    ("dir", 1, |a| Ok(clean(a.text(0)?.trim_end_matches(|it| it != '/')).into())),
    ("clean", 1, |a| Ok(clean(a.text(0)?).into())),
    ("isAbs", 1, |a| Ok(a.text(0)?.starts_with('/').into())),
    ("ext", 1, |a| {
        let path = a.text(0)?;
        Ok(path.rfind('.').and_then(|at| path.get(at..)).filter(|it| !it.contains('/')).unwrap_or_default().into())
    }),
];

fn present(values: &[Value]) -> impl Iterator<Item = String> {
    values.iter().filter(|it| !it.is_nil()).map(Value::to_string)
}

fn strings(value: &Value) -> Vec<String> {
    present(if let Value::List(items) = value { items } else { std::slice::from_ref(value) }).collect()
}

fn trim_all(a: &Args) -> Result<Value> {
    let unwanted: std::collections::BTreeSet<_> = a.text(0)?.chars().collect();
    Ok(a.text(1)?.trim_matches(|it| unwanted.contains(&it)).into())
}

/// Go never turns one letter into several, so `ß` stays.
fn upper(letter: char) -> char {
    let mut upper = letter.to_uppercase();
    upper.next().filter(|_| upper.len() == 0).unwrap_or(letter)
}

fn title(text: &str) -> String {
    let separates = |it: char| if it.is_ascii() { !it.is_alphanumeric() && it != '_' } else { it.is_whitespace() };
    let previous = " ".chars().chain(text.chars());
    text.chars().zip(previous).map(|(it, previous)| if separates(previous) { upper(it) } else { it }).collect()
}

fn repeat(text: &str, count: usize) -> Result<String> {
    check_bytes(text.len().saturating_mul(count)).map(|()| text.repeat(count))
}

fn replace(text: &str, old: &str, new: &str) -> Result<String> {
    check_bytes(text.matches(old).count().saturating_mul(new.len())).map(|()| text.replace(old, new))
}

fn indent(a: &Args) -> Result<String> {
    let margin = repeat(" ", a.count(0)?)?;
    Ok(margin.clone() + &replace(a.text(1)?, "\n", &format!("\n{margin}"))?)
}

fn substring(a: &Args) -> Result<Value> {
    let (start, end, bytes) = (usize::try_from(a.int(0)?), usize::try_from(a.int(1)?), a.text(2)?.as_bytes());
    utf8(match start {
        Ok(start) => bytes.get(start..end.unwrap_or(usize::MAX).min(bytes.len())),
        Err(_) => end.ok().and_then(|end| bytes.get(..end)),
    })
}

fn truncate(a: &Args) -> Result<Value> {
    let (count, bytes) = (a.int(0)?, a.text(1)?.as_bytes());
    let kept = usize::try_from(count.unsigned_abs()).unwrap_or(usize::MAX).min(bytes.len());
    utf8(if count < 0 { bytes.get(bytes.len() - kept..) } else { bytes.get(..kept) })
}

/// A negative limit is none. One part more than a list may hold is enough to have the result refused.
fn split<'t>(text: &'t str, separator: &str, limit: i64) -> Vec<&'t str> {
    let limit = usize::try_from(limit).unwrap_or(usize::MAX).min(MAX_ITEMS + 1);
    if !separator.is_empty() {
        return text.splitn(limit, separator).collect();
    }
    let starts: Vec<_> = text.char_indices().map(|(at, _)| at).take(limit).chain([text.len()]).collect();
    starts.iter().zip(starts.iter().skip(1)).filter_map(|(start, end)| text.get(*start..*end)).collect()
}

fn numbered(parts: Vec<&str>) -> Value {
    Value::map(parts.into_iter().enumerate().map(|(index, part)| (format!("_{index}"), part.into())))
}

fn base(path: &str) -> &str {
    path.rsplit('/').find(|part| !part.is_empty()).unwrap_or(if path.is_empty() { "." } else { "/" })
}

fn clean(path: &str) -> String {
    let (root, mut parts) = (if path.starts_with('/') { "/" } else { "" }, Vec::new());
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || (parts.pop_if(|last| *last != "..").is_none() && root.is_empty()) {
            parts.push(part);
        }
    }
    if root.is_empty() && parts.is_empty() { ".".into() } else { root.to_owned() + &parts.join("/") }
}
