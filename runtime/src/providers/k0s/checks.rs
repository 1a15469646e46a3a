//! What k0s would refuse in a controller's ClusterConfig. The generated type has all that the config alone decides.

use std::net::IpAddr;

use keelgen_boot::{Content, Endpoint, File, Origin, jinja, yaml};
use keelgen_k0s::cluster_config::ClusterConfig;
use serde_json::Value;

use super::job::Job;
use super::words;
use crate::common::untyped;

/// The first release whose `externalAddress` may have a port.
pub(super) const TAKES_EXTERNAL_PORT: [u32; 3] = [1, 34, 1];

impl Job<'_> {
    /// Checks the config as the node gets it.
    pub(super) fn check_config(&mut self, document: &Value, origin: &Origin) {
        let report = untyped::validate::<ClusterConfig>(document.clone(), &keelgen_support::Options::default());
        let mut faults: Vec<_> = report.errors.iter().map(|it| (it.path.to_string(), it.explanation())).collect();
        if external_endpoint(document).is_some() && self.is_before(TAKES_EXTERNAL_PORT) {
            let fault = "can have a port only from k0s 1.34.1 on; set `spec.api.port` instead";
            faults.push(("spec.api.externalAddress".to_owned(), fault));
        }
        for balancer in ["nodeLocalLoadBalancing", "controlPlaneLoadBalancing"] {
            if self.config.arguments.is_single && document["spec"]["network"][balancer]["enabled"] == true {
                let fault = "k0s does not start with load balancing and `--single`; remove one of them";
                faults.push((format!("spec.network.{balancer}"), fault));
            }
        }
        for (key, fault) in faults {
            self.problems.error(&origin.field(&key), format!("{fault} (`{key}` of the k0s config)"));
        }
    }

    /// Checks the config that `--config` in the user's `args` names. It is never edited, and may be in the image.
    pub(super) fn check_own_config(&mut self, files: &[File], hosts: &[String]) {
        let path = self.config.arguments.config().and_then(words::literal);
        let file = files.iter().find(|file| Some(&file.path) == path.as_ref());
        if let Some(File { content: Content::Text(text, origin), .. }) = file {
            match yaml::parse(text) {
                Ok(document) if document.is_object() => {
                    self.check_config(&document, &origin.hidden());
                    self.check_names(&document, hosts, &origin.hidden());
                }
                _ if jinja::has_tags(text) => {}
                _ => self.problems.error(&origin.hidden(), "is given to k0s as its config, so it must be one YAML map"),
            }
        }
        let message = "names a k0s config of its own, which gets neither the Cluster's endpoint nor its networks";
        self.problems.warn(&self.config.origin.field("args"), message);
    }

    /// An IP address may be the machine's own, which k0s puts in its certificates anyway.
    fn check_names(&mut self, document: &Value, hosts: &[String], origin: &Origin) {
        let names = document["spec"]["api"]["sans"].as_array().map(Vec::as_slice).unwrap_or_default();
        for host in hosts.iter().filter(|host| host.parse::<IpAddr>().is_err()) {
            if !is_external_host(document, host) && names.iter().all(|name| name != host) {
                let message = format!("nodes join at {host}, which no certificate names; add it to `spec.api.sans`");
                self.problems.error(origin, message);
            }
        }
    }
}

/// The config's `externalAddress`, if that has a port.
fn external_endpoint(document: &Value) -> Option<Endpoint> {
    document["spec"]["api"]["externalAddress"].as_str()?.parse().ok()
}

pub(super) fn is_external_host(document: &Value, host: &str) -> bool {
    document["spec"]["api"]["externalAddress"] == host
        || external_endpoint(document).is_some_and(|it| it.host() == host)
}
