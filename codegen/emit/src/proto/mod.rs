//! Generates modules from protobuf packages. prost-build declares the types, and keelgen emits the trait impls.

mod checks;
mod declarations;
mod defaults;
mod descriptors;
mod layout;
mod protovalidate;
mod rules;
mod secrets;
mod selection;
pub(crate) mod settings;
mod tables;
mod types;

use std::collections::BTreeMap;

use keelgen_model::Api;
use keelgen_model::cel::Expression;
use keelgen_model::proto::Protos;
use keelgen_support::document::Diagnostic;
use proc_macro2::TokenStream;
use quote::quote;

use self::rules::Rules;
use crate::config::Crate;
use crate::failure::Failure;
use crate::ir::ident;
use crate::messages::names::{self, MODULE};
use crate::messages::typed::Messages;
use crate::shared::docs;
use crate::shared::imports::Named;
use crate::shared::print::{self, SourceFile};

const IMPLS_MODULE: &str = "protobuf_impls";
const PROTOVALIDATE: &str = "protovalidate";

/// What protobuf adds to a crate.
pub(crate) struct Part {
    /// The text of each file, keyed by its path in the crate.
    pub files: BTreeMap<String, String>,
    /// Items for the crate's root.
    pub root: TokenStream,
    /// An expression for the validator of documents that are protobuf messages.
    pub validator: Option<TokenStream>,
    /// Whether a field has one of the well-known types that prost-types declares.
    pub needs_prost_types: bool,
    /// Whether a rule may name a time zone.
    pub needs_time_zones: bool,
}

pub(crate) fn part(protos: &Protos, config: &Crate) -> Result<Part, Failure> {
    let mut tables = protos.tables();
    let selection = selection::of(protos, &tables, config)?;
    let refusals = protos.validation.refusals(selection.messages.iter().map(String::as_str));
    if !refusals.is_empty() {
        return Err(refusals.into());
    }
    let declarations = declarations::of(protos, &selection)?;
    let is_declared = |name: &str| declarations.get(&names::type_path(name)).is_some_and(|it| it.full_name == name);
    tables.messages.retain(|name, _| is_declared(name));
    tables.enums.retain(|name, _| is_declared(name));
    let boxes = layout::boxes(protos, &tables)?;
    let debug_impls = secrets::debug_impls(protos, &tables);
    let types::Declared { files, needs_prost_types, boxed } =
        types::files(descriptors::of(protos, &selection), &boxes, &declarations, &debug_impls, config)?;

    let mut files = print::texts(files)?;
    let (module, impls) = (ident(MODULE), ident(IMPLS_MODULE));
    let re_export = (!declarations.is_empty()).then(|| quote!(pub use #module::*;));
    let needs_time_zones = protos.with_rules.values().any(Api::needs_time_zones)
        || protos.validation.expressions().any(Expression::needs_time_zones);
    let (mut root, mut validator) = (quote!(pub mod #module; #re_export), None);
    if !tables.messages.is_empty() {
        let documents = selection.documents;
        let messages = Messages { protos, tables: &tables, boxed: &boxed };
        files.extend(impl_files(&messages, debug_impls.into_values())?);
        root.extend(quote!(mod #impls;));
        if !documents.is_empty() {
            validator = Some(quote! {
                Box::new(keelgen_support::proto::Messages::new(#impls::REGISTRY, &[#(#documents),*])) as _
            });
        }
    }
    Ok(Part { files, root, validator, needs_prost_types, needs_time_zones })
}

/// The files that implement JSON conversion, validation and defaults for messages.
fn impl_files<'m>(
    all: &'m Messages<'m>,
    debug_impls: impl Iterator<Item = TokenStream>,
) -> Result<Vec<(String, String)>, Diagnostic> {
    let (mut rules, options) = (Rules::new(all), protovalidate::Functions::new(all));
    let (validate, defaults) = (checks::items(all, &mut rules, &options), defaults::items(all, &mut rules));
    let mut files = vec![
        ("defaults", "Fills in the defaults from the .proto files and the rules files.", defaults),
        (PROTOVALIDATE, "Checks the protovalidate rules of each message.", options.items(all)),
        ("rules", "One function for each CEL rule.", rules.functions.items),
        ("tables", "The tables that are used to convert messages to and from JSON.", tables::items(all)),
        ("validate", "Validates messages against the .proto files and the rules files.", validate),
    ];
    files.retain(|(.., items)| !items.is_empty());
    let (module, children) = (ident(MODULE), files.iter().map(|(name, ..)| ident(name)));
    let messages = all.all().map(|(name, message)| {
        let path = message.rust();
        quote!(keelgen_support::message!(REGISTRY, #name, #path);)
    });
    let allow = quote! {
        #![allow(deprecated, reason = "a deprecated field is still checked, defaulted and shown")]
        #![allow(clippy::collapsible_if, clippy::collapsible_match, reason = "each default has its own statement")]
    };
    let head = [
        allow,
        quote!(#(mod #children;)*),
        quote!(pub(super) use tables::REGISTRY; use super::#module;),
        messages.collect(),
    ];
    let path = |name| format!("src/{IMPLS_MODULE}/{name}.rs");
    let root = SourceFile {
        docs: docs::inner("Implements the traits for each message."),
        items: head.into_iter().chain(debug_impls).collect(),
    };
    let mut texts = vec![(path("mod"), root.into_text()?)];
    for (name, purpose, items) in files {
        let body = print::Body::of(items)?;
        let allow = (name == PROTOVALIDATE).then(|| {
            quote!(#![allow(unused_comparisons, unused_variables, clippy::all, reason = "rules are compiled as written")])
        });
        let head = [docs::inner(purpose), allow.unwrap_or_default(), imports(name, &body.named)];
        texts.push((path(name), body.below(head)?));
    }
    Ok(texts)
}

/// The `use` lines that one of those files needs.
fn imports(file: &str, named: &Named) -> TokenStream {
    let siblings = ["REGISTRY", MODULE, PROTOVALIDATE, "rules"].into_iter().filter(|name| named.has(name));
    let siblings = siblings.filter(|&name| (file, name) != ("tables", "REGISTRY")).map(ident);
    let (shared, report) = (named.imports(), named.has("Report").then(|| ident("Report")).into_iter());
    quote!(#shared #(use keelgen_support::#report;)* #(use super::#siblings;)*)
}
