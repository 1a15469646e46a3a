//! Reads and sets status conditions, whichever type a schema gives them.

use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::json;
use crate::parse::format_time;

const TIME: &str = "lastTransitionTime";

/// A condition that changed just now.
pub fn new<C: DeserializeOwned>(type_name: &str, holds: bool, reason: &str, message: &str) -> C {
    let (status, now) = (if holds { "True" } else { "False" }, format_time(SystemTime::now()));
    json::decode_default(json!({"type": type_name, "status": status, "reason": reason, "message": message, TIME: now}))
}

/// The condition of this type.
pub fn find<'a, C: Serialize>(conditions: &'a [C], type_name: &str) -> Option<&'a C> {
    conditions.iter().find(|condition| json::of(condition)["type"] == type_name)
}

/// apimachinery's `SetStatusCondition`. Returns whether the list has changed.
pub fn set<C: Serialize + DeserializeOwned + PartialEq>(conditions: &mut Vec<C>, condition: C) -> bool {
    let mut new = json::of(&condition);
    let existing = conditions.iter().map(json::of).enumerate().find(|(_, old)| old["type"] == new["type"]);
    let is_set = |time: &Value| time.as_str().is_some_and(|text| !text.is_empty());
    match &existing {
        Some((_, old)) if old["status"] == new["status"] && is_set(&old[TIME]) => new[TIME] = old[TIME].clone(),
        _ if is_set(&new[TIME]) => {}
        _ => new[TIME] = format_time(SystemTime::now()).into(),
    }
    let condition = C::deserialize(new).unwrap_or(condition);
    match existing {
        Some((index, _)) => std::mem::replace(&mut conditions[index], condition) != conditions[index],
        None => {
            conditions.push(condition);
            true
        }
    }
}
