//! A position in a pattern, with methods that read tokens from it.

use super::PatternError;

/// The part of a pattern that is still unread. A copy serves as a bookmark.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub(super) rest: &'a str,
}

/// The minimum and maximum count of a repetition.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub(super) min: u32,
    pub(super) max: Option<u32>,
}

impl<'a> Cursor<'a> {
    pub(super) fn next(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let c = chars.next()?;
        self.rest = chars.as_str();
        Some(c)
    }

    pub(super) fn eat(&mut self, prefix: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(prefix) else { return false };
        self.rest = rest;
        true
    }

    /// Consumes the text up to and including `end`, and returns what came before it. Consumes nothing if `end` is not
    /// found.
    pub(super) fn until(&mut self, end: &str) -> Option<&'a str> {
        let (before, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(before)
    }

    /// An error that quotes all that was read since `start`.
    pub(super) fn error_since(self, start: Cursor<'_>, problem: &'static str) -> PatternError {
        PatternError::new(problem, start.rest.strip_suffix(self.rest).unwrap_or(start.rest))
    }

    /// Reads a repetition operator, if one is next. A `{` that does not start a valid one is an ordinary character.
    pub(super) fn repeat(&mut self) -> Option<Bounds> {
        let mut ahead = *self;
        let (min, max) = match ahead.next()? {
            '*' => (0, None),
            '+' => (1, None),
            '?' => (0, Some(1)),
            '{' => {
                let min = ahead.count()?;
                let max = if ahead.eat(",") { ahead.count() } else { Some(min) };
                ahead.eat("}").then_some((min, max))?
            }
            _ => return None,
        };
        *self = ahead;
        Some(Bounds { min, max })
    }

    /// Reads a number that has no leading zero.
    fn count(&mut self) -> Option<u32> {
        let (digits, rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
        if digits.is_empty() || (digits.starts_with('0') && digits != "0") {
            return None;
        }
        self.rest = rest;
        Some(digits.parse().unwrap_or(u32::MAX))
    }

    /// Reads one character, plain or escaped. The result is a code point, as an escape may name a surrogate.
    pub(super) fn code_point(&mut self) -> Result<u32, PatternError> {
        let start = *self;
        let escaped = self.eat("\\");
        match self.next() {
            None => Err(self.error_since(start, "trailing backslash at end of expression")),
            Some(c) if escaped => self.escape(c).ok_or_else(|| self.error_since(start, "invalid escape sequence")),
            Some(c) => Ok(c.into()),
        }
    }

    fn escape(&mut self, first: char) -> Option<u32> {
        match first {
            'a' => Some(0x07),
            't' => Some(0x09),
            'n' => Some(0x0a),
            'v' => Some(0x0b),
            'f' => Some(0x0c),
            'r' => Some(0x0d),
            'x' if self.eat("{") => self.braced_hex(),
            'x' => {
                let [high, low] = [self.next(), self.next()].map(|digit| digit?.to_digit(16));
                Some(high? * 16 + low?)
            }
            '0'..='7' => {
                let mut value = first.to_digit(8)?;
                match self.octal_digit() {
                    Some(digit) => value = value * 8 + digit,
                    // A lone digit other than zero would be a back reference.
                    None => return (value == 0).then_some(0),
                }
                Some(self.octal_digit().map_or(value, |digit| value * 8 + digit))
            }
            _ => (first.is_ascii() && !first.is_ascii_alphanumeric()).then_some(first.into()),
        }
    }

    fn octal_digit(&mut self) -> Option<u32> {
        let digit = self.rest.chars().next()?.to_digit(8)?;
        self.next().map(|_| digit)
    }

    fn braced_hex(&mut self) -> Option<u32> {
        let mut value = self.next()?.to_digit(16)?;
        while !self.eat("}") {
            value = value * 16 + self.next()?.to_digit(16)?;
            if value > char::MAX.into() {
                return None;
            }
        }
        Some(value)
    }
}
