//! Applies bootstrap data as a node would, with the real cloud-init, Ignition or shell.

use std::process::Output;

use anyhow::{Context as _, Result, anyhow, ensure};

use super::sandbox::Sandbox;
use crate::process::{Run, said};

pub const FORMATS: [&str; 3] = ["cloud-config", "ignition", "shell"];
pub const SENTINEL: &str = "/run/cluster-api/bootstrap-success.complete";
pub const FAILURE: &str = "/run/cluster-api/bootstrap-failure";
/// The file in which mocks record their calls.
pub const CALLS: &str = "/w/calls";
/// The instance data that cloud-init detects in a sandbox, plus keys that other clouds add.
pub const INSTANCE_DATA: &str = include_str!("inputs/instance-data.json");

/// `disk_setup` is left out, as it needs block devices.
const CLOUD_INIT_SETTINGS: &str = "\
datasource_list: [NoCloud]
network: {config: disabled}
cloud_init_modules: [bootcmd, write-files, mounts, users-groups]
cloud_config_modules: [ntp, runcmd]
cloud_final_modules: [write-files-deferred, scripts-user]
";

/// Enables cloud-init's `disk_setup` module. It can format a regular file, but can partition only a block device.
pub fn enable_disk_setup(sandbox: &Sandbox) -> Result<()> {
    let modules = "cloud_init_modules: [bootcmd, write-files, disk_setup, mounts, users-groups]\n";
    sandbox.write("/etc/cloud/cloud.cfg.d/99-with-disks.cfg", modules)?;
    mock(sandbox, "udevadm", 0)
}

/// Puts a mock program on the PATH that records its arguments and exits with `status`.
pub fn mock(sandbox: &Sandbox, name: &str, status: u8) -> Result<()> {
    let path = format!("/usr/local/bin/{name}");
    sandbox.write(&path, format!("#!/bin/sh\necho \"{name} $*\" >>{CALLS}\nexit {status}\n"))?;
    sandbox.run(&format!("chmod +x {path}")).map(drop)
}

/// Applies `data` and runs its commands. Returns their exit status and the boot log.
pub fn boot(sandbox: &Sandbox, format: &str, data: &[u8]) -> Result<Output> {
    match format {
        "cloud-config" => {
            sandbox.write("/etc/cloud/cloud.cfg.d/99-test.cfg", CLOUD_INIT_SETTINGS)?;
            sandbox.write("/var/lib/cloud/seed/nocloud/user-data", data)?;
            sandbox.write("/var/lib/cloud/seed/nocloud/meta-data", "instance-id: i-1\nlocal-hostname: node-1\n")?;
            // As under systemd, a stage runs even if the one before it failed.
            let stages = "for stage in 'init --local' init 'modules --mode config'; do cloud-init $stage || :; done
                          cloud-init modules --mode final";
            sandbox.shell(stages).feed(b"")
        }
        "ignition" => {
            run_ignition(sandbox, data)?;
            // Runs the `ExecStart` of each service that Ignition wrote and enabled, as systemd would.
            let services = r"for unit in $(sed -n 's/^enable \(.*\.service\)$/\1/p' /etc/systemd/system-preset/20-*); do
                  [ ! -e /etc/systemd/system/$unit ] || $(sed -n 's/^ExecStart=//p' /etc/systemd/system/$unit)
                done";
            sandbox.shell(services).feed(b"")
        }
        _ => {
            sandbox.write("/w/boot.sh", data)?;
            sandbox.shell("sh boot.sh").feed(b"")
        }
    }
}

/// Like [`boot`], but fails on any error or warning. Returns the boot log.
pub fn boot_cleanly(sandbox: &Sandbox, format: &str, data: &[u8]) -> Result<String> {
    let output = boot(sandbox, format, data)?;
    let log = said(&output);
    ensure!(output.status.success() && !log.contains("WARNING"), "the boot failed:\n{log}");
    Ok(log)
}

