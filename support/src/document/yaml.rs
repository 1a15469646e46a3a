//! Builds values from the events of a YAML stream.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use base64::Engine;
use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, Span, StrInput, Tag};
use serde_json::Value;

use super::allowance::{Allowance, OBJECT_COST};
use super::{Diagnostic, Document, Origin, Source, Syntax, hints, scalar};
use crate::json::Object;

/// How deep lists and objects may nest.
const MAX_DEPTH: usize = 120;
/// The limit on the expanded size of a file's aliases. Each value counts as its text plus `BYTES_PER_VALUE`.
const MAX_ALIAS_BYTES: usize = 256 << 20;
const BYTES_PER_VALUE: usize = 128;

pub(super) fn parser(text: &str) -> Parser<'_, StrInput<'_>> {
    Parser::new_from_str_with_options(text, granit_parser::options! { emit_comments: false })
}

pub(super) fn is_well_formed(text: &str) -> bool {
    parser(text).all(|event| event.is_ok())
}

/// The documents of a section, up to its first error.
pub(super) fn documents(
    source: &Arc<Source>,
    section: Range<usize>,
    syntax: Syntax,
    allowance: &mut Allowance,
) -> Vec<Result<Document, Diagnostic>> {
    let (parser, start) = (parser(&source.text()[section.clone()]), section.start);
    let mut reader = Reader { source, start, syntax, parser, anchors: HashMap::new(), size: 0, allowance, deepest: 0 };
    let (mut documents, mut previous_end) = (Vec::new(), start);
    while documents.last().is_none_or(Result::is_ok)
        && let Some(document) = reader.document(previous_end).transpose()
    {
        documents.push(document.inspect(|it| previous_end = it.origin.excerpt.bytes.end));
    }
    documents
}

/// Converts a span to a byte range of the source. `start` is the offset at which parsing began.
pub(super) fn bytes(start: usize, span: &Span) -> Range<usize> {
    let bytes = span.byte_range().unwrap_or_default();
    start + bytes.start..start + bytes.end
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    start: usize,
    syntax: Syntax,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Anchored>,
    allowance: &'a mut Allowance,
    /// The size of all that has been built, and the greatest depth so far.
    size: usize,
    deepest: usize,
}

struct Anchored {
    value: Value,
    size: usize,
    height: usize,
}

impl<'a> Reader<'a> {
    fn document(&mut self, previous_end: usize) -> Result<Option<Document>, Diagnostic> {
        self.anchors.clear();
        let (first, span) = loop {
            match self.next()? {
                (Event::StreamEnd { .. }, _) => return Ok(None),
                (event, span) if event.is_node() => break (event, span),
                _ => {}
            }
        };
        // The document's text must give the same value when it is parsed again on its own. It begins at the start of
        // the first node's line, unless it needs a directive, or the tag or `|` of a scalar, from a line above.
        let above = self.source.text().get(previous_end..bytes(self.start, &span).start).unwrap_or_default();
        let needs_above = first.scalar().is_some() || above.split(['\n', '\r']).any(|line| line.starts_with("%TAG"));
        let start = previous_end + above.rfind(['\n', '\r']).filter(|_| !needs_above).map_or(0, |at| at + 1);
        let value = self.node(first, &span, 0)?;
        let end = bytes(self.start, &self.next()?.1).end;
        Ok(Some(Document { value, origin: Origin::new(self.source, start..end.max(start)) }))
    }

    fn next(&mut self) -> Result<(Event<'a>, Span), Diagnostic> {
        loop {
            match self.parser.next_event() {
                Some(Ok((event, span))) if is_structural(&event) => return Ok((event, span)),
                Some(Ok(_)) => {}
                Some(Err(error)) => return Err(self.syntax_error(&error)),
                None => return Err(Diagnostic::error(format!("{} ends too early", self.source.name()))),
            }
        }
    }

