//! A private network for guests: a bridge in a network namespace that has no other link.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use anyhow::{Context as _, Result, ensure};

use crate::process::Run;

/// The host's address. Guests use it as their gateway because kubeadm wants a default route, but it leads nowhere.
const HOST: &str = "192.0.2.1";

/// The namespace has no name, so the kernel removes it and its links when its last process ends.
pub struct Network {
    /// Keeps the namespace alive until its standard input closes, which also happens if we are killed.
    holder: Child,
}

impl Network {
    pub fn new() -> Result<Self> {
        let mut holder = Command::new("unshare");
        holder.args(["--net", "sh", "-c", "echo; exec cat"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut network = Self { holder: holder.spawn().context("can't run unshare")? };
        // Until the holder prints, it may still be in this machine's own namespace.
        let output = network.holder.stdout.take().context("no standard output")?;
        let printed = BufReader::new(output).read_line(&mut String::new())?;
        ensure!(printed > 0, "can't create a network namespace");

        network.ip("link set lo up")?;
        network.ip("link add name guests up type bridge")?;
        network.ip(&format!("address add {HOST}/24 dev guests"))?;
        Ok(network)
    }

    /// Adds a tap device to the bridge. `name` may have up to 15 characters.
    pub fn add_tap(&self, name: &str) -> Result<()> {
        self.ip(&format!("tuntap add dev {name} mode tap"))?;
        self.ip(&format!("link set dev {name} master guests up"))
    }

    /// A command that runs inside the namespace. It is killed when the thread that started it ends.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new("setpriv");
        command.args(["--pdeathsig=KILL", "nsenter", "--net", "--target", &self.holder.id().to_string()]).arg(program);
        // The user's proxies, SSH agent and kubeconfig must not apply.
        command.env_clear().envs(std::env::vars_os().filter(|(name, _)| name == "PATH" || name == "TMPDIR"));
        command
    }

    fn ip(&self, arguments: &str) -> Result<()> {
        self.command("ip").args(arguments.split(' ')).text().map(drop)
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        self.holder.kill().ok();
        self.holder.wait().ok();
    }
}
