//! Checks that other projects' .proto files compile, and that generated code agrees with Python's protobuf and with the
//! official conformance runner.

mod corpora;
pub(crate) mod install;
mod reference_tools;

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::all_of;

pub(super) fn run(full: bool) -> Result<()> {
    let installed = install::all()?;
    let corpora = corpora::check(&installed, full);
    let compared = reference_tools::Testee::build(&installed)
        .and_then(|testee| all_of([testee.against_python(&installed), testee.against_runner(&installed)]));
    all_of([corpora, compared])
}

/// The encoded descriptors of .proto files, for Python to load.
pub(crate) fn descriptors(schemas: &[PathBuf]) -> Result<Vec<u8>> {
    Ok(super::load(schemas)?.protos.context("no .proto file was loaded")?.pool.encode_to_vec())
}
