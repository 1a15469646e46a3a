//! Emits the table of each struct's fields, and the `Admit` and `Kind` impls.

use keelgen_model::{Api, DefaultValue, Kind};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::rules::Rules;
use crate::ir::{Module, Struct, TypeDef, ident};
use crate::shared::literal;
use crate::shared::shapes::{of_document, table_item, table_name};

pub(super) fn items<'m>(module: &Module<'m>, rules: &mut Rules<'_, 'm>) -> Vec<TokenStream> {
    let mut items = Vec::new();
    let hidden = module.types.iter().filter(|def| def.is_hidden && def.import.is_none());
    for def in module.own_types().into_iter().map(|(_, def)| def).chain(hidden) {
        let Some(body) = def.as_struct() else { continue };
        let table = table_name(&def.name);
        items.push(table_item(module, def, body));
        if def.replacement.is_none() && !def.is_hidden {
            items.push(admit(&def.ident(), &quote!(shape::object(&#table)), body.root_of, drop_status(body), rules));
            items.extend(body.kind().map(|kind| kind_item(def, kind)));
        }
    }
    for alias in module.aliases.iter().filter(|alias| alias.root_of.is_some()) {
        items.push(admit(&ident(&alias.name), &of_document(module, &alias.ty), alias.root_of, None, rules));
    }
    items
}

fn drop_status(body: &Struct<'_>) -> Option<TokenStream> {
    let has_status = body.kind().is_some_and(|kind| kind.info().has_status);
    let status = body.field("status").filter(|field| has_status && field.optional)?;
    let (name, absent) = (status.ident(), if status.ty.nullable { quote!(Nullable::Absent) } else { quote!(None) });
    Some(quote!(fn drop_status(&mut self) { self.#name = #absent; }))
}

fn admit<'m>(
    name: &Ident,
    shape: &TokenStream,
    root_of: Option<&'m Api>,
    drop_status: Option<TokenStream>,
    rules: &mut Rules<'_, 'm>,
) -> TokenStream {
    let info = root_of.and_then(|api| api.kind.as_ref());
    let info = info.map(|_| {
        quote!(
            const INFO: Option<keelgen_support::KindInfo<'static>> = Some(<Self as keelgen_support::Kind>::KIND);
        )
    });
    let mut defaults = TokenStream::new();
    for default in root_of.iter().flat_map(|api| &api.added.defaults) {
        let hop = |step: &Option<String>| step.as_ref().map_or(quote!(Each), |name| quote!(Field(#name)));
        let hops = default.parent.0.iter().map(hop);
        let (parent, field) = (quote!(&[#(shape::Hop::#hops),*]), &default.name);
        defaults.extend(match &default.value {
            DefaultValue::Constant(value) => {
                let value = literal::json(value);
                quote!(filler.constant(#parent, #field, || #value);)
            }
            DefaultValue::Computed(expression) => {
                let function = rules.default_function(&format!("{name} {field}"), expression);
                quote!(filler.computed(#parent, #field, rules::#function);)
            }
        });
    }
    let fill = (!defaults.is_empty())
        .then(|| quote!(fn fill_added(filler: &mut admission::Filler<'_, &shape::Shape>) { #defaults }));
    quote!(impl Admit for #name { const SHAPE: &shape::Shape = &#shape; #info #drop_status #fill })
}

fn kind_item(def: &TypeDef<'_>, kind: &Kind) -> TokenStream {
    let (name, info) = (def.ident(), kind.info());
    let (api_version, kind, plural) = (info.api_version, info.kind, info.plural);
    let (scope, status) =
        ((!info.namespaced).then(|| quote!(.cluster_scoped())), info.has_status.then(|| quote!(.with_status())));
    let served = (!info.served).then(|| quote!(.not_served()));
    let scale = info.scale.map(|scale| {
        let (spec, status) = (scale.spec_replicas, scale.status_replicas);
        let selector = scale.label_selector.map_or(quote!(None), |path| quote!(Some(#path)));
        quote!(.with_scale(#spec, #status, #selector))
    });
    quote! {
        impl keelgen_support::Kind for #name {
            const KIND: keelgen_support::KindInfo<'static> =
                keelgen_support::KindInfo::new(#api_version, #kind, #plural) #served #scope #status #scale;
        }
    }
}
