//! The file that `k8s bootstrap` and `k8s join-cluster` read.

use keelgen_boot::{Role, yaml};
use keelgen_capi::objects::NetworkRanges;
use keelgen_ck8s::bootstrap::v1beta2 as api;
use keelgen_secrets::{Algorithm, CA_LIFETIME, CLIENT_CA, Purpose};
use serde_json::{Map, Value, json};

use super::job::{Ck8s, Configuration, FIELDS, Job};
use super::tokens;
use crate::common::{filled, items};

/// Maps are merged, lists are joined, and any other value is replaced. A null is a value, as in an argument map.
pub(super) fn merge(known: &mut Value, added: Value) {
    match (known, added) {
        (Value::Object(known), Value::Object(added)) => {
            for (key, value) in added {
                merge(known.entry(key).or_insert(Value::Null), value);
            }
        }
        (Value::Array(known), Value::Array(added)) => {
            for item in added {
                if !known.contains(&item) {
                    known.push(item);
                }
            }
        }
        (known, added) => *known = added,
    }
}

/// A map without the entries that are unset or empty.
fn set<const N: usize>(entries: [(&str, Value); N]) -> Value {
    let is_set = |value: &Value| ![json!(null), json!(""), json!([]), json!({})].contains(value);
    entries.into_iter().filter(|(_, value)| is_set(value)).collect()
}

/// The argument maps that `role` reads, with the nulls that the user wrote in them.
fn arguments(manifest: &Ck8s, role: Role) -> Map<String, Value> {
    let (spec, mut maps) = (json!(manifest.spec), Map::new());
    for (field, readers, key) in FIELDS {
        let Some(key) = key.filter(|_| field.ends_with("Args") && readers.contains(&role)) else { continue };
        let written = manifest.written.keys(&manifest.origin.field(field));
        let mut all: Map<_, _> = written.map(|name| (name.clone(), Value::Null)).collect();
        let admitted = field.split('.').fold(&spec, |value, name| &value[name]);
        all.extend(admitted.as_object().cloned().unwrap_or_default());
        if !all.is_empty() {
            maps.insert(key.to_owned(), all.into());
        }
    }
    maps
}

