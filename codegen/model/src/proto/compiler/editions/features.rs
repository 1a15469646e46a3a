//! Takes the `features` options out of a descriptor, and expresses them as proto2 does.

use std::collections::HashMap;
use std::sync::Arc;

use keelgen_support::document::{Diagnostic, Source};

use super::text::DEFAULT;
use crate::proto::Editions;
use crate::proto::compiler::tokens::tokens;
use prost_reflect::prost_types::field_descriptor_proto::{Label, Type};
use prost_reflect::prost_types::{
    DescriptorProto, EnumDescriptorProto, FieldDescriptorProto, FileDescriptorProto, UninterpretedOption,
};
use prost_reflect::{DescriptorPool, Kind};

/// Each feature's values. The first is the default of edition 2023.
const FEATURES: [(&str, &[&str]); 6] = [
    ("field_presence", &["EXPLICIT", "IMPLICIT", "LEGACY_REQUIRED"]),
    ("enum_type", &["OPEN", "CLOSED"]),
    ("repeated_field_encoding", &["PACKED", "EXPANDED"]),
    ("message_encoding", &["LENGTH_PREFIXED", "DELIMITED"]),
    ("json_format", &["ALLOW", "LEGACY_BEST_EFFORT"]),
    ("utf8_validation", &["VERIFY", "NONE"]),
];
/// The number of the field `uninterpreted_option`.
const UNINTERPRETED: i32 = 999;

/// A declaration: its full name, its path in the file's descriptor, and the value of each feature.
#[derive(Clone)]
struct Scope {
    name: String,
    path: Vec<i32>,
    features: [&'static str; 6],
}

impl Scope {
    fn inner(&self, name: &str, field: i32, index: usize) -> Self {
        let (name, index) = (format!("{}.{name}", self.name), i32::try_from(index).unwrap_or_default());
        let path = [&self.path[..], &[field, index]].concat();
        Self { name: name.trim_start_matches('.').to_owned(), path, features: self.features }
    }

    /// No two features share the name of a value.
    fn is(&self, value: &str) -> bool {
        self.features.contains(&value)
    }
}

struct Translator<'a> {
    resolved: Option<&'a DescriptorPool>,
    editions: &'a mut Editions,
    /// The positions of the options that were taken out of each list.
    taken: HashMap<Vec<i32>, Vec<i32>>,
    errors: Vec<(Vec<i32>, String)>,
}

pub(super) fn apply(
    file: &mut FileDescriptorProto,
    source: &Arc<Source>,
    resolved: Option<&DescriptorPool>,
    editions: &mut Editions,
) -> Result<(), Vec<Diagnostic>> {
    let mut translator = Translator { resolved, editions, taken: HashMap::new(), errors: Vec::new() };
    let mut scope =
        Scope { name: file.package().to_owned(), path: Vec::new(), features: FEATURES.map(|(_, it)| it[0]) };
    translator.take(&mut scope, 8, file.options.as_mut().map(|it| &mut it.uninterpreted_option));
    for (index, message) in file.message_type.iter_mut().enumerate() {
        translator.message(scope.inner(message.name(), 4, index), message);
    }
    for (index, enumeration) in file.enum_type.iter_mut().enumerate() {
        translator.enumeration(scope.inner(enumeration.name(), 5, index), enumeration);
    }
    for (index, extension) in file.extension.iter_mut().enumerate() {
        translator.field(scope.inner(extension.name(), 7, index), extension);
    }
    file.syntax = None;

    let places = &mut file.source_code_info.get_or_insert_default().location;
    let error = |(path, message): &(Vec<i32>, String)| {
        let span = places.iter().find(|place| place.path == *path).map_or(&[][..], |place| &place.span);
        let [line, column] = [0, 1].map(|at| span.get(at).map_or(1, |it| it.unsigned_abs() as usize + 1));
        Diagnostic::error(message).at(source.locate_line(line, column))
    };
    if !translator.errors.is_empty() {
        return Err(translator.errors.iter().map(error).collect());
    }
    places.retain_mut(|place| {
        let Some((position, list)) = place.path.split_last_mut() else { return true };
        let Some(taken) = translator.taken.get(&*list) else { return true };
        taken.binary_search(position).map_err(|before| *position -= before as i32).is_err()
    });
    Ok(())
}

