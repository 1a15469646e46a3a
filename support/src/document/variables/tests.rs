use super::*;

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

#[test]
fn variables_keep_their_source_text_without_comments() {
    let files = [
        "base: &base {A: 1.30}\n<<: *base\nB: &b 0644\nC: *b\nY: no # c\nE:\n",
        "A=1.30 # c\r\nB='0644' # it's c\nC=\"0644\"\nY=no\rE=\n",
    ];
    for file in files {
        let mut variables = Variables::default();
        variables.load(&Source::new("vars", file)).unwrap();
        let filled = variables.substitute(&Source::new("t", "${A} ${B} ${C} ${Y} <${E}>")).unwrap();
        assert_eq!(filled.text(), "1.30 0644 0644 no <>");
    }
}

#[test]
fn substitution_has_a_size_limit() {
    let mut variables = Variables::default();
    variables.set("A", "a".repeat(20_000));
    let text = format!("${{A//a/{}}}", "b".repeat(20_000));
    assert!(variables.substitute(&Source::new("t", text)).unwrap_err().message.contains("limit of 256 MiB"));
}

fn with_value(value: &str, text: &str) -> Result<String, String> {
    let mut variables = Variables::default();
    variables.set("V", value);
    variables.set("DOT", ".");
    variables.substitute(&Source::new("t", text)).map(|it| it.text().to_owned()).map_err(|error| error.message)
}

#[test]
fn every_operation_gives_what_clusterctl_gives() {
    let cases = [
        ("v1.34.3", "${V%.*} ${V%%.*} ${V#*.} ${V##*.} ${V#v} ${V%x*}", "v1.34 v1 34.3 3 1.34.3 v1.34.3"),
        ("v1.34.3", "${V#?} ${V%??} ${V#[u-w]} ${V#[^v]} ${V#[} ${V#*}", "1.34.3 v1.34 1.34.3 v1.34.3 v1.34.3 1.34.3"),
        ("v1.34.3", "${V%[0-9]} ${V//${DOT}/-} ${V%%*}|", "v1.34.3 v1-34-3 |"),
        ("a/b/c", r"${V##*/} ${V%/*} ${V//\//-} ${V/b/$$} ${V/\/b/}", "c a/b a-b-c a/$/c a/c"),
        ("a*a", r"${V/#a/b} ${V/%a/b} ${V/#x/b} ${V/*/-} ${V//a/} ${V#a\*} ${V/#a/}", "b*a a*b a*a a-a * a a*a"),
        ("harbor", "${V:2} ${V:2:2} ${V:9:1}| ${V: -2} ${V:${U:=-2}}", "rbor rb | harbor or"),
        ("éß", "${V^} ${V^^} ${#V} ${V#?}", "Éß Éß 4 ß"),
        ("set", "${V:+other} ${U:+other} ${V:?message} ${V:=${UNUSED}} ${W:=$$}", "set other set set $$"),
    ];
    for (value, text, expected) in cases {
        assert_eq!(with_value(value, text).as_deref(), Ok(expected), "{text}");
    }
    for (text, cause) in [
        ("${U%.*}", "no value for U"),
        ("${U:?message}", "no value for U"),
        ("${A:=${U:=d}} ${U}", "no value for U"),
        ("${V:0:-1}", "must not be negative"),
        ("${V:1}", "cut a character in two"),
        ("${V-x}", "not a form of placeholder"),
        ("${}", "not a form of placeholder"),
    ] {
        assert!(with_value("é", text).unwrap_err().contains(cause), "{text}");
    }
}

#[test]
fn placeholders_nest_16_deep() {
    let nested = |depth| format!("{}x{}", "${U:-".repeat(depth), "}".repeat(depth));
    assert_eq!(with_value("", &nested(16)).as_deref(), Ok("x"));
    assert!(with_value("", &nested(17)).unwrap_err().contains("limit of 16"));
    assert_eq!(value_of_a(&format!("A={}", nested(16))).as_deref(), Ok("x"));
    assert!(value_of_a(&format!("A={}", nested(17))).unwrap_err().contains("limit of 16"));
}

fn value_of_a(script: &str) -> Result<String, String> {
    let mut variables = Variables::default();
    variables.load(&Source::new("vars", script)).map_err(|error| error.to_string())?;
    Ok(variables.0["A"].clone())
}

#[test]
fn assignments_are_read_as_a_shell_reads_them() {
    let cases = [
        ("export A=   # none", ""),
        ("A=\"Shop: rack #4\"   # shown at login", "Shop: rack #4"),
        ("A=#1", "#1"),
        ("S=north\nA=\"registry.${S}.$S\"'.$S'", "registry.north.north.$S"),
        (r#"A="a\"b\\c\$d\n"\ e\'"#, r#"a"b\c$d\n e'"#),
        ("A='one\r\n  two'\\\r\nthree\r\n", "one\n  twothree"),
        ("E=\nA=${U:-a}${E:-b}${E-c}${U:=d}$U${U:-$UNUSED}", "abddd"),
        ("B=1; export\tB=2 A=$B; export A", "1"),
        ("A=\"100$ ~\"a~", "100$ ~a~"),
        ("A = spaced", "spaced"),
    ];
    for (script, expected) in cases {
        assert_eq!(value_of_a(script).as_deref(), Ok(expected), "{script}");
    }
}

#[test]
fn values_that_need_a_shell_are_rejected_without_being_quoted() {
    let cases = [
        ("A=\"$(cat hunter2)\"", "2:4: error: only a shell"),
        ("A=`hunter2`", "2:3: error: only a shell"),
        ("A=$'hunter2'", "2:3: error: only a shell"),
        ("A=a:~/hunter2", "2:5: error: only a shell"),
        ("A=hunter2&b", "2:10: error: only a shell"),
        ("A=${B%hunter2}", "2:3: error: only a shell"),
        ("A=pa$hunter2", "2:5: error: no value for the variable here"),
        ("A=${U}", "2:3: error: no value for U"),
        ("A=ssh-rsa hunter2=", "2:11: error: for a shell, the value ends"),
        ("export A=b hunter2", "2:12: error: expected NAME=value"),
        ("A=\"hunter2", "2:4: error: the quote or brace"),
        ("source hunter2", "2:1: error: expected NAME=value"),
    ];
    for (line, expected) in cases {
        let error = value_of_a(&format!("B=1\n{line}\n")).unwrap_err();
        assert!(error.contains(expected) && !error.contains("hunter2"), "{error}");
    }
    let doubling = format!("A={}\n{}", "a".repeat(1000), "A=$A$A\n".repeat(40));
    assert!(value_of_a(&doubling).unwrap_err().contains("limit of 256 MiB"));
}
