//! Resolves `$ref` within a file and to other local files. It never uses the network.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jsonschema::{Draft, Uri};
use keelgen_support::standard::Bundle;
use percent_encoding::utf8_percent_encode;
use serde_json::Value;

use super::ReadFile;
use super::node::{Dialect, Reader};
use super::resources::{Keys, Resources, resolve};
use crate::paths::{as_file, clean};
use crate::standard::{ESCAPED, key_of};
use crate::{Definition, NodeId, Place, Standard};

/// A symbolic link to its own folder could give one file an unlimited number of paths.
const MAX_FILES: usize = 1000;
/// The folder in the URI of a file without an `$id`. Generated code must not depend on the real one, and `..` needs room.
const FOLDER: &str = "file:///_/_/_/_/_/_/_/_/";

/// The other schemas that the user has passed, by their `$id`s.
pub(super) type Given = HashMap<String, (Arc<Value>, Place)>;

/// The `$id` of a whole file.
pub(super) fn id_of(schema: &Value) -> Option<&str> {
    schema["$id"].as_str().or(schema["id"].as_str()).map(|id| id.trim_end_matches('#'))
}

pub(super) struct Read {
    pub root: NodeId,
    pub definitions: Vec<NodeId>,
    files: Vec<File>,
    /// The index in `files` for each URI under which a file was asked for.
    uris: Vec<(String, usize)>,
}

impl Read {
    /// The files in the form that a validator takes, each with its place.
    pub fn into_standard(self) -> (Standard, Vec<(String, Place)>) {
        let with_file = || self.uris.iter().map(|(uri, index)| (uri.clone(), &self.files[*index]));
        let bundle = Bundle::new(with_file().map(|(uri, file)| (uri, file.resources.standard.clone())).collect());
        let uris = with_file().rev().map(|(uri, file)| (file.place.file().unwrap_or_default().to_owned(), uri));
        (Standard { bundle, uris: uris.collect() }, with_file().map(|(uri, file)| (uri, file.place.clone())).collect())
    }
}

