//! Describes what one node must do at first boot, independently of the provider and the output format.
//!
//! Strings are stored as the user wrote them. Each format scans them for Jinja and quotes them for its own syntax.

mod check;
mod disks;
mod file;
mod handover;
mod model;

pub use disks::{Disk, Filesystem, Layout, Mount, Share};
pub use file::{Content, File, Owner};
pub(crate) use file::{components, is_under};
pub use handover::{Handover, Launch, PrivateFile};
pub use model::{Addition, Ntp, Plan, READ_ONLY_FOLDERS, SENTINEL, Service, Step, User, quote};
