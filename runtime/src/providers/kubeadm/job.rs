//! A kubeadm config, and the state of rendering one node from it.

use keelgen_boot::{Endpoint, Problems, Step, Version};
use keelgen_kubeadm::bootstrap::v1beta2 as api;
use keelgen_secrets::Secrets;

use super::checks::Edits;
use crate::common::{Manifest, Node};

const USUAL_PORT: i32 = 6443;

pub(crate) type Kubeadm = Manifest<api::KubeadmConfigSpec>;

/// The work on one node.
pub(super) struct Job<'a> {
    pub config: &'a Kubeadm,
    pub node: &'a Node<'a>,
    pub version: &'a Version,
    /// Where kubeadm's config is on the node.
    pub path: &'static str,
    pub edits: Edits,
    /// Steps that follow the user's own.
    pub before_kubeadm: Vec<Step>,
    pub secrets: &'a mut Secrets,
    pub problems: &'a mut Problems,
}

impl Kubeadm {
    /// The port at which the init node's API server listens.
    pub(super) fn bind_port(&self) -> i32 {
        let local = self.spec.init_configuration.as_ref().and_then(|init| init.local_api_endpoint.as_ref());
        local.and_then(|local| local.bind_port).filter(|port| *port != 0).unwrap_or(USUAL_PORT)
    }

    /// Whether the user wrote this block. Converting a timeout of an older version can add one.
    pub(super) fn has_block(&self, name: &str) -> bool {
        self.written.contains(&self.origin.field(name))
    }

    /// A string in `clusterConfiguration` that only versions before the hub have.
    pub(super) fn retired(&self, path: &str) -> Option<String> {
        self.origin.field("clusterConfiguration").member(path).lost_value().filter(|text: &String| !text.is_empty())
    }

    pub(super) fn retries_join(&self) -> bool {
        self.origin.member("useExperimentalRetryJoin").lost_value() == Some(true)
    }
}

/// kubeadm also takes a host without a port.
pub(super) fn parse_endpoint(text: &str) -> Option<Endpoint> {
    Endpoint::with_default_port(text, USUAL_PORT.into())
}
