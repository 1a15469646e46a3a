//! Compares our protobuf findings with `buf breaking`. The same rules must fail, the same number of times.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use keelgen_drift::{Class, ProtoLevel, Request, Sides};
use serde_json::{Value, json};

use super::{pairs::compare_as, tool};
use crate::process::said;

const LEVELS: [(ProtoLevel, &str); 2] = [(ProtoLevel::Wire, "WIRE"), (ProtoLevel::WireJson, "WIRE_JSON")];

/// buf's exit status when it has findings.
const FOUND: i32 = 100;

/// Checks that buf agrees with us on one pair. Returns how many rules fail at each level, and the classes found.
fn agree(name: &str, old: &Path, new: &Path) -> Result<([usize; 2], BTreeSet<Class>)> {
    let (mut counts, mut classes) = ([0; 2], BTreeSet::new());
    for ((level, category), count) in LEVELS.into_iter().zip(&mut counts) {
        let mut request = Request::new(Sides::Two(old.into(), new.into()));
        request.proto_level = level;
        let findings = compare_as(&request)?;
        let mut ours: Vec<_> = findings.iter().flat_map(|finding| finding.buf_rules.iter().copied()).collect();

        let config = json!({"version": "v2", "breaking": {"use": [category]}}).to_string();
        let mut buf = tool("buf")?;
        buf.current_dir(new).args(["breaking", "--error-format", "json", "--config", &config, "--against"]).arg(old);
        let output = buf.output().context("can't run buf")?;
        let has_failed = output.status.code() == Some(FOUND);
        ensure!(output.status.success() || has_failed, "buf failed on {name}: {}", said(&output));
        let lines =
            serde_json::Deserializer::from_slice(&output.stdout).into_iter().collect::<Result<Vec<Value>, _>>()?;
        let mut theirs: Vec<_> = lines.iter().filter_map(|line| line["type"].as_str()).collect();
        ours.sort_unstable();
        theirs.sort_unstable();
        let is_same = ours == theirs && has_failed == findings.iter().any(|finding| finding.breaking);
        ensure!(is_same, "{name} at {category}: buf fails {theirs:?}, and we fail {ours:?}");
        *count = theirs.len();
        classes.extend(findings.iter().map(|finding| finding.class));
    }
    Ok((counts, classes))
}

/// Compares with buf on the pairs from the drift crate's own tests.
pub fn pairs(scratch: &Path) -> Result<String> {
    let text = crate::read("codegen/drift/tests/protobuf-pairs.txt")?;
    let (mut seen, mut faults, mut count) = (BTreeSet::new(), Vec::new(), 0);
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let [_, _, old, new] = line.split(" | ").collect::<Vec<_>>()[..] else { bail!("can't read the pair {line}") };
        let [old_folder, new_folder] = ["old", "new"].map(|side| scratch.join("pair").join(side));
        for (folder, body) in [(&old_folder, old), (&new_folder, new)] {
            let text = match body.split_once(' ') {
                Some(("proto2", body)) => format!("syntax = 'proto2'; {body}"),
                Some(("edition", body)) => format!("edition = '2023'; {body}"),
                _ => format!("syntax = 'proto3'; {body}"),
            };
            fs::create_dir_all(folder)?;
            fs::write(folder.join("a.proto"), text)?;
        }
        match agree(line, &old_folder, &new_folder) {
            Ok((_, classes)) => seen.extend(classes),
            Err(error) => faults.push(error.to_string()),
        }
        count += 1;
    }
    ensure!(faults.is_empty(), "\n{}", faults.join("\n"));
    let missed: Vec<_> = Class::ALL.iter().filter(|it| it.name().starts_with("proto-") && !seen.contains(it)).collect();
    ensure!(missed.is_empty(), "no pair shows {missed:?}");
    Ok(format!("{count} pairs of {} classes fail the same rules as in buf, at WIRE and at WIRE_JSON", seen.len()))
}

/// Compares with buf on the two eras of aksnodeconfig.v1, whose .proto files are rebuilt from tables of their fields.
pub fn eras(tables: &Path, scratch: &Path) -> Result<String> {
    let [old, new] = ["2025-01", "2026-08"].map(|era| {
        let table = crate::read(tables.join(format!("aksnodeconfig-{era}.tsv")))?;
        write_files(&table, &scratch.join(era)).map(|()| scratch.join(era))
    });
    let ([wire, wire_json], _) = agree("the two eras", &old?, &new?)?;
    ensure!(wire > 0, "the two eras do not differ");
    Ok(format!("the same rules fail as in buf: {wire} at WIRE, {wire_json} at WIRE_JSON"))
}

fn write_files(table: &str, folder: &Path) -> Result<()> {
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    let file_of: BTreeMap<_, _> = rows.iter().filter_map(|row| Some((*row.get(1)?, *row.first()?))).collect();
    let enums: BTreeSet<_> = rows.iter().filter(|row| row.get(2) == Some(&"value")).map(|row| row[1]).collect();
    let mut files = BTreeMap::<_, (BTreeSet<&str>, BTreeMap<_, String>)>::new();
    for row in &rows {
        let [file, parent, kind, name, number, label, ty, json_name, ..] = row[..] else { bail!("can't read {row:?}") };
        let (imports, bodies) = files.entry(file).or_default();
        imports.extend(ty.split(['<', ',', '>']).filter_map(|name| file_of.get(name)).filter(|other| **other != file));
        let (body, label) =
            (bodies.entry(parent).or_default(), if matches!(label, "singular" | "map") { "" } else { label });
        match kind {
            "field" => writeln!(body, "  {label} {ty} {name} = {number} [json_name = \"{json_name}\"];"),
            "value" => writeln!(body, "  {name} = {number};"),
            _ if name.is_empty() => writeln!(body, "  reserved {number};"),
            _ => writeln!(body, "  reserved \"{name}\";"),
        }?;
    }
    for (file, (imports, bodies)) in files {
        let mut text = "syntax = \"proto3\";\npackage aksnodeconfig.v1;\n".to_owned();
        for import in imports {
            writeln!(text, "import \"{import}\";")?;
        }
        for (parent, body) in bodies {
            let keyword = if enums.contains(parent) { "enum" } else { "message" };
            writeln!(text, "{keyword} {} {{\n{body}}}", parent.rsplit('.').next().unwrap_or(parent))?;
        }
        fs::create_dir_all(folder.join(file).with_file_name(""))?;
        fs::write(folder.join(file), text)?;
    }
    Ok(())
}
