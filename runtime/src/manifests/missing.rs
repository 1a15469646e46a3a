//! The machines and control planes that get no boot data, and why.

use std::fmt;

use keelgen_boot::{Origin, Problems};
use keelgen_support::document::Severity;

use super::links::control_plane_of;
use super::{Id, Manifests};
use crate::Options;

/// A config or a control plane that no provider reads.
pub(super) struct Unsupported {
    pub id: Id,
    pub api_version: String,
    pub origin: Origin,
}

impl fmt::Display for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} is not a kind that keelgen renders", self.id, self.api_version)
    }
}

impl Manifests {
    /// Says why there is nothing at all to render.
    pub fn report_no_config(&self, problems: &mut Problems) {
        for object in &self.unsupported {
            let providers = "its providers are kubeadm, k0s, Canonical Kubernetes and AKS";
            problems.error(&object.origin.field("kind"), format!("{object}; {providers}"));
        }
        if self.unsupported.is_empty() {
            problems.error(&Origin::default(), "the input holds no bootstrap config or control plane to render");
            for (id, origin) in self.missing_control_planes().chain(self.missing_configs(&Options::default())) {
                problems.error(&origin, self.why_missing(&id));
            }
        }
    }

    /// Reports what `--all` has to leave out.
    pub fn report_missing_configs(&self, options: &Options, problems: &mut Problems) {
        // A control plane may be hosted, or exist already.
        for (id, origin) in self.missing_control_planes() {
            problems.warn(&origin, format!("no control plane is rendered, as {}", self.why_missing(&id)));
        }
        let is_narrowed = options.select.is_some() || options.role.is_some() || options.arm_update;
        let severity = if is_narrowed { Severity::Warning } else { Severity::Error };
        for (id, origin) in self.missing_configs(options) {
            let advice = if is_narrowed { "" } else { "; --select or --role renders the others" };
            problems.add(
                severity,
                &origin,
                format!("these machines get no boot data, as {}{advice}", self.why_missing(&id)),
            );
        }
    }

    fn missing_control_planes(&self) -> impl Iterator<Item = (Id, Origin)> {
        let named = self
            .clusters
            .iter()
            .filter_map(|it| Some((control_plane_of(it)?, it.origin.field("spec.controlPlaneRef"))));
        named.filter(|(id, _)| self.lacks(id))
    }

    /// Those of a Cluster that `--cluster-name` does not pick are not missed.
    fn missing_configs(&self, options: &Options) -> impl Iterator<Item = (Id, Origin)> {
        let picked = self.picked_cluster(options).map(|cluster| &cluster.id.name);
        let owners = self.owners.iter().filter(move |it| picked.is_none() || it.value.cluster.as_ref() == picked);
        let named =
            owners.filter_map(|it| Some((it.value.config.clone()?, it.value.spec.field("bootstrap.configRef"))));
        named.filter(|(id, _)| self.lacks(id))
    }

    fn lacks(&self, id: &Id) -> bool {
        !self.has_config(id) && !self.managed.has(id)
    }

    fn why_missing(&self, id: &Id) -> String {
        let given = self.unsupported.iter().find(|object| object.id.is(id));
        given.map_or_else(|| format!("{id} is not among the inputs"), Unsupported::to_string)
    }
}
