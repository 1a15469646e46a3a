//! The plan for a node that is provisioned by an agent in its image, using files that the boot data writes.

use crate::Hidden;

/// Files for the image's agent. There are no steps and no sentinel file, because the agent reports success itself.
pub struct Handover {
    /// The files to write.
    pub files: Vec<PrivateFile>,
    /// Scripts that start the agent early in the boot. Without them, the image starts it later.
    pub launch: Option<Launch>,
}

/// POSIX shell scripts that run before and after the files are written. They stop at the first failing command.
pub struct Launch {
    /// The script that runs before the files are written.
    pub before: &'static str,
    /// The script that runs afterwards.
    pub after: &'static str,
}

/// A text file that only root can read.
pub struct PrivateFile {
    /// Its absolute path.
    pub path: &'static str,
    /// Its content.
    pub text: Hidden<String>,
}

impl PrivateFile {
    /// The mode of every such file.
    pub const MODE: u32 = 0o600;
}
