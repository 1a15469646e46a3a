//! The plan, and its commands, users and added configs.

use super::{Disk, File, Filesystem, Mount};
use crate::{Hidden, Origin};

/// An immutable system mounts `/usr` read-only, and the other folders are links into it.
pub const READ_ONLY_FOLDERS: [&str; 5] = ["/usr", "/bin", "/sbin", "/lib", "/lib64"];

/// The file whose presence says that a node has bootstrapped.
pub const SENTINEL: &str = "/run/cluster-api/bootstrap-success.complete";

/// Everything that one node does at first boot.
#[derive(Clone, Default)]
pub struct Plan {
    /// The node runs Windows: its paths have drive letters, and its commands are not POSIX shell.
    pub windows: bool,
    /// Commands that run early in every boot, before anything else here exists.
    pub boot_commands: Vec<Step>,
    /// Disks to partition.
    pub disks: Vec<Disk>,
    /// Filesystems to make.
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
    /// What runs the steps, where a format needs a systemd unit for it.
    pub service: Service,
    /// Configuration that the user wrote for one format.
    pub additions: Vec<Addition>,
}

/// One shell command.
#[derive(Clone)]
pub struct Step {
    /// What the failure marker calls it.
    pub name: String,
    /// Shell text.
    pub command: String,
    /// A single command of the provider's own. If it fails there is no sentinel, whatever the shell's options.
    pub is_required: bool,
    /// Where it came from.
    pub origin: Origin,
}

impl Step {
    /// A command of the provider's own.
    pub fn required(name: impl Into<String>, command: impl Into<String>) -> Self {
        Self { name: name.into(), command: command.into(), is_required: true, origin: Origin::default() }
    }

    /// The user's commands from the list `field` of the object at `parent`, each named after its place.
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

/// `word` as one shell word that stands for itself.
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
    /// A file that the steps remove, so that they run only once. Without one, the unit keeps a stamp of its own.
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
    /// Further groups.
    pub groups: Vec<String>,
    /// The hashed password.
    pub password_hash: Option<Hidden<String>>,
    /// Whether logging in with the password is barred.
    pub lock_password: Option<bool>,
    /// The account is created expired.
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
    /// `false` leaves the image's own set-up alone. Unset means `true`.
    pub enabled: Option<bool>,
    /// The servers; none means the image's own.
    pub servers: Vec<String>,
    /// Where it came from.
    pub origin: Origin,
}

/// Configuration in one format's own language, merged over what the plan gives.
#[derive(Clone)]
pub enum Addition {
    /// A Container Linux Config in YAML, for Ignition.
    ContainerLinux(Hidden<String>, Origin),
    /// A cloud-config in YAML.
    CloudConfig(Hidden<String>, Origin),
    /// The Butane specification that a node's Ignition reads, and any config in it.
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
