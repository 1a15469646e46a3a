//! Evaluates Jinja tags at render time, using the same kind of data that cloud-init gives to its templates.

use std::sync::Arc;

use keelgen_support::document::{Diagnostic, Source};
use minijinja::value::Serde;
use minijinja::{Environment, ErrorKind, UndefinedBehavior};
use serde_json::{Map, Value};

use super::text::{Piece, Text};
use crate::Hidden;

/// The limit on evaluation steps. It is enough for any reasonable template, and stops a runaway loop.
const FUEL: u64 = 100_000;

/// What cloud-init knows about one machine: the content of its `instance-data.json`.
#[derive(Clone, Debug)]
pub struct InstanceData(Hidden<Map<String, Value>>);

impl InstanceData {
    /// Adds the aliases that cloud-init adds: `a_b` for a key `a-b`, and the keys of `v1` at the top level.
    fn new(data: Map<String, Value>) -> Self {
        let mut data = with_aliases(data);
        if let Some(Value::Object(standard)) = data.get("v1").cloned() {
            for (key, value) in standard {
                data.entry(key).or_insert(value);
            }
        }
        Self(Hidden(data))
    }

    /// Reads a file of JSON or YAML.
    pub fn read(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        let document = source.documents().next().transpose().map_err(|mut error| {
            error.secret = true;
            error
        })?;
        match document.map(|document| document.value) {
            Some(Value::Object(data)) => Ok(Self::new(data)),
            _ => Err(Diagnostic::error(format!("{} must hold a map with keys such as `ds` and `v1`", source.name()))),
        }
    }

    pub(super) fn defines(&self, name: &str) -> bool {
        self.0.0.contains_key(name)
    }

    /// Evaluates the tags in `text`. An error gives only its kind, because the details may quote a secret.
    pub(super) fn render(&self, text: &Text) -> Result<String, String> {
        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        environment.set_fuel(Some(FUEL));
        environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        // Literals are passed as data, so that nothing in them can be read as syntax.
        let (mut source, mut literals) = (String::new(), Vec::new());
        for piece in text.pieces() {
            match piece {
                Piece::Tag(tag) => source.push_str(tag),
                Piece::Literal(literal) => {
                    source.push_str(&format!("{{{{ keelgen_literals[{}] }}}}", literals.len()));
                    literals.push(literal.as_str());
                }
            }
        }
        let mut context = self.0.0.clone();
        context.insert("keelgen_literals".to_owned(), literals.into());
        environment.render_str(&source, Serde(&context)).map_err(|error| match error.kind() {
            ErrorKind::OutOfFuel => format!("it takes more than the limit of {FUEL} steps"),
            kind => kind.to_string(),
        })
    }
}

fn with_aliases(data: Map<String, Value>) -> Map<String, Value> {
    let mut result = Map::new();
    for (key, value) in data {
        let value = match value {
            Value::Object(inner) => Value::Object(with_aliases(inner)),
            other => other,
        };
        if key.contains(['-', '.']) {
            result.entry(key.replace(['-', '.'], "_")).or_insert_with(|| value.clone());
        }
        result.insert(key, value);
    }
    result
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::jinja::scan::scan;

    fn resolve(source: &str) -> Result<String, String> {
        let data = json!({"v1": {"local-hostname": "n1.example"}, "ds": {"meta_data": {"ips": ["a", "b"]}}});
        let data = InstanceData::new(data.as_object().unwrap().clone());
        data.render(&scan(source, Some(&data)).text)
    }

    #[test]
    fn resolves_what_cloud_init_would() {
        assert_eq!(resolve("{{ local_hostname.split('.')[0] | upper }} {{ .Id }}\n").unwrap(), "N1 {{ .Id }}\n");
        assert_eq!(resolve("{% for ip in ds.meta_data.ips %}\n<{{ ip }}>\n{% endfor %}\n").unwrap(), "<a>\n<b>\n");
        assert_eq!(resolve("{{ ds.meta_data.zone | default('z') }}").unwrap(), "z");
    }

    #[test]
    fn a_value_that_keeps_doubling_hits_the_step_limit() {
        let source = format!("{{% set a = v1.local_hostname %}}{}", "{% set a = a ~ a %}".repeat(50));
        assert_eq!(resolve(&source).unwrap_err(), "it takes more than the limit of 100000 steps");
    }

    #[test]
    fn a_missing_key_is_an_error() {
        assert_eq!(resolve("{{ ds.meta_data.zone }}").unwrap_err(), "undefined value");
    }
}
