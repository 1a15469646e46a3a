//! Compares the fields of two messages, by number.

use keelgen_emit::outline::{proto_field, proto_type};
use keelgen_model::proto::has_presence;
use keelgen_support::document::Location;
use prost_reflect::{Cardinality, EnumDescriptor, ExtensionDescriptor, FieldDescriptor, Kind, MessageDescriptor};
use serde_json::{Value, json};

use super::{Comparison, Fails, Found, Reserved, breaks_rust, extends_rust, witness};
use crate::finding::transition;
use crate::witness::Searches;
use crate::{Class, Finding};

const REQUIRED: &str = "MESSAGE_SAME_REQUIRED_FIELDS";
const TYPE: [&str; 2] = ["FIELD_WIRE_COMPATIBLE_TYPE", "FIELD_WIRE_JSON_COMPATIBLE_TYPE"];
const CARDINALITY: [&str; 2] = ["FIELD_WIRE_COMPATIBLE_CARDINALITY", "FIELD_WIRE_JSON_COMPATIBLE_CARDINALITY"];

/// Groups of scalar types that are interchangeable in the binary encoding, and groups that are also in JSON.
const SAME_ENCODING: &[&[&str]] = &[&["int32", "uint32", "int64", "uint64", "bool"], &["sint32", "sint64"]];
const SAME_IN_JSON: &[&[&str]] =
    &[&["int32", "uint32"], &["int64", "uint64"], &["fixed32", "sfixed32"], &["fixed64", "sfixed64"]];

/// What fields and extensions have in common.
struct Field {
    name: String,
    json_name: Option<String>,
    kind: Kind,
    is_group: bool,
    /// `singular`, `optional`, `required`, `repeated` or `map`.
    label: &'static str,
    /// Whether its label comes from the features of an edition, which buf's rule about required fields does not read.
    is_in_edition: bool,
    oneof: Option<String>,
    /// Null if the default is the type's zero value.
    default: Value,
}

macro_rules! field {
    ($it:expr, $has_presence:expr, $json_name:expr, $oneof:expr) => {
        Field {
            name: $it.name().to_owned(),
            json_name: $json_name,
            kind: $it.kind(),
            is_group: $it.is_group(),
            label: match $it.cardinality() {
                _ if $it.is_map() => "map",
                Cardinality::Repeated => "repeated",
                Cardinality::Required => "required",
                Cardinality::Optional if $has_presence => "optional",
                Cardinality::Optional => "singular",
            },
            is_in_edition: false,
            oneof: $oneof,
            default: Value::Null,
        }
    };
}

impl Field {
    fn of(field: &FieldDescriptor, message: &Found<'_, MessageDescriptor>) -> Self {
        let oneof = field.containing_oneof().filter(|oneof| !oneof.is_synthetic());
        let default = default(&prost_reflect::Value::default_value_for_field(field));
        Self {
            default,
            is_in_edition: message.within.editions.has(&message.file),
            ..field!(
                field,
                has_presence(field),
                Some(field.json_name().to_owned()),
                oneof.map(|it| it.name().to_owned())
            )
        }
    }

    fn of_extension(extension: &ExtensionDescriptor) -> Self {
        let default = default(&prost_reflect::Value::default_value_for_extension(extension));
        Self { name: extension.full_name().to_owned(), default, ..field!(extension, true, None, None) }
    }
}

fn default(value: &prost_reflect::Value) -> Value {
    use prost_reflect::Value::*;
    let text = match value {
        Bool(flag) => u8::from(*flag).to_string(),
        I32(number) | EnumNumber(number) => number.to_string(),
        I64(number) => number.to_string(),
        U32(number) => number.to_string(),
        U64(number) => number.to_string(),
        F32(number) => number.to_string(),
        F64(number) => number.to_string(),
        String(text) if !text.is_empty() => return json!(text),
        Bytes(bytes) if !bytes.is_empty() => return json!(std::string::String::from_utf8_lossy(bytes)),
        _ => return Value::Null,
    };
    if text == "0" { Value::Null } else { serde_json::from_str(&text).unwrap_or(json!(text)) }
}

fn type_name(kind: &Kind) -> String {
    match kind {
        Kind::Message(entry) if entry.is_map_entry() => {
            let [key, value] =
                [entry.map_entry_key_field(), entry.map_entry_value_field()].map(|it| type_name(&it.kind()));
            format!("map<{key}, {value}>")
        }
        Kind::Message(message) => message.full_name().to_owned(),
        Kind::Enum(enumeration) => enumeration.full_name().to_owned(),
        scalar => format!("{scalar:?}"),
    }
}

/// Whether the new enum is the old one in a different scope, possibly with added values.
fn has_moved(old: &EnumDescriptor, new: &EnumDescriptor) -> bool {
    old.name() == new.name()
        && old.values().all(|it| new.get_value_by_name(it.name()).is_some_and(|new| new.number() == it.number()))
}

