//! Partitions, filesystems and mounts.

use crate::Origin;

/// A disk to partition.
#[derive(Clone)]
pub struct Disk {
    /// The device path, or one of cloud-init's aliases such as `ephemeral0`.
    pub device: String,
    /// `mbr` or `gpt`. If unset, the format's default is used.
    pub table: Option<String>,
    /// Its partitions.
    pub layout: Layout,
    /// Whether a table or filesystem that is already there is destroyed.
    pub overwrite: Option<bool>,
    /// Where it came from.
    pub origin: Origin,
}

/// The partitions of a disk.
#[derive(Clone, PartialEq, Eq)]
pub enum Layout {
    /// No partition is made.
    None,
    /// One partition fills the disk.
    Whole,
    /// Each partition takes a percentage of the disk.
    Shares(Vec<Share>),
}

/// One partition.
#[derive(Clone, PartialEq, Eq)]
pub struct Share {
    /// Its size, as a percentage of the disk.
    pub percent: u32,
    /// Its type, as an MBR code in hex or a GPT GUID.
    pub kind: Option<String>,
}

impl Share {
    /// The type as a GPT GUID, if GPT has such a type.
    pub(crate) fn guid(&self) -> Option<&str> {
        Some(match self.kind.as_deref().unwrap_or("83") {
            "83" => "0FC63DAF-8483-4772-8E79-3D69D8477DE4",
            "82" => "0657FD6D-A4AB-43C4-84E5-0933C84B4F4F",
            "fd" => "A19D880F-05FC-4D3B-A006-743F0F84911E",
            "8e" => "E6D6D379-F507-44C2-A23C-238F2A3DF928",
            "0c" | "07" => "EBD0A0A2-B9E5-4433-87C0-68B6B72699C7",
            guid if guid.len() == 36 => guid,
            _ => return None,
        })
    }
}

/// A filesystem to create.
#[derive(Clone, Default)]
pub struct Filesystem {
    /// The device path, or one of cloud-init's aliases such as `ephemeral0`.
    pub device: String,
    /// Its type, such as `ext4`.
    pub format: String,
    /// Its label.
    pub label: Option<String>,
    /// Which partition of the device: a number, `auto`, `any` or `none`.
    pub partition: Option<String>,
    /// Whether a filesystem that is already there is destroyed.
    pub overwrite: Option<bool>,
    /// A type of filesystem that may be replaced.
    pub replace: Option<String>,
    /// Further arguments for `mkfs`.
    pub options: Vec<String>,
    /// Where it came from.
    pub origin: Origin,
}

/// A line of `/etc/fstab`.
#[derive(Clone)]
pub struct Mount {
    /// Source, mount point, type, options, dump and pass. Later ones may be left out.
    pub fields: Vec<String>,
    /// Where it came from.
    pub origin: Origin,
}

impl Mount {
    /// The mount point, if it is an absolute path. Swap space has none.
    pub(crate) fn point(&self) -> Option<&str> {
        self.fields.get(1).map(String::as_str).filter(|point| point.starts_with('/'))
    }

    pub(crate) fn is_swap(&self) -> bool {
        self.fields.get(2).is_some_and(|kind| kind == "swap")
    }
}
