//! Checks that keelgen parses YAML as the real kubectl does.

use anyhow::{Context as _, Result, ensure};
use keelgen_support::document::Source;
use keelgen_support::json::normalize_numbers;
use serde_json::Value;

use super::Context;
use super::sandbox::Sandbox;
use crate::process::Run;

/// Values that both accept, separated by whitespace.
const WORDS: &str = r#"
    yes yEs Y n NO oN Off TRUE ~ Null nULL = << ?a :a -a a#b
    0644 0o644 0O7 089 00 -0 +0 0x1F 0X1f -0x1F 0x 0b11 -0b11 0b-1 0b2 1_000 _1 1_ 0_7 0x_1 1,000 ++1
    1e3 1E+3 1e-3 1.e3 .5e1 1. .5 -.5 -0.0 ._5 .5_ .5_0 .1__0 1_0.5 . + 1e 1e400 1e21 1e-400 1.30 3.0 1.2.3 0x1p3
    inf -inf nan +.nan 12:30 190:20:30 2024-01-01 2024-1-1 2001-12-14T21:59:43Z
    9223372036854775807 9223372036854775808 18446744073709551616 -9223372036854775809 9007199254740993.0
    0xFFFFFFFFFFFFFFFF -0xFFFFFFFFFFFFFFFF 0xFFFFFFFFFFFFFFFFF 077777777777777777777777
    "yes" '0644' 'a''b' "\x41\e\_\N\U0001F600" [a:b] {a:1} [a,] {a,b} [http://x] {"a":1}
"#;

/// Values that both accept and that can't go in `WORDS`.
const PHRASES: &[&str] = &[
    "",
    "!!str 1",
    "!!int '1'",
    "!!float 1",
    "!!bool 'yes'",
    "!!binary aGk=",
    "!!timestamp 2024-01-01",
    "! 1",
    "!other yes",
    "{on: 1, N: 2, 0644: 3, 1.30: 4, 1e3: 5, 2024-01-01: 6}",
    "{<<: {a: 1}, a: 2}",
    "{a: 1, <<: {a: 2}}",
    "{<<: [{a: 1}, {a: 2, b: 2}]}",
    "{<<: {a: 1}, <<: {a: 2}}",
    "{'<<': {a: 1}}",
    "[&a {b: 1}, *a]",
    "|\r\n  a\r\n  b\r",
    "|+\n  a\n",
    ">\n  a\n  b\n\n  c",
    "\n  b: [\n  1\n]",
];

const REFUSED: &[&str] = &[".inf", ".NaN", "!!int a", "!!bool 1", "{~: a}", "{<<: 1}", "*a", "@a", "a: b", "\n\ta: b"];

pub fn check(context: &Context) -> Result<String> {
    let sandbox = Sandbox::new(&context.tools)?;
    // Parses an object with these values, using both kubectl and keelgen.
    let read = |values: &[&str]| -> Result<[Option<Value>; 2]> {
        let fields: String = values.iter().enumerate().map(|(index, value)| format!("v{index}: {value}\n")).collect();
        let text = format!("apiVersion: example.com/v1\nkind: A\nmetadata: {{name: a}}\n{fields}");
        let output = sandbox.shell("kubectl label --local -f - a=b -o json").feed(text.as_bytes())?;
        let theirs = output.status.success().then(|| serde_json::from_slice(&output.stdout)).transpose()?;
        let ours = Source::new("", text).documents().next().context("no document")?.ok().map(|it| it.value);
        Ok([theirs, ours].map(|mut object| {
            if let Some(object) = &mut object {
                normalize_numbers(object);
            }
            object
        }))
    };
    let taken: Vec<_> = WORDS.split_whitespace().chain(PHRASES.iter().copied()).collect();
    let [theirs, ours] = read(&taken)?;
    let (theirs, ours) = (theirs.context("kubectl refuses a value")?, ours.context("keelgen refuses a value")?);
    for (index, written) in taken.iter().enumerate() {
        let [theirs, ours] = [&theirs, &ours].map(|object| &object[format!("v{index}")]);
        ensure!(theirs == ours, "{written:?} is {theirs} to kubectl, but {ours} to keelgen");
    }
    for written in REFUSED {
        ensure!(read(&[written])? == [None, None], "kubectl or keelgen accepts {written:?}");
    }
    Ok(format!("{} values are equal, and both refuse {} more", taken.len(), REFUSED.len()))
}