/// Validates a config with Ignition, and then writes its users, files and units. The units are not started.
pub fn run_ignition(sandbox: &Sandbox, config: &[u8]) -> Result<()> {
    sandbox.write("/w/config.ign", config)?;
    run_silently(sandbox, "ignition-validate config.ign")?;
    // Ignition relabels what it writes, so it must find an SELinux policy.
    sandbox.write("/etc/selinux/config", "SELINUXTYPE=none\n")?;
    sandbox.write("/etc/selinux/none/contexts/files/file_contexts", "/.* <<none>>\n")?;
    let stages = "mkdir /sysroot; /bin/mount --bind / /sysroot
        for stage in fetch-offline files; do
          IGNITION_CONFIG_FILE=/w/config.ign /usr/lib/dracut/modules.d/30ignition/ignition -platform file \
            -root /sysroot -stage $stage -config-cache /w/cache.json -state-file /w/state -neednet /w/neednet \
            -log-to-stdout >ignition.log 2>&1 || { grep CRITICAL ignition.log; exit 1; }
        done";
    sandbox.run(stages).map(drop)
}

/// Evaluates the Jinja and validates the result with cloud-init. Returns the document as PyYAML parses it.
pub fn cloud_config(sandbox: &Sandbox, data: &[u8]) -> Result<serde_json::Value> {
    sandbox.write("/w/user-data", data)?;
    sandbox.write("/w/instance-data.json", INSTANCE_DATA)?;
    run_silently(sandbox, "cloud-init devel render user-data --instance-data instance-data.json >plain.yaml")?;
    let verdict = said(&sandbox.shell("cloud-init schema --config-file plain.yaml").feed(b"")?);
    ensure!(verdict == "Valid cloud-config: plain.yaml\n", "cloud-init's schema says: {verdict}");
    ensure!(!sandbox.read_text("/w/plain.yaml")?.contains("CI_MISSING_JINJA_VAR"), "a Jinja variable is undefined");
    let [document] =
        yaml(sandbox, &sandbox.read("/w/plain.yaml")?)?.try_into().map_err(|_| anyhow!("expected one document"))?;
    Ok(document)
}

/// The documents that PyYAML reads in `text`.
pub fn yaml(sandbox: &Sandbox, text: &[u8]) -> Result<Vec<serde_json::Value>> {
    let convert =
        "python3 -c 'import json, sys, yaml; json.dump(list(yaml.safe_load_all(sys.stdin.buffer)), sys.stdout)'";
    Ok(serde_json::from_slice(&sandbox.shell(convert).bytes(text)?)?)
}

/// Runs a script that must succeed and print nothing.
pub fn run_silently(sandbox: &Sandbox, script: &str) -> Result<()> {
    let output = sandbox.shell(script).feed(b"")?;
    let log = said(&output);
    ensure!(output.status.success() && log.is_empty(), "`{script}` says ({}): {log}", output.status);
    Ok(())
}

/// The configuration for kubeadm that a cloud-config writes.
pub fn kubeadm_config(cloud_config: &serde_json::Value) -> Result<String> {
    let mut files = cloud_config["write_files"].as_array().into_iter().flatten();
    let file = files.find(|file| file["path"].as_str().is_some_and(|path| path.starts_with("/run/kubeadm/")));
    Ok(file.and_then(|file| file["content"].as_str()).context("kubeadm's config is not written")?.to_owned())
}

/// Validates a configuration with the given kubeadm release.
pub fn kubeadm_accepts(sandbox: &Sandbox, version: &str, config: &str) -> Result<()> {
    sandbox.write("/w/kubeadm.yaml", config)?;
    // Old releases have no `validate`, and only warn about an unknown field.
    let check = if version < "1.26" { "migrate --old-config" } else { "validate --config" };
    let output =
        sandbox.shell(&format!("/opt/kubernetes/{version}/bin/kubeadm config {check} kubeadm.yaml")).feed(b"")?;
    let refused = !output.status.success() || said(&output).contains("error unmarshaling");
    ensure!(!refused, "kubeadm {version} says: {}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}