fn reserved(message: &MessageDescriptor) -> Reserved {
    Reserved {
        numbers: message.reserved_ranges().map(|it| i64::from(it.start)..=i64::from(it.end) - 1).collect(),
        names: message.reserved_names().map(str::to_owned).collect(),
    }
}

impl Comparison {
    pub(super) fn message(&mut self, old: &Found<'_, MessageDescriptor>, new: &Found<'_, MessageDescriptor>) {
        let (schema, place) = (new.it.full_name(), new.locate(new.it.path()));
        self.syntax([(old, old.it.full_name()), (new, schema)], "MESSAGE_SAME_JSON_FORMAT", place.clone());
        self.reservations(schema, [&old.it, &new.it].map(reserved), "RESERVED_MESSAGE_NO_DELETE", place.clone());
        let finding = |class, field: &FieldDescriptor, text: &str| {
            let path = format!("{schema}.{}", field.name());
            Finding::new(class, schema, &path, format!("field {} {text}", field.number()))
        };
        let is_required = |field: &FieldDescriptor| field.cardinality() == Cardinality::Required;
        let (now_reserved, level, searches) = (reserved(&new.it), self.level, Searches::default());
        let witness = |class, number| searches.run(|| witness::of_field(class, &old.it, &new.it, number, level));

        for was in old.it.fields() {
            let first = self.findings.len();
            if let Some(is) = new.it.get_field(was.number()) {
                self.field(schema, was.number(), [Field::of(&was, old), Field::of(&is, new)], new.locate(is.path()));
            } else {
                let rules = ["FIELD_NO_DELETE_UNLESS_NUMBER_RESERVED", "FIELD_NO_DELETE_UNLESS_NAME_RESERVED"];
                let fails = now_reserved.unmet(was.number().into(), &[was.name()], &rules);
                let text = match (fails.wire.len(), fails.wire_json.len()) {
                    (0, 0) => "was removed, and is reserved",
                    (0, _) => "was removed, and its name is not reserved",
                    _ => "was removed, and its number is not reserved",
                };
                let removed = finding(Class::ProtoFieldRemoved, &was, text).values(was.number(), Value::Null);
                let removed = self.report(removed.at(place.clone()), fails);
                if new.it.get_field_by_name(was.name()).is_none() {
                    breaks_rust(
                        removed,
                        format!("`{}` loses the field `{}`", proto_type(schema), proto_field(was.name())),
                    );
                }
                if is_required(&was) {
                    let lost = finding(Class::ProtoRequiredChanged, &was, "was required, and was removed");
                    self.report(lost.values("required", Value::Null).at(place.clone()), Fails::both(&[REQUIRED]));
                }
            }
            for finding in self.findings.iter_mut().skip(first).filter(|finding| finding.breaking) {
                finding.witness = witness(finding.class, was.number());
            }
        }
        for is in new.it.fields().filter(|field| old.it.get_field(field.number()).is_none()) {
            let (class, text, rules): (_, _, &[_]) = match is_required(&is) {
                true => (Class::ProtoRequiredChanged, "is new, and required", &[REQUIRED]),
                false => (Class::ProtoFieldAdded, "is new", &[]),
            };
            let added = finding(class, &is, text).values(Value::Null, is.number());
            let added = self.report(added.at(new.locate(is.path())), Fails::both(rules));
            added.witness = added.breaking.then(|| witness(class, is.number())).flatten();
            if old.it.get_field_by_name(is.name()).is_none() {
                extends_rust(added, format!("`{}` gains the field `{}`", proto_type(schema), proto_field(is.name())));
            }
        }
    }

    pub(super) fn extension(&mut self, old: &Found<'_, ExtensionDescriptor>, new: &Found<'_, ExtensionDescriptor>) {
        let [mut was, is] = [&old.it, &new.it].map(Field::of_extension);
        was.name = self.new_name(&old.file, &was.name);
        self.field(new.it.containing_message().full_name(), new.it.number(), [was, is], new.locate(new.it.path()));
    }

