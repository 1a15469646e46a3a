//! Where each value of a document stands. This is a second, lighter parse, made only when a line is needed.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use granit_parser::{Event, Parser, ScalarStyle, Span};

use super::{scalar, yaml};
use crate::path::{Path, Step};

/// The bytes that stand for a value, which for a member of an object are those of its key.
#[derive(Clone, Debug, Default)]
pub(super) struct Place {
    bytes: Range<usize>,
    parts: Option<Arc<Parts>>,
}

#[derive(Debug, Default)]
struct Parts {
    items: Vec<Place>,
    members: HashMap<String, Place>,
}

impl Place {
    /// The places in one document that has been read before, so that its limits are known to hold.
    pub fn of(text: &str) -> Self {
        let events = Parser::new_from_str(text).map_while(Result::ok);
        let mut finder =
            Finder { events: events.filter(|(event, _)| yaml::is_structural(event)), anchors: HashMap::new() };
        finder.events.next().map(|(event, span)| finder.node(&event, &span)).unwrap_or_default()
    }

    /// The bytes of the value at `path`, or else of the last value on the way there.
    pub fn find(&self, path: &Path) -> Range<usize> {
        let mut place = self;
        for step in &path.0 {
            let part = place.parts.as_ref().and_then(|parts| match step {
                Step::Field(key) | Step::Key(key) => parts.members.get(key),
                Step::Index(index) => parts.items.get(*index),
            });
            let Some(part) = part else { break };
            place = part;
        }
        place.bytes.clone()
    }
}

struct Finder<I> {
    events: I,
    anchors: HashMap<usize, Place>,
}

impl<'a, I: Iterator<Item = (Event<'a>, Span)>> Finder<I> {
    fn node(&mut self, event: &Event<'a>, span: &Span) -> Place {
        let parts = match event {
            Event::Alias { anchor_id, .. } => self.anchors.get(anchor_id).and_then(|place| place.parts.clone()),
            Event::SequenceStart { .. } => {
                Some(Arc::new(Parts { items: std::iter::from_fn(|| self.next_node()).collect(), ..Parts::default() }))
            }
            Event::MappingStart { .. } => Some(Arc::new(self.mapping())),
            _ => None,
        };
        let place = Place { bytes: yaml::bytes(span), parts };
        if let Some(anchor) = event.anchor_id() {
            self.anchors.insert(anchor, place.clone());
        }
        place
    }

    /// The next value, unless its list or mapping ends.
    fn next_node(&mut self) -> Option<Place> {
        let (event, span) = self.events.next().filter(|(event, _)| event.is_node())?;
        Some(self.node(&event, &span))
    }

    fn mapping(&mut self) -> Parts {
        let mut members = HashMap::new();
        while let Some((event, span)) = self.events.next().filter(|(event, _)| event.is_node()) {
            let key = self.node(&event, &span);
            let value = self.next_node().unwrap_or_default();
            let name = match event.scalar() {
                Some(("<<", ScalarStyle::Plain { .. })) => {
                    let listed = value.parts.iter().flat_map(|parts| &parts.items);
                    for parts in listed.chain([&value]).filter_map(|source| source.parts.as_ref()) {
                        for (name, place) in &parts.members {
                            members.entry(name.clone()).or_insert_with(|| place.clone());
                        }
                    }
                    None
                }
                Some((text, ScalarStyle::Plain { .. })) => scalar::resolve(text).and_then(scalar::key_text),
                quoted => quoted.map(|(text, _)| text.to_owned()),
            };
            members.extend(name.map(|name| (name, Place { bytes: key.bytes, parts: value.parts })));
        }
        Parts { members, ..Parts::default() }
    }
}
