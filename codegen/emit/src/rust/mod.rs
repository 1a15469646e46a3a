//! Emits a lowered module as Rust. Lowering has made all decisions, and no type name is special-cased here.

mod accessors;
mod added_defaults;
mod aliases;
mod apply;
mod checks;
mod constructors;
mod crds;
mod defaults;
mod enums;
mod fields;
mod json_schema;
mod kube;
mod rules;
mod schema_docs;
mod shapes;
mod skeleton;
mod structs;
mod unions;
mod values;

pub(crate) use crds::{crd_file_names, crd_files};
use keelgen_support::document::Diagnostic;
use proc_macro2::TokenStream;
use quote::quote;

use self::skeleton::Skeletons;
use crate::config::Crate;
use crate::ir::{Body, Module, ident};
use crate::layout::{Feature, Layout, SCHEMA_FILE};
use crate::shared::{docs, print};

/// A module's files, by their paths in the crate.
pub(crate) fn module_files(
    module: &Module<'_>,
    layout: &Layout,
    config: &Crate,
) -> Result<Vec<(String, String)>, Diagnostic> {
    let path = |name| format!("src/{}/{name}", module.path.join("/"));
    let mut rules = rules::Rules::new(module);
    let validate = checks::items(module, &mut rules);
    let shapes = shapes::items(module, &mut rules);
    let kube = layout.gate(Feature::Kube);
    let kube_items = if kube.is_some() { kube::items(module, config) } else { Vec::new() };
    let below = [
        ("defaults.rs", "Fills in the schema's defaults.", defaults::items(module)),
        ("json_schema.rs", "Implements schemars' `JsonSchema` for each type.", json_schema::items(module)),
        (
            "kube.rs",
            "Implements the kube-rs traits for each kind, and conversions to and from k8s-openapi types.",
            kube_items,
        ),
        ("rules.rs", "One function for each CEL rule.", rules.functions.items),
        (
            "shapes.rs",
            "The tables that are used to prune a document and to check its types before it is deserialized.",
            shapes,
        ),
        ("validate.rs", "Validates values against the schema.", validate),
    ];

    let (mut files, mut declarations) = (Vec::new(), TokenStream::new());
    for (name, purpose, items) in below.into_iter().filter(|(.., items)| items.iter().any(|it| !it.is_empty())) {
        let child = ident(name.trim_end_matches(".rs"));
        declarations.extend(match name {
            "kube.rs" => quote!(#kube mod #child;),
            "shapes.rs" => quote!(pub(crate) mod #child;),
            _ => quote!(mod #child;),
        });
        let body = print::Body::of(items)?;
        let head = [docs::inner(purpose), body.named.imports_below(module)];
        files.push((path(name), body.below(head)?));
    }

    if let Some(standard) = module.standard() {
        files.push((path(SCHEMA_FILE), format!("{:#}\n", serde_json::json!(standard.bundle.files()))));
    }
    if let Some(cfg) = layout.gate(Feature::Apply).filter(|_| module.apis[0].kind.is_some()) {
        declarations.extend(quote!(#cfg pub mod apply;));
        files.push((path("apply.rs"), apply::file(module)?));
    }

    let types = declare_types(module, kube.as_ref())?;
    let mut docs = docs::inner(&format!("The types of `{}`.", module.subject.replace('`', "")));
    if has_deprecated_field(module) {
        docs.extend(quote!(#![allow(deprecated, reason = "this module has to use every field")]));
    }
    let head = [docs, declarations, types.named.imports()].into_iter().chain(aliases::re_exports(module));
    let head = head.chain(kube::version_check(module));
    files.push((path("mod.rs"), types.below(head)?));
    Ok(files)
}

fn has_deprecated_field(module: &Module<'_>) -> bool {
    module.types.iter().any(|def| {
        def.as_struct()
            .is_some_and(|body| body.fields.iter().any(|field| schema_docs::deprecation(def, field).is_some()))
    })
}

/// `kube` is the attribute for the items of that feature, if they are generated.
fn declare_types(module: &Module<'_>, kube: Option<&TokenStream>) -> Result<print::Body, Diagnostic> {
    let (mut skeletons, mut file) = (Skeletons::new(module), print::Body::default());
    for (id, def) in module.own_types() {
        match (&def.replacement, &def.body) {
            (Some(replacement), _) => {
                let (name, docs) = (def.ident(), schema_docs::of_type(def));
                file.extend([quote!(#docs pub type #name = #replacement;)])?;
            }
            (None, Body::Enum(variants)) => file.extend(enums::items(def, variants))?,
            (None, Body::Union(branches)) => file.extend(unions::items(module, def, branches))?,
            (None, Body::Struct(body)) => {
                file.push(syn::Item::Struct(structs::item(module, def, body, skeletons.fields(id, body)?)));
                file.extend(constructors::items(module, def, body))?;
                if let Some(cfg) = kube.filter(|_| body.kind().is_some()) {
                    file.extend(kube::list_alias(module, def, cfg))?;
                }
            }
        }
    }
    file.extend(aliases::items(module)).map(|()| file)
}
