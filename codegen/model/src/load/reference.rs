//! Resolves `$ref` within a file and to other local files. It never uses the network.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::ReadFile;
use super::node::Reader;
use crate::paths::{as_file, clean};
use crate::{Definition, NodeId, Place};

/// A symbolic link to its own folder could give one file an unlimited number of paths.
const MAX_FILES: usize = 1000;

/// Reads a schema, its definitions, and all that they refer to. Returns the root and the definitions.
pub(super) fn read_all(
    reader: &mut Reader<'_>,
    name: &str,
    written: Arc<Value>,
    place: &Place,
    read: &ReadFile<'_>,
) -> (NodeId, Vec<NodeId>) {
    let path = clean(place.file().unwrap_or_default());
    let file = File { path, name: name.to_owned(), value: written.clone(), place: place.clone() };
    let mut resolver = Resolver { reader, read, files: vec![file], known: HashMap::new(), waiting: Vec::new() };
    let root = resolver.node(0, Vec::new(), &written, place.clone());
    let mut definitions = Vec::new();
    for section in ["$defs", "definitions"] {
        for (name, value) in written[section].as_object().into_iter().flatten() {
            let keys = vec![section.to_owned(), name.clone()];
            definitions.push(resolver.node(0, keys, value, place.field(section).field(name)));
        }
    }
    while let Some((file, id, reference)) = resolver.waiting.pop() {
        match resolver.follow(file, &reference) {
            Ok(target) => _ = resolver.reader.targets.insert(id, target),
            Err(why) => {
                let place = resolver.reader.schema.get(id).place.field("$ref");
                resolver.reader.diagnostics.push(place.error(format!("can't follow `{reference}`: {why}")));
                // Every remaining file would fail with the same error.
                if resolver.files.len() >= MAX_FILES {
                    break;
                }
            }
        }
    }
    (root, definitions)
}

/// A file name without its folder, its extension and any `.schema` suffix.
pub(super) fn stem(file: &str) -> String {
    let stem = Path::new(file).file_stem().map_or(file.into(), |stem| stem.to_string_lossy());
    stem.strip_suffix(".schema").unwrap_or(&stem).to_owned()
}

struct File {
    path: PathBuf,
    name: String,
    value: Arc<Value>,
    place: Place,
}

struct Resolver<'a, 'd> {
    reader: &'a mut Reader<'d>,
    read: &'a ReadFile<'a>,
    files: Vec<File>,
    known: HashMap<(usize, Vec<String>), NodeId>,
    waiting: Vec<(usize, NodeId, String)>,
}

impl Resolver<'_, '_> {
    fn node(&mut self, file: usize, keys: Vec<String>, value: &Value, place: Place) -> NodeId {
        let node = self.reader.node(value, place);
        let name = keys.iter().rev().find(|key| *key != "items" && key.parse::<usize>().is_err());
        let name = name.unwrap_or(&self.files[file].name).clone();
        self.reader.schema.get_mut(node).definition = Some(Definition { name, is_file: keys.is_empty(), node });
        self.known.insert((file, keys), node);
        self.waiting.extend(self.reader.references.drain(..).map(|(id, reference)| (file, id, reference)));
        node
    }

    fn follow(&mut self, from: usize, reference: &str) -> Result<NodeId, String> {
        let (address, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let file = self.file(from, &percent_decoded(address))?;
        let root = self.files[file].value.clone();
        let keys = match fragment.strip_prefix('/') {
            Some(pointer) => {
                percent_decoded(pointer).split('/').map(|key| key.replace("~1", "/").replace("~0", "~")).collect()
            }
            None if fragment.is_empty() => Vec::new(),
            None => find_anchor(&root, fragment).ok_or("there is no such anchor")?,
        };
        if let Some(&known) = self.known.get(&(file, keys.clone())) {
            return Ok(known);
        }
        let found = keys.iter().try_fold((&*root, self.files[file].place.clone()), |(value, place), key| match value {
            Value::Array(items) => key.parse().ok().and_then(|index| Some((items.get(index)?, place.index(index)))),
            _ => Some((value.get(key)?, place.field(key))),
        });
        let (value, place) = found.ok_or("there is nothing at that path")?;
        Ok(self.node(file, keys, value, place))
    }

    fn file(&mut self, from: usize, address: &str) -> Result<usize, String> {
        let has_id = |file: &File| {
            ["$id", "id"]
                .iter()
                .any(|key| file.value[key].as_str().is_some_and(|id| id.trim_end_matches('#') == address))
        };
        if address.is_empty() {
            return Ok(from);
        } else if let Some(known) = self.files.iter().position(has_id) {
            return Ok(known);
        } else if address.contains(':') || address.starts_with('/') {
            return Err(
                "only relative paths to local files are supported; download the file and refer to the copy".to_owned()
            );
        }
        let path = clean(self.files[from].path.with_file_name(address));
        if let Some(known) = self.files.iter().position(|file| file.path == path) {
            return Ok(known);
        } else if self.files.len() >= MAX_FILES {
            return Err(format!("one schema may refer to at most {MAX_FILES} files"));
        }
        let source = (self.read)(as_file(&path)).map_err(|error| error.message)?;
        let document = source.documents().next().ok_or("the file is empty")?.map_err(|error| error.to_string())?;
        let (name, place) = (stem(address), Place::of(&document.origin));
        self.files.push(File { path, name, value: Arc::new(document.value), place });
        Ok(self.files.len() - 1)
    }
}

/// The keys that lead to the schema with this `$anchor`.
fn find_anchor(value: &Value, anchor: &str) -> Option<Vec<String>> {
    let is_id = |key| value[key].as_str().and_then(|id| id.strip_prefix('#')) == Some(anchor);
    if value["$anchor"] == anchor || is_id("$id") || is_id("id") {
        return Some(Vec::new());
    }
    let members = value.as_object().into_iter().flatten().map(|(key, member)| (key.clone(), member));
    let items = value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (index.to_string(), item));
    members.chain(items).find_map(|(key, part)| Some([vec![key], find_anchor(part, anchor)?].concat()))
}

fn percent_decoded(text: &str) -> String {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
}
