//! The plan, and its commands, users and added configs.

use super::{Disk, File, Filesystem, Mount};
use crate::{Hidden, Origin};

/// An immutable system mounts `/usr` read-only, and the other folders are links into it.
pub const READ_ONLY_FOLDERS: [&str; 5] = ["/usr", "/bin", "/sbin", "/lib", "/lib64"];

/// The sentinel file, which is created when a node has bootstrapped successfully.
pub const SENTINEL: &str = "/run/cluster-api/bootstrap-success.complete";

/// Everything that one node does at first boot.
#[derive(Clone, Default)]
pub struct Plan {
    /// Whether the node runs Windows, where paths have drive letters and commands are not POSIX shell.
    pub windows: bool,
    /// The name that the machine is given. A shell script runs on a machine that has one, and keeps that.
    pub hostname: Option<String>,
    /// Commands that run early in every boot, before anything else here exists.
    pub boot_commands: Vec<Step>,
    /// Disks to partition.
    pub disks: Vec<Disk>,
    /// Filesystems to create.
    pub filesystems: Vec<Filesystem>,
    /// Filesystems to mount.
    pub mounts: Vec<Mount>,
    /// Accounts to create.
    pub users: Vec<User>,
    /// Time synchronisation.
    pub ntp: Option<Ntp>,
    /// Files to write, in order.
    pub files: Vec<File>,
    /// Commands that run once, in order and in one shell, when all of the above is in place.
    pub steps: Vec<Step>,
    /// The systemd unit that runs the steps, if the format needs one.
    pub service: Service,
    /// Configuration that the user wrote for one format.
    pub additions: Vec<Addition>,
}

/// One shell command.
#[derive(Clone)]
pub struct Step {
    /// The name that is written to the failure marker file if the command fails.
    pub name: String,
    /// The shell command.
    pub command: String,
    /// Whether this is one of the provider's commands. If it fails, the sentinel is never written, even without `set
    /// -e`.
    pub is_required: bool,
    /// Where it came from.
    pub origin: Origin,
}

impl Step {
    /// One of the provider's commands, which must succeed.
    pub fn required(name: impl Into<String>, command: impl Into<String>) -> Self {
        Self { name: name.into(), command: command.into(), is_required: true, origin: Origin::default() }
    }

    /// The user's commands from the list `field` of the object at `parent`, with names such as `field[0]`.
    pub fn list(commands: &[String], parent: &Origin, field: &str) -> Vec<Self> {
        let origin = parent.field(field);
        // The name is that of the field in the API version that the user wrote.
        let written = origin.written_path();
        let list = written.0.last().and_then(|step| step.name()).unwrap_or(field);
        let step = |(index, command): (usize, &String)| Self {
            name: format!("{list}[{index}]"),
            command: command.clone(),
            is_required: false,
            origin: origin.index(index),
        };
        commands.iter().enumerate().map(step).collect()
    }
}

/// Quotes `word` so that a shell reads it as one literal word.
pub fn quote(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "_./:=,+-".contains(c)) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// The systemd unit that runs a plan's steps.
#[derive(Clone, Default)]
pub struct Service {
    /// The unit's name without `.service`. Its script is `/etc/NAME.sh`.
    pub name: String,
    /// A file that the steps remove, so that they run only once. Without it, the unit writes a stamp file instead.
    pub runs_if_exists: Option<String>,
}

/// An account to create.
#[derive(Clone, Default)]
pub struct User {
    /// The login name.
    pub name: String,
    /// The comment field.
    pub gecos: Option<String>,
    /// The home directory.
    pub home: Option<String>,
    /// The login shell.
    pub shell: Option<String>,
    /// The primary group.
    pub primary_group: Option<String>,
    /// The supplementary groups.
    pub groups: Vec<String>,
    /// The hashed password.
    pub password_hash: Option<Hidden<String>>,
    /// Whether password login is disabled.
    pub lock_password: Option<bool>,
    /// Whether the account is created as already expired.
    pub inactive: bool,
    /// A sudoers rule, without the name.
    pub sudo: Option<String>,
    /// Public keys that may log in.
    pub ssh_keys: Vec<String>,
    /// Where it came from.
    pub origin: Origin,
}

/// Time synchronisation.
#[derive(Clone, Default)]
pub struct Ntp {
    /// `false` leaves the image's configuration unchanged. Unset means `true`.
    pub enabled: Option<bool>,
    /// The servers. If this is empty, the image's defaults are used.
    pub servers: Vec<String>,
    /// Where it came from.
    pub origin: Origin,
}

/// A config that the user wrote for one format, which is merged into the generated one.
#[derive(Clone)]
pub enum Addition {
    /// A Container Linux Config in YAML, for Ignition.
    ContainerLinux(Hidden<String>, Origin),
    /// A cloud-config in YAML.
    CloudConfig(Hidden<String>, Origin),
    /// The Butane variant and version that the node supports, and an optional Butane config.
    Butane {
        /// The variant, such as `flatcar`.
        variant: String,
        /// Its version.
        version: String,
        /// The config, as YAML.
        text: Option<Hidden<String>>,
        /// The object that has `version` and `additionalConfig`.
        origin: Origin,
    },
}
