//! Spells types, and the names that only stand for other types.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::{docs, structs};
use crate::ir::{Form, Import, Module, Ty, ident};

/// The Rust type of a value that is there and not null.
pub(super) fn of(module: &Module<'_>, ty: &Ty<'_>) -> TokenStream {
    match &ty.form {
        Form::Bool => quote!(bool),
        Form::I32 => quote!(i32),
        Form::I64 => quote!(i64),
        Form::F64 => quote!(f64),
        Form::String => quote!(String),
        Form::IntOrString => quote!(IntOrString),
        Form::Json => quote!(json::Value),
        Form::JsonMap => quote!(BTreeMap<String, json::Value>),
        Form::Metadata => quote!(ObjectMeta),
        Form::Named(id) => {
            let name = module.get(*id).ident();
            quote!(#name)
        }
        Form::List(items) => {
            let items = or_null(module, items);
            quote!(Vec<#items>)
        }
        Form::Map(values) => {
            let values = or_null(module, values);
            quote!(BTreeMap<String, #values>)
        }
    }
}

/// The Rust type of a value that is there.
pub(crate) fn or_null(module: &Module<'_>, ty: &Ty<'_>) -> TokenStream {
    let inner = of(module, ty);
    if ty.nullable { quote!(Option<#inner>) } else { inner }
}

/// Lets clippy take a struct whose schema has lists and maps deep inside each other.
pub(super) fn allow_complexity<'a, 'm: 'a>(types: impl IntoIterator<Item = &'a Ty<'m>>) -> Option<syn::Attribute> {
    fn depth(ty: &Ty<'_>) -> usize {
        let inside = if let Form::List(inner) | Form::Map(inner) = &ty.form {
            1 + depth(inner)
        } else {
            usize::from(matches!(ty.form, Form::JsonMap))
        };
        inside + usize::from(ty.nullable)
    }
    types.into_iter().any(|ty| depth(ty) > 2).then(|| structs::list("allow", quote!(clippy::type_complexity)))
}

/// The path of the module that declares an import, from `depth` levels below the crate's root.
pub(super) fn path_to(import: &Import, depth: usize) -> TokenStream {
    let (up, down) = (std::iter::repeat_n(quote!(super), depth), import.module.iter().map(|name| ident(name)));
    quote!(#(#up::)* #(#down)::*)
}

/// `ObjectMeta`, and the types that a sibling group declares.
pub(super) fn re_exports(module: &Module<'_>, kube: bool) -> Vec<TokenStream> {
    let mut items = Vec::new();
    let mut fields = module.types.iter().filter_map(|def| def.as_struct()).flat_map(|body| &body.fields);
    if fields.any(|field| matches!(field.ty.form, Form::Metadata)) {
        items.push(match kube {
            true => quote! {
                #[cfg(feature = "kube")]
                pub use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
                #[cfg(not(feature = "kube"))]
                pub use keelgen_support::ObjectMeta;
            },
            false => quote!(
                pub use keelgen_support::ObjectMeta;
            ),
        });
    }
    let mut by_module: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
    for (def, import) in module.types.iter().filter_map(|def| Some((def, def.import.as_ref()?))) {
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

/// The definitions that are no struct or enum, and the names that types have had.
pub(super) fn aliases(module: &Module<'_>) -> Vec<TokenStream> {
    let defined = module.aliases.iter().map(|alias| {
        let (name, ty) = (ident(&alias.name), or_null(module, &alias.ty));
        let docs = docs::described(alias.ty.node.description.as_deref(), || {
            "The schema does not describe this type.".to_owned()
        });
        let allow = allow_complexity([&alias.ty]);
        match alias.root_of {
            Some(_) => quote! {
                #docs
                #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
                #[serde(transparent)]
                #allow
                pub struct #name(pub #ty);
            },
            None => quote!(#docs pub type #name = #ty;),
        }
    });
    let former =
        module.types.iter().flat_map(|def| def.former_names.iter().map(move |former| (ident(former), def.ident())));
    let former = former.map(|(former, name)| {
        let docs = format!(" Another name for [`{name}`], which has come to have the same shape.");
        quote!(#[doc = #docs] pub type #former = #name;)
    });
    defined.chain(former).collect()
}
