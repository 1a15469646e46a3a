//! Checks the fields that the scale subresource reads. These requirements apply whatever the schema says.

use serde_json::Value;

use crate::check::At;
use crate::kind::Scale;
use crate::path::Path;
use crate::report::{Problem, Reason};

pub(super) fn is_count(int: i64) -> bool {
    (0..=i32::MAX.into()).contains(&int)
}

pub(super) fn check(scale: Scale<'_>, object: &Value, at: At<'_>) {
    let is_count = |value: &Value| value.as_i64().is_some_and(is_count);
    let require = |field: &str, holds: &dyn Fn(&Value) -> bool, what: &str| {
        let path = field.split('.').skip(1).fold(Path::default(), |path, name| path.field(name));
        // The server's accessor ignores an absent or null parent, but fails on a parent that is not an object.
        let found = path.0.iter().try_fold(object, |value, step| match value {
            Value::Object(members) => step.name().and_then(|name| members.get(name)).ok_or(true),
            parent => Err(parent.is_null()),
        });
        if !found.map_or_else(|is_absent| is_absent, holds) {
            let message = format!("must be {what}, as the scale subresource reads it");
            at.push(Problem { field: field.to_owned(), ..Problem::new(path, Reason::Invalid, message) });
        }
    };
    for field in [scale.spec_replicas, scale.status_replicas] {
        require(field, &is_count, "an integer from 0 to 2147483647");
    }
    if let Some(field) = scale.label_selector {
        require(field, &Value::is_string, "a string");
    }
}
