//! The kubelet flags that a node needs beyond those of its configuration, and the checks that no rule can make.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use keelgen_aksnodeconfig::aksnodeconfig::v1::{Configuration, KubeletConfig};
use keelgen_boot::{Problems, yaml};
use serde_json::Value;

use crate::common::{Manifest, Registration};

/// Without a config file the kubelet has the defaults of its flags, with which anyone may run commands in its pods.
const SAFE_DEFAULTS: [(&str, &str); 4] = [
    ("--anonymous-auth", "false"),
    ("--authorization-mode", "Webhook"),
    // The API server's client certificate is checked against the CA that the node writes here.
    ("--client-ca-file", "/etc/kubernetes/certs/ca.crt"),
    ("--read-only-port", "0"),
];

const TOKEN_WEBHOOK: &str = "--authentication-token-webhook";
const TAINTS: &str = "--register-with-taints";

/// `pool` is what the MachinePool of the node's pool asks for.
pub(super) fn add_flags(kubelet: &mut KubeletConfig, manifest: &Manifest<Configuration>, pool: &Registration) {
    let (flags, mut defaults) = (&kubelet.kubelet_flags, Vec::new());
    if !kubelet.enable_kubelet_config_file && !flags.contains_key("--config") {
        defaults.extend(SAFE_DEFAULTS);
        // With no authorization, accepting tokens would let in every pod.
        if flags.get("--authorization-mode").is_none_or(|mode| !mode.contains("AlwaysAllow")) {
            defaults.push((TOKEN_WEBHOOK, "true"));
        }
    }
    // A node writes these settings under wrong names in the kubelet's file, so flags repeat them.
    let file = kubelet.kubelet_config_file_config.clone().unwrap_or_default();
    let tokens = file.authentication.and_then(|it| it.webhook).unwrap_or_default();
    let decisions = file.authorization.and_then(|it| it.webhook).unwrap_or_default();
    defaults.push(("--authentication-token-webhook-cache-ttl", &tokens.cache_ttl));
    defaults.push(("--authorization-webhook-cache-authorized-ttl", &decisions.cache_authorized_ttl));
    defaults.push(("--authorization-webhook-cache-unauthorized-ttl", &decisions.cache_unauthorized_ttl));
    // The node leaves false out of the file, and the kubelet's default there is true.
    let enabled = manifest.protobuf_field("kubelet_config.kubelet_config_file_config.authentication.webhook.enabled");
    if !tokens.enabled && manifest.written.contains(&enabled) {
        defaults.retain(|(flag, _)| *flag != TOKEN_WEBHOOK);
        defaults.push((TOKEN_WEBHOOK, "false"));
    }
    for (flag, value) in defaults {
        if !value.is_empty() && kubelet.kubelet_flags.get(flag).is_none_or(String::is_empty) {
            kubelet.kubelet_flags.insert(flag.to_owned(), value.to_owned());
        }
    }
    add_taints(kubelet, pool);
    for (key, value) in &pool.labels {
        kubelet.kubelet_node_labels.entry(key.clone()).or_insert_with(|| value.clone());
    }
}

/// Nodes ignore the two lists of taints, so their entries, and the pool's, are added to those of the flag.
#[allow(deprecated, reason = "older configurations have these fields")]
fn add_taints(kubelet: &mut KubeletConfig, pool: &Registration) {
    let own = kubelet.kubelet_flags.get(TAINTS).map_or("", String::as_str);
    let mut all: Vec<_> = own.split_terminator(',').map(str::to_owned).collect();
    let listed = kubelet.taints.iter().chain(&kubelet.startup_taints).map(|it| format!("{}:{}", it.key, it.effect));
    for taint in listed.chain(pool.taints.iter().map(ToString::to_string)) {
        if !all.contains(&taint) {
            all.push(taint);
            kubelet.kubelet_flags.insert(TAINTS.to_owned(), all.join(","));
        }
    }
}

/// Rules cannot decode the kubelet's file of a 2025-01 node, so their checks of it are repeated here.
#[allow(deprecated, reason = "older nodes read this field")]
pub(super) fn check_encoded_file(manifest: &Manifest<Configuration>, problems: &mut Problems) {
    let Some(kubelet) = manifest.spec.kubelet_config.as_ref() else { return };
    let bytes = BASE64_STANDARD.decode(kubelet.kubelet_config_file_content.replace('\n', ""));
    let Some(bytes) = bytes.ok().filter(|bytes| !bytes.is_empty()) else { return };
    let origin = manifest.protobuf_field("kubelet_config.kubelet_config_file_content");
    let Some(file) = str::from_utf8(&bytes).ok().and_then(|text| yaml::parse(text).ok()).filter(Value::is_object)
    else {
        return problems.error(&origin, "does not decode to a kubelet configuration in JSON or YAML");
    };
    // A flag overrides the file.
    let is = |flag: &str, path: &str, wanted: &[&str]| {
        let in_file = || path.split('.').fold(&file, |value, name| &value[name]).to_string();
        let value = kubelet.kubelet_flags.get(flag).cloned().unwrap_or_else(in_file);
        wanted.contains(&value.trim_matches(['"', '\'']).to_lowercase().as_str())
    };
    if is("--anonymous-auth", "authentication.anonymous.enabled", &["true", "t", "1"])
        && is("--authorization-mode", "authorization.mode", &["alwaysallow"])
    {
        let message = "anonymous authentication with the authorization mode AlwaysAllow lets anyone run commands in \
                       the node's pods; turn the first off, or use the mode Webhook";
        problems.error(&origin, message);
    }
    let has_swap = manifest.spec.custom_linux_os_config.as_ref().is_some_and(|system| system.enable_swap_config);
    if has_swap && !is("--fail-swap-on", "failSwapOn", &["false", "f", "0"]) {
        problems.error(&origin, "the kubelet does not start with enable_swap_config, unless failSwapOn is false");
    }
}
