//! Collects the names and constants in a value's rules and combinators, which suggest boundary values to try.

use std::collections::BTreeSet;

use keelgen_model::Rule;
use serde_json::Value;

use crate::schema::canonical::tokens;
use crate::schema::combinators;
use crate::schema::view::View;

#[derive(Clone, Default)]
pub(super) struct Hints {
    /// Words that may be field names.
    pub names: BTreeSet<String>,
    pub texts: Vec<String>,
    pub numbers: Vec<i64>,
}

impl Hints {
    pub fn of(view: &View<'_>) -> Self {
        let mut hints = Self::default();
        hints.add_rules(view.rules());
        hints.add_schemas(&combinators::schemas(view).into());
        hints
    }

    pub fn add_rules<'a>(&mut self, rules: impl IntoIterator<Item = &'a Rule>) {
        for token in rules.into_iter().flat_map(|rule| tokens(rule.expression.text())) {
            if token.starts_with(['\'', '"']) {
                self.add_text(&token.trim_matches(['\'', '"']).replace(r"\\", r"\"));
            } else if let Ok(number) = token.parse() {
                self.add_number(number);
            } else {
                // CEL escapes field names that are not valid identifiers.
                self.names.insert(token.replace("__dash__", "-").replace("__dot__", ".").trim_matches('_').to_owned());
            }
        }
    }

    pub fn add_schemas(&mut self, schemas: &Value) {
        match schemas {
            Value::String(text) => self.add_text(text),
            Value::Number(number) => {
                if let Some(number) = number.as_i64() {
                    self.add_number(number);
                }
            }
            Value::Array(items) => {
                for item in items {
                    self.add_schemas(item);
                }
            }
            Value::Object(members) => {
                for (key, member) in members.iter().filter(|(key, member)| *key != "type" || !member.is_string()) {
                    self.names.insert(key.clone());
                    self.add_schemas(member);
                }
            }
            Value::Null | Value::Bool(_) => {}
        }
    }

    fn add_text(&mut self, text: &str) {
        if !self.texts.iter().any(|known| known == text) {
            self.names.insert(text.to_owned());
            self.texts.push(text.to_owned());
        }
    }

    fn add_number(&mut self, number: i64) {
        for near in [number, number.saturating_add(1), number.saturating_sub(1)] {
            if !self.numbers.contains(&near) {
                self.numbers.push(near);
            }
        }
    }

    /// The numbers, as lengths and counts up to `limit`.
    pub fn sizes(&self, limit: usize) -> impl Iterator<Item = usize> {
        self.numbers.iter().filter_map(|number| usize::try_from(*number).ok()).filter(move |size| *size <= limit)
    }
}
