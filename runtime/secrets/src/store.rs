//! The Secrets that a run can use, and the source of randomness for new ones.

use std::time::SystemTime;

use keelgen_boot::{ClusterId, Hidden, same_namespace};
use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::secret::Secret;

/// The reason that secrets could not be read, created or saved. The message never contains a secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) String);

impl<T: Into<String>> From<T> for Error {
    fn from(message: T) -> Self {
        Self(message.into())
    }
}

/// The randomness and the time that new secrets are created from. The same entropy gives the same secrets.
#[derive(Clone, Debug)]
pub struct Entropy {
    pub(crate) random: Hidden<ChaCha20Rng>,
    pub(crate) now: SystemTime,
}

impl Entropy {
    /// Every key is derived from `seed`, so outside tests it must be random and never reused.
    pub fn new(seed: [u8; 32], now: SystemTime) -> Self {
        Self { random: Hidden(ChaCha20Rng::from_seed(seed)), now }
    }

    /// The operating system's randomness and clock.
    pub fn system() -> Result<Self, Error> {
        let mut seed = [0; 32];
        getrandom::fill(&mut seed)
            .map_err(|error| Error(format!("can't get random bytes from the system: {error}")))?;
        Ok(Self::new(seed, SystemTime::now()))
    }

    /// An independent generator, so that keys can be created in parallel and in any order.
    pub(crate) fn fork(&mut self) -> ChaCha20Rng {
        ChaCha20Rng::from_rng(&mut self.random.0)
    }
}

/// The Secrets that a run can use. The default is empty, and can't create any.
#[derive(Clone, Debug, Default)]
pub struct Secrets {
    /// From the manifests.
    pub(crate) given: Vec<Secret>,
    /// From the manifests, but unusable until another tool decrypts or fetches them.
    pub(crate) locked: Vec<Secret>,
    /// From the secrets file, oldest first.
    pub(crate) stored: Vec<Secret>,
    pub(crate) made: Vec<Secret>,
    pub(crate) entropy: Option<Entropy>,
    /// Whether new secrets can't be saved. In that case none are created.
    is_read_only: bool,
}

impl Secrets {
    /// Reads the text of a secrets file, which may be empty. Missing secrets will be created from `entropy`.
    pub fn read(text: &str, entropy: Entropy) -> Result<Self, Error> {
        Ok(Self { stored: Secret::read_all(text)?, entropy: Some(entropy), ..Self::default() })
    }

    /// Like [`read`](Self::read), for a source such as a pipe that can't be appended to. A missing secret is an error.
    pub fn read_only(text: &str, entropy: Entropy) -> Result<Self, Error> {
        Ok(Self { is_read_only: true, ..Self::read(text, entropy)? })
    }

    /// The new Secrets as YAML. Append them to the secrets file before using any output.
    pub fn made(&self) -> String {
        self.made.iter().map(|secret| format!("---\n{}", secret.to_yaml())).collect()
    }

    /// The names of the Secrets in [`made`](Self::made) that hold a new CA or signing key.
    pub fn made_keys(&self) -> Vec<String> {
        self.made.iter().filter(|secret| secret.is_key_pair()).map(|secret| secret.name.clone()).collect()
    }

    /// Whether there is a file to save new secrets in.
    pub fn can_make(&self) -> bool {
        self.entropy.is_some() && !self.is_read_only
    }

    /// The entropy for a new secret, or an error if the secret could not be saved.
    pub(crate) fn entropy_for_new_secret(&mut self) -> Result<&mut Entropy, &'static str> {
        match &mut self.entropy {
            Some(_) if self.is_read_only && !self.stored.is_empty() => Err(READ_ONLY),
            Some(entropy) if !self.is_read_only => Ok(entropy),
            _ => Err(NO_FILE),
        }
    }

    /// Whether `end` has passed. This is false if the current time is unknown.
    pub(crate) fn is_past(&self, end: SystemTime) -> bool {
        self.entropy.as_ref().is_some_and(|entropy| end < entropy.now)
    }

    /// All the readable Secrets, from the lowest precedence to the highest.
    pub(crate) fn all(&self) -> impl DoubleEndedIterator<Item = &Secret> {
        self.stored.iter().chain(&self.made).chain(&self.given)
    }

    /// Adds the new Secret `CLUSTER-SUFFIX`, with the entries of `data` that have a value.
    pub(crate) fn add(&mut self, cluster: &ClusterId, suffix: &str, data: &[(&str, Option<&str>)]) {
        let data = data.iter().filter_map(|&(key, value)| Some((key, value?.as_bytes())));
        self.made.push(Secret::of_cluster(cluster, &format!("{}-{suffix}", cluster.name), data));
    }

    /// Creates the Secret `CLUSTER-SUFFIX` with a random UUID as its `value`, unless it already exists.
    pub fn make_uuid(&mut self, cluster: &ClusterId, suffix: &str) -> Result<(), String> {
        if self.of_cluster(cluster, suffix).is_none() {
            let random = &mut self.entropy_for_new_secret()?.random.0;
            let digit = |mark| match mark {
                'x' => char::from_digit(random.next_u32() % 16, 16),
                'y' => char::from_digit(8 + random.next_u32() % 4, 16),
                fixed => Some(fixed),
            };
            let uuid: String = "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".chars().filter_map(digit).collect();
            self.add(cluster, suffix, &[("value", Some(&uuid))]);
        }
        Ok(())
    }

    /// The cluster with this `NAME` or `NAMESPACE/NAME`, or the only cluster if `name` is `None`.
    pub(crate) fn cluster(&self, name: Option<&str>) -> Result<ClusterId, String> {
        let mut clusters: Vec<_> = self.all().filter_map(Secret::cluster).collect();
        clusters.sort();
        clusters.dedup_by(|a, b| a.name == b.name && same_namespace(a.namespace.as_deref(), b.namespace.as_deref()));
        let full = |id: &ClusterId| id.namespace.iter().map(|space| format!("{space}/")).collect::<String>() + &id.name;
        let choices = clusters.iter().map(full).collect::<Vec<_>>().join(", ");
        clusters.retain(|id| name.is_none_or(|name| id.name == name || full(id) == name));
        match clusters.as_slice() {
            [only] => Ok(only.clone()),
            _ if choices.is_empty() => Err("the secrets file holds no cluster; render its init node first".into()),
            _ => Err(format!("choose a cluster with --cluster-name; the secrets file holds {choices}")),
        }
    }
}

pub(crate) const NO_FILE: &str = "there is no file to keep new secrets in; give --secrets FILE";
const READ_ONLY: &str = "new secrets cannot be written to a pipe or a device; give --secrets a regular file";
