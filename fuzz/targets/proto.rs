//! Fuzzes the loading of a `.proto` file, including editions. An empty document is then validated as each message.
#![no_main]

use std::path::Path;

use keelgen_fuzz::show;
use keelgen_model::Loader;
use keelgen_support::Options;
use keelgen_support::document::{Diagnostic, Source};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let read = |path: &Path| match path.ends_with("fuzz.proto") {
        true => Ok(Source::new("fuzz.proto", text)),
        false => Err(Diagnostic::error("there is no such file")),
    };
    let mut loader = Loader::reading_with(&read);
    loader.proto_file(Path::new("fuzz.proto"));
    let protos = match loader.finish() {
        Ok(model) => model.protos.expect("the file"),
        Err(diagnostics) => return show(&diagnostics),
    };
    for name in protos.documents() {
        keelgen_admit::message_validator(&protos, &[name]).admit(json!({}), &Options::default());
    }
});
