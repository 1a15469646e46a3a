//! Records the commit that the generator is built from, to which `--support URL` pins keelgen-support.

use std::process::Command;

/// Generated code and the library that it calls have to come from the same versions of these folders.
const FOLDERS: [&str; 2] = ["src", "../../support/src"];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // A published package is not in the repository, and is pinned to its release tag.
    if !std::path::Path::new(FOLDERS[1]).is_dir() {
        return;
    }
    for folder in FOLDERS {
        println!("cargo::rerun-if-changed={folder}");
    }
    if let Ok(git) = Command::new("git").args(["rev-list", "-1", "HEAD", "--"]).args(FOLDERS).output() {
        println!("cargo::rustc-env=KEELGEN_REVISION={}", String::from_utf8_lossy(&git.stdout).trim());
    }
}
