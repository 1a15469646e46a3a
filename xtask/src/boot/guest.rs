//! An emulated machine that boots the image with a NoCloud seed.

use std::cell::RefCell;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow, ensure};

use super::lab::Lab;
use crate::process::Run;

const KERNEL_ARGUMENTS: &[&str] = &[
    "root=/dev/vda rw console=ttyS0 quiet panic=-1",
    // A guest runs only the test's own code, so it can do without costly defences and self-tests.
    "mitigations=off norandmaps init_on_alloc=0 randomize_kstack_offset=off audit=0 apparmor=0 cryptomgr.notests",
    // Go's runtime sleeps for microseconds at a time, and each switch of process empties the emulator's caches.
    "highres=off",
    // These misfire when the host is busy.
    "no_timer_check nowatchdog tsc=reliable systemd.service_watchdogs=0",
];

/// The user that the example's class creates.
const USER: &str = "kube";
const POLL: Duration = Duration::from_secs(3);
const TAIL_LINES: usize = 40;

/// The hardware of a machine in the example's inventory, and the address that its seed image must give it.
pub struct Machine {
    pub name: &'static str,
    pub mac: &'static str,
    pub address: &'static str,
    /// kubeadm asks for two on a control plane node, but one is cheaper to emulate.
    pub cpus: u8,
}

/// A running guest. Dropping it stops it, and discards what it wrote to its disks.
pub struct Guest<'a> {
    lab: &'a Lab<'a>,
    pub machine: &'a Machine,
    qemu: RefCell<Child>,
    /// The serial console, and QEMU's own messages.
    log: PathBuf,
}

