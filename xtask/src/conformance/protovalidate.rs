//! Runs protovalidate's conformance cases through the run-time validator and through generated code.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use keelgen_model::proto::Protos;
use keelgen_model::proto::prost_reflect::{DynamicMessage, SerializeOptions};
use keelgen_support::{Cause, Options, Parse};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::process::Run;
use crate::scratch::{Scratch, target};
use crate::{all_of, succeed};

/// The time for cases that give none.
const ANY_TIME: &str = "2030-01-01T00:00:00Z";

#[derive(Deserialize)]
struct Case {
    suite: String,
    name: String,
    #[serde(rename = "type")]
    message: String,
    binary: String,
    json: Option<Value>,
    now: Option<String>,
    expected: Value,
}

impl Case {
    fn now(&self) -> &str {
        self.now.as_deref().unwrap_or(ANY_TIME)
    }

    /// The one key of a `TestResult`.
    fn outcome(&self) -> &str {
        self.expected.as_object().and_then(|result| result.keys().next()).map_or("", String::as_str)
    }

    fn violations(&self) -> &[Value] {
        self.expected["validation_error"]["violations"].as_array().map_or(&[], Vec::as_slice)
    }
}

/// The outcome of a validation, given whether each of its errors is a violation.
fn outcome(errors: &[bool]) -> &'static str {
    match errors {
        [] => "success",
        _ if errors.contains(&false) => "runtime_error",
        _ => "validation_error",
    }
}

pub(super) fn run(corpus: &Path, compiles: bool) -> Result<()> {
    let folder = corpus.join("protovalidate");
    let protos = super::load(&[folder.join("proto")])?.protos.context("the corpus has no .proto file")?;
    let text = Command::new("gzip").arg("-dc").arg(folder.join("cases.jsonl.gz")).text()?;
    let cases = text.lines().map(serde_json::from_str).collect::<Result<Vec<Case>, _>>()?;
    let tables = protos.tables();
    let is_refused = |case: &&Case| !protos.validation.refusals(tables.reachable([case.message.as_str()])).is_empty();
    let (refused, cases): (Vec<_>, Vec<_>) = cases.iter().partition(is_refused);
    let refusals = refused
        .iter()
        .map(|case| (*case, (case.outcome() != "compilation_error").then(|| "it does not compile".to_owned())));
    all_of([
        summarise("rules that do not compile", refusals.collect()),
        at_run_time(&protos, &cases),
        if compiles { generated(&folder.join("proto"), &protos, &cases) } else { Ok(()) },
    ])
}

fn summarise(what: &str, results: Vec<(&Case, Option<String>)>) -> Result<()> {
    let describe =
        |(case, fault): &(&Case, Option<String>)| Some(format!("{} {}: {}", case.suite, case.name, fault.as_ref()?));
    let faults: Vec<_> = results.iter().filter_map(describe).collect();
    println!("protovalidate, {what}: {} of {} cases are right", results.len() - faults.len(), results.len());
    ensure!(!results.is_empty() && faults.is_empty(), "protovalidate, {what}:\n{}", faults.join("\n"));
    Ok(())
}

fn at_run_time(protos: &Protos, cases: &[&Case]) -> Result<()> {
    let (validator, mut results) = (keelgen_admit::messages(protos, &[]), Vec::new());
    for (case, document) in cases.iter().filter_map(|case| Some((*case, case.json.clone()?))) {
        let report = validator.admit_as(&case.message, document, &Options::default().at(case.now().to_time()?)).report;
        let id = |cause: &Cause| if let Cause::Violation(it) = cause { Some(it.rule_id.clone()) } else { None };
        let ids: Vec<_> = report.errors.iter().map(|error| id(&error.cause)).collect();
        let mut ours: Vec<_> = ids.iter().flatten().map(String::as_str).collect();
        let mut theirs: Vec<_> = case.violations().iter().filter_map(|it| it["rule_id"].as_str()).collect();
        ours.sort_unstable();
        theirs.sort_unstable();
        let is_right =
            outcome(&ids.iter().map(Option::is_some).collect::<Vec<_>>()) == case.outcome() && ours == theirs;
        results.push((case, (!is_right).then(|| format!("expected {} {theirs:?}, but got: {report}", case.outcome()))));
    }
    summarise("outcomes and rule ids at run time", results)
}

