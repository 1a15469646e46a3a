//! Whatever a string holds, it is refused or stays a value, in the shell, in TOML and in YAML.

use keelgen_runtime::{AksEra, Error, Options};
use serde_json::Value;

use super::{CLUSTER, PLANE, edited, node, parsed, parsed_toml, payload, section, with};
use crate::{assert_refused, hostile, render, try_render, yaml};

/// Where a string is put. Each of these reaches a file of the node's.
const FIELDS: [&str; 12] = [
    "/vm_size",
    "/outbound_command",
    "/linux_admin_username",
    "/cluster_config/location",
    "/cluster_config/cluster_network_config/subnet",
    "/kube_binary_config/pod_infra_container_image_url",
    "/kubelet_config/container_data_dir",
    "/kubelet_config/kubelet_flags/--a",
    "/kubelet_config/kubelet_node_labels/a",
    "/custom_linux_os_config/ulimit_config/no_file",
    "/custom_linux_os_config/sysctl_config/net_ipv4_ip_local_port_range",
    "/enabled_features/A",
];

const PLAIN: &str = "{vm_size: a, outbound_command: a, linux_admin_username: a, enabled_features: {A: a}, \
    cluster_config: {cluster_network_config: {subnet: a}}, kube_binary_config: {pod_infra_container_image_url: a}, \
    kubelet_config: {container_data_dir: a, kubelet_flags: {--a: a}, kubelet_node_labels: {a: a}}, \
    custom_linux_os_config: {ulimit_config: {no_file: a}, sysctl_config: {net_ipv4_ip_local_port_range: 1 2}}}";

/// The custom data and the preview, unless the configuration is refused.
fn outputs(config: &Value, era: AksEra) -> Option<(String, String)> {
    let options: Options = with(|it| (it.all, it.aks_era) = (true, Some(era)));
    let rendered = try_render(&config.to_string(), &options).ok()?;
    let text = |bytes: &[u8]| String::from_utf8(bytes.to_vec()).unwrap();
    Some((text(&rendered.outputs[0].data.0), text(&rendered.attachments[1].data.0)))
}

/// The lines of custom data, less the boundary and what here-documents hold.
fn commands(data: &str) -> Vec<&str> {
    let is_data = |line: &str| line.starts_with("ewog") || line.starts_with("A=");
    data.lines().filter(|line| !line.starts_with("--") && !line.contains("boundary=") && !is_data(line)).collect()
}

#[test]
fn no_value_becomes_syntax() {
    let mut random = fastrand::Rng::with_seed(6);
    let (mut accepted, mut refused) = (0, 0);
    for era in AksEra::ALL.iter().copied() {
        let mut plain = yaml(&node(PLAIN));
        if era == AksEra::January2025 {
            plain.as_object_mut().unwrap().remove("enabled_features");
            plain["custom_linux_os_config"].as_object_mut().unwrap().remove("ulimit_config");
        }
        let (plain_data, plain_preview) = outputs(&plain, era).unwrap();
        let fields = FIELDS.iter().filter(|field| plain.pointer(field).is_some());
        for (field, text) in fields.cycle().zip(hostile::strings(&mut random, 400, 3)) {
            let mut config = plain.clone();
            *config.pointer_mut(field).unwrap() = text.as_str().into();
            let Some((data, preview)) = outputs(&config, era) else {
                refused += 1;
                continue;
            };
            accepted += 1;
            let json = if era == AksEra::August2026 {
                assert_eq!(commands(&data), commands(&plain_data), "{field}: {text:?}");
                #[cfg(unix)]
                assert_feature_is_sourced_intact(&data, &config);
                payload(&data)
            } else {
                yaml(&data)["write_files"][0]["content"].as_str().unwrap().to_owned()
            };
            assert_eq!(parsed(&json).pointer(field), config.pointer(field));
            assert_eq!(preview.lines().count(), plain_preview.lines().count(), "{field}: {text:?}");
            assert_pasting_is_harmless(&preview, &config);
        }
    }
    assert!(accepted > 100 && refused > 100, "{accepted} accepted, {refused} refused");
}

#[cfg(unix)]
fn assert_feature_is_sourced_intact(data: &str, config: &Value) {
    let value = config["enabled_features"]["A"].as_str().unwrap();
    if value != "a" {
        let line = data.lines().find(|line| line.starts_with("A=")).unwrap();
        // With no PATH, nothing could run even if the line were a command.
        let mut shell = std::process::Command::new("/bin/sh");
        let output = shell.arg("-c").arg(format!("PATH=/nonexistent\n{line}\nprintf %s \"$A\"")).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), value);
    }
}

