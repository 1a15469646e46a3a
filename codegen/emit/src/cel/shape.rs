//! Emits the `Shape` that is needed to convert a value's JSON form to a `cel::Value`.

use keelgen_model::NodeRef;
use keelgen_support::structure::{JsonType, Structure};
use proc_macro2::TokenStream;
use quote::quote;

use crate::ir::{Form, Module, Ty};
use crate::shared::shapes;

/// A recursive schema is expanded only to this depth.
const MAX_DEPTH: usize = 8;

/// Emits the shape as a constant expression.
pub(super) fn of<'m>(module: &Module<'m>, ty: &Ty<'m>) -> TokenStream {
    // The generated tables do not describe the contents of these types, but the schema may.
    let shape = match ty.form {
        Form::Json | Form::Metadata => of_node(ty.node, 0),
        _ => shapes::of(module, ty),
    };
    let or_null = ty.nullable.then(|| quote!(.or_null()));
    quote!(#shape #or_null)
}

fn of_node(node: NodeRef<'_>, depth: usize) -> TokenStream {
    let part = |part: NodeRef<'_>| {
        let (shape, or_null) = (of_node(part, depth + 1), part.nullable.then(|| quote!(.or_null())));
        quote!(#shape #or_null)
    };
    if depth == MAX_DEPTH {
        return quote!(shape::ANY);
    }
    match (node.json_type, node.items().map(part), node.values().map(part)) {
        (JsonType::Boolean, ..) => quote!(shape::BOOL),
        (JsonType::Integer, ..) => quote!(shape::INT64),
        (JsonType::Number, ..) => quote!(shape::NUMBER),
        (JsonType::IntOrString, ..) => quote!(shape::INT_OR_STRING),
        (JsonType::String, ..) => shapes::of_string(node),
        (JsonType::Array, Some(items), _) => shapes::of_list(node, &quote!(&#items)),
        (JsonType::Object, _, Some(values)) if node.properties.is_empty() => quote!(shape::map(&#values)),
        (JsonType::Object, ..) => {
            let (names, shapes): (Vec<_>, Vec<_>) =
                node.properties().map(|(name, property)| (name, part(property))).unzip();
            quote!(shape::object(&shape::Fields::new(&[#(shape::optional(#names, #shapes)),*])))
        }
        _ => quote!(shape::ANY),
    }
}
