//! Picks the nodes to render, and names them.

use std::collections::HashSet;

use keelgen_boot::values::{Role, short_hash};

use super::Options;
use super::offers::{self, Offer};
use crate::manifests::{Id, Target};

/// A target in one role.
pub(super) struct Choice<'a> {
    pub target: &'a Target<'a>,
    pub role: Role,
    /// Tells the target from every other in the input.
    pub name: String,
}

/// Whether `--select` is absent, or names one of `ids`.
pub(super) fn selects<'a>(options: &Options, mut ids: impl Iterator<Item = &'a Id>) -> bool {
    let Some(selector) = options.select.as_deref() else { return true };
    match selector.split_once('/') {
        Some((kind, name)) => ids.any(|id| id.kind.eq_ignore_ascii_case(kind) && id.name == name),
        None => ids.any(|id| id.name == selector),
    }
}

/// The choices and the offers, each in the order to render them, or else what the options must still say.
pub(super) fn choose<'a>(
    targets: &'a [Target<'a>],
    offers: &'a [Offer<'a>],
    options: &Options,
) -> Result<(Vec<Choice<'a>>, Vec<&'a Offer<'a>>), String> {
    let picked = offers::pick(offers, options);
    if (options.aks_era.is_some() || options.aks_part.is_some()) && !offers.iter().any(Offer::is_node) {
        return Err("--aks-era and --show are for an AKS node's Configuration, and the input holds none".into());
    }
    let is_selected = |target: &&Target<'_>| {
        let is_for_aks = options.aks_part.is_some() || options.arm_update;
        !is_for_aks && selects(options, target.ids())
    };
    let selected: Vec<_> = targets.iter().filter(is_selected).collect();
    let mut pairs: Vec<_> =
        selected.iter().flat_map(|target| target.roles.iter().map(|role| (*target, *role))).collect();
    pairs.retain(|(_, role)| options.role.is_none_or(|wanted| wanted == *role));
    // One config may be put to a role that the manifests don't give it, but a control plane is never a worker.
    if let ([], [only], Some(role)) = (pairs.as_slice(), selected.as_slice(), options.role)
        && picked.is_empty()
        && !(only.config.value.is_control_plane() && role == Role::Worker)
    {
        pairs.push((only, role));
    }
    if pairs.is_empty() && picked.is_empty() {
        let choices = list(targets, targets) + &offers::list(offers);
        let flags = if options.arm_update { "--arm-update, --select and --role" } else { "--select and --role" };
        return Err(format!("nothing matches {flags}; the choices are:{choices}"));
    }
    if pairs.len() + picked.len() > 1 && !options.all {
        let choices = list(selected, targets) + &offers::list(picked);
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
    // Init nodes come first, as they make the secrets.
    pairs.sort_by_key(|(_, role)| *role);
    Ok((pairs.into_iter().map(|(target, role)| Choice { target, role, name: name(target, targets) }).collect(), picked))
}

fn list<'a>(shown: impl IntoIterator<Item = &'a Target<'a>>, targets: &[Target<'_>]) -> String {
    let lines = |target: &'a Target<'a>| {
        let id = distinct_id(target, targets);
        target.roles.iter().map(move |role| format!("\n  --select {id} --role {role}"))
    };
    shown.into_iter().flat_map(lines).collect()
}

/// The config, or if that is used in several ways, the first object that uses it only in this one.
pub(super) fn distinct_id<'a>(target: &'a Target<'a>, targets: &[Target<'_>]) -> &'a Id {
    let is_other_use = |other: &&Target<'_>| other.config.id == target.config.id && !std::ptr::eq(*other, target);
    let taken: HashSet<_> = targets.iter().filter(is_other_use).flat_map(Target::ids).collect();
    target.ids().find(|id| !taken.is_empty() && !taken.contains(id)).unwrap_or(&target.config.id)
}

/// The config's name, with as much more as it takes to be unique among the targets that share a role.
fn name(target: &Target<'_>, targets: &[Target<'_>]) -> String {
    let candidates = |target: &Target<'_>| {
        let Id { kind, name, namespace } = &target.config.id;
        let user = &distinct_id(target, targets).name;
        let (kind, namespace) = (kind.to_lowercase(), namespace.as_deref().unwrap_or("default"));
        let base = if *user == *name { name.clone() } else { format!("{user}-{name}") };
        let base = if base.is_empty() { kind.clone() } else { base };
        [base.clone(), format!("{kind}-{base}"), format!("{namespace}-{base}"), format!("{namespace}-{kind}-{base}")]
    };
    let is_rival = |other: &&Target<'_>| {
        !std::ptr::eq(*other, target) && other.roles.iter().any(|role| target.roles.contains(role))
    };
    let rivals: Vec<_> = targets.iter().filter(is_rival).map(candidates).collect();
    let is_unique = |(level, name): &(usize, String)| rivals.iter().all(|names| names[*level] != *name);
    let found = candidates(target).into_iter().enumerate().find(is_unique).map(|(_, name)| name);
    let position = targets.iter().position(|other| std::ptr::eq(other, target)).unwrap_or_default();
    file_stem(&found.unwrap_or_else(|| format!("{}-{position}", target.config.id.name)))
}

/// `name`, with only what is safe in the name of a file.
pub(super) fn file_stem(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.' && c != '-', "-")
}

/// `name` with its middle replaced by a hash, if it is too long for a file or a Secret. It must be ASCII.
pub(super) fn shortened(name: String, limit: usize) -> String {
    const HASH: usize = 10;
    const TAIL: usize = 40;
    if name.len() <= limit {
        return name;
    }
    format!("{}{}{}", &name[..limit - HASH - TAIL], short_hash(&name, HASH), &name[name.len() - TAIL..])
}
