//! The three tokens: the cluster's auth token, each machine's node token, and the join token that only a running
//! cluster can issue.

use keelgen_boot::{Origin, Role, short_hash};
use keelgen_ck8s::inputs::BaseUserData;
use keelgen_secrets::Token;
use keelgen_support::names;

use super::job::Job;
use crate::common::{Node, filled};

pub(super) struct Tokens {
    /// The auth token of the first node, or the join token of another.
    pub cluster: String,
    pub node: String,
}

/// Whether `text` can be in a certificate, the key of a Secret, and a command that we advise.
pub(super) fn is_name(text: &str) -> bool {
    names::dns1123_subdomain(&text.to_lowercase()).is_empty()
}

/// The name for which a control plane node's join token is issued.
pub(super) fn issued_for<'a>(config: &'a str, node: &Node<'a>) -> &'a str {
    node.name.filter(|name| is_name(name)).unwrap_or(config)
}

fn from_flag<'a>(node: &Node<'a>) -> Option<&'a str> {
    node.options.join_token.as_ref().map(Token::reveal).filter(|token| !token.is_empty())
}

/// How to get the join token, if the node needs one and the flag gives none.
pub(super) fn awaited(config: &str, node: &Node<'_>) -> Option<String> {
    let argument = match node.role {
        Role::Init => return None,
        Role::ControlPlane => issued_for(config, node),
        Role::Worker => "--worker",
    };
    from_flag(node).is_none().then(|| {
        format!(
            "only the running cluster can issue a join token; run `k8s get-join-token {argument}` on a control plane \
             node, and give the result with --join-token-file FILE"
        )
    })
}

impl Job<'_> {
    /// `given` is the auth token or join token of a plain input.
    pub(super) fn tokens(&mut self, base: &BaseUserData, given: Option<String>) -> Option<Tokens> {
        let cluster = match self.node.role {
            Role::Init => given.map_or_else(|| self.kept("value", None), Ok),
            _ => self.join_token(given),
        };
        let cluster = self.problems.accept(self.origin, cluster)?;
        let key = format!("node-token-{}", self.machine(base, &cluster));
        let node = filled(&base.node_token).map_or_else(|| self.kept(&key, Some(&cluster)), Ok);
        Some(Tokens { node: self.problems.accept(self.origin, node)?, cluster })
    }

    fn join_token(&mut self, given: Option<String>) -> Result<String, String> {
        let flag = from_flag(self.node);
        let token = flag.or(given.as_deref()).unwrap_or_default().trim();
        if token.is_empty() || token.starts_with('-') || token.contains(|c: char| c.is_whitespace() || c.is_control()) {
            return Err("the join token must be the one word that `k8s get-join-token` prints".to_owned());
        }
        Ok(token.to_owned())
    }

    /// The name under which the node token is kept. A machine that has no name is known by its join `token`.
    fn machine(&self, base: &BaseUserData, token: &str) -> String {
        let Node { name, owners, roles, role, .. } = self.node;
        let machine = owners.first().filter(|_| owners.len() == 1).and_then(|owner| owner.name.as_deref());
        let named = [*name, machine, base.node_name.as_deref()].into_iter().flatten().find(|name| is_name(name));
        let of_config = if roles.len() > 1 { format!("{}-{role}", self.name) } else { self.name.to_owned() };
        let is_given = self.secrets.is_k8sd_token_given(&self.node.cluster.id, &format!("node-token-{of_config}"));
        match named {
            Some(name) => name.to_owned(),
            None if *role == Role::Init || is_given => of_config,
            None => format!("{}-{}", self.name, short_hash(token, 12)),
        }
    }

    /// The token under `key`, which is made if it is missing. With no file to keep it in, it derives from `fallback`.
    fn kept(&mut self, key: &str, fallback: Option<&str>) -> Result<String, String> {
        let cluster = &self.node.cluster.id;
        match (self.secrets.k8sd_token(cluster, key)?, fallback) {
            (Some(token), _) => Ok(token),
            (None, Some(secret)) if !self.secrets.can_make() => {
                let message = "there is no file to keep a random node token in, so it is derived from the node's other \
                               token; give --secrets FILE";
                self.problems.warn(&Origin::default(), message);
                Ok(short_hash(&format!("{key}\n{secret}"), 32))
            }
            (None, _) => self.secrets.make_k8sd_token(cluster, key),
        }
    }
}
