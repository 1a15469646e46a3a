//! Protobuf: other projects' files compile, and generated code agrees with Python's protobuf and with protobuf's own
//! conformance runner.

mod corpora;
pub(crate) mod install;
mod judges;

use anyhow::{Result, ensure};

pub(super) fn run(full: bool) -> Result<()> {
    let installed = install::all()?;
    let corpora = corpora::check(&installed, full);
    let testee = judges::Testee::build(&installed)?;
    let outcomes = [corpora, testee.against_python(&installed), testee.against_runner(&installed)];
    let failures: Vec<_> = outcomes.into_iter().filter_map(Result::err).map(|error| format!("{error:#}")).collect();
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}
