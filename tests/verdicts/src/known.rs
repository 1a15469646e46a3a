//! The known differences of generated code, which docs/validate.md lists. Each comes from what a Rust type can't hold.

use serde_json::Value;

use crate::{Answer, Cause, Error, Verdict};

const FLOAT: &str = "a CEL rule reads an integer that is written as a float";
const MISMATCH: &str = "a CEL rule reads a value that does not fit its type";
const STORED: &str = "a CEL rule reads a stored value that does not fit its type";
const DIGITS: &str = "a `number` has more digits than an f64";

/// Removes from two verdicts just what a known difference explains, and returns the differences that applied.
pub(crate) fn excuse(theirs: &mut Verdict, ours: &mut Verdict, answer: &Answer) -> Vec<&'static str> {
    let mut excused = Vec::new();
    for error in std::mem::take(&mut theirs.errors) {
        match explanation(&error, ours, answer) {
            Some(MISMATCH) => {
                // No rule runs, and we report the value that the server's rule failed on.
                theirs
                    .errors
                    .extend(ours.errors.iter().filter(|it| it.is_type_mismatch() && it.is_within(&error)).cloned());
                excused.push(MISMATCH);
            }
            Some(difference) => {
                // We evaluate the rule, and the server's error does not say what the result should be.
                ours.errors.retain(|it| !it.is_result_of(&error));
                excused.push(difference);
            }
            None => theirs.errors.push(error),
        }
    }
    if !excused.is_empty() && theirs.errors.is_empty() {
        // The server returned no object to compare with.
        ours.object = None;
    }
    if theirs.object != ours.object {
        for object in [&mut theirs.object, &mut ours.object].into_iter().flatten() {
            round_large_numbers(object);
        }
        excused.push(DIGITS);
    }
    excused
}

/// The known difference that keeps us from reporting one of the server's errors, if there is one.
fn explanation(error: &Error, ours: &Verdict, answer: &Answer) -> Option<&'static str> {
    let (failure, _) = error.evaluation_failure()?;
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| failure.contains(phrase));
    if error.is_among(&ours.errors) {
        None
    } else if !answer.fits_types {
        ours.errors.iter().any(|it| it.is_type_mismatch() && it.is_within(error)).then_some(MISMATCH)
    } else if says(&["expected int, got float64", "expected XIntOrString value"]) {
        Some(FLOAT)
    } else if !answer.old_fits_types && says(&["invalid data", "no such key", "no such overload"]) {
        Some(STORED)
    } else {
        None
    }
}

impl Error {
    /// If a rule could not be evaluated, this returns why, and the rule's `message` or else its text.
    fn evaluation_failure(&self) -> Option<(&str, &str)> {
        self.message.split_once(" evaluating rule: ").or_else(|| self.message.split_once(" for rule: "))
    }

    /// Whether this error of ours comes from the rule that the server could not evaluate.
    fn is_result_of(&self, failed: &Self) -> bool {
        let (Cause::Rule(text), Some((_, name))) = (&self.cause, failed.evaluation_failure()) else { return false };
        self.is_within(failed) && (text.trim() == name || self.message.ends_with(name))
    }

    /// Whether this error is at the field of `other`, or below it. A map's key is written as `a[key]` or as `a.key`.
    fn is_within(&self, other: &Self) -> bool {
        let dotted = |field: &str| field.replace('[', ".").replace(']', "") + ".";
        other.field == "<nil>" || dotted(&self.field).starts_with(&dotted(&other.field))
    }
}

fn round_large_numbers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(round_large_numbers),
        Value::Object(members) => members.values_mut().for_each(round_large_numbers),
        _ => {
            if let Some(large) = value.as_f64().filter(|it| it.abs() >= 2_f64.powi(53)) {
                *value = large.into();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::{Case, Route};

    fn error(field: &str, message: &str, cause: Value) -> Value {
        json!({"field": field, "reason": "FieldValueInvalid", "message": message, "cause": cause})
    }

    fn compare(theirs: Value, ours: Value) -> Result<Vec<&'static str>, String> {
        let mut case = json!({"id": "", "crd": "", "input": {}});
        case.as_object_mut().unwrap().extend(theirs.as_object().unwrap().clone());
        let answer = json!({"strict": ours, "lenient": ours, "fits_types": true, "old_fits_types": true});
        let case: Case = serde_json::from_value(case).unwrap();
        case.compare(&serde_json::from_value(answer).unwrap(), Route::Generated).map(Vec::from_iter)
    }

    #[test]
    fn a_known_difference_excuses_only_the_error_that_it_explains() {
        let float = error("spec", "invalid data, expected int, got float64 evaluating rule: a > 1", json!("Other"));
        let same_rule = error("spec", "failed rule: a > 1", json!({"Rule": "a > 1"}));
        let other_rule = error("spec", "failed rule: b > 1", json!({"Rule": "b > 1"}));
        let keyword = error("spec.b", "is too small", json!("Other"));
        let errors = |errors: &[&Value]| json!({"errors": errors});
        assert_eq!(compare(errors(&[&float]), json!({"errors": [], "object": {}})), Ok(vec![FLOAT]));
        assert_eq!(compare(errors(&[&float, &keyword]), errors(&[&same_rule, &keyword])), Ok(vec![FLOAT]));
        assert!(compare(errors(&[&float, &keyword]), errors(&[])).is_err());
        assert!(compare(errors(&[&float]), errors(&[&keyword])).is_err());
        assert!(compare(errors(&[&float]), errors(&[&other_rule])).is_err());
    }

    #[test]
    fn only_large_numbers_may_be_rounded() {
        let object = |large: Value, small: Value| json!({"errors": [], "object": [large, small]});
        let theirs = object(json!((1_i64 << 53) + 1), json!(1));
        assert_eq!(compare(theirs.clone(), object(json!(1_i64 << 53), json!(1))), Ok(vec![DIGITS]));
        assert!(compare(theirs, object(json!(1_i64 << 53), json!(1.0))).is_err());
    }

    #[test]
    fn the_message_of_a_rule_is_compared_however_it_starts() {
        let verdict = |message, cause| json!({"errors": [error("spec", message, cause)]});
        let theirs = verdict("Invalid value: too big", json!("Other"));
        assert!(compare(theirs.clone(), verdict("Bad value: too big", json!({"Rule": "a < 1"}))).is_err());
        assert_eq!(compare(theirs, verdict("must be at most 1", json!("Other"))), Ok(vec![]));
    }
}
