//! Applies the defaults that have to be computed on the JSON form of a typed value.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Admit, Filler, defaults, fit, mismatched_default};
use crate::check::Pair;
use crate::json;
use crate::path::{Path, Step};
use crate::shape::Shape;
use crate::structure::Structure;

/// Fills in the defaults of rules files, which are defined on the document.
pub fn apply_added_defaults<T: Admit>(value: &mut T) {
    edit(value, T::SHAPE, |document| T::fill_added(&mut Filler::new(T::SHAPE, document)));
}

/// Fills in the defaults inside a type that keelgen did not generate.
pub fn apply_defaults_as_json<T: Serialize + DeserializeOwned>(value: &mut T, shape: &Shape) {
    edit(value, shape, |document| defaults::apply(shape, document, true));
}

/// The defaults that `object` lacks, with their paths.
pub fn missing_defaults<T: Admit>(object: &Value) -> Vec<(Path, Value)> {
    let (mut completed, mut added) = (object.clone(), Vec::new());
    defaults::apply(T::SHAPE, &mut completed, true);
    T::fill_added(&mut Filler::new(T::SHAPE, &mut completed));
    additions(object, &completed, &Path::default(), &mut added);
    added.into_iter().map(|(path, value)| (path, value.clone())).collect()
}

/// Reports each default from a rules file that can't be applied, since `apply_defaults` can't return errors.
///
/// `lacks_one` returns whether a field with a computed default is absent, so that a complete value costs no allocation.
pub fn check_added_defaults<T: Admit>(this: Pair<'_, T>, lacks_one: fn(&T) -> bool) {
    this.with_value(|value, at| {
        // Admission of a document has computed the defaults already, and reports their failures itself.
        if !lacks_one(value) || at.has_document() {
            return;
        }
        let original = json::of(value);
        let mut completed = original.clone();
        let mut filler = Filler::new(T::SHAPE, &mut completed);
        T::fill_added(&mut filler);
        filler.report(at);
        if completed != original && T::deserialize(&completed).is_err() {
            for path in keep_valid_defaults::<T>(T::SHAPE, original, &completed).1 {
                at.default_failed(&path, &mismatched_default());
            }
        }
    });
}

fn edit<T: Serialize + DeserializeOwned>(value: &mut T, shape: &Shape, fill: impl FnOnce(&mut Value)) {
    let mut completed = json::of(value);
    fill(&mut completed);
    let decoded = T::deserialize(&completed)
        .or_else(|_| T::deserialize(keep_valid_defaults::<T>(shape, json::of(value), &completed).0));
    if let Ok(decoded) = decoded {
        *value = decoded;
    }
}

/// Adds to `document` each default from `completed` that the type can hold. Also returns the paths of the other
/// defaults.
fn keep_valid_defaults<T: DeserializeOwned>(
    shape: &Shape,
    mut document: Value,
    completed: &Value,
) -> (Value, Vec<Path>) {
    let mut added = Vec::new();
    additions(&document, completed, &Path::default(), &mut added);
    let fits = |(path, value): &(Path, &Value)| shape.descend(path).is_none_or(|shape| fit::fits(shape, value));
    let (fitting, mut refused): (Vec<_>, Vec<_>) = added.into_iter().partition(fits);

    let mut with_all = document.clone();
    for (path, value) in &fitting {
        set(&mut with_all, path, Some(value));
    }
    if T::deserialize(&with_all).is_ok() {
        document = with_all;
    } else {
        // The shape can't predict what a user-supplied type rejects, so try the defaults one at a time.
        for (path, value) in fitting {
            set(&mut document, &path, Some(value));
            if T::deserialize(&document).is_err() {
                set(&mut document, &path, None);
                refused.push((path, value));
            }
        }
    }
    (document, refused.into_iter().map(|(path, _)| path).collect())
}

/// Collects the fields that only `completed` has.
pub(super) fn additions<'a>(original: &Value, completed: &'a Value, path: &Path, found: &mut Vec<(Path, &'a Value)>) {
    for (key, member) in completed.as_object().into_iter().flatten() {
        match original.get(key) {
            Some(known) => additions(known, member, &path.field(key), found),
            None => found.push((path.field(key), member)),
        }
    }
    for (index, item) in completed.as_array().into_iter().flatten().enumerate() {
        additions(&original[index], item, &path.index(index), found);
    }
}

/// Sets or removes the field at `path`.
pub(super) fn set(document: &mut Value, path: &Path, value: Option<&Value>) {
    let Some((Step::Field(name), parent)) = path.0.split_last() else { return };
    let Some(Value::Object(members)) = Path(parent.to_vec()).find_mut(document) else { return };
    match value {
        Some(value) => members.insert(name.clone(), value.clone()),
        None => members.remove(name),
    };
}
