//! Completes a node's configuration from its era, the flags, the secrets and its cluster.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use keelgen_aksnodeconfig::aksnodeconfig::v1::{
    self as api, Configuration, LoadBalancerSku, NetworkPlugin, NetworkPolicy, VmType,
};
use keelgen_boot::{ClusterId, Origin, Problems, Role};
use keelgen_secrets::Secrets;
use keelgen_support::document::Severity;

use super::cluster::{ManagedCluster, Pool, without_v};
use super::kubelet;
use crate::common::{Manifest, Node, Registration, filled};
use crate::options::{AksEra, Options};

const VERSION: &str = "kubernetes_version";

/// The fields that the rules only warn of, because rendering can fill them in. No node can join without them.
const REQUIRED: [&str; 3] = ["kubernetes_ca_cert", "bootstrapping_config.tls_bootstrapping_token", VERSION];

/// The labels by which a node names its pool.
const POOL_LABELS: [&str; 2] = ["kubernetes.azure.com/agentpool", "agentpool"];

/// The only port on which a node looks for the API server.
const PORT: i64 = 443;

/// A field of a configuration, and its path. The messages that contain it are created if they are missing.
macro_rules! field {
    ($config:ident.$first:ident $(.$next:ident)*) => {
        (&mut $config.$first$(.get_or_insert_default().$next)*, concat!(stringify!($first) $(, ".", stringify!($next))*))
    };
}

type Field<'a, T> = (&'a mut T, &'a str);

/// The completed configuration and its era, if it is valid.
pub(super) fn complete(
    manifest: &Manifest<Configuration>,
    cluster: Option<&ManagedCluster>,
    node: &Node<'_>,
    secrets: &Secrets,
    problems: &mut Problems,
) -> Option<(Configuration, AksEra)> {
    let (mut config, options) = (manifest.spec.clone(), node.options);
    let mut filler = Filler { manifest, options, problems };
    let era = filler.era(&mut config);
    filler.check_enums(config.clone());
    kubelet::check_encoded_file(manifest, filler.problems);
    filler.add_flags(&mut config);
    // A configuration does not say which cluster it belongs to, so only the Secrets of a named cluster are used.
    let named = options.cluster_name.as_deref().map(|name| ClusterId::named(Some(name)));
    if let Some(id) = cluster.map(|cluster| &cluster.cluster_id).or(named.as_ref()) {
        filler.add_secrets(&mut config, id, secrets);
    }
    let mut registration = &Registration::default();
    if let Some(cluster) = cluster {
        filler.add_cluster(&mut config, cluster);
        filler.add_dns(&mut config, cluster, era);
        let pool = filler.pool(cluster);
        filler.add_pool(&mut config, cluster, pool);
        registration = pool.and_then(|pool| pool.owner.as_ref()).map_or(registration, |owner| &owner.registration);
    }
    kubelet::add_flags(config.kubelet_config.get_or_insert_default(), manifest, registration);

    let config = manifest.written.admit_completed(&config, &REQUIRED, problems)?;
    let limit = cluster.and_then(ManagedCluster::version);
    node.check_skew(&config.kubernetes_version, limit.as_ref(), &manifest.protobuf_field(VERSION), problems);
    Some((config, era))
}

struct Filler<'a> {
    manifest: &'a Manifest<Configuration>,
    options: &'a Options,
    problems: &'a mut Problems,
}

/// What a value that differs from the user's own is reported as, and the text that names its source.
type Source = (Severity, String);