    fn field(&mut self, schema: &str, number: u32, [old, new]: [Field; 2], at: Option<Location>) {
        let type_change = if old.is_group == new.is_group {
            self.type_change(&old.kind, &new.kind)
        } else {
            Some(Class::ProtoTypeChanged)
        };
        let mut report = |class, what: &str, was: Value, is: Value, fails: Fails<'_>, rust: Option<&str>| {
            let text = transition(&format!("the {what} of field {number}"), &was, &is);
            let finding = Finding::new(class, schema, &format!("{schema}.{}", old.name), text);
            let finding = self.report(finding.values(was, is).at(at.clone()), fails);
            if let Some(what) = rust {
                breaks_rust(finding, format!("`{}.{}` {what}", proto_type(schema), proto_field(&old.name)));
            }
        };
        let retyped = Some("has a different type");
        if old.name != new.name {
            let fails = Fails::json(&["FIELD_SAME_NAME"]);
            let in_rust = (proto_field(&old.name) != proto_field(&new.name))
                .then(|| format!("becomes `{}`", proto_field(&new.name)));
            report(Class::ProtoFieldRenamed, "name", json!(old.name), json!(new.name), fails, in_rust.as_deref());
        }
        if old.json_name != new.json_name {
            let fails = Fails::json(&["FIELD_SAME_JSON_NAME"]);
            report(Class::ProtoJsonNameChanged, "JSON name", json!(old.json_name), json!(new.json_name), fails, None);
        }
        if let Some(class) = type_change {
            let fails = match class {
                Class::ProtoTypeChanged => Fails { wire: &TYPE[..1], wire_json: &TYPE[1..] },
                Class::ProtoJsonTypeChanged => Fails::json(&TYPE[1..]),
                _ => Fails::default(),
            };
            let mut names = [&old, &new].map(|field| type_name(&field.kind));
            if let (true, Kind::Message(was), Kind::Message(is)) = (names[0] == names[1], &old.kind, &new.kind) {
                names = [was, is].map(|entry| format!("{} ({})", names[0], entry.name()));
            }
            let [was, is] = names.map(Value::from);
            // Several encodings share one Rust type.
            let [before, after] = [&old.kind, &new.kind].map(prost_reflect::Value::default_value);
            report(class, "type", was, is, fails, retyped.filter(|_| before != after || old.kind.as_enum().is_some()));
        }
        if old.label != new.label {
            let has = |labels: &[&str]| [old.label, new.label].iter().filter(|label| labels.contains(label)).count();
            let (class, wire, wire_json): (_, &[_], &[_]) = match (has(&["required"]), has(&["repeated", "map"])) {
                (1, _) if [&old, &new].iter().any(|it| it.label == "required" && it.is_in_edition) => {
                    (Class::ProtoRequiredChanged, &CARDINALITY[..1], &CARDINALITY[1..])
                }
                (1, _) => (Class::ProtoRequiredChanged, &[REQUIRED, CARDINALITY[0]], &[REQUIRED, CARDINALITY[1]]),
                (_, 0) => (Class::ProtoPresenceChanged, &[], &[]),
                (_, 1) => (Class::ProtoCardinalityChanged, &CARDINALITY[..1], &CARDINALITY[1..]),
                _ => (Class::ProtoCardinalityChanged, &[], &CARDINALITY[1..]),
            };
            // Members of a oneof and message fields always have presence, so don't report it as a separate change.
            if class != Class::ProtoPresenceChanged || (old.oneof == new.oneof && type_change.is_none()) {
                report(class, "label", json!(old.label), json!(new.label), Fails { wire, wire_json }, retyped);
            }
        }
        if old.oneof != new.oneof {
            let (fails, rust) = (Fails::both(&["FIELD_SAME_ONEOF"]), Some("moves to or from a oneof's enum"));
            report(Class::ProtoOneofChanged, "oneof", json!(old.oneof), json!(new.oneof), fails, rust);
        }
        let can_have_default =
            |field: &Field| !matches!(field.label, "repeated" | "map") && field.kind.as_message().is_none();
        if old.default != new.default && can_have_default(&old) && can_have_default(&new) {
            let fails = Fails::both(&["FIELD_SAME_DEFAULT"]);
            report(Class::ProtoDefaultChanged, "default", old.default.clone(), new.default.clone(), fails, None);
        }
    }

    fn type_change(&self, old: &Kind, new: &Kind) -> Option<Class> {
        let is_same = |file, was: &str, is: &str| self.new_name(&file, was) == is;
        let names = [old, new].map(type_name);
        let share = |groups: &[&[&str]]| groups.iter().any(|group| names.iter().all(|it| group.contains(&it.as_str())));
        match (old, new) {
            (Kind::Message(was), Kind::Message(is)) if is_same(was.parent_file(), was.full_name(), is.full_name()) => {
                let parts = was.fields().zip(is.fields()).filter(|_| was.is_map_entry() && is.is_map_entry());
                // The classes are ordered from most to least severe.
                parts.filter_map(|(was, is)| self.type_change(&was.kind(), &is.kind())).min()
            }
            (Kind::Enum(was), Kind::Enum(is)) if is_same(was.parent_file(), was.full_name(), is.full_name()) => None,
            (Kind::Enum(was), Kind::Enum(is)) if has_moved(was, is) => Some(Class::ProtoSourceTypeChanged),
            (Kind::Message(_) | Kind::Enum(_), _) | (_, Kind::Message(_) | Kind::Enum(_)) => {
                Some(Class::ProtoTypeChanged)
            }
            (Kind::String, Kind::Bytes) => Some(Class::ProtoJsonTypeChanged),
            _ if old == new => None,
            _ if share(SAME_IN_JSON) => Some(Class::ProtoSourceTypeChanged),
            _ if share(SAME_ENCODING) => Some(Class::ProtoJsonTypeChanged),
            _ => Some(Class::ProtoTypeChanged),
        }
    }
}
