//! Converts one schema from JSON to nodes.

use std::path::Path;
use std::sync::Arc;

use keelgen_support::document::{Diagnostic, Document};
use serde_json::Value;

use super::{Binding, ReadFile, finish, node, reference, standalone};
use crate::{Api, Kind, Place, WrittenSchema, scope};

/// Loads a schema that is a part of another object, and is written as in a CRD.
pub fn embedded_schema(name: &str, schema: &Value, place: Place, diagnostics: &mut Vec<Diagnostic>) -> Api {
    let (name, value) = (name.to_owned(), Arc::new(schema.clone()));
    let refuse = |_: &Path| Err(Diagnostic::error("this schema can't refer to a file"));
    Written { name, kind: None, value, place, dialect: node::Dialect::Crd }.load(&refuse, diagnostics)
}

/// A schema's JSON, before it is converted to nodes.
#[derive(Clone)]
pub(super) struct Written {
    pub name: String,
    pub kind: Option<Kind>,
    pub value: Arc<Value>,
    pub place: Place,
    pub dialect: node::Dialect,
}

impl Written {
    pub fn bare(document: Document, binding: Option<&Binding>) -> Self {
        let place = Place::of(&document.origin);
        let kind = binding.map(|binding| binding.kind(&place));
        let dialect = if kind.is_some() { node::Dialect::Bound } else { node::Dialect::Plain };
        let name = kind.as_ref().map_or_else(|| reference::stem(document.origin.file()), |kind| kind.name.clone());
        let value = Arc::new(if kind.is_some() { document.value } else { document.into_plain_value() });
        Self { name, kind, value, place, dialect }
    }

    pub fn load(self, read: &ReadFile<'_>, diagnostics: &mut Vec<Diagnostic>) -> Api {
        self.load_among(&reference::Given::new(), read, diagnostics)
    }

    pub fn load_among(self, given: &reference::Given, read: &ReadFile<'_>, diagnostics: &mut Vec<Diagnostic>) -> Api {
        let Self { name, kind, value: written, place, dialect } = self;
        let mut reader = node::Reader::new(Default::default(), dialect, diagnostics);
        reader.schema.nodes_mut().reserve(min_node_count(&written));
        let mut files = reference::read_all(&mut reader, &name, written.clone(), &place, (read, given));
        let (root, definitions) = (files.root, std::mem::take(&mut files.definitions));
        finish::finish(&mut reader, root, kind.is_some());
        let (schema, needs_library) = (reader.schema, reader.needs_library && dialect == node::Dialect::Plain);
        let (standard, places) = Some(files).filter(|_| needs_library).map(reference::Read::into_standard).unzip();
        let (written, standard) = (WrittenSchema::Json(Arc::unwrap_or_clone(written)), standard.map(Arc::new));
        let api = Api { name, kind, schema, root, definitions, written, added: Default::default(), standard };
        // A catalog has thousands of schemas, so each of those is compiled only when a document needs it.
        if let Some((standard, places)) = api.standard.as_ref().zip(places)
            && !diagnostics.iter().any(Diagnostic::is_error)
            && scope::in_group_folder(&api).is_none()
        {
            diagnostics.extend(standalone::refusals(standard, &places));
        }
        api
    }
}

/// A lower bound on the number of nodes. Nodes are large, so reserving space avoids costly reallocation.
fn min_node_count(schema: &Value) -> usize {
    let properties = schema["properties"].as_object().into_iter().flat_map(|all| all.values());
    let others = ["items", "additionalProperties"].into_iter().filter_map(|key| schema.get(key));
    let branches = ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
    1 + properties.chain(others).chain(branches).map(min_node_count).sum::<usize>()
}
