//! Generation from a build script.

use std::path::PathBuf;

use keelgen_support::document::Diagnostic;

use crate::config::Crate;
use crate::failure::Failure;
use crate::generate::generate_in;
use crate::package::Layout;

/// Generates modules into Cargo's `OUT_DIR`, and tells Cargo to run the build script again when an input changes.
///
/// Use them with `include!(concat!(env!("OUT_DIR"), "/keelgen/src/lib.rs"));`, and depend on `keelgen-support` and
/// `serde`. To generate two sets of modules, give each a `name`, which replaces `keelgen` in that path. If your crate
/// has a feature named `kube` and it is enabled, the kinds are kube-rs resources.
///
/// If `out` is set, the type names are recorded in a keelgen.lock in that folder, which you should commit. Otherwise
/// they are chosen again on every build, and a change to a schema may change them.
pub fn build(config: &Crate) -> Result<(), Failure> {
    let out_dir =
        std::env::var_os("OUT_DIR").ok_or_else(|| Diagnostic::error("OUT_DIR is not set: is this a build script?"))?;
    let folder = PathBuf::from(out_dir).join(config.name.as_deref().unwrap_or("keelgen"));
    let keeps_names = !config.out.as_os_str().is_empty();
    // `src` never has a lock file, so an earlier build can't affect the names.
    let names_from = if keeps_names { config.resolve(&config.out) } else { folder.join("src") };
    let output = generate_in(
        config,
        folder,
        &names_from,
        Layout::Included { kube: std::env::var_os("CARGO_FEATURE_KUBE").is_some() },
    )?;
    output.write()?;
    if keeps_names {
        output.write_lock_to(&names_from)?;
    }
    // Standard output is how a build script talks to Cargo.
    for input in &output.inputs {
        println!("cargo::rerun-if-changed={}", input.display());
    }
    for warning in &output.warnings {
        println!("cargo::warning={}", warning.to_string().replace('\n', " "));
    }
    Ok(())
}
