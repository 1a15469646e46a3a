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

/// Declares each format with a description, an example and its test.
macro_rules! formats {
    ($($name:ident: $what:literal, $example:literal, $test:expr;)*) => {
        /// A `format` that the server checks.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub enum Format {
            $(#[doc = $what] $name,)*
        }

        impl Format {
            fn definition(self) -> (&'static str, &'static str, fn(&str) -> bool) {
                match self {
                    $(Self::$name => ($what, $example, $test),)*
                }
            }
        }
    };
}

formats! {
    BsonObjectId: "a BSON object ID of 24 hexadecimal digits", "000000000000000000000000", codes::is_object_id;
    Byte: "padded base64 on one line", "aGk=", codes::is_base64;
    Cidr: "an IP address with a prefix length", "10.0.0.0/16", network::is_cidr;
    CreditCard: "a credit card number", "4111111111111111", codes::is_card_number;
    Date: "a date", "2024-01-31", time::is_date;
    DateTime: "a date and time", "2024-01-31T12:00:00Z", time::is_date_time;
    Duration: "a duration", "1h30m", |text| time::parse_duration(text).is_some();
    Email: "an email address", "ops@example.com", email::is_address;
    HexColor: "a hexadecimal colour", "#ff8800", codes::is_hex_color;
    Hostname: "a host name", "node.example.com", network::is_hostname;
    Ipv4: "an IPv4 address", "10.0.0.1", network::is_ipv4;
    Ipv6: "an IPv6 address", "2001:db8::1", network::is_ipv6;
    Isbn: "an ISBN", "978-0-306-40615-7", |text| codes::is_isbn10(text) || codes::is_isbn13(text);
    Isbn10: "an ISBN of 10 digits", "0-306-40615-2", codes::is_isbn10;
    Isbn13: "an ISBN of 13 digits", "978-0-306-40615-7", codes::is_isbn13;
    K8sLongName: "lower-case names joined by dots, of at most 253 characters", "node-1.example.com",
        |text| text.len() <= 253 && text.split('.').all(is_name);
    K8sShortName: "a lower-case name of at most 63 characters", "node-1", |text| text.len() <= 63 && is_name(text);
    Mac: "a MAC address", "00:00:5e:00:53:01", network::is_mac;
    Password: "any text", "any text", |_| true;
    RgbColor: "an RGB colour", "rgb(255,136,0)", codes::is_rgb_color;
    Ssn: "a US social security number", "000-12-3456", codes::is_ssn;
    Uri: "an absolute URI or path", "https://example.com/a", |text| uri::parse_request_uri(text).is_ok();
    Uuid: "a UUID", "123e4567-e89b-12d3-a456-426614174000", |text| codes::uuid_version_and_variant(text).is_some();
    Uuid3: "a version 3 UUID", "123e4567-e89b-32d3-a456-426614174000",
        |text| matches!(codes::uuid_version_and_variant(text), Some((3, _)));
    Uuid4: "a version 4 UUID", "123e4567-e89b-42d3-a456-426614174000",
        |text| matches!(codes::uuid_version_and_variant(text), Some((4, 0x8..=0xb)));
    Uuid5: "a version 5 UUID", "123e4567-e89b-52d3-a456-426614174000",
        |text| matches!(codes::uuid_version_and_variant(text), Some((5, 0x8..=0xb)));
}

impl Format {
    /// Returns the format with this name, or `None` if kube-apiserver 1.34 ignores the name. Dashes in it are ignored.
    pub fn named(name: &str) -> Option<Format> {
        Self::of_any_release(name).filter(|format| !matches!(format, Self::K8sLongName | Self::K8sShortName))
    }

    /// The same, including the formats that are checked since Kubernetes 1.35.
    pub fn of_any_release(name: &str) -> Option<Format> {
        Self::deserialize(StrDeserializer::<Error>::new(&name.replace('-', ""))).ok()
    }

    /// Whether the API server accepts `text` in this format. The server does not always follow the format's standard.
    pub fn accepts(self, text: &str) -> bool {
        let (.., test) = self.definition();
        test(text)
    }

    /// What a value should be, as a phrase for messages: "an IPv4 address, such as 10.0.0.1".
    pub fn expected(self) -> String {
        let (what, example, _) = self.definition();
        match self {
            Self::BsonObjectId | Self::CreditCard | Self::Password => what.to_owned(),
            _ => format!("{what}, such as {example}"),
        }
    }

    /// A string that has this format.
    pub fn example(self) -> &'static str {
        self.definition().1
    }
}

/// Splits `text` after the leading characters that satisfy `test`.
fn split_while(text: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !test(c)).unwrap_or(text.len()))
}

pub(crate) fn is_decimal(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_name(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    !text.is_empty() && text.bytes().all(is_allowed) && !text.starts_with('-') && !text.ends_with('-')
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}
