//! Checks that cloud-init, Ignition and the shell script deliver a node's configuration to a mock node controller.

use anyhow::{Result, ensure};

use crate::e2e::keelgen::Keelgen;
use crate::e2e::node::{self, CALLS};
use crate::e2e::sandbox::Sandbox;
use crate::e2e::{Check, Context};
use crate::process::{Run, said};

const FOLDER: &str = "/opt/azure/containers";
const LAUNCHER: &str = "aks-node-controller-launcher.sh";

/// Text that a shell, Jinja or YAML would change if it were not escaped.
const AWKWARD: &str = r#"outbound_command: "echo '$HOME' \"`id`\" {{ a }} {% \\ é: #\nKEELGEN_END""#;
const FEATURES: &str = "enabled_features: {B: '2', A: x=1}";

const LOGGED: &str =
    "logger -t aks-boothook the boothook has started\nlogger -t aks-boothook starting the node controller\n";

/// Commands that each make one step of the boothook fail.
const FAULTS: [&str; 4] = [
    ": >/var/log/azure",
    "ln -s /bin/false /usr/local/bin/base64",
    "mkdir /opt/azure/containers/enabled_features.sh",
    "ln -sf /bin/false /usr/local/bin/systemctl",
];

pub fn checks() -> Vec<Check> {
    let hook = |format: &'static str, has_launcher| {
        let name = format!("aks/boothook/{format}/{}", if has_launcher { "launcher" } else { "unit" });
        Check::new(name, move |context| boothook(context, format, has_launcher))
    };
    let file = |format: &'static str, era: &'static str| {
        Check::new(format!("aks/file/{format}/{era}"), move |context| file_only(context, format, era))
    };
    vec![
        hook("cloud-config", true),
        hook("cloud-config", false),
        hook("shell", true),
        file("cloud-config", "2025-01"),
        file("ignition", "2026-08"),
        Check::new("aks/failure", failure),
    ]
}

/// The example node, rendered for one AKS era.
struct Rendered {
    data: Vec<u8>,
    config: String,
    cse: String,
}

fn render(context: &Context, format: &str, era: &str) -> Result<Rendered> {
    let (cluster, node) = (crate::read("examples/aks/cluster.yaml")?, crate::read("examples/aks/batch.yaml")?);
    let features = if era == "2025-01" { "" } else { FEATURES };
    let keelgen = Keelgen::new(context, &format!("{cluster}---\n{node}{AWKWARD}\n{features}\n"))?;
    let run = |flags: &str| keelgen.command(&format!("render cluster.yaml --aks-era {era} {flags}")).text();
    let data = run(&format!("--format {format}"))?.into_bytes();
    Ok(Rendered { data, config: run("--show config")?, cse: run("--show cse")? })
}

fn image(context: &Context, has_launcher: bool) -> Result<Sandbox> {
    let sandbox = Sandbox::new(&context.tools)?;
    sandbox.write("/w/image.sh", include_str!("image.sh"))?;
    let own = ["aks-node-controller", "provision_preload.sh"].into_iter().chain(has_launcher.then_some(LAUNCHER));
    let paths: Vec<_> = own.map(|name| format!("{FOLDER}/{name}")).collect();
    let paths = format!("{} /usr/local/bin/logger /usr/local/bin/systemctl", paths.join(" "));
    sandbox.run(&format!(": >{CALLS}; for path in {paths}; do install -D image.sh $path; done"))?;
    Ok(sandbox)
}

/// Checks that the controller read the whole configuration, and that only root can read the file.
fn check_delivery(sandbox: &Sandbox, rendered: &Rendered) -> Result<()> {
    let seen = sandbox.read_text("/w/seen.json")?;
    ensure!(seen == rendered.config.trim_end() && seen.contains("{{ a }}"), "the controller found:\n{seen}");
    let attributes = sandbox.run("stat -c '%U %a' seen.json")?;
    ensure!(attributes == "root 600\n", "the configuration is {attributes}");
    Ok(())
}

fn boothook(context: &Context, format: &str, has_launcher: bool) -> Result<String> {
    let (rendered, sandbox) = (render(context, format, "2026-08")?, image(context, has_launcher)?);
    let log = node::boot_cleanly(&sandbox, format, &rendered.data)?;
    ensure!(format == "shell" || log.contains("boothook has completed"), "the second part did not run");
    sandbox.run(&rendered.cse)?;
    check_delivery(&sandbox, &rendered)?;

    let start = if has_launcher {
        format!("{LAUNCHER} ")
    } else {
        "systemctl start --no-block aks-node-controller.service".into()
    };
    // `provision-wait` is ignored, because it may start before a detached launcher does.
    let calls = sandbox.run(&format!("grep -E 'aks-(boothook|node)' {CALLS} | grep -v provision-wait"))?;
    ensure!(calls == format!("{LOGGED}{start}\naks-node-controller provision\n"), "the calls are:\n{calls}");
    let features = sandbox.run(&format!("cd {FOLDER}; stat -c %a enabled_features.sh; cat enabled_features.sh"))?;
    ensure!(features == "600\nA=x=1\nB=2\n", "the features are:\n{features}");
    if has_launcher {
        ensure!(sandbox.read_text("/var/log/azure/aks-node-controller.output")? == "started\n", "the output is lost");
    }
    if format == "shell" {
        node::run_silently(&sandbox, "shellcheck boot.sh; shellcheck --shell sh boot.sh")?;
    }
    Ok(format!("{} calls in order, and two files", calls.lines().count()))
}

/// Checks data that only writes the configuration file, for images whose own systemd unit starts the controller.
fn file_only(context: &Context, format: &str, era: &str) -> Result<String> {
    let (rendered, sandbox) = (render(context, format, era)?, image(context, false)?);
    if format == "ignition" {
        node::run_ignition(&sandbox, &rendered.data)?;
    } else {
        node::boot_cleanly(&sandbox, format, &rendered.data)?;
        node::run_silently(
            &sandbox,
            "cloud-init schema --config-file /var/lib/cloud/seed/nocloud/user-data >/dev/null",
        )?;
    }
    ensure!(!sandbox.read_text(CALLS)?.contains("aks-"), "the boot data starts the controller");
    sandbox.run(&format!("{FOLDER}/aks-node-controller provision"))?;
    check_delivery(&sandbox, &rendered)?;
    Ok(format!("{} bytes of configuration", rendered.config.len()))
}

/// Checks that a failed step stops provisioning. Every fault is tried with the shell, but only one with cloud-init,
/// which is slower.
fn failure(context: &Context) -> Result<String> {
    let cases = FAULTS.iter().map(|fault| ("shell", fault)).chain(FAULTS.get(1).map(|fault| ("cloud-config", fault)));
    for (format, fault) in cases {
        let sandbox = image(context, false)?;
        sandbox.run(fault)?;
        let log = node::boot(&sandbox, format, &render(context, format, "2026-08")?.data)?;
        let calls = sandbox.read_text(CALLS)?;
        ensure!(calls.contains("boothook has started"), "the boothook did not run");
        ensure!(!log.status.success() || said(&log).contains("WARNING"), "after `{fault}`, {format} reports nothing");
        let is_stopped = !calls.contains("aks-node") && !sandbox.exists(&format!("{FOLDER}/provision.complete"))?;
        ensure!(is_stopped, "after `{fault}`, {format} continues:\n{calls}");
    }
    Ok(format!("each of {} steps fails, and nothing is provisioned", FAULTS.len()))
}
