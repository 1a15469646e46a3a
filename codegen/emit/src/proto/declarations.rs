//! Lists what prost-build will declare, and rejects names that would make it panic or write invalid Rust.

use std::collections::{BTreeMap, HashSet};

use keelgen_model::proto::Protos;
use keelgen_model::proto::prost_reflect::{EnumDescriptor, FileDescriptor, MessageDescriptor};
use keelgen_support::document::{Diagnostic, Severity};

use crate::messages::names::{self, child};

/// Each type, field and variant by its Rust path.
pub(super) type Declarations = BTreeMap<Vec<String>, Declaration>;

pub(super) struct Declaration {
    pub full_name: String,
    pub description: String,
}

pub(super) fn of(protos: &Protos, files: &[FileDescriptor]) -> Result<Declarations, Vec<Diagnostic>> {
    let (mut found, mut errors) = Default::default();
    for file in files {
        let mut lister = Lister { protos, file, found: &mut found, errors: &mut errors };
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
    file: &'a FileDescriptor,
    found: &'a mut Declarations,
    errors: &'a mut Vec<Diagnostic>,
}

impl Lister<'_> {
    fn message(&mut self, message: &MessageDescriptor) {
        if message.is_map_entry() || names::is_well_known(message.full_name()) {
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
                let description =
                    self.protos.comment(self.file, place).unwrap_or_else(|| format!("The {what} `{name}`."));
                self.found.insert(path, Declaration { full_name: full_name.to_owned(), description });
                return;
            }
        };
        let error = self.protos.diagnostic(Severity::Error, self.file, place, message);
        self.errors.push(error.help("rename it; a field keeps its name in JSON if you give it a `json_name`"));
    }
}