impl Filler<'_> {
    /// Gives an empty field `value`. If the field has another value, that is kept and reported.
    fn fill(&mut self, (own, path): Field<'_, String>, value: &str, source: Source) {
        if own.is_empty() {
            value.clone_into(own);
        }
        self.compare(&format!("{own:?}"), path, &format!("{value:?}"), source);
    }

    /// The same for an enum. `name` gives the name of one of its values.
    fn fill_enum<E>(&mut self, field: Field<'_, i32>, value: Option<E>, name: fn(&E) -> &'static str, source: Source)
    where
        E: TryFrom<i32> + Into<i32>,
    {
        let (own, path) = field;
        match (value, E::try_from(*own)) {
            (Some(value), _) if *own == 0 => *own = value.into(),
            (Some(value), Ok(own)) => {
                self.compare(&format!("{:?}", name(&own)), path, &format!("{:?}", name(&value)), source)
            }
            _ => {}
        }
    }

    fn compare(&mut self, own: &str, field: &str, value: &str, (severity, source): Source) {
        // Azure's names ignore case, and a location may have spaces.
        let plain = |text: &str| text.to_lowercase().replace(' ', "");
        if plain(own) != plain(value) {
            let outcome = if severity == Severity::Error { "leave it out, or make them agree" } else { "it is kept" };
            let message = format!("{own} conflicts with {value}, from {source}; {outcome}");
            self.problems.add(severity, &self.manifest.protobuf_field(field), message);
        }
    }

    fn era(&mut self, config: &mut Configuration) -> AksEra {
        let version = |era| if era == AksEra::January2025 { "v0" } else { "v1" };
        let own = AksEra::ALL.iter().copied().find(|era| version(*era) == config.version);
        let era = self.options.aks_era.or(own).unwrap_or(AksEra::August2026);
        let has_secret = config.auth_config.as_ref().is_some_and(|it| !it.service_principal_secret.is_empty());
        if has_secret && own.is_some_and(|own| own != era) {
            let message = "is plain text in v0 and base64 in v1, so --aks-era can't change the version; edit both";
            self.problems.error(&self.manifest.protobuf_field("auth_config.service_principal_secret"), message);
        }
        if config.version.is_empty() || self.options.aks_era.is_some() {
            config.version = version(era).to_owned();
        }
        era
    }

    /// Checks the enums that a node reads, which protobuf lets hold any number.
    fn check_enums(&mut self, mut config: Configuration) {
        self.check_enum::<api::BootstrappingAuthMethod>(field!(config.bootstrapping_config.bootstrapping_auth_method));
        self.check_enum::<LoadBalancerSku>(field!(config.cluster_config.load_balancer_config.load_balancer_sku));
        self.check_enum::<VmType>(field!(config.cluster_config.vm_type));
        self.check_enum::<api::KubeletDisk>(field!(config.kubelet_config.kubelet_disk_type));
        self.check_enum::<NetworkPlugin>(field!(config.network_config.network_plugin));
        self.check_enum::<NetworkPolicy>(field!(config.network_config.network_policy));
    }

    fn check_enum<E: TryFrom<i32>>(&mut self, (number, path): Field<'_, i32>) {
        if E::try_from(*number).is_err() {
            let message = "is a number that names no value, so no node knows it; use a name";
            self.problems.error(&self.manifest.protobuf_field(path), message);
        }
    }

    fn check_port(&mut self, port: i64, origin: &Origin) {
        if port != PORT {
            self.problems.error(origin, format!("an AKS node reaches the API server on port {PORT}, not {port}"));
        }
    }

    fn add_flags(&mut self, config: &mut Configuration) {
        if let Some(version) = &self.options.kubernetes_version {
            config.kubernetes_version = without_v(&version.to_string()).to_owned();
        }
        if let Some(endpoint) = &self.options.endpoint {
            self.check_port(endpoint.port().into(), &Origin::default());
            config.api_server_config.get_or_insert_default().api_server_name = endpoint.host().to_owned();
        }
        if let Some(token) = &self.options.join_token {
            *field!(config.bootstrapping_config.tls_bootstrapping_token).0 = Some(token.reveal().to_owned());
        }
    }

    fn add_secrets(&mut self, config: &mut Configuration, id: &ClusterId, secrets: &Secrets) {
        let origin = &self.manifest.origin;
        if config.kubernetes_ca_cert.is_empty()
            && let Some(Some(ca)) = self.problems.accept(origin, secrets.key_pair(id, "ca"))
        {
            config.kubernetes_ca_cert = BASE64_STANDARD.encode(ca.certificate);
        }
        let own = config.bootstrapping_config.as_ref().and_then(|it| filled(&it.tls_bootstrapping_token));
        if own.is_none() && self.options.join_token.is_none() {
            let token = secrets.token(id, Role::Worker, self.problems);
            if let Some(Some(token)) = self.problems.accept(origin, token) {
                *field!(config.bootstrapping_config.tls_bootstrapping_token).0 = Some(token.reveal().to_owned());
            }
        }
    }

    /// A node that differs from its cluster in one of these cannot be part of it.
    fn add_cluster(&mut self, config: &mut Configuration, cluster: &ManagedCluster) {
        let (spec, source) =
            (&cluster.spec, |field: &str| (Severity::Error, format!("spec.{field} of {}", cluster.id)));
        self.fill(field!(config.cluster_config.location), &spec.location, source("location"));
        if let Some(id) = &spec.subscription_id {
            self.fill(field!(config.auth_config.subscription_id), id, source("subscriptionID"));
        }
        let own = field!(config.cluster_config.resource_group);
        self.fill(own, spec.node_resource_group_name.as_deref().unwrap_or_default(), source("nodeResourceGroupName"));
        let own = field!(config.cluster_config.cluster_network_config.vnet_resource_group);
        let (group, field) = cluster.network_group();
        self.fill(own, group, source(field));
        if let Some((network, subnet)) = cluster.network_names() {
            let own = field!(config.cluster_config.cluster_network_config.vnet_name);
            self.fill(own, network, source("virtualNetwork.name"));
            let own = field!(config.cluster_config.cluster_network_config.subnet);
            self.fill(own, subnet, source("virtualNetwork.subnet.name"));
        }
        if let Some(plugin) = &spec.network_plugin {
            let value = NetworkPlugin::from_str_name(&format!("NETWORK_PLUGIN_{plugin}").to_uppercase());
            let own = field!(config.network_config.network_plugin);
            self.fill_enum(own, value, NetworkPlugin::as_str_name, source("networkPlugin"));
        }
        if let Some(policy) = &spec.network_policy {
            let value = NetworkPolicy::from_str_name(&format!("NETWORK_POLICY_{policy}").to_uppercase());
            let own = field!(config.network_config.network_policy);
            self.fill_enum(own, value, NetworkPolicy::as_str_name, source("networkPolicy"));
        }
        if let Some(sku) = &spec.load_balancer_sku {
            let value = LoadBalancerSku::from_str_name(&format!("LOAD_BALANCER_SKU_{sku}").to_uppercase());
            let own = field!(config.cluster_config.load_balancer_config.load_balancer_sku);
            self.fill_enum(own, value, LoadBalancerSku::as_str_name, source("loadBalancerSKU"));
        }
        if let Some((host, port)) = cluster.endpoint().filter(|_| self.options.endpoint.is_none()) {
            self.check_port(port.into(), &cluster.origin.field("spec.controlPlaneEndpoint.port"));
            let own = field!(config.api_server_config.api_server_name);
            self.fill(own, host, source("controlPlaneEndpoint.host"));
        }
    }

    fn add_dns(&mut self, config: &mut Configuration, cluster: &ManagedCluster, era: AksEra) {
        let address = cluster.addresses(self.problems).effective_dns().to_string();
        let source = |severity| (severity, format!("the DNS service of {}", cluster.id));
        if era == AksEra::August2026 {
            let own = field!(config.cluster_config.cluster_network_config.core_dns_service_ip);
            self.fill(own, &address, source(Severity::Error));
        }
        // A kubelet may rightly point its pods at a cache on the node. Its flag overrides its file.
        let kubelet = config.kubelet_config.get_or_insert_default();
        let has_flag = kubelet.kubelet_flags.get("--cluster-dns").is_some_and(|flag| !flag.is_empty());
        if let Some(file) = kubelet.kubelet_config_file_config.as_mut().filter(|_| !has_flag) {
            if file.cluster_dns.is_empty() {
                file.cluster_dns.push(address.clone());
            }
            let (own, path) =
                (format!("{:?}", file.cluster_dns), "kubelet_config.kubelet_config_file_config.cluster_dns");
            self.compare(&own, path, &format!("{:?}", [address]), source(Severity::Warning));
        } else {
            let own = kubelet.kubelet_flags.entry("--cluster-dns".to_owned()).or_default();
            self.fill((own, "kubelet_config.kubelet_flags.--cluster-dns"), &address, source(Severity::Warning));
        }
    }

    /// A node that differs from its pool in one of these still works.
    fn add_pool(&mut self, config: &mut Configuration, cluster: &ManagedCluster, pool: Option<&Pool>) {
        let mut version = (without_v(&cluster.spec.version).to_owned(), format!("spec.version of {}", cluster.id));
        if let Some(pool) = pool {
            let source = (Severity::Warning, format!("spec.sku of {}", pool.id));
            self.fill(field!(config.vm_size), &pool.spec.sku, source);
            version = pool.version(self.problems).map_or(version, |it| (it, format!("the MachinePool of {}", pool.id)));
        }
        if self.options.kubernetes_version.is_none() {
            self.fill(field!(config.kubernetes_version), &version.0, (Severity::Warning, version.1));
        }
        let source = (Severity::Warning, format!("the pools of {}", cluster.id));
        self.fill_enum(field!(config.cluster_config.vm_type), Some(VmType::Vmss), VmType::as_str_name, source);
    }

    /// The pool that the node's labels name, or else its file, or else the default one.
    fn pool<'c>(&mut self, cluster: &'c ManagedCluster) -> Option<&'c Pool> {
        let labels = self.manifest.spec.kubelet_config.as_ref().map(|kubelet| &kubelet.kubelet_node_labels);
        let Some(name) = POOL_LABELS.iter().find_map(|label| labels?.get(*label)) else {
            return cluster.pool(&self.manifest.id.name).or_else(|| cluster.default_pool());
        };
        let pool = cluster.pool(name);
        if pool.is_none() {
            let message = format!("the input has no pool {name:?} of {}, so nothing is filled in from it", cluster.id);
            self.problems.warn(&self.manifest.protobuf_field("kubelet_config.kubelet_node_labels"), message);
        }
        pool
    }
}
