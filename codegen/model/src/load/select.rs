//! Finds the field that a path in a rules file or a conversions file names.

use keelgen_support::structure::Structure;
use keelgen_support::suggest::did_you_mean;

use crate::{NodeRef, Selector};

/// The schema at `path` below `node`. It fails with the end of a message.
pub(super) fn select<'a>(mut node: NodeRef<'a>, path: &Selector) -> Result<NodeRef<'a>, String> {
    for step in &path.0 {
        node = match step {
            None => node.items().or_else(|| node.values()).ok_or(": `[]` needs a list or a map")?,
            Some(name) => {
                let hint = || did_you_mean(name, node.properties.keys().map(String::as_str));
                node.property(name).ok_or_else(|| format!(": there is no field `{name}`{}", hint()))?
            }
        };
    }
    Ok(node)
}
