//! Runs the commands shown in the README and the docs.
//!
//! Each page runs in its own folder, with copies of the repository files that its commands name. A command must exit
//! with 0, unless its comment starts with `exits 1` or `exits 2`. In a `console` block, it must also print the output
//! shown.

use std::fs;
use std::path::PathBuf;

use keelgen_support::document::find_files;
use keelgen_tests::{Project, project, repository, shipped};

/// The keelgen.toml for commands that name no file.
const SETTINGS: &str = "[[crate]]\nname = \"own\"\nout = \"own\"\nschemas = [\"examples/widgets/crds\"]\n";

/// Other commands that the docs pipe into keelgen, each with a file that mocks its output.
const MOCKS: [(&str, &str); 1] = [("kubectl get crd", "examples/widgets/crds/widget.yaml")];

struct Example {
    line: String,
    output: Option<String>,
}

fn examples(page: &str) -> Vec<Example> {
    let mut examples = Vec::new();
    for block in page.replace("\\\n", "").split("\n```").skip(1).step_by(2) {
        match block.split_once('\n') {
            Some(("sh", lines)) => examples.extend(lines.lines().map(|it| Example { line: it.into(), output: None })),
            Some(("console", session)) => {
                for part in format!("\n{session}").split("\n$ ").skip(1) {
                    let (line, output) = part.split_once('\n').unwrap_or((part, ""));
                    examples.push(Example { line: line.into(), output: Some(output.into()) });
                }
            }
            _ => {}
        }
    }
    examples
}

fn folder() -> Project {
    let project = project!();
    project.write("keelgen.toml", SETTINGS).copy("examples/widgets/crds");
    for arguments in ["init -q", "add -A", "commit -qm base", "update-ref refs/remotes/origin/main HEAD"] {
        project.git(arguments);
    }
    project
}

/// Copies a command's input files into the project, including the file in `GROUP/VERSION/KIND=FILE`.
fn copy_inputs(project: &Project, arguments: &str) {
    // Other paths may be output left in the checkout by someone who ran the examples.
    let is_shipped = |path: &str| ["examples/", "proto/", "schemas/"].iter().any(|folder| path.starts_with(folder));
    let paths = arguments.split_whitespace().filter_map(|word| word.rsplit('=').next());
    for path in paths.filter(|path| is_shipped(path) && repository().join(path).exists()) {
        project.copy(path.trim_end_matches('/'));
    }
}

/// Runs the keelgen commands of one line, and returns how many there were.
fn run(project: &Project, Example { line, output }: &Example) -> Result<usize, String> {
    let (command, comment) = line.split_once(" # ").unwrap_or((line, ""));
    let (pipeline, target) = command.split_once(" > ").map_or((command, None), |(left, right)| (left, Some(right)));
    let expected = comment.strip_prefix("exits ").and_then(|rest| rest.get(..1)?.parse().ok()).unwrap_or(0);
    let (mut piped, mut count) = (Some(String::new()), 0);
    for stage in pipeline.split(" | ").map(str::trim) {
        let Some(arguments) = stage.strip_prefix("keelgen ") else {
            if stage.split_whitespace().any(|word| word == "keelgen") {
                return Err("keelgen must start its command, or this test cannot run it".into());
            }
            let mock = MOCKS.iter().find(|(start, _)| stage.starts_with(start));
            piped = mock.map(|(_, file)| shipped(file));
            continue;
        };
        copy_inputs(project, arguments);
        let ran = project
            .keelgen_with_input(arguments, &piped.ok_or("there is no mock for the command that is piped into it")?);
        let printed = if ran.stdout.is_empty() { &ran.stderr } else { &ran.stdout };
        let prints_as_shown = output.as_ref().is_none_or(|output| printed.trim_end() == output.trim_end());
        if ran.code != expected || !prints_as_shown {
            return Err(format!("it exits with {}, and prints:\n{}{}", ran.code, ran.stdout, ran.stderr));
        }
        (piped, count) = (Some(ran.stdout), count + 1);
    }
    if let Some((target, text)) = target.zip(piped) {
        project.write(target.trim(), text);
    }
    Ok(count)
}

fn pages() -> impl Iterator<Item = PathBuf> {
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.chain([repository().join("README.md")])
}

/// The doctests compile the other Rust examples. These need kube-rs or tonic, so the example programs compile them.
#[test]
fn every_ignored_rust_example_is_an_excerpt_from_an_example_program() {
    let unindented = |text: &str| Vec::from_iter(text.lines().map(str::trim)).join("\n");
    let folders = ["examples/operator/src", "examples/grpc"];
    let files = folders.map(|folder| find_files(&repository().join(folder), &["rs"]).unwrap()).concat();
    let code: String = files.iter().map(|file| unindented(&fs::read_to_string(file).unwrap())).collect();
    let mut count = 0;
    for page in pages() {
        for block in fs::read_to_string(&page).unwrap().split("```rust,ignore\n").skip(1) {
            let example = block.split("```").next().unwrap();
            assert!(code.contains(&unindented(example)), "{}:\n{example}", page.display());
            count += 1;
        }
    }
    assert!(count > 0, "no example was found");
}

#[test]
fn every_command_of_the_docs_runs() {
    let (mut count, mut failures) = (0, Vec::new());
    for page in pages() {
        let project = folder();
        for example in examples(&fs::read_to_string(&page).unwrap()) {
            match run(&project, &example) {
                Ok(commands) => count += commands,
                Err(why) => failures.push(format!("{}: `{}`: {why}", page.display(), example.line)),
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
    assert!(count >= 20, "only {count} commands were found");
}

#[test]
fn a_command_that_contradicts_its_page_is_detected() {
    let project = folder();
    let passes = |page: &str| examples(page).iter().all(|example| run(&project, example) == Ok(1));
    let breaking = "keelgen diff examples/widgets/crds \\\n  examples/widgets/tighter-crd.yaml";
    assert!(passes(&format!("\n```sh\n{breaking} # exits 1\n```")));
    assert!(!passes(&format!("\n```sh\n{breaking}\n```")));
    assert!(!passes(&format!("\n```console\n$ {breaking} # exits 1\nno change\n```")));
    let output = project.keelgen("diff examples/widgets/crds examples/widgets/tighter-crd.yaml").stdout;
    assert!(passes(&format!("\n```console\n$ {breaking} # exits 1\n{output}```")));
    assert!(!passes(&format!("\n```console\n$ {breaking}\n{output}```")));
    assert!(!passes("\n```sh\nkeelgen validate missing.yaml\n```"));
}
