//! Tests which files `keelgen generate` writes, checks and leaves alone.

use std::collections::BTreeMap;
use std::fs;

use keelgen_support::document::find_files;
use keelgen_tests::{Project, project, repository};

use crate::{crd, crd_of};

const GENERATE: &str = "generate crd.yaml --out out";
const CHECK: &str = "generate crd.yaml --out out --check";

fn generated() -> Project {
    let project = project!();
    project.write("crd.yaml", crd("Ship", "name: {type: string}")).keelgen(GENERATE).exits(0);
    project
}

fn contents(folder: &std::path::Path) -> BTreeMap<String, String> {
    let files = find_files(folder, &["rs", "toml", "json", "lock"]).unwrap().into_iter();
    files
        .map(|file| (file.strip_prefix(folder).unwrap().display().to_string(), fs::read_to_string(&file).unwrap()))
        .collect()
}

#[test]
fn the_committed_crates_are_restored_byte_for_byte() {
    let project = project!();
    project.copy("keelgen.toml").copy("schemas").copy("proto").copy("generated").copy("support/Cargo.toml");
    for entry in fs::read_dir(project.path("generated")).unwrap() {
        fs::remove_dir_all(entry.unwrap().path().join("src")).unwrap();
    }
    project.keelgen("generate --check").exits(1).says("is missing");
    project.keelgen("generate").exits(0);
    assert!(
        contents(&project.path("generated")) == contents(&repository().join("generated")),
        "run `cargo xtask codegen`"
    );
}

#[test]
fn check_names_stale_missing_and_orphaned_files_and_writes_nothing() {
    let project = generated();
    project.keelgen(CHECK).exits(0);
    project
        .write("out/src/mine.rs", "// mine\n")
        .write("out/src/lib.rs", project.read("out/src/lib.rs") + "// edited\n");
    fs::remove_file(project.path("out/src/example/v1/validate.rs")).unwrap();
    let before = contents(&project.path("out"));
    let ran = project.keelgen(CHECK).exits(1).says("lib.rs is stale").says("-// edited").says("validate.rs is missing");
    ran.says("mine.rs is orphaned").says("run `keelgen generate crd.yaml --out out`");
    assert_eq!(contents(&project.path("out")), before);
}

#[test]
fn check_distinguishes_a_new_generator_version_from_a_changed_schema() {
    let project = generated();
    let lock = project
        .read("out/keelgen.lock")
        .replace(&format!("generator = \"{}\"", env!("CARGO_PKG_VERSION")), "generator = \"0.0.1\"");
    project.write("out/keelgen.lock", lock).keelgen(CHECK).exits(1).says("keelgen 0.0.1 wrote the folder");
}

#[test]
fn an_unchanged_file_is_not_rewritten() {
    let project = generated();
    let modified = || fs::metadata(project.path("out/src/lib.rs")).unwrap().modified().unwrap();
    let before = modified();
    project
        .write("crd.yaml", crd("Ship", "name: {type: string, minLength: 1}"))
        .keelgen(GENERATE)
        .exits(0)
        .says("3 written");
    assert_eq!(modified(), before);
}

#[test]
fn a_new_field_adds_only_lines_about_itself() {
    let (project, file) = (project!(), "schemas/k0s/v1beta2.yaml");
    let generate = format!("generate {file} --out out");
    project.copy(file).keelgen(&generate).exits(0);
    let (schema, before) = (project.read(file), contents(&project.path("out")));

    let neighbour = schema.lines().find(|line| line.trim() == "serverNodePort:").unwrap();
    let field = "zebra: {type: string, default: z, pattern: '^z+$'}";
    let lines = format!("\n{}\n{neighbour}\n", neighbour.replace("serverNodePort:", field));
    project.write(file, schema.replacen(&format!("\n{neighbour}\n"), &lines, 1)).keelgen(&generate).exits(0);

    let after = contents(&project.path("out"));
    let changed = after.iter().filter(|(name, text)| before.get(*name) != Some(text) && name.ends_with("/mod.rs"));
    assert_eq!(changed.count(), 1, "only the module that declares the struct should change");
    for (name, text) in &after {
        let patch = diffy::DiffOptions::new().set_context_len(2).create_patch(&before[name], text).to_string();
        for hunk in patch.split("\n@@ ").skip(1) {
            assert!(hunk.to_lowercase().contains("zebra") && !hunk.contains("\n-"), "{name}:\n{hunk}");
        }
    }
}

