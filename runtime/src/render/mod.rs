//! From documents to boot data.

mod azure;
mod offers;
mod options;
mod select;

use std::collections::BTreeSet;
use std::fmt;

use keelgen_support::document::{Diagnostic, Document};

pub use options::Options;
use select::Choice;

use crate::aks::Draft;
use crate::format::Format;
use crate::manifests::{Manifests, Target};
use crate::provider::{Node, Shared};
use crate::secrets::Secrets;
use crate::values::{ClusterId, Role};
use crate::{Cloud, Hidden, Origin, Problems, Wrap, jinja};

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
    if !problems.has_errors() && !diagnostics.iter().any(Diagnostic::is_error) {
        let targets = manifests.targets(options);
        let (clusters, drafts) = (manifests.managed_clusters(options, &mut problems), Draft::all(documents));
        let offers = offers::all(&clusters, &drafts);
        if targets.is_empty() && offers.is_empty() {
            problems.error(&Origin::default(), "the input holds no bootstrap config or control plane to render");
        } else {
            secrets.give(manifests.secrets.clone());
            for name in secrets.overridden() {
                let message =
                    format!("the input's Secret {name:?} is used, and the secrets file holds a different one");
                problems.warn(&Origin::default(), message);
            }
            let mut run = Run { documents, manifests: &manifests, targets: &targets, options, named: BTreeSet::new() };
            let (choices, offers) = select::choose(&targets, &offers, options).map_err(Error::Usage)?;
            for choice in &choices {
                for machine in run.machines(choice, &mut rendered, &mut problems) {
                    run.node(choice, machine, secrets, &mut rendered, &mut problems);
                }
            }
            let (rendered, diagnostics, problems) = (&mut rendered, &mut diagnostics, &mut problems);
            let mut azure = azure::Run { clusters: &clusters, options, secrets, rendered, diagnostics, problems };
            offers.iter().for_each(|offer| azure.render(offer));
            if !azure.diagnostics.iter().any(Diagnostic::is_error) {
                if choices.is_empty() && !azure.problems.has_errors() {
                    azure.warn_of_idle_flags(&offers);
                }
                run.finish(rendered, problems);
            }
        }
    }
    diagnostics.extend(problems.diagnostics(documents));
    if diagnostics.iter().any(Diagnostic::is_error) {
        return Err(Error::Invalid(diagnostics));
    }
    Ok(Rendered { warnings: diagnostics, ..rendered })
}

/// Checks that `data` can reach its node.
fn check_size(what: &str, data: &[u8], format: Format, wrap: Wrap, cloud: Option<Cloud>, problems: &mut Problems) {
    if let Some(Err(fault)) = cloud.map(|cloud| cloud.check(data, wrap)) {
        problems.error(&Origin::default(), format!("{what} does not fit: {fault}"));
    }
    if format == Format::Ignition && wrap.compresses() {
        problems.warn(&Origin::default(), "unlike cloud-init, Ignition unpacks gzip only on some platforms");
    }
}

struct Run<'a> {
    documents: &'a [Document],
    manifests: &'a Manifests,
    targets: &'a [Target<'a>],
    options: &'a Options,
    /// The machines that have been rendered.
    named: BTreeSet<(ClusterId, String)>,
}

