//! Words the errors of the jsonschema crate as keelgen's own checks do. Its messages would quote secret values.

use jsonschema::ValidationError;
use jsonschema::error::{TypeKind, ValidationErrorKind as Kind};
use serde_json::Value;

use crate::check::{Subject, not_in_enum, wrong_type_of};
use crate::structure::JsonType;
use crate::{Cause, Path, Problem, Reason, Step};

/// How many characters of each alternative's first error are shown.
const LONGEST_ALTERNATIVE: usize = 120;

type Branches = [Vec<ValidationError<'static>>];

pub(super) fn of(error: &ValidationError<'_>, document: &Value) -> Vec<Problem> {
    let (path, value) = (path_of(error, document), &**error.instance());
    let limit = |reason, message| (reason, Cause::Limit, message);
    let other = |reason, message| (reason, Cause::Other, message);
    let invalid = |message: &str| other(Reason::Invalid, message.to_owned());
    let count = |reason, end: &str, most: &u64, noun: &str| {
        limit(reason, format!("must have at {end} {most} {noun}{}", if *most == 1 { "" } else { "s" }))
    };
    let (reason, cause, message) = match error.kind() {
        Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected } => {
            let unknown = |key: &String| Problem::new(path.field(key), Reason::UnknownField, "unknown field");
            return unexpected.iter().map(unknown).collect();
        }
        Kind::Required { property } => {
            let path = path.field(property.as_str().unwrap_or_default());
            return vec![Problem::new(path, Reason::Required, "is required")];
        }
        Kind::PropertyNames { error } => {
            let (key, why) = (error.instance(), of(error, error.instance()));
            let path = path.field(key.as_str().unwrap_or_default());
            return why
                .iter()
                .map(|why| Problem::new(path.clone(), Reason::Invalid, format!("the key {}", why.explanation())))
                .collect();
        }
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } => return alternatives(error, context, document),
        Kind::OneOfMultipleValid { context } => {
            let fitting = context.iter().filter(|errors| errors.is_empty()).count().max(2);
            invalid(&format!("must fit exactly one of its alternatives, but fits {fitting}"))
        }
        Kind::Type { kind } => other(Reason::TypeInvalid, type_message(value, type_names(kind))),
        Kind::Format { format } => other(Reason::TypeInvalid, format!("must have the format `{format}`")),
        Kind::Constant { .. } | Kind::Enum { .. } => other(Reason::NotSupported, not_in_enum(value, listed(error))),
        Kind::Pattern { pattern } => (Reason::Invalid, Cause::Pattern, format!("must match the pattern `{pattern}`")),
        Kind::BacktrackLimitExceeded { .. } => {
            invalid(&format!("takes more than the limit of {} steps to match its pattern", super::MAX_BACKTRACKING))
        }
        Kind::Minimum { limit: bound } => limit(Reason::Invalid, format!("must be at least {bound}")),
        Kind::Maximum { limit: bound } => limit(Reason::Invalid, format!("must be at most {bound}")),
        Kind::ExclusiveMinimum { limit: bound } => limit(Reason::Invalid, format!("must be greater than {bound}")),
        Kind::ExclusiveMaximum { limit: bound } => limit(Reason::Invalid, format!("must be less than {bound}")),
        Kind::MultipleOf { multiple_of } => limit(Reason::Invalid, format!("must be a multiple of {multiple_of}")),
        Kind::MinLength { limit: 1 } => limit(Reason::Invalid, "must not be empty".to_owned()),
        Kind::MinLength { limit } => count(Reason::Invalid, "least", limit, "character"),
        Kind::MaxLength { limit } => count(Reason::TooLong, "most", limit, "character"),
        Kind::MinItems { limit } => count(Reason::Invalid, "least", limit, "item"),
        Kind::MaxItems { limit } => count(Reason::TooMany, "most", limit, "item"),
        Kind::AdditionalItems { limit } => count(Reason::TooMany, "most", &(*limit as u64), "item"),
        Kind::MinProperties { limit } => count(Reason::Invalid, "least", limit, "field"),
        Kind::MaxProperties { limit } => count(Reason::TooMany, "most", limit, "field"),
        Kind::MinContains { limit } => count(Reason::Invalid, "least", limit, "matching item"),
        Kind::MaxContains { limit } => count(Reason::TooMany, "most", limit, "matching item"),
        Kind::Contains => invalid("must have an item that fits the schema of `contains`"),
        Kind::UnevaluatedItems { .. } => invalid("has items that no part of the schema describes"),
        Kind::UniqueItems => other(Reason::Duplicate, "has the same item twice".to_owned()),
        Kind::Custom { message, .. } => other(Reason::Duplicate, message.clone()),
        Kind::Not { .. } => invalid("has a form that the schema rules out with `not`"),
        Kind::FalseSchema => invalid("is not allowed here"),
        _ => invalid(&error.masked().to_string()),
    };
    vec![Problem { cause, ..Problem::new(path, reason, message) }]
}

