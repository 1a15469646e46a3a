//! What a node boots from, in each era and format.

use keelgen_runtime::{AksEra, AksPart, Format, Options, Role, Wrap};
use serde_json::json;

use super::{node, parsed, part, payload, with};
use crate::{assert_refused, render, try_render};

const CONFIG: &str = "/opt/azure/containers/aks-node-controller-config.json";

#[test]
fn a_new_node_gets_a_boothook_in_a_mime_message() {
    let manifest = node("{enabled_features: {B: '2', A: x=1}, cluster_config: {vm_type: 2}}");
    let data = render(&manifest, &Options::default());
    assert_eq!(data.text, render(&manifest, &Options::default()).text);
    let boundary = data.text.split('"').nth(1).unwrap();
    assert!(boundary.len() == 60 && boundary.bytes().all(|byte| byte.is_ascii_hexdigit()), "{boundary}");
    let parts: Vec<_> = data.text.split(&format!("\r\n--{boundary}")).collect();
    let headers =
        "\r\nContent-Transfer-Encoding: 7bit\r\nContent-Type: text/cloud-boothook\r\nMime-Version: 1.0\r\n\r\n";
    let hook = parts[1].strip_prefix(headers).unwrap();
    assert!(hook.starts_with("#cloud-boothook\n#!/bin/bash\n") && !hook.contains('\r'), "{hook}");
    assert!(hook.contains("\nA=x=1\nB=2\n"), "{hook}");
    assert!(parts[2].contains("text/cloud-config") && parts[3..] == ["--\r\n"]);

    let json = payload(&data.text);
    assert!(json.starts_with("{\n  \"version\": \"v1\",\n  \"api_server_config\"") && json.ends_with('}'), "{json}");
    assert_eq!(parsed(&json)["cluster_config"]["vm_type"], "VM_TYPE_VMSS");
    data.assert_warns("`/opt/azure/containers/aks-node-controller provision-wait`");
    assert!(!render(&node("{}"), &Options::default()).text.contains("enabled_features"));
}

