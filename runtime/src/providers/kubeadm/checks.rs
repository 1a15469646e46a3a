//! What kubeadm would refuse in a finished document.
//!
//! The rules file has the checks of the config's own fields. These are for values that flags and the Cluster also
//! give, and for the placeholders that the rules file has to let pass.

use std::net::IpAddr;

use keelgen_boot::{Endpoint, Origin, Problems, Version, jinja};
use keelgen_secrets::Token;
use keelgen_support::{Step, names};
use serde_json::Value;

use crate::common::placeholders;

/// A path whose `*` stands for each item of a list, what its strings must be, and the test of that.
type Check = (&'static str, &'static str, fn(&str) -> bool);

const TOKEN: &str = "a token: 6 lower-case letters or digits, a dot, and 16 more";
const SAN: &str = "a DNS name or an IP address";

const CHECKS: [Check; 14] = [
    ("nodeRegistration.name", "a lower-case DNS name", is_dns_name),
    ("localAPIEndpoint.advertiseAddress", "an IP address", is_address),
    ("controlPlane.localAPIEndpoint.advertiseAddress", "an IP address", is_address),
    ("bootstrapTokens.*.token", TOKEN, is_token),
    ("discovery.tlsBootstrapToken", TOKEN, is_token),
    ("discovery.bootstrapToken.token", TOKEN, is_token),
    ("discovery.bootstrapToken.apiServerEndpoint", "HOST:PORT", |text| text.parse::<Endpoint>().is_ok()),
    ("discovery.bootstrapToken.caCertHashes.*", "`sha256:` and 64 hexadecimal digits", |hash| {
        hash.strip_prefix("sha256:").is_some_and(|hex| hex.len() == 64 && hex.chars().all(|c| c.is_ascii_hexdigit()))
    }),
    ("controlPlaneEndpoint", "a lower-case HOST or HOST:PORT", |text| {
        Endpoint::with_default_port(text, 1)
            .is_some_and(|endpoint| is_address(endpoint.host()) || is_dns_name(endpoint.host()))
    }),
    ("etcd.local.serverCertSANs.*", SAN, is_san),
    ("etcd.local.peerCertSANs.*", SAN, is_san),
    ("apiServer.certSANs.*", SAN, is_san),
    ("networking.dnsDomain", "a lower-case DNS name", is_dns_name),
    ("kubernetesVersion", "a version such as v1.34.3", |text| text.parse::<Version>().is_ok()),
];

/// Fields in which kubeadm takes any text.
const FREE_TEXT: [&str; 5] = ["description", "extraArgs", "extraEnvs", "extraVolumes", "kubeletExtraArgs"];

/// The user's commands and scripts that mention kubeadm's config, and so may replace placeholders in it.
pub(super) struct Edits(pub Vec<String>);

impl Edits {
    /// Whether `text` gets its final value only on the node.
    pub fn may_replace(&self, text: &str) -> bool {
        let is_marked = text.contains(|c: char| c.is_ascii_uppercase() || "$@%_<{".contains(c));
        jinja::has_tags(text) || self.0.iter().any(|edit| is_marked || edit.contains(text))
    }
}

pub(super) fn document(document: &Value, root: &Origin, edits: &Edits, problems: &mut Problems) {
    let strings = placeholders::strings(document, root);
    if edits.0.is_empty() {
        for (text, origin) in &strings {
            check_placeholders(text, origin, problems);
        }
    }
    for (path, expected, is_valid) in CHECKS {
        for (text, origin) in &strings {
            let names = origin.path.0.iter().skip(root.path.0.len()).map(|step| step.name().unwrap_or("*"));
            if !names.eq(path.split('.')) || is_valid(text) || edits.may_replace(text) {
                continue;
            }
            if path.to_lowercase().ends_with("token") {
                problems.error(&origin.hidden(), format!("kubeadm needs {expected}"));
            } else {
                let path = path.replace(".*", "[]");
                problems.error(origin, format!("kubeadm needs {expected} for `{path}`, not {text:?}"));
            }
        }
    }
}

fn check_placeholders(text: &str, origin: &Origin, problems: &mut Problems) {
    const FACT: &str = "no command or file mentions kubeadm's config, so nothing here fills in";
    let is_free = origin.path.0.iter().filter_map(Step::name).any(|name| FREE_TEXT.contains(&name));
    let has_mark = ["{{", "${", "@@"].iter().any(|mark| text.contains(mark)) && !jinja::has_tags(text);
    let name = placeholders::first_name(text).map(|name| format!("${{{name}}}"));
    if has_mark && !is_free {
        problems.error(&origin.hidden(), format!("{FACT} {}", name.as_deref().unwrap_or("this placeholder")));
    } else if let Some(name) = name {
        problems.warn(&origin.hidden(), format!("{FACT} {name}"));
    }
}

fn is_dns_name(name: &str) -> bool {
    names::dns1123_subdomain(name).is_empty()
}

fn is_address(text: &str) -> bool {
    text.parse::<IpAddr>().is_ok()
}

fn is_san(text: &str) -> bool {
    is_address(text) || is_dns_name(text.strip_prefix("*.").unwrap_or(text))
}

fn is_token(text: &str) -> bool {
    Token::new(text).parts().is_some()
}
