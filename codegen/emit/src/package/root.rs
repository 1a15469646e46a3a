//! The crate's root, the modules of its groups, and its binary.

use std::collections::BTreeMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::Layout;
use crate::ir::{Module, ident};
use crate::proto;
use crate::rust::docs;
use crate::rust::print::SourceFile;

const ABOUT: &str = "Types, validators and defaults that keelgen generated from schemas.\n\n\
    Each module of a CRD or a JSON Schema is turned on by a cargo feature of the same name. Bring the traits `Validate`, `ApplyDefaults` and \
    `Admit` into scope to check a value, to fill in its defaults, or to read it from a document as the API server would.";

pub(super) fn files(
    modules: &[Module<'_>],
    protobuf: Option<&proto::Part>,
    layout: Layout,
) -> BTreeMap<String, SourceFile> {
    let gate = |modules: &[&Module<'_>]| match &modules.iter().map(|module| module.feature()).collect::<Vec<_>>()[..] {
        _ if layout != Layout::Package => quote!(),
        [feature] => quote!(#[cfg(feature = #feature)]),
        features => quote!(#[cfg(any(#(feature = #features),*))]),
    };
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    modules.iter().for_each(|module| groups.entry(&module.path[0]).or_default().push(module));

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

    let judges = modules.iter().flat_map(|module| roots(module).map(move |root| (gate(&[module]), root)));
    let judges = judges.map(|(cfg, root)| quote!(#cfg keelgen_support::catalog::typed::<#root>()));
    let judges = judges.chain(protobuf.and_then(|it| it.judge.clone()));
    let mut root = SourceFile { docs: quote!(), items: vec![declarations] };
    root.items.extend(protobuf.map(|it| it.root.clone()));
    if layout == Layout::Package {
        root.docs = docs::inner(ABOUT);
        root.items.push(quote! {
            pub use keelgen_support as support;
            pub use keelgen_support::{Admit, ApplyDefaults, Kind, Validate};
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
        #[doc = " A judge for each kind that is turned on."]
        #[doc(hidden)]
        #[inline]
        pub fn judges() -> keelgen_support::catalog::Judges<'static> {
            Vec::from([#(#judges),*])
        }
    });
    let crds = crate::rust::crd_file_names(modules).into_iter().map(|name| format!("crds/{name}"));
    root.items.extend(layout.has_kube().then(|| {
        quote! {
            #[doc = " The CRDs that the crate was generated from, as JSON."]
            #[doc(hidden)]
            pub const CRDS: &[&str] = &[#(include_str!(#crds)),*];
        }
    }));
    files.insert("src/lib.rs".to_owned(), root);
    files
}

/// The paths of the types of whole documents.
fn roots(module: &Module<'_>) -> impl Iterator<Item = TokenStream> {
    let structs =
        module.own_structs().into_iter().filter(|(.., body)| body.root_of.is_some()).map(|(_, def, _)| &def.name);
    let newtypes = module.aliases.iter().filter(|alias| alias.root_of.is_some()).map(|alias| &alias.name);
    structs.chain(newtypes).map(|name| {
        let path = module.path.iter().chain([name]).map(|part| ident(part));
        quote!(#(#path)::*)
    })
}

pub(super) fn binary(package: &str) -> SourceFile {
    let library = ident(&package.replace('-', "_"));
    SourceFile {
        docs: docs::inner("Judges documents by this crate's types: `validate FILE... [--old FILE]`."),
        items: vec![quote!(fn main() -> std::process::ExitCode { keelgen_support::catalog::main(#library::judges()) })],
    }
}
