//! Finds the position of each value in a document. This second, lighter parse runs only when a line is needed.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use granit_parser::{Event, ScalarStyle, Span};

use super::{Location, Source, scalar, yaml};
use crate::path::{Path, Step};

/// The positions of the values in one document.
#[derive(Debug)]
pub(super) struct Places {
    root: Place,
    /// The ranges that an excerpt hides unless it is about them: every scalar value, and all text outside this
    /// document.
    values: Vec<ValueRange>,
}

/// The position of one value.
#[derive(Clone, Debug, Default)]
pub(super) struct Place {
    /// The bytes to point at. For a field of an object, these are the bytes of its key.
    pub bytes: Range<usize>,
    /// The bytes of the value itself, if it is a scalar.
    pub scalar: Range<usize>,
    parts: Option<Arc<Parts>>,
}

#[derive(Debug, Default)]
struct Parts {
    items: Vec<Place>,
    members: HashMap<String, Place>,
}

/// A value's range in the original file, and the range of its nearest enclosing key in the text that was parsed.
#[derive(Debug)]
struct ValueRange {
    bytes: Range<usize>,
    key: Option<Range<usize>>,
}

impl Places {
    /// Parses a document again. It has been read once already, so it is known to be within the limits.
    pub fn of(source: &Source, bytes: Range<usize>) -> Self {
        let events = yaml::parser(&source.text()[bytes.clone()]).map_while(Result::ok);
        let events = events.filter(|(event, _)| yaml::is_structural(event));
        let mut finder = Finder { source, start: bytes.start, events, anchors: HashMap::new(), values: Vec::new() };
        finder.note(0..bytes.start, None);
        let nowhere = Place { bytes: bytes.start..bytes.start, ..Place::default() };
        let root = finder.next_node(None).unwrap_or(nowhere);
        // A few texts are valid JSON but not valid YAML. All of such a document is hidden.
        let end = if finder.events.next().is_some() { bytes.end } else { bytes.start };
        finder.values.retain(|value| value.bytes.start < source.written(end..end).start);
        finder.note(source.text().len() - source.text()[end..].trim_start().len()..source.text().len(), None);
        Self { root, values: finder.values }
    }

    /// Returns the position of the value at `path`, or of its nearest ancestor that exists.
    pub fn find(&self, path: &Path) -> &Place {
        let mut place = &self.root;
        for step in &path.0 {
            let part = place.parts.as_ref().and_then(|parts| match step {
                Step::Field(key) | Step::Key(key) => parts.members.get(key),
                Step::Index(index) => parts.items.get(*index),
            });
            let Some(part) = part else { break };
            place = part;
        }
        place
    }

    /// The bytes near a place that belong to other fields.
    pub fn others_near(&self, place: &Place, at: &Location) -> Box<[Range<usize>]> {
        let window = at.window();
        let near = self.values[self.values.partition_point(|value| value.bytes.end <= window.start)..].iter();
        let is_own = |value: &&ValueRange| {
            value.key.as_ref().is_some_and(|key| *key == place.bytes || value.bytes.start == at.offset)
        };
        let others = near.take_while(|value| value.bytes.start < window.end).filter(|value| !is_own(value));
        others.map(|value| value.bytes.clone()).collect()
    }
}

struct Finder<'s, I> {
    source: &'s Source,
    start: usize,
    events: I,
    anchors: HashMap<usize, Place>,
    values: Vec<ValueRange>,
}

impl<'a, I: Iterator<Item = (Event<'a>, Span)>> Finder<'_, I> {
    fn note(&mut self, bytes: Range<usize>, key: Option<&Range<usize>>) {
        let name = key.and_then(|key| self.source.text().get(key.clone())).unwrap_or_default();
        let is_public = matches!(name.trim_matches('"'), "apiVersion" | "kind");
        // The span of a block scalar includes the next line's indentation.
        let bytes = bytes.start..bytes.start + self.source.text().get(bytes).unwrap_or_default().trim_end().len();
        if !bytes.is_empty() && !is_public {
            self.values.push(ValueRange { bytes: self.source.written(bytes), key: key.cloned() });
        }
    }

    fn node(&mut self, event: &Event<'a>, span: &Span, key: Option<&Range<usize>>) -> Place {
        let mut place = Place { bytes: yaml::bytes(self.start, span), ..Place::default() };
        match event {
            Event::Alias { anchor_id, .. } => {
                place = Place { bytes: place.bytes, ..self.anchors.get(anchor_id).cloned().unwrap_or_default() };
            }
            Event::SequenceStart { .. } => {
                let items = std::iter::from_fn(|| self.next_node(key)).collect();
                place.parts = Some(Arc::new(Parts { items, ..Parts::default() }));
            }
            Event::MappingStart { .. } => place.parts = Some(Arc::new(self.mapping())),
            _ => place.scalar = place.bytes.clone(),
        }
        if let Some(anchor) = event.anchor_id() {
            self.anchors.insert(anchor, place.clone());
        }
        place
    }

    /// Reads the next value under `key`. Returns `None` at the end of the list or mapping.
    fn next_node(&mut self, key: Option<&Range<usize>>) -> Option<Place> {
        let (event, span) = self.events.next().filter(|(event, _)| event.is_node())?;
        if event.scalar().is_some() {
            self.note(yaml::bytes(self.start, &span), key);
        }
        Some(self.node(&event, &span, key))
    }

    fn mapping(&mut self) -> Parts {
        let mut members = HashMap::new();
        while let Some((event, span)) = self.events.next().filter(|(event, _)| event.is_node()) {
            let key = self.node(&event, &span, None);
            let value = self.next_node(Some(&key.bytes)).unwrap_or_default();
            let name = match event.scalar() {
                Some(("<<", ScalarStyle::Plain { .. })) => {
                    let listed = value.parts.iter().flat_map(|parts| parts.items.iter().rev());
                    for parts in listed.chain([&value]).filter_map(|source| source.parts.as_ref()) {
                        members.extend(parts.members.clone());
                    }
                    None
                }
                Some((text, ScalarStyle::Plain { .. })) => scalar::resolve(text).and_then(scalar::key_text),
                quoted => quoted.map(|(text, _)| text.to_owned()),
            };
            // In plain data, a key such as `on` keeps its spelling.
            if let Some((text, _)) = event.scalar().filter(|(text, _)| name.as_ref().is_some_and(|name| name != text)) {
                members.insert(text.to_owned(), Place { bytes: key.bytes.clone(), ..value.clone() });
            }
            if let Some(name) = name {
                members.insert(name, Place { bytes: key.bytes, ..value });
            }
        }
        Parts { members, ..Parts::default() }
    }
}
