//! Validates a CustomResourceDefinition as a document, with the API server's names for its fields.

use std::collections::HashSet;
use std::fmt::Write;

use keelgen_model::{Api, Loader, Place, Release};
use keelgen_support::catalog::Validator;
use keelgen_support::document::{Diagnostic, Source};
use keelgen_support::suggest::closest;
use keelgen_support::{KindInfo, Options, Path, Problem, Reason, Report, Step, UnknownFields, Verdict};
use serde_json::{Value, json};

use super::decoding::{self, API_VERSION, KIND};
use super::faults::{Faults, Refusal, items, text};
use super::manifest;
use super::version::Version;

/// A validator that says whether this release of the API server would install a CRD.
pub fn crd_validator(release: Release) -> Box<dyn Validator> {
    Box::new(Installer(release))
}

const TOP: [&str; 5] = ["apiVersion", "kind", "metadata", "spec", "status"];

struct Installer(Release);

impl Validator for Installer {
    fn kind(&self) -> Option<KindInfo<'_>> {
        None
    }

    /// A kustomize patch has the kind of a CRD, but is never installed by itself.
    fn matched_type(&self, document: &Value) -> Option<String> {
        let has = |key: &&str| !document["spec"][key].is_null();
        let has_only_known_keys = document.as_object().is_some_and(|all| all.keys().all(|key| TOP.contains(&&**key)));
        let is_patch =
            has_only_known_keys && !["group", "names"].iter().any(has) && !["scope", "versions"].iter().all(has);
        let is_crd = document["kind"] == KIND && text(&document["apiVersion"]).starts_with("apiextensions.k8s.io");
        (is_crd && !is_patch).then(String::new)
    }

    fn likely_typo(&self, document: &Value) -> Option<Problem> {
        let is_in_group = text(&document["apiVersion"]).starts_with("apiextensions.k8s.io");
        let (field, meant) = match (document["kind"] == KIND, is_in_group) {
            (true, false) => ("apiVersion", API_VERSION),
            (false, true) => ("kind", KIND),
            _ => return None,
        };
        let written = text(&document[field]);
        let message = format!("`{written}` is not known; did you mean `{}`?", closest(written, [meant])?);
        Some(Problem::new(Path::default().field(field), Reason::NotSupported, message))
    }

    fn admit(&self, document: Value, options: &Options<'_>) -> Verdict<Value> {
        if document["apiVersion"] != API_VERSION {
            let message = format!("is not served; since Kubernetes 1.22 a CRD must be written in {API_VERSION}");
            let problem = Problem::new(Path::default().field("apiVersion"), Reason::NotSupported, message);
            return Verdict::new(None, problem.into());
        }
        let (mut report, mut seen) = (Report::default(), HashSet::new());
        for Refusal { place, reason, message, .. } in refusals(&document, self.0) {
            let mut problem = Problem::new(place.path(), reason, message);
            if !matches!(reason, Reason::UnknownField | Reason::BadRequest) {
                problem.field = server_field(&problem.path, &document);
            }
            let is_warning = reason == Reason::UnknownField && options.unknown_fields == UnknownFields::Warn;
            if seen.insert((problem.field.clone(), problem.message.clone())) {
                if is_warning { &mut report.warnings } else { &mut report.errors }.push(problem);
            }
        }
        Verdict::new(report.is_valid().then(|| with_defaults(document)), report)
    }

    fn declares(&self, _: &Path) -> bool {
        false
    }
}

fn refusals(crd: &Value, release: Release) -> Vec<Refusal> {
    let (faults, root) = (Faults::default(), Place::default());
    decoding::check(crd, faults.at(&root));
    manifest::check(crd, false, faults.at(&root));
    let mut refusals = faults.into_refusals();
    let (apis, errors) = load(crd);
    for (index, entry) in items(&crd["spec"]["versions"]).iter().enumerate() {
        let place = root.field("spec").field("versions").index(index);
        let is_own = |api: &&Api| api.kind.as_ref().is_some_and(|kind| kind.place.path() == place.path());
        let (schema, schema_place) =
            (&entry["schema"]["openAPIV3Schema"], &place.field("schema").field("openAPIV3Schema"));
        let root = apis.iter().find(is_own).map(Api::root);
        refusals.extend(Version { entry, place: &place, schema, schema_place, root }.check(release));
    }
    // The loader's errors about anything but a schema, and about a part that is refused already, add nothing.
    let refused: Vec<_> = refusals.iter().map(|it| it.place.path().0).collect();
    let faults = Faults::default();
    for (path, message) in errors {
        let is_in_schema = path.0.iter().any(|step| step.name() == Some("openAPIV3Schema"));
        if refused.is_empty() || (is_in_schema && !refused.iter().any(|it| it.starts_with(&path.0))) {
            let is_choice = path.0.last().and_then(Step::name) == Some("reason");
            faults.at(&root).refuse_below(
                &path,
                if is_choice { Reason::NotSupported } else { Reason::Invalid },
                message,
            );
        }
    }
    refusals.into_iter().chain(faults.into_refusals()).collect()
}

