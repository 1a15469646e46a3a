//! Emits re-exports and type aliases.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

use crate::ir::{Form, Module, ident};
use crate::shared::attributes::allow_complexity;
use crate::shared::docs;
use crate::shared::types::{or_null, path_to};

/// `ObjectMeta`, and the types that a sibling group declares.
pub(super) fn re_exports(module: &Module<'_>) -> Vec<TokenStream> {
    let declared = || module.types.iter().filter(|def| !def.is_hidden);
    let mut fields = declared().filter_map(|def| def.as_struct()).flat_map(|body| &body.fields);
    let has_metadata = fields.any(|field| matches!(field.ty.form, Form::Metadata));
    let mut items = Vec::from_iter(has_metadata.then(|| quote! { pub use keelgen_support::ObjectMeta; }));
    let mut by_module: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
    for (def, import) in declared().filter_map(|def| Some((def, def.import.as_ref()?))) {
        by_module.entry(&import.module).or_default().insert(&def.name, import);
    }
    for imports in by_module.values() {
        let names = imports.iter().map(|(&ours, import)| match (ident(&import.name), ident(ours)) {
            (theirs, ours) if theirs == ours => quote!(#ours),
            (theirs, ours) => quote!(#theirs as #ours),
        });
        let path = imports.values().next().map(|import| path_to(import, module.path.len()));
        items.push(quote!(pub use #path::{#(#names),*};));
    }
    items
}

/// Aliases for definitions that are neither structs nor enums, and for the other names of types.
pub(super) fn items(module: &Module<'_>) -> Vec<TokenStream> {
    let defined = module.aliases.iter().map(|alias| {
        let (name, ty) = (ident(&alias.name), or_null(module, &alias.ty));
        let docs = docs::described(alias.ty.node.description.as_deref(), || docs::UNDESCRIBED.to_owned());
        let allow = allow_complexity([&alias.ty]);
        let numbers = super::structs::number_option(&alias.ty).into_iter();
        match alias.root_of {
            Some(_) => quote! {
                #docs
                #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
                #[serde(transparent)]
                #allow
                pub struct #name(#(#[serde(#numbers)])* pub #ty);
            },
            None => quote!(#docs pub type #name = #ty;),
        }
    });
    let mut items: Vec<_> = defined.collect();
    for def in module.types.iter().filter(|def| !def.is_hidden) {
        let name = def.ident();
        for alias in &def.aliases {
            let (alias, docs) = (ident(alias), format!(" Another name for [`{name}`]."));
            items.push(quote!(#[doc = #docs] pub type #alias = #name;));
        }
    }
    items
}
