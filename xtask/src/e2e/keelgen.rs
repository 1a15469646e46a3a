//! Runs the `keelgen` binary. It only reads and writes files, so it needs no sandbox.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use super::Context;
use super::node::INSTANCE_DATA;
use crate::process::Run;

/// A scratch folder, in which `keelgen` runs.
pub struct Keelgen<'a> {
    context: &'a Context,
    folder: TempDir,
}

impl<'a> Keelgen<'a> {
    /// Creates the folder, with `manifest` as `cluster.yaml` and with `instance-data.json`.
    pub fn new(context: &'a Context, manifest: &str) -> Result<Self> {
        let keelgen = Self { context, folder: tempfile::tempdir()? };
        fs::write(keelgen.path("cluster.yaml"), manifest)?;
        fs::write(keelgen.path("instance-data.json"), INSTANCE_DATA)?;
        Ok(keelgen)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&self.context.keelgen);
        command.args(arguments.split_whitespace()).current_dir(self.folder.path()).env("NO_COLOR", "1");
        command
    }

    /// Like [`Self::command`], with the variables that the corpus's templates need.
    pub fn with_variables(&self, arguments: &str) -> Command {
        let mut command = self.command(arguments);
        command.arg("--var-file").arg(self.context.corpus.join("manifests/vars.yaml"));
        command
    }

    /// Renders one node of `cluster.yaml`. Jinja is left for cloud-init in a cloud-config, and evaluated now for other
    /// formats.
    pub fn render(&self, format: &str, flags: &str) -> Result<Vec<u8>> {
        let data = if format == "cloud-config" { "" } else { "--instance-data instance-data.json" };
        self.command(&format!("render cluster.yaml --secrets secrets.yaml --format {format} {data} {flags}")).bytes(b"")
    }

    /// Runs `command` with `--all`. Returns each node's file name and data.
    pub fn render_all(&self, mut command: Command) -> Result<Vec<(String, Vec<u8>)>> {
        let out = tempfile::tempdir_in(self.folder.path())?;
        command.args(["--all", "--out"]).arg(out.path()).bytes(b"")?;
        let mut nodes = Vec::new();
        for entry in fs::read_dir(out.path())? {
            let entry = entry?;
            nodes.push((entry.file_name().to_string_lossy().into_owned(), fs::read(entry.path())?));
        }
        nodes.retain(|(name, _)| !name.starts_with("secrets.yaml"));
        nodes.sort();
        Ok(nodes)
    }
}
