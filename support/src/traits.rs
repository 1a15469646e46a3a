//! What generated types can do.

use std::borrow::Borrow;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::admission::{self, Filler, Options, Verdict};
use crate::check::{At, Pair, Sink};
use crate::kind::KindInfo;
use crate::path::Hop;
use crate::report::Report;
use crate::shape::Shape;
use crate::strict::Strict;

/// A value that can be held against its schema.
pub trait Validate: Sized {
    /// Checks every constraint and CEL rule, those of a rules file too, as for a new object.
    ///
    /// The server fills in defaults first, so call [`ApplyDefaults::apply_defaults`] for the same verdict.
    fn validate(&self) -> Result<(), Report> {
        admission::run_checks(&admission::Typed, &Sink::default(), self, None, false).into_result()
    }

    /// The schema's keywords.
    #[doc(hidden)]
    fn check(&self, _at: At<'_>) {}

    /// The schema's CEL rules.
    #[doc(hidden)]
    fn check_rules(_this: Pair<'_, Self>) {}

    /// Whether there is a CEL rule here or below.
    #[doc(hidden)]
    const HAS_RULES: bool = false;

    /// The keywords that rules files add.
    #[doc(hidden)]
    fn check_added(&self, _at: At<'_>) {}

    /// The CEL rules that rules files add.
    #[doc(hidden)]
    fn check_added_rules(_this: Pair<'_, Self>) {}

    /// The fields that rules files mark as secret.
    #[doc(hidden)]
    const SECRETS: &'static [&'static [Hop<'static>]] = &[];
}

/// A value whose schema may give defaults.
pub trait ApplyDefaults {
    /// Fills in every absent field that has a default, at any depth. Doing it twice changes nothing.
    fn apply_defaults(&mut self) {}
}

/// A type that can be read from a document the way kube-apiserver reads it.
pub trait Admit: Validate + ApplyDefaults + Serialize + DeserializeOwned {
    /// Prunes, defaults and validates a document as for a create, and returns the value or every problem.
    ///
    /// The document may be borrowed. It is copied only if it is invalid, or has something to prune.
    fn admit(document: impl Borrow<Value>) -> Result<Self, Report> {
        match admission::admit_directly(document.borrow()) {
            Some(value) => Ok(value),
            None => Self::admit_with(document.borrow().clone(), &Options::default()).into_result(),
        }
    }

    /// The same for JSON text, which is quicker than parsing it first.
    fn admit_json(text: &str) -> Result<Self, Report> {
        match admission::admit_text_directly(text) {
            Some(value) => Ok(value),
            None => Self::admit_with(Strict::<false>::parse(text)?, &Options::default()).into_result(),
        }
    }

    /// The same as [`Admit::admit`] for an update of `old`: transition rules run, and errors in what is unchanged are forgiven.
    fn admit_update(document: Value, old: &Value) -> Result<Self, Report> {
        Self::admit_with(document, &Options::default().updating(old)).into_result()
    }

    /// The same with options, keeping the warnings of a valid document.
    fn admit_with(document: Value, options: &Options<'_>) -> Verdict<Self> {
        admission::admit_typed(document, options)
    }

    /// The table of the type's fields.
    #[doc(hidden)]
    const SHAPE: &'static Shape;

    /// The kind that the type is, if any.
    #[doc(hidden)]
    const INFO: Option<KindInfo<'static>> = None;

    /// Unsets `status`, if that is a subresource.
    #[doc(hidden)]
    fn drop_status(&mut self) {}

    /// The defaults that rules files add.
    #[doc(hidden)]
    fn fill_added(_filler: &mut Filler<'_, &Shape>) {}
}

/// The type of a whole Kubernetes object.
pub trait Kind: Admit {
    /// How the kind is named and served.
    const KIND: KindInfo<'static>;
}

impl<T: Validate> Validate for Box<T> {
    const HAS_RULES: bool = T::HAS_RULES;

    fn validate(&self) -> Result<(), Report> {
        T::validate(self)
    }

    fn check(&self, at: At<'_>) {
        T::check(self, at);
    }

    fn check_rules(this: Pair<'_, Self>) {
        this.unboxed().nested();
    }
}

impl<T: ApplyDefaults> ApplyDefaults for Box<T> {
    fn apply_defaults(&mut self) {
        T::apply_defaults(self);
    }
}

impl<T: ApplyDefaults> ApplyDefaults for Option<T> {
    fn apply_defaults(&mut self) {
        self.iter_mut().for_each(T::apply_defaults);
    }
}

impl<T: ApplyDefaults> ApplyDefaults for crate::Nullable<T> {
    fn apply_defaults(&mut self) {
        self.as_mut().into_iter().for_each(T::apply_defaults);
    }
}

impl<T: ApplyDefaults> ApplyDefaults for Vec<T> {
    fn apply_defaults(&mut self) {
        self.iter_mut().for_each(T::apply_defaults);
    }
}

impl<K, T: ApplyDefaults> ApplyDefaults for std::collections::BTreeMap<K, T> {
    fn apply_defaults(&mut self) {
        self.values_mut().for_each(T::apply_defaults);
    }
}
