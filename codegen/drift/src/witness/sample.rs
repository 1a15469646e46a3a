//! Builds small values that the old side accepts, preferring those that the new side accepts too.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{HashMap, HashSet};

use keelgen_admit::admit;
use keelgen_model::{Api, NodeId};
use keelgen_support::Options;
use keelgen_support::structure::{JsonType, ListType, Structure};
use serde_json::{Map, Value, json};

use super::hints::Hints;
use super::values::{self, edges, scalars};
use crate::schema::both::Both;
use crate::schema::limits::{Measure, sizes};
use crate::schema::view::{ENVELOPE, Hop, Unknown, View};

/// The key that is used for an entry in a generated map.
pub(super) const KEY: &str = "key";
const MAX_ITEMS: usize = 20_000;
/// The maximum approximate size of a value in bytes. Required content can multiply at each level.
const MAX_WEIGHT: usize = 8 << 20;
/// A document deeper than this would not be a useful example.
const MAX_DEPTH: usize = 40;
/// How many values may be tried for one finding. Unlike a timeout, this stops the search deterministically.
const FUEL: usize = 20_000;
/// How many neighbouring values are tried when repairing a value that a rule rejects.
const MAX_REPAIRS: usize = 400;

/// Validates values against single schema nodes. This only guides the search: the final check uses a whole document.
struct Probe<'a> {
    api: &'a Api,
}

impl Probe<'_> {
    fn accepts(&self, view: &View<'_>, value: &Value, stored: Option<&Value>) -> bool {
        // Skip admission here, which would search a long `enum` for a suggestion that is never shown.
        if view.is_declared && stored.is_none() && view.node.keywords.quickly_allows(value) == Some(false) {
            return false;
        }
        let options = stored.into_iter().fold(Options::default(), Options::updating);
        // A node from a rules file has no structure, so it can only validate a scalar.
        let added = view.layers().skip(1).filter(|node| !(value.is_object() || value.is_array() || node.has_rules));
        view.is_declared.then_some(view.node).into_iter().chain(added).all(|node| {
            let api = Api { standard: None, ..self.api.rooted_at(node.id()) };
            admit(&api, value.clone(), &options).value.is_some()
        })
    }
}

pub(super) struct Sampler<'a> {
    old: Probe<'a>,
    new: Probe<'a>,
    known: RefCell<HashMap<(NodeId, NodeId), Option<Value>>>,
    fuel: Cell<usize>,
}

impl<'a> Sampler<'a> {
    pub fn new(old: &'a Api, new: &'a Api) -> Self {
        let [old, new] = [old, new].map(|api| Probe { api });
        Self { old, new, known: RefCell::default(), fuel: Cell::new(FUEL) }
    }

    pub fn refuel(&self) {
        self.fuel.set(FUEL);
    }

    /// Uses fuel for one attempt. Returns false if there is none left.
    pub fn spend(&self) -> bool {
        self.fuel.replace(self.fuel.get().saturating_sub(1)) > 0
    }

    pub fn old_accepts(&self, at: &Both<'_>, value: &Value, stored: Option<&Value>) -> bool {
        self.spend() && self.old.accepts(&at.old, value, stored)
    }

    pub fn new_accepts(&self, at: &Both<'_>, value: &Value, stored: Option<&Value>) -> bool {
        self.new.accepts(&at.new, value, stored)
    }

    /// A minimal value that the old side accepts.
    pub fn smallest(&self, at: &Both<'a>) -> Option<Value> {
        if !(at.old.is_declared && at.new.is_declared) || at.old.has_additions() || at.new.has_additions() {
            return self.find_smallest(at);
        }
        let key = (at.old.node.id(), at.new.node.id());
        if let Some(known) = self.known.borrow().get(&key) {
            return known.clone();
        }
        // Mark the node as in progress. A value that must contain itself has no minimal form.
        self.known.borrow_mut().insert(key, None);
        let found = self.find_smallest(at);
        self.known.borrow_mut().insert(key, found.clone());
        found
    }

    fn find_smallest(&self, at: &Both<'a>) -> Option<Value> {
        if at.hops.len() > MAX_DEPTH || !self.spend() {
            return None;
        }
        match at.json_type() {
            JsonType::Object | JsonType::Array if at.old.node.keywords.allowed().is_empty() => {
                self.repair(at, self.skeleton(at, None)?, &|_| true)
            }
            json_type => self.best(at, scalars(json_type, &at.nodes(), &Hints::of(&at.old)).into_iter()),
        }
    }

