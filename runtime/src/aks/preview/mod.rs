//! The files that a node will derive from its configuration, as far as that alone decides them.

mod cloud;
mod containerd;
mod effective;
mod kubelet;
mod system;

use keelgen_boot::values::Version;
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};

use super::{AksEra, Node};

/// One file, or one remark.
struct Section {
    title: String,
    text: String,
}

impl Section {
    /// `remark` is the file's mode, or when the file is like this.
    fn file(path: &str, remark: &str, text: String) -> Self {
        Self { title: format!("{path} ({remark})"), text }
    }
}

impl Node {
    /// Each file under a line `==> PATH (REMARK) <==`. It shows no secret.
    pub fn preview(&self) -> Result<String, String> {
        let (config, assumed) = effective::fill(&self.config, self.era)?;
        let node = Node { config, era: self.era };
        let mut sections = vec![assumed];
        sections.extend(kubelet::files(&node)?);
        sections.extend(system::files(&node));
        sections.extend(containerd::files(&node)?);
        sections.push(cloud::file(&node)?);
        let mut preview = format!(
            "A preview for a {} node, with secrets hidden. The node adds what only it knows, such as --node-ip.\n",
            self.era
        );
        for Section { title, text } in sections {
            preview += &format!("\n==> {title} <==\n{}\n", text.trim_end_matches('\n'));
        }
        Ok(preview)
    }

    /// A version that can't be read is older than any.
    fn runs_at_least(&self, release: (u32, u32)) -> bool {
        self.config.kubernetes_version.parse::<Version>().is_ok_and(|version| version.release() >= release)
    }

    /// An enum value as the node's scripts get it: its last word, in lower case.
    fn word(&self, name: &str) -> String {
        match (name.rsplit('_').next().unwrap_or(name), self.era) {
            ("UNSPECIFIED", _) | ("NONE", AksEra::January2025) => String::new(),
            (word, _) => word.to_lowercase(),
        }
    }
}

/// The node's own JSON files are indented by four.
fn json_file(value: &impl Serialize) -> Result<String, String> {
    let mut serializer = Serializer::with_formatter(Vec::new(), PrettyFormatter::with_indent(b"    "));
    value.serialize(&mut serializer).map_err(|error| error.to_string())?;
    Ok(String::from_utf8_lossy(&serializer.into_inner()).into_owned())
}

/// A part of a configuration, which the node reads as empty if it is absent.
fn part<T: Clone + Default>(part: &Option<T>) -> T {
    part.clone().unwrap_or_default()
}
