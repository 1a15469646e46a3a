//! Splits a stream into documents without parsing it, as kubectl does. A syntax error then affects only one document.

use std::io::BufRead;
use std::ops::Range;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Finds the lines where a document starts: `---`, or a JSON object that follows another.
#[derive(Default)]
pub(super) struct Splitter {
    /// The first and last bytes of the section so far, ignoring white space.
    first: Option<u8>,
    last: Option<u8>,
    /// A `%YAML` line belongs to the `---` below it.
    follows_directive: bool,
}

impl Splitter {
    /// Returns the offset where the next section starts, and moves `at` past that line. If there is none, moves `at`
    /// past the last complete line.
    pub fn next_start(&mut self, text: &[u8], at: &mut usize, is_all: bool) -> Option<usize> {
        loop {
            let (start, mut rest) = (*at, text.get(*at..)?);
            let length = rest.skip_until(b'\n').ok().filter(|&length| length > 0)?;
            let line = Some(&text[start..start + length]).filter(|line| is_all || line.ends_with(b"\n"))?;
            *at += length;
            if self.starts_section(line.strip_prefix(BYTE_ORDER_MARK.as_bytes()).unwrap_or(line)) {
                return Some(start);
            }
        }
    }

    fn starts_section(&mut self, line: &[u8]) -> bool {
        let starts = match line {
            [b'-', b'-', b'-'] | [b'-', b'-', b'-', b' ' | b'\t' | b'\r' | b'\n', ..] => !self.follows_directive,
            [b'{', b'{', ..] => false,
            [b'{', ..] => self.first == Some(b'{') && self.last == Some(b'}'),
            _ => false,
        };
        if starts || self.first.is_none() {
            self.first = line.trim_ascii_start().first().copied();
        }
        if let [first, ..] = line.trim_ascii_end() {
            self.last = line.trim_ascii_end().last().copied();
            self.follows_directive = *first == b'%' || (self.follows_directive && *first == b'#');
        }
        starts
    }
}

/// Splits a byte range of `text` into sections that can each be parsed separately.
pub(super) fn sections(text: impl AsRef<[u8]>, bytes: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let (mut splitter, mut start, mut at) = (Splitter::default(), bytes.start, bytes.start);
    std::iter::from_fn(move || {
        let text = text.as_ref().get(..bytes.end).filter(|_| start < bytes.end)?;
        let end = splitter.next_start(text, &mut at, true).unwrap_or(bytes.end);
        Some(std::mem::replace(&mut start, end)..end)
    })
}

/// Skips a byte order mark at the start of a section. Concatenating files from Windows leaves these behind.
pub(super) fn without_mark(text: &str, section: Range<usize>) -> Range<usize> {
    let whole = &text[section.clone()];
    let body = ["---\n", "---\r\n"].iter().find_map(|marker| whole.strip_prefix(marker)).unwrap_or(whole);
    body.strip_prefix(BYTE_ORDER_MARK).map_or(section.start, |rest| section.end - rest.len())..section.end
}
