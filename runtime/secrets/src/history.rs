//! What the secrets file records about a cluster's init node, for later runs. The last record of a name counts.

use keelgen_boot::{ClusterId, Endpoint, same_namespace};
use keelgen_support::document::Document;

use crate::secret::{CLUSTER_LABEL, ENDPOINT, INIT_NODE, Secret, is_record_of};
use crate::store::Secrets;

/// The node that creates a cluster.
#[derive(Clone, PartialEq)]
pub struct InitNode {
    /// `KIND/NAME` of its Machine, or else of its config.
    pub object: String,
    /// `KIND/NAME` of its config.
    pub config: String,
    /// Its own name, if its data has one.
    pub name: Option<String>,
    /// A group that the new cluster binds to the role `cluster-admin`.
    pub admin_group: Option<String>,
}

/// Whether keelgen keeps a cluster's keys in the file that has these documents.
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
        if self.endpoint(cluster).as_ref() != Some(endpoint) {
            self.record(cluster, ENDPOINT, [("value", Some(endpoint.to_string()))]);
        }
    }

    /// The endpoint that the init node was rendered with.
    pub fn endpoint(&self, cluster: &ClusterId) -> Option<Endpoint> {
        self.of_cluster(cluster, ENDPOINT)?.text("value").ok()?.parse().ok()
    }

    /// Whether the cluster's endpoint is recorded among the manifests, which then hold a secrets file.
    pub fn is_endpoint_given(&self, cluster: &ClusterId) -> bool {
        let name = format!("{}-{ENDPOINT}", cluster.name);
        let is_beside = |secret: &Secret| same_namespace(secret.namespace.as_deref(), cluster.namespace.as_deref());
        self.given.iter().any(|secret| secret.name == name && is_beside(secret))
    }

    /// Records the init node, unless the record is already the same.
    pub fn remember_init_node(&mut self, cluster: &ClusterId, node: InitNode) {
        if self.init_node(cluster).as_ref() != Some(&node) {
            let InitNode { object, config, name, admin_group } = node;
            let data =
                [("object", Some(object)), ("config", Some(config)), ("name", name), ("admin-group", admin_group)];
            self.record(cluster, INIT_NODE, data);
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

    /// Whether the outputs depend on nothing that was made.
    pub(crate) fn has_only_new_records(&self) -> bool {
        self.made.iter().all(|secret| secret.is_record() && secret.name.ends_with(INIT_NODE))
    }

    fn record<const N: usize>(&mut self, cluster: &ClusterId, suffix: &str, data: [(&str, Option<String>); N]) {
        if self.can_make() {
            let data = data.iter().filter_map(|(key, value)| Some((*key, value.as_ref()?.as_bytes())));
            self.made.push(Secret::of_cluster(cluster, &format!("{}-{suffix}", cluster.name), data));
        }
    }
}
