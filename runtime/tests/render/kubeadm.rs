//! kubeadm's own documents, and the files around them.

use keelgen_runtime::OnError;

use super::*;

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
    assert_eq!(node.content("/a"), "");
    assert_eq!(node.document()["users"], json!([{"name": "a"}]));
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
    let kubeconfig = yaml(&node.content("/k"));
    assert_eq!(kubeconfig["clusters"][0]["cluster"]["server"], "https://192.0.2.1:6443");
    assert!(kubeconfig["clusters"][0]["cluster"]["certificate-authority-data"].is_string());
    let exec = json!({"command": "x", "apiVersion": "client.authentication.k8s.io/v1", "interactiveMode": "Never"});
    assert_eq!(kubeconfig["users"][0]["user"]["exec"], exec);
}

#[test]
fn windows_gets_a_batch_file_that_stops_at_a_failure_and_no_other_format() {
    let manifest =
        config("v1beta1", "{files: [{path: 'c:/k/a'}], postKubeadmCommands: [nssm start kubelet], verbosity: 0}");
    let mut options = options(Role::Worker);
    let join = "kubeadm join --config /run/kubeadm/kubeadm-join-config.yaml --v 0";
    let sentinel = "echo success > /run/cluster-api/bootstrap-success.complete";
    let test =
        |step: &str| format!("if %errorlevel% neq 0 (set step={step}& set code=%errorlevel%& goto keelgen_failed)");
    let guarded = json!([
        join,
        test("kubeadm join"),
        "nssm start kubelet",
        test("postKubeadmCommands[0]"),
        sentinel,
        "exit /b",
        ":keelgen_failed",
        ">/run/cluster-api/bootstrap-failure echo step=%step%",
        ">>/run/cluster-api/bootstrap-failure echo exit_code=%code%",
        "exit /b %code%",
    ]);
    assert_eq!(render(&manifest, &options).document()["runcmd"], guarded);
    options.on_error = Some(OnError::Continue);
    let unguarded = json!([format!("{join} && {sentinel}"), "nssm start kubelet"]);
    assert_eq!(render(&manifest, &options).document()["runcmd"], unguarded);
    options.format = Some(Format::Shell);
    assert_refused(&manifest, &options, "this config is for Windows");
}

#[test]
fn a_powershell_command_alone_does_not_make_a_node_windows() {
    let spec = |command: &str, socket: &str| {
        let field = if socket.is_empty() { "name: a".to_owned() } else { format!("criSocket: '{socket}'") };
        let registration = format!("joinConfiguration: {{nodeRegistration: {{{field}}}}}");
        config("v1beta1", &format!("{{preKubeadmCommands: ['{command}'], {registration}}}"))
    };
    let is_posix = |manifest: &str, role| render(manifest, &options(role)).text.contains("set -e");
    assert!(is_posix(&spec("powershell-setup.sh", ""), Role::Worker));
    assert!(is_posix(&spec("powershell /a.ps1", ""), Role::Init));
    assert!(is_posix(&spec("powershell /a.ps1", "unix:///a"), Role::Worker));
    assert!(!is_posix(&spec("powershell /a.ps1", "npipe:////./pipe/a"), Role::Worker));
    assert!(!is_posix(&spec("PowerShell.exe C:/a.ps1", ""), Role::Worker));
    assert_refused(&spec("powershell /a.ps1", ""), &options(Role::Worker), "whether the node is Windows");
}

#[test]
fn what_kubeadm_would_refuse_is_refused_unless_the_node_fills_it_in() {
    let spec = |name: &str, command: &str| {
        let join = format!("{{nodeRegistration: {{name: '{name}'}}}}");
        config("v1beta1", &format!("{{joinConfiguration: {join}, preKubeadmCommands: ['{command}']}}"))
    };
    let options = options(Role::Worker);
    assert_refused(&spec("My_Node", "true"), &options, "nodeRegistration.name: kubeadm needs a lower-case DNS name");
    assert_eq!(render(&spec("{{ v1.local_hostname }}", "true"), &options).warnings, "");
    assert_eq!(render(&spec("My_Node", "sed -i s/My_Node/a/ /run/kubeadm/*"), &options).warnings, "");
    assert_refused(&spec("a..b", "cat /run/kubeadm/*"), &options, "kubeadm needs a lower-case DNS name");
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

#[test]
fn a_placeholder_in_kubeadms_config_needs_something_that_fills_it_in() {
    let spec = |block: &str, command: &str| {
        config("v1beta1", &format!("{{clusterConfiguration: {block}, preKubeadmCommands: ['{command}']}}"))
    };
    let options = options(Role::Init);
    assert_refused(&spec("{imageRepository: '${REGISTRY}'}", "true"), &options, "nothing here fills in ${REGISTRY}");
    assert_eq!(render(&spec("{imageRepository: '${REGISTRY}'}", "fill /run/kubeadm/*"), &options).warnings, "");
    render(&spec("{scheduler: {extraArgs: {a: '${B}'}}}", "true"), &options).assert_warns("fills in ${B}");
}

#[test]
fn commands_find_the_config_where_their_own_format_has_it() {
    let mut options = worker_in(Format::Ignition);
    let node = render(&config("v1beta1", "preKubeadmCommands: [cat /run/kubeadm/*]"), &options);
    let script = node.ignition_file("/etc/kubeadm.sh").1;
    let copy = "install -D -m 0640 /etc/keelgen/staged/0 /run/kubeadm/kubeadm-join-config.yaml";
    assert!(script.contains(copy), "{script}");
    assert!(script.contains("kubeadm join --config /run/kubeadm/kubeadm-join-config.yaml"));

    options.format = Some(Format::CloudConfig);
    let node = render(&config("v1beta1", "{format: ignition, preKubeadmCommands: [cat /etc/kubeadm.yml]}"), &options);
    assert!(node.text.contains("kubeadm join --config /etc/kubeadm.yml") && node.warnings.is_empty());
    assert_eq!(node.file("/etc/kubeadm.yml")["permissions"], "0600");
}

#[test]
fn a_message_names_the_field_of_the_version_that_was_written() {
    let arguments = "joinConfiguration: {nodeRegistration: {kubeletExtraArgs: {a: b, c: '${NAME}'}}}";
    render(&config("v1beta1", arguments), &options(Role::Worker)).assert_warns("kubeletExtraArgs[c]: ");
    for (timeout, fault) in [("-5m", "must not be negative"), ("soon", "is not a duration")] {
        let manifest = config("v1beta1", &format!("joinConfiguration: {{discovery: {{timeout: {timeout}}}}}"));
        let expected = format!("spec.joinConfiguration.discovery.timeout: {fault}");
        assert_refused(&manifest, &options(Role::Worker), &expected);
    }
}
