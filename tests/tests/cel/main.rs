//! Tests that CEL rules compiled to Rust agree with kube-apiserver's recorded results and with the run-time validator.

mod random;

use keelgen_tests::{Project, json_crd, project, repository, shipped};
use serde_json::{Value, json};

const CASES: &str = "codegen/admit/src/eval/cases";

fn fixture() -> Value {
    shipped(&format!("{CASES}/fixture.json")).parse().unwrap()
}

/// Creates a project and generates code for a CRD whose `spec` has the fixture's schema and these rules.
fn with_rules(name: &str, rules: Vec<Value>) -> Project {
    let mut spec = fixture()["schema"].take();
    spec["x-kubernetes-validations"] = rules.into();
    let project = project!();
    let support = repository().join("support");
    project.write("crd.json", json_crd("Sample", spec).to_string());
    project
        .keelgen(&format!("generate crd.json --out api --name {name} --bin --support {}", support.display()))
        .exits(0);
    project.cargo("api", "clippy -- -D warnings").exits(0);
    project
}

fn document(number: usize, spec: &Value) -> String {
    json!({"apiVersion": "example.com/v1", "kind": "Sample", "metadata": {"name": format!("sample-{number}")}, "spec": spec}).to_string()
}

fn messages(verdict: &Value) -> Vec<&str> {
    let errors = verdict["errors"].as_array().unwrap().iter();
    errors.map(|error| error["message"].as_str().unwrap().trim_start_matches("Invalid value: \"object\": ")).collect()
}

/// Two rules for inspecting an expression: one always fails and reports its value, and the other reports its error.
fn showing(label: &str, expression: &str) -> [Value; 2] {
    [
        json!({"rule": "false", "message": label, "messageExpression": format!("'{label} %s.'.format([{expression}\n])")}),
        json!({"rule": format!("type({expression}\n) != optional_type"), "message": label}),
    ]
}

#[test]
fn compiled_rules_give_the_recorded_answers_and_those_of_the_run_time_validator() {
    let files = ["documents", "language", "libraries", "strings"];
    let text = files.map(|name| shipped(&format!("{CASES}/{name}.txt"))).concat();
    let cases: Vec<_> =
        text.lines().filter_map(|line| line.split_once("  =>  ")).filter(|case| case.1 != "refused").collect();
    let recorded = cases.iter().enumerate().map(|(number, &(expression, answer))| {
        let label = format!("#{number}#");
        let [value, error] = showing(&label, expression);
        match answer {
            "true" | "false" => json!({"rule": expression, "message": label}),
            _ if answer.starts_with("error: ") => error,
            _ => value,
        }
    });
    let mut random = random::Rules(fastrand::Rng::with_seed(1));
    let invented: Vec<_> = (0..150).flat_map(|number| random.rules(&format!("random {number}"))).collect();
    let project = with_rules("cel-cases", recorded.chain(invented).collect());

    let full = fixture()["value"].take();
    project.write("full.json", document(0, &full));
    let verdict = project.cargo("api", "run -- full.json").exits(1).json_lines().remove(0);
    let found = messages(&verdict);
    assert!(cases.len() > 500);
    for (number, &(expression, answer)) in cases.iter().enumerate() {
        let label = format!("#{number}#");
        let message = found.iter().find(|message| message.contains(&label)).copied();
        let expected = match (answer, answer.strip_prefix("error: ")) {
            ("true", _) => None,
            ("false", _) => Some(label),
            (_, Some(error)) => Some(keelgen_support::cel::Error::new(error).describe(&label)),
            _ => Some(format!("{label} {answer}.")),
        };
        assert_eq!(message, expected.as_deref(), "{expression}");
    }

    // A third of the documents have no old object, so they are validated as creates.
    let [new, old] = [30, 20]
        .map(|count| (0..count).map(|number| document(number, &random.thinned(&full)) + "\n").collect::<String>());
    project.write("new.json", &new).write("old.json", old);
    let compiled = project.cargo("api", "run -- new.json --old old.json").exits(1).json_lines();
    let at_run_time =
        project.keelgen("validate --schema crd.json --format json new.json --old old.json").exits(1).json_lines();
    assert_eq!((compiled.len(), at_run_time.len()), (30, 30));
    for ((compiled, at_run_time), document) in compiled.iter().zip(&at_run_time).zip(new.lines()) {
        let (compiled, at_run_time) = (messages(compiled), messages(at_run_time));
        assert!(compiled.iter().any(|message| message.contains("random")));
        for (compiled, at_run_time) in compiled.iter().zip(&at_run_time) {
            assert_eq!(compiled, at_run_time, "{document}");
        }
        assert_eq!(compiled.len(), at_run_time.len());
    }
}
