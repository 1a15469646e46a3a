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

/// Fields that do not reach the node.
const UNREAD: [&str; 4] = ["annotations", "patches", "status", "variables"];

pub(crate) fn check(value: &Value, origin: &Origin, problems: &mut Problems) {
    match value {
        // sshd hands the `command` option of a key to a shell.
        Value::String(text) if !text.contains("command=\"") => {
            if let Some(name) = first_name(text) {
                let advice = format!("give --var {name}=VALUE, or to keep the text, write `$${{` and give --var-env");
                problems.error(&origin.hidden(), format!("nothing on the node expands ${{{name}}}; {advice}"));
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                check(item, &origin.index(index), problems);
            }
        }
        Value::Object(members) => {
            for (key, member) in members {
                if !LEFT_TO_THE_NODE.iter().any(|ending| key.ends_with(ending)) && !UNREAD.contains(&key.as_str()) {
                    check(member, &origin.join(Step::Field(key.clone())), problems);
                }
            }
        }
        _ => {}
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
