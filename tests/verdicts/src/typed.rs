//! Asks a generated type, and checks that its typed methods agree with its admission.

use std::io;

use keelgen_support::admission::{self, Request};
use keelgen_support::{Admit, Options, UnknownFields, catalog, json};

use crate::{Answer, Case};

/// What the generated type `T` says.
pub fn ask_typed<T: Admit + Clone + PartialEq + 'static>(case: &Case) -> Answer {
    let answer = case.ask(&*catalog::typed::<T>());
    let (fits_types, old_fits_types) = (fits::<T>(&case.input), case.old.iter().all(fits::<T>));
    Answer { fits_types, old_fits_types, inconsistency: inconsistency::<T>(case).map(str::to_owned), ..answer }
}

/// Answers the JSON list of cases on standard input.
pub fn serve<T: Admit + Clone + PartialEq + 'static>() -> io::Result<()> {
    let cases: Vec<Case> = serde_json::from_reader(io::stdin().lock())?;
    Ok(serde_json::to_writer(io::stdout().lock(), &cases.iter().map(ask_typed::<T>).collect::<Vec<_>>())?)
}

fn inconsistency<T: Admit + Clone + PartialEq>(case: &Case) -> Option<&'static str> {
    let verdict = T::admit_with(case.input.clone(), &case.options().unknown_fields(UnknownFields::Warn));
    let short_cuts =
        [admission::admit_directly::<T>(&case.input), admission::admit_text_directly(&case.input.to_string())];
    if short_cuts
        .into_iter()
        .flatten()
        .any(|it| T::admit_with(case.input.clone(), &Default::default()).value != Some(it))
    {
        return Some("a short cut disagrees with admission");
    }
    let mut by_hand = decode_as_written::<T>(case);
    by_hand.iter_mut().for_each(T::apply_defaults);
    // Only a document can spell a number in two ways, and only admission checks `kind` and the scale paths.
    let is_comparable = !spells_numbers_otherwise(case, by_hand.as_ref())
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
        Some("apply_defaults() gives another object than admission")
    } else if without_status(&again) != without_status(&admitted) {
        Some("defaulting twice changes the object")
    } else if T::deserialize(&json::of(&admitted)).ok() != Some(admitted) {
        Some("the object does not survive a round trip")
    } else {
        None
    }
}

/// Whether the typed value writes some number of the input as an integer where that had a float, or the reverse.
fn spells_numbers_otherwise<T: Admit>(case: &Case, typed: Option<&T>) -> bool {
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

/// A document once it is pruned and defaulted, unless it is refused before that.
fn prepared<T: Admit>(document: &json::Value) -> Option<json::Value> {
    let request = Request::prepare(T::SHAPE, T::INFO, document.clone(), &Options::default(), &|_| {});
    request.ok().map(Request::into_object)
}

fn fits<T: Admit>(document: &json::Value) -> bool {
    prepared::<T>(document).is_none_or(|object| admission::fits(T::SHAPE, &object))
}

/// The input of a create as serde alone reads it, if the server has no more to do to it than to fill in defaults.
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
