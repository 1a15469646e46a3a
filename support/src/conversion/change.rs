//! The ways in which a value changes between versions.

use serde_json::{Map, Value, json};

use crate::format::time::{format_go_duration, parse_duration_with_days};

const NANOSECONDS_PER_SECOND: i128 = 1_000_000_000;

/// How a value changes on its way to another version.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Change {
    /// It stays as it is.
    #[default]
    None,
    /// A map becomes a list of `{name, value}`, sorted by name.
    MapToList,
    /// A list of `{name, value}` becomes a map. Of items with the same name, the last one wins.
    ListToMap,
    /// A Go duration becomes a number of seconds that fits an `int32`.
    DurationToSeconds32,
    /// A Go duration becomes a number of seconds.
    DurationToSeconds64,
    /// A number of seconds becomes a Go duration.
    SecondsToDuration,
    /// A value becomes a list of that one value.
    ValueToList,
    /// A list becomes its first item.
    ListToValue,
    /// These strings are replaced, and other strings stay as they are.
    Replace(Vec<(String, String)>),
    /// The CEL expression with this index computes the value.
    Computed(usize),
}

/// A value after its change. Null stands for an absent value.
pub(super) struct Changed {
    pub value: Value,
    /// False if the new value may say less than the old one. Converting it back then decides.
    pub is_exact: bool,
}

impl Change {
    /// A change that replaces these strings.
    pub fn replace(pairs: &[(&str, &str)]) -> Self {
        Self::Replace(pairs.iter().map(|&(from, to)| (from.to_owned(), to.to_owned())).collect())
    }

    /// The new value, or the end of a message. `compute` evaluates an expression by its index.
    pub(super) fn apply(
        &self,
        value: &Value,
        compute: impl FnOnce(usize) -> Result<Value, String>,
    ) -> Result<Changed, String> {
        let (value, is_exact) = match (self, value) {
            (Self::None, _) => (value.clone(), true),
            (Self::MapToList, Value::Object(map)) => {
                (map.iter().map(|(name, value)| json!({"name": name, "value": value})).collect(), true)
            }
            (Self::ListToMap, Value::Array(items)) => list_to_map(items),
            (Self::DurationToSeconds32, Value::String(text)) => seconds(text, i32::MAX.into(), "68 years")?,
            (Self::DurationToSeconds64, Value::String(text)) => seconds(text, i64::MAX.into(), "an int64 can hold")?,
            (Self::SecondsToDuration, _) => (duration(value)?.into(), true),
            (Self::ValueToList, _) => (json!([value]), true),
            (Self::ListToValue, Value::Array(items)) => (items.first().cloned().unwrap_or_default(), items.len() < 2),
            (Self::Replace(pairs), _) => match pairs.iter().find(|(from, _)| value == from) {
                Some((_, to)) => (to.as_str().into(), false),
                None => (value.clone(), false),
            },
            (Self::Computed(index), _) => (compute(*index)?, false),
            _ => return Err("has the wrong type".to_owned()),
        };
        Ok(Changed { value, is_exact })
    }
}

fn list_to_map(items: &[Value]) -> (Value, bool) {
    let (mut map, mut is_exact) = (Map::new(), true);
    for item in items {
        match (item["name"].as_str(), item.get("value")) {
            (Some(name), Some(value)) => {
                let is_new = map.insert(name.to_owned(), value.clone()).is_none();
                is_exact &= is_new && item.as_object().is_some_and(|members| members.len() == 2);
            }
            _ => is_exact = false,
        }
    }
    (map.into(), is_exact)
}

/// A fraction is rounded away from zero, because zero often means "no limit".
fn seconds(text: &str, most: i128, limit: &str) -> Result<(Value, bool), String> {
    let nanoseconds = parse_duration_with_days(text).ok_or("is not a duration such as 30m or 24h")?;
    let fraction = nanoseconds % NANOSECONDS_PER_SECOND;
    let seconds = nanoseconds / NANOSECONDS_PER_SECOND + fraction.signum();
    match i64::try_from(seconds) {
        Ok(fitting) if seconds.abs() <= most => Ok((fitting.into(), fraction == 0)),
        _ => Err(format!("is longer than {limit}")),
    }
}

fn duration(seconds: &Value) -> Result<String, String> {
    let seconds = seconds.as_i64().ok_or("has the wrong type")?;
    if i64::try_from(i128::from(seconds) * NANOSECONDS_PER_SECOND).is_err() {
        return Err("is longer than the 292 years that a duration can hold".to_owned());
    }
    Ok(format_go_duration(seconds))
}
