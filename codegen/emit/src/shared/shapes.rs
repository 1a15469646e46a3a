//! The `Shape` of a value, and the table of a struct's fields.

use keelgen_model::NodeRef;
use keelgen_support::format::Format;
use keelgen_support::structure::{Additional, JsonType, ListType, Structure};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{literal, types};
use crate::ir::{Form, Module, Struct, Ty, TypeDef, ident};

/// A constant expression for the shape of a non-null value, for use in the sibling modules of `shapes.rs`.
pub(crate) fn of<'m>(module: &Module<'m>, ty: &Ty<'m>) -> TokenStream {
    Table { module, prefix: quote!(shapes::), is_static: false }.of(ty)
}

/// The shape of a whole document, including its default and nullability, for use inside `shapes.rs`.
pub(crate) fn of_document<'m>(module: &Module<'m>, ty: &Ty<'m>) -> TokenStream {
    Table { module, prefix: quote!(), is_static: false }.at_use(ty)
}

/// Type names may differ only in case, so each capital gets an underscore. The suffix avoids collisions with types.
pub(crate) fn table_name(type_name: &str) -> Ident {
    let letters = type_name
        .chars()
        .enumerate()
        .flat_map(|(index, it)| (it.is_ascii_uppercase() && index > 0).then_some('_').into_iter().chain([it]));
    format_ident!("{}_FIELDS", letters.collect::<String>().to_ascii_uppercase())
}

/// The `static` that holds a struct's table.
pub(crate) fn table_item<'m>(module: &Module<'m>, def: &TypeDef<'m>, body: &Struct<'m>) -> TokenStream {
    let table = Table { module, prefix: quote!(), is_static: true };
    let fields = body.fields.iter().map(|field| {
        let (name, shape) = (&field.wire_name, table.at_use(&field.ty));
        let is_required = !(field.optional || (field.is_envelope && body.kind().is_some()));
        if is_required { quote!(shape::required(#name, #shape)) } else { quote!(shape::optional(#name, #shape)) }
    });
    let preserving =
        (body.preserves_unknown || def.node.additional == Additional::Allowed).then(|| quote!(.preserving()));
    let others = body.extra.iter().flat_map(|extra| &extra.values).map(|values| table.at_use(values));
    let (name, resource) = (table_name(&def.name), def.node.is_resource.then(|| quote!(.resource())));
    quote!(pub static #name: shape::Fields = shape::Fields::new(&[#(#fields),*]) #preserving #(.with_others(&#others))* #resource;)
}

struct Table<'a, 'm> {
    module: &'a Module<'m>,
    /// The path prefix of this module's tables.
    prefix: TokenStream,
    /// Whether the shapes go into a `static`, and not a constant.
    is_static: bool,
}

impl<'m> Table<'_, 'm> {
    fn at_use(&self, ty: &Ty<'m>) -> TokenStream {
        let default = ty.node.default.iter().map(literal::json);
        let (shape, or_null) = (self.of(ty), ty.node.nullable.then(|| quote!(.or_null())));
        quote!(#shape #or_null #(.with_default(|| #default))*)
    }

    fn borrowed(&self, ty: &Ty<'m>) -> TokenStream {
        let shape = self.at_use(ty);
        // In a constant, a temporary that refers to a static is not promoted to `'static` automatically.
        if self.is_static { quote!(&#shape) } else { quote!(const { &#shape }) }
    }

    fn of(&self, ty: &Ty<'m>) -> TokenStream {
        let constant = match &ty.form {
            Form::Bool => "BOOL",
            Form::I32 => "INT32",
            Form::I64 => "INT64",
            Form::F64 => "NUMBER",
            Form::IntOrString => "INT_OR_STRING",
            Form::Json | Form::U64 | Form::Tuple(_) => "ANY",
            Form::Named(id) if self.module.get(*id).is_union() => "ANY",
            Form::String => return of_string(ty.node),
            Form::Metadata => "FREE_OBJECT",
            Form::JsonMap => match ty.node.additional() {
                _ if ty.node.is_resource && ty.node.preserves_unknown => "RESOURCE",
                _ if ty.node.is_resource => "EMPTY_RESOURCE",
                Additional::Allowed => "OPEN_OBJECT",
                Additional::Forbidden => "CLOSED_OBJECT",
                _ if ty.node.preserves_unknown || ty.node.json_type == JsonType::Any || ty.inherits_preserving => {
                    "FREE_OBJECT"
                }
                _ => "EMPTY_OBJECT",
            },
            Form::Named(id) if self.module.get(*id).as_struct().is_none() => "STRING",
            Form::Named(id) => return self.of_struct(self.module.get(*id)),
            Form::List(items) => return of_list(ty.node, &self.borrowed(items)),
            Form::Map(values) => {
                let values = self.borrowed(values);
                return quote!(shape::map(#values));
            }
        };
        let constant = ident(constant);
        quote!(shape::#constant)
    }

    fn of_struct(&self, def: &TypeDef<'m>) -> TokenStream {
        let (path, table) = match &def.import {
            Some(import) => {
                let path = types::path_to(import, self.module.path.len() + 1);
                (quote!(#path::shapes::), table_name(&import.name))
            }
            None => (self.prefix.clone(), table_name(&def.name)),
        };
        quote!(shape::object(&#path #table))
    }
}

pub(crate) fn of_string(node: NodeRef<'_>) -> TokenStream {
    parsed_format(node).map_or(quote!(shape::STRING), |format| quote!(shape::formatted(#format)))
}

/// The string's format, if CEL parses that format into another type.
pub(crate) fn parsed_format(node: NodeRef<'_>) -> Option<TokenStream> {
    let is_parsed = |it: &Format| matches!(it, Format::Byte | Format::Date | Format::DateTime | Format::Duration);
    let name = format_ident!("{}", format!("{:?}", node.checked_format.filter(is_parsed)?));
    Some(quote!(check::Format::#name))
}

pub(crate) fn of_list(list: NodeRef<'_>, items: &TokenStream) -> TokenStream {
    match (list.list_type, &list.list_keys) {
        (ListType::Atomic, _) => quote!(shape::list(#items)),
        (ListType::Set, _) => quote!(shape::set(#items)),
        (ListType::Map, keys) => quote!(shape::keyed_list(#items, &[#(#keys),*])),
    }
}
