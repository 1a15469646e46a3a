//! AKS clusters and their pools. They have no boot data, but requests to Azure Resource Manager.

mod model;
mod network;
mod request;
mod ssh;

pub(crate) use model::{ManagedCluster, Pool, PoolOwner, without_v};
pub(crate) use request::PoolRequest;
