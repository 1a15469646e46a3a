//! The Rust type of a value.

use proc_macro2::TokenStream;
use quote::quote;

use crate::ir::{Form, Import, Module, Ty, ident};

/// The Rust type of a value that is present and not null.
pub(crate) fn of(module: &Module<'_>, ty: &Ty<'_>) -> TokenStream {
    match &ty.form {
        Form::Bool => quote!(bool),
        Form::I32 => quote!(i32),
        Form::I64 => quote!(i64),
        Form::U64 => quote!(u64),
        Form::Tuple(items) => {
            let items = items.iter().map(|item| or_null(module, item));
            quote!((#(#items,)*))
        }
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

/// The Rust type of a value that is present, in an `Option` if it is nullable.
pub(crate) fn or_null(module: &Module<'_>, ty: &Ty<'_>) -> TokenStream {
    let inner = of(module, ty);
    if ty.nullable { quote!(Option<#inner>) } else { inner }
}

/// The path of the module that declares an import, from `depth` levels below the crate's root.
pub(crate) fn path_to(import: &Import, depth: usize) -> TokenStream {
    let (up, down) = (std::iter::repeat_n(quote!(super), depth), import.module.iter().map(|name| ident(name)));
    quote!(#(#up::)* #(#down)::*)
}
