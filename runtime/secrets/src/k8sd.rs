//! The tokens of k8sd, the cluster daemon of Canonical Kubernetes. They are the keys of the Secret `CLUSTER-token`.

use keelgen_boot::ClusterId;
use rand_chacha::rand_core::Rng;

use crate::secret::Secret;
use crate::store::Secrets;

/// The suffix of the Secret with the CA that signs client certificates. Only Canonical Kubernetes has one.
pub const CLIENT_CA: &str = "cca";

impl Secrets {
    /// The token under `key`, if there is one. Some of a cluster's tokens may be in the input and others in the file.
    pub fn k8sd_token(&self, cluster: &ClusterId, key: &str) -> Result<Option<String>, String> {
        let holder = self.all().rfind(|secret| secret.is_of(cluster, "token") && secret.get(key).is_ok());
        let holder = holder.or_else(|| self.locked.iter().find(|secret| secret.is_of(cluster, "token")));
        holder.map(|secret| Ok(secret.text(key)?.trim().to_owned())).transpose()
    }

    /// Whether the input has the token under `key`.
    pub fn is_k8sd_token_given(&self, cluster: &ClusterId, key: &str) -> bool {
        self.given.iter().any(|secret| secret.is_of(cluster, "token") && secret.get(key).is_ok())
    }

    /// Creates the token under `key`, which is 16 random bytes in hexadecimal.
    pub fn make_k8sd_token(&mut self, cluster: &ClusterId, key: &str) -> Result<String, String> {
        let name = format!("{}-token", cluster.name);
        let missing = |why| format!("{key:?} of the Secret {name:?} is missing, and {why}");
        let mut bytes = [0; 16];
        self.entropy_for_new_secret().map_err(missing)?.random.0.fill_bytes(&mut bytes);
        let token = format!("{:032x}", u128::from_be_bytes(bytes));

        // The file is append-only, so the Secret is written again with one more key.
        let last = self.stored.iter().chain(&self.made).rfind(|secret| secret.is_of(cluster, "token"));
        let data = last.into_iter().flat_map(Secret::entries).chain([(key, token.as_bytes())]);
        let secret = Secret::of_cluster(cluster, &name, data);
        self.made.retain(|made| !made.is_of(cluster, "token"));
        self.made.push(secret);
        Ok(token)
    }

    /// Whether the cluster runs Canonical Kubernetes.
    pub(crate) fn runs_k8sd(&self, cluster: &ClusterId) -> bool {
        self.of_cluster(cluster, CLIENT_CA).is_some() || matches!(self.k8sd_token(cluster, "value"), Ok(Some(_)))
    }
}
