//! Applies one table to a document.

use serde_json::{Map, Value};

use super::change::{Change, Changed};
use super::converted::{Lost, Sources};
use super::table::{Conversion, Entry};
use crate::path::{Path, Step};
use crate::report::{Problem, Reason, Report};

/// A document after one table. The paths of `lost` and `report` are those of the table's source.
pub(super) struct Applied {
    pub object: Value,
    /// The values that may be lost. Converting the object back shows which really are.
    pub lost: Vec<Lost>,
    pub report: Report,
    pub sources: Sources,
}

/// The result is built anew, and not edited in place, so that fields can swap their places.
pub(super) fn apply(conversion: &Conversion<'_>, document: &Value) -> Applied {
    let (table, object) = (&conversion.table, Value::Null);
    let result = Applied { object, lost: Vec::new(), report: Report::default(), sources: Sources::default() };
    let mut walk = Walk { conversion, document, result };
    walk.carry(document, &Path::default(), Some(&Path::default()), &table.entries.iter().collect::<Vec<_>>());
    let mut result = walk.result;
    result.object["apiVersion"] = table.to.as_str().into();
    for (selector, default) in &table.defaults {
        fill(&mut result.object, &selector.0, default);
    }
    result
}

struct Walk<'a> {
    conversion: &'a Conversion<'a>,
    document: &'a Value,
    result: Applied,
}

impl Walk<'_> {
    /// Converts the value at `source`. It goes to `place` unless one of `entries` is for it.
    fn visit(&mut self, value: &Value, source: &Path, place: Option<&Path>, entries: &[&Entry]) {
        let matching = entries.iter().filter(|entry| entry.from.overlaps(source));
        let (own, below): (Vec<&Entry>, Vec<&Entry>) = matching.partition(|entry| entry.from.0.len() == source.0.len());
        if own.is_empty() {
            self.carry(value, source, place, &below);
        }
        for entry in own {
            let items = entry.from.0.iter().zip(&source.0).filter(|(step, _)| step.is_none()).map(|(_, step)| step);
            let place = entry.to.as_ref().map(|to| to.with_steps(items));
            if let Some(place) = &place {
                self.result.sources.record(place, source);
            }
            match place {
                None if below.is_empty() => self.lose(value, source, Some(entry)),
                Some(place) if entry.change != Change::None => self.change(value, source, &place, entry),
                place => self.carry(value, source, place.as_ref(), &below),
            }
        }
    }

    /// Copies a value to `place`, except for the parts that the entries `below` it are for.
    fn carry(&mut self, value: &Value, source: &Path, place: Option<&Path>, below: &[&Entry]) {
        let (shell, parts): (Value, Vec<_>) = match value {
            Value::Object(members) if !below.is_empty() => {
                (Map::new().into(), members.iter().map(|(name, part)| (Step::Field(name.clone()), part)).collect())
            }
            Value::Array(items) if !below.is_empty() => {
                (vec![Value::Null; items.len()].into(), (0..).map(Step::Index).zip(items).collect())
            }
            _ => (value.clone(), Vec::new()),
        };
        let is_placed = place.is_some_and(|place| self.put(place, shell));
        if !is_placed && parts.is_empty() {
            self.lose(value, source, None);
        }
        for (step, part) in parts {
            let step = Path(vec![step]);
            let place = place.filter(|_| is_placed).map(|place| place.join(&step));
            self.visit(part, &source.join(&step), place.as_ref(), below);
        }
    }

    fn change(&mut self, value: &Value, source: &Path, place: &Path, entry: &Entry) {
        let is_unset = self.conversion.table.empty_is_absent && value == "";
        if value.is_null() || is_unset {
            return;
        }
        let problem = |message| Problem::new(source.clone(), Reason::Invalid, message);
        let Changed { value: changed, is_exact } = match entry.change.apply(value, |it| self.compute(it, source)) {
            Ok(changed) => changed,
            Err(message) => return self.result.report.errors.push(problem(message)),
        };
        let is_placed = changed.is_null() || self.put(place, changed);
        if !is_placed || !is_exact {
            self.lose(value, source, Some(entry));
        }
        self.result.report.warnings.extend(entry.warning.clone().map(problem));
        self.record_parts(value, source, place, &entry.change);
    }

    /// Evaluates an expression for the field at `source`.
    fn compute(&self, index: usize, source: &Path) -> Result<Value, String> {
        let mut path = source.clone();
        let field = path.0.pop();
        let name = field.as_ref().and_then(Step::name).unwrap_or_default();
        let parent = path.find(self.document).unwrap_or_default();
        (self.conversion.evaluate)(index, name, &path, parent)
            .map_err(|error| format!("the expression that converts it fails: {}", error.cause()))
    }

    /// Records where the parts of a value went, if its change gave it another structure.
    fn record_parts(&mut self, value: &Value, source: &Path, place: &Path, change: &Change) {
        let sources = &mut self.result.sources;
        match (change, value) {
            (Change::MapToList, Value::Object(map)) => {
                for (index, name) in map.keys().enumerate() {
                    let (item, source) = (place.index(index), source.join(&Path(vec![Step::Key(name.clone())])));
                    for path in [item.field("name"), item.field("value"), item] {
                        sources.record(&path, &source);
                    }
                }
            }
            (Change::ListToMap, Value::Array(items)) => {
                for (index, item) in items.iter().enumerate().rev() {
                    let name = item["name"].as_str().unwrap_or_default();
                    sources.record(&place.field(name), &source.index(index).field("value"));
                }
            }
            (Change::ValueToList, _) => sources.record(&place.index(0), source),
            _ => {}
        }
    }

    fn lose(&mut self, value: &Value, source: &Path, entry: Option<&Entry>) {
        let is_unset = value.is_null() || (self.conversion.table.empty_is_absent && is_empty(value));
        if !is_unset && entry.is_none_or(|entry| entry.default.as_ref() != Some(value)) {
            let note = entry.and_then(|entry| entry.note.clone());
            self.result.lost.push(Lost { path: source.clone(), value: value.clone(), note });
        }
    }

    /// Writes a value, and creates the objects above it. It returns false if another value is in the way.
    fn put(&mut self, place: &Path, value: Value) -> bool {
        let mut slot = &mut self.result.object;
        for step in &place.0 {
            let next = match step {
                Step::Index(index) => slot.get_mut(index),
                Step::Field(name) | Step::Key(name) => (slot.is_null() || slot.is_object()).then(|| &mut slot[name]),
            };
            let Some(next) = next else { return false };
            slot = next;
        }
        merge(slot, value)
    }
}

