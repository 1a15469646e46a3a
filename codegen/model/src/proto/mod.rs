//! The model of a set of .proto files.

#![cfg_attr(
    not(feature = "protobuf"),
    allow(dead_code, unused_imports, reason = "only the compiler builds this model")
)]

#[cfg(feature = "protobuf")]
mod compiler;
mod describe;
mod editions;
mod path;
mod settle;
mod tables;
mod unset;
pub mod validation;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

#[cfg(feature = "protobuf")]
pub(crate) use compiler::compile;
#[cfg(feature = "protobuf")]
pub use compiler::syntax_errors;
pub use editions::{Editions, has_presence};
use keelgen_support::document::{Diagnostic, Location, Severity, Source};
pub use prost_reflect;
use prost_reflect::prost_types::source_code_info;
use prost_reflect::{DescriptorPool, FileDescriptor};
pub use tables::{Tables, extensions};
pub use unset::{unset_value, wrapped_scalar};
use validation::Validation;

use crate::Api;

/// The file extension of protobuf files.
pub const EXTENSION: &str = "proto";

#[cfg(not(feature = "protobuf"))]
pub(crate) fn compile(
    paths: &[std::path::PathBuf],
    _include: &[std::path::PathBuf],
    _read: &crate::ReadFile<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Protos> {
    let refuse = |path: &std::path::PathBuf| {
        let error = Diagnostic::error(format!("{} can't be read without the feature `protobuf`", path.display()));
        error.help("turn on that feature of keelgen-emit")
    };
    diagnostics.extend(paths.iter().map(refuse));
    None
}

/// A set of .proto files, with all that they import.
#[derive(Clone, Debug)]
pub struct Protos {
    /// The descriptors, with their options and comments.
    pub pool: DescriptorPool,
    /// What the descriptors of edition files do not say.
    pub editions: Editions,
    /// protovalidate's rules.
    pub validation: Validation,
    /// The messages that rules files extend, by full name.
    pub with_rules: BTreeMap<String, Api>,
    index: tables::Index,
    /// The sources, by their names in the pool. Protobuf's built-in files have no source.
    sources: BTreeMap<String, Arc<Source>>,
    /// The files that the user passed, as opposed to those that are only imported.
    named: BTreeSet<String>,
    /// For each file, maps a descriptor path to its index in the file's source locations.
    places: OnceLock<HashMap<String, HashMap<Vec<i32>, usize>>>,
}

impl Protos {
    /// The fields of every message, and the values of every enum.
    pub fn tables(&self) -> Tables<'_> {
        self.index.tables()
    }

    /// Resolves `name`, with or without a package, to a message's full name. Prefers the files that the user passed.
    pub fn find(&self, name: &str) -> Option<String> {
        let same_name = self.pool.all_messages().filter(|message| message.name() == name && !message.is_map_entry());
        let short = || same_name.min_by_key(|message| !self.is_named(&message.parent_file()));
        self.pool.get_message_by_name(name).or_else(short).map(|message| message.full_name().to_owned())
    }

    /// The messages that a document can be: the top-level messages in the user's files that no other message uses as a
    /// field. If there are none, returns all of their top-level messages.
    pub fn documents(&self) -> Vec<String> {
        let mut parts = BTreeSet::new();
        for (owner, fields) in self.tables().messages {
            // A nested message may refer to its parent. That does not count as a use of the parent.
            let is_other = |part: &&str| !format!("{owner}.").starts_with(&format!("{part}."));
            parts.extend(fields.iter().filter_map(|field| field.kind.message()).filter(is_other));
        }
        let named =
            self.pool.all_messages().filter(|it| it.parent_message().is_none() && self.is_named(&it.parent_file()));
        let named = named.filter(|message| message.package_name() != validation::PACKAGE);
        let named: BTreeSet<_> = named.map(|message| message.full_name().to_owned()).collect();
        let (inner, outer): (Vec<_>, Vec<_>) = named.into_iter().partition(|name| parts.contains(name.as_str()));
        if outer.is_empty() { inner } else { outer }
    }

    /// The schema of a message, with what rules files add to it.
    pub fn api(&self, name: &str) -> Option<Cow<'_, Api>> {
        self.pool.get_message_by_name(name).filter(|message| !message.is_map_entry())?;
        let bare = || Cow::Owned(describe::api(self, &self.tables(), name));
        Some(self.with_rules.get(name).map_or_else(bare, Cow::Borrowed))
    }

    /// Builds the schemas of the messages that the `targets` of rules files refer to.
    pub(crate) fn targeted(&self, targets: &[String]) -> Vec<Api> {
        let tables = self.tables();
        let named = targets.iter().filter_map(|target| {
            let ends = target.match_indices(['.', '[']).map(|(end, _)| end).chain([target.len()]);
            let exact = ends.rev().find_map(|end| tables.messages.get_key_value(&target[..end]));
            exact.map(|(name, _)| *name)
        });
        named.collect::<BTreeSet<_>>().into_iter().map(|name| describe::api(self, &tables, name)).collect()
    }

    /// Checks and stores the schemas from [`Self::targeted`], after the rules files have been applied.
    pub(crate) fn keep(&mut self, apis: Vec<Api>, diagnostics: &mut Vec<Diagnostic>) {
        let tables = self.index.tables();
        for mut api in apis {
            settle::message(&mut api, &tables, diagnostics);
            self.with_rules.insert(api.name.clone(), api);
        }
        diagnostics.extend(settle::endless_defaults(&self.with_rules, &tables));
    }

    /// Whether the user passed this file, as opposed to it only being imported.
    pub fn is_named(&self, file: &FileDescriptor) -> bool {
        self.named.contains(file.name())
    }

    /// The location of the element at a descriptor `path`. It points at the element's name, if there is one.
    pub fn locate(&self, file: &FileDescriptor, path: &[i32]) -> Option<Location> {
        const NAME: i32 = 1;
        self.locate_exactly(file, &[path, &[NAME]].concat()).or_else(|| self.locate_exactly(file, path))
    }

    fn locate_exactly(&self, file: &FileDescriptor, path: &[i32]) -> Option<Location> {
        let span = &self.written(file, path)?.span;
        let from_one = |index: usize| usize::try_from(*span.get(index)?).ok().map(|it| it + 1);
        let mut location = self.sources.get(file.name())?.locate_line(from_one(0)?, from_one(1)?);
        if span.len() == 3 {
            location.width = from_one(2)?.saturating_sub(from_one(1)?).max(1);
        }
        Some(location)
    }

    /// Creates a diagnostic at the element at `path`.
    pub fn diagnostic(&self, severity: Severity, file: &FileDescriptor, path: &[i32], message: String) -> Diagnostic {
        self.locate(file, path).into_iter().fold(Diagnostic::new(severity, message), Diagnostic::at)
    }

    /// The comments of the element at a descriptor's `path`, and a paragraph for each of its protovalidate rules.
    pub fn documentation(&self, file: &FileDescriptor, path: &[i32], full_name: &str) -> Option<String> {
        let paragraphs = self.comment(file, path).into_iter().chain(self.validation.describe(full_name));
        Some(paragraphs.collect::<Vec<_>>().join("\n\n")).filter(|text| !text.is_empty())
    }

    /// The comments before and after an element.
    fn comment(&self, file: &FileDescriptor, path: &[i32]) -> Option<String> {
        let location = self.written(file, path)?;
        let blocks = [location.leading_comments(), location.trailing_comments()].map(|block| {
            let lines: Vec<_> = block.lines().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
            lines.join("\n")
        });
        Some(blocks.join("\n\n").trim().to_owned()).filter(|text| !text.is_empty())
    }

    fn written<'a>(&self, file: &'a FileDescriptor, path: &[i32]) -> Option<&'a source_code_info::Location> {
        // If two locations have the same path, the first one wins.
        let index = |file: &FileDescriptor| {
            places(file).iter().enumerate().rev().map(|(at, it)| (it.path.clone(), at)).collect()
        };
        let all =
            self.places.get_or_init(|| self.pool.files().map(|file| (file.name().to_owned(), index(&file))).collect());
        places(file).get(*all.get(file.name())?.get(path)?)
    }
}

fn places(file: &FileDescriptor) -> &[source_code_info::Location] {
    file.file_descriptor_proto().source_code_info.as_ref().map_or(&[], |info| &info.location)
}
