//! Decides which files and messages are generated.

use std::collections::{BTreeMap, BTreeSet};

use keelgen_model::proto::prost_reflect::FileDescriptor;
use keelgen_model::proto::{Protos, Tables, validation};
use keelgen_support::document::Diagnostic;
use keelgen_support::proto::Kind;
use keelgen_support::suggest::did_you_mean;

use crate::config::Crate;
use crate::messages::names;

pub(super) struct Selection {
    /// The files, in a machine-independent order.
    pub files: Vec<FileDescriptor>,
    /// The full names of the messages in them that are generated.
    pub messages: BTreeSet<String>,
    /// The messages that a document can be.
    pub documents: Vec<String>,
}

/// Selects the messages that the settings list, or else all but those that only serve as options.
pub(super) fn of(protos: &Protos, tables: &Tables<'_>, config: &Crate) -> Result<Selection, Diagnostic> {
    let find = |name: &String| {
        let hint = || did_you_mean(name, tables.messages.keys().copied());
        protos
            .find(name)
            .ok_or_else(|| config.error_at(name, format!("no .proto file has the message `{name}`{}", hint())))
    };
    let listed = config.messages.iter().map(find).collect::<Result<Vec<_>, _>>()?;
    let is_asked_for = |file: &FileDescriptor| match file.package_name() {
        validation::PACKAGE => false,
        package => listed.is_empty() && (protos.is_named(file) || package != names::OWN_PACKAGE),
    };
    let (mut files, mut messages) = (BTreeMap::new(), BTreeSet::new());
    let (mut unread_files, mut unread): (Vec<_>, _) =
        (protos.pool.files().filter(is_asked_for).collect(), listed.clone());
    loop {
        for file in unread_files.drain(..) {
            if files.insert(file.name().to_owned(), file.clone()).is_none() && listed.is_empty() {
                unread.extend(file.messages().map(|message| message.full_name().to_owned()));
            }
        }
        let Some(name) = unread.pop() else { break };
        let Some(message) = protos.pool.get_message_by_name(&name).filter(|_| messages.insert(name.clone())) else {
            continue;
        };
        unread_files.push(message.parent_file());
        // A nested type is declared together with its parent.
        unread.extend(message.parent_message().map(|it| it.full_name().to_owned()));
        unread.extend(message.child_messages().filter(|_| listed.is_empty()).map(|it| it.full_name().to_owned()));
        for field in tables.messages.get(name.as_str()).into_iter().flatten() {
            unread.extend(field.kind.message().map(str::to_owned));
            if let Kind::Enum(name) = field.kind
                && let Some(enumeration) = protos.pool.get_enum_by_name(name)
            {
                unread_files.push(enumeration.parent_file());
                unread.extend(enumeration.parent_message().map(|it| it.full_name().to_owned()));
            }
        }
    }
    let mut files: Vec<_> = files.into_values().collect();
    files.sort_by_cached_key(|file| {
        let first_type = file.messages().map(|it| it.full_name().to_owned()).next();
        let first_type = first_type.or_else(|| file.enums().map(|it| it.full_name().to_owned()).next());
        (file.name().rsplit('/').next().map(str::to_owned), first_type)
    });
    Ok(Selection { files, messages, documents: if listed.is_empty() { protos.documents() } else { listed } })
}
