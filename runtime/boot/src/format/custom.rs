//! Merges a cloud-config that the user wrote into the generated one.

use std::path::Path;

use serde_json::{Map, Value};

use crate::jinja::{self, Reader};
use crate::plan::{Addition, Plan, Step, quote};
use crate::yaml::{self, Node};
use crate::{Origin, Problems};

/// The user's cloud-configs, with their `runcmd` entries taken out as steps.
#[derive(Default)]
pub(super) struct Custom {
    /// These run after the plan's steps, and must also succeed before the sentinel file is written.
    pub steps: Vec<Step>,
    documents: Vec<(Value, Origin)>,
}

impl Custom {
    pub fn read(plan: &Plan, problems: &mut Problems) -> Self {
        let mut custom = Self::default();
        for addition in &plan.additions {
            let Addition::CloudConfig(text, origin) = addition else { continue };
            let parsed = parse(&text.0).map_err(|error| format!("the added cloud-config {error}"));
            let Some(mut keys) = problems.accept(origin, parsed) else { continue };
            custom.steps.extend(steps(keys.remove("runcmd").unwrap_or_default(), origin, problems));
            keys.retain(|_, value| !value.is_null());
            for file in keys.get_mut("write_files").and_then(Value::as_array_mut).into_iter().flatten() {
                check_file(file, plan, origin, problems);
            }
            custom.documents.push((keys.into(), origin.clone()));
        }
        custom
    }

    pub fn merge_into(&self, document: &mut Node, reader: &mut Reader<'_>) {
        for (value, origin) in &self.documents {
            merge(document, Node::read(value, origin, reader), "", origin, reader.problems);
        }
    }
}

fn parse(text: &str) -> Result<Map<String, Value>, String> {
    let value = yaml::parse(text).or_else(|error| parse_with_masked_tags(text).ok_or(error)).map_err(|error| {
        let hint = if text.contains("{%") { "; a Jinja statement must lie within one string" } else { "" };
        format!("is not YAML: {error}{hint}")
    })?;
    if text.contains(": !!binary") {
        return Err("has `!!binary` data, which is not kept; drop the tag, and say `encoding: b64` or `gz+b64`".into());
    }
    match value {
        Value::Object(keys) => Ok(keys),
        Value::Null => Ok(Map::new()),
        _ => Err("is not a mapping of keys such as `runcmd`".into()),
    }
}

/// cloud-init evaluates Jinja first, so it accepts `hostname: {{ v1.instance_id }}`, which is not valid YAML.
fn parse_with_masked_tags(text: &str) -> Option<Value> {
    const MARK: char = '\u{e000}';
    let tags = jinja::expressions(text);
    if tags.is_empty() || text.contains(MARK) {
        return None;
    }
    let mark = |index: usize| format!("{MARK}{index}{MARK}");
    let masked = tags.iter().enumerate().fold(text.to_owned(), |text, (index, tag)| text.replace(tag, &mark(index)));
    let restore = |text: &str| {
        let parts = text.split(MARK).enumerate();
        let tag = |part: &str| tags.get(part.parse::<usize>().ok()?).map(String::as_str);
        parts.map(|(position, part)| if position % 2 == 1 { tag(part).unwrap_or(part) } else { part }).collect()
    };
    Some(map_strings(yaml::parse(&masked).ok()?, &restore))
}

fn map_strings(value: Value, map: &dyn Fn(&str) -> String) -> Value {
    match value {
        Value::String(text) => map(&text).into(),
        Value::Array(items) => items.into_iter().map(|item| map_strings(item, map)).collect(),
        Value::Object(keys) => keys.into_iter().map(|(key, item)| (map(&key), map_strings(item, map))).collect(),
        other => other,
    }
}

fn steps(runcmd: Value, origin: &Origin, problems: &mut Problems) -> Vec<Step> {
    if !runcmd.is_array() && !runcmd.is_null() {
        problems.error(origin, "`runcmd` of the added cloud-config must be a list");
    }
    let mut steps = Vec::new();
    for (index, entry) in runcmd.as_array().into_iter().flatten().enumerate() {
        let name = format!("runcmd[{index}]");
        let command = match entry {
            Value::Null => continue,
            Value::String(text) => Some(text.clone()),
            Value::Array(words) => words.iter().map(word).collect::<Option<Vec<_>>>().map(|words| words.join(" ")),
            _ => None,
        };
        match command.filter(|text| !text.contains('\0')) {
            Some(command) => steps.push(Step { name, command, is_required: false, origin: origin.clone() }),
            None => {
                let advice = "must be a string or a list of them; put it in quotes";
                problems.error(origin, format!("`{name}` of the added cloud-config {advice}"));
            }
        }
    }
    steps
}

/// Quotes one argument of a command that is given as a list, and leaves its Jinja expressions unchanged.
fn word(value: &Value) -> Option<String> {
    let Value::String(text) = value else { return value.as_number().map(ToString::to_string) };
    let escaped = |text: &str| text.replace('\'', r"'\''");
    Some(jinja::expressions(text).iter().fold(quote(text), |word, tag| word.replace(&escaped(tag), tag)))
}

fn check_file(file: &mut Value, plan: &Plan, origin: &Origin, problems: &mut Problems) {
    let path = file["path"].as_str().map(Path::new);
    if file["append"] != true && plan.files.iter().any(|known| path == Some(Path::new(&known.path))) {
        let advice = "which this config also writes; keep one of them";
        problems.error(origin, format!("the added cloud-config would replace {}, {advice}", file["path"]));
    }
    if file["append"] == true && file["permissions"].is_null() {
        let advice = "whose mode cloud-init would then set to 0644; give its `permissions`";
        problems.error(origin, format!("the added cloud-config appends to {}, {advice}", file["path"]));
    }
    // An unquoted 0600 was parsed as a number. cloud-init accepts that, but its schema requires a string.
    if let Some(mode) = file["permissions"].as_u64() {
        file["permissions"] = format!("{mode:04o}").into();
    }
}

/// Lists are appended and mappings are merged. Any other added value replaces the existing one.
fn merge(base: &mut Node, added: Node, key: &str, origin: &Origin, problems: &mut Problems) {
    match (base, added) {
        (Node::List(base), Node::List(added)) => base.extend(added),
        (Node::Map(base), Node::Map(added)) => {
            for (key, value) in added {
                match base.iter_mut().find(|(known, _)| *known == key) {
                    Some((_, known)) => merge(known, value, &key.to_string(), origin, problems),
                    None => base.push((key, value)),
                }
            }
        }
        (Node::List(_), _) => problems.error(origin, format!("`{key}` of the added cloud-config must be a list")),
        (Node::Map(_), _) => problems.error(origin, format!("`{key}` of the added cloud-config must be a mapping")),
        (base, added) => *base = added,
    }
}
