//! Checks that real cluster templates render for each role, and that cloud-init, Ignition and kubeadm accept the
//! result. The templates' commands are not run.

use std::fs;
use std::path::Path;

use anyhow::{Context as _, Result, anyhow, ensure};
use keelgen_support::document::Source;
use serde_json::Value;

use super::keelgen::Keelgen;
use super::reference_tools::{BEFORE_1_29, CURRENT, KUBEADMS};
use super::sandbox::Sandbox;
use super::{Check, Context, node};
use crate::process::{Run, said};

/// Templates that are invalid or incomplete, each with the expected message and the flags that make it render.
const KNOWN_PROBLEMS: [(&str, &str, &str); 3] = [
    // Its SSH key variable defaults to the empty string, which an API server rejects.
    ("v1beta1-azure-windows.yaml", "users[0].sshAuthorizedKeys[0]: an API server refuses an empty string here", ""),
    // It is meant to be expanded again as a Go template, which only that provider's controller does.
    ("v1beta1-packet-kube-vip.yaml", "is a Go template escape, which nothing here expands", ""),
    // A ClusterClass without a Cluster has no Kubernetes version, and no values for the variables in its patches.
    (
        "v1beta2-docker-clusterclass.yaml",
        "the ClusterClass patches KubeadmControlPlaneTemplate/quick-start-control-plane",
        "--ignore-patches --kubernetes-version v1.34.3",
    ),
];

/// Replacements for kubeadm's config: placeholders that the templates' own commands fill in at boot, and a Windows-only
/// socket.
const AT_BOOT: [(&str, &str); 4] = [
    ("${COREOS_EC2_HOSTNAME}", "node-1"),
    ("${COREOS_CUSTOM_HOSTNAME}", "node-1"),
    ("@@HOSTNAME@@", "node-1"),
    ("npipe:////./pipe/", "unix:///run/"),
];

/// Fields that keelgen rejects for kubeadm releases whose config API doesn't have them.
const SINCE_V1BETA3: &[&str] = &["imagePullPolicy", "patches", "skipPhases"];
const SINCE_V1BETA4: &[&str] = &[
    "certificateValidityPeriodDays",
    "discoverySeconds",
    "etcdAPICallSeconds",
    "extraEnvs",
    "imagePullSerial",
    "kubeletHealthCheckSeconds",
    "kubernetesAPICallSeconds",
    "tlsBootstrapSeconds",
];

pub fn checks(corpus: &Path) -> Result<Vec<Check>> {
    let names = super::templates(corpus, "kubeadm", &KNOWN_PROBLEMS.map(|(name, ..)| name))?;
    let mut checks: Vec<_> =
        names.into_iter().map(|name| Check::new(format!("corpus/{name}"), move |cx| template(cx, &name))).collect();
    checks.extend(
        KUBEADMS.map(|version| Check::new(format!("every-field/{version}"), move |cx| every_field(cx, version))),
    );
    Ok(checks)
}

fn template(context: &Context, name: &str) -> Result<String> {
    let manifests = context.corpus.join("manifests");
    let keelgen = Keelgen::new(context, &fs::read_to_string(manifests.join("kubeadm").join(name))?)?;
    let with_gaps_filled = |arguments: &str| {
        let mut command = keelgen.with_variables(arguments);
        command.arg(manifests.join("referenced-secrets.yaml"));
        command
    };
    let command = |flags: &str| with_gaps_filled(&format!("render cluster.yaml --endpoint 192.0.2.10:6443 {flags}"));
    if name.starts_with("v1alpha4") {
        command("--all --out first-try").exits_with(1, &["v1alpha4` is not known"])?;
        return Ok("rejected as an unknown version".to_owned());
    }
    let first_try = command("--all --out first-try").feed(b"")?;
    let (_, message, flags) = KNOWN_PROBLEMS.into_iter().find(|(known, ..)| *known == name).unwrap_or_default();
    ensure!(said(&first_try).contains(message), "no message says {message:?}: {}", said(&first_try));

    let nodes = keelgen.render_all(command(flags))?;
    for role in ["-init.", "-worker."] {
        ensure!(nodes.iter().any(|(name, _)| name.contains(role)), "no file is named *{role}*");
    }
    let version = validate_nodes(context, &nodes)?;
    let admitted = with_gaps_filled("validate --format json --print cluster.yaml").feed(b"")?.stdout;
    let objects: Vec<Value> =
        serde_json::Deserializer::from_slice(&admitted).into_iter().collect::<serde_json::Result<_>>()?;
    let values = read_back(context, &objects, &nodes)?;
    Ok(format!("{} nodes, kubeadm {version}, {values} files and commands read back", nodes.len()))
}

