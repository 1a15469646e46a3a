//! Converts a document by as many tables as lie between its version and the wanted one.

use std::collections::{BTreeSet, VecDeque};

use serde_json::Value;

use super::annotation::{Difference, Kept};
use super::apply::{apply, is_empty};
use super::converted::{Converted, Lost};
use super::table::{Conversion, Table};
use crate::kind::split_api_version;
use crate::path::{Path, Step};
use crate::report::{Problem, Reason, Report};
use crate::selector::Selector;

/// The conversions of any number of kinds.
pub struct Conversions<'a>(Vec<Conversion<'a>>);

impl<'a> FromIterator<Conversion<'a>> for Conversions<'a> {
    fn from_iter<I: IntoIterator<Item = Conversion<'a>>>(conversions: I) -> Self {
        Self(conversions.into_iter().collect())
    }
}

impl<'a> Conversions<'a> {
    /// Converts a document to `version`, and restores what its annotation keeps for that version.
    ///
    /// The result is not validated. A document of that version is returned as it is, and `lost` then has the values
    /// that its annotation keeps for other versions. Errors have their paths in the source.
    pub fn convert(&self, document: &Value, version: &str) -> Result<Converted<Value>, Report> {
        let mut source = document.clone();
        let mut kept = Kept::take(&mut source)?;
        if version_of(document) == version {
            let mut same = Converted::unchanged(document.clone());
            for other in kept.0.keys().filter(|other| *other != version && self.route(document, other).is_ok()) {
                same.lost.extend(self.convert(&self.convert(document, other)?.object, version)?.lost);
            }
            return Ok(same);
        }

        let mut converted = self.apply_route(&source, version)?;
        if !converted.lost.is_empty() {
            let returned = self.apply_route(&converted.object, version_of(document)).map(|it| it.object);
            let returned = returned.unwrap_or_default();
            let mut seen = BTreeSet::new();
            converted.lost.retain(|lost| lost.path.find(&returned) != Some(&lost.value));
            converted.lost.retain(|lost| seen.insert(lost.path.clone()));
        }
        if let Some(difference) = kept.0.remove(version) {
            let mut object = Some(converted.object.take());
            difference.restore(&mut object, &Path::default(), &mut converted.lost);
            converted.object = object.filter(Value::is_object).unwrap_or_default();
            converted.warnings.clear();
        }
        kept.put(&mut converted.object);
        Ok(converted)
    }

    /// Adds to the annotation of `converted` all that is needed to get `source` back from it.
    pub fn annotate(&self, source: &Value, converted: &mut Value) -> Result<(), Report> {
        let (mut source, mut kept) = (source.clone(), Kept::take(converted)?);
        Kept::take(&mut source)?;
        let version = version_of(&source);
        let returned = self.apply_route(converted, version)?.object;
        kept.0.remove(version);
        kept.0.extend(Difference::between(Some(&source), Some(&returned)).map(|it| (version.to_owned(), it)));
        kept.put(converted);
        Ok(())
    }

    /// Whether the document's annotation keeps values for `version`.
    pub fn is_annotated_for(document: &Value, version: &str) -> bool {
        Kept::take(&mut document.clone()).is_ok_and(|kept| kept.0.contains_key(version))
    }

    /// Removes the empty and zero values that `validate` refuses, if they mean the same as absent ones in this API.
    pub fn omit_refused_empty_values(&self, object: &mut Value, validate: impl Fn(&Value) -> Report) {
        if !self.tables_of(object).any(|table| table.empty_is_absent) {
            return;
        }
        // Removing a field can leave its parent empty.
        let mut has_removed = true;
        while std::mem::take(&mut has_removed) {
            for Problem { mut path, .. } in validate(object).errors {
                if path.find(object).is_some_and(|value| is_empty(value) || *value == 0)
                    && let Some(Step::Field(name)) = path.0.pop()
                    && let Some(Value::Object(parent)) = path.find_mut(object)
                {
                    has_removed |= parent.remove(&name).is_some();
                }
            }
        }
    }

