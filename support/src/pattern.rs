//! Regular expressions in Go's syntax, which `pattern` and CEL use, run by the `regex` crate.
//!
//! The two syntaxes look alike but differ in many details, so a pattern is parsed as Go 1.25 parses it and written
//! out again in a form that can mean only one thing.

mod class;
mod cursor;
#[cfg(test)]
mod tests;
mod translate;
mod unicode;

use std::borrow::Cow;
use std::fmt;
use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};

use translate::translate;

/// A regular expression in Go's syntax, compiled when it is first used. It is not anchored.
///
/// ```
/// use keelgen_support::pattern::Pattern;
///
/// static VERSION: Pattern = Pattern::new(r"^v\d+$");
/// assert!(VERSION.is_match("v12"));
/// assert!(!VERSION.is_match("v١٢"));
/// ```
#[derive(Clone)]
pub struct Pattern {
    source: Cow<'static, str>,
    compiled: OnceLock<Option<Regex>>,
}

impl Pattern {
    /// A pattern for a `static`. If [`Pattern::parse`] would refuse the source, it matches nothing.
    pub const fn new(go_source: &'static str) -> Pattern {
        Pattern { source: Cow::Borrowed(go_source), compiled: OnceLock::new() }
    }

    /// Checks a pattern without compiling it yet.
    ///
    /// # Errors
    /// If Go would refuse it, or it passes one of two limits that keep compiling safe. Groups and repeats may nest 128
    /// deep. With every repeat written out, it may be as large as 3,000,000 ASCII characters, where `.` counts as 25
    /// and a class that uses `\p` as about 1,000.
    pub fn parse(go_source: &str) -> Result<Pattern, PatternError> {
        translate(go_source)?;
        Ok(Pattern { source: Cow::Owned(go_source.to_owned()), compiled: OnceLock::new() })
    }

    /// The pattern as it was written.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether the pattern matches anywhere in `text`.
    pub fn is_match(&self, text: &str) -> bool {
        // `Regex::is_match` can miss a match if `\B` holds inside a wide character before that match ends.
        let may_miss = || !text.is_ascii() && self.source.contains(r"\B");
        self.regex().is_some_and(|it| it.is_match(text) || (may_miss() && it.find(text).is_some()))
    }

    /// The leftmost match.
    pub fn find<'t>(&self, text: &'t str) -> Option<&'t str> {
        self.regex()?.find(text).map(|found| found.as_str())
    }

    /// The matches that do not overlap, from the left, and at most `limit` of them.
    pub fn find_all<'t>(&self, text: &'t str, limit: Option<usize>) -> Vec<&'t str> {
        let matches = self.regex().into_iter().flat_map(|regex| regex.find_iter(text));
        matches.take(limit.unwrap_or(usize::MAX)).map(|found| found.as_str()).collect()
    }

    fn regex(&self) -> Option<&Regex> {
        let compile = || {
            // Translating enforces limits of its own, so that what `parse` accepted cannot fail here.
            let translated = translate(&self.source).ok()?;
            RegexBuilder::new(&translated).size_limit(usize::MAX).nest_limit(u32::MAX).build().ok()
        };
        self.compiled.get_or_init(compile).as_ref()
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Pattern").field(&self.source).finish()
    }
}

/// Why a pattern was refused. It names the problem as Go does, and quotes the part at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PatternError {
    problem: &'static str,
    part: String,
    limit: Option<String>,
}

impl PatternError {
    fn new(problem: &'static str, part: &str) -> PatternError {
        PatternError { problem, part: part.to_owned(), limit: None }
    }

    /// The limit that the pattern passes, if that is its fault. The error's own text is Go's, and names none.
    pub fn limit(&self) -> Option<&str> {
        self.limit.as_deref()
    }
}

impl fmt::Display for PatternError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: `{}`", self.problem, self.part)
    }
}

impl std::error::Error for PatternError {}
