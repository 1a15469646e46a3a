//! Generates the code for examples/shop and examples/operator, and a module for each page that has the page as its documentation.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..");
    let mut shop = keelgen_emit::Crate::default();
    shop.schemas.push(root.join("examples/shop"));
    shop.schemas.push(root.join("examples/operator/crd.yaml"));
    keelgen_emit::build(&shop)?;

    println!("cargo::rerun-if-changed=../../docs");
    let mut pages = vec![root.join("README.md")];
    for entry in fs::read_dir(root.join("docs"))? {
        pages.push(entry?.path());
    }
    let mut modules = String::new();
    for page in pages.iter().filter(|page| page.extension().is_some_and(|it| it == "md")) {
        let name = page.file_stem().unwrap_or_default().to_string_lossy().replace('-', "_");
        modules += &format!("#[doc = include_str!({page:?})]\nmod r#{name} {{}}\n");
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("pages.rs"), modules)?)
}
