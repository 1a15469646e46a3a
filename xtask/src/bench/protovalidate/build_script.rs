//! The build script of `program.rs`. It generates buffa's types, and protovalidate-buffa's validators for them.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use buffa::Message;
use buffa_codegen::generated::compiler::CodeGeneratorRequest;
use buffa_codegen::generated::descriptor::FileDescriptorSet;
use protoc_gen_protovalidate_buffa::{emit, scan};

const DESCRIPTORS: &str = "order.binpb";
const SCHEMA: &str = "order.proto";

fn main() -> Result<(), Box<dyn Error>> {
    buffa_build::Config::new().descriptor_set(DESCRIPTORS).files(&[SCHEMA]).compile()?;
    let request = CodeGeneratorRequest {
        file_to_generate: vec![SCHEMA.to_owned()],
        proto_file: FileDescriptorSet::decode_from_slice(&fs::read(DESCRIPTORS)?)?.file,
        ..Default::default()
    };
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let options = emit::Options { packaging: false, file_per_package: true, ..Default::default() };
    for file in emit::render_with_options(&scan::gather(&request)?, &options)? {
        fs::write(out.join(file.name.unwrap_or_default()), file.content.unwrap_or_default())?;
    }
    Ok(())
}
