//! What kubeadm would refuse at boot.
//!
//! These are not in the rules file, as they hold only for the finished document: flags and the Cluster add to it,
//! and a value may be a placeholder that Jinja or a command replaces.

use std::net::IpAddr;

use keelgen_support::format::Format;
use keelgen_support::names;
use serde_json::Value;

use crate::secrets::Token;
use crate::values::Endpoint;
use crate::{Origin, Problems, jinja};

/// A path whose `*` stands for each item of a list, what its strings must be, and the test of that.
type Check = (&'static str, &'static str, fn(&str) -> bool);

const TOKEN: &str = "a token: 6 lower-case letters or digits, a dot, and 16 more";
const ABSOLUTE: &str = "an absolute path";
const SAN: &str = "a DNS name or an IP address";
const RANGES: &str = "one or two ranges such as 10.0.0.0/16";

const CHECKS: [Check; 24] = [
    ("nodeRegistration.name", "a lower-case DNS name", is_dns_name),
    ("nodeRegistration.taints.*.key", "a label key", |key| names::qualified_name(key).is_empty()),
    ("nodeRegistration.taints.*.effect", "NoSchedule, PreferNoSchedule or NoExecute", |effect| {
        matches!(effect, "NoSchedule" | "PreferNoSchedule" | "NoExecute")
    }),
    ("localAPIEndpoint.advertiseAddress", "an IP address", is_address),
    ("controlPlane.localAPIEndpoint.advertiseAddress", "an IP address", is_address),
    ("bootstrapTokens.*.token", TOKEN, is_token),
    ("bootstrapTokens.*.usages.*", "signing or authentication", |usage| matches!(usage, "signing" | "authentication")),
    ("bootstrapTokens.*.groups.*", "a group below system:bootstrappers:", |it| it.starts_with("system:bootstrappers:")),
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
    ("certificatesDir", ABSOLUTE, is_absolute),
    ("etcd.local.dataDir", ABSOLUTE, is_absolute),
    ("etcd.local.serverCertSANs.*", SAN, is_san),
    ("etcd.local.peerCertSANs.*", SAN, is_san),
    ("etcd.external.endpoints.*", "a URL", |url| url.contains("://")),
    ("apiServer.certSANs.*", SAN, is_san),
    ("networking.dnsDomain", "a lower-case DNS name", is_dns_name),
    ("networking.podSubnet", RANGES, is_ranges),
    ("networking.serviceSubnet", RANGES, is_ranges),
    ("kubernetesVersion", "a version such as v1.34.3", |text| text.parse::<crate::Version>().is_ok()),
    ("caCertPath", "the path of a .crt file", |path| path.ends_with(".crt")),
];

pub(super) fn document(document: &Value, origin: &Origin, problems: &mut Problems) {
    // kubeadm gives every token a `ttl` and `groups`, and then holds them against these two fields.
    for (token, origin) in below(&document["bootstrapTokens"], "*", &origin.field("bootstrapTokens").hidden()) {
        if token.get("expires").is_some() {
            problems.error(&origin.field("expires"), "kubeadm refuses this field; give the token a time to live");
        }
        if token["usages"].as_array().is_some_and(|all| !all.is_empty() && all.iter().all(|it| it != "authentication"))
        {
            problems.error(&origin.field("usages"), "kubeadm needs `authentication` among a token's usages");
        }
    }
    for (path, expected, is_valid) in CHECKS {
        let mut found = vec![(document, origin.clone())];
        for name in path.split('.') {
            found = found.into_iter().flat_map(|(value, origin)| below(value, name, &origin)).collect();
        }
        for (value, origin) in found {
            let Some(text) = value.as_str().filter(|text| !is_valid(text) && !jinja::is_live(text)) else { continue };
            if path.to_lowercase().ends_with("token") {
                problems.error(&origin.hidden(), format!("kubeadm needs {expected}"));
            } else {
                let path = path.replace(".*", "[]");
                problems.error(&origin, format!("kubeadm needs {expected} for `{path}`, not {text:?}"));
            }
        }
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

fn is_absolute(path: &str) -> bool {
    path.starts_with('/')
}

fn is_ranges(text: &str) -> bool {
    text.split(',').count() <= 2 && text.split(',').all(|range| Format::Cidr.accepts(range.trim()))
}
