//! Fuzzes variable substitution. The input is a variables file, a `# next` line and a template.
#![no_main]

use keelgen_fuzz::{read_all, show};
use keelgen_support::document::{Source, Variables};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (values, template) = text.split_once("# next\n").unwrap_or(("A: é", text));
    let mut variables = Variables::default();
    let loaded = variables.load(&Source::new("values", values));
    match loaded.and_then(|()| variables.substitute(&Source::new("template", template))) {
        Ok(filled) => read_all(&filled),
        Err(error) => show(&[error]),
    }
});
