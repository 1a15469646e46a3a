//! A place in a file, and as much of its line as may be shown.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::Source;

/// How many bytes of a long line are shown on either side of a place.
const REACH: usize = 160;

/// A place in a file.
#[derive(Clone, Debug)]
pub struct Location {
    pub(super) source: Arc<Source>,
    pub(super) offset: usize,
    /// Whether the variables that the line shows have been filled in.
    pub(super) is_filled: bool,
    /// The bytes of other fields' values nearby. Any of them may be a secret.
    pub(super) withheld: Box<[Range<usize>]>,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// How many characters of the line are meant.
    pub width: usize,
}

impl Location {
    /// The name of the file.
    pub fn file(&self) -> &str {
        self.source.name()
    }

    /// The line as a terminal may show it, and the bytes of that which are meant.
    ///
    /// `…` stands for the far ends of a long line, and for the values of other fields, which may be secret.
    pub fn excerpt(&self) -> (String, Range<usize>) {
        let (line, window) = (self.source.line_at(self.offset).1, self.window());
        let (mut shown, mut marked, mut left) = (String::new(), 0..0, self.width);
        shown.extend((window.start > line.start).then_some('…'));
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

    /// The same place in a file that has no secrets, such as a schema.
    #[doc(hidden)]
    #[must_use]
    pub fn withholding_nothing(self) -> Self {
        Self { withheld: Box::default(), ..self }
    }

    /// The bytes of the line that an excerpt is made from.
    pub(super) fn window(&self) -> Range<usize> {
        let (text, line) = (self.source.text(), self.source.line_at(self.offset).1);
        let start = text.ceil_char_boundary(line.start.max(self.offset.saturating_sub(REACH)));
        start..text.floor_char_boundary(line.end.min(self.offset + REACH)).max(start)
    }

    /// The lines above, the nearest first.
    pub(super) fn lines_above(&self) -> impl Iterator<Item = &str> {
        self.source.text()[..self.source.line_at(self.offset).1.start].lines().rev()
    }

    /// The whole line, which is not for showing.
    pub(crate) fn line_text(&self) -> &str {
        &self.source.text()[self.source.line_at(self.offset).1]
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file(), self.line, self.column)
    }
}

/// The text with its control characters spelt out, so that nothing in it can start a line or steer a terminal.
#[doc(hidden)]
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    text.chars().for_each(|character| push_printable(&mut shown, character));
    shown
}

fn push_printable(shown: &mut String, character: char) {
    let breaks_or_turns_line = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if character.is_control() || breaks_or_turns_line {
        shown.extend(character.escape_default());
    } else if character == '[' && shown.ends_with("##") {
        // The runner of GitHub Actions takes that for a command, anywhere in a line of a job's output.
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
