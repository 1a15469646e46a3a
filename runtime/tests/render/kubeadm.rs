//! kubeadm's own documents, and the files around them.

use keelgen_runtime::OnError;

use super::*;

fn at(version: &str, role: Role) -> Options {
    let mut options = options(role);
    options.kubernetes_version = Some(version.parse().unwrap());
    options
}

const OLD: &str = "
clusterConfiguration: {apiServer: {extraArgs: {b: '2', a: '1'}, timeoutForControlPlane: 20m}}
initConfiguration: {bootstrapTokens: [{token: abcdef.0123456789abcdef, ttl: 1h}], nodeRegistration: {taints: []}}
joinConfiguration: {discovery: {timeout: 90s}}";

const NEW: &str = "
clusterConfiguration: {apiServer: {extraArgs: [{name: a, value: '1'}, {name: b, value: '2'}]}}
initConfiguration:
  bootstrapTokens: [{token: abcdef.0123456789abcdef, ttlSeconds: 3600}]
  nodeRegistration: {taints: []}
  timeouts: {controlPlaneComponentHealthCheckSeconds: 1200}
joinConfiguration: {timeouts: {controlPlaneComponentHealthCheckSeconds: 1200, tlsBootstrapSeconds: 90}}";

#[test]
fn equal_settings_render_alike_in_every_api_version() {
    for version in ["1.18", "1.30", "1.34"] {
        for role in [Role::Init, Role::ControlPlane] {
            let text = |api, spec| render(&config(api, spec), &at(version, role)).text;
            assert_eq!(text("v1alpha3", OLD), text("v1beta2", NEW));
            assert_eq!(text("v1beta1", OLD).replace("      imagePullPolicy: IfNotPresent\n", ""), text("v1beta2", NEW));
        }
    }
}

#[test]
fn the_kubernetes_version_picks_kubeadms_api() {
    let node = |version, role| render(&config("v1alpha3", OLD), &at(version, role));
    for (version, api) in [("1.15", 2), ("1.21.9", 2), ("1.22.0-rc.0", 3), ("1.30", 3), ("1.31.0-alpha.1", 4)] {
        assert_eq!(node(version, Role::Init).cluster()["apiVersion"], format!("kubeadm.k8s.io/v1beta{api}"));
    }
    assert_refused(&config("v1alpha3", OLD), &at("1.14", Role::Init), "v1.14.0 is not supported");

    let server = json!({"extraArgs": {"a": "1", "b": "2"}, "timeoutForControlPlane": "20m0s"});
    assert_eq!(node("1.30", Role::Init).cluster()["apiServer"], server);
    assert_eq!(node("1.30", Role::ControlPlane).kubeadm()["discovery"]["timeout"], "1m30s");

    let init = node("1.31", Role::Init);
    assert_eq!(init.cluster()["apiServer"], yaml("extraArgs: [{name: a, value: '1'}, {name: b, value: '2'}]"));
    assert_eq!(init.kubeadm()["bootstrapTokens"][0]["ttl"], "1h0m0s");
    assert_eq!(init.kubeadm()["nodeRegistration"], json!({"taints": []}));
    let timeouts = json!({"controlPlaneComponentHealthCheck": "20m0s", "tlsBootstrap": "1m30s"});
    assert_eq!(node("1.31", Role::ControlPlane).kubeadm()["timeouts"], timeouts);
}

#[test]
fn a_field_that_kubeadm_lacks_gets_a_warning() {
    let manifest = config("v1beta2", "clusterConfiguration: {certificateValidityPeriodDays: 365}");
    assert_eq!(render(&manifest, &at("1.31", Role::Init)).cluster()["certificateValidityPeriod"], "8760h0m0s");
    let old = render(&manifest, &at("1.30", Role::Init));
    assert!(!old.text.contains("ValidityPeriod"));
    old.assert_warns("spec.clusterConfiguration.certificateValidityPeriodDays: is not passed on");
}

#[test]
fn a_field_that_no_role_reads_gets_a_warning() {
    let manifest = control_plane("v1beta1", "rolloutAfter: '2030-01-01T00:00:00Z'");
    let node = render(&manifest, &options(Role::Init));
    node.assert_warns("spec.rolloutAfter: has no effect on boot data");
    assert_eq!(node.warnings.lines().count(), 1);
}

#[test]
fn an_empty_content_or_key_is_absent() {
    let spec = "{files: [{path: /a, content: ''}], users: [{name: a, sshAuthorizedKeys: ['']}]}";
    let node = render(&config("v1beta2", spec), &options(Role::Worker));
    assert_eq!(
        (node.file("/a")["content"].take(), node.document()["users"].take()),
        (json!(""), json!([{"name": "a"}]))
    );
    assert_eq!(node.warnings.matches("an API server refuses an empty string").count(), 2);
}

