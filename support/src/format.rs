//! The string formats that kube-apiserver checks.

mod codes;
mod email;
mod network;
#[cfg(test)]
mod tests;
pub mod time;
pub(crate) mod uri;

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

/// A `format` that the server checks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "each variant is its format's name")]
pub enum Format {
    BsonObjectId,
    Byte,
    Cidr,
    CreditCard,
    Date,
    DateTime,
    Duration,
    Email,
    HexColor,
    Hostname,
    Ipv4,
    Ipv6,
    Isbn,
    Isbn10,
    Isbn13,
    Mac,
    Password,
    RgbColor,
    Ssn,
    Uri,
    Uuid,
    Uuid3,
    Uuid4,
    Uuid5,
}

impl Format {
    /// Returns the format with this name, or `None` if the API server ignores the name. Dashes in the name are ignored.
    pub fn named(name: &str) -> Option<Format> {
        Self::deserialize(StrDeserializer::<Error>::new(&name.replace('-', ""))).ok()
    }

    /// Whether the API server accepts `text` in this format. The server does not always follow the format's standard.
    pub fn accepts(self, text: &str) -> bool {
        match self {
            Self::BsonObjectId => codes::is_object_id(text),
            Self::Byte => codes::is_base64(text),
            Self::Cidr => network::is_cidr(text),
            Self::CreditCard => codes::is_card_number(text),
            Self::Date => time::is_date(text),
            Self::DateTime => time::is_date_time(text),
            Self::Duration => time::parse_duration(text).is_some(),
            Self::Email => email::is_address(text),
            Self::HexColor => codes::is_hex_color(text),
            Self::Hostname => network::is_hostname(text),
            Self::Ipv4 => network::is_ipv4(text),
            Self::Ipv6 => network::is_ipv6(text),
            Self::Isbn => codes::is_isbn10(text) || codes::is_isbn13(text),
            Self::Isbn10 => codes::is_isbn10(text),
            Self::Isbn13 => codes::is_isbn13(text),
            Self::Mac => network::is_mac(text),
            Self::Password => true,
            Self::RgbColor => codes::is_rgb_color(text),
            Self::Ssn => codes::is_ssn(text),
            Self::Uri => uri::parse_request_uri(text).is_ok(),
            Self::Uuid => codes::uuid_version_and_variant(text).is_some(),
            Self::Uuid3 => matches!(codes::uuid_version_and_variant(text), Some((3, _))),
            Self::Uuid4 => matches!(codes::uuid_version_and_variant(text), Some((4, 0x8..=0xb))),
            Self::Uuid5 => matches!(codes::uuid_version_and_variant(text), Some((5, 0x8..=0xb))),
        }
    }

    /// What a value should be, as a phrase for messages: "an IPv4 address, such as 10.0.0.1".
    pub fn expected(self) -> String {
        match (self, self.description()) {
            (Self::BsonObjectId | Self::CreditCard | Self::Password, (what, _)) => what.to_owned(),
            (_, (what, example)) => format!("{what}, such as {example}"),
        }
    }

    /// A string that has this format.
    pub fn example(self) -> &'static str {
        self.description().1
    }

    fn description(self) -> (&'static str, &'static str) {
        match self {
            Self::BsonObjectId => ("a BSON object ID of 24 hexadecimal digits", "000000000000000000000000"),
            Self::Byte => ("padded base64 on one line", "aGk="),
            Self::Cidr => ("an IP address with a prefix length", "10.0.0.0/16"),
            Self::CreditCard => ("a credit card number", "4111111111111111"),
            Self::Date => ("a date", "2024-01-31"),
            Self::DateTime => ("a date and time", "2024-01-31T12:00:00Z"),
            Self::Duration => ("a duration", "1h30m"),
            Self::Email => ("an email address", "ops@example.com"),
            Self::HexColor => ("a hexadecimal colour", "#ff8800"),
            Self::Hostname => ("a host name", "node.example.com"),
            Self::Ipv4 => ("an IPv4 address", "10.0.0.1"),
            Self::Ipv6 => ("an IPv6 address", "2001:db8::1"),
            Self::Isbn => ("an ISBN", "978-0-306-40615-7"),
            Self::Isbn10 => ("an ISBN of 10 digits", "0-306-40615-2"),
            Self::Isbn13 => ("an ISBN of 13 digits", "978-0-306-40615-7"),
            Self::Mac => ("a MAC address", "00:00:5e:00:53:01"),
            Self::Password => ("any text", "any text"),
            Self::RgbColor => ("an RGB colour", "rgb(255,136,0)"),
            Self::Ssn => ("a US social security number", "000-12-3456"),
            Self::Uri => ("an absolute URI or path", "https://example.com/a"),
            Self::Uuid => ("a UUID", "123e4567-e89b-12d3-a456-426614174000"),
            Self::Uuid3 => ("a version 3 UUID", "123e4567-e89b-32d3-a456-426614174000"),
            Self::Uuid4 => ("a version 4 UUID", "123e4567-e89b-42d3-a456-426614174000"),
            Self::Uuid5 => ("a version 5 UUID", "123e4567-e89b-52d3-a456-426614174000"),
        }
    }
}

/// Splits `text` after the leading characters that satisfy `test`.
fn split_while(text: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !test(c)).unwrap_or(text.len()))
}

pub(crate) fn is_decimal(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
