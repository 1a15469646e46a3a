//! Finds the config of each machine in an inventory.

use std::collections::{BTreeSet, HashMap};

use keelgen_boot::{Origin, Problems, Role};
use keelgen_secrets::Secrets;
use keelgen_support::document::Diagnostic;

use super::choices::{Choice, Menu, Named};
use crate::inventory::{Inventory, Machine};
use crate::options::Options;

/// The choices for the machines that the options ask for, with the init node first. An error is about the options.
pub(super) fn choices<'a>(
    inventory: &'a Inventory,
    menu: &'a Menu<'a>,
    options: &Options,
    secrets: &Secrets,
    problems: &mut Problems,
) -> Result<Vec<Choice<'a>>, String> {
    if menu.clusters.is_empty() {
        return Err("--inventory is for kubeadm, k0s and Canonical Kubernetes; Azure makes the machines of AKS".into());
    }
    let mut by_name: HashMap<&str, Vec<Named<'a>>> = HashMap::new();
    for named in menu.all().filter(|(target, _)| target.is_bootstrap()) {
        for id in named.0.ids() {
            let known = by_name.entry(&id.name).or_default();
            known.extend(known.last().is_none_or(|(last, _)| !std::ptr::eq(*last, named.0)).then_some(named));
        }
    }
    let (mut choices, mut positions) = (Vec::<Choice<'a>>::new(), HashMap::new());
    for machine in &inventory.machines {
        let (selector, role) = (machine.config.as_deref(), machine.role);
        let position = positions.entry((selector, role)).or_insert_with(|| {
            let candidates = match selector.and_then(|selector| selector.rsplit('/').next()) {
                Some(name) => by_name.get(name).cloned().unwrap_or_default(),
                None => menu.all().filter(|(target, _)| target.is_bootstrap()).collect(),
            };
            let found = config_of(machine, candidates, menu).map_err(|error| problems.extend([error])).ok()?;
            choices.push(menu.choice(found, role, selector));
            Some(choices.len() - 1)
        });
        let Some(choice) = position.map(|position| &mut choices[position]) else { continue };
        choice.listed.push(machine);
    }
    check_cluster(&choices, inventory, options, secrets, problems);
    if problems.has_errors() {
        return Ok(Vec::new());
    }

    for choice in &mut choices {
        choice.listed.retain(|machine| options.node_name.as_ref().is_none_or(|name| *name == machine.name));
    }
    choices.retain(|Choice { target, role, listed, .. }| {
        !listed.is_empty()
            && options.role.is_none_or(|it| it == *role)
            && target.is_selected_by(options.select.as_deref())
    });
    choices.sort_by_key(|choice| choice.role);
    match choices.iter().map(|choice| choice.listed.len()).sum::<usize>() {
        0 => Err("no machine of the inventory matches --node-name, --select and --role".to_owned()),
        2.. if !options.all => Err("the inventory has several machines; give --all, or --node-name for one".to_owned()),
        _ => Ok(choices),
    }
}

/// The only one of `candidates` that suits `machine`.
fn config_of<'a>(
    machine: &Machine,
    mut candidates: Vec<Named<'a>>,
    menu: &'a Menu<'a>,
) -> Result<Named<'a>, Diagnostic> {
    let (selector, role) = (machine.config.as_deref(), machine.role);
    candidates.retain(|(target, _)| target.is_selected_by(selector));
    let in_role: Vec<_> = candidates.iter().copied().filter(|(target, _)| target.used.roles.contains(&role)).collect();
    let (fault, shown) = match (in_role.as_slice(), candidates.as_slice()) {
        ([only], _) => return Ok(*only),
        ([], [only]) if only.0.can_take(role) => return Ok(*only),
        ([], _) => (
            format!("no config matches {} in the role {role}", machine.name),
            menu.all().filter(|(target, _)| target.can_take(role)).collect(),
        ),
        _ => (format!("several configs match {} in the role {role}", machine.name), in_role),
    };
    let ids = shown.iter().flat_map(|(target, names)| [names.id].into_iter().chain(target.groups().map(|it| &it.id)));
    let shown = Vec::from_iter(ids.map(ToString::to_string).collect::<BTreeSet<_>>());
    let error = machine.place.error(if selector.is_some() { "config" } else { "role" }, &fault);
    Err(error.help(format!("set `config` to one of {}", shown.join(", "))))
}

/// The machines must be those of one cluster, which one of them creates unless it exists.
fn check_cluster(
    choices: &[Choice<'_>],
    inventory: &Inventory,
    options: &Options,
    secrets: &Secrets,
    problems: &mut Problems,
) {
    let Some(first) = choices.first() else { return };
    for other in choices.iter().filter(|other| other.target.cluster() != first.target.cluster()) {
        let message = format!("{} belongs to another cluster than {}; an inventory is for one", other.id, first.id);
        problems.extend(other.listed.first().map(|machine| machine.place.error("config", &message)));
    }
    let cluster = first.target.cluster_id(options);
    let exists = options.join_token.is_some()
        || secrets.init_node(&cluster).is_some()
        || !matches!(secrets.key_pair(&cluster, "ca"), Ok(None));
    if !exists && inventory.machines.iter().all(|machine| machine.role != Role::Init) {
        let fault =
            format!("the inventory has no machine with the role init, and the cluster {:?} is new", cluster.name);
        problems.error(&Origin::default(), format!("{fault}; for one that exists, give its file with --secrets"));
    }
}
