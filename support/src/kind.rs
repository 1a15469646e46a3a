//! How a kind is named and served.

/// What a CRD declares about one version of its kind, apart from the schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KindInfo<'a> {
    /// The group and the version, as in a document's `apiVersion`.
    pub api_version: &'a str,
    /// The kind's name.
    pub kind: &'a str,
    /// The plural resource name, as used in URLs.
    pub plural: &'a str,
    /// Whether the API server serves this version.
    pub served: bool,
    /// Whether objects live in a namespace.
    pub namespaced: bool,
    /// Whether `status` is a subresource, which a plain create or update can't set.
    pub has_status: bool,
    /// The paths that the scale subresource reads.
    pub scale: Option<Scale<'a>>,
}

/// The paths of a scale subresource, such as `.spec.replicas`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scale<'a> {
    /// The path of the desired number of replicas.
    pub spec_replicas: &'a str,
    /// The path of the observed number of replicas.
    pub status_replicas: &'a str,
    /// The path of the pods' label selector, in its string form.
    pub label_selector: Option<&'a str>,
}

impl<'a> KindInfo<'a> {
    /// A namespaced kind with no subresources.
    #[doc(hidden)]
    pub const fn new(api_version: &'a str, kind: &'a str, plural: &'a str) -> Self {
        Self { api_version, kind, plural, served: true, namespaced: true, has_status: false, scale: None }
    }

    /// Marks the version as `served: false`.
    #[must_use]
    #[doc(hidden)]
    pub const fn not_served(self) -> Self {
        Self { served: false, ..self }
    }

    /// Marks the kind as cluster-scoped.
    #[must_use]
    #[doc(hidden)]
    pub const fn cluster_scoped(self) -> Self {
        Self { namespaced: false, ..self }
    }

    /// Adds the status subresource.
    #[must_use]
    #[doc(hidden)]
    pub const fn with_status(self) -> Self {
        Self { has_status: true, ..self }
    }

    /// Adds the scale subresource.
    #[must_use]
    #[doc(hidden)]
    pub const fn with_scale(self, spec: &'a str, status: &'a str, selector: Option<&'a str>) -> Self {
        Self { scale: Some(Scale { spec_replicas: spec, status_replicas: status, label_selector: selector }), ..self }
    }

    /// The API group.
    pub fn group(&self) -> &'a str {
        split_api_version(self.api_version).0
    }

    /// The API version, without its group.
    pub fn version(&self) -> &'a str {
        split_api_version(self.api_version).1
    }
}

/// Splits an `apiVersion` into its group and version. The group is empty for the core API.
pub(crate) fn split_api_version(api_version: &str) -> (&str, &str) {
    api_version.rsplit_once('/').unwrap_or(("", api_version))
}
