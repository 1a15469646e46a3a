//! Checks that each role makes the expected calls in order, and that a failed call leaves no sentinel file.

use anyhow::{Result, ensure};

use super::{Context, FIRST, Keelgen, SECOND, Sandbox, THIRD, boot, manifest, node};
use crate::e2e::node::{CALLS, FAILURE, SENTINEL};
use crate::process::Run;

/// A step's name and a call to a mock. If the call fails, the boot must stop at that step. An empty name means that the
/// failure is ignored.
type Call = (&'static str, &'static str);

const FIRST_CALLS: [Call; 12] = [
    ("preStartCommands[1]", "note [pre]"),
    ("download k0s", "curl [-sSfL] [--retry] [5] [https://get.k0s.sh]"),
    ("download k0s", "note [installer] [/opt/it's $(a) 100%] [v1.31.5+k0s.0]"),
    ("", "systemctl [daemon-reload]"),
    ("", "systemctl [enable] [k0sleave.service]"),
    ("", "systemctl [start] [--no-block] [k0sleave.service]"),
    ("", "update-rc.d [k0sleave] [defaults]"),
    ("", "service [k0sleave] [start]"),
    (
        "k0s install",
        "k0s [install] [controller] [--force] [--enable-dynamic-config] [--env] [AUTOPILOT_HOSTNAME=first-0] \
         [--labels=k0smotron.io/machine-name=first-0] [--enable-worker] [--no-taints] [--config] [/srv/a b/k0s.yaml] \
         [--kubelet-extra-args=--hostname-override=first-0 --a=b --c=d]",
    ),
    ("k0s start", "k0s [start]"),
    ("postStartCommands[0]", "note [post pre]"),
    ("runcmd[0]", "note [it's custom] [node-1]"),
];

const SECOND_CALLS: [Call; 3] = [
    ("download k0s", "curl [-sSfL] [--retry] [5] [https://files.example/k0s?a=$b&c='d'] [-o] [/opt/bin/k0s]"),
    (
        "k0s install",
        "k0s [install] [controller] [--force] [--enable-dynamic-config] [--env] [AUTOPILOT_HOSTNAME=second-1] \
         [--config] [/etc/k0s.yaml] [--token-file] [/etc/k0s.token]",
    ),
    ("k0s start", "k0s [start]"),
];

const THIRD_CALLS: [Call; 3] = [
    ("download k0s", "oras [blob] [fetch] [--output] [/opt/bin/k0s] [registry.example/k0s@sha256:0f]"),
    (
        "k0s install",
        "k0s [install] [worker] [--token-file] [/etc/k0s.token] [--force] [--labels=k0smotron.io/machine-name=third] \
         [--labels=host=node-1] [--kubelet-extra-args=--hostname-override=third --a=b --c=d]",
    ),
    ("k0s start", "systemctl [start] [k0sworker]"),
];

pub(super) fn check(context: &Context, format: &str) -> Result<String> {
    let is_cloud_init = format == "cloud-config";
    let keelgen = Keelgen::new(context, &manifest(format))?;
    let script = if is_cloud_init { "/var/lib/cloud/instance/scripts/runcmd" } else { "/etc/k0s-bootstrap.sh" };
    let mut count = 0;
    for (flags, calls) in [(FIRST, &FIRST_CALLS[..]), (SECOND, &SECOND_CALLS), (THIRD, &THIRD_CALLS)] {
        let calls: Vec<_> = calls.iter().filter(|(step, _)| is_cloud_init || !step.starts_with("runcmd")).collect();
        let sandbox = boot(context, format, &keelgen.render(format, flags)?)?;
        let found = take_calls(&sandbox)?;
        ensure!(found.lines().eq(calls.iter().map(|(_, call)| *call)), "{flags}: the calls were\n{found}");
        // Some values hold a `$` on purpose.
        node::run_silently(&sandbox, &format!("shellcheck --exclude SC2016 {script}"))?;
        if flags == FIRST {
            check_leave_hook(&sandbox)?;
            let custom = is_cloud_init.then_some(("/srv/custom", "600", "mine"));
            check_files(&sandbox, custom.into_iter().chain([("/var/lib/k0s/pki/etcd/ca.key", "640", "-----BEGIN")]))?;
        } else if flags == THIRD {
            check_files(&sandbox, [("/srv/plain", "644", "{{ .Id }} ${#a[@]}"), ("/etc/k0s.token", "600", "H4sI")])?;
        }
        for call in &calls {
            check_failure(&sandbox, script, call)?;
        }
        check_second_run(&sandbox, script, if flags == THIRD { "k0sworker" } else { "k0scontroller" })?;
        count += calls.len();
    }
    Ok(format!("3 roles, {count} calls in order, and a failure of each; a second run; scripts pass shellcheck"))
}

