//! The crate's root, the modules of its groups, and its binary.

use std::collections::BTreeMap;

use keelgen_model::{Api, scope};
use keelgen_support::catalog::Scope;
use keelgen_support::document::Diagnostic;
use proc_macro2::TokenStream;
use quote::quote;

use crate::ir::{Module, ident};
use crate::layout::{Feature, Layout, Placement};
use crate::proto;
use crate::shared::docs;
use crate::shared::print::SourceFile;

pub(super) const PATH: &str = "src/lib.rs";

const ABOUT: &str = "Types, validators and defaults that keelgen generated from schemas.\n\n\
    Import the traits `Validate`, `ApplyDefaults` and `Admit` to validate a value, to fill in its defaults, or to read it from a document as the API server would.";
const ABOUT_FEATURES: &str = "Each module of a CRD or a JSON Schema is enabled by a cargo feature of the same name.";

pub(super) fn files(
    modules: &[Module<'_>],
    protobuf: Option<&proto::Part>,
    layout: &Layout,
    has_binary: bool,
) -> Result<BTreeMap<String, SourceFile>, Diagnostic> {
    let gate = |modules: &[&Module<'_>]| match &modules.iter().map(|module| module.feature()).collect::<Vec<_>>()[..] {
        _ if !layout.is_package() => quote!(),
        [feature] => quote!(#[cfg(feature = #feature)]),
        features => quote!(#[cfg(any(#(feature = #features),*))]),
    };
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for module in modules {
        groups.entry(&module.path[0]).or_default().push(module);
    }

    let (mut files, mut declarations) = (BTreeMap::new(), TokenStream::new());
    for (name, members) in &groups {
        let (cfg, group) = (gate(members), ident(name));
        declarations.extend(quote!(#cfg pub mod #group;));
        if let Some(kind) = &members[0].apis[0].kind {
            let versions = members.iter().map(|module| (gate(&[module]), ident(&module.path[1])));
            let items = vec![versions.map(|(cfg, version)| quote!(#cfg pub mod #version;)).collect()];
            let docs = docs::inner(&format!("The API group `{}`.", kind.group().replace('`', "")));
            files.insert(format!("src/{name}/mod.rs"), SourceFile { docs, items });
        }
    }

    let validators = validators(modules, has_binary)?.into_iter().map(|(module, validator)| {
        let cfg = gate(&[module]);
        quote!(#cfg #validator)
    });
    let validators = validators.chain(protobuf.and_then(|it| it.validator.clone()));
    let mut root = SourceFile { docs: quote!(), items: vec![declarations] };
    root.items.extend(protobuf.map(|it| it.root.clone()));
    if layout.placement != Placement::Included {
        root.docs = head(layout);
        root.items.push(quote! {
            pub use keelgen_support as support;
            pub use keelgen_support::{Admit, ApplyDefaults, Kind, Parse, Validate};
        });
        root.items.extend(protobuf.map(|_| {
            quote!(
                pub use ::prost;
                pub use keelgen_support::proto::ProtoJson;
            )
        }));
    }
    // Inlined, so that only a program that calls it has to compile every kind's decoder.
    root.items.push(quote! {
        #[doc = " Returns a validator for each kind whose feature is enabled."]
        #[doc(hidden)]
        #[inline]
        pub fn validators() -> keelgen_support::catalog::Validators<'static> {
            Vec::from([#(#validators),*])
        }
    });
    let crds = crate::rust::crd_file_names(modules).into_iter().map(|name| format!("crds/{name}"));
    if layout.has(Feature::Kube) {
        root.items.push(quote! {
            #[doc = " The CRDs that the crate was generated from, as JSON."]
            #[doc(hidden)]
            pub const CRDS: &[&str] = &[#(include_str!(#crds)),*];
        });
    }
    files.insert(PATH.to_owned(), root);
    Ok(files)
}

fn head(layout: &Layout) -> TokenStream {
    if layout.is_package() {
        return docs::inner(&format!("{ABOUT}\n\n{ABOUT_FEATURES}"));
    }
    let docs = docs::inner(ABOUT);
    quote! {
        #docs
        #![cfg_attr(rustfmt, rustfmt::skip)]
        #![allow(dead_code, unused_imports, reason = "a program uses only some of the types")]
        #![allow(clippy::all, clippy::pedantic, reason = "the names come from the schemas")]
    }
}

/// The validator of each root type. If there is a binary, bare schemas match documents as in `keelgen validate`.
fn validators<'a, 'm>(
    modules: &'a [Module<'m>],
    has_binary: bool,
) -> Result<Vec<(&'a Module<'m>, TokenStream)>, Diagnostic> {
    let (mut validators, mut bare) = (Vec::new(), Vec::new());
    for module in modules {
        for (api, root) in roots(module) {
            let validator = (module, quote!(keelgen_support::catalog::typed::<#root>()));
            if api.kind.is_none() && has_binary { bare.push((api, validator)) } else { validators.push(validator) }
        }
    }
    for (api, scope) in scope::validators(bare.iter().map(|(api, _)| *api))? {
        let Some((_, (module, validator))) = bare.iter().find(|(other, _)| std::ptr::eq(*other, api)) else { continue };
        let Some(Scope { group, version, kind }) = scope else {
            validators.push((module, validator.clone()));
            continue;
        };
        let [group, version] = [group, version].map(|part| part.map_or(quote!(None), |part| quote!(Some(#part))));
        validators
            .push((module, quote!(keelgen_support::catalog::Scope::new(#group, #version, #kind).restrict(#validator))));
    }
    Ok(validators)
}

/// Each schema, with the path of its root type.
fn roots<'m>(module: &Module<'m>) -> Vec<(&'m Api, TokenStream)> {
    let structs = module.own_structs().into_iter().filter_map(|(_, def, body)| Some((body.root_of?, &def.name)));
    let newtypes = module.aliases.iter().filter_map(|alias| Some((alias.root_of?, &alias.name)));
    let with_path = |(api, name)| {
        let path = module.path.iter().chain([name]).map(|part| ident(part));
        (api, quote!(#(#path)::*))
    };
    structs.chain(newtypes).map(with_path).collect()
}

pub(super) fn binary(package: &str) -> SourceFile {
    let library = ident(&package.replace('-', "_"));
    SourceFile {
        docs: docs::inner("Validates documents with this crate's types: `validate FILE... [--old FILE]`."),
        items: vec![
            quote!(fn main() -> std::process::ExitCode { keelgen_support::catalog::main(#library::validators()) }),
        ],
    }
}
