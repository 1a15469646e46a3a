//! Uses code from a build script to default and validate documents as the API server would, without a cluster.

/// The generated modules.
pub mod api {
    include!(concat!(env!("OUT_DIR"), "/keelgen/src/lib.rs"));
}

use api::harbour::v1::{Buoy, Light};
use keelgen_support::json::json;
use keelgen_support::{Admit, Report};

fn buoy(depth: i64) -> Result<Buoy, Report> {
    Buoy::admit(json!({
        "apiVersion": "harbour.example.com/v1",
        "kind": "Buoy",
        "metadata": {"name": "north"},
        "spec": {"depth": depth},
    }))
}

fn main() -> Result<(), Report> {
    let shallow = buoy(12)?;
    assert_eq!((shallow.spec.chain, shallow.spec.light), (Some(30), Some(Light::White)));
    if let Err(report) = buoy(40) {
        println!("{report}");
    }
    Ok(())
}
