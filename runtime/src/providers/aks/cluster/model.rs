//! An AzureManagedControlPlane, and the objects around it.

use std::rc::Rc;

use keelgen_azure::infrastructure::v1beta1::{AzureManagedControlPlaneSpec, AzureManagedMachinePoolSpec, PoolMode};
use keelgen_boot::{ClusterId, Origin, Problems, Version};
use keelgen_capi::objects::ClusterNetwork;

use crate::common::{Id, Registration};

/// The version in which a control plane was written, which decides the version of Azure's API in its requests.
#[derive(PartialEq)]
pub(crate) enum Api {
    V1alpha3 { default_pool: Option<String> },
    V1beta1,
}

pub(crate) struct ManagedCluster {
    pub id: Id,
    pub origin: Origin,
    pub spec: AzureManagedControlPlaneSpec,
    pub api: Api,
    /// The network of its Cluster, and where that is. It is `None` if there is no Cluster.
    pub network: Option<(ClusterNetwork, Origin)>,
    /// The cluster whose Secrets it uses.
    pub cluster_id: ClusterId,
    pub pools: Vec<Rc<Pool>>,
}

/// An AzureManagedMachinePool.
pub(crate) struct Pool {
    pub id: Id,
    pub origin: Origin,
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
        self.pools.iter().find(|pool| pool.id.name == name || pool.name() == name).map(Rc::as_ref)
    }

    pub fn default_pool(&self) -> Option<&Pool> {
        match &self.api {
            Api::V1alpha3 { default_pool } => self.pool(default_pool.as_deref()?),
            Api::V1beta1 => self.pools.iter().find(|pool| pool.spec.mode == PoolMode::System).map(Rc::as_ref),
        }
    }

    /// The host and the port, which are known only once Azure has made the cluster.
    pub fn endpoint(&self) -> Option<(&str, i32)> {
        let endpoint = self.spec.control_plane_endpoint.as_ref()?;
        Some((endpoint.host.as_deref().filter(|host| !host.is_empty())?, endpoint.port.unwrap_or_default()))
    }

    /// The resource group of the virtual network, and the field that names it.
    pub fn network_group(&self) -> (&str, &'static str) {
        match self.spec.virtual_network.as_ref().and_then(|network| network.resource_group.as_ref()) {
            Some(group) if *group != self.spec.resource_group_name => (group, "virtualNetwork.resourceGroup"),
            _ => (&self.spec.resource_group_name, "resourceGroupName"),
        }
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
    /// Its name in Azure.
    pub fn name(&self) -> &str {
        self.spec.name.as_ref().unwrap_or(&self.id.name)
    }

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
