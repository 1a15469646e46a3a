//! Spells a lowered module as Rust. Nothing here decides, and nothing tests for a particular name.

mod added_defaults;
pub(crate) mod checks;
mod constructors;
mod defaults;
pub(crate) mod docs;
mod enums;
pub(crate) mod functions;
pub(crate) mod json_checks;
pub(crate) mod keywords;
mod kube;
pub(crate) mod literal;
pub(crate) mod print;
mod rules;
pub(crate) mod shapes;
mod structs;
pub(crate) mod types;
mod unique;

use std::collections::BTreeMap;

use keelgen_support::document::Diagnostic;
pub(crate) use kube::{crd_file_names, crd_files};
use proc_macro2::TokenStream;
use quote::quote;

use self::print::SourceFile;
use crate::ir::{Body, Module, ident};

/// A module's files, by their paths in the crate. With `kube`, kinds can be kube-rs resources under that feature.
pub(crate) fn module_texts(module: &Module<'_>, kube: bool) -> Result<Vec<(String, String)>, Diagnostic> {
    let text = |(name, file): (_, SourceFile)| Ok((format!("src/{}/{name}", module.path.join("/")), file.into_text()?));
    module_files(module, kube)?.into_iter().map(text).collect()
}

fn module_files(module: &Module<'_>, kube: bool) -> Result<BTreeMap<&'static str, SourceFile>, Diagnostic> {
    let mut rules = rules::Rules::new(module);
    let validate = checks::items(module, &mut rules);
    let shapes = shapes::items(module, &mut rules);
    let kube_items = if kube { kube::items(module) } else { Vec::new() };
    let below = [
        ("defaults.rs", "Fills in the schema's defaults.", defaults::items(module)),
        ("kube.rs", "What kube-rs needs to know of each kind, and conversions for k8s-openapi.", kube_items),
        ("rules.rs", "The CEL rules, each as a function.", rules.into_functions()),
        ("shapes.rs", "The tables by which a document is pruned and made to fit the types.", shapes),
        ("validate.rs", "Holds values against the schema.", validate),
    ];

    let (mut files, mut declarations) = (BTreeMap::new(), TokenStream::new());
    for (name, purpose, items) in below.into_iter().filter(|(.., items)| !items.is_empty()) {
        let child = ident(name.trim_end_matches(".rs"));
        declarations.extend(match name {
            "kube.rs" => quote!(#[cfg(feature = "kube")] mod #child;),
            "shapes.rs" => quote!(pub(crate) mod #child;),
            _ => quote!(mod #child;),
        });
        let imports = [print::imports(&items, Some(module))];
        files
            .insert(name, SourceFile { docs: docs::inner(purpose), items: imports.into_iter().chain(items).collect() });
    }

    let types = declare_types(module, kube)?;
    let head = [declarations, print::imports(&types, None)].into_iter().chain(types::re_exports(module, kube));
    let docs = docs::inner(&format!("The types of `{}`.", module.subject.replace('`', "")));
    files.insert("mod.rs", SourceFile { docs, items: head.chain(types).collect() });
    Ok(files)
}

fn declare_types(module: &Module<'_>, kube: bool) -> Result<Vec<TokenStream>, Diagnostic> {
    let mut structs = structs::declare(module)?;
    let mut items = Vec::new();
    for (id, def) in module.own_types() {
        let (name, docs) = (def.ident(), docs::of_type(def));
        match (&def.replacement, &def.body) {
            (Some(replacement), _) => items.push(quote!(#docs pub type #name = #replacement;)),
            (None, Body::Enum(variants)) => items.extend(enums::items(def, variants)),
            (None, Body::Struct(body)) => {
                items.extend(structs.remove(&id));
                items.extend(constructors::items(module, def, body));
                items.extend(body.kind().filter(|_| kube).and_then(|_| kube::list_alias(module, def)));
            }
        }
    }
    items.extend(types::aliases(module));
    Ok(items)
}
