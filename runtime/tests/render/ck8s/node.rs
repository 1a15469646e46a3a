//! Files and steps.

use super::*;

const EVERY_STEP: &str = "
httpProxy: http://a:1
httpsProxy: http://b:2
noProxy: c
snapstoreProxyDomain: store.example
snapstoreProxyId: id
bootCommands: [sync]
preRunCommands: [echo pre]
postRunCommands: [echo post]
files: [{path: /srv/a, content: a}]
";

#[test]
fn each_role_has_its_steps_in_order() {
    for (role, middle) in [
        (Role::Init, "bootstrap load-images wait-apiserver-ready deploy-manifests configure-auth-token"),
        (Role::ControlPlane, "load-images join-cluster wait-apiserver-ready"),
        (Role::Worker, "load-images join-cluster"),
    ] {
        let common = format!("disable-host-services {middle} configure-node-token create-sentinel-bootstrap");
        let node = render(&config(EVERY_STEP), &options(role));
        assert_eq!(node.script_order(), format!("configure-proxy configure-snapstore-proxy pre install {common} post"));
        assert_eq!((node.document()["bootcmd"].take(), node.warnings), (json!(["sync"]), String::new()));
        assert_eq!(render(&config("airGapped: true"), &options(role)).script_order(), common);
    }
}

#[test]
fn files_come_in_order_and_only_root_reads_them() {
    let node = render(&config(EVERY_STEP), &options(Role::Init));
    let paths = node.paths().join(" ").replace("/capi/etc/", "");
    let expected = "snapstore-proxy-scheme snapstore-proxy-domain snapstore-proxy-id http-proxy https-proxy no-proxy \
                    /srv/a config.yaml node-token microcluster-address node-name snap-channel token \
                    /capi/manifests/00-k8sd-proxy.yaml";
    assert_eq!(paths.split(' ').skip(12).collect::<Vec<_>>().join(" "), expected);
    for (index, path) in node.paths().iter().enumerate().filter(|(_, path)| path.starts_with("/capi/")) {
        let file = node.file(path);
        assert_eq!(path.starts_with("/capi/scripts/"), index < 12);
        assert_eq!([&file["owner"], &file["permissions"]], ["root:root", if index < 12 { "0500" } else { "0400" }]);
    }
    let values = ["snapstore-proxy-scheme", "https-proxy", "microcluster-address", "node-name", "snap-channel"];
    assert_eq!(values.map(|name| node.setting(name)), ["http", "http://b:2", ":2380", "", "1.34-classic/stable"]);
    assert_eq!(node.file("/srv/a"), json!({"path": "/srv/a", "content": "a"}));
}

#[test]
fn k8sd_and_its_proxy_agree_on_the_port() {
    for (fields, address, port) in [
        ("microclusterAddress: 10.0.0.0/24, microclusterPort: 0", "10.0.0.0/24:2380", "2380"),
        ("microclusterAddress: 'fd00::1', microclusterPort: 6400", "[fd00::1]:6400", "6400"),
    ] {
        let manifest = config(&format!("controlPlane: {{{fields}}}"));
        assert_eq!(render(&manifest, &options(Role::Worker)).setting("microcluster-address"), address);
        let proxy = render(&manifest, &options(Role::Init)).content("/capi/manifests/");
        assert_eq!(yaml(&proxy)["data"], json!({"k8sd-port": port}));
    }
}

#[test]
fn the_snap_has_one_source() {
    let worker = options(Role::Worker);
    assert_eq!(render(&config("{revision: '42', channel: ''}"), &worker).setting("snap-revision"), "42");
    assert_eq!(render(&config("localPath: /opt/k8s.snap"), &worker).setting("snap-local-path"), "/opt/k8s.snap");
    assert_refused(&config("{revision: '42', channel: edge}"), &worker, "set only one of");
    assert_refused(&config("localPath: --dangerous"), &worker, "must be an absolute path");
    render(&config("{airGapped: true, localPath: /a}"), &worker).assert_warns("are not used");
}

#[test]
fn an_upgraded_machine_joins_with_its_own_snap() {
    let annotated = |value: &str| {
        config("channel: old")
            + &machine(&format!("annotations: {{v1beta2.k8sd.io/in-place-upgrade-release: '{value}'}}"))
    };
    let node = render(&annotated("revision=7"), &options(Role::Worker));
    assert_eq!(node.setting("snap-revision"), "7");
    assert!(!node.text.contains("path: /capi/etc/snap-channel"));
    assert_eq!(render(&annotated("revision=7"), &options(Role::Init)).setting("snap-channel"), "old");
    for malformed in ["7", "track=a", "channel=", "channel=a=b"] {
        assert_refused(&annotated(malformed), &options(Role::Worker), "must be `channel=…`");
    }
}

