//! Reads a conversions file, without looking at any schema.

use std::collections::BTreeMap;
use std::sync::Arc;

use keelgen_support::document::{Diagnostic, Source};
use serde::Deserialize;
use serde_json::Value;

use crate::Place;

/// The one version of the format. A file that names none has it too.
const FORMAT_VERSION: u64 = 1;

/// One item of `conversions`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Declaration {
    #[serde(rename = "for")]
    pub targets: Vec<String>,
    pub group: Option<String>,
    pub from: String,
    pub to: String,
    #[serde(default)]
    pub empty_is_absent: bool,
    /// Each path has one action, or a list of them.
    fields: Option<BTreeMap<String, Value>>,
    #[serde(skip)]
    pub actions: Vec<Action>,
    #[serde(skip)]
    pub place: Place,
}

/// One thing that becomes of a field.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", expecting = "a map such as {to: newName}")]
pub(super) struct Action {
    pub to: Option<String>,
    #[serde(rename = "as")]
    pub form: Option<Form>,
    /// Null is for a value that the new version has no equivalent of.
    pub values: Option<BTreeMap<String, Option<String>>>,
    #[serde(default)]
    pub retired: bool,
    pub expression: Option<String>,
    pub back: Option<String>,
    pub back_warning: Option<String>,
    pub default: Option<Value>,
    pub note: Option<String>,
    #[serde(skip)]
    pub path: String,
    #[serde(skip)]
    pub place: Place,
}

/// The values of `as`.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Form {
    NameValueList,
    Seconds,
    List,
}

impl Action {
    pub fn is_computed(&self) -> bool {
        self.expression.is_some() || self.back.is_some()
    }

    pub fn is_only_default(&self) -> bool {
        self.default.is_some() && self.to.is_none() && self.changes() == 0
    }

    fn changes(&self) -> usize {
        [self.form.is_some(), self.values.is_some(), self.is_computed(), self.retired]
            .into_iter()
            .filter(|it| *it)
            .count()
    }

    fn read(path: &str, value: &Value, place: Place) -> Result<Self, Diagnostic> {
        let action = Self::deserialize(value).map_err(|error| place.error(format!("invalid entry: {error}")))?;
        if action.changes() > 1 {
            return Err(place.error("an entry takes only one of `as`, `values`, `expression` and `retired`"));
        }
        if action.retired && action.to.is_some() {
            return Err(place.error("a retired field has no place to move `to`"));
        }
        if action.back_warning.is_some() && action.back.is_none() {
            return Err(place.field("backWarning").error("`backWarning` needs `back`"));
        }
        Ok(Self { path: path.to_owned(), place, ..action })
    }
}

pub(super) fn read(source: &Arc<Source>, diagnostics: &mut Vec<Diagnostic>) -> Vec<Declaration> {
    if source.documents().next().is_none() {
        diagnostics.push(Diagnostic::error(format!("the conversions file {} is empty", source.name())));
    }
    let mut declarations = Vec::new();
    for document in source.documents() {
        let (value, place) = match document {
            Ok(document) => (document.value, Place::of(&document.origin)),
            Err(error) => {
                diagnostics.push(error);
                continue;
            }
        };
        let keys = if value["version"] == FORMAT_VERSION { 2 } else { 1 };
        let is_laid_out = value.as_object().is_some_and(|members| members.len() == keys);
        let Some(items) = value["conversions"].as_array().filter(|_| is_laid_out) else {
            let layout = format!("`version: {FORMAT_VERSION}`, a list of `conversions`, and nothing else");
            diagnostics.push(place.field("version").error(format!("a conversions file has {layout}")));
            continue;
        };
        for (index, item) in items.iter().enumerate() {
            match read_declaration(item, place.field("conversions").index(index)) {
                Ok(declaration) => declarations.push(declaration),
                Err(errors) => diagnostics.extend(errors),
            }
        }
    }
    declarations
}

fn read_declaration(item: &Value, place: Place) -> Result<Declaration, Vec<Diagnostic>> {
    let mut declaration = match Declaration::deserialize(item) {
        Ok(read) if read.from == read.to => Err(place.field("to").error("`from` and `to` are the same version")),
        Ok(read) if read.targets.is_empty() => Err(place.field("for").error("`for` needs at least one kind")),
        Ok(read) => Ok(read),
        Err(_) if item["for"].is_string() => Err(place.field("for").error("`for` must be a list, in square brackets")),
        Err(error) => Err(place.error(format!("invalid entry: {error}"))),
    }?;

    let mut errors = Vec::new();
    for (path, value) in declaration.fields.take().unwrap_or_default() {
        let place = place.field("fields").field(&path);
        let items = match &value {
            Value::Array(items) => items.iter().enumerate().map(|(index, item)| (item, place.index(index))).collect(),
            single => vec![(single, place)],
        };
        for (item, place) in items {
            match Action::read(&path, item, place) {
                Ok(action) => declaration.actions.push(action),
                Err(error) => errors.push(error),
            }
        }
    }
    if errors.is_empty() { Ok(Declaration { place, ..declaration }) } else { Err(errors) }
}
