//! The structure of a pattern: groups, alternatives, repeats and flags.
//!
//! Flags are applied to each piece as it is emitted, and all groups become non-capturing. Open groups are kept on a
//! stack to avoid recursion.

use std::mem;

use super::PatternError;
use super::class::{self, Set, WIDE_SIZE};
use super::cursor::{Bounds, Cursor};

/// Go's limit on a repeat's count, and on the product of nested counts.
const MAX_COPIES: u32 = 1_000;
/// `regex` compiles recursively. This depth fits a thread's default stack even in a debug build.
const MAX_DEPTH: u32 = 128;
const MAX_SIZE: u64 = 3_000_000;

/// Rewrites a pattern from Go's syntax to an equivalent one in `regex` syntax.
pub(super) fn translate(source: &str) -> Result<String, PatternError> {
    let mut translator =
        Translator { source, cursor: Cursor { rest: source }, group: Group::default(), outer: Vec::new() };
    let mut previous_repeat = None;
    while !translator.cursor.rest.is_empty() {
        let start = translator.cursor;
        if let Some(bounds) = translator.cursor.repeat() {
            translator.repeat(bounds, start, previous_repeat.replace(start))?;
        } else {
            previous_repeat = None;
            translator.token()?;
        }
    }
    if !translator.outer.is_empty() {
        return Err(PatternError::new("missing closing )", source));
    }
    Ok(translator.group.finish().within_limits(source)?.text)
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ignore_case: bool,
    multi_line: bool,
    dot_matches_newline: bool,
    ungreedy: bool,
}

/// A translated part of a pattern, with the measurements that the limits apply to.
#[derive(Default)]
struct Piece {
    text: String,
    size: u64,
    depth: u32,
    /// The greatest product of nested repeat counts, or zero if there is none.
    copies: u32,
}

impl Piece {
    fn append(&mut self, other: Piece) {
        self.text.push_str(&other.text);
        self.size = self.size.saturating_add(other.size);
        self.depth = self.depth.max(other.depth);
        self.copies = self.copies.max(other.copies);
    }

    fn within_limits(self, source: &str) -> Result<Piece, PatternError> {
        if self.depth > MAX_DEPTH {
            let limit = Some(format!("{MAX_DEPTH} levels"));
            Err(PatternError { limit, ..PatternError::new("expression nests too deeply", source) })
        } else if self.size > MAX_SIZE {
            let limit = Some(format!("{MAX_SIZE} characters once its repeats and classes are written out"));
            Err(PatternError { limit, ..PatternError::new("expression too large", source) })
        } else {
            Ok(self)
        }
    }
}

/// A group that is still open, or the whole pattern.
#[derive(Default)]
struct Group {
    flags: Flags,
    finished: Piece,
    /// The piece that a repeat would apply to.
    last: Option<Piece>,
}

impl Group {
    fn push(&mut self, piece: Piece) {
        self.flush();
        self.last = Some(piece);
    }

    fn flush(&mut self) {
        if let Some(last) = self.last.take() {
            self.finished.append(last);
        }
    }

    fn start_alternative(&mut self) {
        self.flush();
        self.finished.append(Piece { text: "|".to_owned(), size: 1, ..Piece::default() });
    }

    fn finish(mut self) -> Piece {
        self.flush();
        self.finished
    }
}

struct Translator<'a> {
    source: &'a str,
    cursor: Cursor<'a>,
    group: Group,
    outer: Vec<Group>,
}