impl Job<'_> {
    pub(super) fn configuration(&mut self, manifest: &Ck8s) -> Configuration {
        let (spec, role) = (&manifest.spec, self.node.role);
        if role == Role::Init
            && let Some(given) = self.given(manifest)
        {
            return given;
        }
        let control_plane = spec.control_plane.clone().unwrap_or_default();
        let mut document = arguments(manifest, role).into();
        if role != Role::Worker {
            merge(&mut document, set([("extra-sans", self.names(&control_plane).into())]));
        }
        let cluster = self.cluster_wide(&control_plane);
        if role == Role::Init {
            merge(&mut document, self.cluster(&spec.init_config.clone().unwrap_or_default(), &control_plane));
            merge(&mut document, self.authorities().unwrap_or(json!({})));
            merge(&mut document, cluster.clone());
            if cluster["datastore-type"] == "external" {
                merge(&mut document, self.external_datastore(&control_plane).unwrap_or(json!({})));
            }
        }
        Configuration::Generated { node: document, cluster }
    }

    fn given(&mut self, manifest: &Ck8s) -> Option<Configuration> {
        let config = manifest.spec.bootstrap_config.as_ref()?;
        let origin = self.origin.field("bootstrapConfig").hidden();
        let (bytes, place) = self.content(&config.content, config.content_from.as_ref(), &origin)?;
        let text = self.problems.accept(&place, String::from_utf8(bytes).map_err(|_| "is not text"))?;
        if text.is_empty() {
            return None;
        }
        let given = yaml::parse(&text).ok();
        for (field, readers, key) in FIELDS {
            if let Some(key) = key
                && readers.contains(&Role::Init)
                && manifest.has(field)
                && given.as_ref().is_some_and(|given| given.get(key).is_none())
            {
                let message = format!(
                    "would not reach the first node, whose configuration `bootstrapConfig` replaces; add `{key}` \
                     there, or write /capi/etc/extra-config.yaml in its place"
                );
                self.problems.error(&self.origin.field(field), message);
            }
        }
        let message = "replaces the first node's whole configuration, so it gets no generated CAs, certificate names, \
                       address ranges, features or arguments; to add to those, write /capi/etc/extra-config.yaml";
        self.problems.warn(&origin, message);
        Some(Configuration::Given(text, place))
    }

    /// The names that the API server's certificate must have.
    fn names(&mut self, control_plane: &api::ControlPlaneConfig) -> Vec<String> {
        let mut names = items(&control_plane.extra_sans).to_vec();
        if self.node.role == Role::ControlPlane {
            names.push(tokens::issued_for(self.name, self.node).to_owned());
        }
        if let Some(endpoint) = &self.node.cluster.endpoint {
            names.push(endpoint.host().to_owned());
        } else {
            let message = "the cluster has no endpoint, so no certificate names its host; give --endpoint HOST:PORT";
            self.problems.warn(self.origin, message);
        }
        names
    }

    fn cluster(&self, init: &api::InitConfig, control_plane: &api::ControlPlaneConfig) -> Value {
        let network = &self.node.cluster.network;
        let feature = |enabled: Option<bool>| set([("enabled", json!(enabled))]);
        let dns = [("enabled", json!(init.enable_default_dns)), ("cluster-domain", json!(network.service_domain))];
        let features = set([
            ("network", feature(init.enable_default_network)),
            ("dns", set(dns)),
            ("local-storage", feature(init.enable_default_local_storage)),
            ("metrics-server", feature(init.enable_default_metrics_server)),
            ("load-balancer", feature(init.enable_default_load_balancer)),
            ("gateway", feature(init.enable_default_gateway)),
            ("ingress", feature(init.enable_default_ingress)),
            ("cloud-provider", json!(control_plane.cloud_provider)),
            ("annotations", json!(init.annotations)),
        ]);
        let ranges = |ranges: &Option<NetworkRanges>| json!(ranges.as_ref().map(|it| items(&it.cidr_blocks).join(",")));
        set([
            ("cluster-config", features),
            ("pod-cidr", ranges(&network.pods)),
            ("service-cidr", ranges(&network.services)),
        ])
    }

    fn authorities(&mut self) -> Option<Value> {
        let wanted = [("ca", Purpose::Authority), (CLIENT_CA, Purpose::Authority)];
        let cluster = self.node.cluster;
        let made = self.secrets.make_key_pairs(&cluster.id, &wanted, Algorithm::Rsa2048, CA_LIFETIME);
        self.problems.accept(self.origin, made)?;
        if let Some(endpoint) = &cluster.endpoint {
            self.secrets.remember_endpoint(&cluster.id, endpoint);
        }
        let (server, client) = (self.key_pair("ca", true), self.key_pair(CLIENT_CA, true));
        let ([server_crt, server_key], [crt, key]) = server.zip(client)?;
        Some(json!({"ca-crt": server_crt, "ca-key": server_key, "client-ca-crt": crt, "client-ca-key": key}))
    }

    fn cluster_wide(&self, control_plane: &api::ControlPlaneConfig) -> Value {
        let is_built_in = filled(&control_plane.datastore_type).is_none_or(|kind| kind == "etcd");
        set([
            ("secure-port", json!(self.node.cluster.network.api_server_port.filter(|port| *port != 0))),
            ("control-plane-taints", json!(control_plane.node_taints)),
            ("datastore-type", json!(if is_built_in { "etcd" } else { "external" })),
            ("etcd-port", json!(control_plane.etcd_port.filter(|_| is_built_in))),
            ("etcd-peer-port", json!(control_plane.etcd_peer_port.filter(|_| is_built_in))),
        ])
    }

    fn external_datastore(&mut self, control_plane: &api::ControlPlaneConfig) -> Option<Value> {
        let servers = self.servers(control_plane.datastore_servers_secret_ref.as_ref());
        let (authority, client) = (self.key_pair("etcd", false), self.key_pair("apiserver-etcd-client", true));
        let ([authority, _], [certificate, key]) = authority.zip(client)?;
        Some(json!({
            "datastore-servers": servers?,
            "datastore-ca-crt": authority,
            "datastore-client-crt": certificate,
            "datastore-client-key": key,
        }))
    }

    fn servers(&mut self, reference: Option<&api::SecretReference>) -> Option<Vec<String>> {
        let origin = self.origin.field("controlPlane.datastoreServersSecretRef");
        let missing = "an external datastore needs the `name` and `key` of its servers' URLs";
        let reference = reference.and_then(|it| Some((&it.name, filled(&it.key)?)));
        let (name, key) = self.problems.accept(&origin, reference.ok_or(missing))?;
        let value = self.secrets.value(name, self.node.cluster.id.namespace.as_deref(), &key);
        let text = String::from_utf8_lossy(self.problems.accept(&origin, value)?);
        let servers: Vec<_> = text.split(',').map(str::trim).filter(|url| !url.is_empty()).map(Into::into).collect();
        if servers.is_empty() {
            self.problems.error(&origin, format!("{key:?} of the Secret {name:?} lists no server"));
        }
        Some(servers).filter(|servers| !servers.is_empty())
    }

    /// The certificate of the Secret `CLUSTER-SUFFIX`, and its key if that is wanted.
    fn key_pair(&mut self, suffix: &str, with_key: bool) -> Option<[String; 2]> {
        let advice = "an external datastore needs it among the inputs";
        let pair =
            self.problems.accept(self.origin, self.secrets.required_key_pair(&self.node.cluster.id, suffix, advice))?;
        let key = if with_key { self.problems.accept(self.origin, pair.key())?.to_owned() } else { String::new() };
        Some([pair.certificate, key])
    }
}
