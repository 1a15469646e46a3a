//! Tests file encodings, long inputs, size limits, and what messages may reveal.

use keelgen_tests::{bakery, project, utf16};
use serde_json::{Value, json};

const VALIDATE: &str = "validate --schema oven.yaml --rules rules.yaml";
const HEAD: &str = "apiVersion: bakery.example.com/v1\nkind: Oven\nmetadata: {name: big}\n";

fn messages(text: &str) -> String {
    bakery!().keelgen_with_input(&format!("{VALIDATE} -"), text).exits(1).stderr
}

#[test]
fn long_inputs_are_reported_in_order_with_correct_lines_in_every_format() {
    const COUNT: usize = 300;
    let oven = |index: usize| {
        // One document is larger than all the others together.
        let label = "é".repeat(if index == 100 { 200_000 } else { 500 });
        let spec = json!({"label": label, "room": if index.is_multiple_of(7) { json!(1) } else { json!("hall") }});
        json!({"apiVersion": "bakery.example.com/v1", "kind": "Oven", "metadata": {"name": format!("o{index}")}, "spec": spec})
    };
    let yaml: String = (0..COUNT).map(|index| format!("---\n{}\n", oven(index))).collect();
    let project = bakery!();
    project.write("a.yaml", &yaml).write("wide.yaml", utf16(&yaml)).write("a.jsonl", yaml.replace("---\n", ""));
    for index in 0..COUNT {
        project.write(&format!("many/{}/{index:03}.json", index / 100), oven(index).to_string());
    }

    for (input, lines_each) in [("a.yaml", 2), ("wide.yaml", 2), ("a.yaml --var A=b", 2), ("a.jsonl", 1), ("many", 0)] {
        let ran = project.keelgen(&format!("{VALIDATE} --format json {input}")).exits(1).says("257 valid, 43 invalid");
        let found = ran.json_lines().into_iter().map(|it| json!([it["name"], it["index"], it["errors"][0]["line"]]));
        let expected = (0..COUNT).map(|index| {
            let line = index.is_multiple_of(7).then(|| ((index + 1) * lines_each).max(1));
            json!([format!("o{index}"), if lines_each == 0 { 0 } else { index }, line])
        });
        assert_eq!(Value::from_iter(found), Value::from_iter(expected), "{input}");
    }
    let sarif = project.keelgen(&format!("{VALIDATE} --format sarif a.yaml")).exits(1).json();
    assert_eq!(sarif["runs"][0]["results"].as_array().unwrap().len(), 43);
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
fn messages_escape_control_characters_and_are_limited_in_length() {
    let text =
        format!("{HEAD}spec:\n  room: hall\n  \"\\e[2J\\u009b\\n::error::x\": 1\n  ? {}\n  : 1", "k".repeat(50_000));
    let shown = messages(&text);
    assert!(shown.contains(r"spec.\u{1b}[2J\u{9b}\n::error::x: unknown field"), "{shown}");
    assert!(shown.len() < 3000 && !shown.contains(|it: char| it.is_control() && it != '\n'), "{shown}");
}

#[test]
fn common_mistakes_get_a_hint() {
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
    bakery!().write("empty/notes.txt", "").keelgen("validate empty").exits(2).says("the files that end in .yaml");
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
fn a_huge_file_is_rejected_without_being_read() {
    let project = project!();
    std::fs::File::create(project.path("huge.yaml")).unwrap().set_len((256 << 20) + 1).unwrap();
    project.keelgen("generate huge.yaml --out api").exits(2).says("huge.yaml is larger than the limit of 256 MiB");
}

#[test]
fn exponentially_growing_references_hit_a_limit() {
    let link = |index: usize| json!({"$ref": format!("#/$defs/d{}", index + 1)});
    let mut definitions =
        Value::from_iter((0..24).map(|it| (format!("d{it}"), json!({"anyOf": [link(it), link(it)]}))));
    definitions["d24"] = json!({"type": "string"});
    let schema = json!({"$ref": "#/$defs/d0", "$defs": definitions});
    let ran = project!().write("s.json", schema.to_string()).keelgen_with_input("validate - --schema s.json", "1");
    assert_eq!(ran.exits(2).says("more than the limit of 1000000 schemas").stderr.matches("error:").count(), 1);
}

#[test]
fn a_type_reachable_by_many_paths_is_generated_once() {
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
fn an_oversized_pattern_reports_the_limit() {
    let project = bakery!();
    let crd = project.read("oven.yaml");
    for (pattern, limit) in
        [("a{1000}".repeat(4000), "3000000 characters"), ("(".repeat(200) + &")".repeat(200), "128 levels")]
    {
        project.write("crd.yaml", crd.replace("fuel: {", &format!("fuel: {{pattern: '{pattern}', ")));
        project.keelgen("validate - --schema crd.yaml").exits(2).says(&format!("over the limit of {limit}"));
    }
}

#[test]
fn every_command_has_examples() {
    for command in ["", "generate", "validate", "render", "token", "kubeconfig", "diff", "explain", "completions"] {
        project!().keelgen(&format!("{command} --help")).exits(0).prints("Examples:\n");
    }
}

#[test]
fn no_error_in_reading_or_substituting_shows_a_secret() {
    let secret = |data: &str| format!("apiVersion: v1\nstringData:\n  {data}\n{}kind: Secret\n", "#\n".repeat(1000));
    let texts = [
        secret("url: a://hunter2@${HOST}").into_bytes(),
        secret("a: hunter2${").into_bytes(),
        secret("a: x${y!hunter2}").into_bytes(),
        secret("a: {hunter2, hunter2}").into_bytes(),
        secret("a: hunter2: x").into_bytes(),
        secret("a: hunter2\u{1}").bytes().map(|byte| if byte == 1 { 0xe9 } else { byte }).collect(),
        "a: {${VALUE}, ${VALUE}}".into(),
    ];
    let project = bakery!();
    for text in texts {
        project.write("in.yaml", &text);
        for command in [
            "validate in.yaml",
            "validate in.yaml --format json",
            "validate in.yaml --format github",
            "validate in.yaml --format sarif",
            "validate oven.yaml --old in.yaml",
            "diff oven.yaml oven.yaml --documents in.yaml",
        ] {
            let ran = project.keelgen(&format!("{command} --var VALUE=hunter2"));
            let shown = ran.stdout + &ran.stderr;
            assert!(ran.code != 0 && shown.contains("in.yaml") && !shown.contains("hunter2"), "{command}: {shown}");
        }
    }
    assert!(
        !project.keelgen("validate in.yaml --var A:hunter2").exits(2).says("--var number 1").stderr.contains("hunter2")
    );
}

#[test]
fn messages_about_a_parent_value_do_not_reveal_its_secrets() {
    let project = project!();
    let users = json!({"type": "array", "uniqueItems": true, "items": {"type": "object", "properties": {"pin": {}}}});
    let address = json!({"type": "string", "x-kubernetes-validations": [{"rule": "ip(self).family() == 4"}]});
    let keys = json!({"type": "array", "maxItems": 0, "items": {}});
    let data = json!({"additionalProperties": {"type": "string"}});
    let schema =
        json!({"type": "object", "properties": {"users": users, "address": address, "keys": keys, "data": data}});
    let fields = "{'users[].pin': {secret: true}, address: {secret: true}, 'keys[]': {secret: true}}";
    project
        .write("s.json", schema.to_string())
        .write("rules.yaml", format!("{{version: 1, rules: [{{for: [s], fields: {fields}}}]}}"));
    for text in ["users: [{pin: 4711}, {pin: 4711}]", "address: a4711", "keys: [4711]", "kind: Secret\ndata: {a: 4711}"]
    {
        let ran = project.keelgen_with_input("validate - --schema s.json --rules rules.yaml", text).exits(1);
        assert!(!ran.stderr.contains("4711"), "{}", ran.stderr);
    }
}

#[test]
fn a_variables_file_can_refer_to_flags_but_not_override_them() {
    let project = bakery!();
    project.write("vars.env", "export ROOM=\"$FLOOR-hall\" # upstairs\nLABEL=file\n");
    let command =
        "validate - --schema oven.yaml --var-file vars.env --var FLOOR=top --var LABEL=v1.2 --format json --print";
    let ran =
        project.keelgen_with_input(command, &format!("{HEAD}spec: {{room: '${{ROOM}}', label: '${{LABEL%.*}}'}}"));
    assert_eq!(ran.exits(0).json_lines()[0]["object"]["spec"], json!({"room": "top-hall", "label": "v1"}));
}

#[test]
#[cfg(unix)]
fn a_named_pipe_found_in_a_folder_is_rejected() {
    let project = project!();
    for target in ["site/oven.yaml", "other/oven.yaml"] {
        project.copy_as("tests/fixtures/settings/oven.yaml", target);
    }
    project.write("api/notes.txt", "");
    let pipes = ["site/pipe.yaml", "other/keelgen.toml", "api/keelgen.lock"];
    project.run(std::process::Command::new("mkfifo").args(pipes), "").exits(0);
    for command in [
        "validate site",
        "validate - --schema site",
        "validate - --old site",
        "render site",
        "generate site --out out",
        "generate site/oven.yaml --out api",
        "diff site site",
        "diff other other",
        "diff site/oven.yaml site/oven.yaml --documents site",
        "explain Oven --schema site",
    ] {
        project.keelgen(command).exits(2).says("is a pipe, a socket or a device");
    }
}

#[test]
#[cfg(unix)]
fn links_are_followed_and_each_directory_is_read_once() {
    let project = bakery!();
    let link = |target: &str, name: &str| std::os::unix::fs::symlink(target, project.path(name)).unwrap();
    for file in ["in/b/oven.yaml", "in/.hidden/oven.yaml", "outside/oven.yaml"] {
        project.write(file, format!("{HEAD}spec: {{room: hall}}"));
    }
    link("../outside", "in/a");
    link("..", "in/b/loop");
    link("b", "in/c");
    // Emacs marks an open file with a broken link like the first.
    link("nowhere", "in/.#oven.yaml");
    link("nowhere", "in/notes.txt");
    let found = project.keelgen(&format!("{VALIDATE} --format json in")).exits(0).json_lines();
    assert_eq!(Vec::from_iter(found.iter().map(|it| &it["file"])), ["in/a/oven.yaml", "in/b/oven.yaml"]);

    link("nowhere", "in/broken.yaml");
    project.keelgen(&format!("{VALIDATE} in")).exits(2).says("can't read in/broken.yaml");
}
