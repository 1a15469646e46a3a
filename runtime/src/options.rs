//! What to render, and how.

use std::time::Duration;

use keelgen_boot::jinja::InstanceData;
use keelgen_boot::{Endpoint, Format, OnError, Role, Version};
use keelgen_secrets::Token;
use keelgen_support::UnknownFields;

use crate::inventory::Inventory;
use crate::wrap::{Cloud, Wrap};

/// The choices of `keelgen render`. Whatever is set here overrides the manifests.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// `KIND/NAME` or `NAME` of a config, or of an object that uses one. Needed only if there are several.
    pub select: Option<String>,
    /// The role. Needed only if the config has several.
    pub role: Option<Role>,
    /// Renders every config in each of its roles, as far as `select` and `role` allow.
    pub all: bool,
    /// Picks one of several Clusters, or else names the cluster.
    pub cluster_name: Option<String>,
    /// The machines to render, in place of those that the manifests ask for.
    pub inventory: Option<Inventory>,
    /// The node's name. With an inventory, it picks one of the machines.
    pub node_name: Option<String>,
    /// The version that nodes run.
    pub kubernetes_version: Option<Version>,
    /// Where nodes reach the API server.
    pub endpoint: Option<Endpoint>,
    /// Where k0s controllers reach the join API. Unset is the endpoint's host, at the port of that API.
    pub join_endpoint: Option<Endpoint>,
    /// The token that joins use, in place of one from the secrets. Each provider has its own kind.
    pub join_token: Option<Token>,
    /// How long the join token lasts after the init node boots. Zero is for ever, and unset 24 hours.
    pub token_ttl: Option<Duration>,
    /// How long a join waits for the cluster to answer. Unset is the config's own timeouts, or else 30 minutes.
    pub join_timeout: Option<Duration>,
    /// Gives workers the taint that a management cluster removes once it has adopted them.
    pub uninitialized_taint: bool,
    /// Leaves out the patches of a ClusterClass that can't be applied, such as external ones.
    pub ignore_patches: bool,
    /// What to do about a field that a schema lacks.
    pub unknown_fields: UnknownFields,
    /// The documents have had their variables filled in, so a `${NAME}` that is left in them is meant as text.
    pub variables_are_filled: bool,
    /// The format, in place of the one that each config asks for.
    pub format: Option<Format>,
    /// What a failing command does to the rest. Unset is [`OnError::Stop`].
    pub on_error: Option<OnError>,
    /// Resolves Jinja now, instead of on the node.
    pub instance_data: Option<InstanceData>,
    /// How the data is packed.
    pub wrap: Wrap,
    /// The cloud whose size limit the data must fit.
    pub cloud: Option<Cloud>,
    /// The era of AKS nodes. Unset is what a configuration's `version` tells, or else the newest.
    pub aks_era: Option<AksEra>,
    /// The only thing to render, and only of AKS nodes.
    pub aks_part: Option<AksPart>,
    /// Renders only requests to Azure, and those for a cluster that exists already.
    pub arm_update: bool,
}

keelgen_boot::named! {
    /// The age of an AKS node's image, which decides what it reads and how it is started.
    pub enum AksEra {
        /// It takes a configuration of version `v0`.
        January2025 = "2025-01",
        /// It takes a configuration of version `v1`.
        August2026 = "2026-08",
    }
}

keelgen_boot::named! {
    /// One of the things that are rendered for an AKS node.
    pub enum AksPart {
        /// The data that it boots from.
        CustomData = "custom-data",
        /// The command for its CustomScript extension.
        Cse = "cse",
        /// The JSON inside the custom data, secrets included.
        Config = "config",
        /// The files that it will derive, with secrets hidden.
        Preview = "preview",
    }
}
