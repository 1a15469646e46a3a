//! Defines how closely each of our validators must match the API server. docs/validate.md describes the same rules.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::{Answer, Case, Cause, Error, Route, Verdict, known};

/// Metadata fields that the server adds, which the recordings omit.
const SERVER_METADATA: [&str; 5] = ["uid", "creationTimestamp", "generation", "managedFields", "resourceVersion"];

impl Case {
    /// Compares `answer` with the server's response. Returns the known differences, or an error that describes any other.
    pub fn compare(&self, answer: &Answer, route: Route) -> Result<BTreeSet<&'static str>, String> {
        if let Some(inconsistency) = &answer.inconsistency {
            return Err(inconsistency.clone());
        }
        let mut excused = BTreeSet::new();
        if route == Route::Generated && self.fits == Some(false) && !answer.fits_types {
            if !answer.lenient.errors.iter().any(Error::is_type_mismatch) {
                return Err("a value that the Rust types can't hold was accepted".to_owned());
            }
            return Ok(excused);
        }
        let pruned = self.lenient.as_ref().unwrap_or(&self.strict).clone();
        // The server stops at unknown fields. We continue, and also report the errors in the pruned document.
        let mut strict = self.strict.clone();
        strict.errors.extend(self.lenient.iter().flat_map(|lenient| lenient.errors.clone()));

        for (mode, mut theirs, ours) in [("lenient", pruned, &answer.lenient), ("strict", strict, &answer.strict)] {
            let mut ours = Verdict { object: ours.object.clone().map(as_recorded), errors: ours.errors.clone() };
            if route == Route::Generated && compare(&theirs, &ours, answer.fits_types).is_err() {
                excused.extend(known::excuse(&mut theirs, &mut ours, answer));
            }
            compare(&theirs, &ours, answer.fits_types)
                .map_err(|difference| format!("when {mode}, {difference}\n  input {}", self.input))?;
        }
        Ok(excused)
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
    // Only the errors about CEL rules must match the server's wording.
    let is_from_rule = |error: &&Error| error.cause != Cause::Other;
    let rule_places: BTreeSet<_> = ours.errors.iter().filter(is_from_rule).map(Error::place).collect();
    let reworded = ours.errors.iter().filter(is_from_rule).find(|error| !error.is_among(&theirs.errors));
    let missed = theirs
        .errors
        .iter()
        .find(|error| rule_places.contains(&error.place()) && !is_keyword(error) && !error.is_among(&ours.errors));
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
    if theirs.object != ours.object {
        return Err(format!("the object is {}, and the server's {}", json!(ours.object), json!(theirs.object)));
    }
    Ok(())
}

impl Error {
    /// Whether generated code reports this error for a value that its types can't hold.
    pub(crate) fn is_type_mismatch(&self) -> bool {
        ["FieldValueTypeInvalid", "FieldValueRequired"].contains(&self.reason.as_str())
    }

    pub(crate) fn is_among(&self, errors: &[Self]) -> bool {
        errors.iter().any(|other| other.place() == self.place() && other.message == self.message)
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
