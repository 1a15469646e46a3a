//! `x-kubernetes-list-map-keys`, which is the one Kubernetes extension that standard keywords can't express.

use std::collections::HashSet;

use jsonschema::paths::Location;
use jsonschema::{Keyword, ValidationError};
use serde_json::{Map, Value};

use super::metered::{Metered, View};

pub(super) const KEYWORD: &str = "x-kubernetes-list-map-keys";

pub(super) fn compile<'a>(
    schema: &'a Map<String, Value>,
    names: &'a Value,
    _: Location,
) -> Result<Box<dyn for<'i> Keyword<'i, Metered>>, ValidationError<'a>> {
    let is_map = schema.get("x-kubernetes-list-type").is_some_and(|list_type| list_type == "map");
    let names = names.as_array().filter(|_| is_map).into_iter().flatten().filter_map(Value::as_str);
    Ok(Box::new(ListKeys(names.map(str::to_owned).collect())))
}

struct ListKeys(Vec<String>);

impl<'i> Keyword<'i, Metered> for ListKeys {
    fn validate(&self, list: View<&'i Value>) -> Result<(), ValidationError<'i>> {
        let message = || format!("has two items with the same `{}`", self.0.join("` and `"));
        if self.is_valid(list) { Ok(()) } else { Err(ValidationError::custom(message())) }
    }

    fn is_valid(&self, View(list): View<&'i Value>) -> bool {
        let (mut items, mut seen) = (list.as_array().into_iter().flatten(), HashSet::new());
        self.0.is_empty() || items.all(|item| seen.insert(Vec::from_iter(self.0.iter().map(|name| &item[name]))))
    }
}
