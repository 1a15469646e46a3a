//! Finds the placeholders of a file, fills them in, and remembers where they were.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use super::operation::{self, OperationError};
use super::{MAX_NESTING, split_name, too_deep};
use crate::document::source::{MAX_FILE_BYTES, too_large};
use crate::document::{Diagnostic, Source};

/// An operator is listed before any shorter operator that is a prefix of it.
const OPERATORS: [&str; 18] =
    [":=", ":-", ":?", ":+", "=", ":", "##", "#", "%%", "%", "//", "/#", "/%", "/", "^^", "^", ",,", ","];

/// A file as it was before its variables were filled in.
pub(crate) struct Template {
    pub source: Arc<Source>,
    replaced: Vec<Replaced>,
}

/// The bytes of a placeholder, and those of its value in the result.
struct Replaced {
    written: Range<usize>,
    filled: Range<usize>,
}

impl Template {
    /// Maps a byte range of the result back to the template. Any part of a substituted value maps to its whole
    /// placeholder.
    pub fn written(&self, bytes: Range<usize>) -> Range<usize> {
        let last_before = |end| self.replaced[..self.replaced.partition_point(|it| it.filled.start < end)].last();
        let after = |it: &Replaced, offset: usize| it.written.end + offset.saturating_sub(it.filled.end);
        let start = match last_before(bytes.start + 1) {
            Some(it) if bytes.start < it.filled.end => it.written.start,
            other => other.map_or(bytes.start, |it| after(it, bytes.start)),
        };
        start..last_before(bytes.end).map_or(bytes.end, |it| after(it, bytes.end)).max(start)
    }
}

pub(super) fn fill(source: &Arc<Source>, values: &BTreeMap<String, String>) -> Result<Arc<Source>, Diagnostic> {
    let text = source.text();
    let mut run = Substitution { values, source, at: 0, defaulted: BTreeMap::new(), missing: Vec::new() };
    let (mut filled, mut replaced) = (String::with_capacity(text.len()), Vec::new());
    while let Some(distance) = run.rest().find('$') {
        filled.push_str(&run.rest()[..distance]);
        run.at += distance;
        let (written_start, filled_start) = (run.at, filled.len());
        if run.rest().starts_with("${") {
            filled.push_str(&run.placeholder(1, true)?);
        } else {
            filled.push('$');
            run.at += if run.rest().starts_with("$$") { 2 } else { 1 };
        }
        if filled.len() > MAX_FILE_BYTES {
            return Err(run.too_large());
        }
        replaced.push(Replaced { written: written_start..run.at, filled: filled_start..filled.len() });
    }
    filled.push_str(run.rest());

    let Some((_, first)) = run.missing.first() else {
        return Ok(Source::filled(Template { source: source.clone(), replaced }, filled));
    };
    let names: BTreeSet<_> = run.missing.iter().map(|&(name, _)| name).collect();
    let message = format!("no value for {}", Vec::from_iter(names).join(", "));
    Err(Diagnostic::error(message).at(source.locate(first.clone())).help("give one with --var NAME=value"))
}

struct Substitution<'a> {
    values: &'a BTreeMap<String, String>,
    source: &'a Arc<Source>,
    /// How much of the text has been read.
    at: usize,
    /// Whether each variable had a default where it first appeared, which is all that clusterctl looks at.
    defaulted: BTreeMap<&'a str, bool>,
    missing: Vec<(&'a str, Range<usize>)>,
}