#[test]
fn an_old_node_gets_one_private_file_with_enum_numbers() {
    let by_version = render(&node("{version: v0, cluster_config: {vm_type: VM_TYPE_VMSS}}"), &Options::default());
    let by_flag = render(&node("cluster_config: {vm_type: 2}"), &with(|it| it.aks_era = Some(AksEra::January2025)));
    assert_eq!(by_version.text, by_flag.text);
    assert!(by_flag.text.starts_with("#cloud-config\n"));
    assert_eq!(by_flag.document().as_object().unwrap().len(), 1);
    let file = by_flag.file(CONFIG);
    assert_eq!((&file["permissions"], &file["owner"]), (&json!("0600"), &json!("root")));
    let json = file["content"].as_str().unwrap();
    assert!(json.starts_with(r#"{"version":"v0","api_server_config":"#) && json.contains(r#""vm_type":2"#), "{json}");
}

#[test]
fn flatcar_gets_the_files_and_no_unit() {
    let data = render(&node("enabled_features: {A: b}"), &with(|it| it.format = Some(Format::Ignition)));
    let config = parsed(&data.text);
    assert_eq!(config.as_object().unwrap().keys().collect::<Vec<_>>(), ["ignition", "storage"]);
    let [file, features] = config["storage"]["files"].as_array().unwrap().as_slice() else { panic!("{config}") };
    assert_eq!((&file["path"], &file["mode"]), (&json!(CONFIG), &json!(384)));
    assert_eq!(features["path"], "/opt/azure/containers/enabled_features.sh");
    assert_eq!(features["contents"]["source"], "data:,A=b%0A");
}

#[test]
fn optional_fields_stay_as_they_were_written() {
    let written = "{is_vhd: false, gpuConfig: {enableNvidia: false}, is_kata: false, \
                   custom_linux_os_config: {sysctl_config: {vm_swappiness: 0}}}";
    for era in AksEra::ALL {
        let options = with(|it| (it.aks_era, it.aks_part) = (Some(*era), Some(AksPart::Config)));
        let mut expected = crate::yaml(&node(
            "{is_vhd: false, gpu_config: {enable_nvidia: false}, linux_admin_username: azureuser, \
              custom_linux_os_config: {sysctl_config: {vm_swappiness: 0}}}",
        ));
        expected["kubelet_config"] = json!({"kubelet_flags": super::safe_flags()});
        expected["version"] = if *era == AksEra::January2025 { "v0" } else { "v1" }.into();
        assert_eq!(parsed(&super::attachment(&node(written), &options).0), expected);
    }
}

#[test]
fn a_field_of_the_other_era_is_never_silent() {
    let newer = [
        ("cse_timeout", "cse_timeout: 5"),
        ("disable_pubkey_auth", "disable_pubkey_auth: false"),
        ("gpu_config.mig_profile_layout", "gpu_config: {mig_profile_layout: [a]}"),
        ("cluster_config.cloud_provider_config", "cluster_config: {cloud_provider_config: {}}"),
    ];
    let old = with(|it| it.aks_era = Some(AksEra::January2025));
    for (field, extra) in newer {
        assert_refused(&node(extra), &old, &format!("{field}: a 2025-01 node refuses"));
    }
    render(&node("gpu_config: {mig_strategy: '', mig_profile_layout: [], enable_managed_gpu: false}"), &old);
    let teleport = node("teleport_config: {status: true}");
    assert_refused(&teleport, &Options::default(), "teleport_config: a 2026-08 node no longer has");
    assert!(!render(&teleport, &old).warnings.contains("warning"));
    assert!(render(&node("version: v1"), &old).text.contains(r#"{"version":"v0","#));
    assert_refused(&node("{version: v1, auth_config: {service_principal_secret: QUJD}}"), &old, "plain text in v0");
    assert_refused(&node("custom_linux_os_config: {ulimit_config: {no_file: '1'}}"), &old, "still in base64");
}

#[test]
fn every_missing_field_is_named_at_once() {
    let error = try_render("{version: v1, is_vhd: true, typo: 1}", &Options::default()).unwrap_err().to_string();
    let fields = ["api_server_name", "subscription_id", "location", "resource_group", "route_table", "vnet_name"];
    assert!(fields.iter().all(|field| error.contains(&format!(".{field}: is required"))), "{error}");
    assert!(error.contains("typo: unknown field"), "{error}");
    assert_refused(&node("kubelet_config: {kubelet_flags: {--max-pods: 60}}"), &Options::default(), "quote");
    assert_refused("{version: v1, cluster_config: 5, auth_config: []}", &Options::default(), "cluster_config: ");
}

#[test]
fn the_size_is_checked_without_being_asked() {
    let of_size = |size: usize| node(&format!("message_of_the_day: {}", "QUJD".repeat(size / 4)));
    let size = render(&of_size(46_700), &Options::default()).text.len();
    assert!((64_000..=65_535).contains(&size), "{size}");
    assert_refused(&of_size(48_400), &Options::default(), "azure takes 65535; --wrap gzip would fit");
    assert_refused(&of_size(48_400), &with(|it| it.wrap = Wrap::Base64), "does not fit");
    assert!(try_render(&of_size(48_400), &with(|it| it.wrap = Wrap::GzipBase64)).is_ok());
}

#[test]
fn flags_beat_the_document_or_say_that_they_have_no_effect() {
    let options = with(|it| {
        it.kubernetes_version = Some("v1.34.3".parse().unwrap());
        it.endpoint = Some("other.example.com:443".parse().unwrap());
        it.join_token = Some(keelgen_runtime::secrets::Token::new("abcdef.0123456789abcdef\n"));
        it.node_name = Some("n".into());
        it.role = Some(Role::Worker);
    });
    let data = render(&node("{kubernetes_version: null, kubernetesVersion: 1.30.0}"), &options);
    let config = parsed(&payload(&data.text));
    assert_eq!(config["kubernetes_version"], "1.34.3");
    assert_eq!(config["api_server_config"]["api_server_name"], "other.example.com");
    assert_eq!(config["bootstrapping_config"]["tls_bootstrapping_token"], "abcdef.0123456789abcdef");
    data.assert_warns("--node-name has no effect");
    assert_refused(&node("{}"), &with(|it| it.endpoint = Some("a:6443".parse().unwrap())), "port 443, not 6443");
    assert_refused(&node("{}"), &with(|it| it.role = Some(Role::Init)), "--select Configuration/in");
}

#[test]
fn several_nodes_are_told_apart() {
    let two = node("vm_size: small") + &node("vm_size: large");
    assert_refused(&two, &Options::default(), "--select Configuration/in-0\n  --select Configuration/in-1");
    let second = render(&two, &with(|it| it.select = Some("Configuration/in-1".into())));
    assert_eq!(parsed(&payload(&second.text))["vm_size"], "large");
    let mixed = node("{}") + &crate::config("v1beta1", "{joinConfiguration: {}}");
    assert_refused(&mixed, &Options::default(), "several");
    assert_eq!(part(&node("{}"), AksPart::Cse).0, "/opt/azure/containers/aks-node-controller provision-wait\n");
}