/// Checks that PyYAML finds every file and command of a config in its cloud-config, even before Jinja is evaluated.
/// Returns how many were checked.
fn read_back(context: &Context, reports: &[Value], nodes: &[(String, Vec<u8>)]) -> Result<usize> {
    let sandbox = Sandbox::new(&context.tools)?;
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let mut count = 0;
    for (name, data) in nodes.iter().filter(|(name, _)| name.ends_with(".yaml")) {
        let is_source = |report: &&Value| {
            let rest = name.strip_prefix(report["name"].as_str().unwrap_or_default());
            report["kind"].as_str().is_some_and(|kind| kind.starts_with("Kubeadm"))
                && matches!(rest, Some("-init.yaml" | "-control-plane.yaml" | "-worker.yaml"))
        };
        let spec = &reports.iter().find(is_source).context(format!("no config gives {name}"))?["object"]["spec"];
        let spec = spec.pointer("/template/spec").unwrap_or(spec);
        let spec = spec.get("kubeadmConfigSpec").unwrap_or(spec);
        let document = node::yaml(&sandbox, data)?.pop().unwrap_or_default();
        for command in [list(&spec["preKubeadmCommands"]), list(&spec["postKubeadmCommands"])].concat() {
            ensure!(list(&document["runcmd"]).contains(&command), "{name} lacks the command {command}");
            count += 1;
        }
        for file in list(&spec["files"]) {
            let written = list(&document["write_files"]).into_iter().find(|written| written["path"] == file["path"]);
            let written = written.context(format!("{name} lacks the file {}", file["path"]))?;
            let text =
                |file: &Value| file["content"].as_str().map(|text| text.strip_suffix('\n').unwrap_or(text).to_owned());
            let has_content = file.get("contentFrom").is_some() || text(&written) == text(&file);
            let has_attributes = ["owner", "permissions"].iter().all(|key| written[key] == file[key]);
            ensure!(has_content && has_attributes, "{name} changes the file {}", file["path"]);
            count += 1;
        }
    }
    Ok(count)
}

fn every_field(context: &Context, version: &str) -> Result<String> {
    let lacking = match KUBEADMS.iter().position(|known| *known == version) {
        Some(0) => [SINCE_V1BETA3, SINCE_V1BETA4].concat(),
        Some(1) => SINCE_V1BETA4.to_vec(),
        _ => Vec::new(),
    };
    let mut manifests = String::new();
    for document in Source::new("", include_str!("inputs/every-field.yaml")).documents() {
        manifests += &format!("---\n{}\n", without(document?.value, &lacking));
    }
    let keelgen = Keelgen::new(context, &manifests)?;
    let nodes = keelgen.render_all(keelgen.command(&format!("render cluster.yaml --kubernetes-version {version}")))?;
    ensure!(validate_nodes(context, &nodes)? == version, "a different kubeadm release validated the config");
    Ok(format!("{} nodes", nodes.len()))
}

fn without(value: Value, fields: &[&str]) -> Value {
    let Value::Object(members) = value else { return value };
    let kept = members.into_iter().filter(|(key, _)| !fields.contains(&key.as_str()));
    kept.map(|(key, member)| (key, without(member, fields))).collect()
}

/// Validates each node's data with cloud-init or Ignition, and its kubeadm config with kubeadm. Returns the kubeadm
/// version used.
pub(super) fn validate_nodes(context: &Context, nodes: &[(String, Vec<u8>)]) -> Result<&'static str> {
    let mut version = CURRENT;
    for (name, data) in nodes {
        let sandbox = Sandbox::new(&context.tools)?;
        let mut validate = || {
            let config =
                AT_BOOT.iter().fold(kubeadm_config(&sandbox, name, data)?, |text, (from, to)| text.replace(from, to));
            let apis = ["v1beta2", "v1beta3", "v1beta4"].map(|api| config.contains(&format!("kubeadm.k8s.io/{api}")));
            (_, version) =
                apis.into_iter().zip(KUBEADMS).find(|(is_used, _)| *is_used).context("unknown kubeadm API")?;
            if (23..29).any(|minor| config.contains(&format!("kubernetesVersion: v1.{minor}."))) {
                version = BEFORE_1_29;
            }
            node::kubeadm_accepts(&sandbox, version, &config)
        };
        validate().map_err(|error| anyhow!("{name}: {error}"))?;
    }
    Ok(version)
}

fn kubeadm_config(sandbox: &Sandbox, name: &str, data: &[u8]) -> Result<String> {
    if name.ends_with(".ign") {
        node::run_ignition(sandbox, data)?;
        sandbox.run("bash -n /etc/kubeadm.sh")?;
        return sandbox.read_text("/etc/kubeadm.yml");
    }
    node::kubeadm_config(&node::cloud_config(sandbox, data)?)
}
