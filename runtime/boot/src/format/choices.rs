//! What the user chooses about the boot data.

named! {
    /// What reads the boot data on the node.
    pub enum Format {
        /// cloud-init, or cloudbase-init on Windows.
        CloudConfig = "cloud-config",
        /// Ignition, specification 3.3.0 unless a Butane config needs another.
        Ignition = "ignition",
        /// A POSIX shell, run as root.
        Shell = "shell",
    }
}

named! {
    /// What a failing command of the user's does to the rest.
    pub enum OnError {
        /// It stops them, as under `set -e`, and leaves a failure marker.
        Stop = "stop",
        /// Nothing: the commands are a plain list.
        Continue = "continue",
    }
}

impl Format {
    /// Whether it can write a file straight below `/run`, where the steps then find it.
    pub fn keeps_run(self) -> bool {
        self != Self::Ignition
    }

    /// Whether a Windows node can boot from it.
    pub fn supports_windows(self) -> bool {
        self == Self::CloudConfig
    }

    /// Whether the systems that read it have a read-only `/usr`.
    pub fn is_for_immutable_systems(self) -> bool {
        self == Self::Ignition
    }

    /// The extension of its files.
    pub fn extension(self) -> &'static str {
        match self {
            Self::CloudConfig => "yaml",
            Self::Ignition => "ign",
            Self::Shell => "sh",
        }
    }
}