/// The node puts values between quotes with no escapes, which must read as the preview does.
fn assert_pasting_is_harmless(preview: &str, config: &Value) {
    let pasted = |field: &str| format!("\"{}\"", config.pointer(field).and_then(Value::as_str).unwrap());
    let containerd = parsed_toml(&section(preview, "containerd 1.x").unwrap());
    let on_node = parsed_toml(&format!("root = {}\nimage = {}", pasted(FIELDS[6]), pasted(FIELDS[5])));
    assert_eq!(on_node["root"], containerd["root"]);
    assert_eq!(on_node["image"], containerd["plugins"]["io.containerd.grpc.v1.cri"]["sandbox_image"]);
    let azure = parsed(&section(preview, "azure.json").unwrap());
    assert_eq!([&parsed(&pasted(FIELDS[3])), &parsed(&pasted(FIELDS[4]))], [&azure["location"], &azure["subnetName"]]);
    let kubelet = section(preview, "/etc/default/kubelet (").unwrap();
    // Five variables, and in the first of them five more flags that close the kubelet.
    assert_eq!(kubelet.split_ascii_whitespace().count(), 10, "{kubelet}");
}

#[test]
fn what_would_be_syntax_on_the_node_is_refused() {
    for (extra, message) in [
        (r#"kubelet_config: {kubelet_flags: {--a: '"b'}}"#, "kubelet_flags[--a]: has a quote that is not closed"),
        (r#"kubelet_config: {kubelet_flags: {--a': b}}"#, "kubelet_flags: each flag must"),
        ("kube_proxy_url: $(a)", "kube_proxy_url: can't hold"),
        ("private_egress_proxy_address: $(a)", "private_egress_proxy_address: can't hold"),
        ("local_dns_profile: {kube_dns_overrides: {'a {': {}}}", "kube_dns_overrides: each key must be a DNS zone"),
        ("local_dns_profile: {vnet_dns_overrides: {.: {health_check: {domain: a b}}}}", "domain: must be one word"),
    ] {
        assert_refused(&node(extra), &Options::default(), message);
    }
}

#[test]
fn what_a_node_can_read_is_passed_on_and_warned_of_if_it_is_of_no_use() {
    let zones = "{.: {health_check: {duration: 500ms, domain: .}}, cluster.local: {}}";
    for (extra, warning) in [
        (r#"kubelet_config: {kubelet_flags: {--a: '""', --b: "'a\"'"}}"#, None),
        (&format!("local_dns_profile: {{vnet_dns_overrides: {zones}}}"), None),
        ("bootstrapping_config: {tls_bootstrapping_token: '', bootstrapping_auth_method: 2}", None),
        ("bootstrapping_config: {tls_bootstrapping_token: ''}", Some("has no token or method")),
        ("bootstrapping_config: null", Some("has no token or method")),
        ("network_config: {network_plugin: 2}", None),
        ("cluster_config: {load_balancer_config: {load_balancer_sku: LOAD_BALANCER_SKU_BASIC}}", Some("has retired")),
        ("provision_output: /a", Some("nodes ignore this field")),
    ] {
        let data = render(&node(extra), &Options::default());
        assert_eq!(data.warnings.contains("warning"), warning.is_some(), "{extra}: {}", data.warnings);
        warning.into_iter().for_each(|warning| data.assert_warns(warning));
    }
}

#[test]
fn a_node_that_could_not_join_is_refused() {
    for (extra, message) in [
        ("kubernetes_version: null", "error: kubernetes_version: is not set"),
        (
            "bootstrapping_config: null\nbootstrappingConfig: {tlsBootstrappingToken: '', bootstrappingAuthMethod: 1}",
            "with --join-token-file",
        ),
        ("kubelet_config: {enable_kubelet_config_file: true}", "gives the kubelet an empty file"),
        ("api_server_config: {api_server_name: 'fd00::1'}", "no brackets"),
        ("network_config: {networkPlugin: 77}", "networkPlugin: is a number that names no value"),
    ] {
        assert_refused(&node(extra), &Options::default(), message);
    }
}

#[test]
fn a_value_that_may_hold_a_secret_is_not_quoted() {
    for manifest in [
        node("http_proxy_config: {https_proxy: 'http://user:pa$$word@proxy'}"),
        edited(CLUSTER, PLANE, "spec: {sshPublicKey: LS0tLS1CRUdJTiBPUEVOU1NIIFBSSVZBVEUgS0VZLS0tLS0K}"),
    ] {
        let Err(Error::Invalid(found)) = try_render(&manifest, &Options::default()) else { panic!("{manifest}") };
        assert!(found.iter().filter(|it| it.is_error()).map(|it| it.secret).eq([true]), "{found:?}");
    }
}
