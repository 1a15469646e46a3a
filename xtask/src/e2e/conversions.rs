//! Converts the corpus's templates to v1beta2. A real kube-apiserver with the upstream CRDs must accept the result,
//! and it must render to the same node data as the original.

use std::fs;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use keelgen_support::document::{Source, find_files};
use serde_json::Value;

use super::Context;
use super::apiserver::ApiServer;
use super::keelgen::Keelgen;
use super::sandbox::Sandbox;
use crate::process::Run;

const PROVIDERS: [&str; 2] = ["kubeadm", "k0s"];

pub fn check(context: &Context) -> Result<String> {
    let sandbox = Sandbox::new(&context.tools)?;
    let server = ApiServer::start(&sandbox, None)?;
    let kinds = install_upstream_crds(&context.corpus, &server)?;
    let (mut templates, mut objects, mut nodes) = (0, 0, 0);
    for provider in PROVIDERS {
        for name in super::templates(&context.corpus, provider, &[])? {
            // keelgen has no schema for v1alpha4.
            if name.contains("v1beta2") || name.contains("v1alpha4") || name.starts_with("invalid-") {
                continue;
            }
            let original = fs::read_to_string(context.corpus.join("manifests").join(provider).join(&name))?;
            let keelgen = Keelgen::new(context, &original)?;
            let converted = keelgen.with_variables("convert cluster.yaml --to v1beta2").text();
            let converted = converted.with_context(|| name.clone())?;
            fs::write(keelgen.path("converted.yaml"), &converted)?;
            objects += submit(&server, &kinds, &converted).with_context(|| name.clone())?;
            nodes += compare_nodes(context, &keelgen).with_context(|| name.clone())?;
            templates += 1;
        }
    }
    ensure!(nodes > 0, "no template renders");
    Ok(format!("{templates} templates convert, the server accepts their {objects} objects, {nodes} nodes are the same"))
}

/// Returns the names of the kinds.
fn install_upstream_crds(corpus: &Path, server: &ApiServer<'_>) -> Result<Vec<Value>> {
    let mut kinds = Vec::new();
    for provider in PROVIDERS {
        let files = find_files(&corpus.join("upstream").join(provider), &["yaml"])?;
        for file in files.iter().filter(|file| file.to_string_lossy().ends_with("_v1beta2.yaml")) {
            let mut crd = Source::read(file)?.documents().next().context("an empty file")??.value;
            // Only this version is installed, and no webhook runs.
            crd["spec"]["conversion"] = Value::Null;
            crd["spec"]["versions"][0]["storage"] = true.into();
            server.kubectl("create --validate=false -f -").bytes(crd.to_string().as_bytes())?;
            kinds.push(crd["spec"]["names"]["kind"].take());
        }
    }
    server.kubectl("wait --for condition=established --timeout 120s crd --all").text()?;
    Ok(kinds)
}

/// Has the server validate each object of `kinds`, and refuse unknown fields. Returns their number.
fn submit(server: &ApiServer<'_>, kinds: &[Value], converted: &str) -> Result<usize> {
    let mut objects = Vec::new();
    for document in Source::new("converted.yaml", converted).documents() {
        let mut object = document?.value;
        if kinds.contains(&object["kind"]) {
            object["metadata"]["namespace"] = "default".into();
            objects.push(format!("{object}\n"));
        }
    }
    server.kubectl("create --dry-run=server --validate=strict -f -").bytes(objects.concat().as_bytes())?;
    Ok(objects.len())
}

/// Returns the number of nodes, which is 0 if neither manifest renders.
fn compare_nodes(context: &Context, keelgen: &Keelgen<'_>) -> Result<usize> {
    let command = |input: &str| {
        let arguments = format!("render {input} --secrets secrets.yaml --endpoint 192.0.2.10:6443");
        // The converted file's variables are already substituted.
        let mut command =
            if input == "cluster.yaml" { keelgen.with_variables(&arguments) } else { keelgen.command(&arguments) };
        command.arg(context.corpus.join("manifests/referenced-secrets.yaml"));
        command
    };
    let Ok(before) = keelgen.render_all(command("cluster.yaml")) else {
        let after = command("converted.yaml").args(["--all", "--out", "refused"]).exits_with(1, &[]);
        after.context("only the original is refused")?;
        return Ok(0);
    };
    let after = keelgen.render_all(command("converted.yaml"))?;
    let before: Vec<_> = before.into_iter().map(|(name, data)| (name, with_new_step_names(&data))).collect();
    let differing: Vec<_> = before.iter().filter(|node| !after.contains(node)).map(|(name, _)| name).collect();
    ensure!(differing.is_empty() && before.len() == after.len(), "these nodes differ: {differing:?}");
    Ok(before.len())
}

/// A node names a failed step after the field that the user wrote, and k0s renamed two such fields.
fn with_new_step_names(data: &[u8]) -> Vec<u8> {
    let text = String::from_utf8_lossy(data);
    text.replace("'preStartCommands[", "'preK0sCommands[").replace("'postStartCommands[", "'postK0sCommands[").into()
}
