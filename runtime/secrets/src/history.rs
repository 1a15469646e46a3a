//! What the secrets file records about a cluster's init node, for later runs. A later record replaces an earlier one.

use keelgen_boot::{ClusterId, Endpoint};
use keelgen_support::document::Document;

use crate::secret::{CLUSTER_LABEL, ENDPOINT, INIT_NODE, is_record_of};
use crate::store::Secrets;

/// The node that creates a cluster.
#[derive(Clone, PartialEq)]
pub struct InitNode {
    /// `KIND/NAME` of its Machine, or else of its config.
    pub object: String,
    /// `KIND/NAME` of its config.
    pub config: String,
    /// The node's name, if its boot data sets one.
    pub name: Option<String>,
    /// A group that the new cluster binds to the role `cluster-admin`.
    pub admin_group: Option<String>,
}

/// Whether these documents are a secrets file that keelgen wrote.
pub fn is_secrets_file(documents: &[Document]) -> bool {
    let is_record = |document: &Document| {
        let cluster = document.value["metadata"]["labels"][CLUSTER_LABEL].as_str();
        cluster.is_some_and(|cluster| is_record_of(cluster, document.name()))
    };
    documents.iter().all(|document| document.kind() == "Secret") && documents.iter().any(is_record)
}

impl Secrets {
    /// Records the endpoint, so that a kubeconfig can be made from the secrets file alone.
    pub fn remember_endpoint(&mut self, cluster: &ClusterId, endpoint: &Endpoint) {
        if self.can_make() && self.endpoint(cluster).as_ref() != Some(endpoint) {
            self.add(cluster, ENDPOINT, &[("value", Some(&endpoint.to_string()))]);
        }
    }

    /// The endpoint that the init node was rendered with.
    pub fn endpoint(&self, cluster: &ClusterId) -> Option<Endpoint> {
        self.of_cluster(cluster, ENDPOINT)?.text("value").ok()?.parse().ok()
    }

    /// Whether the manifests include the record of the cluster's endpoint, which means that they include a secrets
    /// file.
    pub fn is_endpoint_given(&self, cluster: &ClusterId) -> bool {
        self.given.iter().any(|secret| secret.is_of(cluster, ENDPOINT))
    }

    /// Records the init node, unless the record is already the same.
    pub fn remember_init_node(&mut self, cluster: &ClusterId, node: InitNode) {
        if self.can_make() && self.init_node(cluster).as_ref() != Some(&node) {
            let (name, group) = (node.name.as_deref(), node.admin_group.as_deref());
            let (object, config) = (Some(node.object.as_str()), Some(node.config.as_str()));
            let data = [("object", object), ("config", config), ("name", name), ("admin-group", group)];
            self.add(cluster, INIT_NODE, &data);
        }
    }

    /// The init node that was rendered last.
    pub fn init_node(&self, cluster: &ClusterId) -> Option<InitNode> {
        let secret = self.of_cluster(cluster, INIT_NODE)?;
        let text = |key| secret.text(key).ok().map(str::to_owned);
        Some(InitNode {
            object: text("object")?,
            config: text("config")?,
            name: text("name"),
            admin_group: text("admin-group"),
        })
    }

    /// Whether only records of the init node are new. The outputs do not depend on those.
    pub(crate) fn has_only_new_records(&self) -> bool {
        self.made.iter().all(|secret| secret.is_record() && secret.name.ends_with(INIT_NODE))
    }
}
