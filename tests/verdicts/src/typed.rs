//! Runs cases through a generated type, and checks that its typed methods agree with admission.

use std::io;

use keelgen_support::admission::{self, Request};
use keelgen_support::{Admit, Options, UnknownFields, catalog, json};

use crate::{Answer, Case};

/// Runs a case through the generated type `T`.
pub fn ask_typed<T: Admit + Clone + PartialEq + 'static>(case: &Case) -> Answer {
    let mut answer = case.ask(&*catalog::typed::<T>());
    // The validator returns the document. Comparing the serialized typed value also shows that the types lose nothing.
    if let Some(typed) = T::admit_with(case.input.clone(), &case.options().unknown_fields(UnknownFields::Warn)).value {
        for object in answer.objects_mut() {
            *object = json::of(&typed);
            json::normalize_numbers(object);
        }
    }
    let (fits_types, old_fits_types) = (fits::<T>(&case.input), case.old.iter().all(fits::<T>));
    Answer { fits_types, old_fits_types, inconsistency: inconsistency::<T>(case).map(str::to_owned), ..answer }
}

/// Reads a JSON list of cases from standard input, and writes the answers to standard output.
pub fn serve<T: Admit + Clone + PartialEq + 'static>() -> io::Result<()> {
    let cases: Vec<Case> = serde_json::from_reader(io::stdin().lock())?;
    Ok(serde_json::to_writer(io::stdout().lock(), &cases.iter().map(ask_typed::<T>).collect::<Vec<_>>())?)
}

fn inconsistency<T: Admit + Clone + PartialEq>(case: &Case) -> Option<&'static str> {
    let verdict = T::admit_with(case.input.clone(), &case.options().unknown_fields(UnknownFields::Warn));
    let fast_paths =
        [admission::admit_directly::<T>(&case.input), admission::admit_text_directly(&case.input.to_string())];
    if fast_paths
        .into_iter()
        .flatten()
        .any(|it| T::admit_with(case.input.clone(), &Default::default()).value != Some(it))
    {
        return Some("a fast path disagrees with admission");
    }
    let mut by_hand = decode_as_written::<T>(case);
    if let Some(value) = &mut by_hand {
        value.apply_defaults();
    }
    // Skip what `validate()` can't see: whether a number was written as `1` or `1.0`, the `kind`, and the scale paths.
    let is_comparable = !changes_number_format(case, by_hand.as_ref())
        && verdict.report.errors.iter().all(|it| !it.field.starts_with('.') && it.field != "kind");
    if is_comparable
        && by_hand.as_ref().is_some_and(|it| without_status(it).validate().is_ok() != verdict.report.is_valid())
    {
        return Some("validate() disagrees with admission");
    }

    let admitted = verdict.value?;
    let mut again = admitted.clone();
    again.apply_defaults();
    if by_hand.is_some_and(|by_hand| without_status(&by_hand) != without_status(&admitted)) {
        Some("apply_defaults() gives a different object from admission")
    } else if without_status(&again) != without_status(&admitted) {
        Some("defaulting twice changes the object")
    } else if T::deserialize(&json::of(&admitted)).ok() != Some(admitted) {
        Some("the object does not survive a round trip")
    } else {
        None
    }
}

/// Whether the typed value writes some number of the input as an integer where that had a float, or the reverse.
fn changes_number_format<T: Admit>(case: &Case, typed: Option<&T>) -> bool {
    fn differs(given: &json::Value, written: &json::Value) -> bool {
        match given {
            json::Value::Number(_) => written.is_number() && given.is_f64() != written.is_f64(),
            json::Value::Array(items) => items.iter().enumerate().any(|(index, item)| differs(item, &written[index])),
            json::Value::Object(members) => members.iter().any(|(key, member)| differs(member, &written[key])),
            _ => false,
        }
    }
    typed.is_some_and(|typed| differs(&case.input, &json::of(typed)))
}

/// With the status subresource, admission leaves out the status and its defaults.
fn without_status<T: Admit + Clone>(value: &T) -> T {
    let mut object = json::of(value);
    if let Some(members) = object.as_object_mut().filter(|_| T::INFO.is_some_and(|info| info.has_status)) {
        members.remove("status");
    }
    T::deserialize(&object).unwrap_or_else(|_| value.clone())
}

/// The document after pruning and defaulting, or `None` if it is rejected before then.
fn prepared<T: Admit>(document: &json::Value) -> Option<json::Value> {
    let request = Request::prepare(T::SHAPE, T::INFO, document.clone(), &Options::default(), &|_| {});
    request.ok().map(Request::into_object)
}

fn fits<T: Admit>(document: &json::Value) -> bool {
    prepared::<T>(document).is_none_or(|object| admission::fits(T::SHAPE, &object))
}

/// Decodes the input of a create with serde alone. Returns `None` if admission would do more than apply defaults.
fn decode_as_written<T: Admit>(case: &Case) -> Option<T> {
    fn is_kept(given: &json::Value, stored: &json::Value) -> bool {
        match given {
            json::Value::Array(items) => items.iter().enumerate().all(|(index, item)| is_kept(item, &stored[index])),
            json::Value::Object(members) => {
                members.iter().all(|(key, it)| stored.get(key).is_some_and(|to| is_kept(it, to)))
            }
            _ => given == stored,
        }
    }
    let stored = prepared::<T>(&case.input).filter(|stored| case.old.is_none() && admission::fits(T::SHAPE, stored))?;
    T::deserialize(&case.input)
        .ok()
        .filter(|_| is_kept(&case.input, &stored) && case.input["metadata"] == stored["metadata"])
}
