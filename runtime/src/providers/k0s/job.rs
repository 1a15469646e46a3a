//! A k0s config of any kind, and the state of rendering one node from it.

use keelgen_boot::{Origin, Problems, Version};
use keelgen_k0s::bootstrap::v1beta2 as api;
use keelgen_secrets::Secrets;

use super::arguments::Arguments;
use crate::common::{Manifest, Node, filled, items, within};

/// The kinds of config. A template counts as the kind that is made from it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    ControlPlane,
    Controller,
    Worker,
}

pub(crate) struct K0s {
    pub(super) kind: Kind,
    /// This type has every field of the other kinds' configs.
    pub(super) spec: api::K0sControllerConfigSpec,
    pub(super) arguments: Arguments,
    pub(super) version_origin: Origin,
    /// Where the rest of `spec` is.
    pub(super) origin: Origin,
}

/// The work on one node.
pub(super) struct Job<'a> {
    pub config: &'a K0s,
    pub node: &'a Node<'a>,
    pub name: &'a str,
    /// Only a worker whose binary does not depend on it may have none.
    pub version: Option<Version>,
    pub secrets: &'a mut Secrets,
    pub problems: &'a mut Problems,
}

impl K0s {
    pub fn new(manifest: Manifest<api::K0sControllerConfigSpec>, problems: &mut Problems) -> Self {
        let Manifest { id, mut spec, origin, version, version_origin, written } = manifest;
        let kind = match id.kind.as_str() {
            _ if id.is_control_plane() => Kind::ControlPlane,
            "K0sControllerConfig" => Kind::Controller,
            _ => Kind::Worker,
        };
        spec.version = version.or(spec.version);
        // The schema's default does not suit every system, so only a directory that the user wrote counts.
        spec.k0s_install_dir = spec.k0s_install_dir.filter(|_| written.contains(&origin.field("k0sInstallDir")));
        let arguments = Arguments::read(items(&spec.args), &origin.field("args"), problems);
        Self { kind, spec, arguments, version_origin, origin }
    }

    pub(super) fn version_text(&self) -> Option<&str> {
        self.spec.version.as_deref().filter(|text| !text.is_empty())
    }

    pub(super) fn runs_kubelet(&self) -> bool {
        self.kind == Kind::Worker || self.arguments.enables_worker
    }

    /// A file in `workingDir`, or else in `fallback`.
    pub(super) fn working_file(&self, fallback: &str, name: &str) -> String {
        within(filled(&self.spec.working_dir).as_deref().unwrap_or(fallback), name)
    }
}
