//! The fields that v1beta1 and v1beta2 keep in different places.

use keelgen_support::Path;
use serde_json::{Value, json};

/// The place of each in v1beta1, and in v1beta2.
const MOVED: [[&str; 2]; 4] = [
    ["preStartCommands", "preK0sCommands"],
    ["postStartCommands", "postK0sCommands"],
    ["customUserDataRef", "provisioner.customUserDataRef"],
    ["ignition", "provisioner.ignition"],
];

/// Rewrites a config of v1beta1 as v1beta2 has it.
pub(super) fn upgrade(spec: &mut Value) {
    if spec.get("ignition").is_some() {
        spec["provisioner"] = json!({"type": "ignition"});
    }
    for [old, new] in MOVED {
        if let Some(value) = spec.as_object_mut().and_then(|fields| fields.remove(old)) {
            *new.split('.').fold(&mut *spec, |parent, name| &mut parent[name]) = value;
        }
    }
}

/// Where the setting goes, if `path` is its place in the other version. `config` is where the kind keeps its config.
pub(super) fn advice(config: &Path, path: &Path) -> Option<String> {
    let [step] = path.0.strip_prefix(config.0.as_slice())? else { return None };
    let name = step.name()?;
    if let Some([_, new]) = MOVED.iter().find(|[old, _]| *old == name) {
        let more = if name == "ignition" { ", beside `provisioner.type: ignition`" } else { "" };
        return Some(format!("in v1beta2 this is `{new}`{more}"));
    }
    let older = MOVED.iter().filter(|[_, new]| new.split('.').next() == Some(name));
    let older: Vec<_> = older.map(|[old, _]| format!("`{old}`")).collect();
    (!older.is_empty()).then(|| format!("in v1beta1 this is {}", older.join(" or ")))
}
