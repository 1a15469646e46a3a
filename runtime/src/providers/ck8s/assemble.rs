//! Completes a node's configuration with the user's further keys, and checks it as `k8s` would.

use keelgen_boot::{Content, File, Origin, Role, jinja, yaml};
use keelgen_ck8s::k8sd::Configurations;
use keelgen_support::Path;
use keelgen_support::catalog::typed;
use keelgen_support::document::Severity;
use serde_json::{Map, Value, json};

use super::configuration::merge;
use super::job::{Configuration, Job};
use crate::common::untyped;

const TAINTS: &str = "--register-with-taints";
const LABELS: &str = "--node-labels";

/// The labels that k8sd gives to a node. A flag of our own replaces its flag, so it must repeat them.
const WORKER_LABELS: &str = "node-role.kubernetes.io/worker=,k8sd.io/role=worker";
const CONTROL_PLANE_LABELS: &str =
    "node-role.kubernetes.io/control-plane=,node-role.kubernetes.io/worker=,k8sd.io/role=control-plane";

/// A configuration that is ready to be written.
pub(super) struct Assembled {
    pub content: Content,
    /// Where containerd keeps its files, if that is not the root.
    pub containerd_base: Option<String>,
}

impl Job<'_> {
    /// `extra` is the user's file of further keys, and `k8sd` the port of k8sd.
    pub(super) fn assemble(&mut self, configuration: Configuration, extra: Option<&File>, k8sd: i64) -> Assembled {
        let (mut document, mut cluster, text, origin) = match configuration {
            Configuration::Generated { node, cluster } => (node, cluster, None, self.origin.clone()),
            Configuration::Given(text, origin) => match yaml::parse(&text) {
                Ok(Value::Null) => (json!({}), json!({}), Some(text), origin),
                Ok(document @ Value::Object(_)) => (document, json!({}), Some(text), origin),
                _ => return self.unreadable(text, origin, extra),
            },
        };
        let extra_origin = extra.map(|file| file.origin.hidden()).unwrap_or_default();
        let added = extra.map(|file| self.further_keys(file, &extra_origin)).unwrap_or_default();
        for (key, value) in &added {
            if self.receives(key, &extra_origin) {
                merge(&mut document, json!({key: value}));
            }
        }
        merge(&mut cluster, added.clone().into());
        merge(&mut cluster, document.clone());
        let machine_taints = self.node.registration.taint_list();
        if let Some(taints) = &machine_taints {
            let own = document["extra-node-kubelet-args"][TAINTS].as_str().filter(|own| !own.is_empty());
            let all = own.map_or_else(|| taints.clone(), |own| format!("{own},{taints}"));
            merge(&mut document, json!({"extra-node-kubelet-args": {TAINTS: all}}));
        }
        let machine_labels = self.node.registration.label_list();
        if let Some(labels) = &machine_labels {
            let usual = if self.node.role == Role::Worker { WORKER_LABELS } else { CONTROL_PLANE_LABELS };
            let own = document["extra-node-kubelet-args"][LABELS].as_str().filter(|own| !own.is_empty());
            let all = format!("{},{labels}", own.unwrap_or(usual));
            merge(&mut document, json!({"extra-node-kubelet-args": {LABELS: all}}));
        }
        if (text.is_none() || machine_taints.is_some()) && self.node.role != Role::Worker {
            self.keep_taints(&mut document, &cluster);
        }
        self.check_ports(k8sd, &document, &cluster);
        let network = self.node.cluster.origin.field("spec.clusterNetwork");
        self.validate(&document, |key| match key {
            _ if added.contains_key(key) => extra_origin.clone(),
            "pod-cidr" if text.is_none() => network.field("pods.cidrBlocks"),
            "service-cidr" if text.is_none() => network.field("services.cidrBlocks"),
            _ => origin.clone(),
        });

        let containerd_base = document["containerd-base-dir"].as_str().map(str::to_owned);
        document.sort_all_objects();
        let content = match text {
            Some(text) if added.is_empty() && machine_taints.is_none() && machine_labels.is_none() => {
                Content::Text(text, origin)
            }
            _ if document == json!({}) => Content::Literal("{}\n".to_owned()),
            _ => Content::Yaml(vec![(document, origin)]),
        };
        Assembled { content, containerd_base }
    }

    /// k8sd gives every control plane node the first one's taints, through a kubelet flag that the user's own replaces.
    fn keep_taints(&self, document: &mut Value, cluster: &Value) {
        let Some(taints) = cluster["control-plane-taints"].as_array() else { return };
        let own = document["extra-node-kubelet-args"][TAINTS].as_str();
        if own.is_some() || !(self.node.role == Role::Init || self.node.roles.contains(&Role::Init)) {
            let mut all: Value = own.into_iter().flat_map(|own| own.split_terminator(',')).collect();
            merge(&mut all, taints.clone().into());
            let all: Vec<_> = all.as_array().into_iter().flatten().filter_map(Value::as_str).collect();
            merge(document, json!({"extra-node-kubelet-args": {TAINTS: all.join(",")}}));
        }
    }

    /// Text with a Jinja expression may become YAML only on the node.
    fn unreadable(&mut self, text: String, origin: Origin, extra: Option<&File>) -> Assembled {
        if !jinja::has_tags(&text) {
            self.problems.error(&origin, "must be one YAML map, or `k8s` refuses it");
        } else if let Some(file) = extra {
            let message = "cannot be merged into a configuration that is not YAML yet; put its keys there";
            self.problems.error(&file.origin.field("path"), message);
        } else if !self.node.registration.taints.is_empty() || !self.node.registration.labels.is_empty() {
            let advice = format!("use {TAINTS} and {LABELS} in it");
            let message = format!("is not YAML yet, so the machine's taints and labels cannot be added; {advice}");
            self.problems.error(&origin, message);
        }
        Assembled { content: Content::Text(text, origin), containerd_base: None }
    }

    fn further_keys(&mut self, file: &File, origin: &Origin) -> Map<String, Value> {
        let keys = match &file.content {
            Content::Text(text, _) => yaml::parse(text).ok(),
            Content::Bytes(bytes) => str::from_utf8(bytes).ok().and_then(|text| yaml::parse(text).ok()),
            _ => None,
        };
        match keys {
            Some(Value::Object(keys)) => return keys,
            Some(Value::Null) => {}
            _ => self.problems.error(origin, "is merged while rendering, so it must be one YAML map, and not gzipped"),
        }
        Map::new()
    }

    /// Whether a further key goes to this node. One that no role takes does, and is then reported as unknown.
    fn receives(&mut self, key: &str, origin: &Origin) -> bool {
        let takes = |role: &Role| typed::<Configurations>().declares(&Path::default().field(role.name()).field(key));
        let takers: Vec<_> = Role::ALL.iter().filter(|role| takes(role)).map(|role| role.name()).collect();
        if takes(&self.node.role) || takers.is_empty() {
            return true;
        }
        if !self.node.roles.iter().any(takes) {
            let message = format!(
                "`{key}` would reach no node, as `k8s` takes it only in the role {}; move it to that role's config",
                takers.join(" or ")
            );
            self.problems.error(origin, message);
        }
        false
    }

    /// `origin_of` tells where a top-level key came from.
    fn validate(&mut self, document: &Value, origin_of: impl Fn(&str) -> Origin) {
        let mut document = document.clone();
        // `k8s` reads a number or a boolean as the text of an argument.
        let maps = document.as_object_mut().into_iter().flatten().filter(|(key, _)| key.ends_with("-args"));
        for value in maps.filter_map(|(_, map)| map.as_object_mut()).flat_map(Map::values_mut) {
            if value.is_number() || value.is_boolean() {
                *value = value.to_string().into();
            }
        }
        let role = self.node.role;
        let options = keelgen_support::Options::default().unknown_fields(self.node.options.unknown_fields);
        let report = untyped::validate::<Configurations>(json!({role.name(): document}), &options);
        let errors = report.errors.iter().map(|problem| (Severity::Error, problem));
        for (severity, problem) in errors.chain(report.warnings.iter().map(|problem| (Severity::Warning, problem))) {
            let path = Path(problem.path.0.iter().skip(1).cloned().collect());
            let origin = origin_of(path.0.first().and_then(|step| step.name()).unwrap_or_default());
            let message = format!("{} (`{path}` of the {role} configuration)", problem.explanation());
            self.problems.add(severity, &origin, message);
        }
    }
}