    /// The first candidate that both sides accept, or else the first that the old side accepts.
    fn best(&self, at: &Both<'a>, candidates: impl Iterator<Item = Value>) -> Option<Value> {
        let mut first = None;
        for value in candidates.filter(|value| self.old_accepts(at, value, None)) {
            if self.new_accepts(at, &value, None) {
                return Some(value);
            }
            first = first.or(Some(value));
        }
        first
    }

    /// Returns the value if the old side accepts it, or else a valid neighbour that satisfies `keeps`.
    pub fn repair(&self, at: &Both<'a>, value: Value, keeps: &dyn Fn(&Value) -> bool) -> Option<Value> {
        if self.old_accepts(at, &value, None) {
            return Some(value);
        }
        let hints = Hints::of(&at.old);
        let near = |start: &Value| {
            let near = self.within_two_steps(at, start, &hints).filter(|it| keeps(it));
            near.take(MAX_REPAIRS).find(|it| self.old_accepts(at, it, None))
        };
        // The rules may need more fields than two edits can add, so also start from all that they mention.
        let filled = || {
            let mut members = value.as_object()?.clone();
            for name in at.old.node.properties.keys().filter(|it| hints.names.contains(*it) && value.get(it).is_none())
            {
                members.extend(self.smallest(&at.field(name)).map(|member| (name.clone(), member)));
            }
            Some(Value::from(members)).filter(|filled| *filled != value)
        };
        near(&value).or_else(|| {
            let filled = filled()?;
            if keeps(&filled) && self.old_accepts(at, &filled, None) { Some(filled) } else { near(&filled) }
        })
    }

    /// Builds an object or list with only its required content, plus `part` if given.
    pub fn skeleton(&self, at: &Both<'a>, part: Option<(&Hop, Value)>) -> Option<Value> {
        let least = |measure| at.nodes().into_iter().filter_map(|node| sizes(node, measure)[0]).max().unwrap_or(0);
        let mut members = Map::new();
        match part {
            Some((Hop::Items, item)) => return self.list(at, least(Measure::Items), Some(item)),
            None if at.json_type() == JsonType::Array => return self.list(at, least(Measure::Items), None),
            Some((Hop::Field(name), value)) => _ = members.insert(name.clone(), value),
            Some((Hop::Values, value)) => _ = members.insert(KEY.to_owned(), value),
            None => {}
        }
        if at.old.node.is_resource {
            for (name, value) in ENVELOPE.into_iter().zip(self.envelope(at)) {
                members.entry(name).or_insert(value);
            }
        }
        let is_known = |name: &&str| at.old.field(name).is_declared || at.old.unknown() != Unknown::Lost;
        let mut room = MAX_WEIGHT.checked_sub(members.values().map(weight).sum())?;
        for name in at.old.required().into_iter().chain(at.new.required().into_iter().filter(is_known)) {
            let field = at.field(name);
            let is_defaulted_alike = field.old.is_always_defaulted() && field.old.default() == field.new.default();
            if !members.contains_key(name) && !is_defaulted_alike {
                let value = self.smallest(&field)?;
                room = room.checked_sub(weight(&value))?;
                members.insert(name.to_owned(), value);
            }
        }
        Some(self.padded(at, members, least(Measure::Properties)))
    }

    fn envelope(&self, at: &Both<'a>) -> [Value; 3] {
        let name = at.field("metadata").field("name");
        let plain =
            Some(json!("example")).filter(|it| self.old_accepts(&name, it, None) && self.new_accepts(&name, it, None));
        let metadata = json!({"name": plain.or_else(|| self.smallest(&name))});
        match self.old.api.kind.as_ref().filter(|_| at.hops.is_empty()) {
            Some(kind) => [json!(kind.api_version), json!(kind.name), metadata],
            None => [json!("v1"), json!("Example"), metadata],
        }
    }

    /// Adds fields to the object until it has `count` of them.
    pub fn padded(&self, at: &Both<'a>, mut members: Map<String, Value>, count: usize) -> Value {
        if members.len() >= count {
            return members.into();
        }
        let is_open = at.old.node.values().is_some() || at.old.unknown() != Unknown::Lost;
        let free_keys = (0..count.min(MAX_ITEMS)).filter(|_| is_open).map(|index| format!("{KEY}{index}"));
        let mut declared: Vec<_> = at.old.node.properties.keys().cloned().collect();
        declared.sort_by_key(|name| !at.new.node.properties.contains_key(name));
        let (free_value, mut added) = (OnceCell::new(), 0);
        for name in declared.into_iter().chain(free_keys) {
            if members.len() >= count || added > MAX_WEIGHT {
                break;
            } else if !members.contains_key(&name) {
                let smallest = || self.smallest(&at.field(&name));
                let value = if at.old.node.properties.contains_key(&name) {
                    smallest()
                } else {
                    free_value.get_or_init(smallest).clone()
                };
                added += value.as_ref().map_or(0, weight);
                members.extend(value.map(|value| (name, value)));
            }
        }
        members.into()
    }

