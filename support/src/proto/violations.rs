//! protovalidate's `Violations` message, and the conversion of a [`Report`] to it.

use prost::Message;

use super::table::{self, Count, Kind};
use super::view::Form;
use crate::path::Step;
use crate::report::{Cause, Problem, Report};
use crate::structure::Structure;

/// `buf.validate.Violations`, which servers attach to an error's details.
#[derive(Clone, PartialEq, Eq, prost::Message)]
pub struct Violations {
    /// One entry for each error.
    #[prost(message, repeated, tag = "1")]
    pub violations: Vec<Violation>,
}

impl prost::Name for Violations {
    const NAME: &'static str = "Violations";
    const PACKAGE: &'static str = "buf.validate";

    fn type_url() -> String {
        format!("type.googleapis.com/{}", Self::full_name())
    }
}

/// `buf.validate.Violation`.
#[derive(Clone, PartialEq, Eq, prost::Message)]
pub struct Violation {
    /// The path from the validated message to the value, unless that is the message itself.
    #[prost(message, optional, tag = "5")]
    pub field: Option<FieldPath>,
    /// Where the rule is in the field's `FieldRules`.
    #[prost(message, optional, tag = "6")]
    pub rule: Option<FieldPath>,
    /// The rule's id. It is unset for an error that is no violation of a protovalidate rule.
    #[prost(string, optional, tag = "2")]
    pub rule_id: Option<String>,
    /// What is wrong.
    #[prost(string, optional, tag = "3")]
    pub message: Option<String>,
    /// Whether a map's key violates the rule, rather than its value.
    #[prost(bool, optional, tag = "4")]
    pub for_key: Option<bool>,
}

/// `buf.validate.FieldPath`.
#[derive(Clone, PartialEq, Eq, prost::Message)]
pub struct FieldPath {
    /// The fields, outermost first.
    #[prost(message, repeated, tag = "1")]
    pub elements: Vec<FieldPathElement>,
}

/// `buf.validate.FieldPathElement`. The types are numbers of `google.protobuf.FieldDescriptorProto.Type`.
#[derive(Clone, PartialEq, Eq, prost::Message)]
pub struct FieldPathElement {
    /// The field's number. A oneof has none.
    #[prost(int32, optional, tag = "1")]
    pub field_number: Option<i32>,
    /// The field's name in the .proto file.
    #[prost(string, optional, tag = "2")]
    pub field_name: Option<String>,
    /// The field's type.
    #[prost(int32, optional, tag = "3")]
    pub field_type: Option<i32>,
    /// The type of a map's keys, if the subscript is a key.
    #[prost(int32, optional, tag = "4")]
    pub key_type: Option<i32>,
    /// The type of a map's values, if the subscript is a key.
    #[prost(int32, optional, tag = "5")]
    pub value_type: Option<i32>,
    /// The position in a list or a map.
    #[prost(oneof = "Subscript", tags = "6, 7, 8, 9, 10")]
    pub subscript: Option<Subscript>,
}

/// A list's index, or a map's key.
#[derive(Clone, PartialEq, Eq, prost::Oneof)]
#[allow(missing_docs, reason = "each variant is protovalidate's field of that name")]
pub enum Subscript {
    #[prost(uint64, tag = "6")]
    Index(u64),
    #[prost(bool, tag = "7")]
    BoolKey(bool),
    #[prost(int64, tag = "8")]
    IntKey(i64),
    #[prost(uint64, tag = "9")]
    UintKey(u64),
    #[prost(string, tag = "10")]
    StringKey(String),
}

impl FieldPathElement {
    pub(super) fn of(number: u32, name: &str, kind: Kind<'_>) -> Self {
        let (field_number, field_type) = (number.try_into().ok(), Some(kind.number()));
        Self { field_number, field_name: Some(name.to_owned()), field_type, ..Self::default() }
    }
}

impl Violations {
    /// Converts the errors about a message of this form.
    pub(super) fn of(report: &Report, message: Form<'_>) -> Self {
        let convert = |problem: &Problem| {
            let violated = if let Cause::Violation(violated) = &problem.cause { Some(violated) } else { None };
            Violation {
                field: Some(field_path(&problem.path.0, message)).filter(|path| !path.elements.is_empty()),
                rule: violated
                    .filter(|it| !it.path.is_empty())
                    .and_then(|it| FieldPath::decode(it.path.as_slice()).ok()),
                rule_id: violated.map(|it| it.rule_id.clone()),
                message: Some(problem.message.clone()),
                for_key: violated.and_then(|it| it.for_key.then_some(true)),
            }
        };
        Self { violations: report.errors.iter().map(convert).collect() }
    }
}

fn field_path(steps: &[Step], mut form: Form<'_>) -> FieldPath {
    let (mut steps, mut elements) = (steps.iter(), Vec::new());
    while let Some(name) = steps.next().and_then(Step::name) {
        let Some((field, inner)) = table::find(form.fields(), name).and_then(|it| Some((it, form.property(it.name)?)))
        else {
            // This is a oneof, or a field that the message does not have.
            elements.push(FieldPathElement { field_name: Some(name.to_owned()), ..FieldPathElement::default() });
            break;
        };
        let mut element = FieldPathElement::of(field.number, field.name, field.kind);
        match field.count {
            Count::Repeated => {
                if let Some(Step::Index(index)) = steps.next() {
                    element.subscript = Some(Subscript::Index(*index as u64));
                }
            }
            Count::Map(key_kind) => {
                element.field_type = Some(Kind::Message("").number());
                if let Some(key) = steps.next().and_then(Step::name) {
                    (element.key_type, element.value_type) = (Some(key_kind.number()), Some(field.kind.number()));
                    element.subscript = subscript(key_kind, key);
                }
            }
            _ => {}
        }
        elements.push(element);
        form = inner.items().or(inner.values()).unwrap_or(inner);
    }
    FieldPath { elements }
}

fn subscript(kind: Kind<'_>, key: &str) -> Option<Subscript> {
    match kind.wrapped() {
        Kind::Bool => key.parse().ok().map(Subscript::BoolKey),
        Kind::Int32 | Kind::Int64 => key.parse().ok().map(Subscript::IntKey),
        Kind::Uint32 | Kind::Uint64 => key.parse().ok().map(Subscript::UintKey),
        _ => Some(Subscript::StringKey(key.to_owned())),
    }
}
