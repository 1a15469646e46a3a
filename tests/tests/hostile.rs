//! Tests that text from a schema is escaped in generated code, in file names and in `diff` reports.

use fastrand::Rng;
use keelgen_emit::Crate;
use keelgen_tests::{Project, project};
use proc_macro2::{TokenStream, TokenTree};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
use serde_json::{Value, json};

/// Every conversion to a Rust name changes this capitalisation, so a token that contains it was copied without
/// escaping.
const MARK: &str = "eScaPed";

/// Fragments that could end a literal, comment, path, code span or line, or start new syntax.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\"", "\"#", "'", "\\", "*/", "/*", "//", ")]", "}", ";", "\n", "\r", "\r\n", "\n\n    ", "\t", " ", "\u{202e}", "\u{2028}",
    "\u{85}", "\x1b[2J", "../", "/", "..", "`", "``", "\n```\n", "\n```rust\n", "\n~~~\n", "\n- ", "\n> ", "\n# ", "<b>", "<!--",
    "&lt;", "[a](https://a.example)", "![a](b)", "[^a]", "https://a.example", "www.a.example", "**a**", "_a_", "~~a~~", "|", "$a$",
    "@a", "%0A", "\n::error::a", "::warning::a", "##[error]a", "é",
];

fn hostile(rng: &mut Rng) -> String {
    let mut pieces = || (0..rng.usize(..4)).map(|_| PIECES[rng.usize(..PIECES.len())]).collect::<String>();
    format!("{} {MARK}!(); {}", pieces(), pieces())
}

