//! Tells the files that a render wrote from manifests, so that output may lie among its own input.

use keelgen_boot::Role;
use keelgen_support::document::Source;
use serde_json::{Map, Value};

/// Whether `text` is boot data, a Secret that holds boot data, or a request to Azure.
pub fn is_output(text: &str) -> bool {
    if text.lines().find(|line| *line != "## template: jinja") == Some("#cloud-config") {
        return true;
    }
    // These are the first keys of the others, so most manifests need not be parsed here.
    if !["{\"ignition\":", "{\n  \"", "apiVersion: v1\ndata:"].iter().any(|start| text.starts_with(start)) {
        return false;
    }
    let documents: Vec<_> = Source::new("", text).documents().take(2).collect();
    let [Ok(document)] = documents.as_slice() else { return false };
    let has_keys = |value: &Value, keys: &[&str]| {
        let has_all = |members: &Map<_, _>| keys.iter().all(|key| members.contains_key(*key));
        value.as_object().is_some_and(|members| members.len() == keys.len() && has_all(members))
    };
    let value = &document.value;
    match document.kind() {
        "Secret" => value["type"] == "cluster.x-k8s.io/secret" && has_keys(&value["data"], &["format", "value"]),
        "" => value["ignition"]["version"].is_string() || has_keys(value, &["body", "method", "url"]),
        _ => false,
    }
}

/// Whether `--all` gives files names like this one, in `role` or in any.
pub fn looks_like_output_name(name: &str, role: Option<Role>) -> bool {
    const ENDINGS: [&str; 8] = ["yaml", "ign", "sh", "img", "mime", "cse.txt", "config.json", "preview.txt"];
    let mut roles = Role::ALL.iter().filter(|own| role.is_none_or(|role| role == **own));
    let is_for = |role: &Role| ENDINGS.iter().any(|ending| name.contains(&format!("-{role}.{ending}")));
    roles.any(is_for)
        || (role.is_none() && ["-cluster.json", "-pool.json", ".network-config"].iter().any(|it| name.ends_with(it)))
}
