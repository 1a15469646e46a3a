//! What each format makes of a config, and what it refuses.

use keelgen_runtime::{Cloud, InstanceData, Wrap};

use super::*;

fn with_linux_config(text: &str, strict: bool) -> String {
    let settings = json!({"containerLinuxConfig": {"additionalConfig": text, "strict": strict}});
    config("v1beta1", &json!({"format": "ignition", "ignition": settings}).to_string())
}

#[test]
fn cloud_config_keeps_types_and_orders_files_after_their_owners() {
    let spec = "
users: [{name: app, groups: 'a,b', inactive: true}]
files: [{path: /a, owner: app, permissions: '644', content: 'yes'}, {path: /data/b}, {path: /database}]
ntp: {enabled: false}
mounts: [[d1, /data, ext4, defaults, '0', '2']]
diskSetup: {filesystems: [{device: /dev/b, filesystem: ext4, label: d1}]}";
    let node = render(&config("v1beta1", spec), &options(Role::Worker));
    let expected = json!({"path": "/a", "owner": "app", "permissions": "0644", "defer": true, "content": "yes\n"});
    assert_eq!(node.file("/a"), expected);
    assert_eq!(node.file("/data/b"), json!({"path": "/data/b", "defer": true, "content": ""}));
    assert_eq!(node.file("/database").get("defer"), None);
    let document = node.document();
    assert_eq!(document["users"], json!([{"name": "app", "groups": "a, b", "expiredate": "1970-01-02"}]));
    assert_eq!(document["ntp"], json!({"enabled": false}));
    assert_eq!(document["mounts"], json!([["LABEL=d1", "/data", "ext4", "defaults", "0", "2"]]));
    assert_eq!(document.get("disk_setup"), None);
}

#[test]
fn partition_shares_become_cloud_inits_codes() {
    let spec = "diskSetup: {partitions: [{device: /dev/b, diskLayout: [{percentage: 20}, {percentage: 30, partitionType: LinuxSwap}, {percentage: 50, partitionType: NTFS}]}]}";
    let document = render(&config("v1beta2", spec), &options(Role::Worker)).document();
    assert_eq!(document["disk_setup"], json!({"/dev/b": {"layout": [20, [30, 82], [50, "07"]]}}));
}

