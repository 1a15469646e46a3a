//! Regular expressions in Go's syntax, which `pattern` and CEL use, run by the `regex` crate.
//!
//! The two syntaxes look alike but differ in many details, so a pattern is parsed as Go 1.25 parses it and written
//! out again in a form that can mean only one thing.

mod alphabet;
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

use alphabet::Alphabet;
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
    compiled: OnceLock<Option<Compiled>>,
}

#[derive(Clone)]
struct Compiled {
    regex: Regex,
    /// What a text is translated to before it is searched, if the pattern has Unicode classes.
    alphabet: Option<Alphabet>,
}

impl Compiled {
    fn of(go_source: &str) -> Option<Self> {
        // Translating enforces limits of its own, so that what `parse` accepted cannot fail here.
        let translated = translate(go_source).ok()?;
        let (alphabet, shrunk) = if translated.contains(r"\p") { Alphabet::of(&translated) } else { None }.unzip();
        let mut builder = RegexBuilder::new(&shrunk.unwrap_or(translated));
        Some(Self { regex: builder.size_limit(usize::MAX).nest_limit(u32::MAX).build().ok()?, alphabet })
    }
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
        let Some((regex, text)) = self.prepare(text) else { return false };
        // `Regex::is_match` can miss a match if `\B` holds inside a wide character before that match ends.
        let may_miss = || !text.is_ascii() && self.source.contains(r"\B");
        regex.is_match(&text) || (may_miss() && regex.find(&text).is_some())
    }

    /// The leftmost match.
    pub fn find<'t>(&self, text: &'t str) -> Option<&'t str> {
        let (regex, searched) = self.prepare(text)?;
        text.get(regex.find(&searched)?.range())
    }

    /// The matches that do not overlap, from the left, and at most `limit` of them.
    pub fn find_all<'t>(&self, text: &'t str, limit: Option<usize>) -> Vec<&'t str> {
        let Some((regex, searched)) = self.prepare(text) else { return Vec::new() };
        regex.find_iter(&searched).take(limit.unwrap_or(usize::MAX)).filter_map(|it| text.get(it.range())).collect()
    }

    /// The compiled pattern, and the text in the form that it searches.
    fn prepare<'t>(&self, text: &'t str) -> Option<(&Regex, Cow<'t, str>)> {
        let Compiled { regex, alphabet } = self.compiled.get_or_init(|| Compiled::of(&self.source)).as_ref()?;
        Some((regex, alphabet.as_ref().map_or(text.into(), |alphabet| alphabet.translate(text))))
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
