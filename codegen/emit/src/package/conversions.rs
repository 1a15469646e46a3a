//! The tables that convert kinds between their versions, and the trait impls that apply them.

use std::collections::{BTreeMap, BTreeSet};

use keelgen_model::{Api, Conversion};
use keelgen_support::conversion::{Change, Entry};
use keelgen_support::document::Diagnostic;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::cel;
use crate::ir::{Module, ident};
use crate::layout::{Feature, Layout, Placement};
use crate::shared::{docs, literal, print};
use crate::words::snake_case;

/// The name of the module. No API group is given this name.
const MODULE: &str = "keelgen_conversions";

/// What conversions add to a crate.
pub(super) struct Part {
    pub path: String,
    pub text: String,
    /// The items for the crate's root.
    pub root: TokenStream,
}

/// A generated version of a kind.
struct Version<'a, 'm> {
    module: &'a Module<'m>,
    api: &'m Api,
    rust_type: TokenStream,
}

/// The generated versions of one kind, by `apiVersion`.
type Versions<'a, 'm> = BTreeMap<&'m str, Version<'a, 'm>>;

/// There is nothing to add if no conversion has both of its versions among the modules.
pub(super) fn part(modules: &[Module<'_>], layout: &Layout) -> Result<Option<Part>, Diagnostic> {
    let gate = |versions: &[&Version<'_, '_>]| {
        let features = versions.iter().map(|version| version.module.feature());
        layout.is_package().then(|| quote!(#[cfg(all(#(feature = #features),*))]))
    };
    let (mut calls, mut impls, mut functions) = (Vec::new(), Vec::new(), Vec::new());
    for versions in kinds(modules).values() {
        for source in versions.values() {
            for (conversion, target) in neighbours(source, versions) {
                let words =
                    [&source.module.path[0], &source.api.name, &source.module.path[1], "to", &target.module.path[1]];
                let name = ident(&words.map(snake_case).join("_"));
                let (cfg, body) = (gate(&[source, target]), function_body(conversion, source));
                calls.push(quote!(#cfg #name()));
                functions.push(quote!(#cfg fn #name() -> Conversion<'static> { #body }));
            }
            for route in routes_to_later_versions(source, versions) {
                let (cfg, from, to) = (gate(&route), &source.rust_type, &route[route.len() - 1].rust_type);
                impls.push(quote!(#cfg keelgen_support::convert_versions!(CONVERSIONS, #from, #to);));
            }
        }
    }
    if calls.is_empty() {
        return Ok(None);
    }

    let all = quote! {
        #[doc = " The conversions between the versions that are turned on."]
        pub static CONVERSIONS: LazyLock<Conversions<'static>> = LazyLock::new(|| Conversions::from_iter([#(#calls),*]));
    };
    let body = print::Body::of([all].into_iter().chain(impls).chain(functions))?;
    let imports = body.named.imports();
    let head = [
        docs::inner("Converts each kind between its versions."),
        quote!(#![allow(unused_imports, reason = "a feature may turn off what uses an import")]),
        quote! {
            use std::sync::LazyLock;
            use keelgen_support::conversion::{Change, Conversion, Conversions, Entry, Function, Table};
            #imports
        },
    ];
    let module = ident(MODULE);
    let with_trait =
        (layout.placement != Placement::Included).then(|| quote! { pub use keelgen_support::ConvertFrom; });
    let webhook = layout.gate(Feature::Webhook).map(|cfg| {
        let review = quote!(::kube::core::conversion::ConversionReview);
        quote! {
            #[doc = " Answers the API server's request to a conversion webhook."]
            #cfg
            #[inline]
            pub fn convert_review(review: #review) -> #review { CONVERSIONS.review(&validators(), review) }
        }
    });
    let root = quote!(mod #module; #[doc(hidden)] pub use #module::CONVERSIONS; #with_trait #webhook);
    Ok(Some(Part { path: format!("src/{MODULE}.rs"), text: body.below(head)?, root }))
}

/// The versions of each kind, by its group and name.
fn kinds<'a, 'm>(modules: &'a [Module<'m>]) -> BTreeMap<[&'m str; 2], Versions<'a, 'm>> {
    let mut kinds = BTreeMap::<_, Versions<'_, '_>>::new();
    for module in modules {
        for (_, def, body) in module.own_structs() {
            let (Some(api), Some(kind)) = (body.root_of, body.kind()) else { continue };
            let path = module.path.iter().chain([&def.name]).map(|part| ident(part));
            let version = Version { module, api, rust_type: quote!(super::#(#path)::*) };
            kinds.entry([kind.group(), &kind.name]).or_default().insert(&kind.api_version, version);
        }
    }
    kinds
}

fn neighbours<'v, 'a, 'm>(
    source: &Version<'a, 'm>,
    versions: &'v Versions<'a, 'm>,
) -> Vec<(&'m Conversion, &'v Version<'a, 'm>)> {
    let conversions = source.api.added.conversions.iter();
    conversions.filter_map(|conversion| Some((conversion, versions.get(conversion.table.to.as_str())?))).collect()
}

/// The shortest chain of versions to each version whose module sorts after that of `start`, so that a pair has one.
fn routes_to_later_versions<'v, 'a, 'm>(
    start: &'v Version<'a, 'm>,
    versions: &'v Versions<'a, 'm>,
) -> Vec<Vec<&'v Version<'a, 'm>>> {
    let (mut routes, mut reached, mut next) = (vec![vec![start]], BTreeSet::from([&start.module.path]), 0);
    while let Some(route) = routes.get(next).cloned() {
        for (_, target) in neighbours(route[route.len() - 1], versions) {
            if reached.insert(&target.module.path) {
                routes.push([route.as_slice(), &[target]].concat());
            }
        }
        next += 1;
    }
    routes.retain(|route| route[route.len() - 1].module.path > start.module.path);
    routes
}

fn function_body(Conversion { table, expressions }: &Conversion, source: &Version<'_, '_>) -> TokenStream {
    let names: Vec<_> = (0..expressions.len()).map(|index| format_ident!("expression_{index}")).collect();
    let functions = expressions.iter().map(|expression| cel::of_values(expression, "parent"));
    let docs = expressions.iter().map(|expression| docs::code(expression.text()));
    let entries = table.entries.iter().map(entry);
    let defaults = table.defaults.iter().map(|(path, value)| {
        let (path, value) = (path.to_string(), literal::json(value));
        quote!(.with_default(#path, #value))
    });
    let empty_is_absent = table.empty_is_absent.then(|| quote!(.empty_is_absent()));
    let (kind, from, to, rust_type) = (&table.kind, &table.from, &table.to, &source.rust_type);
    quote! {
        #(#docs fn #names #functions)*
        let entries = Vec::from([#(#entries),*]);
        let table = Table::new(#kind, #from, #to, entries) #(#defaults)* #empty_is_absent;
        Conversion::new::<_, Function>(table, <#rust_type as Admit>::SHAPE, vec![#(#names),*])
    }
}

fn entry(Entry { from, to, change, default, note, warning }: &Entry) -> TokenStream {
    let (from, change) = (from.to_string(), self::change(change));
    let start = match to.as_ref().map(ToString::to_string) {
        Some(to) => quote!(Entry::moved(#from, #to, #change)),
        None => quote!(Entry::dropped(#from)),
    };
    let (default, note, warning) = (default.iter().map(literal::json), note.iter(), warning.iter());
    quote!(#start #(.with_default(#default))* #(.with_note(#note))* #(.with_warning(#warning))*)
}

fn change(change: &Change) -> TokenStream {
    match change {
        Change::Replace(pairs) => {
            let pairs = pairs.iter().map(|(from, to)| quote!((#from, #to)));
            quote!(Change::replace(&[#(#pairs),*]))
        }
        Change::Computed(index) => {
            let index = literal::count(*index);
            quote!(Change::Computed(#index))
        }
        plain => {
            let name = format_ident!("{}", format!("{plain:?}"));
            quote!(Change::#name)
        }
    }
}
