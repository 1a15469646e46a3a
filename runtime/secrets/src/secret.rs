//! A Kubernetes Secret whose values have been decoded.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use keelgen_boot::{ClusterId, Hidden, same_namespace, yaml};
use keelgen_capi::objects as capi;
use keelgen_support::document::{Diagnostic, Document, Source};
use keelgen_support::{Admit, Path};
use serde_json::{Value, json};

/// The label that names the cluster that an object belongs to.
pub const CLUSTER_LABEL: &str = "cluster.x-k8s.io/cluster-name";

pub(crate) const ENDPOINT: &str = "endpoint";
pub(crate) const INIT_NODE: &str = "init-node";

/// A Kubernetes Secret with decoded values.
#[derive(Clone, Debug)]
pub struct Secret {
    pub(crate) name: String,
    pub(crate) namespace: Option<String>,
    cluster: Option<String>,
    data: Hidden<BTreeMap<String, Vec<u8>>>,
    /// The keys whose values are not valid base64. This is an error only when such a key is used.
    malformed: Vec<String>,
    /// The reason that values are missing, if another tool must decrypt or fetch them.
    lock: Option<&'static str>,
}

/// The end of a message about something that SOPS has encrypted.
pub const SOPS: &str = "is encrypted with SOPS; give the output of `sops --decrypt` in its place";

/// Whether a value is one that SOPS has encrypted.
pub fn is_ciphertext(text: &str) -> bool {
    text.starts_with("ENC[AES256_GCM,")
}

