//! Protobuf packages as modules. prost-build declares the types, and the rest is ours.

mod added;
mod declarations;
pub(crate) mod names;
mod secrets;
mod tables;
mod types;

use std::collections::{BTreeMap, HashSet};

use keelgen_model::proto::prost_reflect::{FileDescriptor, Kind};
use keelgen_model::proto::{Protos, Tables};
use keelgen_support::document::Diagnostic;
use proc_macro2::TokenStream;
use quote::quote;

use crate::ir::ident;
use crate::rust::docs;
use crate::rust::print::{self, SourceFile};

/// The module that holds the packages. Its name can't clash with theirs, wherever else they are re-exported.
const MODULE: &str = "protobuf";
const IMPLS_MODULE: &str = "protobuf_impls";

/// What protobuf adds to a crate.
pub(crate) struct Part {
    /// By their paths in the crate.
    pub files: BTreeMap<String, SourceFile>,
    /// Items for the crate's root.
    pub root: TokenStream,
    /// An expression for the judge of documents that are messages.
    pub judge: Option<TokenStream>,
    /// Whether a field has one of the well-known types that prost-types declares.
    pub needs_prost_types: bool,
}

pub(crate) fn part(protos: &Protos) -> Result<Part, Vec<Diagnostic>> {
    let wanted = wanted_files(protos);
    let declarations = declarations::of(protos, &wanted)?;
    let is_declared = |name: &str| declarations.get(&names::type_path(name)).is_some_and(|it| it.full_name == name);
    let mut tables = protos.tables();
    tables.messages.retain(|name, _| is_declared(name));
    tables.enums.retain(|name, _| is_declared(name));
    let debug_impls = secrets::debug_impls(protos, &tables);
    let (mut files, needs_prost_types) = types::files(&wanted, &declarations, &debug_impls)?;

    let (module, impls) = (ident(MODULE), ident(IMPLS_MODULE));
    let re_export = (!declarations.is_empty()).then(|| quote!(pub use #module::*;));
    let mut part =
        Part { files: BTreeMap::new(), root: quote!(pub mod #module; #re_export), judge: None, needs_prost_types };
    if !tables.messages.is_empty() {
        let documents = protos.documents();
        files.extend(impl_files(protos, &tables, debug_impls.into_values()));
        part.root.extend(quote!(mod #impls;));
        part.judge = Some(quote! {
            Box::new(keelgen_support::proto::Messages::new(#impls::REGISTRY, &[#(#documents),*])) as _
        })
        .filter(|_| !documents.is_empty());
    }
    Ok(Part { files, ..part })
}

/// The files that make messages speak JSON, validate themselves and fill in their defaults.
fn impl_files(
    protos: &Protos,
    tables: &Tables<'_>,
    debug_impls: impl Iterator<Item = TokenStream>,
) -> Vec<(String, SourceFile)> {
    let (mut validate, mut rules) = added::items(protos.ruled.values());
    let added = if validate.is_empty() { quote!(&[]) } else { quote!(super::validate::ADDED) };
    for (items, uses_rules) in [(&mut validate, !rules.is_empty()), (&mut rules, false)] {
        let (imports, rules) = (
            print::imports(items, None),
            uses_rules.then(|| {
                quote!(
                    use super::rules;
                )
            }),
        );
        items.insert(0, quote!(#imports #rules));
        items.retain(|item| !item.is_empty());
    }
    let mut files = vec![
        ("rules", "The CEL rules, each as a function.", rules),
        ("tables", "The tables by which messages are read from JSON and written to it.", tables::items(tables, &added)),
        ("validate", "What rules files add to messages.", validate),
    ];
    files.retain(|(.., items)| !items.is_empty());

    let (module, children) = (ident(MODULE), files.iter().map(|(name, ..)| ident(name)));
    let messages = tables.messages.keys().map(|name| {
        let path = from_root(&names::type_path(name));
        quote!(keelgen_support::message!(REGISTRY, #name, #path);)
    });
    let head =
        [quote!(#(mod #children;)*), quote!(pub(super) use tables::REGISTRY; use super::#module;), messages.collect()];
    files.push(("mod", "The traits of each message.", head.into_iter().chain(debug_impls).collect()));
    let file = |(name, purpose, items)| {
        (format!("src/{IMPLS_MODULE}/{name}.rs"), SourceFile { docs: docs::inner(purpose), items })
    };
    files.into_iter().map(file).collect()
}

/// A type's path from the crate's root.
fn from_root(path: &[String]) -> TokenStream {
    let parts = [MODULE].into_iter().chain(path.iter().map(String::as_str)).map(ident);
    quote!(#(#parts)::*)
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
