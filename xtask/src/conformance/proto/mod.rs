//! Protobuf: other projects' files compile, and generated code agrees with Python's protobuf and with protobuf's own
//! conformance runner.

mod corpora;
pub(crate) mod install;
mod judges;

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::all_of;

pub(super) fn run(full: bool) -> Result<()> {
    let installed = install::all()?;
    let corpora = corpora::check(&installed, full);
    let judged = judges::Testee::build(&installed)
        .and_then(|testee| all_of([testee.against_python(&installed), testee.against_runner(&installed)]));
    all_of([corpora, judged])
}

/// The descriptors of .proto files, as Python reads them.
pub(crate) fn descriptors(schemas: &[PathBuf]) -> Result<Vec<u8>> {
    Ok(super::load(schemas)?.protos.context("no .proto file was loaded")?.pool.encode_to_vec())
}
