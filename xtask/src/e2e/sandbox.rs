//! A temporary root filesystem in its own namespaces, with only a loopback network.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use anyhow::{Context as _, Result, ensure};
use tempfile::TempDir;

use super::reference_tools::{CURRENT, ReferenceTools};
use crate::process::Run;

/// Dropping a sandbox kills every process in it and discards all changes.
pub struct Sandbox {
    holder: Child,
    scratch: TempDir,
}

impl Sandbox {
    /// A fresh root. `/w` is an empty folder, and `/opt/kubernetes/VERSION/bin` holds each release's programs.
    pub fn new(tools: &ReferenceTools) -> Result<Self> {
        let scratch = tempfile::tempdir()?;
        let mut unshare = Command::new("unshare");
        unshare.args(["--net", "--mount", "--uts", "--ipc", "--pid", "--fork", "--kill-child"]);
        unshare.args(["sh", "-c", include_str!("sandbox.sh"), "sandbox"]).arg(&tools.root).arg(&tools.kubernetes);
        unshare.arg(scratch.path()).env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin");
        let mut sandbox = Self { holder: unshare.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?, scratch };
        let mut line = String::new();
        BufReader::new(sandbox.holder.stdout.take().context("no standard output")?).read_line(&mut line)?;
        ensure!(line == "ready\n", "the sandbox could not be set up");
        Ok(sandbox)
    }

    /// A command that runs `script` in the sandbox, in `/w` and with `set -e`. Any added arguments become `$1` and so
    /// on.
    pub fn shell(&self, script: &str) -> Command {
        let holder = self.holder.id();
        let mut command = Command::new("nsenter");
        command.args(["--target", &holder.to_string(), "--net", "--mount", "--uts", "--ipc"]);
        command.arg(format!("--pid=/proc/{holder}/ns/pid_for_children"));
        command.arg("chroot").arg(self.scratch.path().join("root"));
        command.args(["sh", "-ec", &format!("cd /w\n{script}"), "sh"]).env_clear();
        command.env("PATH", format!("/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:/opt/kubernetes/{CURRENT}/bin"));
        command
    }

    /// Runs a script that must succeed, and returns its output.
    pub fn run(&self, script: &str) -> Result<String> {
        self.shell(script).text()
    }

    /// Starts a server, whose output goes to `/w/NAME.log`.
    pub fn start(&self, name: &str, command: &str) -> Result<()> {
        self.run(&format!("{command} >/w/{name}.log 2>&1 </dev/null &")).map(drop)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
        self.shell(r#"mkdir -p "$(dirname "$1")"; cat >"$1""#).arg(path).bytes(content.as_ref()).map(drop)
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>> {
        self.shell(r#"cat "$1""#).arg(path).bytes(b"")
    }

    pub fn read_text(&self, path: &str) -> Result<String> {
        Ok(String::from_utf8(self.read(path)?)?)
    }

    pub fn exists(&self, path: &str) -> Result<bool> {
        Ok(self.shell(r#"if [ -e "$1" ]; then echo yes; fi"#).arg(path).text()? == "yes\n")
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        // `wait` first closes standard input. That makes process 1 exit, which kills all the others.
        self.holder.wait().ok();
    }
}