    /// Whether any conversion is declared for the document's kind.
    pub fn has_kind_of(&self, document: &Value) -> bool {
        self.tables_of(document).next().is_some()
    }

    /// The paths in this version of a kind of the fields that other versions have at or below `path`.
    pub fn moved_to(&self, kind: &str, api_version: &str, path: &Path) -> BTreeSet<String> {
        let mut places = BTreeSet::new();
        let tables = self.0.iter().map(|it| &it.table).filter(|table| table.kind == kind && table.to == api_version);
        for entry in tables.flat_map(|table| &table.entries) {
            let Some(to) = entry.to.as_ref().filter(|_| entry.from.0.len() >= path.0.len()) else { continue };
            if entry.from.overlaps(path) {
                let shared = entry.from.0.iter().zip(&to.0).take_while(|(from, to)| from == to).count();
                places.insert(Selector(to.0[shared.min(to.0.len() - 1)..].to_vec()).to_string());
            }
        }
        places
    }

    fn tables_of(&self, document: &Value) -> impl Iterator<Item = &Table> {
        self.of_kind(document).map(|conversion| &conversion.table)
    }

    fn of_kind(&self, document: &Value) -> impl Iterator<Item = &Conversion<'a>> {
        let (group, _) = split_api_version(document["apiVersion"].as_str().unwrap_or_default());
        self.0
            .iter()
            .filter(move |it| document["kind"] == *it.table.kind && split_api_version(&it.table.from).0 == group)
    }

    /// The shortest chain of tables from the document's version to `version`.
    fn route(&self, document: &Value, version: &str) -> Result<Vec<&Conversion<'a>>, Report> {
        let start = version_of(document);
        let (mut reached, mut queue) = (BTreeSet::from([start]), VecDeque::from([(start, Vec::new())]));
        while let Some((at, route)) = queue.pop_front() {
            if at == version {
                return Ok(route);
            }
            for conversion in self.of_kind(document).filter(|it| split_api_version(&it.table.from).1 == at) {
                let next = split_api_version(&conversion.table.to).1;
                if reached.insert(next) {
                    queue.push_back((next, [route.as_slice(), &[conversion]].concat()));
                }
            }
        }
        let known: BTreeSet<_> = self.tables_of(document).map(|table| split_api_version(&table.from).1).collect();
        let (kind, known) = (document["kind"].as_str().unwrap_or_default(), Vec::from_iter(known).join(", "));
        let message =
            format!("there is no conversion of {kind} from {start} to {version}; its conversions cover {known}");
        Err(Problem::new(Path::default().field("apiVersion"), Reason::Invalid, message).into())
    }

    fn apply_route(&self, document: &Value, version: &str) -> Result<Converted<Value>, Report> {
        let (mut converted, mut errors) = (Converted::unchanged(document.clone()), Vec::new());
        for conversion in self.route(document, version)? {
            let applied = apply(conversion, &converted.object);
            let in_source = |it: &Problem| Problem::new(converted.source_path(&it.path), it.reason, &it.message);
            errors.extend(applied.report.errors.iter().map(in_source));
            let warnings: Vec<_> = applied.report.warnings.iter().map(in_source).collect();
            converted.warnings.extend(warnings);
            for Lost { path, note, .. } in applied.lost {
                for path in converted.source_paths(path) {
                    // A value that the source does not have was created on the way.
                    if let Some(value) = path.find(document).cloned() {
                        converted.lost.push(Lost { value, path, note: note.clone() });
                    }
                }
            }
            converted.object = applied.object;
            converted.sources.push(applied.sources);
        }
        errors.dedup();
        Report { errors, ..Report::default() }.into_result().map(|()| converted)
    }
}

fn version_of(document: &Value) -> &str {
    split_api_version(document["apiVersion"].as_str().unwrap_or_default()).1
}
