//! Fuzzes the YAML and JSON parser.
#![no_main]

use keelgen_support::document::Source;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match Source::decode("fuzz", bytes) {
    Ok(source) => keelgen_fuzz::read_all(&source),
    Err(error) => keelgen_fuzz::show(&[error]),
});
