//! Tests that `keelgen diff` reads a git revision as it would be checked out, in any repository layout.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use keelgen_tests::{Project, json_crd, project, shipped};
use serde_json::json;

const KEELGEN: &str = env!("CARGO_BIN_EXE_keelgen-under-test");
const TIGHTENED: [&str; 1] = ["bound-tightened v1:$.spec.size"];

fn crd(kind: &str, maximum: u32) -> String {
    let size = json!({"type": "integer", "maximum": maximum});
    format!("{:#}", json_crd(kind, json!({"type": "object", "properties": {"size": size}})))
}

/// A repository that has committed a Kiln with a `maximum` of 12 at `path`.
fn repository(path: &str) -> Project {
    let project = project!();
    project.git("init -q -b main");
    project.write(path, crd("Kiln", 12)).commit();
    project
}

fn findings(project: &Project, arguments: &str) -> Vec<String> {
    project.keelgen(&format!("diff {arguments} --format json --fail-on never")).exits(0).findings()
}

fn shell(project: &Project, script: &str) -> keelgen_tests::Ran {
    project.run(Command::new("sh").args(["-c", script]).env("KEELGEN", KEELGEN), "")
}

#[test]
fn a_filtered_file_is_read_as_a_checkout_has_it() {
    let project = project!();
    project.git("init -q -b main");
    let filter = "[filter \"swap\"]\nclean = tr a-z b-za\nsmudge = tr b-za a-z\n";
    project.write(".git/config", project.read(".git/config") + filter).write(".gitattributes", "*.yaml filter=swap\n");
    project.write("crds/kiln.yaml", crd("Kiln", 12)).commit();
    project.write("crds/kiln.yaml", crd("Kiln", 6));
    assert_eq!(findings(&project, "--base main crds"), TIGHTENED);
    assert_eq!(findings(&project, "main:crds crds"), TIGHTENED);

    project.write(".git/config", project.read(".git/config").replace("tr b-za a-z", "false"));
    project.keelgen("diff --base main crds").exits(2).says("filter");
}

