//! Where Ignition can write, and how its config can reach it.

use keelgen_runtime::{Cloud, Wrap};

use super::*;

fn ignition(fields: &str) -> String {
    config("v1beta1", &format!("{{format: ignition, {fields}}}"))
}

fn with_added(text: &str) -> String {
    ignition(&format!("ignition: {{containerLinuxConfig: {{additionalConfig: {}}}}}", json!(text)))
}

#[test]
fn a_file_that_a_mount_would_hide_is_put_in_place_before_the_commands() {
    for path in ["/tmp/a", "/run/b/a", "/var/run/a", "/data/a"] {
        let file = format!("{{path: {path}, content: text, owner: 'core:core', permissions: '0750'}}");
        let fields = format!("files: [{file}], mounts: [[/dev/b, /data]], preKubeadmCommands: [first]");
        let node = render(&ignition(&fields), &options(Role::Worker));
        let (staged, text) = node.ignition_file("/etc/keelgen/staged/0");
        assert_eq!((text.as_str(), &staged["mode"]), ("text\n", &json!(0o600)));
        assert!(!node.text.contains(&format!("\"path\":\"{path}\"")));
        let script = node.ignition_file("/etc/kubeadm.sh").1;
        let copy = script.find(&format!("install -D -m 0750 -o core -g core /etc/keelgen/staged/0 {path} || exit"));
        assert!(copy.unwrap() < script.find("first").unwrap());
    }
}

#[test]
fn a_place_that_is_read_only_or_stays_hidden_is_refused_wherever_the_file_comes_from() {
    let unit = "systemd: {units: [{name: data.mount, enabled: true, contents: \"[Mount]\\nWhere=/data\"}]}";
    let link = with_added("storage: {links: [{path: /usr/local/bin/a, target: /a}]}");
    for (manifest, expected) in [
        (ignition("files: [{path: /usr/lib/a}]"), "files[0].path: /usr/lib/a is read-only"),
        (ignition("files: [{path: //lib/./a}]"), "/lib/a is read-only"),
        (ignition("files: [{path: /tmp/a, append: true}]"), "before /tmp is mounted"),
        (ignition("files: [{path: /proc/sys/a}]"), "before /proc is mounted"),
        (link, "additionalConfig: /usr/local/bin/a is"),
        (with_added("storage: {files: [{path: /run/a, filesystem: root}]}"), "before /run is mounted"),
        (with_added(&format!("{unit}\nstorage: {{directories: [{{path: /data/a}}]}}")), "before /data is mounted"),
    ] {
        assert_refused(&manifest, &options(Role::Worker), expected);
    }
    let writable = ignition("files: [{path: /usr/share/oem/a}, {path: /usrs}]");
    assert_eq!(render(&writable, &options(Role::Worker)).warnings, "");
    render(&ignition("files: [{path: /usr/local/bin/a}]"), &options(Role::Worker)).assert_warns("read-only on Flatcar");
}

#[test]
fn a_config_that_is_too_large_is_compressed_from_within_and_never_wrapped_in_gzip() {
    let content = "0123456789".repeat(1000);
    let manifest =
        ignition(&format!("files: [{{path: /a, content: '{content}'}}, {{path: /b, content: '{content}'}}]"));
    let mut options = changed(options(Role::Worker), |it| it.cloud = Some(Cloud::Aws));
    let node = render(&manifest, &options);
    assert!(node.text.len() < 16_384);
    assert_eq!(node.ignition_file("/a").1, content + "\n");
    for (cloud, wrap) in [(Cloud::Aws, Wrap::Gzip), (Cloud::Azure, Wrap::GzipBase64), (Cloud::Hetzner, Wrap::Base64)] {
        (options.cloud, options.wrap) = (Some(cloud), wrap);
        assert_refused(&manifest, &options, "Ignition cannot unpack");
    }

    let mut random = fastrand::Rng::with_seed(1);
    let mut noise =
        |path| format!("{{path: {path}, content: {}}}", String::from_iter((0..10_000).map(|_| random.alphabetic())));
    (options.cloud, options.wrap) = (Some(Cloud::Aws), Wrap::Plain);
    assert_refused(&ignition(&format!("files: [{}, {}]", noise("/a"), noise("/b"))), &options, "no wrap fits");
}

#[test]
fn an_added_config_replaces_no_file_and_keeps_no_tag_for_cloud_init() {
    let file = |path: &str, text: &str| {
        with_added(&format!("storage: {{files: [{{path: {path}, contents: {{inline: '{text}'}}}}]}}"))
    };
    assert_refused(&file("/etc/kubeadm.yml", "a"), &options(Role::Worker), "would replace \"/etc/kubeadm.yml\"");
    assert_refused(&file("/a", "{{ v1.region }}"), &options(Role::Worker), "additionalConfig: Ignition has no Jinja");
    assert_eq!(render(&file("/a", "{{ region }}"), &options(Role::Worker)).ignition_file("/a").1, "{{ region }}");
}
