//! Fuzzes the YAML and JSON parser.
#![no_main]

use std::sync::Arc;

use keelgen_support::document::Source;

/// `validate` skips the schemas in a directory of CRDs, and reads an object again when it needs one. That must give the
/// same objects as reading everything.
fn check_skipping(source: &Arc<Source>) {
    let Ok(whole) = source.documents().collect::<Result<Vec<_>, _>>() else { return };
    let skipped: Vec<_> = source.documents_skipping("properties").map(|it| it.expect("the text is valid")).collect();
    assert_eq!(skipped.len(), whole.len());
    for (skipped, whole) in skipped.iter().zip(&whole).filter(|(_, whole)| whole.value.is_object()) {
        assert_eq!(skipped.origin.read_again().expect("the object is valid").value, whole.value);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match Source::decode("fuzz", bytes) {
    Ok(source) => {
        keelgen_fuzz::read_all(&source);
        check_skipping(&source);
    }
    Err(error) => keelgen_fuzz::show(&[error]),
});
