//! Emits the checks for untyped JSON values.

use std::collections::HashMap;

use keelgen_model::{Node, NodeRef};
use keelgen_support::structure::{Additional, JsonType, ListType, Structure};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::keywords::{self, KeywordChecks};
use super::unique::Name;

/// Emits checks on `json::Value`. A `$ref` becomes a function, because it may be recursive.
#[derive(Default)]
pub(crate) struct JsonChecks<'m> {
    functions: HashMap<*const Node, Ident>,
    unwritten: Vec<(Ident, NodeRef<'m>)>,
}

impl<'m> JsonChecks<'m> {
    /// The calls to chain on a `Field<json::Value>`.
    pub fn chain(&mut self, node: NodeRef<'m>, keywords: &mut KeywordChecks) -> TokenStream {
        if !node.is_reference {
            return self.emit(node, keywords);
        }
        let key = std::ptr::from_ref(node.node());
        if !self.functions.contains_key(&key) {
            let about = node.definition.as_ref().map_or(&keywords.about, |definition| &definition.name);
            let name = keywords.names.fresh(Name { about, ending: "json checks", ..Name::default() }, "");
            self.unwritten.push((name.clone(), node));
            self.functions.insert(key, name);
        }
        let name = &self.functions[&key];
        quote!(.then(#name))
    }

    /// The functions that the chains call.
    pub fn functions(&mut self, keywords: &mut KeywordChecks) -> Vec<TokenStream> {
        let mut functions = Vec::new();
        while let Some((name, node)) = self.unwritten.pop() {
            let (chain, field) = (self.emit(node, keywords), quote!(check::Field<'_, json::Value>));
            functions.push(quote!(fn #name(it: #field) -> #field { it #chain }));
        }
        functions
    }

    /// The calls that check only the properties, additional properties and items.
    pub fn parts(&mut self, node: NodeRef<'m>, keywords: &mut KeywordChecks) -> TokenStream {
        let (required, declared) = (&node.required, node.properties.keys());
        let declared = quote!(&[#(#declared),*]);
        let mut chain = if required.is_empty() { quote!() } else { quote!(.required(&[#(#required),*])) };
        for (name, property) in node.properties() {
            let checks = self.chain(property, keywords);
            chain.extend(quote!(.property(#name, |it| it #checks)));
        }
        if let Some(values) = node.values() {
            let checks = self.chain(values, keywords);
            chain.extend(quote!(.others(#declared, |it| it #checks)));
        }
        if node.additional == Additional::Forbidden && !node.is_resource {
            chain.extend(quote!(.no_others(#declared)));
        }
        if let Some(items) = node.items() {
            let checks = self.chain(items, keywords);
            chain.extend(quote!(.items(|it| it #checks)));
        }
        let keys = node.list_keys.iter().filter(|_| node.list_type == ListType::Map);
        if node.list_type != ListType::Atomic {
            chain.extend(quote!(.unique_items(&[#(#keys),*])));
        }
        chain
    }

    fn emit(&mut self, node: NodeRef<'m>, keywords: &mut KeywordChecks) -> TokenStream {
        let json_type = format_ident!("{}", format!("{:?}", node.json_type));
        let of_type = match (node.json_type, node.checked_format) {
            (JsonType::Any | JsonType::String, Some(_)) if !node.is_plain => {
                quote!(.of_formatted_type(check::JsonType::#json_type))
            }
            (JsonType::Any, _) => quote!(),
            _ => quote!(.of_type(check::JsonType::#json_type)),
        };
        let skip_null = |applies: bool| applies.then(|| quote!(.skip_null()));
        // The API server checks a null only against `type` and `enum`.
        let (before, after) = if node.combinators.is_empty() {
            (skip_null(node.nullable && !of_type.is_empty()), None)
        } else {
            (skip_null(node.nullable), skip_null(!node.nullable && !node.is_plain))
        };
        let (embedded, allowed) = (node.is_resource.then(|| quote!(.embedded_resource())), keywords::allowed(node));
        let (limits, parts) = (keywords.limits(node), self.parts(node, keywords));
        let combinators = keywords::combinators(node, |branch| self.chain(branch, keywords));
        quote!(#embedded #allowed #before #of_type #after #limits #parts #combinators)
    }
}
