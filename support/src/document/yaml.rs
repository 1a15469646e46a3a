//! Builds values from the events of a YAML stream.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use base64::Engine;
use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, Span, StrInput, Tag};
use serde_json::Value;

use super::{Diagnostic, Document, MAX_DEPTH, Origin, Source, scalar};
use crate::json::Object;

/// What the aliases of one file may expand to, counting bytes of text and this much for each value.
const MAX_ALIAS_BYTES: usize = 256 << 20;
const BYTES_PER_VALUE: usize = 128;

pub(super) fn is_well_formed(text: &str) -> bool {
    Parser::new_from_str(text).all(|event| event.is_ok())
}

pub(super) fn documents(source: &Arc<Source>) -> impl Iterator<Item = Result<Document, Diagnostic>> {
    let parser = Parser::new_from_str(source.text());
    let mut reader = Some(Reader { source, parser, anchors: HashMap::new(), size: 0, copied: 0, deepest: 0 });
    std::iter::from_fn(move || {
        let document = reader.as_mut()?.document().transpose();
        if !matches!(document, Some(Ok(_))) {
            reader = None;
        }
        document
    })
}

pub(super) fn bytes(span: &Span) -> Range<usize> {
    span.byte_range().unwrap_or_default()
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, Anchored>,
    /// The size of all that has been built, of what has been copied for anchors, and the greatest depth so far.
    size: usize,
    copied: usize,
    deepest: usize,
}

struct Anchored {
    value: Value,
    size: usize,
    height: usize,
}

impl<'a> Reader<'a> {
    fn document(&mut self) -> Result<Option<Document>, Diagnostic> {
        self.anchors.clear();
        let (first, span) = loop {
            match self.next()? {
                (Event::StreamEnd { .. }, _) => return Ok(None),
                (event, span) if event.is_node() => break (event, span),
                _ => {}
            }
        };
        // From the start of the line, so that the text still parses by itself.
        let start = self.source.text()[..bytes(&span).start].rfind('\n').map_or(0, |newline| newline + 1);
        let value = self.node(first, &span, 0)?;
        let end = bytes(&self.next()?.1).end;
        Ok(Some(Document { value, origin: Origin::new(self.source, start..end.max(start)) }))
    }

