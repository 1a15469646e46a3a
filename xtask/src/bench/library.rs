//! Builds and runs `in_process.rs`, which compares keelgen with other libraries.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

use super::{Bench, Row};
use crate::scratch::{self, Scratch};
use crate::{root, succeed};

const HTTP_ROUTE: &str = "crds/gateway-api--gateway.networking.k8s.io_v1beta1_httproutes.yaml";

pub(super) fn admit(bench: &Bench) -> Result<Vec<Row>> {
    let mut command = Command::new(program(bench)?);
    let output =
        command.arg("admit").args([&bench.corpus, &bench.corpus.join(HTTP_ROUTE)]).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "the benchmark ended with {}", output.status);
    Ok(serde_json::Deserializer::from_slice(&output.stdout).into_iter().collect::<Result<_, _>>()?)
}

pub(super) fn program(bench: &Bench) -> Result<PathBuf> {
    let (scratch, root) = (Scratch::new("bench-library")?, root());
    bench.generate(&[bench.corpus.join("upstream/kubeadm")], &scratch.folder.join("upstream"))?;
    bench.generate(&[bench.corpus.join(HTTP_ROUTE)], &scratch.folder.join("gateway"))?;
    let manifest = format!(
        r#"[package]
name = "in-process"
edition = "2024"

[[bin]]
name = "in-process"
path = {source:?}

[dependencies]
gateway = {{ path = "../gateway" }}
granit-parser = {{ version = "3.1", default-features = false, features = ["std"] }}
jsonschema = {{ version = "0.66", default-features = false }}
keelgen-admit = {{ path = {admit:?} }}
keelgen-kubeadm = {{ path = {kubeadm:?} }}
keelgen-model = {{ path = {model:?} }}
keelgen-support = {{ path = {support:?} }}
kube-cel = {{ version = "0.8", features = ["validation"] }}
serde_json = "1"
upstream = {{ path = "../upstream" }}
"#,
        source = root.join("xtask/src/bench/in_process.rs"),
        admit = root.join("codegen/admit"),
        kubeadm = root.join("generated/kubeadm"),
        model = root.join("codegen/model"),
        support = root.join("support"),
    );
    scratch.write("in-process/Cargo.toml", &manifest)?;
    scratch.set_members(&["in-process".to_owned()])?;
    succeed(&mut scratch.cargo(&["build", "--quiet", "--release", "--bin", "in-process"]))?;
    Ok(scratch::target().join("release/in-process"))
}
