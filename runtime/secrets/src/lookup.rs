//! Finds the Secret that a name stands for.

use keelgen_boot::{ClusterId, Origin, Problems, same_namespace};

use crate::secret::Secret;
use crate::store::Secrets;

impl Secrets {
    /// Takes the Secrets of the manifests, each with its place, and reports those that contradict the secrets file.
    pub fn give(&mut self, given: &[(Secret, Origin)], problems: &mut Problems) {
        (self.locked, self.given) = given.iter().map(|(secret, _)| secret.clone()).partition(Secret::is_locked);
        for (secret, origin) in given {
            let kept = best_matches(self.kept.iter(), &secret.name, secret.namespace.as_deref());
            if kept.is_empty() || kept.iter().any(|kept| kept.agrees_with(secret)) {
                continue;
            }
            let clash =
                format!("the input has the Secret {:?}, and the secrets file holds a different one", secret.name);
            if kept.iter().any(|kept| kept.is_key_pair()) {
                // Nodes and kubeconfigs that were made from the file would not trust those made from the input.
                problems.error(origin, format!("{clash}; remove one of them, or give another --secrets FILE"));
            } else {
                problems.warn(origin, format!("{clash}; the input's is used"));
            }
        }
    }

    /// The input beats the file, and a Secret that can be read beats one that is locked.
    fn candidates(&self, name: &str, namespace: Option<&str>) -> Vec<&Secret> {
        let mut found = best_matches(self.given.iter(), name, namespace);
        if found.is_empty() {
            found = best_matches(self.kept.iter().chain(&self.made), name, namespace);
        }
        if found.is_empty() {
            found = best_matches(self.locked.iter(), name, namespace);
        }
        found
    }

    /// The Secret of that name, if there is one. Several that differ are an error.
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

/// The Secrets of that name in the very namespace, or if there are none, those that may be in it.
fn best_matches<'a>(secrets: impl Iterator<Item = &'a Secret>, name: &str, namespace: Option<&str>) -> Vec<&'a Secret> {
    let is_meant = |secret: &&Secret| secret.name == name && same_namespace(secret.namespace.as_deref(), namespace);
    let (exact, possible): (Vec<_>, _) = secrets.filter(is_meant).partition(|it| it.namespace.as_deref() == namespace);
    if exact.is_empty() { possible } else { exact }
}