impl<'a> Guest<'a> {
    /// Starts the guest, which sees `extra_disk` as `/dev/disk/by-id/virtio-extra`.
    pub fn start(lab: &'a Lab, machine: &'a Machine, extra_disk: Option<&Path>) -> Result<Self> {
        let Machine { name, mac, cpus, .. } = machine;
        lab.network.add_tap(name)?;
        let mut qemu = emulator(lab);
        // This CPU model has no wide vectors, which are slow to emulate.
        qemu.args(["-accel", "tcg", "-cpu", "Westmere", "-smp", &cpus.to_string(), "-m", "3G"]);
        qemu.args(["-nodefaults", "-no-user-config", "-no-reboot", "-display", "none", "-serial", "stdio"]);
        qemu.arg("-kernel").arg(&lab.image.kernel).arg("-initrd").arg(&lab.image.initrd);
        qemu.args(["-append", &KERNEL_ARGUMENTS.join(" "), "-device", "virtio-rng-pci"]);
        qemu.args(["-netdev", &format!("tap,id=tap,ifname={name},script=no,downscript=no")]);
        qemu.args(["-device", &format!("virtio-net-pci,netdev=tap,mac={mac},romfile=")]);
        attach(&mut qemu, "root", &lab.image.disk);
        attach(&mut qemu, "seed", &lab.path(&format!("seeds/{name}.img")));
        if let Some(disk) = extra_disk {
            attach(&mut qemu, "extra", disk);
        }

        let log = lab.path(&format!("{name}.log"));
        let output = File::create(&log)?;
        qemu.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output);
        let qemu = RefCell::new(qemu.spawn().context("can't start QEMU")?);
        lab.note(&format!("{name} started"));
        Ok(Self { lab, machine, qemu, log })
    }

    /// Logs in over SSH and runs `script`, which must succeed. Returns its standard output.
    pub fn ssh(&self, script: &str) -> Result<String> {
        let mut ssh = self.lab.network.command("ssh");
        ssh.args(["-F", "none", "-l", USER, "-i"]).arg(self.lab.path("key"));
        ssh.args(["-oBatchMode=yes", "-oIdentitiesOnly=yes", "-oLogLevel=ERROR"]);
        ssh.args(["-oConnectTimeout=300", "-oServerAliveInterval=100"]);
        // The guest makes its host key as it boots, and nothing else is on this network.
        ssh.args(["-oStrictHostKeyChecking=no", "-oUserKnownHostsFile=/dev/null"]);
        ssh.arg(self.machine.address).arg(script).text()
    }

    /// Checks that each script prints exactly its text, and reports all that do not.
    pub fn expect(&self, expectations: &[(&str, &str)]) -> Result<()> {
        // Logins are slow, so one runs all the scripts.
        let scripts =
            expectations.iter().map(|(script, _)| format!("({script}) || echo \"status $?\"; printf '\\0'\n"));
        let output = self.ssh(&scripts.collect::<String>())?;
        let outputs: Vec<_> = output.split_terminator('\0').collect();
        ensure!(outputs.len() == expectations.len(), "{}: the scripts printed {output:?}", self.machine.name);
        crate::all_of(expectations.iter().zip(outputs).map(|((script, expected), printed)| {
            ensure!(printed == *expected, "{}: `{script}` printed {printed:?}, not {expected:?}", self.machine.name);
            Ok(())
        }))
    }

    /// Repeats `attempt` until it succeeds. Fails if the guest stops, or if `patience` runs out.
    pub fn wait_for<T>(&self, what: &str, patience: Duration, mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
        let deadline = Instant::now() + patience;
        loop {
            let error = match attempt() {
                Ok(value) => return Ok(value),
                Err(error) => error,
            };
            if let Some(status) = self.qemu.borrow_mut().try_wait()? {
                return Err(self.failure(&format!("QEMU ended with {status} while waiting for {what}")));
            }
            if Instant::now() > deadline {
                return Err(self.failure(&format!("waited {} s for {what}: {error:#}", patience.as_secs())));
            }
            thread::sleep(POLL);
        }
    }

    /// Waits until cloud-init has ended, with or without success. Unlike a login, reading the log is free.
    pub fn wait_for_cloud_init(&self, patience: Duration) -> Result<()> {
        self.wait_for("cloud-init", patience, || {
            let is_last = |line: &str| line.contains("Cloud-init v.") && line.contains(" finished at ");
            ensure!(self.console()?.lines().any(is_last), "it has not finished");
            Ok(())
        })
    }

    /// An error that ends with the last lines of the console. Also saves the guest's own logs, if it still answers.
    pub fn failure(&self, problem: &str) -> anyhow::Error {
        if let Ok(logs) = self.ssh("sudo sh -c 'journalctl --boot; tail -n 200 /var/log/pods/*/*/*.log; true'") {
            fs::write(self.log.with_extension("journal"), logs).ok();
        }
        let console = self.console().unwrap_or_else(|error| error.to_string());
        let lines: Vec<_> = console.lines().collect();
        let tail = lines[lines.len().saturating_sub(TAIL_LINES)..].join("\n");
        anyhow!("{}: {problem}\nthe end of {}:\n{tail}", self.machine.name, self.log.display())
    }

    /// The log, without the control characters that would disturb a terminal.
    fn console(&self) -> Result<String> {
        Ok(String::from_utf8_lossy(&fs::read(&self.log)?).replace(|c: char| c.is_control() && c != '\n', ""))
    }
}

impl Drop for Guest<'_> {
    fn drop(&mut self) {
        let qemu = self.qemu.get_mut();
        qemu.kill().ok();
        qemu.wait().ok();
    }
}

/// QEMU from the cache. It is built for another Debian release than this machine's, so it needs its own loader.
fn emulator(lab: &Lab) -> Command {
    let usr = lab.image.qemu.join("usr");
    let libraries = usr.join("lib/x86_64-linux-gnu");
    let mut qemu = lab.network.command(libraries.join("ld-linux-x86-64.so.2"));
    qemu.arg("--library-path").arg(&libraries).arg(usr.join("bin/qemu-system-x86_64"));
    qemu.arg("-L").arg(usr.join("share/qemu")).arg("-L").arg(usr.join("share/seabios"));
    qemu.env("QEMU_MODULE_DIR", libraries.join("qemu"));
    qemu
}

/// Adds a disk. Writes go to an unlinked file that is never synced, which also keeps etcd quick.
fn attach(qemu: &mut Command, name: &str, file: &Path) {
    let file = file.to_string_lossy().replace(',', ",,");
    qemu.args(["-drive", &format!("id={name},file={file},format=raw,if=none,snapshot=on")]);
    qemu.args(["-device", &format!("virtio-blk-pci,drive={name},serial={name}")]);
}
