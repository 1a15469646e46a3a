//! Names the machines of a config whose data differs by machine.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use keelgen_boot::{Origin, Problems, Role};

use crate::common::Id;
use crate::pipeline::load::Size;

/// The most nodes that Kubernetes supports in a cluster.
const MAX_REPLICAS: usize = 5000;

/// Machines that are made alike.
#[derive(Clone)]
pub struct Group {
    /// The object that asks for them.
    pub id: Id,
    /// The first machine has the first of these, and the others the last.
    pub roles: Vec<Role>,
    pub size: Size,
    pub origin: Origin,
}

impl Group {
    pub fn new(id: &Id, roles: &[Role], size: Size, origin: &Origin) -> Self {
        Self { id: id.clone(), roles: roles.to_vec(), size, origin: origin.clone() }
    }

    /// The names that groups of different kinds have in common.
    pub fn shared_names<'a>(groups: impl Iterator<Item = &'a Self>) -> HashSet<&'a str> {
        let mut kinds = HashMap::new();
        let is_shared = |Self { id, .. }: &&'a Self| *kinds.entry(&id.name).or_insert(&id.kind) != &id.kind;
        groups.filter(is_shared).map(|group| group.id.name.as_str()).collect()
    }

    /// The name of one machine.
    fn machine(&self, index: usize, shared_names: &HashSet<&str>) -> String {
        match self.size {
            Size::Single => self.id.name.clone(),
            _ if shared_names.contains(self.id.name.as_str()) && self.roles == [Role::Worker] => {
                format!("{}-{}-{index}", self.id.name, self.id.kind.to_lowercase())
            }
            _ => format!("{}-{index}", self.id.name),
        }
    }

    fn count(&self, problems: &mut Problems) -> usize {
        let count = usize::try_from(self.size.replicas()).ok().filter(|count| *count <= MAX_REPLICAS);
        let message = format!("a file is written for each replica, so there must be 0 to {MAX_REPLICAS} of them");
        problems.accept(&self.origin.member("spec.replicas"), count.ok_or(message)).unwrap_or_default()
    }

    fn role(&self, index: usize) -> Option<Role> {
        if index == 0 { self.roles.first() } else { self.roles.last() }.copied()
    }
}

/// The groups of a target that are to be rendered.
pub struct Machines<'a> {
    pub groups: Vec<&'a Group>,
    /// The names that several groups of the cluster have.
    pub shared_names: Rc<HashSet<&'a str>>,
}

impl Machines<'_> {
    /// Those that the manifests ask for in `role`.
    pub fn names(&self, role: Role, problems: &mut Problems) -> Vec<String> {
        let mut names = Vec::new();
        for group in &self.groups {
            let indices = (0..group.count(problems)).filter(|index| group.role(*index) == Some(role));
            names.extend(indices.map(|index| group.machine(index, &self.shared_names)));
        }
        names
    }

    /// How many there are in `role`.
    pub fn count(&self, role: Role) -> usize {
        let count = |group: &&Group| {
            let all = usize::try_from(group.size.replicas()).unwrap_or(0);
            usize::from(all > 0 && group.role(0) == Some(role))
                + all.saturating_sub(1) * usize::from(group.role(1) == Some(role))
        };
        self.groups.iter().map(count).sum()
    }

    /// The group of the first machine in `role`.
    pub fn first_group(&self, role: Role) -> Option<&Group> {
        self.groups.iter().find(|group| group.roles.contains(&role)).or(self.groups.first()).copied()
    }

    /// The name that the first one in `role` would have.
    pub fn first(&self, role: Role) -> Option<String> {
        let group = self.first_group(role)?;
        Some(group.machine((group.role(0) != Some(role)).into(), &self.shared_names))
    }
}
