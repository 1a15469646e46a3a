//! Builds the guests' disk, kernel and initrd, and installs the emulator, once into the cache.

mod containers;

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context as _, Result};

use crate::e2e::{CURRENT, install_kubernetes};
use crate::process::Run;
use crate::{cache, debian};

/// Bookworm's etcd lacks the health endpoints that kubeadm's probes use.
const SUITE: &str = "trixie";
const PACKAGES: &str = "cloud-init,conntrack,containerd,containernetworking-plugins,dbus,e2fsprogs,etcd-server,fdisk,\
    gdisk,iproute2,iptables,kmod,linux-image-cloud-amd64,mount,netplan.io,openssh-server,procps,sudo,systemd-sysv,udev";

const CONFIGURE: &str = include_str!("image/configure.sh");
const IMPORT: &str = include_str!("image/import.sh");

/// The locations of everything that a guest boots from.
pub struct Image {
    /// An ext4 filesystem without a partition table. Guests never write to it.
    pub disk: PathBuf,
    pub kernel: PathBuf,
    pub initrd: PathBuf,
    /// The unpacked Debian packages of QEMU and its libraries.
    pub qemu: PathBuf,
    /// The folder of Kubernetes' programs.
    pub kubernetes: PathBuf,
}

impl Image {
    /// Builds the parts that are not in the cache yet.
    pub fn install() -> Result<Self> {
        let kubernetes = install_kubernetes(CURRENT)?.join("bin");
        // Installing QEMU with apt could remove another release's qemu-utils from this machine.
        let qemu = install_debian("qemu", "extract", "qemu-system-x86")?;
        let packages = install_debian("packages", "essential", PACKAGES)?;

        let mut inputs = DefaultHasher::new();
        (SUITE, PACKAGES, CONFIGURE, IMPORT, include_str!("image.rs"), include_str!("image/containers.rs"))
            .hash(&mut inputs);
        let folder = cache::folder()?.join("boot/image");
        let recipe = format!("guest image {:016x}", inputs.finish());
        cache::once(&folder, &recipe, |folder| build(folder, &packages, &kubernetes))?;
        Ok(Self {
            disk: folder.join("disk"),
            kernel: folder.join("kernel"),
            initrd: folder.join("initrd"),
            qemu,
            kubernetes,
        })
    }
}

fn install_debian(name: &str, variant: &str, packages: &str) -> Result<PathBuf> {
    let root = cache::folder()?.join("boot").join(name);
    let recipe = format!("{SUITE} {variant} {packages}");
    cache::once(&root, &recipe, |root| debian::bootstrap(root, SUITE, variant, packages))?;
    Ok(root)
}

fn build(folder: &Path, packages: &Path, kubernetes: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    let root = folder.join("root");
    Command::new("cp").arg("--archive").arg(packages).arg(&root).text()?;
    for program in ["kubeadm", "kubectl", "kubelet"] {
        copy(&kubernetes.join(program), &root.join("usr/bin").join(program))?;
    }
    run_in(&root, CONFIGURE)?;
    containers::write_archives(&root, kubernetes, &root.join("archives"))?;
    run_in(&root, IMPORT)?;

    copy(&root.join("vmlinuz"), &folder.join("kernel"))?;
    copy(&root.join("initrd.img"), &folder.join("initrd"))?;
    Command::new("mke2fs").args(["-q", "-t", "ext4", "-d"]).arg(&root).arg(folder.join("disk")).arg("8G").text()?;
    Ok(fs::remove_dir_all(root)?)
}

/// Runs `script` in `root`. Its own namespaces keep it off the network, and end its mounts and processes with it.
fn run_in(root: &Path, script: &str) -> Result<()> {
    let mut shell = Command::new("setpriv");
    shell.args(["--pdeathsig=KILL", "unshare", "--net", "--pid", "--kill-child", "--mount-proc", "--root"]).arg(root);
    shell.args(["sh", "-euc", script]).env_clear().env("PATH", "/usr/sbin:/usr/bin:/sbin:/bin");
    shell.text().map(drop)
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to.with_file_name(""))?;
    fs::copy(from, to).map(drop).with_context(|| format!("can't copy {}", from.display()))
}
