//! One interface for generated types and for schemas loaded at run time.

use std::marker::PhantomData;

use serde_json::Value;

use crate::admission::{Options, Verdict, admit_as, prepare_typed};
use crate::check::{Checks, Typed};
use crate::kind::KindInfo;
use crate::path::{Hop, Path};
use crate::structure::Structure;
use crate::{Admit, Problem};

/// Validates documents against one schema.
pub trait Validator: Sync {
    /// The kind that this validator is for. A validator with no kind may apply to any document.
    fn kind(&self) -> Option<KindInfo<'_>>;
    /// For a validator with no kind: returns `None` if it does not apply to the document. Otherwise returns the name of
    /// the type that it reads the document as, which may be empty.
    fn matched_type(&self, _document: &Value) -> Option<String> {
        Some(String::new())
    }
    /// For a validator with no kind: reports a document that matches no validator but was probably meant for this one.
    fn likely_typo(&self, _document: &Value) -> Option<Problem> {
        None
    }
    /// Whether its documents are plain data, which is read as YAML 1.2 and never as a list of Kubernetes objects.
    fn reads_plain_data(&self) -> bool {
        false
    }
    /// Validates a document, and returns the report with the object that would be stored.
    fn admit(&self, document: Value, options: &Options<'_>) -> Verdict<Value>;
    /// Whether the schema has a field at `path`.
    fn declares(&self, path: &Path) -> bool;
    /// Calls `each` with the fields that rules files mark as secret.
    fn secret_fields(&self, _each: &mut dyn FnMut(&[Hop<'_>])) {}
}

/// A list of validators.
pub type Validators<'a> = Vec<Box<dyn Validator + 'a>>;

/// Returns the validator for a generated type.
pub fn typed<T: Admit + 'static>() -> Box<dyn Validator> {
    Box::new(Generated::<T>(PhantomData))
}

struct Generated<T>(PhantomData<fn() -> T>);

impl<T: Admit> Validator for Generated<T> {
    fn kind(&self) -> Option<KindInfo<'_>> {
        T::INFO
    }

    fn reads_plain_data(&self) -> bool {
        T::INFO.is_none()
    }

    fn admit(&self, document: Value, options: &Options<'_>) -> Verdict<Value> {
        // A schema without `type` allows values that its struct can't hold, and no check here needs the struct.
        if T::IS_ONLY_STANDARD {
            return match prepare_typed::<T>(document, options) {
                Ok(request) => request.into_verdict(),
                Err(report) => Verdict::new(None, report),
            };
        }
        admit_as::<T, _>(document, options, |request, _| Some(request.into_object()))
    }

    fn declares(&self, path: &Path) -> bool {
        T::SHAPE.descend(path).is_some()
    }

    fn secret_fields(&self, each: &mut dyn FnMut(&[Hop<'_>])) {
        Checks::<T>::secrets(&Typed, each);
    }
}
