//! Compresses data reproducibly.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

/// The header has no timestamp, so the same input always gives the same bytes.
pub fn gzip(data: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(data).and_then(|()| encoder.finish()).expect("writing to memory cannot fail")
}
