//! The files and commands of each role.

use super::*;

const CONTROLLER: &str =
    "/usr/local/bin/k0s install controller --force --enable-dynamic-config --env AUTOPILOT_HOSTNAME";

#[test]
fn each_role_installs_with_its_own_words() {
    let install = |manifest: &str, role| render(manifest, &options(role)).step("k0s install");
    assert_eq!(install(&controllers("{}"), Role::Init), format!("{CONTROLLER}=n-0 --config /etc/k0s.yaml"));
    assert_eq!(
        install(&controllers("{args: [--enable-worker --no-taints], workingDir: /w/}"), Role::ControlPlane),
        format!(
            "{CONTROLLER}=n-1 --labels=k0smotron.io/machine-name=n-1 --enable-worker --no-taints --config /w/k0s.yaml \
             --kubelet-extra-args=\"--hostname-override=n-1\" --token-file /w/k0s.token"
        )
    );
    assert!(!install(&controllers("args: [--enable-worker=false]"), Role::Init).contains("--labels"));
    assert_eq!(
        install(&worker("{args: ['--labels=a=$(hostname -s)'], useSystemHostname: true}"), Role::Worker),
        "/usr/local/bin/k0s install worker --token-file /etc/k0s.token --force --labels=k0smotron.io/machine-name=n \
         --labels=a=$(hostname -s)"
    );
}