#[test]
fn only_what_keelgen_wrote_is_removed() {
    let project = generated();
    project.write("out/src/mine.rs", "// mine\n").write("outside.txt", "mine").write("out/notes.txt", "mine");
    project.write(
        "out/keelgen.lock",
        project.read("out/keelgen.lock").replace("files = [", "files = [\"../outside.txt\", \"notes.txt\","),
    );
    project.write("crd.yaml", crd_of("example.com", "v2", "Ship", "")).keelgen(GENERATE).exits(0);
    assert!(!project.path("out/src/example/v1").exists());
    assert!(["out/src/mine.rs", "outside.txt", "out/notes.txt"].iter().all(|file| project.path(file).exists()));
}

#[test]
fn the_crds_in_a_generated_crate_are_not_read_as_schemas() {
    let project = generated();
    project
        .write("crd.yaml", crd("Ship", "size: {type: integer}"))
        .copy_as("tests/fixtures/settings/oven.yaml", "more/src/crds/oven.yaml");
    project.keelgen("diff . .").exits(0);
    project.keelgen("generate . --out out").exits(0);
    assert!(project.read("out/src/example/v1/mod.rs").contains("size") && project.path("out/src/bakery").exists());
}

#[test]
fn an_empty_lock_file_is_reported() {
    generated().write("out/keelgen.lock", "").keelgen(GENERATE).exits(2).says("fix it, or delete it");
}

#[test]
fn no_crate_is_written_into_the_folder_of_another() {
    for outs in [["a", "./a/"], ["a", "a/support"], ["a/b", "c/../a"]] {
        let project = project!();
        let config = outs.map(|out| format!("[[crate]]\nout = '{out}'\nschemas = ['crd.yaml']\n")).concat();
        project.write("keelgen.toml", config).write("crd.yaml", crd("Ship", ""));
        project.keelgen("generate").exits(2).says("overlaps the `out` of an earlier");
        assert!(!project.path("a").exists());
    }
}

#[test]
fn user_files_are_never_overwritten() {
    let project = project!();
    project.write("crd.yaml", crd("Ship", "")).write("out/Cargo.toml", "[package]\n");
    project.keelgen(GENERATE).exits(2).says("Cargo.toml is in the way");
    assert_eq!(contents(&project.path("out")).into_keys().collect::<Vec<_>>(), ["Cargo.toml"]);
}

#[test]
fn a_copy_of_a_generated_file_is_not_removed() {
    let project = generated();
    project.write("out/src/copy.rs", project.read("out/src/lib.rs")).keelgen(GENERATE).exits(0).says("0 removed");
}

#[test]
#[cfg(unix)]
fn symlinks_are_never_followed_or_replaced() {
    let linked = |path: &str, version: &str| {
        let project = generated();
        fs::rename(project.path(path), project.path("elsewhere")).unwrap();
        std::os::unix::fs::symlink(project.path("elsewhere"), project.path(path)).unwrap();
        let state = || {
            (
                fs::read(project.path("elsewhere")).ok(),
                contents(&project.path(""))
                    .into_iter()
                    .filter(|(it, _)| it.starts_with("elsewhere/"))
                    .collect::<Vec<_>>(),
            )
        };
        let before = state();
        let ran = project.write("crd.yaml", crd_of("example.com", version, "Ship", "")).keelgen(GENERATE);
        assert!(state() == before && project.path(path).is_symlink(), "{path}");
        ran
    };
    linked("out/src/example", "v1").exits(2).says("src/example is in the way");
    linked("out/src/example/v1/mod.rs", "v1").exits(2).says("mod.rs is in the way");
    linked("out/src/example/v1", "v2").exits(0).says("0 removed");
    linked("out/src/example/v1/mod.rs", "v2").exits(0);
}

