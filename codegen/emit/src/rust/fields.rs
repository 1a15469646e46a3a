//! How checks and rules reach the fields of a struct.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::ir::{Field, Module, Ty, ident};

/// The key fields of the item `it` in a map list, if the items are structs that have those fields.
pub(super) fn key_fields<'m>(module: &Module<'m>, items: &Ty<'m>, keys: &[String]) -> Option<TokenStream> {
    let body = module.struct_of(items).filter(|_| !items.nullable && !keys.is_empty())?;
    let fields: Vec<Ident> = keys.iter().map(|key| body.field(key).map(Field::ident)).collect::<Option<_>>()?;
    Some(if let [only] = &fields[..] { quote!(&it.#only) } else { quote!((#(&it.#fields),*)) })
}

/// The `At` method for a field, which `Pair` has too.
pub(super) fn accessor(field: &Field<'_>) -> Ident {
    ident(match (field.optional, field.ty.nullable) {
        (false, _) => "field",
        (true, false) => "optional",
        (true, true) => "nullable",
    })
}
