//! Files as people have them, long streams, what messages show, and limits.

use keelgen_tests::{Project, project, utf16};
use serde_json::{Value, json};

const VALIDATE: &str = "validate --schema oven.yaml --rules rules.yaml";
const HEAD: &str = "apiVersion: bakery.example.com/v1\nkind: Oven\nmetadata: {name: big}\n";

fn bakery() -> Project {
    let project = project!();
    project.copy_as("tests/fixtures/settings", ".");
    project
}

fn messages(text: &str) -> String {
    bakery().keelgen_with_input(&format!("{VALIDATE} -"), text).exits(1).stderr
}

#[test]
fn a_long_input_is_reported_in_order_and_at_its_lines_whatever_its_form() {
    const COUNT: usize = 300;
    let oven = |index: usize| {
        // One document is larger than all the others together.
        let label = "é".repeat(if index == 100 { 200_000 } else { 500 });
        let spec = json!({"label": label, "room": if index.is_multiple_of(7) { json!(1) } else { json!("hall") }});
        json!({"apiVersion": "bakery.example.com/v1", "kind": "Oven", "metadata": {"name": format!("o{index}")}, "spec": spec})
    };
    let yaml: String = (0..COUNT).map(|index| format!("---\n{}\n", oven(index))).collect();
    let project = bakery();
    project.write("a.yaml", &yaml).write("wide.yaml", utf16(&yaml)).write("a.jsonl", yaml.replace("---\n", ""));
    (0..COUNT)
        .for_each(|index| _ = project.write(&format!("many/{}/{index:03}.json", index / 100), oven(index).to_string()));

    for (input, lines_each) in [("a.yaml", 2), ("wide.yaml", 2), ("a.yaml --var A=b", 2), ("a.jsonl", 1), ("many", 0)] {
        let ran = project.keelgen(&format!("{VALIDATE} --format json {input}")).exits(1).says("257 valid, 43 invalid");
        let found = ran.json_lines().into_iter().map(|it| json!([it["name"], it["index"], it["errors"][0]["line"]]));
        let expected = (0..COUNT).map(|index| {
            let line = index.is_multiple_of(7).then(|| ((index + 1) * lines_each).max(1));
            json!([format!("o{index}"), if lines_each == 0 { 0 } else { index }, line])
        });
        assert_eq!(Value::from_iter(found), Value::from_iter(expected), "{input}");
    }
    let sarif = project.keelgen(&format!("{VALIDATE} --format sarif a.yaml")).exits(1).stdout;
    assert_eq!(serde_json::from_str::<Value>(&sarif).unwrap()["runs"][0]["results"].as_array().unwrap().len(), 43);
}

#[test]
fn no_message_shows_a_secret() {
    let secret = "{\"apiVersion\":\"v1\",\"kind\":\"Secret\",\"stringData\":{\"a\":\"1234\"}}";
    let oven = "{\"apiVersion\":\"bakery.example.com/v1\",\"kind\":\"Oven\",\"spec\":{\"pin\":\"1234\",\"room\":1}}";
    let texts = [
        format!("{HEAD}spec: {{pin: '1234', room: 1}}"),
        format!("{HEAD}spec:\n  room: hall\n  pinn: '1234'"),
        format!("{HEAD}spec:\n  room: hall\npin: '1234'"),
        format!("{HEAD}spec:\n  pin: '1234"),
        format!("{{\"kind\":\"List\",\"items\":[{secret},{oven}]}}"),
        format!("{secret}{oven}"),
        "kind: Secret\nstringData:\n  a: @1234".to_owned(),
    ];
    for text in texts {
        assert!(!messages(&text).contains("1234"), "{}", messages(&text));
    }
    let expected = " --> <stdin>:4:21\n  |\n4 | spec: {pin: …, room: 1}\n  |                ^^^^\n";
    assert!(messages(&format!("{HEAD}spec: {{pin: '1234', room: 1}}")).contains(expected));
}

#[test]
fn input_can_neither_steer_the_terminal_nor_flood_it() {
    let text =
        format!("{HEAD}spec:\n  room: hall\n  \"\\e[2J\\u009b\\n::error::x\": 1\n  ? {}\n  : 1", "k".repeat(50_000));
    let shown = messages(&text);
    assert!(shown.contains(r"spec.\u{1b}[2J\u{9b}\n::error::x: unknown field"), "{shown}");
    assert!(shown.len() < 3000 && !shown.contains(|it: char| it.is_control() && it != '\n'), "{shown}");
}

