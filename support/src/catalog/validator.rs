//! One schema, compiled or loaded, behind one interface.

use std::marker::PhantomData;

use serde_json::Value;

use crate::admission::{Options, Verdict};
use crate::kind::KindInfo;
use crate::path::{Hop, Path};
use crate::structure::Structure;
use crate::{Admit, Problem, json};

/// Something that can admit documents.
pub trait Validator: Sync {
    /// The kind that it is for. With none, it may take any document.
    fn kind(&self) -> Option<KindInfo<'_>>;
    /// For a judge with no kind: whether it takes a document, and the name of what as, if that has one.
    fn takes_as(&self, _document: &Value) -> Option<String> {
        Some(String::new())
    }
    /// For a judge with no kind: why a document that no judge takes is wrong, if it was meant for this one.
    fn near_miss(&self, _document: &Value) -> Option<Problem> {
        None
    }
    /// The verdict on a document, with the object that would be stored.
    fn admit(&self, document: Value, options: &Options<'_>) -> Verdict<Value>;
    /// Whether the schema has a field at `path`.
    fn declares(&self, path: &Path) -> bool;
    /// Calls `each` with the fields that rules files mark as secret.
    fn secret_fields(&self, _each: &mut dyn FnMut(&[Hop<'_>])) {}
}

/// Several schemas.
pub type Validators<'a> = Vec<Box<dyn Validator + 'a>>;

/// The judge that a generated type is.
pub fn typed<T: Admit + 'static>() -> Box<dyn Validator> {
    Box::new(Generated::<T>(PhantomData))
}

struct Generated<T>(PhantomData<fn() -> T>);

impl<T: Admit> Validator for Generated<T> {
    fn kind(&self) -> Option<KindInfo<'_>> {
        T::INFO
    }

    fn admit(&self, document: Value, options: &Options<'_>) -> Verdict<Value> {
        T::admit_with(document, options).map(|value| {
            let mut object = json::of(&value);
            json::normalize_numbers(&mut object);
            object
        })
    }

    fn declares(&self, path: &Path) -> bool {
        T::SHAPE.descend(path).is_some()
    }

    fn secret_fields(&self, each: &mut dyn FnMut(&[Hop<'_>])) {
        T::SECRETS.iter().for_each(|secret| each(secret));
    }
}
