//! Compares generated code with other protobuf implementations, using the conformance runner's protocol.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::install::Installed;
use crate::conformance::drift::tool;
use crate::process::Run;
use crate::scratch::{Scratch, target};
use crate::{root, succeed};

/// This folder, relative to the repository's root.
const HERE: &str = "xtask/src/conformance/proto";

/// The message types for which Python generates random values.
const RANDOM: [&str; 4] =
    ["aksnodeconfig.v1.Configuration", "every.v1.Everything", "every.legacy.Legacy", "every.edition.Modern"];

/// A program that converts messages between JSON and the binary form, with generated code.
pub(super) struct Testee {
    program: PathBuf,
    /// The descriptors of its messages.
    descriptors: PathBuf,
}

impl Testee {
    pub fn build(installed: &Installed) -> Result<Self> {
        let (scratch, runner) = (Scratch::new("proto-testee")?, installed.runner.join("include"));
        let mut schemas = vec![
            root().join("proto"),
            root().join("tests/fixtures/proto/every"),
            runner.join("conformance/conformance.proto"),
            runner.join("google/protobuf/test_messages_proto3.proto"),
        ];
        let descriptors = scratch.folder.join("descriptors.binpb");
        // buf compiles the edition file for Python, so that our translation of it is checked too.
        let edition = root().join("tests/fixtures/proto/edition");
        let of_edition =
            tool("buf")?.args(["build", "--as-file-descriptor-set", "--output", "-"]).arg(&edition).bytes(b"")?;
        fs::write(&descriptors, [super::descriptors(&schemas)?, of_edition].concat())?;
        schemas.push(edition);
        schemas.extend(
            ["proto3_editions", "edition2023"]
                .map(|it| runner.join(format!("google/protobuf/test_messages_{it}.proto"))),
        );

        let rules = vec![root().join("tests/fixtures/proto/rules.yaml")];
        scratch.generate_with("messages", |config| (config.schemas, config.rules) = (schemas, rules))?;
        scratch.add_program(
            "testee",
            &root().join(HERE).join("testee.rs"),
            r#"messages = { path = "../messages" }"#,
        )?;
        scratch.set_members(&["messages".to_owned(), "testee".to_owned()])?;
        succeed(&mut scratch.cargo(&["build", "--quiet", "--package", "testee"]))?;
        succeed(&mut scratch.cargo(&["clippy", "--quiet", "--workspace", "--", "-D", "warnings"]))?;
        Ok(Self { program: target().join("debug/testee"), descriptors })
    }

    pub fn against_python(&self, installed: &Installed) -> Result<()> {
        let mut python = Command::new("python3");
        python.env("PYTHONPATH", &installed.python).arg(root().join(HERE).join("round_trip.py"));
        succeed(python.arg(&self.program).arg(&self.descriptors).args(RANDOM))
    }

    /// The runner fails if a test fails that is not in failures.txt, or if a listed test passes.
    pub fn against_runner(&self, installed: &Installed) -> Result<()> {
        let system = installed.runner_libraries.join("x86_64-conda-linux-gnu/sysroot/lib64");
        let mut runner = Command::new(system.join("ld-linux-x86-64.so.2"));
        runner.arg("--library-path").arg(std::env::join_paths([&system, &installed.runner_libraries.join("lib")])?);
        runner.arg(installed.runner.join("bin/conformance_test_runner-linux-x64")).arg("--enforce_recommended");
        runner.args(["--maximum_edition", "2023"]);
        runner.arg("--failure_list").arg(root().join(HERE).join("failures.txt")).arg("--output_dir").arg(target());
        let output = runner.arg(&self.program).output().context("can't start the conformance runner")?;
        let log = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{log}\nthe conformance runner ended with {}", output.status);
        // The first suite covers binary and JSON. The second covers the text format, and is skipped.
        let summary = log.lines().find_map(|line| line.strip_prefix("CONFORMANCE SUITE PASSED: "));
        let summary = summary.filter(|it| !it.starts_with("0 ")).with_context(|| format!("{log}\nno test was run"))?;
        println!("protobuf's conformance runner, on binary and JSON of proto3 and edition 2023: {summary}");
        Ok(())
    }
}
