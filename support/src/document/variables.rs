//! clusterctl's `${VARIABLE}` placeholders, which are replaced in the text before it is parsed.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

use super::source::{MAX_BYTES, too_large};
use super::{Diagnostic, Source, hints};
use crate::path::Path;

/// How deep defaults may hold further placeholders.
const MAX_NESTING: usize = 16;

/// The values of variables.
#[derive(Clone, Default)]
pub struct Variables(BTreeMap<String, String>);

impl Variables {
    /// Sets a variable, replacing any earlier value.
    pub fn set(&mut self, name: impl Into<String>, value: impl Into<String>) {
        self.0.insert(name.into(), value.into());
    }

    /// Sets the variables of a YAML map, or of `NAME=value` lines. Values are taken as they are written.
    pub fn load(&mut self, source: &Arc<Source>) -> Result<(), Diagnostic> {
        // Any of them may be a password.
        self.load_either(source).map_err(|error| Diagnostic { secret: true, ..error })
    }

    fn load_either(&mut self, source: &Arc<Source>) -> Result<(), Diagnostic> {
        let lines = || {
            source
                .text()
                .lines()
                .zip(1..)
                .flat_map(|(line, number)| line.split('\r').map(move |it| (it.trim(), number)))
        };
        let settings = || lines().filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
        if settings().next().is_none_or(|(line, _)| assignment(line).is_none()) {
            return self.load_yaml(source);
        }
        for (line, number) in settings() {
            let error = || Diagnostic::error("expected NAME=value").at(source.locate_line(number, 1));
            let (name, value) = assignment(line).ok_or_else(error)?;
            self.set(name, value);
        }
        Ok(())
    }

    fn load_yaml(&mut self, source: &Arc<Source>) -> Result<(), Diagnostic> {
        for document in source.documents() {
            let document = document?;
            if !document.value.is_object() {
                let place = document.origin.locate(&Default::default());
                return Err(Diagnostic::error("expected a YAML map, or NAME=value lines").at(place));
            }
            for (key, value) in document.value.as_object().into_iter().flatten() {
                let [written_key, written] = document.origin.spelling(&Path::default().field(key));
                let name =
                    if matches!(key.as_str(), "true" | "false") { written_key.trim_matches(['"', '\'']) } else { key };
                match value {
                    Value::String(text) => self.set(name, text),
                    // JSON is YAML too.
                    Value::Array(_) | Value::Object(_) => self.set(name, value.to_string()),
                    Value::Null if !written.eq_ignore_ascii_case("null") => self.set(name, ""),
                    // So that `1.30` does not become 1.3.
                    _ => self.set(name, written),
                }
            }
        }
        Ok(())
    }

    /// The source with every placeholder replaced, or one error for all the variables that have no value.
    pub fn substitute(&self, source: &Arc<Source>) -> Result<Arc<Source>, Diagnostic> {
        let (defaulted, missing, replaced) = Default::default();
        let mut run = Substitution { values: &self.0, source, defaulted, missing, replaced };
        let text = run.expand(0..source.text().len(), 0)?;
        let Some((_, first)) = run.missing.first() else {
            return Ok(Source::filled(Template { source: source.clone(), replaced: run.replaced }, text));
        };
        let names: BTreeSet<_> = run.missing.iter().map(|&(name, _)| name).collect();
        let message = format!("no value for {}", names.into_iter().collect::<Vec<_>>().join(", "));
        Err(hints::discreet(Diagnostic::error(message).at(source.locate(first.clone())), "")
            .help("give one with --var NAME=value"))
    }
}

/// Shows the names alone, as values may be secret.
impl fmt::Debug for Variables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(text.len()))
}

fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, rest) = split_name(line.strip_prefix("export ").unwrap_or(line).trim_start());
    let value = rest.trim_start().strip_prefix('=').filter(|_| !name.is_empty())?.trim_start();
    // As in a shell, a comment starts with a `#` that follows white space outside quotes.
    let comments = value.match_indices('#').map(|(at, _)| &value[..at]).filter(|it| it.ends_with([' ', '\t']));
    let mut readings = comments.map(str::trim_end).chain([value]);
    let unquoted =
        |reading| ['"', '\''].iter().find_map(|&quote| str::strip_prefix(reading, quote)?.strip_suffix(quote));
    Some((name, readings.clone().find_map(unquoted).or_else(|| readings.next())?))
}

/// A file as it was before its variables were filled in.
pub(super) struct Template {
    pub source: Arc<Source>,
    replaced: Vec<Replaced>,
}

/// The bytes of a placeholder, and those of its value in the result.
struct Replaced {
    written: Range<usize>,
    filled: Range<usize>,
}

