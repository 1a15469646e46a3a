//! The kubelet flags that a node needs beyond those of its configuration, and the checks that no rule can make.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use keelgen_aksnodeconfig::aksnodeconfig::v1::KubeletConfig;
use keelgen_boot::{Problems, yaml};
use serde_json::{Value, json};

use super::fill::{Clash, Fact};
use super::{Draft, fields_of, lookup};
use crate::registration::Registration;

macro_rules! flag {
    ($name:literal) => {
        concat!("kubelet_config.kubelet_flags.", $name)
    };
}

/// Without a config file the kubelet has the defaults of its flags, with which anyone may run commands in its pods.
const SAFE_DEFAULTS: [(&str, &str); 4] = [
    (flag!("--anonymous-auth"), "false"),
    (flag!("--authorization-mode"), "Webhook"),
    // The API server's client certificate is checked against the CA that the node writes here.
    (flag!("--client-ca-file"), "/etc/kubernetes/certs/ca.crt"),
    (flag!("--read-only-port"), "0"),
];

/// The settings that a node misspells in the kubelet's file, and their flags.
const MISSPELLED: [(&str, &str); 3] = [
    ("authentication.webhook.cache_ttl", flag!("--authentication-token-webhook-cache-ttl")),
    ("authorization.webhook.cache_authorized_ttl", flag!("--authorization-webhook-cache-authorized-ttl")),
    ("authorization.webhook.cache_unauthorized_ttl", flag!("--authorization-webhook-cache-unauthorized-ttl")),
];

const TOKEN_WEBHOOK: &str = flag!("--authentication-token-webhook");
const TAINTS: &str = flag!("--register-with-taints");

/// `pool` is what the MachinePool of the node's pool asks for.
pub(super) fn facts(draft: &Draft<'_>, pool: &Registration) -> Vec<Fact> {
    let kubelet = draft.config.kubelet_config.clone().unwrap_or_default();
    let flags = &kubelet.kubelet_flags;
    let default = |field, value: &str| Fact { field, value: value.into(), clash: Clash::Yields };
    let mut facts = Vec::new();
    if !kubelet.enable_kubelet_config_file && !flags.contains_key("--config") {
        facts.extend(SAFE_DEFAULTS.map(|(field, value)| default(field, value)));
        // With no authorization, accepting tokens would let in every pod.
        if flags.get("--authorization-mode").is_none_or(|mode| !mode.contains("AlwaysAllow")) {
            facts.push(default(TOKEN_WEBHOOK, "true"));
        }
    }
    let file = kubelet.kubelet_config_file_config.as_ref().map(fields_of).unwrap_or_default();
    facts.extend(MISSPELLED.iter().filter_map(|(path, field)| Some(default(field, lookup(&file, path).as_str()?))));
    // The node leaves false out of the file, and the kubelet's default there is true.
    if draft.written("kubelet_config.kubelet_config_file_config.authentication.webhook.enabled") == false {
        facts.push(default(TOKEN_WEBHOOK, "false"));
    }
    facts.extend(taints(&kubelet, pool));
    if !pool.labels.is_empty() {
        let mut labels = pool.labels.clone();
        labels.extend(kubelet.kubelet_node_labels.clone());
        facts.push(Fact { field: "kubelet_config.kubelet_node_labels", value: json!(labels), clash: Clash::Overrides });
    }
    facts
}

/// Nodes ignore the two lists of taints, so their entries, and the pool's, join those of the flag.
#[allow(deprecated, reason = "older configurations have these fields")]
fn taints(kubelet: &KubeletConfig, pool: &Registration) -> Option<Fact> {
    let own = kubelet.kubelet_flags.get("--register-with-taints").map_or("", String::as_str);
    let mut all: Vec<_> = own.split_terminator(',').map(str::to_owned).collect();
    let known = all.len();
    let listed = kubelet.taints.iter().chain(&kubelet.startup_taints).map(|it| format!("{}:{}", it.key, it.effect));
    for taint in listed.chain(pool.taints.iter().map(ToString::to_string)) {
        if !all.contains(&taint) {
            all.push(taint);
        }
    }
    (all.len() > known).then(|| Fact { field: TAINTS, value: all.join(",").into(), clash: Clash::Overrides })
}

/// Rules cannot decode the kubelet's file of a 2025-01 node, so their checks of it are repeated here.
#[allow(deprecated, reason = "older nodes read this field")]
pub(super) fn check_encoded_file(draft: &Draft<'_>, problems: &mut Problems) {
    let Some(kubelet) = draft.config.kubelet_config.as_ref() else { return };
    let bytes = BASE64_STANDARD.decode(kubelet.kubelet_config_file_content.replace('\n', ""));
    let Some(bytes) = bytes.ok().filter(|bytes| !bytes.is_empty()) else { return };
    let origin = draft.place("kubelet_config.kubelet_config_file_content");
    let Some(file) = str::from_utf8(&bytes).ok().and_then(|text| yaml::parse(text).ok()).filter(Value::is_object)
    else {
        return problems.error(&origin, "does not decode to a kubelet configuration in JSON or YAML");
    };
    // A flag beats the file.
    let is = |flag: &str, path: &str, wanted: &[&str]| {
        let value = kubelet.kubelet_flags.get(flag).cloned().unwrap_or_else(|| lookup(&file, path).to_string());
        wanted.contains(&value.trim_matches(['"', '\'']).to_lowercase().as_str())
    };
    if is("--anonymous-auth", "authentication.anonymous.enabled", &["true", "t", "1"])
        && is("--authorization-mode", "authorization.mode", &["alwaysallow"])
    {
        let message = "anonymous authentication with the authorization mode AlwaysAllow lets anyone run commands in \
                       the node's pods; turn the first off, or use the mode Webhook";
        problems.error(&origin, message);
    }
    let has_swap = draft.config.custom_linux_os_config.as_ref().is_some_and(|system| system.enable_swap_config);
    if has_swap && !is("--fail-swap-on", "failSwapOn", &["false", "f", "0"]) {
        problems.error(&origin, "the kubelet does not start with enable_swap_config, unless failSwapOn is false");
    }
}
