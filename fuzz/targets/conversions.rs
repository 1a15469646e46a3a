//! Fuzzes conversions files. The input is a file for the kinds in examples/conversions, whose objects are then converted.
#![no_main]

use std::fs;
use std::path::Path;
use std::sync::Arc;

use keelgen_fuzz::show;
use keelgen_model::Loader;
use keelgen_support::document::Source;

fn example(name: &str) -> Arc<Source> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples/conversions").join(name);
    Source::new(name, fs::read_to_string(path).expect("the example"))
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let read = |_: &Path| Ok(Source::new("fuzz", text));
    let mut loader = Loader::reading_with(&read);
    loader.source(&example("crd.yaml"), None);
    loader.conversions(Path::new("fuzz"));
    let model = match loader.finish() {
        Ok(model) => model,
        Err(diagnostics) => return show(&diagnostics),
    };
    let conversions = keelgen_admit::conversions(&model.apis);
    for document in example("backup.yaml").documents().flatten() {
        for kind in model.apis.iter().filter_map(|api| api.kind.as_ref()) {
            _ = conversions.convert(&document.value, kind.version());
        }
    }
});
