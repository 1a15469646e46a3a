//! Reports the parts of a .proto file that keelgen ignores.

use keelgen_support::document::{Diagnostic, Severity};

use crate::proto::Protos;
use crate::proto::tables::is_message_set;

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
        let extended = extension.containing_message();
        let message = if is_message_set(&extended) {
            format!("the extension `{}` of a message set is skipped, and is an unknown field", extension.name())
        } else if extension.options().extensions().any(|(option, _)| option.full_name() == "buf.validate.field") {
            format!("the rules of `{}` have no effect: protovalidate does not check extensions", extension.name())
        } else {
            continue;
        };
        notes.push(protos.diagnostic(Severity::Warning, &extension.parent_file(), extension.path(), message));
    }
    notes
}