impl Secret {
    /// A Secret that belongs to `cluster`.
    pub fn of_cluster<'a>(
        cluster: &ClusterId,
        name: &str,
        data: impl IntoIterator<Item = (&'a str, &'a [u8])>,
    ) -> Self {
        Self {
            name: name.to_owned(),
            namespace: cluster.namespace.clone(),
            cluster: Some(cluster.name.clone()),
            data: Hidden(data.into_iter().map(|(key, value)| (key.to_owned(), value.to_vec())).collect()),
            malformed: Vec::new(),
            lock: None,
        }
    }

    /// A placeholder for the Secret that a controller would create from a SealedSecret or an ExternalSecret.
    pub fn promised(name: &str, namespace: Option<String>) -> Self {
        let lock =
            Some("is only described by a SealedSecret or an ExternalSecret; add the Secret itself to the inputs");
        Self { name: name.to_owned(), namespace, cluster: None, data: Hidden::default(), malformed: Vec::new(), lock }
    }

    /// Reads a Secret's manifest. The error never quotes a value.
    pub fn read(document: &Value) -> Result<Self, String> {
        let secret = capi::Secret::admit(document.clone())
            .map_err(|_| "a Secret's name, labels, `data` and `stringData` must hold strings")?;
        let metadata = secret.metadata.unwrap_or_default();
        let name = metadata.name.unwrap_or_default();
        let [mut encoded, mut plain] = [secret.data, secret.string_data].map(Option::unwrap_or_default);
        let lock = encoded.values().chain(plain.values()).any(|text| is_ciphertext(text)).then_some(SOPS);
        encoded.retain(|key, text| !is_ciphertext(plain.get(key).unwrap_or(text)));
        plain.retain(|_, text| !is_ciphertext(text));
        let (mut data, mut malformed) = (BTreeMap::new(), Vec::new());
        for (key, text) in encoded {
            match BASE64_STANDARD.decode(text.replace(['\r', '\n'], "")) {
                Ok(value) => _ = data.insert(key, value),
                Err(_) => malformed.push(key),
            }
        }
        data.extend(plain.into_iter().map(|(key, text)| (key, text.into_bytes())));
        Ok(Self {
            name,
            namespace: metadata.namespace.filter(|namespace| !namespace.is_empty()),
            cluster: metadata.labels.unwrap_or_default().remove(CLUSTER_LABEL),
            data: Hidden(data),
            malformed,
            lock,
        })
    }

    /// Whether this is the Secret `CLUSTER-SUFFIX`.
    pub(crate) fn is_of(&self, cluster: &ClusterId, suffix: &str) -> bool {
        self.name == format!("{}-{suffix}", cluster.name)
            && same_namespace(self.namespace.as_deref(), cluster.namespace.as_deref())
    }

    /// Whether this is a record about the init node, which a later Secret of the same name replaces.
    pub fn is_record(&self) -> bool {
        self.cluster().is_some_and(|cluster| is_record_of(&cluster.name, &self.name))
    }

    /// Whether another tool must decrypt or fetch its values first.
    pub fn is_locked(&self) -> bool {
        self.lock.is_some()
    }

    /// Whether it holds a CA, or the key that signs service account tokens.
    pub fn is_key_pair(&self) -> bool {
        self.cluster().is_some() && self.data.0.contains_key("tls.crt")
    }

    /// The reason that an API server would reject it, if any.
    pub fn fault(&self) -> Option<String> {
        self.malformed.first().map(|key| self.not_base64(key))
    }

    fn not_base64(&self, key: &str) -> String {
        format!("{key:?} of the Secret {:?} is not base64", self.name)
    }

    /// Reads a secrets file. Anything but Secrets is an error, so that nothing is appended to an unrelated file.
    pub fn read_all(text: &str) -> Result<Vec<Self>, String> {
        let read = |document: Result<Document, Diagnostic>| {
            // The parser's message is dropped, because it may quote the file.
            let document = document.map_err(|error| {
                let help = error.help.map(|help| format!("; {help}")).unwrap_or_default();
                format!("line {} is not YAML{help}", error.location.map_or(1, |location| location.line))
            })?;
            let secret = match document.kind() {
                _ if document.value["sops"].is_object() => Err(format!("the file {SOPS}")),
                "Secret" => Self::read(&document.value),
                _ => Err("not a Secret".into()),
            };
            let secret = secret.and_then(|secret| secret.fault().map_or(Ok(secret), Err));
            secret.map_err(|error| format!("line {}: {error}", document.origin.locate(&Path::default()).line))
        };
        Source::new("secrets", text).documents().map(read).collect()
    }

    /// The cluster that this Secret belongs to.
    pub fn cluster(&self) -> Option<ClusterId> {
        let name = self.cluster.as_deref().or(self.name.strip_suffix("-ca"))?;
        Some(ClusterId { name: name.to_owned(), namespace: self.namespace.clone() })
    }

    /// Whether every key that both Secrets have has the same value in both.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.data.0.iter().all(|(key, value)| other.data.0.get(key).is_none_or(|theirs| theirs == value))
    }

    /// Whether `later` is a valid update of this Secret. The secrets file is append-only, so an update is a second
    /// copy.
    pub fn is_continued_by(&self, later: &Self) -> bool {
        self.is_record() || self.data.0.iter().all(|(key, value)| later.data.0.get(key) == Some(value))
    }

    /// Its keys and their decoded values.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.data.0.iter().map(|(key, value)| (key.as_str(), value.as_slice()))
    }

    pub(crate) fn get(&self, key: &str) -> Result<&[u8], String> {
        if self.malformed.iter().any(|malformed| malformed == key) {
            return Err(self.not_base64(key));
        }
        self.data.0.get(key).map(Vec::as_slice).ok_or_else(|| {
            let keys: Vec<_> = self.data.0.keys().collect();
            let reason = self.lock.map_or_else(|| format!("has no key {key:?}, only {keys:?}"), str::to_owned);
            format!("the Secret {:?} {reason}", self.name)
        })
    }

    pub(crate) fn text(&self, key: &str) -> Result<&str, String> {
        str::from_utf8(self.get(key)?).map_err(|_| format!("{key:?} of the Secret {:?} is not text", self.name))
    }

    /// The Secret as a manifest.
    pub fn to_yaml(&self) -> String {
        let data: BTreeMap<_, _> =
            self.data.0.iter().map(|(key, value)| (key, BASE64_STANDARD.encode(value))).collect();
        let mut metadata = json!({"name": self.name, "labels": {CLUSTER_LABEL: self.cluster}});
        if let Some(namespace) = &self.namespace {
            metadata["namespace"] = json!(namespace);
        }
        yaml::to_string(&json!({
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": metadata,
            "type": "cluster.x-k8s.io/secret",
            "data": data,
        }))
    }
}

/// Whether the Secret `name` is a record about the init node of `cluster`.
pub(crate) fn is_record_of(cluster: &str, name: &str) -> bool {
    matches!(name.strip_prefix(cluster).and_then(|rest| rest.strip_prefix('-')), Some(ENDPOINT | INIT_NODE))
}