#[test]
fn kubelet_arguments_join_ours_in_every_spelling() {
    for (arguments, rest, kubelet) in [
        (vec![r#"--kubelet-extra-args="--a=b --c=d""#], "", "--a=b --c=d"),
        (vec![r#"--kubelet-extra-args "--a=b --c=d""#], "", "--a=b --c=d"),
        (vec!["--kubelet-extra-args", "--a=b --c=d", "--debug"], " --debug", "--a=b --c=d"),
        (vec!["--kubelet-extra-args", "'--a=b --c=d'"], "", "--a=b --c=d"),
        (vec!["--kubelet-extra-args=--a=b --c=\"d\"\n", "--kubelet-extra-args=--e"], "", "--a=b --c=d --e"),
        (vec!["--debug --kubelet-extra-args=--a=b -v"], " --debug -v", "--a=b"),
        (vec!["--kubelet-extra-args='--a=b' --debug"], " --debug", "--a=b"),
        (vec![r#"--kubelet-extra-args='--a=$(b | awk '{print $1 ")"}')'"#], "", r#"--a=$(b | awk '{print $1 ")"}')"#),
        (vec![r#"--kubelet-extra-args='--a="b\`$('"#], "", r#"--a=\"b\\\`\$("#),
        (vec![r#"--kubelet-extra-args="--a={{ ds.meta_data["b"] }}""#], "", r#"--a={{ ds.meta_data["b"] }}"#),
    ] {
        let install =
            render(&worker(&json!({"args": arguments}).to_string()), &options(Role::Worker)).step("k0s install");
        let expected = format!("machine-name=n{rest} --kubelet-extra-args=\"--hostname-override=n {kubelet}\"");
        assert!(install.ends_with(&expected), "{arguments:?} gave {install}");
    }
}

#[test]
fn an_argument_cannot_cut_off_those_after_it() {
    for (argument, expected) in [
        ("--debug # why", "args[0]: has a comment"),
        ("--a; b", "args[0]: would end the command"),
        ("--a='b", "args[0]: has an open quote"),
        ("--a=$(b", "args[0]: has a bracket"),
        ("--kubelet-extra-args", "args[0]: --kubelet-extra-args needs a value"),
        ("'--kubelet-extra-args=--a'", "with a bare flag"),
    ] {
        assert_refused(&worker(&json!({"args": [argument]}).to_string()), &options(Role::Worker), expected);
    }
}

#[test]
fn every_route_downloads_into_a_folder_that_it_makes() {
    let installer = "k0s_installer=$(curl -sSfL --retry 5 https://get.k0s.sh) && \
        printf '%s\\n' \"$k0s_installer\" | K0S_INSTALL_PATH=/b K0S_VERSION=v1.34.3+k0s.0 sh";
    for (url, expected) in [
        ("", installer),
        ("https://get.k0s.sh", installer),
        ("http://a.example/k?b=c&d", "curl -sSfL --retry 5 'http://a.example/k?b=c&d' -o /b/k0s && chmod +x /b/k0s"),
        (
            "https://a/{{ v1.machine }}",
            "curl -sSfL --retry 5 'https://a/{{ v1.machine }}' -o /b/k0s && chmod +x /b/k0s",
        ),
        ("oci://a/k@sha256:0f", "HOME=/root oras blob fetch --output /b/k0s 'a/k@sha256:0f' && chmod +x /b/k0s"),
    ] {
        let node = render(&worker(&format!("{{downloadURL: '{url}', k0sInstallDir: /b}}")), &options(Role::Worker));
        assert_eq!(node.step("download k0s"), format!("mkdir -p /b && {expected}"));
    }
    let node = render(&worker("{preInstalledK0s: true, downloadURL: 'ftp://a'}"), &options(Role::Worker));
    assert_eq!(node.step_names(), ["stop an earlier k0s", "k0s install", "k0s start"]);
    node.assert_warns("downloadURL: has no effect");
}

#[test]
fn a_version_is_the_configs_own_or_else_its_machines() {
    let machine = |kind: &str, version: &str| {
        let spec = json!({"version": version, "bootstrap": {"configRef": {"kind": kind, "name": "n"}}});
        object("cluster.x-k8s.io/v1beta2", "Machine", "m", spec)
    };
    for (own, machines, expected) in [
        ("{}", "v1.33.2", "K0S_VERSION=v1.33.2+k0s.0 sh"),
        ("{}", "v1.33.2-k0s.1", "K0S_VERSION=v1.33.2+k0s.1 sh"),
        ("version: 1.32.1", "v1.33.2", "K0S_VERSION=v1.32.1+k0s.0 sh"),
    ] {
        let text = manifest("v1beta1", "K0sWorkerConfig", own, json!({})) + &machine("K0sWorkerConfig", machines);
        let node = render(&text, &options(Role::Worker));
        assert!(node.step("download k0s").ends_with(expected), "{own} {machines}");
    }
    let bare = |kind| manifest("v1beta2", kind, "{}", json!({}));
    assert!(render(&bare("K0sControlPlane"), &options(Role::Init)).text.contains("K0S_VERSION=v1.27.9+k0s.0"));
    assert_refused(&bare("K0sControllerConfig"), &options(Role::Init), "needs a `version`");
    assert!(render(&bare("K0sControllerConfig"), &super::super::options(Role::Init)).text.contains("v1.34.3+k0s.0"));
}

#[test]
fn a_worker_has_its_control_planes_version_and_never_a_newer_one() {
    let (options, bare) = (options(Role::Worker), manifest("v1beta2", "K0sWorkerConfig", "{}", json!({})));
    for (control_plane, expected) in [
        (manifest("v1beta1", "K0sControlPlane", "version: v1.32.4+k0s.2", json!({})), "v1.32.4+k0s.2"),
        (manifest("v1beta2", "K0sControllerConfig", "version: v1.33.1", json!({})), "v1.33.1+k0s.0"),
        (manifest("v1beta2", "K0sControlPlane", "{}", json!({})), "v1.27.9+k0s.0"),
        (hosted("version: v1.31.2-k0s.1"), "v1.31.2+k0s.1"),
    ] {
        let download = render(&(control_plane.clone() + &bare), &options).step("download k0s");
        assert!(download.ends_with(&format!("K0S_VERSION={expected} sh")), "{download}");
        assert_refused(&(control_plane + &worker("{}")), &options, "cannot be newer than that of its control plane");
    }
    assert_refused(&bare, &options, "needs a `version`");
    render(&manifest("v1beta2", "K0sWorkerConfig", "{}", json!({"preInstalledK0s": true})), &options);
}

#[test]
fn under_ignition_k0s_goes_where_the_system_can_write() {
    let options = changed(options(Role::Worker), |it| it.format = Some(Format::Ignition));
    let on = |variant: &str, rest: &str| {
        worker(&format!(
            "{{provisioner: {{type: ignition, ignition: {{variant: {variant}, version: 1.1.0}}}}, {rest}}}"
        ))
    };
    for (manifest, expected) in [
        (on("flatcar", ""), "/opt/bin"),
        (worker("{}"), "/opt/bin"),
        (on("fcos", ""), "/usr/local/bin"),
        (on("flatcar", "preInstalledK0s: true"), "/usr/local/bin"),
        (on("flatcar", "k0sInstallDir: /srv"), "/srv"),
    ] {
        let script = render(&manifest, &options).ignition_file("/etc/k0s-bootstrap.sh").1;
        assert!(script.contains(&format!("\n{expected}/k0s install")), "{script}");
    }
    for manifest in [
        on("flatcar", "k0sInstallDir: /usr/local/bin"),
        on("fcos", "k0sInstallDir: /usr/bin"),
        worker("k0sInstallDir: /bin"),
    ] {
        assert_refused(&manifest, &options, "is read-only on this system");
    }
}

#[test]
fn an_older_controller_gets_the_leave_hook_and_everything_is_in_order() {
    let config = "{preStartCommands: [a], postStartCommands: [b], files: [{path: /f, content: c}], \
        tunneling: {enabled: true, serverAddress: frp.example}}";
    let at = |version| manifest("v1beta1", "K0sControlPlane", &format!("version: {version}+k0s.0"), yaml(config));
    let node = render(&at("v1.31.5"), &options(Role::Init));
    let steps = "preStartCommands[0], stop an earlier k0s, download k0s, register the leave hook, date the join tokens, k0s install, \
        k0s start, postStartCommands[0]";
    assert_eq!(node.step_names().join(", "), steps);
    let mode = |path: &String| node.file(path)["permissions"].as_str().unwrap().to_owned();
    let modes = "0644 0644 0640 0644 0640 0644 0640 0644 0640 0600 0600 0600 0644 0755 0644 0644 0644";
    assert_eq!(node.paths().iter().map(mode).collect::<Vec<_>>().join(" "), modes, "{:?}", node.paths());
    assert!(node.content("/etc/bin/k0sleave.sh").ends_with("\nleave /usr/local/bin/k0s n-0\n"));
    assert!(node.content("/etc/k0s/k0sleave.service").contains("TimeoutStopSec=180"));
    assert!(!render(&at("v1.31.6"), &options(Role::Init)).text.contains("k0sleave"));
}

#[test]
fn equal_settings_render_alike_in_every_kind_and_version() {
    let source = json!({"configMapRef": {"name": "more", "key": "value"}});
    let ignition = json!({"variant": "fcos", "version": "1.2.0"});
    for (kind, role) in [
        ("K0sControlPlane", Role::Init),
        ("K0sControlPlaneTemplate", Role::ControlPlane),
        ("K0sControllerConfig", Role::ControlPlane),
        ("K0sWorkerConfig", Role::Worker),
        ("K0sWorkerConfigTemplate", Role::Worker),
    ] {
        let text = |version, config| {
            let text = manifest(version, kind, "version: v1.34.3+k0s.0", config) + &data("ConfigMap", "more", "a: b");
            render(&text, &options(role)).text.replace("StartCommands", "K0sCommands")
        };
        let old = json!({"preStartCommands": ["c"], "postStartCommands": ["d"], "customUserDataRef": source});
        let old = text("v1beta1", old);
        let new =
            json!({"preK0sCommands": ["c"], "postK0sCommands": ["d"], "provisioner": {"customUserDataRef": source}});
        assert!(old == text("v1beta2", new) && old.contains("\n- d\n") && old.ends_with("\na: b\n"), "{old}");
        let old = text("v1beta1", json!({"ignition": ignition}));
        assert_eq!(old, text("v1beta2", json!({"provisioner": {"type": "ignition", "ignition": ignition}})));
        assert_eq!(yaml(&old)["ignition"]["version"], "3.2.0");
    }
}

#[test]
fn files_keep_their_bytes_and_are_0644_unless_told() {
    let files = "files: [{path: /a, content: a}, {path: /b, permissions: '600', contentFrom: {secretRef: {name: s, key: value}}}, \
        {path: /c, contentFrom: {configMapRef: {name: c, key: value}}}]";
    let ignition = changed(options(Role::Worker), |it| it.format = Some(Format::Ignition));
    let (secret, map) = (data("Secret", "s", "b\n"), data("ConfigMap", "c", "c d"));
    let node = render(&(worker(files) + &secret + &map), &ignition);
    for (path, mode, content) in [("/a", 0o644, "a"), ("/b", 0o600, "b\n"), ("/c", 0o644, "c d")] {
        let (file, text) = node.ignition_file(path);
        assert_eq!((&file["mode"], text.as_str()), (&json!(mode), content));
    }
    assert_refused(&(worker(files) + &map), &ignition, "files[1].contentFrom.secretRef: the Secret \"s\" is not among");
    assert_refused(&(worker(files) + &secret), &ignition, "the ConfigMap \"c\" is not among");
    assert_refused(&(worker(files) + &secret + &map.replace("value", "other")), &ignition, "has no key \"value\"");
    assert_refused(&worker("files: [{path: /etc/k0s.token, content: a}]"), &ignition, "which keelgen writes");
}

#[test]
fn the_users_own_data_directory_and_config_are_followed() {
    let node = render(&controllers("args: ['--data-dir \"/d\"', -c /mine.yaml]"), &options(Role::Init));
    assert!(node.paths().iter().all(|path| path.starts_with("/d/pki/") || path.starts_with("/d/manifests/")));
    assert!(node.step("k0s install").ends_with("-c /mine.yaml"));
    node.assert_warns("gets neither the Cluster's endpoint");
    assert_refused(&controllers("args: [--data-dir=$D]"), &options(Role::Init), "a plain absolute path");
}

#[test]
fn a_malformed_secret_stops_only_the_node_that_reads_it() {
    let secret = data("Secret", "s", "hunter2").replace("stringData", "data");
    render(&(worker("{}") + &secret), &options(Role::Worker)).assert_warns("is not base64");
    let reader = worker("files: [{path: /a, contentFrom: {secretRef: {name: s, key: value}}}]") + &secret;
    assert_refused(&reader, &options(Role::Worker), r#"secretRef: "value" of the Secret "s" is not base64"#);
}

#[test]
fn a_machines_taints_and_labels_are_flags_of_the_install() {
    let manifest =
        worker("{}") + &crate::registration::tainted_machine("K0sWorkerConfig", "n", "node.cluster.x-k8s.io/d: e");
    let options = changed(options(Role::Worker), |it| it.uninitialized_taint = true);
    let flags = " --labels=node.cluster.x-k8s.io/d=e --taints=a.example/b=c:NoSchedule,node.cluster.x-k8s.io/uninitialized:NoSchedule ";
    let node = render(&manifest, &options);
    assert!(node.text.contains(flags) && node.warnings.is_empty(), "{}", node.text);
}
