//! Versions and constraints as Masterminds/semver 3.4 reads them. Cargo's syntax and rules are different.

use std::cmp::Ordering;
use std::fmt;

use super::Function;
use crate::error::{Error, Result};
use crate::value::Value;

pub(super) const ALL: &[Function] = &[
    ("semver", 1, |a| Ok(Value::Version(version(a.text(0)?)?.into()))),
    ("semverCompare", 2, |a| {
        a.budget.charge(a.text(0)?.len().saturating_mul(1 + a.text(1)?.len() / 16))?;
        let alternatives = a.text(0)?.split("||").map(constraints).collect::<Option<Vec<_>>>();
        let alternatives = alternatives.ok_or_else(|| Error::new("the constraint is invalid"))?;
        let version = version(a.text(1)?)?;
        let allows = |all: &Vec<Constraint>| {
            let allows_prereleases = all.iter().any(|it| !it.bound.prerelease.is_empty());
            (allows_prereleases || version.prerelease.is_empty()) && all.iter().all(|it| it.allows(&version))
        };
        Ok(alternatives.iter().any(allows).into())
    }),
];

#[derive(Debug)]
pub(crate) struct Version {
    numbers: [u64; 3],
    prerelease: String,
    metadata: String,
    pub(crate) original: String,
}

fn version(text: &str) -> Result<Version> {
    Version::parse(text, false).map(|(version, _)| version).ok_or_else(|| Error::new("the version is invalid"))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit())
}

/// Splits off the dotted words that follow `mark`.
fn suffix(text: &str, mark: char) -> Option<(&str, &str)> {
    let Some((rest, words)) = text.split_once(mark) else { return Some((text, "")) };
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
    words.split('.').all(is_word).then_some((rest, words))
}

impl Version {
    /// Also returns how many numbers come before the first that is absent or a wildcard.
    fn parse(text: &str, allows_wildcards: bool) -> Option<(Self, usize)> {
        let (rest, metadata) = suffix(text.strip_prefix('v').unwrap_or(text), '+')?;
        let (rest, prerelease) = suffix(rest, '-')?;
        let parts: Vec<_> = rest.split('.').collect();
        let is_part = |it: &&str| is_number(it) || allows_wildcards && matches!(*it, "x" | "X" | "*");
        let is_padded = |word: &str| is_number(word) && word.len() > 1 && word.starts_with('0');
        if parts.len() > 3 || !parts.iter().all(is_part) || prerelease.split('.').any(is_padded) {
            return None;
        }
        let (given, mut numbers) = (parts.iter().take_while(|it| is_number(it)).count(), [0; 3]);
        for (number, part) in numbers.iter_mut().zip(parts).take(given) {
            *number = part.parse().ok()?;
        }
        Some((Self { numbers, prerelease: prerelease.into(), metadata: metadata.into(), original: text.into() }, given))
    }

    fn order(&self, other: &Self) -> Ordering {
        fn key(version: &Version) -> impl Ord {
            let words = version.prerelease.split('.').map(|word| word.parse::<u64>().map_err(|_| word));
            (version.numbers, version.prerelease.is_empty(), words.collect::<Vec<_>>())
        }
        key(self).cmp(&key(other))
    }

    pub(crate) fn field(&self, name: &str) -> Result<Value> {
        let [major, minor, patch] = self.numbers.map(|it| Value::Int64(it as i64));
        Ok(match name {
            "Major" => major,
            "Minor" => minor,
            "Patch" => patch,
            "Prerelease" => self.prerelease.as_str().into(),
            "Metadata" => self.metadata.as_str().into(),
            "Original" => self.original.as_str().into(),
            "String" => self.to_string().into(),
            _ => return Err(Error::unsupported("this method of a version")),
        })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.numbers;
        write!(out, "{major}.{minor}.{patch}")?;
        let suffixes = [('-', &self.prerelease), ('+', &self.metadata)];
        suffixes.iter().filter(|(_, it)| !it.is_empty()).try_for_each(|(mark, it)| write!(out, "{mark}{it}"))
    }
}

struct Constraint<'t> {
    operator: &'t str,
    bound: Version,
    /// How many of the bound's numbers were written.
    given: usize,
}

/// Reads constraints that must all hold.
fn constraints(text: &str) -> Option<Vec<Constraint<'_>>> {
    let (mut all, mut rest) = (Vec::<Constraint>::new(), text.trim_ascii());
    loop {
        let operators = ["!=", ">=", "=>", "<=", "=<", "~>", "=", ">", "<", "~", "^", "- ", ""];
        let (mut operator, after) = operators.into_iter().find_map(|it| Some((it, rest.strip_prefix(it)?)))?;
        if operator == "- " {
            all.last_mut().filter(|start| start.operator.is_empty())?.operator = ">=";
            operator = "<=";
        }
        let after = after.trim_ascii_start();
        let (bound, after) = after.split_at(after.find([' ', '\t', '\n', '\r', ',']).unwrap_or(after.len()));
        let (bound, given) = Version::parse(bound, true)?;
        all.push(Constraint { operator, bound, given });
        if after.is_empty() {
            return Some(all);
        }
        rest = after.trim_ascii_start();
        rest = rest.strip_prefix(',').unwrap_or(rest).trim_ascii_start();
    }
}

impl Constraint<'_> {
    fn allows(&self, version: &Version) -> bool {
        let Self { operator, bound, given } = self;
        let order = version.order(bound);
        let leading = |count| version.numbers.iter().take(count).cmp(bound.numbers.iter().take(count));
        let within = |count| order.is_ge() && leading(count).is_eq();
        match (*operator, *given) {
            ("<", _) => order.is_lt(),
            (">=" | "=>", _) => order.is_ge(),
            (">", 1 | 2) => leading(*given).is_gt(),
            (">", _) => order.is_gt(),
            ("<=" | "=<", 3) => order.is_le(),
            ("<=" | "=<", 0) => leading(2).is_le(),
            ("<=" | "=<", _) => leading(*given).is_le(),
            ("!=", 1) => leading(1).is_ne(),
            ("!=", 2) => leading(2).is_ne() || version.prerelease != bound.prerelease,
            ("!=", _) => order.is_ne(),
            ("^", 1 | 2) => within(if bound.numbers[0] > 0 { 1 } else { *given }),
            ("^", _) => within(bound.numbers.iter().position(|it| *it > 0).map_or(3, |at| at + 1)),
            ("~" | "~>", 3) => within(if bound.numbers == [0; 3] { 0 } else { 2 }),
            (_, 3) => order.is_eq(),
            _ => within(*given),
        }
    }
}