#[test]
fn files_come_in_upstreams_order() {
    let manifest = config("v1beta1", "files: [{path: /a}]");
    let pki = [
        "ca.crt",
        "ca.key",
        "etcd/ca.crt",
        "etcd/ca.key",
        "front-proxy-ca.crt",
        "front-proxy-ca.key",
        "sa.pub",
        "sa.key",
    ];
    let rest = ["/a", "/run/kubeadm/kubeadm.yaml", "/run/cluster-api/placeholder"].map(String::from);
    let expected = [&pki.map(|name| format!("/etc/kubernetes/pki/{name}"))[..], &rest].concat();
    assert_eq!(render(&manifest, &options(Role::Init)).paths(), expected);
    let worker = render(&manifest, &options(Role::Worker));
    assert_eq!(worker.paths(), ["/a", "/run/kubeadm/kubeadm-join-config.yaml", "/run/cluster-api/placeholder"]);
}

#[test]
fn only_a_control_plane_object_turns_the_local_mode_on() {
    let gates = |manifest: &str, version| render(manifest, &at(version, Role::Init)).cluster()["featureGates"].take();
    let manifest = control_plane("v1beta2", "{}");
    assert_eq!(gates(&manifest, "1.31"), json!({"ControlPlaneKubeletLocalMode": true}));
    assert!(gates(&manifest, "1.30").is_null() && gates(&manifest, "1.36").is_null());
    assert!(gates(&config("v1beta1", "{}"), "1.31").is_null());
}

#[test]
fn joins_wait_and_workers_are_tainted_only_on_request() {
    let (manifest, mut options) = (config("v1beta1", "{}"), options(Role::Worker));
    let join = render(&manifest, &options).kubeadm();
    assert_eq!((&join["timeouts"], join.get("nodeRegistration")), (&json!({"discovery": "30m0s"}), None));
    assert_eq!(render(&manifest, &at("1.30", Role::Worker)).kubeadm()["discovery"]["timeout"], "30m0s");
    options.uninitialized_taint = true;
    let taints = yaml("taints: [{key: node.cluster.x-k8s.io/uninitialized, effect: NoSchedule}]");
    assert_eq!(render(&manifest, &options).kubeadm()["nodeRegistration"], taints);
    assert_refused(&config("v1beta1", "joinConfiguration: {controlPlane: {}}"), &options, "a worker cannot have this");
}

#[test]
fn file_discovery_writes_its_kubeconfig_and_needs_no_token() {
    let spec = "joinConfiguration: {discovery: {file: {kubeConfigPath: /k, kubeConfig: {user: {exec: {command: x}}}}}}";
    let node = render(&config("v1beta2", spec), &options(Role::Worker));
    assert_eq!(node.kubeadm()["discovery"], json!({"file": {"kubeConfigPath": "/k"}}));
    let kubeconfig = yaml(node.file("/k")["content"].as_str().unwrap());
    assert_eq!(kubeconfig["clusters"][0]["cluster"]["server"], "https://192.0.2.1:6443");
    assert!(kubeconfig["clusters"][0]["cluster"]["certificate-authority-data"].is_string());
    let exec = json!({"command": "x", "apiVersion": "client.authentication.k8s.io/v1", "interactiveMode": "Never"});
    assert_eq!(kubeconfig["users"][0]["user"]["exec"], exec);
}

#[test]
fn windows_gets_a_plain_list_and_no_other_format() {
    let manifest =
        config("v1beta1", "{files: [{path: 'c:/k/a'}], postKubeadmCommands: [nssm start kubelet], verbosity: 0}");
    let mut options = options(Role::Worker);
    let join = "kubeadm join --config /run/kubeadm/kubeadm-join-config.yaml --v 0 \
                && echo success > /run/cluster-api/bootstrap-success.complete";
    assert_eq!(render(&manifest, &options).document()["runcmd"], json!([join, "nssm start kubelet"]));
    options.on_error = Some(OnError::Stop);
    assert_refused(&manifest, &options, "this config is for Windows");
}

#[test]
fn what_kubeadm_would_refuse_is_refused_unless_the_node_fills_it_in() {
    let spec = |name: &str, command: &str| {
        config(
            "v1beta1",
            &format!(
                "{{joinConfiguration: {{nodeRegistration: {{name: '{name}'}}}}, preKubeadmCommands: ['{command}']}}"
            ),
        )
    };
    let options = options(Role::Worker);
    assert_refused(&spec("My_Node", "true"), &options, "nodeRegistration.name: kubeadm needs a lower-case DNS name");
    assert_eq!(render(&spec("{{ v1.local_hostname }}", "true"), &options).warnings, "");
    assert_eq!(render(&spec("My_Node", "sed -i s/My_Node/a/ /run/kubeadm/*"), &options).warnings, "");
}

#[test]
fn a_refused_value_is_quoted_as_it_was_written() {
    let manifest = config("v1beta1", "clusterConfiguration: {apiServer: {certSANs: ['a.*.b']}}");
    assert_refused(&manifest, &options(Role::Init), "for `apiServer.certSANs[]`, not \"a.*.b\"");
}

#[test]
fn the_name_of_the_control_plane_is_in_lower_case() {
    let (manifest, mut options) = (config("v1beta1", "{}"), options(Role::Init));
    options.endpoint = Some("[2001:DB8::1]:6443".parse().unwrap());
    render(&manifest, &options);
    options.endpoint = Some("API.example.com:6443".parse().unwrap());
    assert_refused(&manifest, &options, "kubeadm needs a lower-case HOST");
}
