//! Derives a file's `use` lines from the names that it uses.

use std::collections::HashSet;
use std::fmt::Write;

use proc_macro2::{Ident, Spacing, TokenStream, TokenTree};
use quote::quote;
use syn::visit::{self, Visit};

use crate::ir::{Module, ident};

/// The names that generated code may use unqualified. Each file imports only those that it uses.
const IMPORTS: [(&str, &[&str]); 3] = [
    ("std::collections", &["BTreeMap"]),
    (
        "keelgen_support",
        &[
            "Admit",
            "ApplyDefaults",
            "IntOrString",
            "Nullable",
            "Validate",
            "admission",
            "cel",
            "check",
            "json",
            "proto",
            "shape",
        ],
    ),
    ("serde", &["Deserialize", "Serialize"]),
];

/// The names that must be in scope: the first segment of each path, if it is capitalized or names a module.
#[derive(Default)]
pub(crate) struct Named {
    names: HashSet<String>,
    /// A reused buffer. Most names have been seen before, so this avoids allocating a string for each.
    last: String,
}

impl Named {
    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// The `use` lines for the names in `IMPORTS` that the file uses.
    pub fn imports(&self) -> TokenStream {
        let lines = IMPORTS.iter().filter_map(|(source, names)| {
            let (source, used) = (source.split("::").map(ident), names.iter().filter(|name| self.has(name)));
            match &used.map(|name| ident(name)).collect::<Vec<_>>()[..] {
                [] => None,
                [only] => Some(quote!(use #(#source)::*::#only;)),
                used => Some(quote!(use #(#source)::*::{#(#used),*};)),
            }
        });
        lines.collect()
    }

    /// Like `imports`, for a submodule of `parent`, which can also use that module's types and other submodules.
    pub(crate) fn imports_below(&self, parent: &Module<'_>) -> TokenStream {
        let types = parent.types.iter().map(|def| &def.name).chain(parent.aliases.iter().map(|alias| &alias.name));
        let needs_parent = types.map(String::as_str).chain(["ObjectMeta", "rules", "shapes"]).any(|it| self.has(it));
        let (imports, parent) = (self.imports(), needs_parent.then(|| quote! { use super::*; }));
        quote!(#imports #parent)
    }

    fn note(&mut self, start: &Ident, goes_on: bool) {
        self.last.clear();
        // Writing to a string can't fail.
        _ = write!(self.last, "{start}");
        if (goes_on || self.last.starts_with(char::is_uppercase)) && !self.names.contains(&self.last) {
            self.names.insert(self.last.clone());
        }
    }

    /// syn leaves the arguments of a macro or a derive as tokens.
    fn scan(&mut self, tokens: &TokenStream) {
        let tokens = Vec::from_iter(tokens.clone());
        let is_separator = |tokens: &[TokenTree]| match tokens {
            [TokenTree::Punct(first), TokenTree::Punct(second), ..] => {
                (first.as_char(), first.spacing(), second.as_char()) == (':', Spacing::Joint, ':')
            }
            _ => false,
        };
        for (index, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(group) => self.scan(&group.stream()),
                TokenTree::Ident(name) if index < 2 || !is_separator(&tokens[index - 2..]) => {
                    self.note(name, is_separator(&tokens[index + 1..]));
                }
                _ => {}
            }
        }
    }
}

impl Visit<'_> for Named {
    fn visit_path(&mut self, path: &syn::Path) {
        if let (None, Some(start)) = (path.leading_colon, path.segments.first()) {
            self.note(&start.ident, path.segments.len() > 1);
        }
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.scan(&call.tokens);
    }

    fn visit_attribute(&mut self, attribute: &syn::Attribute) {
        match &attribute.meta {
            syn::Meta::List(list) if list.path.is_ident("derive") => self.scan(&list.tokens),
            _ => {}
        }
    }
}
