//! Builds generated crates with Cargo, outside the checkout.

use keelgen_tests::{project, shipped};
use serde_json::json;

use crate::{crd, crd_of};

#[test]
fn a_new_field_is_typed_defaulted_and_validated_with_no_other_edit() {
    let project = project!();
    let file = "schemas/azure/v1alpha3.yaml";
    project.copy(file).write("keelgen.toml", "[[crate]]\nout = 'pools'\nschemas = ['schemas/azure']\nbin = true\n");
    project.keelgen("generate").exits(0);
    project.keelgen("generate --check").exits(0);

    let schema = project.read(file);
    let sku = schema.lines().find(|line| line.trim() == "sku:").unwrap();
    let zone = sku.replace("sku:", "zone: {type: string, default: north-1, pattern: '^[a-z]+-[0-9]$'}");
    project.write(file, schema.replace(&format!("\n{sku}\n"), &format!("\n{zone}\n{sku}\n")));
    project.keelgen("generate --check").exits(1).says("+    pub zone: Option<String>,");
    project.keelgen("generate").exits(0);

    let pool = |spec| {
        let (api_version, kind) = ("exp.infrastructure.cluster.x-k8s.io/v1alpha3", "AzureManagedMachinePool");
        json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}, "spec": spec})
    };
    project.write(
        "pools.jsonl",
        format!("{}\n{}\n", pool(json!({"sku": "s"})), pool(json!({"sku": "s", "zone": "North"}))),
    );
    let ran = project.cargo("pools", "run -- pools.jsonl").exits(1);
    assert_eq!(ran.stderr, "", "the crate has warnings");
    let lines = ran.json_lines();
    assert_eq!(lines[0]["object"]["spec"], json!({"sku": "s", "zone": "north-1"}));
    assert_eq!((&lines[1]["errors"][0]["field"], &lines[1]["errors"][0]["line"]), (&json!("spec.zone"), &json!(2)));
    assert_eq!(
        ran.stdout,
        project.keelgen("validate pools.jsonl --schema schemas --format json --print").exits(1).stdout
    );
}

#[test]
fn one_program_can_use_two_separately_generated_crates() {
    let project = project!();
    project
        .write("ship.yaml", crd("Ship", "masts: {type: integer, default: 2}"))
        .write("boat.yaml", crd("Boat", "oars: {type: integer, minimum: 2}"));
    project.keelgen("generate ship.yaml --out fleet/ships").exits(0);
    project.keelgen("generate boat.yaml --out fleet/boats").exits(0);
    let dependencies = "[dependencies]\nships = { path = 'ships' }\nboats = { path = 'boats' }\n";
    project
        .write("fleet/Cargo.toml", format!("[workspace]\n[package]\nname = 'fleet'\nedition = '2024'\n{dependencies}"));
    let main = r#"
        use boats::{Validate, example::v1::BoatSpec};
        use ships::{ApplyDefaults, example::v1::ShipSpec};
        fn main() {
            let mut ship = ShipSpec::default();
            ship.apply_defaults();
            print!("{:?}, {}", ship.masts, BoatSpec { oars: Some(1), ..Default::default() }.validate().unwrap_err());
        }"#;
    let ran = project.write("fleet/src/main.rs", main).cargo("fleet", "run").exits(0);
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("Some(2), oars: must be at least 2", ""));

    let tree = project.cargo("fleet", "tree --prefix none --edges normal").exits(0).stdout;
    for heavy in ["kube", "k8s-openapi", "cel", "granit-parser", "prost"] {
        assert!(!tree.lines().any(|line| line.starts_with(&format!("{heavy} v"))), "{heavy} is built:\n{tree}");
    }
}

#[test]
fn the_copy_of_support_has_the_dependencies_of_the_original() {
    let project = project!();
    let rule = "{rule: \"self.getHours('Europe/Paris') > 0\"}";
    let time = format!("at: {{type: string, format: date-time, x-kubernetes-validations: [{rule}]}}");
    project
        .write("crd.yaml", crd("Ship", &time))
        .copy("examples/shop")
        .write("plain.yaml", "{type: object, if: {required: [a]}}");
    project.keelgen("generate crd.yaml plain.yaml examples/shop --out out --bin").exits(0);
    let [copy, original, workspace] =
        [project.read("out/support/Cargo.toml"), shipped("support/Cargo.toml"), shipped("Cargo.toml")]
            .map(|text| text.parse::<toml::Table>().unwrap());
    let version = |entry: &toml::Value| entry.get("version").unwrap_or(entry).clone();
    // Only the generator needs the sources.
    for name in original["dependencies"].as_table().unwrap().keys().filter(|name| *name != "include_dir") {
        assert_eq!(
            copy["dependencies"].get(name).map(version),
            Some(version(&workspace["workspace"]["dependencies"][name])),
            "{name}"
        );
    }
    for (name, needs) in original["features"].as_table().unwrap().iter().filter(|(name, _)| *name != "sources") {
        assert_eq!(copy["features"].get(name), Some(needs), "{name}");
    }
}

