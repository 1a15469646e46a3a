//! How close each of our validators must be to the server. docs/validate.md has the same in words.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::{Answer, Case, Error, Route, Verdict};

/// What the server adds to `metadata`, and the recording leaves out.
const SERVER_METADATA: [&str; 5] = ["uid", "creationTimestamp", "generation", "managedFields", "resourceVersion"];

impl Case {
    /// Says how an answer falls short of the server's, if it does.
    pub fn compare(&self, answer: &Answer, route: Route) -> Result<(), String> {
        if let Some(inconsistency) = &answer.inconsistency {
            return Err(inconsistency.clone());
        }
        if route == Route::Generated && self.fits == Some(false) && !answer.fits_types {
            let is_refused = answer
                .lenient
                .errors
                .iter()
                .any(|it| ["FieldValueTypeInvalid", "FieldValueRequired"].contains(&it.reason.as_str()));
            return if is_refused { Ok(()) } else { Err("a value that no Rust type holds was not refused".to_owned()) };
        }
        let pruned = self.lenient.as_ref().unwrap_or(&self.strict);
        compare(pruned, &answer.lenient, answer.fits_types)
            .map_err(|difference| format!("{difference}\n  input {}", self.input))?;
        // The server stops at unknown fields. We go on, and add the errors of the pruned document.
        let mut strict = self.strict.clone();
        strict.errors.extend(self.lenient.iter().flat_map(|lenient| lenient.errors.clone()));
        compare(&strict, &answer.strict, answer.fits_types).map_err(|difference| format!("when strict, {difference}"))
    }

    /// The kind of known difference that this case is open to, if any.
    pub fn known_difference(&self, route: Route) -> Option<&'static str> {
        let errors = &self.lenient.as_ref().unwrap_or(&self.strict).errors;
        let trips_on_a_float = errors.iter().any(|error| {
            error.message.contains("expected int, got float64") || error.message.contains("expected XIntOrString value")
        });
        (route == Route::Generated && trips_on_a_float)
            .then_some("a CEL rule reads an integer that is written as a float")
    }
}

fn compare(theirs: &Verdict, ours: &Verdict, fits_types: bool) -> Result<(), String> {
    let (wanted, found) = (places(&theirs.errors), places(&ours.errors));
    let is_close_enough = if fits_types || wanted.is_empty() { wanted == found } else { !wanted.is_disjoint(&found) };
    if !is_close_enough {
        let only = |errors: &[Error], others: &BTreeSet<_>| {
            let own = errors.iter().filter(|it| !others.contains(&(it.field.as_str(), it.reason.as_str())));
            own.map(|it| format!("\n    {} {} {}", it.field, it.reason, it.message)).collect::<String>()
        };
        return Err(format!(
            "\n  only the server:{}\n  only we:{}",
            only(&theirs.errors, &found),
            only(&ours.errors, &wanted)
        ));
    }
    let (wanted, found) = (rule_messages(&theirs.errors), rule_messages(&ours.errors));
    if fits_types && !found.iter().all(|message| theirs.errors.iter().any(|it| it.message == *message))
        || (fits_types && !wanted.is_subset(&found))
    {
        return Err(format!("a rule's message is {found:?}, and the server's {wanted:?}"));
    }
    match (theirs.object.clone(), ours.object.clone().map(as_recorded)) {
        (theirs, ours) if theirs == ours => Ok(()),
        (theirs, ours) => Err(format!("the object is {}, and the server's {}", Value::from(ours), Value::from(theirs))),
    }
}

fn places(errors: &[Error]) -> BTreeSet<(&str, &str)> {
    errors.iter().map(|error| (error.field.as_str(), error.reason.as_str())).collect()
}

/// The messages that come from CEL rules. The server's start with the schema's type, and ours with its boilerplate.
fn rule_messages(errors: &[Error]) -> BTreeSet<&str> {
    let types = ["", "object", "array", "string", "integer", "number", "boolean"];
    let is_rule = |error: &&Error| {
        let has_type = types.iter().any(|name| error.message.starts_with(&format!("Invalid value: \"{name}\": ")));
        let is_keyword = error.reason == "FieldValueTypeInvalid"
            || error.message.contains(" in body ")
            || error.field.contains("metadata.");
        let is_envelope = error.field.ends_with("kind") || error.field.ends_with("apiVersion");
        let is_summary = error.message.contains(" must validate ")
            || error.message.contains(" must not validate ")
            || error.message.contains("Checked value");
        error.reason == "FieldValueForbidden"
            || error.message.starts_with("Required value: ") && !is_keyword
            || (has_type
                && !is_keyword
                && !is_summary
                && !(is_envelope && error.message.ends_with("must not be empty")))
    };
    errors.iter().filter(is_rule).map(|error| error.message.as_str()).collect()
}

fn as_recorded(mut object: Value) -> Value {
    if let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) {
        metadata.retain(|key, _| !SERVER_METADATA.contains(&key.as_str()));
    }
    object
}