    fn node(&mut self, event: Event<'a>, span: &Span, depth: usize) -> Result<Value, Diagnostic> {
        let (anchor, size_before, deepest_before) = (event.anchor_id(), self.size, self.deepest);
        self.deepest = depth;
        self.size += BYTES_PER_VALUE;
        self.check_depth(span)?;
        let cost = if depth == 0 || matches!(event, Event::MappingStart { .. }) { OBJECT_COST } else { 1 };
        self.allowance.spend(cost).map_err(|message| self.error(span, message))?;
        let value = match event {
            Event::Scalar { value, style, tag, .. } => self.scalar(&value, style, tag.as_deref(), span)?,
            Event::SequenceStart { .. } => self.sequence(depth)?,
            Event::MappingStart { .. } => self.mapping(depth)?,
            Event::Alias { anchor_id, .. } => {
                let anchored = self.anchors.get(&anchor_id);
                let &Anchored { size, height, .. } =
                    anchored.ok_or_else(|| self.error(span, "an alias is inside the value that it refers to"))?;
                (self.size, self.deepest) = (self.size + size, depth + height);
                self.check_depth(span)?;
                self.pay_for_copy(size, span)?;
                self.anchors[&anchor_id].value.clone()
            }
            _ => return Err(self.error(span, "invalid YAML: a value was expected")),
        };
        if let Some(anchor) = anchor {
            let (size, height) = (self.size - size_before, self.deepest - depth);
            self.pay_for_copy(size, span)?;
            self.anchors.insert(anchor, Anchored { value: value.clone(), size, height });
        }
        self.deepest = self.deepest.max(deepest_before);
        Ok(value)
    }

    fn check_depth(&self, span: &Span) -> Result<(), Diagnostic> {
        if self.deepest > MAX_DEPTH { Err(self.error(span, super::too_deep(MAX_DEPTH))) } else { Ok(()) }
    }

    fn pay_for_copy(&mut self, size: usize, span: &Span) -> Result<(), Diagnostic> {
        if self.allowance.aliased_bytes + size > MAX_ALIAS_BYTES {
            let limit = MAX_ALIAS_BYTES >> 20;
            return Err(self.error(span, format!("aliases expand to more than the limit of {limit} MiB")));
        }
        self.allowance.aliased_bytes += size;
        Ok(())
    }

    fn scalar(&mut self, text: &str, style: ScalarStyle, tag: Option<&Tag>, span: &Span) -> Result<Value, Diagnostic> {
        self.size += text.len();
        let resolved = || {
            let not_json = || self.error(span, "JSON can't hold infinity or NaN");
            let resolve = if self.syntax == Syntax::Plain { scalar::resolve_plain } else { scalar::resolve };
            resolve(text).ok_or_else(|| not_json().help("put it in quotes"))
        };
        let name = tag.and_then(|tag| tag.suffix_in_namespace("tag:yaml.org,2002:"));
        let fits = match name.as_deref() {
            None if tag.is_none() && matches!(style, ScalarStyle::Plain { .. }) => return resolved(),
            Some("binary") => {
                let bytes = base64::engine::general_purpose::STANDARD.decode(text.replace(['\n', ' '], ""));
                return Ok(String::from_utf8_lossy(&bytes.map_err(|_| self.error(span, "invalid base64"))?).into());
            }
            Some("null") => Value::is_null,
            Some("bool") => Value::is_boolean,
            Some("int") => Value::is_i64,
            Some("float") => Value::is_number,
            _ => return Ok(text.into()),
        };
        Some(resolved()?).filter(fits).ok_or_else(|| self.error(span, "the value does not match the type of its tag"))
    }