impl<'a> Substitution<'a> {
    fn rest(&self) -> &'a str {
        &self.source.text()[self.at..]
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.rest().starts_with(text);
        if is_next {
            self.at += text.len();
        }
        is_next
    }

    /// Reads the next placeholder. If `is_used` is false, its variable does not need a value.
    fn placeholder(&mut self, depth: usize, is_used: bool) -> Result<String, Diagnostic> {
        let start = self.at;
        if depth > MAX_NESTING {
            return Err(self.error(start, too_deep()));
        }
        self.at += "${".len();
        let is_length = self.eat("#");
        let (name, rest) = split_name(self.rest().trim_start());
        let rest = if rest.trim_start().starts_with('}') { rest.trim_start() } else { rest };
        self.at = self.source.text().len() - rest.len();

        let value = self.values.get(name).map_or("", String::as_str);
        let operator = OPERATORS.into_iter().find(|operator| self.rest().starts_with(operator)).unwrap_or_default();
        self.at += operator.len();
        let operands_start = self.at;
        let operands =
            self.operands(operator, depth, is_used && (value.is_empty() || !operation::is_default(operator)))?;
        // clusterctl would use the message of `${NAME:?message}` as a default value. Here it is not one.
        let has_default = operation::is_default(operator) && operator != ":?" && self.at > operands_start;
        if self.rest().is_empty() {
            return Err(self.error(start, "`${` is not closed".to_owned()));
        }
        if !self.eat("}") || name.is_empty() || (is_length && !operator.is_empty()) {
            return Err(self.error(start, "this is not a form of placeholder that clusterctl supports".to_owned()));
        }

        let may_be_unset = match depth {
            1 => *self.defaulted.entry(name).or_insert(has_default),
            _ => has_default || self.defaulted.get(name) == Some(&true),
        };
        let is_missing = !self.values.contains_key(name) && (!may_be_unset || operator == ":?");
        if is_used && (is_missing || (operator == ":?" && value.is_empty())) {
            self.missing.push((name, start..self.at));
        }
        if is_length {
            return Ok(value.len().to_string());
        }
        operation::apply(value, operator, &operands).map_err(|error| match error {
            OperationError::TooLarge => self.too_large(),
            OperationError::Invalid(cause) => self.error(start, cause.to_owned()),
        })
    }

    fn operands(&mut self, operator: &str, depth: usize, is_used: bool) -> Result<Vec<String>, Diagnostic> {
        let (separator, has_escapes) = match operator {
            "" | "^" | "^^" | "," | ",," => return Ok(Vec::new()),
            ":" => (":", false),
            "/" | "//" | "/#" | "/%" => ("/", true),
            _ => return Ok(vec![self.operand("}", false, depth, is_used)?]),
        };
        let mut operands = vec![self.operand(separator, has_escapes, depth, is_used)?];
        if self.eat(separator) {
            // A run of separators counts as one.
            while self.eat(separator) {}
            if !self.rest().starts_with('}') {
                operands.push(self.operand("}", has_escapes, depth, is_used)?);
            }
        }
        Ok(operands)
    }

    /// Reads up to `end` or to the closing brace.
    fn operand(&mut self, end: &str, has_escapes: bool, depth: usize, is_used: bool) -> Result<String, Diagnostic> {
        let mut operand = String::new();
        while let Some(character) = self.rest().chars().next() {
            let rest = self.rest();
            if has_escapes && ["$$", r"\/", r"\\"].iter().any(|escape| rest.starts_with(escape)) {
                operand.push_str(&rest[1..2]);
                self.at += 2;
            } else if rest.starts_with("${") {
                operand.push_str(&self.placeholder(depth + 1, is_used)?);
            } else if character == '}' || rest.starts_with(end) {
                break;
            } else {
                operand.push(character);
                self.at += character.len_utf8();
            }
            if operand.len() > MAX_FILE_BYTES {
                return Err(self.too_large());
            }
        }
        Ok(operand)
    }

    /// The message quotes nothing, as a stray `${` may be part of a password.
    fn error(&self, start: usize, message: String) -> Diagnostic {
        let place = self.source.locate(start..start + "${".len());
        Diagnostic::error(message).at(place).help("write `$$` for a literal `$`")
    }

    fn too_large(&self) -> Diagnostic {
        too_large(&format!("with its variables filled in, {}", self.source.name()))
    }
}
