//! keelgen generates the messages, and tonic the service.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    #[cfg(feature = "grpc")]
    {
        let mut api = keelgen_emit::Crate::default();
        api.schemas.push("../shop".into());
        api.rules.push("../shop/rules.yaml".into());
        keelgen_emit::build(&api)?;

        println!("cargo::rerun-if-changed=orders.proto");
        tonic_prost_build::configure()
            .extern_path(".shop.v1", "crate::api::shop::v1")
            .extern_path(".money.v1", "crate::api::money::v1")
            .compile_fds(protox::compile(["orders.proto"], [".", "../shop"])?)?;
    }
    Ok(())
}
