//! The trait that holds the generated checks of a type.

use serde_json::Value;

use super::{At, Checks, Pair, Sink, run_checks};
use crate::defaults::{ApplyDefaults, defaulted};
use crate::json;
use crate::path::Hop;
use crate::report::{Problem, Report};

/// Returns the errors of a JSON value against a standalone schema.
pub type Standard = fn(&Value) -> Vec<Problem>;

/// A value that can be checked against its schema.
pub trait Validate: ApplyDefaults + Clone {
    /// Checks every constraint and CEL rule, including those from rules files, as if the object were being created.
    ///
    /// As in the API server, an absent field is checked with its default.
    fn validate(&self) -> Result<(), Report> {
        run_checks(&Typed, &Sink::default(), &*defaulted(self), None, false).into_result()
    }

    /// Set if the type's schema is evaluated on the JSON form by its draft, and not by `check`.
    #[doc(hidden)]
    const STANDARD: Option<Standard> = None;

    /// Whether [`Self::STANDARD`] is all there is to check, as the schema has no CEL rule and no rules file.
    #[doc(hidden)]
    const IS_ONLY_STANDARD: bool = false;

    /// Checks the schema's keywords.
    #[doc(hidden)]
    fn check(&self, _at: At<'_>) {}

    /// Runs the schema's CEL rules.
    #[doc(hidden)]
    fn check_rules(_this: Pair<'_, Self>) {}

    /// Whether this type or any type nested in it has a CEL rule.
    #[doc(hidden)]
    const HAS_RULES: bool = false;

    /// Checks the keywords that rules files add.
    #[doc(hidden)]
    fn check_added(&self, _at: At<'_>) {}

    /// Runs the CEL rules that rules files add.
    #[doc(hidden)]
    fn check_added_rules(_this: Pair<'_, Self>) {}

    /// Checks the protovalidate rules of a protobuf message.
    #[doc(hidden)]
    fn check_options(&self, _at: At<'_>) {}

    /// Whether those rules see the message with its defaults, which they do only if a rules file adds some.
    #[doc(hidden)]
    const OPTIONS_SEE_DEFAULTS: bool = false;

    /// The fields that rules files mark as secret.
    #[doc(hidden)]
    const SECRETS: &'static [&'static str] = &[];
}

/// [`Validate::validate`] for a type that has a [`Validate::STANDARD`].
pub fn validate_standard<T: Validate + serde::Serialize>(value: &T) -> Result<(), Report> {
    let sink = Sink::default();
    for problem in T::STANDARD.iter().flat_map(|problems| problems(&json::of(value))) {
        sink.root().push(problem);
    }
    run_checks(&Typed, &sink, &*defaulted(value), None, false).into_result()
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

/// The checks that were generated for a type.
pub(crate) struct Typed;

impl<T: Validate> Checks<T> for Typed {
    fn keywords(&self, value: &T, at: At<'_>) {
        value.check(at);
    }

    fn has_rules(&self) -> bool {
        T::HAS_RULES
    }

    fn rules(&self, new: &T, old: Option<&T>, at: At<'_>) {
        T::check_rules(Pair::new(at, new, old));
    }

    fn added_keywords(&self, value: &T, at: At<'_>) {
        value.check_added(at);
    }

    fn added_rules(&self, new: &T, old: Option<&T>, at: At<'_>) {
        T::check_added_rules(Pair::new(at, new, old));
    }

    fn secrets(&self, hide: &mut dyn FnMut(&[Hop<'_>])) {
        for secret in T::SECRETS {
            Hop::split(secret, &mut *hide);
        }
    }
}
