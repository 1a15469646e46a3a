//! `keelgen explain`: a class of change, or a field of a kind.

mod class;
mod field;

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use keelgen_model::{Api, Loader, Model, SchemaArgument, proto};
use keelgen_support::document::{Diagnostic, Source, has_extension};
use keelgen_support::suggest::did_you_mean;

use crate::Class;

/// The files of one built-in API.
pub struct BuiltIn {
    /// Its schema files. Documents that are not schemas are skipped.
    pub schemas: Vec<Arc<Source>>,
    /// Its rules files.
    pub rules: Vec<Arc<Source>>,
}

impl BuiltIn {
    fn load(&self) -> Result<Model, Vec<Diagnostic>> {
        let read = |path: &Path| {
            let found = self.schemas.iter().find(|source| Path::new(source.name()) == path);
            found.cloned().ok_or_else(|| Diagnostic::error(format!("{} is not built in", path.display())))
        };
        let mut loader = Loader::reading_with(&read);
        for source in &self.schemas {
            match has_extension(Path::new(source.name()), &[proto::EXTENSION]) {
                true => loader.schemas(&SchemaArgument::parse(source.name())),
                false => _ = loader.source(source, None),
            }
        }
        for rules in &self.rules {
            loader.rules_source(rules.clone());
        }
        loader.finish()
    }
}

/// Explains a class or `KIND[.FIELD...]` as text for a terminal. Without a topic, it lists the kinds and classes.
///
/// `api_version` may include the group, and by default is the newest that has the field. `load_own` loads the user's
/// own schemas, which take precedence over the built-in ones.
///
/// # Errors
/// Fails if a schema can't be read, or if no kind, field or class has that name.
pub fn explain(
    topic: Option<&str>,
    api_version: Option<&str>,
    load_own: impl FnOnce() -> Result<Model, Vec<Diagnostic>>,
    built_in: &[BuiltIn],
) -> Result<String, Vec<Diagnostic>> {
    if let Some(named) = topic.and_then(Class::named) {
        return Ok(class::explain(named));
    }
    let Model { mut apis, protos, .. } = load_own()?;
    let mut protos = Vec::from_iter(protos);
    let is_answered =
        |apis: &[Api]| topic.is_some_and(|topic| apis.iter().any(|api| field::path_in(api, topic).is_some()));
    let message = |protos: &[proto::Protos]| protos.iter().find_map(|it| it.resolve_path(topic?));
    for files in built_in {
        if !is_answered(&apis) && message(&protos).is_none() {
            let model = files.load()?;
            apis.extend(model.apis);
            protos.extend(model.protos);
        }
    }
    if let Some((api, topic)) = message(&protos).filter(|_| !is_answered(&apis)) {
        return Ok(field::explain(&[api], &topic, None)?);
    }
    let documents = protos.iter().flat_map(proto::Protos::documents);
    match topic {
        None => {
            let messages: String = documents.map(|name| format!("  {name}\n")).collect();
            Ok(format!("{}\nMessages:\n{messages}\n{}", kinds(&apis), class::list()))
        }
        Some(topic) if is_answered(&apis) => Ok(field::explain(&apis, topic, api_version)?),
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
    let mut out = "Kinds:\n".to_owned();
    for ((name, group), versions) in versions {
        _ = writeln!(out, "{}", format!("  {name:30} {group} {}", versions.join(", ")).trim_end());
    }
    out
}
