use serde_json::{Value, json};

use super::*;

fn read(text: &str) -> Vec<Document> {
    Source::new("test.yaml", text).documents().collect::<Result<_, _>>().unwrap()
}

fn values(text: &str) -> Vec<Value> {
    read(text).into_iter().map(|document| document.value).collect()
}

fn error(text: &str) -> String {
    Source::new("test.yaml", text).documents().find_map(Result::err).expect("an error").to_string()
}

fn path(steps: &str) -> Path {
    steps.split('.').fold(Path::default(), |path, step| step.parse().map_or(path.field(step), |at| path.index(at)))
}

#[test]
fn scalars_are_typed_as_kubectl_types_them() {
    let cases = [
        ("yes", json!(true)),
        ("yEs", json!("yEs")),
        ("Off", json!(false)),
        ("0644", json!(420)),
        ("089", json!(89)),
        ("0x1F", json!(31)),
        ("1_000", json!(1000)),
        ("1e3", json!(1000)),
        ("1.30", json!(1.3)),
        ("-.5", json!(-0.5)),
        ("1.2.3", json!("1.2.3")),
        ("12:30", json!("12:30")),
        ("2024-01-01", json!("2024-01-01")),
        ("=", json!("=")),
        ("-inf", json!("-inf")),
        ("'yes'", json!("yes")),
        ("!!str 1", json!("1")),
        ("", json!(null)),
        (".5_0", json!(0.5)),
        ("._5", json!("._5")),
        ("-0xFFFFFFFFFFFFFFFF", json!("-0xFFFFFFFFFFFFFFFF")),
        ("!!binary aGk=", json!("hi")),
        ("9223372036854775808", json!(9_223_372_036_854_775_808.0)),
    ];
    for (text, value) in cases {
        assert_eq!(values(&format!("a: {text}")), [json!({"a": value})], "{text}");
    }
    assert_eq!(values("on: 1"), [json!({"true": 1})]);
}

#[test]
fn json_distinguishes_floats_from_integers() {
    assert_eq!(values("{\"a\": 1.0}\n{\"a\": 1}\n"), [json!({"a": 1.0}), json!({"a": 1})]);
}

#[test]
fn streams_and_lists_give_their_objects() {
    let documents = read("---\n# Source: x\n---\nkind: List\nitems:\n- a: 1\n- a: 2\n---\n{\"a\": 3}\n");
    let found: Vec<_> = documents
        .iter()
        .map(|it| (it.value["a"].clone(), it.origin.index(), it.origin.locate(&path("a")).line))
        .collect();
    assert_eq!(found, [(json!(1), 0, 6), (json!(2), 1, 7), (json!(3), 2, 9)]);
}

#[test]
fn the_later_of_a_merge_and_a_key_wins_and_keeps_its_line() {
    let document = read("base: &base\n  a: 1\n  b: 2\nderived:\n  a: 0\n  <<: [*base, {a: 4}]\n  b: 3\n").remove(0);
    assert_eq!(document.value["derived"], json!({"a": 1, "b": 3}));
    let lines = ["derived.a", "derived.b", "derived.missing"].map(|steps| document.origin.locate(&path(steps)).line);
    assert_eq!(lines, [2, 7, 4]);
}

#[test]
fn a_syntax_error_affects_only_its_own_document() {
    for text in ["a: 1\n---\na: [\n---\na: 3\n", "{\"a\": 1}\n{\"a\": [}\n{\n  \"a\": 3\n}"] {
        let source = Source::new("test", text);
        let found: Vec<_> = source.documents().map(|it| it.ok().map(|it| (it.origin.index(), it.value))).collect();
        assert_eq!(found, [Some((0, json!({"a": 1}))), None, Some((2, json!({"a": 3})))]);
    }
}

#[test]
fn a_stream_is_split_only_where_a_document_starts() {
    let cases = [
        ("a: 1\n...\n%YAML 1.1\n# c\n---\na: 2\n", json!([{"a": 1}, {"a": 2}])),
        ("a: 1\n\u{feff}---\na: 2\n---\r\n\u{feff}a: 3\n", json!([{"a": 1}, {"a": 2}, {"a": 3}])),
        ("a: |\n  ---\n---b: 1\n", json!([{"a": "---\n", "---b": 1}])),
        ("{\"a\": [\n{},\n{}\n]}\n---\na: 2", json!([{"a": [{}, {}]}, {"a": 2}])),
        ("a: \"}\n{\"\n", json!([{"a": "} {"}])),
    ];
    for (text, expected) in cases {
        assert_eq!(Value::from(values(text)), expected, "{text}");
    }
}