impl Run<'_> {
    /// The machines that get data of their own, or a single `None` if one output serves them all.
    fn machines(&self, choice: &Choice<'_>, rendered: &mut Rendered, problems: &mut Problems) -> Vec<Option<String>> {
        let Choice { target, role, .. } = choice;
        if !target.config.value.is_per_machine() {
            return vec![None];
        }
        if let Some(name) = &self.options.node_name {
            return vec![Some(name.clone())];
        }
        let machines = target.machines(self.targets, |id| select::selects(self.options, [id].into_iter()));
        let names = machines.names(*role, problems);
        if self.options.all && names.is_empty() && (*role != Role::ControlPlane || self.options.role.is_some()) {
            let id = &target.config.id;
            rendered.leave(format!("No replica uses {id} as {role}; to add a machine, render it with --node-name."));
        }
        if self.options.all {
            return names.into_iter().map(Some).collect();
        }
        let first =
            names.first().cloned().or_else(|| machines.first(*role)).unwrap_or_else(|| target.config.id.name.clone());
        if names.len() > 1 {
            let message = format!("this data is for {first} alone; give --node-name or --all for the other machines");
            problems.warn(&Origin::default(), message);
        }
        vec![Some(first)]
    }

    fn node(
        &mut self,
        choice: &Choice<'_>,
        machine: Option<String>,
        secrets: &mut Secrets,
        rendered: &mut Rendered,
        problems: &mut Problems,
    ) {
        let (Choice { target, role, name }, options) = (choice, self.options);
        let (id, config) = (&target.config.id, &target.config.value);
        self.check_patches(target, problems);
        if options.join_endpoint.is_some() && !config.has_join_api() {
            problems.warn(&Origin::default(), format!("--join-endpoint has no effect on {id}"));
        }
        let mut shared = Shared::default();
        for peer in self.targets.iter().filter(|peer| peer.shares_cluster_with(target)) {
            peer.roles.iter().for_each(|role| peer.config.value.share(*role, &mut shared));
        }
        let format = options.format.unwrap_or(config.format());
        let cluster = self.manifests.cluster(target, self.targets, options, problems);
        let node = Node {
            role: *role,
            name: machine.as_deref().or(options.node_name.as_deref()),
            roles: &target.roles,
            owners: &target.owners,
            version: target.version(options, problems),
            cluster: &cluster,
            shared: &shared,
            keeps_run: format.keeps_run(),
            options,
            inputs: self.documents,
        };
        match config.awaits(&node, secrets) {
            Some(reason) if options.all => return rendered.leave(format!("Render {id} as {role} later: {reason}.")),
            Some(reason) => return problems.error(&target.config.origin, reason),
            None => {}
        }
        let Some(plan) = config.plan(&node, secrets, problems) else { return };
        let data = format.write(&plan, options, problems).into_bytes();
        check_size(&format!("the {role} data of {id}"), &data, format, options.wrap, options.cloud, problems);
        config.remaining(&node).into_iter().for_each(|task| rendered.leave(task));
        let file_name = |stem: &str| format!("{stem}-{role}.{}{}", format.extension(), options.wrap.suffix());
        // A name that the node works out is of no use here.
        let (file_name, secret_name) = match machine.as_deref().filter(|machine| !jinja::is_live(machine)) {
            Some(machine) if self.targets.iter().all(|other| other.shares_cluster_with(target)) => {
                (file_name(&select::file_stem(machine)), select::file_stem(machine))
            }
            Some(machine) => (file_name(&select::file_stem(&format!("{name}-{machine}"))), select::file_stem(machine)),
            None if target.roles == [*role] => (file_name(name), name.clone()),
            None => (file_name(name), format!("{name}-{role}")),
        };
        if let Some(machine) = &machine
            && !self.named.insert((cluster.id.clone(), machine.clone()))
        {
            let message = format!("two machines would be named {machine:?}; rename the object that asks for one");
            problems.error(&target.config.origin, message);
        }
        let data = Hidden(options.wrap.apply(&data, format, &secret_name, &cluster.id));
        rendered.outputs.push(Output { config: id.to_string(), role: *role, machine, format, file_name, data });
    }

    fn check_patches(&self, target: &Target<'_>, problems: &mut Problems) {
        let Some((_, origin)) = target.patches.first() else { return };
        let names = target.patches.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ");
        let id = &target.config.id;
        if self.options.ignore_patches {
            problems.warn(origin, format!("{id} is rendered without the patches of its ClusterClass: {names}"));
        } else {
            let advice = "keelgen does not apply patches, and --ignore-patches renders it without them";
            problems.error(origin, format!("the ClusterClass patches {id} ({names}); {advice}"));
        }
    }

    fn finish(&self, rendered: &mut Rendered, problems: &mut Problems) {
        if rendered.outputs.is_empty() && rendered.attachments.is_empty() && !problems.has_errors() {
            let reasons = rendered.remaining.iter().map(|task| format!(" {task}")).collect::<String>();
            problems.error(&Origin::default(), format!("no node can be rendered yet.{reasons}"));
        }
        if self.options.all {
            self.manifests.warn_of_missing_configs(problems);
        }
        let add_ons: Vec<_> = self.manifests.add_ons.iter().map(ToString::to_string).collect();
        if !add_ons.is_empty() {
            let list = add_ons.join(", ");
            rendered.remaining.push(format!("Install the add-ons that a management cluster would apply: {list}."));
        }
    }
}
