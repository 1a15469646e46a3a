//! Builds and runs `program.rs`, which compares keelgen with other implementations of protovalidate.

use std::process::Command;

use anyhow::Result;

use super::{Bench, print_timed_rows};
use crate::scratch::{self, Scratch};
use crate::{cache, read, root, succeed};

const DEPENDENCIES: &str = r#"buffa = "0.9"
buffa-types = "0.9"
orders = { path = "../orders" }
prost-protovalidate = "0.6"
prost-reflect = { version = "0.16", features = ["serde"] }
protovalidate-buffa = { version = "0.7.2", default-features = false }
serde_json = "1"

[build-dependencies]
buffa = "0.9"
buffa-build = "0.9"
buffa-codegen = "0.9"
protoc-gen-protovalidate-buffa = "0.10.7"
"#;

pub(super) fn validate(bench: &Bench) -> Result<()> {
    let (scratch, sources) = (Scratch::new("bench-protovalidate")?, root().join("xtask/src/bench/protovalidate"));
    let (schema, include) = (sources.join("order.proto"), bench.corpus.join("protovalidate/proto"));
    scratch
        .generate_with("orders", |config| (config.schemas, config.include) = (vec![schema], vec![include.clone()]))?;
    scratch.add_program("validators", &sources.join("program.rs"), DEPENDENCIES)?;
    scratch.write("validators/build.rs", &read(sources.join("build_script.rs"))?)?;
    scratch.set_members(&["validators".to_owned()])?;

    // Both of the other libraries read protoc's descriptors, and prost-protovalidate also runs protoc when it is built.
    let protoc = cache::conda("protoc", &[], "libprotobuf=7.35")?.join("bin/protoc");
    let mut describe = Command::new(&protoc);
    describe.current_dir(&sources).args(["order.proto", "--include_imports", "-I.", "-I"]).arg(include);
    succeed(describe.arg("--descriptor_set_out").arg(scratch.folder.join("validators/order.binpb")))?;
    succeed(scratch.cargo(&["build", "--quiet", "--release", "--bin", "validators"]).env("PROTOC", protoc))?;
    print_timed_rows(&mut Command::new(scratch::target().join("release/validators")))
}
