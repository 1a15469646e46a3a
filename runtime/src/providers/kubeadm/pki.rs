//! The certificates and keys of a control plane node.

use std::time::Duration;

use keelgen_boot::{Content, File, Role};
use keelgen_secrets::{Algorithm, CA_LIFETIME, KEY_PAIRS, KeyPair};

use super::job::Job;
use crate::common::{filled, within};

const DEFAULT_DIRECTORY: &str = "/etc/kubernetes/pki";

impl Job<'_> {
    pub(super) fn pki_files(&mut self) -> Vec<File> {
        let cluster = self.config.spec.cluster_configuration.clone().unwrap_or_default();
        let external = cluster.etcd.and_then(|etcd| etcd.external);
        let is_ours = |suffix: &str| suffix != "etcd" || external.is_none();
        if self.node.role == Role::Init {
            let wanted: Vec<_> = KEY_PAIRS.iter().filter(|it| is_ours(it.0)).map(|it| (it.0, it.1)).collect();
            let algorithm = cluster.encryption_algorithm.and_then(|name| name.as_str().parse::<Algorithm>().ok());
            let days = cluster.ca_certificate_validity_period_days.and_then(|days| u64::try_from(days).ok());
            let lifetime = days.filter(|days| *days > 0).map_or(CA_LIFETIME, |days| Duration::from_secs(days * 86_400));
            let id = &self.node.cluster.id;
            let made = self.secrets.make_key_pairs(id, &wanted, algorithm.unwrap_or_default(), lifetime);
            if self.problems.accept(&self.config.origin, made).is_none() {
                return Vec::new();
            }
        }

        let directory = filled(&cluster.certificates_dir).unwrap_or(DEFAULT_DIRECTORY.to_owned());
        let mut files = Vec::new();
        for (suffix, _, certificate, key) in KEY_PAIRS {
            if let Some(etcd) = external.as_ref().filter(|_| !is_ours(suffix)) {
                self.add_pair(suffix, &etcd.ca_file, None, &mut files);
            } else {
                self.add_pair(suffix, &within(&directory, certificate), Some(&within(&directory, key)), &mut files);
            }
        }
        if let Some(etcd) = &external {
            self.add_pair("apiserver-etcd-client", &etcd.cert_file, Some(&etcd.key_file), &mut files);
        }
        files
    }

    fn add_pair(&mut self, suffix: &str, certificate: &str, key: Option<&str>, files: &mut Vec<File>) {
        // External etcd may be reached without TLS.
        if certificate.is_empty() {
            return;
        }
        let is_external = key.is_none() || KEY_PAIRS.iter().all(|pair| pair.0 != suffix);
        let Some(pair) = self.key_pair(suffix, is_external) else { return };
        files.push(File::new(certificate, 0o640, Content::Literal(pair.certificate.clone())));
        if let Some((path, pem)) =
            key.and_then(|path| Some((path, self.problems.accept(&self.config.origin, pair.key())?)))
        {
            files.push(File::new(path, 0o600, Content::Literal(pem.to_owned())));
        }
    }

    /// The Secret `CLUSTER-SUFFIX`, or an error that names it.
    pub(super) fn key_pair(&mut self, suffix: &str, is_external: bool) -> Option<KeyPair> {
        let advice = match is_external {
            true => "external etcd needs it, so add it to the inputs",
            false => "a join cannot make its own, so render the init node first and give the same --secrets FILE",
        };
        self.problems.accept(&self.config.origin, self.secrets.required_key_pair(&self.node.cluster.id, suffix, advice))
    }
}
