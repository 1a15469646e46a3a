//! Maps, and the objects of a document, which rules see as maps.

use std::cmp::Ordering;

use super::{Error, Result, Value, escape, unescape};

/// A map's entries, sorted by key.
#[derive(Debug)]
pub struct Map {
    pub(super) entries: Vec<(Value, Value)>,
    pub(super) kind: MapKind,
    /// The zero values that reading an unset protobuf field returns. `has` is still false for such a field.
    pub(super) zeros: Vec<(String, Value)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MapKind {
    /// Made by a rule.
    Computed,
    /// A document's `additionalProperties`.
    Document,
    /// A document's `properties`: rules escape their names, and see null and undeclared members as absent.
    Object,
}

impl Map {
    pub(super) fn computed(entries: impl IntoIterator<Item = (Value, Value)>) -> Self {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.reverse();
        let mut map = Self::new(entries, MapKind::Computed);
        map.entries.dedup_by(|(a, _), (b, _)| key_order(a, b).is_eq());
        map
    }

    pub(super) fn new(mut entries: Vec<(Value, Value)>, kind: MapKind) -> Self {
        entries.sort_by(|(a, _), (b, _)| key_order(a, b));
        Self { entries, kind, zeros: Vec::new() }
    }

    /// The keys and their values.
    pub fn entries(&self) -> &[(Value, Value)] {
        &self.entries
    }

    pub(super) fn member(&self, name: &str) -> Option<&Value> {
        // Most names differ in length, which makes this the quicker way for a struct.
        if self.entries.len() <= 16 {
            return self.entries.iter().find(|(key, _)| key.as_str() == Some(name)).map(|(_, value)| value);
        }
        self.search(|key| key.as_str().map_or(Ordering::Less, |key| key.cmp(name)))
    }

    pub(super) fn entry(&self, wanted: &Value) -> Option<&Value> {
        self.search(|key| key_order(key, wanted))
    }

    fn search(&self, order: impl Fn(&Value) -> Ordering) -> Option<&Value> {
        let position = self.entries.binary_search_by(|(key, _)| order(key)).ok()?;
        self.entries.get(position).map(|(_, value)| value)
    }

    /// Looks up a name as it is written in a rule, which for an object's property is the escaped form.
    pub(super) fn find_name(&self, name: &str) -> Result<Option<&Value>> {
        let found = match self.kind {
            MapKind::Object => unescape(name)
                .and_then(|name| self.member(&name))
                .filter(|value| !matches!(value, Value::Null | Value::Undeclared(_))),
            _ => self.member(name),
        };
        found.map(Value::read).transpose()
    }

    pub(super) fn zero(&self, name: &str) -> Option<&Value> {
        let name = unescape(name)?;
        self.zeros.iter().find(|(field, _)| *field == name).map(|(_, zero)| zero)
    }

    /// Looks up a key of any type.
    pub(super) fn find(&self, key: &Value) -> Result<Option<&Value>> {
        match key {
            Value::String(name) => self.find_name(name),
            _ if self.kind == MapKind::Computed => Ok(self.entry(key)),
            _ => Err(Error::no_overload()),
        }
    }

    /// Returns a stored key as rules see it, which for an object's property is the escaped form.
    pub(super) fn escaped_key(&self, key: &Value) -> Value {
        let escaped = key.as_str().filter(|_| self.kind == MapKind::Object).and_then(escape);
        escaped.map_or_else(|| key.clone(), Value::from)
    }
}

/// A total order of keys, in which equal numbers of different types are one key, and strings come last.
pub(super) fn key_order(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::String(a), Value::String(b)) => a.cmp(b),
        (Value::String(_), _) => Ordering::Greater,
        (_, Value::String(_)) => Ordering::Less,
        (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
        _ => match (whole_number(a), whole_number(b)) {
            (None, None) => format!("{a:?}").cmp(&format!("{b:?}")),
            (a, b) => a.cmp(&b),
        },
    }
}

pub(super) fn whole_number(value: &Value) -> Option<i128> {
    match *value {
        Value::Int(number) => Some(number.into()),
        Value::Uint(number) => Some(number.into()),
        Value::Double(number) if number.fract() == 0.0 && number.abs() < 2e19 => Some(number as i128),
        _ => None,
    }
}

/// A value that can be the key of a sorted collection.
pub(super) struct Key(pub(super) Value);

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        key_order(&self.0, &other.0)
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Key {}
