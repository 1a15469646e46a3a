//! Benchmarks `keelgen validate`, `render` and `diff` as whole processes.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Result, ensure};

use super::{Bench, Row, library, usage};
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

pub(super) fn validate_and_render(bench: &Bench) -> Result<Vec<Row>> {
    let folder = bench.empty_folder("commands")?;
    Ok(many_documents(bench, &folder)?.into_iter().chain(one_manifest(bench, &folder)?).collect())
}

fn many_documents(bench: &Bench, folder: &Path) -> Result<Vec<Row>> {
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
    Ok(vec![
        Row::seconds(
            "`validate`, wall time per document: 100,000 documents vs. 1,000",
            many.wall / 1e5,
            few.wall / 1e3,
            1.0,
        ),
        Row::bytes("`validate`, peak memory: 100,000 documents vs. 1,000", many.bytes, few.bytes, 1.5),
        Row::seconds("`validate` of 100,000 documents: wall time vs. CPU time", many.wall, many.cpu, 0.6),
    ])
}

fn one_manifest(bench: &Bench, folder: &Path) -> Result<Vec<Row>> {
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
    Ok(vec![
        Row::seconds("`validate` of one manifest vs. `--version`", validate.wall, version.wall, 10.0),
        Row::seconds("`render` of an init node vs. `--version`", render.wall, version.wall, 10.0),
    ])
}

pub(super) fn diff(bench: &Bench) -> Result<Vec<Row>> {
    let (old, reader, mut rows) = (bench.corpus.join("crds"), library::program(bench)?, Vec::new());
    for (what, step, aim) in [("one file in 10 edited", 10, Some(3.0)), ("every file edited", 1, None)] {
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
        rows.push(Row::seconds(work, ours.cpu, theirs.cpu, aim));
    }
    Ok(rows)
}

/// Adds a `maxLength` to a string field near the middle of a CRD. That is a breaking change, so `diff` must find a
/// witness.
fn edited(crd: &str) -> String {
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
