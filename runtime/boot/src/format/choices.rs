//! The options that decide how the boot data is written.

named! {
    /// The format of the boot data, which depends on the program that reads it on the node.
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
    /// What happens to the remaining commands when one of the user's commands fails.
    pub enum OnError {
        /// They are skipped, as with `set -e`, and a failure marker file is written.
        Stop = "stop",
        /// They still run.
        Continue = "continue",
    }
}

impl Format {
    /// Whether a file that this format writes below `/run` is still there when the commands run.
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
