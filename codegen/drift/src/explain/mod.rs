//! `keelgen explain`: a class of change, or a field of a kind.

mod class;
mod field;

use std::fmt::Write;
use std::path::PathBuf;
use std::sync::Arc;

pub use class::{class, classes};
use keelgen_model::{Api, Loader, SchemaArgument};
use keelgen_support::document::{Diagnostic, Source};
use keelgen_support::suggest::did_you_mean;

use crate::Class;

/// What is asked, and where the answer is sought.
#[derive(Default)]
pub struct Question<'a> {
    /// A class, or `KIND[.FIELD...]`. With none, the kinds and classes are listed.
    pub topic: Option<&'a str>,
    /// The version to explain, alone or with its group. By default it is the newest that has the field.
    pub api_version: Option<&'a str>,
    /// The user's own schemas, which come before the built-in ones.
    pub schemas: &'a [PathBuf],
    /// Rules files for those.
    pub rules: &'a [PathBuf],
    /// The built-in APIs.
    pub built_in: &'a [BuiltIn],
}

/// The files of one built-in API.
pub struct BuiltIn {
    /// Its schemas. Other documents among them are passed over.
    pub schemas: Vec<Arc<Source>>,
    /// Its rules files.
    pub rules: Vec<Arc<Source>>,
}

/// The answer, as text for a terminal.
///
/// # Errors
/// If a schema can't be read, or nothing has that name.
pub fn explain(question: &Question<'_>) -> Result<String, Vec<Diagnostic>> {
    if let Some(named) = question.topic.and_then(Class::named) {
        return Ok(class(named));
    }
    let mut loader = Loader::default();
    question.schemas.iter().for_each(|schema| loader.schemas(&SchemaArgument::parse(schema)));
    question.rules.iter().for_each(|rules| loader.rules(rules));
    let mut apis = loader.finish()?.apis;
    let is_answered =
        |apis: &[Api]| question.topic.is_some_and(|topic| apis.iter().any(|api| field::path_in(api, topic).is_some()));
    for BuiltIn { schemas, rules } in question.built_in {
        if !is_answered(&apis) {
            let mut loader = Loader::default();
            schemas.iter().for_each(|source| _ = loader.source(source, None));
            rules.iter().for_each(|rules| loader.rules_source(rules.clone()));
            apis.extend(loader.finish()?.apis);
        }
    }
    match question.topic {
        None => Ok(format!("{}\n{}", kinds(&apis), classes())),
        Some(topic) if is_answered(&apis) => {
            field::explain(&apis, topic, question.api_version).map_err(|error| vec![error])
        }
        Some(topic) => {
            let name = topic.split('.').next().unwrap_or(topic);
            let known = apis.iter().map(|api| api.name.as_str()).chain(Class::ALL.iter().map(|class| class.name()));
            let message = format!("there is no kind and no class `{name}`{}", did_you_mean(name, known));
            Err(vec![Diagnostic::error(message).help("`keelgen explain` lists them; --schema adds your own")])
        }
    }
}

fn kinds(apis: &[Api]) -> String {
    let mut versions = std::collections::BTreeMap::<_, Vec<_>>::new();
    for api in apis {
        let group = api.kind.as_ref().map_or("", |kind| kind.group());
        versions.entry((&api.name, group)).or_default().extend(api.kind.as_ref().map(|kind| kind.version()));
    }
    versions.into_iter().fold("Kinds:\n".to_owned(), |mut out, ((name, group), versions)| {
        _ = writeln!(out, "{}", format!("  {name:30} {group} {}", versions.join(", ")).trim_end());
        out
    })
}
