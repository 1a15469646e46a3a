//! How a kind is named and served.

/// What a CRD says about one version of its kind, beside the schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KindInfo<'a> {
    /// The group and the version, as in a document's `apiVersion`.
    pub api_version: &'a str,
    /// The kind's name.
    pub kind: &'a str,
    /// Its name in URLs.
    pub plural: &'a str,
    /// Whether the API server takes requests for this version.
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
    /// Where the wanted number of replicas is.
    pub spec_replicas: &'a str,
    /// Where the observed number is.
    pub status_replicas: &'a str,
    /// Where the pods' selector is, as text.
    pub label_selector: Option<&'a str>,
}

impl<'a> KindInfo<'a> {
    /// A namespaced kind with no subresources.
    #[doc(hidden)]
    pub const fn new(api_version: &'a str, kind: &'a str, plural: &'a str) -> Self {
        Self { api_version, kind, plural, served: true, namespaced: true, has_status: false, scale: None }
    }

    /// The same kind, in a version with `served: false`.
    #[must_use]
    #[doc(hidden)]
    pub const fn not_served(self) -> Self {
        Self { served: false, ..self }
    }

    /// The same kind, outside any namespace.
    #[must_use]
    #[doc(hidden)]
    pub const fn cluster_scoped(self) -> Self {
        Self { namespaced: false, ..self }
    }

    /// The same kind, with the status subresource.
    #[must_use]
    #[doc(hidden)]
    pub const fn with_status(self) -> Self {
        Self { has_status: true, ..self }
    }

    /// The same kind, with the scale subresource.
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

/// The group, which is empty for the core API, and the version.
pub(crate) fn split_api_version(api_version: &str) -> (&str, &str) {
    api_version.rsplit_once('/').unwrap_or(("", api_version))
}
