//! Checks that a failed boot is reported on the node, and that our scripts pass shellcheck.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::keelgen::Keelgen;
use super::node::{self, CALLS, FAILURE, FORMATS, SENTINEL};
use super::sandbox::Sandbox;
use super::{Check, Context};
use crate::process::said;

/// One boot scenario and its expected outcome.
struct Case {
    name: &'static str,
    spec: Value,
    flags: &'static str,
    kubeadm_status: u8,
    /// The failure marker's step and exit code.
    marker: Option<(&'static str, u8)>,
    /// The first two words of each expected call to a mock.
    calls: &'static str,
}

fn cases(format: &str) -> Vec<Case> {
    let commands = |pre: &[&str], post: &[&str]| json!({"preKubeadmCommands": pre, "postKubeadmCommands": post});
    let case = |name, spec, marker, calls| Case { name, spec, flags: "", kubeadm_status: 0, marker, calls };
    let before = commands(&["trap 'note trapped' EXIT", "sh -c 'exit 7'", "note pre"], &["note post"]);
    let after = commands(&["cd /"], &["false", "note post"]);
    let early_exit = commands(&["note pre", "exit 0"], &["true"]);
    let mut cases = vec![
        case("pre", before.clone(), Some(("preKubeadmCommands[1]", 7)), "note trapped\n"),
        Case {
            kubeadm_status: 5,
            ..case("kubeadm", commands(&["set +e"], &["note post"]), Some(("kubeadm join", 5)), "kubeadm join\n")
        },
        case("post", after, Some(("postKubeadmCommands[0]", 1)), "kubeadm join\n"),
        case("early-exit", early_exit, Some(("preKubeadmCommands[1]", 0)), "note pre\n"),
        Case {
            flags: "--on-error continue",
            ..case("continue", before, None, "note pre\nkubeadm join\nnote post\nnote trapped\n")
        },
    ];
    let owned = json!({"files": [{"path": "/srv/a", "owner": "nobody-here", "content": "a"}]});
    let boot = json!({"bootCommands": ["note boot", "false", "note later"]});
    let disks = |setup: Value| json!({"diskSetup": setup});
    let partition = disks(json!({"partitions": [{"device": "/dev/absent", "layout": true}]}));
    let filesystem = |device: &str, kind: &str, option: &str| {
        let entry = json!({"device": device, "filesystem": kind, "partition": "none", "overwrite": true, "extraOpts": [option]});
        disks(json!({"filesystems": [entry]}))
    };
    let bad_option = filesystem("/w/disk", "ext4", "--no-such-option");
    let mount = json!({"mounts": [["LABEL=absent", "/mnt/data"]]});
    let modules = Some(("cloud-init modules", 1));
    match format {
        "cloud-config" => cases.extend([
            case("owner", owned, Some(("file owner nobody-here", 2)), ""),
            case("boot", boot, modules, "note boot\n"),
            case("partition", partition, modules, ""),
            case("mkfs", bad_option, modules, ""),
            case("no-mkfs", filesystem("/w/disk", "nofs", "-q"), modules, ""),
            case("mount", mount, Some(("mount /mnt/data", 1)), ""),
            case("deferred-file", json!({"files": [{"path": "/proc/a", "owner": "daemon"}]}), modules, ""),
            case("good-mkfs", filesystem("/w/disk", "ext4", "-q"), None, "kubeadm join\n"),
            case("no-temporary-disk", filesystem("ephemeral0.1", "ext4", "-q"), None, "kubeadm join\n"),
        ]),
        "shell" => cases.extend([
            case("owner", owned, Some(("file /srv/a", 1)), ""),
            case("boot", boot, Some(("bootCommands[1]", 1)), "note boot\n"),
            case("partition", partition, Some(("partition /dev/absent", 1)), ""),
            case("mkfs", bad_option, Some(("filesystem /w/disk", 1)), ""),
            case("mount", mount, Some(("mount /mnt/data", 1)), ""),
        ]),
        _ => {}
    }
    cases
}

pub fn checks() -> Vec<Check> {
    let mut checks = vec![Check::new("shellcheck", shellcheck)];
    for format in FORMATS {
        let check =
            |case: Case| Check::new(format!("failure/{format}/{}", case.name), move |cx| run(cx, format, &case));
        checks.extend(cases(format).into_iter().map(check));
    }
    checks
}

/// Renders a worker that needs no secrets.
pub fn render(context: &Context, mut spec: Value, format: &str, flags: &str) -> Result<Vec<u8>> {
    let discovery = json!({"token": "abcdef.0123456789abcdef", "unsafeSkipCAVerification": true});
    spec["joinConfiguration"] = json!({"discovery": {"bootstrapToken": discovery}});
    let manifest = json!({
        "apiVersion": "bootstrap.cluster.x-k8s.io/v1beta1",
        "kind": "KubeadmConfig",
        "metadata": {"name": "worker"},
        "spec": spec,
    });
    let flags = format!("--kubernetes-version 1.34 --endpoint 192.0.2.10:6443 {flags}");
    Keelgen::new(context, &manifest.to_string())?.render(format, &flags)
}

fn run(context: &Context, format: &str, case: &Case) -> Result<String> {
    let sandbox = Sandbox::new(&context.tools)?;
    node::mock(&sandbox, "kubeadm", case.kubeadm_status)?;
    node::mock(&sandbox, "note", 0)?;
    node::enable_disk_setup(&sandbox)?;
    // A failure that was logged while the image was built must not fail this boot.
    sandbox.write("/var/log/cloud-init.log", "[WARNING]: Failed partitioning operation\nlong ago\n")?;
    sandbox.run("truncate -s 16M disk")?;
    let log = node::boot(&sandbox, format, &render(context, case.spec.clone(), format, case.flags)?)?;
    let succeeded = case.marker.is_none();
    ensure!(log.status.success() == succeeded, "the boot ended with {}:\n{}", log.status, said(&log));
    ensure!(
        sandbox.exists(SENTINEL)? == succeeded,
        "the sentinel is {}",
        if succeeded { "missing" } else { "present" }
    );
    let expected = case.marker.map(|(step, code)| format!("step={step}\nexit_code={code}\n"));
    let marker = sandbox.read_text(FAILURE).ok();
    ensure!(marker == expected, "the failure marker is {marker:?}");
    let calls = sandbox.run(&format!("touch {CALLS}; sed /^udevadm/d {CALLS} | cut -d' ' -f1,2"))?;
    ensure!(calls == case.calls, "the calls were {calls:?}");
    Ok(case.marker.map_or("sentinel".to_owned(), |(step, code)| format!("no sentinel; {step} gave {code}")))
}

/// Runs shellcheck on the scripts as they are written to a node, with every optional part included.
fn shellcheck(context: &Context) -> Result<String> {
    let spec = json!({
        "useExperimentalRetryJoin": true,
        "preKubeadmCommands": ["swapoff -a"],
        "files": [{"path": "/a", "content": "$a's \\", "owner": "b"}, {"path": "/tmp/b", "append": false}, {"path": "/home/a/c", "append": true, "content": "c"}],
        "users": [{"name": "a", "groups": "adm", "passwd": "$6$a", "sudo": "ALL", "sshAuthorizedKeys": ["a"]}],
        "ntp": {"servers": ["a"]},
        "diskSetup": {
            "partitions": [{"device": "/dev/a", "layout": true}],
            "filesystems": [{"device": "/dev/a1", "filesystem": "xfs"}],
        },
        "mounts": [["/dev/a1", "/mnt"]],
    });
    let mut with_boot = spec.clone();
    with_boot["bootCommands"] = json!(["sync"]);
    let sandbox = Sandbox::new(&context.tools)?;
    sandbox.write("/w/shell.sh", render(context, with_boot, "shell", "")?)?;

    let document = node::cloud_config(&sandbox, &render(context, spec.clone(), "cloud-config", "")?)?;
    let lines: Vec<_> = document["runcmd"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    sandbox.write("/w/runcmd.sh", format!("#!/bin/sh\n{}\n", lines.join("\n")))?;

    sandbox.run("useradd b")?;
    node::run_ignition(&sandbox, &render(context, spec, "ignition", "")?)?;
    node::run_silently(&sandbox, "shellcheck shell.sh runcmd.sh /etc/kubeadm.sh /opt/bin/kubeadm-bootstrap-script")?;
    Ok("4 scripts".to_owned())
}
