//! Converts generated types to [`Value`]s, for the parts of a rule that can't be compiled to plain Rust.

use serde::Serialize;

use super::{Budget, Result, Value};
use crate::shape::Shape;
use crate::structure::Structure;
use crate::{IntOrString, json};

/// How many steps of work it costs to convert one JSON value.
const STEPS_PER_PART: usize = 2;

/// Converts a typed value to a CEL value.
pub fn view<'a>(budget: &Budget, value: &impl Serialize, shape: impl Structure<'a>) -> Result<Value> {
    convert(budget, value, shape)?.read().cloned()
}

/// Converts a typed value that may be absent to a CEL optional.
pub fn view_optional(budget: &Budget, value: Option<&impl Serialize>, shape: &Shape) -> Result<Value> {
    value.map(|value| convert(budget, value, shape)).transpose().map(Value::optional)
}

/// Converts typed items that a rule has selected to a CEL list. `shape` describes one item.
pub fn view_list(budget: &Budget, items: &[impl Serialize], shape: &Shape) -> Result<Value> {
    items.iter().map(|item| convert(budget, item, shape)).collect::<Result<Vec<_>>>().map(Value::list)
}

fn convert<'a>(budget: &Budget, value: &impl Serialize, shape: impl Structure<'a>) -> Result<Value> {
    let json = json::of(value);
    budget.step(steps(&json))?;
    Ok(Value::of(&json, shape))
}

fn steps(json: &json::Value) -> usize {
    STEPS_PER_PART
        + match json {
            json::Value::String(text) => text.len() / 64,
            json::Value::Array(items) => items.iter().map(steps).sum(),
            json::Value::Object(members) => members.iter().map(|(name, member)| name.len() / 64 + steps(member)).sum(),
            _ => 0,
        }
}

impl From<&IntOrString> for Value {
    fn from(value: &IntOrString) -> Self {
        match value {
            IntOrString::Int(number) => Self::Int(*number),
            IntOrString::String(text) => text.as_str().into(),
        }
    }
}
