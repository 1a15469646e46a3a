//! The files that a node will derive from its configuration, as far as that alone decides them.

mod cloud;
mod containerd;
mod effective;
mod kubelet;
mod section;
mod system;

use keelgen_aksnodeconfig::aksnodeconfig::v1::Configuration;

use self::section::{Node, Section};
use crate::options::AksEra;

/// Each file under a line `==> PATH (REMARK) <==`. It shows no secret.
pub(super) fn of(config: &Configuration, era: AksEra) -> Result<String, String> {
    let mut node = Node { config: config.clone(), era };
    let mut sections = vec![effective::fill(&mut node)];
    sections.extend(kubelet::files(&node)?);
    sections.extend(system::files(&node));
    sections.extend(containerd::files(&node)?);
    sections.push(cloud::file(&node)?);
    let mut preview = format!(
        "A preview for a {era} node, with secrets hidden. The node adds what only it knows, such as --node-ip.\n"
    );
    for Section { title, text } in sections {
        preview += &format!("\n==> {title} <==\n{}\n", text.trim_end_matches('\n'));
    }
    Ok(preview)
}
