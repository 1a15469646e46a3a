//! The plain inputs, in Rust and as documents.

use keelgen_runtime::ck8s::Input;
use keelgen_runtime::ck8s::inputs::{File, InitControlPlaneInput, JoinControlPlaneInput, JoinWorkerInput};

use super::*;

fn input(kind: &str, fields: &str) -> String {
    format!("apiVersion: ck8s.keelgen/v1\nkind: {kind}\nkubernetesVersion: v1.30.2\nmicroclusterPort: 2380\n{fields}\n")
}

#[test]
fn a_rust_value_becomes_a_cloud_config() {
    let init = InitControlPlaneInput {
        token: Some("hunter2".into()),
        config_file_contents: Some("secure-port: 1".into()),
        node_name: Some("\u{7f}\u{85}\u{2028}".into()),
        k8sd_proxy_daemon_set: Some("kind: List".into()),
        boot_commands: Some(vec!["sync".into()]),
        extra_files: Some(vec![File { encoding: Some("b64".into()), ..File::new("aGk=", "/a") }]),
        additional_user_data: Some([("packages".into(), "[jq]".into())].into()),
        ..InitControlPlaneInput::new("1.30.2", 6400)
    };
    let (config, _) = Input::Init(init.clone()).cloud_config(&Options::default(), &mut Secrets::default()).unwrap();
    for (path, content) in [
        ("/capi/etc/token", "hunter2"),
        ("/capi/etc/config.yaml", "secure-port: 1"),
        ("/capi/etc/microcluster-address", ":6400"),
        ("/capi/etc/snap-channel", "1.30-classic/stable"),
        ("/capi/manifests/00-k8sd-proxy.yaml", "kind: List"),
        ("/capi/etc/node-name", "\u{7f}\u{85}\u{2028}"),
        ("/a", "aGk="),
    ] {
        assert_eq!(config.write_files.iter().find(|file| file.path == path).expect(path).content, content);
    }
    assert_eq!((config.bootcmd.clone(), &config.extra["packages"]), (Some(vec!["sync".into()]), &json!(["jq"])));
    assert!(!format!("{init:?} {config:?}").contains("hunter2"));
}

#[test]
fn rust_documents_and_manifests_give_the_same_bytes() {
    let (join_token, node_token) = (Some(JOIN_TOKEN.to_owned()), Some("own".to_owned()));
    let config_file_contents = Some("{}\n".to_owned());
    let worker =
        JoinWorkerInput { join_token, node_token, config_file_contents, ..JoinWorkerInput::new("v1.30.2", 2380) };
    let from_rust = Node::of(Input::Worker(worker).render(&Options::default(), &mut Secrets::default()).unwrap());
    let fields = format!("joinToken: {JOIN_TOKEN}\nnodeToken: own\nconfigFileContents: \"{{}}\\n\"");
    assert_eq!(render(&input("JoinWorkerInput", &fields), &Options::default()).text, from_rust.text);

    let options = changed(options(Role::Worker), |it| it.kubernetes_version = None);
    let manifest = config("version: v1.30.2") + &secret("kubernetes-token", "{node-token-c: own}");
    assert_eq!(render(&manifest, &options).text, from_rust.text);
}

#[test]
fn flags_beat_an_input_and_fill_its_gaps() {
    let mut options = options(Role::ControlPlane);
    (options.endpoint, options.join_timeout) = (None, Some(Duration::from_secs(90)));
    for fields in ["", "joinToken: other"] {
        let node = render(&input("JoinControlPlaneInput", fields), &options);
        let found = ["join-token", "snap-channel", "timeout-seconds", "config.yaml"].map(|name| node.setting(name));
        assert_eq!(found, [JOIN_TOKEN, "1.34-classic/stable", "90", ""]);
        assert!(node.script_order().contains("join-cluster wait-apiserver-ready"));
    }
    let rendered = try_render(&input("InitControlPlaneInput", ""), &Options::default()).unwrap();
    assert_eq!(rendered.outputs[0].file_name, "initcontrolplaneinput-init.yaml");
    assert!(Node::of(rendered).content("/capi/manifests/").contains("kind: DaemonSet"));
}

#[test]
fn a_faulty_input_is_refused_at_its_field() {
    let none = Options::default();
    for (fields, expected) in [
        ("", "`k8s get-join-token --worker`"),
        ("joinToken: t\nnodeNme: a", "nodeNme: unknown field"),
        ("joinToken: t\nextraFiles: [{path: /a, content: a, append: true}]", "extraFiles[0].append: unknown field"),
        ("joinToken: t\nextraFiles: [{path: /a, content: a, encoding: rot13}]", "unknown encoding"),
        ("joinToken: t\nhttpProxy: \"a\\nb\"", "httpProxy: /etc/environment cannot hold"),
    ] {
        assert_refused(&input("JoinWorkerInput", fields), &none, expected);
    }
    assert_refused(&input("JoinWorkerInput", ""), &options(Role::Init), "must be InitControlPlaneInput");
    let no_kind = "{kubernetesVersion: v1.30.2, microclusterPort: 2380}";
    assert_refused(no_kind, &none, "needs `apiVersion: ck8s.keelgen/v1`");
    let short = Input::ControlPlane(JoinControlPlaneInput::new("1.30", 0)).render(&none, &mut Secrets::default());
    let error = short.unwrap_err().to_string();
    assert!(error.contains(" kubernetesVersion: ") && error.contains(" microclusterPort: "), "{error}");
}
