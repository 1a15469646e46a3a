//! Semantic versions. The comparison functions are shared with quantities, and are in that module.

use std::cmp::Ordering;
use std::sync::Arc;

use super::go::quote;
use super::{Budget, Error, Result, Value};
use crate::format::is_decimal;

/// A version without its build metadata, which no CEL function exposes.
#[derive(Clone, Debug)]
pub struct Version {
    release: [u64; 3],
    prerelease: Vec<Identifier>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Identifier {
    Number(u64),
    Word(String),
}

impl Version {
    fn parse(text: &str) -> Result<Self> {
        if text.is_empty() {
            return Err(Error::new("Version string empty"));
        }
        let [major, minor, rest] = text.splitn(3, '.').collect::<Vec<_>>()[..] else {
            return Err(Error::new("No Major.Minor.Patch elements found"));
        };
        let (rest, build) = split_off(rest, '+');
        let (patch, prerelease) = split_off(rest, '-');
        let release = [part(major, "Major")?, part(minor, "Minor")?, part(patch, "Patch")?];
        let prerelease = prerelease.map(identifier).collect::<Result<_>>()?;
        for word in build {
            check_word(word, "Build meta data is empty", "build meta data")?;
        }
        Ok(Self { release, prerelease })
    }

    pub(super) fn compare(&self, other: &Self) -> Ordering {
        let stage = |version: &Self| (version.release, version.prerelease.is_empty());
        stage(self).cmp(&stage(other)).then_with(|| self.prerelease.cmp(&other.prerelease))
    }
}

/// Splits `text` at `mark` into the part before it and the dot-separated identifiers after it.
fn split_off(text: &str, mark: char) -> (&str, impl Iterator<Item = &str>) {
    let (before, after) = text.split_once(mark).map_or((text, None), |(before, after)| (before, Some(after)));
    (before, after.into_iter().flat_map(|words| words.split('.')))
}

fn part(text: &str, name: &str) -> Result<u64> {
    if !is_decimal(text) {
        let name = name.to_lowercase();
        return Err(Error::new(format!("Invalid character(s) found in {name} number {}", quote(text))));
    }
    number(text, &format!("{name} number"))
}

fn identifier(text: &str) -> Result<Identifier> {
    check_word(text, "Prerelease is empty", "prerelease")?;
    match is_decimal(text) {
        true => number(text, "Numeric PreRelease version").map(Identifier::Number),
        false => Ok(Identifier::Word(text.to_owned())),
    }
}

fn number(digits: &str, name: &str) -> Result<u64> {
    if digits.len() > 1 && digits.starts_with('0') {
        return Err(Error::new(format!("{name} must not contain leading zeroes \"{digits}\"")));
    }
    let reason = if digits.is_empty() { "invalid syntax" } else { "value out of range" };
    digits.parse().map_err(|_| Error::new(format!("strconv.ParseUint: parsing \"{digits}\": {reason}")))
}

fn check_word(word: &str, if_empty: &str, place: &str) -> Result<()> {
    if word.is_empty() {
        Err(Error::new(if_empty))
    } else if word.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') {
        Ok(())
    } else {
        Err(Error::new(format!("Invalid character(s) found in {place} {}", quote(word))))
    }
}

/// Drops a `v` and leading zeros, and fills in a missing minor or patch number.
fn normalised(text: &str) -> Result<String> {
    let without_zeros = |part: &str| match part.trim_start_matches('0') {
        _ if part.len() <= 1 => part.to_owned(),
        rest if rest.starts_with(|first: char| first.is_ascii_digit()) => rest.to_owned(),
        rest => format!("0{rest}"),
    };
    let mut parts: Vec<_> = text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(without_zeros).collect();
    if parts.len() < 3 && parts.last().is_some_and(|last| last.contains(['+', '-'])) {
        return Err(Error::new("short version cannot contain PreRelease/Build meta data"));
    }
    parts.resize(3, "0".to_owned());
    Ok(parts.join("."))
}

/// Parses a version. The outer error is for arguments of the wrong type, and the inner one for an invalid version.
fn parse_with(budget: &Budget, function: &str, text: &Value, normalise: &Value) -> Result<Result<Version>> {
    let (Value::String(text), Value::Bool(normalise)) = (text, normalise) else {
        return Err(Error::no_function(function, &[text, normalise]));
    };
    budget.charge_text(text)?;
    Ok(if *normalise { normalised(text).and_then(|text| Version::parse(&text)) } else { Version::parse(text) })
}

/// `semver(text)`.
pub fn semver(budget: &Budget, text: &Value) -> Result<Value> {
    Ok(Value::Semver(Arc::new(Version::parse(budget.read_text(text, "semver")?)?)))
}

/// `semver(text, normalise)`.
pub fn semver_with(budget: &Budget, text: &Value, normalise: &Value) -> Result<Value> {
    Ok(Value::Semver(Arc::new(parse_with(budget, "semver", text, normalise)??)))
}

/// `isSemver(text)`.
pub fn is_semver(budget: &Budget, text: &Value) -> Result<bool> {
    Ok(Version::parse(budget.read_text(text, "isSemver")?).is_ok())
}

/// `isSemver(text, normalise)`.
pub fn is_semver_with(budget: &Budget, text: &Value, normalise: &Value) -> Result<bool> {
    Ok(parse_with(budget, "isSemver", text, normalise)?.is_ok())
}

/// `version.major()`.
pub fn major(version: &Value) -> Result<i64> {
    release(version, "major").map(|[major, _, _]| major)
}

/// `version.minor()`.
pub fn minor(version: &Value) -> Result<i64> {
    release(version, "minor").map(|[_, minor, _]| minor)
}

/// `version.patch()`.
pub fn patch(version: &Value) -> Result<i64> {
    release(version, "patch").map(|[_, _, patch]| patch)
}

fn release(version: &Value, function: &str) -> Result<[i64; 3]> {
    match version {
        Value::Semver(version) => Ok(version.release.map(u64::cast_signed)),
        _ => Err(Error::no_function(function, &[version])),
    }
}
