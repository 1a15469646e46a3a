//! Analyzes which messages contain others by value, because prost-build and rustc both recurse along such paths.

use std::collections::HashMap;

use keelgen_model::proto::{Protos, Tables};
use keelgen_support::document::{Diagnostic, Severity};
use keelgen_support::proto::{Count, Field, Kind};
use petgraph::Graph;

/// prost's recursion limit for decoding.
const MAX_DEPTH: usize = 100;
const MAX_PARTS: usize = 100_000;

/// The recursive fields that need a `Box` but would not get one from prost-build, which does not follow groups.
///
/// It fails on a message whose struct would be too deep or too large.
pub(super) fn boxes(protos: &Protos, tables: &Tables<'_>) -> Result<Vec<String>, Diagnostic> {
    let mut graph = Graph::<&str, ()>::new();
    let nodes: HashMap<_, _> = tables.messages.keys().map(|&name| (name, graph.add_node(name))).collect();
    let held = |field: &Field<'_>| match field.count {
        Count::Repeated | Count::Map(_) => None,
        _ => nodes.get(field.kind.message()?).copied(),
    };
    for (name, fields) in &tables.messages {
        graph.extend_with_edges(fields.iter().filter_map(held).map(|part| (nodes[name], part)));
    }

    // Visit each message after the messages that it contains. Fields within a cycle are boxed and add no size.
    let (mut sizes, mut boxes) = (HashMap::<_, (usize, usize)>::new(), Vec::new());
    for cycle in petgraph::algo::kosaraju_scc(&graph) {
        let mut measured = Vec::new();
        for node in cycle {
            let (name, mut depth, mut parts) = (graph[node], 0, 0_usize);
            for (field, part) in tables.messages[name].iter().filter_map(|field| Some((field, held(field)?))) {
                match (sizes.get(&part), field.kind, field.count) {
                    (Some(size), ..) => (depth, parts) = (depth.max(size.0 + 1), parts.saturating_add(size.1 + 1)),
                    (None, Kind::Group(_), Count::Oneof(oneof)) => {
                        boxes.push(format!(".{name}.{oneof}.{}", field.name))
                    }
                    (None, Kind::Group(_), _) => boxes.push(format!(".{name}.{}", field.name)),
                    _ => {}
                }
            }
            if depth > MAX_DEPTH || parts > MAX_PARTS {
                return Err(too_large(protos, name));
            }
            measured.push((node, (depth, parts)));
        }
        sizes.extend(measured);
    }
    Ok(boxes)
}

fn too_large(protos: &Protos, name: &str) -> Diagnostic {
    let text = format!("one `{name}` would hold messages more than {MAX_DEPTH} deep, or more than {MAX_PARTS} of them");
    let error = match protos.pool.get_message_by_name(name) {
        Some(message) => protos.diagnostic(Severity::Error, &message.parent_file(), message.path(), text),
        None => Diagnostic::error(text),
    };
    error.help("a struct stores each message inline unless its field is repeated, so make one of these fields repeated")
}
