//! A separate program, which `library.rs` builds so that the libraries we compare with stay out of the workspace. It
//! prints a line of JSON for each row of the table.

mod race;

use std::cell::RefCell;
use std::error::Error;
use std::hint::black_box;
use std::path::Path;

use gateway::gateway::v1beta1::HTTPRoute;
use keelgen_model::Model;
use keelgen_support::document::{DOCUMENT_EXTENSIONS, Source, Variables, find_files};
use keelgen_support::{Admit, Kind, Options, Validate};
use race::{BATCH, print, race, race_after};
use serde_json::Value;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [task, folders @ ..] if task == "events" => folders.iter().try_for_each(|it| read_events(it.as_ref())),
        [task, corpus, route] if task == "admit" => kubeadm(corpus.as_ref()).and_then(|()| http_route(route.as_ref())),
        _ => Err("usage: in-process events DIR... | admit CORPUS HTTP_ROUTE_CRD".into()),
    }
}

fn read_events(folder: &Path) -> Result<()> {
    for file in find_files(folder, DOCUMENT_EXTENSIONS)? {
        let text = std::fs::read_to_string(file)?;
        for event in granit_parser::Parser::new_from_str(&text) {
            black_box(event?);
        }
    }
    Ok(())
}

fn load(schemas: &Path) -> Result<Model> {
    Ok(Model::load(&[schemas.to_owned()], &[], &[]).map_err(|errors| format!("{errors:?}"))?)
}

/// Our time and the other library's for one document: with parsing, and for validation alone.
struct Times {
    from_text: [f64; 2],
    checks: [f64; 2],
}

/// Returns `None` if the document is of another kind or is invalid.
fn against_jsonschema<T: Kind>(model: &Model, document: &Value) -> Option<Times> {
    let api = model.apis.iter().find(|api| api.kind.as_ref().is_some_and(|kind| kind.info() == T::KIND))?;
    let (text, typed) = (document.to_string(), T::admit(document).ok()?);
    let peer = jsonschema::draft4::new(&api.written.json()).ok().filter(|peer| peer.is_valid(document))?;
    Some(Times {
        from_text: race([&|| black_box(T::admit_json(black_box(&text))).is_ok(), &|| {
            serde_json::from_str(black_box(&text)).is_ok_and(|value| peer.is_valid(&value))
        }]),
        checks: race([&|| black_box(&typed).validate().is_ok(), &|| peer.is_valid(black_box(document))]),
    })
}

macro_rules! times {
    ($apis:ident, $model:expr, $documents:expr) => {{
        let kinds: [fn(&Model, &Value) -> Option<Times>; 6] = [
            against_jsonschema::<$apis::bootstrap::v1alpha3::KubeadmConfigTemplate>,
            against_jsonschema::<$apis::bootstrap::v1beta1::KubeadmConfigTemplate>,
            against_jsonschema::<$apis::bootstrap::v1beta2::KubeadmConfigTemplate>,
            against_jsonschema::<$apis::controlplane::v1alpha3::KubeadmControlPlane>,
            against_jsonschema::<$apis::controlplane::v1beta1::KubeadmControlPlane>,
            against_jsonschema::<$apis::controlplane::v1beta2::KubeadmControlPlane>,
        ];
        Vec::from_iter($documents.iter().filter_map(|document| kinds.iter().find_map(|time| time($model, document))))
    }};
}

fn kubeadm(corpus: &Path) -> Result<()> {
    let (model, mut variables, mut documents) =
        (load(&corpus.join("upstream/kubeadm"))?, Variables::default(), Vec::new());
    variables.load(&Source::read(&corpus.join("manifests/vars.yaml"))?)?;
    for file in find_files(&corpus.join("manifests/kubeadm"), DOCUMENT_EXTENSIONS)? {
        for document in variables.substitute(&Source::read(&file)?)?.documents() {
            documents.push(document?.value);
        }
    }
    let (plain, ruled) = (times!(upstream, &model, documents), times!(keelgen_kubeadm, &model, documents));
    if plain.is_empty() || ruled.is_empty() {
        return Err("no manifest was admitted".into());
    }
    for (times, suffix) in [(plain, ""), (ruled, ", with our rules file")] {
        let from_text = Vec::from_iter(times.iter().map(|it| it.from_text));
        let work = format!("`admit_json` of {} kubeadm objects{suffix}", times.len());
        summarize(&work, "serde_json and jsonschema", from_text);
        let checks = Vec::from_iter(times.iter().map(|it| it.checks));
        summarize(&format!("`validate()` of the same objects{suffix}"), "`is_valid`", checks);
    }
    Ok(())
}

fn summarize(work: &str, peer: &str, mut times: Vec<[f64; 2]>) {
    times.sort_by(|a, b| (a[0] / a[1]).total_cmp(&(b[0] / b[1])));
    print(&format!("{work}: median vs. {peer}"), times[times.len() / 2]);
    print("The same, for the object with the worst ratio", times[times.len() - 1]);
}

fn http_route(crd: &Path) -> Result<()> {
    let model = load(crd)?;
    let (api, route) = (&model.apis[0], serde_json::from_str::<Value>(include_str!("http_route.json"))?);
    let (schema, peer) = (kube_cel::compile_schema(&api.written.json()), kube_cel::Validator::new());
    // The rules rely on defaults. For kube-cel, these are applied beforehand and not timed.
    let defaulted = kube_cel::apply_defaults(&api.written.json(), &route);
    let (typed, copies) = (HTTPRoute::admit(&route)?, RefCell::new(Vec::new()));
    // The run-time validator consumes its document, so each call needs its own copy.
    let admit = |copy| keelgen_admit::admit(api, copy, &Options::default()).value.is_some();
    let [checks, generated, loaded, theirs] = race_after(
        &|| copies.borrow_mut().resize_with(BATCH, || route.clone()),
        [
            &|| black_box(&typed).validate().is_ok(),
            &|| HTTPRoute::admit(black_box(&route)).is_ok(),
            &|| copies.borrow_mut().pop().is_some_and(admit),
            &|| peer.validate_compiled(&schema, &defaulted, None).is_ok(),
        ],
    );
    print("An HTTPRoute with its CEL rules: generated `validate()` vs. kube-cel", [checks, theirs]);
    print("Generated `admit` of a parsed document vs. kube-cel", [generated, theirs]);
    print("The run-time validator on a parsed document vs. kube-cel", [loaded, theirs]);
    Ok(())
}