impl Translator<'_> {
    /// Moves the features among `options` into `scope`, and returns the option `default`. `number` is that of the
    /// declaration's field `options`.
    fn take(
        &mut self,
        scope: &mut Scope,
        number: i32,
        options: Option<&mut Vec<UninterpretedOption>>,
    ) -> Option<UninterpretedOption> {
        let (options, list, mut default) = (options?, [&scope.path[..], &[number, UNINTERPRETED]].concat(), None);
        for (position, option) in (0..).zip(std::mem::take(options)) {
            let names: Vec<_> =
                option.name.iter().map(|it| if it.is_extension { "" } else { &*it.name_part }).collect();
            let settings = match names[..] {
                ["features"] => settings_in(option.aggregate_value()),
                // These are the features of one language's code generator.
                ["features", "", ..] => Vec::new(),
                ["features", name, ..] => vec![(name, option.identifier_value())],
                ["packed"] => vec![("packed", "")],
                [DEFAULT] => Vec::new(),
                _ => {
                    options.push(option);
                    continue;
                }
            };
            for (name, value) in settings {
                if let Err(message) = set(scope, name, value) {
                    self.errors.push(([&list[..], &[position]].concat(), message));
                }
            }
            self.taken.entry(list.clone()).or_default().push(position);
            if names == [DEFAULT] {
                default = Some(option);
            }
        }
        default
    }

    fn message(&mut self, mut scope: Scope, message: &mut DescriptorProto) {
        self.take(&mut scope, 7, message.options.as_mut().map(|it| &mut it.uninterpreted_option));
        if message.options.as_ref().is_some_and(|options| options.map_entry()) {
            return;
        }
        if scope.is("ALLOW") {
            self.editions.with_json.insert(scope.name.clone());
        }
        for (index, field) in message.field.iter_mut().enumerate() {
            self.field(scope.inner(field.name(), 2, index), field);
        }
        for (index, extension) in message.extension.iter_mut().enumerate() {
            self.field(scope.inner(extension.name(), 6, index), extension);
        }
        for (index, inner) in message.nested_type.iter_mut().enumerate() {
            self.message(scope.inner(inner.name(), 3, index), inner);
        }
        for (index, enumeration) in message.enum_type.iter_mut().enumerate() {
            self.enumeration(scope.inner(enumeration.name(), 4, index), enumeration);
        }
    }

    fn enumeration(&mut self, mut scope: Scope, enumeration: &mut EnumDescriptorProto) {
        self.take(&mut scope, 3, enumeration.options.as_mut().map(|it| &mut it.uninterpreted_option));
        if scope.is("ALLOW") {
            self.editions.with_json.insert(scope.name.clone());
        }
        if scope.is("OPEN") {
            if enumeration.value.first().is_some_and(|first| first.number() != 0) {
                self.errors.push((scope.path, "the first value of an open enum must be 0".to_owned()));
            }
            self.editions.open_enums.insert(scope.name);
        }
    }

    fn field(&mut self, mut scope: Scope, field: &mut FieldDescriptorProto) {
        let default = self.take(&mut scope, 8, field.options.as_mut().map(|it| &mut it.uninterpreted_option));
        let mut refuse = |message: &str| self.errors.push((scope.path.clone(), message.to_owned()));
        if field.proto3_optional() {
            return refuse("editions have no label `optional`: fields track their presence by default");
        }
        match field.label() {
            Label::Repeated => field.options.get_or_insert_default().packed = Some(scope.is("PACKED")),
            _ if field.oneof_index.is_some() || field.extendee.is_some() => {}
            _ if scope.is("LEGACY_REQUIRED") => field.set_label(Label::Required),
            _ => field.proto3_optional = Some(scope.is("EXPLICIT")),
        }
        if default.is_some() && (field.proto3_optional == Some(false) || field.label() == Label::Repeated) {
            refuse("only a field that tracks its presence can have a default");
        }
        field.default_value = default.map(|option| default_text(&option, field.r#type == Some(Type::Bytes.into())));
        if scope.is("DELIMITED") && field.type_name.is_some() {
            self.editions.has_delimited = true;
            if self.resolved.is_some_and(|pool| holds_message(pool, &scope.name)) {
                field.set_type(Type::Group);
            }
        }
    }
}

fn set(scope: &mut Scope, name: &str, value: &str) -> Result<(), String> {
    let Some(index) = FEATURES.iter().position(|(known, _)| *known == name) else {
        return Err(format!("edition 2023 has no `{name}`; its features are {}", FEATURES.map(|it| it.0).join(", ")));
    };
    let values = FEATURES[index].1;
    let known = values.iter().find(|known| **known == value);
    scope.features[index] = known.ok_or_else(|| format!("`{name}` must be one of {}", values.join(", ")))?;
    Ok(())
}

/// The names and values in `features = {name: VALUE}`, without those of extensions.
fn settings_in(text: &str) -> Vec<(&str, &str)> {
    let (mut words, mut depth) = (Vec::new(), 0);
    for (_, token) in tokens(text) {
        match token {
            "{" | "[" | "<" => depth += 1,
            "}" | "]" | ">" => depth -= 1,
            ":" | "," | ";" => {}
            word if depth == 0 => words.push(word),
            _ => {}
        }
    }
    words.chunks(2).map(|pair| (pair[0], pair.get(1).copied().unwrap_or_default())).collect()
}

/// The value of an option, as a descriptor's `default_value`.
fn default_text(option: &UninterpretedOption, is_bytes: bool) -> String {
    match (&option.string_value, option.positive_int_value, option.negative_int_value, option.double_value) {
        (Some(bytes), ..) if is_bytes => bytes.iter().map(|byte| format!("\\{byte:03o}")).collect(),
        (Some(text), ..) => String::from_utf8_lossy(text).into_owned(),
        (_, Some(number), ..) => number.to_string(),
        (_, _, Some(number), _) => number.to_string(),
        (.., Some(number)) => number.to_string().to_lowercase(),
        _ => option.identifier_value().to_owned(),
    }
}

/// Whether the field or extension with this full name holds messages, and is not a map.
fn holds_message(pool: &DescriptorPool, name: &str) -> bool {
    let field =
        name.rsplit_once('.').and_then(|(owner, name)| pool.get_message_by_name(owner)?.get_field_by_name(name));
    let kind = field.map(|field| field.kind()).or_else(|| Some(pool.get_extension_by_name(name)?.kind()));
    matches!(kind, Some(Kind::Message(message)) if !message.is_map_entry())
}