fn take_calls(sandbox: &Sandbox) -> Result<String> {
    sandbox.run(&format!("cat {CALLS}; : >{CALLS}"))
}

fn check_files<'a>(sandbox: &Sandbox, files: impl IntoIterator<Item = (&'a str, &'a str, &'a str)>) -> Result<()> {
    for (path, mode, start) in files {
        let found = sandbox.run(&format!("stat -c %a {path}"))?;
        ensure!(found.trim() == mode && sandbox.read_text(path)?.starts_with(start), "{path} ({found}) is wrong");
    }
    Ok(())
}

/// Runs the script that cloud-init or Ignition wrote once more, with one call failing.
fn check_failure(sandbox: &Sandbox, script: &str, (step, call): &Call) -> Result<()> {
    sandbox.write("/w/fail", call)?;
    let succeeded = sandbox.shell(script).feed(b"")?.status.success();
    let outcome = (succeeded, sandbox.exists(SENTINEL)?, sandbox.read_text(FAILURE).ok());
    let marker = (!step.is_empty()).then(|| format!("step={step}\nexit_code=9\n"));
    ensure!(outcome == (step.is_empty(), step.is_empty(), marker), "after a failure of {call}: {outcome:?}");
    let calls = take_calls(sandbox)?;
    // A worker tries the next init system.
    let last = calls.lines().rfind(|line| *line != "service [k0sworker] [start]");
    ensure!(step.is_empty() || last == Some(call), "calls follow the failure of {call}:\n{calls}");
    Ok(())
}

/// Checks that a second run stops the installed service before it downloads the binary again.
fn check_second_run(sandbox: &Sandbox, script: &str, service: &str) -> Result<()> {
    sandbox.run(&format!(": >fail; touch /etc/systemd/system/{service}.service; {script}"))?;
    let calls = take_calls(sandbox)?;
    let first = calls.lines().find(|call| !call.starts_with("note"));
    let is_stopped = first == Some(&format!("systemctl [stop] [{service}]"));
    ensure!(is_stopped && sandbox.exists(SENTINEL)?, "the calls of a second run were\n{calls}");
    Ok(())
}

fn check_leave_hook(sandbox: &Sandbox) -> Result<()> {
    node::run_silently(sandbox, "shellcheck --exclude SC2016 /etc/bin/k0sleave.sh /srv/*/k0sleave-*")?;
    node::run_silently(sandbox, "systemd-analyze verify --man=no /etc/systemd/system/k0sleave.service")?;
    for (mark, count) in [("", 1), ("true", 2)] {
        sandbox.run(&format!("echo {mark} >leaving; /etc/init.d/k0sleave stop"))?;
        let calls = take_calls(sandbox)?;
        let expected = ["k0s [kc] [get] [controlnodes] [first-0]", "k0s [etcd] [leave]"];
        let fits = calls.lines().zip(expected).all(|(call, start)| call.starts_with(start));
        ensure!(fits && calls.lines().count() == count, "with the mark {mark:?}, the hook's calls were\n{calls}");
    }
    Ok(())
}
