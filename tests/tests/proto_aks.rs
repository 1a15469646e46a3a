//! Tests the generated AKS node configuration and its rules.

use keelgen_aksnodeconfig::aksnodeconfig::v1::{AuthConfig, Configuration};
use keelgen_aksnodeconfig::support::proto::Style;
use keelgen_aksnodeconfig::{Admit, ApplyDefaults, ProtoJson, Validate};
use keelgen_tests::project;
use serde_json::{Value, json};

fn minimal_config() -> Value {
    let mut config: Value = serde_json::from_str(include_str!("../fixtures/aks-node.json")).unwrap();
    config["version"] = json!("v1");
    config
}

/// Each line has a path, the JSON to put there, the expected severity, and the reported path if that is different.
const VIOLATIONS: &str = r#"
    version "v2" error
    version null error
    auth_config.subscription_id "" error
    auth_config.tenant_id "tenant" error
    auth_config.service_principal_secret "plain!" error
    api_server_config.api_server_name "https://api.example.com" error
    api_server_config.api_server_name "api.example.com:443" error
    cluster_config.cluster_network_config.route_table null error
    cluster_config.cluster_network_config.core_dns_service_ip "10.0.0" error
    cluster_config.location "a\"b" error
    kubernetes_version "v1.31.4" error
    kubernetes_version null warning
    kubernetes_ca_cert "-----BEGIN" error
    message_of_the_day "hello!" error
    cse_timeout 0 error
    bootstrapping_config.tls_bootstrapping_token "abc.def" error
    bootstrapping_config null warning
    bootstrapping_config {"bootstrapping_auth_method":1} warning bootstrapping_config.tls_bootstrapping_token
    bootstrapping_config.cluster_join_method 1 warning
    kubelet_config.kubelet_flags {"v":"2"} error
    kubelet_config.kubelet_flags {"--v":"2\t"} error kubelet_config.kubelet_flags[--v]
    kubelet_config.kubelet_node_labels {"a/b/c":"d"} error
    kubelet_config.container_data_dir "/$HOME" error
    kubelet_config.taints [{"key":"a"}] warning kubelet_config
    kubelet_config.kubelet_flags {"--register-with-taints":"a=b"} error
    kubelet_config.kubelet_flags {"--anonymous-auth":"true","--authorization-mode":"AlwaysAllow"} error kubelet_config
    workload_runtime 1 warning
    teleport_config {"status":true} error
    kubelet_config.kubelet_config_file_config {"kind":"a","api_version":"b"} error kubelet_config.enable_kubelet_config_file
    custom_linux_os_config.transparent_hugepage_support "defer" error
    custom_linux_os_config.sysctl_config.net_ipv4_ip_local_port_range "2\u00201" error
    custom_linux_os_config {"enable_swap_config":true,"swap_file_size":1} error custom_linux_os_config.enable_swap_config
    custom_search_domain_config {"domain_name":"example.com"} error
    http_proxy_config.no_proxy_entries ["a","`b`"] error http_proxy_config.no_proxy_entries[1]
    gpu_config.mig_strategy "single" error
    auth_config null error auth_config.subscription_id
    kubernetes_ca_cert "aGVsbG8h" error
    linux_admin_username "a;b" error
    enabled_features {"a-b":"c"} error
    enabled_features {"A":"$(b)"} error enabled_features[A]
    custom_linux_os_config.ulimit_config.no_file "1\nUser=a" error
    kubelet_config.kubelet_flags {"--v":"2\\"} error kubelet_config.kubelet_flags[--v]
    teleport_config {} warning
    gpu_config.enable_amd_gpu true warning"#;

