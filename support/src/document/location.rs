//! A location in a file, and the excerpt of its line that is safe to show.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::Source;
use crate::text::{ceil_boundary, floor_boundary};

/// How many bytes of a long line are shown on each side of a location.
const CONTEXT_BYTES: usize = 160;

/// A location in a file.
#[derive(Clone, Debug)]
pub struct Location {
    pub(super) source: Arc<Source>,
    pub(super) offset: usize,
    /// Whether the variables that the line shows have been filled in.
    pub(super) is_filled: bool,
    /// The byte ranges of nearby values of other fields. They are hidden because any of them may be a secret.
    pub(super) withheld: Box<[Range<usize>]>,
    /// The line number, starting at 1.
    pub line: usize,
    /// The column in characters, starting at 1.
    pub column: usize,
    /// How many characters to highlight.
    pub width: usize,
}

impl Location {
    /// The name of the file.
    pub fn file(&self) -> &str {
        self.source.name()
    }

    /// Returns the line in a form that is safe to print, and the byte range to highlight in it.
    ///
    /// `…` replaces the far ends of a long line, and the values of other fields, which may be secret.
    pub fn excerpt(&self) -> (String, Range<usize>) {
        let (line, window) = (self.source.line_at(self.offset).1, self.window());
        let (mut shown, mut marked, mut left) = (String::new(), 0..0, self.width);
        if window.start > line.start {
            shown.push('…');
        }
        for (offset, character) in self.source.text()[window.clone()].char_indices() {
            let offset = window.start + offset;
            match character {
                _ if self.withheld.iter().any(|bytes| bytes.contains(&offset)) => elide(&mut shown),
                '\t' => shown.push('\t'),
                _ => push_printable(&mut shown, character),
            }
            if offset < self.offset {
                marked = shown.len()..shown.len();
            } else if left > 0 {
                (marked.end, left) = (shown.len(), left - 1);
            }
        }
        if window.end < line.end {
            elide(&mut shown);
        }
        (shown, marked)
    }

    /// Stops hiding the values of other fields. Use this for files that have no secrets, such as schemas.
    #[doc(hidden)]
    #[must_use]
    pub fn without_redaction(self) -> Self {
        Self { withheld: Box::default(), ..self }
    }

    /// The bytes of the line that an excerpt is made from.
    pub(super) fn window(&self) -> Range<usize> {
        let (text, line) = (self.source.text(), self.source.line_at(self.offset).1);
        let start = ceil_boundary(text, line.start.max(self.offset.saturating_sub(CONTEXT_BYTES)));
        start..floor_boundary(text, line.end.min(self.offset + CONTEXT_BYTES)).max(start)
    }

    /// The lines above, the nearest first.
    pub(super) fn lines_above(&self) -> impl Iterator<Item = &str> {
        self.source.text()[..self.source.line_at(self.offset).1.start].lines().rev()
    }

    /// The whole line. It may contain secrets, so it must not be shown.
    pub(crate) fn line_text(&self) -> &str {
        &self.source.text()[self.source.line_at(self.offset).1]
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file(), self.line, self.column)
    }
}

/// Escapes control characters, so that the text can't start a new line or send commands to a terminal.
#[doc(hidden)]
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        push_printable(&mut shown, character);
    }
    shown
}

fn push_printable(shown: &mut String, character: char) {
    let breaks_or_turns_line = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if character.is_control() || breaks_or_turns_line {
        shown.extend(character.escape_default());
    } else if character == '[' && shown.ends_with("##") {
        // The GitHub Actions runner treats `##[` as a command, anywhere in a line of a job's output.
        shown.extend(character.escape_unicode());
    } else {
        shown.push(character);
    }
}

fn elide(shown: &mut String) {
    if !shown.ends_with('…') {
        shown.push('…');
    }
}
