//! Lists what prost-build will declare, and rejects names that would make it panic or write invalid Rust.

use std::collections::{BTreeMap, HashSet};

use keelgen_model::proto::prost_reflect::{EnumDescriptor, FieldDescriptor, FileDescriptor, Kind, MessageDescriptor};
use keelgen_model::proto::{Protos, extensions, has_presence};
use keelgen_support::document::{Diagnostic, Severity};

use super::selection::Selection;
use crate::messages::names::{self, child};

/// Each type, field and variant by its Rust path.
pub(super) type Declarations = BTreeMap<Vec<String>, Declaration>;

pub(super) struct Declaration {
    pub full_name: String,
    pub description: String,
}

pub(super) fn of(protos: &Protos, selection: &Selection) -> Result<Declarations, Vec<Diagnostic>> {
    let (mut found, mut errors) = Default::default();
    for file in &selection.files {
        let mut lister = Lister { protos, selection, file, found: &mut found, errors: &mut errors };
        for message in file.messages() {
            lister.message(&message);
        }
        for enumeration in file.enums() {
            lister.enumeration(&enumeration);
        }
    }
    if errors.is_empty() { Ok(found) } else { Err(errors) }
}

struct Lister<'a> {
    protos: &'a Protos,
    selection: &'a Selection,
    file: &'a FileDescriptor,
    found: &'a mut Declarations,
    errors: &'a mut Vec<Diagnostic>,
}

impl Lister<'_> {
    fn message(&mut self, message: &MessageDescriptor) {
        let is_selected = self.selection.messages.contains(message.full_name());
        if !is_selected || message.is_map_entry() || names::is_well_known(message.full_name()) {
            return;
        }
        let path = names::type_path(message.full_name());
        self.declare(path.clone(), "message", message.full_name(), message.path());
        for field in message.fields() {
            let path = match field.containing_oneof().filter(|oneof| !oneof.is_synthetic()) {
                Some(oneof) => child(&names::oneof_path(&oneof), names::camel(field.name())),
                None => child(&path, names::snake(field.name())),
            };
            self.declare(path, "field", field.full_name(), field.path());
        }
        for extension in extensions(message) {
            let (name, file) = (extension.full_name(), extension.parent_file());
            let mut lister = Lister { file: &file, found: self.found, errors: self.errors, ..*self };
            lister.declare(child(&path, names::snake(name)), "extension", name, extension.path());
        }
        let mut methods = BTreeMap::new();
        for field in message.fields() {
            for method in accessors(&field) {
                if let Some(first) = methods.insert(method.clone(), field.clone()) {
                    let text = format!(
                        "`{}` and `{}` would both have a method `{method}` in Rust",
                        first.full_name(),
                        field.full_name()
                    );
                    self.refuse(field.path(), text);
                }
            }
        }
        for oneof in message.oneofs().filter(|oneof| !oneof.is_synthetic()) {
            self.declare(child(&path, names::snake(oneof.name())), "oneof", oneof.full_name(), oneof.path());
            self.declare(names::oneof_path(&oneof), "oneof", oneof.full_name(), oneof.path());
        }
        for message in message.child_messages() {
            self.message(&message);
        }
        for enumeration in message.child_enums() {
            self.enumeration(&enumeration);
        }
    }

    fn enumeration(&mut self, enumeration: &EnumDescriptor) {
        if names::is_well_known(enumeration.full_name()) {
            return;
        }
        let path = names::type_path(enumeration.full_name());
        self.declare(path.clone(), "enum", enumeration.full_name(), enumeration.path());
        let mut values: Vec<_> = enumeration.values().collect();
        values.sort_by(|a, b| a.path().cmp(b.path()));
        // An alias gets no variant.
        let mut numbers = HashSet::new();
        for value in &values {
            if numbers.insert(value.number()) {
                self.declare(child(&path, names::variant(value)), "value", value.full_name(), value.path());
            }
        }
    }

    fn declare(&mut self, path: Vec<String>, what: &str, full_name: &str, place: &[i32]) {
        let message = match self.found.get(&path) {
            _ if path.iter().any(String::is_empty) => format!("`{full_name}` has a name with no letter and no digit"),
            Some(first) => {
                format!("`{}` and `{full_name}` would both be `{}` in Rust", first.full_name, path.join("::"))
            }
            None => {
                let name = names::short(full_name);
                let description = self
                    .protos
                    .documentation(self.file, place, full_name)
                    .unwrap_or_else(|| format!("The {what} `{name}`."));
                self.found.insert(path, Declaration { full_name: full_name.to_owned(), description });
                return;
            }
        };
        self.refuse(place, message);
    }

    fn refuse(&mut self, place: &[i32], message: String) {
        let error = self.protos.diagnostic(Severity::Error, self.file, place, message);
        self.errors.push(error.help("rename it; a field keeps its name in JSON if you give it a `json_name`"));
    }
}

/// The methods that prost derives for a field.
fn accessors(field: &FieldDescriptor) -> Vec<String> {
    let prefixes: &[&str] = match field.kind() {
        _ if field.containing_oneof().is_some_and(|oneof| !oneof.is_synthetic()) => &[],
        Kind::Message(entry) if field.is_map() && entry.map_entry_value_field().kind().as_enum().is_some() => {
            &["get_", "insert_"]
        }
        Kind::Message(_) => &[],
        Kind::Enum(_) if field.is_list() => &["", "push_"],
        Kind::Enum(_) => &["", "set_"],
        _ if has_presence(field) && !field.is_required() => &[""],
        _ => &[],
    };
    prefixes.iter().map(|prefix| format!("{prefix}{}", names::snake(field.name()))).collect()
}
