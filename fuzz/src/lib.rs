//! What the fuzz targets share.

use std::sync::Arc;
use std::time::SystemTime;

use keelgen_model::Loader;
use keelgen_runtime::secrets::{Entropy, Secrets};
use keelgen_runtime::{Error, Options, Role, render};
use keelgen_support::Path;
use keelgen_support::document::{Diagnostic, Document, Location, Source};
use serde_json::{Value, json};

/// A loader for which `$ref` finds no other file.
pub fn loader() -> Loader<'static> {
    Loader::reading_with(&|_| Err(Diagnostic::error("there is no such file")))
}

/// Reads every document, and shows every error and the place of every value.
pub fn read_all(source: &Arc<Source>) {
    fn locate(document: &Document, value: &Value, path: &Path) {
        show_place(&document.origin.locate(path));
        value.as_object().into_iter().flatten().for_each(|(key, it)| locate(document, it, &path.field(key)));
        value.as_array().into_iter().flatten().zip(0..).for_each(|(it, at)| locate(document, it, &path.index(at)));
    }
    for document in source.documents() {
        match document {
            Ok(document) => locate(&document, &document.value, &Path::default()),
            Err(error) => show(&[error]),
        }
    }
}

/// Does with diagnostics what the terminal would.
pub fn show(diagnostics: &[Diagnostic]) {
    diagnostics.iter().filter_map(|it| it.location.as_ref()).for_each(show_place);
}

fn show_place(place: &Location) {
    let (line, marked) = place.excerpt();
    assert!(line.get(marked).is_some() && !line.contains(|it: char| it.is_control() && it != '\t'));
}

/// An object of Cluster API's group `bootstrap` or `controlplane`.
pub fn object(group: &str, kind: &str, spec: Value) -> Vec<Document> {
    let api_version = format!("{group}.cluster.x-k8s.io/v1beta1");
    let object = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}, "spec": spec});
    Source::new("fuzz", object.to_string()).documents().flatten().collect()
}

/// Options that need nothing from the manifests but a version.
pub fn options(role: Role) -> Options {
    let mut options = Options::default();
    options.role = Some(role);
    options.endpoint = "192.0.2.1:6443".parse().ok();
    options
}

/// The secrets that rendering a cluster's first node makes.
pub fn secrets_of(first: &[Document], options: &Options) -> Secrets {
    let read = |text: &str| Secrets::read(text, Entropy::new([1; 32], SystemTime::now())).expect("a secrets file");
    let mut secrets = read("");
    render(first, options, &mut secrets).expect("the first node renders");
    read(&secrets.made())
}

/// One node's data, unless it is refused.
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
