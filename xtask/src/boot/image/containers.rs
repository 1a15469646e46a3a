//! Makes stand-ins for the images of registry.k8s.io from the same programs in Debian and conda-forge.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context as _, Result};
use serde_json::json;

use super::{CURRENT, copy};
use crate::process::Run;

/// Every program needs the loader, and Debian's need the C library too.
const LIBC: &[&str] = &["lib64/ld-linux-x86-64.so.2", "lib/x86_64-linux-gnu/libc.so.6"];

struct Container<'a> {
    /// The name and tag below registry.k8s.io.
    name: &'a str,
    /// The folder that has the entrypoint's program.
    programs: &'a Path,
    entrypoint: &'a [&'a str],
}

/// Writes an archive for each image into `out`. `root` is a Debian root filesystem.
pub fn write_archives(root: &Path, kubernetes: &Path, out: &Path) -> Result<()> {
    fs::create_dir_all(out)?;
    let debian = &root.join("usr/bin");
    // A pod's first process only has to stay alive.
    Container { name: "pause:3.10.1", programs: debian, entrypoint: &["sleep", "infinity"] }.write(root, out)?;
    Container { name: "etcd:3.5.16-0", programs: debian, entrypoint: &["etcd"] }.write(root, out)?;
    for server in ["kube-apiserver", "kube-controller-manager", "kube-scheduler"] {
        let name = &format!("{server}:v{CURRENT}");
        Container { name, programs: kubernetes, entrypoint: &[server] }.write(root, out)?;
    }
    Ok(())
}

impl Container<'_> {
    /// Writes the image in the format of `docker save`.
    fn write(&self, root: &Path, out: &Path) -> Result<()> {
        let program = self.entrypoint.first().context("the image has no entrypoint")?;
        let scratch = tempfile::tempdir_in(out)?;
        let (files, parts) = (scratch.path().join("files"), scratch.path().join("parts"));
        copy(&self.programs.join(program), &files.join("bin").join(program))?;
        for library in LIBC {
            copy(&root.join(library), &files.join(library))?;
        }

        fs::create_dir(&parts)?;
        let layer = parts.join("layer.tar");
        pack(&files, &layer)?;
        let sum = Command::new("sha256sum").arg(&layer).text()?;
        let digest = sum.split_whitespace().next().context("sha256sum printed nothing")?;
        let config = json!({
            "os": "linux",
            "architecture": "amd64",
            // A guest has memory to spare, but no time for collecting garbage.
            "config": { "Entrypoint": self.entrypoint, "Env": ["PATH=/bin", "GOGC=400"] },
            "rootfs": { "type": "layers", "diff_ids": [format!("sha256:{digest}")] },
        });
        let tag = format!("registry.k8s.io/{}", self.name);
        let manifest = json!([{ "RepoTags": [tag], "Config": "config.json", "Layers": ["layer.tar"] }]);
        fs::write(parts.join("config.json"), config.to_string())?;
        fs::write(parts.join("manifest.json"), manifest.to_string())?;
        pack(&parts, &out.join(format!("{program}.tar")))
    }
}

fn pack(folder: &Path, archive: &Path) -> Result<()> {
    Command::new("tar")
        .arg("--create")
        .arg("--file")
        .arg(archive)
        .arg("--directory")
        .arg(folder)
        .arg(".")
        .text()
        .map(drop)
}
