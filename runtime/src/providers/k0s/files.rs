//! The keys of the first controller, and what the user adds: files, a Butane config and a cloud-config.

use keelgen_boot::{Addition, Content, File, Hidden, Origin};
use keelgen_k0s::bootstrap::v1beta2 as api;
use keelgen_secrets::{Algorithm, CA_LIFETIME, KEY_PAIRS};

use super::job::Job;
use super::words;
use crate::common::{each, filled, within};

const DATA_DIRECTORY: &str = "/var/lib/k0s";

impl Job<'_> {
    /// A path in k0s's data directory, which the user's `args` may move.
    pub(super) fn data_file(&mut self, name: &str) -> String {
        let moved = self.config.arguments.value("--data-dir").and_then(|word| {
            let path = words::literal(word).filter(|path| path.starts_with('/'));
            let fault = "--data-dir must be a plain absolute path, as keys and manifests are written below it";
            self.problems.accept(&self.config.origin.field("args"), path.ok_or(fault))
        });
        within(moved.as_deref().unwrap_or(DATA_DIRECTORY), name)
    }

    pub(super) fn pki_files(&mut self) -> Vec<File> {
        let (id, origin) = (&self.node.cluster.id, &self.config.origin);
        if let Some(endpoint) = self.node.endpoint() {
            self.secrets.remember_endpoint(id, endpoint);
        }
        let wanted = KEY_PAIRS.map(|(suffix, purpose, ..)| (suffix, purpose));
        self.problems.accept(origin, self.secrets.make_key_pairs(id, &wanted, Algorithm::default(), CA_LIFETIME));
        let (directory, mut files) = (self.data_file("pki"), Vec::new());
        for (suffix, _, certificate, key) in KEY_PAIRS {
            let Some(Some(pair)) = self.problems.accept(origin, self.secrets.key_pair(id, suffix)) else { continue };
            let private = self.problems.accept(origin, pair.key()).unwrap_or_default().to_owned();
            files.push(File::new(within(&directory, certificate), 0o644, Content::Literal(pair.certificate)));
            files.push(File::new(within(&directory, key), 0o640, Content::Literal(private)));
        }
        files
    }

    pub(super) fn user_files(&mut self) -> Vec<File> {
        let config = self.config;
        each(&config.spec.files, &config.origin, "files").filter_map(|(file, at)| self.user_file(file, at)).collect()
    }

    fn user_file(&mut self, file: &api::File, origin: Origin) -> Option<File> {
        let (bytes, source) = match &file.content_from {
            Some(source) => self.content(source, origin.field("contentFrom"))?,
            None => (file.content.clone()?.into_bytes(), origin.field("content")),
        };
        let content = self.problems.accept(&source, Content::decode(bytes, None, &source))?;
        let mode = filled(&file.permissions).map_or(Ok(0o644), |text| File::parse_mode(&text));
        let mode = self.problems.accept(&origin.field("permissions"), mode)?;
        Some(File { origin, ..File::new(file.path.clone()?, mode, content) })
    }

    /// The value that `source` names, and its place, which is hidden if the value is a Secret's.
    fn content(&mut self, source: &api::ContentSource, origin: Origin) -> Option<(Vec<u8>, Origin)> {
        let namespace = self.node.cluster.id.namespace.as_deref();
        if let Some(api::KeyReference { name, key, .. }) = &source.secret_ref {
            let value = self.secrets.value(name, namespace, key);
            return Some((self.problems.accept(&origin.field("secretRef"), value)?.to_vec(), origin.hidden()));
        }
        let api::KeyReference { name, key, .. } = source.config_map_ref.as_ref()?;
        let value = self.node.inputs.config_map_value(name, namespace, key);
        Some((self.problems.accept(&origin.field("configMapRef"), value)?.into_bytes(), origin))
    }

    pub(super) fn additions(&mut self) -> Vec<Addition> {
        let config = self.config;
        let Some(provisioner) = &config.spec.provisioner else { return Vec::new() };
        let butane = provisioner.ignition.as_ref().map(|ignition| Addition::Butane {
            variant: ignition.variant.as_str().to_owned(),
            version: ignition.version.clone(),
            text: filled(&ignition.additional_config).map(Hidden),
            origin: config.origin.field("provisioner.ignition"),
        });
        let custom = provisioner.custom_user_data_ref.as_ref().and_then(|source| self.custom_user_data(source));
        butane.into_iter().chain(custom).collect()
    }

    fn custom_user_data(&mut self, source: &api::ContentSource) -> Option<Addition> {
        let (bytes, origin) = self.content(source, self.config.origin.field("provisioner.customUserDataRef"))?;
        let text =
            self.problems.accept(&origin, String::from_utf8(bytes).map_err(|_| "names a value that is not text"))?;
        if ["k0smotron_files", "k0smotron_k0s"].iter().any(|name| text.contains(name)) {
            let message = "uses the `k0smotron_` variables of the CloudInitVars gate, which keelgen does not define";
            self.problems.error(&origin, message);
        }
        Some(Addition::CloudConfig(Hidden(text), origin))
    }
}
