//! What can be rendered for AKS, where there are no bootstrap configs, and which of it the options pick.

use keelgen_boot::values::Role;

use super::Options;
use super::select::{file_stem, selects};
use crate::aks::Draft;
use crate::azure::{ManagedCluster, Pool};
use crate::manifests::Id;

/// One thing that `--select` can name.
pub(super) struct Offer<'a> {
    pub id: Id,
    /// The Cluster or MachinePool that uses it.
    user: Option<&'a Id>,
    pub subject: Subject<'a>,
}

pub(super) enum Subject<'a> {
    Node(&'a Draft<'a>),
    Cluster(&'a ManagedCluster<'a>),
    Pool(&'a ManagedCluster<'a>, &'a Pool<'a>),
}

/// Clusters, each before its pools, and then nodes.
pub(super) fn all<'a>(clusters: &'a [ManagedCluster<'a>], drafts: &'a [Draft<'a>]) -> Vec<Offer<'a>> {
    let mut offers = Vec::new();
    for cluster in clusters {
        let user = cluster.owner.map(|(id, ..)| id);
        offers.push(Offer { id: cluster.id.clone(), user, subject: Subject::Cluster(cluster) });
        offers.extend(cluster.pools.iter().map(|pool| Offer {
            id: pool.id.clone(),
            user: pool.owner.as_ref().map(|owner| owner.id),
            subject: Subject::Pool(cluster, pool),
        }));
    }
    for draft in drafts {
        let namesakes: Vec<_> = drafts.iter().filter(|other| other.name == draft.name).collect();
        let position = namesakes.iter().position(|other| other.origin == draft.origin).filter(|_| namesakes.len() > 1);
        let name = position.map_or_else(|| draft.name.clone(), |position| format!("{}-{position}", draft.name));
        let id = Id { kind: "Configuration".to_owned(), name: file_stem(&name), namespace: None };
        offers.push(Offer { id, user: None, subject: Subject::Node(draft) });
    }
    offers
}

/// For a single output, a control plane is only the surroundings of a node, and a pool those of a control plane.
pub(super) fn pick<'a>(offers: &'a [Offer<'a>], options: &Options) -> Vec<&'a Offer<'a>> {
    let mut picked: Vec<_> = offers.iter().filter(|offer| offer.suits(options)).collect();
    let best = picked.iter().map(|offer| offer.rank()).min();
    picked.retain(|offer| options.all || Some(offer.rank()) == best);
    picked
}

/// Lines for a message that lists the choices.
pub(super) fn list<'a>(offers: impl IntoIterator<Item = &'a Offer<'a>>) -> String {
    offers.into_iter().map(|offer| format!("\n  --select {}", offer.id)).collect()
}

impl Offer<'_> {
    pub fn is_node(&self) -> bool {
        matches!(self.subject, Subject::Node(_))
    }

    fn suits(&self, options: &Options) -> bool {
        let is_control_plane = matches!(self.subject, Subject::Cluster(_));
        selects(options, self.user.into_iter().chain([&self.id]))
            && options.role.is_none_or(|role| is_control_plane == (role != Role::Worker))
            && (options.aks_part.is_none() || self.is_node())
            && !(options.arm_update && self.is_node())
    }

    fn rank(&self) -> u8 {
        match self.subject {
            Subject::Node(_) => 0,
            Subject::Cluster(_) => 1,
            Subject::Pool(..) => 2,
        }
    }
}
