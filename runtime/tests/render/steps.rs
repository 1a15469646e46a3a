//! The commands of a cloud-config, run by a real shell in a scratch folder that stands for the root.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use super::*;

/// What a boot left: whether it succeeded, kubeadm's calls, and the sentinel or the failure marker.
fn boot(spec: &str, role: Role, kubeadm: &str) -> (bool, String, String) {
    let root = tempfile::tempdir().unwrap();
    let path = |name: &str| root.path().join(name);
    let within =
        |text: &str| text.replace("/run/", &format!("{}/", root.path().display())).replace("/usr/local/bin/", "");
    let program = |name: &str, text: &str| {
        // Written by a child, so that no other test's child inherits the file while it is open for writing.
        Command::new("sh").args(["-c", r#"printf %s "$1" >"$2""#, "sh", text]).arg(path(name)).status().unwrap();
        fs::set_permissions(path(name), fs::Permissions::from_mode(0o755)).unwrap();
    };
    let node = render(&config("v1beta1", spec), &options(role));
    program("kubeadm", &format!("#!/bin/sh\necho \"$*\" | sed 's/ *--config.*//' >>calls\n{kubeadm}\n"));
    program("sleep", "#!/bin/sh\n");
    if spec.contains("RetryJoin") {
        program("kubeadm-bootstrap-script", node.file("/usr/local/bin/")["content"].as_str().unwrap());
    }
    let lines = node.document()["runcmd"].take();
    let script: Vec<_> = lines.as_array().unwrap().iter().map(|line| within(line.as_str().unwrap())).collect();
    fs::write(path("runcmd"), script.join("\n")).unwrap();
    let search = format!("{}:/usr/bin:/bin", root.path().display());
    let output = Command::new("sh").arg("runcmd").current_dir(&root).env("PATH", search).output().unwrap();
    let read = |name| fs::read_to_string(path(name)).unwrap_or_default();
    let mark = read("cluster-api/bootstrap-success.complete") + &read("cluster-api/bootstrap-failure");
    (output.status.success(), read("calls"), mark)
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