/// The errors of the one branch that the value was evidently meant for, or else the first error of each likely branch.
fn alternatives(error: &ValidationError<'_>, branches: &Branches, document: &Value) -> Vec<Problem> {
    let path = path_of(error, document);
    let depth = |inner: &ValidationError<'_>| inner.instance_path().segments().count().saturating_sub(path.0.len());
    let wanted_types = |errors: &[ValidationError<'_>]| {
        errors.iter().find_map(|inner| match inner.kind() {
            Kind::Type { kind } if depth(inner) == 0 => Some(type_names(kind)),
            _ => None,
        })
    };
    let mut likely: Vec<_> = branches.iter().filter(|errors| wanted_types(errors).is_none()).collect();
    if likely.is_empty() {
        let names = branches.iter().filter_map(|errors| wanted_types(errors)).flatten().collect();
        return vec![Problem::new(path, Reason::TypeInvalid, type_message(error.instance(), names))];
    }
    // A constant is usually the value itself, or a field that is its tag.
    let is_tag = |inner: &&ValidationError<'_>| depth(inner) <= 1 && !listed(inner).is_empty();
    let tags = Vec::from_iter(likely.iter().filter_map(|errors| errors.iter().find(is_tag)));
    if tags.len() < likely.len() {
        likely.retain(|errors| !errors.iter().filter(is_tag).any(|inner| depth(inner) == 1));
    } else if tags.iter().all(|tag| tag.instance_path() == tags[0].instance_path()) {
        let message = not_in_enum(tags[0].instance(), tags.iter().flat_map(|tag| listed(tag)));
        return vec![Problem::new(path_of(tags[0], document), Reason::NotSupported, message)];
    }
    if let [only] = likely[..] {
        return only.iter().flat_map(|inner| of(inner, document)).collect();
    }
    let describe = |errors: &&Vec<ValidationError<'_>>| {
        let mut first = of(errors.first()?, document).into_iter().next()?;
        first.path.0.drain(..path.0.len().min(first.path.0.len()));
        Some(first.to_string().chars().take(LONGEST_ALTERNATIVE).collect::<String>())
    };
    let described = Vec::from_iter(likely.iter().filter_map(describe)).join("; or ");
    let message = format!("must fit one of its alternatives, but fits none ({described})");
    vec![Problem { quotes_value: true, ..Problem::new(path, Reason::Invalid, message) }]
}

/// The values that a `const` or an `enum` would have allowed.
fn listed(error: &ValidationError<'_>) -> Vec<Value> {
    match error.kind() {
        Kind::Constant { expected_value } => vec![(**expected_value).clone()],
        Kind::Enum { options } => options.as_array().cloned().unwrap_or_default(),
        _ => Vec::new(),
    }
}

/// A JSON pointer does not say whether `0` is an index or a key, so the document decides.
fn path_of(error: &ValidationError<'_>, mut value: &Value) -> Path {
    let mut steps = Vec::new();
    for segment in error.instance_path().as_str().split('/').skip(1) {
        let key = segment.replace("~1", "/").replace("~0", "~");
        let index = key.parse().ok().filter(|_| value.is_array());
        value = index.map_or(&value[&key], |index: usize| &value[index]);
        steps.push(index.map_or(Step::Field(key), Step::Index));
    }
    Path(steps)
}

fn type_names(kind: &TypeKind) -> Vec<String> {
    match kind {
        TypeKind::Single(only) => vec![only.to_string()],
        TypeKind::Multiple(several) => several.iter().map(|it| it.to_string()).collect(),
    }
}

fn type_message(value: &Value, mut names: Vec<String>) -> String {
    names.sort();
    names.dedup();
    let types = names.iter().map(|name| match name.as_str() {
        "array" => Some(JsonType::Array),
        "boolean" => Some(JsonType::Boolean),
        "integer" => Some(JsonType::Integer),
        "number" => Some(JsonType::Number),
        "object" => Some(JsonType::Object),
        "string" => Some(JsonType::String),
        _ => None,
    });
    wrong_type_of(value.view(), &Vec::from_iter(types))
}
