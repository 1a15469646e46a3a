//! Butane configs.

use fastrand::Rng;

use super::*;

const EVERY_SECTION: &str = include_str!("every-section.bu");

/// A worker whose `additionalConfig` is `body`, after a header for `specification`.
pub(super) fn with_butane(specification: &str, body: &str) -> String {
    let (variant, version) = specification.split_once(' ').unwrap();
    let text = format!("variant: {variant}\nversion: {version}\n{body}");
    let ignition = json!({"variant": variant, "version": version, "additionalConfig": text});
    worker(&json!({"k0sInstallDir": "/opt/bin", "provisioner": {"type": "ignition", "ignition": ignition}}).to_string())
}

#[test]
fn every_section_is_translated_and_merged() {
    let node = render(&with_butane("fcos 1.6.0", EVERY_SECTION), &options(Role::Worker));
    let config = node.document();
    assert_eq!(node.warnings, "");
    assert_eq!(config["kernelArguments"], json!({"shouldExist": ["a=b"], "shouldNotExist": ["c"]}));
    let users =
        "[{name: core, groups: [crew], sshAuthorizedKeys: [ssh-ed25519 AAAA]}, {name: gone, shouldExist: false}]";
    assert_eq!(config["passwd"]["users"], yaml(&format!("a: {users}"))["a"]);
    assert_eq!(config["storage"]["disks"][0]["partitions"][0]["sizeMiB"], 100);
    assert_eq!(config["storage"]["filesystems"][1], json!({"device": "/dev/vde", "format": "swap"}));
    let (file, text) = node.ignition_file("/etc/a");
    assert!(text == "a b\n" && file["mode"] == 0o600 && file["append"] == json!([{"source": "data:,c"}]));
    let (file, text) = node.ignition_file("/etc/k0s.token");
    assert!(file["mode"] == 0o400 && text.starts_with("H4sI"));

    let [service, mount, swap] = config["systemd"]["units"].as_array().unwrap().as_slice() else { panic!("{config}") };
    let unit = service["contents"].as_str().unwrap();
    for line in
        ["Wants=network-online.target", "ConditionPathExists=!/var/lib/k0s-bootstrap.done", "RemainAfterExit=yes"]
    {
        assert!(unit.lines().any(|it| it == line), "{unit}");
    }
    assert!(service["enabled"] == true && service["dropins"][0]["name"] == "a.conf");
    let expected = "[Unit]\nRequires=systemd-fsck@dev-mapper-vault.service\nAfter=systemd-fsck@dev-mapper-vault.service\n\n\
        [Mount]\nWhat=/dev/mapper/vault\nWhere=/var/my-data\nType=xfs\nOptions=noatime,_netdev\n\n\
        [Install]\nRequiredBy=remote-fs.target\n";
    assert_eq!(*mount, json!({"name": r"var-my\x2ddata.mount", "enabled": true, "contents": expected}));
    assert!(swap["enabled"] == false && swap["contents"].as_str().unwrap().contains("RequiredBy=swap.target"));
}

#[test]
fn the_version_is_the_oldest_that_will_do() {
    for (specification, body, expected) in [
        ("fcos 1.0.0", "", "3.0.0"),
        ("openshift 4.13.0", "", "3.2.0"),
        ("flatcar 1.1.0", "", "3.3.0"),
        ("fcos 1.7.0", "", "3.3.0"),
        ("openshift 4.20.0", "", "3.3.0"),
        ("flatcar 1.1.0", "storage: {luks: [{name: a, device: /dev/a, discard: true}]}", "3.4.0"),
        ("openshift 4.21.0", "storage: {luks: [{name: a, device: /dev/a, cex: {enabled: true}}]}", "3.5.0"),
        ("openshift 4.22.0", "storage: {files: [{path: /a, mode: 04755}]}", "3.6.0"),
        ("fcos 1.7.0", "storage: {directories: [{path: /a, mode: 01777}]}", "3.6.0"),
        ("fcos 1.6.0", "storage: {luks: [{name: a, device: /dev/a, cex: {enabled: true}}]}", "3.5.0"),
    ] {
        let node = render(&with_butane(specification, body), &options(Role::Worker));
        assert_eq!(node.document()["ignition"]["version"], expected, "{specification}");
    }
}

