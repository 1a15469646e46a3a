//! Generates code from our schemas without their rules files, because the test API server has no webhooks.

use keelgen_emit::{Crate, Failure};

fn main() -> Result<(), Failure> {
    if std::env::var_os("CARGO_FEATURE_KUBE").is_none() {
        println!("cargo::rerun-if-changed=build.rs");
        return Ok(());
    }
    let mut config = Crate::default();
    config.schemas = include_str!("installed.txt").lines().map(|file| format!("../../{file}").into()).collect();
    keelgen_emit::build(&config)
}
