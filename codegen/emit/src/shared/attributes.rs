//! Attributes as syntax trees.

use proc_macro2::TokenStream;
use quote::quote;

use crate::ir::{Form, Snippet, Ty, ident};

pub(crate) fn attribute(meta: impl Into<syn::Meta>) -> syn::Attribute {
    let (pound_token, bracket_token) = Default::default();
    syn::Attribute { pound_token, style: syn::AttrStyle::Outer, bracket_token, meta: meta.into() }
}

/// `#[name(tokens)]`.
pub(crate) fn list(name: &str, tokens: TokenStream) -> syn::Attribute {
    attribute(syn::MetaList {
        path: ident(name).into(),
        delimiter: syn::MacroDelimiter::Paren(Default::default()),
        tokens,
    })
}

/// The derives of keelgen.toml, except those that the type already has.
pub(crate) fn more_derives<'a>(derives: &'a [Snippet], present: &[&str]) -> Vec<&'a Snippet> {
    let mut more: Vec<&Snippet> = Vec::new();
    for path in derives {
        if !present.contains(&path.name()) && more.iter().all(|known| known.name() != path.name()) {
            more.push(path);
        }
    }
    more
}

/// Allows `clippy::type_complexity` if any of the types has deeply nested lists and maps.
pub(crate) fn allow_complexity<'a, 'm: 'a>(types: impl IntoIterator<Item = &'a Ty<'m>>) -> Option<syn::Attribute> {
    fn depth(ty: &Ty<'_>) -> usize {
        let inside = if let Form::List(inner) | Form::Map(inner) = &ty.form {
            1 + depth(inner)
        } else if let Form::Tuple(items) = &ty.form {
            items.len() + items.iter().map(depth).max().unwrap_or(0)
        } else {
            usize::from(matches!(ty.form, Form::JsonMap))
        };
        inside + usize::from(ty.nullable)
    }
    types.into_iter().any(|ty| depth(ty) > 2).then(|| list("allow", quote!(clippy::type_complexity)))
}
