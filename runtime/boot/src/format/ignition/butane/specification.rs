//! Butane's variants and versions, and the features that each supports.

use serde_json::{Map, Value};

use super::super::section::Section;

/// Each row has a variant, a minor version of Ignition 3, and the variant's stable versions that translate to it.
const VERSIONS: [(&str, u8, &[&str]); 16] = [
    ("fcos", 0, &["1.0.0"]),
    ("fcos", 1, &["1.1.0"]),
    ("fcos", 2, &["1.2.0", "1.3.0"]),
    ("fcos", 3, &["1.4.0"]),
    ("fcos", 4, &["1.5.0"]),
    ("fcos", 5, &["1.6.0"]),
    ("fcos", 6, &["1.7.0"]),
    ("flatcar", 3, &["1.0.0"]),
    ("flatcar", 4, &["1.1.0"]),
    ("r4e", 3, &["1.0.0"]),
    ("r4e", 4, &["1.1.0"]),
    ("fiot", 4, &["1.0.0"]),
    ("openshift", 2, &["4.8.0", "4.9.0", "4.10.0", "4.11.0", "4.12.0", "4.13.0"]),
    ("openshift", 4, &["4.14.0", "4.15.0", "4.16.0", "4.17.0", "4.18.0"]),
    ("openshift", 5, &["4.19.0", "4.20.0", "4.21.0"]),
    ("openshift", 6, &["4.22.0"]),
];

/// One version of one variant.
#[derive(derive_more::Display)]
#[display("{variant} {version}")]
pub(in super::super) struct Specification {
    variant: &'static str,
    version: &'static str,
    /// It translates to Ignition 3.MINOR.0.
    pub minor: u8,
}

impl Specification {
    pub fn find(variant: &str, version: &str) -> Result<Self, String> {
        let mut known = Vec::new();
        for (variant, minor, versions) in VERSIONS.into_iter().filter(|row| row.0 == variant) {
            if let Some(&version) = versions.iter().find(|it| **it == version) {
                return Ok(Self { variant, version, minor });
            }
            known.extend_from_slice(versions);
        }
        if known.is_empty() {
            let mut variants = VERSIONS.map(|row| row.0).to_vec();
            variants.dedup();
            return Err(format!("Butane has no variant {variant:?}, only {}", variants.join(", ")));
        }
        Err(format!("Butane's {variant} has no version {version:?}, only {}", known.join(", ")))
    }

    /// Reports the keys that this version lacks. Returns the lowest minor version of Ignition that supports them all.
    pub(super) fn check(&self, keys: &Map<String, Value>, parent: &str, path: &str, root: &mut Section<'_>) -> u8 {
        let mut needed = 0;
        for (key, value) in keys.iter().filter(|(_, value)| !value.is_null()) {
            let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
            let since = introduced(parent, key, value);
            if since > self.minor {
                root.error(&path, &format!("needs Ignition 3.{since}.0, and {self} gives 3.{}.0", self.minor));
            } else if self.lacks(parent, key) {
                root.error(&path, &format!("{self} does not support it"));
            }
            needed = needed.max(since);
            let items = value.as_array().into_iter().flatten().enumerate();
            let items = items.map(|(index, item)| (format!("{path}[{index}]"), item));
            for (path, item) in items.chain([(path.clone(), value)]) {
                let Value::Object(keys) = item else { continue };
                needed = needed.max(self.check(keys, key, &path, root));
            }
        }
        needed
    }

    fn lacks(&self, parent: &str, key: &str) -> bool {
        match self.variant {
            "flatcar" => (parent, key) == ("luks", "clevis"),
            "r4e" | "fiot" => matches!(
                (parent, key),
                ("", "kernel_arguments") | ("storage", "disks" | "filesystems" | "luks" | "raid")
            ),
            _ => false,
        }
    }
}

/// The first minor version of Ignition 3 that accepts `value` for `key`.
fn introduced(parent: &str, key: &str, value: &Value) -> u8 {
    let starts = |prefix| value.as_str().is_some_and(|text| text.starts_with(prefix));
    match (parent, key) {
        (_, "http_headers") | ("ignition", "proxy") | ("filesystems", "mount_options") => 1,
        ("merge" | "certificate_authorities", "compression") => 1,
        ("verification", "hash") if starts("sha256-") => 1,
        ("storage", "luks") | ("partitions", "resize") | ("users" | "groups", "should_exist") => 2,
        (_, "source") if starts("gs:") => 2,
        ("", "kernel_arguments") => 3,
        ("filesystems", "format") if value == "none" => 3,
        ("luks", "discard" | "open_options") | ("tang", "advertisement") => 4,
        (_, "source") if starts("arn:") => 4,
        ("luks", "cex") => 5,
        // 3.4.0 and 3.5.0 accept the setuid, setgid and sticky bits, but Ignition clears them.
        ("files" | "directories", "mode") if value.as_u64().is_some_and(|mode| mode > 0o777) => 6,
        _ => 0,
    }
}
