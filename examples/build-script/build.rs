//! Generates the types of buoy.yaml whenever it changes.

fn main() -> Result<(), keelgen_emit::Failure> {
    let mut api = keelgen_emit::Crate::default();
    api.schemas.push("buoy.yaml".into());
    // Where keelgen.lock is kept, so that a change to the schema renames nothing.
    api.out = ".".into();
    keelgen_emit::build(&api)
}
