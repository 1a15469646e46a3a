//! The traits that read a generated type from a document.

use std::borrow::Borrow;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::direct::{admit_directly, admit_text_directly};
use super::typed::admit_typed;
use super::{Filler, Options, UnknownFields, Verdict};
use crate::check::Validate;
use crate::json;
use crate::kind::KindInfo;
use crate::report::{Reason, Report};
use crate::shape::Shape;
use crate::strict::Strict;

/// A type that can be read from a document the way kube-apiserver reads it.
pub trait Admit: Validate + Serialize + DeserializeOwned {
    /// Prunes, defaults and validates a document as for a create request. Returns the typed value, or a report of every
    /// problem.
    ///
    /// The document may be borrowed. It is copied only if it is invalid, or has something to prune.
    fn admit(document: impl Borrow<Value>) -> Result<Self, Report> {
        match admit_directly(document.borrow()) {
            Some(value) => Ok(value),
            None => Self::admit_with(document.borrow().clone(), &Options::default()).into_result(),
        }
    }

    /// Like [`Admit::admit`], but takes JSON text. This is faster than parsing the text first.
    fn admit_json(text: &str) -> Result<Self, Report> {
        match admit_text_directly(text) {
            Some(value) => Ok(value),
            None if Self::STANDARD.is_some() => {
                Self::admit_with(Strict::<true>::parse(text)?, &Options::default()).into_result()
            }
            None => Self::admit_with(Strict::<false>::parse(text)?, &Options::default()).into_result(),
        }
    }

    /// Like [`Admit::admit`], but for an update of `old`. Transition rules run, and errors in unchanged values are
    /// ignored (validation ratcheting).
    fn admit_update(document: Value, old: &Value) -> Result<Self, Report> {
        Self::admit_with(document, &Options::default().updating(old)).into_result()
    }

    /// Like [`Admit::admit`], but takes options and also returns the warnings of a valid document.
    fn admit_with(document: Value, options: &Options<'_>) -> Verdict<Self> {
        admit_typed(document, options)
    }

    /// Like [`Validate::validate`], but for an update of `old`. Transition rules run, and errors in unchanged values are
    /// ignored (validation ratcheting).
    fn validate_update(&self, old: &Self) -> Result<(), Report> {
        let old = json::of(old);
        let options = Options::default().updating(&old).unknown_fields(UnknownFields::Warn).keeping_status();
        let mut report = Self::admit_with(json::of(self), &options).report;
        report.warnings.retain(|warning| warning.reason != Reason::UnknownField);
        report.into_result()
    }

    /// The table of the type's fields.
    #[doc(hidden)]
    const SHAPE: &'static Shape;

    /// The kind's details, if this type is a whole Kubernetes object.
    #[doc(hidden)]
    const INFO: Option<KindInfo<'static>> = None;

    /// Clears `status` if it is a subresource.
    #[doc(hidden)]
    fn drop_status(&mut self) {}

    /// Applies the defaults that rules files add.
    #[doc(hidden)]
    fn fill_added(_filler: &mut Filler<'_, &Shape>) {}
}

/// The type of a whole Kubernetes object.
pub trait Kind: Admit {
    /// How the kind is named and served.
    const KIND: KindInfo<'static>;
}
