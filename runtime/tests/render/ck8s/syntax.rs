//! No value of a manifest becomes shell, unit, YAML or Jinja syntax.

use super::*;

/// Options with which `${NAME}` is text like any other.
fn options(role: Role) -> Options {
    changed(super::options(role), |it| it.variables_are_filled = true)
}

/// A config that has `value` in every field that takes any text and is not shell text. `line` is for `/etc/environment`.
fn holding(value: &str, line: &str) -> String {
    let map = json!({format!("--{value}"): value});
    let spec = json!({
        "nodeName": value,
        "channel": value,
        "snapstoreProxyDomain": value,
        "snapstoreProxyId": value,
        "httpProxy": line,
        "httpsProxy": line,
        "noProxy": line,
        "files": [{"path": "/srv/a", "content": value}],
        "initConfig": {"annotations": map},
        "extraKubeletArgs": map,
        "controlPlane": {"cloudProvider": value, "extraSANs": [value]},
    });
    // As JSON alone, since YAML takes some of these characters only as escapes.
    object("bootstrap.cluster.x-k8s.io/v1beta2", "CK8sConfig", "c", spec).replacen("---\n", "", 1)
}

/// All that a shell or systemd reads.
fn code(cloud_config: &Node, manifest: &str) -> Value {
    let options = changed(options(Role::Init), |it| it.format = Some(Format::Ignition));
    let mut ignition: Value = serde_json::from_str(&render(manifest, &options).text).unwrap();
    let mut document = cloud_config.document();
    let scripts = |files: &mut Value| {
        files.as_array_mut().unwrap().retain(|file| file["path"].as_str().unwrap().ends_with(".sh"));
    };
    scripts(&mut ignition["storage"]["files"]);
    scripts(&mut document["write_files"]);
    json!([ignition, document])
}

#[test]
fn any_value_stays_a_value() {
    let plain = holding("a", "a");
    let expected_code = code(&render(&plain, &options(Role::Init)), &plain);
    for value in hostile::texts(&mut fastrand::Rng::with_seed(1), 70, 6) {
        let line = value.replace(|c: char| c.is_control() || c == '\'' || c == '#', "_");
        if !line.starts_with(value.trim_end_matches('\n')) {
            assert_refused(&holding("a", &value), &options(Role::Worker), "/etc/environment cannot hold");
        }
        let manifest = holding(&value, &line);
        let node = render(&manifest, &options(Role::Init));
        assert!(code(&node, &manifest) == expected_code, "{value:?} changes a script or a unit");
        assert!(!["{{", "{%", "{#"].iter().any(|opener| node.text.contains(opener)), "Jinja would read {value:?}");

        let mut document = node.document();
        let files = document["write_files"].as_array_mut().unwrap();
        let text = |end: &str| {
            files.iter().find(|file| file["path"].as_str().unwrap().ends_with(end)).unwrap()["content"].clone()
        };
        assert_eq!(["/node-name", "/snap-channel", "-domain", "-id", "/srv/a"].map(text), [&*value; 5]);
        assert_eq!(["/http-proxy", "/https-proxy", "/no-proxy"].map(text), [&*line; 3]);
        let (found, map) = (yaml(text("/config.yaml").as_str().unwrap()), json!({format!("--{value}"): value}));
        assert_eq!([&found["extra-node-kubelet-args"], &found["cluster-config"]["annotations"]], [&map; 2]);
        let scalars = ["/extra-sans/0", "/cluster-config/cloud-provider"];
        assert_eq!(scalars.map(|pointer| found.pointer(pointer).unwrap()), [&*value; 2]);
    }
}
