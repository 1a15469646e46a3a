//! Generates the types of buoy.yaml whenever it changes.

fn main() -> Result<(), keelgen_emit::Failure> {
    let mut api = keelgen_emit::Crate::default();
    api.schemas.push("buoy.yaml".into());
    // keelgen.lock is written here. It keeps the Rust names stable when the schema changes.
    api.out = ".".into();
    keelgen_emit::build(&api)
}
