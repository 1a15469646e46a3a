//! What the guests of one scenario share: a folder, a network and an SSH key.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};

use super::image::Image;
use super::network::Network;
use crate::process::Run;

const EXAMPLE: &str = "examples/clusterclass";
pub const RENDER: &str = "render examples/clusterclass --inventory examples/clusterclass/machines.yaml --wrap nocloud";

pub struct Lab<'a> {
    pub image: &'a Image,
    pub network: Network,
    keelgen: &'a Path,
    /// Stays until the next run, so that the console logs can be read.
    folder: PathBuf,
    start: Instant,
}

impl<'a> Lab<'a> {
    /// Empties `folder`, and copies the tutorial's example into it, with a new SSH key and with more `patches`.
    pub fn new(image: &'a Image, keelgen: &'a Path, folder: PathBuf, patches: &str) -> Result<Self> {
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(folder.join(EXAMPLE))?;
        let lab = Self { image, network: Network::new()?, keelgen, folder, start: Instant::now() };
        Command::new("ssh-keygen").args(["-t", "ed25519", "-N", "", "-C", "boot", "-f"]).arg(lab.path("key")).text()?;
        let key = fs::read_to_string(lab.path("key.pub"))?;
        for (name, addition) in [("cluster.yaml", ""), ("clusterclass.yaml", patches), ("machines.yaml", "")] {
            let (path, mut text) = (Path::new(EXAMPLE).join(name), crate::read(Path::new(EXAMPLE).join(name))?);
            if let Some(start) = text.find("ssh-ed25519") {
                text.replace_range(start..text[start..].find('\n').map_or(text.len(), |end| start + end), key.trim());
            }
            fs::write(lab.folder.join(path), text + addition)?;
        }
        Ok(lab)
    }

    /// Runs a command of docs/tutorial.md, and returns its output. It fails if the tutorial does not show it.
    pub fn as_in_tutorial(&self, arguments: &str) -> Result<Vec<u8>> {
        let tutorial = crate::read("docs/tutorial.md")?.replace("\\\n    ", "");
        ensure!(tutorial.contains(&format!("keelgen {arguments}")), "the tutorial lacks `keelgen {arguments}`");
        let mut command = Command::new(self.keelgen);
        command.args(arguments.split_whitespace()).current_dir(&self.folder).env("NO_COLOR", "1").bytes(b"")
    }

    /// Writes the seed image of every machine.
    pub fn render_all(&self) -> Result<()> {
        self.as_in_tutorial(&format!("{RENDER} --all --out seeds")).map(drop)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Runs on the guests' network, with the folder's `admin.conf`. `arguments` are split at spaces.
    pub fn kubectl(&self, arguments: &str) -> Command {
        let mut command = self.network.command(self.image.kubernetes.join("kubectl"));
        command.args(["--kubeconfig=admin.conf", "--cache-dir=kubectl-cache", "--request-timeout=60s"]);
        command.args(arguments.split_whitespace()).current_dir(&self.folder);
        command
    }

    /// Prints progress, because a scenario takes minutes.
    pub fn note(&self, event: &str) {
        eprintln!("{:>5} s  {event}", self.start.elapsed().as_secs());
    }
}
