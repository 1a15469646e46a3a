//! Helpers shared by the fuzz targets.

use std::sync::Arc;
use std::time::SystemTime;

use keelgen_model::Loader;
use keelgen_runtime::secrets::{Entropy, Secrets};
use keelgen_runtime::{Error, Options, Role, render};
use keelgen_support::Path;
use keelgen_support::document::{Diagnostic, Document, Location, Source};
use serde_json::{Value, json};

/// A loader that can't read files, so a `$ref` to another file always fails.
pub fn loader() -> Loader<'static> {
    Loader::reading_with(&|_| Err(Diagnostic::error("there is no such file")))
}

/// Parses every document, and checks the source excerpt of every error and every value.
pub fn read_all(source: &Arc<Source>) {
    fn locate(document: &Document, value: &Value, path: &Path) {
        show_place(&document.origin.locate(path));
        for (key, field) in value.as_object().into_iter().flatten() {
            locate(document, field, &path.field(key));
        }
        for (item, index) in value.as_array().into_iter().flatten().zip(0..) {
            locate(document, item, &path.index(index));
        }
    }
    for document in source.documents() {
        match document {
            Ok(document) => locate(&document, &document.value, &Path::default()),
            Err(error) => show(&[error]),
        }
    }
}

/// Builds the source excerpt of each diagnostic, as printing it would.
pub fn show(diagnostics: &[Diagnostic]) {
    for location in diagnostics.iter().filter_map(|it| it.location.as_ref()) {
        show_place(location);
    }
}

fn show_place(place: &Location) {
    let (line, marked) = place.excerpt();
    assert!(line.get(marked).is_some() && !line.contains(|it: char| it.is_control() && it != '\t'));
}

/// Builds an object in Cluster API's `bootstrap` or `controlplane` group.
pub fn object(group: &str, kind: &str, spec: Value) -> Vec<Document> {
    let api_version = format!("{group}.cluster.x-k8s.io/v1beta1");
    let object = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}, "spec": spec});
    Source::new("fuzz", object.to_string()).documents().flatten().collect()
}

/// Options with which the manifests need to supply only a version.
pub fn options(role: Role) -> Options {
    let mut options = Options::default();
    options.role = Some(role);
    options.endpoint = "192.0.2.1:6443".parse().ok();
    options
}

/// Renders a cluster's first node, and returns the secrets that this creates.
pub fn secrets_of(first: &[Document], options: &Options) -> Secrets {
    let read = |text: &str| Secrets::read(text, Entropy::new([1; 32], SystemTime::now())).expect("a secrets file");
    let mut secrets = read("");
    render(first, options, &mut secrets).expect("the first node renders");
    read(&secrets.made())
}

/// Renders one node's data, or returns `None` if the input is invalid.
pub fn rendered(documents: &[Document], options: &Options, secrets: &Secrets) -> Option<String> {
    match render(documents, options, &mut secrets.clone()) {
        Ok(mut rendered) => {
            show(&rendered.warnings);
            Some(String::from_utf8(rendered.outputs.remove(0).data.0).expect("text"))
        }
        Err(Error::Invalid(diagnostics)) => {
            show(&diagnostics);
            None
        }
        Err(other) => panic!("{other}"),
    }
}
