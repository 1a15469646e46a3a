//! Canonical forms for values and schemas that can be written in several equivalent ways.

use std::collections::HashMap;

use keelgen_model::{Keyword, NodeId, NodeRef};
use keelgen_support::json::normalize_numbers;
use keelgen_support::structure::{Additional, JsonType, ListType};
use serde_json::{Map, Value, json};

/// Normalizes the numbers in a value, so that `1.0` becomes `1`.
pub(crate) fn normal(value: &Value) -> Value {
    let mut value = value.clone();
    normalize_numbers(&mut value);
    value
}

/// Sorts the values and removes duplicates.
pub(crate) fn set_of(values: impl IntoIterator<Item = Value>) -> Vec<Value> {
    let mut values = sorted(values);
    values.dedup();
    values
}

/// The values in `these` that are not in `those`.
pub(crate) fn lacking(these: &[Value], those: &[Value]) -> Vec<Value> {
    let those: std::collections::HashSet<_> = those.iter().collect();
    these.iter().filter(|value| !those.contains(value)).cloned().collect()
}

pub(super) fn sorted(values: impl IntoIterator<Item = Value>) -> Vec<Value> {
    let mut values: Vec<_> = values.into_iter().map(|value| normal(&value)).collect();
    values.sort_by_cached_key(Value::to_string);
    values
}

/// Collapses each run of whitespace to one space.
pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Splits a CEL expression into tokens, dropping whitespace and comments. Each operator character is a token.
pub(crate) fn tokens(expression: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::<&str>::new(), expression.trim_start());
    while let Some(first) = rest.chars().next() {
        let is_word = |it: char| it.is_alphanumeric() || it == '_';
        let length = match first {
            '/' if rest.starts_with("//") => {
                rest = rest.split_once('\n').map_or("", |(_, after)| after.trim_start());
                continue;
            }
            '\'' | '"' => {
                let is_raw = |prefix: &&str| ["r", "br", "rb"].contains(&prefix.to_lowercase().as_str());
                string_length(rest, tokens.last().is_some_and(is_raw))
            }
            _ if is_word(first) => rest.find(|it| !is_word(it)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        tokens.push(token);
        rest = after.trim_start();
    }
    tokens
}

/// The length in bytes of the string literal at the start of `text`.
fn string_length(text: &str, is_raw: bool) -> usize {
    let quote = ["'''", "\"\"\"", "'"].into_iter().find(|quote| text.starts_with(quote)).unwrap_or("\"");
    let mut characters = text.char_indices().skip(quote.len());
    while let Some((at, character)) = characters.next() {
        if text[at..].starts_with(quote) {
            return at + quote.len();
        } else if character == '\\' && !is_raw {
            characters.next();
        }
    }
    text.len()
}

pub(crate) fn type_name(json_type: JsonType) -> &'static str {
    match json_type {
        JsonType::Any => "any",
        JsonType::Boolean => "boolean",
        JsonType::Integer => "integer",
        JsonType::Number => "number",
        JsonType::String => "string",
        JsonType::IntOrString => "int-or-string",
        JsonType::Array => "array",
        JsonType::Object => "object",
    }
}

pub(crate) fn list_type_name(list_type: ListType) -> &'static str {
    match list_type {
        ListType::Atomic => "atomic",
        ListType::Set => "set",
        ListType::Map => "map",
    }
}

/// Converts a node to a JSON schema without documentation. Referenced nodes go into `$defs`, to handle cycles.
pub(crate) fn schema_of(node: NodeRef<'_>) -> Value {
    let mut writer = Writer::default();
    let mut schema = writer.expand(node);
    let mut definitions = Map::new();
    while let Some((id, name)) = writer.waiting.pop() {
        definitions.insert(name, writer.expand(node.at(id)).into());
    }
    if !definitions.is_empty() {
        schema.insert("$defs".to_owned(), definitions.into());
    }
    normal(&schema.into())
}

