//! A view of a document that allows only so many steps into it, and is empty after that.
//!
//! To explain why no alternative fits, the jsonschema crate evaluates all of them in full. In a recursive schema that
//! takes exponential time and memory, and the crate has no limit of its own.

use std::borrow::Cow;
use std::cell::Cell;

use jsonschema::JsonType;
use jsonschema::json::{Array, Json, Node, NodeIdentity, Object, SerdeJson};
use serde_json::{Map, Number, Value};

thread_local! {
    static STEPS_LEFT: Cell<usize> = const { Cell::new(0) };
}

/// A number of steps that grows with the document.
pub(super) struct Limit {
    pub fixed: usize,
    pub per_value: usize,
}

impl Limit {
    /// Returns `None` if `work` needs more steps, because its result is then about a part of the document.
    pub fn run<'a, T>(&self, document: &'a Value, work: impl FnOnce(View<&'a Value>) -> T) -> Option<T> {
        STEPS_LEFT.set(self.per_value.saturating_mul(size(document)).saturating_add(self.fixed));
        Some(work(View(document))).filter(|_| STEPS_LEFT.get() > 0)
    }
}

fn size(value: &Value) -> usize {
    let members = value.as_object().into_iter().flat_map(Map::values);
    1 + members.chain(value.as_array().into_iter().flatten()).map(size).sum::<usize>()
}

fn step(to: &Value) -> Option<View<&Value>> {
    STEPS_LEFT.set(STEPS_LEFT.get().checked_sub(1)?);
    Some(View(to))
}

pub(super) struct Metered;

#[derive(Clone, Copy)]
pub(super) struct View<T>(pub T);

impl Json for Metered {
    type Node<'a> = View<&'a Value>;
    type PreparedKey = String;
    type StringBuffer = ();

    const ACYCLIC: bool = true;

    fn prepare_key(key: &str) -> String {
        key.to_owned()
    }

    fn with_string_node<T>((): &mut (), text: &str, work: impl FnOnce(View<&Value>) -> T) -> T {
        SerdeJson::with_string_node(&mut (), text, |value| work(View(value)))
    }
}

impl<'a> Node<'a, Metered> for View<&'a Value> {
    type Object = View<&'a Map<String, Value>>;
    type Array = View<&'a [Value]>;
    type Number = &'a Number;

    fn as_object(&self) -> Option<Self::Object> {
        Value::as_object(self.0).map(View)
    }

    fn as_array(&self) -> Option<Self::Array> {
        Value::as_array(self.0).map(|items| View(&items[..]))
    }

    fn as_string(&self) -> Option<Cow<'a, str>> {
        self.0.as_str().map(Cow::Borrowed)
    }

    fn as_number(&self) -> Option<&'a Number> {
        Value::as_number(self.0)
    }

    fn as_boolean(&self) -> Option<bool> {
        self.0.as_bool()
    }

    fn is_null(&self) -> bool {
        Value::is_null(self.0)
    }

    fn json_type(&self) -> JsonType {
        Node::<SerdeJson>::json_type(&self.0)
    }

    fn to_value(&self) -> Cow<'a, Value> {
        Cow::Borrowed(self.0)
    }

    fn identity(&self) -> Option<NodeIdentity> {
        Node::<SerdeJson>::identity(&self.0)
    }
}

impl<'a> Object<'a, Metered> for View<&'a Map<String, Value>> {
    type Node = View<&'a Value>;
    type MemberName = &'a str;
    type MembersIter = Box<dyn Iterator<Item = (&'a str, Self::Node)> + 'a>;

    fn len(&self) -> usize {
        self.0.len()
    }

    fn get(&self, key: &String) -> Option<Self::Node> {
        step(self.0.get(key)?)
    }

    fn members(&self) -> Self::MembersIter {
        Box::new(self.0.iter().map_while(|(key, member)| Some((key.as_str(), step(member)?))))
    }
}

impl<'a> Array<'a, Metered> for View<&'a [Value]> {
    type Node = View<&'a Value>;
    type ElementsIter = std::iter::MapWhile<std::slice::Iter<'a, Value>, fn(&Value) -> Option<View<&Value>>>;

    fn len(&self) -> usize {
        self.0.len()
    }

    fn elements(&self) -> Self::ElementsIter {
        self.0.iter().map_while(step)
    }
}