#[test]
fn a_document_that_is_read_again_has_the_same_value() {
    for (text, expected) in [
        ("|\r\n}}\n", json!(["}}\n"])),
        ("--- !!str\n12\n...\n>-\n 13\n", json!(["12", "13"])),
        ("%TAG !e! tag:yaml.org,2002:\n---\na: !e!str 1\n", json!([{"a": "1"}])),
        (
            "a: 1\r---\rb: 2\r...\r%TAG !e! tag:yaml.org,2002:\r---\rc: !e!str 3",
            json!([{"a": 1}, {"b": 2}, {"c": "3"}]),
        ),
    ] {
        let again = read(text).into_iter().map(|it| it.origin.read_again().unwrap().value);
        assert_eq!((json!(values(text)), again.collect()), (expected.clone(), expected), "{text:?}");
    }
}

fn excerpt(text: &str, document: usize, steps: &str) -> String {
    let (line, marked) = read(text)[document].origin.locate(&path(steps)).excerpt();
    format!("{}«{}»{}", &line[..marked.start], &line[marked.clone()], &line[marked.end..])
}

#[test]
fn an_excerpt_shows_no_other_fields_value() {
    let cases = [
        ("a: {b: 1, c: [x, y]} # note", 0, "a.b", "a: {«b»: 1, c: […, …]} # note"),
        ("a: {b: 1, c: [x, y]}", 0, "a.c", "a: {b: …, «c»: [x, y]}"),
        ("a: {b: 'x\n  y', c: 1}", 0, "a.c", "…, «c»: 1}"),
        ("a:\n- b: x\n  c: 1", 0, "a.0.d", "- «b»: …"),
        ("a:\n  b: |\n    x\n  c:\n", 0, "a.c", "  «c»:"),
        ("a:\n  b:\n  c: 1\r\n", 0, "a", "«a»:"),
        (r#"{"a":"x"} {"kind":"K","a":1} {"a":"x"}"#, 1, "a", r#"… {"kind":"K",«"a"»:1} …"#),
        ("{kind: List, items: [{a: x}, {a: 1}]}", 1, "a", "{kind: List, items: [{a: …}, {«a»: 1}]}"),
        ("a: \"\u{202e}\"", 0, "a", r#"«a»: "\u{202e}""#),
    ];
    for (text, document, steps, expected) in cases {
        assert_eq!(excerpt(text, document, steps), expected);
    }
}

#[test]
fn a_long_line_is_trimmed_around_the_location() {
    let text = json!({"a": "é".repeat(3000), "b": 1, "c": vec![json!({}); 3000]}).to_string();
    assert_eq!(read(&text)[0].origin.locate(&path("b")).column, 3009);
    assert_eq!(excerpt(&text, 0, "b"), format!(r#"…,«"b"»:1,"c":[{}{{}}…"#, "{},".repeat(49)));
    // The YAML parser, which finds the positions, rejects a key this long.
    let text = json!({"a": 1, "k".repeat(2000): "x"}).to_string();
    assert!(!excerpt(&text, 0, &"k".repeat(2000)).contains('x'));
}

#[test]
fn columns_in_json_lines_count_characters() {
    let place = read("{\"a\": 1}\n\t{\"é\": [1, {\"b\": 2}]}\n").remove(1).origin.locate(&path("é.1.b"));
    assert_eq!((place.line, place.column), (2, 13));
}

#[test]
fn windows_encodings_give_the_same_values() {
    let text = "\u{feff}a: é\r\nb: |\r\n  x\r\n";
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes().to_vec(), utf16] {
        let source = Source::decode("test.yaml", &bytes).unwrap();
        assert_eq!(source.documents().next().unwrap().unwrap().value, json!({"a": "é", "b": "x\n"}));
    }
    let error = Source::decode("test.yaml", b"a: 1\nb: \xe9\n").unwrap_err();
    assert!(error.to_string().starts_with("test.yaml:2:4: error: the file is not UTF-8"), "{error}");
}

#[test]
fn syntax_errors_are_reported_at_their_line() {
    let cases = [
        ("a: 1\na: 2\n", "test.yaml:2:1: error: the key `a` appears twice"),
        ("{\"a\": 1,\n \"a\": 2}", "test.yaml:2:4: error: invalid JSON: the key `a` appears twice"),
        ("a:\n\tb: 1\n", "indent with spaces"),
        ("a: {{ .Values.a }}\n", "render a Helm template first"),
        ("a: 1\n<<<<<<< HEAD\nb: 1\n", "resolve the merge conflict"),
        ("a: \"C:\\dir\"\n", "use single quotes"),
        ("a\0:\0", "UTF-16 without a byte order mark"),
        ("y: 1\non: 2\n", "as booleans; put them in quotes"),
        ("a: !!int 1.5\n", "does not match the type of its tag"),
        ("a: 1\n---\n{\"a\": 1,\n", "test.yaml:3:"),
        ("a:\u{a0}1\nb: 2\n", "no-break space"),
        ("// note\n{\n  \"a\": 1\n}", "JSON has no comments"),
        ("```yaml\na: 1\n", "Markdown code fence"),
        ("a: .inf\n", "JSON can't hold"),
        ("a: &a [*a]\n", "an alias is inside the value that it refers to"),
    ];
    for (text, expected) in cases {
        assert!(error(text).contains(expected), "{}", error(text));
    }
}

#[test]
fn a_broken_line_that_may_hold_a_secret_is_not_shown() {
    let is_secret = |text: &str| Source::new("test", text).documents().find_map(Result::err).unwrap().secret;
    let texts = ["a: 'x", "dbPassword: 'x", "kind: Secret\na: 'x", "kind: Secret\n---\na: 'x"];
    assert_eq!(texts.map(is_secret), [false, true, true, false]);
}

#[test]
fn nesting_has_a_limit_in_every_style() {
    let flow = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
    assert_eq!((values(&flow(127)).len(), values(&format!("a: {}", flow(120))).len()), (1, 1));
    assert!(error(&flow(128)).contains("limit of 127 levels"));
    for text in [format!("a: {}", flow(121)), format!("a: {}", flow(100_000)), "- ".repeat(100_000)] {
        assert!(error(&text).contains("limit of 120 levels"), "{}", error(&text));
    }
}

#[test]
fn limits_apply_to_expanded_aliases() {
    let level = |n: usize, body: String| format!("k{n}: &k{n} {body}\n");
    let bomb: String = (1..12).map(|n| level(n, format!("[{}]", format!("*k{},", n - 1).repeat(50)))).collect();
    assert!(error(&(level(0, "x".repeat(100_000)) + &bomb)).contains("aliases expand to more than"));
    let tower: String = (1..200).map(|n| level(n, format!("[*k{}]", n - 1))).collect();
    assert!(error(&(level(0, "x".into()) + &tower)).contains("nested deeper than"));
}

#[test]
fn locations_point_into_the_template() {
    let mut variables = Variables::default();
    variables.set("LINES", "|\n  one\n  two");
    variables.set("MAP", "{c: hidden}");
    let filled = variables.substitute(&Source::new("t", "a: ${LINES}\nb: {x: $$, m: ${MAP}, d: 1}\n")).unwrap();
    let origin = filled.documents().next().unwrap().unwrap().origin;
    let places = ["b.m.c", "b.d"].map(|steps| origin.locate(&path(steps)));
    assert_eq!(places.each_ref().map(|at| (at.line, at.column, at.width)), [(2, 15, 6), (2, 23, 1)]);
    assert_eq!(places.map(|at| at.excerpt().0), ["b: {x: …, m: ${MAP}, d: …}", "b: {x: …, m: …, d: 1}"]);
}

#[test]
fn the_items_of_a_typed_list_take_its_type() {
    let items = "items: [{a: 1}, {kind: Wheel}, 2]";
    assert_eq!(
        values(&format!("apiVersion: x/v1\nkind: KilnList\n{items}")),
        [json!({"apiVersion": "x/v1", "kind": "Kiln", "a": 1}), json!({"kind": "Wheel"}), json!(2)]
    );
    assert_eq!(values(&format!("apiVersion: v1\nkind: List\n{items}"))[0], json!({"a": 1}));
}

#[test]
fn the_number_of_values_has_a_limit() {
    let text = format!("[{}{{}}]\n---\na: 1\n---\na: 2\n", "{},".repeat(1_200_000));
    let found: Vec<_> = Source::new("test", text).documents().map(|it| it.map_err(|error| error.message)).collect();
    assert!(matches!(&found[..], [Err(only)] if only.contains("limit of 10000000")), "{found:?}");

    // The list counts as 8, as it is a document, and each item as 10.
    let mut allowance = Allowance::default();
    allowance.spend(10_000_000 - 28).unwrap();
    let source = Source::new("test", "- {a: 1}\n".repeat(3));
    let error =
        yaml::documents(&source, 0..source.text().len(), super::Syntax::Kubectl, &mut allowance).remove(0).unwrap_err();
    assert!(error.to_string().starts_with("test:3:3: error: there are more keys and values than"), "{error}");
}