#[test]
fn usual_slips_are_named() {
    let cases = [
        ("spec: {room: hall, mode: '${MODE}'}", "fill it in with --var"),
        ("spec: {room: '{{ .Values.room }}'}", "if this is a Helm template, render it first"),
        ("spec: {room: hall, on: 1}", "kubectl reads the key `on` as `true`"),
        ("spec:\n\u{a0}\u{a0}room: hall", "no-break space"),
        ("spec: {room: 1.30}", "is the number 1.3; put it in quotes"),
    ];
    for (spec, expected) in cases {
        let shown = messages(&format!("{HEAD}{spec}"));
        assert!(shown.contains(expected), "{shown}");
    }
    assert!(messages(r#"[{"kind": "Oven"}]"#).contains("the `items` of a `kind: List`"));
    bakery().write("empty/notes.txt", "").keelgen("validate empty").exits(2).says("the files that end in .yaml");
}

#[test]
fn a_secrets_file_may_come_from_powershell() {
    let project = project!();
    let render = "render examples/kubeadm --all --out boot";
    project.copy("examples/kubeadm").keelgen(render).exits(0);
    let join = "render examples/kubeadm --role worker --secrets boot/secrets.yaml";
    let expected = project.keelgen(join).exits(0).stdout;
    project.write("boot/secrets.yaml", utf16(&project.read("boot/secrets.yaml").replace('\n', "\r\n")));
    assert_eq!(project.keelgen(join).exits(0).stdout, expected);
    project
        .write("boot/secrets.yaml", "data:\n\ta: b")
        .keelgen(join)
        .exits(2)
        .says("line 2 is not YAML; indent with spaces");
}

#[test]
fn a_huge_file_is_refused_unread() {
    let project = project!();
    std::fs::File::create(project.path("huge.yaml")).unwrap().set_len((256 << 20) + 1).unwrap();
    project.keelgen("generate huge.yaml --out api").exits(2).says("huge.yaml is larger than the limit of 256 MiB");
}

#[test]
fn a_chain_of_references_may_not_double_without_end() {
    let link = |index: usize| json!({"$ref": format!("#/$defs/d{}", index + 1)});
    let mut definitions =
        Value::from_iter((0..24).map(|it| (format!("d{it}"), json!({"anyOf": [link(it), link(it)]}))));
    definitions["d24"] = json!({"type": "string"});
    let schema = json!({"$ref": "#/$defs/d0", "$defs": definitions});
    let ran = project!().write("s.json", schema.to_string()).keelgen_with_input("validate - --schema s.json", "1");
    assert_eq!(ran.exits(2).says("more than the limit of 1000000 schemas").stderr.matches("error:").count(), 1);
}

#[test]
fn a_type_that_many_paths_lead_to_is_generated_once() {
    let pair = |index: usize| {
        let next = json!({"$ref": format!("#/$defs/d{}", index + 1)});
        (format!("d{index}"), json!({"type": "object", "required": ["a", "b"], "properties": {"a": next, "b": next}}))
    };
    let mut definitions = Value::from_iter((0..50).map(pair));
    definitions["d50"] = json!({"type": "string"});
    let project = project!();
    project.write("s.json", json!({"$ref": "#/$defs/d0", "$defs": definitions}).to_string());
    project.keelgen("generate s.json --out api").exits(0);
    assert_eq!(project.read("api/src/s/mod.rs").matches("pub struct D49 ").count(), 1);
}

#[test]
fn a_pattern_past_a_limit_names_it() {
    let project = bakery();
    let crd = project.read("oven.yaml");
    for (pattern, limit) in
        [("a{1000}".repeat(4000), "3000000 characters"), ("(".repeat(200) + &")".repeat(200), "128 levels")]
    {
        project.write("crd.yaml", crd.replace("fuel: {", &format!("fuel: {{pattern: '{pattern}', ")));
        project.keelgen("validate - --schema crd.yaml").exits(2).says(&format!("past the limit of {limit}"));
    }
}

#[test]
fn every_command_has_examples() {
    for command in ["", "generate", "validate", "render", "token", "kubeconfig", "diff", "explain", "completions"] {
        assert!(project!().keelgen(&format!("{command} --help")).exits(0).stdout.contains("Examples:\n"), "{command}");
    }
}
