//! Runs prost-build to declare the types, adds their doc comments, and puts each package in its own file.

use std::collections::{BTreeMap, BTreeSet};

use keelgen_model::proto::prost_reflect::prost_types::FileDescriptorProto;
use keelgen_support::document::Diagnostic;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::visit_mut::VisitMut;
use syn::{Attribute, Ident, Item, Token, parse_quote};

use super::declarations::Declarations;
use super::settings;
use crate::config::Crate;
use crate::ir::ident;
use crate::messages::names::{self, child};
use crate::shared::attributes::more_derives;
use crate::shared::docs;
use crate::shared::print::SourceFile;

/// The items of each module that has a file, by its path.
type Packages = BTreeMap<Vec<String>, Vec<Item>>;

/// The declared types.
#[derive(Default)]
pub(super) struct Declared {
    /// The files, keyed by their paths in the crate.
    pub files: BTreeMap<String, SourceFile>,
    pub needs_prost_types: bool,
    /// The Rust paths of the fields and variants that hold a `Box`.
    pub boxed: BTreeSet<Vec<String>>,
}

pub(super) fn files(
    wanted: Vec<FileDescriptorProto>,
    boxes: &[String],
    declarations: &Declarations,
    debug_impls: &BTreeMap<Vec<String>, TokenStream>,
    config: &Crate,
) -> Result<Declared, Diagnostic> {
    let mut packages = declare(wanted, boxes)
        .map_err(|error| Diagnostic::error(format!("prost-build failed, which is a bug in keelgen: {error}")))?;
    let paths: BTreeSet<_> =
        packages.keys().flat_map(|path| (1..=path.len()).map(|end| path[..end].to_vec())).chain([vec![]]).collect();
    let mut declared = Declared::default();
    for path in &paths {
        let mut items = Vec::new();
        for mut item in packages.remove(path).unwrap_or_default() {
            // The module for a message's nested types may have the same path as a package or another message's module.
            if let Item::Mod(module) = &mut item
                && let inner = child(path, module.ident.unraw().to_string())
                && paths.contains(&inner)
            {
                packages.entry(inner).or_default().extend(module.content.take().into_iter().flat_map(|(_, it)| it));
                continue;
            }
            let mut decorator = Decorator { declarations, debug_impls, config, path: path.clone(), out: &mut declared };
            decorator.visit_item_mut(&mut item);
            items.push(item.into_token_stream());
        }
        let whole: Vec<_> = [names::MODULE].into_iter().chain(path.iter().map(String::as_str)).collect();
        let below = paths.iter().filter_map(|it| it.split_last()).filter(|(_, parent)| parent == path);
        let below = below.map(|(name, _)| {
            let (allow, name) = (allow_inception(whole.last().copied(), name), ident(name));
            quote!(#allow pub mod #name;)
        });
        items.insert(0, below.collect());
        let docs = docs::inner(&if path.is_empty() {
            "The protobuf packages. The crate's root re-exports them.".to_owned()
        } else {
            format!("The protobuf package `{}`.", path.join("."))
        });
        declared.files.insert(format!("src/{}/mod.rs", whole.join("/")), SourceFile { docs, items });
    }
    Ok(declared)
}

/// Without the feature, the loader has already refused the .proto files.
#[cfg(not(feature = "protobuf"))]
fn declare(_: Vec<FileDescriptorProto>, _: &[String]) -> Result<Packages, &'static str> {
    Err("the feature `protobuf` is off")
}

#[cfg(feature = "protobuf")]
fn declare(wanted: Vec<FileDescriptorProto>, boxes: &[String]) -> Result<Packages, Box<dyn std::error::Error>> {
    let mut config = prost_build::Config::new();
    config.btree_map(["."]).compile_well_known_types().enable_type_names().format(false);
    config.type_name_domain(["."], "type.googleapis.com");
    for field in boxes {
        config.boxed(field);
    }
    for (name, rust_type) in names::WELL_KNOWN {
        config.extern_path(format!(".{}.{name}", names::OWN_PACKAGE), rust_type);
    }
    let requests =
        wanted.into_iter().map(|file| (prost_build::Module::from_protobuf_package_name(file.package()), file));
    let parse = |(module, text): (prost_build::Module, String)| {
        let path = module.parts().map(|part| part.trim_start_matches("r#").to_owned()).collect();
        Ok((path, syn::parse_file(&text)?.items))
    };
    config.generate(requests.collect())?.into_iter().map(parse).collect()
}

