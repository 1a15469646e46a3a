//! Protobuf packages as modules. prost-build declares the types, and the rest is ours.

mod declarations;
pub(crate) mod names;
mod types;

use std::collections::{BTreeMap, HashSet};

use keelgen_model::proto::Protos;
use keelgen_model::proto::prost_reflect::{FileDescriptor, Kind};
use keelgen_support::document::Diagnostic;
use proc_macro2::TokenStream;
use quote::quote;

use crate::rust::print::SourceFile;

/// The module that holds the packages. Its name can't clash with theirs, wherever else they are re-exported.
const MODULE: &str = "protobuf";

/// What protobuf adds to a crate.
pub(crate) struct Part {
    /// By their paths in the crate.
    pub files: BTreeMap<String, SourceFile>,
    /// Items for the crate's root.
    pub root: TokenStream,
    /// Whether a field has one of the well-known types that prost-types declares.
    pub needs_prost_types: bool,
}

pub(crate) fn part(protos: &Protos) -> Result<Part, Vec<Diagnostic>> {
    let wanted = wanted_files(protos);
    let declarations = declarations::of(protos, &wanted)?;
    let (files, needs_prost_types) = types::files(&wanted, &declarations)?;
    let module = crate::ir::ident(MODULE);
    let re_export = (!declarations.is_empty()).then(|| quote!(pub use #module::*;));
    Ok(Part { files, root: quote!(pub mod #module; #re_export), needs_prost_types })
}

/// Every file but those of protobuf's own that serve only for options, in an order that no machine's paths decide.
fn wanted_files(protos: &Protos) -> Vec<FileDescriptor> {
    let is_asked_for = |file: &FileDescriptor| protos.is_named(file) || file.package_name() != names::OWN_PACKAGE;
    let mut wanted: Vec<_> = protos.pool.files().filter(is_asked_for).collect();
    let (mut seen, mut unread): (HashSet<_>, Vec<_>) = Default::default();
    for file in &wanted {
        seen.insert(file.name().to_owned());
        unread.extend(file.messages());
    }
    while let Some(message) = unread.pop() {
        unread.extend(message.child_messages());
        let used = message.fields().filter_map(|field| match field.kind() {
            Kind::Message(message) => Some(message.parent_file()),
            Kind::Enum(enumeration) => Some(enumeration.parent_file()),
            _ => None,
        });
        for file in used.filter(|file| seen.insert(file.name().to_owned())) {
            unread.extend(file.messages());
            wanted.push(file);
        }
    }
    wanted.sort_by_cached_key(|file| {
        let first_type = file.messages().map(|it| it.full_name().to_owned()).next();
        let first_type = first_type.or_else(|| file.enums().map(|it| it.full_name().to_owned()).next());
        (file.name().rsplit('/').next().map(str::to_owned), first_type)
    });
    wanted
}
