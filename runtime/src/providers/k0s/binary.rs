//! Where the k0s binary is on the node.

use std::path::Path;

use keelgen_boot::{Format, READ_ONLY_FOLDERS};
use keelgen_k0s::bootstrap::v1beta2 as api;
use keelgen_support::ApplyDefaults;

use super::job::{Job, K0s};
use crate::common::{Config, Node, filled, within};

/// A folder that every immutable system can write to.
const WRITABLE: &str = "/opt/bin";

impl K0s {
    fn variant(&self) -> Option<&str> {
        Some(self.spec.provisioner.as_ref()?.ignition.as_ref()?.variant.as_str())
    }

    /// Whether k0s is downloaded to a system whose `/usr` is read-only.
    fn downloads_to_immutable_system(&self, node: &Node<'_>) -> bool {
        self.spec.pre_installed_k0s != Some(true)
            && (node.format.is_for_immutable_systems() || self.format().is_some_and(Format::is_for_immutable_systems))
    }

    pub(super) fn install_directory(&self, node: &Node<'_>) -> String {
        let may_be_flatcar =
            self.downloads_to_immutable_system(node) && self.variant().is_none_or(|name| name == "flatcar");
        match filled(&self.spec.k0s_install_dir) {
            Some(directory) => directory,
            None if may_be_flatcar => WRITABLE.to_owned(),
            None => default_directory(),
        }
    }

    pub(super) fn binary(&self, node: &Node<'_>) -> String {
        within(&self.install_directory(node), "k0s")
    }
}

impl Job<'_> {
    pub(super) fn check_install_directory(&mut self) {
        let (config, directory) = (self.config, self.config.install_directory(self.node));
        let is_below = |folder: &str| Path::new(&directory).starts_with(folder);
        let is_exempt = is_below("/usr/local") && config.variant() != Some("flatcar");
        if config.downloads_to_immutable_system(self.node) && READ_ONLY_FOLDERS.into_iter().any(is_below) && !is_exempt
        {
            let message = format!("{directory} is read-only on this system; use {WRITABLE}");
            self.problems.error(&config.origin.field("k0sInstallDir"), message);
        }
    }
}

fn default_directory() -> String {
    let mut spec = api::K0sControllerConfigSpec::default();
    spec.apply_defaults();
    spec.k0s_install_dir.unwrap_or_default()
}
