//! Tells `keelgen explain` where the contracts are.

use std::path::Path;

fn main() {
    // A package holds what the links in contracts/ lead to. A checkout on Windows may have no links, but has the originals.
    let folder = if Path::new("contracts/schemas").is_dir() { "contracts" } else { ".." };
    println!("cargo::rustc-env=KEELGEN_CONTRACTS={}/{folder}", std::env::var("CARGO_MANIFEST_DIR").unwrap_or_default());
    for name in ["keelgen.toml", "proto", "schemas"] {
        println!("cargo::rerun-if-changed={folder}/{name}");
    }
}
