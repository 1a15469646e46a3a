//! An AzureManagedControlPlane, and the objects around it.

use std::rc::Rc;

use keelgen_azure::exp::v1alpha3::{AzureManagedControlPlaneSpec, AzureManagedMachinePoolSpec, Endpoint};
use keelgen_boot::{ClusterId, Origin, Problems, Version};
use keelgen_capi::objects::ClusterNetwork;

use crate::common::{Id, Registration};

pub(crate) struct ManagedCluster {
    pub id: Id,
    pub origin: Origin,
    pub spec: AzureManagedControlPlaneSpec,
    /// The network of its Cluster, and where that is. It is `None` if there is no Cluster.
    pub network: Option<(ClusterNetwork, Origin)>,
    /// The cluster whose Secrets it uses.
    pub cluster_id: ClusterId,
    pub pools: Vec<Rc<Pool>>,
}

/// An AzureManagedMachinePool.
pub(crate) struct Pool {
    pub id: Id,
    pub spec: AzureManagedMachinePoolSpec,
    pub owner: Option<PoolOwner>,
}

/// The MachinePool that gives a pool its size and version.
pub(crate) struct PoolOwner {
    pub origin: Origin,
    pub replicas: i32,
    pub version: Option<String>,
    pub registration: Registration,
}

impl ManagedCluster {
    pub fn pool(&self, name: &str) -> Option<&Pool> {
        self.pools.iter().find(|pool| pool.id.name == name).map(Rc::as_ref)
    }

    pub fn default_pool(&self) -> Option<&Pool> {
        self.pool(self.spec.default_pool_ref.name.as_deref()?)
    }

    /// It is known only once Azure has made the cluster.
    pub fn endpoint(&self) -> Option<&Endpoint> {
        self.spec.control_plane_endpoint.as_ref().filter(|endpoint| !endpoint.host.is_empty())
    }

    pub fn version(&self) -> Option<Version> {
        self.spec.version.parse().ok()
    }

    /// The names of the virtual network and of its subnet.
    pub fn network_names(&self) -> Option<(&str, &str)> {
        let network = self.spec.virtual_network.as_ref()?;
        Some((&network.name, &network.subnet.as_ref()?.name))
    }
}

impl Pool {
    /// The version of its MachinePool, as Azure writes it.
    pub fn version(&self, problems: &mut Problems) -> Option<String> {
        let owner = self.owner.as_ref()?;
        let origin = owner.origin.field("spec.template.spec.version");
        Some(without_v(&problems.accept(&origin, owner.version.as_ref()?.parse::<Version>())?.to_string()).to_owned())
    }
}

/// A version as Azure and its nodes write it.
pub(crate) fn without_v(version: &str) -> &str {
    version.strip_prefix('v').unwrap_or(version)
}
