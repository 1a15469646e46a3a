//! Butane's variants and versions, and what each of them has.

use std::fmt;

use serde_json::{Map, Value};

use super::super::translator::{Section, Translator};

/// Each stable version of each variant, with the minor version of Ignition 3 that it gives.
const VERSIONS: [(&str, &[(&str, u8)]); 5] = [
    (
        "fcos",
        &[
            ("1.0.0", 0),
            ("1.1.0", 1),
            ("1.2.0", 2),
            ("1.3.0", 2),
            ("1.4.0", 3),
            ("1.5.0", 4),
            ("1.6.0", 5),
            ("1.7.0", 6),
        ],
    ),
    ("flatcar", &[("1.0.0", 3), ("1.1.0", 4)]),
    ("r4e", &[("1.0.0", 3), ("1.1.0", 4)]),
    ("fiot", &[("1.0.0", 4)]),
    (
        "openshift",
        &[
            ("4.8.0", 2),
            ("4.9.0", 2),
            ("4.10.0", 2),
            ("4.11.0", 2),
            ("4.12.0", 2),
            ("4.13.0", 2),
            ("4.14.0", 4),
            ("4.15.0", 4),
            ("4.16.0", 4),
            ("4.17.0", 4),
            ("4.18.0", 4),
            ("4.19.0", 5),
            ("4.20.0", 5),
            ("4.21.0", 5),
            ("4.22.0", 6),
        ],
    ),
];

/// One version of one variant.
pub(in super::super) struct Specification {
    variant: &'static str,
    version: &'static str,
    /// It gives Ignition 3.MINOR.0.
    pub minor: u8,
}

impl Specification {
    pub fn find(variant: &str, version: &str) -> Result<Self, String> {
        let unknown = || format!("Butane has no variant {variant:?}, only {}", VERSIONS.map(|it| it.0).join(", "));
        let (variant, versions) = VERSIONS.into_iter().find(|it| it.0 == variant).ok_or_else(unknown)?;
        let found = versions.iter().find(|it| it.0 == version);
        found.map(|&(version, minor)| Self { variant, version, minor }).ok_or_else(|| {
            let known: Vec<_> = versions.iter().map(|it| it.0).collect();
            format!("Butane's {variant} has no version {version:?}, only {}", known.join(", "))
        })
    }

    /// Reports what the config uses and this lacks. Returns the least minor version that has all that it uses.
    pub(super) fn check(&self, root: &Section, translator: &mut Translator<'_>) -> u8 {
        self.check_keys(&root.entries, "", "", translator)
    }

    fn check_keys(&self, keys: &Map<String, Value>, parent: &str, path: &str, t: &mut Translator<'_>) -> u8 {
        let mut needed = 0;
        for (key, value) in keys.iter().filter(|(_, value)| !value.is_null()) {
            let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
            let since = introduced(parent, key, value);
            if since > self.minor {
                t.error(&path, &format!("needs Ignition 3.{since}.0, and {self} gives 3.{}.0", self.minor));
            } else if self.lacks(parent, key) {
                t.error(&path, &format!("{self} does not support it"));
            }
            let items = value.as_array().into_iter().flatten().enumerate();
            let below = items.map(|(index, item)| (format!("{path}[{index}]"), item)).chain([(path.clone(), value)]);
            let inner = below.filter_map(|(path, item)| Some(self.check_keys(item.as_object()?, key, &path, t)));
            needed = inner.fold(needed.max(since), u8::max);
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

/// The minor version of Ignition 3 that first took `value` for `key`.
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

impl fmt::Display for Specification {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.variant, self.version)
    }
}
