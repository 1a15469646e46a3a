//! One way in which a config is used.

use keelgen_boot::{Origin, Role};

use super::machines::Group;
use crate::common::{Id, MachineMetadata, Object, Registration};
use crate::pipeline::load::{Class, Cluster, Member, Slot};

/// How a config is used in one cluster, at one version, and with one set of taints and labels.
#[derive(Clone, Default)]
pub struct Use<'a> {
    /// The machines, groups and Clusters that use it in this way.
    pub users: Vec<&'a Id>,
    pub owners: Vec<&'a MachineMetadata>,
    pub roles: Vec<Role>,
    /// Its machines. This is `None` if the config itself says how many there are.
    pub groups: Option<Vec<Group>>,
    pub registration: Registration,
    pub cluster: Option<&'a Object<Cluster>>,
    pub version: Option<(String, Origin)>,
    pub placement: Option<Placement<'a>>,
    /// The patches of its ClusterClass that may change it, and that could not be applied.
    pub skipped_patches: Vec<SkippedPatch>,
}

/// Where a ClusterClass has a config as its template.
#[derive(Clone, Copy)]
pub struct Placement<'a> {
    pub class: &'a Object<Class>,
    pub slot: &'a Slot,
    /// The group of the Cluster's topology that is made from it.
    pub member: Option<&'a Member>,
}

#[derive(Clone)]
pub struct SkippedPatch {
    pub name: String,
    pub reason: String,
    pub origin: Origin,
}
