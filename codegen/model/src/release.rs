//! The releases of Kubernetes, as far as they differ in what they accept.

use std::str::FromStr;

use keelgen_support::format::Format;
use keelgen_support::structure::JsonType;

use crate::Api;

/// A minor release of Kubernetes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, derive_more::Display)]
#[display("1.{minor}")]
pub struct Release {
    /// The number after the first dot.
    pub minor: u32,
}

impl Release {
    /// The release that keelgen is tested against, and follows unless it is told otherwise.
    pub const STANDARD: Self = Self { minor: 34 };
    /// The newest release whose source code keelgen follows.
    pub const NEWEST_KNOWN: Self = Self { minor: 37 };
    /// A release that has everything that keelgen knows of.
    pub const FUTURE: Self = Self { minor: u32::MAX };

    /// Turns on the checks that this release adds to those of the standard one.
    pub fn add_checks(self, api: &mut Api) {
        if self <= Self::STANDARD {
            return;
        }
        for node in api.schema.nodes_mut().iter_mut().filter(|node| !node.is_plain) {
            let format = node.format.as_deref();
            if matches!(node.json_type, JsonType::String | JsonType::IntOrString | JsonType::Any) {
                node.checked_format = format.and_then(Format::of_any_release);
            }
            node.checked_range = match (node.json_type, format) {
                _ if self.minor < 36 => None,
                (JsonType::Integer, Some("int32")) => Some("int32"),
                (JsonType::Integer, _) => Some("int64"),
                (JsonType::Number, Some("float")) => Some("float"),
                _ => None,
            };
        }
    }
}

impl FromStr for Release {
    type Err = &'static str;

    /// Reads `1.35`, `v1.35.2` or a vendor's version such as `v1.35.2+k0s.0`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let rest = text.trim().trim_start_matches(['v', 'V']).strip_prefix("1.");
        let minor = rest.and_then(|rest| rest.split(['.', '+', '-']).next()?.parse().ok());
        minor.map(|minor| Self { minor }).ok_or("expected a release of Kubernetes, such as 1.35")
    }
}
