//! Names the machines of a config whose data differs by machine.

use super::{Id, Target};
use crate::values::Role;
use crate::{Origin, Problems};

/// The most nodes that Kubernetes supports in a cluster.
const MAX_REPLICAS: usize = 5000;

/// Machines that are made alike.
#[derive(Clone)]
pub(super) struct Group {
    pub name: String,
    /// The kind of the object that asks for them.
    pub kind: String,
    /// The first machine has the first of these, and the others the last.
    pub roles: Vec<Role>,
    pub size: Size,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Size {
    /// It is one machine, of that very name.
    Single,
    Replicas(Option<i32>),
}

impl Group {
    pub fn new(id: &Id, roles: &[Role], size: Size, origin: &Origin) -> Self {
        Self { name: id.name.clone(), kind: id.kind.clone(), roles: roles.to_vec(), size, origin: origin.clone() }
    }

    /// The name of one machine. `peers` are all the groups of its cluster.
    fn machine(&self, index: usize, peers: &[&Self]) -> String {
        let is_namesake = |other: &&Self| other.name == self.name && other.kind != self.kind;
        match self.size {
            Size::Single => self.name.clone(),
            _ if peers.iter().any(is_namesake) && self.roles == [Role::Worker] => {
                format!("{}-{}-{index}", self.name, self.kind.to_lowercase())
            }
            _ => format!("{}-{index}", self.name),
        }
    }

    fn count(&self, problems: &mut Problems) -> usize {
        let Size::Replicas(replicas) = self.size else { return 1 };
        let count = usize::try_from(replicas.unwrap_or(1)).ok().filter(|count| *count <= MAX_REPLICAS);
        let message = format!("a file is written for each replica, so there must be 0 to {MAX_REPLICAS} of them");
        problems.accept(&self.origin.field("spec.replicas"), count.ok_or(message)).unwrap_or_default()
    }

    fn role(&self, index: usize) -> Option<Role> {
        if index == 0 { self.roles.first() } else { self.roles.last() }.copied()
    }
}

impl Target<'_> {
    /// The machines that the manifests ask for in `role`. `targets` are all that there are.
    pub fn machines(&self, role: Role, targets: &[Self], problems: &mut Problems) -> Vec<String> {
        let (peers, mut names) = (self.peer_groups(targets), Vec::new());
        for group in &self.groups {
            let indices = (0..group.count(problems)).filter(|index| group.role(*index) == Some(role));
            names.extend(indices.map(|index| group.machine(index, &peers)));
        }
        names
    }

    /// The name of the first machine in `role`, whether or not the manifests ask for one.
    pub fn first_machine(&self, role: Role, targets: &[Self]) -> String {
        let group = self.groups.iter().find(|group| group.roles.contains(&role)).or(self.groups.first());
        let name = |group: &Group| group.machine((group.role(0) != Some(role)).into(), &self.peer_groups(targets));
        group.map_or_else(|| self.config.id.name.clone(), name)
    }

    fn peer_groups<'a>(&self, targets: &'a [Self]) -> Vec<&'a Group> {
        targets.iter().filter(|peer| peer.shares_cluster_with(self)).flat_map(|peer| &peer.groups).collect()
    }
}
