//! Reads schema files from the disk or from a git revision.

mod git;
mod program;
mod revision;
mod tree;

pub use git::Git;
pub use program::output;
pub use revision::{Gone, Revision};
pub use tree::Tree;