/// A CRD with hostile text in every place that allows text. CRDs with the same `names` seed share their names.
fn crd(rng: &mut Rng, names: u64) -> String {
    let mut names = Rng::with_seed(names);
    let [group, version, kind, first, second] = std::array::from_fn(|_| hostile(&mut names));
    let [about, title, pattern, member, literal, message] = std::array::from_fn(|_| hostile(rng));
    let pattern: String =
        pattern.chars().flat_map(|it| [it.is_ascii_punctuation().then_some('\\'), Some(it)]).flatten().collect();
    let rule = json!({"rule": format!("self != {}", json!(literal)), "message": message.replace(['\n', '\r'], "")});
    let properties = json!({
        first: {"type": "string", "description": about, "pattern": pattern, "x-kubernetes-validations": [rule]},
        second: {"type": "string", "title": title, "enum": [member, "a"], "default": member},
        hostile(rng): {"type": "object", "description": hostile(rng), "properties": {"a": {"type": "boolean"}}},
    });
    let schema = json!({"type": "object", "description": hostile(rng), "properties": properties});
    let version = json!({"name": version, "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}});
    let spec =
        json!({"group": group, "names": {"kind": kind, "plural": kind}, "scope": "Cluster", "versions": [version]});
    let (api_version, metadata) = ("apiextensions.k8s.io/v1", json!({"name": group}));
    json!({"apiVersion": api_version, "kind": "CustomResourceDefinition", "metadata": metadata, "spec": spec})
        .to_string()
}

/// A .proto file with hostile text. Its names have to be identifiers, so Rust keywords are used for those.
fn proto(rng: &mut Rng) -> String {
    let [a, b, c] = std::array::from_fn(|_| hostile(rng).replace('\n', "\n//"));
    let [json_name, text, bytes] =
        std::array::from_fn(|_| hostile(rng).bytes().map(|byte| format!("\\{byte:03o}")).collect::<String>());
    let name = rng.choice(["self", "super", "crate", "mod", "type", "x_"]).unwrap();
    format!(
        "syntax = 'proto2';\npackage a.{name};\n//{a}\nmessage M {{\n//{b}\n\
         optional string {name} = 1 [json_name = 'a{json_name}', default = '{text}'];\n\
         optional bytes salt = 2 [default = '{bytes}']; //{c}\n}}\n"
    )
}

/// Asserts that `MARK` appears only in literals, and that no doc comment contains code that rustdoc would run.
fn assert_inert(tokens: TokenStream, source: &str) {
    let mut comment = String::new();
    for token in tokens {
        let inner: Vec<_> =
            if let TokenTree::Group(group) = &token { group.stream().into_iter().collect() } else { Vec::new() };
        match (&token, &inner[..]) {
            (_, [TokenTree::Ident(name), _, text]) if name == "doc" => {
                let line = syn::parse2::<syn::LitStr>(text.clone().into()).unwrap().value();
                comment += &format!("{}\n", line.strip_prefix(' ').unwrap_or(&line));
                continue;
            }
            (TokenTree::Punct(_), _) => continue,
            (TokenTree::Ident(name), _) => assert_ne!(name, MARK, "{source}"),
            _ => assert_inert(inner.into_iter().collect(), source),
        }
        for event in Parser::new(&std::mem::take(&mut comment)) {
            let is_text = |kind: &_| *kind == CodeBlockKind::Fenced("text".into());
            let is_code = matches!(&event, Event::Start(Tag::CodeBlock(kind)) if !is_text(kind));
            assert!(!is_code && !matches!(event, Event::Html(_) | Event::InlineHtml(_)), "{event:?} in {source}");
        }
    }
}

#[test]
fn schema_text_cannot_inject_code_or_escape_the_output_folder() {
    let (project, mut rng) = (project!(), Rng::with_seed(9));
    let mut config = Crate::default();
    (config.out, config.schemas) = (project.path("out"), vec![project.path("crd.json"), project.path("a.proto")]);
    config.support = Some("https://example.com/keelgen".to_owned());
    for round in 0..100 {
        project.write("crd.json", crd(&mut rng, round)).write("a.proto", proto(&mut rng));
        for (path, text) in keelgen_emit::generate(&config).unwrap().files() {
            let is_plain = |it: char| it.is_ascii_alphanumeric() || "_-.".contains(it);
            let stays = |part: &str| !part.is_empty() && !part.starts_with('.') && part.chars().all(is_plain);
            assert!(path.split('/').all(stays), "{path}");
            match path.rsplit('.').next() {
                Some("rs") => assert_inert(text.parse().unwrap(), text),
                Some("toml") => assert!(!text.contains(MARK), "{text}"),
                _ => {}
            }
        }
    }
}

/// Diffs schemas that differ in their hostile text, and runs `check` on the report in each of `formats`.
fn each_report(formats: &[&str], check: impl Fn(&str, &str)) {
    let (project, mut rng): (Project, _) = (project!(), Rng::with_seed(9));
    for round in 0..3 {
        for side in ["old", "new"] {
            let crds = (0..8).map(|index| crd(&mut rng, round * 8 + index) + "\n").collect::<String>();
            project.write(&format!("{side}/crds.jsonl"), crds).write(&format!("{side}/a.proto"), proto(&mut rng));
        }
        for format in formats {
            let ran = project.keelgen(&format!("diff old new --all --format {format}")).exits(1);
            assert!(ran.stdout.contains(MARK));
            check(format, &(ran.stdout + if *format == "text" { &ran.stderr } else { "" }));
        }
    }
}

/// GitHub Actions recognises `::` commands at the start of a line, and the older `##[` commands anywhere in a line.
fn is_command(line: &str) -> bool {
    line.trim_start().starts_with("::") || line.contains("##[")
}

#[test]
fn no_text_becomes_a_workflow_command() {
    each_report(&["github", "text", "markdown", "json", "junit", "allow"], |format, report| {
        for line in report.split(['\n', '\r']).filter(|line| !line.is_empty()) {
            let rest = ["::error", "::warning", "::notice"].iter().find_map(|level| line.strip_prefix(level));
            let is_ours = rest.is_some_and(|rest| rest.starts_with(" file=") || rest.ends_with("GitHub shows only 10"));
            assert!((format == "github" && is_ours) || !is_command(line), "{format}: {line}");
        }
        assert!(format != "json" || report.parse::<Value>().unwrap().to_string().contains("##[error]"));
    });
}

#[test]
fn no_text_in_a_warning_becomes_a_workflow_command() {
    let (project, mut rng) = (project!(), Rng::with_seed(9));
    let unknown: Value = (0..200).map(|_| (hostile(&mut rng), 1)).collect();
    project.write("a.json", format!("{:#}", json!({"type": "object", "properties": {"a": unknown}})));
    let said = project.keelgen("generate example.com/v1/A=a.json --out api").exits(0).says("##").stderr;
    assert_eq!(said.split(['\n', '\r']).find(|line| is_command(line)), None);
}

#[test]
fn no_text_becomes_markup() {
    each_report(&["markdown"], |_, report| {
        let events: Vec<_> = Parser::new_ext(report, Options::all() - Options::ENABLE_SMART_PUNCTUATION).collect();
        for (event, next) in events.iter().zip(&events[1..]) {
            let is_ours = match (event, next) {
                (Event::Start(Tag::Heading { .. }), Event::Text(title)) => {
                    ["Schema changes", "Breaking", "Behaviour", "Safe"].contains(&&**title)
                }
                (Event::Start(Tag::Strong), Event::Text(class)) => class.contains('-'),
                // A schema's name must stay within its cell, so that the others have only our headings and figures.
                (Event::Start(Tag::TableCell), Event::Text(text)) => {
                    text.parse::<usize>().is_ok() || report.lines().nth(2).unwrap().contains(&format!("| {text} |"))
                }
                (Event::Start(Tag::TableCell), next) => matches!(next, Event::Code(_)),
                (Event::Start(Tag::Table(columns)), _) => columns.len() == 6,
                (Event::Start(Tag::TableHead | Tag::TableRow), _) => true,
                (Event::Start(tag), _) => matches!(tag, Tag::Paragraph | Tag::List(None) | Tag::Item),
                (Event::InlineHtml(html), _) => &**html == "<!-- -->",
                // GitHub would make links of these.
                (Event::Text(text), _) => ["://", "www.", "@a"].iter().all(|it| !text.contains(it)),
                _ => matches!(event, Event::Code(_) | Event::End(_)),
            };
            assert!(is_ours, "{event:?} {next:?} in\n{report}");
        }
    });
}
