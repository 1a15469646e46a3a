//! Fuzzes Jinja handling. The input is used as both a command and a file's content in a KubeadmConfig.
#![no_main]

use std::sync::LazyLock;

use keelgen_fuzz::{object, rendered, secrets_of};
use keelgen_runtime::secrets::Secrets;
use keelgen_runtime::{Format, InstanceData, Options, Role, Source};
use serde_json::json;

fn options(role: Role) -> Options {
    let mut options = keelgen_fuzz::options(role);
    options.kubernetes_version = "1.34.3".parse().ok();
    options
}

static SECRETS: LazyLock<Secrets> =
    LazyLock::new(|| secrets_of(&object("bootstrap", "KubeadmConfig", json!({})), &options(Role::Init)));

fn render(text: &str, is_resolved: bool) -> Option<String> {
    let spec = json!({"preKubeadmCommands": [text], "files": [{"path": "/a", "content": text}]});
    let data = Source::new("data", include_str!("../../xtask/src/e2e/inputs/instance-data.json"));
    let mut options = options(Role::Worker);
    options.format = Some(Format::CloudConfig);
    options.instance_data = is_resolved.then(|| InstanceData::read(&data).expect("instance data"));
    rendered(&object("bootstrap", "KubeadmConfig", spec), &options, &SECRETS)
}

libfuzzer_sys::fuzz_target!(
    init: assert!(render("{{ v1.local_hostname }}", true).is_some()),
    |text: &str| {
        render(text, true);
        // Without Jinja tags, the output must be valid YAML that contains the input, apart from trailing newlines.
        if let Some(data) = render(text, false).filter(|_| !text.contains('{')) {
            let config = Source::new("data", data).documents().next().expect("a document").expect("YAML").value;
            let file = config["write_files"].as_array().into_iter().flatten().find(|file| file["path"] == "/a");
            let content = file.and_then(|file| file["content"].as_str()).expect("the file");
            assert_eq!(content.trim_end_matches('\n'), text.trim_end_matches('\n'));
        }
    }
);
