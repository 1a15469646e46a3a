//! Converts a manifest to another version, and validates it before and after.

use serde_json::Value;

use super::batch::Catalog;
use crate::admission::Options;
use crate::conversion::{ANNOTATION, Conversions};
use crate::document::Document;
use crate::kind::split_api_version;
use crate::path::Path;
use crate::report::{Problem, Reason, Report};

/// What to do about a value that the wanted version cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnLoss {
    /// Keep it in an annotation, with a warning.
    Annotate,
    /// Refuse the document.
    Error,
    /// Leave it out, with a warning.
    Drop,
}

/// Which version documents are converted to, and how.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    /// A version, or `GROUP/VERSION` to convert only the kinds of that group.
    pub version: &'a str,
    /// What to do about lost values.
    pub on_loss: OnLoss,
    /// How to validate.
    pub options: Options<'a>,
}

impl Catalog<'_> {
    /// The document in the wanted version, or `None` if it stays as it is. Problems have their paths in `document`.
    pub fn convert(&self, document: &Document, target: Target<'_>) -> (Option<Value>, Report) {
        let (group, own_version) = split_api_version(document.api_version());
        let (wanted_group, version) = split_api_version(target.version);
        let mut report = Report::default();
        if own_version == version || !(wanted_group.is_empty() || wanted_group == group) {
            return (None, report);
        }
        let Some(conversions) = self.conversions.iter().find(|it| it.has_kind_of(&document.value)) else {
            report.errors.extend(self.why_not_convertible(document, version));
            return (None, report);
        };
        let options = target.options.keeping_status();
        let converted = self.convert_by(conversions, document, Target { version, options, ..target }, &mut report);
        (converted.filter(|_| report.is_valid()), report)
    }

    /// A document of a known kind must not stay in its version unnoticed, if the wanted version exists.
    fn why_not_convertible(&self, document: &Document, version: &str) -> Option<Problem> {
        let (group, own_version) = split_api_version(document.api_version());
        let mut wanted = document.clone();
        *wanted.value.get_mut("apiVersion")? = format!("{group}/{version}").into();
        if self.find(&wanted).is_none_or(|validator| validator.kind().is_none()) {
            return self.find(document).is_none().then(|| self.likely_typo(document))?;
        }
        let declaration = format!("{{for: [{}], from: {own_version}, to: {version}}}", document.kind());
        let message =
            format!("no conversion is declared; give --conversions a file with `conversions: [{declaration}]`");
        Some(Problem::new(Path::default().field("apiVersion"), Reason::Invalid, message))
    }

    fn convert_by(
        &self,
        conversions: &Conversions<'_>,
        document: &Document,
        Target { version, on_loss, options }: Target<'_>,
        report: &mut Report,
    ) -> Option<Value> {
        let source = self.validate_any_version(document.clone(), &options).verdict?;
        *report = source.report;
        let admitted = source.value?;
        let mut converted =
            conversions.convert(&document.value, version).map_err(|it| report.errors = it.errors).ok()?;

        let validator = self.find(&Document { value: converted.object.clone(), ..document.clone() })?;
        let validate = |object: &Value| validator.admit(object.clone(), &options.schema_only(true)).report;
        conversions.omit_refused_empty_values(&mut converted.object, validate);
        // An object that returns to its original version needs none of the other version's defaults.
        if !Conversions::is_annotated_for(&document.value, version)
            && let Ok(mut defaulted) = conversions.convert(&admitted, version)
        {
            conversions.omit_refused_empty_values(&mut defaulted.object, validate);
            let stored = validator.admit(converted.object.clone(), &options).value.unwrap_or_default();
            for (name, value) in converted.object.as_object_mut()? {
                if name != "metadata" {
                    add_defaults(value, &defaulted.object[name], &stored[name]);
                }
            }
            if let (None, Some(spec)) = (converted.object.get("spec"), defaulted.object.get("spec"))
                && !contains(&stored["spec"], spec)
            {
                converted.object["spec"] = spec.clone();
            }
        }

        let (problems, outcome) = match on_loss {
            OnLoss::Annotate => (&mut report.warnings, format!(", so it is only kept in the annotation {ANNOTATION}")),
            OnLoss::Drop => (&mut report.warnings, ", so it is left out".to_owned()),
            OnLoss::Error => (&mut report.errors, String::new()),
        };
        // The line of a lost value is not shown, because a secret field can be lost too.
        problems.extend(converted.lost.iter().map(|lost| Problem { secret: true, ..lost.problem(version, &outcome) }));
        report.warnings.append(&mut converted.warnings);
        if on_loss == OnLoss::Annotate && !converted.lost.is_empty() {
            let annotated = conversions.annotate(&document.value, &mut converted.object);
            report.errors.extend(annotated.err().into_iter().flat_map(|it| it.errors));
        }
        let result = validator.admit(converted.object.clone(), &options).report;
        report.errors.extend(converted.errors_in_source(result, version));
        Some(converted.object)
    }
}

/// Adds the source's defaults to `object`, except for those that the wanted version would fill in itself.
///
/// `defaulted` was converted with the source's defaults, and `stored` is `object` with those of its own version.
fn add_defaults(object: &mut Value, defaulted: &Value, stored: &Value) {
    match (object, defaulted) {
        (Value::Object(members), Value::Object(all)) => {
            for (name, value) in all {
                match members.get_mut(name) {
                    Some(member) if !member.is_null() => add_defaults(member, value, &stored[name]),
                    _ if contains(&stored[name], value) => {}
                    _ => _ = members.insert(name.clone(), value.clone()),
                }
            }
        }
        (Value::Array(items), Value::Array(all)) if items.len() == all.len() => {
            for (index, item) in items.iter_mut().enumerate() {
                add_defaults(item, &all[index], &stored[index]);
            }
        }
        _ => {}
    }
}

fn contains(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::Object(_), Value::Object(members)) => members.iter().all(|(name, it)| contains(&whole[name], it)),
        _ => whole == part,
    }
}