/// Loads the versions of the CRD, or returns the path and the message of each error.
fn load(crd: &Value) -> (Vec<Api>, Vec<(Path, String)>) {
    let mut loader = Loader::reading_with(&|_| Err(Diagnostic::error("a CRD can't refer to another file")));
    loader.source(&Source::new("crd.json", format!("{crd:#}")), None);
    let errors = match loader.finish() {
        Ok(model) => return (model.apis, Vec::new()),
        Err(diagnostics) => diagnostics.into_iter().filter(Diagnostic::is_error),
    };
    let mut lines = Vec::new();
    paths_by_line(crd, &Path::default(), &mut lines);
    let path = |error: &Diagnostic| lines.get(error.location.as_ref()?.line - 1).cloned();
    (Vec::new(), errors.map(|error| (path(&error).unwrap_or_default(), error.message)).collect())
}

/// The path of each line of indented JSON, in which every value and every closing bracket starts a line.
fn paths_by_line(value: &Value, path: &Path, lines: &mut Vec<Path>) {
    lines.push(path.clone());
    let before = lines.len();
    for (key, member) in value.as_object().into_iter().flatten() {
        paths_by_line(member, &path.field(key), lines);
    }
    for (index, item) in items(value).iter().enumerate() {
        paths_by_line(item, &path.index(index), lines);
    }
    if lines.len() > before {
        lines.push(path.clone());
    }
}

/// The API server reports a field of its internal type, in which what all versions share has moved up to `spec`.
fn server_field(path: &Path, crd: &Value) -> String {
    let versions = items(&crd["spec"]["versions"]);
    let is_shared = |key: &str| versions.iter().all(|it| !it[key].is_null() && it[key] == versions[0][key]);
    let names: Vec<_> = path.0.iter().map(|step| step.name().unwrap_or_default()).collect();
    let (start, skipped) = match names[..] {
        ["spec", "versions", _, "schema", ..] if is_shared("schema") => ("spec.validation", 4),
        ["spec", "versions", _, key @ ("additionalPrinterColumns" | "selectableFields" | "subresources"), ..]
            if is_shared(key) =>
        {
            ("spec", 3)
        }
        ["spec", "conversion", "webhook", "conversionReviewVersions", ..] => ("spec.conversion", 3),
        ["spec", "conversion", "webhook", ..] => ("spec.conversion.webhookClientConfig", 4),
        _ => ("", 0),
    };
    let (mut field, mut is_key, mut is_value) = (start.to_owned(), false, false);
    for step in path.0.iter().skip(skipped) {
        _ = match step {
            Step::Index(index) => write!(field, "[{index}]"),
            Step::Field(name) | Step::Key(name) if is_key => write!(field, "[{name}]"),
            _ if step.name() == Some("jsonPath") && names.contains(&"additionalPrinterColumns") => {
                write!(field, ".JSONPath")
            }
            Step::Field(name) | Step::Key(name) => write!(field, ".{name}"),
        };
        is_value |= !is_key && step.name() == Some("default");
        is_key = !is_key && !is_value && matches!(step.name(), Some("properties" | "annotations"));
    }
    field.trim_start_matches('.').to_owned()
}

/// Adds the defaults that the API server gives a valid CRD.
fn with_defaults(mut crd: Value) -> Value {
    let kind = text(&crd["spec"]["names"]["kind"]).to_owned();
    for (key, default) in [("singular", kind.to_lowercase()), ("listKind", kind + "List")] {
        if text(&crd["spec"]["names"][key]).is_empty() {
            crd["spec"]["names"][key] = default.into();
        }
    }
    if crd["spec"]["conversion"].is_null() {
        crd["spec"]["conversion"] = json!({"strategy": "None"});
    }
    crd
}