impl Translator<'_> {
    /// Reads any token other than a repetition operator.
    fn token(&mut self) -> Result<(), PatternError> {
        let start = self.cursor;
        if self.cursor.eat("(") {
            self.open(start)?;
        } else if self.cursor.eat(")") {
            self.close()?;
        } else if self.cursor.eat("|") {
            self.group.start_alternative();
        } else if self.cursor.eat(r"\Q") {
            let quoted = self.cursor.until(r"\E").unwrap_or_else(|| mem::take(&mut self.cursor.rest));
            for c in quoted.chars() {
                self.push_set(Set::of(c));
            }
        } else if let Some((text, size)) = self.dot_or_assertion() {
            self.group.push(Piece { text: text.to_owned(), size, ..Piece::default() });
        } else {
            let set = class::read(&mut self.cursor)?;
            self.push_set(set);
        }
        Ok(())
    }

    fn dot_or_assertion(&mut self) -> Option<(&'static str, u64)> {
        let Flags { multi_line, dot_matches_newline, .. } = self.group.flags;
        let translations = [
            (".", if dot_matches_newline { "(?s:.)" } else { "." }, WIDE_SIZE),
            ("^", if multi_line { "(?m:^)" } else { "^" }, 1),
            ("$", if multi_line { "(?m:$)" } else { "$" }, 1),
            (r"\A", "^", 1),
            (r"\z", "$", 1),
            (r"\b", r"(?-u:\b)", 1),
            (r"\B", r"(?-u:\B)", 1),
        ];
        for (go, text, size) in translations {
            if self.cursor.eat(go) {
                return Some((text, size));
            }
        }
        None
    }

    fn push_set(&mut self, Set { text, size }: Set) {
        let (text, size) = if self.group.flags.ignore_case { (format!("(?i:{text})"), size + 2) } else { (text, size) };
        self.group.push(Piece { text, size, ..Piece::default() });
    }

    /// Reads the rest of a group's opening, or of a change of flags such as `(?i)`.
    fn open(&mut self, start: Cursor<'_>) -> Result<(), PatternError> {
        let mut flags = self.group.flags;
        if self.cursor.eat("?P<") || self.cursor.eat("?<") {
            let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            if !self.cursor.until(">").is_some_and(is_name) {
                return Err(self.cursor.error_since(start, "invalid named capture"));
            }
        } else if self.cursor.eat("?") {
            match self.read_flags(&mut flags) {
                Some(':') => {}
                Some(')') => {
                    self.group.flags = flags;
                    return Ok(());
                }
                _ => return Err(self.cursor.error_since(start, "invalid or unsupported Perl syntax")),
            }
        }
        self.outer.push(mem::replace(&mut self.group, Group { flags, ..Group::default() }));
        Ok(())
    }

    /// Applies flags such as `i-s`, and returns the character after them.
    fn read_flags(&mut self, flags: &mut Flags) -> Option<char> {
        let mut enable = true;
        let mut previous = None;
        loop {
            let c = self.cursor.next()?;
            match c {
                'i' => flags.ignore_case = enable,
                'm' => flags.multi_line = enable,
                's' => flags.dot_matches_newline = enable,
                'U' => flags.ungreedy = enable,
                '-' if enable => enable = false,
                _ => return (previous != Some('-')).then_some(c),
            }
            previous = Some(c);
        }
    }

    fn close(&mut self) -> Result<(), PatternError> {
        let outer = self.outer.pop().ok_or_else(|| PatternError::new("unexpected )", self.source))?;
        let inner = mem::replace(&mut self.group, outer).finish();
        let piece =
            Piece { text: format!("(?:{})", inner.text), size: inner.size.max(1), depth: inner.depth + 1, ..inner };
        self.group.push(piece.within_limits(self.source)?);
        Ok(())
    }

    /// Applies the repetition operator read since `start`. `previous` is the start of one directly before it, if any.
    fn repeat(&mut self, bounds: Bounds, start: Cursor<'_>, previous: Option<Cursor<'_>>) -> Result<(), PatternError> {
        let Bounds { min, max } = bounds;
        let count = max.unwrap_or(min);
        if count > MAX_COPIES || min > count {
            return Err(self.cursor.error_since(start, "invalid repeat count"));
        }
        let lazy = if self.cursor.eat("?") == self.group.flags.ungreedy { "" } else { "?" };
        if let Some(previous) = previous {
            return Err(self.cursor.error_since(previous, "invalid nested repetition operator"));
        }
        let Some(inner) = self.group.last.take() else {
            return Err(self.cursor.error_since(start, "missing argument to repetition operator"));
        };
        let copies = if max == Some(0) { 0 } else { inner.copies.max(1) * count.max(1) };
        if copies > MAX_COPIES {
            return Err(self.cursor.error_since(start, "invalid repeat count"));
        }
        let max = max.map(|max| max.to_string()).unwrap_or_default();
        let piece = Piece {
            text: format!("(?:{}){{{min},{max}}}{lazy}", inner.text),
            size: (inner.size + 1) * u64::from(count.max(1)),
            depth: inner.depth + 1,
            copies,
        };
        self.group.last = Some(piece.within_limits(self.source)?);
        Ok(())
    }
}
