//! Files that are identical on both sides are loaded once and mostly skipped. This must not change the report.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;

use fastrand::Rng;
use keelgen_drift::report::{Format, Style};
use keelgen_drift::{Request, Sides};
use serde_json::{Value, json};

use crate::property::{mutate, schema};

/// Related and unrelated groups, and two whose Cargo features collide: `a` at `b-v1`, and `a-b` at `v1`.
const GROUPS: [&str; 5] = ["a.example.com", "b.example.com", "example.com", "a.io", "a-b.io"];
const VERSIONS: [&str; 3] = ["v1", "v1", "b-v1"];
const KINDS: [&str; 2] = ["Gadget", "Widget"];
const SPEC: &str = "/spec/versions/0/schema/openAPIV3Schema/properties/spec";

type Files = BTreeMap<String, Value>;

fn crd(rng: &mut Rng, specs: &[Value]) -> Value {
    let (group, kind) = (rng.choice(GROUPS).unwrap(), rng.choice(KINDS).unwrap());
    let mut crd = crate::crd(rng.choice(specs).unwrap());
    crd["metadata"]["name"] = json!(format!("{kind}.{group}"));
    (crd["spec"]["group"], crd["spec"]["names"]) = (json!(group), json!({"kind": kind}));
    crd["spec"]["versions"][0]["name"] = json!(rng.choice(VERSIONS));
    crd
}

fn rules(rng: &mut Rng) -> Value {
    let keywords = [json!({"secret": true}), json!({"minProperties": 1}), json!({"default": {}})];
    json!({"version": 1, "rules": [{"for": ["Widget"], "fields": {"spec": rng.choice(keywords)}}]})
}

fn sides(rng: &mut Rng) -> [Files; 2] {
    let specs = [schema(rng, 0), schema(rng, 0), schema(rng, 0), json!({"$ref": "../part.json"})];
    let mut old = Files::from_iter((0..5).map(|index| (format!("crds/{index}.json"), crd(rng, &specs))));
    // Usually avoid defining a kind twice, because that makes the comparison fail.
    let (mut seen, may_repeat) = (HashSet::new(), rng.usize(0..5) == 0);
    let identity = |crd: &Value| [&crd["metadata"], &crd["spec"]["versions"][0]["name"]].map(Value::to_string);
    old.retain(|_, crd| seen.insert(identity(crd)) || may_repeat);
    old.extend([("part.json".to_owned(), schema(rng, 0)), ("rules.json".to_owned(), rules(rng))]);
    let mut new = old.clone();
    for _ in 0..rng.usize(1..=2) {
        let name = format!("crds/{}.json", rng.usize(0..6));
        match (rng.usize(0..8), new.get_mut(&name)) {
            (0, _) => mutate(rng, new.get_mut("part.json").unwrap()),
            (1, _) => _ = new.insert("rules.json".to_owned(), rules(rng)),
            (2, _) => _ = new.remove(&name),
            (3, _) | (_, None) => _ = new.insert(name, crd(rng, &specs)),
            (_, Some(crd)) => mutate(rng, crd.pointer_mut(SPEC).unwrap()),
        }
    }
    [old, new]
}

fn write(folder: &Path, files: &Files, ending: &str) {
    fs::create_dir_all(folder.join("crds")).unwrap();
    fs::write(folder.join("keelgen.toml"), "[[crate]]\nout = 'api'\nschemas = ['crds']\nrules = ['rules.json']")
        .unwrap();
    for (name, value) in files {
        fs::write(folder.join(name), format!("{value:#}{ending}")).unwrap();
    }
}

#[test]
fn sharing_identical_files_does_not_change_the_report() {
    let (mut refused, mut seen_in_rust) = (0, 0);
    for seed in 0..100 {
        let (rng, folder) = (&mut Rng::with_seed(seed), tempfile::tempdir().unwrap());
        let ([old, new], [was, is]) = (sides(rng), ["old", "new"].map(|side| folder.path().join(side)));
        let named = if seed % 4 == 0 { "keelgen.toml" } else { "crds" };
        let mut request = Request::new(Sides::Two(was.join(named), is.join(named)));
        request.rules.extend((seed % 8 == 1).then(|| was.join("rules.json")));
        request.versions = (seed % 16 == 2).then(|| ["v1", "v1"].map(str::to_owned));
        write(&is, &new, "");
        let [shared, plain] = ["", "\n"].map(|ending| {
            write(&was, &old, ending);
            let report = keelgen_drift::diff(&request);
            let report = report.map(|it| it.render(Style { format: Format::Json, ..Style::default() }));
            report.map_err(|errors| Vec::from_iter(errors.iter().map(|it| (it.to_string(), it.help.clone()))))
        });
        assert_eq!(shared, plain, "seed {seed}");
        refused += usize::from(plain.is_err());
        seen_in_rust += usize::from(plain.is_ok_and(|report| report.contains(r#""impact": "breaks""#)));
    }
    println!("{refused} refused, {seen_in_rust} seen in Rust");
    assert!(refused > 5 && seen_in_rust > 25);
}
