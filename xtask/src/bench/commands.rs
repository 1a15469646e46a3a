//! Benchmarks `keelgen validate`, `render` and `diff` as whole processes.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Result, ensure};

use super::{Bench, bytes, library, print_row, seconds, usage};
use crate::root;

const DOCUMENT: &str = "\
---
apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
kind: KubeadmConfigTemplate
metadata:
  name: workers-NUMBER
spec:
  template:
    spec:
      files:
        - path: /etc/motd
          permissions: '0644'
          content: Pool NUMBER
      joinConfiguration:
        nodeRegistration:
          kubeletExtraArgs:
            cloud-provider: external
      preKubeadmCommands: [swapoff -a]
";

pub(super) fn validate_and_render(bench: &Bench) -> Result<()> {
    let folder = bench.empty_folder("commands")?;
    many_documents(bench, &folder)?;
    one_manifest(bench, &folder)
}

fn many_documents(bench: &Bench, folder: &Path) -> Result<()> {
    let validate = |count: usize| -> Result<_> {
        let path = folder.join(format!("{count}.yaml"));
        let mut file = BufWriter::new(fs::File::create(&path)?);
        for number in 0..count {
            file.write_all(DOCUMENT.replace("NUMBER", &number.to_string()).as_bytes())?;
        }
        file.flush()?;
        let [usage] = usage::best_of(5, || Ok([usage::of(bench.keelgen("validate").arg(&path), &[0])?]))?;
        Ok(usage)
    };
    let (few, many) = (validate(1_000)?, validate(100_000)?);
    let work = "`validate`, wall time per document: 100,000 documents vs. 1,000";
    print_row(work, seconds, many.wall / 1e5, few.wall / 1e3);
    print_row("`validate`, peak memory: 100,000 documents vs. 1,000", bytes, many.bytes, few.bytes);
    print_row("`validate` of 100,000 documents: wall time vs. CPU time", seconds, many.wall, many.cpu);
    Ok(())
}

fn one_manifest(bench: &Bench, folder: &Path) -> Result<()> {
    let manifest = root().join("examples/kubeadm/cluster.yaml");
    let render = || {
        let mut command = bench.keelgen("render");
        command.arg(&manifest).args(["--role", "init", "--secrets"]).arg(folder.join("secrets.yaml"));
        usage::of(&mut command, &[0])
    };
    // The first run generates the secrets, so it is not timed.
    render()?;
    let [version, validate, render] = usage::best_of(50, || {
        let version = usage::of(&mut bench.keelgen("--version"), &[0])?;
        Ok([version, usage::of(bench.keelgen("validate").arg(&manifest), &[0])?, render()?])
    })?;
    print_row("`validate` of one manifest vs. `--version`", seconds, validate.wall, version.wall);
    print_row("`render` of an init node vs. `--version`", seconds, render.wall, version.wall);
    Ok(())
}

pub(super) fn many_schemas(bench: &Bench) -> Result<()> {
    let (crds, reader) = (bench.corpus.join("crds"), library::program(bench)?);
    let manifest = root().join("xtask/src/bench/http_route.json");
    let [ours, theirs] = usage::best_of(5, || {
        let ours = usage::of(bench.keelgen("validate").arg(&manifest).arg("--schema").arg(&crds), &[0])?;
        Ok([ours, usage::of(std::process::Command::new(&reader).arg("events").arg(&crds), &[0])?])
    })?;
    let work = "`validate` of one manifest with the corpus as `--schema`: CPU time vs. parsing it as YAML events";
    print_row(work, seconds, ours.cpu, theirs.cpu);
    print_row("The same: wall time", seconds, ours.wall, theirs.wall);
    print_row("The same: peak memory vs. 100 MiB", bytes, ours.bytes, f64::from(100 << 20));
    Ok(())
}

pub(super) fn diff(bench: &Bench) -> Result<()> {
    let (old, reader) = (bench.corpus.join("crds"), library::program(bench)?);
    for (what, step) in [("one file in 10 edited", 10), ("every file edited", 1)] {
        let new = bench.empty_folder("edited")?;
        for (index, crd) in bench.crds()?.iter().enumerate() {
            let text = fs::read_to_string(crd)?;
            fs::write(new.join(crd.strip_prefix(&old)?), if index % step == 0 { edited(&text) } else { text })?;
        }
        let [ours, theirs] = usage::best_of(3, || {
            let ours = usage::of(bench.keelgen("diff").args([&old, &new]), &[1])?;
            Ok([ours, usage::of(std::process::Command::new(&reader).arg("events").args([&old, &new]), &[0])?])
        })?;
        ensure!(theirs.cpu > 0.0, "reading the corpus took no time");
        let work = format!("`diff` of the corpus, {what}: CPU time vs. parsing both sides as YAML events");
        print_row(&work, seconds, ours.cpu, theirs.cpu);
        print_row("The same: wall time", seconds, ours.wall, theirs.wall);
    }
    Ok(())
}

/// Adds a `maxLength` to a string field near the middle of a CRD. That is a breaking change, so `diff` must find a
/// witness.
pub(super) fn edited(crd: &str) -> String {
    let mut lines: Vec<_> = crd.lines().map(str::to_owned).collect();
    let indent = |line: &str| line.len() - line.trim_start().len();
    // Pick a field with at most a description, so that the new key is not a duplicate and is not added to a printer
    // column.
    let is_plain_string = |&at: &usize| {
        let is_last = lines.get(at + 1).is_none_or(|next| indent(next) < indent(&lines[at]));
        let before = lines[..at].iter().rev().take_while(|line| indent(line) >= indent(&lines[at]));
        let mut siblings = before.filter(|line| indent(line) == indent(&lines[at]));
        lines[at].trim().replace('"', "") == "type: string"
            && indent(&lines[at]) > 12
            && is_last
            && siblings.all(|line| line.trim_start().starts_with("description:"))
    };
    if let Some(at) = (lines.len() / 2..lines.len()).find(is_plain_string) {
        lines.insert(at, " ".repeat(indent(&lines[at])) + "maxLength: 40");
    }
    lines.join("\n") + "\n"
}