/// The node's keywords that have no subschema, except those that are set to their default.
pub(crate) fn own_keywords(node: NodeRef<'_>) -> Map<String, Value> {
    let rules = node.rules.iter().map(|rule| json!([tokens(rule.expression.text()).join(" "), rule.optional_old_self]));
    let mut keywords = vec![
        ("type", json!((node.json_type != JsonType::Any).then(|| type_name(node.json_type)))),
        ("format", json!(node.format)),
        ("nullable", json!(node.nullable)),
        ("required", set_of(node.required.iter().map(|name| json!(name))).into()),
        ("x-kubernetes-embedded-resource", json!(node.is_resource)),
        ("x-kubernetes-list-type", json!((node.list_type != ListType::Atomic).then(|| list_type_name(node.list_type)))),
        ("x-kubernetes-list-map-keys", set_of(node.list_keys.iter().map(|name| json!(name))).into()),
        ("x-kubernetes-validations", set_of(rules).into()),
    ];
    for keyword in node.keywords.iter() {
        match *keyword {
            Keyword::MinLength(0) | Keyword::MinItems(0) | Keyword::MinProperties(0) => {}
            Keyword::Enum(ref values) => keywords.push(("enum", set_of(values.iter().cloned()).into())),
            _ => keywords.extend(keyword.to_json()),
        }
    }
    let is_set = |value: &Value| !(value.is_null() || *value == false || value.as_array().is_some_and(Vec::is_empty));
    let set = keywords.into_iter().filter(|(_, value)| is_set(value)).map(|(key, value)| (key.to_owned(), value));
    let default = node.default.clone().map(|default| ("default".to_owned(), default));
    set.chain(default).chain(node.ignored.clone()).map(|(key, value)| (key, normal(&value))).collect()
}

#[derive(Default)]
struct Writer {
    names: HashMap<NodeId, String>,
    waiting: Vec<(NodeId, String)>,
}

impl Writer {
    fn node(&mut self, node: NodeRef<'_>) -> Value {
        if !node.is_reference {
            return self.expand(node).into();
        }
        let (id, name) = node.definition.as_ref().map_or((node.id(), "schema"), |it| (it.node, it.name.as_str()));
        if !self.names.contains_key(&id) {
            // A file may have another name on the other side.
            let mut name = if node.definition.as_ref().is_some_and(|it| it.is_file) { "file" } else { name }.to_owned();
            if self.names.values().any(|taken| *taken == name) {
                name = format!("{name} {}", self.names.len());
            }
            self.names.insert(id, name.clone());
            self.waiting.push((id, name));
        }
        let mut schema = own_keywords(node);
        schema.insert("$ref".to_owned(), json!(self.names.get(&id)));
        schema.into()
    }

    fn expand(&mut self, node: NodeRef<'_>) -> Map<String, Value> {
        let mut schema = own_keywords(node);
        let mut put = |key: &str, value: Value| _ = schema.insert(key.to_owned(), value);
        if !node.properties.is_empty() {
            put("properties", node.properties.iter().map(|(name, &id)| (name, self.node(node.at(id)))).collect());
        }
        match node.additional {
            Additional::Values(id) => put("additionalProperties", self.node(node.at(id))),
            Additional::Forbidden => put("additionalProperties", false.into()),
            Additional::Allowed | Additional::Unspecified => {}
        }
        let all = &node.combinators;
        for (key, id) in [("items", node.items), ("not", all.not)] {
            id.into_iter().for_each(|id| put(key, self.node(node.at(id))));
        }
        for (key, ids) in
            [("allOf", &all.all_of), ("anyOf", &all.any_of), ("oneOf", &all.one_of), ("conditions", &node.conditions)]
        {
            if !ids.is_empty() {
                put(key, sorted(ids.iter().map(|&id| self.node(node.at(id)))).into());
            }
        }
        schema
    }
}

#[cfg(test)]
mod tests {
    use super::tokens;

    #[test]
    fn spacing_counts_only_inside_strings() {
        assert_eq!(tokens("self.a>=1 // why\n&& x"), tokens(" self . a >= 1&&x"));
        assert_eq!(
            tokens(r#"'a \' b' + r'\' + """c " // d""""#),
            [r"'a \' b'", "+", "r", r"'\'", "+", r#""""c " // d""""#]
        );
        assert_ne!(tokens("'a b'"), tokens("'a  b'"));
    }
}
