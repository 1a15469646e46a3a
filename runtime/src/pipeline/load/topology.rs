//! The places in a ClusterClass, and the groups of machines that a Cluster puts in them, in either API version.

use keelgen_boot::{Origin, Role};
use keelgen_capi::objects as capi;

use crate::common::{Id, Object, Registration, each};

/// What a group of machines is to Cluster API.
#[derive(Clone, Copy, PartialEq, Eq, Hash, derive_more::Display)]
pub enum Part {
    ControlPlane,
    MachineDeployment,
    MachinePool,
}

impl Part {
    /// Its name among the builtin variables.
    pub fn key(self) -> &'static str {
        match self {
            Self::ControlPlane => "controlPlane",
            Self::MachineDeployment => "machineDeployment",
            Self::MachinePool => "machinePool",
        }
    }

    pub fn roles(self) -> &'static [Role] {
        if self == Self::ControlPlane { &[Role::Init, Role::ControlPlane] } else { &[Role::Worker] }
    }
}

pub struct Class {
    pub spec: capi::ClusterClassSpec,
    pub slots: Vec<Slot>,
}

/// The control plane of a class, or one of its worker classes.
pub struct Slot {
    pub part: Part,
    /// The name of a worker class. It is empty for the control plane.
    pub name: String,
    /// The control plane template or the bootstrap template.
    pub template: Option<capi::Reference>,
    /// The infrastructure template of its machines.
    pub infrastructure: Option<capi::Reference>,
    pub metadata: capi::Metadata,
    pub registration: Registration,
    /// The template for the name of the object that is made from it.
    pub naming: Option<(String, Origin)>,
    pub origin: Origin,
}

/// The control plane of a Cluster's topology, or one of its groups of workers.
#[derive(Clone)]
pub struct Member {
    pub part: Part,
    pub name: String,
    /// The name of its slot.
    pub class: String,
    pub replicas: Option<i32>,
    pub metadata: capi::Metadata,
    pub registration: Registration,
    pub overrides: Vec<capi::Variable>,
    pub origin: Origin,
}

impl Class {
    pub fn new(object: &Object<capi::ClusterClass>) -> Self {
        let (spec, origin) = (object.value.spec.clone().unwrap_or_default(), object.origin.field("spec"));
        let mut slots = Vec::new();
        if let Some(own) = spec.control_plane.clone() {
            let origin = origin.field("controlPlane");
            slots.push(Slot {
                part: Part::ControlPlane,
                name: String::new(),
                template: own.template_ref.or(own.r#ref),
                infrastructure: reference(own.machine_infrastructure),
                registration: Registration::new(&own.taints, &own.metadata),
                metadata: own.metadata.unwrap_or_default(),
                naming: naming(own.naming, own.naming_strategy, &origin),
                origin,
            });
        }
        let (workers, origin) = (spec.workers.clone().unwrap_or_default(), origin.field("workers"));
        for (part, list, field) in worker_lists(&workers.machine_deployments, &workers.machine_pools) {
            for (worker, origin) in each(list, &origin, field) {
                let (own, older) = (worker.clone(), worker.template.clone().unwrap_or_default());
                let metadata = own.metadata.or(older.metadata);
                slots.push(Slot {
                    part,
                    name: own.class.unwrap_or_default(),
                    template: reference(own.bootstrap.or(older.bootstrap)),
                    infrastructure: reference(own.infrastructure.or(older.infrastructure)),
                    registration: Registration::new(&own.taints, &metadata),
                    metadata: metadata.unwrap_or_default(),
                    naming: naming(own.naming, own.naming_strategy, &origin),
                    origin,
                });
            }
        }
        Self { spec, slots }
    }

    /// The template of the infrastructure provider's cluster object.
    pub fn infrastructure(&self) -> Option<capi::Reference> {
        reference(self.spec.infrastructure.clone())
    }
}

impl Slot {
    pub fn holds(&self, member: &Member) -> bool {
        self.part == member.part && self.name == member.class
    }

    /// The template that it refers to. `class` is the object that it is in.
    pub fn template_id(&self, class: &Id) -> Option<Id> {
        class.follow(self.template.as_ref()?)
    }

    /// The group that a Cluster would have if it used this slot and said nothing more.
    pub fn stand_in(&self) -> Member {
        let (metadata, registration, overrides) = Default::default();
        let Self { part, name, origin, .. } = self;
        let (name, class, origin) = (name.clone(), name.clone(), origin.clone());
        Member { part: *part, name, class, replicas: None, metadata, registration, overrides, origin }
    }
}

/// The class that `topology` names. `cluster` is the object that it is in.
pub fn class_of(topology: &capi::Topology, cluster: &Id) -> Option<Id> {
    let reference = topology.class_ref.clone().unwrap_or_default();
    let namespace = reference.namespace.or(topology.class_namespace.clone()).filter(|it| !it.is_empty());
    let name = reference.name.or(topology.class.clone())?;
    Some(Id { namespace: namespace.or(cluster.namespace.clone()), ..Id::new("ClusterClass", &name) })
}

/// The control plane, and then the workers. `origin` is the place of `topology`.
pub fn members(topology: &capi::Topology, origin: &Origin) -> Vec<Member> {
    let overrides = |variables: Option<capi::Overrides>| variables.and_then(|it| it.overrides).unwrap_or_default();
    let own = topology.control_plane.clone().unwrap_or_default();
    let mut members = vec![Member {
        part: Part::ControlPlane,
        name: "control-plane".to_owned(),
        class: String::new(),
        replicas: own.replicas,
        registration: Registration::new(&own.taints, &own.metadata),
        metadata: own.metadata.unwrap_or_default(),
        overrides: overrides(own.variables),
        origin: origin.field("controlPlane"),
    }];
    let (workers, origin) = (topology.workers.clone().unwrap_or_default(), origin.field("workers"));
    for (part, list, field) in worker_lists(&workers.machine_deployments, &workers.machine_pools) {
        for (worker, origin) in each(list, &origin, field) {
            let (own, class) = (worker.clone(), worker.class.clone().unwrap_or_default());
            members.push(Member {
                part,
                name: own.name.unwrap_or_else(|| class.clone()),
                class,
                replicas: own.replicas,
                registration: Registration::new(&own.taints, &own.metadata),
                metadata: own.metadata.unwrap_or_default(),
                overrides: overrides(own.variables),
                origin,
            });
        }
    }
    members
}

fn worker_lists<T>(deployments: T, pools: T) -> [(Part, T, &'static str); 2] {
    [(Part::MachineDeployment, deployments, "machineDeployments"), (Part::MachinePool, pools, "machinePools")]
}

fn reference(template: Option<capi::ClassTemplate>) -> Option<capi::Reference> {
    template.and_then(|template| template.template_ref.or(template.r#ref))
}

fn naming(newer: Option<capi::Naming>, older: Option<capi::Naming>, slot: &Origin) -> Option<(String, Origin)> {
    let field = if newer.is_some() { "naming.template" } else { "namingStrategy.template" };
    Some((newer.or(older)?.template?, slot.field(field)))
}
