//! The result of a render.

use std::collections::HashSet;

use keelgen_boot::{Format, Hidden, Role};
use keelgen_support::document::Diagnostic;

/// The boot data of one config in one role, or of one machine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Output {
    /// `KIND/NAME` of the config.
    pub config: String,
    /// The role.
    pub role: Role,
    /// The machine that it is for, if the data differs by machine.
    pub machine: Option<String>,
    /// The format, before any wrap.
    pub format: Format,
    /// A name for its file that no other output of the same input has.
    pub file_name: String,
    /// The data, which holds secrets.
    pub data: Hidden<Vec<u8>>,
}

/// What is rendered that no machine boots from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Attachment {
    /// `KIND/NAME` of the object that it is for.
    pub config: String,
    /// What it is, for a person: `ARM request`, for one.
    pub what: &'static str,
    /// A name for its file that nothing else of the same render has.
    pub file_name: String,
    /// The data, which may hold secrets.
    pub data: Hidden<Vec<u8>>,
}

/// The result of a render.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Rendered {
    /// Init nodes first, then control plane joins, then workers.
    pub outputs: Vec<Output>,
    /// Without [`all`](crate::Options::all), this and `outputs` hold exactly one item between them.
    pub attachments: Vec<Attachment>,
    /// What may not do what was meant.
    pub warnings: Vec<Diagnostic>,
    /// What is left to the user before the nodes are a usable cluster, a sentence each.
    pub remaining: Vec<String>,
    /// The names of the files so far, and the tasks so far.
    pub(crate) file_names: HashSet<String>,
    tasks: HashSet<String>,
}

impl Rendered {
    pub(crate) fn add_task(&mut self, task: String) {
        if self.tasks.insert(task.clone()) {
            self.remaining.push(task);
        }
    }
}

/// Why nothing was rendered.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The options do not say what to render. The message lists the choices.
    #[error("{0}")]
    Usage(String),
    /// The input is invalid. These are all its errors and warnings.
    #[error("{}", .0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))]
    Invalid(Vec<Diagnostic>),
}
