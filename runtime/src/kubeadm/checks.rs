//! What kubeadm would refuse in a finished document.
//!
//! The rules file has the checks of the config's own fields. These are for values that flags and the Cluster also
//! give, and for the placeholders that the rules file has to let pass.

use std::net::IpAddr;

use keelgen_boot::values::Endpoint;
use keelgen_boot::{Origin, Problems, jinja};
use keelgen_secrets::Token;
use keelgen_support::{Step, names};
use serde_json::Value;

use crate::manifests::placeholders;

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
        let endpoint = text.parse::<Endpoint>().ok().or_else(|| Endpoint::new(text, 1).ok());
        endpoint.is_some_and(|endpoint| is_address(endpoint.host()) || is_dns_name(endpoint.host()))
    }),
    ("etcd.local.serverCertSANs.*", SAN, is_san),
    ("etcd.local.peerCertSANs.*", SAN, is_san),
    ("apiServer.certSANs.*", SAN, is_san),
    ("networking.dnsDomain", "a lower-case DNS name", is_dns_name),
    ("kubernetesVersion", "a version such as v1.34.3", |text| text.parse::<crate::Version>().is_ok()),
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

pub(super) fn document(document: &Value, origin: &Origin, edits: &Edits, problems: &mut Problems) {
    if edits.0.is_empty() {
        check_placeholders(document, origin, false, problems);
    }
    for (path, expected, is_valid) in CHECKS {
        let mut found = vec![(document, origin.clone())];
        for name in path.split('.') {
            found = found.into_iter().flat_map(|(value, origin)| below(value, name, &origin)).collect();
        }
        for (value, origin) in found {
            let Some(text) = value.as_str().filter(|text| !is_valid(text) && !edits.may_replace(text)) else {
                continue;
            };
            if path.to_lowercase().ends_with("token") {
                problems.error(&origin.hidden(), format!("kubeadm needs {expected}"));
            } else {
                let path = path.replace(".*", "[]");
                problems.error(&origin, format!("kubeadm needs {expected} for `{path}`, not {text:?}"));
            }
        }
    }
}

fn check_placeholders(value: &Value, origin: &Origin, is_free: bool, problems: &mut Problems) {
    const FACT: &str = "no command or file mentions kubeadm's config, so nothing here fills in";
    match value {
        Value::String(text) => {
            let has_mark = ["{{", "${", "@@"].iter().any(|mark| text.contains(mark)) && !jinja::has_tags(text);
            let name = placeholders::first_name(text).map(|name| format!("${{{name}}}"));
            if has_mark && !is_free {
                problems.error(&origin.hidden(), format!("{FACT} {}", name.as_deref().unwrap_or("this placeholder")));
            } else if let Some(name) = name {
                problems.warn(&origin.hidden(), format!("{FACT} {name}"));
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                check_placeholders(item, &origin.index(index), is_free, problems);
            }
        }
        Value::Object(members) => {
            for (key, member) in members {
                let is_free = is_free || FREE_TEXT.contains(&key.as_str());
                check_placeholders(member, &origin.join(Step::Field(key.clone())), is_free, problems);
            }
        }
        _ => {}
    }
}

fn below<'a>(value: &'a Value, name: &str, origin: &Origin) -> Vec<(&'a Value, Origin)> {
    match value {
        Value::Array(items) => items.iter().enumerate().map(|(index, item)| (item, origin.index(index))).collect(),
        _ => value.get(name).map(|inner| (inner, origin.field(name))).into_iter().collect(),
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