#[test]
fn sugar_and_faults_are_refused_by_name() {
    let options = options(Role::Worker);
    for (body, expected) in [
        ("boot_device: {mirror: {}}", "`boot_device`: not supported"),
        ("grub: {users: []}", "`grub`: not supported"),
        ("storage: {trees: [{local: a}]}", "`storage.trees`: not supported"),
        ("storage: {files: [{path: /a, contents: {local: a}}]}", "`storage.files[0].contents.local`: not supported"),
        ("systemd: {units: [{name: a.service, contents_local: a}]}", "contents_local`: not supported"),
        ("passwd: {users: [{name: a, ssh_authorized_keys_local: [a]}]}", "ssh_authorized_keys_local`: not supported"),
        ("ignition: {config: {replace: {source: 'https://a'}}}", "would discard the generated config"),
        ("storage: {files: [{path: /a, mode: 644}]}", "write 0644"),
        ("storage: {files: [{path: /a}, {path: //a}]}", "`storage.files[1].path`: an earlier entry"),
        ("storage: {files: [{path: /a, overwrite: true}]}", "needs `contents`"),
        ("storage: {files: [{path: /a, contents: {source: 'ftp://a'}}]}", "must be a URL"),
        ("storage: {links: [{path: /etc/k0s.token, target: a}]}", "more than one of a file"),
        ("storage: {disks: [{device: /dev/a, partitions: [{size_mib: 1}]}]}", "needs a `number` or a `label`"),
        (
            "storage: {luks: [{name: a, device: /dev/a, discard: true}]}",
            "needs Ignition 3.4.0, and flatcar 1.0.0 gives",
        ),
        ("storage: {luks: [{name: a, device: /dev/a, clevis: {tpm2: true}}]}", "flatcar 1.0.0 does not support it"),
        ("systemd: {units: [{name: a}]}", "must be a name that ends in"),
        ("storage: {files: [{path: /a, mdoe: 0600}]}", "`storage.files[0].mdoe`: a Butane config has no such key"),
        ("a: [", "the Butane config is not YAML"),
    ] {
        assert_refused(&with_butane("flatcar 1.0.0", body), &options, expected);
    }
    assert_refused(&with_butane("flatcar 3.4.0", ""), &options, "ignition.version: Butane's flatcar has no version");
    let mixed = |other| with_butane("flatcar 1.0.0", "").replace(r"flatcar\nversion: 1.0.0", other);
    assert_refused(&mixed(r"fcos\nversion: 1.5.0"), &options, "gives Ignition 3.4.0, but flatcar 1.0.0 gives 3.3.0");
    render(&mixed(r"fcos\nversion: 1.4.0"), &options);
    let setuid = with_butane("flatcar 1.1.0", "storage: {files: [{path: /a, mode: 04755}]}");
    assert_refused(&setuid, &options, "needs Ignition 3.6.0");
}

/// Replaces a value somewhere within `value`.
fn mutate(value: &mut Value, with: Value, random: &mut Rng) {
    let children: Vec<_> = match &mut *value {
        Value::Array(items) => items.iter_mut().collect(),
        Value::Object(entries) => entries.values_mut().collect(),
        _ => Vec::new(),
    };
    match random.choice(children) {
        Some(child) if random.u8(..6) != 0 => mutate(child, with, random),
        _ => *value = with,
    }
}

#[test]
fn any_damaged_config_is_translated_or_refused() {
    let odd = json!([null, true, -1, 1e30, "", "/", "é\n", [], [null], [[1]], [{}], {}, {"path": 1}, {"name": {}}]);
    let (mut random, mut rendered) = (Rng::with_seed(1), 0);
    for _ in 0..300 {
        let mut config = yaml(EVERY_SECTION);
        mutate(&mut config, odd[random.usize(..14)].clone(), &mut random);
        let sections = config.as_object().into_iter().flatten();
        let body: String = sections.map(|(key, value)| format!("{key}: {value}\n")).collect();
        match try_render(&with_butane("fcos 1.6.0", &body), &options(Role::Worker)).map(Node::of) {
            Ok(node) => rendered += usize::from(node.ignition_file("/etc/k0s-bootstrap.sh").1.contains("k0s install")),
            Err(error) => assert!(error.to_string().contains("additionalConfig: "), "{error}"),
        }
    }
    assert!((50..250).contains(&rendered), "{rendered}");
}
