//! The types of an object's `metadata`.

#[cfg(not(feature = "k8s-openapi"))]
mod own;

#[cfg(feature = "k8s-openapi")]
pub use k8s_openapi::apimachinery::pkg::apis::meta::v1::{
    FieldsV1, ManagedFieldsEntry, ObjectMeta, OwnerReference, Time,
};
#[cfg(not(feature = "k8s-openapi"))]
pub use own::{FieldsV1, ManagedFieldsEntry, ObjectMeta, OwnerReference, Time};
