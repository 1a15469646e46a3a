//! Compares both validators with recorded API server responses, and with each other on mutated documents.

use fastrand::Rng;
use keelgen_generated_tests::{awkward_crds::awkward::v1 as awkward, edge_crds::edge::v1 as edge};
use keelgen_verdicts::{Answer, Case, Route, ask_typed};
use serde_json::{Value, json};

use crate::{fixture, load};

const MUTANTS: usize = 300;

macro_rules! crds {
    ($($test:ident: $suite:literal, $file:literal, $kind:ty;)*) => {
        $(mod $test {
            use super::*;

            #[test]
            fn gives_the_recorded_verdicts() {
                recorded($suite, $file, ask_typed::<$kind>);
            }

            #[test]
            fn agrees_with_admit_on_mutants() {
                mutated($suite, $file, ask_typed::<$kind>);
            }
        })*

        #[test]
        fn every_recorded_crd_is_tested() {
            for case in ["edge", "awkward"].into_iter().flat_map(cases) {
                assert!([$($file),*].contains(&case.crd.trim_end_matches(".yaml")), "{}", case.crd);
            }
        }
    };
}

crds! {
    cel_core: "edge", "cel-core", edge::Core;
    cel_libraries: "edge", "cel-libraries", edge::Library;
    cel_reporting: "edge", "cel-reporting", edge::Report;
    cluster_scoped: "edge", "cluster-scoped", edge::Global;
    defaults: "edge", "defaults", edge::DefaultKind;
    formats: "edge", "formats", edge::Format;
    metadata: "edge", "metadata", edge::Envelope;
    names: "edge", "names", edge::Name;
    numbers: "edge", "numbers", edge::Number;
    patterns: "edge", "patterns", edge::Pattern;
    structure: "edge", "structure", edge::Structure;
    updates: "edge", "updates", edge::Update;
    sundial: "awkward", "defaults-on-formatted-and-required-fields", awkward::Sundial;
    gearbox: "awkward", "enums-that-are-not-strings", awkward::Gearbox;
    beacon: "awkward", "explicit-null-in-nullable-field", awkward::Beacon;
    pantry: "awkward", "maps-nested-in-maps-and-lists", awkward::Pantry;
    loom: "awkward", "names-are-not-identifiers", awkward::Loom;
    kiln: "awkward", "names-differ-only-in-case", awkward::Kiln;
    ferry: "awkward", "type-names-collide-across-paths", awkward::Ferry;
    open_crate: "awkward", "unknown-fields-kept-beside-properties", awkward::Crate;
}

fn cases(suite: &str) -> Vec<Case> {
    keelgen_verdicts::read(&fixture(&format!("verdicts/{suite}.jsonl.gz"))).unwrap()
}

fn cases_of(suite: &str, file: &str) -> Vec<Case> {
    let own: Vec<_> = cases(suite).into_iter().filter(|case| case.crd == format!("{file}.yaml")).collect();
    assert!(!own.is_empty());
    own
}

fn difference(case: &Case, answer: &Answer, route: Route) -> Option<String> {
    let difference = case.compare(answer, route).err()?;
    Some(format!("{route:?} on {} (old {}): {difference}", case.id, json!(case.old)))
}

fn recorded(suite: &str, file: &str, ask_generated: fn(&Case) -> Answer) {
    let apis = load(&format!("{suite}/{file}.yaml"), None);
    let validator = keelgen_admit::validator(&apis[0]);
    let both = |case: &Case| {
        [
            difference(case, &case.ask(&*validator), Route::Admit),
            difference(case, &ask_generated(case), Route::Generated),
        ]
    };
    let differences: Vec<_> = cases_of(suite, file).iter().flat_map(both).flatten().collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

/// Compares the validators on mutated documents. `ask_generated` also checks that defaulting is idempotent and that
/// values round-trip.
fn mutated(suite: &str, file: &str, ask_generated: fn(&Case) -> Answer) {
    let (apis, cases, mut rng) =
        (load(&format!("{suite}/{file}.yaml"), None), cases_of(suite, file), Rng::with_seed(7));
    let validator = keelgen_admit::validator(&apis[0]);
    let mut differences = Vec::new();
    for _ in 0..MUTANTS {
        let [mut case, other] = [(); 2].map(|()| cases[rng.usize(..cases.len())].clone());
        if let (Some(spec), Value::Object(more)) =
            (case.input.get_mut("spec").and_then(Value::as_object_mut), other.input["spec"].clone())
        {
            spec.extend(more);
        }
        if let Some(spec) = case.input.get_mut("spec") {
            mutate(spec, &mut rng);
        }
        let generated = ask_generated(&case);
        let expected = case.clone().with_reference(case.ask(&*validator), &generated);
        differences.extend(difference(&expected, &generated, Route::Generated));
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

/// Changes one value at a random depth, usually to another value of the same type.
pub fn mutate(value: &mut Value, rng: &mut Rng) {
    let odd = [json!(null), json!(true), json!(7), json!(-1.5), json!("a"), json!([]), json!({}), json!({"a": 1})];
    match value {
        _ if rng.u8(..12) == 0 => *value = odd[rng.usize(..odd.len())].clone(),
        Value::Object(members) if !members.is_empty() => {
            let key = members.keys().nth(rng.usize(..members.len())).cloned().unwrap();
            if rng.u8(..6) == 0 { _ = members.remove(&key) } else { mutate(&mut members[&key], rng) }
        }
        Value::Array(items) if !items.is_empty() => match (rng.u8(..4), rng.usize(..items.len())) {
            (0, index) => items.push(items[index].clone()),
            (1, index) => _ = items.remove(index),
            (_, index) => mutate(&mut items[index], rng),
        },
        Value::String(text) if rng.bool() => _ = text.pop(),
        Value::String(text) => text.push(rng.choice("a1-.é ".chars().collect::<Vec<_>>()).unwrap()),
        Value::Number(number) => *value = json!(number.as_i64().unwrap_or_default().saturating_add(rng.i64(-3..4))),
        Value::Bool(flag) => *flag = !*flag,
        _ => {}
    }
}
