//! Names for private functions and statics. They contain no counter, so a new rule leaves the others' names alone.

use std::collections::HashSet;

use proc_macro2::Ident;

use crate::ir::ident;
use crate::words::{claim, fingerprint, snake_case};

/// What an item is named after.
#[derive(Clone, Copy, Default)]
pub(crate) struct Name<'a> {
    /// The type, and usually the field.
    pub about: &'a str,
    /// Words that are added if another item has the name already.
    pub detail: &'a str,
    /// The last word, which says what sort of item it is.
    pub ending: &'a str,
}

/// Hands out names in snake case, each once.
#[derive(Default)]
pub(crate) struct Names(HashSet<String>);

impl Names {
    /// If the detail does not make the name unique either, it ends in a hash of `content`.
    pub fn fresh(&mut self, name: Name<'_>, content: &str) -> Ident {
        let Name { about, detail, ending } = name;
        let (plain, detailed) = (format!("{about} {ending}"), format!("{about} {detail} {ending}"));
        let hashed = (0..).map(|salt| format!("{detailed} {}", fingerprint(&format!("{content}{salt}"))));
        let candidates = [plain, detailed.clone()].into_iter().chain(hashed).map(|words| snake_case(&words));
        ident(&claim(&mut self.0, candidates).unwrap_or_default())
    }
}