    fn next(&mut self) -> Result<(Event<'a>, Span), Diagnostic> {
        loop {
            match self.parser.next_event() {
                // Comments come as events if another crate turns that feature of the parser on.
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
        self.check_limits(span)?;
        let value = match event {
            Event::Scalar { value, style, tag, .. } => self.scalar(&value, style, tag.as_deref(), span)?,
            Event::SequenceStart { .. } => self.sequence(depth)?,
            Event::MappingStart { .. } => self.mapping(depth)?,
            Event::Alias { anchor_id, .. } => {
                let anchored = self.anchors.get(&anchor_id);
                let Anchored { value, size, height } =
                    anchored.ok_or_else(|| self.error(span, "an alias is inside the value that it names"))?;
                (self.size, self.copied, self.deepest) = (self.size + size, self.copied + size, depth + height);
                self.check_limits(span)?;
                value.clone()
            }
            _ => return Err(self.error(span, "invalid YAML: a value was expected")),
        };
        if let Some(anchor) = anchor {
            let (size, height) = (self.size - size_before, self.deepest - depth);
            self.copied += size;
            self.check_limits(span)?;
            self.anchors.insert(anchor, Anchored { value: value.clone(), size, height });
        }
        self.deepest = self.deepest.max(deepest_before);
        Ok(value)
    }

    fn check_limits(&self, span: &Span) -> Result<(), Diagnostic> {
        if self.deepest > MAX_DEPTH {
            Err(self.error(span, format!("values are nested deeper than the limit of {MAX_DEPTH} levels")))
        } else if self.copied > MAX_ALIAS_BYTES {
            Err(self.error(span, format!("aliases expand to more than the limit of {} MiB", MAX_ALIAS_BYTES >> 20)))
        } else {
            Ok(())
        }
    }

    fn scalar(&mut self, text: &str, style: ScalarStyle, tag: Option<&Tag>, span: &Span) -> Result<Value, Diagnostic> {
        self.size += text.len();
        let is_tagged = |name| tag.is_some_and(|tag| tag.is_yaml_core_schema_tag(name));
        if is_tagged("binary") {
            let bytes = base64::engine::general_purpose::STANDARD.decode(text.replace(['\n', ' '], ""));
            return Ok(String::from_utf8_lossy(&bytes.map_err(|_| self.error(span, "invalid base64"))?).into());
        }
        if ["null", "bool", "int", "float"].into_iter().any(is_tagged)
            || (tag.is_none() && matches!(style, ScalarStyle::Plain { .. }))
        {
            let not_json =
                || self.error(span, format!("`{text}` is a number that JSON can't hold")).help("put it in quotes");
            return scalar::resolve(text).ok_or_else(not_json);
        }
        Ok(text.into())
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
        let (mut members, mut merged) = (Object::new(), Vec::new());
        loop {
            let (event, key_span) = self.next()?;
            if matches!(event, Event::MappingEnd { .. }) {
                break;
            }
            let is_merge = matches!(event.scalar(), Some(("<<", ScalarStyle::Plain { .. })));
            let key = scalar::key_text(self.node(event, &key_span, depth + 1)?);
            let key = key.ok_or_else(|| self.with_template_hint(self.error(&key_span, "a key must be a string")))?;
            let (event, span) = self.next()?;
            match self.node(event, &span, depth + 1)? {
                Value::Array(sources) if is_merge => merged.extend(sources.into_iter().map(|it| (it, span))),
                source if is_merge => merged.push((source, span)),
                _ if members.contains_key(&key) => {
                    let error = self.error(&key_span, format!("the key `{key}` appears twice"));
                    return Err(error.help("keep one of them; if a new document starts here, put `---` before it"));
                }
                value => _ = members.insert(key, value),
            }
        }
        for (source, span) in merged {
            let Value::Object(source) = source else { return Err(self.error(&span, "`<<` can only merge mappings")) };
            source.into_iter().for_each(|(key, value)| _ = members.entry(key).or_insert(value));
        }
        Ok(members.into())
    }

    fn error(&self, span: &Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.source.locate(bytes(span)))
    }

    fn syntax_error(&self, error: &ScanError) -> Diagnostic {
        let place = match error.marker().byte_offset() {
            Some(offset) => self.source.locate(offset..offset),
            None => self.source.locate_line(error.marker().line(), error.marker().col() + 1),
        };
        let has_tab = place.line_text().chars().take_while(|it| it.is_whitespace()).any(|it| it == '\t');
        let diagnostic = Diagnostic::error(format!("invalid YAML: {}", error.info())).at(place);
        match error.kind() {
            _ if has_tab => diagnostic.help("indent with spaces: YAML allows no tabs there"),
            ErrorKind::UnknownAnchor => diagnostic.help("put text that starts with `*` in quotes"),
            _ => self.with_template_hint(diagnostic),
        }
    }

    fn with_template_hint(&self, diagnostic: Diagnostic) -> Diagnostic {
        match diagnostic.location.as_ref().map(|place| place.line_text()).unwrap_or_default() {
            line if line.contains("${") => diagnostic.help("fill in `${VARIABLE}` with --var, --var-file or --var-env"),
            line if line.contains("{{") => {
                diagnostic.help("render a Helm template first, and put other text that starts with `{{` in quotes")
            }
            _ => diagnostic,
        }
    }
}

pub(super) fn is_structural(event: &Event<'_>) -> bool {
    event.is_node()
        || matches!(
            event,
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } | Event::DocumentEnd { .. } | Event::StreamEnd { .. }
        )
}
