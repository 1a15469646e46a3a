//! Tests `keelgen generate` from the command line.

mod crates;
mod files;
mod names;
mod schemas;

use keelgen_tests::Project;

/// A CRD of `example.com/v1` whose `spec` has these properties, given in YAML's flow style.
fn crd(kind: &str, properties: &str) -> String {
    crd_of("example.com", "v1", kind, properties)
}

fn crd_of(group: &str, version: &str, kind: &str, properties: &str) -> String {
    let plural = kind.to_lowercase() + "s";
    format!(
        "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {{name: {plural}.{group}}}
spec:
  group: {group}
  names: {{kind: {kind}, plural: {plural}}}
  scope: Namespaced
  versions:
    - name: {version}
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties: {{{properties}}}
"
    )
}

/// An object schema with one string property.
fn object(property: &str) -> String {
    format!("{{type: object, properties: {{{property}: {{type: string}}}}}}")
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
