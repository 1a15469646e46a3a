//! Merges one Ignition config into another. Ignition 3 rejects duplicate entries, so they are combined.

use serde_json::Value;

use crate::{Origin, Problems};

/// The lists in `storage` whose entries must all have different paths.
const NODES: [&str; 3] = ["files", "directories", "links"];

/// Generated system configuration files that the user may replace with their own.
const REPLACEABLE: [&str; 2] = ["/etc/ntp.conf", "/etc/ssh/sshd_config"];

pub(super) fn merge(config: &mut Value, addition: Value, origin: &Origin, problems: &mut Problems) {
    let generated: Vec<Value> = entries(config, "files").map(|file| file["path"].clone()).collect();
    for file in entries(&addition, "files").filter(|file| file.get("contents").is_some()) {
        let path = &file["path"];
        if generated.contains(path) && REPLACEABLE.iter().any(|own| path == own) {
            problems.warn(origin, format!("this replaces {path}, which has the config's settings for users or NTP"));
        } else if generated.contains(path) {
            let message = format!("this would replace {path}, which the config also writes; keep one of them");
            problems.error(origin, message);
        }
    }
    merge_value(config, addition, "");
    let mut paths: Vec<_> = NODES.iter().flat_map(|list| entries(config, list)).map(|node| &node["path"]).collect();
    paths.sort_by_key(|path| path.as_str());
    for (path, _) in paths.iter().zip(paths.iter().skip(1)).filter(|(path, next)| path == next) {
        problems.error(origin, format!("{path} cannot be more than one of a file, a directory and a link"));
    }
}

fn entries<'a>(config: &'a Value, list: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    config["storage"][list].as_array().into_iter().flatten()
}

/// The value that identifies an entry of the list `name`.
fn identity<'a>(name: &str, entry: &'a Value) -> Option<&'a Value> {
    match name {
        "files" | "directories" | "links" => entry.get("path"),
        "disks" | "filesystems" => entry.get("device"),
        "units" | "dropins" | "users" | "groups" | "raid" | "luks" if entry.is_object() => entry.get("name"),
        "partitions" => entry.get("number").filter(|number| **number != 0).or(entry.get("label")),
        "groups" | "sshAuthorizedKeys" | "devices" | "shouldExist" | "shouldNotExist" => Some(entry),
        _ => None,
    }
}

fn merge_value(base: &mut Value, over: Value, name: &str) {
    match (base, over) {
        // `contents`, `user` and `group` are replaced as a whole, because their fields depend on each other.
        (Value::Object(base), Value::Object(over)) if !matches!(name, "contents" | "user" | "group") => {
            for (key, value) in over {
                let empty = match value {
                    Value::Array(_) => Value::Array(Vec::new()),
                    Value::Object(_) => Value::Object(serde_json::Map::new()),
                    _ => Value::Null,
                };
                merge_value(base.entry(&key).or_insert(empty), value, &key);
            }
        }
        (Value::Array(base), Value::Array(over)) => {
            for entry in over {
                let key = identity(name, &entry);
                match base.iter_mut().find(|known| key.is_some() && identity(name, known) == key) {
                    Some(known) => merge_value(known, entry, ""),
                    None => base.push(entry),
                }
            }
        }
        (base, over) => *base = over,
    }
}
