//! The commands of a cloud-config, run by a real shell in a scratch folder that stands for the root.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use super::*;

/// A folder that stands for a node's root.
struct Root(tempfile::TempDir);

impl Root {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str, mode: u32) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        // Written by a child, so that no other test's child inherits the file while it is open for writing.
        Command::new("sh").args(["-c", r#"printf %s "$1" >"$2""#, "sh", text]).arg(self.path(name)).status().unwrap();
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(mode)).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// Whether the commands under `key` succeed, as the one script that cloud-init makes of them.
    fn run(&self, node: &Node, key: &str) -> bool {
        let lines = node.document()[key].take();
        let script = Vec::from_iter(lines.as_array().unwrap().iter().map(|line| line.as_str().unwrap())).join("\n");
        let root = self.0.path().display();
        let moved =
            ["/run/", "/var/", "/srv/"].iter().fold(script, |text, top| text.replace(top, &format!("{root}{top}")));
        fs::write(self.path(key), moved.replace("/usr/local/bin/", "")).unwrap();
        let mut shell = Command::new("sh");
        shell.arg(key).current_dir(&self.0).env("PATH", format!("{root}:/usr/bin:/bin"));
        shell.output().unwrap().status.success()
    }

    /// What a boot left: whether it succeeded, kubeadm's calls, and the sentinel or the failure marker.
    fn boot(&self, spec: &str, role: Role, kubeadm: &str) -> (bool, String, String) {
        let node = render(&config("v1beta1", spec), &options(role));
        self.write("kubeadm", &format!("#!/bin/sh\necho \"$*\" | sed 's/ *--config.*//' >>calls\n{kubeadm}\n"), 0o755);
        self.write("sleep", "#!/bin/sh\n", 0o755);
        if spec.contains("RetryJoin") {
            self.write("kubeadm-bootstrap-script", &node.content("/usr/local/bin/"), 0o755);
        }
        let has_succeeded = self.run(&node, "runcmd");
        let mark =
            self.read("run/cluster-api/bootstrap-success.complete") + &self.read("run/cluster-api/bootstrap-failure");
        (has_succeeded, self.read("calls"), mark)
    }
}

fn boot(spec: &str, role: Role, kubeadm: &str) -> (bool, String, String) {
    Root::new().boot(spec, role, kubeadm)
}

#[test]
fn the_sentinel_or_a_marker_says_how_it_went() {
    for (spec, kubeadm, calls, mark) in [
        ("preKubeadmCommands: [export A=0, 'if true; then', 'false && true', fi]", "exit $A", "join\n", "success\n"),
        ("postKubeadmCommands: [exit 0]", "", "join\n", "success\n"),
        ("postKubeadmCommands: ['false && true']", "", "join\n", "success\n"),
        (
            "preKubeadmCommands: [set +e, (exit 3), 'export A=$?']",
            "exit $A",
            "join\n",
            "step=kubeadm join\nexit_code=3\n",
        ),
        ("preKubeadmCommands: ['trap : EXIT', (exit 4)]", "", "", "step=preKubeadmCommands[1]\nexit_code=4\n"),
        ("preKubeadmCommands: ['exec true']", "", "", "step=preKubeadmCommands[0]\nexit_code=0\n"),
        ("postKubeadmCommands: ['true', 'false']", "", "join\n", "step=postKubeadmCommands[1]\nexit_code=1\n"),
        ("postKubeadmCommands: [\"echo '\"]", "", "", "step=shell syntax check\nexit_code=2\n"),
    ] {
        assert_eq!(boot(spec, Role::Worker, kubeadm), (mark == "success\n", calls.into(), mark.into()), "{spec}");
    }
}

#[test]
fn the_retrying_join_goes_phase_by_phase() {
    let spec = "useExperimentalRetryJoin: true";
    let preflight = "join phase preflight --ignore-preflight-errors=DirAvailable--etc-kubernetes-manifests\n";
    let prepare = ["download-certs", "certs", "kubeconfig", "control-plane"]
        .map(|it| format!("join phase control-plane-prepare {it}\n"));
    let rest = "join phase kubelet-start\njoin --skip-phases preflight,control-plane-prepare,kubelet-start\n";
    assert_eq!(boot(spec, Role::ControlPlane, "").1, format!("{preflight}{}{rest}", prepare.concat()));
    assert_eq!(boot(spec, Role::Worker, "exit 1").1, preflight.repeat(5) + "reset -f\n");
    let marker = "step=kubeadm join\nexit_code=3\n".to_owned();
    assert_eq!(boot(spec, Role::Worker, "exit 3"), (false, format!("{preflight}reset -f\n"), marker));
}