fn generated(schemas: &Path, protos: &Protos, cases: &[&Case]) -> Result<()> {
    // The well-known types are prost's, and so have no `validate`.
    let cases: Vec<_> = cases.iter().copied().filter(|case| !case.message.starts_with("google.protobuf.")).collect();
    let (scratch, messages) =
        (Scratch::new("protovalidate")?, BTreeSet::from_iter(cases.iter().map(|it| it.message.clone())));
    scratch.generate_with("cases", |config| {
        (config.schemas, config.messages) = (vec![schemas.into()], Vec::from_iter(messages.clone()))
    })?;
    let arm = |name: &String| format!("{name:?} => validate::<cases::{}>,\n", keelgen_emit::outline::proto_type(name));
    let source = crate::read("xtask/src/conformance/protovalidate_runner.rs.in")?;
    scratch.write("runner/main.rs", &source.replace("ARMS", &messages.iter().map(arm).collect::<String>()))?;
    scratch.add_program("runner", Path::new("main.rs"), "cases = { path = \"../cases\" }\nserde_json = \"1\"")?;
    scratch.set_members(&["cases".to_owned(), "runner".to_owned()])?;
    succeed(&mut scratch.cargo(&["build", "--quiet", "--package", "runner"]))?;
    succeed(&mut scratch.cargo(&["clippy", "--quiet", "--package", "cases", "--", "-D", "warnings"]))?;

    let requests = cases.iter().map(|case| Ok(json!([case.message, case.now(), STANDARD.decode(&case.binary)?])));
    let requests = serde_json::to_vec(&requests.collect::<Result<Vec<_>>>()?)?;
    let answers: Vec<Vec<u8>> = serde_json::from_slice(&Command::new(target().join("debug/runner")).bytes(&requests)?)?;
    ensure!(answers.len() == cases.len(), "the runner answered {} of {} cases", answers.len(), cases.len());
    // Reading the answers with protovalidate's own definition also checks our declaration of the message.
    let definition = protos.pool.get_message_by_name("buf.validate.Violations").context("there is no `Violations`")?;
    let mut results = Vec::new();
    for (case, answer) in cases.iter().zip(answers) {
        let (read, names) = (
            DynamicMessage::decode(definition.clone(), answer.as_slice())?,
            SerializeOptions::new().use_proto_field_name(true),
        );
        let json = read.serialize_with_options(serde_json::value::Serializer, &names)?;
        results.push((*case, difference(case, json["violations"].as_array().map_or(&[], Vec::as_slice))));
    }
    summarise("outcomes, rule ids, paths and messages in generated code", results)
}

/// Compares as protovalidate's runner does, but also compares the message wherever the case has one.
fn difference(case: &Case, ours: &[Value]) -> Option<String> {
    let found = outcome(&ours.iter().map(|it| it["rule_id"].is_string()).collect::<Vec<_>>());
    let matches = |expected: &Value, ours: &Value| {
        ["rule_id", "field", "rule"].iter().all(|key| expected[key] == ours[key])
            && (expected["for_key"] == true) == (ours["for_key"] == true)
            && expected["message"].as_str().is_none_or(|it| it.is_empty() || it == ours["message"])
    };
    let are_same = ours.len() == case.violations().len()
        && case.violations().iter().all(|it| ours.iter().any(|our| matches(it, our)));
    let is_right = found == case.outcome() && (found == "runtime_error" || are_same);
    (!is_right).then(|| format!("expected {}\n  but got {}", case.expected, json!(ours)))
}
