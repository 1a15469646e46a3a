//! Names the machines of a config whose data differs by machine.

use keelgen_boot::values::Role;
use keelgen_boot::{Origin, Problems};

use super::{Id, Target};

/// The most nodes that Kubernetes supports in a cluster.
const MAX_REPLICAS: usize = 5000;

/// Machines that are made alike.
#[derive(Clone)]
pub(super) struct Group {
    /// The object that asks for them.
    pub id: Id,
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
        Self { id: id.clone(), roles: roles.to_vec(), size, origin: origin.clone() }
    }

    /// The name of one machine. `peers` are all the groups of its cluster.
    fn machine(&self, index: usize, peers: &[&Self]) -> String {
        let has_same_name = |other: &&Self| other.id.name == self.id.name && other.id.kind != self.id.kind;
        match self.size {
            Size::Single => self.id.name.clone(),
            _ if peers.iter().any(has_same_name) && self.roles == [Role::Worker] => {
                format!("{}-{}-{index}", self.id.name, self.id.kind.to_lowercase())
            }
            _ => format!("{}-{index}", self.id.name),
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

/// The groups of a target that are to be rendered.
pub(crate) struct Machines<'a> {
    groups: Vec<&'a Group>,
    /// All the groups of the cluster.
    peers: Vec<&'a Group>,
}

impl Machines<'_> {
    /// Those that the manifests ask for in `role`.
    pub fn names(&self, role: Role, problems: &mut Problems) -> Vec<String> {
        let mut names = Vec::new();
        for group in &self.groups {
            let indices = (0..group.count(problems)).filter(|index| group.role(*index) == Some(role));
            names.extend(indices.map(|index| group.machine(index, &self.peers)));
        }
        names
    }

    /// How many there are in `role`.
    pub fn count(&self, role: Role) -> usize {
        let count = |group: &&Group| {
            let all = if let Size::Replicas(Some(replicas)) = group.size {
                usize::try_from(replicas).unwrap_or(0)
            } else {
                1
            };
            usize::from(all > 0 && group.role(0) == Some(role))
                + all.saturating_sub(1) * usize::from(group.role(1) == Some(role))
        };
        self.groups.iter().map(count).sum()
    }

    /// The object that asks for the first one in `role`.
    pub fn owner(&self, role: Role) -> Option<&Id> {
        self.first_group(role).map(|group| &group.id)
    }

    fn first_group(&self, role: Role) -> Option<&Group> {
        self.groups.iter().find(|group| group.roles.contains(&role)).or(self.groups.first()).copied()
    }

    /// The name that the first one in `role` would have.
    pub fn first(&self, role: Role) -> Option<String> {
        let group = self.first_group(role)?;
        Some(group.machine((group.role(0) != Some(role)).into(), &self.peers))
    }
}

impl Target<'_> {
    /// Its machines, or those of the objects that `selects` picks among its users. `targets` are all that there are.
    pub fn machines<'a>(&'a self, targets: &'a [Self], selects: impl Fn(&Id) -> bool) -> Machines<'a> {
        let is_narrowed = !selects(&self.config.id) && self.groups.iter().any(|group| selects(&group.id));
        Machines {
            groups: self.groups.iter().filter(|group| !is_narrowed || selects(&group.id)).collect(),
            peers: targets.iter().filter(|peer| peer.shares_cluster_with(self)).flat_map(|peer| &peer.groups).collect(),
        }
    }
}
