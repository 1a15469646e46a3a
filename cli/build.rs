//! Finds the built-in schemas and .proto files that `keelgen explain` embeds.

use std::path::Path;

fn main() {
    // A published package contains the targets of the symlinks in contracts/. A checkout on Windows may have no
    // symlinks, so it uses the originals in the repository root.
    let folder = if Path::new("contracts/schemas").is_dir() { "contracts" } else { ".." };
    println!("cargo::rustc-env=KEELGEN_CONTRACTS={}/{folder}", std::env::var("CARGO_MANIFEST_DIR").unwrap_or_default());
    for name in ["keelgen.toml", "proto", "schemas"] {
        println!("cargo::rerun-if-changed={folder}/{name}");
    }
}
