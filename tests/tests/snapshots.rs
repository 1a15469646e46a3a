//! Compares generated code and diagnostics with the snapshots in tests/snapshots.
//!
//! Each directory there has some input files and a `snapshot.txt`. The lines of that file that start with `$ keelgen`
//! are run, and the rest is what they print and the Rust files that they write to `out/src`. To accept a change, set
//! `UPDATE_SNAPSHOTS=1` and run this test.

use std::fs;

use keelgen_support::document::find_files;
use keelgen_tests::{project, repository};

/// Runs the commands of a snapshot in a copy of its directory, and returns the new snapshot.
fn record(directory: &str, snapshot: &str) -> String {
    let (project, mut text) = (project!(), String::new());
    project.copy_as(directory, ".");
    for arguments in snapshot.lines().filter_map(|line| line.strip_prefix("$ keelgen ")) {
        let ran = project.keelgen(arguments);
        text += &format!("$ keelgen {arguments}\n{}{}[exit status {}]\n\n", ran.stdout, ran.stderr, ran.code);
    }
    assert!(!text.is_empty(), "the snapshot in {directory} has no command");
    let source = project.path("out/src");
    if source.is_dir() {
        for file in find_files(&source, &["rs"]).unwrap() {
            let name = file.strip_prefix(&source).unwrap().display();
            text += &format!("==> {name} <==\n{}\n", fs::read_to_string(&file).unwrap());
        }
    }
    text.trim_end().to_owned() + "\n"
}

#[test]
fn output_matches_the_snapshots() {
    let (mut count, mut changes) = (0, String::new());
    for entry in fs::read_dir(repository().join("tests/snapshots")).unwrap() {
        let directory = format!("tests/snapshots/{}", entry.unwrap().file_name().display());
        let file = repository().join(&directory).join("snapshot.txt");
        let expected = fs::read_to_string(&file).unwrap();
        let found = record(&directory, &expected);
        assert_eq!(found, record(&directory, &expected), "two runs in {directory} give different output");
        if std::env::var_os("UPDATE_SNAPSHOTS").is_some_and(|value| value == "1") {
            fs::write(file, found).unwrap();
        } else if found != expected {
            changes += &format!("{directory}:\n{}\n", diffy::create_patch(&expected, &found));
        }
        count += 1;
    }
    assert!(count > 0, "there are no snapshots");
    assert!(changes.is_empty(), "{changes}If this is intended, run the test again with UPDATE_SNAPSHOTS=1.");
}
