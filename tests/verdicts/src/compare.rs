//! Defines how closely each of our validators must match the API server. docs/validate.md describes the same rules.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::{Answer, Case, Error, Route, Verdict};

/// Metadata fields that the server adds, which the recordings omit.
const SERVER_METADATA: [&str; 5] = ["uid", "creationTimestamp", "generation", "managedFields", "resourceVersion"];

const SERVER_WORDING: [&str; 4] = ["Invalid value: ", "Required value", "Forbidden", "Duplicate value: "];

impl Case {
    /// Returns an error that describes how `answer` differs from the server's response, if it does.
    pub fn compare(&self, answer: &Answer, route: Route) -> Result<(), String> {
        if let Some(inconsistency) = &answer.inconsistency {
            return Err(inconsistency.clone());
        }
        if route == Route::Generated && self.fits == Some(false) && !answer.fits_types {
            let is_refused = answer.lenient.errors.iter().any(Error::is_type_mismatch);
            return if is_refused {
                Ok(())
            } else {
                Err("a value that the Rust types can't hold was accepted".to_owned())
            };
        }
        let pruned = self.lenient.as_ref().unwrap_or(&self.strict);
        compare(pruned, &answer.lenient, answer.fits_types)
            .map_err(|difference| format!("{difference}\n  input {}", self.input))?;
        // The server stops at unknown fields. We continue, and also report the errors in the pruned document.
        let mut strict = self.strict.clone();
        strict.errors.extend(self.lenient.iter().flat_map(|lenient| lenient.errors.clone()));
        compare(&strict, &answer.strict, answer.fits_types).map_err(|difference| format!("when strict, {difference}"))
    }

    /// The known difference that could explain a mismatch in this case, if any. Each is a limit of the Rust types.
    pub fn known_difference(&self, answer: &Answer, route: Route) -> Option<&'static str> {
        let errors = &self.lenient.as_ref().unwrap_or(&self.strict).errors;
        let is_about_a_float = |error: &Error| {
            ["expected int, got float64", "expected XIntOrString value"].iter().any(|it| error.message.contains(it))
        };
        let is_from_rule =
            |error: &Error| error.message.contains("evaluating rule") || error.message.contains("for rule");
        let [ours, theirs] = [&answer.lenient, &self.strict].map(|verdict| verdict.object.clone().map(as_recorded));
        match route {
            Route::Admit => None,
            _ if answer.inconsistency.is_some() => None,
            _ if errors.iter().any(is_about_a_float) => Some("a CEL rule reads an integer that is written as a float"),
            _ if !(answer.fits_types && answer.old_fits_types) && errors.iter().any(is_from_rule) => {
                Some("a CEL rule reads a value that does not fit its type")
            }
            _ if ours != theirs && ours.map(as_floats).zip(theirs.map(as_floats)).is_some_and(|(a, b)| a == b) => {
                Some("a `number` has more digits than an f64")
            }
            Route::Generated => None,
        }
    }
}

fn as_floats(value: Value) -> Value {
    match value {
        Value::Number(number) => number.as_f64().into(),
        Value::Array(items) => items.into_iter().map(as_floats).collect(),
        Value::Object(members) => members.into_iter().map(|(key, member)| (key, as_floats(member))).collect(),
        other => other,
    }
}

fn compare(theirs: &Verdict, ours: &Verdict, fits_types: bool) -> Result<(), String> {
    let (expected, found) = (places(&theirs.errors), places(&ours.errors));
    let is_close_enough =
        if fits_types || expected.is_empty() { expected == found } else { !expected.is_disjoint(&found) };
    if !is_close_enough {
        let only = |errors: &[Error], others: &BTreeSet<_>| {
            let own = errors.iter().filter(|it| !others.contains(&it.place()));
            own.map(|it| format!("\n    {} {} {}", it.field, it.reason, it.message)).collect::<String>()
        };
        return Err(format!(
            "\n  only the server:{}\n  only keelgen:{}",
            only(&theirs.errors, &found),
            only(&ours.errors, &expected)
        ));
    }
    // Only CEL rule errors must match the server's wording. They are recognised by their prefixes.
    let is_from_rule = |error: &&Error| SERVER_WORDING.iter().any(|start| error.message.starts_with(start));
    let rule_places: BTreeSet<_> = ours.errors.iter().filter(is_from_rule).map(Error::place).collect();
    let reworded = ours.errors.iter().filter(is_from_rule).find(|error| !theirs.errors.contains(error));
    let missed = theirs
        .errors
        .iter()
        .find(|error| rule_places.contains(&error.place()) && !is_keyword(error) && !ours.errors.contains(error));
    if let Some(error) = reworded.or(missed).filter(|_| fits_types) {
        let there = |errors: &[Error]| {
            errors
                .iter()
                .filter(|it| it.place() == error.place())
                .map(|it| format!("\n    {}", it.message))
                .collect::<String>()
        };
        return Err(format!(
            "a rule's message differs\n  the server:{}\n  keelgen:{}",
            there(&theirs.errors),
            there(&ours.errors)
        ));
    }
    match (theirs.object.clone(), ours.object.clone().map(as_recorded)) {
        (theirs, ours) if theirs == ours => Ok(()),
        (theirs, ours) => Err(format!("the object is {}, and the server's {}", Value::from(ours), Value::from(theirs))),
    }
}

impl Error {
    /// Whether generated code reports this error for a value that its types can't hold.
    pub(crate) fn is_type_mismatch(&self) -> bool {
        ["FieldValueTypeInvalid", "FieldValueRequired"].contains(&self.reason.as_str())
    }

    fn place(&self) -> (&str, &str) {
        (&self.field, &self.reason)
    }
}

fn places(errors: &[Error]) -> BTreeSet<(&str, &str)> {
    errors.iter().map(Error::place).collect()
}

/// Whether a server error comes from a schema keyword. A CEL rule's error can have the same field and reason.
fn is_keyword(error: &Error) -> bool {
    [" in body ", " must validate ", " must not validate "].iter().any(|words| error.message.contains(words))
}

fn as_recorded(mut object: Value) -> Value {
    if let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) {
        metadata.retain(|key, _| !SERVER_METADATA.contains(&key.as_str()));
    }
    object
}
