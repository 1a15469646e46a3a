//! The plan of a node whose image provisions it, from files that the boot data leaves for it.

use crate::Hidden;

/// It has no steps and no sentinel: the image's agent reports success in its own way.
pub struct Handover {
    /// The files to write.
    pub files: Vec<PrivateFile>,
    /// Starts the agent as early in the boot as can be. Without it, the image does so in its own time.
    pub launch: Option<Launch>,
}

/// POSIX shell around the writing of the files. The first command that fails ends it.
pub struct Launch {
    /// The script that runs before the files are written.
    pub before: &'static str,
    /// The script that runs afterwards.
    pub after: &'static str,
}

/// Text that only root can read.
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
