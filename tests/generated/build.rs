//! Generates code from the fixtures, the way a user's build script would.

use std::path::Path;

use keelgen_emit::{Config, Crate, Failure};

fn main() -> Result<(), Failure> {
    let plain = [
        ("edge_crds", &["edge"][..]),
        ("awkward_crds", &["awkward"]),
        ("unusual", &["unusual"]),
        ("checked", &["proto/checked", "proto/edition"]),
        (
            "json_schema",
            &[
                "json-schema/catalog.schema.json",
                "json-schema/chain.yaml",
                "json-schema/drawing.yaml",
                "json-schema/route.yaml",
            ],
        ),
    ];
    for (name, schemas) in plain {
        let mut config = Crate::default();
        (config.name, config.features) =
            (Some(name.to_owned()), Vec::from_iter(name.ends_with("crds").then(|| "apply".to_owned())));
        config.schemas = schemas.iter().map(|schema| Path::new("fixtures").join(schema)).collect();
        keelgen_emit::build(&config)?;
    }
    let mut config = Crate::default();
    config.name = Some("converted".to_owned());
    config.schemas.push("../../examples/conversions/crd.yaml".into());
    config.conversions.push("../../examples/conversions/conversions.yaml".into());
    keelgen_emit::build(&config)?;
    let mut config = Crate::default();
    (config.name, config.features) = (Some("controller".to_owned()), vec!["apply".to_owned()]);
    config.schemas.push("fixtures/controller.yaml".into());
    keelgen_emit::build(&config)?;
    for mut config in Config::read(Path::new("fixtures/settings/keelgen.toml"))?.crates {
        // A build script must not write into the checkout.
        config.out.clear();
        keelgen_emit::build(&config)?;
    }
    Ok(())
}
