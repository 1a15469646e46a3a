//! The kubelet is closed to anonymous callers, and gets the settings that a node would lose.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use keelgen_runtime::{AksPart, Options};
use serde_json::{Value, json};

use super::{node, parsed, part, safe_flags};
use crate::assert_refused;

#[track_caller]
fn flags(extra: &str) -> Value {
    let (json, warnings) = part(&node(extra), AksPart::Config);
    assert_eq!(warnings, "");
    parsed(&json)["kubelet_config"]["kubelet_flags"].take()
}

fn with_file(settings: &str) -> String {
    let file = format!("{{kind: K, api_version: v, {settings}}}");
    format!("kubelet_config: {{enable_kubelet_config_file: true, kubelet_config_file_config: {file}}}")
}

fn with_encoded_file(text: &str) -> String {
    let content = BASE64_STANDARD.encode(text);
    format!("version: v0\nkubelet_config: {{enable_kubelet_config_file: true, kubelet_config_file_content: {content}}}")
}

#[test]
fn without_a_file_the_flags_close_it() {
    let expected = json!({
        "--anonymous-auth": "false", "--authentication-token-webhook": "true", "--authorization-mode": "Webhook",
        "--client-ca-file": "/etc/kubernetes/certs/ca.crt", "--read-only-port": "0",
    });
    assert_eq!([flags("{}"), flags("version: v0"), safe_flags()], [(); 3].map(|()| expected.clone()));
    let anonymous = flags("kubeletConfig: {kubeletFlags: {--anonymous-auth: 'true'}}");
    assert_eq!([&anonymous["--anonymous-auth"], &anonymous["--authorization-mode"]], ["true", "Webhook"]);
    let allowing = flags("kubelet_config: {kubelet_flags: {--authorization-mode: AlwaysAllow}}");
    assert_eq!(allowing["--anonymous-auth"], "false");
    assert_eq!(allowing.get("--authentication-token-webhook"), None);
    assert_eq!(flags(&with_file("")), Value::Null);
    assert_eq!(flags(&with_encoded_file("{}")), Value::Null);
}

#[test]
fn one_that_is_opened_on_purpose_is_refused() {
    let (anonymous, allowing) = ("authentication: {anonymous: {enabled: true}}", "authorization: {mode: AlwaysAllow}");
    let flag =
        |extra: String| extra.replace("config: {enable", "config: {kubelet_flags: {--anonymous-auth: '1'}, enable");
    for extra in [
        "kubelet_config: {kubelet_flags: {--anonymous-auth: 'true', --authorization-mode: AlwaysAllow}}".to_owned(),
        with_file(&format!("{anonymous}, {allowing}")),
        flag(with_file(allowing)),
        with_encoded_file(&format!("{anonymous}\n{allowing}")),
        flag(with_encoded_file(allowing)),
    ] {
        assert_refused(&node(&extra), &Options::default(), "lets anyone run commands");
    }
}

#[test]
fn swap_needs_a_kubelet_that_tolerates_it() {
    let swap = "\ncustom_linux_os_config: {enable_swap_config: true, swap_file_size: 1}";
    flags(&(with_encoded_file("failSwapOn: false") + swap));
    for extra in [with_encoded_file("{}"), with_file("")] {
        assert_refused(&node(&(extra + swap)), &Options::default(), "the kubelet does not start with");
    }
}

#[test]
fn what_the_node_would_lose_becomes_a_flag() {
    let taints = "kubelet_config: {taints: [{key: a, effect: NoSchedule}], startup_taints: [{key: b, effect: NoExecute}], \
                  kubelet_flags: {--register-with-taints: 'c=d:NoSchedule,a:NoSchedule'}}";
    assert_eq!(flags(taints)["--register-with-taints"], "c=d:NoSchedule,a:NoSchedule,b:NoExecute");
    assert_refused(&node("kubelet_config: {taints: [{key: a}]}"), &Options::default(), "must be key=value:Effect");

    let settings = "authentication: {webhook: {enabled: false, cache_ttl: 1m}}, \
                    authorization: {webhook: {cache_authorized_ttl: 2m, cache_unauthorized_ttl: 3m}}";
    let expected = json!({
        "--authentication-token-webhook": "false", "--authentication-token-webhook-cache-ttl": "1m",
        "--authorization-webhook-cache-authorized-ttl": "2m", "--authorization-webhook-cache-unauthorized-ttl": "3m",
    });
    assert_eq!(flags(&with_file(settings)), expected);
}
