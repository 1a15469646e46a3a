//! No value of a manifest becomes shell, unit, INI or YAML syntax: it arrives as a value, or it is refused.

use fastrand::Rng;

use super::*;

/// A value that needs no quotes in any syntax.
const TAME: &str = "xTAMEx";

/// A script without its single quotes, and with a mark before each character that a shell may act on.
fn as_the_shell_reads(script: &str) -> String {
    let (mut result, mut quote, mut chars) = (String::new(), None, script.chars());
    while let Some(c) = chars.next() {
        match (quote, c) {
            (None, '\'') => quote = Some(c),
            (Some('\''), '\'') => quote = None,
            (Some('\''), _) => result.push(c),
            (_, '\\') => result.extend(chars.next()),
            _ if c.is_ascii_alphanumeric() || "_./:=,+-".contains(c) => result.push(c),
            _ => {
                quote = if c == '"' { quote.xor(Some(c)) } else { quote };
                result.extend(['\u{1}', c]);
            }
        }
    }
    result
}

/// Puts `value` in place of [`TAME`] in every string.
fn with(tame: &Value, value: &str) -> Value {
    match tame {
        Value::String(text) => text.replace(TAME, value).into(),
        Value::Array(items) => items.iter().map(|item| with(item, value)).collect(),
        Value::Object(entries) => {
            entries.iter().map(|(key, item)| (key.replace(TAME, value), with(item, value))).collect()
        }
        other => other.clone(),
    }
}

/// What a node makes of its boot data, down through the scripts and documents that are within it.
fn understood(node: &Node, format: Format) -> Value {
    let read = |path: &str, text: &str| match path.rsplit('.').next() {
        Some("sh") => as_the_shell_reads(text).into(),
        Some("yaml") => documents(text).into_iter().map(|document| document.value).collect(),
        _ => Value::from(text),
    };
    let mut document = if format == Format::Shell { read(".sh", &node.text) } else { node.document() };
    if format == Format::CloudConfig {
        // Jinja reads the text first, and must find no tag in it.
        assert!(!["{{", "{%", "{#"].iter().any(|opener| node.text.contains(opener)), "{}", node.text);
        let lines: Vec<String> = serde_json::from_value(document["runcmd"].take()).unwrap();
        document["runcmd"] = read(".sh", &lines.join("\n"));
        for file in document["write_files"].as_array_mut().unwrap() {
            file["content"] = read(file["path"].as_str().unwrap(), file["content"].as_str().unwrap());
        }
    } else if format == Format::Ignition {
        for file in document["storage"]["files"].as_array_mut().unwrap() {
            let path = file["path"].as_str().unwrap();
            file["contents"] = read(path, &node.ignition_file(path).1);
        }
    }
    document
}

fn hostile(random: &mut Rng, count: usize) -> impl Iterator<Item = String> {
    hostile::texts(random, count, 3).map(|text| format!("x{text}x"))
}

/// Escapes the characters that JSON leaves bare, but that YAML would refuse or fold.
fn for_yaml(json: &str) -> String {
    json.replace('\x7f', "\\u007f").replace('\u{85}', "\\u0085").replace('\u{2028}', "\\u2028")
}

#[test]
fn a_value_stays_a_value_in_every_format() {
    let tunnel = json!({"tunneling": {"enabled": true, "serverAddress": "a"}});
    let custom =
        json!({"provisioner": {"customUserDataRef": {"secretRef": {"name": "kubernetes-frp-token", "key": "value"}}}});
    let (both, cloud) = (&[Format::CloudConfig, Format::Ignition][..], &[Format::CloudConfig][..]);
    let cases = [
        (json!({"k0sInstallDir": format!("/{TAME}")}), json!("t"), both),
        (json!({"workingDir": format!("/{TAME}")}), json!("t"), both),
        (json!({"downloadURL": format!("https://a/b?{TAME}")}), json!("t"), both),
        (json!({"downloadURL": format!("oci://a/{TAME}@sha256:0")}), json!("t"), &[Format::Shell]),
        (json!({"files": [{"path": format!("/{TAME}"), "content": TAME}]}), json!("t"), both),
        (json!({"k0s": {TAME: [TAME]}}), json!("t"), both),
        (tunnel, json!(TAME), both),
        (custom, json!({"runcmd": [["echo", TAME]], TAME: TAME}), cloud),
    ];
    let mut random = Rng::with_seed(1);
    for (config, secret, formats) in cases {
        let mut rendered = 0;
        for &format in formats {
            let options = changed(options(Role::ControlPlane), |it| it.format = Some(format));
            let outcome = |value: &str| {
                let secret = with(&secret, value);
                let secret = secret.as_str().map_or_else(|| secret.to_string(), str::to_owned);
                let text = manifest("v1beta2", "K0sControlPlane", "version: v1.30.0+k0s.0", with(&config, value))
                    + &data("Secret", "kubernetes-frp-token", &secret);
                let node = Node::of(try_render(&for_yaml(&text), &options).ok()?);
                Some(understood(&node, format))
            };
            let tame = outcome(TAME).unwrap();
            let values = hostile(&mut random, 30);
            for value in values.filter(|value| !value.contains('[') || config.get("downloadURL").is_none()) {
                let Some(found) = outcome(&value) else { continue };
                assert_eq!(found, with(&tame, &value), "{value:?} in {config} as {format}");
                assert!(config.get("tunneling").is_none() || !value.contains(['\n', '\r', '{']), "{value:?} in INI");
                rendered += 1;
            }
        }
        assert!(rendered >= 5, "{config} is nearly always refused");
    }
}

#[test]
fn a_value_stays_a_value_in_a_mount_unit() {
    let (mut random, mut rendered) = (Rng::with_seed(2), 0);
    for value in hostile(&mut random, 100) {
        let path = format!("/{value}");
        let filesystem =
            json!({"device": path, "path": path, "mount_options": [value], "format": "xfs", "with_mount_unit": true});
        let text = butane::with_butane("fcos 1.4.0", &for_yaml(&format!("storage: {{filesystems: [{filesystem}]}}")));
        let Ok(node) = try_render(&text, &options(Role::Worker)).map(Node::of) else {
            continue;
        };
        let unit = node.document()["systemd"]["units"][1].take();
        let lines: Vec<_> = unit["contents"].as_str().unwrap().split(['\n', '\r']).collect();
        let value = value.replace('%', "%%");
        assert_eq!(
            lines[5..9],
            [format!("What=/{value}"), format!("Where=/{value}"), "Type=xfs".into(), format!("Options={value}")]
        );
        let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || ":_.\\-@=".contains(c));
        assert!(lines.len() == 13 && is_name(unit["name"].as_str().unwrap()) && is_name(lines[1]), "{unit}");
        rendered += 1;
    }
    assert!(rendered >= 50, "{rendered}");
}
