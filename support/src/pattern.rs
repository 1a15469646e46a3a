//! Regular expressions in Go's syntax, which `pattern` and CEL use, run by the `regex` crate.
//!
//! The two syntaxes look alike but differ in many details. A pattern is therefore parsed as Go 1.25 parses it, and then
//! rewritten in an unambiguous form for the `regex` crate.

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
    /// If the pattern has Unicode classes, text is translated to this smaller alphabet before it is searched.
    alphabet: Option<Alphabet>,
}

impl Compiled {
    fn of(go_source: &str) -> Option<Self> {
        // Translation enforces its own limits, so a pattern that `parse` accepted cannot fail to compile here.
        let translated = translate(go_source).ok()?;
        let (alphabet, shrunk) = if translated.contains(r"\p") { Alphabet::of(&translated) } else { None }.unzip();
        let mut builder = RegexBuilder::new(&shrunk.unwrap_or(translated));
        Some(Self { regex: builder.size_limit(usize::MAX).nest_limit(u32::MAX).build().ok()?, alphabet })
    }
}

impl Pattern {
    /// Creates a pattern for use in a `static`. If [`Pattern::parse`] would reject the source, it matches nothing.
    pub const fn new(go_source: &'static str) -> Pattern {
        Pattern { source: Cow::Borrowed(go_source), compiled: OnceLock::new() }
    }

    /// Checks a pattern without compiling it yet.
    ///
    /// # Errors
    /// Fails if Go would reject the pattern, or if it exceeds one of two limits that keep compilation safe. Groups and
    /// repetitions may nest 128 deep. With every repetition expanded, the pattern may be as large as 3,000,000 ASCII
    /// characters, where `.` counts as 25 and a class that uses `\p` as about 1,000.
    pub fn parse(go_source: &str) -> Result<Pattern, PatternError> {
        translate(go_source)?;
        Ok(Pattern { source: Cow::Owned(go_source.to_owned()), compiled: OnceLock::new() })
    }

    /// The pattern as it was written.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The same pattern in the syntax of the `regex` crate. There is none with `\B`, which that crate can get wrong.
    #[doc(hidden)]
    pub fn in_regex_syntax(&self) -> Option<String> {
        translate(&self.source).ok().filter(|_| !self.source.contains(r"\B"))
    }

    /// Whether the pattern matches anywhere in `text`.
    pub fn is_match(&self, text: &str) -> bool {
        let Some((regex, text)) = self.prepare(text) else { return false };
        // `Regex::is_match` can miss a match if `\B` matches inside a multi-byte character before that match ends.
        let may_miss = || !text.is_ascii() && self.source.contains(r"\B");
        regex.is_match(&text) || (may_miss() && regex.find(&text).is_some())
    }

    /// The leftmost match.
    pub fn find<'t>(&self, text: &'t str) -> Option<&'t str> {
        let (regex, searched) = self.prepare(text)?;
        text.get(regex.find(&searched)?.range())
    }

    /// Returns the non-overlapping matches from left to right, up to `limit` of them.
    pub fn find_all<'t>(&self, text: &'t str, limit: Option<usize>) -> Vec<&'t str> {
        let Some((regex, searched)) = self.prepare(text) else { return Vec::new() };
        regex.find_iter(&searched).take(limit.unwrap_or(usize::MAX)).filter_map(|it| text.get(it.range())).collect()
    }

    /// Returns the compiled regex, and the text translated to the regex's alphabet.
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

/// Why a pattern was rejected. The message uses Go's wording and quotes the invalid part.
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

    /// The limit that the pattern exceeds, if any. The error message is Go's and does not mention the limit.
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
