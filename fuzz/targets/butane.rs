//! Fuzzes the Butane config of a k0s worker.
#![no_main]

use std::sync::LazyLock;

use keelgen_fuzz::{object, options, rendered, secrets_of};
use keelgen_runtime::Role;
use keelgen_runtime::secrets::Secrets;
use serde_json::{Value, json};

const VERSION: &str = "v1.34.3+k0s.0";

static SECRETS: LazyLock<Secrets> = LazyLock::new(|| {
    let machines = json!({"infrastructureRef": {"kind": "T", "name": "t"}});
    let spec = json!({"version": VERSION, "k0sConfigSpec": {}, "machineTemplate": machines});
    secrets_of(&object("controlplane", "K0sControlPlane", spec), &options(Role::Init))
});

fn render(text: &str) -> Option<String> {
    let config = format!("variant: fcos\nversion: 1.6.0\n{text}");
    let ignition = json!({"variant": "fcos", "version": "1.6.0", "additionalConfig": config});
    let spec = json!({"version": VERSION, "k0sInstallDir": "/opt/bin", "ignition": ignition});
    rendered(&object("bootstrap", "K0sWorkerConfig", spec), &options(Role::Worker), &SECRETS)
}

libfuzzer_sys::fuzz_target!(
    init: assert!(render("passwd: {users: [{name: fuzz}]}").is_some_and(|data| data.contains("\"fuzz\""))),
    |text: &str| {
        if let Some(data) = render(text) {
            serde_json::from_str::<Value>(&data).expect("JSON");
        }
    }
);