#[test]
fn compiled_and_loaded_rules_report_the_same_violations() {
    let cases: Vec<Vec<_>> = VIOLATIONS.trim().lines().map(|line| line.split_whitespace().collect()).collect();
    let documents = cases.iter().map(|case| {
        let mut document = minimal_config();
        *case[0].split('.').fold(&mut document, |value, key| &mut value[key]) = case[1].parse().expect("JSON");
        format!("{document}\n")
    });
    let project = project!();
    project.copy("proto").write("in.jsonl", documents.collect::<String>());
    let validate =
        |flags: &str| project.keelgen(&format!("validate in.jsonl --format json --print {flags}")).json_lines();
    let compiled = validate("");
    assert_eq!(compiled, validate("--schema proto --rules proto/aksnodeconfig/rules.yaml"));
    assert_eq!(compiled.len(), cases.len());
    for (case, line) in cases.iter().zip(compiled) {
        let found = ["error", "warning"].map(|level| {
            let problems = line[format!("{level}s")].as_array().into_iter().flatten();
            problems.map(|problem| (level, problem["field"].as_str().unwrap_or_default())).collect::<Vec<_>>()
        });
        assert_eq!(found.concat(), [(case[2], *case.get(3).unwrap_or(&case[0]))], "{line}");
    }
}

#[test]
fn other_documents_without_a_kind_are_skipped() {
    let project = project!();
    project
        .write("node.json", minimal_config().to_string())
        .write("values.yaml", "version: 3\nreplicas: 2\nimage: a\n");
    project.keelgen("validate .").exits(0).says("1 valid, 0 invalid, 1 skipped");
}

#[test]
fn a_typed_value_is_defaulted_and_validated() {
    let mut read = Configuration::from_json(&minimal_config().to_string()).expect("it is well formed");
    assert_eq!(read.linux_admin_username, "");
    read.apply_defaults();
    assert_eq!((read.linux_admin_username.as_str(), read.is_vhd), ("azureuser", None));
    assert_eq!(Configuration::admit(minimal_config()), Ok(read.clone()));
    assert_eq!(read.validate(), Ok(()));

    (read.is_kata, read.enable_artifact_streaming) = (true, true);
    assert_eq!(read.validate().expect_err("they clash").errors[0].field, "enable_artifact_streaming");
    assert_eq!(AuthConfig::default().validate().expect_err("it is empty").to_string(), "subscription_id: is required");
}

#[test]
fn json_keeps_the_order_of_declaration_in_every_style() {
    let text = r#"{"version":"v1","clusterConfig":{"vmType":"VM_TYPE_VMSS"},"isVhd":false,"workloadRuntime":9}"#;
    let read: Configuration = serde_json::from_str(text).expect("it is well formed");
    assert_eq!(serde_json::to_string(&read).expect("it has JSON"), text);
    let older = read.to_json_with(Style::default().proto_names(true).enum_numbers(true)).expect("it has JSON");
    assert_eq!(
        older.to_string(),
        r#"{"version":"v1","cluster_config":{"vm_type":2},"is_vhd":false,"workload_runtime":9}"#
    );
    assert!(Configuration::from_json(r#"{"version":"v0","version":"v1"}"#).is_err());
}

#[test]
fn secrets_are_never_shown() {
    let auth =
        AuthConfig { service_principal_secret: "hunter2".into(), tenant_id: "open".into(), ..Default::default() };
    let shown = format!("{:?}", Configuration { auth_config: Some(auth), ..Default::default() });
    assert!(shown.contains("open") && !shown.contains("hunter2"), "{shown}");

    let project = project!();
    project.write("node.yaml", "version: v1\nbootstrappingConfig:\n  tlsBootstrappingToken: hunter2\n");
    project.write("node.json", r#"{"version": "v2", "authConfig": {"servicePrincipalSecret": "hunter2"}}"#);
    let ran = project.keelgen("validate .").exits(1).says("node.yaml:3:").says("node.json:1:");
    assert!(!ran.stderr.contains("hunter2"), "{}", ran.stderr);
}

#[test]
fn explain_includes_the_rules_of_parent_messages() {
    let explain = |topic: &str| project!().keelgen(&format!("explain {topic}")).exits(0).stdout;
    let shown = explain("Configuration.authConfig.subscriptionId");
    assert!(shown.starts_with("aksnodeconfig.v1.Configuration.auth_config.subscription_id"), "{shown}");
    assert!(["required", "uuid", "owns the cluster"].iter().all(|fact| shown.contains(fact)), "{shown}");
    assert!(explain("aksnodeconfig.v1.Configuration.linux_admin_username").contains("\"azureuser\""));
    project!().keelgen("explain AuthConfig.tenant_ip").exits(2).says("did you mean `tenant_id`?");
}
