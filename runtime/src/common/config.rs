//! What the pipeline asks of a provider.

use keelgen_boot::{ClusterId, Format, Handover, Origin, Plan, Problems, Role};
use keelgen_secrets::Secrets;

use super::node::{Node, Shared};

/// One object that a provider renders.
pub(crate) trait Config {
    /// The outputs for `node`. There are none only if an error was added to `problems`.
    fn render(&self, node: &Node<'_>, secrets: &mut Secrets, problems: &mut Problems) -> Option<Vec<Product>>;

    fn subject(&self) -> Subject {
        Subject::Machines
    }

    /// The roles that its content suggests. They are used if it is no control plane, and no Machine refers to it.
    fn likely_roles(&self) -> Vec<Role> {
        vec![Role::Worker]
    }

    /// The Kubernetes version that it names itself.
    fn version(&self) -> Option<(String, Origin)> {
        None
    }

    /// The format that its manifest asks for.
    fn format(&self) -> Option<Format> {
        None
    }

    /// Adds what the cluster's other nodes must know about it, when it is used in `role`.
    fn share(&self, _role: Role, _shared: &mut Shared) {}

    /// Whether its data contains the machine's name, so that each machine needs its own data.
    fn is_per_machine(&self) -> bool {
        false
    }

    /// Whether its cluster's control plane nodes join through an API of their own, which `--join-endpoint` names.
    fn has_join_api(&self) -> bool {
        false
    }

    /// Whether a join token admits only one node.
    fn has_single_use_tokens(&self) -> bool {
        false
    }

    /// A group that the cluster binds to the role `cluster-admin`, if `node` creates the cluster.
    fn admin_group(&self, _node: &Node<'_>) -> Option<&'static str> {
        None
    }

    /// What must happen before `node` can be rendered, if anything. With `--all` the node is then left out, and
    /// otherwise this is an error.
    fn awaits(&self, _node: &Node<'_>) -> Option<String> {
        None
    }

    /// What the user must still do before `node` is usable, with one sentence for each task.
    fn remaining(&self, _node: &Node<'_>) -> Vec<String> {
        Vec::new()
    }
}

/// What a config describes. Without `--all`, an AKS object is only rendered if none of an earlier subject is selected.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Subject {
    /// Machines that boot from a bootstrap config, in one or more roles.
    Machines,
    AksNode,
    AksCluster,
    AksPool,
}

/// One output of a provider.
pub(crate) enum Product {
    Plan(Box<Plan>),
    /// The files from which an AKS node's image provisions it, and the node's cluster.
    Handover(Handover, ClusterId),
    /// Text that no machine boots from, such as an ARM request. Its file is named `STEM.ENDING`.
    Document {
        what: &'static str,
        stem: String,
        ending: &'static str,
        text: String,
    },
}

impl Product {
    /// The outputs of a provider that makes one plan.
    pub fn only(plan: Plan) -> Option<Vec<Self>> {
        Some(vec![Self::Plan(Box::new(plan))])
    }
}
