//! Cuts a stream between its documents without parsing it, as kubectl does. A fault then spoils only one document.

use std::io::BufRead;
use std::ops::Range;

pub(super) const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Finds the lines at which a document starts: `---`, or an object of JSON that follows another.
#[derive(Default)]
pub(super) struct Splitter {
    /// The first and the last byte of the section so far, white space aside.
    first: Option<u8>,
    last: Option<u8>,
    /// A `%YAML` line belongs to the `---` below it.
    follows_directive: bool,
}

impl Splitter {
    /// Moves `at` past the next start of a section and returns that, or else moves it past the last whole line.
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

/// The sections of these bytes of `text`, of which each can be parsed by itself.
pub(super) fn sections(text: impl AsRef<[u8]>, bytes: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let (mut splitter, mut start, mut at) = (Splitter::default(), bytes.start, bytes.start);
    std::iter::from_fn(move || {
        let text = text.as_ref().get(..bytes.end).filter(|_| start < bytes.end)?;
        let end = splitter.next_start(text, &mut at, true).unwrap_or(bytes.end);
        Some(std::mem::replace(&mut start, end)..end)
    })
}

/// The section without the byte order mark that is left at its start when files from Windows are joined.
pub(super) fn without_mark(text: &str, section: Range<usize>) -> Range<usize> {
    let whole = &text[section.clone()];
    let body = ["---\n", "---\r\n"].iter().find_map(|marker| whole.strip_prefix(marker)).unwrap_or(whole);
    body.strip_prefix(BYTE_ORDER_MARK).map_or(section.start, |rest| section.end - rest.len())..section.end
}