#[test]
fn the_copy_of_support_has_no_tests_and_only_the_modules_in_use() {
    let project = project!();
    project.write("crd.yaml", crd_of("allowlists.example.com", "v1", "Ship", ""));
    project.keelgen("generate crd.yaml --out plain").exits(0);
    project.keelgen("generate crd.yaml --out with-bin --bin").exits(0);
    for (module, is_in_bin) in
        [("format/tests.rs", false), ("proto", false), ("cel/lists.rs", false), ("document", true)]
    {
        let has = |out: &str| project.path(&format!("{out}/support/src/{module}")).exists();
        assert_eq!((has("plain"), has("with-bin")), (false, is_in_bin), "{module}");
    }
    assert!(!project.read("plain/support/src/pattern.rs").contains("cfg(test)"));
}

#[test]
fn a_crate_with_a_description_and_a_licence_can_be_packaged() {
    let project = project!();
    let package = "package = { version = '0.3.0', license = 'MIT', description = 'Ships' }";
    project.write("keelgen.toml", format!("[[crate]]\nout = 'ship-apis'\nschemas = ['crd.yaml']\n{package}\n"));
    project.write("crd.yaml", crd("Ship", "")).keelgen("generate").exits(0);
    project.cargo("ship-apis", "package --workspace --no-verify --target-dir packages").exits(0);
    for name in ["ship-apis", "ship-apis-support"] {
        assert!(project.path(&format!("packages/package/{name}-0.3.0.crate")).exists(), "{name}");
    }
}

/// Cargo turns a feature on for the whole program if any dependency asks for it.
#[test]
fn the_features_of_serde_json_do_not_change_a_verdict() {
    let project = project!();
    let free = "{type: object, x-kubernetes-preserve-unknown-fields: true}";
    let set = "{type: array, x-kubernetes-list-type: set, items: {type: number}}";
    project.write("crd.yaml", crd("Ship", &format!("share: {{type: number, maximum: 1}}, free: {free}, set: {set}")));
    let serde_json = "serde_json = { version = '1', features = ['arbitrary_precision', 'preserve_order'] }";
    project.write(
        "keelgen.toml",
        format!("[[crate]]\nout = 'ships'\nschemas = ['crd.yaml']\ndependencies = {{ {serde_json} }}\n"),
    );
    project.keelgen("generate").exits(0);
    let main = r##"
        use ships::{Admit, example::v1::ShipSpec};
        fn main() {
            for text in [r#"{"share": 0.50, "free": {"a": 1e-1}}"#, r#"{"share": 1.5}"#, r#"{"set": [0.5, 0.50]}"#] {
                let verdict = ShipSpec::admit_json(text).map(|it| it.share).map_err(|it| it.errors[0].reason);
                let parsed = ShipSpec::admit(text.parse::<serde_json::Value>().unwrap());
                assert_eq!(verdict, parsed.map(|it| it.share).map_err(|it| it.errors[0].reason));
                print!("{verdict:?} ");
            }
        }"##;
    let ran = project.write("ships/examples/verdicts.rs", main).cargo("ships", "run --example verdicts").exits(0);
    assert_eq!(ran.stdout, "Ok(Some(0.5)) Err(Invalid) Err(Duplicate) ");
}

#[test]
fn a_git_dependency_on_support_is_pinned() {
    let project = project!();
    project.write("crd.yaml", crd("Ship", ""));
    let dependency = |flags: &str| {
        project.keelgen(&format!("generate crd.yaml --out out --support https://example.com/keelgen{flags}")).exits(0);
        project.read("out/Cargo.toml").parse::<toml::Table>().unwrap()["dependencies"]["keelgen-support"].clone()
    };
    let own = dependency("");
    match own.get("rev") {
        Some(revision) => assert_eq!(revision.as_str().unwrap().matches(|it: char| it.is_ascii_hexdigit()).count(), 40),
        None => assert_eq!(own["tag"].as_str(), Some(concat!("v", env!("CARGO_PKG_VERSION")))),
    }
    assert_eq!(dependency(" --support-rev v9.1")["rev"].as_str(), Some("v9.1"));
    project.keelgen("generate crd.yaml --out out --support . --support-rev v9.1").exits(2).says("only to a git URL");
}
