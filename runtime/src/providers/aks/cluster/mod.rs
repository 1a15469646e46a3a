//! AKS clusters and their pools. They have no boot data, but requests to Azure Resource Manager.

mod model;
mod network;
mod request;
mod resources;
mod ssh;
mod v1alpha3;
mod v1beta1;

pub(crate) use model::{Api, ManagedCluster, Pool, PoolOwner, without_v};
pub(crate) use request::PoolRequest;
