//! Compiles CEL expressions to Rust functions.

use keelgen_model::cel::{Expect, Expression};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::ir::{Module, Ty};

/// The value that a rule is on.
pub(crate) struct Subject<'a, 'm> {
    pub ty: &'a Ty<'m>,
    pub rust_type: TokenStream,
    /// Whether the function gets the value's JSON form, whatever `ty` says.
    pub is_json: bool,
}

pub(crate) fn rule<'m>(
    module: &Module<'m>,
    name: &Ident,
    _: &Expression,
    subject: &Subject<'_, 'm>,
    _: bool,
    expect: Expect,
) -> TokenStream {
    let _ = (crate::rust::shapes::of(module, subject.ty), subject.is_json);
    let (ty, result) = (&subject.rust_type, if expect == Expect::Bool { quote!(bool) } else { quote!(String) });
    quote!(pub(super) fn #name(_: check::Scope<'_, #ty>) -> cel::Result<#result> { Err(cel::Error::new("rules are not compiled yet")) })
}

pub(crate) fn default(name: &Ident, _: &Expression) -> TokenStream {
    quote!(pub(super) fn #name(_: &cel::Value, _: &cel::Value, _: &cel::Budget) -> cel::Result<cel::Value> { Err(cel::Error::new("defaults are not compiled yet")) })
}