    fn sequence(&mut self, depth: usize) -> Result<Value, Diagnostic> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                (Event::SequenceEnd { .. }, _) => return Ok(items.into()),
                (event, span) => items.push(self.node(event, &span, depth + 1)?),
            }
        }
    }

    fn mapping(&mut self, depth: usize) -> Result<Value, Diagnostic> {
        // A key may override one that came from a merge (`<<`) without being a duplicate.
        let (mut members, mut merged) = (Object::new(), HashSet::new());
        loop {
            let (event, key_span) = self.next()?;
            if matches!(event, Event::MappingEnd { .. }) {
                return Ok(members.into());
            }
            let is_merge = matches!(event.scalar(), Some(("<<", ScalarStyle::Plain { .. })));
            let spelling = event.scalar().filter(|_| self.syntax == Syntax::Plain).map(|(text, _)| text.to_owned());
            let key = scalar::key_text(self.node(event, &key_span, depth + 1)?);
            let key = spelling.or(key);
            let key = key.ok_or_else(|| with_hint(self.error(&key_span, "a key must be a string"), None))?;
            let (event, span) = self.next()?;
            let is_skipped = matches!(self.syntax, Syntax::Skipping(skipped) if skipped == key)
                && matches!(event, Event::MappingStart { .. })
                && event.anchor_id().is_none();
            let value = if is_skipped { self.skip(depth + 1)? } else { self.node(event, &span, depth + 1)? };
            let sources = match value {
                Value::Array(sources) if is_merge => sources,
                source if is_merge => vec![source],
                _ if members.contains_key(&key) && !merged.remove(&key) => return Err(self.repeated(&key, &key_span)),
                value => {
                    members.insert(key, value);
                    continue;
                }
            };
            // Unlike the YAML standard, kubectl lets a merge replace the keys above it.
            for source in sources.into_iter().rev() {
                let Value::Object(mut source) = source else {
                    return Err(self.error(&span, "only mappings can be merged"));
                };
                if self.syntax == Syntax::Plain {
                    source.retain(|key, _| !members.contains_key(key) || merged.contains(key));
                }
                merged.extend(source.keys().filter(|key| !members.contains_key(*key)).cloned());
                members.extend(source);
            }
        }
    }

    /// Passes over the rest of a mapping. Values with an anchor are still built, because an alias may need them.
    fn skip(&mut self, outer_depth: usize) -> Result<Value, Diagnostic> {
        let mut depth = outer_depth + 1;
        while depth > outer_depth {
            match self.next()? {
                (event, span) if event.anchor_id().is_some() => _ = self.node(event, &span, depth)?,
                (Event::MappingStart { .. } | Event::SequenceStart { .. }, _) => depth += 1,
                (Event::MappingEnd { .. } | Event::SequenceEnd { .. }, _) => depth -= 1,
                _ => {}
            }
        }
        Ok(Object::new().into())
    }

    fn repeated(&self, key: &str, span: &Span) -> Diagnostic {
        self.error(span, format!("the key `{key}` appears twice")).help(match key {
            "true" | "false" => "kubectl reads keys such as `y`, `no` and `on` as booleans; put them in quotes",
            _ => "keep one of them; if a new document starts here, put `---` before it",
        })
    }

    fn error(&self, span: &Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.source.locate(bytes(self.start, span)))
    }

    fn syntax_error(&self, error: &ScanError) -> Diagnostic {
        let offset = self.start + error.marker().byte_offset().unwrap_or_default();
        let place = self.source.locate(offset..offset);
        match error.kind() {
            // The parser looks ahead, so it may reach its own depth limit before we reach ours.
            ErrorKind::RecursionLimitExceeded => Diagnostic::error(super::too_deep(MAX_DEPTH)).at(place),
            kind => with_hint(Diagnostic::error(format!("invalid YAML: {}", error.info())).at(place), Some(kind)),
        }
    }
}

fn with_hint(error: Diagnostic, kind: Option<&ErrorKind>) -> Diagnostic {
    let help = error.location.as_ref().and_then(|place| hints::for_syntax(kind, place));
    Diagnostic { help: help.map(str::to_owned), ..error }
}

pub(super) fn is_structural(event: &Event<'_>) -> bool {
    event.is_node()
        || matches!(
            event,
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } | Event::DocumentEnd { .. } | Event::StreamEnd { .. }
        )
}
