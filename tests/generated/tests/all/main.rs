//! Compiles generated code and compares it with the run-time validator. The tests share one binary to save link time.

mod controller;
mod conversions;
mod fast_paths;
mod json_schema;
mod messages;
mod protovalidate;
mod random_conversions;
mod random_messages;
mod rules_files;
mod types;
mod verdicts;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use keelgen_model::{Api, Loader, SchemaArgument};
use keelgen_support::{Admit, Options, Problem, Report, Verdict, catalog, json};
use serde_json::Value;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures").join(name)
}

fn load(schema: &str, rules: Option<&str>) -> Vec<Api> {
    let mut loader = Loader::default();
    loader.schemas(&SchemaArgument::parse(fixture(schema)));
    if let Some(rules) = rules {
        loader.rules(&fixture(rules));
    }
    loader.finish().unwrap().apis
}

/// Formats each problem as `path Reason`.
fn places(problems: &[Problem]) -> BTreeSet<String> {
    let real = problems.iter().filter(|problem| !problem.is_rules_skipped());
    real.map(|problem| format!("{} {:?}", problem.path, problem.reason).trim().to_owned()).collect()
}

fn set(places: &[&str]) -> BTreeSet<String> {
    places.iter().map(|&place| place.to_owned()).collect()
}

/// Validates with the generated type `T`, and asserts that the run-time validator gives the same result.
#[track_caller]
fn validate_both<T: Admit + 'static>(api: &Api, document: &Value, options: &Options<'_>) -> Verdict<Value> {
    let generated = catalog::typed::<T>().admit(document.clone(), options);
    let loaded = keelgen_admit::admit(api, document.clone(), options);
    let summary = |report: &Report| (places(&report.errors), places(&report.warnings));
    assert_eq!(summary(&generated.report), summary(&loaded.report), "{document}");
    assert_eq!(generated.value, loaded.value, "{document}");
    let mut serialized = T::admit_with(document.clone(), options).value.as_ref().map(json::of).unwrap_or_default();
    json::normalize_numbers(&mut serialized);
    // A typed value has the defaults of a standalone schema, which the document keeps out.
    let mut expected = loaded.value.unwrap_or_default();
    if api.standard.is_some() {
        keelgen_support::admission::apply_defaults(api.root(), &mut expected);
    }
    assert_eq!(serialized, expected, "{document}");
    generated
}
