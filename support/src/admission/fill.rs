//! Fills in the defaults of rules files, which may be computed.

use serde_json::Value;

use super::defaults;
use crate::cel::{self, Budget};
use crate::check::At;
use crate::path::{Hop, Path, Step};
use crate::structure::Structure;

/// A document that rules files may add defaults to.
pub struct Filler<'a, S> {
    schema: S,
    document: &'a mut Value,
    budget: Budget,
    /// The fields whose default could not be computed.
    pub(super) failures: Vec<(Path, cel::Error)>,
}

/// The error for a default whose value has the wrong type.
pub fn mismatched_default() -> cel::Error {
    cel::Error::new("the field cannot hold the result")
}

impl<'a, 's, S: Structure<'s>> Filler<'a, S> {
    /// Creates a filler for `document`, whose structure `schema` describes.
    pub fn new(schema: S, document: &'a mut Value) -> Self {
        Self { schema, document, budget: Budget::new(), failures: Vec::new() }
    }

    /// Sets `name` to this value in each object at `parent` that does not have it.
    pub fn constant(&mut self, parent: &[Hop<'_>], name: &str, value: impl Fn() -> Value) {
        for path in self.objects_without(parent, name) {
            self.insert(&path, name, value());
        }
    }

    /// Like [`Filler::constant`], but computes the value from the object and the document's root. If that fails, the
    /// field stays absent and [`Filler::report`] reports why.
    pub fn computed(
        &mut self,
        parent: &[Hop<'_>],
        name: &str,
        compute: impl Fn(&cel::Value, &cel::Value, &Budget) -> cel::Result<cel::Value>,
    ) {
        let paths = self.objects_without(parent, name);
        if paths.is_empty() {
            return;
        }
        let root = cel::Value::of(self.document, self.schema);
        for path in paths {
            let object = path.0.iter().try_fold(&root, |value, step| match step {
                Step::Field(name) | Step::Key(name) => value.member(name),
                Step::Index(index) => value.item(*index),
            });
            self.budget.begin_rule();
            match object.map(|object| compute(object, &root, &self.budget).map(|value| value.to_json())) {
                None | Some(Ok(Value::Null)) => {}
                Some(Ok(value)) => _ = self.insert(&path, name, value),
                Some(Err(error)) => self.failures.push((path.field(name), error)),
            }
        }
    }

    /// Reports each default that could not be computed. `at` is the place of the document.
    pub fn report(self, at: At<'_>) {
        for (path, error) in &self.failures {
            at.default_failed(path, error);
        }
    }

    /// The paths of the objects at `parent` that have no `name`.
    fn objects_without(&self, parent: &[Hop<'_>], name: &str) -> Vec<Path> {
        let mut found = vec![(Path::default(), &*self.document)];
        for hop in parent {
            let children = found.into_iter().flat_map(|(path, value)| match (hop, value) {
                (Hop::Field(name), _) => value.get(name).map(|child| (path.field(name), child)).into_iter().collect(),
                (Hop::Each, Value::Array(items)) => {
                    items.iter().enumerate().map(|(at, it)| (path.index(at), it)).collect()
                }
                (Hop::Each, Value::Object(members)) => members.iter().map(|(key, it)| (path.field(key), it)).collect(),
                (Hop::Each, _) => Vec::new(),
            });
            found = children.collect();
        }
        let lacks = |value: &Value| value.as_object().is_some_and(|object| !object.contains_key(name));
        found.into_iter().filter(|(_, value)| lacks(value)).map(|(path, _)| path).collect()
    }

    fn insert(&mut self, parent: &Path, name: &str, mut value: Value) -> Option<()> {
        defaults::apply(self.schema.descend(parent)?.property(name)?, &mut value, true);
        parent.find_mut(self.document)?.as_object_mut()?.insert(name.to_owned(), value);
        Some(())
    }
}