impl Template {
    /// The bytes that these of the result came from. A part of a value stands for its whole placeholder.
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

struct Substitution<'a> {
    values: &'a BTreeMap<String, String>,
    source: &'a Arc<Source>,
    /// Whether each variable had a default where it first appeared, which is all that clusterctl looks at.
    defaulted: BTreeMap<&'a str, bool>,
    missing: Vec<(&'a str, Range<usize>)>,
    replaced: Vec<Replaced>,
}

impl<'a> Substitution<'a> {
    fn expand(&mut self, bytes: Range<usize>, depth: usize) -> Result<String, Diagnostic> {
        let (text, mut at) = (&self.source.text()[..bytes.end], bytes.start);
        let mut expanded = String::with_capacity(bytes.len());
        while let Some(dollar) = text[at..].find('$').map(|offset| at + offset) {
            expanded.push_str(&text[at..dollar]);
            let start = expanded.len();
            if text[dollar..].starts_with("${") {
                let unclosed = || self.error(dollar..dollar + 2, "`${` is not closed".to_owned());
                at = dollar + placeholder_length(&text[dollar..]).ok_or_else(unclosed)?;
                expanded.push_str(&self.placeholder(dollar..at, depth)?);
            } else {
                expanded.push('$');
                at = dollar + if text[dollar..].starts_with("$$") { 2 } else { 1 };
            }
            if expanded.len() > MAX_BYTES {
                return Err(self.too_large());
            } else if depth == 0 {
                self.replaced.push(Replaced { written: dollar..at, filled: start..expanded.len() });
            }
        }
        Ok(expanded + &text[at..])
    }

    fn placeholder(&mut self, bytes: Range<usize>, depth: usize) -> Result<String, Diagnostic> {
        if depth > MAX_NESTING {
            return Err(self.error(bytes, format!("placeholders are nested deeper than the limit of {MAX_NESTING}")));
        }
        let inside = self.source.text()[bytes.start + 2..bytes.end - 1].trim_start();
        let (name, operation) = split_name(inside.strip_prefix('#').unwrap_or(inside));
        let default = [":=", ":-", "="].iter().find_map(|operator| operation.strip_prefix(operator));
        let has_default = *self.defaulted.entry(name).or_insert(default.is_some_and(|default| !default.is_empty()));
        if !has_default && !self.values.contains_key(name) {
            self.missing.push((name, bytes.clone()));
        }
        let value = self.values.get(name).map_or("", String::as_str);
        let result = match default {
            _ if name.is_empty() => None,
            Some(default) if value.is_empty() => {
                Some(self.expand(bytes.end - 1 - default.len()..bytes.end - 1, depth + 1)?)
            }
            Some(_) => Some(value.to_owned()),
            None if inside.starts_with('#') => operation.is_empty().then(|| value.len().to_string()),
            None if growth(value, operation) > MAX_BYTES => return Err(self.too_large()),
            None => transform(value, operation.trim_end()),
        };
        result.ok_or_else(|| {
            self.error(bytes.clone(), format!("`{}` is no placeholder that is supported", &self.source.text()[bytes]))
        })
    }

    fn error(&self, bytes: Range<usize>, message: String) -> Diagnostic {
        let error = Diagnostic::error(message).at(self.source.locate(bytes));
        hints::discreet(error, "").help("write `$$` for a `$` that is to stay")
    }

    fn too_large(&self) -> Diagnostic {
        too_large(&format!("with its variables filled in, {}", self.source.name()))
    }
}

/// The length of the placeholder that `text` starts with.
fn placeholder_length(text: &str) -> Option<usize> {
    let mut open = 0;
    for (offset, brace) in text.match_indices(['{', '}']) {
        match brace {
            "{" => open += usize::from(text[..offset].ends_with('$')),
            _ if open == 1 => return Some(offset + 1),
            _ => open -= 1,
        }
    }
    None
}

/// How many bytes an operation that replaces every match would put in.
fn growth(value: &str, operation: &str) -> usize {
    let operands = operation.strip_prefix("//").and_then(|operands| operands.trim_start_matches('/').split_once('/'));
    operands.map_or(0, |(from, to)| value.matches(from).count().saturating_mul(to.len()))
}

/// Bash's forms for case, substrings, trimming and replacing. Wildcards are not supported.
fn transform(value: &str, operation: &str) -> Option<String> {
    let (first, rest) = value.split_at(value.ceil_char_boundary(1));
    let operand = operation.trim_start_matches(['#', '%']);
    Some(match operation {
        "" => value.to_owned(),
        "^" => first.to_uppercase() + rest,
        "," => first.to_lowercase() + rest,
        "^^" => value.to_uppercase(),
        ",," => value.to_lowercase(),
        _ if operation.contains(['*', '?', '[', '$']) => return None,
        _ if operation.starts_with('#') => value.strip_prefix(operand).unwrap_or(value).to_owned(),
        _ if operation.starts_with('%') => value.strip_suffix(operand).unwrap_or(value).to_owned(),
        _ if operation.starts_with('/') => {
            let operands = operation.trim_start_matches('/');
            let (from, to) = operands.split_once('/').unwrap_or((operands, ""));
            value.replacen(from, to, if operation.starts_with("//") { usize::MAX } else { 1 })
        }
        _ => {
            let mut numbers = operation.strip_prefix(':')?.split(':').map(|number| number.trim().parse::<usize>());
            let (start, length) = (numbers.next()?.ok()?, numbers.next().unwrap_or(Ok(usize::MAX)).ok()?);
            value.chars().skip(start).take(length).collect()
        }
    })
}
