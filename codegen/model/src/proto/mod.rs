//! Compiles .proto files, with no protoc.

mod compile;
mod imports;
mod notes;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(crate) use compile::compile;
use keelgen_support::document::{Diagnostic, Location, Severity, Source};
use prost_reflect::prost_types::source_code_info;
use prost_reflect::{DescriptorPool, FileDescriptor};
pub use protox::prost_reflect;

/// The ending of a protobuf file's name.
pub const EXTENSION: &str = "proto";

/// A set of .proto files, with all that they import.
#[derive(Clone, Debug)]
pub struct Protos {
    /// The descriptors, with their options and comments.
    pub pool: DescriptorPool,
    /// By the names that the pool has for them. Protobuf's own files have no source.
    sources: BTreeMap<String, Arc<Source>>,
    /// The files that were asked for, and not only imported.
    named: BTreeSet<String>,
}

impl Protos {
    /// Whether a file was asked for, and not only imported.
    pub fn is_named(&self, file: &FileDescriptor) -> bool {
        self.named.contains(file.name())
    }

    /// Where the element at a descriptor's `path` is written: at its name, if it has one.
    pub fn locate(&self, file: &FileDescriptor, path: &[i32]) -> Option<Location> {
        const NAME: i32 = 1;
        let span = &written(file, &[path, &[NAME]].concat()).or_else(|| written(file, path))?.span;
        let from_one = |index: usize| usize::try_from(*span.get(index)?).ok().map(|it| it + 1);
        let mut location = self.sources.get(file.name())?.locate_line(from_one(0)?, from_one(1)?);
        if span.len() == 3 {
            location.width = from_one(2)?.saturating_sub(from_one(1)?).max(1);
        }
        Some(location)
    }

    /// A message about the element at `path`.
    pub fn diagnostic(&self, severity: Severity, file: &FileDescriptor, path: &[i32], message: String) -> Diagnostic {
        self.locate(file, path).into_iter().fold(Diagnostic::new(severity, message), Diagnostic::at)
    }
}

/// The comments before and after the element at a descriptor's `path`.
pub fn comment(file: &FileDescriptor, path: &[i32]) -> Option<String> {
    let location = written(file, path)?;
    let blocks = [location.leading_comments(), location.trailing_comments()].map(|block| {
        let lines: Vec<_> = block.lines().map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
        lines.join("\n")
    });
    Some(blocks.join("\n\n").trim().to_owned()).filter(|text| !text.is_empty())
}

fn written<'a>(file: &'a FileDescriptor, path: &[i32]) -> Option<&'a source_code_info::Location> {
    file.file_descriptor_proto().source_code_info.as_ref()?.location.iter().find(|location| location.path == path)
}
