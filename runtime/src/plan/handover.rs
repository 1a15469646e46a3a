//! The plan of a node whose image provisions it, from files that the boot data leaves for it.

use crate::Hidden;

/// It has no steps and no sentinel: the image's agent reports success in its own way.
pub(crate) struct Handover {
    pub files: Vec<PrivateFile>,
    /// Starts the agent as early in the boot as can be. Without it, the image does so in its own time.
    pub launch: Option<Launch>,
}

/// POSIX shell around the writing of the files. The first command that fails ends it.
pub(crate) struct Launch {
    pub before: &'static str,
    pub after: &'static str,
}

/// Text that only root can read.
pub(crate) struct PrivateFile {
    pub path: &'static str,
    pub text: Hidden<String>,
}

impl PrivateFile {
    pub const MODE: u32 = 0o600;
}
