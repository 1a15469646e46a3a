//! Generates values that differ from a given value by one or two edits to the fields that rules mention.

use keelgen_support::structure::{JsonType, Structure};
use serde_json::{Value, json};

use super::hints::Hints;
use super::sample::{KEY, Sampler, with};
use super::values::scalars;
use crate::schema::both::Both;
use crate::schema::view::Hop;

/// The maximum depth of an edit within a value.
const REACH: usize = 5;
/// The maximum number of edits to one field or item, so that it does not crowd out the others.
const EDITS_PER_PART: usize = 40;

impl<'a> Sampler<'a> {
    /// The values after one edit, and then those after two.
    pub fn within_two_steps(&self, at: &Both<'a>, value: &Value, hints: &Hints) -> impl Iterator<Item = Value> {
        let near = self.neighbours(at, value, hints, REACH);
        let is_scalar = !(value.is_object() || value.is_array());
        let starts = if is_scalar { Vec::new() } else { near.clone() };
        near.into_iter().chain(starts.into_iter().flat_map(move |start| self.neighbours(at, &start, hints, REACH)))
    }

    pub fn neighbours(&self, at: &Both<'a>, value: &Value, hints: &Hints, reach: usize) -> Vec<Value> {
        if reach == 0 || !self.spend() {
            return Vec::new();
        }
        let mut near = match value {
            Value::Object(_) if at.json_type() == JsonType::Object => self.edited_objects(at, value, hints, reach),
            Value::Array(items) if at.json_type() == JsonType::Array => self.edited_lists(at, items, hints, reach),
            _ => scalars(at.json_type(), &at.nodes(), hints),
        };
        near.retain(|other| other != value);
        near
    }

    /// The valid edits of a field or item. If it is unset, starts with its minimal value.
    fn edits(&self, at: &Both<'a>, value: Option<&Value>, hints: &Hints, reach: usize) -> Vec<Value> {
        let Some(start) = value.cloned().or_else(|| self.smallest(at)) else { return Vec::new() };
        let near =
            self.neighbours(at, &start, hints, reach - 1).into_iter().filter(|it| self.old_accepts(at, it, None));
        value.is_none().then_some(start).into_iter().chain(near.take(EDITS_PER_PART)).collect()
    }

    fn edited_objects(&self, at: &Both<'a>, object: &Value, hints: &Hints, reach: usize) -> Vec<Value> {
        let is_named = |name: &&str| hints.names.contains(*name);
        let mut names: Vec<_> = at.old.node.properties().map(|(name, _)| name).filter(is_named).collect();
        if at.old.node.values().is_some() {
            names.extend([KEY, "A b"].into_iter().chain(hints.texts.iter().map(String::as_str)));
        } else if names.is_empty() {
            // A rule may compare the object as a whole.
            names.extend(at.old.node.properties().map(|(name, _)| name).take(2));
        }
        let edits_of = |name: &str| {
            let removal = object.get(name).map(|_| None);
            let field = at.field(name);
            let edits = self.edits(&field, object.get(name), hints, reach).into_iter();
            let edits = edits.chain(field.old.node.nullable.then_some(Value::Null)).map(Some);
            removal.into_iter().chain(edits).map(|value| with(object, name, value)).collect()
        };
        let mut near = interleaved(
            names.into_iter().filter(|name| *name != "metadata" || !at.old.node.is_resource).map(edits_of).collect(),
        );
        if at.old.node.is_resource && hints.names.contains("metadata") {
            let lengths = hints.sizes(253).map(|length| "a".repeat(length));
            let names = hints.texts.iter().cloned().chain(lengths);
            near.extend(names.map(|name| with(object, "metadata", Some(json!({"name": name})))));
        } else if at.old.node.values().is_some() {
            near.extend(self.resized(at, hints));
        }
        near
    }

    fn edited_lists(&self, at: &Both<'a>, items: &[Value], hints: &Hints, reach: usize) -> Vec<Value> {
        let edits = self.edits(&at.child(&Hop::Items), items.last(), hints, reach);
        let shorter = items.split_last().map_or(items, |(_, rest)| rest);
        let extended = |start: &[Value], item: &Value| start.iter().chain([item]).cloned().collect::<Value>();
        let mut near = vec![shorter.into()];
        near.extend(items.last().map(|last| extended(items, last)));
        near.extend(edits.iter().flat_map(|edit| [extended(shorter, edit), extended(items, edit)]));
        near.dedup();
        near.extend(self.resized(at, hints));
        near
    }
}

/// The first of each list, then the second of each, and so on.
fn interleaved(lists: Vec<Vec<Value>>) -> Vec<Value> {
    let mut ranked: Vec<_> = lists.into_iter().flat_map(|list| list.into_iter().enumerate()).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, value)| value).collect()
}
