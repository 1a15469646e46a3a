//! Where the k0s binary is on the node.

use std::path::Path;

use keelgen_boot::format::Format;
use keelgen_boot::plan::READ_ONLY_FOLDERS;
use keelgen_k0s::bootstrap::v1beta2 as api;
use keelgen_support::ApplyDefaults;

use super::{Job, K0s};
use crate::fields::{filled, within};
use crate::provider::{Config, Node};

/// A folder that every system that boots with Ignition can write to.
const WRITABLE: &str = "/opt/bin";

impl K0s {
    fn variant(&self) -> Option<&str> {
        Some(self.spec.provisioner.as_ref()?.ignition.as_ref()?.variant.as_str())
    }

    /// Whether k0s is downloaded to a system that boots with Ignition.
    fn downloads_under_ignition(&self, node: &Node<'_>) -> bool {
        self.spec.pre_installed_k0s != Some(true)
            && [Some(self.format()), node.options.format].contains(&Some(Format::Ignition))
    }

    pub(super) fn install_directory(&self, node: &Node<'_>) -> String {
        let may_be_flatcar = self.downloads_under_ignition(node) && self.variant().is_none_or(|name| name == "flatcar");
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
        if config.downloads_under_ignition(self.node) && READ_ONLY_FOLDERS.into_iter().any(is_below) && !is_exempt {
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