/// Adds `value` to what `slot` holds. Where the two disagree, `slot` wins and the result is false.
fn merge(slot: &mut Value, value: Value) -> bool {
    match (slot, value) {
        (slot @ Value::Null, value) => {
            *slot = value;
            true
        }
        (Value::Object(known), Value::Object(members)) => {
            let mut agrees = true;
            for (name, member) in members {
                agrees &= merge(known.entry(name).or_insert(Value::Null), member);
            }
            agrees
        }
        (slot, value) => value.is_null() || *slot == value,
    }
}

/// Sets the field at the end of `steps` in each object that lacks it. It creates no parent.
fn fill(value: &mut Value, steps: &[Option<String>], default: &Value) {
    match (steps, value) {
        ([Some(name)], Value::Object(members)) => _ = members.entry(name).or_insert_with(|| default.clone()),
        ([Some(name), rest @ ..], Value::Object(members)) => {
            if let Some(member) = members.get_mut(name) {
                fill(member, rest, default);
            }
        }
        ([None, rest @ ..], Value::Object(members)) => {
            for member in members.values_mut() {
                fill(member, rest, default);
            }
        }
        ([None, rest @ ..], Value::Array(items)) => {
            for item in items {
                fill(item, rest, default);
            }
        }
        _ => {}
    }
}

pub(super) fn is_empty(value: &Value) -> bool {
    match value {
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        _ => false,
    }
}
