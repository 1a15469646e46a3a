//! Agreement with Go, messages, keys and limits.

use keelgen_gotemplate::{Data, Dialect, Error, Template};
use serde_json::json;

fn error(source: &str) -> Error {
    let data = Data::new(&json!({"secret": "hunter2", "n": 3}));
    Template::parse(source, Dialect::Patch).and_then(|template| template.render(&data)).unwrap_err()
}

#[test]
fn agrees_with_go() {
    let mut lines = include_str!("recorded.txt").lines().filter(|line| !line.starts_with('#'));
    let data = Data::new(&serde_json::from_str(lines.next().unwrap()).unwrap());
    for line in lines {
        let case: Vec<String> = serde_json::from_str(line).unwrap();
        let dialect = if case[0] == "plain" { Dialect::Plain } else { Dialect::Patch };
        let outcome = match Template::parse(&case[1], dialect).map(|template| template.render(&data)) {
            Ok(Ok(output)) => vec!["ok".to_owned(), output],
            Ok(Err(_)) => vec!["render".to_owned()],
            Err(_) => vec!["parse".to_owned()],
        };
        assert_eq!(outcome, case[2..], "{}", case[1]);
    }
}

#[test]
fn messages_give_the_line_and_the_cause() {
    for (source, message, is_unsupported) in [
        ("\n{{ define `a` }}\n{{ toYaml . }}{{ end }}", "line 3: Cluster API has no function `toYaml`", false),
        ("{{ if false }}{{ merge . . }}{{ end }}", "line 1: keelgen does not implement Sprig's function `merge`", true),
        ("{{/*\n*/ -}}\n{{ upper .x }}", "line 3: `upper`: argument 1 must be a string, not a missing value", false),
        ("{{ print `\n`\n(fail `stop`) }}", "line 3: `fail`: stop", false),
        ("\n{{ `a }}", "line 2: invalid syntax: unterminated raw string", false),
        ("{{ printf `%T` 1 }}", "line 1: `printf`: keelgen does not implement this format", true),
    ] {
        let error = error(source);
        assert_eq!((error.to_string().as_str(), error.is_unsupported()), (message, is_unsupported));
    }
}

#[test]
fn messages_quote_neither_template_nor_data() {
    for action in [
        "end `hunter2`",
        "$hunter2",
        "template `hunter2`",
        ".secret.hunter2",
        "range .secret }}{{ end",
        "eq .secret 1",
        "regexFind `(hunter2` .secret",
        "semverCompare .secret .secret",
        "mustFromJson .secret",
        "b64dec .secret",
    ] {
        let error = error(&format!("{{{{ {action} }}}}"));
        assert!(!format!("{error} {error:?}").contains("hunter2"), "{error}");
    }
}

#[test]
fn keys_are_those_of_the_top_level() {
    let source = r#"{{ .a.no }}{{ index . "b" "no" }}{{ $all := . }}{{ template "t" . }}
        {{ define "t" }}{{ .c }}{{ end }}
        {{ range $item := .d }}{{ .no }}{{ $item.no }}{{ $.e }}{{ $all.f }}{{ else }}{{ .g }}{{ end }}
        {{ with .h }}{{ index . "no" }}{{ end }}"#;
    let template = Template::parse(source, Dialect::Plain).unwrap();
    assert_eq!(Vec::from_iter(template.keys()), ["a", "b", "c", "d", "e", "f", "g", "h"]);
}

#[test]
fn runaway_templates_are_refused() {
    let nested = format!("{}1{}", "(print ".repeat(95), ")".repeat(95));
    for source in [
        "{{ range 1000000 }}{{ range 1000000 }}{{ end }}{{ end }}",
        "{{ range 2000 }}{{ repeat 1000 `a` }}{{ end }}",
        "{{ $all := until 100000 }}{{ range $all }}{{ $_ := reverse $all }}{{ end }}",
        "{{ define `a` }}{{ if . }}{{ template `a` rest . }}{{ template `a` rest . }}{{ end }}{{ end }}\
         {{ template `a` until 60 }}",
        &"{{ define `a` }}{{ range int NESTED }}{{ template `a` }}{{ end }}{{ end }}{{ template `a` }}"
            .replace("NESTED", &nested),
        &format!("{{{{ if 0 }}}}{}{{{{ end }}}}", "{{ else if 0 }}".repeat(50_000)),
        "{{ $x := 1 }}{{ range 100 }}{{ $x = list $x $x }}{{ end }}",
        "{{ $x := 1 }}{{ range 100000 }}{{ $x = list $x }}{{ end }}",
        "{{ repeat 9223372036854775807 `ab` }}",
        "{{ indent 1000000 (repeat 1000000 `\n`) }}",
        "{{ until 9223372036854775807 }}",
        "{{ splitList `` (repeat 200000 `a`) }}",
        "{{ join (repeat 1000000 `a`) (until 100000) }}",
        "{{ printf `%9999v` (until 100000) }}",
        "{{ regexReplaceAll `.*` (repeat 500000 `a`) (repeat 100000 `$0`) }}",
        "{{ regexFindAll `.*b|a` (repeat 100000 `a`) -1 }}",
    ] {
        let message = error(source).to_string();
        assert!(message.contains("keelgen's limit"), "{source:.80}: {message}");
    }
}

#[test]
fn the_deepest_nesting_fits_the_stack() {
    let (opening, chain, closing) = ("{{ if 1 }}".repeat(45), "{{ else if 0 }}".repeat(200), "{{ end }}".repeat(46));
    let source = format!("{opening}{{{{ if 0 }}}}{chain}{{{{ else }}}}deep{closing}");
    let output = Template::parse(&source, Dialect::Plain).unwrap().render(&Data::new(&json!({})));
    assert_eq!(output.unwrap(), "deep");
}
