//! Selects from the targets what the options ask for.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use keelgen_boot::Role;

use super::names::{self, Names};
use super::target::Target;
use crate::common::{Id, Subject};
use crate::inventory::Machine;
use crate::options::Options;
use crate::pipeline::link::{Group, Machines};
use crate::wrap::Wrap;

/// A target in one role.
pub struct Choice<'a> {
    pub target: &'a Target<'a>,
    pub role: Role,
    /// An object by which `--select` names only this target.
    pub id: &'a Id,
    /// A name for its file.
    pub name: &'a str,
    pub machines: Machines<'a>,
    /// Its machines in the inventory, which take the place of `machines`.
    pub listed: Vec<&'a Machine>,
}

/// A target, and the names that only it has.
pub(super) type Named<'a> = (&'a Target<'a>, &'a Names<'a>);

/// All the targets, with what is known about them as a whole.
pub struct Menu<'a> {
    targets: &'a [Target<'a>],
    names: Vec<Names<'a>>,
    /// The bootstrap configs of each cluster.
    pub clusters: HashMap<Option<&'a Id>, Vec<&'a Target<'a>>>,
    shared_names: HashMap<Option<&'a Id>, Rc<HashSet<&'a str>>>,
}

impl<'a> Menu<'a> {
    pub fn new(targets: &'a [Target<'a>]) -> Self {
        let mut clusters: HashMap<_, Vec<_>> = HashMap::new();
        for target in targets.iter().filter(|target| target.is_bootstrap()) {
            clusters.entry(target.cluster()).or_default().push(target);
        }
        let shared = |peers: &[&'a Target<'a>]| Rc::new(Group::shared_names(peers.iter().flat_map(|it| it.groups())));
        let shared_names = clusters.iter().map(|(cluster, peers)| (*cluster, shared(peers))).collect();
        Self { targets, names: names::names(targets), clusters, shared_names }
    }

    pub(super) fn all(&'a self) -> impl Iterator<Item = Named<'a>> + Clone {
        self.targets.iter().zip(&self.names)
    }

    /// The choices in the order to render them, or else what the options must still say.
    pub(super) fn choices(&'a self, options: &Options) -> Result<Vec<Choice<'a>>, String> {
        let (configs, mut aks): (Vec<_>, Vec<_>) = self
            .all()
            .filter(|(target, _)| is_selected(target, options))
            .partition(|(target, _)| target.is_bootstrap());
        let first_subject = aks.iter().map(|(target, _)| target.config.subject()).min();
        aks.retain(|(target, _)| options.all || Some(target.config.subject()) == first_subject);

        let in_each_role =
            |named: &Named<'a>| named.0.used.roles.iter().map(|role| (*named, *role)).collect::<Vec<_>>();
        let mut pairs: Vec<_> = configs.iter().flat_map(in_each_role).collect();
        pairs.retain(|(_, role)| options.role.is_none_or(|wanted| wanted == *role));
        if let ([], [only], [], Some(role)) = (pairs.as_slice(), configs.as_slice(), aks.as_slice(), options.role)
            && only.0.can_take(role)
        {
            pairs.push((*only, role));
        }
        if pairs.is_empty() && aks.is_empty() {
            let flags = if options.arm_update { "--arm-update, --select and --role" } else { "--select and --role" };
            return Err(format!("nothing matches {flags}; the choices are:{}", list(self.all())));
        }
        if pairs.len() + aks.len() > 1 && !options.all {
            let choices = list(configs.into_iter().chain(aks));
            return Err(format!("there are several nodes to render; give --all, or one of:{choices}"));
        }
        if pairs.len() > 1 && options.node_name.is_some() {
            let advice = "leave it out, or narrow --all with --select";
            return Err(format!("--node-name would give several nodes one name; {advice}"));
        }
        // Clusters of one name would share their keys.
        if let (Some(name), [((first, _), _), rest @ ..]) = (&options.cluster_name, pairs.as_slice())
            && rest.iter().any(|((other, _), _)| other.cluster_name() != first.cluster_name())
        {
            return Err(format!("no Cluster is named {name:?}, and --cluster-name cannot give several one name"));
        }
        // Init nodes come first, because they make the secrets.
        pairs.sort_by_key(|(_, role)| *role);
        pairs.extend(aks.iter().flat_map(in_each_role));
        Ok(pairs.into_iter().map(|(named, role)| self.choice(named, role, options.select.as_deref())).collect())
    }

    /// If `selector` names one of the groups that use the config, only the machines of that group are rendered.
    pub(super) fn choice(&self, (target, names): Named<'a>, role: Role, selector: Option<&str>) -> Choice<'a> {
        let selects = |id: &Id| selector.is_none_or(|selector| id.is_selected_by(selector));
        let is_narrowed = !selects(&target.id) && target.groups().any(|group| selects(&group.id));
        let machines = Machines {
            groups: target.groups().filter(|group| !is_narrowed || selects(&group.id)).collect(),
            shared_names: self.shared_names.get(&target.cluster()).cloned().unwrap_or_default(),
        };
        Choice { target, role, id: names.id, name: &names.file, machines, listed: Vec::new() }
    }

    /// Refuses flags that contradict each other or the input.
    pub(super) fn check_flags(&self, options: &Options) -> Result<(), String> {
        let has_aks_node = self.targets.iter().any(|target| target.config.subject() == Subject::AksNode);
        if (options.aks_era.is_some() || options.aks_part.is_some()) && !has_aks_node {
            return Err("--aks-era and --show are for an AKS node's Configuration, and the input holds none".into());
        }
        if options.wrap == Wrap::NoCloud && options.cloud.is_some() {
            return Err(
                "--cloud is for user data that a cloud delivers, and --wrap nocloud makes a disk instead".into()
            );
        }
        Ok(())
    }
}

fn is_selected(target: &Target<'_>, options: &Options) -> bool {
    let allows_worker = options.role.is_none_or(|role| role == Role::Worker);
    let suits_flags = match target.config.subject() {
        Subject::Machines => options.aks_part.is_none() && !options.arm_update,
        Subject::AksNode => allows_worker && !options.arm_update,
        Subject::AksCluster => options.role != Some(Role::Worker) && options.aks_part.is_none(),
        Subject::AksPool => allows_worker && options.aks_part.is_none(),
    };
    suits_flags && target.is_selected_by(options.select.as_deref())
}

/// The flags that select each of the `shown` targets, with one line for each role.
fn list<'a>(shown: impl IntoIterator<Item = Named<'a>>) -> String {
    let mut lines = String::new();
    for (target, names) in shown {
        for role in &target.used.roles {
            lines += &format!("\n  --select {}", names.id);
            if target.is_bootstrap() {
                lines += &format!(" --role {role}");
            }
        }
    }
    lines
}
