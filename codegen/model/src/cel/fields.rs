//! Maps schema nodes to CEL types.

use keelgen_support::format::Format;
use keelgen_support::structure::{JsonType, Structure};

use super::Type;
use crate::NodeRef;

/// Lists and maps that are recursive through `$ref` become `dyn` at this depth.
const MAX_NESTING: usize = 32;

/// The CEL type of a node. Returns `None` for a node without a `type`, or a list or map of those, which rules can't
/// see.
pub(super) fn type_of(node: NodeRef<'_>) -> Option<Type> {
    nested_type_of(node, 0)
}

fn nested_type_of(node: NodeRef<'_>, depth: usize) -> Option<Type> {
    Some(match (node.json_type, node.checked_format) {
        _ if depth == MAX_NESTING => Type::Dyn,
        (JsonType::Any, _) => return None,
        (JsonType::IntOrString, _) => Type::Dyn,
        (JsonType::Boolean, _) => Type::Bool,
        (JsonType::Integer, _) => Type::Int,
        (JsonType::Number, _) => Type::Double,
        (JsonType::String, Some(Format::Byte)) => Type::Bytes,
        (JsonType::String, Some(Format::Duration)) => Type::Duration,
        (JsonType::String, Some(Format::Date | Format::DateTime)) => Type::Timestamp,
        (JsonType::String, _) => Type::String,
        (JsonType::Array, _) => Type::list(nested_type_of(Structure::items(node)?, depth + 1)?),
        (JsonType::Object, _) => match node.values().filter(|_| node.properties.is_empty() && !node.is_resource) {
            Some(values) => Type::map(Type::String, nested_type_of(values, depth + 1)?),
            None => Type::Object(node.id()),
        },
    })
}

/// The type of an object's field, by its unescaped name. `schema` is any node of the object's schema.
pub(super) fn field_type(schema: NodeRef<'_>, object: &Type, name: &str) -> Option<Type> {
    match (object, name) {
        (Type::Metadata(_), "name" | "generateName") => Some(Type::String),
        (&Type::Object(id), _) => match (schema.at(id), name) {
            (node, "apiVersion" | "kind") if node.is_resource => Some(Type::String),
            (node, "metadata") if node.is_resource && !declares_its_identity(node) => Some(Type::Metadata(id)),
            (node, _) => type_of(node.property(name)?),
        },
        _ => None,
    }
}

/// The names of the fields that rules can see.
pub(super) fn field_names<'a>(schema: NodeRef<'a>, object: &Type) -> Vec<&'a str> {
    let mut names = vec!["apiVersion", "kind", "metadata", "name", "generateName"];
    if let &Type::Object(id) = object {
        names.extend(schema.at(id).node().properties.keys().map(String::as_str));
    }
    names.retain(|name| field_type(schema, object, name).is_some());
    names
}

/// The API server uses a resource's own `metadata` schema only if the resource declares `apiVersion`, `kind`,
/// `metadata.name` and `metadata.generateName` as strings.
pub fn declares_its_identity(resource: NodeRef<'_>) -> bool {
    let has_strings = |node: NodeRef<'_>, names: [&str; 2]| {
        names.iter().all(|name| node.property(name).is_some_and(|field| field.json_type == JsonType::String))
    };
    has_strings(resource, ["apiVersion", "kind"])
        && resource.property("metadata").is_some_and(|metadata| has_strings(metadata, ["name", "generateName"]))
}