#[test]
fn one_blocked_file_leaves_every_crate_unchanged() {
    let project = project!();
    let config = ["a", "b"].map(|out| format!("[[crate]]\nout = '{out}'\nschemas = ['crd.yaml']\n")).concat();
    project.write("keelgen.toml", config).write("crd.yaml", crd("Ship", "")).keelgen("generate").exits(0);
    fs::remove_file(project.path("b/src/example/v1/shapes.rs")).unwrap();
    project.write("b/src/example/v1/shapes.rs/mine", "").write("crd.yaml", crd("Ship", "name: {type: string}"));
    let before = contents(&project.path(""));
    project.keelgen("generate").exits(2).says("shapes.rs is in the way");
    assert_eq!(contents(&project.path("")), before);
}

#[test]
fn a_broken_schema_leaves_the_old_output_unchanged() {
    let project = generated();
    let before = contents(&project.path("out"));
    project.write("crd.yaml", crd("Ship", "name: {type: text}")).keelgen(GENERATE).exits(2).says("crd.yaml:18:");
    assert_eq!(contents(&project.path("out")), before);
}

#[test]
fn schema_names_cannot_escape_the_output_folder() {
    let project = project!();
    project
        .write("crd.yaml", crd_of("../../x", "../y", "../Z", ""))
        .keelgen("generate crd.yaml --out a/b/out")
        .exits(0);
    assert!(contents(&project.path("")).keys().all(|file| file.starts_with("a/b/out/")));
}

#[test]
fn the_order_and_the_syntax_of_a_schema_change_nothing() {
    let (yaml, other) = (project!(), project!());
    yaml.write("crd.yaml", crd("Ship", "a: {type: string}, b: {type: integer, minimum: 1}")).keelgen(GENERATE).exits(0);
    let reordered =
        crd("Ship", r#""b": {"minimum": 1, "type": "integer"}, "a": {"type": "string"}"#).replace('\n', "\r\n");
    other.keelgen_with_input("generate - --out out", &format!("\u{feff}{reordered}")).exits(0);
    assert_eq!(contents(&yaml.path("out")), contents(&other.path("out")));
}

#[test]
fn a_run_fails_if_a_concurrent_run_wrote_different_output() {
    let project = project!();
    let output = |group: &str| {
        let mut config = keelgen_emit::Crate::default();
        config.schemas = vec![project.write("crd.yaml", crd_of(group, "v1", "Ship", "")).path("crd.yaml")];
        config.out = project.path("out");
        keelgen_emit::generate(&config).unwrap()
    };
    let [first, same, other] = ["a.example.com", "a.example.com", "b.example.com"].map(output);
    std::thread::scope(|scope| {
        for run in [&first, &same] {
            scope.spawn(|| run.write().unwrap());
        }
    });
    assert!(other.write().unwrap_err().to_string().contains("another run of keelgen"));
    assert!(first.check("").unwrap().is_empty());
}

#[test]
#[cfg(unix)]
fn the_next_run_cleans_up_after_a_killed_run() {
    let project = project!();
    project.write("crd.yaml", crd("Ship", ""));
    // Some files of the copy of support exceed this size limit, so writing one kills the process.
    let script = format!("ulimit -c 0; ulimit -f 10; {} {GENERATE}; exit 0", env!("CARGO_BIN_EXE_keelgen-under-test"));
    project.run(std::process::Command::new("sh").args(["-c", &script]), "").exits(0);
    project.keelgen(CHECK).exits(1).says("is left from a run that has not finished");
    project.keelgen(GENERATE).exits(0);
    let mut names: Vec<_> =
        fs::read_dir(project.path("out")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, ["Cargo.toml", "keelgen.lock", "rustfmt.toml", "src", "support"]);
}
