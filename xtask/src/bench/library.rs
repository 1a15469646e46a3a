//! Builds and runs `in_process.rs`, which compares keelgen with other libraries.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::{Bench, print_timed_rows};
use crate::scratch::{self, Scratch};
use crate::{root, succeed};

const HTTP_ROUTE: &str = "crds/gateway-api--gateway.networking.k8s.io_v1beta1_httproutes.yaml";

pub(super) fn admit(bench: &Bench) -> Result<()> {
    print_timed_rows(Command::new(program(bench)?).arg("admit").args([&bench.corpus, &bench.corpus.join(HTTP_ROUTE)]))
}

pub(super) fn program(bench: &Bench) -> Result<PathBuf> {
    let (scratch, root) = (Scratch::new("bench-library")?, root());
    scratch.generate("upstream", &[bench.corpus.join("upstream/kubeadm")])?;
    scratch.generate("gateway", &[bench.corpus.join(HTTP_ROUTE)])?;
    let dependencies = format!(
        r#"gateway = {{ path = "../gateway" }}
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
        admit = root.join("codegen/admit"),
        kubeadm = root.join("generated/kubeadm"),
        model = root.join("codegen/model"),
        support = root.join("support"),
    );
    scratch.add_program("in-process", &root.join("xtask/src/bench/in_process.rs"), &dependencies)?;
    scratch.set_members(&["in-process".to_owned()])?;
    succeed(&mut scratch.cargo(&["build", "--quiet", "--release", "--bin", "in-process"]))?;
    Ok(scratch::target().join("release/in-process"))
}
