//! What the types for server-side apply have in common.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::kind::KindInfo;
use crate::meta::OwnerReference;

/// The part of an object's `metadata` that a client can own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Metadata {
    /// The object's name.
    pub name: String,
    /// The namespace that holds the object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// The labels to own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub labels: Option<BTreeMap<String, String>>,
    /// The annotations to own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub annotations: Option<BTreeMap<String, String>>,
    /// The finalizers to own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finalizers: Option<Vec<String>>,
    /// The owner references to own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner_references: Option<Vec<OwnerReference>>,
}

impl Metadata {
    /// Metadata that has only a name.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }
}

/// An object that has only a status, to apply to the `status` subresource.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StatusOnly<S> {
    api_version: &'static str,
    kind: &'static str,
    metadata: Metadata,
    /// The fields of the status to own.
    pub status: S,
}

impl<S> StatusOnly<S> {
    #[doc(hidden)]
    pub fn new(kind: KindInfo<'static>, name: impl Into<String>, status: S) -> Self {
        Self { api_version: kind.api_version, kind: kind.kind, metadata: Metadata::named(name), status }
    }
}
