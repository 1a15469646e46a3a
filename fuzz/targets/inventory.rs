//! Fuzzes inventories. A valid one is rendered with a KubeadmConfig.
#![no_main]

use std::sync::LazyLock;

use keelgen_fuzz::{object, secrets_of, show};
use keelgen_runtime::secrets::Secrets;
use keelgen_runtime::{Error, Inventory, Options, Role, Source, Wrap, render};
use serde_json::json;

fn options() -> Options {
    let mut options = keelgen_fuzz::options(Role::Init);
    options.kubernetes_version = "1.34.3".parse().ok();
    options
}

static SECRETS: LazyLock<Secrets> =
    LazyLock::new(|| secrets_of(&object("bootstrap", "KubeadmConfig", json!({})), &options()));

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut options = options();
    match Inventory::read(&Source::new("fuzz", text)) {
        Ok(inventory) => options.inventory = Some(inventory),
        Err(diagnostics) => return show(&diagnostics),
    }
    (options.role, options.all, options.wrap) = (None, true, Wrap::NoCloud);
    match render(&object("bootstrap", "KubeadmConfig", json!({})), &options, &mut SECRETS.clone()) {
        Ok(rendered) => show(&rendered.warnings),
        Err(Error::Invalid(diagnostics)) => show(&diagnostics),
        Err(other) => panic!("{other}"),
    }
});
