//! Compares the time to generate code, and to run `cargo check` on it, with kopium.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use super::usage::{self, Usage};
use super::{Bench, bytes, commands, print_row, seconds};
use crate::process::Run;
use crate::scratch::Scratch;
use crate::{cache, cargo, succeed};

const KOPIUM: &str = "0.24.1";

/// The dependencies of kopium's output, in the same versions that ours uses.
const KOPIUM_MANIFEST: &str = r#"[package]
name = "theirs"
edition = "2024"

[dependencies]
k8s-openapi = { version = "0.29", features = ["latest"] }
kube = { version = "5", default-features = false, features = ["derive"] }
serde = { version = "1", features = ["derive"] }
serde_json = "1"
"#;

fn install_kopium() -> Result<PathBuf> {
    let folder = cache::folder()?.join("kopium");
    cache::once(&folder, &format!("kopium {KOPIUM}"), |folder| {
        succeed(cargo().args(["install", "--quiet", "--locked", "kopium", "--version", KOPIUM, "--root"]).arg(folder))
    })?;
    Ok(folder.join("bin/kopium"))
}

pub(super) fn generate(bench: &Bench) -> Result<()> {
    let (kopium, crds) = (install_kopium()?, bench.crds()?);
    let ours =
        |schemas: &Path, out: PathBuf| usage::of(bench.keelgen("generate").arg(schemas).arg("--out").arg(out), &[0]);
    let [each, theirs, whole] = usage::best_of(2, || {
        let (out, mut each, mut theirs) = (bench.empty_folder("generated")?, Usage::default(), Usage::default());
        for (index, crd) in crds.iter().enumerate() {
            each = each.then(ours(crd, out.join(format!("crd{index}")))?);
            // kopium fails on one CRD in the corpus. That only shortens its time, so it is allowed.
            theirs = theirs.then(usage::of(Command::new(&kopium).arg("--filename").arg(crd), &[0, 1, 101])?);
        }
        Ok([each, theirs, ours(&bench.corpus.join("crds"), out.join("all"))?])
    })?;
    ensure!(theirs.failures * 20 < crds.len(), "kopium failed on {} CRDs", theirs.failures);
    let work = format!("Generate {} CRDs, one process each: CPU time vs. kopium", crds.len());
    print_row(&work, seconds, each.cpu, theirs.cpu);
    print_row("Generate them as one crate: wall time vs. kopium's total", seconds, whole.wall, theirs.wall);
    print_row("Generate them as one crate: peak memory vs. 1 GiB", bytes, whole.bytes, f64::from(1 << 30));
    after_one_change(bench, &crds)
}

fn after_one_change(bench: &Bench, crds: &[PathBuf]) -> Result<()> {
    let [whole, check, again] = usage::best_of(2, || {
        let (schemas, out) = (bench.empty_folder("changed")?, bench.empty_folder("regenerated")?);
        for (index, crd) in crds.iter().enumerate() {
            fs::write(schemas.join(format!("{index}.yaml")), fs::read(crd)?)?;
        }
        let generate = |flags: &[&str], status| {
            usage::of(bench.keelgen("generate").arg(&schemas).arg("--out").arg(&out).args(flags), &[status])
        };
        let whole = generate(&[], 0)?;
        fs::write(schemas.join("0.yaml"), commands::edited(&fs::read_to_string(&crds[0])?))?;
        Ok([whole, generate(&["--check"], 1)?, generate(&[], 0)?])
    })?;
    print_row("`--check` after one of them changed: wall time vs. the first run", seconds, check.wall, whole.wall);
    print_row("Generate again after that change: wall time vs. the first run", seconds, again.wall, whole.wall);
    Ok(())
}

pub(super) fn compile(bench: &Bench) -> Result<()> {
    let (kopium, scratch) = (install_kopium()?, Scratch::new("bench-compile")?);
    let names = ["kubeadmconfigs", "kubeadmconfigtemplates", "kubeadmcontrolplanes"];
    let crds = names.map(|name| bench.corpus.join(format!("upstream/kubeadm/{name}_v1beta1.yaml")));
    scratch.generate("ours", &crds)?;
    for (name, crd) in names.iter().zip(&crds) {
        scratch.write(&format!("theirs/src/{name}.rs"), &Command::new(&kopium).arg("--filename").arg(crd).text()?)?;
    }
    scratch.write("theirs/src/lib.rs", &names.map(|name| format!("pub mod {name};\n")).concat())?;
    scratch.write("theirs/Cargo.toml", KOPIUM_MANIFEST)?;
    scratch.set_members(&["ours".to_owned(), "theirs".to_owned()])?;

    // Both crates are checked each time, so that their dependencies get the same features and are built once.
    let check = || scratch.cargo(&["check", "--quiet", "--workspace", "--features", "ours/kube,ours/latest"]);
    succeed(&mut check())?;
    let check_again = |name: &str| {
        let root = scratch.folder.join(name).join("src/lib.rs");
        fs::File::options().append(true).open(root)?.set_modified(std::time::SystemTime::now())?;
        usage::of(&mut check(), &[0])
    };
    let [ours, theirs] = usage::best_of(3, || Ok([check_again("ours")?, check_again("theirs")?]))?;
    print_row("`cargo check` of three kubeadm kinds: CPU time vs. kopium's output", seconds, ours.cpu, theirs.cpu);
    Ok(())
}
