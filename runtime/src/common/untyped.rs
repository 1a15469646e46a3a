//! Validates the configuration of another program, which a manifest holds as an untyped object or as text.

use keelgen_support::{Admit, Options, Report};
use serde_json::Value;

/// What the generated type `T` finds in `document`. These programs take a null for an absent key.
pub(crate) fn validate<T: Admit>(mut document: Value, options: &Options<'_>) -> Report {
    drop_nulls(&mut document);
    let mut report = T::admit_with(document, options).report;
    report.errors.retain(|problem| !problem.is_rules_skipped());
    report
}

/// Removes the members that are null from an object, and from the objects in it.
pub(crate) fn drop_nulls(value: &mut Value) {
    if let Value::Object(members) = value {
        members.retain(|_, member| !member.is_null());
        for member in members.values_mut() {
            drop_nulls(member);
        }
    }
}