    /// Builds a list of `count` items that starts with `first`. The items are distinct if either side may require it.
    pub fn list(&self, at: &Both<'a>, count: usize, first: Option<Value>) -> Option<Value> {
        if count <= usize::from(first.is_some()) {
            return Some(Vec::from_iter(first).into());
        }
        let item = at.child(&Hop::Items);
        let first = first
            .or_else(|| self.smallest(&item))
            .filter(|first| count <= MAX_ITEMS.min(MAX_WEIGHT / weight(first)))?;
        let nodes = at.nodes();
        if nodes.iter().all(|node| node.list_type == ListType::Atomic && node.rules.is_empty()) {
            return Some(vec![first; count].into());
        }
        let keys = nodes.iter().flat_map(|node| &node.list_keys).chain(&item.old.node.required);
        let mut keys = keys.chain(item.old.node.properties.keys()).filter(|_| first.is_object());
        let mut items = match keys.find_map(|key| Some((key, self.distinct(&item.field(key), first.get(key), count)?)))
        {
            Some((key, values)) => values.into_iter().map(|value| with(&first, key, Some(value))).collect(),
            None => self.distinct(&item, Some(&first), count).unwrap_or_else(|| vec![first.clone(); count]),
        };
        if let Some(slot) = items.first_mut() {
            slot.clone_from(&first);
        }
        Some(items.into())
    }

    /// Generates `count` distinct scalars.
    fn distinct(&self, at: &Both<'a>, first: Option<&Value>, count: usize) -> Option<Vec<Value>> {
        let (nodes, json_type) = (at.nodes(), at.json_type());
        let (languages, start) = (values::languages(&nodes), self.smallest(at)?);
        let numbered = (1..count * 3).filter_map(|index| match (&start, languages.first()) {
            (Value::Number(start), _) => Some(json!(start.as_i64()?.checked_add(index.try_into().ok()?)?)),
            (Value::String(start), Some(language)) => Some(json!(language.sample(start.len().max(4), index))),
            (Value::String(start), None) => Some(json!(format!("{start}{index}"))),
            _ => None,
        });
        let others = numbered.chain(scalars(json_type, &nodes, &Hints::default()));
        let valid = others.filter(|it| self.old.accepts(&at.old, it, None) && self.new_accepts(at, it, None));
        let mut seen = HashSet::new();
        let values: Vec<_> =
            first.cloned().into_iter().chain(valid).filter(|it| seen.insert(it.clone())).take(count).collect();
        (values.len() == count).then_some(values)
    }

    /// Lists or objects with sizes at the boundaries of the limits.
    pub fn resized(&self, at: &Both<'a>, hints: &Hints) -> Vec<Value> {
        let is_list = at.json_type() == JsonType::Array;
        let mut sizes = edges(&at.nodes(), if is_list { Measure::Items } else { Measure::Properties });
        sizes.extend(hints.sizes(300));
        sizes.sort_unstable();
        sizes.dedup();
        let required =
            at.old.required().into_iter().filter_map(|name| Some((name.to_owned(), self.smallest(&at.field(name))?)));
        let required: Map<_, _> = required.collect();
        let sized =
            |size| if is_list { self.list(at, size, None) } else { Some(self.padded(at, required.clone(), size)) };
        sizes.into_iter().filter_map(sized).collect()
    }
}

/// A rough measure of a value's size, in bytes.
fn weight(value: &Value) -> usize {
    match value {
        Value::Object(members) => 128 + members.iter().map(|(key, member)| key.len() + weight(member)).sum::<usize>(),
        Value::Array(items) => 16 + items.iter().map(weight).sum::<usize>(),
        _ => 16 + value.as_str().map_or(0, str::len),
    }
}

/// Returns a copy of the object with one field set or removed.
pub(super) fn with(object: &Value, name: &str, value: Option<Value>) -> Value {
    let mut members = object.as_object().cloned().unwrap_or_default();
    match value {
        Some(value) => members.insert(name.to_owned(), value),
        None => members.remove(name),
    };
    members.into()
}
