//! Lists what can be rendered, and selects from that what the options ask for.

mod aks;
mod names;
mod target;

use keelgen_boot::{Problems, Role};
use keelgen_secrets::Secrets;

pub(super) use names::file_stem;
pub(super) use target::Target;

use super::convert::Configs;
use super::link::{Machines, Use};
use super::load::Manifests;
use crate::common::{Id, Subject};
use crate::options::Options;

/// A target in one role.
pub(super) struct Choice<'a> {
    pub target: &'a Target<'a>,
    pub role: Role,
    /// An object by which `--select` names only this target.
    pub id: &'a Id,
    /// A name for its file.
    pub name: String,
    pub machines: Machines<'a>,
}

/// Every use of every config, in the order of the configs.
pub(super) fn targets<'a>(
    configs: Configs<'a>,
    manifests: &'a Manifests<'_>,
    options: &Options,
    secrets: &Secrets,
    problems: &mut Problems,
) -> Vec<Target<'a>> {
    let picked = manifests.picked_cluster(options);
    let fallback = picked.or(manifests.clusters.first().filter(|_| manifests.clusters.len() == 1));
    let mut targets: Vec<Target<'a>> = Vec::new();
    for (object, mut uses) in configs.bootstrap {
        let labelled = object.cluster_label.as_ref().and_then(|name| manifests.cluster_named(name, &object.id));
        if uses.is_empty() {
            uses.push(Use::default());
        }
        for used in uses {
            let mut target = Target::new(&object, Use { cluster: used.cluster.or(labelled).or(fallback), ..used });
            if let Some(first) = secrets.init_node(&target.cluster_id(options)) {
                target.keep_init_node(&first);
            }
            match targets.iter_mut().find(|known| known.is_like(&target)) {
                Some(known) => known.merge(target.used),
                None => targets.push(target),
            }
        }
    }
    targets.retain(|target| picked.is_none_or(|picked| target.cluster_name() == Some(&picked.id.name)));
    targets.extend(aks::targets(configs.aks, manifests, options, problems));
    targets
}

/// The choices in the order to render them, or else what the options must still say. It is empty only if `targets` is.
pub(super) fn select<'a>(targets: &'a [Target<'a>], options: &Options) -> Result<Vec<Choice<'a>>, String> {
    if targets.is_empty() {
        return Ok(Vec::new());
    }
    let has_aks_node = targets.iter().any(|target| target.config.subject() == Subject::AksNode);
    if (options.aks_era.is_some() || options.aks_part.is_some()) && !has_aks_node {
        return Err("--aks-era and --show are for an AKS node's Configuration, and the input holds none".into());
    }
    let (configs, mut aks): (Vec<_>, Vec<_>) =
        targets.iter().filter(|target| is_selected(target, options)).partition(|target| target.is_bootstrap());
    let first_subject = aks.iter().map(|target| target.config.subject()).min();
    aks.retain(|target| options.all || Some(target.config.subject()) == first_subject);

    let in_each_role =
        |target: &&'a Target<'a>| target.used.roles.iter().map(|role| (*target, *role)).collect::<Vec<_>>();
    let mut pairs: Vec<_> = configs.iter().flat_map(in_each_role).collect();
    pairs.retain(|(_, role)| options.role.is_none_or(|wanted| wanted == *role));
    // A single config may get a role that the manifests don't give it, but a control plane is never a worker.
    if let ([], [only], [], Some(role)) = (pairs.as_slice(), configs.as_slice(), aks.as_slice(), options.role)
        && !(only.id.is_control_plane() && role == Role::Worker)
    {
        pairs.push((only, role));
    }
    if pairs.is_empty() && aks.is_empty() {
        let flags = if options.arm_update { "--arm-update, --select and --role" } else { "--select and --role" };
        return Err(format!("nothing matches {flags}; the choices are:{}", list(targets, targets)));
    }
    if pairs.len() + aks.len() > 1 && !options.all {
        let choices = list(configs.into_iter().chain(aks), targets);
        return Err(format!("there are several nodes to render; give --all, or one of:{choices}"));
    }
    if pairs.len() > 1 && options.node_name.is_some() {
        return Err("--node-name would give several nodes one name; leave it out, or narrow --all with --select".into());
    }
    // Clusters of one name would share their keys.
    if let (Some(name), [(first, _), rest @ ..]) = (&options.cluster_name, pairs.as_slice())
        && rest.iter().any(|(other, _)| other.cluster_name() != first.cluster_name())
    {
        return Err(format!("no Cluster is named {name:?}, and --cluster-name cannot give several one name"));
    }
    // Init nodes come first, because they make the secrets.
    pairs.sort_by_key(|(_, role)| *role);
    pairs.extend(aks.iter().flat_map(in_each_role));
    Ok(pairs.into_iter().map(|(target, role)| choice(target, role, targets, options)).collect())
}

fn is_selected(target: &Target<'_>, options: &Options) -> bool {
    let allows_worker = options.role.is_none_or(|role| role == Role::Worker);
    let suits_flags = match target.config.subject() {
        Subject::Machines => options.aks_part.is_none() && !options.arm_update,
        Subject::AksNode => allows_worker && !options.arm_update,
        Subject::AksCluster => options.role != Some(Role::Worker) && options.aks_part.is_none(),
        Subject::AksPool => allows_worker && options.aks_part.is_none(),
    };
    suits_flags && target.ids().any(|id| selects(options, id))
}

/// Whether `--select` is absent, or names `id`.
fn selects(options: &Options, id: &Id) -> bool {
    options.select.as_deref().is_none_or(|selector| match selector.split_once('/') {
        Some((kind, name)) => id.kind.eq_ignore_ascii_case(kind) && id.name == name,
        None => id.name == selector,
    })
}

fn choice<'a>(target: &'a Target<'a>, role: Role, targets: &'a [Target<'a>], options: &Options) -> Choice<'a> {
    // If `--select` names one of the groups that use the config, only the machines of that group are rendered.
    let is_narrowed = !selects(options, &target.id) && target.groups().any(|group| selects(options, &group.id));
    let machines = Machines {
        groups: target.groups().filter(|group| !is_narrowed || selects(options, &group.id)).collect(),
        peers: targets.iter().filter(|peer| peer.is_peer_of(target)).flat_map(Target::groups).collect(),
    };
    let name = names::unique_name(target, targets);
    Choice { target, role, id: names::distinct_id(target, targets), name, machines }
}

/// The flags that select each of the `shown` targets, with one line for each role.
fn list<'a>(shown: impl IntoIterator<Item = &'a Target<'a>>, targets: &[Target<'_>]) -> String {
    let mut lines = String::new();
    for target in shown {
        for role in &target.used.roles {
            lines += &format!("\n  --select {}", names::distinct_id(target, targets));
            if target.is_bootstrap() {
                lines += &format!(" --role {role}");
            }
        }
    }
    lines
}
