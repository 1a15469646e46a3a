//! Looks up a Secret by name.

use keelgen_boot::{ClusterId, Origin, Problems, same_namespace};

use crate::secret::Secret;
use crate::store::Secrets;

impl Secrets {
    /// Adds the Secrets from the manifests, and reports those that conflict with the secrets file.
    pub fn give(&mut self, given: &[(Secret, Origin)], problems: &mut Problems) {
        (self.locked, self.given) = given.iter().map(|(secret, _)| secret.clone()).partition(Secret::is_locked);
        for (secret, origin) in given {
            let stored = best_matches(self.stored.iter(), &secret.name, secret.namespace.as_deref());
            if stored.is_empty() || stored.iter().any(|stored| stored.agrees_with(secret)) {
                continue;
            }
            let clash =
                format!("the input has the Secret {:?}, and the secrets file holds a different one", secret.name);
            if stored.iter().any(|stored| stored.is_key_pair()) {
                // Nodes and kubeconfigs that were made from the file would not trust those made from the input.
                problems.error(origin, format!("{clash}; remove one of them, or give another --secrets FILE"));
            } else {
                problems.warn(origin, format!("{clash}; the input's is used"));
            }
        }
    }

    /// The input takes precedence over the secrets file. Encrypted or external Secrets are used only as a last resort.
    fn candidates(&self, name: &str, namespace: Option<&str>) -> Vec<&Secret> {
        let mut found = best_matches(self.given.iter(), name, namespace);
        if found.is_empty() {
            found = best_matches(self.stored.iter().chain(&self.made), name, namespace);
        }
        if found.is_empty() {
            found = best_matches(self.locked.iter(), name, namespace);
        }
        found
    }

    /// The Secret with this name, if there is one. It is an error if several match and their values differ.
    pub(crate) fn only(&self, name: &str, namespace: Option<&str>) -> Result<Option<&Secret>, String> {
        let mut found = self.candidates(name, namespace);
        let Some(last) = found.pop() else { return Ok(None) };
        match found.iter().find(|other| !other.agrees_with(last)) {
            None => Ok(Some(last)),
            Some(other) if other.namespace != last.namespace => {
                Err(format!("several namespaces have a different Secret {name:?}; give this object a namespace"))
            }
            Some(_) => Err(format!("the secrets file holds two different Secrets named {name:?}; remove one")),
        }
    }

    /// One key of a Secret that a manifest refers to.
    pub fn value(&self, name: &str, namespace: Option<&str>, key: &str) -> Result<&[u8], String> {
        let missing = || format!("the Secret {name:?} is not among the inputs; add the file that holds it");
        self.only(name, namespace)?.ok_or_else(missing)?.get(key)
    }

    /// The last Secret named `CLUSTER-SUFFIX`.
    pub(crate) fn of_cluster(&self, cluster: &ClusterId, suffix: &str) -> Option<&Secret> {
        self.candidates(&format!("{}-{suffix}", cluster.name), cluster.namespace.as_deref()).pop()
    }
}

/// The Secrets with this name in exactly this namespace, or if there are none, those that may be in it.
fn best_matches<'a>(secrets: impl Iterator<Item = &'a Secret>, name: &str, namespace: Option<&str>) -> Vec<&'a Secret> {
    let is_match = |secret: &&Secret| secret.name == name && same_namespace(secret.namespace.as_deref(), namespace);
    let (exact, possible): (Vec<_>, _) = secrets.filter(is_match).partition(|it| it.namespace.as_deref() == namespace);
    if exact.is_empty() { possible } else { exact }
}
