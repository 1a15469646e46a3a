//! AKS clusters, whose control plane Azure runs. They have no boot data, but requests to Azure Resource Manager.

mod network;
mod request;
mod ssh;

use keelgen_azure::exp::v1alpha3::{AzureManagedControlPlaneSpec, AzureManagedMachinePoolSpec, Endpoint};
use keelgen_boot::values::{ClusterId, Version};
use keelgen_boot::{Origin, Problems};
use keelgen_capi::objects::ClusterNetwork;
use keelgen_support::document::Document;

use crate::manifests::Id;
use crate::provider::Provider;
use crate::registration::Registration;
use crate::{Options, fields};

/// None of its kinds is a config.
pub(crate) const PROVIDER: Provider =
    Provider { validators: keelgen_azure::validators, prepare: unset_empty_strings, read: |_, _, _, _| None };

/// The webhook gives a default to these if they are empty, too.
fn unset_empty_strings(document: &mut Document, root: &Origin, _: &mut Problems) {
    let mut unset = |parent, names| fields::unset(&mut document.value, &root.field(parent), names, &"".into());
    unset("spec", &["nodeResourceGroupName"][..]);
    unset("spec.virtualNetwork", &["name", "cidrBlock"]);
    unset("spec.virtualNetwork.subnet", &["name", "cidrBlock"]);
}

/// An AzureManagedControlPlane with its defaults, and the objects around it.
pub(crate) struct ManagedCluster<'a> {
    pub id: &'a Id,
    pub origin: &'a Origin,
    pub spec: &'a AzureManagedControlPlaneSpec,
    /// Its Cluster, the network that this gives it, and where that is.
    pub owner: Option<(&'a Id, Option<&'a ClusterNetwork>, &'a Origin)>,
    /// Whose Secrets are its own.
    pub cluster_id: ClusterId,
    pub pools: Vec<Pool<'a>>,
}

/// An AzureManagedMachinePool.
pub(crate) struct Pool<'a> {
    pub id: &'a Id,
    pub spec: &'a AzureManagedMachinePoolSpec,
    pub owner: Option<PoolOwner<'a>>,
}

/// The MachinePool that gives a pool its size and version.
pub(crate) struct PoolOwner<'a> {
    pub id: &'a Id,
    pub origin: &'a Origin,
    pub replicas: Option<i32>,
    pub version: Option<&'a str>,
    pub registration: &'a Registration,
}

impl<'a> ManagedCluster<'a> {
    pub fn pool(&self, name: &str) -> Option<&Pool<'a>> {
        self.pools.iter().find(|pool| pool.id.name == name)
    }

    pub fn default_pool(&self) -> Option<&Pool<'a>> {
        self.pool(self.spec.default_pool_ref.name.as_deref()?)
    }

    /// It is known only once Azure has made the cluster.
    pub fn endpoint(&self) -> Option<&'a Endpoint> {
        self.spec.control_plane_endpoint.as_ref().filter(|endpoint| !endpoint.host.is_empty())
    }

    /// Refuses the version of a node or pool if it is newer than the cluster's. The flag gives both the same.
    pub fn check_skew(&self, version: &str, origin: &Origin, options: &Options, problems: &mut Problems) {
        if let (Ok(own), Ok(cluster)) = (version.parse::<Version>(), self.spec.version.parse::<Version>())
            && options.kubernetes_version.is_none()
        {
            problems.accept(origin, own.check_skew(&cluster));
        }
    }

    /// The names of the virtual network and of its subnet.
    pub fn network_names(&self) -> Option<(&'a str, &'a str)> {
        let network = self.spec.virtual_network.as_ref()?;
        Some((&network.name, &network.subnet.as_ref()?.name))
    }
}

impl Pool<'_> {
    /// The version of its MachinePool, as Azure spells it.
    pub fn version(&self, problems: &mut Problems) -> Option<String> {
        let owner = self.owner.as_ref()?;
        let origin = owner.origin.field("spec.template.spec.version");
        Some(without_v(&problems.accept(&origin, owner.version?.parse::<Version>())?.to_string()).to_owned())
    }
}

/// A version as Azure and its nodes spell it.
pub(crate) fn without_v(version: &str) -> &str {
    version.strip_prefix('v').unwrap_or(version)
}