#[test]
fn a_flag_beats_the_configs_version_which_beats_the_others() {
    let channel = |manifest: &str, role, flag: bool| {
        let mut options = options(role);
        options.kubernetes_version.take_if(|_| !flag);
        render(manifest, &options).setting("snap-channel").replace("-classic/stable", "")
    };
    assert_eq!(channel(&(config("{}") + &machine("")), Role::Worker, false), "1.31");
    assert_eq!(channel(&(config("version: 1.32.0") + &machine("")), Role::Worker, false), "1.32");
    assert_eq!(channel(&config("version: 1.32.0"), Role::Worker, true), "1.34");
    let control_plane = |kind, spec| object("controlplane.cluster.x-k8s.io/v1beta2", kind, "cp", yaml(spec));
    assert_eq!(channel(&control_plane("CK8sControlPlane", "version: v1.30.1"), Role::Init, false), "1.30");
    let template = control_plane("CK8sControlPlaneTemplate", "template: {metadata: {}, spec: {}}");
    assert_eq!(channel(&(template + &cluster("topology: {version: v1.33.0}")), Role::ControlPlane, false), "1.33");
    let template = object("bootstrap.cluster.x-k8s.io/v1beta2", "CK8sConfigTemplate", "t", json!({"template": {}}));
    assert_eq!(channel(&template, Role::Worker, true), "1.34");

    let mut bare = options(Role::Worker);
    assert_refused(&config("{version: '1.30', airGapped: true}"), &bare, "must be a full version");
    bare.kubernetes_version = None;
    assert_refused(&config("{}"), &bare, "give --kubernetes-version");
}

#[test]
fn a_file_may_replace_a_script_but_no_file_is_lost() {
    let files = "
files:
- {path: /capi/scripts//install.sh, content: mine}
- {path: /a, contentFrom: {secret: {name: s, key: k}}, encoding: base64, owner: 'root:root'}
";
    let node = render(&(config(files) + &secret("s", "{k: aGk=}")), &options(Role::Worker));
    assert!(!node.paths().contains(&"/capi/scripts/install.sh".to_owned()));
    assert_eq!(node.file("/capi/scripts//install.sh")["permissions"], "0500");
    assert_eq!(node.file("/a"), json!({"path": "/a", "content": "aGk=", "encoding": "base64", "owner": "root:root"}));
    for (file, expected) in [
        ("path: /capi/scripts/bootstrap.sh, permissions: '0644'", "files[2].permissions: must be executable"),
        ("path: /a", "which spec.files[1] writes"),
        ("path: /capi/etc/node-name", "which keelgen writes"),
        ("path: /capi/etc/config.yaml", "add to that with /capi/etc/extra-config.yaml"),
    ] {
        let manifest = config(&format!("{files}- {{{file}, content: mine}}")) + &secret("s", "{k: aGk=}");
        assert_refused(&manifest, &options(Role::Worker), expected);
    }
    assert_refused(&config(files), &options(Role::Worker), "the Secret \"s\" is not among the inputs");
}

#[test]
fn additional_user_data_becomes_keys() {
    let data = "additionalUserData: {packages: '[jq]', package_update: 'true', final_message: 'a: b: c', \
                hostname: '{{ v1.instance_id }}'}";
    let node = render(&config(data), &options(Role::Worker));
    let found =
        ["packages", "package_update", "final_message", "hostname", "bootcmd"].map(|key| node.document()[key].take());
    assert_eq!(json!(found), json!([["jq"], true, "a: b: c", "{{ v1.instance_id }}", null]));
}

#[test]
fn additional_user_data_that_holds_no_yaml_value_stays_text() {
    let data = config("additionalUserData: {final_message: '# done', password: '', locale: 'null'}");
    let document = render(&data, &options(Role::Worker)).document();
    let found = ["final_message", "password", "locale"].map(|key| document.get(key));
    assert_eq!(found, [Some(&json!("# done")), Some(&json!("")), None]);
}

#[test]
fn a_proxy_may_end_in_the_line_break_of_a_yaml_block() {
    let node = render(&config("noProxy: >\n  a,\n  b\n"), &options(Role::Worker));
    assert_eq!(node.setting("no-proxy"), "a, b\n");
    assert_refused(&config("noProxy: |\n  a,\n  b\n"), &options(Role::Worker), "/etc/environment cannot hold");
}

#[test]
fn a_colon_in_a_tag_makes_no_ipv6_address() {
    let tag = "{{ ds.meta_data['eth0:1'] }}";
    let node = render(&config(&format!("controlPlane: {{microclusterAddress: {tag:?}}}")), &options(Role::Worker));
    assert_eq!(node.setting("microcluster-address"), format!("{tag}:2380"));
}

#[test]
fn what_has_no_effect_is_reported() {
    for (spec, warning) in [
        ("initConfig: {enableDefaultDNS: false}", "initConfig: has no effect in the role worker"),
        ("controlPlane: {extraSANs: [a]}", "extraSANs: has no effect in the role worker"),
    ] {
        let node = render(&(config(spec) + &machine("")), &options(Role::Worker));
        node.assert_warns(warning);
        assert!(node.script_order().starts_with("install"));
    }
    let spec = "{version: v1.34.3, rolloutAfter: '2030-01-01T00:00:00Z', spec: {ExtraK8sAPIServerProxyArgs: {--a: b}}}";
    let manifest = object("controlplane.cluster.x-k8s.io/v1beta2", "CK8sControlPlane", "cp", yaml(spec));
    let node = render(&manifest, &options(Role::Init));
    node.assert_warns("rolloutAfter: has no effect on boot data");
    node.assert_warns("ExtraK8sAPIServerProxyArgs: has no effect in the role init");
}

#[test]
fn a_control_plane_templates_metadata_has_no_fields() {
    let spec = yaml("template: {metadata: {labels: {a: b}}, spec: {}}");
    let manifest = object("controlplane.cluster.x-k8s.io/v1beta2", "CK8sControlPlaneTemplate", "cp", spec);
    let mut options = options(Role::Init);
    assert_refused(&manifest, &options, "template.metadata.labels: unknown field");
    options.unknown_fields = keelgen_runtime::UnknownFields::Warn;
    render(&manifest, &options).assert_warns("template.metadata.labels: unknown field");
}
