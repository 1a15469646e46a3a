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
        ("9223372036854775808", json!(9_223_372_036_854_775_808.0)),
    ];
    for (text, value) in cases {
        assert_eq!(values(&format!("a: {text}")), [json!({"a": value})], "{text}");
    }
    assert_eq!(values("on: 1"), [json!({"true": 1})]);
}

#[test]
fn json_keeps_floats_apart_from_integers() {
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
fn merged_keys_yield_to_written_ones_and_keep_their_lines() {
    let document = read("base: &base\n  a: 1\n  b: 2\nderived:\n  b: 3\n  <<: *base\n").remove(0);
    assert_eq!(document.value["derived"], json!({"a": 1, "b": 3}));
    let lines = ["derived.a", "derived.b", "derived.missing"].map(|steps| document.origin.locate(&path(steps)).line);
    assert_eq!(lines, [2, 5, 4]);
}

#[test]
fn places_in_json_lines_count_characters() {
    let place = read("{\"a\": 1}\n\t{\"é\": [1, {\"b\": 2}]}\n").remove(1).origin.locate(&path("é.1.b"));
    assert_eq!((place.line, place.column), (2, 13));
}

#[test]
fn encodings_of_windows_read_the_same() {
    let text = "\u{feff}a: é\r\nb: |\r\n  x\r\n";
    let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes().to_vec(), utf16] {
        let source = Source::decode("test.yaml", bytes).unwrap();
        assert_eq!(source.documents().next().unwrap().unwrap().value, json!({"a": "é", "b": "x\n"}));
    }
    let error = Source::decode("test.yaml", b"a: 1\nb: \xe9\n".to_vec()).unwrap_err();
    assert!(error.to_string().starts_with("test.yaml:2:4: error: the file is not UTF-8"), "{error}");
}

#[test]
fn faults_are_named_at_their_line() {
    let cases = [
        ("a: 1\na: 2\n", "test.yaml:2:1: error: the key `a` appears twice"),
        ("{\"a\": 1,\n \"a\": 2}", "test.yaml:2:4: error: invalid JSON: the key `a` appears twice"),
        ("a:\n\tb: 1\n", "indent with spaces"),
        ("a: {{ .Values.a }}\n", "render a Helm template first"),
        ("a: .inf\n", "JSON can't hold"),
        ("a: &a [*a]\n", "an alias is inside the value that it names"),
    ];
    for (text, expected) in cases {
        assert!(error(text).contains(expected), "{}", error(text));
    }
}

#[test]
fn limits_hold_through_aliases() {
    let level = |n: usize, body: String| format!("k{n}: &k{n} {body}\n");
    let bomb: String = (1..12).map(|n| level(n, format!("[{}]", format!("*k{},", n - 1).repeat(50)))).collect();
    assert!(error(&(level(0, "x".repeat(100_000)) + &bomb)).contains("aliases expand to more than"));
    let tower: String = (1..200).map(|n| level(n, format!("[*k{}]", n - 1))).collect();
    assert!(error(&(level(0, "x".into()) + &tower)).contains("nested deeper than"));
}

fn substitute(text: &str) -> Result<String, String> {
    let mut variables = Variables::default();
    variables.load(&Source::new("vars.yaml", "V: 1.30\nEMPTY: ''\nNAME: Harbor\nLIST: [a]\n")).unwrap();
    variables.load(&Source::new("vars.env", "# ours\nexport Q=\"a b\"\n")).unwrap();
    variables.substitute(&Source::new("t", text)).map(|it| it.text().to_owned()).map_err(|error| error.message)
}

#[test]
fn placeholders_follow_clusterctl() {
    let cases = [
        ("${V} ${ V } ${Q} ${LIST}", "1.30 1.30 a b [\"a\"]"),
        ("${U:=d} ${EMPTY:-e} ${V=d} ${W:=\"\"} ${X:=${V}-x}", "d e 1.30 \"\" 1.30-x"),
        ("$${V} $V $(x) $", "${V} $V $(x) $"),
        ("${NAME,,} ${#NAME} ${NAME:1:3} ${NAME#Ha} ${V//./-}", "harbor 6 arb rbor 1-30"),
        ("${U:=d} ${U}", "d "),
    ];
    for (text, expected) in cases {
        assert_eq!(substitute(text).as_deref(), Ok(expected));
    }
    assert_eq!(substitute("${B} ${A:=} ${B:=late}"), Err("no value for A, B".to_owned()));
    assert_eq!(substitute("${V"), Err("`${` is not closed".to_owned()));
}
