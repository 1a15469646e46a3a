//! Explains a class of change, using its row in the class table and the output for its example.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use keelgen_emit::Config;
use keelgen_model::Loader;
use keelgen_support::document::{Diagnostic, Source};

use crate::class::{Example, Harm};
use crate::report::finding_text;
use crate::side::{Side, Unit};
use crate::{Class, Finding, Request, Sides};

/// Lists the classes, one per line.
pub(super) fn list() -> String {
    let mut out = "Classes of change:\n".to_owned();
    for class in Class::ALL {
        _ = writeln!(out, "  {:30} {}", class.name(), verdict(class.about().harm));
    }
    out
}

/// Describes a class, with an example and the output of `diff` for that example.
pub(super) fn explain(class: Class) -> String {
    let about = class.about();
    let (subject, old, new) = match about.example {
        Example::Field(old, new) => ("the schema of spec.size", old, new),
        Example::Spec(old, new) => ("the schema of spec", old, new),
        Example::Crd(old, new) => ("a CRD's spec", old, new),
        Example::Proto(old, new) => ("a .proto file", old, new),
        Example::Settings(old, new) => ("keelgen.toml", old, new),
    };
    let mut out = format!("{class}: {}\n\n{} {}\n\n", verdict(about.harm), about.meaning, about.consequence);
    _ = writeln!(out, "Example, in {subject}:\n  old: {old}\n  new: {new}\n");
    for finding in run_example(class).unwrap_or_default() {
        out += &finding_text(&Finding { location: None, ..finding }, false);
    }
    format!("{}\n", out.trim_end())
}

fn verdict(harm: Harm) -> &'static str {
    match harm {
        Harm::Breaking => "breaking",
        Harm::BreakingJson => "breaking, unless --proto-level is wire",
        Harm::Behaviour => "not breaking, but behaviour changes",
        Harm::None => "not breaking",
    }
}

fn run_example(class: Class) -> Result<Vec<Finding>, Vec<Diagnostic>> {
    let with_spec = |spec: &str| {
        let schema = format!("{{type: object, properties: {{spec: {spec}}}}}");
        format!("versions: [{{name: v1, served: true, storage: true, schema: {{openAPIV3Schema: {schema}}}}}]")
    };
    let with_field = |field: &str| with_spec(&format!("{{type: object, properties: {{size: {field}}}}}"));
    let titled = with_spec("{title: Disk, type: object, properties: {size: {type: integer}}}");
    let [old, new] = match class.about().example {
        Example::Field(old, new) => [old, new].map(|field| crd(&with_field(field), "")),
        Example::Spec(old, new) => [old, new].map(|spec| crd(&with_spec(spec), "")),
        Example::Crd(old, new) => [old, new].map(|keys| crd(keys, "")),
        Example::Settings(old, new) => [old, new].map(|settings| crd(&titled, settings)),
        Example::Proto(old, new) => [old, new].map(proto),
    };
    let request = Request::new(Sides::Two(PathBuf::new(), PathBuf::new()));
    Ok(crate::compare(&old?, &new?, &request)?.findings)
}

/// Builds a CRD with one given key in its `spec`, and defaults for the other keys.
fn crd(given: &str, settings: &str) -> Result<Side, Vec<Diagnostic>> {
    let usual =
        ["group: example.com", "names: {kind: Widget, plural: widgets}", "versions: [{name: v1, storage: true}]"];
    let others = usual.into_iter().filter(|line| line.split(':').next() != given.split(':').next());
    let spec = others.chain([given]).collect::<Vec<_>>().join("\n  ");
    let text = format!("apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  {spec}\n");
    let mut loader = Loader::default();
    loader.source(&Source::new("widget.yaml", text), None);
    let settings =
        Source::new(Config::FILE_NAME, format!("[[crate]]\nout = 'api'\nschemas = ['widget.yaml']\n{settings}"));
    let config = Config::parse(&settings, "".as_ref())?.crates.pop().unwrap_or_default();
    let unit = Unit { config, apis: loader.finish()?.apis, ..Unit::default() };
    Ok(Side { units: vec![unit], is_project: true, ..Side::default() })
}

fn proto(body: &str) -> Result<Side, Vec<Diagnostic>> {
    let text = if body.starts_with("syntax") { body.to_owned() } else { format!("syntax = 'proto3'; {body}") };
    let (name, read) = ("disk.proto", |path: &Path| Ok(Source::new(path.to_string_lossy(), text.as_str())));
    let mut loader = Loader::reading_with(&read);
    loader.proto_file(name.as_ref());
    let proto_paths = [(name.to_owned(), name.into())].into();
    let unit = Unit { protos: loader.finish()?.protos, proto_paths, ..Unit::default() };
    Ok(Side { units: vec![unit], ..Side::default() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_example_shows_only_its_class_and_its_cause() {
        for &class in Class::ALL {
            let findings = run_example(class).unwrap_or_else(|errors| panic!("{class}: {errors:?}"));
            let mut found: Vec<_> = findings.iter().map(|finding| (finding.class, finding.breaking)).collect();
            found.dedup();
            // These classes are the consequence of another change.
            let cause = match class {
                Class::VersionsDisagree => Some(Class::VersionAdded),
                Class::CrdNotInstallable | Class::NewDefaultRefused => Some(Class::FieldAdded),
                Class::CelRuleMeaningChanged => Some(Class::ListTypeRelaxed),
                _ => None,
            };
            let mut expected = vec![(class, matches!(class.about().harm, Harm::Breaking | Harm::BreakingJson))];
            expected.extend(cause.map(|cause| (cause, false)));
            found.sort();
            expected.sort();
            assert_eq!(found, expected);
        }
    }
}
