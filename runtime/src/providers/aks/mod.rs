//! AKS. Azure runs the control plane, so a cluster and its pools are rendered as requests to Azure Resource Manager.
//! A node's image has a controller that provisions it from a `Configuration`, which the boot data delivers.

mod cluster;
mod fill;
mod kubelet;
mod node;
mod preview;

pub(crate) use cluster::{Api, ManagedCluster, Pool, PoolOwner, PoolRequest};
pub(crate) use node::AksNode;