#[test]
fn a_git_lfs_pointer_is_rejected() {
    let project = repository("crds/kiln.yaml");
    project.write("crds/wheel.yaml", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n").commit();
    project.keelgen("validate crds").exits(2).says("git lfs pull");
    project.write("crds/wheel.yaml", crd("Wheel", 1)).keelgen("diff --base main crds").exits(2).says("Git LFS");
}

#[test]
fn a_hook_in_a_linked_worktree_may_change_directory() {
    let project = repository("operator/crds/kiln.yaml");
    project.git("worktree add -q linked");
    project.write("linked/operator/crds/kiln.yaml", crd("Kiln", 6));
    let hook = "export GIT_DIR=$PWD/.git/worktrees/linked; cd linked/operator && $KEELGEN diff --base HEAD crds";
    shell(&project, hook).exits(1).prints("bound-tightened");
}

#[test]
fn a_repository_set_by_git_dir_is_found() {
    let project = repository("tree/crds/kiln.yaml");
    fs::rename(project.path(".git"), project.path("store")).unwrap();
    project.write("tree/crds/kiln.yaml", crd("Kiln", 6));
    let script = "export GIT_DIR=$PWD/store GIT_WORK_TREE=$PWD; cd tree && $KEELGEN diff --base main crds";
    shell(&project, script).exits(1).prints("bound-tightened");
}

#[test]
fn a_moved_folder_is_compared_with_its_old_location() {
    let project = repository("old/kiln.yaml");
    project.write("old/wheel.yaml", "apiVersion: v1\n---\n".to_owned() + &crd("Wheel", 1).replace('\n', ""));
    project.write("old/kustomization.yaml", "resources: []").write("old/glaze.json", r#"{"type": "string"}"#);
    project.write("old/pot.proto", "syntax = 'proto3'; package a.v1; message Pot { int32 size = 1; }").commit();
    project.write("extras/brush.yaml", crd("Brush", 1));
    assert_eq!(findings(&project, "--base main extras"), ["version-added v1"]);

    fs::rename(project.path("old"), project.path("new")).unwrap();
    assert_eq!(findings(&project, "--base main new"), [""; 0]);
    fs::remove_file(project.path("new/wheel.yaml")).unwrap();
    fs::remove_file(project.path("new/kiln.yaml")).unwrap();
    project.write("new/renamed.yaml", crd("Kiln", 6)).write("new/glaze.json", r#"{"type": "integer"}"#);
    project.write("new/pot.proto", "syntax = 'proto3'; package a.v1; message Pot {}");
    let expected = ["proto-field-removed a.v1.Pot.size", "type-changed $", TIGHTENED[0], "version-removed v1"];
    assert_eq!(findings(&project, "--base main new"), expected);
    project.git("add -A");
    assert_eq!(findings(&project, "--base main new"), expected);
}

#[test]
fn a_file_that_is_moved_into_a_folder_keeps_its_history() {
    let project = repository("staging/kiln.yaml");
    project.write("crds/wheel.yaml", crd("Wheel", 1)).write("staging/brush.yaml", crd("Brush", 1)).commit();
    project.git("mv staging/kiln.yaml crds");
    project.write("crds/kiln.yaml", crd("Kiln", 6));
    assert_eq!(findings(&project, "--base main crds"), TIGHTENED);
}

#[test]
fn a_moved_project_is_read_through_its_old_settings() {
    let project = repository("old/definitions/kiln.yaml");
    project.write("old/keelgen.toml", "[[crate]]\nout = 'api'\nschemas = ['definitions']\n").commit();
    project.git("mv old new");
    project.write("new/definitions/kiln.yaml", crd("Kiln", 6));
    assert_eq!(findings(&project, "--base main --config new/keelgen.toml"), TIGHTENED);
}

#[test]
fn a_submodule_is_read_at_the_commit_that_the_revision_records() {
    let (vendor, project) = (repository("kiln.yaml"), project!());
    vendor.write("kiln.yaml", crd("Kiln", 6)).commit();
    project.git("init -q -b main");
    project.git(&format!("-c protocol.file.allow=always submodule add -q {} crds/vendor", vendor.path("").display()));
    project.git("-C crds/vendor checkout -q main~1");
    project.write("crds/wheel.yaml", crd("Wheel", 1)).commit();
    assert_eq!(findings(&project, "--base main crds"), [""; 0]);
    project.git("-C crds/vendor checkout -q main");
    for sides in ["--base main crds", "--base main crds/vendor", "main:crds crds"] {
        assert_eq!(findings(&project, sides), TIGHTENED, "{sides}");
    }

    project.commit();
    project.git("submodule deinit --quiet --force crds/vendor");
    assert_eq!(findings(&project, "--base main crds"), [""; 0]);
    project.keelgen("diff --base main~1 crds").exits(2).says("submodule crds/vendor has changed");
}

#[test]
fn tracked_and_untracked_symlinks_are_followed() {
    let project = repository("config/crds/kiln.yaml");
    symlink("config/crds", project.path("tracked")).unwrap();
    symlink("..", project.path("config/crds/up")).unwrap();
    project.commit();
    symlink(project.path("config/crds"), project.path("untracked")).unwrap();
    project.write("config/crds/kiln.yaml", crd("Kiln", 6));
    for sides in ["--base main tracked", "--base main untracked", "main:tracked tracked", "--base main tracked/../crds"]
    {
        assert_eq!(findings(&project, sides), TIGHTENED, "{sides}");
    }
}

#[test]
fn a_path_that_git_does_not_track_is_not_compared_with_itself() {
    let (project, elsewhere) = (repository("crds/kiln.yaml"), project!());
    let outside = elsewhere.write("kiln.yaml", crd("Kiln", 6)).path("kiln.yaml");
    project.keelgen(&format!("diff --base main {}", outside.display())).exits(2).says("outside the repository");
    project.write(".gitignore", "build\n").write("build/kiln.yaml", crd("Kiln", 6));
    project.keelgen("diff --base main build").exits(2).says("build is ignored by git");
    project.write("keelgen.toml", "[[crate]]\nout = 'api'\nschemas = ['build']\n").commit();
    project.keelgen("diff --base main").exits(0).says("git can't tell whether its schemas have changed");
    project.keelgen("diff --base main --rules rules.yaml").exits(2).says("--rules does not apply");
}

#[test]
fn annotation_paths_are_relative_to_the_repository_root() {
    let project = repository("operator/crds/kiln.yaml");
    project.write("operator/crds/kiln.yaml", crd("Kiln", 6));
    project
        .write("operator/big.yaml", "{apiVersion: example.com/v1, kind: Kiln, metadata: {name: a}, spec: {size: 7}}");
    for (command, file) in [
        ("diff --base main crds", "operator/crds/kiln.yaml"),
        ("validate ./big.yaml --schema crds", "operator/big.yaml"),
        ("validate $PWD/big.yaml --schema crds", "operator/big.yaml"),
    ] {
        let report = |format| shell(&project, &format!("cd operator && $KEELGEN {command} --format {format}")).exits(1);
        assert!(report("github").stdout.starts_with(&format!("::error file={file},")), "{command}");
        let log = report("sarif").json();
        assert_eq!(log["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], file);
    }
}

#[test]
fn the_pre_commit_hook_runs_for_a_commit_that_only_deletes() {
    let hooks = keelgen_support::document::Source::new("hooks", shipped(".pre-commit-hooks.yaml"));
    assert_eq!(hooks.documents().next().unwrap().unwrap().value[0]["always_run"], true);
}
