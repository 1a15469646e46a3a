//! Tests `keelgen generate` from the command line.

mod crates;
mod docs;
mod files;
mod kubernetes;
mod modules;
mod names;
mod schemas;

use keelgen_tests::{Project, crd, crd_of};

/// An object schema with one string property.
fn object(property: &str) -> String {
    format!("{{type: object, properties: {{{property}: {{type: string}}}}}}")
}

/// Generates `out` from `schema`, and returns the types of `example.com/v1`.
fn generate(project: &Project, schema: &str) -> Vec<String> {
    project.write("crd.yaml", schema).keelgen("generate crd.yaml --out out").exits(0);
    types(project, "example/v1")
}

/// The code of the types of `example.com/v1`.
fn code(project: &Project) -> String {
    project.read("out/src/example/v1/mod.rs")
}

/// The types and type aliases that a generated module declares, in order.
fn types(project: &Project, module: &str) -> Vec<String> {
    let text = project.read(&format!("out/src/{module}/mod.rs"));
    let declared = text
        .lines()
        .filter_map(|line| ["pub struct ", "pub enum ", "pub type "].iter().find_map(|it| line.strip_prefix(it)));
    declared
        .filter(|rest| !rest.contains("ObjectList"))
        .map(|rest| rest.trim_end_matches([' ', '{', ';']).to_owned())
        .collect()
}