#[test]
fn the_first_boot_command_that_fails_stops_the_rest() {
    let node = render(&config("v1beta1", "bootCommands: [test -e ready, touch last]"), &options(Role::Worker));
    let root = Root::new();
    assert!(!root.run(&node, "bootcmd") && !root.path("last").exists());
    root.write("ready", "", 0o644);
    assert!(root.run(&node, "bootcmd") && root.path("last").exists());
}

#[test]
fn what_cloud_init_failed_at_in_this_boot_stops_the_steps() {
    const STARTS: &str = "Cloud-init v. 25.1 running 'init' at Monday\n";
    const NO_DISK: &str = "[WARNING]: Failed partitioning operation\nDevice /dev/b did not exist\n";
    let spec = "diskSetup: {partitions: [{device: /dev/b, layout: true}]}";
    for (file, account, is_fine) in [
        ("var/log/cloud-init.log", format!("{STARTS}{NO_DISK}"), false),
        ("var/log/cloud-init.log", format!("{NO_DISK}{STARTS}"), true),
        ("var/log/cloud-init.log", NO_DISK.replace("/dev/b", "/dev/disk/cloud/azure_resource"), true),
        ("var/log/cloud-init.log", "[WARNING]: Cannot create fstype 'xfs'.\n".into(), false),
        ("var/log/cloud-init.log", "Running module write_files_deferred (<module>) failed\n".into(), false),
        ("var/log/cloud-init.log", "Running module set_hostname (<module>) failed\n".into(), true),
        ("run/cloud-init/status.json", json!({"WARNING": [NO_DISK]}).to_string(), false),
        ("run/cloud-init/status.json", json!({"errors": ["('write-files', OSError())"]}).to_string(), false),
    ] {
        let root = Root::new();
        root.write(file, &account, 0o644);
        let expected = if is_fine { ("join\n", "success\n") } else { ("", "step=cloud-init modules\nexit_code=1\n") };
        assert_eq!(root.boot(spec, Role::Worker, ""), (is_fine, expected.0.into(), expected.1.into()), "{account}");
    }
}

#[test]
fn a_missing_mount_stops_the_steps_unless_it_is_optional() {
    for (mount, mark) in [
        ("[/dev/b, /a]", "step=mount /a\nexit_code=32\n"),
        ("[/dev/b, /a, auto, nofail]", "success\n"),
        ("[ephemeral0, /a]", "success\n"),
    ] {
        let root = Root::new();
        root.write("mountpoint", "#!/bin/sh\nexit 32\n", 0o755);
        root.write("mount", "#!/bin/sh\nexit 32\n", 0o755);
        assert_eq!(root.boot(&format!("mounts: [{mount}]"), Role::Worker, "").2, mark);
    }
}

#[test]
fn appending_keeps_a_files_mode_and_happens_once() {
    let files = r#"[{path: "/srv/it's", append: true, content: "$a 'b' \\ {{ .Id }}"},
                    {path: /srv/new/b, append: true, encoding: base64, content: AAE=}]"#;
    let node =
        render(&config("v1beta1", &format!("{{bootCommands: [exit 0], files: {files}}}")), &options(Role::Worker));
    assert!(node.paths().iter().all(|path| !path.starts_with("/srv")) && node.warnings.is_empty());
    let root = Root::new();
    root.write("srv/it's", "old\n", 0o600);
    assert!(root.run(&node, "bootcmd") && root.run(&node, "bootcmd"));
    let mode = |name| root.path(name).metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!((root.read("srv/it's"), mode("srv/it's")), ("old\n$a 'b' \\ {{ .Id }}\n".into(), 0o600));
    assert_eq!((root.read("srv/new/b"), mode("srv/new/b")), ("\0\x01".into(), 0o644));
}
