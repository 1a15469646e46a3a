//! From documents to boot data.

mod azure;
mod history;
mod offers;
mod options;
mod recognise;
mod run;
mod select;

use std::fmt;

use keelgen_support::document::{Diagnostic, Document};

pub use options::Options;
pub use recognise::{is_output, looks_like_output_name};
use run::Run;

use crate::aks::Draft;
use crate::manifests::{Manifests, placeholders};
use crate::{Cloud, Wrap};
use keelgen_boot::format::Format;
use keelgen_boot::values::Role;
use keelgen_boot::{Hidden, Origin, Problems};
use keelgen_secrets::Secrets;

/// The most bytes that common filesystems take for the name of a file.
const LONGEST_FILE_NAME: usize = 255;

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
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rendered {
    /// Init nodes first, then control plane joins, then workers.
    pub outputs: Vec<Output>,
    /// Without [`Options::all`], this and `outputs` hold exactly one item between them.
    pub attachments: Vec<Attachment>,
    /// What may not do what was meant.
    pub warnings: Vec<Diagnostic>,
    /// What is left to the user before the nodes are a usable cluster, a sentence each.
    pub remaining: Vec<String>,
}

impl Rendered {
    fn leave(&mut self, task: String) {
        if !self.remaining.contains(&task) {
            self.remaining.push(task);
        }
    }
}

/// Why nothing was rendered.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Error {
    /// The options do not say what to render. The message lists the choices.
    Usage(String),
    /// The input was found wanting. These are all its errors and warnings.
    Invalid(Vec<Diagnostic>),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Usage(message) => f.write_str(message),
            Self::Invalid(diagnostics) => {
                f.write_str(&diagnostics.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))
            }
        }
    }
}

impl std::error::Error for Error {}

/// Validates `documents`, then renders the nodes that `options` pick.
///
/// Rendering an init node adds the missing keys and tokens to `secrets`. Keep [`Secrets::made`], or call this within
/// [`secrets::update`](crate::secrets::update), which does.
pub fn render(documents: &[Document], options: &Options, secrets: &mut Secrets) -> Result<Rendered, Error> {
    let (mut diagnostics, mut problems) = (Vec::new(), Problems::default());
    let manifests = Manifests::read(documents, options, &mut diagnostics, &mut problems);
    let mut rendered =
        Rendered { outputs: Vec::new(), attachments: Vec::new(), warnings: Vec::new(), remaining: Vec::new() };
    let drafts = Draft::all(documents);
    for draft in drafts.iter().filter(|_| !options.variables_are_filled) {
        if let Some(document) = draft.origin.document.and_then(|index| documents.get(index)) {
            placeholders::check(&document.value, &draft.origin, &mut problems);
        }
    }
    if !problems.has_errors() && !diagnostics.iter().any(Diagnostic::is_error) {
        secrets.give(&manifests.secrets, &mut problems);
        let targets = manifests.targets(options, secrets);
        let clusters = manifests.managed_clusters(options, &mut problems);
        let offers = offers::all(&clusters, &drafts);
        if targets.is_empty() && offers.is_empty() {
            manifests.report_no_config(&mut problems);
        } else {
            let mut run = Run::new(documents, &manifests, &targets, options);
            let (choices, offers) = select::choose(&targets, &offers, options).map_err(Error::Usage)?;
            run.nodes(&choices, secrets, &mut rendered, &mut problems);
            let (rendered, diagnostics, problems) = (&mut rendered, &mut diagnostics, &mut problems);
            let mut azure = azure::Run { clusters: &clusters, options, secrets, rendered, diagnostics, problems };
            offers.iter().for_each(|offer| azure.render(offer));
            if !azure.diagnostics.iter().any(Diagnostic::is_error) {
                if choices.is_empty() && !azure.problems.has_errors() {
                    azure.warn_of_unused_flags(&offers);
                }
                run.finish(rendered, problems);
            }
        }
    }
    let of_outputs = rendered.outputs.iter_mut().map(|output| &mut output.file_name);
    for name in of_outputs.chain(rendered.attachments.iter_mut().map(|attachment| &mut attachment.file_name)) {
        *name = select::shortened(std::mem::take(name), LONGEST_FILE_NAME);
    }
    diagnostics.extend(problems.diagnostics(documents));
    if diagnostics.iter().any(Diagnostic::is_error) {
        return Err(Error::Invalid(diagnostics));
    }
    Ok(Rendered { warnings: diagnostics, ..rendered })
}

/// Checks that `data` can reach its node.
fn check_size(what: &str, data: &[u8], format: Format, wrap: Wrap, cloud: Option<Cloud>, problems: &mut Problems) {
    match cloud {
        Some(cloud) => {
            if let Err(fault) = cloud.check(data, format, wrap) {
                problems.error(&Origin::default(), format!("{what} does not fit: {fault}"));
            }
        }
        None if format == Format::Ignition && wrap.compresses() => {
            problems.warn(
                &Origin::default(),
                "Ignition unpacks gzip only on VMware and Akamai; elsewhere, give --cloud in place of this wrap",
            );
        }
        None => {}
    }
}
