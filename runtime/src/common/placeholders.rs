//! Finds clusterctl's `${NAME}` placeholders that were left unfilled where nothing on the node would expand them.

use keelgen_boot::{Origin, Problems};
use keelgen_support::Step;
use serde_json::Value;

/// How the names of fields end that hold commands, or text that a command may fill in.
const LEFT_TO_THE_NODE: [&str; 11] = [
    "Commands",
    "Args",
    "args",
    "content",
    "Contents",
    "Configuration",
    "additionalConfig",
    "additionalUserData",
    "bootstrapConfig",
    "k0s",
    "k8sdProxyDaemonSet",
];

/// Fields that do not reach the node, or are checked once a patch has put them in a config.
const UNREAD: [&str; 4] = ["annotations", "patches", "status", "variables"];

pub(crate) fn check(document: &Value, root: &Origin, problems: &mut Problems) {
    let is_exempt = |name: &str| is_left_to_the_node(name) || UNREAD.contains(&name);
    for (text, origin) in strings(document, root) {
        // sshd hands the `command` option of a key to a shell.
        if let Some(name) = first_name(text)
            && !text.contains("command=\"")
            && !origin.path.0.iter().filter_map(Step::name).any(is_exempt)
        {
            let name = if origin.is_secret() { "NAME" } else { name };
            let advice = format!("give --var {name}=VALUE, or to keep the text, write `$${{` and give --var-env");
            problems.error(&origin.hidden(), format!("nothing on the node expands ${{{name}}}; {advice}"));
        }
    }
}

/// Whether `document` seems to be a template of clusterctl that has not been filled in.
pub(crate) fn is_in(document: &Value) -> bool {
    let is_exempt = |name: &str| is_left_to_the_node(name) || name == "patches";
    let strings = strings(document, &Origin::default());
    strings
        .iter()
        .any(|(text, at)| first_name(text).is_some() && !at.path.0.iter().filter_map(Step::name).any(is_exempt))
}

fn is_left_to_the_node(field: &str) -> bool {
    LEFT_TO_THE_NODE.iter().any(|ending| field.ends_with(ending))
}

/// Every string in `value`, with its place.
pub(crate) fn strings<'a>(value: &'a Value, origin: &Origin) -> Vec<(&'a str, Origin)> {
    match value {
        Value::String(text) => vec![(text, origin.clone())],
        Value::Array(items) => items.iter().zip(0..).flat_map(|(item, at)| strings(item, &origin.index(at))).collect(),
        Value::Object(members) => members.iter().flat_map(|(key, it)| strings(it, &origin.entry(key))).collect(),
        _ => Vec::new(),
    }
}

/// The variable of the first placeholder in `text`.
pub(crate) fn first_name(text: &str) -> Option<&str> {
    text.split("${").skip(1).find_map(|rest| {
        let rest = rest.trim_start();
        let (name, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?);
        let is_name = name.starts_with(|c: char| !c.is_ascii_digit());
        (is_name && after.contains('}')).then_some(name)
    })
}
