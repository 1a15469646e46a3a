//! The address of a cluster's API server.

use std::fmt;
use std::net::Ipv6Addr;
use std::str::FromStr;

use super::ParseError;

/// A host and a port. It is read and displayed as `HOST:PORT`, with an IPv6 address in brackets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endpoint {
    host: String,
    port: u16,
}

impl Endpoint {
    /// Checks that `host` is a DNS name or an IP address, and `port` a TCP port.
    pub fn new(host: &str, port: i64) -> Result<Self, String> {
        let is_label = |label: &str| {
            (1..=63).contains(&label.len())
                && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
                && label.trim_matches('-') == label
        };
        if host.parse::<Ipv6Addr>().is_err() && !host.split('.').all(is_label) {
            return Err(format!("{host:?} is not a DNS name or an IP address"));
        }
        let port = u16::try_from(port).ok().filter(|port| *port != 0).ok_or(format!("{port} is not a TCP port"))?;
        Ok(Self { host: host.to_owned(), port })
    }

    /// Parses `HOST:PORT`, or a bare host that then gets `port`.
    pub fn with_default_port(text: &str, port: i64) -> Option<Self> {
        text.parse().ok().or_else(|| Self::new(text, port).ok())
    }

    /// The DNS name or IP address, without brackets.
    pub fn host(&self) -> &str {
        &self.host
    }

    /// The TCP port.
    pub fn port(&self) -> u16 {
        self.port
    }
}

impl FromStr for Endpoint {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let parts = text.rsplit_once(':').and_then(|(host, port)| {
            let bracketed = host.strip_prefix('[').and_then(|host| host.strip_suffix(']'));
            Some((bracketed.or((!host.contains(':')).then_some(host))?, port.parse().ok()?))
        });
        let (host, port) = parts.ok_or_else(|| ParseError(format!("{text:?} is not HOST:PORT or [IPV6]:PORT")))?;
        Self::new(host, port).map_err(ParseError)
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { host, port } = self;
        if host.contains(':') { write!(f, "[{host}]:{port}") } else { write!(f, "{host}:{port}") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_hosts_and_ports_only() {
        for text in ["api.example:443", "192.0.2.1:6443", "[2001:db8::1]:6443"] {
            assert_eq!(text.parse::<Endpoint>().unwrap().to_string(), text);
        }
        for text in ["api", "api:0", "api:65536", ":1", "2001:db8::1:6443", "https://api:1", "a b:1", "$(a):1"] {
            assert!(text.parse::<Endpoint>().is_err(), "{text}");
        }
    }
}
