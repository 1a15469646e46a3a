//! Reports the parts of a .proto file that keelgen ignores.

use keelgen_support::document::{Diagnostic, Severity};
use protox::prost_reflect::DynamicMessage;

use super::Protos;

/// The packages of protovalidate and its predecessor, protoc-gen-validate.
const CONSTRAINT_PACKAGES: [&str; 2] = ["buf.validate", "validate"];

pub(super) fn of(protos: &Protos) -> Vec<Diagnostic> {
    let mut notes = Vec::new();
    let mut named = protos.pool.files().filter(|file| protos.is_named(file));
    if named.all(|file| file.messages().len() + file.enums().len() + file.dependencies().len() == 0) {
        notes.push(Diagnostic::new(Severity::Warning, "the .proto files declare no message and no enum"));
    }
    for service in protos.pool.services().filter(|service| protos.is_named(&service.parent_file())) {
        let message = format!("the service `{}` is skipped: keelgen supports only messages and enums", service.name());
        notes.push(protos.diagnostic(Severity::Note, &service.parent_file(), service.path(), message));
    }
    for extension in protos.pool.all_extensions().filter(|it| protos.is_named(&it.parent_file())) {
        // Custom options extend descriptors, so they never appear in a document.
        if extension.containing_message().package_name() != "google.protobuf" {
            let message = format!("the extension `{}` is skipped, and is an unknown field", extension.name());
            notes.push(protos.diagnostic(Severity::Warning, &extension.parent_file(), extension.path(), message));
        }
    }
    for message in protos.pool.all_messages() {
        let mut warn = |name: &str, path: &[i32], options: DynamicMessage| {
            let mut set = options.extensions().map(|(option, _)| option);
            if let Some(option) = set.find(|option| CONSTRAINT_PACKAGES.contains(&option.package_name())) {
                let text = format!("the option ({}) of `{name}` is not enforced", option.full_name());
                let warning = protos.diagnostic(Severity::Warning, &message.parent_file(), path, text);
                notes.push(warning.help("add the same constraint to a rules file"));
            }
        };
        warn(message.name(), message.path(), message.options());
        for oneof in message.oneofs() {
            warn(oneof.name(), oneof.path(), oneof.options());
        }
        for field in message.fields() {
            warn(field.name(), field.path(), field.options());
        }
    }
    notes
}
