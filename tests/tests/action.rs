//! Runs the scripts of the GitHub action, with the variables that a runner would set.

#![cfg(unix)]

use std::path::Path;
use std::process::Command;

use keelgen_tests::{Project, Ran, crd, project, repository};

fn widget(maximum: usize) -> String {
    crd("Widget", &format!("size: {{type: integer, maximum: {maximum}}}"))
}

/// Runs a script in `project`. The runner's own files are in `runner`.
fn run(script: &str, project: &Project, runner: &Project, variables: &[(&str, &str)]) -> Ran {
    _ = std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_keelgen-under-test"), runner.path("keelgen"));
    let mut bash = Command::new("bash");
    bash.env_clear().env("PATH", format!("{}:{}", runner.path("").display(), std::env::var("PATH").unwrap()));
    for name in ["GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STEP_SUMMARY"] {
        bash.env(name, runner.write(name, "").path(name));
    }
    project.run(bash.envs(variables.iter().copied()).arg(repository().join("action").join(script)), "")
}

/// A shallow clone of the branch `topic`, whose last commit has this limit. The branch `main` has 10.
fn checkout(maximum: usize, regenerates: bool) -> [Project; 2] {
    let (origin, clone) = (project!(), project!());
    origin.git("init -q -b main");
    origin.write("keelgen.toml", "[[crate]]\nout = 'api'\nschemas = ['widget.yaml']\n");
    origin.write("widget.yaml", widget(10)).keelgen("generate").exits(0);
    origin.commit();
    origin.git("checkout -q -b topic");
    origin.write("widget.yaml", widget(maximum));
    if regenerates {
        origin.keelgen("generate").exits(0);
    }
    origin.commit();
    clone.git(&format!("clone -q --depth 1 --branch topic file://{} .", origin.path("").display()));
    [origin, clone]
}

#[test]
fn a_breaking_change_fails_with_an_annotation_and_a_summary() {
    let ([_origin, clone], runner) = (checkout(5, true), project!());
    run("check.sh", &clone, &runner, &[("GITHUB_BASE_REF", "main")])
        .exits(1)
        .prints("::error file=widget.yaml,line=18");
    assert!(runner.read("GITHUB_STEP_SUMMARY").contains("| `widgets.example.com` | 1 | 1 |"));

    run("check.sh", &clone, &runner, &[("GITHUB_BASE_REF", "main"), ("FAIL_ON", "compile")]).exits(0);
    run("check.sh", &clone, &runner, &[("BEFORE", &"0".repeat(40))]).exits(1);
    run("check.sh", &clone, &runner, &[("BASE", "HEAD"), ("GITHUB_BASE_REF", "main")]).exits(0);
    run("check.sh", &clone, &runner, &[("BASE", "$(touch ran)")]).exits(2);
    assert!(!clone.path("ran").exists());
}

#[test]
fn stale_code_fails_and_the_summary_is_still_written() {
    let ([_origin, clone], runner) = (checkout(20, false), project!());
    run("check.sh", &clone, &runner, &[("GITHUB_BASE_REF", "main")]).exits(1).prints("::error::The generated code");
    let summary = runner.read("GITHUB_STEP_SUMMARY");
    assert!(summary.contains("out of date") && summary.contains("bound-relaxed"), "{summary}");
}

#[test]
fn the_cache_key_follows_the_source_code() {
    let (action, runner) = (project!(), project!());
    let key = |source: &str| {
        let folder = action.write("cli/main.rs", source).path("");
        let system = [("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64"), ("RUNNER_TEMP", "temporary")];
        run(
            "locate.sh",
            &action,
            &runner,
            &[&system[..], &[("GITHUB_ACTION_PATH", folder.to_str().unwrap())]].concat(),
        )
        .exits(0);
        runner.read("GITHUB_OUTPUT")
    };
    assert!(key("one") == key("one") && key("one") != key("two"));
    assert_eq!(Path::new(runner.read("GITHUB_PATH").trim()), Path::new("temporary/keelgen/bin"));
}
