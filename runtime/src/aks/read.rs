//! Finds the configurations among the documents, completes them, and has generated code judge them.

use std::path::Path;

use keelgen_aksnodeconfig::aksnodeconfig::v1::Configuration;
use keelgen_aksnodeconfig::{Admit, ProtoJson};
use keelgen_boot::{Origin, Problems};
use keelgen_secrets::Secrets;
use keelgen_support::catalog::Validator;
use keelgen_support::document::{Diagnostic, Document, Severity};
use keelgen_support::proto::Messages;
use keelgen_support::{Problem, UnknownFields, Verdict};
use serde_json::Value;

use super::fill::{self, Clash, Fact};
use super::{AksEra, Node, assign, fields_of, kubelet, lookup};
use crate::Options;
use crate::azure::ManagedCluster;

const CLIENT_SECRET: &str = "auth_config.service_principal_secret";

/// The fields that the rules only warn of, because rendering can fill them in. No node can join without them.
const NEEDED: [&str; 3] = [fill::CA, fill::TOKEN, fill::VERSION];

/// The enums that a node reads. No rule can see a number that has no name.
const ENUMS: [&str; 6] = [
    "bootstrapping_config.bootstrapping_auth_method",
    "cluster_config.load_balancer_config.load_balancer_sku",
    "cluster_config.vm_type",
    "kubelet_config.kubelet_disk_type",
    "network_config.network_plugin",
    "network_config.network_policy",
];

/// A configuration as it was written, which may lack what its cluster or the flags can tell.
pub(crate) struct Draft<'a> {
    document: &'a Document,
    pub origin: Origin,
    /// As much of it as can be read.
    pub(super) config: Configuration,
    /// Its file's name, without the folder and the ending.
    pub name: String,
}

/// What a draft is completed from.
pub(crate) struct Surroundings<'a> {
    pub cluster: Option<&'a ManagedCluster<'a>>,
    pub options: &'a Options,
    pub secrets: &'a Secrets,
}

impl<'a> Draft<'a> {
    /// A configuration has no `kind`, and is known by its fields.
    pub fn all(documents: &'a [Document]) -> Vec<Self> {
        let validator = Messages::new(*Configuration::REGISTRY, &[Configuration::FULL_NAME]).choosy();
        let is_configuration = |value| validator.takes_as(value).is_some_and(|name| name == Configuration::FULL_NAME);
        let lenient = keelgen_support::Options::default().unknown_fields(UnknownFields::Warn).schema_only(true);
        let draft = |(index, document): (usize, &'a Document)| {
            let file = Path::new(document.origin.file());
            let stem = file.extension().and(file.file_stem()).and_then(|stem| stem.to_str());
            let config = Configuration::admit_with(document.value.clone(), &lenient).value.unwrap_or_default();
            // Any line may hold a secret beside the field that is meant.
            Self { document, origin: Origin::document(index).hidden(), config, name: stem.unwrap_or("node").into() }
        };
        documents.iter().enumerate().filter(|(_, document)| is_configuration(&document.value)).map(draft).collect()
    }

    /// Whether only the cluster can tell where the API server is, and does not know yet.
    pub fn awaits_endpoint(&self, around: &Surroundings<'_>) -> bool {
        around.cluster.is_some_and(|cluster| cluster.endpoint().is_none())
            && around.options.endpoint.is_none()
            && self.is_unset(fill::API_SERVER)
    }

    /// What generated code finds goes to `diagnostics`, and the rest to `problems`.
    pub fn complete(
        &self,
        around: &Surroundings<'_>,
        diagnostics: &mut Vec<Diagnostic>,
        problems: &mut Problems,
    ) -> Option<Node> {
        let own_era = AksEra::ALL.iter().copied().find(|era| era.version() == self.config.version);
        let era = around.options.aks_era.or(own_era).unwrap_or(AksEra::August2026);
        let is_moved = own_era.is_some_and(|own| own != era);
        if is_moved && !self.is_unset(CLIENT_SECRET) {
            let message = "is plain text in v0 and base64 in v1, so --aks-era can't change the version; edit both";
            problems.error(&self.place(CLIENT_SECRET), message);
        }
        let mut document = self.document.value.clone();
        document.as_object_mut().map(|fields| fields.remove("@type"));
        let fields = fields_of(&self.config);
        for path in ENUMS.iter().filter(|path| lookup(&fields, path).is_number()) {
            problems.error(&self.place(path), "is a number that names no value, so no node knows it; use a name");
        }
        kubelet::check_encoded_file(self, problems);
        for fact in fill::facts(self, era, around, problems) {
            if self.is_unset(fact.field) || fact.clash == Clash::Overrides {
                assign(&mut document, self.spell(fact.field).0, fact.value);
            } else {
                self.compare(lookup(&fields, fact.field), &fact, problems);
            }
        }
        let admission = keelgen_support::Options::default().unknown_fields(around.options.unknown_fields);
        let Verdict { value, mut report, .. } = Configuration::admit_with(document, &admission);
        let is_needed =
            |problem: &mut Problem| NEEDED.iter().any(|field| plain_name(field) == plain_name(&problem.field));
        report.errors.extend(report.warnings.extract_if(.., is_needed));
        diagnostics.extend(self.document.origin.diagnose(&report));
        let config = value.filter(|_| report.is_valid())?;
        if let Some(cluster) = around.cluster {
            let origin = self.place(fill::VERSION);
            cluster.check_skew(&config.kubernetes_version, &origin, around.options, problems);
        }
        Some(Node { config, era })
    }

    fn compare(&self, own: &Value, fact: &Fact, problems: &mut Problems) {
        let Clash::Reported(severity, source) = &fact.clash else { return };
        // Azure's names ignore case, and a location may have spaces.
        let plain = |value: &Value| value.to_string().to_lowercase().replace(' ', "");
        if !own.is_null() && plain(own) != plain(&fact.value) {
            let outcome = if *severity == Severity::Error { "leave it out, or make them agree" } else { "it is kept" };
            let message = format!("{own} conflicts with {}, from {source}; {outcome}", fact.value);
            problems.add(*severity, &self.place(fact.field), message);
        }
    }

    /// Whether the document has no value at `path`, or protobuf's zero. A value that can't be read is a value.
    pub(super) fn is_unset(&self, path: &str) -> bool {
        match self.written(path) {
            Value::String(text) => text.is_empty() || text.ends_with("_UNSPECIFIED"),
            Value::Array(items) => items.is_empty(),
            value => value.is_null() || *value == 0,
        }
    }

    pub(super) fn written<'p>(&'p self, path: &'p str) -> &'p Value {
        self.spell(path).1
    }

    pub(super) fn place(&self, path: &str) -> Origin {
        self.origin.field(&self.spell(path).0.join("."))
    }

    /// The names of `path` as the document spells them, and the value there. Each field has a JSON name too.
    fn spell<'p>(&'p self, path: &'p str) -> (Vec<&'p str>, &'p Value) {
        let (mut names, mut value) = (Vec::new(), &self.document.value);
        for name in path.split('.') {
            let mut keys = value.as_object().into_iter().flat_map(|fields| fields.keys());
            let key = keys.find(|key| key.eq_ignore_ascii_case(&name.replace('_', ""))).map_or(name, String::as_str);
            names.push(key);
            value = &value[key];
        }
        (names, value)
    }
}

/// A field's name without what tells its spelling in the .proto file from that in JSON.
fn plain_name(name: &str) -> String {
    name.replace('_', "").to_lowercase()
}
