//! Reads the signatures in the table of functions, and finds them by name.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::Type;
use super::functions::{Function, KUBERNETES_TABLE, PROTOVALIDATE_TABLE};

/// `T` and `K`.
pub(super) const TYPE_PARAMETERS: usize = 2;

/// Placeholders in signatures, each of which expands to several types.
const CLASSES: [(&str, &[&str]); 3] = [
    ("ORDERED", &["bool", "int", "uint", "double", "string", "bytes", "duration", "timestamp"]),
    ("NUMBER", &["int", "uint", "double"]),
    ("OTHER", &["int", "uint", "double"]),
];
const LIBRARY_TYPES: [&str; 6] = ["URL", "IP", "CIDR", "Quantity", "Semver", "Format"];

/// One way to call a function.
#[derive(Debug)]
pub(super) struct Overload {
    /// The signature as written in the table, for error messages.
    pub(super) signature: &'static str,
    pub(super) is_method: bool,
    /// A method's receiver comes first.
    pub(super) parameters: Vec<Type>,
    pub(super) result: Type,
    pub(super) function: &'static Function,
}

/// The functions that one kind of rule can call, by name.
pub(super) struct Library(BTreeMap<String, Vec<Overload>>);

pub(super) static KUBERNETES: LazyLock<Library> = LazyLock::new(|| Library::of(&KUBERNETES_TABLE));
pub(super) static PROTOVALIDATE: LazyLock<Library> = LazyLock::new(|| Library::of(&PROTOVALIDATE_TABLE));

impl Library {
    fn of(table: &[&'static [Function]]) -> Self {
        let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for function in table.iter().copied().flatten() {
            for &signature in function.signatures {
                for (name, overload) in expanded(signature).iter().filter_map(|text| parse(text, signature, function)) {
                    by_name.entry(name.to_owned()).or_default().push(overload);
                }
            }
        }
        Self(by_name)
    }

    pub fn overloads(&self, name: &str) -> &[Overload] {
        self.0.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

fn expanded(signature: &str) -> Vec<String> {
    CLASSES
        .iter()
        .filter(|(class, _)| signature.contains(class))
        .fold(vec![signature.to_owned()], |texts, (class, types)| {
            texts.iter().flat_map(|text| types.iter().map(|ty| text.replace(class, ty))).collect()
        })
}

/// Reads `name(a, b) -> c`, or `a.name(b) -> c` where `a` is a type.
fn parse<'a>(text: &'a str, signature: &'static str, function: &'static Function) -> Option<(&'a str, Overload)> {
    let (call, result) = text.split_once(") -> ")?;
    let (callee, parameters) = call.split_once('(')?;
    let method = callee.split_once('.').and_then(|(receiver, name)| Some((parse_type(receiver)?, name)));
    let (receiver, name) = method.map_or((None, callee), |(receiver, name)| (Some(receiver), name));
    let is_method = receiver.is_some();
    let others = parameters.split(", ").filter(|text| !text.is_empty()).map(parse_type);
    let parameters = receiver.map(Some).into_iter().chain(others).collect::<Option<_>>()?;
    Some((name, Overload { signature, is_method, parameters, result: parse_type(result)?, function }))
}

pub(super) fn parse_type(text: &str) -> Option<Type> {
    use Type::{Bool, Bytes, Double, Duration, Dyn, Int, String, Timestamp, Uint};
    Some(match text.strip_suffix('>').and_then(|text| text.split_once('<')) {
        Some(("list", item)) => Type::list(parse_type(item)?),
        Some(("type", named)) => Type::Type(parse_type(named)?.into()),
        Some(("optional", inner)) => Type::optional(parse_type(inner)?),
        Some((_, both)) => {
            both.split_once(',').and_then(|(key, value)| Some(Type::map(parse_type(key)?, parse_type(value)?)))?
        }
        None if text == "T" => Type::Parameter(0),
        None if text == "K" => Type::Parameter(1),
        None => [Dyn, Bool, Int, Uint, Double, String, Bytes, Duration, Timestamp]
            .into_iter()
            .chain(LIBRARY_TYPES.map(Type::Library))
            .find(|ty| ty.to_string() == text)?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_signature_is_well_formed_and_fits_its_function() {
        for function in KUBERNETES_TABLE.iter().chain(&PROTOVALIDATE_TABLE).copied().flatten() {
            for &signature in function.signatures {
                for text in expanded(signature) {
                    let (_, overload) = parse(&text, signature, function).unwrap_or_else(|| panic!("{text}"));
                    assert_eq!(overload.parameters.len(), function.arity, "{text}");
                }
            }
        }
    }
}
