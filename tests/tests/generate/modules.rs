//! Tests generating into a module of the user's own crate.

use keelgen_tests::project;

use crate::crd;

const MANIFEST: &str = "[workspace]\n[package]\nname = 'harbour'\nedition = '2021'\n";

const MAIN: &str = r#"mod apis;

use apis::example::v1::{apply, Ship, ShipSpec};
use apis::{support::json, Validate};

impl Ship {
    fn is_small(&self) -> bool {
        self.spec().masts.is_none()
    }
}

fn main() {
    let ship = Ship::new("a", ShipSpec::default());
    let fields = json::of(&apply::ShipSpec::default());
    print!("{} {:?} {fields}", ship.is_small(), ship.validate());
}
"#;

#[test]
fn a_module_builds_beside_the_users_code_with_the_dependencies_that_it_asks_for() {
    let project = project!();
    let rule = "{rule: 'self.all(it, it.size() < 9)'}";
    let crew =
        format!("crew: {{type: array, maxItems: 9, items: {{type: string}}, x-kubernetes-validations: [{rule}]}}");
    project.write("crd.yaml", crd("Ship", &format!("masts: {{type: integer, default: 2}}, {crew}")));
    project
        .write("harbour/Cargo.toml", MANIFEST)
        .write("harbour/src/main.rs", MAIN)
        .write("harbour/src/apis/own.rs", "");
    let generate = "generate crd.yaml --out harbour/src/apis --module --features apply";
    let said = project.keelgen(generate).exits(0).says("the module needs this in Cargo.toml").stderr;
    let dependencies = Vec::from_iter(said.lines().map(str::trim).filter(|line| line.contains(" = {")));
    project.write("harbour/Cargo.toml", format!("{MANIFEST}[dependencies]\n{}\n", dependencies.join("\n")));

    let ran = project.cargo("harbour", "run").exits(0);
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("true Ok(()) {}", ""));
    let checked = project.keelgen(&format!("{generate} --check")).exits(0);
    assert!(!checked.stderr.contains("Cargo.toml") && project.path("harbour/src/apis/own.rs").exists(), "{checked:?}");
    project
        .keelgen("generate crd.yaml --out harbour/src/second --module")
        .exits(0)
        .says("a crate has one keelgen-support");
    project.write("crd.yaml", crd("Ship", "")).keelgen(&format!("{generate} --check")).exits(1).says("mod.rs is stale");
}

#[test]
fn the_crds_in_a_module_are_not_read_as_schemas_and_are_removed_with_their_kind() {
    let project = project!();
    project.write("Cargo.toml", MANIFEST).write("ship.yaml", crd("Ship", ""));
    let generate = "generate . --out src/apis --module --features kube";
    project.keelgen(generate).exits(0).says("kube = \"5\"");
    project.write("ship.yaml", crd("Boat", "")).keelgen(generate).exits(0);
    let exists = |kind: &str| project.path(&format!("src/apis/crds/{kind}.example.json")).exists();
    assert!(exists("boat") && !exists("ship"));
}

#[test]
fn a_module_needs_a_crate_around_it() {
    let project = project!();
    project.write("crd.yaml", crd("Ship", "")).write("Cargo.toml", MANIFEST);
    for out in [".", "src"] {
        project
            .keelgen(&format!("generate crd.yaml --out {out} --module"))
            .exits(2)
            .says("is not the folder of a module");
    }
    project.keelgen("generate crd.yaml --out src/apis --module --features aply").exits(2).says("did you mean `apply`?");
}
