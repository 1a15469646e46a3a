//! The top-level modules of a crate do not import each other in a circle.
//!
//! An import through a `pub use` in lib.rs counts as an import of the module that defines the item. Unit tests, the
//! code that `quote!` emits, and the paths in a macro that start with `$crate` do not count.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use keelgen_support::document::find_files;
use keelgen_tests::{project, repository};
use proc_macro2::{Delimiter, TokenStream, TokenTree};

const CRATES: &[&str] = &["codegen/emit", "runtime", "runtime/boot", "runtime/secrets", "support"];

type Imports = BTreeSet<(String, String)>;

/// Adds each word and punctuation mark to `tokens`. Square brackets are added as round ones.
fn flatten(stream: TokenStream, tokens: &mut Vec<String>) {
    for tree in stream {
        let TokenTree::Group(group) = tree else {
            tokens.push(tree.to_string());
            continue;
        };
        let is_skipped = match tokens.as_slice() {
            [.., name, mark] => (name.ends_with("quote") && mark == "!") || (name == "mod" && mark == "tests"),
            _ => false,
        };
        let is_braced = group.delimiter() == Delimiter::Brace;
        tokens.push(if is_braced { "{" } else { "(" }.to_owned());
        if !is_skipped {
            flatten(group.stream(), tokens);
        }
        tokens.push(if is_braced { "}" } else { ")" }.to_owned());
    }
}

fn tokens_of(file: &Path) -> Vec<String> {
    let mut tokens = Vec::new();
    flatten(fs::read_to_string(file).unwrap().parse().unwrap(), &mut tokens);
    tokens
}

/// The first segment of the path that `tokens` start with, or of each path in a group such as `{a::B, c}`.
fn first_segments(tokens: &[String]) -> Vec<&String> {
    if tokens[0] != "{" {
        return vec![&tokens[0]];
    }
    let (mut depth, mut found) = (0, Vec::new());
    for pair in tokens.windows(2) {
        depth += i32::from(pair[0] == "{") - i32::from(pair[0] == "}");
        match depth {
            0 => break,
            1 if pair[0] == "{" || pair[0] == "," => found.push(&pair[1]),
            _ => {}
        }
    }
    found
}

/// The names at the crate's root that a file refers to, if its module is `depth` levels below the root.
fn root_names(tokens: &[String], depth: usize) -> Vec<&String> {
    let prefixes = [vec!["crate", ":", ":"], ["super", ":", ":"].repeat(depth)];
    let mut names = Vec::new();
    for start in (0..tokens.len()).filter(|&start| start == 0 || tokens[start - 1] != "$") {
        for prefix in &prefixes {
            if tokens.get(start..start + prefix.len()).is_some_and(|found| found == prefix) {
                names.extend(first_segments(&tokens[start + prefix.len()..]));
            }
        }
    }
    names
}

/// For each name that lib.rs imports, the module that it comes from.
fn re_exports(source: &Path) -> BTreeMap<String, String> {
    let mut modules = BTreeMap::new();
    for statement in tokens_of(&source.join("lib.rs")).split(|token| token == ";") {
        let path = statement.iter().skip_while(|token| *token != "use").skip(1);
        let path: Vec<_> = path.filter(|token| !["self", "crate", ":"].contains(&token.as_str())).collect();
        if let [module, names @ ..] = path.as_slice() {
            modules.extend(names.iter().map(|name| (name.to_string(), module.to_string())));
        }
    }
    modules
}

fn imports(source: &Path) -> Imports {
    let (re_exports, mut imports) = (re_exports(source), Imports::new());
    let is_module = |name: &str| source.join(name).is_dir() || source.join(name).with_extension("rs").is_file();
    for file in find_files(source, &["rs"]).unwrap() {
        let name = file.strip_prefix(source).unwrap().with_extension("");
        let modules: Vec<_> = name.iter().map(|it| it.to_str().unwrap()).filter(|it| *it != "mod").collect();
        if modules == ["lib"] || modules.contains(&"tests") {
            continue;
        }
        for name in root_names(&tokens_of(&file), modules.len()) {
            let imported = if is_module(name) { Some(name) } else { re_exports.get(name) };
            if let Some(imported) = imported.filter(|it| *it != modules[0]) {
                imports.insert((modules[0].to_owned(), imported.clone()));
            }
        }
    }
    assert!(!imports.is_empty(), "no imports were found in {}", source.display());
    imports
}

/// The imports that are part of a cycle, or that lead from one cycle to another.
fn cycles(source: &Path) -> Vec<String> {
    let mut imports = imports(source);
    loop {
        let count = imports.len();
        let (importers, imported): (BTreeSet<_>, BTreeSet<_>) = imports.iter().cloned().unzip();
        imports.retain(|(from, to)| imported.contains(from) && importers.contains(to));
        if imports.len() == count {
            return imports.iter().map(|(from, to)| format!("{from} -> {to}")).collect();
        }
    }
}

#[test]
fn imports_point_one_way() {
    let found = CRATES.iter().map(|folder| (folder, cycles(&repository().join(folder).join("src"))));
    let found: BTreeMap<_, _> = found.filter(|(_, imports)| !imports.is_empty()).collect();
    assert!(found.is_empty(), "these imports form cycles: {found:#?}");
}

#[test]
fn a_cycle_is_found_however_it_is_written() {
    let project = project!();
    project.write("lib.rs", "mod a; mod b; mod c; mod d; pub use b::{Other, Thing};");
    project.write("a.rs", "use crate::{Thing, d::{c}};").write("b/inner.rs", "use super::super::c::f;");
    project.write("d.rs", "fn f() { quote!(crate::a); } mod tests { use crate::a; }");
    project.write("c.rs", "fn f() { println!(\"{}\", crate::a::X); }");
    assert_eq!(cycles(&project.path("")), ["a -> b", "b -> c", "c -> a"]);
    assert_eq!(cycles(&project.write("c.rs", "").path("")), [""; 0]);
}
