//! Reproduces the naming rules of prost-build, which are not public.

use heck::{ToSnakeCase, ToUpperCamelCase};
use keelgen_model::proto::prost_reflect::{EnumValueDescriptor, OneofDescriptor};
use proc_macro2::TokenStream;
use quote::quote;

use crate::ir::ident;

/// The module that holds the packages, so that their names can't collide with other items at the crate's root.
pub(crate) const MODULE: &str = "protobuf";

/// The package of the well-known types.
pub(crate) const OWN_PACKAGE: &str = "google.protobuf";

/// The well-known types that are not generated, and prost's Rust type for each.
pub(crate) const WELL_KNOWN: [(&str, &str); 18] = [
    ("Any", "::prost_types::Any"),
    ("BoolValue", "bool"),
    ("BytesValue", "::prost::alloc::vec::Vec<u8>"),
    ("DoubleValue", "f64"),
    ("Duration", "::prost_types::Duration"),
    ("Empty", "()"),
    ("FieldMask", "::prost_types::FieldMask"),
    ("FloatValue", "f32"),
    ("Int32Value", "i32"),
    ("Int64Value", "i64"),
    ("ListValue", "::prost_types::ListValue"),
    ("NullValue", "::prost_types::NullValue"),
    ("StringValue", "::prost::alloc::string::String"),
    ("Struct", "::prost_types::Struct"),
    ("Timestamp", "::prost_types::Timestamp"),
    ("UInt32Value", "u32"),
    ("UInt64Value", "u64"),
    ("Value", "::prost_types::Value"),
];

pub(crate) const NULL_VALUE: &str = "google.protobuf.NullValue";
pub(crate) const VALUE: &str = "google.protobuf.Value";

/// prost's Rust type for a well-known type.
pub(crate) fn well_known(full_name: &str) -> Option<&'static str> {
    let name = full_name.strip_prefix(OWN_PACKAGE)?.strip_prefix('.')?;
    WELL_KNOWN.iter().find(|(known, _)| *known == name).map(|&(_, rust_type)| rust_type)
}

pub(crate) fn is_well_known(full_name: &str) -> bool {
    well_known(full_name).is_some()
}

/// A name without its package and enclosing messages.
pub(crate) fn short(full_name: &str) -> &str {
    full_name.rsplit('.').next().unwrap_or(full_name)
}

/// The name of a field or a module. Like all names here it has no `r#`.
pub fn snake(name: &str) -> String {
    usable(name.to_snake_case())
}

/// The name of a type, or of a oneof's variant.
pub(crate) fn camel(name: &str) -> String {
    usable(name.to_upper_camel_case())
}

fn usable(name: String) -> String {
    match name.as_str() {
        "super" | "self" | "Self" | "extern" | "crate" => name + "_",
        _ if name.starts_with(char::is_numeric) => format!("_{name}"),
        _ => name,
    }
}

/// The module path for a package, or for the types nested in a message.
pub(crate) fn modules(scope: &str) -> Vec<String> {
    scope.split('.').filter(|part| !part.is_empty()).map(snake).collect()
}

/// The path of a message or an enum.
pub(crate) fn type_path(full_name: &str) -> Vec<String> {
    let (scope, name) = full_name.rsplit_once('.').unwrap_or(("", full_name));
    child(&modules(scope), camel(name))
}

pub(crate) fn oneof_path(oneof: &OneofDescriptor) -> Vec<String> {
    let (parent, name) = (oneof.parent_message(), camel(oneof.name()));
    let is_taken = parent.child_messages().any(|it| camel(it.name()) == name)
        || parent.child_enums().any(|it| camel(it.name()) == name);
    child(&modules(parent.full_name()), if is_taken { name + "OneOf" } else { name })
}

/// The name of an enum's variant, without the enum's name as a prefix.
pub fn variant(value: &EnumValueDescriptor) -> String {
    let (prefix, name) = (camel(value.parent_enum().name()), camel(value.name()));
    usable(name.strip_prefix(&prefix).filter(|rest| rest.starts_with(char::is_uppercase)).unwrap_or(&name).to_owned())
}

pub(crate) fn child(path: &[String], name: String) -> Vec<String> {
    path.iter().cloned().chain([name]).collect()
}

/// A type's path from the crate's root.
pub(crate) fn from_root(path: &[String]) -> TokenStream {
    let parts = [MODULE].into_iter().chain(path.iter().map(String::as_str)).map(ident);
    quote!(#(#parts)::*)
}
