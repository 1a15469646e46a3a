//! What the parts of a preview have in common.

use keelgen_aksnodeconfig::aksnodeconfig::v1::Configuration;
use keelgen_boot::Version;
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};

use crate::options::AksEra;

/// One file, or one remark.
pub(super) struct Section {
    pub title: String,
    pub text: String,
}

impl Section {
    /// `remark` is the file's mode, or when the file is like this.
    pub fn file(path: &str, remark: &str, text: String) -> Self {
        Self { title: format!("{path} ({remark})"), text }
    }
}

/// A configuration as a node of its era takes it.
pub(super) struct Node {
    pub config: Configuration,
    pub era: AksEra,
}

impl Node {
    /// A version that can't be read is older than any.
    pub fn runs_at_least(&self, release: (u32, u32)) -> bool {
        self.config.kubernetes_version.parse::<Version>().is_ok_and(|version| version.release() >= release)
    }

    /// An enum value as the node's scripts get it: its last word, in lower case.
    pub fn word(&self, name: &str) -> String {
        match (name.rsplit('_').next().unwrap_or(name), self.era) {
            ("UNSPECIFIED", _) | ("NONE", AksEra::January2025) => String::new(),
            (word, _) => word.to_lowercase(),
        }
    }
}

/// The node's own JSON files are indented by four.
pub(super) fn json_file(value: &impl Serialize) -> Result<String, String> {
    let mut serializer = Serializer::with_formatter(Vec::new(), PrettyFormatter::with_indent(b"    "));
    value.serialize(&mut serializer).map_err(|error| error.to_string())?;
    Ok(String::from_utf8_lossy(&serializer.into_inner()).into_owned())
}

/// A part of a configuration, which the node reads as empty if it is absent.
pub(super) fn part<T: Clone + Default>(part: &Option<T>) -> T {
    part.clone().unwrap_or_default()
}