#[test]
fn a_jinja_tag_is_kept_refused_or_resolved() {
    let manifest = config("v1beta1", r#"preKubeadmCommands: ['echo {{ ds.meta_data["a"] }}']"#);
    assert!(render(&manifest, &worker_in(Format::CloudConfig)).text.contains(r#"  echo {{ ds.meta_data["a"] }}"#));
    assert_refused(&manifest, &worker_in(Format::Ignition), "preKubeadmCommands[0]: Ignition has no Jinja");
    let mut shell = worker_in(Format::Shell);
    assert_refused(&manifest, &shell, "preKubeadmCommands[0]: a shell script has no Jinja");
    shell.instance_data = Some(InstanceData::read(&Source::new("data", "ds: {meta_data: {a: b}}")).unwrap());
    assert!(render(&manifest, &shell).text.contains("\necho b\n"));
}

#[test]
fn a_doubt_names_the_argument_as_it_was_written() {
    for (api, arguments, version, place) in [
        ("v1beta1", "{b: '{{ x }}', a: c}", "1.34", "kubeletExtraArgs[b]: "),
        ("v1beta2", "[{name: c, value: d}, {name: b, value: '{{ x }}'}]", "1.30", "kubeletExtraArgs[1]: "),
    ] {
        let spec = format!("joinConfiguration: {{nodeRegistration: {{kubeletExtraArgs: {arguments}}}}}");
        render(&config(api, &spec), &at(version, Role::Worker)).assert_warns(place);
    }
}

#[test]
fn what_a_format_cannot_express_is_refused_by_name() {
    let replacing = "diskSetup: {filesystems: [{device: /dev/a, filesystem: xfs, replaceFS: ntfs}]}";
    let added = "{format: ignition, ignition: {containerLinuxConfig: {additionalConfig: '{}'}}}";
    for (format, spec, expected) in [
        (Format::Ignition, "bootCommands: [a]", "bootCommands[0]: Ignition cannot express boot commands"),
        (Format::Ignition, "users: [{name: a, inactive: true}]", "users[0].inactive: Ignition cannot"),
        (Format::Ignition, "files: [{path: /a, permissions: '4755'}]", "cannot express the setuid"),
        (Format::Ignition, "files: [{path: /etc/kubeadm.sh}]", "which keelgen writes"),
        (Format::Ignition, "diskSetup: {partitions: [{device: /dev/a, layout: true, tableType: mbr}]}", "tableType: "),
        (Format::Ignition, "mounts: [[ephemeral0, /mnt]]", "only cloud-init knows the device"),
        (Format::Shell, replacing, "`replaceFS`"),
        (Format::Shell, added, "shell cannot"),
        (Format::CloudConfig, "files: [{path: /run//kubeadm}]", "cannot exist beside"),
        (Format::CloudConfig, "diskSetup: {filesystems: [{device: /dev/a.b, filesystem: xfs}]}", "what follows a dot"),
        (Format::CloudConfig, "users: [{name: '../a'}]", "not a valid name"),
        (Format::CloudConfig, "users: [{name: a23456789012345678901234567890123}]", "not a valid name"),
        (Format::Shell, "users: [{name: a, shell: bash}]", "shell: useradd needs an absolute path"),
        (Format::Ignition, "users: [{name: a, homeDir: '/a:b'}]", "homeDir: useradd refuses a `:`"),
        (Format::CloudConfig, "mounts: [[/dev/a, \"/a\\nb\"]]", "a line break"),
    ] {
        assert_refused(&config("v1beta1", spec), &worker_in(format), expected);
    }
}

#[test]
fn ignition_escapes_mount_units_and_waits_for_them() {
    let spec = "{mounts: [[d1, /var/lib/my-data, noatime, nodev]], diskSetup: {filesystems: [{device: /dev/b, filesystem: xfs, label: d1}]}}";
    let units = render(&config("v1beta1", spec), &worker_in(Format::Ignition)).document()["systemd"]["units"].take();
    assert_eq!(units[1]["name"], r"var-lib-my\x2ddata.mount");
    let settings = "[Mount]\nWhat=/dev/b\nWhere=/var/lib/my-data\nOptions=noatime,nodev\n";
    assert!(units[1]["contents"].as_str().unwrap().starts_with(settings));
    assert!(units[0]["contents"].as_str().unwrap().contains("Requires=var-lib-my\\x2ddata.mount\n"));
}

#[test]
fn a_container_linux_config_is_translated_and_merged() {
    let text = "
systemd: {units: [{name: kubeadm.service, dropins: [{name: a.conf, contents: x}]}]}
storage:
  files: [{path: /opt/a, filesystem: root, mode: 0744, contents: {inline: a}}, {path: /etc/kubeadm.sh, append: true, contents: {inline: b}}]
  disks: [{device: /dev/b, partitions: [{label: p, size: 2GiB}]}]
networkd: {units: [{name: a.network, contents: c}]}";
    let node = render(&with_linux_config(text, true), &options(Role::Worker));
    let (config, files) = (node.document(), node.document()["storage"]["files"].take());
    let [unit] = config["systemd"]["units"].as_array().unwrap().as_slice() else { panic!("{config}") };
    assert!(unit["contents"].is_string() && unit["dropins"] == json!([{"name": "a.conf", "contents": "x"}]));
    assert!(files[0]["contents"].is_object() && files[0]["append"] == json!([{"source": "data:,b"}]));
    let expected = json!({"path": "/opt/a", "mode": 0o744, "overwrite": true, "contents": {"source": "data:,a"}});
    assert_eq!(files[2], expected);
    assert_eq!(files[3]["path"], "/etc/systemd/network/a.network");
    assert_eq!(config["storage"]["disks"][0]["partitions"], json!([{"label": "p", "sizeMiB": 2048}]));
}

#[test]
fn a_container_linux_config_loses_nothing_silently() {
    let options = options(Role::Worker);
    assert_refused(&with_linux_config("systemd: {unit: []}", false), &options, "`systemd.unit`: ");
    for (text, expected) in [
        ("systemd: {unit: []}", "has no such key"),
        ("etcd: {version: 3}", "`etcd`: not supported"),
        ("storage: {files: [{path: /a, filesystem: oem}]}", "only `root`"),
        ("storage: {files: [{path: /a, mode: 644}]}", "an octal number"),
        ("storage: {links: [{path: /etc/kubeadm.yml, target: /a}]}", "more than one of"),
        ("storage: [", "not YAML"),
        ("storage: {files: [7]}", "not a mapping"),
    ] {
        assert_refused(&with_linux_config(text, true), &options, expected);
    }
}

#[test]
fn every_wrap_holds_the_plain_data() {
    let wrapped = |wrap| {
        let options = changed(options(Role::Worker), |it| it.wrap = wrap);
        try_render(&config("v1beta1", "{}"), &options).unwrap().outputs.remove(0).data.0
    };
    let plain = wrapped(Wrap::Plain);
    assert_eq!(BASE64_STANDARD.decode(wrapped(Wrap::Base64)).unwrap(), plain);
    assert_eq!(BASE64_STANDARD.decode(wrapped(Wrap::GzipBase64)).unwrap(), wrapped(Wrap::Gzip));
    let unpacked = std::io::read_to_string(flate2::read::GzDecoder::new(wrapped(Wrap::Gzip).as_slice())).unwrap();
    assert_eq!(unpacked.as_bytes(), plain);
    let secret = yaml(str::from_utf8(&wrapped(Wrap::Secret)).unwrap());
    assert_eq!(secret["metadata"], json!({"name": "c", "labels": {"cluster.x-k8s.io/cluster-name": "kubernetes"}}));
    let data = json!({"value": BASE64_STANDARD.encode(plain), "format": BASE64_STANDARD.encode("cloud-config")});
    assert_eq!(secret["data"], data);
}

#[test]
fn data_over_a_clouds_limit_is_refused_with_a_way_out() {
    let manifest = config("v1alpha3", &format!("files: [{{path: /a, content: {}}}]", "a".repeat(20_000)));
    let mut options = changed(options(Role::Worker), |it| it.cloud = Some(Cloud::Aws));
    assert_refused(&manifest, &options, "aws takes 16384; --wrap gzip would fit");
    options.wrap = Wrap::Gzip;
    assert!(try_render(&manifest, &options).is_ok());
}

#[test]
fn a_cloud_config_names_the_device_of_a_numbered_partition() {
    for (fields, device, partition) in [
        ("device: /dev/sdb, label: a", "/dev/sdb1", Some("auto")),
        ("device: /dev/nvme1n1", "/dev/nvme1n1p1", Some("any")),
        ("device: /dev/vdb, label: a, replaceFS: ntfs", "/dev/vdb1", Some("any")),
        ("device: /dev/disk/azure/scsi1/lun0, overwrite: true", "/dev/disk/azure/scsi1/lun0-part1", Some("none")),
        ("device: ephemeral0", "ephemeral0.1", None),
        ("device: /dev/mapper/a", "/dev/mapper/a", Some("1")),
        ("device: '/dev/sd{{ ds.meta_data.disk }}'", "/dev/sd{{ ds.meta_data.disk }}", Some("1")),
    ] {
        let spec = format!("diskSetup: {{filesystems: [{{{fields}, filesystem: xfs, partition: '1'}}]}}");
        let entry = render(&config("v1beta1", &spec), &options(Role::Worker)).document()["fs_setup"][0].take();
        assert_eq!((entry["device"].as_str(), entry["partition"].as_str()), (Some(device), partition), "{fields}");
    }
}

#[test]
fn a_shell_script_has_boot_commands_run_in_later_boots_too() {
    let node = render(&config("v1beta1", "bootCommands: [swapoff -a]"), &worker_in(Format::Shell));
    assert!(node.text.contains("\nkeelgen_every_boot '#!/bin/sh\nset -e\nswapoff -a\n' || exit\n"), "{}", node.text);
    assert_eq!(node.warnings, "");
}