fn allow_inception(parent: Option<&str>, name: &str) -> Option<Attribute> {
    (parent == Some(name))
        .then(|| parse_quote!(#[allow(clippy::module_inception, reason = "the name comes from the .proto file")]))
}

/// Adds comments, and shortens paths.
struct Decorator<'a> {
    declarations: &'a Declarations,
    debug_impls: &'a BTreeMap<Vec<String>, TokenStream>,
    config: &'a Crate,
    /// The path of what is being visited.
    path: Vec<String>,
    out: &'a mut Declared,
}

impl Decorator<'_> {
    fn enter(&mut self, name: &Ident, attributes: &mut Vec<Attribute>) {
        self.path.push(name.unraw().to_string());
        if let Some(declaration) = self.declarations.get(&self.path) {
            let docs = docs::described(Some(&declaration.description), || format!("`{}`", declaration.full_name));
            *attributes = parse_quote!(#docs #(#attributes)*);
        }
        if self.debug_impls.contains_key(&self.path) {
            attributes.push(parse_quote!(#[prost(skip_debug)]));
        }
    }

    /// Adds the derives of keelgen.toml to the current type, except those that it has or that are in `implements`.
    fn derive(&self, attributes: &mut Vec<Attribute>, implements: &[&str]) {
        let lists = attributes.iter().filter(|attribute| attribute.path().is_ident("derive"));
        let paths = lists.flat_map(|it| it.parse_args_with(Punctuated::<syn::Path, Token![,]>::parse_terminated));
        let derived: Vec<_> = paths.flatten().filter_map(|it| Some(it.segments.last()?.ident.to_string())).collect();
        let present: Vec<_> = derived.iter().map(String::as_str).chain(implements.iter().copied()).collect();
        let wanted = settings::derives(self.config, &self.path);
        let more = more_derives(&wanted, &present);
        if !more.is_empty() {
            attributes.push(parse_quote!(#[derive(#(#more),*)]));
        }
    }

    /// Whether the module that is being visited has a type of that name.
    fn shadows(&self, name: &Ident) -> bool {
        let modules: Vec<_> = self.path.iter().take_while(|it| !it.starts_with(char::is_uppercase)).cloned().collect();
        self.declarations.contains_key(&child(&modules, name.to_string()))
    }
}

impl VisitMut for Decorator<'_> {
    fn visit_item_mod_mut(&mut self, module: &mut syn::ItemMod) {
        let parent = self.path.last().map_or(names::MODULE, String::as_str);
        module.attrs.extend(allow_inception(Some(parent), &module.ident.unraw().to_string()));
        self.enter(&module.ident, &mut Vec::new());
        syn::visit_mut::visit_item_mod_mut(self, module);
        self.path.pop();
    }

    fn visit_item_struct_mut(&mut self, message: &mut syn::ItemStruct) {
        self.enter(&message.ident, &mut message.attrs);
        self.derive(&mut message.attrs, &["Debug", "Default", "Deserialize", "Serialize"]);
        if message.fields.iter().any(|field| field.ident.as_ref().is_some_and(|name| name == "len")) {
            message.attrs.push(parse_quote!(#[allow(clippy::len_without_is_empty, reason = "`len` reads a field")]));
        }
        for field in &mut message.fields {
            if let Some(name) = &field.ident {
                self.enter(name, &mut field.attrs);
                self.visit_type_mut(&mut field.ty);
                self.path.pop();
            }
        }
        self.path.pop();
    }

    fn visit_item_enum_mut(&mut self, choice: &mut syn::ItemEnum) {
        self.enter(&choice.ident, &mut choice.attrs);
        // A oneof is serialized as part of its message and has no default. prost implements `Default` for an enum.
        let is_oneof = choice.variants.iter().any(|variant| !variant.fields.is_empty());
        let implements =
            ["Debug", "Default"].into_iter().chain(["Deserialize", "Serialize"].into_iter().filter(|_| is_oneof));
        self.derive(&mut choice.attrs, &implements.collect::<Vec<_>>());
        let holds_messages = |variant: &syn::Variant| {
            variant.attrs.iter().any(|it| it.to_token_stream().to_string().contains("message"))
        };
        if choice.variants.len() > 1 && choice.variants.iter().any(holds_messages) {
            choice.attrs.push(parse_quote!(#[allow(clippy::large_enum_variant, reason = "these are prost's types")]));
        }
        for variant in &mut choice.variants {
            self.enter(&variant.ident, &mut variant.attrs);
            self.visit_fields_mut(&mut variant.fields);
            self.path.pop();
        }
        self.path.pop();
    }

    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        syn::visit_mut::visit_path_mut(self, path);
        let root = path.segments.first().filter(|_| path.leading_colon.is_some()).map(|it| it.ident.to_string());
        let (Some(root), Some(last)) = (root, path.segments.last().cloned()) else { return };
        self.out.needs_prost_types |= root == "prost_types";
        if last.ident == "Box" {
            self.out.boxed.insert(self.path.clone());
        }
        match last.ident.to_string().as_str() {
            "Box" | "Option" | "String" | "Vec" if !self.shadows(&last.ident) => *path = last.into(),
            "BTreeMap" => *path = parse_quote!(::std::collections::#last),
            _ => {}
        }
    }
}