/// Reads a schema, its definitions, and all that they refer to.
pub(super) fn read_all(
    reader: &mut Reader<'_>,
    name: &str,
    written: Arc<Value>,
    place: &Place,
    (read, given): (&ReadFile<'_>, &Given),
) -> Read {
    let (files, uris, named, known, waiting) = Default::default();
    let mut resolver = Resolver { reader, read, given, files, uris, named, known, waiting };
    let file_name = Path::new(place.file().unwrap_or_default()).file_name().unwrap_or_default().to_string_lossy();
    let uri = jsonschema::uri::from_str(&format!("{FOLDER}{}", utf8_percent_encode(&file_name, ESCAPED)));
    resolver.add(name.to_owned(), written.clone(), place.clone(), &uri.expect("the name is escaped"), None);

    let root = resolver.node(0, Vec::new(), &written, place.clone());
    let mut definitions = Vec::new();
    for section in ["$defs", "definitions"] {
        for (name, value) in written[section].as_object().into_iter().flatten() {
            let keys = vec![section.to_owned(), name.clone()];
            definitions.push(resolver.node(0, keys, value, place.field(section).field(name)));
        }
    }
    while let Some((file, id, reference)) = resolver.waiting.pop() {
        match resolver.follow(file, id, &reference) {
            Ok(target) => resolver.reader.targets.extend(target.map(|target| (id, target))),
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
    Read { root, definitions, files: resolver.files, uris: resolver.uris }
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
    resources: Resources,
}

struct Resolver<'a, 'd> {
    reader: &'a mut Reader<'d>,
    read: &'a ReadFile<'a>,
    given: &'a Given,
    files: Vec<File>,
    uris: Vec<(String, usize)>,
    /// The file and the keys of everything that has a URI.
    named: HashMap<String, (usize, Keys)>,
    known: HashMap<(usize, Keys), NodeId>,
    waiting: Vec<(usize, NodeId, String)>,
}

impl Resolver<'_, '_> {
    fn add(&mut self, name: String, value: Arc<Value>, place: Place, uri: &Uri<String>, draft: Option<Draft>) {
        // A CRD is large, and almost never has a reference.
        let is_crd = matches!(self.reader.dialect, Dialect::Crd | Dialect::Unpruned) && self.files.is_empty();
        let resources = Resources::of(if is_crd { &Value::Null } else { &value }, uri, draft);
        for (uri, keys) in &resources.named {
            self.named.entry(uri.clone()).or_insert_with(|| (self.files.len(), keys.clone()));
        }
        self.uris.push((uri.to_string(), self.files.len()));
        self.files.push(File { path: clean(place.file().unwrap_or_default()), name, value, place, resources });
    }

    fn node(&mut self, file: usize, keys: Keys, value: &Value, place: Place) -> NodeId {
        self.reader.draft = Some(self.files[file].resources.draft).filter(|_| self.reader.dialect == Dialect::Plain);
        let node = self.reader.node(value, place);
        let name = keys.iter().rev().find(|key| *key != "items" && key.parse::<usize>().is_err());
        let name = name.unwrap_or(&self.files[file].name).clone();
        self.reader.schema.get_mut(node).definition = Some(Definition { name, is_file: keys.is_empty(), node });
        self.known.insert((file, keys), node);
        self.waiting.extend(self.reader.references.drain(..).map(|(id, reference)| (file, id, reference)));
        node
    }

    /// Returns `None` for the meta-schema of a draft, which has no nodes.
    fn follow(&mut self, from: usize, id: NodeId, reference: &str) -> Result<Option<NodeId>, String> {
        let (address, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let (steps, top) = (self.reader.schema.get(id).place.path().0, self.files[from].place.path().0.len());
        let base =
            self.files[from].resources.base_at(&Keys::from_iter(steps.into_iter().skip(top).map(key_of))).clone();
        let uri = if address.is_empty() { Some(base.clone()) } else { resolve(&base, &address.replace(' ', "%20")) };
        let uri = uri.ok_or("that is not a valid URI")?;
        if !self.named.contains_key(uri.as_str()) {
            if self.reader.dialect == Dialect::Plain && uri.authority().is_some_and(|it| it.host() == "json-schema.org")
            {
                self.reader.leave_to_library(id, "$ref", reference.into());
                return Ok(None);
            }
            self.open(from, address, &base, &uri)?;
        }
        let (file, mut keys) = self.named[uri.as_str()].clone();
        let (root, fragment) = (self.files[file].value.clone(), percent_decoded(fragment));
        if let Some(pointer) = fragment.strip_prefix('/') {
            keys.extend(pointer.split('/').map(|key| key.replace("~1", "/").replace("~0", "~")));
        } else if !fragment.is_empty() {
            let anchor = format!("{}#{fragment}", self.files[file].resources.base_at(&keys));
            keys.clone_from(&self.named.get(&anchor).ok_or("there is no such anchor")?.1);
        }
        if let Some(&known) = self.known.get(&(file, keys.clone())) {
            return Ok(Some(known));
        }
        let found = keys.iter().try_fold((&*root, self.files[file].place.clone()), |(value, place), key| match value {
            Value::Array(items) => key.parse().ok().and_then(|index| Some((items.get(index)?, place.index(index)))),
            _ => Some((value.get(key)?, place.field(key))),
        });
        let (value, place) = found.ok_or("there is nothing at that path")?;
        Ok(Some(self.node(file, keys, value, place)))
    }

    /// Finds the file for `uri`, which is `address` in the file `from`.
    fn open(&mut self, from: usize, address: &str, base: &Uri<String>, uri: &Uri<String>) -> Result<(), String> {
        if self.files.len() >= MAX_FILES {
            return Err(format!("one schema may refer to at most {MAX_FILES} files"));
        }
        let is_relative = !(address.contains(':') || address.starts_with('/'));
        let last = address.rsplit('/').next().unwrap_or_default();
        let path =
            clean(self.files[from].path.with_file_name(percent_decoded(if is_relative { address } else { last })));
        let (value, place) = match (self.given.get(uri.as_str()).cloned(), is_relative) {
            (Some(given), _) => given,
            (None, true) => self.read(&path)?,
            // The file beside this one may be a copy of what the URL names.
            (None, false) => {
                let is_beside = resolve(base, last).is_some_and(|beside| beside == *uri);
                let copy = self.read(&path).ok().filter(|(value, _)| is_beside || id_of(value) == Some(uri.as_str()));
                copy.ok_or("no file has that `$id`, and nothing is fetched; download the file and pass it too")?
            }
        };
        // A file with an absolute `$id` is the same however it is reached.
        let has_id = id_of(&value).is_some_and(|id| id.contains(':'));
        let path = clean(place.file().unwrap_or_default());
        if let Some(known) = self.files.iter().position(|file| has_id && file.path == path) {
            self.named.insert(uri.to_string(), (known, Keys::new()));
            self.uris.push((uri.to_string(), known));
        } else {
            self.add(stem(&path.to_string_lossy()), value, place, uri, Some(self.files[from].resources.draft));
        }
        Ok(())
    }

    fn read(&self, path: &Path) -> Result<(Arc<Value>, Place), String> {
        let source = (self.read)(as_file(path)).map_err(|error| error.message)?;
        let document = source.documents().next().ok_or("the file is empty")?.map_err(|error| error.to_string())?;
        let place = Place::of(&document.origin);
        let is_plain = self.reader.dialect == Dialect::Plain;
        Ok((Arc::new(if is_plain { document.into_plain_value() } else { document.value }), place))
    }
}

fn percent_decoded(text: &str) -> String {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
}
