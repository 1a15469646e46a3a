//! `cargo xtask demo` runs the whole pipeline, from schemas to bootstrap data.

use anyhow::{Result, ensure};

use crate::{cargo, codegen, root, succeed};

pub fn run() -> Result<()> {
    println!("$ cargo xtask codegen");
    codegen::run(&codegen::Arguments::default())?;

    let mut clusters = Vec::new();
    for entry in root().join("examples").read_dir()? {
        let entry = entry?;
        if entry.path().join("cluster.yaml").is_file() {
            clusters.push(entry.file_name().to_string_lossy().into_owned());
        }
    }
    ensure!(!clusters.is_empty(), "no folder in examples/ has a cluster.yaml");
    clusters.sort();
    for cluster in clusters {
        let (input, output) = (format!("examples/{cluster}"), format!("target/demo/{cluster}"));
        let arguments = ["run", "--quiet", "--bin", "keelgen", "--", "render", &input, "--all", "--out", &output];
        println!("\n$ cargo {}", arguments.join(" "));
        succeed(cargo().args(arguments))?;
    }
    Ok(())
}
